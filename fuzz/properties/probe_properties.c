/* Encoding probes is not public, so this looks behind the result. */
#include "fuzz/properties/properties.h"
#include "lib/api/result.h"
#include "validators/probe/validate.h"

#include <string.h>

const char *probe_encoding_fault(profcheck_result *result)
{
    const struct checked *checked = &result->checked;
    const struct probe_indexes *indexes = checked->held;
    /* The model has one width and byte order, which the members of an archive need not share. */
    if (indexes->count > 1) {
        return NULL;
    }
    struct operation encoding;
    begin_operation_on(checked, &encoding);
    struct writer writer = writer_in(&encoding.scratch);
    const void *model = load_model(checked, &encoding.context, &encoding.scratch);
    if (model) {
        checked->family->convert.encode(&encoding.context, checked->format, model, &writer);
    }
    struct reader encoded = reader_over(writer_bytes(&writer), 0);
    const struct probe_sections *sections = &indexes->items[0].sections;
    bool same = model != NULL;
    for (size_t i = 0; same && i < sections->list.count; i++) {
        same = read_literal(&encoded, reader_bytes(sections->list.items[i].bytes));
    }
    const bool limited = !operation_end(&encoding);
    operation_release(&encoding);
    return limited || (same && encoded.left == 0) ? NULL : "the probe sections encode differently";
}

static bool read_memory(void *state, uint64_t offset, void *buffer, size_t size)
{
    const struct bytes *file = state;
    memcpy(buffer, file->data + offset, size);
    return true;
}

struct profcheck_source source_over(struct bytes *file)
{
    return (struct profcheck_source){file->size, read_memory, file};
}

profcheck_result *binary_from(const uint8_t *data, size_t size,
                              const struct profcheck_options *options)
{
    struct bytes file = {data, size};
    return profcheck_open_binary(&(struct profcheck_source){size, read_memory, &file}, options);
}

const char *binary_fault(const uint8_t *data, size_t size, const struct profcheck_options *options)
{
    static const char profile[] = "main:9:1\n 1: 4\n 2: quicksort:5\n  1: 5\n  !CFGChecksum: 2\n"
                                  " !CFGChecksum: 1\n";
    static const char counts[] = "main\n4660\n2\n1\n2\n\nsrc/gauge.c:band\n1\n1\n7\n";
    struct bytes file = {data, size};
    const struct profcheck_source source = {size, read_memory, &file};
    profcheck_result *in_pieces = profcheck_check_elf(&source, options);
    const char *fault = unreported_verdict_fault(in_pieces, size);
    profcheck_free(in_pieces);

    profcheck_result *binary = binary_from(data, size, options);
    struct profcheck_options with_binary = *options;
    with_binary.binary = binary;
    profcheck_result *compared = profcheck_check(profile, sizeof profile - 1, &with_binary);
    if (!fault) {
        fault = verdict_fault(compared, sizeof profile - 1);
    }
    profcheck_free(compared);
    compared = profcheck_check(counts, sizeof counts - 1, &with_binary);
    fault = fault ? fault : verdict_fault(compared, sizeof counts - 1);
    profcheck_free(compared);

    struct profcheck_output output;
    if (!fault && !profcheck_dump(binary, PROFCHECK_CBOR, &output) &&
        profcheck_verdict(binary) == PROFCHECK_VALID) {
        fault = "the dump of an opened binary failed without a finding";
    }
    profcheck_free(binary);
    return fault;
}
