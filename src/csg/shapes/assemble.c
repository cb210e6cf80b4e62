/* A solid is laid out as its header, its planes, its details, and then whatever those point to. */
#include "csg/shapes/assemble.h"

#include "base/vector.h"

/* An oriented box is kept if the solid's own box is more than this many times as large. That of a
 * cube is at most some five times as large, however it is turned. */
#define LOOSE_FIT 8.0

static size_t aligned(size_t bytes)
{
    return (bytes + 7) / 8 * 8;
}

/* Returns the next so many bytes of a block. */
static void *take(char **end, size_t bytes)
{
    *end += aligned(bytes);
    return *end - aligned(bytes);
}

static kerf_solid *allocate(const kerf_allocator *allocator, const kerf_box *box,
                            uint32_t face_count, size_t plane_bytes, size_t more_bytes)
{
    const size_t bytes = sizeof(kerf_solid) + face_count * plane_bytes + more_bytes;
    kerf_solid *solid = kerf_alloc(allocator, bytes);
    if (solid) {
        *solid = (kerf_solid){*box, .shares = 1, face_count, (uint32_t)bytes, (uint8_t)plane_bytes};
    }
    return solid;
}

static char *after_planes(kerf_solid *solid)
{
    return (char *)solid->planes + (size_t)solid->face_count * solid->plane_bytes;
}

/* ---- Boxes ---- */

static kerf_box box_of(const kerf_draft *draft)
{
    const kerf_skeleton *skeleton = &draft->skeleton;
    kerf_box box = kerf_box_empty();
    for (uint32_t i = 0; i < skeleton->corner_count; i++) {
        kerf_box_add_point(&box, skeleton->corners[i].at, skeleton->corners[i].integer_axes);
    }
    for (uint32_t i = 0; i < draft->face_count; i++) {
        const kerf_plane *plane = kerf_draft_plane(draft, i);
        if (plane->is_axial && skeleton->faces[i].count > 0) {
            int32_t *end = plane->normal[plane->axis] > 0 ? box.high : box.low;
            end[plane->axis] = (int32_t)kerf_plane_position(plane);
        }
    }
    return box;
}

/* Whether a solid fills so much of its box that no oriented one could be far smaller. Its volume is
 * at least that of the pyramids from its first corner to one triangle of each face. */
static bool fills_its_box(const kerf_draft *draft, const kerf_box *box)
{
    const kerf_skeleton *skeleton = &draft->skeleton;
    double volume = 0, sides[3][3], across[3];
    for (uint32_t face = 0; face < draft->face_count; face++) {
        const kerf_range ring = skeleton->faces[face];
        for (uint32_t i = 0; i < 3 && ring.count > 0; i++) {
            const uint32_t corner = skeleton->edges[ring.first + i * ring.count / 3].corner;
            subtract3(sides[i], skeleton->corners[corner].at, skeleton->corners[0].at);
        }
        if (ring.count > 0) {
            cross3(across, sides[1], sides[2]);
            volume += fabs(dot3(sides[0], across)) / (draft->is_box ? 3 : 6);
        }
    }
    return volume * LOOSE_FIT >= (double)kerf_box_extent(box, 0) * (double)kerf_box_extent(box, 1) *
                                     (double)kerf_box_extent(box, 2);
}

static bool fit_oriented_box(const kerf_draft *draft, const kerf_box *box,
                             kerf_oriented_box *fitted)
{
    if (fills_its_box(draft, box)) {
        return false;
    }
    const kerf_solid_corner *corners = draft->skeleton.corners;
    *fitted =
        draft->is_box
            ? kerf_oriented_along(kerf_plane_coefficients(kerf_draft_plane(draft, 0)).normal,
                                  kerf_plane_coefficients(kerf_draft_plane(draft, 2)).normal,
                                  corners->at, sizeof *corners, 8)
            : kerf_oriented_around(corners->at, sizeof *corners, draft->skeleton.corner_count);
    return kerf_oriented_gain(fitted, box) > LOOSE_FIT;
}

static kerf_solid *assemble_walls(const kerf_allocator *allocator, const kerf_box *box,
                                  uint16_t sides, size_t more_bytes)
{
    kerf_solid *solid = allocate(allocator, box, 6, sizeof(kerf_plane), more_bytes);
    if (solid) {
        kerf_box_walls(box, solid->planes);
        solid->is_box = true;
        solid->wall_sides = sides;
    }
    return solid;
}

kerf_solid *kerf_assemble_box(const kerf_allocator *allocator, const kerf_box *box, uint16_t sides)
{
    return assemble_walls(allocator, box, sides, 0);
}

kerf_solid *kerf_assemble_placed(const kerf_allocator *allocator, const kerf_box *box,
                                 const kerf_placement *placement)
{
    enum { IN_ORDER = 1 << 3 | 2 << 6 | 3 << 9 | 4 << 12 };
    kerf_solid *solid = assemble_walls(allocator, box, IN_ORDER, sizeof *placement);
    if (solid) {
        solid->placement = memcpy(after_planes(solid), placement, sizeof *placement);
        kerf_model_share(placement->model);
        kerf_lattice_share(placement->lattice);
    }
    return solid;
}

