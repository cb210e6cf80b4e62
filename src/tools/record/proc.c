#include "tools/record/proc.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* NOLINTBEGIN(clang-analyzer-valist.Uninitialized): each list is started just before its use */

bool kerf_proc_read(char *text, size_t size, const char *format, ...)
{
    char path[KERF_PATH_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = 0;
    if (descriptor >= 0) {
        length = read(descriptor, text, size - 1);
        close(descriptor);
    }
    text[KERF_MAX(length, 0)] = '\0';
    return length > 0;
}

typedef struct visitor {
    void (*visit)(void *user, int number);
    void *user;
} visitor;

static void visit_if_number(void *user, const char *name)
{
    const visitor *numbers = user;
    if (*name >= '0' && *name <= '9') {
        numbers->visit(numbers->user, (int)strtol(name, NULL, 10));
    }
}

int kerf_proc_visit(void (*visit)(void *user, int number), void *user, const char *format, ...)
{
    char path[KERF_PATH_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    visitor numbers = {visit, user};
    return kerf_folder_visit(path, visit_if_number, &numbers);
}

/* NOLINTEND(clang-analyzer-valist.Uninitialized) */

const char *kerf_proc_link(char target[KERF_PATH_SIZE], const char *root, int pid, int descriptor)
{
    char path[KERF_PATH_SIZE];
    snprintf(path, sizeof path, "%s/%d/fd/%d", root, pid, descriptor);
    ssize_t length = readlink(path, target, KERF_PATH_SIZE - 1);
    target[KERF_MAX(length, 0)] = '\0';
    return target;
}

const char *kerf_proc_field(const char *text, const char *key)
{
    const char *found = strstr(text, key);
    found = found ? strchr(found, ':') : NULL;
    return found ? found + 1 + strspn(found + 1, " \t") : NULL;
}

void kerf_proc_copy_name(char name[KERF_PROCESS_NAME_SIZE], const char *text, size_t length)
{
    length = KERF_MIN(length, KERF_PROCESS_NAME_SIZE - 1);
    for (size_t i = 0; i < length; i++) {
        name[i] = (char)((unsigned char)text[i] < ' ' ? '?' : text[i]);
    }
    name[length] = '\0';
}
