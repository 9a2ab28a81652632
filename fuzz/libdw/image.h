/* Gives libdw the same sections that the library has taken, whatever their container. */
#ifndef FUZZ_LIBDW_IMAGE_H
#define FUZZ_LIBDW_IMAGE_H

#include "codecs/base/writer.h"
#include "codecs/dwarf/read/sections.h"

/* An ELF file that has those sections and no others, and so names no other file. */
void write_debug_image(struct writer *image, const struct debug_sections *sections);

#endif
