/* An upload gate: copies a profile from standard input to standard output, encoded afresh,
 * if LLVM 22 reads it. Otherwise says why not, and exits with 1. */
#include <profcheck.h>
#include <stdio.h>

enum { MAX_UPLOAD = 64 << 20 };
static char upload[MAX_UPLOAD + 1];

int main(void)
{
    struct profcheck_options options = PROFCHECK_OPTIONS_INIT;
    options.llvm = 22;
    options.max_file_size = MAX_UPLOAD;
    options.max_memory = 512 << 20;

    const size_t size = fread(upload, 1, sizeof upload, stdin);
    profcheck_result *result = ferror(stdin) ? NULL : profcheck_check(upload, size, &options);
    struct profcheck_output clean;
    const bool accepted = result && profcheck_verdict(result) == PROFCHECK_VALID &&
                          profcheck_convert(result, NULL, &clean) &&
                          fwrite(clean.data, 1, clean.size, stdout) == clean.size;

    const struct profcheck_finding *finding = NULL;
    for (size_t i = 0; result && (finding = profcheck_finding_at(result, i)); i++) {
        fprintf(stderr, "%s: %s\n", finding->rule->id, finding->message);
    }
    profcheck_free(result);
    return accepted && fflush(stdout) == 0 ? 0 : 1;
}
