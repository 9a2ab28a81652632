/* The program that lines.txt describes. Profiles count lines from the start of a function, so
 * moving a line within one makes them stale. */
static inline int is_space(int byte)
{
    if (byte == ' ') {
        return 1;
    }
    return byte == '\n';
}

static inline const char *skip(const char *text)
{
    while (is_space(*text)) {
        text++;
    }
    return text;
}

int count_words(const char *text, void (*visit)(const char *))
{
    int count = 0;
    while (*(text = skip(text)) != '\0') {
        visit(text);
        count++;
        while (*text > ' ') {
            text++;
        }
    }
    return count;
}

int clamp(int value)
{
    if (value > 1000) {
        return value % 1000;
    }
    return value;
}
