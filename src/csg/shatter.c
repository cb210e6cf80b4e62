/* The public calls that break a body. Its box is divided into convex cells, and each piece is the
 * body intersected with one of them. A cell's sides show where they pass through the solid, and
 * have the inside material. */
#include "csg/bodies.h"
#include "csg/body/voronoi.h"
#include "csg/state.h"

/* The body is strictly inside it. The bounds are exactly rounded, so it is the same everywhere. */
static kerf_box box_around(const kerf_body *body)
{
    kerf_float_box bounds = {0};
    memcpy(bounds.low, body->low, sizeof body->low);
    memcpy(bounds.high, body->high, sizeof body->high);
    kerf_box box = kerf_box_grown((kerf_box){{0}, {0}}, KERF_RANGE - 2);
    const kerf_box own = kerf_box_grown(kerf_box_unrounded(&bounds, body->world->brushes.grid), 1);
    kerf_box_confine(&box, &own);
    return box;
}

/* `has_cell` is false if memory ran out while the selector was filled. */
static kerf_status finish_piece(kerf_body_draft *draft, bool has_cell, const kerf_inside *inside,
                                kerf_body **piece)
{
    const kerf_brush_desc like = {.material = inside->material};
    const bool has_density = inside->density[0] != 0 || inside->density[1] != 0;
    const kerf_status status =
        has_cell ? kerf_body_select(draft, like, has_density ? inside->density : NULL)
                 : KERF_NO_MEMORY;
    return kerf_body_finish(draft, status, piece);
}

/* Hands the pieces over if all were made, and otherwise destroys them. */
static void hand_over(kerf_status status, kerf_body **pieces, uint32_t count, kerf_body **to)
{
    for (uint32_t i = 0; i < count; i++) {
        if (status == KERF_OK) {
            to[i] = pieces[i];
        } else {
            kerf_body_destroy(pieces[i]);
        }
    }
}

/* A plane and its reverse snap to each other's reverse, so any plane will do. */
static kerf_status split(kerf_body *body, const double plane[4], const kerf_inside *inside,
                         kerf_body *halves[2])
{
    const kerf_inside given = inside ? *inside : (kerf_inside){0};
    if (!body || !plane || !halves) {
        return KERF_BAD_ARGUMENT;
    }
    if (!kerf_all_finite(plane, 4) || !kerf_all_finite(given.density, 2)) {
        return KERF_NOT_FINITE;
    }
    const double reverse[4] = {-plane[0], -plane[1], -plane[2], -plane[3]};
    kerf_bound_side sides[2];
    kerf_body *pieces[2] = {NULL, NULL};
    kerf_status status = KERF_OK;
    for (int i = 0; i < 2 && status == KERF_OK; i++) {
        status = kerf_side_of_values(i ? reverse : plane, body->world->brushes.grid, &sides[i]);
    }
    status = status == KERF_OK ? kerf_body_refresh(body, NULL) : status;
    for (int i = 0; i < 2 && status == KERF_OK; i++) {
        KERF_ASSERT(kerf_plane_match(&sides[0].plane, &sides[1].plane) < 0);
        const kerf_box box = box_around(body);
        kerf_body_draft draft = kerf_body_start(body->world);
        const bool has_cell = kerf_bound_start(&draft.selector, &box) &&
                              kerf_bound_add(&draft.selector, &sides[i]) &&
                              kerf_bound_close(&draft.selector);
        status = finish_piece(&draft, has_cell, &given, &pieces[i]);
    }
    hand_over(status, pieces, 2, halves);
    return status;
}

kerf_status kerf_body_split(kerf_body *body, const double plane[4], const kerf_inside *inside,
                            kerf_body *halves[2])
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, split(body, plane, inside, halves));
}

static kerf_status check_options(const kerf_shatter_options *options)
{
    if (!kerf_all_finite(options->impact, 3) || !isfinite(options->radius) ||
        !kerf_all_finite(options->inside.density, 2)) {
        return KERF_NOT_FINITE;
    }
    return options->count > KERF_MAX_SHARDS ? KERF_TOO_LARGE
           : options->radius < 0            ? KERF_BAD_ARGUMENT
                                            : KERF_OK;
}

static kerf_status contains(void *world, const double point[3], bool *is_solid)
{
    return kerf_world_contains(world, point, is_solid);
}

static kerf_status shatter(kerf_body *body, const kerf_shatter_options *options, kerf_body **shards,
                           uint32_t *count)
{
    kerf_shatter_options given = options ? *options : (kerf_shatter_options){0};
    given.count = given.count ? given.count : KERF_DEFAULT_SHARDS;
    kerf_status status = body && shards && count ? check_options(&given) : KERF_BAD_ARGUMENT;
    status = status == KERF_OK ? kerf_body_refresh(body, NULL) : status;
    if (status != KERF_OK) {
        return status;
    }
    const kerf_box box = box_around(body);
    kerf_sites sites;
    kerf_body *pieces[KERF_MAX_SHARDS];
    uint32_t made = 0;
    status = kerf_scatter_sites(&box, body->world->brushes.grid,
                                (kerf_solid_test){contains, body->world}, &given, &sites);
    for (uint32_t i = 0; i < sites.count && status == KERF_OK; i++) {
        kerf_body_draft draft = kerf_body_start(body->world);
        const bool has_cell = kerf_add_cell(&draft.selector, &sites, i);
        status = finish_piece(&draft, has_cell, &given.inside, &pieces[made]);
        made += pieces[made] != NULL;
    }
    hand_over(status, pieces, made, shards);
    if (status == KERF_OK) {
        *count = made;
    }
    return status;
}

kerf_status kerf_body_shatter(kerf_body *body, const kerf_shatter_options *options,
                              kerf_body **shards, uint32_t *count)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, shatter(body, options, shards, count));
}
