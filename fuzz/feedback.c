#include "fuzz/feedback.h"

enum { BRANCHES = 1 << 15 };

#ifdef PROFCHECK_AFL

/* NOLINTBEGIN(bugprone-reserved-identifier): AFL++'s runtime has these */
void __sanitizer_cov_trace_pc_guard_init(uint32_t *first, uint32_t *end);
void __sanitizer_cov_trace_pc_guard(uint32_t *guard);
/* NOLINTEND(bugprone-reserved-identifier) */

static uint32_t guards[BRANCHES];

__attribute__((constructor)) static void make_room_in_map(void)
{
    __sanitizer_cov_trace_pc_guard_init(guards, guards + BRANCHES);
}

void feed_back(size_t branch, uint8_t times)
{
    while (times-- > 0) {
        __sanitizer_cov_trace_pc_guard(&guards[branch % BRANCHES]);
    }
}

#else

/* libFuzzer clears this section before each input, and reads it afterwards. */
__attribute__((used, aligned(64),
               section("__libfuzzer_extra_counters"))) static uint8_t counters[BRANCHES];

void feed_back(size_t branch, uint8_t times)
{
    counters[branch % BRANCHES] = times;
}

#endif
