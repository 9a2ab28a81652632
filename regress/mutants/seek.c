/* A target for any engine, in a build with mutants. It keeps an input as a witness if some mutant
 * that has none yet changes its transcript.
 *
 * Witnesses go to the folder $PROFCHECK_WITNESSES. The file $PROFCHECK_MUTANTS_SEEN has a byte for
 * each mutant, which is set once it has one. */
#include "codecs/digest/name_hash.h"
#include "fuzz/files.h"
#include "fuzz/target.h"
#include "regress/mutants/switch.h"
#include "regress/support/transcript.h"

#include <err.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LARGEST_WITNESS = 32 << 10, EAGER_TRIES = 8, HANG_SECONDS = 3 };

/* libFuzzer keeps the inputs that set one of these. */
__attribute__((section("__libfuzzer_extra_counters"),
               used)) static uint8_t nearly_seen[MAX_MUTANTS];

static bool hash_transcript(struct bytes file, uint64_t *hash)
{
    const struct transcribed transcript = transcribe(file.data, file.size);
    *hash = name_hash((struct bytes){transcript.text, transcript.size});
    return transcript.is_steady;
}

static bool shows(int mutant, struct bytes file, uint64_t sound)
{
    static const int deaths[] = {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGSEGV};
    const pid_t child = fork();
    if (child == 0) {
        for (size_t i = 0; i < COUNT_OF(deaths); i++) {
            signal(deaths[i], SIG_DFL);
        }
        close(STDERR_FILENO);
        alarm(HANG_SECONDS);
        mutant_switched_on = mutant;
        uint64_t hash = 0;
        hash_transcript(file, &hash);
        _exit(hash != sound);
    }
    int status = 0;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) != child) {
        err(2, "trying a mutant");
    }
    return status != 0;
}

/* A harmless mutant may differ on every input, so the tries get rarer. */
static bool is_worth_a_try(int mutant)
{
    static long chances[MAX_MUTANTS];
    return random() % (chances[mutant]++ / EAGER_TRIES + 1) == 0;
}

static void keep(struct bytes file, uint64_t transcript)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" WITNESS_NAME, getenv("PROFCHECK_WITNESSES"), name_hash(file),
             transcript);
    save_file(path, file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static unsigned char *seen;
    seen = seen ? seen : mutant_flags_in(getenv("PROFCHECK_MUTANTS_SEEN"));
    const struct bytes file = {data, size};
    uint64_t sound = 0;
    memset(mutant_differed, 0, MAX_MUTANTS);
    if (size == 0 || size > LARGEST_WITNESS || !hash_transcript(file, &sound)) {
        return UNWANTED;
    }
    for (int mutant = 0; mutant < MAX_MUTANTS; mutant++) {
        nearly_seen[mutant] = mutant_differed[mutant] && !seen[mutant];
        if (nearly_seen[mutant] && is_worth_a_try(mutant) && shows(mutant, file, sound)) {
            seen[mutant] = 1;
            keep(file, sound);
        }
    }
    return 0;
}
