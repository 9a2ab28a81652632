#include "cli/report/functions.h"

#include "cli/report/names.h"

#include <inttypes.h>
#include <string.h>

enum { BAR_WIDTH = 20, LABEL_WIDTH = 18, COUNT_WIDTH = 14, COUNTERS_PER_LINE = 8 };

#define MILLION 1e6

static double percent_of(uint64_t per_million)
{
    return (double)per_million * 100 / MILLION;
}

/* Followed by two spaces. Nothing unless the stream is a terminal. */
static void print_bar(struct terminal terminal, enum style style, double share)
{
    static const char blocks[BAR_WIDTH + 1] = "####################";
    if (terminal.is_screen) {
        const int filled = share > 0 ? 1 + (int)(share * (BAR_WIDTH - 1) + 0.5) : 0;
        print_styled(terminal, style, blocks + BAR_WIDTH - filled, BAR_WIDTH + 2);
    }
}

static void print_hottest(struct terminal terminal, const profcheck_functions *functions,
                          size_t top)
{
    const struct profcheck_function *hottest = profcheck_function_at(functions, 0);
    const struct profcheck_function *function = NULL;
    for (size_t i = 0; i < top && (function = profcheck_function_at(functions, i)) != NULL; i++) {
        if (i == 0) {
            print_styled(terminal, BOLD, "\n  hottest, by ", 0);
            print_styled(terminal, BOLD, profcheck_hotness_of(functions), 0);
            fputc('\n', terminal.stream);
        }
        fprintf(terminal.stream, "  %*" PRIu64 "  ", COUNT_WIDTH, function->hotness);
        print_bar(terminal, GREEN,
                  function->hotness > 0 ? (double)function->hotness / (double)hottest->hotness : 0);
        print_name(terminal.stream, function->name);
        fputc('\n', terminal.stream);
    }
}

static void print_place(FILE *stream, const struct profcheck_place *place)
{
    fprintf(stream, "line %" PRIu32, place->line);
    if (place->discriminator != 0) {
        fprintf(stream, ".%" PRIu32, place->discriminator);
    }
    if (place->inlinee) {
        fputs(" of the inlined ", stream);
        print_name(stream, place->inlinee);
    }
}

static void print_counters(FILE *stream, const struct profcheck_function *function,
                           const char *label)
{
    for (size_t i = 0; i < function->counter_count; i++) {
        if (function->places) {
            fputs("\n    ", stream);
            print_place(stream, &function->places[i]);
            fputc(':', stream);
        } else if (i % COUNTERS_PER_LINE == 0) {
            fprintf(stream, "\n    %*s", (int)strlen(label), i == 0 ? label : "");
        }
        fprintf(stream, " %" PRIu64, function->counters[i]);
    }
    fputc('\n', stream);
}

static void print_function(struct terminal terminal, const struct profcheck_function *function,
                           const char *label)
{
    FILE *stream = terminal.stream;
    fputs("\n  ", stream);
    set_style(terminal, BOLD);
    print_name(stream, function->name);
    set_style(terminal, PLAIN);
    if (function->hash != 0) {
        fprintf(stream, "  (hash 0x%016" PRIx64 ")", function->hash);
    }
    print_counters(stream, function, label);
    for (size_t i = 0; i < function->call_count; i++) {
        const struct profcheck_call *call = &function->calls[i];
        fputs("    ", stream);
        if (function->places) {
            print_place(stream, &call->place);
        } else {
            fprintf(stream, "site %" PRIu32, call->place.line);
        }
        fputs(" calls ", stream);
        print_name(stream, call->target ? call->target : "an unknown function");
        fprintf(stream, ": %" PRIu64 "\n", call->count);
    }
}

void print_functions(struct terminal terminal, profcheck_result *result, size_t top,
                     const char *name)
{
    if (top == 0 && !name) {
        return;
    }
    const profcheck_functions *functions = profcheck_functions_of(result);
    if (!functions) {
        fputs(profcheck_verdict(result) == PROFCHECK_VALID
                  ? "\n  this file has no counts by function\n"
                  : "",
              terminal.stream);
        return;
    }
    print_hottest(terminal, functions, top);
    const struct profcheck_function *function =
        name ? profcheck_find_function(functions, name, NULL) : NULL;
    if (name && !function) {
        fputs("\n  no function's name contains '", terminal.stream);
        print_escaped(terminal.stream, name);
        fputs("'\n", terminal.stream);
    }
    const bool are_bytes = strcmp(profcheck_hotness_of(functions), "allocated bytes") == 0;
    for (; function; function = profcheck_find_function(functions, name, function)) {
        print_function(terminal, function, are_bytes ? "bytes by context:" : "counters:");
    }
}

