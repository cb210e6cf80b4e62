#include "level/images/find.h"

#include "text/text.h"

#include <stdio.h>
#include <string.h>

enum { ENTRY_SIZE = 256, NO_MATCH = 100 };

/* Maps come from systems that ignore case, so each step of a name is looked for among a folder's
 * entries. That also keeps a name with ".." from leading out of the folder. */

/* The best first. Where Quake 3 has both, the TGA is the one with alpha. */
static const char *const image_endings[] = {".png", ".tga", ".jpg", ".jpeg", NULL};

typedef struct search {
    const char *stem;
    size_t length;
    const char *const *endings; /* the best first */
    int rank;
    char found[ENTRY_SIZE];
} search;

static void consider(void *user, const char *entry)
{
    search *s = user;
    if (!kerf_text_same(entry, s->stem, s->length)) {
        return;
    }
    for (int i = 0; s->endings[i]; i++) {
        int rank = 2 * i + (strncmp(entry, s->stem, s->length) != 0);
        if (kerf_text_matches(entry + s->length, s->endings[i]) &&
            (rank < s->rank || (rank == s->rank && strcmp(entry, s->found) < 0))) {
            s->rank = rank;
            snprintf(s->found, sizeof s->found, "%s", entry);
        }
    }
}

static bool find_on_disk(const char *folder, const char *name, char path[KERF_PATH_SIZE])
{
    static const char *const of_folders[] = {"", NULL};
    size_t used = (size_t)snprintf(path, KERF_PATH_SIZE, "%s", folder);
    while (used < KERF_PATH_SIZE) {
        size_t length = strcspn(name, "/\\");
        search s = {name, length, name[length] ? of_folders : image_endings, NO_MATCH, ""};
        if (kerf_folder_visit(path, consider, &s) != 0 || s.rank == NO_MATCH) {
            return false;
        }
        used += (size_t)snprintf(path + used, KERF_PATH_SIZE - used, "/%s", s.found);
        if (!name[length]) {
            return used < KERF_PATH_SIZE;
        }
        name += length + 1;
    }
    return false;
}

/* The caller's `read_file` cannot list a folder, so it is asked for each ending in turn. */
static bool find_through_caller(const kerf_context *context, const char *folder, const char *name,
                                char path[KERF_PATH_SIZE])
{
    size_t length = strlen(folder);
    const char *separator = length == 0 || folder[length - 1] == '/' ? "" : "/";
    if (strstr(name, "../") || strstr(name, "..\\")) {
        return false;
    }
    for (const char *const *ending = image_endings; *ending; ending++) {
        if (snprintf(path, KERF_PATH_SIZE, "%s%s%s%s", folder, separator, name, *ending) >=
            KERF_PATH_SIZE) {
            return false;
        }
        for (char *slash = strchr(path + length, '\\'); slash; slash = strchr(slash, '\\')) {
            *slash = '/';
        }
        if (kerf_can_read(context, path)) {
            return true;
        }
    }
    return false;
}

static bool find_file(const kerf_context *context, const char *folder, const char *name,
                      char path[KERF_PATH_SIZE])
{
    return context->options->read_file ? find_through_caller(context, folder, name, path)
                                       : find_on_disk(folder, name, path);
}

/* Doom 3's names start with "textures/" and Quake 3's do not, and the folder may be either that one
 * or the one above it. */
static bool find_from_either_folder(const kerf_context *context, const char *folder,
                                    const char *name, char path[KERF_PATH_SIZE])
{
    static const char prefix[] = "textures/";
    char longer[sizeof prefix + KERF_MAX_NAME_BYTES];
    snprintf(longer, sizeof longer, "%s%s", prefix, name);
    bool has_prefix = kerf_text_same(name, prefix, strlen(prefix));
    return find_file(context, folder, name, path) ||
           find_file(context, folder, has_prefix ? name + strlen(prefix) : longer, path);
}

static bool find_by_any_spelling(const kerf_context *context, const char *folder,
                                 const char *material, char path[KERF_PATH_SIZE])
{
    char name[KERF_MAX_NAME_BYTES + 1];
    if (find_from_either_folder(context, folder, material, path)) {
        return true;
    }
    /* A name may have an image's ending, and the games then still try the others. */
    const char *dot = strrchr(material, '.');
    for (const char *const *ending = image_endings; dot && *ending; ending++) {
        if (kerf_text_matches(dot, *ending)) {
            snprintf(name, sizeof name, "%.*s", (int)(dot - material), material);
            return find_from_either_folder(context, folder, name, path);
        }
    }
    /* Windows forbids a liquid's star in a file's name, so tools write a '#', or leave it out. */
    const char *star = strchr(material, '*');
    for (int marks = 1; star && marks >= 0; marks--) {
        snprintf(name, sizeof name, "%.*s%.*s%s", (int)(star - material), material, marks, "#",
                 star + 1);
        if (find_file(context, folder, name, path)) {
            return true;
        }
    }
    return false;
}

static void ignore_entry(void *user, const char *entry)
{
    (void)user;
    (void)entry;
}

/* NULL just past the last. */
static const char *folder_at(kerf_texture_folders folders, size_t index)
{
    if (folders.first && index == 0) {
        return folders.first;
    }
    return folders.more ? folders.more[index - (folders.first != NULL)] : NULL;
}

bool kerf_check_texture_folders(kerf_context *context, kerf_texture_folders folders)
{
    bool ok = true;
    for (size_t i = 0; ok && !context->options->read_file && folder_at(folders, i); i++) {
        const char *folder = folder_at(folders, i);
        ok = kerf_file_succeeded(context, kerf_folder_visit(folder, ignore_entry, NULL), folder,
                                 "read the folder of textures");
    }
    return ok;
}

bool kerf_image_find(kerf_context *context, const kerf_materials *materials,
                     kerf_texture_folders folders, const char *material, kerf_image *image)
{
    *image = (kerf_image){.size = {KERF_DEFAULT_IMAGE_SIZE, KERF_DEFAULT_IMAGE_SIZE}};
    const kerf_appearance *appearance = kerf_materials_appearance(materials, material);
    if (appearance) {
        return !appearance->path || kerf_image_copy(context, appearance, image);
    }
    if (!folder_at(folders, 0) || !*material) {
        return true;
    }
    char path[KERF_PATH_SIZE];
    kerf_context inner = *context;
    size_t tried = 0;
    while (folder_at(folders, tried) &&
           !find_by_any_spelling(context, folder_at(folders, tried), material, path)) {
        tried++;
    }
    if (!folder_at(folders, tried)) {
        inner.file = tried == 1 ? folder_at(folders, 0) : NULL;
        kerf_context_warn(&inner, 0, "no PNG, TGA or JPEG image for the material \"%s\"", material);
        return true;
    }
    inner.file = path;
    bool ok = kerf_image_read(&inner, path, image);
    context->status = inner.status;
    return ok;
}
