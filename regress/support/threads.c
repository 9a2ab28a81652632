/* Usage: threads BINARY PROFILE...
 *
 * Puts each profile through the library in several threads at once, each with its own buffer and
 * all with one binary and one cache. Prints how many bytes each thread got back, which must be the
 * same. */
#include <profcheck.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { THREAD_COUNT = 3, MAX_SIZE = 1 << 20 };

struct job {
    char **paths;
    const profcheck_result *binary;
    profcheck_cache *cache;
    size_t output_size;
    char data[MAX_SIZE];
};

static size_t load(const char *path, char data[static MAX_SIZE])
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        abort();
    }
    const size_t size = fread(data, 1, MAX_SIZE, file);
    fclose(file);
    return size;
}

static bool read_memory(void *data, uint64_t offset, void *buffer, size_t size)
{
    memcpy(buffer, (char *)data + offset, size);
    return true;
}

static size_t use(const struct job *job, size_t size, const profcheck_result *binary)
{
    struct profcheck_options options = PROFCHECK_OPTIONS_INIT;
    options.describe = true;
    options.binary = binary;
    options.cache = job->cache;
    profcheck_result *result = profcheck_check(job->data, size, &options);
    struct profcheck_output output;
    size_t total = profcheck_report(result, "path", PROFCHECK_JSON, &output) ? output.size : 0;
    if (!binary) {
        profcheck_memprof_of(result);
        total += profcheck_dump(result, PROFCHECK_CBOR, &output) ? output.size : 0;
        total += profcheck_convert(result, NULL, &output) ? output.size : 0;
    }
    profcheck_free(result);
    return total;
}

static void *work(void *state)
{
    struct job *job = state;
    for (char **path = job->paths; *path; path++) {
        const size_t size = load(*path, job->data);
        job->output_size += use(job, size, NULL) + use(job, size, job->binary);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    static char elf[MAX_SIZE];
    static struct job jobs[THREAD_COUNT];
    if (argc < 3) {
        return 2;
    }
    const struct profcheck_source source = {load(argv[1], elf), read_memory, elf};
    profcheck_result *binary = profcheck_open_binary(&source, NULL);
    profcheck_cache *cache = profcheck_cache_new(0);
    pthread_t threads[THREAD_COUNT];
    for (int i = 0; i < THREAD_COUNT; i++) {
        jobs[i].paths = argv + 2;
        jobs[i].binary = binary;
        jobs[i].cache = cache;
        if (pthread_create(&threads[i], NULL, work, &jobs[i]) != 0) {
            abort();
        }
    }
    for (int i = 0; i < THREAD_COUNT; i++) {
        pthread_join(threads[i], NULL);
        printf("%zu\n", jobs[i].output_size);
    }
    profcheck_cache_free(cache);
    profcheck_free(binary);
    return 0;
}
