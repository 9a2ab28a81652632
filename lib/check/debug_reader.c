#include "lib/check/debug_reader.h"

#include "validators/match/counters.h"
#include "validators/match/debug_info.h"

#include <pthread.h>

/* The building of one index is an operation of its own, within the binary's limits. */
struct indexing {
    struct operation operation;
    struct debug_answer answer; /* all zeros until it has ended */
};

struct lazy_reader {
    struct debug_reader visible;
    const struct checked *checked;
    const struct object_file *file;
    bool may_read; /* whether the source is still there */
    pthread_mutex_t lock;
    struct indexing *indexings; /* for each object, one for each use */
};

static struct debug_answer build(const struct lazy_reader *reader, struct operation *operation,
                                 const struct object *object, enum debug_use use)
{
    static const struct debug_obstacle source_is_gone = {
        "was opened without its debug information", "Open it with source_lasts in the options."};
    if (!reader->may_read) {
        return (struct debug_answer){.obstacle = &source_is_gone};
    }
    operation_begin(operation, &reader->checked->settings, &reader->checked->input);
    const struct debug_survey *index =
        (use == DEBUG_FOR_FRAMES ? index_frames : index_counters)(&operation->context, object);
    operation_end(operation);
    const struct profcheck_finding *fault = first_error(&operation->context.findings);
    return (struct debug_answer){.index = fault ? NULL : index, .fault = fault};
}

static struct debug_answer decode_index(struct debug_reader *visible, size_t object,
                                        enum debug_use use, struct budget *budget)
{
    struct lazy_reader *reader = (struct lazy_reader *)visible;
    struct indexing *indexing = &reader->indexings[object * DEBUG_USE_COUNT + use];
    pthread_mutex_lock(&reader->lock);
    struct debug_answer answer = indexing->answer;
    if (!answer.index && !answer.fault) {
        answer = build(reader, &indexing->operation, &reader->file->objects.items[object], use);
    }
    /* That says nothing about the binary, so the next profile may try again. */
    if (indexing->operation.budget.system_refused) {
        operation_release(&indexing->operation);
        budget_allocation_failed(budget);
        answer = (struct debug_answer){0};
    }
    indexing->answer = answer;
    pthread_mutex_unlock(&reader->lock);
    return answer;
}

/* Without a source that lasts, it is now or never. A program without any part serves little but
 * MemProf, and counters without records are correlated. */
static void take_what_may_be_needed(struct lazy_reader *reader, const struct binary *binary,
                                    struct budget *budget)
{
    for (size_t i = 0; i < binary->file->objects.count; i++) {
        const struct object *object = &binary->file->objects.items[i];
        const bool has_counters = find_role(object, ROLE_COUNTERS) != NO_INDEX;
        const size_t records = find_role(object, ROLE_RECORDS);
        if (has_counters && (records == NO_INDEX || object->sections[records].size == 0) &&
            find_role(object, ROLE_CORRELATED_RECORDS) == NO_INDEX) {
            decode_index(&reader->visible, i, DEBUG_FOR_COUNTERS, budget);
        } else if (binary->parts.count == 0 && binary->identities[i].is_x86) {
            decode_index(&reader->visible, i, DEBUG_FOR_FRAMES, budget);
        }
    }
}

/* Only a linked file has addresses, and an archive may have thousands of members. */
static bool is_linked(const struct object_file *file)
{
    for (size_t i = 0; i < file->objects.count; i++) {
        if (file->objects.items[i].is_relocatable) {
            return false;
        }
    }
    return file->container->kind != CONTAINER_ARCHIVE;
}

void open_debug_reader(struct checked *checked, struct binary *binary)
{
    struct context *context = &checked->check.context;
    if (!is_linked(binary->file)) {
        return;
    }
    struct lazy_reader *reader = arena_alloc(context->kept, 1, sizeof *reader);
    struct indexing *indexings = arena_alloc(context->kept, binary->file->objects.count,
                                             DEBUG_USE_COUNT * sizeof *indexings);
    if (!reader || !indexings) {
        return;
    }
    *reader = (struct lazy_reader){.visible = {decode_index},
                                   .checked = checked,
                                   .file = binary->file,
                                   .may_read = true,
                                   .indexings = indexings};
    if (pthread_mutex_init(&reader->lock, NULL) != 0) {
        budget_allocation_failed(context->budget);
        return;
    }
    binary->debug_reader = &reader->visible;
    if (!checked->settings.options.source_lasts) {
        take_what_may_be_needed(reader, binary, context->budget);
        reader->may_read = false;
    }
}

void close_debug_reader(struct debug_reader *visible)
{
    struct lazy_reader *reader = (struct lazy_reader *)visible;
    if (reader) {
        for (size_t i = 0; i < reader->file->objects.count * DEBUG_USE_COUNT; i++) {
            operation_release(&reader->indexings[i].operation);
        }
        pthread_mutex_destroy(&reader->lock);
    }
}
