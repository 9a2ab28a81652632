/* The contracts of codecs/base/bytes.h. */
#ifndef REGRESS_PROOF_BYTES_H
#define REGRESS_PROOF_BYTES_H

#include "regress/proof/runs.h"

#include "regress/proof/assumed.h"

#include "codecs/base/bytes.h"

/*@ predicate is_view(struct bytes bytes) = is_readable(bytes.data, bytes.size);

    predicate starts_with(uint8_t *data, integer size, struct bytes prefix) =
        prefix.size <= size && are_same(data, prefix.data, prefix.size); */

/*@ requires valid_read_string(text);
    assigns \nothing;
    ensures \result.size == strlen(text); */
static inline struct bytes bytes_of_string(const char *text);

/*@ assigns \nothing;
    ensures \result == (a < b ? -1 : a > b ? 1 : 0); */
static inline int compare_u64(uint64_t a, uint64_t b);

/*@ requires \valid(maximum);
    assigns *maximum;
    ensures *maximum == \max(\old(*maximum), value); */
static inline void keep_larger(uint64_t *maximum, uint64_t value);

/*@ requires \valid(sum);
    assigns *sum;
    ensures *sum == \min(\old(*sum) + value, UINT64_MAX); */
static inline void add_saturating(uint64_t *sum, uint64_t value);

/*@ requires is_view(bytes);
    assigns \nothing;
    ensures \result == (index < bytes.size ? bytes.data[index] : 0); */
static inline uint8_t byte_at(struct bytes bytes, size_t index);

/*@ requires is_view(bytes);
    assigns \nothing;
    ensures is_view(\result);
    ensures \result.data == bytes.data && \result.size == \min(size, bytes.size); */
static inline struct bytes bytes_prefix(struct bytes bytes, size_t size);

/*@ requires is_view(a) && is_view(b);
    assigns \nothing;
    ensures \result == 0 <==> a.size == b.size && are_same(a.data, b.data, a.size); */
static inline int bytes_compare(struct bytes a, struct bytes b);

/*@ requires is_view(a) && is_view(b);
    assigns \nothing;
    ensures \result != 0 <==> a.size == b.size && are_same(a.data, b.data, a.size); */
static inline bool bytes_equal(struct bytes a, struct bytes b);

/*@ requires is_view(whole) && is_view(prefix);
    assigns \nothing;
    ensures \result != 0 <==> starts_with(whole.data, whole.size, prefix); */
static inline bool bytes_start_with(struct bytes whole, struct bytes prefix);

/*@ requires is_view(whole);
    assigns \nothing;
    ensures \result == 0 <==> none_is(whole.data, whole.size, byte); */
static inline bool bytes_contain(struct bytes whole, uint8_t byte);

/*@ assigns \nothing;
    ensures \result < 8 && (size + \result) % 8 == 0; */
static inline uint64_t padding_to_8(uint64_t size);

#endif
