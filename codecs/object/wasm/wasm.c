/* WebAssembly modules and objects, as LLVM's WasmObjectFile reads them. Custom sections and data
 * segments both count as sections. The segments get their names from a later custom section. */
#include "codecs/object/container.h"

#define MAGIC BYTES("\0asm")

enum { HEADER_SIZE = 8, KNOWN_VERSION = 1, LAYER_OF_COMPONENTS = 1 };
enum { SECTION_CUSTOM = 0, SECTION_IMPORTS = 2, SECTION_MEMORIES = 5, SECTION_DATA = 11 };
enum { LAST_SECTION = 13 };
enum { IMPORT_FUNCTION, IMPORT_TABLE, IMPORT_MEMORY, IMPORT_GLOBAL, IMPORT_TAG };
enum { LIMITS_HAVE_MAXIMUM = 1, LIMITS_ARE_64_BIT = 4, LIMITS_HAVE_PAGE_SIZE = 8 };
enum { NAMES_OF_SEGMENTS = 9, LINKING_SEGMENT_INFO = 5 };
enum { SEGMENT_IS_PASSIVE = 1, SEGMENT_HAS_MEMORY = 2 };
enum { OP_END = 0x0b, OP_GLOBAL_GET = 0x23, OP_I32_CONST = 0x41, OP_I64_CONST = 0x42 };

/* Enough for the fields before any section's or segment's bytes. */
enum { LONGEST_HEADER = 32 + LONGEST_SECTION_NAME };

struct module {
    struct context *context;
    struct object *object;
    section_list sections;
    size_t first_segment;
    size_t segment_count;
};

/* Part of the object that is yet to be read. */
struct extent {
    uint64_t offset;
    uint64_t end;
};

static bool detect_wasm(struct bytes start)
{
    return bytes_start_with(start, MAGIC);
}

static bool refuse(const struct module *module, uint64_t place, const char *what)
{
    report(module->context, RULE_OBJECT_TABLE, place, "%s is malformed, or does not fit", what);
    return false;
}

static bool take_header(const struct module *module, struct extent extent, struct reader *header)
{
    const uint64_t left = extent.end - extent.offset;
    return object_take_some(module->context, module->object, extent.offset,
                            left < LONGEST_HEADER ? left : LONGEST_HEADER, header);
}

/* Where the next field of a header is in the object. */
static uint64_t position(const struct module *module, const struct reader *header)
{
    return header->offset - module->object->start;
}

/* In a shared library it is an expression, which adds a constant to where the library is loaded. */
static uint64_t read_address(struct reader *header, struct object *object)
{
    uint64_t address = 0;
    for (uint8_t code = 0; !header->failed && (code = read_u8(header)) != OP_END;) {
        if (code == OP_I32_CONST || code == OP_I64_CONST) {
            address = (uint64_t)read_sleb128(header);
            object->pointer_size = code == OP_I64_CONST ? 8 : 4;
        } else if (code == OP_GLOBAL_GET) {
            read_uleb128(header);
        }
    }
    return address;
}

static bool take_segment(struct module *module, struct extent *rest)
{
    struct reader header;
    if (!take_header(module, *rest, &header)) {
        return false;
    }
    struct object_section segment = {
        .is_stored = true, .is_data_segment = true, .header_offset = header.offset};
    const uint64_t flags = read_uleb128(&header);
    if (flags & SEGMENT_HAS_MEMORY) {
        read_uleb128(&header);
    }
    segment.address = flags & SEGMENT_IS_PASSIVE ? 0 : read_address(&header, module->object);
    segment.size = read_uleb128(&header);
    segment.offset = position(module, &header);
    if (header.failed || segment.size > rest->end - segment.offset) {
        return refuse(module, segment.header_offset, "a data segment");
    }
    rest->offset = segment.offset + segment.size;
    module->segment_count++;
    return LIST_PUSH(module->context->kept, &module->sections, segment);
}

static bool take_segments(struct module *module, struct reader header, struct extent rest)
{
    const uint64_t place = header.offset;
    const uint64_t count = read_uleb128(&header);
    rest.offset = position(module, &header);
    module->first_segment = module->sections.count;
    module->segment_count = 0;
    bool sound = (!header.failed && rest.offset <= rest.end) ||
                 refuse(module, place, "the count of data segments");
    for (uint64_t i = 0; sound && i < count; i++) {
        sound = take_segment(module, &rest);
    }
    return sound;
}

