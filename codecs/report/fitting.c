#include "codecs/report/fitting.h"

#include <stdio.h>

static void add_loss(struct fitting *fitting, struct loss loss)
{
    for (size_t i = 0; i < fitting->losses.count; i++) {
        if (strcmp(fitting->losses.items[i].what, loss.what) == 0) {
            fitting->losses.items[i].count += loss.count;
            return;
        }
    }
    (void)LIST_PUSH(fitting->context->arena, &fitting->losses, loss);
}

void note_loss(struct fitting *fitting, const char *what)
{
    add_loss(fitting, (struct loss){.what = what});
}

void note_losses(struct fitting *fitting, const char *what, uint64_t count)
{
    if (count > 0) {
        add_loss(fitting, (struct loss){.what = what, .count = count});
    }
}

void note_named_loss(struct fitting *fitting, const char *what, struct bytes name)
{
    add_loss(fitting, (struct loss){what, 1, name});
}

enum { LIST_SIZE = MESSAGE_SIZE - 100 };

struct loss_list {
    char text[LIST_SIZE + NAME_ROOM];
};

static void append_loss(struct loss_list *list, const struct loss *loss)
{
    const size_t length = strlen(list->text);
    char *end = list->text + length;
    const size_t room = sizeof list->text - length;
    const char *separator = length > 0 ? "; " : "";
    if (loss->first_name.size > 0) {
        snprintf(end, room, "%s%s (%" PRIu64 ", the first %s)", separator, loss->what, loss->count,
                 mark_name(loss->first_name).text);
    } else if (loss->count > 0) {
        snprintf(end, room, "%s%s (%" PRIu64 ")", separator, loss->what, loss->count);
    } else {
        snprintf(end, room, "%s%s", separator, loss->what);
    }
}

/* Lists as many losses in each finding as it has room for. */
void report_losses(const struct fitting *fitting, enum rule rule, const char *target)
{
    for (size_t next = 0; next < fitting->losses.count;) {
        struct loss_list list = {""};
        append_loss(&list, &fitting->losses.items[next++]);
        for (; next < fitting->losses.count; next++) {
            struct loss_list longer = list;
            append_loss(&longer, &fitting->losses.items[next]);
            if (strlen(longer.text) >= LIST_SIZE) {
                break;
            }
            list = longer;
        }
        report(fitting->context, rule, 0, "%s cannot hold %s", target, list.text);
    }
}
