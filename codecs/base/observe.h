/* Lets a fuzzer see where the numbers of a file are. In any other build this is no code at all. */
#ifndef CODECS_BASE_OBSERVE_H
#define CODECS_BASE_OBSERVE_H

#include <stddef.h>
#include <stdint.h>

enum field_form { FORM_LITTLE_ENDIAN, FORM_BIG_ENDIAN, FORM_ULEB128, FORM_SLEB128, FORM_DECIMAL };

#ifdef PROFCHECK_OBSERVED
/* A number lies `distance` bytes after `next`, unless the input ends first. The fuzzer has this. */
void observe_field(const uint8_t *next, size_t distance, size_t size, enum field_form form);
#else
#define observe_field(next, distance, size, form) ((void)0)
#endif

/* For an integer of fixed width that a reader is about to read. */
#define observe_integer(reader, distance, size)   \
    observe_field((reader)->next, distance, size, \
                  (reader)->big_endian ? FORM_BIG_ENDIAN : FORM_LITTLE_ENDIAN)

#endif
