#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Low, so that an input that asks for much work ends early, and by the path for a full heap. */
enum { MOST_HELD_BYTES = 24 << 20, MOST_SCRATCH_FILES = 16 };

fuzz_target *find_target(const char *name)
{
    static const struct {
        const char *name;
        fuzz_target *target;
    } targets[] = {{"map", fuzz_map},         {"scene", fuzz_scene},     {"edits", fuzz_edits},
                   {"journal", fuzz_journal}, {"capture", fuzz_capture}, {"dump", fuzz_dump},
                   {"log", fuzz_log},         {"budgets", fuzz_budgets}, {"pages", fuzz_pages},
                   {"kernel", fuzz_kernel},   {"damage", fuzz_damage},   {"wad", fuzz_wad},
                   {"pak", fuzz_pak},         {"pk3", fuzz_pk3},         {"shader", fuzz_shader},
                   {"mtr", fuzz_mtr},         {"image", fuzz_image}};
    for (size_t i = 0; i < KERF_COUNT_OF(targets); i++) {
        if (strcmp(name, targets[i].name) == 0) {
            return targets[i].target;
        }
    }
    return NULL;
}

static void *resize(void *user, void *block, size_t old_size, size_t new_size)
{
    trial *t = user;
    if (new_size > MOST_HELD_BYTES - (t->held_bytes - old_size)) {
        return NULL;
    }
    t->held_bytes += new_size - old_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    return realloc(block, new_size);
}

static void check_warning(void *user, const kerf_message *warning)
{
    (void)user;
    assert_true(strlen(warning->cause) > 0);
}

bool run_target(fuzz_target *target, const void *bytes, size_t size)
{
    trial t = {malloc(size + !size), size, .options = {.threads.count = 1, .warn = check_warning}};
    t.options.allocator = (kerf_allocator){resize, &t};
    if (!t.bytes) {
        abort();
    }
    memcpy(t.bytes, bytes, size);
    bool is_accepted = target(&t);
    free(t.bytes);
    assert_int_equal(t.held_bytes, 0);
    return is_accepted;
}

kerf_context *begin_call(trial *t, const char *file)
{
    t->error.cause[0] = 0;
    t->context = kerf_context_begin(&t->options, file, &t->error);
    return &t->context;
}

bool is_explained(trial *t, bool is_done)
{
    assert_true(is_done || strlen(t->error.cause) > 0);
    return is_done;
}

bool hit_the_cap(const trial *t)
{
    return strstr(t->error.cause, kerf_status_text(KERF_NO_MEMORY)) != NULL;
}

/* ---- Scratch files ---- */

static char folder[KERF_PATH_SIZE / 2], paths[MOST_SCRATCH_FILES][KERF_PATH_SIZE];

static void remove_scratch(void)
{
    for (int i = 0; i < MOST_SCRATCH_FILES && paths[i][0]; i++) {
        remove(paths[i]);
    }
    remove(folder);
}

const char *scratch_path(const char *name)
{
    if (!folder[0]) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/kerf-fuzz-XXXXXX", parent ? parent : "/tmp");
        assert_non_null(mkdtemp(folder));
        atexit(remove_scratch);
    }
    int i = 0;
    while (paths[i][0] && strcmp(paths[i] + strlen(folder) + 1, name) != 0) {
        assert_true(++i < MOST_SCRATCH_FILES);
    }
    snprintf(paths[i], sizeof paths[i], "%s/%s", folder, name);
    return paths[i];
}

const char *write_scratch(const char *name, const void *bytes, size_t size)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}
