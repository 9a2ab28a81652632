/* A failed allocation is never taken for a fact about the file. */
#include "fuzz/properties/allocation.h"
#include "fuzz/properties/merging.h"
#include "fuzz/properties/properties.h"

/* Each operation that allocates. Stops at the first that is refused memory, whose findings the next
 * would withdraw. */
static profcheck_result *use(struct bytes file, const struct profcheck_options *options)
{
    profcheck_result *result = profcheck_check(file.data, file.size, options);
    struct profcheck_target salvage = PROFCHECK_TARGET_INIT;
    struct profcheck_output output;
    salvage.salvage = true;
    if (result && cites(result, "file.cbor")) {
        profcheck_free(result);
        result = profcheck_open_dump(file.data, file.size, options);
    }
    if (result) {
        profcheck_memprof_of(result);
        profcheck_dump(result, PROFCHECK_JSON, &output);
    }
    if (result && !profcheck_system_refused(result)) {
        profcheck_convert(result, &salvage, &output);
    }
    return result;
}

uint64_t allocations_of_use(struct bytes file, const struct profcheck_options *options)
{
    fail_allocation(NO_ALLOCATION);
    profcheck_free(use(file, options));
    return count_allocations();
}

const char *allocation_fault(struct bytes file, const struct profcheck_options *options,
                             uint64_t number)
{
    fail_allocation(number);
    profcheck_result *result = use(file, options);
    const bool was_reached = count_allocations() > number;
    const char *fault = result ? findings_fault(result, file.size) : NULL;
    if (result && !fault && was_reached &&
        !(cites(result, "limit.memory") && profcheck_system_refused(result))) {
        fault = "a failed allocation went unreported";
    }
    profcheck_free(result);
    return judged("the findings after a failed allocation", fault);
}

/* The first shard teaches the sum its program, and the second the cache. */
enum { COPIES = 3 };

struct trial {
    struct shard shards[COPIES];
    profcheck_cache *cache;
    struct merged merged;
    struct bytes output;
};

static void merge_copies(struct trial *trial, struct bytes file, struct profcheck_options options)
{
    for (size_t i = 0; i < COPIES; i++) {
        trial->shards[i] = (struct shard){file, i + 1};
    }
    options.cache = trial->cache = profcheck_cache_new(0);
    trial->merged = merge_shards(trial->shards, COPIES, &options);
    trial->output = merged_file(&trial->merged, 0);
}

static void end_trial(struct trial *trial)
{
    free_merged(&trial->merged);
    profcheck_cache_free(trial->cache);
}

uint64_t allocations_of_merge(struct bytes file, const struct profcheck_options *options)
{
    struct trial trial;
    fail_allocation(NO_ALLOCATION);
    merge_copies(&trial, file, *options);
    const uint64_t count = count_allocations();
    const bool is_whole = trial.output.size > 0 && trial.merged.was_added[COPIES - 1];
    end_trial(&trial);
    return is_whole ? count : 0;
}

static bool lacked_memory(const profcheck_result *result)
{
    return !result || (cites(result, "limit.memory") && profcheck_system_refused(result));
}

static const char *trial_fault(struct trial *trial, const struct profcheck_options *options)
{
    for (size_t i = 0; i < COPIES; i++) {
        if (!trial->merged.was_added[i] && !lacked_memory(trial->merged.shards[i])) {
            return "a failed allocation was taken for a fault of a shard";
        }
    }
    if (trial->output.size == 0) {
        return lacked_memory(trial->merged.sum) ? NULL : "a failed allocation went unreported";
    }
    struct shard added[COPIES];
    const size_t count = keep_added(&trial->merged, trial->shards, COPIES, added);
    struct merged sound = merge_shards(added, count, options);
    const char *difference = file_difference(trial->output, merged_file(&sound, 0));
    free_merged(&sound);
    return judged("the sum without a failed allocation", difference);
}

const char *merge_allocation_fault(struct bytes file, const struct profcheck_options *options,
                                   uint64_t number)
{
    struct trial trial;
    fail_allocation(number);
    merge_copies(&trial, file, *options);
    count_allocations();
    const char *fault = trial_fault(&trial, options);
    end_trial(&trial);
    return fault;
}