/* ---- Faces ---- */

/* Lists the faces in the order of a k-d tree of their normals, and where each has gone. */
static bool order_faces(const kerf_allocator *allocator, kerf_assembler *a, const kerf_draft *draft)
{
    if (!KERF_RESERVE(allocator, &a->order, draft->face_count) ||
        !KERF_RESERVE(allocator, &a->places, draft->face_count)) {
        return false;
    }
    for (uint32_t i = 0; i < draft->face_count; i++) {
        const kerf_plane *plane = kerf_draft_plane(draft, i);
        const double scale = 0x1p29 / kerf_plane_length(plane);
        const int32_t *n = plane->normal;
        a->order.items[i] = (kerf_kd_item){
            {(int32_t)(n[0] * scale), (int32_t)(n[1] * scale), (int32_t)(n[2] * scale)}, i};
    }
    kerf_kd_order(a->order.items, draft->face_count, KERF_BLOCK_SIZE);
    for (uint32_t i = 0; i < draft->face_count; i++) {
        a->places.items[a->order.items[i].index] = i;
    }
    return true;
}

/* `places` says where each face has gone, or is NULL. */
static void copy_ring(kerf_ring_edge *to, const kerf_draft *draft, kerf_range ring,
                      const uint32_t *places)
{
    const kerf_ring_edge *from = draft->skeleton.edges + ring.first;
    for (uint32_t i = 0; i < ring.count; i++) {
        to[i] = from[i];
        if (draft->is_mirrored) { /* the same edge, from its other end */
            to[i].corner = from[i == 0 ? 0 : ring.count - i].corner;
            to[i].face = from[ring.count - 1 - i].face;
        }
        to[i].face = places ? places[to[i].face] : to[i].face;
    }
}

/* The solid's details point to room for it all. `reordering` may be NULL. */
static void copy_faces(kerf_solid *solid, const kerf_draft *draft, const kerf_assembler *reordering)
{
    const kerf_skeleton *skeleton = &solid->details->skeleton;
    uint16_t *sides = (uint16_t *)solid->details->sides;
    memcpy((kerf_solid_corner *)skeleton->corners, draft->skeleton.corners,
           skeleton->corner_count * sizeof *skeleton->corners);
    for (uint32_t face = 0, edge = 0; face < draft->face_count; face++) {
        const uint32_t given = reordering ? reordering->order.items[face].index : face;
        memmove((kerf_plane *)kerf_solid_plane(solid, face), kerf_draft_plane(draft, given),
                draft->plane_bytes);
        if (sides) {
            sides[face] = draft->sides ? draft->sides[given] : (uint16_t)given;
        }
        if (reordering) {
            sides[draft->face_count + given] = (uint16_t)face;
        }
        if (!draft->is_box) {
            const kerf_range ring = draft->skeleton.faces[given];
            copy_ring((kerf_ring_edge *)skeleton->edges + edge, draft, ring,
                      reordering ? reordering->places.items : NULL);
            ((kerf_range *)skeleton->faces)[face] = (kerf_range){edge, ring.count};
            edge += ring.count;
        }
    }
}

static void fill_batches(kerf_solid *solid)
{
    for (uint32_t face = 0; face < solid->face_count; face++) {
        kerf_plane_batch *batch = &solid->details->batches[face / KERF_SIMD_WIDTH];
        if (face % KERF_SIMD_WIDTH == 0) {
            kerf_clear_plane_batch(batch);
        }
        kerf_set_batch_plane(batch, face % KERF_SIMD_WIDTH, kerf_solid_plane(solid, face));
    }
}

/* That of a box is the box itself. The normal, the offset, these numbers and each operation are
 * rounded by 2^-24 of four times the farthest coordinate at most. */
static void fit_parallelepiped(kerf_solid *solid)
{
    kerf_solid_details *details = solid->details;
    const kerf_solid_corner *corners = details->skeleton.corners;
    double farthest = 0;
    for (int k = 0; k < 3; k++) {
        const double low = solid->box.low[k], high = solid->box.high[k];
        details->around[k][0] =
            (float)(solid->is_box ? (corners[0].at[k] + corners[7].at[k]) / 2 : (low + high) / 2);
        for (int i = 0; i < 3; i++) {
            details->around[k][i + 1] =
                (float)((solid->is_box ? corners[1 << i].at[k] - corners[0].at[k]
                                       : (i == k) * (high - low)) /
                        2);
        }
        farthest = KERF_MAX(farthest, KERF_MAX(-low, high));
    }
    details->margin = (float)(farthest * 0x1p-18 + 8 * KERF_ERROR_BOUND);
}

