/* Static libraries in the forms of GNU, BSD and Windows, as LLVM's Archive reads them. */
#include "codecs/fields/text.h"
#include "codecs/object/container.h"

#define MAGIC "!<arch>\n"

enum { HEADER_SIZE = 60, NAME_SIZE = 16, SIZE_AT = 48, SIZE_DIGITS = 10 };

struct member {
    struct reader name;
    uint64_t name_size; /* a BSD name comes first in the member */
    uint64_t size;
};

static bool take_header(struct context *context, const struct object *archive, uint64_t offset,
                        struct member *member)
{
    const struct file_range range = {"member's header", offset, HEADER_SIZE,
                                     archive->start + offset, context->arena};
    struct reader header;
    if (!object_take_range(context, archive, range, &header)) {
        return false;
    }
    *member = (struct member){.name = read_span(&header, NAME_SIZE)};
    read_span(&header, SIZE_AT - NAME_SIZE);
    const struct reader size = trim_spaces(read_span(&header, SIZE_DIGITS));
    const bool is_bsd = read_literal(&member->name, BYTES("#1/"));
    if (!read_literal(&header, BYTES("`\n")) || !parse_number(size, DECIMAL, &member->size) ||
        (is_bsd && !parse_number(trim_spaces(member->name), DECIMAL, &member->name_size)) ||
        member->name_size > member->size) {
        report(context, RULE_OBJECT_TABLE, range.stated_at,
               "a member's header has a malformed size, or lacks its last two bytes");
        return false;
    }
    return !is_bsd ||
           object_take_some(context, archive, offset + HEADER_SIZE, NAME_SIZE, &member->name);
}

/* The tables of symbols and of long names. A slash and digits stand for such a name. */
static bool is_table(struct reader name)
{
    if (read_if(&name, '/')) {
        return peek_u8(&name) < '0' || peek_u8(&name) > '9';
    }
    return read_literal(&name, BYTES("__.SYMDEF"));
}

static bool list_members(struct context *context, const struct object *archive,
                         object_list *members)
{
    uint64_t offset = BYTES(MAGIC).size;
    for (uint64_t index = 0; offset < archive->size; index++) {
        struct member member;
        now_at_item(context, 0, "members", index);
        if (!take_header(context, archive, offset, &member)) {
            return false;
        }
        const struct file_range range = {.name = "member",
                                         .offset = offset + HEADER_SIZE,
                                         .size = member.size,
                                         .stated_at = archive->start + offset + SIZE_AT};
        const struct object object = {.start = archive->start + range.offset + member.name_size,
                                      .size = member.size - member.name_size};
        if (!object_expect_range(context, archive, range) ||
            (!is_table(member.name) && !LIST_PUSH(context->arena, members, object))) {
            return false;
        }
        offset = range.offset + member.size + member.size % 2;
    }
    return true;
}

const struct container archive_container = {
    .kind = CONTAINER_ARCHIVE,
    .title = "an archive",
    .magic = MAGIC,
    .list_members = list_members,
};
