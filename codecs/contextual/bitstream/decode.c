#include "codecs/contextual/bitstream/bits.h"
#include "codecs/contextual/bitstream/file.h"
#include "codecs/contextual/features.h"

/* The first word of each of the two blocks that a file can start with. */
#define NAMES_START "\x01\x08\0\0"
#define PROFILE_START "\x21\x08\0\0"

static const char *const record_names[CODE_END] = {[CODE_VERSION] = "Version",
                                                   [CODE_GUID] = "Guid",
                                                   [CODE_CALL_SITE] = "CallsiteIndex",
                                                   [CODE_COUNTERS] = "Counters",
                                                   [CODE_TOTAL] = "TotalRootEntryCount"};

struct decoder {
    struct bit_reader bits;
    struct context *context;
    struct contextual_model *model;
    uint64_t described; /* where the last section that was described ends */
};

enum likeness contextual_bitstream_detect(struct bytes file)
{
    enum { VERSION_RECORD_AT = 8, VERSION_RECORD_START = 0x07 };
    if (bytes_start_with(file, BYTES(PROFILE_START))) {
        return file.size <= VERSION_RECORD_AT ||
                       byte_at(file, VERSION_RECORD_AT) == VERSION_RECORD_START
                   ? LIKE
                   : UNLIKE;
    }
    /* The name of a function in a text profile may start with the same letters. */
    const struct bytes start = BYTES(CONTEXTUAL_MAGIC NAMES_START);
    return bytes_start_with(file, BYTES(CONTEXTUAL_MAGIC)) &&
                   (bytes_start_with(start, file) ||
                    bytes_contain(bytes_prefix(file, 2 * start.size), 0))
               ? LIKE
               : UNLIKE;
}

static void describe_until(struct decoder *decoder, const char *name, uint64_t end)
{
    describe_section(decoder->context, name, decoder->described, end);
    decoder->described = end;
}

static void refuse_entry(struct decoder *decoder, struct entry entry, const char *expected)
{
    if (entry.kind == ENTRY_END) {
        refuse_bits(&decoder->bits, RULE_CONTEXTUAL_BLOCK, entry.offset,
                    "the block ends here; expected %s", expected);
    } else {
        const bool is_block = entry.kind == ENTRY_BLOCK;
        refuse_bits(&decoder->bits, is_block ? RULE_CONTEXTUAL_BLOCK : RULE_CONTEXTUAL_RECORD,
                    entry.offset, "found %s %u; expected %s", is_block ? "block" : "record",
                    entry.id, expected);
    }
}

static void take_block(struct decoder *decoder, enum block_id id, const char *name)
{
    const struct entry entry = take_entry(&decoder->bits);
    if (entry.kind != ENTRY_BLOCK || entry.id != id) {
        refuse_entry(decoder, entry, name);
    }
}

/* False at the end of a list of such blocks, and after a fault. */
static bool take_next_block(struct decoder *decoder, enum contextual_role role, struct entry *entry)
{
    static const char *const expected[ROLE_COUNT] = {[ROLE_ROOT] = "a root",
                                                     [ROLE_FLAT] = "a flat profile",
                                                     [ROLE_UNHANDLED] = "a flat profile",
                                                     [ROLE_CALLEE] =
                                                         "a callee, or the end of the context"};
    *entry = take_entry(&decoder->bits);
    if (entry->kind == ENTRY_BLOCK && entry->id == block_of_role(decoder->model->form, role)) {
        return true;
    }
    if (entry->kind != ENTRY_END) {
        refuse_entry(decoder, *entry, expected[role]);
    }
    return false;
}

static void skip_operands(struct decoder *decoder, struct entry record)
{
    for (uint32_t i = 0; i < record.operand_count; i++) {
        take_operand(&decoder->bits, 64);
    }
}

static uint64_t take_sole_operand(struct decoder *decoder, struct entry record, unsigned width)
{
    if (record.operand_count != 1) {
        refuse_bits(&decoder->bits, RULE_CONTEXTUAL_RECORD, record.offset,
                    "the record %s has %u operands; expected 1", record_names[record.id],
                    record.operand_count);
    }
    return take_operand(&decoder->bits, width);
}

