/* Raw and text files may repeat a function, as each library has its own copy of an inline one. An
 * indexed file may not, so the copies are added up, as a merge would. */
#ifndef CODECS_INSTR_SUM_REPEATS_H
#define CODECS_INSTR_SUM_REPEATS_H

#include "codecs/instr/content.h"
#include "codecs/report/fitting.h"

/* Replaces the records that share a name and a hash with their sum. They must be next to each
 * other, as order.h puts them. Failure shows in the budget. */
void add_up_repeats(struct fitting *fitting, struct instr_content *content);

#endif
