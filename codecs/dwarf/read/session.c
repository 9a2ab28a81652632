#include "codecs/dwarf/read/session.h"

#include "codecs/base/writer.h"

#include <errno.h>
#include <setjmp.h>

/* The image has the null section, the table of names, and then ours. */
enum { NAMES_SECTION = 1, FIRST_SECTION = 2 };

static void write_elf_header(struct writer *image, size_t section_count)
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
    write_uint(image, section_count, 2);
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

/* An ELF file whose sections have the right names, and one byte each. libdw does not get the line
 * table: it mixes up sequences that overlap. */
static void write_image(struct writer *image)
{
    enum { SECTION_COUNT = FIRST_SECTION + DEBUG_LINE };
    const size_t names_at = sizeof(Elf64_Ehdr) + SECTION_COUNT * sizeof(Elf64_Shdr);
    size_t name_at[DEBUG_LINE + 1] = {1};
    for (size_t i = 0; i < DEBUG_LINE; i++) {
        name_at[i + 1] = name_at[i] + strlen(debug_section_names[i]) + 1;
    }
    write_elf_header(image, SECTION_COUNT);
    write_section_header(image, 0, SHT_NULL, 0, 0);
    write_section_header(image, 0, SHT_STRTAB, names_at, name_at[DEBUG_LINE]);
    for (size_t i = 0; i < DEBUG_LINE; i++) {
        write_section_header(image, name_at[i], SHT_PROGBITS, names_at, 1);
    }
    write_u8(image, 0);
    for (size_t i = 0; i < DEBUG_LINE; i++) {
        write_string(image, debug_section_names[i]);
        write_u8(image, 0);
    }
}

/* libelf lets its caller replace the data of a section, which saves a copy. Nothing writes to it.
 */
static bool lend_sections(Elf *elf, const struct debug_sections *sections)
{
    for (size_t i = 0; i < DEBUG_LINE; i++) {
        Elf_Data *data = elf_getdata(elf_getscn(elf, FIRST_SECTION + i), NULL);
        if (!data) {
            return false;
        }
        const struct bytes bytes = reader_bytes(sections->bytes[i]);
        const union {
            const void *given;
            void *lent;
        } buffer = {bytes.data};
        data->d_buf = buffer.lent;
        data->d_size = bytes.size;
    }
    return true;
}

/* libdw's handler takes no argument, and must not return. */
static _Thread_local jmp_buf *escape;

__attribute__((noreturn)) static void leave_task(void)
{
    longjmp(*escape, 1); /* NOLINT(cert-err52-cpp) */
}

static bool run_task(struct context *context, Dwarf *dwarf, session_task *task, void *state)
{
    jmp_buf here;
    escape = &here;
    dwarf_new_oom_handler(dwarf, leave_task);
    if (setjmp(here) != 0) { /* NOLINT(cert-err52-cpp) */
        escape = NULL;
        budget_allocation_failed(context->budget);
        return false;
    }
    errno = 0;
    const bool done = task(dwarf, state);
    escape = NULL;
    return done;
}

bool run_with_libdw(struct context *context, const struct debug_sections *sections,
                    session_task *task, void *state)
{
    struct writer image = writer_in(context->arena);
    image.big_endian = sections->object->big_endian;
    write_image(&image);
    if (writer_failed(&image)) {
        return false;
    }
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory((char *)image.data, image.size);
    Dwarf *dwarf =
        elf && lend_sections(elf, sections) ? dwarf_begin_elf(elf, DWARF_C_READ, NULL) : NULL;
    /* So far it has read only what was written above. */
    if (!dwarf) {
        budget_allocation_failed(context->budget);
    }
    const bool done = dwarf && run_task(context, dwarf, task, state);
    dwarf_end(dwarf);
    elf_end(elf);
    return done;
}

bool report_libdw_error(struct context *context, uint64_t offset, const char *what)
{
    const int error = dwarf_errno();
    /* Its own codes are not public. */
    if (errno == ENOMEM) {
        budget_allocation_failed(context->budget);
    }
    report(context, RULE_DWARF_DAMAGED, offset, "%s cannot be read: %s", what,
           error != 0 ? dwarf_errmsg(error) : "invalid DWARF");
    return false;
}
