#include "lib/detect/foreign.h"

#include "codecs/document/dump_reader.h"
#include "codecs/llvm/zlib.h"
#include "lib/detect/foreign_text.h"

struct signature {
    enum rule rule;
    const char *what;
    size_t offset;
    const char *magic;
    size_t size;
};

#define SIGNATURE(rule, what, offset, magic) {rule, what, offset, magic, sizeof(magic) - 1}

static const struct signature signatures[] = {
    SIGNATURE(RULE_GIT_LFS, "a Git LFS pointer", 0, "version https://git-lfs."),
    SIGNATURE(RULE_GZIP, "gzip data", 0, "\x1f\x8b"),
    SIGNATURE(RULE_BZIP2, "bzip2 data", 4, "1AY&SY"),
    SIGNATURE(RULE_XZ, "xz data", 0, "\3757zXZ\0"),
    SIGNATURE(RULE_ZSTD, "Zstandard data", 0, "\x28\xb5\x2f\xfd"),
    SIGNATURE(RULE_ZSTD, "Zstandard data", 0, "\x50\x2a\x4d\x18"), /* pzstd's first frame */
    SIGNATURE(RULE_ZIP, "a zip archive", 0, "PK\3\4"),
    SIGNATURE(RULE_ZIP, "a zip archive", 0, "PK\5\6"),
    SIGNATURE(RULE_TAR, "a tar archive", 257, "ustar\0"),
    SIGNATURE(RULE_TAR, "a tar archive", 257, "ustar  \0"),
    SIGNATURE(RULE_GCOV, "a gcov .gcda file", 0, "adcg"),
    SIGNATURE(RULE_GCOV, "a gcov .gcda file", 0, "gcda"),
    SIGNATURE(RULE_GCOV, "a gcov .gcno file", 0, "oncg"),
    SIGNATURE(RULE_GCOV, "a gcov .gcno file", 0, "gcno"),
    SIGNATURE(RULE_PERF_DATA, "a perf.data recording", 0, "PERFILE2"),
    SIGNATURE(RULE_PERF_DATA, "a perf.data recording", 0, "2ELIFREP"),
    SIGNATURE(RULE_PPROF, "a gperftools CPU profile", 0,
              "\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"),
    SIGNATURE(RULE_PPROF, "a gperftools heap profile", 0, "heap profile: "),
    SIGNATURE(RULE_OTHER_CONTAINER, "LLVM bitcode", 0, "BC\xc0\xde"),
    SIGNATURE(RULE_OTHER_CONTAINER, "LLVM bitcode", 0, "\xde\xc0\x17\x0b"),
    SIGNATURE(RULE_OTHER_CONTAINER, "a thin archive", 0, "!<thin>\n"),
    SIGNATURE(RULE_OTHER_CONTAINER, "an XCOFF binary", 0, "\x01\xdf\0"),
    SIGNATURE(RULE_OTHER_CONTAINER, "an XCOFF binary", 0, "\x01\xf7\0"),
    SIGNATURE(RULE_COPYPROF, "a CopyProf profile", 0, "\x81rpnasc\xff"),

    /* A profile's magic, with U+FFFD in place of its first byte. */
    SIGNATURE(RULE_REENCODED, "a raw profile saved as text", 0, "\xef\xbf\xbdrforp"),
    SIGNATURE(RULE_REENCODED, "a raw profile saved as text", 0, "\xef\xbf\xbdRforp"),
    SIGNATURE(RULE_REENCODED, "a profile saved as text", 0, "\xef\xbf\xbdlprof"),
};

/* pprof has no magic: it is a protocol buffer with few fields, whose first string is empty. */
static bool is_pprof_message(struct bytes bytes)
{
    enum { VARINT = 0, DELIMITED = 2, STRING_TABLE = 6, LAST_FIELD = 15 };

    struct reader message = reader_over(bytes, 0);
    uint64_t strings = 0;
    while (message.left > 0) {
        const uint64_t tag = read_uleb128(&message);
        const uint64_t field = tag >> 3;
        const uint64_t value = read_uleb128(&message);
        if (field == 0 || field > LAST_FIELD || ((tag & 7) != VARINT && (tag & 7) != DELIMITED) ||
            (field == STRING_TABLE && strings++ == 0 && value != 0)) {
            return false;
        }
        read_span(&message, (tag & 7) == DELIMITED ? value : 0);
    }
    return !message.failed && strings > 1;
}

static bool is_pprof(struct context *context, struct bytes file)
{
    /* Beyond this, the finding is content to say "gzip". */
    enum { LARGEST_INFLATED = 64 << 20 };

    if (bytes_start_with(file, BYTES("\x1f\x8b"))) {
        return is_pprof_message(gzip_inflate(context, reader_over(file, 0), LARGEST_INFLATED));
    }
    return is_pprof_message(file);
}

static bool report_kind(struct context *context, enum rule rule, const char *what)
{
    report(context, rule, 0, "the file is %s, not %s", what,
           rule == RULE_OTHER_CONTAINER ? "a binary that profcheck reads" : "an LLVM profile");
    return true;
}

bool report_tar(struct context *context, struct bytes file)
{
    enum { SUM_AT = 148, SUM_SIZE = 8, HEADER_SIZE = 512 };
    if (file.size < HEADER_SIZE || !bytes_contain(bytes_prefix(file, SUM_AT), 0)) {
        return false;
    }
    uint32_t stated = 0;
    uint32_t sum = SUM_SIZE * ' ';
    for (size_t at = SUM_AT; at < SUM_AT + SUM_SIZE; at++) {
        const uint8_t digit = byte_at(file, at);
        if (digit >= '0' && digit <= '7') {
            stated = 8 * stated + digit - '0';
        } else if (digit != ' ' && digit != 0) {
            return false;
        }
        sum -= digit;
    }
    for (size_t at = 0; stated != 0 && at < HEADER_SIZE; at++) {
        sum += byte_at(file, at);
    }
    return stated != 0 && stated == sum && report_kind(context, RULE_TAR, "a tar archive");
}

bool report_lookalike(struct context *context, struct bytes file)
{
    const struct foreign_kind kind = recognise_lookalike(file);
    return kind.what && report_kind(context, kind.rule, kind.what);
}

bool report_foreign_file(struct context *context, struct bytes file)
{
    if (looks_like_dump(file)) {
        return report_kind(context, RULE_CBOR, "CBOR");
    }
    if (is_pprof(context, file)) {
        return report_kind(context, RULE_PPROF, "a pprof profile");
    }
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        const struct signature *signature = &signatures[i];
        struct reader place = reader_from(reader_over(file, 0), signature->offset);
        const struct bytes magic = {(const uint8_t *)signature->magic, signature->size};
        if (read_literal(&place, magic)) {
            return report_kind(context, signature->rule, signature->what);
        }
    }

    const struct foreign_kind kind = recognise_text(file);
    return kind.what && report_kind(context, kind.rule, kind.what);
}