static void take_field(struct decoder *decoder, struct entry record, struct contextual_node *node)
{
    if (record.id == CODE_GUID) {
        node->guid = take_sole_operand(decoder, record, 64);
    } else if (record.id == CODE_TOTAL) {
        node->total_entry_count = take_sole_operand(decoder, record, 64);
    } else if (record.id == CODE_CALL_SITE) {
        if (!contextual_set_call_site(decoder->context, node,
                                      (uint32_t)take_sole_operand(decoder, record, 32))) {
            reader_fail(&decoder->bits.rest);
        }
    } else {
        uint64_t *items = arena_alloc(decoder->context->arena, record.operand_count, sizeof *items);
        node->counters = (struct numbers){items, items ? record.operand_count : 0};
        for (size_t i = 0; i < node->counters.count; i++) {
            items[i] = take_operand(&decoder->bits, 64);
        }
    }
}

/* They may come in any order. LLVM stops reading records as soon as it has them all. */
static void take_records(struct decoder *decoder, struct contextual_node *node)
{
    const bool has_total = node->role == ROLE_ROOT && decoder->model->form == FORM_OF_21;
    const unsigned all = 1U << CODE_GUID | 1U << CODE_COUNTERS |
                         (has_total ? 1U << CODE_TOTAL : 0) |
                         (node->role == ROLE_CALLEE ? 1U << CODE_CALL_SITE : 0);
    for (unsigned missing = all; missing != 0 && bits_ok(&decoder->bits);) {
        const struct entry entry = take_entry(&decoder->bits);
        if (entry.kind != ENTRY_RECORD) {
            refuse_bits(&decoder->bits, RULE_CONTEXTUAL_RECORD, entry.offset,
                        "the record %s is missing", record_names[__builtin_ctz(missing)]);
        } else if (entry.id >= CODE_END || !record_names[entry.id]) {
            report(decoder->context, RULE_CONTEXTUAL_UNKNOWN_RECORD, entry.offset,
                   "a record has the unknown code %u", entry.id);
            skip_operands(decoder, entry);
        } else if (!(missing >> entry.id & 1)) {
            refuse_bits(&decoder->bits, RULE_CONTEXTUAL_RECORD, entry.offset, "the record %s %s",
                        record_names[entry.id],
                        all >> entry.id & 1 ? "is repeated" : "does not belong in this block");
        } else {
            missing &= ~(1U << entry.id);
            take_field(decoder, entry, node);
        }
    }
    if (node->role == ROLE_ROOT && !has_total) {
        node->total_entry_count = entry_count_of(node);
    }
}

static size_t take_node(struct decoder *decoder, enum contextual_role role, size_t parent,
                        uint64_t offset)
{
    const size_t index =
        contextual_add_node(decoder->context, decoder->model, role, parent, offset);
    if (index != NO_INDEX) {
        now_at_contextual_node(decoder->context, decoder->model, index);
        take_records(decoder, &decoder->model->nodes.items[index]);
    }
    return index;
}

static void take_flats(struct decoder *decoder, enum contextual_role role, size_t parent)
{
    for (struct entry entry; take_next_block(decoder, role, &entry);) {
        take_node(decoder, role, parent, entry.offset);
        const struct entry end = take_entry(&decoder->bits);
        if (end.kind != ENTRY_END) {
            refuse_entry(decoder, end, "the end of the flat profile");
        }
    }
}

static void take_roots(struct decoder *decoder)
{
    for (struct entry entry; take_next_block(decoder, ROLE_ROOT, &entry);) {
        size_t open = take_node(decoder, ROLE_ROOT, NO_INDEX, entry.offset);
        if (decoder->model->form == FORM_OF_21) {
            take_block(decoder, BLOCK_UNHANDLED, "block 14, of unhandled functions");
            take_flats(decoder, ROLE_UNHANDLED, open);
        }
        while (open != NO_INDEX && bits_ok(&decoder->bits)) {
            now_at_contextual_node(decoder->context, decoder->model, open);
            open = take_next_block(decoder, ROLE_CALLEE, &entry)
                       ? take_node(decoder, ROLE_CALLEE, open, entry.offset)
                       : decoder->model->nodes.items[open].parent;
        }
        now_at(decoder->context, 0, "contexts");
    }
}

static void take_sections(struct decoder *decoder)
{
    struct contextual_model *model = decoder->model;
    for (struct entry entry; (entry = take_entry(&decoder->bits)).kind != ENTRY_END;) {
        const enum contextual_role role = entry.id == BLOCK_ROOTS ? ROLE_ROOT : ROLE_FLAT;
        if (entry.kind != ENTRY_BLOCK || (entry.id != BLOCK_ROOTS && entry.id != BLOCK_FLATS) ||
            model->section_count == COUNT_OF(model->sections) ||
            (model->section_count > 0 && model->sections[0] == role)) {
            refuse_entry(decoder, entry,
                         "at most one block 9, of contexts, and one block 12, of flat profiles");
            return;
        }
        model->sections[model->section_count++] = role;
        const char *name = role == ROLE_ROOT ? "contexts" : "flat";
        now_at(decoder->context, 0, name);
        if (role == ROLE_ROOT) {
            take_roots(decoder);
        } else {
            take_flats(decoder, ROLE_FLAT, NO_INDEX);
        }
        describe_until(decoder, name, bits_offset(&decoder->bits));
        now_at_whole_file(decoder->context);
    }
}

