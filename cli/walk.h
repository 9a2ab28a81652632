/* Turns a path on the command line into the files that it stands for. */
#ifndef CLI_WALK_H
#define CLI_WALK_H

/* `problem` is NULL for a file to check, and otherwise says why the path cannot be read. */
typedef void path_visitor(const char *path, const char *problem, void *state);

/* Visits `path` itself or, if it is a folder, all files below it in bytewise order of their
 * names. Symbolic links are followed. */
void walk(char *path, path_visitor *visit, void *state);

#endif
