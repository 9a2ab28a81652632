#include "fuzz/libdw/image.h"

#include <elf.h>

/* The image has the null section, the table of names, and then ours. */
enum { NAMES_SECTION = 1, SECTION_COUNT = 2 + DEBUG_SECTION_COUNT, SECTION_NAME_SIZE = 32 };

static void write_elf_header(struct writer *image)
{
    write_bytes(image, BYTES(ELFMAG));
    write_u8(image, ELFCLASS64);
    write_u8(image, image->big_endian ? ELFDATA2MSB : ELFDATA2LSB);
    write_u8(image, EV_CURRENT);
    write_zeros(image, EI_NIDENT - image->size);
    write_uint(image, ET_EXEC, 2);
    write_uint(image, EM_NONE, 2);
    write_u32(image, EV_CURRENT);
    write_zeros(image, offsetof(Elf64_Ehdr, e_shoff) - image->size);
    write_u64(image, sizeof(Elf64_Ehdr));
    write_zeros(image, offsetof(Elf64_Ehdr, e_shentsize) - image->size);
    write_uint(image, sizeof(Elf64_Shdr), 2);
    write_uint(image, SECTION_COUNT, 2);
    write_uint(image, NAMES_SECTION, 2);
}

static void write_section_header(struct writer *image, size_t name, uint32_t type, size_t offset,
                                 size_t size)
{
    write_u32(image, (uint32_t)name);
    write_u32(image, type);
    write_zeros(image, 16); /* the flags and the address */
    write_u64(image, offset);
    write_u64(image, size);
    write_zeros(image, sizeof(Elf64_Shdr) - offsetof(Elf64_Shdr, sh_link));
}

void write_debug_image(struct writer *image, const struct debug_sections *sections)
{
    const size_t names_at = sizeof(Elf64_Ehdr) + SECTION_COUNT * sizeof(Elf64_Shdr);
    const size_t names_size = 1 + DEBUG_SECTION_COUNT * SECTION_NAME_SIZE;
    image->big_endian = sections->object->big_endian;
    write_elf_header(image);
    write_section_header(image, 0, SHT_NULL, 0, 0);
    write_section_header(image, 0, SHT_STRTAB, names_at, names_size);
    size_t offset = names_at + names_size;
    for (size_t i = 0; i < DEBUG_SECTION_COUNT; i++) {
        write_section_header(image, 1 + i * SECTION_NAME_SIZE, SHT_PROGBITS, offset,
                             sections->bytes[i].left);
        offset += sections->bytes[i].left;
    }
    write_u8(image, 0);
    for (size_t i = 0; i < DEBUG_SECTION_COUNT; i++) {
        write_string(image, debug_section_names[i]);
        write_zeros(image, SECTION_NAME_SIZE - strlen(debug_section_names[i]));
    }
    for (size_t i = 0; i < DEBUG_SECTION_COUNT; i++) {
        write_bytes(image, reader_bytes(sections->bytes[i]));
    }
}
