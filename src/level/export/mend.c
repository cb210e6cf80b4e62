/* The kernel's mesh is exact, but the corners of a sliver may round onto one line, or past it. This
 * is the usual removal of needles and caps by edge collapses and edge flips (moves.h), guided by a
 * search (search.h) that keeps a series of moves only if it lowers the total weight of the flaws.
 *
 * That weight is a whole number, each search is bounded, and so is the number of rounds. So mending
 * always ends. It works in stages, and a later stage may move the surface further.
 *
 * One pass over the mesh finds the flaws. Only the stars around them are then loaded, and more as a
 * search reaches them. Each batch is sorted, so the result does not depend on the mesh's order. */
#include "level/export/mend.h"

#include "level/export/interpolate.h"
#include "level/export/order.h"
#include "level/export/search.h"
#include "text/lookup.h"

static const kerf_search_limits stages[] = {
    {.moves = 1, .steps = 1 << 20, .reach = 1},
    {.moves = 3, .steps = 10000, .reach = 1},
    {.moves = 3, .steps = 20000, .reach = 2},
    {.moves = 8, .steps = 40000, .reach = 4},
    {.moves = 3, .steps = 40000, .reach = 4, .may_pinch = true},
    {.moves = 8, .steps = 100000, .reach = 4, .may_pinch = true},
    {.moves = 4, .steps = 200000, .reach = 16, .may_pinch = true},
    {.moves = 32, .steps = 400000, .reach = 16, .may_pinch = true},
    {.moves = 6, .steps = 4000000, .reach = 16, .may_pinch = true},
    {.moves = 3, .steps = 400000, .reach = 64, .may_pinch = true},
    {.moves = 10, .steps = 1000000, .reach = 64, .may_pinch = true}};

/* A stage loads more stars at most this often. */
enum { MAX_ROUNDS = 12 };

/* Searches that fail are slow, so all of them together get only so many steps, and so many more for
 * each triangle of the mesh. */
enum { STEPS_FOR_ANY_MESH = 200000000, STEPS_PER_TRIANGLE = 5000 };

typedef struct mender {
    kerf_soup *soup;
    uint32_t first;
    const kerf_materials *materials;
    kerf_true_faces faces;
    kerf_stars stars;
    kerf_triangle_order batch;
    uint64_t last_step;
} mender;

/* ---- Loading ---- */

static bool describe(mender *m, uint32_t triangle, kerf_vertex corners[3],
                     kerf_triangle_shape *shape, kerf_true_face *face)
{
    kerf_soup_corners(m->soup, triangle, false, corners);
    *shape = kerf_shape_of_triangle(corners[0].position, corners[1].position, corners[2].position,
                                    m->stars.offset);
    return kerf_find_true_face(&m->faces, kerf_soup_face(m->soup, triangle), corners, shape, face);
}

static bool want_stars_if_flawed(mender *m, uint32_t sliver)
{
    kerf_vertex corners[3];
    kerf_triangle_shape shape;
    kerf_true_face face;
    if (!describe(m, sliver, corners, &shape, &face)) {
        return false;
    }
    for (int i = 0; i < 3 && kerf_flaw_of(&shape, &face) != KERF_SOUND; i++) {
        uint32_t point;
        if (!kerf_stars_point(&m->stars, corners[i].position, &point)) {
            return false;
        }
        m->stars.points.items[point].state = KERF_STAR_WANTED;
    }
    return true;
}

static bool find_flaws(mender *m)
{
    bool ok = true;
    for (uint32_t i = m->first; ok && i < m->soup->count; i++) {
        if (!kerf_soup_has(m->soup, i)) {
            continue;
        }
        m->last_step += STEPS_PER_TRIANGLE;
        float at[3][3];
        kerf_soup_positions(m->soup, i, at);
        const kerf_triangle_shape shape =
            kerf_shape_of_triangle(at[0], at[1], at[2], m->stars.offset);
        if (triangle_is_collapsed(at[0], at[1], at[2])) {
            kerf_soup_set_present(m->soup, i, false); /* its neighbours close the gap */
        } else if (kerf_is_sliver(&shape)) {
            ok = want_stars_if_flawed(m, i);
        }
    }
    return ok;
}

