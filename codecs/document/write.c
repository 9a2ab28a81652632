/* Walks a document, runs its streams, and passes the output on. */
#include "codecs/document/node.h"

enum { PIECE_SIZE = 64 << 10 };

struct output {
    const struct syntax *syntax;
    struct writer *writer;
    const struct profcheck_sink *sink;
    bool was_refused;
};

static bool has_ended(const struct output *output)
{
    return output->was_refused || writer_failed(output->writer);
}

static void send_if_at_least(struct output *output, size_t size)
{
    const struct profcheck_sink *sink = output->sink;
    struct writer *writer = output->writer;
    if (sink && writer->size >= size) {
        if (!has_ended(output) && !sink->write(sink->state, writer->data, writer->size)) {
            output->was_refused = true;
        }
        writer->size = 0;
    }
}

static void begin_item(struct output *output, bool is_first, struct bytes key)
{
    send_if_at_least(output, PIECE_SIZE);
    output->syntax->begin_item(output->writer, is_first, key);
}

static void write_array_of_numbers(struct output *output, const uint64_t *numbers, size_t count)
{
    output->syntax->open(output->writer, false, count);
    for (size_t i = 0; i < count; i++) {
        begin_item(output, i == 0, (struct bytes){0});
        output->syntax->write_number(output->writer, numbers[i]);
    }
    output->syntax->close(output->writer, false);
}

/* Encoded text keys sort by length first. */
static bool key_precedes(const struct node *a, const struct node *b)
{
    return a->key.size != b->key.size ? a->key.size < b->key.size
                                      : bytes_compare(a->key, b->key) < 0;
}

/* The child to write after `previous`. Keys are constants, so maps are small. */
static const struct node *next_child(const struct output *output, const struct node *parent,
                                     const struct node *previous)
{
    if (parent->kind != NODE_MAP || !output->syntax->is_canonical) {
        return previous ? previous->next : parent->children.first;
    }
    const struct node *next = NULL;
    for (const struct node *entry = parent->children.first; entry; entry = entry->next) {
        if ((!previous || key_precedes(previous, entry)) && (!next || key_precedes(entry, next))) {
            next = entry;
        }
    }
    return next;
}

/* One run of a stream's producer. */
struct flow {
    struct outlet outlet;
    struct output *output;
    size_t count;
};

static bool count_item(struct outlet *outlet)
{
    ((struct flow *)outlet)->count++;
    return false;
}

static void produce(const struct node *stream, struct flow *flow)
{
    struct node array = {.kind = NODE_OUTLET, .pool = stream->pool, .outlet = &flow->outlet};
    stream->stream.produce(&array, stream->stream.source, stream->stream.detail);
}

/* NOLINTBEGIN(misc-no-recursion): the code that builds a document fixes its depth */
static void write_node(struct output *output, const struct node *node);

static bool write_latest_item(struct outlet *outlet)
{
    struct flow *flow = (struct flow *)outlet;
    if (outlet->item) {
        begin_item(flow->output, flow->count++ == 0, (struct bytes){0});
        write_node(flow->output, outlet->item);
        recycle_node(outlet->item);
    }
    return !has_ended(flow->output);
}

static void write_stream(struct output *output, const struct node *stream)
{
    struct flow counting = {.outlet.admit = count_item};
    if (output->syntax->is_canonical) {
        produce(stream, &counting);
    }
    struct flow writing = {.outlet.admit = write_latest_item, .output = output};
    output->syntax->open(output->writer, false, counting.count);
    produce(stream, &writing);
    write_latest_item(&writing.outlet);
    output->syntax->close(output->writer, false);
}

static void write_children(struct output *output, const struct node *parent)
{
    output->syntax->open(output->writer, parent->kind == NODE_MAP, parent->children.count);
    const struct node *first = next_child(output, parent, NULL);
    for (const struct node *child = first; child; child = next_child(output, parent, child)) {
        begin_item(output, child == first, child->key);
        write_node(output, child);
    }
    output->syntax->close(output->writer, parent->kind == NODE_MAP);
}

static void write_node(struct output *output, const struct node *node)
{
    switch (node->kind) {
    case NODE_NUMBER:
        output->syntax->write_number(output->writer, node->number);
        break;
    case NODE_NUMBERS:
        write_array_of_numbers(output, node->numbers.items, node->numbers.count);
        break;
    case NODE_TUPLE:
        write_array_of_numbers(output, node->tuple.items, node->tuple.count);
        break;
    case NODE_ARRAY:
    case NODE_MAP:
        write_children(output, node);
        break;
    case NODE_STREAM:
        write_stream(output, node);
        break;
    case NODE_NAME:
    case NODE_BLOB:
        /* Many items may share one string, and no memory bounds what goes to a sink. */
        if (budget_spend(output->writer->arena->budget, RESOURCE_WORK, node->bytes.size)) {
            output->syntax->write_other(output->writer, node);
        }
        break;
    default:
        output->syntax->write_other(output->writer, node);
    }
}
/* NOLINTEND(misc-no-recursion) */

bool send_document(struct writer *writer, const struct node *root, enum profcheck_encoding encoding,
                   const struct profcheck_sink *sink)
{
    struct output output = {encoding == PROFCHECK_CBOR ? &cbor_syntax : &json_syntax, writer, sink,
                            false};
    if (!writer_failed(writer)) {
        write_node(&output, root);
        write_string(writer, output.syntax->ending);
        send_if_at_least(&output, 1);
    }
    return !has_ended(&output);
}

bool write_document(struct writer *writer, const struct node *root,
                    enum profcheck_encoding encoding)
{
    return send_document(writer, root, encoding, NULL);
}
