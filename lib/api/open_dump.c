/* Takes a CBOR dump as input. */
#include "codecs/document/dump_reader.h"
#include "codecs/memprof/section/section.h"
#include "lib/families/conversion.h"

static const struct {
    const char *family;
    const char *key; /* that the content must have besides */
    const struct format *reader;
    const struct format *usual; /* for a content alone */
} kinds[] = {
    {"instr", "family", &instr_dump_format, &instr_indexed_format},
    {"memprof", "dumps", &memprof_raw_dump_format, &memprof_raw_format},
    {"memprof", "family", &memprof_dump_format, &memprof_yaml_format},
    {"sample", "family", &sample_dump_format, &sample_ext_format},
};

/* COUNT_OF(kinds), with a finding, if there is none. */
static size_t find_kind(struct dump_value content)
{
    const struct dump_value family = dump_field(content, "family");
    const struct bytes name = dump_string(family);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (bytes_equal(name, bytes_of_string(kinds[i].family)) &&
            dump_has(dump_field(content, kinds[i].key))) {
            return i;
        }
    }
    if (bytes_equal(name, BYTES("probe"))) {
        report(content.context, RULE_CONVERT_TARGET, family.bytes.offset,
               "probes are part of an ELF file, which cannot be made from their dump");
    }
    dump_refuse(family, "\"instr\", \"memprof\" or \"sample\"");
    dump_refuse(content, "one with a \"family\"");
    return COUNT_OF(kinds);
}

static void read_format(struct dump_value layout, struct origin *origin)
{
    const struct dump_value name = dump_field(layout, "format");
    const struct format *const *format = origin->format->family->formats;
    while (*format && !bytes_equal(dump_string(name), bytes_of_string((*format)->name))) {
        format++;
    }
    if (!*format) {
        dump_refuse(name, "a format of the content's family");
        return;
    }
    origin->format = *format;
    const struct dump_value number = dump_field(layout, "version");
    const struct format_version *version =
        find_version(*format, (uint32_t)dump_number(number, UINT32_MAX));
    if (version) {
        origin->version = version->number;
        origin->readers &= version->readers;
    } else {
        dump_refuse(number, "a version of that format");
    }
}

static void read_dialect(struct dump_value layout, struct origin *origin)
{
    const struct dump_value number = dump_field(dump_field(layout, "memprof"), "version");
    origin->memprof_version = (uint32_t)dump_number(number, UINT32_MAX);
    origin->has_memprof_version = dump_has(number);
    if (memprof_version_readers(origin->memprof_version) == 0) {
        dump_refuse(number, "a version of the MemProf section");
    } else if (origin->has_memprof_version) {
        origin->readers &= memprof_version_readers(origin->memprof_version);
    }
    if (dump_bool(dump_field(layout, "bare_call_sites"))) {
        origin->readers &= RELEASES(20, 20);
    }
    if (dump_bool(dump_field(layout, "blank_unknown_targets"))) {
        origin->readers &= RELEASES(5, 6);
    }
}

static void read_dump(profcheck_result *result)
{
    struct context *context = &result->context;
    const struct dump_parts dump = dump_open(context);
    const size_t kind = find_kind(dump.content);
    if (kind < COUNT_OF(kinds)) {
        adopt_format(result, kinds[kind].reader);
        result->format->validate(context);
        struct origin origin = {.format = kinds[kind].usual,
                                .readers = context->compatibility.readers,
                                .has_memprof = dump_has(dump_field(dump.content, "memprof"))};
        now_at(context, 0, "layout");
        read_format(dump.layout, &origin);
        read_dialect(dump.layout, &origin);
        result->origin = dump_failed(context) ? (struct origin){0} : origin;
    }
    context->compatibility.readers = 0;
}

profcheck_result *profcheck_open_dump(const void *data, size_t size,
                                      const struct profcheck_options *options)
{
    return result_of((struct bytes){data, size}, options, read_dump);
}
