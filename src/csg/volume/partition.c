/* Builds the leaves of a BSP tree, as boundary/slicer.c does in a plane. The model's triangles are
 * clipped to the piece. The piece is split by the plane of one of those polygons, or by an axial
 * plane while there are many, and the others are shared out. A leaf is solid or empty as the
 * triangle that split it last says, or else as a ray finds. */
#include "csg/volume/partition.h"

#include "csg/model/hierarchy.h"
#include "csg/model/winding.h"

enum { FEW_POLYGONS = 24, TRIED_POLYGONS = 6 };

typedef struct corner {
    kerf_point point;
    const kerf_plane *leaving; /* the plane of the edge to the next */
    int side;                  /* of the last plane that it was tested against */
} corner;

/* A convex part of a triangle. */
typedef struct polygon {
    const kerf_plane *plane;
    uint32_t triangle, count, capacity;
    corner corners[];
} polygon;

typedef enum fill { EMPTY, SOLID, UNKNOWN } fill;

typedef struct partition {
    kerf_splitter *splitter;
    const kerf_placement *placement;
    uint32_t *lists[2]; /* by fill */
} partition;

/* ---- Polygons ---- */

static void *take(kerf_splitter *s, size_t bytes)
{
    void *memory = kerf_pool_take(&s->pool, bytes);
    s->failed |= !memory;
    return memory;
}

static polygon *new_polygon(kerf_splitter *s, const kerf_plane *plane, uint32_t triangle,
                            uint32_t capacity)
{
    polygon *made = take(s, sizeof *made + capacity * sizeof(corner));
    if (made) {
        *made = (polygon){plane, triangle, 0, capacity};
    }
    return made;
}

static void free_polygon(kerf_splitter *s, polygon *gone)
{
    kerf_pool_give(&s->pool, gone, sizeof *gone + gone->capacity * sizeof(corner));
}

/* Sutherland-Hodgman clipping, once the corners know their sides. */
static polygon *part_on_side(kerf_splitter *s, const polygon *whole, const kerf_plane *plane,
                             int side)
{
    polygon *part = new_polygon(s, whole->plane, whole->triangle, whole->count + 1);
    for (uint32_t i = 0; part && i < whole->count; i++) {
        const corner *from = &whole->corners[i], *to = &whole->corners[(i + 1) % whole->count];
        if (from->side != -side) {
            part->corners[part->count] = *from;
            part->corners[part->count++].leaving =
                from->side == 0 && to->side == -side ? plane : from->leaving;
        }
        if (from->side * to->side < 0) {
            corner *added = &part->corners[part->count++];
            kerf_point_make(&added->point, whole->plane, from->leaving, plane);
            added->leaving = from->side == side ? plane : from->leaving;
        }
    }
    KERF_ASSERT(!part || (part->count >= 3 && part->count <= part->capacity));
    return part;
}

/* Uses a polygon up. `parts` gets what is strictly inside the plane and outside it, or NULL. */
static void split_polygon(kerf_splitter *s, polygon *whole, const kerf_plane *plane,
                          polygon *parts[2])
{
    bool has_side[3] = {false};
    for (uint32_t i = 0; i < whole->count && whole->plane != plane; i++) {
        whole->corners[i].side = kerf_point_side(&whole->corners[i].point, plane);
        has_side[whole->corners[i].side + 1] = true;
    }
    const bool is_cut = has_side[0] && has_side[2];
    parts[0] = is_cut ? part_on_side(s, whole, plane, -1) : has_side[0] ? whole : NULL;
    parts[1] = is_cut ? part_on_side(s, whole, plane, 1) : has_side[2] ? whole : NULL;
    if (parts[0] != whole && parts[1] != whole) {
        free_polygon(s, whole);
    }
}

static void push(kerf_splitter *s, polygon *item)
{
    s->failed |= item && !KERF_PUSH(s->pool.allocator, &s->polygons, item);
}

