#include "level/models/paths.h"

#include "text/relative_path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool kerf_path_is_model(const char *path)
{
    return kerf_text_matches(path, "%.obj") || kerf_text_matches(path, "%.stl") ||
           kerf_path_is_gltf(path);
}

bool kerf_path_is_gltf(const char *path)
{
    return kerf_text_matches(path, "%.glb") || kerf_text_matches(path, "%.gltf");
}

void kerf_decode_uri(char *uri)
{
    static const char digits[] = "0123456789abcdefABCDEF";
    char *to = uri;
    for (const char *from = uri; *from; from++) {
        if (*from == '%' && strspn(from + 1, digits) >= 2) {
            *to++ = (char)strtol((const char[3]){from[1], from[2]}, NULL, 16);
            from += 2;
        } else {
            *to++ = *from;
        }
    }
    *to = '\0';
}

static bool is_absolute(const char *path)
{
    return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
}

bool kerf_path_beside(const kerf_context *context, const char *beside, const char *name,
                      char path[KERF_PATH_SIZE])
{
    int folder = is_absolute(name) ? 0 : (int)(kerf_file_name(beside) - beside);
    if (snprintf(path, KERF_PATH_SIZE, "%.*s%s", folder, beside, name) >= KERF_PATH_SIZE) {
        return false;
    }
    for (char *slash = strchr(path + folder, '\\'); slash; slash = strchr(slash, '\\')) {
        *slash = '/';
    }
    /* An archive would find nothing by "a/../b". On a disk, a link can give ".." another meaning.
     */
    if (context->options->read_file) {
        kerf_simplify_path(path);
    }
    return true;
}

/* False: it is too long. */
static bool locate(const kerf_context *context, const char *path, char location[KERF_PATH_SIZE])
{
    char here[KERF_PATH_SIZE] = "";
    bool needs_root =
        !context->options->read_file && !is_absolute(path) && kerf_file_resolve(".", here) == 0;
    const char *slash = needs_root && here[strlen(here) - 1] != '/' ? "/" : "";
    bool fits = snprintf(location, KERF_PATH_SIZE, "%s%s%s", needs_root ? here : "", slash, path) <
                KERF_PATH_SIZE;
    kerf_simplify_path(location);
    return fits;
}

void kerf_add_location(const kerf_context *context, const char *path, kerf_buffer *out)
{
    char location[KERF_PATH_SIZE];
    bool is_found = locate(context, path, location) &&
                    (context->options->read_file || kerf_is_same_file(location, path));
    kerf_buffer_add_text(out, is_found || kerf_file_resolve(path, location) == 0 ? location : path);
}

/* By the spelling of the two paths alone. */
static void add_way(const char *from, const char *to, kerf_buffer *out)
{
    char folder[KERF_PATH_SIZE + 1], path[KERF_PATH_SIZE + 1];
    const char *root = is_absolute(from) ? "" : "/";
    snprintf(folder, sizeof folder, "%s%.*s", root, (int)(kerf_file_name(from) - from), from);
    snprintf(path, sizeof path, "%s%s", root, to);
    if (is_absolute(from) == is_absolute(to)) {
        kerf_add_relative_path(out, folder, path);
    } else {
        kerf_buffer_add_text(out, to);
    }
    kerf_buffer_add(out, "", 1);
}

static bool leads_to(const kerf_context *context, const char *beside, const char *name,
                     const char *location)
{
    char path[KERF_PATH_SIZE];
    return kerf_path_beside(context, beside, name, path) && kerf_is_same_file(path, location);
}

/* The way through a link is kept if it can be, since the link moves with the scene's folder. */
void kerf_add_reference(const kerf_context *context, const char *beside, const char *location,
                        kerf_buffer *out)
{
    char from[KERF_PATH_SIZE], folder[KERF_PATH_SIZE];
    kerf_buffer way = {.allocator = out->allocator};
    locate(context, beside, from);
    add_way(from, location, &way);
    if (!way.failed && !context->options->read_file &&
        !leads_to(context, beside, way.bytes.items, location) &&
        kerf_file_resolve(kerf_folder_of(beside, from), folder) == 0) {
        way.bytes.count = 0;
        kerf_add_relative_path(&way, folder, location);
        kerf_buffer_add(&way, "", 1);
    }
    const char *name = way.failed ? "" : way.bytes.items;
    name += strncmp(name, "./", 2) == 0 ? 2 : 0;
    kerf_buffer_add(out, name, strlen(name) + 1);
    out->failed |= way.failed;
    kerf_buffer_release(&way);
}
