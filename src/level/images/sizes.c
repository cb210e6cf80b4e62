#include "level/images/sizes.h"

void kerf_image_sizes_release(const kerf_allocator *allocator, kerf_image_sizes *sizes)
{
    for (uint32_t i = 0; i < sizes->images.count; i++) {
        kerf_image_release(allocator, &sizes->images.items[i]);
    }
    KERF_RELEASE(allocator, &sizes->images);
}

static const kerf_image *image_of(kerf_context *context, kerf_image_sizes *sizes, uint32_t material)
{
    uint32_t index = kerf_material_index(material);
    while (sizes->images.count <= index) {
        if (!kerf_allocated(context,
                            KERF_PUSH(context->allocator, &sizes->images, (kerf_image){0}))) {
            return NULL;
        }
    }
    kerf_image *image = &sizes->images.items[index];
    if (image->size[0] > 0) {
        return image;
    }
    /* A missing image is for a mesh's writer to warn of. */
    const kerf_level_options quiet = kerf_quiet_options(context);
    kerf_context inner = kerf_context_begin(&quiet, context->file, context->error);
    bool ok = kerf_image_find(&inner, sizes->materials, sizes->textures,
                              kerf_materials_get(sizes->materials, material).name, false, image);
    context->status = inner.status;
    KERF_RELEASE(context->allocator, &image->bytes);
    return ok ? image : NULL;
}

bool kerf_convert_mapping(kerf_context *context, kerf_image_sizes *sizes, bool to_texels,
                          kerf_side *side)
{
    if (to_texels == ((side->material & KERF_MATERIAL_TEXELS) != 0)) {
        return true;
    }
    const kerf_image *image = image_of(context, sizes, side->material);
    for (int k = 0; image && k < 4; k++) {
        side->u[k] = to_texels ? side->u[k] * image->size[0] : side->u[k] / image->size[0];
        side->v[k] = to_texels ? side->v[k] * image->size[1] : side->v[k] / image->size[1];
    }
    side->material ^= KERF_MATERIAL_TEXELS;
    return image != NULL;
}