static bool name_segments(struct module *module, struct extent table, bool is_linking)
{
    const struct file_range range = {.name = "names of the data segments",
                                     .offset = table.offset,
                                     .size = table.end - table.offset};
    struct reader names;
    if (!object_take_range(module->context, module->object, range, &names)) {
        return false;
    }
    const uint64_t count = read_uleb128(&names);
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t place = names.offset;
        const uint64_t index = is_linking ? i : read_uleb128(&names);
        const struct bytes name = reader_bytes(read_span(&names, read_uleb128(&names)));
        if (is_linking) {
            read_uleb128(&names); /* the alignment */
            read_uleb128(&names); /* the flags */
        }
        if (names.failed || index >= module->segment_count) {
            return refuse(module, place, "the name of a data segment");
        }
        module->sections.items[module->first_segment + index].name =
            bytes_prefix(name, LONGEST_SECTION_NAME);
    }
    return true;
}

/* Passes over the other subsections, which name every function. */
static bool find_segment_names(struct module *module, struct extent rest, bool is_linking)
{
    rest.offset += is_linking; /* its version */
    while (rest.offset < rest.end) {
        struct reader header;
        if (!take_header(module, rest, &header)) {
            return false;
        }
        const uint64_t place = header.offset;
        const uint8_t id = read_u8(&header);
        const uint64_t size = read_uleb128(&header);
        const uint64_t start = position(module, &header);
        if (header.failed || size > rest.end - start) {
            return refuse(module, place, "a subsection");
        }
        rest.offset = start + size;
        if (id == (is_linking ? LINKING_SEGMENT_INFO : NAMES_OF_SEGMENTS)) {
            return name_segments(module, (struct extent){start, rest.offset}, is_linking);
        }
    }
    return true;
}

static bool take_custom_section(struct module *module, struct reader header, struct extent body)
{
    struct object_section section = {.is_stored = true, .header_offset = header.offset};
    const uint64_t name_size = read_uleb128(&header);
    const uint64_t name_start = position(module, &header);
    if (header.failed || name_start > body.end || name_size > body.end - name_start) {
        return refuse(module, section.header_offset, "the name of a custom section");
    }
    const struct bytes name =
        bytes_prefix(reader_bytes(header),
                     name_size < LONGEST_SECTION_NAME ? (size_t)name_size : LONGEST_SECTION_NAME);
    section.name =
        (struct bytes){arena_copy(module->context->kept, name.data, name.size, 1), name.size};
    section.offset = body.offset = name_start + name_size;
    section.size = body.end - body.offset;

    const bool is_linking = bytes_equal(name, BYTES("linking"));
    module->object->is_relocatable |= is_linking;
    return section.name.data && LIST_PUSH(module->context->kept, &module->sections, section) &&
           (!(is_linking || bytes_equal(name, BYTES("name"))) ||
            find_segment_names(module, body, is_linking));
}

static void skip_value_type(struct reader *entry)
{
    enum { NULLABLE_REFERENCE = 0x63, REFERENCE = 0x64 };
    const uint8_t type = read_u8(entry);
    if (type == NULLABLE_REFERENCE || type == REFERENCE) {
        read_sleb128(entry); /* to what */
    }
}

/* Returns their flags. */
static uint64_t read_limits(struct reader *entry)
{
    const uint64_t flags = read_uleb128(entry);
    read_uleb128(entry);
    if (flags & LIMITS_HAVE_MAXIMUM) {
        read_uleb128(entry);
    }
    if (flags & LIMITS_HAVE_PAGE_SIZE) {
        read_uleb128(entry);
    }
    return flags;
}

/* Returns the flags of a memory's limits, and otherwise 0. An unknown kind fails the reader. */
static uint64_t read_import(struct reader *entry)
{
    read_span(entry, read_uleb128(entry)); /* the module's name */
    read_span(entry, read_uleb128(entry)); /* its own */
    const uint8_t kind = read_u8(entry);
    if (kind == IMPORT_MEMORY) {
        return read_limits(entry);
    }
    if (kind == IMPORT_TABLE || kind == IMPORT_GLOBAL) {
        skip_value_type(entry);
    }
    if (kind == IMPORT_TABLE) {
        read_limits(entry);
    } else if (kind <= IMPORT_TAG) {
        read_span(entry, kind == IMPORT_TAG); /* its attribute */
        read_uleb128(entry);                  /* a type, or whether a global can change */
    } else {
        reader_fail(entry);
    }
    return 0;
}

