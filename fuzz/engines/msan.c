/* MemorySanitizer does not see the stores of the system's libraries, and would take what they
 * return for uninitialised. The linker routes the function of each WRAP line through here. */
#include <cbor.h>
#include <md5.h>
#include <sanitizer/msan_interface.h>
#include <yaml.h>
#include <zlib.h>
#include <zstd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses) */
#define DECLARE(type, name, ...)     \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

#define WRAP_CBOR_HEAD(name, type)                                      \
    DECLARE(size_t, name, type value, unsigned char *head, size_t room) \
    {                                                                   \
        const size_t size = __real_##name(value, head, room);           \
        __msan_unpoison(head, size);                                    \
        return size;                                                    \
    }

#define WRAP_ZLIB_STEP(name)                                      \
    DECLARE(int, name, z_stream *stream, int flush)               \
    {                                                             \
        uint8_t *room = stream->next_out;                         \
        const int status = __real_##name(stream, flush);          \
        __msan_unpoison(room, (size_t)(stream->next_out - room)); \
        return status;                                            \
    }

#define WRAP(name, type, ...) DECLARE(type, name, __VA_ARGS__)

WRAP_CBOR_HEAD(cbor_encode_uint, uint64_t)
WRAP_CBOR_HEAD(cbor_encode_array_start, size_t)
WRAP_CBOR_HEAD(cbor_encode_map_start, size_t)
WRAP_CBOR_HEAD(cbor_encode_string_start, size_t)
WRAP_CBOR_HEAD(cbor_encode_bytestring_start, size_t)
WRAP_ZLIB_STEP(inflate)
WRAP_ZLIB_STEP(deflate)

WRAP(cbor_stream_decode, struct cbor_decoder_result, cbor_data data, size_t size,
     const struct cbor_callbacks *callbacks, void *state)
{
    struct cbor_decoder_result result = __real_cbor_stream_decode(data, size, callbacks, state);
    __msan_unpoison(&result, sizeof result);
    return result;
}

WRAP(LLVMFuzzerMutate, size_t, uint8_t *data, size_t size, size_t capacity)
{
    const size_t new_size = __real_LLVMFuzzerMutate(data, size, capacity);
    __msan_unpoison(data, new_size);
    return new_size;
}

WRAP(MD5Final, void, uint8_t digest[MD5_DIGEST_LENGTH], MD5_CTX *state)
{
    __real_MD5Final(digest, state);
    __msan_unpoison(digest, MD5_DIGEST_LENGTH);
}

WRAP(ZSTD_decompress, size_t, void *room, size_t capacity, const void *stream, size_t size)
{
    __msan_scoped_disable_interceptor_checks();
    const size_t produced = __real_ZSTD_decompress(room, capacity, stream, size);
    __msan_scoped_enable_interceptor_checks();
    __msan_unpoison(room, ZSTD_isError(produced) ? 0 : produced);
    return produced;
}

/* libyaml also hands its own memory to libc, whose functions MemorySanitizer does check. */
WRAP(yaml_parser_parse, int, yaml_parser_t *parser, yaml_event_t *event)
{
    __msan_scoped_disable_interceptor_checks();
    const int parsed = __real_yaml_parser_parse(parser, event);
    __msan_scoped_enable_interceptor_checks();
    __msan_unpoison(parser, sizeof *parser);
    __msan_unpoison(event, sizeof *event);
    if (event->type == YAML_SCALAR_EVENT) {
        __msan_unpoison(event->data.scalar.value, event->data.scalar.length + 1);
    }
    return parsed;
}
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */
