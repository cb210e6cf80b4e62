#include "level/models/inputs.h"

#include "base/thread.h"
#include "level/models/paths.h"

#include <assimp/cfileio.h>
#include <assimp/scene.h>
#include <stdio.h>
#include <string.h>

/* ---- Reading ---- */

/* Assimp skips a line that starts with a byte-order mark or a blank, and every later index of the
 * file would then name the wrong vertex. */
static bool read_lines(kerf_context *context, const kerf_file *file, kerf_bytes *text)
{
    if (!kerf_read_file_text(context, file, text)) {
        return false;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < text->count; i++) {
        bool is_blank = text->items[i] == ' ' || text->items[i] == '\t';
        bool starts_line = kept == 0 || (text->items[kept - 1] == '\n' &&
                                         (kept == 1 || text->items[kept - 2] != '\\'));
        if (!is_blank || !starts_line) {
            text->items[kept++] = text->items[i];
        }
    }
    text->items[kept] = '\0';
    text->count = kept;
    return true;
}

/* Leaves `bytes` empty if there is no such file. */
static bool read_input(kerf_context *context, const char *path, const kerf_file *given,
                       kerf_bytes *bytes)
{
    const kerf_file file = given ? *given : (kerf_file){.path = path};
    if (!given && !kerf_can_read(context, path)) {
        return true;
    }
    kerf_context inner = *context;
    inner.file = path;
    bool is_text = kerf_text_matches(path, "%.obj") || kerf_text_matches(path, "%.mtl") ||
                   kerf_text_matches(path, "%.gltf");
    bool ok = is_text ? read_lines(&inner, &file, bytes)
                      : kerf_read_file_bytes(&inner, &file, KERF_MAX_FILE_BYTES, bytes);
    context->status = inner.status;
    return ok;
}

bool kerf_model_files_read(kerf_model_files *files, const char *path, kerf_bytes *bytes)
{
    kerf_context *context = files->context;
    for (uint32_t i = 0; i < files->contents.count; i++) {
        if (strcmp(files->inputs->items[i].path, path) == 0) {
            *bytes = files->contents.items[i];
            return true;
        }
    }
    size_t count = (size_t)files->contents.count + 1;
    char *copy = kerf_text_copy(context->allocator, path);
    *bytes = (kerf_bytes){0};
    if (!kerf_allocated(context, copy && KERF_RESERVE(context->allocator, files->inputs, count) &&
                                     KERF_RESERVE(context->allocator, &files->contents, count)) ||
        !read_input(context, path, count == 1 ? files->given : NULL, bytes)) {
        kerf_text_free(context->allocator, copy);
        return false;
    }
    files->inputs->items[files->inputs->count++] = (kerf_model_input){
        copy, bytes->items != NULL, kerf_hash_bytes(0, bytes->items, bytes->count)};
    files->contents.items[files->contents.count++] = *bytes;
    return true;
}

void kerf_model_files_release(kerf_model_files *files)
{
    for (uint32_t i = 0; i < files->contents.count; i++) {
        KERF_RELEASE(files->context->allocator, &files->contents.items[i]);
    }
    KERF_RELEASE(files->context->allocator, &files->contents);
}

bool kerf_model_inputs_compare(kerf_context *context, const kerf_model_inputs *inputs,
                               const kerf_file *given, bool *are_same)
{
    kerf_context quiet = kerf_context_begin(context->options, NULL, NULL);
    *are_same = true;
    for (uint32_t i = 0; *are_same && i < inputs->count; i++) {
        const kerf_model_input *input = &inputs->items[i];
        kerf_bytes bytes = {0};
        *are_same = read_input(&quiet, input->path, i == 0 ? given : NULL, &bytes) &&
                    input->was_there == (bytes.items != NULL) &&
                    input->hash == kerf_hash_bytes(0, bytes.items, bytes.count);
        KERF_RELEASE(context->allocator, &bytes);
    }
    return kerf_allocated(context, quiet.status != KERF_NO_MEMORY);
}

/* ---- Assimp's view of them ---- */

typedef struct stream {
    struct aiFile file; /* first, so that it leads to its stream */
    kerf_bytes bytes;
    size_t at;
} stream;

