#include "codecs/contextual/bitstream/bits.h"
#include "codecs/contextual/bitstream/file.h"

/* The records of the block of names. */
enum naming { NAMING_NOTHING, NAMING_BLOCK_ID, NAMING_BLOCK, NAMING_RECORD };

struct name {
    enum naming naming;
    uint32_t id;
    const char *text;
};

#define NAMES_OF_HEADER \
    {NAMING_BLOCK, BLOCK_PROFILE, "Metadata"}, {NAMING_RECORD, CODE_VERSION, "Version"}
#define NAME_OF_GUID {NAMING_RECORD, CODE_GUID, "GUID"}
#define NAME_OF_COUNTERS {NAMING_RECORD, CODE_COUNTERS, "Counters"}
#define NAME_OF_CALL_SITE {NAMING_RECORD, CODE_CALL_SITE, "CalleeIndex"}

static const struct name names_of_20[] = {
    NAMES_OF_HEADER,  {NAMING_BLOCK, BLOCK_OLD_CONTEXT, "Context"},
    NAME_OF_GUID,     NAME_OF_CALL_SITE,
    NAME_OF_COUNTERS, {.text = NULL},
};

static const struct name names_of_21[] = {
    NAMES_OF_HEADER,
    {NAMING_BLOCK, BLOCK_ROOTS, "Contexts"},
    {NAMING_BLOCK, BLOCK_ROOT, "Root"},
    NAME_OF_GUID,
    {NAMING_RECORD, CODE_TOTAL, "TotalRootEntryCount"},
    NAME_OF_COUNTERS,
    {NAMING_BLOCK, BLOCK_UNHANDLED, "Unhandled"},
    {NAMING_BLOCK, BLOCK_CALLEE, "Context"},
    NAME_OF_GUID,
    NAME_OF_CALL_SITE,
    NAME_OF_COUNTERS,
    {NAMING_BLOCK, BLOCK_FLATS, "FlatProfiles"},
    {NAMING_BLOCK, BLOCK_FLAT, "Flat"},
    NAME_OF_GUID,
    NAME_OF_COUNTERS,
    {.text = NULL},
};

static void write_field(struct bit_writer *bits, uint32_t code, uint64_t value)
{
    write_record_start(bits, code, 1);
    write_operand(bits, value);
}

void contextual_write_preamble(struct arena *arena, enum contextual_form form,
                               struct writer *writer)
{
    if (form == FORM_OF_19) {
        return;
    }
    struct bit_writer bits = {.writer = writer, .arena = arena};
    write_string(writer, CONTEXTUAL_MAGIC);
    write_block_start(&bits, BLOCK_NAMES);
    for (const struct name *name = form == FORM_OF_20 ? names_of_20 : names_of_21; name->text;
         name++) {
        if (name->naming == NAMING_BLOCK) {
            write_field(&bits, NAMING_BLOCK_ID, name->id);
            write_record_start(&bits, NAMING_BLOCK, strlen(name->text));
        } else {
            write_record_start(&bits, NAMING_RECORD, 1 + strlen(name->text));
            write_operand(&bits, name->id);
        }
        for (const char *letter = name->text; *letter != '\0'; letter++) {
            write_operand(&bits, (uint8_t)*letter);
        }
    }
    write_block_end(&bits);
}

static void start_node(struct bit_writer *bits, enum contextual_form form,
                       const struct contextual_node *node)
{
    write_block_start(bits, block_of_role(form, node->role));
    write_field(bits, CODE_GUID, node->guid);
    if (node->role == ROLE_CALLEE) {
        write_field(bits, CODE_CALL_SITE, node->call_site);
    } else if (node->role == ROLE_ROOT && form == FORM_OF_21) {
        write_field(bits, CODE_TOTAL, node->total_entry_count);
    }
    write_record_start(bits, CODE_COUNTERS, node->counters.count);
    for (size_t i = 0; i < node->counters.count; i++) {
        write_operand(bits, node->counters.items[i]);
    }
}

/* Both advance `next` past the nodes that they write. */
static void write_flats(struct bit_writer *bits, const struct contextual_model *model,
                        enum contextual_role role, size_t *next)
{
    write_block_start(bits, role == ROLE_FLAT ? BLOCK_FLATS : BLOCK_UNHANDLED);
    for (; *next < model->nodes.count && model->nodes.items[*next].role == role; ++*next) {
        start_node(bits, model->form, &model->nodes.items[*next]);
        write_block_end(bits);
    }
    write_block_end(bits);
}

static void write_roots(struct bit_writer *bits, const struct contextual_model *model, size_t *next)
{
    size_t open = 0;
    while (*next < model->nodes.count && model->nodes.items[*next].role != ROLE_FLAT) {
        const struct contextual_node *node = &model->nodes.items[(*next)++];
        for (; open > node->depth; open--) {
            write_block_end(bits);
        }
        start_node(bits, model->form, node);
        open++;
        if (node->role == ROLE_ROOT && model->form == FORM_OF_21) {
            write_flats(bits, model, ROLE_UNHANDLED, next);
        }
    }
    for (; open > 0; open--) {
        write_block_end(bits);
    }
}

void contextual_write_bitstream(struct arena *arena, const struct contextual_model *model,
                                struct writer *writer)
{
    struct bit_writer bits = {.writer = writer, .arena = arena};
    size_t next = 0;
    contextual_write_preamble(arena, model->form, writer);
    write_block_start(&bits, BLOCK_PROFILE);
    write_field(&bits, CODE_VERSION, version_of_form(model->form));
    if (model->form != FORM_OF_21) {
        write_roots(&bits, model, &next);
    }
    for (size_t i = 0; i < model->section_count; i++) {
        if (model->sections[i] == ROLE_FLAT) {
            write_flats(&bits, model, ROLE_FLAT, &next);
        } else {
            write_block_start(&bits, BLOCK_ROOTS);
            write_roots(&bits, model, &next);
            write_block_end(&bits);
        }
    }
    write_block_end(&bits);
}
