#include "level/shaders/read.h"

#include "base/sort.h"
#include "level/shaders/parse.h"

#include <string.h>

/* ---- Files ---- */

/* Other programs have files named .shader too, so only those in the games' own folders count. The
 * mount may itself be such a folder. */
static bool is_shader_file(const kerf_mount *mount, uint32_t entry)
{
    char path[KERF_PATH_SIZE + 1] = "/";
    const char *key = kerf_entry_at(mount, entry)->key;
    if ((!kerf_text_matches(key, "%.shader") && !kerf_text_matches(key, "%.mtr")) ||
        kerf_file_name(key)[0] == '.') {
        return false;
    }
    kerf_entry_path(mount, entry, path + 1);
    const bool is_quake_3 = kerf_text_matches(key, "%.shader");
    path[kerf_file_name(path) - path] = '\0';
    /* How much more of a folder is listed depends on what was searched for before. */
    const bool is_deep = strchr(key, '/') != strrchr(key, '/');
    return kerf_text_matches(path, is_quake_3 ? "%/scripts/" : "%/materials/") &&
           !(is_deep && mount->kind == KERF_FOLDER_MOUNT);
}

static bool read_file(kerf_context *context, kerf_mount *mount, uint32_t entry, uint32_t *total,
                      kerf_shader_table *table)
{
    char path[KERF_PATH_SIZE];
    kerf_bytes bytes = {0}, text = {0};
    kerf_context named = *context;
    kerf_entry_path(mount, entry, path);
    named.file = path;
    bool ok = kerf_mount_read(&named, mount, entry, KERF_MAX_SHADER_FILE_BYTES, &bytes);
    *total += bytes.count;
    /* Some tools end a text with a NUL, where the games stop reading anyway. */
    while (ok && bytes.count > 0 && !bytes.items[bytes.count - 1] &&
           !kerf_text_is_utf16(bytes.items)) {
        bytes.count--;
    }
    ok = ok &&
         (*total <= KERF_MAX_SHADER_BYTES ||
          KERF_FAIL(&named, KERF_TOO_LARGE, 0,
                    "the shader files are past the limit of %d MiB in all",
                    KERF_MAX_SHADER_BYTES >> 20)) &&
         kerf_read_file_text(&named, &(kerf_file){path, bytes.items, bytes.count}, &text) &&
         kerf_shaders_parse(&named, text.items, table);
    KERF_RELEASE(context->allocator, &bytes);
    KERF_RELEASE(context->allocator, &text);
    context->status = named.status;
    return ok;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const kerf_entry *)a)->name, ((const kerf_entry *)b)->name);
}

/* In the order of their names, so that the result does not depend on the order of a listing. */
static bool read_mount(kerf_context *context, kerf_mount *mount, uint32_t *total,
                       kerf_shader_table *table)
{
    KERF_ARRAY(kerf_entry) files = {0};
    bool ok = kerf_mount_list(context, mount, "scripts/") &&
              kerf_mount_list(context, mount, "materials/");
    for (uint32_t entry = 1; ok && entry <= mount->entries.count; entry++) {
        ok = !is_shader_file(mount, entry) ||
             kerf_allocated(context,
                            KERF_PUSH(context->allocator, &files, *kerf_entry_at(mount, entry)));
    }
    KERF_QSORT(&files, compare_names);
    for (uint32_t i = 0; ok && i < files.count; i++) {
        uint32_t entry = kerf_mount_find(context, mount, files.items[i].name);
        ok = entry ? read_file(context, mount, entry, total, table) : context->status == KERF_OK;
    }
    KERF_RELEASE(context->allocator, &files);
    return ok;
}

/* ---- Shaders that build on others ---- */

static bool inherit_image(kerf_context *context, char **image, const char *of_base)
{
    if (*image || !of_base) {
        return true;
    }
    *image = kerf_text_copy(context->allocator, of_base);
    return kerf_allocated(context, *image);
}

/* A shader takes from its base whatever it does not say itself. */
static bool inherit(kerf_context *context, const kerf_shader_table *table, kerf_shader *shader)
{
    const kerf_shader *base = shader;
    for (uint32_t depth = 0; base->base; depth++) {
        base = kerf_shader_table_find(table, base->base);
        if (!base) {
            break;
        }
        if (base == shader || depth == KERF_MAX_BASE_SHADERS) {
            kerf_context named = *context;
            named.file = shader->file;
            kerf_context_fail(
                &named, KERF_BAD_FILE, shader->line,
                "the bases of the shader \"%.200s\" lead round in a circle, or are past "
                "the limit of %d",
                shader->name, KERF_MAX_BASE_SHADERS);
            context->status = named.status;
            return false;
        }
        shader->traits = shader->traits ? shader->traits : base->traits;
        shader->blend = shader->image ? shader->blend : base->blend;
        if (!inherit_image(context, &shader->image, base->image) ||
            !inherit_image(context, &shader->editor_image, base->editor_image)) {
            return false;
        }
    }
    return true;
}

/* ---- All of them ---- */

bool kerf_shaders_read(kerf_context *context, kerf_search_path *search, kerf_shader_table *table)
{
    uint32_t total = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < search->mounts.count; i++) {
        ok = read_mount(context, &search->mounts.items[i], &total, table);
    }
    for (uint32_t i = 0; ok && i < table->shaders.count; i++) {
        ok = inherit(context, table, &table->shaders.items[i]);
    }
    return ok;
}

typedef struct input_notes {
    kerf_context *context;
    kerf_document *document;
} input_notes;

static bool note_input(void *user, const char *path)
{
    const input_notes *notes = user;
    return kerf_document_add_input(notes->context, notes->document, path);
}

bool kerf_shaders_read_for(kerf_context *context, kerf_document *document, kerf_shader_table *table)
{
    /* An archive that is passed over is for the search for images to warn of. */
    const kerf_level_options quiet = kerf_quiet_options(context);
    const kerf_texture_paths paths = {.of_level = context->options->textures};
    kerf_context inner = kerf_context_begin(&quiet, context->file, context->error);
    kerf_search_path search;
    bool ok = kerf_search_path_open(&inner, &paths, &search) &&
              kerf_shaders_read(&inner, &search, table) &&
              kerf_search_path_visit_inputs(&search, note_input, &(input_notes){&inner, document});
    kerf_search_path_close(context->allocator, &search);
    context->status = inner.status;
    return ok;
}