static size_t read_stream(struct aiFile *file, char *to, size_t size, size_t count)
{
    stream *s = (stream *)file;
    count = size > 0 ? KERF_MIN(count, (s->bytes.count - s->at) / size) : 0;
    if (count > 0) {
        memcpy(to, s->bytes.items + s->at, size * count);
    }
    s->at += size * count;
    return count;
}

static size_t tell_stream(struct aiFile *file)
{
    return ((stream *)file)->at;
}

static size_t measure_stream(struct aiFile *file)
{
    return ((stream *)file)->bytes.count;
}

static enum aiReturn seek_stream(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    stream *s = (stream *)file;
    size_t at = offset + (origin == aiOrigin_CUR   ? s->at
                          : origin == aiOrigin_END ? s->bytes.count
                                                   : 0);
    if (at > s->bytes.count) {
        return aiReturn_FAILURE;
    }
    s->at = at;
    return aiReturn_SUCCESS;
}

/* Assimp knows the model by its name alone, so what it asks for counts from the model's folder. */
static struct aiFile *open_stream(struct aiFileIO *system, const char *name, const char *mode)
{
    kerf_model_files *files = (kerf_model_files *)(void *)system->UserData;
    kerf_context *context = files->context;
    char decoded[KERF_PATH_SIZE], path[KERF_PATH_SIZE];
    kerf_bytes bytes = {0};
    while (strncmp(name, "./", 2) == 0) {
        name += 2;
    }
    bool is_own = strcmp(name, kerf_file_name(files->path)) == 0;
    snprintf(decoded, sizeof decoded, "%s", name);
    if (kerf_path_is_gltf(files->path)) {
        kerf_decode_uri(decoded);
    }
    if (mode[0] != 'r' || context->status != KERF_OK ||
        !(is_own || kerf_path_beside(context, files->path, decoded, path)) ||
        !kerf_model_files_read(files, is_own ? files->path : path, &bytes) || !bytes.items) {
        return NULL;
    }
    stream *opened = kerf_alloc(context->allocator, sizeof *opened);
    if (!kerf_allocated(context, opened)) {
        return NULL;
    }
    *opened = (stream){{.ReadProc = read_stream,
                        .TellProc = tell_stream,
                        .FileSizeProc = measure_stream,
                        .SeekProc = seek_stream},
                       .bytes = bytes};
    return &opened->file;
}

static void close_stream(struct aiFileIO *system, struct aiFile *file)
{
    const kerf_model_files *files = (const kerf_model_files *)(void *)system->UserData;
    kerf_free(files->context->allocator, file, sizeof(stream));
}

/* Assimp drops a glTF triangle whose index is out of range, and says so only in its log. */
static void read_log(const char *message, char *has_bad_index)
{
    if (strstr(message, "out-of-range indices")) {
        *has_bad_index = true;
    }
}

const struct aiScene *kerf_model_files_import(kerf_model_files *files)
{
    /* Assimp has one log and one error message for the whole process. */
    static kerf_lock lock = {.mutex = KERF_MUTEX_INITIALIZER};
    kerf_context *context = files->context;
    char has_bad_index = false;
    struct aiFileIO system = {open_stream, close_stream, (char *)files};
    const struct aiLogStream log = {read_log, &has_bad_index};
    const bool is_gltf = kerf_path_is_gltf(files->path);
    const kerf_assimp *assimp = &files->assimp;
    if (!kerf_assimp_load(context, &files->assimp)) {
        return NULL;
    }
    kerf_lock_acquire(&lock);
    if (is_gltf) {
        assimp->aiAttachLogStream(&log);
    }
    const struct aiScene *scene = assimp->aiImportFileEx(kerf_file_name(files->path), 0, &system);
    if (is_gltf) {
        assimp->aiDetachLogStream(&log);
    }
    if (context->status == KERF_OK && (has_bad_index || !scene)) {
        kerf_context_fail(context, KERF_BAD_FILE, 0,
                          "the model is damaged, cut short or of another format: %.300s",
                          has_bad_index ? "a triangle has an index out of range"
                                        : assimp->aiGetErrorString());
    }
    kerf_lock_release(&lock);
    if (context->status != KERF_OK) {
        assimp->aiReleaseImport(scene);
        return NULL;
    }
    return scene;
}
