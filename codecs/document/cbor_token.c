#include "codecs/document/cbor_token.h"

#include <cbor.h>

enum { DEEPEST = 16 };

static void set(void *state, enum token_kind kind, uint64_t value)
{
    *(struct token *)state = (struct token){.kind = kind, .value = value};
}

static void on_u8(void *state, uint8_t value)
{
    set(state, TOKEN_NUMBER, value);
}

static void on_u16(void *state, uint16_t value)
{
    set(state, TOKEN_NUMBER, value);
}

static void on_u32(void *state, uint32_t value)
{
    set(state, TOKEN_NUMBER, value);
}

static void on_u64(void *state, uint64_t value)
{
    set(state, TOKEN_NUMBER, value);
}

#if CBOR_MAJOR_VERSION == 0 && CBOR_MINOR_VERSION < 9
typedef size_t cbor_length;
#else
typedef uint64_t cbor_length;
#endif

/* The string is in memory, so its size fits. */
static void on_string(void *state, cbor_data data, cbor_length size)
{
    *(struct token *)state = (struct token){.kind = TOKEN_STRING, .string = {data, (size_t)size}};
}

/* No file has room for a length that is clamped. */
static uint64_t clamped(uint64_t count)
{
    return count < UINT64_MAX / 4 ? count : UINT64_MAX / 4;
}

static void on_array(void *state, cbor_length count)
{
    set(state, TOKEN_ARRAY, clamped(count));
}

static void on_map(void *state, cbor_length count)
{
    set(state, TOKEN_MAP, 2 * clamped(count));
}

static void on_open_array(void *state)
{
    set(state, TOKEN_ARRAY, UNTIL_BREAK);
}

static void on_open_map(void *state)
{
    set(state, TOKEN_MAP, UNTIL_BREAK);
}

static void on_bool(void *state, bool value)
{
    set(state, TOKEN_BOOL, value);
}

static void on_null(void *state)
{
    set(state, TOKEN_NULL, 0);
}

static void on_break(void *state)
{
    set(state, TOKEN_BREAK, 0);
}

static void on_pieces(void *state)
{
    set(state, TOKEN_MALFORMED, 0);
}

static void on_tag(void *state, uint64_t tag)
{
    set(state, TOKEN_MALFORMED, tag);
}

static const struct cbor_callbacks callbacks = {
    .uint8 = on_u8,
    .uint16 = on_u16,
    .uint32 = on_u32,
    .uint64 = on_u64,
    .byte_string = on_string,
    .string = on_string,
    .array_start = on_array,
    .map_start = on_map,
    .indef_array_start = on_open_array,
    .indef_map_start = on_open_map,
    .boolean = on_bool,
    .null = on_null,
    .indef_break = on_break,
    .byte_string_start = on_pieces,
    .string_start = on_pieces,
    .tag = on_tag,
    .negint8 = cbor_null_negint8_callback,
    .negint16 = cbor_null_negint16_callback,
    .negint32 = cbor_null_negint32_callback,
    .negint64 = cbor_null_negint64_callback,
    .float2 = cbor_null_float2_callback,
    .float4 = cbor_null_float4_callback,
    .float8 = cbor_null_float8_callback,
    .undefined = cbor_null_undefined_callback,
};

struct token read_token(struct reader *from)
{
    const struct bytes bytes = reader_bytes(*from);
    struct token token = {.kind = TOKEN_OTHER};
    const struct cbor_decoder_result result =
        cbor_stream_decode(bytes.data, bytes.size, &callbacks, &token);
    if (result.status != CBOR_DECODER_FINISHED || token.string.size > result.read) {
        return (struct token){.kind = result.status == CBOR_DECODER_ERROR ? TOKEN_MALFORMED
                                                                          : TOKEN_CUT};
    }
    if (token.kind != TOKEN_MALFORMED) {
        read_span(from, result.read);
    }
    return token;
}

enum token_kind skip_item(struct reader *from)
{
    uint64_t left[DEEPEST] = {1}; /* of the items in each open container */
    enum token_kind first = TOKEN_BREAK;
    for (size_t depth = 0; depth > 0 || left[0] > 0;) {
        if (left[depth] == 0) {
            depth--;
            continue;
        }
        const struct reader before = *from;
        const struct token token = read_token(from);
        const bool opens = token.kind == TOKEN_ARRAY || token.kind == TOKEN_MAP;
        if (token_is_fault(token.kind)) {
            return token.kind;
        }
        if (token.kind == TOKEN_BREAK ? left[depth] != UNTIL_BREAK
                                      : opens && depth + 1 == DEEPEST) {
            *from = before;
            return TOKEN_MALFORMED;
        }
        first = depth == 0 ? token.kind : first;
        left[depth] = token.kind == TOKEN_BREAK ? 0 : left[depth] - (left[depth] != UNTIL_BREAK);
        if (opens) {
            left[++depth] = token.value;
        }
    }
    return first;
}
