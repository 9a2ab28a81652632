#include "codecs/sample/gcov/gcov.h"

#include "validators/sample/item_totals.h"
#include "validators/sample/validate.h"

struct gcov_check {
    struct context *context;
    const struct sample_tables *tables;
    struct item_totals item_totals;
};

/* Repeated functions are no fault here: the writer repeats one for each alias. */
static void take_item(void *state, const struct sample_item *item)
{
    struct gcov_check *check = state;
    count_item(check->context, &check->item_totals, item);
    charge_item(check->context, &check->item_totals, check->tables, item);
    check_function_name(check->context, check->tables, item);
}

void sample_gcov_validate(struct context *context)
{
    struct gcov_file file;
    struct gcov_check check = {.context = context, .tables = &file.tables};
    if (gcov_open(context, &file) &&
        gcov_take_functions(&file, (struct sample_sink){take_item, &check}) &&
        gcov_take_trailer(&file)) {
        finish_totals(context, &check.item_totals, 0);
    }
}
