/* Builds the leaves of a solid BSP tree, as boundary/slicer.c does in a plane.
 *
 * A node is split by the plane of one of its faces, which is called an autopartition, and the other
 * faces are shared out. A leaf is solid or empty as the face that split it last says. So there are
 * about as many solid leaves as concave faces, and hidden brushes add none.
 *
 * A face's plane also cuts other faces, however far away they are. So a crater is first fenced in
 * by the walls of its brush's box, and where faces are still many, an axial plane parts them.
 * Brushes are taken in their order, and so a new cut leaves the leaves around older ones as they
 * were.
 *
 * Every choice rests on exact tests of whole faces, which is why the leaves are history-free. */
#include "csg/volume/bsp.h"

#include <string.h>

enum {
    FEW_FACES = 24,   /* no more than this are never parted by an axial plane */
    MANY_FACES = 160, /* more than this always are if they can be, or the time would be quadratic */
    FENCED_FACES = 10, /* a brush that has fewer is not worth the leaves that a fence adds */
    TRIED_FACES = 6
};

/* Where some corners lie, as bits. */
enum { SOME_INSIDE = 1, SOME_OUTSIDE = 2, BOTH_SIDES = SOME_INSIDE | SOME_OUTSIDE };

/* ---- Polygons ---- */

static size_t polygon_bytes(uint32_t capacity)
{
    return sizeof(kerf_polygon) + capacity * sizeof(kerf_polygon_corner);
}

kerf_polygon *kerf_polygon_create(kerf_splitter *s, const kerf_plane *plane,
                                  const kerf_face_set *set, uint32_t capacity)
{
    kerf_polygon *made = plane && set ? kerf_splitter_take(s, polygon_bytes(capacity)) : NULL;
    if (made) {
        *made = (kerf_polygon){plane, set, 0, capacity};
    }
    return made;
}

static void free_polygon(kerf_splitter *s, kerf_polygon *gone)
{
    kerf_pool_give(&s->pool, gone, polygon_bytes(gone->capacity));
}

static uint32_t find_sides(kerf_polygon *polygon, const kerf_plane *plane)
{
    uint32_t sides = 0;
    for (uint32_t i = 0; i < polygon->count && polygon->plane != plane; i++) {
        const int side = polygon->corners[i].side =
            kerf_point_side(&polygon->corners[i].point, plane);
        sides |= (side < 0 ? SOME_INSIDE : 0u) | (side > 0 ? SOME_OUTSIDE : 0u);
    }
    return sides;
}

/* Sutherland-Hodgman clipping, once the corners know their sides. */
static kerf_polygon *part_on_side(kerf_splitter *s, const kerf_polygon *whole,
                                  const kerf_plane *plane, int side)
{
    kerf_polygon *part = kerf_polygon_create(s, whole->plane, whole->set, whole->count + 1);
    for (uint32_t i = 0; part && i < whole->count; i++) {
        const kerf_polygon_corner *from = &whole->corners[i];
        const kerf_polygon_corner *to = i + 1 < whole->count ? from + 1 : whole->corners;
        if (from->side != -side) {
            part->corners[part->count] = *from;
            part->corners[part->count++].leaving =
                from->side == 0 && to->side == -side ? plane : from->leaving;
        }
        if (from->side * to->side < 0) {
            kerf_polygon_corner *added = &part->corners[part->count++];
            kerf_point_make(&added->point, whole->plane, from->leaving, plane);
            added->leaving = from->side == side ? plane : from->leaving;
        }
    }
    KERF_ASSERT(!part || (part->count >= 3 && part->count <= part->capacity));
    return part;
}

/* Uses a polygon up. Returns what is strictly inside the plane, or NULL. `outside` gets the same
 * for the other side, unless it is NULL itself. */
static kerf_polygon *split_polygon(kerf_splitter *s, kerf_polygon *whole, const kerf_plane *plane,
                                   kerf_polygon **outside)
{
    const uint32_t sides = find_sides(whole, plane);
    if (outside) {
        *outside = sides == BOTH_SIDES     ? part_on_side(s, whole, plane, 1)
                   : sides == SOME_OUTSIDE ? whole
                                           : NULL;
    }
    if (sides == SOME_INSIDE) {
        return whole;
    }
    kerf_polygon *inside = sides == BOTH_SIDES ? part_on_side(s, whole, plane, -1) : NULL;
    if (!outside || sides != SOME_OUTSIDE) {
        free_polygon(s, whole);
    }
    return inside;
}

