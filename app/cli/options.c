#include "options.h"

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

void release_options(poptContext parser, char **texts, int count)
{
    poptFreeContext(parser);
    for (int i = 0; i < count; i++) {
        free(texts[i]);
    }
}
