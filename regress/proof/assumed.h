/* All that the proof takes on trust of the C library and the compiler.
 *
 * WP cannot follow a pointer through void *, so the library's functions get the types that they
 * are called with. */
#ifndef REGRESS_PROOF_ASSUMED_H
#define REGRESS_PROOF_ASSUMED_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define memchr assumed_memchr
#define memcmp assumed_memcmp
#define __builtin_bswap16 assumed_bswap16
#define __builtin_bswap32 assumed_bswap32
#define __builtin_bswap64 assumed_bswap64
#define __builtin_ctz assumed_ctz
#define __builtin_prefetch assumed_prefetch

/*@ requires size > 0 && \valid_read(data + (0 .. size - 1));
    assigns \result \from data, byte, size, data[0 .. size - 1];
    ensures \result == \null ==> none_is(data, size, byte);
    ensures \result != \null ==> \let at = \result - data;
        0 <= at < size && \result == data + at && data[at] == byte && none_is(data, at, byte); */
const uint8_t *memchr(const uint8_t *data, uint8_t byte, size_t size);

/*@ requires size > 0 && \valid_read(a + (0 .. size - 1)) && \valid_read(b + (0 .. size - 1));
    assigns \nothing;
    ensures \result == 0 <==> are_same(a, b, size); */
int memcmp(const uint8_t *a, const uint8_t *b, size_t size);

/*@ assigns \nothing; ensures value == 0 ==> \result == 0; */
uint16_t __builtin_bswap16(uint16_t value);

/*@ assigns \nothing; ensures value == 0 ==> \result == 0; */
uint32_t __builtin_bswap32(uint32_t value);

/*@ assigns \nothing; ensures value == 0 ==> \result == 0; */
uint64_t __builtin_bswap64(uint64_t value);

/*@ requires value != 0; assigns \nothing; ensures 0 <= \result < 32; */
int __builtin_ctz(unsigned value);

/*@ assigns \nothing; */
void __builtin_prefetch(const uint8_t *address, int for_writing, int locality);

#endif
