/* This file is compiled without the hooks that it takes over. */
#include "fuzz/fields/observer.h"

struct observation *current_observation;

#ifdef PROFCHECK_OBSERVED

#define CALLER ((uintptr_t)__builtin_return_address(0))

void observe_field(const uint8_t *next, size_t distance, size_t size, enum field_form form)
{
    struct observation *heard = current_observation;
    if (!heard || heard->field_count == MAX_FIELDS) {
        return;
    }
    const size_t offset = (uintptr_t)next + distance - (uintptr_t)heard->file.data;
    if (size > 0 && offset < heard->file.size && size <= heard->file.size - offset) {
        heard->fields[heard->field_count++] =
            (struct field){offset, size, form, CALLER, heard->comparison_count};
    }
}

static void observe_comparison(struct comparison comparison)
{
    struct observation *heard = current_observation;
    if (heard->comparison_count < MAX_COMPARISONS) {
        heard->comparisons[heard->comparison_count++] = comparison;
    }
}

/* Otherwise the engine gets the call, as a jump, so that it still sees who made it. */
#define HOOK(name, type)                                             \
    void __real___sanitizer_cov_trace_##name(type a, type b);        \
    void __wrap___sanitizer_cov_trace_##name(type a, type b);        \
    void __wrap___sanitizer_cov_trace_##name(type a, type b)         \
    {                                                                \
        if (current_observation) {                                   \
            observe_comparison((struct comparison){CALLER, {a, b}}); \
        } else {                                                     \
            __real___sanitizer_cov_trace_##name(a, b);               \
        }                                                            \
    }

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
HOOK(cmp1, uint8_t)
HOOK(cmp2, uint16_t)
HOOK(cmp4, uint32_t)
HOOK(cmp8, uint64_t)
HOOK(const_cmp1, uint8_t)
HOOK(const_cmp2, uint16_t)
HOOK(const_cmp4, uint32_t)
HOOK(const_cmp8, uint64_t)
/* NOLINTEND(bugprone-reserved-identifier) */

#endif
