/* Conversion among the instrumentation formats and MemProf YAML. */
#include "codecs/instr/transform/fit.h"
#include "codecs/memprof/transform/fit.h"
#include "lib/families/instr/container.h"
#include "lib/families/instr/release_changes.h"

/* For an input that does not say when it was made: the first release that writes the version
 * which is read by the most releases still in use. */
enum { USUAL_LLVM = 19 };

enum { USUAL_MEMPROF_VERSION = 3, FULL_MEMPROF_VERSION = 4 };

/* The oldest release that may have made the profile, and can write all of it. */
static unsigned natural_release(const struct conversion *conversion,
                                const struct container *container)
{
    const release_set makers = makers_of(conversion->origin, &container->instr);
    uint64_t release = makers != 0 ? oldest_release(makers) : USUAL_LLVM;
    raise_to(&release, instr_oldest_release(&container->instr));
    if (container->has_memprof && memprof_needs_version_4(&container->memprof)) {
        raise_to(&release, oldest_release(memprof_version_readers(FULL_MEMPROF_VERSION)));
    }
    return (unsigned)release;
}

static uint32_t section_version(const struct conversion *conversion,
                                const struct memprof_model *model)
{
    const struct origin *origin = conversion->origin;
    const uint32_t usual =
        memprof_needs_version_4(model) ? FULL_MEMPROF_VERSION : USUAL_MEMPROF_VERSION;
    const uint32_t choices[] = {origin->has_memprof_version ? origin->memprof_version : usual,
                                usual, USUAL_MEMPROF_VERSION};
    if (conversion->target->has_memprof_version) {
        return conversion->target->memprof_version;
    }
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (releases_include(memprof_version_readers(choices[i]), conversion->fitting.release)) {
            return choices[i];
        }
    }
    return 0;
}

static void lay_out_indexed(struct conversion *conversion, struct container *container)
{
    struct fitting *fitting = &conversion->fitting;
    indexed_lay_out(fitting, &container->instr);
    if (container->has_memprof) {
        container->instr.flags |= FLAG_MEMPROF;
        container->memprof.version = section_version(conversion, &container->memprof);
        container->memprof.compressed = container->instr.compressed;
        memprof_lay_out_section(
            fitting, &container->memprof,
            symbol_rule_for(find_version(conversion->format, fitting->version)->readers));
    }
}

static bool write_yaml(struct conversion *conversion, struct container *container,
                       struct writer *writer)
{
    struct fitting *fitting = &conversion->fitting;
    if (!container->has_memprof) {
        report(conversion->context, RULE_CONVERT_TARGET, 0,
               "the profile has no MemProf section to write as YAML");
        return false;
    }
    lose_some(fitting, "functions with counters", container->instr.functions.count);
    container->instr.functions.count = 0;
    instr_fit(fitting, &container->instr, (struct instr_room){0});
    memprof_lay_out_yaml(fitting, &container->memprof);
    if (!conversion->context->budget.exhausted) {
        memprof_write_yaml(&container->memprof, writer);
    }
    return !writer_failed(writer);
}

bool convert_instr(struct conversion *conversion, struct writer *writer)
{
    struct context *context = conversion->context;
    const struct profcheck_target *target = conversion->target;
    const struct format *format = conversion->format;
    struct fitting *fitting = &conversion->fitting;
    struct container container;
    struct instr_model *model = &container.instr;
    if (!load_container(context, conversion->input, &container)) {
        return false;
    }
    if (container.has_memprof && target->has_memprof_version) {
        conversion->allowed &= memprof_version_readers(target->memprof_version);
    }
    if (!choose_version(conversion,
                        version_written_by(format, natural_release(conversion, &container)))) {
        return false;
    }
    model->flags &= ~FLAG_MEMPROF;
    model->compressed = chosen(target->compress, model->compressed && format == &instr_raw_format);
    if (format == &memprof_yaml_format) {
        return write_yaml(conversion, &container, writer);
    }
    if (container.has_memprof &&
        (format != &instr_indexed_format || fitting->version < INDEXED_MEMPROF_SINCE)) {
        lose(fitting, "the MemProf section");
        container.has_memprof = false;
    }

    if (format == &instr_indexed_format) {
        lay_out_indexed(conversion, &container);
    } else if (format == &instr_text_format) {
        text_lay_out(fitting, model);
    } else {
        struct raw_shape *shape = &model->raw.shape;
        shape->pointer_size =
            target->pointer_size != 0 ? (uint8_t)target->pointer_size : shape->pointer_size;
        shape->big_endian = chosen(target->big_endian, shape->big_endian);
        raw_lay_out(fitting, model);
    }
    if (context->budget.exhausted) {
        return false;
    }
    warn_of_changed_meaning(conversion, model);
    return encode_container(context, format, &container, writer);
}
