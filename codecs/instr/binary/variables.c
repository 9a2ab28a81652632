/* Reads what the compiler tells the profile runtime through variables. */
#include "codecs/instr/binary/variables.h"

#include "codecs/instr/flags.h"

enum { VERSION, BIAS, DEFAULT_BIAS, VARIABLE_COUNT };

/* Code that is built for continuous mode defines the bias, which it adds to each counter's address.
 * Otherwise the runtime makes that name stand for its default. Darwin needs no bias. */
static enum continuous_mode continuous_mode_of(const struct object *object,
                                               const struct object_variable *bias,
                                               const struct object_variable *fallback)
{
    if (object->container->kind == CONTAINER_MACH_O) {
        return CONTINUOUS_BUILT_IN;
    }
    if (!fallback->is_defined) {
        return bias->is_defined && object->is_relocatable ? CONTINUOUS_BUILT_IN
                                                          : CONTINUOUS_UNKNOWN;
    }
    const bool has_own =
        bias->is_defined && (bias->section != fallback->section || bias->start != fallback->start);
    return has_own ? CONTINUOUS_BUILT_IN : CONTINUOUS_LEFT_OUT;
}

bool take_runtime_variables(struct context *context, uint32_t newest_version,
                            struct instrumented *program)
{
    const struct object *object = program->object;
    struct object_variable variables[VARIABLE_COUNT] = {
        [VERSION] = {.name = BYTES("__llvm_profile_raw_version")},
        [BIAS] = {.name = BYTES("__llvm_profile_counter_bias")},
        [DEFAULT_BIAS] = {.name = BYTES("__llvm_profile_counter_bias_default")},
    };
    object_find_variables(context, object, (struct object_variables){variables, VARIABLE_COUNT});
    program->continuous = continuous_mode_of(object, &variables[BIAS], &variables[DEFAULT_BIAS]);

    struct reader value;
    if (!object_take_variable(context, object, &variables[VERSION], &value)) {
        return false;
    }
    const uint64_t place = value.offset;
    program->version_word = read_u64(&value);
    program->raw_version = (uint32_t)(program->version_word & INSTR_VERSION_MASK);
    if (program->raw_version > newest_version) {
        now_at_whole_file(context);
        report(context, RULE_VERSION_NEWER, place,
               "the binary writes raw version %u, which is newer than version %u, the newest known "
               "(LLVM %d)",
               program->raw_version, newest_version, PROFCHECK_NEWEST_LLVM);
        return false;
    }
    return !context->budget->exhausted;
}
