#include "options.h"

#include "commands.h"
#include "console.h"

#include <stdlib.h>

bool read_options(const char *command, poptContext parser, char **texts)
{
    int option;
    while ((option = poptGetNextOpt(parser)) > 0) {
        free(texts[option - 1]);
        texts[option - 1] = poptGetOptArg(parser);
    }
    if (option < -1) {
        console_wrong_usage(command, poptBadOption(parser, 0), poptStrerror(option));
    }
    return option == -1;
}

bool read_options_or_help(const char *command, poptContext parser, char **texts,
                          const int *wants_help, int *status)
{
    *status = read_options(command, parser, texts) ? STATUS_DONE : STATUS_WRONG_USAGE;
    if (*status == STATUS_DONE && *wants_help) {
        poptPrintHelp(parser, stdout, 0);
    }
    return *status == STATUS_DONE && !*wants_help;
}

void release_options(poptContext parser, char **texts, int count)
{
    poptFreeContext(parser);
    for (int i = 0; i < count; i++) {
        free(texts[i]);
    }
}
