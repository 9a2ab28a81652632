/* What the binaries tell of why a profile has nothing in it. An explanation takes the place
 * of the general finding, under the same rule. */
#ifndef VALIDATORS_MATCH_BLANK_H
#define VALIDATORS_MATCH_BLANK_H

#include "codecs/instr/model.h"
#include "validators/match/match.h"

#define RAW_FORMAT_NAME "instr-raw"

/* For `continuous` of a binary whose parts are open. */
enum continuous_mode continuous_mode_in(const struct binary *binary);

/* For a file of 0 bytes. It needs only the match's context and candidates. */
void explain_empty_file(const struct match *match);

/* For a profile without functions that may be from `candidate`, which has some. False if there was
 * no finding to explain. */
bool explain_no_functions(const struct match *match, const struct candidate *candidate);

/* Withdraws the warning that a raw shard has no functions or no counts, if it is the only finding.
 */
bool withdraw_idleness(struct context *context);

/* Warns of a raw profile that has counters without records, in a form that is not correlated.
 * False if it has none. */
bool warn_of_bare_counters(const struct match *match, const struct instr_model *model);

#endif
