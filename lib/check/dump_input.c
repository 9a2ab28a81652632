/* Takes a CBOR dump as input. */
#include "lib/check/steps.h"
#include "lib/families/conversion.h"

#include <stdio.h>

/* The first name after `previous`, in the alphabet, of a family whose dumps can be read. */
static const char *next_family_name(const char *previous)
{
    const char *next = NULL;
    for (size_t i = 0; family_at(i); i++) {
        const char *name = family_at(i)->name;
        if (family_at(i)->dump.load && strcmp(name, previous) > 0 &&
            (!next || strcmp(name, next) < 0)) {
            next = name;
        }
    }
    return next;
}

static void refuse_family(struct dump_value value)
{
    char list[MESSAGE_SIZE / 2] = "";
    for (const char *name = next_family_name(""); name; name = next_family_name(name)) {
        const size_t length = strlen(list);
        const char *joint = next_family_name(name) ? ", " : " or ";
        snprintf(list + length, sizeof list - length, "%s\"%s\"", length > 0 ? joint : "", name);
    }
    dump_refuse(value, list);
}

/* NULL, with a finding, if the content is of no family that can be read from a dump. */
static const struct family *find_family(struct dump_value content)
{
    const struct dump_value value = dump_field(content, "family");
    const struct bytes name = dump_string(value);
    const struct family *found = NULL;
    for (size_t i = 0; family_at(i); i++) {
        const struct family *family = family_at(i);
        if (bytes_equal(name, bytes_of_string(family->name)) &&
            (family->dump.key ? dump_has(dump_field(content, family->dump.key)) : !found)) {
            found = family;
        }
    }
    if (found && found->dump.load) {
        return found;
    }
    if (found) {
        report(content.context, RULE_CONVERT_TARGET, value.bytes.offset, "%s",
               found->dump.why_not_loaded);
    }
    refuse_family(value);
    dump_refuse(content, "one with a \"family\"");
    return NULL;
}

static void take_format(struct dump_value layout, struct origin *origin)
{
    const struct dump_value name = dump_field(layout, "format");
    const struct format *format = find_target(origin->format->family, dump_string(name));
    if (!format) {
        dump_refuse(name, "a format of the content's family");
        return;
    }
    origin->format = format;
    const struct dump_value number = dump_field(layout, "version");
    const struct format_version *version =
        find_version(format, (uint32_t)dump_number(number, UINT32_MAX));
    if (version) {
        origin->version = version->number;
        origin->readers &= version->readers;
    } else {
        dump_refuse(number, "a version of that format");
    }
}

static bool load(const struct checked *checked, struct context *context, void *model)
{
    checked->family->dump.load(context, dump_open(context), model);
    return !dump_failed(context);
}

static const struct source dump_source = {load, DUMP_FORMAT_NAME, "a CBOR dump", false};

void check_dump(struct checked *checked)
{
    if (!check_size(checked)) {
        return;
    }
    struct context *context = &checked->check.context;
    const struct dump_parts dump = dump_open(context);
    const struct family *family = find_family(dump.content);
    void *model = family ? arena_alloc(context->arena, 1, family->model_size) : NULL;
    if (model) {
        checked->source = &dump_source;
        checked->family = family;
        family->dump.load(context, dump, model);
        checked->origin = (struct origin){.format = family->convert.usual,
                                          .readers = context->compatibility.readers};
        now_at(context, 0, "layout");
        take_format(dump.layout, &checked->origin);
        if (family->dump.take_origin) {
            family->dump.take_origin(dump, &checked->origin);
        }
    }
    context->compatibility.readers = 0;
}
