#ifndef CLI_OPTIONS_HELP_H
#define CLI_OPTIONS_HELP_H

void print_help(void);

#endif
