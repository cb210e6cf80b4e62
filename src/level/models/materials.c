#include "level/models/materials.h"

#include "level/images/image.h"
#include "level/models/paths.h"

#include <assimp/scene.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What Assimp gives an OBJ's material that no library defines. */
#define UNDEFINED_GREY 0.6f

enum { OWN_NAME_BYTES = 100 };

/* ---- Images ---- */

/* Exporters often write a path of the artist's machine, so the model's folder is tried too. */
static bool read_external(kerf_model_files *files, const char *name, char path[KERF_PATH_SIZE],
                          kerf_bytes *bytes)
{
    const char *leaf = name + strlen(name);
    while (leaf > name && !strchr("/\\", leaf[-1])) {
        leaf--;
    }
    const char *const names[] = {name, leaf};
    for (size_t i = 0; !bytes->items && i < KERF_COUNT_OF(names); i++) {
        if (kerf_path_beside(files->context, files->path, names[i], path) &&
            !kerf_model_files_read(files, path, bytes)) {
            return false;
        }
    }
    return true;
}

/* The appearance borrows the bytes, and `path`. */
static bool find_image(kerf_model_files *files, const struct aiScene *scene,
                       const struct aiMaterial *from, char path[KERF_PATH_SIZE],
                       kerf_appearance *appearance)
{
    kerf_context *context = files->context;
    struct aiString name;
    kerf_bytes bytes = {0};
    if (files->assimp.aiGetMaterialString(from, _AI_MATKEY_TEXTURE_BASE, aiTextureType_DIFFUSE, 0,
                                          &name) != aiReturn_SUCCESS) {
        return true;
    }
    unsigned long number = name.data[0] == '*' ? strtoul(name.data + 1, NULL, 10) : UINT32_MAX;
    bool is_embedded = number < scene->mNumTextures && scene->mTextures[number]->mHeight == 0;
    if (!is_embedded && kerf_path_is_gltf(files->path)) {
        kerf_decode_uri(name.data);
    }
    if (is_embedded) {
        const struct aiTexture *texture = scene->mTextures[number];
        bytes = (kerf_bytes){(char *)texture->pcData, .count = texture->mWidth};
        snprintf(path, KERF_PATH_SIZE, "%s", files->path);
    } else if (!read_external(files, name.data, path, &bytes)) {
        return false;
    }
    if (!bytes.items || !kerf_is_image(&bytes, path)) {
        kerf_context_warn(context, 0, "%s \"%.256s\" %s, so its faces get a plain colour",
                          is_embedded ? "the embedded image" : "the image", name.data,
                          bytes.items ? "is no PNG, TGA or JPEG" : "is missing");
        return true;
    }
    appearance->image = bytes;
    appearance->path = path;
    appearance->is_embedded = is_embedded;
    return true;
}

/* ---- Colours ---- */

static void read_colour(const kerf_assimp *assimp, const struct aiMaterial *from,
                        kerf_appearance *appearance)
{
    struct aiColor4D colour = {1, 1, 1, 1};
    int is_double_sided = 0;
    assimp->aiGetMaterialColor(from, AI_MATKEY_COLOR_DIFFUSE, &colour);
    assimp->aiGetMaterialIntegerArray(from, AI_MATKEY_TWOSIDED, &is_double_sided, NULL);
    const float given[3] = {colour.r, colour.g, colour.b};
    for (int k = 0; k < 3; k++) {
        appearance->colour[k] = fminf(fmaxf(given[k], 0), 1);
    }
    appearance->is_double_sided = is_double_sided != 0;
}

