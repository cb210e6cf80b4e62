#include "level/export/glb_materials.h"

#include <string.h>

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
    kerf_json_open_object(json, "pbrMetallicRoughness");
    kerf_json_put_number(json, "metallicFactor", 0);
    double colour[4] = {1, 1, 1, asset_material->look.opacity};
    if (source->image.path) {
        kerf_json_open_object(json, "baseColorTexture");
        kerf_json_put_number(json, "index", source->image_number);
        kerf_json_close_object(json);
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
    for (uint32_t i = 0; i < asset->image_count; i++) {
        kerf_json_open_object(json, NULL);
        kerf_json_put_number(json, "source", i);
        kerf_json_close_object(json);
    }
    kerf_json_close_array(json);
    kerf_json_open_array(json, "images");
    for (uint32_t i = 0; i < asset->materials.count; i++) {
        const kerf_image *image = kerf_asset_material_new_image(&asset->materials.items[i]);
        if (image) {
            kerf_json_open_object(json, NULL);
            kerf_json_put_number(json, "bufferView", view++);
            kerf_json_put_string(json, "mimeType", image->media_type);
            kerf_json_close_object(json);
        }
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
    if (asset->image_count > 0) {
        put_images(json, asset, first_view);
    }
}