kerf_polygon *kerf_polygon_clip(kerf_splitter *s, kerf_polygon *polygon, const kerf_plane *plane)
{
    return polygon ? split_polygon(s, polygon, plane, NULL) : NULL;
}

void kerf_bsp_add(kerf_splitter *s, kerf_polygon *polygon)
{
    s->failed |= polygon && !KERF_PUSH(s->pool.allocator, &s->polygons, polygon);
}

/* ---- Choosing a plane ---- */

/* The polygons of one node. */
typedef struct polygon_list {
    void *const *items;
    uint32_t count, face_count;
} polygon_list;

static const kerf_plane *plane_at(const polygon_list *list, uint32_t index)
{
    return ((const kerf_polygon *)list->items[index])->plane;
}

static uint32_t next_face(const polygon_list *list, uint32_t index)
{
    const kerf_plane *plane = plane_at(list, index);
    while (index < list->count && plane_at(list, index) == plane) {
        index++;
    }
    return index;
}

/* How many faces lie in each way, by the bits of their sides. */
typedef struct tally {
    uint32_t faces[BOTH_SIDES + 1];
} tally;

/* It stops once the plane cuts `limit` of them. */
static tally count_sides(const polygon_list *list, const kerf_plane *plane, uint32_t limit)
{
    tally t = {{0}};
    for (uint32_t i = 0; i < list->count && t.faces[BOTH_SIDES] < limit;) {
        uint32_t sides = 0;
        for (const uint32_t end = next_face(list, i); i < end; i++) {
            sides |= sides == BOTH_SIDES ? 0 : find_sides(list->items[i], plane);
        }
        t.faces[sides]++;
    }
    return t;
}

/* Tries to halve the box along one axis. A half that holds no face is dropped from the box, and the
 * other is tried. False if the plane would cut `limit` faces. */
static bool find_wall(const polygon_list *list, kerf_box *box, int axis, uint32_t limit,
                      kerf_plane *wall)
{
    while (kerf_box_extent(box, axis) > 1) {
        const int32_t middle = kerf_box_middle(box, axis);
        *wall = kerf_plane_across(axis, middle);
        const tally t = count_sides(list, wall, limit);
        const bool has_inside = t.faces[SOME_INSIDE] > 0, has_outside = t.faces[SOME_OUTSIDE] > 0;
        if (t.faces[BOTH_SIDES] >= limit || has_inside == has_outside) {
            return t.faces[BOTH_SIDES] < limit && has_inside;
        }
        *(has_inside ? &box->high[axis] : &box->low[axis]) = middle;
    }
    return false;
}

static const kerf_plane *choose_wall(kerf_splitter *s, const polygon_list *list, kerf_box *box)
{
    const int longest = kerf_box_longest_axis(box);
    for (int i = 0; i < 3; i++) {
        kerf_plane wall;
        if (find_wall(list, box, (longest + i) % 3, list->face_count / 4, &wall)) {
            return kerf_splitter_copy(s, &wall);
        }
    }
    return NULL;
}

/* A wall of the first brush's box, if the node reaches well beyond that. */
static const kerf_plane *choose_fence(kerf_splitter *s, const polygon_list *list,
                                      const kerf_box *node)
{
    const kerf_face_set *set = ((const kerf_polygon *)list->items[0])->set;
    uint32_t faces = 0;
    for (uint32_t i = 0; i < list->count && faces < FENCED_FACES; i = next_face(list, i)) {
        faces += ((const kerf_polygon *)list->items[i])->set == set;
    }
    for (int i = 0; i < 6 && faces == FENCED_FACES; i++) {
        const int axis = i / 2;
        const int32_t at = i % 2 ? set->box.high[axis] : set->box.low[axis];
        const int64_t beyond =
            i % 2 ? (int64_t)node->high[axis] - at : (int64_t)at - node->low[axis];
        if (beyond > kerf_box_extent(&set->box, axis) / 2 + 2 * KERF_BOX_ROOM) {
            const kerf_plane wall = kerf_plane_across(axis, at);
            return kerf_splitter_copy(s, &wall);
        }
    }
    return NULL;
}

