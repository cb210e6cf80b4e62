#include "text/relative_path.h"

#include <stdio.h>
#include <string.h>

void kerf_add_relative_path(kerf_buffer *out, const char *folder, const char *path)
{
    size_t shared = 0, length = strlen(folder);
    length -= folder[length - 1] == '/'; /* a root */
    if (folder[0] != path[0]) {
        kerf_buffer_add_text(out, path); /* nothing leads to another of Windows' drives */
        return;
    }
    for (size_t i = 0; i <= length && path[i] == (i < length ? folder[i] : '/'); i++) {
        shared = path[i] == '/' ? i : shared;
    }
    kerf_buffer_add_text(out, shared == length ? "./" : "");
    for (size_t i = shared; i < length; i++) {
        kerf_buffer_add_text(out, folder[i] == '/' ? "../" : "");
    }
    kerf_buffer_add_text(out, path + shared + 1);
}

const char *kerf_folder_of(const char *path, char folder[KERF_PATH_SIZE])
{
    snprintf(folder, KERF_PATH_SIZE, "%.*s.", (int)(kerf_file_name(path) - path), path);
    return folder;
}

void kerf_simplify_path(char *path)
{
    /* Nothing before `floor` can be taken out: it is the root, or ".." with no folder before it. */
    char *floor = path + (*path == '/'), *to = floor;
    for (const char *from = floor; *from;) {
        size_t length = strcspn(from, "/");
        length += from[length] == '/';
        bool goes_up = strncmp(from, "../", 3) == 0;
        if (goes_up && to > floor) {
            do {
                to--;
            } while (to > floor && to[-1] != '/');
        } else if (strncmp(from, "./", 2) != 0) {
            memmove(to, from, length);
            to += length;
            floor = goes_up ? to : floor;
        }
        from += length;
    }
    *to = '\0';
}
