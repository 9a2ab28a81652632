/* Every thread does the same: it takes the next path, checks it, and delivers whatever is then
 * next in order. A thread is started only when there may be a file for it. */
#include "cli/batch/pool.h"

#include "cli/batch/cores.h"
#include "cli/names/demangle.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum {
    MAX_AHEAD = 1024,            /* files taken and not yet delivered */
    MAX_WAITING_BYTES = 8 << 20, /* of their reports, and of files that the batch is yet to take */
    RESULT_BYTES = 128 << 10,    /* about what a result holds besides its file */
    MAX_READING_BYTES = 512 << 20, /* of the files being checked; a larger one goes alone */
    MAX_KEPT_BYTES = 32 << 20,     /* of freed memory, from one file to the next */
};

struct pool {
    const struct batch_settings *settings;
    outcome_receiver *receive;
    void *state;
    size_t job_count; /* 0 until there is a second file */

    /* Waiting for a list's next line must not hold up deliveries, so this lock is separate. It
     * is taken first. */
    pthread_mutex_t taking;
    struct paths *paths;
    pthread_t helpers[MAX_JOBS];
    size_t helper_count;

    pthread_mutex_t delivering;
    pthread_cond_t room_made;
    uint64_t taken;
    uint64_t delivered;
    uint64_t reading_bytes;
    uint64_t waiting_bytes;
    bool stopped;
    struct outcome waiting[MAX_AHEAD]; /* by turn; a free place has no path */
};

struct job {
    struct found_path found;
    uint64_t turn;
};

static bool has_room(const struct pool *pool, uint64_t size)
{
    return pool->taken - pool->delivered < MAX_AHEAD && pool->waiting_bytes <= MAX_WAITING_BYTES &&
           (pool->reading_bytes == 0 || pool->reading_bytes + size <= MAX_READING_BYTES);
}

/* False if the batch was ended meanwhile. */
static bool wait_for_room(struct pool *pool, struct job *job)
{
    pthread_mutex_lock(&pool->delivering);
    while (!pool->stopped && !has_room(pool, job->found.size)) {
        pthread_cond_wait(&pool->room_made, &pool->delivering);
    }
    const bool admitted = !pool->stopped;
    job->turn = pool->taken++;
    pool->reading_bytes += job->found.size;
    pthread_mutex_unlock(&pool->delivering);
    return admitted;
}

/* Otherwise each file's memory goes back to the kernel, and the next one faults it in again. */
static void keep_freed_memory(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, MAX_KEPT_BYTES / 2);
    mallopt(M_TRIM_THRESHOLD, MAX_KEPT_BYTES);
#endif
}

static void *work(void *shared);

/* If that fails, the threads that there are do the work. */
static void start_helper(struct pool *pool)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) == 0) {
        pthread_attr_setstacksize(&attributes, DEMANGLER_STACK_SIZE); /* nothing else recurses */
        pthread_t *helper = &pool->helpers[pool->helper_count];
        pool->helper_count += pthread_create(helper, &attributes, work, pool) == 0;
        pthread_attr_destroy(&attributes);
    }
}

static bool take(struct pool *pool, struct job *job)
{
    pthread_mutex_lock(&pool->taking);
    bool taken = paths_next(pool->paths, &job->found);
    if (taken && !wait_for_room(pool, job)) {
        free(job->found.path);
        checked_file_free(&job->found.file);
        taken = false;
    }
    const bool more_to_come = taken && paths_may_go_on(pool->paths);
    if (more_to_come && job->turn == 0) {
        keep_freed_memory();
        const size_t wanted = pool->settings->arguments->jobs;
        const size_t count = wanted != 0 ? wanted : usable_cores();
        pool->job_count = count < MAX_JOBS ? count : MAX_JOBS;
    }
    if (more_to_come && pool->helper_count + 1 < pool->job_count) {
        start_helper(pool);
    }
    pthread_mutex_unlock(&pool->taking);
    return taken;
}

static uint64_t bytes_held_by(const struct outcome *outcome)
{
    return outcome->reports[AS_JUDGED].size +
           (outcome->file.result ? outcome->size + RESULT_BYTES : 0);
}

static void deliver(struct pool *pool, const struct job *job, struct outcome outcome)
{
    pthread_mutex_lock(&pool->delivering);
    pool->reading_bytes -= job->found.size;
    pool->waiting_bytes += bytes_held_by(&outcome);
    pool->waiting[job->turn % MAX_AHEAD] = outcome;
    for (struct outcome *next; (next = &pool->waiting[pool->delivered % MAX_AHEAD])->path;) {
        pool->waiting_bytes -= bytes_held_by(next);
        pool->stopped = pool->stopped || !pool->receive(next, pool->state);
        outcome_free(next);
        pool->delivered++;
    }
    pthread_cond_signal(&pool->room_made);
    pthread_mutex_unlock(&pool->delivering);
}

static void *work(void *shared)
{
    struct pool *pool = shared;
    for (struct job job; take(pool, &job);) {
        const struct outcome outcome = outcome_of_path(pool->settings, job.found);
        deliver(pool, &job, outcome);
    }
    return NULL;
}

void check_in_parallel(struct paths *paths, const struct batch_settings *settings,
                       outcome_receiver *receive, void *state)
{
    struct pool *pool = need_memory(calloc(1, sizeof *pool));
    pool->settings = settings;
    pool->receive = receive;
    pool->state = state;
    pool->paths = paths;

    pthread_mutex_init(&pool->taking, NULL);
    pthread_mutex_init(&pool->delivering, NULL);
    pthread_cond_init(&pool->room_made, NULL);

    work(pool);
    for (size_t i = 0; i < pool->helper_count; i++) {
        pthread_join(pool->helpers[i], NULL);
    }
    pthread_cond_destroy(&pool->room_made);
    pthread_mutex_destroy(&pool->delivering);
    pthread_mutex_destroy(&pool->taking);
    free(pool);
}
