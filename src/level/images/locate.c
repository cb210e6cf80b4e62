#include "level/images/locate.h"

#include "level/archives/wad.h"
#include "level/document/shader_table.h"

#include <stdio.h>
#include <string.h>

enum { STEM_SIZE = KERF_MAX_NAME_BYTES + 32, MOST_STEMS = 8, WAD_NAME_LENGTH = 15 };

/* The best first. Where Quake 3 has both a TGA and a JPEG, the TGA is the one with alpha. */
static const char *const image_endings[] = {".png", ".tga", ".jpg", ".jpeg", ".webp", ".wal", NULL};
static const char *const indexed_endings[] = {".wal", NULL};

/* Windows forbids a liquid's star in a file's name, and engines dislike the signs of animations. So
 * tools that unpack WADs write these in their place, and some mark an image that has fullbright
 * colours. */
static const struct {
    char sign;
    const char *written;
} signs[] = {{'*', "#"}, {'*', "star_"}, {'*', ""}, {'+', "plus_"}, {'-', "minu_"}};
static const char fullbright[] = "_fbr";

typedef struct spellings {
    char name[STEM_SIZE]; /* without an image's ending */
    char stems[MOST_STEMS][STEM_SIZE];
    uint32_t count;
} spellings;

/* The length of "textures/" at its start, or 0. */
static size_t measure_prefix(const char *name)
{
    return kerf_text_matches(name, "textures/%") || kerf_text_matches(name, "textures\\%")
               ? strlen("textures/")
               : 0;
}

static void spell(const char *given, spellings *s)
{
    const int length = (int)KERF_MIN(kerf_image_stem_length(given), KERF_MAX_NAME_BYTES);
    snprintf(s->name, STEM_SIZE, "%.*s", length, given);
    s->count = 0;
    snprintf(s->stems[s->count++], STEM_SIZE, "%.*s", length, given);
    if (given[length]) {
        snprintf(s->stems[s->count++], STEM_SIZE, "%.255s", given);
    }
    const char *slash = strrchr(s->name, '/');
    const int folder = slash ? (int)(slash + 1 - s->name) : 0;
    for (size_t i = 0; i < KERF_COUNT_OF(signs); i++) {
        if (s->name[folder] == signs[i].sign) {
            snprintf(s->stems[s->count++], STEM_SIZE, "%.*s%s%.*s", folder, given, signs[i].written,
                     length - folder - 1, given + folder + 1);
        }
    }
}

static uint32_t find_stem(kerf_context *context, kerf_mount *mount, const char *stem,
                          const char *const *endings, bool is_anywhere)
{
    char name[KERF_ENTRY_NAME_SIZE];
    uint32_t entry = 0;
    for (; *endings && !entry && context->status == KERF_OK; endings++) {
        if (snprintf(name, sizeof name, "%s%s", stem, *endings) < KERF_ENTRY_NAME_SIZE) {
            entry =
                (is_anywhere ? kerf_mount_find_anywhere : kerf_mount_find)(context, mount, name);
        }
    }
    return entry;
}

/* A WAD has room for only the start of a long name. */
static uint32_t find_in_wad(const kerf_mount *mount, const char *name)
{
    char lump[STEM_SIZE + sizeof KERF_MIPTEX_ENDING];
    snprintf(lump, sizeof lump, "%s" KERF_MIPTEX_ENDING, name);
    const uint32_t entry = kerf_entries_find(mount, lump);
    snprintf(lump, sizeof lump, "%.*s" KERF_MIPTEX_ENDING, WAD_NAME_LENGTH, name);
    return entry ? entry : kerf_entries_find(mount, lump);
}

/* Doom 3's names start with "textures/" and Quake 3's do not, and the mount may be either that
 * folder or the one above it. */
static uint32_t find_spellings(kerf_context *context, kerf_mount *mount, const spellings *s,
                               const char *const *endings, bool is_anywhere)
{
    uint32_t entry = 0;
    if (mount->kind == KERF_WAD_MOUNT) {
        return find_in_wad(mount, s->name);
    }
    for (uint32_t i = 0; i < 2 * s->count && !entry; i++) {
        const char *stem = s->stems[i % s->count], *suffix = i < s->count ? "" : fullbright;
        const size_t prefix = measure_prefix(stem);
        char own[2 * STEM_SIZE], other[2 * STEM_SIZE];
        snprintf(own, sizeof own, "%s%s", stem, suffix);
        snprintf(other, sizeof other, "%s%s%s", prefix ? "" : "textures/", stem + prefix, suffix);
        entry = find_stem(context, mount, own, endings, is_anywhere);
        entry = entry ? entry : find_stem(context, mount, other, endings, is_anywhere);
    }
    return entry;
}

static kerf_found_file locate(kerf_context *context, kerf_search_path *search, const char *name,
                              const char *const *endings, bool is_anywhere)
{
    spellings s;
    if (!kerf_name_stays_inside(name)) {
        return (kerf_found_file){0};
    }
    spell(name, &s);
    for (uint32_t i = 0; i < search->mounts.count; i++) {
        kerf_mount *mount = &search->mounts.items[i];
        const uint32_t entry = find_spellings(context, mount, &s, endings, is_anywhere);
        if (entry) {
            return (kerf_found_file){mount, entry};
        }
    }
    return (kerf_found_file){0};
}

kerf_found_file kerf_locate_stem(kerf_context *context, kerf_mount *mount, const char *stem)
{
    const uint32_t entry = find_stem(context, mount, stem, image_endings, false);
    return (kerf_found_file){entry ? mount : NULL, entry};
}

kerf_found_file kerf_locate_image(kerf_context *context, kerf_search_path *search, const char *name)
{
    const kerf_found_file file = locate(context, search, name, image_endings, false);
    return file.mount ? file : locate(context, search, name, image_endings, true);
}

kerf_found_file kerf_locate_indexed(kerf_context *context, kerf_search_path *search,
                                    const char *name)
{
    return locate(context, search, name, indexed_endings, false);
}

void kerf_restore_wad_name(char *stem)
{
    size_t length = strlen(stem);
    if (length > strlen(fullbright) &&
        kerf_text_matches(stem + length - strlen(fullbright), fullbright)) {
        length -= strlen(fullbright);
        stem[length] = '\0';
    }
    for (size_t i = 0; i < KERF_COUNT_OF(signs); i++) {
        const size_t written = strlen(signs[i].written);
        if (written > 0 && kerf_text_same(stem, signs[i].written, written)) {
            stem[0] = signs[i].sign;
            memmove(stem + 1, stem + written, length - written + 1);
            return;
        }
    }
}
