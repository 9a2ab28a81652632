/* The contracts of codecs/base/reader.h and reader.c, in ACSL. ci/prove has Frama-C prove them.
 *
 * A function asks for a sound reader, and any reader that it leaves or returns is sound. So what
 * holds for one call holds for any sequence of calls. */
#ifndef REGRESS_PROOF_READER_H
#define REGRESS_PROOF_READER_H

#include "regress/proof/bytes.h"

#include "codecs/base/reader.c"

/*@ predicate is_sound(struct reader r) =
        is_readable(r.next, r.left) && (r.failed != 0 ==> r.left == 0);

    // An offset can wrap, which does no harm.
    predicate lies_at(struct reader part, struct reader whole, integer start) =
        part.next == whole.next + start && part.big_endian == whole.big_endian &&
        (whole.offset + whole.left <= UINT64_MAX ==> part.offset == whole.offset + start);

    // `part` is the `size` bytes that lie `start` bytes into `whole`.
    predicate is_part(struct reader part, struct reader whole, integer start, integer size) =
        0 <= start && 0 <= size && start + size <= whole.left &&
        lies_at(part, whole, start) && part.left == size && part.failed == whole.failed;

    predicate has_passed(struct reader after, struct reader before, integer size) =
        is_part(after, before, size, before.left - size);

    predicate has_failed(struct reader after, struct reader before) =
        after.failed != 0 && after.left == 0 && lies_at(after, before, 0);

    predicate has_read(struct reader after, struct reader before, integer size) =
        (size <= before.left ==> has_passed(after, before, size)) &&
        (size > before.left ==> has_failed(after, before));

    predicate is_first(struct reader part, struct reader whole, integer size) =
        (size <= whole.left ==> is_part(part, whole, 0, size)) &&
        (size > whole.left ==> has_failed(part, whole));

    // For read_array: the provers do not find these by themselves.
    lemma items_fit: \forall integer count, size, room;
        0 <= count && 0 < size && 0 <= room && count <= room / size ==> 0 <= count * size <= room;
    lemma items_exceed: \forall integer count, size, room;
        0 < size && 0 <= room && count > room / size ==> count * size > room; */

/* The clauses of a function that only looks at `*reader`, and of one that moves it. */
#define LOOKS                                          \
    requires \valid_read(reader) && is_sound(*reader); \
    assigns \nothing
#define MOVES                                                           \
    requires \valid(reader) && is_sound(*reader);                       \
    assigns reader->next, reader->left, reader->offset, reader->failed; \
    ensures is_sound(*reader)

#define BEFORE \old(*reader)
#define PASSED (BEFORE.left - reader->left)

#define READS_INTEGER(size)                  \
    MOVES;                                   \
    ensures has_read(*reader, BEFORE, size); \
    ensures reader->failed == 0 || \result == 0

#define READS_LEB128                                                    \
    MOVES;                                                              \
    ensures reader->failed == 0 || has_failed(*reader, BEFORE);         \
    ensures reader->failed == 0 || \result == 0;                        \
    ensures reader->failed != 0 || has_passed(*reader, BEFORE, PASSED); \
    ensures reader->failed != 0 || 1 <= PASSED <= LONGEST_LEB128

/*@ requires is_view(bytes);
    assigns \nothing;
    ensures is_sound(\result) && \result.failed == 0 && \result.big_endian == 0;
    ensures \result.next == bytes.data && \result.left == bytes.size && \result.offset == offset; */
static inline struct reader reader_over(struct bytes bytes, uint64_t offset);

/*@ requires is_sound(reader);
    assigns \nothing;
    ensures is_view(\result) && \result.data == reader.next && \result.size == reader.left; */
static inline struct bytes reader_bytes(struct reader reader);

/*@ assigns \nothing;
    ensures \result == (uint64_t)(reader.offset + reader.left); */
static inline uint64_t reader_end(struct reader reader);

/*@ MOVES;
    ensures has_failed(*reader, BEFORE); */
static inline void reader_fail(struct reader *reader);

/*@ requires 0 < size <= reader->left;
    MOVES;
    ensures has_passed(*reader, BEFORE, size) && \result == BEFORE.next; */
static inline const uint8_t *reader_pass_unchecked(struct reader *reader, size_t size);

/*@ requires \valid(reader) && is_sound(value);
    assigns *reader;
    ensures is_sound(*reader) && has_passed(*reader, value, 0); */
static inline void reader_assign(struct reader *reader, struct reader value);

/*@ requires reader->big_endian == 0;
    LOOKS;
    ensures is_sound(\result) && has_passed(\result, *reader, 0); */
static inline struct reader little_endian_copy(const struct reader *reader);

/*@ MOVES;
    ensures has_read(*reader, BEFORE, size);
    ensures is_sound(\result) && is_first(\result, BEFORE, size); */
static inline struct reader read_span(struct reader *reader, uint64_t size);

/*@ requires item_size > 0;
    MOVES;
    ensures has_read(*reader, BEFORE, count * item_size);
    ensures is_sound(\result) && is_first(\result, BEFORE, count * item_size); */
static inline struct reader read_array(struct reader *reader, uint64_t count, size_t item_size);

/*@ requires is_sound(reader);
    assigns \nothing;
    ensures is_sound(\result) && has_read(\result, reader, start); */
static inline struct reader reader_from(struct reader reader, uint64_t start);

/*@ requires is_sound(reader) && item_size > 0;
    assigns \nothing;
    ensures is_sound(\result);
    ensures start + count * item_size <= reader.left ==>
        is_part(\result, reader, start, count * item_size);
    ensures start + count * item_size > reader.left ==> \result.failed != 0; */
