#include "level/editing/texel_density.h"

#include "base/assert.h"
#include "base/vector.h"
#include "csg/inspect.h"
#include "csg/shapes/mapping.h"
#include "level/document/item_solid.h"
#include "level/images/image.h"

#include <stdlib.h>

/* What carrying a mapping between frames may change a number by, as a share of it. */
#define CARRYING_NOISE 1e-9

/* From each of the six directions, one ray goes through the brush's centre and four around that. */
enum { DIRECTIONS = 6, RAYS_EACH_WAY = 5 };

/* ---- Measuring ---- */

typedef struct sample {
    kerf_texel_density density;
    bool has_same_material;
} sample;

typedef struct survey {
    kerf_world *world;
    uint32_t material; /* of the new brush */
    sample samples[DIRECTIONS * RAYS_EACH_WAY];
    uint32_t count;
    bool has_failed;
} survey;

/* The geometric mean of its two scales, without the noise that a turn leaves in them. */
static kerf_texel_density density_of(const kerf_side *side)
{
    double across[3];
    cross3(across, side->u, side->v);
    double exact = sqrt(length3(across)), rounded = (float)exact;
    return (kerf_texel_density){fabs(rounded - exact) < CARRYING_NOISE * exact ? rounded : exact,
                                side->material & KERF_MATERIAL_TEXELS};
}

static void take_sample(survey *s, kerf_brush brush, uint32_t side)
{
    KERF_ASSERT(s->count < KERF_COUNT_OF(s->samples));
    kerf_brush_desc desc = {0};
    kerf_brush_describe(s->world, brush, &desc);
    if (desc.shape == KERF_MODEL) {
        return; /* its side is no one plane, and has no one density */
    }
    const kerf_side shown = kerf_world_side(s->world, brush, side);
    const kerf_texel_density density = density_of(&shown);
    if (!(shown.material & KERF_MATERIAL_HIDDEN) && isnormal(density.per_unit)) {
        s->samples[s->count++] = (sample){density, kerf_material_index(shown.material) ==
                                                       kerf_material_index(s->material)};
    }
}

static void cast(survey *s, const double from[3], const double to[3])
{
    kerf_hit hit;
    kerf_status status = kerf_world_cast_ray(s->world, from, to, &hit);
    s->has_failed |= status == KERF_NO_MEMORY;
    if (status == KERF_OK && !kerf_brush_is_none(hit.brush)) {
        take_sample(s, hit.brush, hit.side);
    }
}

/* Rays cross the brush's bounds and a little more, and so meet what it cuts or stands on. */
static void sample_through(survey *s, const double centre[3], const double size[3])
{
    static const double offsets[RAYS_EACH_WAY][2] = {
        {0, 0}, {-0.3, -0.3}, {-0.3, 0.3}, {0.3, -0.3}, {0.3, 0.3}};
    for (int i = 0; i < DIRECTIONS * RAYS_EACH_WAY; i++) {
        int axis = i % 3;
        double from[3], to[3], reach = (i % DIRECTIONS < 3 ? 0.6 : -0.6) * size[axis];
        for (int k = 0; k < 2; k++) {
            int other = (axis + 1 + k) % 3;
            from[other] = to[other] = centre[other] + offsets[i / DIRECTIONS][k] * size[other];
        }
        from[axis] = centre[axis] - reach;
        to[axis] = centre[axis] + reach;
        cast(s, from, to);
    }
}

/* For a brush that meets nothing: the floor, ceiling and walls around it, however far. */
static void sample_around(survey *s, const double centre[3], double range)
{
    for (int i = 0; i < DIRECTIONS; i++) {
        double to[3] = {centre[0], centre[1], centre[2]};
        to[i % 3] = i < 3 ? range : -range;
        cast(s, centre, to);
    }
}

/* For one that is outside the level: the first drawn side that there is. */
static void sample_anywhere(survey *s)
{
    for (kerf_brush brush = kerf_brush_first(s->world, (kerf_brush){0});
         s->count == 0 && !kerf_brush_is_none(brush); brush = kerf_brush_next(s->world, brush)) {
        kerf_brush_desc desc = {0};
        kerf_brush_describe(s->world, brush, &desc);
        for (uint32_t side = 0; s->count == 0 && side < desc.side_count; side++) {
            take_sample(s, brush, side);
        }
    }
}

static double texels_per_unit(const sample *of)
{
    return of->density.per_unit * (of->density.is_in_texels ? 1 : KERF_DEFAULT_IMAGE_SIZE);
}

/* Those of the same material come first, and each kind is in order of density. */
static int compare_samples(const void *left, const void *right)
{
    const sample *a = left, *b = right;
    if (a->has_same_material != b->has_same_material) {
        return a->has_same_material ? -1 : 1;
    }
    double difference = texels_per_unit(a) - texels_per_unit(b);
    return difference != 0 ? (difference > 0) - (difference < 0)
                           : a->density.is_in_texels - b->density.is_in_texels;
}

