/* The sample family in the registry: recognised, so that it is not mistaken for damage. */
#include "codecs/core/text.h"
#include "lib/registry.h"

#define SAMPLE_MAGIC UINT64_C(0x5350524f46343200)

enum { GCOV_HEADER_SIZE = 12 };

static enum likeness has_magic(struct bytes file, uint8_t last_byte)
{
    struct reader reader = reader_over(file, 0);
    return read_uleb128(&reader) == (SAMPLE_MAGIC | last_byte) ? LIKE : UNLIKE;
}

static enum likeness detect_binary(struct bytes file)
{
    return has_magic(file, 0xff);
}

static enum likeness detect_compact(struct bytes file)
{
    return has_magic(file, 0x02);
}

static enum likeness detect_ext(struct bytes file)
{
    return has_magic(file, 0x04);
}

/* A .gcda file has the same magic, but goes on with neither a name table nor a summary. */
static enum likeness detect_gcc(struct bytes file)
{
    struct reader body = reader_from(reader_over(file, 0), GCOV_HEADER_SIZE);
    const uint32_t tag = read_u32(&body);
    const bool is_autofdo = tag == 0xaa000000 || tag == 0xa8000000;
    return bytes_start_with(file, BYTES("adcg")) && is_autofdo ? LIKE : UNLIKE;
}

/* The first line is name:total:head. */
static enum likeness detect_text(struct bytes file)
{
    struct reader text = reader_over(file, 0);
    struct reader line;
    if (!read_line(&text, &line)) {
        return UNLIKE;
    }
    for (int i = 0; i < 2; i++) {
        struct reader digits;
        uint64_t number = 0;
        if (!split_at_last(line, ':', &line, &digits) || !parse_number(digits, DECIMAL, &number)) {
            return UNLIKE;
        }
    }
    return LIKE;
}

const struct format sample_binary_format = {.name = "sample-binary", .detect = detect_binary};
const struct format sample_compact_format = {.name = "sample-compact", .detect = detect_compact};
const struct format sample_ext_format = {.name = "sample-ext", .detect = detect_ext};
const struct format sample_gcc_format = {.name = "sample-gcc", .detect = detect_gcc};

const struct format sample_text_format = {
    .name = "sample-text",
    .is_text = true,
    .detect = detect_text,
};