static void print_trend(FILE *stream, const char *what, uint64_t before, uint64_t after)
{
    fprintf(stream, "  %-*s%*" PRIu64 " %*" PRIu64, LABEL_WIDTH, what, COUNT_WIDTH + 2, before,
            COUNT_WIDTH + 1, after);
    if (before != 0 && before != after) {
        fprintf(stream, "  %+.2f%%", ((double)after - (double)before) * 100 / (double)before);
    }
    fputc('\n', stream);
}

static void print_measure(struct terminal terminal, const char *what, uint64_t per_million)
{
    fprintf(terminal.stream, "  %-*s%*.3f%%%s", LABEL_WIDTH, what, COUNT_WIDTH + 1,
            percent_of(per_million), terminal.is_screen ? "  " : "");
    print_bar(terminal, GREEN, (double)per_million / MILLION);
    fputc('\n', terminal.stream);
}

static void print_changes(struct terminal terminal, const char *title,
                          const struct profcheck_changes *changes)
{
    FILE *stream = terminal.stream;
    fputs("\n  ", stream);
    print_styled(terminal, BOLD, title, 0);
    fprintf(stream, ": %" PRIu64 "\n", changes->count);
    for (size_t i = 0; i < changes->listed; i++) {
        const struct profcheck_changed_function *function = &changes->largest[i];
        fprintf(stream, "  %8.2f%% ", percent_of(function->old_per_million));
        print_bar(terminal, YELLOW, (double)function->old_per_million / MILLION);
        fprintf(stream, "-> %6.2f%%  ", percent_of(function->new_per_million));
        print_bar(terminal, GREEN, (double)function->new_per_million / MILLION);
        print_name(stream, function->name);
        fputc('\n', stream);
    }
}

/* What a diff calls its figures. */
struct diff_words {
    const char *total;
    const char *active; /* NULL if all functions that are listed are */
    const char *changes[PROFCHECK_CHANGE_COUNT];
};

static const struct diff_words *words_for(const struct profcheck_diff *diff)
{
    static const struct diff_words counts = {
        "total count",
        "functions that ran",
        {"functions whose hash changed", "functions that no longer run", "functions that now run",
         "functions whose share of the counts moved"}};
    static const struct diff_words bytes = {
        "allocated bytes",
        NULL,
        {"functions that changed", "functions that no longer allocate",
         "functions that now allocate", "functions whose share of the bytes moved"}};
    return strcmp(diff->hotness, bytes.total) == 0 ? &bytes : &counts;
}

static void print_stage(struct terminal terminal, const struct diff_words *words,
                        const struct profcheck_diff *diff)
{
    FILE *stream = terminal.stream;
    print_measure(terminal, "overlap", diff->overlap_per_million);
    if (diff->similarity_per_million != diff->overlap_per_million) {
        print_measure(terminal, "similarity", diff->similarity_per_million);
    }
    fprintf(stream, "\n  %*s%*s\n", LABEL_WIDTH + COUNT_WIDTH + 2, "old", COUNT_WIDTH + 2, "new");
    print_trend(stream, words->total, diff->before.total_count, diff->after.total_count);
    print_trend(stream, "functions", diff->before.functions, diff->after.functions);
    if (words->active) {
        print_trend(stream, words->active, diff->before.executed, diff->after.executed);
    }
    for (size_t kind = 0; kind < PROFCHECK_CHANGE_COUNT; kind++) {
        if (diff->changes[kind].count > 0) {
            print_changes(terminal, words->changes[kind], &diff->changes[kind]);
        }
    }
}

void print_diff(struct terminal terminal, const char *old_path, const struct profcheck_diff *diff)
{
    const struct diff_words *words = words_for(diff);
    fputs("\n  compared with ", terminal.stream);
    print_escaped(terminal.stream, old_path);
    fputc('\n', terminal.stream);
    print_stage(terminal, words, diff);
    if (diff->context_sensitive) {
        print_styled(terminal, BOLD, "\n  the context-sensitive records, by themselves", 0);
        fputc('\n', terminal.stream);
        print_stage(terminal, words, diff->context_sensitive);
    }
}
