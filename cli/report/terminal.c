#include "cli/report/terminal.h"

#include "cli/options/arguments.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINE_WIDTH = 100 };

bool takes_control_codes(FILE *stream)
{
    const char *term = getenv("TERM");
    return isatty(fileno(stream)) && !(term && strcmp(term, "dumb") == 0);
}

struct terminal terminal_on(FILE *stream)
{
    const char *no_color = getenv("NO_COLOR");
    return (struct terminal){stream, takes_control_codes(stream) && !(no_color && *no_color),
                             isatty(fileno(stream))};
}

void set_style(struct terminal terminal, enum style style)
{
    static const char *const codes[] = {[PLAIN] = "0",  [BOLD] = "1",   [FAINT] = "2",
                                        [RED] = "1;31", [GREEN] = "32", [YELLOW] = "33"};
    if (terminal.coloured) {
        fprintf(terminal.stream, "\033[%sm", codes[style]);
    }
}

void print_styled(struct terminal terminal, enum style style, const char *text, int width)
{
    set_style(terminal, style);
    fprintf(terminal.stream, "%-*s", width, text);
    set_style(terminal, PLAIN);
}

void print_escaped(FILE *stream, const char *text)
{
    for (size_t left = strlen(text); left > 0;) {
        char part[256];
        const size_t done = profcheck_escape(part, sizeof part, text, left);
        fputs(part, stream);
        text += done;
        left -= done;
    }
}

void print_wrapped(FILE *stream, int indent, const char *text)
{
    for (int column = indent; *text != '\0';) {
        const int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > LINE_WIDTH) {
            fprintf(stream, "\n%*s", indent, "");
            column = indent;
        }
        column += fprintf(stream, "%s%.*s", column > indent ? " " : "", length, text);
        text += length + (text[length] == ' ');
    }
    fputc('\n', stream);
}

FILE *begin_text(struct text_in_memory *text)
{
    text->stream = need_memory(open_memstream(&text->data, &text->size));
    return text->stream;
}

void end_text(struct text_in_memory *text)
{
    const bool whole = !ferror(text->stream);
    need_memory(fclose(text->stream) == 0 && whole ? text->data : NULL);
}

char *escaped(const char *text)
{
    struct text_in_memory copy;
    print_escaped(begin_text(&copy), text);
    end_text(&copy);
    return copy.data;
}

void complain_of_error(const char *problem, const char *culprit, int error)
{
    fprintf(stderr, "profcheck: %s", problem);
    if (culprit) {
        fputs(" '", stderr);
        print_escaped(stderr, culprit);
        fputc('\'', stderr);
    }
    fprintf(stderr, "%s%s\n", error ? ": " : "", error ? strerror(error) : "");
}

void complain(const char *problem, const char *culprit)
{
    complain_of_error(problem, culprit, 0);
}

void *need_memory(void *memory)
{
    if (!memory) {
        complain("out of memory", NULL);
        _exit(EXIT_TROUBLE);
    }
    return memory;
}