static bool starts_as_written(struct context *context, enum contextual_form form)
{
    struct writer expected = writer_in(context->arena);
    contextual_write_preamble(context->arena, form, &expected);
    return bytes_start_with(context->input->bytes, writer_bytes(&expected));
}

static void take_names(struct decoder *decoder)
{
    now_at(decoder->context, 0, "names");
    take_block(decoder, BLOCK_NAMES, "block 0, of names");
    for (struct entry entry; (entry = take_entry(&decoder->bits)).kind != ENTRY_END;) {
        if (entry.kind != ENTRY_RECORD) {
            refuse_entry(decoder, entry, "a record");
        }
        skip_operands(decoder, entry);
    }
    describe_until(decoder, "names", bits_offset(&decoder->bits));
}

/* Readers never choose a layout by the version, so the names must agree with it too. */
static void check_preamble(struct decoder *decoder, bool has_magic, uint64_t version_offset)
{
    struct context *context = decoder->context;
    const enum contextual_form form = decoder->model->form;
    if (has_magic ? starts_as_written(context, form == FORM_OF_21 ? FORM_OF_20 : FORM_OF_21)
                  : form != FORM_OF_19) {
        const char *writer = form == FORM_OF_21 ? "20" : "21 and later";
        refuse_bits(&decoder->bits, RULE_CONTEXTUAL_VERSION_LAYOUT, version_offset,
                    "the version is %u, but the file starts as those of LLVM %s do",
                    version_of_form(form), has_magic ? writer : "19");
    } else if (!starts_as_written(context, form)) {
        now_at(context, 0, "names");
        report(context, RULE_CONTEXTUAL_BLOCK_NAMES, strlen(CONTEXTUAL_MAGIC),
               "the block of names is not the one that LLVM writes");
    }
}

static bool take_header(struct decoder *decoder)
{
    struct context *context = decoder->context;
    const bool has_magic = read_literal(&decoder->bits.rest, BYTES(CONTEXTUAL_MAGIC));
    if (has_magic) {
        describe_until(decoder, "magic", bits_offset(&decoder->bits));
        take_names(decoder);
    }
    now_at(context, 0, "header");
    take_block(decoder, BLOCK_PROFILE, "block 8, the profile");
    const struct entry record = take_entry(&decoder->bits);
    if (record.kind != ENTRY_RECORD || record.id != CODE_VERSION) {
        refuse_entry(decoder, record, "the record Version");
        return false;
    }
    const uint32_t version = (uint32_t)take_sole_operand(decoder, record, 32);
    if (!bits_ok(&decoder->bits) || !accept_version(context, version, record.offset)) {
        return false;
    }
    const enum contextual_form old_form = has_magic ? FORM_OF_20 : FORM_OF_19;
    decoder->model->form = version == version_of_form(FORM_OF_21) ? FORM_OF_21 : old_form;
    check_preamble(decoder, has_magic, record.offset);
    require_feature(context, has_magic ? &contextual_magic : &contextual_without_magic, 0);
    describe_until(decoder, "header", bits_offset(&decoder->bits));
    now_at_whole_file(context);
    return bits_ok(&decoder->bits);
}

bool contextual_take_bitstream(struct context *context, struct contextual_model *model)
{
    struct decoder decoder = {.bits = {.context = context, .rest = file_reader(context)},
                              .context = context,
                              .model = model};
    if (!take_header(&decoder)) {
        return false;
    }
    if (model->form == FORM_OF_21) {
        take_sections(&decoder);
    } else {
        take_roots(&decoder);
    }
    describe_until(&decoder, model->form == FORM_OF_21 ? "end" : "contexts",
                   bits_offset(&decoder.bits));
    now_at_whole_file(context);
    const struct reader rest = decoder.bits.rest;
    if (rest.left > 0 && bits_ok(&decoder.bits)) {
        const bool is_profile = contextual_bitstream_detect(reader_bytes(rest)) == LIKE;
        report_range(context, RULE_TRAILING_BYTES, (struct suspects){rest.offset, NOT_THE_TAIL},
                     "%zu bytes follow the profile%s", rest.left,
                     is_profile ? ": a second one, which LLVM silently ignores" : "");
    }
    return bits_ok(&decoder.bits);
}
