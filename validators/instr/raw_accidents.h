/* Accidents that break a whole raw file, and would otherwise show as many faults. */
#ifndef VALIDATORS_INSTR_RAW_ACCIDENTS_H
#define VALIDATORS_INSTR_RAW_ACCIDENTS_H

#include "codecs/base/writer.h"
#include "codecs/report/context.h"

/* Writes the file with the zeros before its names moved behind them, where LLVM skips them, and
 * reports them. False if there are none. */
bool undo_padded_names(struct context *context, struct writer *mended);

/* For an invalid file: if several processes wrote it at once, reports that in place of all else. */
void report_shared_file(struct context *context);

#endif
