#include "base/arguments.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <shellapi.h>
#include <stdlib.h>

bool kerf_arguments_to_utf8(int *count, const char ***arguments)
{
    const wchar_t *line = GetCommandLineW();
    wchar_t **wide = CommandLineToArgvW(line, count);
    /* A UTF-16 unit makes at most three bytes, and a word is no longer than it was in the line. */
    size_t table = ((size_t)*count + 1) * sizeof(char *), room = 3 * wcslen(line) + table;
    const char **words = wide ? calloc(1, table + room) : NULL;
    size_t used = 0;
    for (int i = 0; words && i < *count; i++) {
        char *word = (char *)words + table + used;
        words[i] = word;
        used += (size_t)WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, word, (int)(room - used), NULL,
                                            NULL);
    }
    LocalFree(wide);
    *arguments = words;
    return words != NULL;
}

#else

bool kerf_arguments_to_utf8(int *count, const char ***arguments)
{
    (void)count;
    (void)arguments;
    return true;
}

#endif
