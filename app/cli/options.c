#include "options.h"

#include "commands.h"
#include "console.h"

#include <stdlib.h>

static const kerf_allocator heap = {0};

bool read_lists_or_help(const char *command, poptContext parser, char **texts, word_list *lists,
                        const int *wants_help, int *status)
{
    int option;
    word_list *list = lists;
    while ((option = poptGetNextOpt(parser)) >= 0) {
        char *word = poptGetOptArg(parser);
        if (option > 0 && option < FIRST_LIST) {
            free(texts[option - 1]);
            texts[option - 1] = word;
            list = lists;
            continue;
        }
        list = option > 0 ? &lists[option - FIRST_LIST] : list;
        if (!list || !word || !KERF_PUSH(&heap, list, word)) {
            free(word);
            option = POPT_ERROR_MALLOC;
            break;
        }
    }
    *status = option == -1
                  ? STATUS_DONE
                  : console_wrong_usage(command, poptBadOption(parser, 0), poptStrerror(option));
    if (*status == STATUS_DONE && *wants_help) {
        poptPrintHelp(parser, stdout, 0);
    }
    return *status == STATUS_DONE && !*wants_help;
}

bool read_options_or_help(const char *command, poptContext parser, char **texts,
                          const int *wants_help, int *status)
{
    return read_lists_or_help(command, parser, texts, NULL, wants_help, status);
}

void release_options(poptContext parser, char **texts, int count)
{
    poptFreeContext(parser);
    for (int i = 0; i < count; i++) {
        free(texts[i]);
    }
}

void release_lists(word_list *lists)
{
    for (word_list *list = lists; list < lists + MAX_LISTS; list++) {
        for (uint32_t i = 0; i < list->count; i++) {
            free(list->items[i]);
        }
        KERF_RELEASE(&heap, list);
    }
}

void release_words(char **words)
{
    for (char **word = words; word && *word; word++) {
        free(*word);
    }
    free((void *)words);
}
