/* Clips a polytope by a plane, in three steps. It finds one vertex outside the plane, by hill
 * climbing along edges if there are many. It floods from there to all the others that are outside,
 * and puts a new vertex on each edge that leads back in. Last, it links the new vertices into a
 * ring, which is the new face. The cost follows what is cut off, and not the size of the
 * polytope. */
#include "csg/shapes/polytope.h"

/* With fewer vertices than this, looking at them all beats searching. */
enum { SEARCH_THRESHOLD = 48 };

/* Bits 0, 1 and 2 of a corner's number say whether it is at the high end of x, y and z. */
const uint8_t kerf_box_corner_planes[8][3] = {{0, 4, 2}, {1, 2, 4}, {0, 3, 4}, {1, 4, 3},
                                              {0, 2, 5}, {1, 5, 2}, {0, 5, 3}, {1, 3, 5}};

bool kerf_polytope_start(kerf_polytope *polytope, const kerf_plane *const walls[6])
{
    if (!KERF_RESERVE(polytope->allocator, &polytope->vertices, 32)) {
        return false;
    }
    for (uint32_t i = 0; i < 8; i++) {
        const uint8_t *planes = kerf_box_corner_planes[i];
        kerf_polytope_vertex *vertex = &polytope->vertices.items[i];
        kerf_point_make(&vertex->point, walls[planes[0]], walls[planes[1]], walls[planes[2]]);
        for (int k = 0; k < 3; k++) {
            vertex->along[k] = i ^ 1u << planes[k] / 2;
        }
        vertex->cut = polytope->cut;
    }
    polytope->vertices.count = 8;
    polytope->newest = 0;
    return true;
}

void kerf_polytope_release(kerf_polytope *polytope)
{
    KERF_RELEASE(polytope->allocator, &polytope->vertices);
    KERF_RELEASE(polytope->allocator, &polytope->removed);
}

static int side_of(kerf_polytope *polytope, uint32_t index, const kerf_plane *plane)
{
    kerf_polytope_vertex *vertex = &polytope->vertices.items[index];
    if (vertex->cut != polytope->cut) {
        vertex->cut = polytope->cut;
        vertex->side = kerf_point_side(&vertex->point, plane);
    }
    return vertex->side;
}

/* Walks from the newest vertex towards one side of the plane, as far as doubles show the way. */
static uint32_t climb(const kerf_polytope *polytope, const kerf_plane *plane, int side)
{
    const kerf_polytope_vertex *vertices = polytope->vertices.items;
    uint32_t best = polytope->newest, from;
    double height = side * kerf_plane_height(plane, vertices[best].point.at);
    do {
        from = best;
        for (int k = 0; k < 3; k++) {
            uint32_t next = vertices[from].along[k];
            double next_height = side * kerf_plane_height(plane, vertices[next].point.at);
            best = next_height > height ? next : best;
            height = KERF_MAX(height, next_height);
        }
    } while (best != from && height < plane->size);
    return best;
}

static int slot_after(int slot)
{
    return slot == 2 ? 0 : slot + 1;
}

/* A neighbour that is further out along the plane's normal, or KERF_NONE. Normals alone decide, so
 * this is exact, and leads through several vertices in one place. */
static uint32_t step_outwards(const kerf_polytope_vertex *vertex, const kerf_plane *plane)
{
    const kerf_plane *const *planes = vertex->point.planes;
    for (int slot = 0; slot < 3; slot++) {
        int next = slot_after(slot);
        if (kerf_handedness(plane, planes[next], planes[slot_after(next)]) < 0) {
            return vertex->along[slot];
        }
    }
    return KERF_NONE;
}

static uint32_t scan(kerf_polytope *polytope, const kerf_plane *plane, int side)
{
    for (uint32_t i = 0; i < polytope->vertices.count; i++) {
        if (side_of(polytope, i, plane) == side) {
            return i;
        }
    }
    return KERF_NONE;
}

