#include "codecs/sample/gcov/gcov.h"

#include "codecs/base/bit_set.h"
#include "validators/sample/item_totals.h"
#include "validators/sample/validate.h"

struct gcov_check {
    struct context *context;
    const struct sample_tables *tables;
    struct item_totals item_totals;
    struct bit_set seen; /* the names of functions; only for version 3 */
};

static void check_name_index(const struct gcov_check *check, const struct sample_item *item)
{
    if (item->name.index == 0) {
        report(check->context, RULE_SAMPLE_GCOV_NAME, item->offset,
               "this %s has the name index 0, which stands for no name",
               item->kind == SAMPLE_FUNCTION ? "function" : "inlinee");
    } else if (item->kind == SAMPLE_FUNCTION && !bit_set_add(check->seen, item->name.index)) {
        report(check->context, RULE_SAMPLE_GCOV_NAME, item->offset,
               "this is the function's second profile");
    }
}

/* Before version 3, repeated functions are no fault: the writer repeats one for each alias. */
static void take_item(void *state, const struct sample_item *item)
{
    struct gcov_check *check = state;
    count_item(check->context, &check->item_totals, item);
    charge_item(check->context, &check->item_totals, check->tables, item);
    check_function_name(check->context, check->tables, item);
    if (check->seen.words && sample_is_body(item->kind)) {
        check_name_index(check, item);
    }
}

void sample_gcov_validate(struct context *context)
{
    struct gcov_file file;
    struct gcov_check check = {.context = context, .tables = &file.tables};
    if (!gcov_open(context, &file)) {
        return;
    }
    if (file.extras.geometry.has_sources) {
        check.seen = bit_set_new(context->arena, file.tables.names.count);
    }
    if (gcov_take_functions(&file, (struct sample_sink){take_item, &check}) &&
        gcov_take_trailer(&file)) {
        finish_totals(context, &check.item_totals, 0);
    }
}