/* The median, so that one stretched sign or trim does not decide. */
static kerf_texel_density median_of(survey *s)
{
    KERF_ASSERT(s->count > 0);
    qsort(s->samples, s->count, sizeof *s->samples, compare_samples);
    uint32_t count = 1;
    while (count < s->count &&
           s->samples[count].has_same_material == s->samples[0].has_same_material) {
        count++;
    }
    return s->samples[count / 2].density;
}

static void sample_neighbours(survey *s, const kerf_box *box)
{
    double grid = kerf_world_grid(s->world), centre[3], size[3];
    for (int k = 0; k < 3; k++) {
        centre[k] = kerf_box_middle(box, k) / grid;
        size[k] = (double)kerf_box_extent(box, k) / grid;
    }
    sample_through(s, centre, size);
    if (s->count == 0) {
        sample_around(s, centre, KERF_RANGE / grid);
    }
    sample_anywhere(s);
}

/* ---- Projecting ---- */

static kerf_side projection_of(const kerf_brush_desc *desc, const kerf_item *parent,
                               const kerf_plane *face, double per_unit)
{
    kerf_side side = kerf_default_mapping(face, kerf_is_seen_from_inside(desc, parent));
    for (int k = 0; k < 3; k++) {
        side.u[k] *= per_unit;
        side.v[k] *= per_unit;
    }
    kerf_mapping_from_world(desc, parent, &side);
    return side;
}

static bool project(const kerf_allocator *allocator, const kerf_solid *solid,
                    kerf_texel_density density, const kerf_item *parent, kerf_brush_desc *desc,
                    kerf_side_array *sides)
{
    KERF_ASSERT(!desc->sides || desc->sides != sides->items);
    if (density.per_unit == 1 && !density.is_in_texels &&
        !(desc->material & KERF_MATERIAL_TEXELS)) {
        return true; /* that is the default already */
    }
    if (!KERF_RESERVE(allocator, sides, solid->face_count)) {
        return false;
    }
    sides->count = solid->face_count;
    for (uint32_t i = 0; i < solid->face_count; i++) {
        if (kerf_has_mapping(desc, i)) {
            sides->items[i] = desc->sides[i];
        } else {
            sides->items[i] = projection_of(desc, parent, &solid->planes[i], density.per_unit);
            sides->items[i].material =
                (kerf_side_material(desc, i) & ~(uint32_t)KERF_MATERIAL_TEXELS) |
                (density.is_in_texels ? KERF_MATERIAL_TEXELS : 0);
        }
    }
    desc->sides = sides->items;
    desc->side_count = sides->count;
    return true;
}

bool kerf_project_sides(kerf_context *context, const kerf_document *document,
                        const kerf_projection_site *site, kerf_brush_desc *desc,
                        kerf_side_array *sides)
{
    kerf_solid *solid;
    kerf_status status =
        kerf_solid_in_world(context->allocator, document->grid, desc, site->parent, &solid);
    if (status != KERF_OK) {
        return kerf_allocated(context, status != KERF_NO_MEMORY);
    }
    survey s = {site->neighbours, .material = kerf_side_material(desc, 0)};
    if (site->neighbours) {
        sample_neighbours(&s, &solid->box);
    }
    const kerf_texel_density usual = {1, document->is_map};
    const kerf_texel_density density = s.count > 0                   ? median_of(&s)
                                       : site->density.per_unit != 0 ? site->density
                                                                     : usual;
    bool ok =
        !s.has_failed && project(context->allocator, solid, density, site->parent, desc, sides);
    kerf_solid_unshare(context->allocator, solid);
    return kerf_allocated(context, ok);
}

static bool is_same_function(const double a[4], const double b[4])
{
    bool is_same = true;
    for (int k = 0; k < 4; k++) {
        is_same &= fabs(a[k] - b[k]) <= CARRYING_NOISE * (fabs(a[k]) + length3(a));
    }
    return is_same;
}

bool kerf_find_projected_density(kerf_context *context, uint32_t grid, const kerf_item *brush,
                                 kerf_texel_density *density)
{
    const kerf_brush_desc *desc = &brush->desc;
    kerf_solid *solid;
    *density = (kerf_texel_density){0};
    if (!kerf_has_mapping(desc, 0)) {
        return true;
    }
    kerf_status status = kerf_solid_in_world(context->allocator, grid, desc, brush->parent, &solid);
    if (status != KERF_OK) {
        return kerf_allocated(context, status != KERF_NO_MEMORY);
    }
    const kerf_side first = kerf_side_in_world(desc, brush->parent, solid, 0);
    const kerf_texel_density found = density_of(&first);
    bool is_projected = desc->side_count == solid->face_count;
    for (uint32_t i = 0; is_projected && i < desc->side_count; i++) {
        const kerf_side wanted =
            projection_of(desc, brush->parent, &solid->planes[i], found.per_unit);
        is_projected = is_same_function(desc->sides[i].u, wanted.u) &&
                       is_same_function(desc->sides[i].v, wanted.v);
    }
    kerf_solid_unshare(context->allocator, solid);
    *density = is_projected ? found : *density;
    return true;
}
