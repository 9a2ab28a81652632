#include "lib/families/registry.h"

const struct family *family_at(size_t index)
{
    static const struct family *const families[] = {
#define FAMILY(name) &name##_family,
#include "lib/families/families.def"
#undef FAMILY
    };
    return index < COUNT_OF(families) ? families[index] : NULL;
}

/* Counts `left` down through the text formats, or else through the others. */
static const struct format *count_down(bool text, size_t *left)
{
    const struct family *family = NULL;
    for (size_t i = 0; (family = family_at(i)) != NULL; i++) {
        for (const struct format *const *format = family->formats; *format; format++) {
            if ((*format)->is_text == text && (*left)-- == 0) {
                return *format;
            }
        }
    }
    return NULL;
}

const struct format *format_at(size_t index)
{
    const struct format *binary = count_down(false, &index);
    return binary ? binary : count_down(true, &index);
}

const struct format *find_target(const struct family *family, struct bytes name)
{
    const struct format *const *format = family->convert.targets;
    while (*format && !bytes_equal(name, bytes_of_string((*format)->name))) {
        format++;
    }
    return *format;
}