/* Lists in `cuts` the planes of a piece. `bounds` gets it in the model's steps. */
static void survey_piece(const partition *p, uint32_t index, kerf_bounds3 *bounds)
{
    kerf_splitter *s = p->splitter;
    const kerf_volume_piece *piece = &s->pieces.items[index];
    s->cuts.count = 0;
    for (uint32_t i = 0; i < piece->vertex_count; i++) {
        const kerf_point *point = &piece->vertices[i].point;
        double at[3];
        kerf_to_model(p->placement, point->at, at);
        kerf_bounds_include(bounds, at);
        for (int k = 0; k < 3; k++) {
            uint32_t seen = 0;
            while (seen < s->cuts.count && s->cuts.items[seen].pointer != point->planes[k]) {
                seen++;
            }
            s->failed |= seen == s->cuts.count &&
                         !KERF_PUSH(s->pool.allocator, &s->cuts,
                                    (kerf_keyed){.pointer = (void *)point->planes[k]});
        }
    }
}

/* Lists the part of a triangle that is strictly inside the planes in `cuts`. */
static void add_triangle(const partition *p, uint32_t triangle)
{
    kerf_splitter *s = p->splitter;
    kerf_derived_plane *planes = take(s, 4 * sizeof *planes);
    polygon *left = planes ? new_polygon(s, &planes->plane, triangle, 3) : NULL;
    if (!left) {
        return;
    }
    kerf_point corners[3];
    kerf_place_plane(p->placement, triangle, planes);
    kerf_span_triangle(planes, planes + 1, corners);
    for (; left->count < 3; left->count++) {
        left->corners[left->count] =
            (corner){corners[left->count], corners[left->count].planes[2], 0};
    }
    for (uint32_t i = 0; left && i < s->cuts.count; i++) {
        polygon *parts[2];
        split_polygon(s, left, s->cuts.items[i].pointer, parts);
        left = parts[0];
        if (parts[1]) {
            free_polygon(s, parts[1]);
        }
    }
    push(s, left);
    if (!left) {
        kerf_pool_give(&s->pool, planes, 4 * sizeof *planes);
    }
}

/* ---- Choosing a plane ---- */

/* How many polygons a plane clearly cuts. Only the number of pieces depends on this. */
static uint32_t count_cut(void *const *polygons, uint32_t count, const kerf_plane *plane)
{
    uint32_t cut = 0;
    for (uint32_t i = 0; i < count; i++) {
        const polygon *each = polygons[i];
        bool is_above = false, is_below = false;
        for (uint32_t j = 0; j < each->count; j++) {
            const double height = kerf_plane_height(plane, each->corners[j].point.at);
            is_above |= height > plane->size * KERF_ERROR_BOUND;
            is_below |= height < -plane->size * KERF_ERROR_BOUND;
        }
        cut += is_above && is_below;
    }
    return cut;
}

/* An axial plane through the middle of the polygons, or NULL if it would cut too many. */
static const kerf_plane *choose_wall(kerf_splitter *s, void *const *polygons, uint32_t count)
{
    kerf_box box = kerf_box_empty();
    for (uint32_t i = 0; i < count; i++) {
        const polygon *each = polygons[i];
        for (uint32_t j = 0; j < each->count; j++) {
            kerf_box_add_point(&box, each->corners[j].point.at, 0);
        }
    }
    const int axis = kerf_box_longest_axis(&box);
    const kerf_plane across = kerf_plane_across(axis, kerf_box_middle(&box, axis));
    const bool is_useful = kerf_box_extent(&box, axis) > 8 * KERF_BOX_ROOM &&
                           count_cut(polygons, count, &across) < count / 3;
    kerf_plane *wall = is_useful ? take(s, sizeof *wall) : NULL;
    return wall ? kerf_copy_plane(wall, &across, false) : NULL;
}

static const polygon *choose_polygon(void *const *polygons, uint32_t count)
{
    const polygon *best = NULL;
    for (uint32_t i = 0, least = UINT32_MAX; i < count && least > 0;
         i += count / TRIED_POLYGONS + 1) {
        const polygon *each = polygons[i];
        const uint32_t cut = count_cut(polygons, count, each->plane);
        best = cut < least ? each : best;
        least = KERF_MIN(least, cut);
    }
    return best;
}

