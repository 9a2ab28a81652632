#include "codecs/instr/binary_ids.h"

#include "codecs/fields/sections.h"

bool check_binary_ids_size(struct context *context, uint64_t size, uint64_t stated_at)
{
    if (size % 8 != 0) {
        report(context, RULE_INSTR_BINARY_ID, stated_at,
               "the binary ids take %" PRIu64 " bytes; expected a multiple of 8", size);
    }
    return size % 8 == 0;
}

bool take_binary_ids(struct context *context, struct arena *arena, struct reader section,
                     enum id_padding padding, binary_id_list *ids)
{
    while (section.left > 0) {
        const struct reader start = section;
        const uint64_t size = read_u64(&section);
        const struct reader id = read_span(&section, size);
        const struct reader after =
            read_span(&section, padding == IDS_PADDED ? padding_to_8(size) : 0);
        if (size == 0 || section.failed) {
            report(context, RULE_INSTR_BINARY_ID, start.offset,
                   "a binary id has %" PRIu64 " bytes; expected at least 1, within the %zu left",
                   size, start.left);
            return false;
        }
        check_padding(context, after);
        note_build_id(context, id);
        if (!LIST_PUSH(arena, ids, reader_bytes(id))) {
            return false;
        }
    }
    return true;
}

void write_binary_id(struct writer *writer, struct bytes id, enum id_padding padding)
{
    write_u64(writer, id.size);
    write_bytes(writer, id);
    write_zeros(writer, padding == IDS_PADDED ? padding_to_8(id.size) : 0);
}