/* A Bloom filter with one hash, of the wanted points. It spares most corners a search. */
enum { FILTER_BITS = 16 };
typedef struct point_filter {
    uint8_t bytes[(1 << FILTER_BITS) / 8];
} point_filter;

static uint32_t filter_bit(const float at[3])
{
    uint32_t bits[3];
    memcpy(bits, at, sizeof bits);
    const uint64_t hash = bits[0] * 0x9e3779b97f4a7c15u + bits[1] * 0xc2b2ae3d27d4eb4fu +
                          bits[2] * 0x165667b19e3779f9u;
    return (uint32_t)(hash >> (64 - FILTER_BITS));
}

static bool is_wanted(const mender *m, const point_filter *filter, uint32_t triangle)
{
    float at[3][3];
    kerf_soup_positions(m->soup, triangle, at);
    for (int i = 0; i < 3; i++) {
        const uint32_t bit = filter_bit(at[i]);
        const uint32_t point = filter->bytes[bit / 8] >> bit % 8 & 1
                                   ? kerf_numbering_find(&m->stars.numbers, at[i])
                                   : KERF_NO_NUMBER;
        if (point != KERF_NO_NUMBER && m->stars.points.items[point].state == KERF_STAR_WANTED) {
            return true;
        }
    }
    return false;
}

/* It tells apart triangles that coincide. A material's number depends on what was loaded before,
 * but its name does not. */
static uint32_t key_of(const mender *m, uint32_t triangle)
{
    const kerf_triangle face = kerf_soup_face(m->soup, triangle);
    const char *name = kerf_materials_get(m->materials, face.material).name;
    const uint64_t seed =
        (uint64_t)face.side << 32 | (face.material & ~(uint32_t)KERF_MATERIAL_NAME);
    return (uint32_t)kerf_hash_bytes(seed, name, strlen(name));
}

/* Moves it from the soup to the stars. */
static bool load_triangle(mender *m, uint32_t source)
{
    kerf_vertex corners[3];
    kerf_triangle_shape shape;
    kerf_star_triangle loaded = {.source = source,
                                 .is_sheet = kerf_soup_face(m->soup, source).side & KERF_SHEET_SIDE,
                                 .is_original = true};
    bool ok = describe(m, source, corners, &shape, &loaded.face);
    for (int i = 0; ok && i < 3; i++) {
        ok = kerf_stars_point(&m->stars, corners[i].position, &loaded.points[i]);
    }
    kerf_soup_set_present(m->soup, source, false);
    return ok && kerf_stars_add(&m->stars, loaded);
}

static bool load_wanted_stars(mender *m)
{
    point_filter filter = {0};
    for (uint32_t i = 0; i < m->stars.points.count; i++) {
        const kerf_star_point *point = &m->stars.points.items[i];
        const uint32_t bit = filter_bit(point->at);
        filter.bytes[bit / 8] |= (uint8_t)((point->state == KERF_STAR_WANTED) << bit % 8);
    }
    bool ok = true;
    m->batch.count = 0;
    for (uint32_t i = m->first; ok && i < m->soup->count; i++) {
        ok = !kerf_soup_has(m->soup, i) || !is_wanted(m, &filter, i) ||
             KERF_PUSH(m->soup->allocator, &m->batch, (kerf_sorted_triangle){key_of(m, i), i});
    }
    for (uint32_t i = 0; i < m->stars.points.count; i++) {
        kerf_star_point *point = &m->stars.points.items[i];
        point->state = point->state == KERF_STAR_WANTED ? KERF_STAR_WHOLE : point->state;
    }
    kerf_sort_triangles(m->soup, false, m->batch.items, m->batch.count);
    for (uint32_t i = 0; ok && i < m->batch.count; i++) {
        ok = load_triangle(m, m->batch.items[i].triangle);
    }
    return ok;
}

/* ---- Mending ---- */