/* ---- The tree ---- */

/* Shares out the polygons from `first` on. Afterwards those of the side that has more come first,
 * and the others start at the index that is returned. `*fewer` gets 1 if these are outside. */
static uint32_t share_out(kerf_splitter *s, uint32_t first, const kerf_plane *plane, int *fewer)
{
    const uint32_t end = s->polygons.count;
    uint32_t inner = first;
    for (uint32_t i = first; i < end; i++) {
        polygon *parts[2];
        split_polygon(s, s->polygons.items[i], plane, parts);
        s->polygons.items[inner] = parts[0];
        inner += parts[0] != NULL;
        push(s, parts[1]);
    }
    void **items = s->polygons.items;
    const uint32_t outer_count = s->polygons.count - end;
    memmove(items + inner, items + end, outer_count * sizeof *items);
    s->polygons.count = inner + outer_count;
    *fewer = outer_count <= inner - first;
    for (uint32_t i = first; !*fewer && i < inner; i++) {
        void *moved = items[i];
        items[i] = items[s->polygons.count - 1 - (i - first)];
        items[s->polygons.count - 1 - (i - first)] = moved;
    }
    return *fewer ? inner : first + outer_count;
}

/* The piece's polygons are those from `first` on, and are used up. */
static void divide(const partition *p, uint32_t piece, uint32_t first, fill known)
{
    kerf_splitter *s = p->splitter;
    const kerf_model *model = p->placement->model;
    for (uint32_t count; !s->failed && (count = s->polygons.count - first) > 0;) {
        void *const *polygons = s->polygons.items + first;
        const kerf_plane *wall = count > FEW_POLYGONS ? choose_wall(s, polygons, count) : NULL;
        const polygon *chosen = wall ? NULL : choose_polygon(polygons, count);
        const kerf_plane *plane = chosen ? chosen->plane : wall;
        fill fills[2] = {UNKNOWN, UNKNOWN};
        for (int i = 0; i < 2 && chosen && !kerf_triangle_is_crossed(model, chosen->triangle);
             i++) {
            fills[i] = (fill)kerf_is_solid_beside(model, chosen->triangle, i == 1);
        }
        uint32_t parts[2];
        int fewer;
        kerf_splitter_split(s, piece, plane, parts);
        KERF_ASSERT(s->failed || (parts[0] != KERF_NONE && parts[1] != KERF_NONE));
        const uint32_t middle = share_out(s, first, plane, &fewer);
        divide(p, parts[fewer], middle, fills[fewer]);
        s->polygons.count = middle;
        piece = parts[!fewer];
        known = fills[!fewer];
    }
    if (s->failed) {
        return;
    }
    const kerf_volume_piece *leaf = &s->pieces.items[piece];
    const kerf_probe probe = {&leaf->vertices->point, sizeof *leaf->vertices,
                              .count = leaf->vertex_count};
    known = known == UNKNOWN ? (fill)(kerf_winding_within(p->placement, &probe) > 0) : known;
    kerf_splitter_put(s, piece, p->lists[known]);
}

void kerf_partition(kerf_splitter *s, const kerf_placement *placement, uint32_t piece,
                    uint32_t *inside, uint32_t *outside)
{
    const partition p = {s, placement, {outside, inside}};
    kerf_bounds3 bounds = kerf_no_bounds();
    survey_piece(&p, piece, &bounds);
    const kerf_box box = kerf_box_of_bounds(&bounds, placement->slack);
    kerf_model_search search;
    kerf_search_start(&search, placement->model, &box, KERF_TRIANGLE_LEVEL);
    s->polygons.count = 0;
    for (uint32_t triangle; !s->failed && (triangle = kerf_search_next(&search)) != KERF_NONE;) {
        if (kerf_triangle_is_solid(placement->model, triangle)) {
            add_triangle(&p, triangle);
        }
    }
    divide(&p, piece, 0, UNKNOWN);
}
