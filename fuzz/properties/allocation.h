/* Makes one allocation fail. The linker routes the library's calls through allocation.c. */
#ifndef FUZZ_PROPERTIES_ALLOCATION_H
#define FUZZ_PROPERTIES_ALLOCATION_H

#include <stdbool.h>
#include <stdint.h>

#define NO_ALLOCATION UINT64_MAX

/* Starts to count from 0. The allocation with that number fails. */
void fail_allocation(uint64_t number);

/* Or else each one fails for which `fails`, given its number, says so. */
void fail_allocations_if(bool (*fails)(uint64_t number));

/* How many were asked for since then. No later one fails. */
uint64_t count_allocations(void);

#endif
