# shellcheck shell=bash
# shellcheck disable=SC2034 # the scripts use these
# How every script runs a fuzz target.

# Past the arena's largest shared block, and past a stored block of zlib.
max_size=131072

# Mutations pile up on one input, and few files survive more than two.
libfuzzer_options=("-max_len=$max_size" -len_control=0 -mutate_depth=2
    -entropic_scale_per_exec_time=1 -print_final_stats=1)

# Small allocations are many, and a stack trace for each slows the search. With fewer than two frames,
# no leak is reported.
export ASAN_OPTIONS=${ASAN_OPTIONS:-malloc_context_size=2:quarantine_size_mb=16}
