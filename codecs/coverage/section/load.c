/* Builds the model of a coverage mapping. */
#include "codecs/coverage/section/section.h"

struct loader {
    struct context *context;
    struct coverage_model *model;
    struct key_map by_name;
};

static bool load_function(struct loader *loader, const struct coverage_sections *sections,
                          const struct coverage_record *record)
{
    struct context *context = loader->context;
    struct coverage_content *content = &loader->model->content;
    const size_t index = key_map_add(&loader->by_name, record->name_hash, content->functions.count);
    const bool is_known = index < content->functions.count;
    if (is_known && !is_placeholder(content->functions.items[index].hash,
                                    &content->functions.items[index].mapping)) {
        return true;
    }
    const struct coverage_unit *unit = &sections->units.items[record->unit];
    struct mapped_function function = {.name = record->name, .hash = record->hash};
    if (unit->version >= COVERAGE_DIRECTORY_SINCE) {
        function.directory = sections->filenames.items[unit->first_filename];
    }
    struct reader rest;
    if (!take_mapping(context, sections, record, &function.mapping, &rest)) {
        return false;
    }
    if (!is_known) {
        return LIST_PUSH(context->arena, &content->functions, function);
    }
    if (!is_placeholder(function.hash, &function.mapping)) {
        content->functions.items[index] = function;
    }
    return true;
}

bool coverage_load(struct context *context, const struct coverage_sections *objects, size_t count,
                   struct coverage_model *model)
{
    struct loader loader = {context, model, key_map_in(context->arena, context->hash_seed)};
    for (size_t n = 0; n < count; n++) {
        const struct coverage_sections *sections = &objects[n];
        for (size_t i = 0; i < sections->units.count; i++) {
            const uint32_t version = sections->units.items[i].version;
            model->version = version > model->version ? version : model->version;
        }
        for (size_t i = 0; i < sections->records.count; i++) {
            if (!load_function(&loader, sections, &sections->records.items[i])) {
                return false;
            }
        }
    }
    return true;
}
