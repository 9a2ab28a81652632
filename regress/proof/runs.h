/* What the contracts and the loop invariants say of a run of bytes. */
#ifndef REGRESS_PROOF_RUNS_H
#define REGRESS_PROOF_RUNS_H

#include <stdint.h>

/*@ // No object is larger than PTRDIFF_MAX. An empty run may have a null pointer.
    predicate is_readable(uint8_t *data, integer size) =
        size <= PTRDIFF_MAX && \valid_read(data + (0 .. size - 1)) &&
        (data == \null || \object_pointer(data));

    predicate all_are(uint8_t *data, integer start, integer end, integer byte) =
        \forall integer i; start <= i < end ==> data[i] == byte;

    predicate none_is(uint8_t *data, integer size, integer byte) =
        \forall integer i; 0 <= i < size ==> data[i] != byte;

    predicate are_same(uint8_t *a, uint8_t *b, integer size) =
        \forall integer i; 0 <= i < size ==> a[i] == b[i];

    // None of them ends a LEB128 number.
    predicate all_continue(uint8_t *data, integer size) =
        \forall integer i; 0 <= i < size ==> data[i] >= 0x80; */

#endif
