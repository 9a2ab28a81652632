/* Runs a target on the fields of the files given, at every value that trials_for finds. The first
 * file of each version is swept whole; later ones only in fields of a role that is still new.
 *
 * The input at hand is always in the file $PROFCHECK_SWEPT, so it is there after a crash. */
#include "fuzz/fields/survey.h"
#include "fuzz/files.h"
#include "fuzz/target.h"

#include <err.h>
#include <fcntl.h>
#include <unistd.h>

struct totals {
    size_t files;
    size_t fields;
    size_t bounds;
    size_t inputs;
    size_t unwanted;
};

static int open_for_writing(const char *path)
{
    const int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (file < 0) {
        err(2, "%s", path);
    }
    return file;
}

static void overwrite(int file, const struct mutant *input)
{
    if (pwrite(file, input->data, input->size, 0) != (ssize_t)input->size ||
        ftruncate(file, (off_t)input->size) != 0) {
        err(2, "keeping an input");
    }
}

static void run(const struct mutant *input, int at_hand, struct totals *totals)
{
    overwrite(at_hand, input);

    /* Of the exact size, so that a read past the end is a read past an allocation. */
    uint8_t *data = malloc(input->size);
    if (!data) {
        abort();
    }
    memcpy(data, input->data, input->size);
    totals->unwanted += LLVMFuzzerTestOneInput(data, input->size) == UNWANTED;
    totals->inputs++;
    free(data);
}

static void sweep(const char *path, int at_hand, struct totals *totals)
{
    static const char *first_with_role[1 << ROLE_BITS];
    const struct file file = load_file(path, LONGEST_FIELD);
    struct mutant input = {
        .data = file.data, .size = file.size, .capacity = file.size + LONGEST_FIELD};
    overwrite(at_hand, &input);
    const struct survey *survey = survey_file((struct bytes){input.data, input.size});
    const size_t fields_before = totals->fields;

    for (size_t i = 0; i < survey->field_count; i++) {
        const char **first = &first_with_role[role_of_field(&survey->fields[i])];
        *first = *first ? *first : path;
        if (*first != path) {
            continue;
        }
        if (totals->fields == fields_before) {
            fprintf(stderr, "%s\n", path);
            totals->files++;
        }
        struct trials trials = trials_for(&survey->fields[i]);
        while (next_trial(&trials, &input)) {
            run(&input, at_hand, totals);
        }
        totals->fields++;
        totals->bounds += trials.bound_count;
    }
    free(file.data);
}

int main(int count, char **arguments)
{
    const char *path = getenv("PROFCHECK_SWEPT");
    if (!path) {
        errx(2, "set PROFCHECK_SWEPT to a file for the input at hand");
    }
    const int at_hand = open_for_writing(path);
    struct totals totals = {0};
    for (int i = 1; i < count; i++) {
        sweep(arguments[i], at_hand, &totals);
    }
    close(at_hand);
    unlink(path);
    if (totals.bounds == 0) {
        errx(2, "no field with a bound was observed");
    }
    printf("%zu files, %zu fields, %zu bounds, %zu inputs, %zu of them not for this target\n",
           totals.files, totals.fields, totals.bounds, totals.inputs, totals.unwanted);
    return 0;
}
