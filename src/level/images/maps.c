#include "level/images/maps.h"

#include "level/images/locate.h"

#include <stdio.h>
#include <string.h>

/* The best first. */
static const struct {
    const char *suffix;
    kerf_map_kind kind;
    kerf_conversion conversion;
} map_suffixes[] = {{"_normal", KERF_NORMAL_MAP, KERF_AS_IT_IS},
                    {"_normalgl", KERF_NORMAL_MAP, KERF_AS_IT_IS},
                    {"_norm", KERF_NORMAL_MAP, KERF_AS_IT_IS},
                    {"_nrm", KERF_NORMAL_MAP, KERF_AS_IT_IS},
                    {"_n", KERF_NORMAL_MAP, KERF_AS_IT_IS},
                    {"_normaldx", KERF_NORMAL_MAP, KERF_FLIP_GREEN},
                    {"_local", KERF_NORMAL_MAP, KERF_FLIP_GREEN},
                    {"_roughness", KERF_ROUGHNESS_MAP, KERF_GREY_TO_GREEN},
                    {"_rough", KERF_ROUGHNESS_MAP, KERF_GREY_TO_GREEN},
                    {"_emission", KERF_EMISSION_MAP, KERF_AS_IT_IS},
                    {"_emissive", KERF_EMISSION_MAP, KERF_AS_IT_IS},
                    {"_glow", KERF_EMISSION_MAP, KERF_AS_IT_IS},
                    {"_luma", KERF_EMISSION_MAP, KERF_AS_IT_IS}};

/* A map's suffix may take the place of one of these. The first is for an image that has none. */
static const char *const colour_suffixes[] = {"",           "_d",     "_diffuse", "_albedo",
                                              "_basecolor", "_color", "_fbr"};

/* The length of the stem without that suffix, or 0 if it has another. */
static int measure_without(const char *stem, const char *suffix)
{
    const size_t length = strlen(stem), suffix_length = strlen(suffix);
    return length > suffix_length && kerf_text_matches(stem + length - suffix_length, suffix)
               ? (int)(length - suffix_length)
               : 0;
}

static kerf_found_file locate_by_suffix(kerf_context *context, kerf_mount *mount, const char *stem,
                                        const char *suffix)
{
    char name[2 * KERF_ENTRY_NAME_SIZE + 16];
    kerf_found_file file = {0};
    for (size_t i = 0; !file.mount && i < KERF_COUNT_OF(colour_suffixes); i++) {
        const int length = measure_without(stem, colour_suffixes[i]);
        snprintf(name, sizeof name, "%.*s%s", length, stem, suffix);
        file = length > 0 ? kerf_locate_stem(context, mount, name) : file;
    }
    /* func_godot also looks in a folder that is named after the image. */
    snprintf(name, sizeof name, "%s/%s%s", stem, kerf_file_name(stem), suffix);
    return file.mount ? file : kerf_locate_stem(context, mount, name);
}

kerf_found_file kerf_locate_map(kerf_context *context, kerf_search_path *search,
                                kerf_found_file image, kerf_map_kind kind,
                                kerf_conversion *conversion)
{
    char stem[KERF_ENTRY_NAME_SIZE];
    const char *name = kerf_entry_at(image.mount, image.entry)->name;
    snprintf(stem, sizeof stem, "%.*s", (int)(strrchr(name, '.') - name), name);
    for (size_t i = 0; i < KERF_COUNT_OF(map_suffixes); i++) {
        /* A WAD cannot hold maps, so those of its textures are in the other mounts. */
        for (uint32_t k = 0; map_suffixes[i].kind == kind && k < search->mounts.count; k++) {
            kerf_mount *mount = &search->mounts.items[k];
            if (mount->kind == KERF_WAD_MOUNT ||
                (mount != image.mount && image.mount->kind != KERF_WAD_MOUNT)) {
                continue;
            }
            const kerf_found_file file =
                locate_by_suffix(context, mount, stem, map_suffixes[i].suffix);
            if (file.mount) {
                *conversion = map_suffixes[i].conversion;
                return file;
            }
        }
    }
    return (kerf_found_file){0};
}

bool kerf_is_map_of_another(kerf_context *context, kerf_mount *mount, const char *stem)
{
    for (size_t i = 0; i < KERF_COUNT_OF(map_suffixes); i++) {
        const int length = measure_without(stem, map_suffixes[i].suffix);
        for (size_t k = 0; length > 0 && k < KERF_COUNT_OF(colour_suffixes); k++) {
            char name[KERF_ENTRY_NAME_SIZE + 16];
            snprintf(name, sizeof name, "%.*s%s", length, stem, colour_suffixes[k]);
            if (kerf_locate_stem(context, mount, name).mount) {
                return true;
            }
        }
    }
    return false;
}
