/* Text for people: colour, wrapping, and escaping of whatever is not ours. */
#ifndef CLI_REPORT_TERMINAL_H
#define CLI_REPORT_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

/* Stands for a path in a report that is about no one file. */
#define RUN_NAME "(the run)"

enum style { PLAIN, BOLD, FAINT, RED, GREEN, YELLOW };

struct terminal {
    FILE *stream;
    bool coloured;
    bool is_screen;
};

/* Whether the stream is a terminal that can colour and erase. */
bool takes_control_codes(FILE *stream);

struct terminal terminal_on(FILE *stream);

void set_style(struct terminal terminal, enum style style);

/* Padded with spaces to `width`. */
void print_styled(struct terminal terminal, enum style style, const char *text, int width);

void print_escaped(FILE *stream, const char *text);

/* The same as a string, which the caller frees. */
char *escaped(const char *text);

/* Continues a line that has `indent` columns already, wraps between words, and ends the line. */
void print_wrapped(FILE *stream, int indent, const char *text);

struct text_in_memory {
    FILE *stream;
    char *data; /* after end_text; the caller frees it */
    size_t size;
};

/* Like need_memory, these end the process if there is none. */
FILE *begin_text(struct text_in_memory *text);
void end_text(struct text_in_memory *text);

/* Prints "profcheck: PROBLEM 'CULPRIT'" on standard error. The culprit may be NULL. */
void complain(const char *problem, const char *culprit);

/* The same, followed by the meaning of an errno value. */
void complain_of_error(const char *problem, const char *culprit, int error);

/* For the command's own small allocations: returns `memory`, or ends the process with a message
 * if that is NULL. */
__attribute__((returns_nonnull)) void *need_memory(void *memory);

#endif