static inline struct reader reader_slice(struct reader reader, uint64_t start, uint64_t count,
                                         size_t item_size);

/*@ requires is_sound(reader);
    assigns \nothing; */
static inline void reader_prefetch(struct reader reader);

/*@ MOVES;
    ensures \result != 0 <==> size <= BEFORE.left;
    ensures \result != 0 ==> has_passed(*reader, BEFORE, 0);
    ensures \result == 0 ==> has_failed(*reader, BEFORE); */
static inline bool reader_has(struct reader *reader, size_t size);

/*@ requires \valid_read(byte + (0 .. 3));
    assigns \nothing; */
static inline uint32_t little_endian_u32(const uint8_t byte[static 4]);

/*@ requires \valid_read(byte + (0 .. 7));
    assigns \nothing; */
static inline uint64_t little_endian_u64(const uint8_t byte[static 8]);

/*@ LOOKS;
    ensures \result == (distance < reader->left ? reader->next[distance] : 0); */
static inline uint8_t peek_at(const struct reader *reader, size_t distance);

/*@ LOOKS;
    ensures \result == (reader->left > 0 ? reader->next[0] : 0); */
static inline uint8_t peek_u8(const struct reader *reader);

/*@ MOVES;
    ensures \result != 0 <==> BEFORE.left > 0 && BEFORE.next[0] == byte;
    ensures has_passed(*reader, BEFORE, \result); */
static inline bool read_if(struct reader *reader, uint8_t byte);

/*@ READS_INTEGER(1);
    ensures reader->failed == 0 ==> \result == BEFORE.next[0]; */
static inline uint8_t read_u8(struct reader *reader);

/*@ READS_INTEGER(2); */
static inline uint16_t read_u16(struct reader *reader);

/*@ READS_INTEGER(4); */
static inline uint32_t read_u32(struct reader *reader);

/*@ READS_INTEGER(8); */
static inline uint64_t read_u64(struct reader *reader);

/*@ LOOKS;
    ensures distance + 8 > reader->left ==> \result == 0; */
static inline uint64_t peek_u64_at(const struct reader *reader, uint8_t distance);

/*@ READS_INTEGER(width == 1 || width == 2 || width == 4 ? width : 8); */
static inline uint64_t read_uint(struct reader *reader, size_t width);

/*@ LOOKS;
    ensures \result.size <= \min(reader->left, LONGEST_LEB128);
    ensures \result.size == 0 ==> all_continue(reader->next, \min(reader->left, LONGEST_LEB128));
    ensures \result.size > 0 ==> all_continue(reader->next, \result.size - 1) &&
        \result.last == reader->next[\result.size - 1] < 0x80; */
static struct leb128 peek_leb128(const struct reader *reader);

/*@ READS_LEB128; */
uint64_t read_long_uleb128(struct reader *reader);

/*@ requires \valid(value) && \separated(value, reader);
    MOVES;
    assigns *value;
    ensures has_passed(*reader, BEFORE, PASSED);
    ensures \result == 0 ==> PASSED == 0;
    ensures \result != 0 ==> 1 <= PASSED <= 4 && *value <= max; */
static inline bool read_short_uleb128(struct reader *reader, uint64_t max, uint32_t *value);

/*@ READS_LEB128; */
static inline uint64_t read_uleb128(struct reader *reader);

/*@ READS_LEB128; */
int64_t read_sleb128(struct reader *reader);

/*@ requires \valid(found) && \separated(found, reader);
    MOVES;
    assigns *found;
    ensures is_sound(\result) && is_part(\result, BEFORE, 0, \result.left);
    ensures none_is(BEFORE.next, \result.left, separator);
    ensures has_passed(*reader, BEFORE, \result.left + *found);
    ensures *found != 0 ==> BEFORE.next[\result.left] == separator;
    ensures *found == 0 ==> reader->left == 0; */
static inline struct reader read_until(struct reader *reader, uint8_t separator, bool *found);

/*@ MOVES;
    ensures is_sound(\result);
    ensures size <= BEFORE.left ==> is_part(*reader, BEFORE, 0, BEFORE.left - size) &&
        is_part(\result, BEFORE, BEFORE.left - size, size);
    ensures size > BEFORE.left ==> has_failed(*reader, BEFORE) && has_failed(\result, BEFORE); */
static inline struct reader read_suffix(struct reader *reader, uint64_t size);

/*@ requires is_view(expected);
    MOVES;
    ensures \result != 0 <==> starts_with(BEFORE.next, BEFORE.left, expected);
    ensures has_passed(*reader, BEFORE, \result != 0 ? expected.size : 0); */
static inline bool read_literal(struct reader *reader, struct bytes expected);

/*@ MOVES;
    ensures has_passed(*reader, BEFORE, \result) && all_are(BEFORE.next, 0, \result, 0);
    ensures reader->left > 0 ==> BEFORE.next[\result] != 0; */
size_t read_zeros(struct reader *reader);

/*@ requires is_sound(reader);
    assigns \nothing;
    ensures \result != 0 <==> all_are(reader.next, 0, reader.left, 0); */
bool reader_is_zeros(struct reader reader);

/*@ requires is_sound(reader);
    assigns \nothing;
    ensures \result <= reader.left && all_are(reader.next, reader.left - \result, reader.left, 0);
    ensures \result < reader.left ==> reader.next[reader.left - \result - 1] != 0; */
size_t reader_trailing_zeros(struct reader reader);

#endif