static uint32_t transparency_of(const kerf_assimp *assimp, const struct aiMaterial *from)
{
    struct aiString text;
    float opacity = 1;
    assimp->aiGetMaterialFloatArray(from, AI_MATKEY_OPACITY, &opacity, NULL);
    uint32_t blended = opacity < 0.42f   ? KERF_MATERIAL_TRANS33
                       : opacity < 0.58f ? KERF_MATERIAL_TRANS33 | KERF_MATERIAL_TRANS66
                       : opacity < 0.92f ? KERF_MATERIAL_TRANS66
                                         : 0;
    if (assimp->aiGetMaterialString(from, "$mat.gltf.alphaMode", 0, 0, &text) != aiReturn_SUCCESS) {
        bool has_mask = assimp->aiGetMaterialTextureCount(from, aiTextureType_OPACITY) > 0;
        /* Some exporters write "Tr 1" for an opaque material, which reads as wholly clear. */
        return has_mask ? KERF_MATERIAL_MASKED : opacity > 0 ? blended : 0;
    }
    if (strcmp(text.data, "BLEND") == 0) {
        bool has_image = assimp->aiGetMaterialTextureCount(from, aiTextureType_DIFFUSE) > 0;
        return blended || !has_image ? blended : KERF_MATERIAL_BLENDED;
    }
    return strcmp(text.data, "MASK") == 0 ? KERF_MATERIAL_MASKED : 0;
}

/* ---- Names ---- */

static uint32_t hash_of(const kerf_appearance *appearance)
{
    char text[64];
    const float *colour = appearance->colour;
    int length = snprintf(text, sizeof text, "%ld %ld %ld %d", lround(colour[0] * 65535.0),
                          lround(colour[1] * 65535.0), lround(colour[2] * 65535.0),
                          appearance->is_double_sided);
    uint64_t hash = kerf_hash_bytes(0, appearance->image.items, appearance->image.count);
    return (uint32_t)kerf_hash_bytes(hash, text, (size_t)length);
}

/* With no appearance it keeps its plain name, by which a folder of textures can dress it. */
static bool add_material(kerf_context *context, kerf_materials *materials, const char *own_name,
                         kerf_appearance *appearance, uint32_t *material)
{
    char cut[OWN_NAME_BYTES + 1], name[KERF_MAX_NAME_BYTES + 1];
    kerf_buffer text = {.allocator = context->allocator};
    snprintf(cut, sizeof cut, "%.*s", OWN_NAME_BYTES, own_name);
    kerf_buffer_add_utf8(&text, cut);
    kerf_buffer_add(&text, "", 1);
    bool ok = kerf_allocated(context, !text.failed);
    if (ok && appearance) {
        appearance->name = text.bytes.items;
        snprintf(name, sizeof name, "model/%.200s@%08x", appearance->name, hash_of(appearance));
        ok = kerf_materials_add(context, materials, name, 0, material) &&
             kerf_materials_set_appearance(context, materials, *material, appearance);
    } else if (ok) {
        ok = kerf_materials_add(context, materials, text.bytes.items, 0, material);
    }
    kerf_buffer_release(&text);
    return ok;
}

bool kerf_import_material(kerf_model_files *files, const struct aiScene *scene, uint32_t index,
                          kerf_materials *materials, uint32_t *material)
{
    kerf_context *context = files->context;
    bool is_obj = kerf_text_matches(files->path, "%.obj");
    *material = 0;
    /* Assimp appends a default material to a glTF's, and makes one up for an STL. */
    if (kerf_text_matches(files->path, "%.stl") ||
        (uint64_t)index + !is_obj >= scene->mNumMaterials) {
        return true;
    }
    const struct aiMaterial *from = scene->mMaterials[index];
    struct aiString name = {0};
    kerf_appearance appearance = {0};
    char path[KERF_PATH_SIZE], resolved[KERF_PATH_SIZE];
    files->assimp.aiGetMaterialString(from, AI_MATKEY_NAME, &name);
    read_colour(&files->assimp, from, &appearance);
    if (!find_image(files, scene, from, path, &appearance)) {
        return false;
    }
    if (appearance.path && !context->options->read_file && kerf_file_resolve(path, resolved) == 0) {
        appearance.path = resolved;
    }
    bool is_undefined = is_obj && !appearance.path;
    for (int k = 0; k < 3; k++) {
        is_undefined &= appearance.colour[k] == UNDEFINED_GREY;
        /* Beside an image, exporters write any Kd, even black. */
        appearance.colour[k] = is_obj && appearance.path ? 1 : appearance.colour[k];
    }
    if (is_undefined && strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0) {
        return true;
    }
    bool ok =
        add_material(context, materials, name.data, is_undefined ? NULL : &appearance, material);
    *material |= transparency_of(&files->assimp, from);
    return ok;
}
