#include "codecs/instr/sum/repeats.h"

#include "codecs/instr/sum/sum.h"

static size_t count_copies(const struct instr_content *content, size_t first)
{
    const struct instr_function *functions = content->functions.items;
    size_t end = first + 1;
    while (end < content->functions.count && functions[end].name == functions[first].name &&
           functions[end].hash == functions[first].hash) {
        end++;
    }
    return end - first;
}

/* Turns the notes on one function into losses. Values that have no site to go to stay a warning,
 * since their record is added. */
static void move_notes(struct summing *summing, struct fitting *fitting, struct bytes name)
{
    size_t kept = 0;
    for (size_t i = 0; i < summing->notes.count; i++) {
        const struct sum_note note = summing->notes.items[i];
        const char *what = note.rule == RULE_MERGE_SATURATED ? "sums above 2^64-3" : note.what;
        if (what == values_without_sites) {
            summing->notes.items[kept++] = note;
        } else {
            note_named_loss(fitting, what, name);
            note_losses(fitting, what, note.count - 1);
        }
    }
    summing->notes.count = kept;
}

void add_up_repeats(struct fitting *fitting, struct instr_content *content)
{
    struct context *context = fitting->context;
    struct instr_function *functions = content->functions.items;
    struct summing summing = {.arena = content->arena, .hash_seed = context->hash_seed};
    struct instr_sum sum;
    instr_sum_init(&sum, &summing);
    size_t kept = 0;
    size_t sums = 0;
    struct bytes first_sum = {0};
    for (size_t next = 0, count = 0; next < content->functions.count; next += count, kept++) {
        const struct hashed_name *name = name_of(content, &functions[next]);
        count = count_copies(content, next);
        if (count > 1 && spend_work(context, name->name.size)) {
            if (instr_sum_fold(&sum, name, &functions[next], count) && sums++ == 0) {
                first_sum = name->name;
            }
            move_notes(&summing, fitting, name->name);
        }
        if (kept != next) {
            functions[kept] = functions[next];
        }
    }
    content->functions.count = kept;
    if (sums > 0) {
        report(context, RULE_CONVERT_MERGED, 0,
               "functions with several records (%zu, the first %s) now have their sum in one", sums,
               mark_name(first_sum).text);
        report_sum_notes(context, &summing);
    }
}
