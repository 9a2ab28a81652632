#include "codecs/report/fitting.h"

#include "codecs/report/escape.h"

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

static size_t format_loss(char *text, size_t capacity, const struct loss *loss)
{
    if (loss->first_name.size > 0) {
        snprintf(text, capacity, "%s (%" PRIu64 ", the first %s)", loss->what, loss->count,
                 quote(loss->first_name).text);
    } else if (loss->count > 0) {
        snprintf(text, capacity, "%s (%" PRIu64 ")", loss->what, loss->count);
    } else {
        snprintf(text, capacity, "%s", loss->what);
    }
    return strlen(text);
}

void report_losses(const struct fitting *fitting, enum rule rule, const char *target)
{
    enum { LIST_SIZE = MESSAGE_SIZE - 100 };

    for (size_t next = 0; next < fitting->losses.count;) {
        char list[LIST_SIZE];
        size_t length = format_loss(list, sizeof list, &fitting->losses.items[next++]);
        for (; next < fitting->losses.count; next++) {
            char item[LIST_SIZE];
            if (length + 2 + format_loss(item, sizeof item, &fitting->losses.items[next]) >=
                sizeof list) {
                break;
            }
            length += (size_t)snprintf(list + length, sizeof list - length, "; %s", item);
        }
        report(fitting->context, rule, 0, "%s cannot hold %s", target, list);
    }
}
