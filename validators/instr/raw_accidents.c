#include "validators/instr/raw_accidents.h"

#include "codecs/fields/text.h"
#include "codecs/instr/raw/raw.h"

/* Decodes the next profile to its end. False if there is none, or its sections cannot be found. */
static bool pass_profile(struct context *context, struct raw_file *file,
                         struct raw_profile *profile)
{
    if (!raw_next_profile(context, file, profile) || !raw_find_sections(context, profile)) {
        return false;
    }
    for (struct raw_record record; raw_next_record(context, profile, &record);) {
    }
    return true;
}

static void unpad_names(struct context *context, struct reader section, struct writer *mended)
{
    const uint64_t start = section.offset;
    const size_t zeros = read_zeros(&section);
    if (zeros == 0 || section.left == 0) {
        return;
    }
    if (mended->size == 0) {
        write_bytes(mended, context->input->bytes);
        report(context, RULE_INSTR_PADDED_NAMES, start, "%zu zero bytes come before the first name",
               zeros);
    }
    patch_bytes(mended, start, reader_bytes(section));
    patch_bytes(mended, start + section.left,
                reader_bytes(reader_slice(file_reader(context), start, zeros, 1)));
}

bool undo_padded_names(struct context *context, struct writer *mended)
{
    struct context decoding = context_fork_quietly(context, context->arena);
    struct raw_file file;
    struct raw_profile profile;
    if (raw_open(&decoding, &file) && !file.geometry.has_name_pointers) {
        while (pass_profile(&decoding, &file, &profile)) {
            unpad_names(context, profile.sections[RAW_NAMES], mended);
            unpad_names(context, profile.sections[RAW_VTABLE_NAMES], mended);
        }
    }
    return mended->size > 0;
}

/* Whether these bytes are a profile that lacks its end. */
static bool is_unfinished(const struct context *context, struct reader bytes)
{
    const struct input piece = input_in_memory(reader_bytes(bytes));
    struct context decoding = context_fork(context);
    decoding.input = &piece;
    decoding.findings.policy = (struct listing_policy){.max_listed = 1};
    struct raw_file file;
    struct raw_profile profile;
    (void)(raw_open(&decoding, &file) && pass_profile(&decoding, &file, &profile));
    const struct profcheck_finding *error = first_error(&decoding.findings);
    return error && (cites_rule(error, RULE_TRUNCATED) || cites_rule(error, RULE_IMPOSSIBLE_SIZE));
}

/* Whether the file has another profile that states the same sizes, as one of the same program does.
 * Otherwise a damaged size would explain as much. */
static bool has_twin(struct reader file, struct reader profile)
{
    enum { SIZES_END = 48 };
    const struct bytes sizes = bytes_prefix(reader_bytes(profile), SIZES_END);
    const bool has_first = read_past(&file, sizes);
    return has_first && read_past(&file, sizes);
}

void report_shared_file(struct context *context)
{
    const struct reader file = file_reader(context);
    const struct bytes magic = bytes_prefix(context->input->bytes, MAGIC_SIZE);
    struct reader rest = reader_from(file, MAGIC_SIZE);
    for (uint64_t start = 0; read_past(&rest, magic); start = rest.offset - MAGIC_SIZE) {
        const uint64_t next = rest.offset - MAGIC_SIZE;
        const struct reader profile = reader_slice(file, start, next - start, 1);
        if (!is_unfinished(context, profile)) {
            continue;
        }
        if (has_twin(file, profile)) {
            findings_withdraw(&context->findings);
            now_at_whole_file(context);
            report_range(context, RULE_INSTR_SHARED_FILE, (struct suspects){next, NOT_THE_TAIL},
                         "another profile starts here, while the one from offset %" PRIu64
                         " is unfinished",
                         start);
        }
        return;
    }
}
