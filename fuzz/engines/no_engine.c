/* The hooks that AFL++'s runtime would have, for the copy of the library in its mutator. */

#define IDLE(name)                                                                 \
    __attribute__((visibility("hidden"))) void __sanitizer_cov_trace_##name(void); \
    void __sanitizer_cov_trace_##name(void) {}

/* NOLINTBEGIN(bugprone-reserved-identifier): the compiler chooses these names */
IDLE(pc_guard_init)
IDLE(pc_guard)
IDLE(switch)
IDLE(cmp1)
IDLE(cmp2)
IDLE(cmp4)
IDLE(cmp8)
IDLE(const_cmp1)
IDLE(const_cmp2)
IDLE(const_cmp4)
IDLE(const_cmp8)
/* NOLINTEND(bugprone-reserved-identifier) */
