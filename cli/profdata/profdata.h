/* The command in the place of llvm-profdata. */
#ifndef CLI_PROFDATA_PROFDATA_H
#define CLI_PROFDATA_PROFDATA_H

#include "cli/options/arguments.h"

#define LLVM_PROFDATA "llvm-profdata"

/* Whether a program of that path is one, as "bin/llvm-profdata-19" is. */
bool is_llvm_profdata(const char *path);

typedef enum exit_status merge_runner(struct arguments *arguments);

/* Takes LLVM's command line, whose argv[0] may end in a release. */
enum exit_status run_llvm_profdata(int argc, char **argv, merge_runner *run_merge);

/* After a wrong line for our own merge: says what takes LLVM's options, if it has one of those. */
void point_to_llvm_profdata(int argc, char *const *argv);

#endif