/* Checks the imports or the memories, and learns from a memory the size of a pointer. With threads
 * no data segment has an address that would tell. */
static bool take_memory(const struct module *module, struct file_range range, uint8_t section_id)
{
    struct reader entries;
    range.arena = module->context->arena;
    if (!object_take_range(module->context, module->object, range, &entries)) {
        return false;
    }
    const bool are_imports = section_id == SECTION_IMPORTS;
    for (uint64_t left = read_uleb128(&entries); left > 0 && !entries.failed; left--) {
        if ((are_imports ? read_import(&entries) : read_limits(&entries)) & LIMITS_ARE_64_BIT) {
            module->object->pointer_size = 8;
        }
    }
    return (!entries.failed && entries.left == 0) ||
           refuse(module, range.stated_at, are_imports ? "an import" : "a memory");
}

static bool decode_section(struct module *module, struct extent *rest)
{
    struct reader header;
    if (!take_header(module, *rest, &header)) {
        return false;
    }
    struct file_range range = {.name = "section", .stated_at = header.offset};
    const bool may_be_cut = header.left <= LONGEST_LEB128;
    const uint8_t id = read_u8(&header);
    range.size = read_uleb128(&header);
    range.offset = position(module, &header);
    if (header.failed && !may_be_cut) {
        return refuse(module, range.stated_at, "the size of a section");
    }
    if (header.failed) {
        range.size = rest->end - range.offset + 1;
    }
    if (!object_expect_range(module->context, module->object, range)) {
        return false;
    }
    rest->offset = range.offset + range.size;
    const struct extent body = {range.offset, rest->offset};
    if (id > LAST_SECTION) {
        return refuse(module, range.stated_at, "the kind of a section");
    }
    if (id == SECTION_IMPORTS || id == SECTION_MEMORIES) {
        return take_memory(module, range, id);
    }
    if (id == SECTION_DATA) {
        return take_segments(module, header, body);
    }
    return id != SECTION_CUSTOM || take_custom_section(module, header, body);
}

static bool take_version(struct context *context, const struct object *object)
{
    const struct file_range range = {.name = "WebAssembly header",
                                     .size = HEADER_SIZE,
                                     .stated_at = object->start,
                                     .arena = context->arena};
    struct reader header;
    if (!object_take_range(context, object, range, &header)) {
        return false;
    }
    read_span(&header, MAGIC.size);
    const uint64_t place = header.offset;
    const uint32_t version = read_u32(&header);
    if (version >> 16 == LAYER_OF_COMPONENTS) {
        report(context, RULE_OBJECT_WASM_VERSION, place,
               "the file is a WebAssembly component, not a module");
    } else if (version != KNOWN_VERSION) {
        report(context, RULE_OBJECT_WASM_VERSION, place,
               "the WebAssembly module has version %u; expected %d", version, KNOWN_VERSION);
    }
    return version == KNOWN_VERSION;
}

static bool open_wasm(struct context *context, struct object *object)
{
    struct module module = {.context = context, .object = object};
    struct extent rest = {HEADER_SIZE, object->size};
    object->pointer_size = 4;
    bool sound = take_version(context, object);
    for (uint64_t index = 0; sound && rest.offset < rest.end; index++) {
        now_at_item(context, 0, "sections", index);
        sound = decode_section(&module, &rest);
    }
    return sound && object_adopt_sections(context, object, module.sections);
}

/* Until it is linked, a variable has a data segment that is named after it. */
static bool find_variables(struct context *context, const struct object *object,
                           struct object_variables variables)
{
    (void)context;
    for (size_t i = 0; i < object->section_count; i++) {
        struct reader name = reader_over(object->sections[i].name, 0);
        if (read_literal(&name, BYTES(".rodata."))) {
            object_note_variable(variables, name, i, 0);
        }
    }
    return true;
}

const struct container wasm_container = {
    .kind = CONTAINER_WASM,
    .title = "a WebAssembly binary",
    .magic = "",
    .detect = detect_wasm,
    .open = open_wasm,
    .find_variables = find_variables,
};