/* Any number of planes may cut nothing off, so those must not cost a look at every vertex. */
static uint32_t find_outside(kerf_polytope *polytope, const kerf_plane *plane)
{
    if (polytope->vertices.count <= SEARCH_THRESHOLD) {
        return scan(polytope, plane, 1);
    }
    uint32_t at = climb(polytope, plane, 1);
    while (at != KERF_NONE && side_of(polytope, at, plane) <= 0) {
        polytope->newest = at;
        at = step_outwards(&polytope->vertices.items[at], plane);
    }
    return at;
}

static bool has_inside(kerf_polytope *polytope, const kerf_plane *plane)
{
    return (polytope->vertices.count > SEARCH_THRESHOLD &&
            side_of(polytope, climb(polytope, plane, -1), plane) < 0) ||
           scan(polytope, plane, -1) != KERF_NONE;
}

static int slot_of_neighbour(const kerf_polytope_vertex *vertex, uint32_t neighbour)
{
    KERF_ASSERT(vertex->along[0] == neighbour || vertex->along[1] == neighbour ||
                vertex->along[2] == neighbour);
    return (vertex->along[1] == neighbour) + 2 * (vertex->along[2] == neighbour);
}

static int slot_of_plane(const kerf_polytope_vertex *vertex, const kerf_plane *plane)
{
    KERF_ASSERT(vertex->point.planes[0] == plane || vertex->point.planes[1] == plane ||
                vertex->point.planes[2] == plane);
    return (vertex->point.planes[1] == plane) + 2 * (vertex->point.planes[2] == plane);
}

/* Puts a new vertex on the edge from a removed vertex to a kept one, and links both to it. */
static void divide_edge(kerf_polytope *polytope, uint32_t removed, int slot,
                        const kerf_plane *plane)
{
    kerf_polytope_vertex *vertices = polytope->vertices.items;
    uint32_t kept = vertices[removed].along[slot], index = polytope->vertices.count++;
    const kerf_plane *const *planes = vertices[removed].point.planes;
    kerf_point_make(&vertices[index].point, plane, planes[slot_after(slot)],
                    planes[slot_after(slot_after(slot))]);
    vertices[index].along[0] = kept;
    vertices[index].along[1] = removed; /* until the ring is linked */
    vertices[index].cut = polytope->cut;
    vertices[index].side = 0;
    vertices[kept].along[slot_of_neighbour(&vertices[kept], removed)] = index;
    vertices[removed].along[slot] = index;
}

/* What is outside a plane is connected, so one such vertex leads to the rest. */
static bool remove_outside(kerf_polytope *polytope, uint32_t seed, const kerf_plane *plane)
{
    enum { LISTED = 2 };
    polytope->removed.count = 0;
    polytope->vertices.items[seed].side = LISTED;
    bool ok = KERF_PUSH(polytope->allocator, &polytope->removed, seed);
    for (uint32_t i = 0; ok && i < polytope->removed.count; i++) {
        uint32_t removed = polytope->removed.items[i];
        ok = KERF_RESERVE(polytope->allocator, &polytope->vertices, polytope->vertices.count + 3) &&
             KERF_RESERVE(polytope->allocator, &polytope->removed, polytope->removed.count + 3);
        for (int slot = 0; ok && slot < 3; slot++) {
            uint32_t next = polytope->vertices.items[removed].along[slot];
            int side = side_of(polytope, next, plane);
            if (side <= 0) {
                divide_edge(polytope, removed, slot, plane);
            } else if (side != LISTED) {
                polytope->vertices.items[next].side = LISTED;
                polytope->removed.items[polytope->removed.count++] = next;
            }
        }
    }
    return ok;
}

/* Each new vertex finds the next by going round the removed part of a face that they share. */
static void link_ring(kerf_polytope *polytope, uint32_t first_new)
{
    kerf_polytope_vertex *vertices = polytope->vertices.items;
    for (uint32_t i = first_new; i < polytope->vertices.count; i++) {
        const kerf_plane *face = vertices[i].point.planes[2];
        uint32_t at = vertices[i].along[1];
        while (at < first_new) {
            at = vertices[at].along[slot_after(slot_after(slot_of_plane(&vertices[at], face)))];
        }
        vertices[i].along[1] = at;
        vertices[at].along[2] = i;
    }
}