/* The one of a few faces whose plane cuts the fewest others. */
static const kerf_polygon *choose_face(const polygon_list *list)
{
    const kerf_polygon *best = NULL;
    const uint32_t stride = list->face_count / TRIED_FACES + 1;
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0, face = 0; i < list->count && least > 0; i = next_face(list, i), face++) {
        if (face % stride == 0) {
            const uint32_t cut = count_sides(list, plane_at(list, i), least).faces[BOTH_SIDES];
            best = cut < least ? list->items[i] : best;
            least = KERF_MIN(least, cut);
        }
    }
    return best;
}

/* Returns a face to split the node by, or else NULL and a wall. */
static const kerf_polygon *choose(kerf_splitter *s, kerf_bsp_node *node, const kerf_plane **wall)
{
    polygon_list list = {s->polygons.items + node->first, s->polygons.count - node->first, 0};
    for (uint32_t i = 0; i < list.count; i = next_face(&list, i)) {
        list.face_count++;
    }
    *wall = choose_fence(s, &list, &s->pieces.items[node->piece].box);
    if (*wall) {
        return NULL;
    }
    if (list.face_count <= MANY_FACES &&
        count_sides(&list, plane_at(&list, 0), 1).faces[BOTH_SIDES] == 0) {
        return list.items[0];
    }
    *wall = list.face_count > FEW_FACES ? choose_wall(s, &list, &node->box) : NULL;
    return *wall ? NULL : choose_face(&list);
}

/* ---- The tree ---- */

/* Shares out the polygons from `first` on, and keeps their order. Those inside the plane come
 * first. Returns where the others start. */
static uint32_t share_out(kerf_splitter *s, uint32_t first, const kerf_plane *plane)
{
    const uint32_t end = s->polygons.count;
    uint32_t inner = first;
    for (uint32_t i = first; i < end; i++) {
        kerf_polygon *outside, *inside = split_polygon(s, s->polygons.items[i], plane, &outside);
        s->polygons.items[inner] = inside;
        inner += inside != NULL;
        kerf_bsp_add(s, outside);
    }
    const uint32_t outer_count = s->polygons.count - end;
    memmove(s->polygons.items + inner, s->polygons.items + end, outer_count * sizeof(void *));
    s->polygons.count = inner + outer_count;
    return inner;
}

static void push_node(kerf_splitter *s, kerf_bsp_node node)
{
    if (node.piece != KERF_NONE) {
        kerf_box_confine(&node.box, &s->pieces.items[node.piece].box);
        s->failed |= !KERF_PUSH(s->pool.allocator, &s->nodes, node);
    }
}

void kerf_bsp_start(kerf_splitter *s, uint32_t piece)
{
    KERF_ASSERT(s->nodes.count == 0);
    push_node(s, (kerf_bsp_node){kerf_box_everywhere(), piece, 0, KERF_UNKNOWN_FILL});
}

uint32_t kerf_bsp_step(kerf_splitter *s, bool wants_empty, kerf_fill *fill)
{
    KERF_ASSERT(!kerf_is_bsp_done(s));
    kerf_bsp_node node = s->nodes.items[--s->nodes.count];
    if (node.first == s->polygons.count) {
        *fill = (kerf_fill)node.fill;
        return node.piece;
    }
    const kerf_plane *plane = NULL;
    const kerf_polygon *chosen = choose(s, &node, &plane);
    kerf_bsp_node halves[2] = {node, node};
    for (int i = 0; i < 2; i++) {
        halves[i].fill = (uint8_t)(chosen ? chosen->set->fills[i] : KERF_UNKNOWN_FILL);
    }
    plane = chosen ? chosen->plane : plane;
    halves[1].first = share_out(s, node.first, plane);
    const bool has_faces[2] = {halves[1].first > node.first, s->polygons.count > halves[1].first};
    for (int i = 0; i < 2; i++) {
        const bool is_wanted = has_faces[i] || wants_empty || halves[i].fill != KERF_EMPTY;
        halves[i].piece = is_wanted ? kerf_splitter_half(s, node.piece, plane, i == 1) : KERF_NONE;
        KERF_ASSERT(s->failed || !is_wanted || halves[i].piece != KERF_NONE);
        push_node(s, halves[i]);
    }
    kerf_splitter_put(s, node.piece, NULL);
    return KERF_NONE;
}