static double furthest_corner(const kerf_skeleton *skeleton, const double from[3])
{
    double most = 0, away[3];
    for (uint32_t i = 0; i < skeleton->corner_count; i++) {
        subtract3(away, skeleton->corners[i].at, from);
        most = KERF_MAX(most, dot3(away, away));
    }
    return sqrt(most);
}

/* Any centre would do, but the middle of the box is the best for a round solid. */
static void fill_tree(kerf_solid *solid)
{
    const kerf_skeleton *skeleton = &solid->details->skeleton;
    kerf_plane_tree *tree = solid->details->tree;
    *tree = (kerf_plane_tree){solid->planes, .plane_bytes = solid->plane_bytes};
    for (int k = 0; k < 3; k++) {
        tree->centre[k] = ((double)solid->box.low[k] + solid->box.high[k]) / 2;
    }
    tree->outer_radius = (float)(furthest_corner(skeleton, tree->centre) * (1 + 0x1p-20) + 1);
    kerf_plane_tree_fill(tree, skeleton->faces, solid->face_count);
    for (uint32_t face = 0; face < solid->face_count; face++) {
        kerf_box *around = &tree->boxes[face / KERF_BLOCK_SIZE];
        const kerf_box own = kerf_face_box(solid, skeleton, face);
        *around = face % KERF_BLOCK_SIZE == 0 ? own : *around;
        kerf_box_add(around, &own);
    }
}

/* The sizes of what a solid's details point to. */
typedef struct sizes {
    size_t corners, faces, edges, tests, sides, oriented;
} sizes;

static sizes sizes_of(const kerf_draft *draft, bool reorders, bool is_loose)
{
    const uint32_t count = draft->face_count;
    sizes s = {draft->skeleton.corner_count * sizeof(kerf_solid_corner),
               .tests = count > KERF_BLOCK_SIZE ? kerf_plane_tree_bytes(count)
                                                : (count + KERF_SIMD_WIDTH - 1) / KERF_SIMD_WIDTH *
                                                      sizeof(kerf_plane_batch),
               .sides = (reorders       ? 2u
                         : draft->sides ? 1u
                                        : 0u) *
                        (count * sizeof(uint16_t)),
               .oriented = is_loose ? sizeof(kerf_oriented_box) : 0};
    for (uint32_t face = 0; face < count && !draft->is_box; face++) {
        s.faces += sizeof(kerf_range);
        s.edges += draft->skeleton.faces[face].count * sizeof(kerf_ring_edge);
    }
    return s;
}

static void lay_out(kerf_solid *solid, const kerf_draft *draft, const sizes *s)
{
    char *end = after_planes(solid);
    kerf_solid_details *details = solid->details = take(&end, sizeof *details);
    *details = (kerf_solid_details){.skeleton = draft->skeleton};
    details->batches = take(&end, s->tests);
    details->skeleton.corners = take(&end, s->corners);
    if (!draft->is_box) {
        details->skeleton.faces = take(&end, s->faces);
        details->skeleton.edges = take(&end, s->edges);
    }
    details->sides = s->sides > 0 ? take(&end, s->sides) : NULL;
    details->oriented = s->oriented > 0 ? take(&end, s->oriented) : NULL;
    KERF_ASSERT(end == (char *)solid + solid->bytes);
}

kerf_solid *kerf_assemble(const kerf_allocator *allocator, kerf_assembler *assembler,
                          const kerf_draft *draft)
{
    const bool has_many = draft->face_count > KERF_BLOCK_SIZE;
    const bool reorders = has_many && !draft->is_ordered;
    const kerf_box box = box_of(draft);
    kerf_oriented_box oriented;
    const bool is_loose = fit_oriented_box(draft, &box, &oriented);
    const sizes s = sizes_of(draft, reorders, is_loose);
    kerf_solid *solid =
        reorders && !order_faces(allocator, assembler, draft)
            ? NULL
            : allocate(allocator, &box, draft->face_count, draft->plane_bytes,
                       aligned(sizeof(kerf_solid_details)) + aligned(s.tests) + s.corners +
                           s.faces + s.edges + aligned(s.sides) + s.oriented);
    if (!solid) {
        return NULL;
    }
    solid->is_box = draft->is_box;
    solid->is_reordered = reorders;
    lay_out(solid, draft, &s);
    copy_faces(solid, draft, reorders ? assembler : NULL);
    (has_many ? fill_tree : fill_batches)(solid);
    fit_parallelepiped(solid);
    if (is_loose) {
        *(kerf_oriented_box *)solid->details->oriented = oriented;
    }
    kerf_lattice_share(kerf_lattice_of(solid->planes));
    return solid;
}

void kerf_assemble_again(kerf_solid *solid, const kerf_draft *draft)
{
    KERF_ASSERT(!kerf_solid_tree(solid));
    KERF_ASSERT(draft->skeleton.corner_count == solid->details->skeleton.corner_count);
    solid->box = box_of(draft);
    copy_faces(solid, draft, NULL);
    fill_batches(solid);
    fit_parallelepiped(solid);
}
