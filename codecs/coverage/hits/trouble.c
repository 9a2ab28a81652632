#include "codecs/coverage/hits/trouble.h"

#include "codecs/report/escape.h"

#include <stdio.h>

struct function_place place_of_function(const struct intake_function *function)
{
    const struct function_mapping *mapping = &function->mapping;
    return (struct function_place){
        function->name, function->sources.items[function->own_file],
        mapping->regions.items[first_code_region(mapping, function->own_file)].line};
}

bool find_negative_count(const struct intake_function *function, struct function_place *place)
{
    const struct function_mapping *mapping = &function->mapping;
    bool is_found = false;
    for (size_t id = 0; id < mapping->files.count; id++) {
        const struct mapped_file *file = &mapping->files.items[id];
        for (size_t i = file->first_region; i < file->first_region + file->region_count; i++) {
            const uint64_t *counts = function->counts.regions.items[i].of;
            const bool is_code = mapping->regions.items[i].kind == REGION_CODE;
            if ((is_negative(counts[0]) || is_negative(counts[1])) && (is_code || !is_found)) {
                *place = (struct function_place){function->name, function->sources.items[id],
                                                 mapping->regions.items[i].line};
                is_found = true;
                if (is_code) {
                    return true;
                }
            }
        }
    }
    return is_found;
}

bool is_plain_main(const struct intake_function *function, struct numbers counters)
{
    return counters.count == 1 && bytes_equal(function->name, BYTES("main"));
}

bool has_counts(struct numbers counters)
{
    for (size_t i = 0; i < counters.count; i++) {
        if (counters.items[i] != 0) {
            return true;
        }
    }
    return false;
}

struct path_text text_of_source(const struct source_paths *paths, size_t source)
{
    enum { SHOWN = 64 };
    struct path_text shown = {""};
    struct reader path = reader_over(source_path(paths, source), 0);
    if (path.left > SHOWN) {
        shown = (struct path_text){"..."};
        (void)read_span(&path, path.left - SHOWN);
    }
    const size_t length = strlen(shown.text);
    escape_text(shown.text + length, sizeof shown.text - length, reader_bytes(path));
    return shown;
}

struct place_text text_of_place(const struct source_paths *paths, struct function_place place)
{
    struct place_text shown;
    snprintf(shown.text, sizeof shown.text, "%s at %s:%u", mark_name(place.name).text,
             text_of_source(paths, place.source).text, place.line);
    return shown;
}

struct place_text text_of_trouble(const struct trouble *trouble)
{
    struct place_text shown = trouble->first;
    const size_t length = strlen(shown.text);
    if (trouble->count > 1) {
        snprintf(shown.text + length, sizeof shown.text - length, " and %" PRIu64 " more",
                 trouble->count - 1);
    }
    return shown;
}