/* Fills the removed vertices' places from the end of the array. */
static void close_gaps(kerf_polytope *polytope)
{
    kerf_polytope_vertex *vertices = polytope->vertices.items;
    uint32_t count = polytope->vertices.count - polytope->removed.count;
    uint32_t last = polytope->vertices.count;
    polytope->newest = KERF_NONE;
    for (uint32_t i = 0; i < polytope->removed.count; i++) {
        uint32_t gap = polytope->removed.items[i];
        if (gap >= count) {
            continue;
        }
        while (vertices[--last].cut == polytope->cut && vertices[last].side > 0) {
        }
        vertices[gap] = vertices[last];
        for (int k = 0; k < 3; k++) {
            kerf_polytope_vertex *neighbour = &vertices[vertices[gap].along[k]];
            neighbour->along[slot_of_neighbour(neighbour, last)] = gap;
        }
        polytope->newest = KERF_MIN(polytope->newest, gap);
    }
    polytope->newest = KERF_MIN(polytope->newest, count - 1);
    polytope->vertices.count = count;
}

kerf_status kerf_polytope_cut(kerf_polytope *polytope, const kerf_plane *plane)
{
    polytope->cut++;
    uint32_t outside = find_outside(polytope, plane);
    if (outside == KERF_NONE) {
        return KERF_OK;
    }
    if (!has_inside(polytope, plane)) {
        return KERF_EMPTY_BRUSH;
    }
    uint32_t first_new = polytope->vertices.count;
    if (!remove_outside(polytope, outside, plane)) {
        return KERF_NO_MEMORY;
    }
    link_ring(polytope, first_new);
    close_gaps(polytope);
    /* Three edges meet at each vertex, and each edge has two ends. */
    KERF_ASSERT(polytope->vertices.count % 2 == 0);
    KERF_ASSERT(polytope->vertices.count >= 4);
    return KERF_OK;
}

/* Goes round the face on one of a vertex's planes, and sets that plane's bit in the `side` of each
 * vertex passed. */
static void add_face(kerf_polytope *polytope, uint32_t vertex, int plane,
                     kerf_polytope_faces *faces)
{
    kerf_polytope_vertex *vertices = polytope->vertices.items;
    const kerf_plane *face = vertices[vertex].point.planes[plane];
    uint32_t first_edge = faces->edges.count, at = vertex;
    do {
        kerf_polytope_vertex *from = &vertices[at];
        int slot = slot_of_plane(from, face);
        uint32_t next = from->along[slot_after(slot)];
        from->side |= 1 << slot;
        kerf_polytope_edge edge = {at, from->point.planes[slot_after(slot_after(slot))]};
        const kerf_plane *left_behind = from->point.planes[slot_after(slot)];
        if (kerf_point_side(&vertices[next].point, left_behind) != 0) {
            faces->edges.items[faces->edges.count++] = edge;
        }
        at = next;
    } while (at != vertex);
    kerf_range edges = {first_edge, faces->edges.count - first_edge};
    if (edges.count < 3) {
        faces->edges.count = first_edge;
    } else {
        faces->list.items[faces->list.count++] = (kerf_polytope_face){face, edges};
    }
}

bool kerf_polytope_find_faces(kerf_polytope *polytope, kerf_polytope_faces *faces)
{
    kerf_polytope_vertex *vertices = polytope->vertices.items;
    uint32_t count = polytope->vertices.count;
    if (!KERF_RESERVE(polytope->allocator, &faces->list, count) ||
        !KERF_RESERVE(polytope->allocator, &faces->edges, 3 * (size_t)count)) {
        return false;
    }
    faces->list.count = faces->edges.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        vertices[i].side = 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        for (int k = 0; k < 3; k++) {
            if (!(vertices[i].side >> k & 1)) {
                add_face(polytope, i, k, faces);
            }
        }
    }
    return true;
}

void kerf_polytope_faces_release(kerf_polytope_faces *faces, const kerf_allocator *allocator)
{
    KERF_RELEASE(allocator, &faces->list);
    KERF_RELEASE(allocator, &faces->edges);
}
