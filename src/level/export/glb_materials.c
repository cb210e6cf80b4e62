#include "level/export/glb_materials.h"

#include <string.h>

static void put_texture(kerf_json_writer *json, const char *key, uint32_t image_number)
{
    kerf_json_open_object(json, key);
    kerf_json_put_number(json, "index", image_number);
    kerf_json_close_object(json);
}

static void put_material(kerf_json_writer *json, const kerf_asset_material *asset_material)
{
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND"};
    const kerf_material_source *source = asset_material->source;
    kerf_json_open_object(json, NULL);
    kerf_json_put_string(json, "name", asset_material->name);
    if (asset_material->look.mode != KERF_OPAQUE) {
        kerf_json_put_string(json, "alphaMode", modes[asset_material->look.mode]);
    }
    if (source->appearance && source->appearance->is_double_sided) {
        kerf_json_put_boolean(json, "doubleSided", true);
    }
    if (asset_material->has_normal_map) {
        put_texture(json, "normalTexture", source->map_numbers[KERF_NORMAL_MAP]);
    }
    if (source->maps[KERF_EMISSION_MAP].path) {
        put_texture(json, "emissiveTexture", source->map_numbers[KERF_EMISSION_MAP]);
        kerf_json_put_numbers(json, "emissiveFactor", (const double[3]){1, 1, 1}, 3);
    }
    kerf_json_open_object(json, "pbrMetallicRoughness");
    kerf_json_put_number(json, "metallicFactor", 0);
    double colour[4] = {1, 1, 1, asset_material->look.opacity};
    if (source->image.path) {
        put_texture(json, "baseColorTexture", source->image_number);
    }
    if (source->maps[KERF_ROUGHNESS_MAP].path) {
        put_texture(json, "metallicRoughnessTexture", source->map_numbers[KERF_ROUGHNESS_MAP]);
    }
    bool is_white = true;
    for (int k = 0; k < 3; k++) {
        is_white &= asset_material->colour[k] == 1;
        colour[k] = asset_material->colour[k];
    }
    if (!is_white || asset_material->look.opacity < 1) {
        kerf_json_put_numbers(json, "baseColorFactor", colour, 4);
    }
    kerf_json_close_object(json);
    if (*source->name && strcmp(source->name, asset_material->name) != 0) {
        kerf_json_open_object(json, "extras");
        kerf_json_put_string(json, "material", source->name);
        kerf_json_close_object(json);
    }
    kerf_json_close_object(json);
}

static void put_images(kerf_json_writer *json, const kerf_asset *asset, uint32_t view)
{
    kerf_json_open_array(json, "textures");
    for (uint32_t i = 0; i < asset->images.count; i++) {
        kerf_json_open_object(json, NULL);
        kerf_json_put_number(json, "source", i);
        kerf_json_close_object(json);
    }
    kerf_json_close_array(json);
    kerf_json_open_array(json, "images");
    for (uint32_t i = 0; i < asset->images.count; i++) {
        kerf_json_open_object(json, NULL);
        kerf_json_put_number(json, "bufferView", view++);
        kerf_json_put_string(json, "mimeType", asset->images.items[i]->media_type);
        kerf_json_close_object(json);
    }
    kerf_json_close_array(json);
}

void kerf_glb_put_materials(kerf_json_writer *json, const kerf_asset *asset, uint32_t first_view)
{
    kerf_json_open_array(json, "materials");
    for (uint32_t i = 0; i < asset->materials.count; i++) {
        put_material(json, &asset->materials.items[i]);
    }
    kerf_json_close_array(json);
    if (asset->images.count > 0) {
        put_images(json, asset, first_view);
    }
}