/* Searches from each flawed triangle, those that it makes on the way included. */
static bool run_round(mender *m, uint8_t stage, bool *waits)
{
    const kerf_search_limits *limits = &stages[stage];
    *waits = false;
    for (uint32_t i = 0; i < m->stars.triangles.count && m->stars.steps < m->last_step; i++) {
        const kerf_star_triangle *triangle = &m->stars.triangles.items[i];
        /* One that only leans is not worth a pinch. */
        if (triangle->is_removed || triangle->failed_stage > stage ||
            triangle->flaw < (limits->may_pinch ? KERF_FLIPPED : KERF_LEANING)) {
            continue;
        }
        const kerf_search_result result = kerf_search_moves(&m->stars, i, limits);
        if (result == KERF_SEARCH_NO_MEMORY) {
            return false;
        }
        *waits |= result == KERF_SEARCH_WAITS;
        if (result == KERF_SEARCH_FAILED) {
            m->stars.triangles.items[i].failed_stage = (uint8_t)(stage + 1);
        }
    }
    return true;
}

static bool run_stages(mender *m)
{
    bool ok = load_wanted_stars(m);
    for (size_t stage = 0; stage < KERF_COUNT_OF(stages); stage++) {
        bool waits = true;
        for (int round = 0; ok && waits && round < MAX_ROUNDS; round++) {
            ok = run_round(m, (uint8_t)stage, &waits) && (!waits || load_wanted_stars(m));
        }
    }
    return ok;
}

/* ---- Handing back ---- */

/* A triangle of the soup with the same surface as `made`. One that has a corner at the point is
 * best, because the new triangle then shares that vertex with the rest of its face. */
static uint32_t source_at(const mender *m, const kerf_star_triangle *made, uint32_t point)
{
    const kerf_triangle face = kerf_soup_face(m->soup, made->source);
    KERF_EACH_CORNER(corner, &m->stars, point)
    {
        const kerf_star_triangle *other = &m->stars.triangles.items[corner / 3];
        if (other->is_original) {
            const kerf_triangle other_face = kerf_soup_face(m->soup, other->source);
            if (other_face.brush.slot == face.brush.slot && other_face.side == face.side) {
                return other->source;
            }
        }
    }
    return made->source;
}

static bool add_to_soup(mender *m, const kerf_star_triangle *made)
{
    kerf_vertex own[3], other[3], corners[3];
    kerf_soup_corners(m->soup, made->source, false, own);
    for (int i = 0; i < 3; i++) {
        const float *at = m->stars.points.items[made->points[i]].at;
        const bool looks_further = made->face.is_convex_side && !same_point(own[0].position, at) &&
                                   !same_point(own[1].position, at) &&
                                   !same_point(own[2].position, at);
        if (looks_further) {
            kerf_soup_corners(m->soup, source_at(m, made, made->points[i]), false, other);
        }
        corners[i] = kerf_vertex_at(looks_further ? other : own, m->stars.offset, at);
    }
    return kerf_soup_add_triangle(m->soup, corners, kerf_soup_face(m->soup, made->source));
}

static bool hand_back(mender *m, uint32_t *flawed)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < m->stars.triangles.count; i++) {
        const kerf_star_triangle *triangle = &m->stars.triangles.items[i];
        if (triangle->is_removed) {
            continue;
        }
        *flawed += triangle->flaw >= KERF_FLIPPED;
        if (triangle->is_original) {
            kerf_soup_set_present(m->soup, triangle->source, true);
        } else {
            ok = add_to_soup(m, triangle);
        }
    }
    return ok;
}

bool kerf_mend(kerf_soup *soup, uint32_t first, const kerf_world *world,
               const kerf_materials *materials, uint32_t *flawed)
{
    const double *origin = soup->origin;
    const double offset =
        fmax(fabs(origin[0]), fmax(fabs(origin[1]), fabs(origin[2]))) * soup->scale;
    mender m = {soup,
                first,
                materials,
                kerf_true_faces_begin(soup->allocator, world),
                .stars = kerf_stars_begin(soup->allocator, offset),
                .last_step = STEPS_FOR_ANY_MESH};
    const bool ok =
        find_flaws(&m) && (m.stars.points.count == 0 || (run_stages(&m) && hand_back(&m, flawed)));
    kerf_true_faces_end(&m.faces);
    kerf_stars_end(&m.stars);
    KERF_RELEASE(soup->allocator, &m.batch);
    return ok;
}
