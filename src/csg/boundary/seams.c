/* Searches for T-junctions with a broad phase in floats and a narrow phase that is exact.
 *
 * The broad phase collects the corners of all outlines near the patches into a point cloud, and
 * finds those in the bounding box of each edge. Where there are many, it first halves the edges
 * recursively, and with them the outlines and then the cloud. This can use floats and lose nothing,
 * because rounding keeps order: a corner that is between two others is still between them after all
 * three are rounded.
 *
 * The narrow phase rebuilds each candidate from its three planes, and asks whether it lies exactly
 * on both the face and the edge's plane. */
#include "csg/boundary/seams.h"

#include "base/system.h"
#include "base/vector.h"

#include <string.h>

enum {
    RUN_LENGTH = 8,
    CROWD = 128,
    MANY_FACES = 256,
    FEW_RUNS = 12,    /* with more of them than this, */
    FEW_SOURCES = 64, /* with more outlines nearby, they are sorted out before their corners are */
    FEW_POINTS = 96   /* and more corners than this, it pays to halve the runs first */
};

/* Consecutive edges of one outline. */
struct kerf_edge_run {
    kerf_float_box box;
    uint32_t patch;
    kerf_range edges;
};

/* An outline whose corners have tags from this one on. */
struct kerf_corner_source {
    const kerf_outline *outline;
    const kerf_surface *surface;
    uint32_t face, first_tag;
    kerf_float_box bounds; /* if there are many */
};

static size_t cloud_bytes(size_t capacity)
{
    return capacity * (3 * sizeof(float) + sizeof(uint32_t));
}

void kerf_seam_finder_release(kerf_seam_finder *f)
{
    KERF_RELEASE(f->allocator, &f->patches);
    KERF_RELEASE(f->allocator, &f->seams);
    KERF_RELEASE(f->allocator, &f->positions);
    KERF_RELEASE(f->allocator, &f->brushes);
    KERF_RELEASE(f->allocator, &f->sources);
    KERF_RELEASE(f->allocator, &f->runs);
    KERF_RELEASE(f->allocator, &f->candidates);
    kerf_free(f->allocator, f->cloud.x, cloud_bytes(f->cloud_capacity));
    f->cloud = (kerf_cloud){0};
    f->cloud_capacity = 0;
}

/* ---- The corners nearby ---- */

static bool grow_cloud(kerf_seam_finder *f, size_t wanted)
{
    size_t capacity = 2 * wanted;
    float *x = wanted < 1 << 26 ? kerf_alloc_zeroed(f->allocator, cloud_bytes(capacity)) : NULL;
    if (!x) {
        return false;
    }
    kerf_cloud old = f->cloud;
    f->cloud =
        (kerf_cloud){x, x + capacity, x + 2 * capacity, (uint32_t *)(x + 3 * capacity), old.count};
    if (old.x) {
        memcpy(f->cloud.x, old.x, old.count * sizeof *old.x);
        memcpy(f->cloud.y, old.y, old.count * sizeof *old.y);
        memcpy(f->cloud.z, old.z, old.count * sizeof *old.z);
        memcpy(f->cloud.tags, old.tags, old.count * sizeof *old.tags);
    }
    kerf_free(f->allocator, old.x, cloud_bytes(f->cloud_capacity));
    f->cloud_capacity = (uint32_t)capacity;
    return true;
}

static inline bool reserve_cloud(kerf_seam_finder *f, uint32_t more)
{
    size_t wanted = (size_t)f->cloud.count + more + KERF_SIMD_WIDTH;
    return wanted <= f->cloud_capacity || grow_cloud(f, wanted);
}

static bool list_source(void *user, kerf_patch_ref ref)
{
    kerf_seam_finder *f = user;
    const kerf_outline *outline = ref.patch->outline;
    const bool is_own = ref.surface->brush == f->brush;
    if (is_own && outline->is_intact && ref.surface->kind == KERF_OF_CONVEX) {
        return true; /* a convex brush's own corners lie within no segment inside it */
    }
    if (kerf_is_sheet(ref.surface) != f->is_sheet || (f->is_sheet && !is_own)) {
        return true; /* a sheet is joined to nothing but itself */
    }
    if (!KERF_RESERVE(f->allocator, &f->sources, f->sources.count + 1)) {
        return false;
    }
    kerf_corner_source *source = &f->sources.items[f->sources.count++];
    source->outline = outline;
    source->surface = ref.surface;
    source->face = ref.face;
    return true;
}

/* Makes the cloud of the corners in a box, of the sources from `first` on. */
static bool gather_corners(kerf_seam_finder *f, uint32_t first, const kerf_float_box *box)
{
    uint32_t tags = f->cloud.count = 0;
    f->first_source = first;
    for (kerf_corner_source *source = f->sources.items + first;
         source < f->sources.items + f->sources.count; source++) {
        const kerf_positions corners = kerf_outline_positions(source->outline);
        if (!reserve_cloud(f, corners.count)) {
            return false;
        }
        source->first_tag = tags;
        const uint32_t stretches = kerf_stretch_count(source->outline);
        if (stretches == 0) {
            f->world->index.simd->within(&corners, NULL, tags, box, &f->cloud);
        }
        for (uint32_t i = 0, at = 0; i < stretches; i++, at += KERF_STRETCH) {
            if (kerf_float_boxes_overlap(&kerf_stretch_bounds(source->outline)[i], box)) {
                const kerf_positions some = {corners.x + at, corners.y + at, corners.z + at,
                                             KERF_MIN(corners.count - at, KERF_STRETCH)};
                f->world->index.simd->within(&some, NULL, tags + at, box, &f->cloud);
            }
        }
        tags += corners.count;
    }
    return true;
}

static kerf_positions cloud_from(const kerf_cloud *cloud, uint32_t first)
{
    return (kerf_positions){cloud->x + first, cloud->y + first, cloud->z + first,
                            cloud->count - first};
}

/* Copies to the top of the cloud those from `first` on that are in a box. There is room. */
static void select_corners(kerf_seam_finder *f, uint32_t first, const kerf_float_box *box)
{
    kerf_positions from = cloud_from(&f->cloud, first);
    f->world->index.simd->within(&from, f->cloud.tags + first, 0, box, &f->cloud);
}

/* The same for those that may lie in a plane and in a box. A slanted face is often so long and thin
 * that a box alone would keep most corners. With a normal of size 1, rounding the corner and each
 * step here move the height by 2^-24 of the box's reach, some eight times. */
static void select_on_face(kerf_seam_finder *f, uint32_t first, const kerf_float_box *box,
                           const kerf_plane *face)
{
    const kerf_coefficients c = kerf_plane_coefficients(face);
    const double scale = 1 / (double)face->size;
    kerf_float_slab slab = {.offset = (float)(c.offset * scale * f->world->grid.step)};
    float reach = 0;
    for (int k = 0; k < 3; k++) {
        slab.normal[k] = (float)(c.normal[k] * scale);
        reach = KERF_MAX(reach, KERF_MAX(-box->low[k], box->high[k]));
    }
    slab.margin = reach * 0x1p-20f + (float)(KERF_ERROR_BOUND * f->world->grid.step);
    f->world->index.simd->in_slab(&f->cloud, first, &slab);
}

static void find_exact_corner(const kerf_seam_finder *f, uint32_t tag, kerf_point *point)
{
    const kerf_corner_source *source = f->sources.items + f->first_source;
    for (uint32_t count = f->sources.count - f->first_source; count > 1; count -= count / 2) {
        source += source[count / 2].first_tag <= tag ? count / 2 : 0;
    }
    KERF_ASSERT(tag - source->first_tag < source->outline->corner_count);
    kerf_outline_point(source->outline, kerf_surface_plane(source->surface, source->face),
                       tag - source->first_tag, point);
}

/* ---- Those on one edge ---- */

/* Of an axial plane, the edge's box has said all that floats can. */
static bool may_lie_on(const kerf_plane *plane, const float at[3], double steps)
{
    return plane->is_axial || kerf_rounded_side(at, plane, steps) == 0;
}

static bool comes_after(const kerf_outline *outline, const kerf_directed_edge *edge,
                        const kerf_float_point *a, const kerf_float_point *b)
{
    uint32_t k = a->at[0] != b->at[0] ? 0 : a->at[1] != b->at[1] ? 1 : 2;
    const float *coordinates = outline->coordinates + k * outline->corner_count;
    return coordinates[edge->to] > coordinates[edge->from] ? a->at[k] > b->at[k]
                                                           : a->at[k] < b->at[k];
}

/* Adds a candidate to its edge's seam, if it is on the edge and new. An edge's candidates come one
 * after another, so if it has a seam, that is the newest. */
static void consider(kerf_seam_finder *f, kerf_seamed_patch *patch, uint32_t edge_index,
                     uint32_t corner)
{
    const kerf_outline *outline = patch->patch->outline;
    const kerf_directed_edge own = kerf_outline_edge(outline, edge_index), *edge = &own;
    kerf_float_point position = {{f->cloud.x[corner], f->cloud.y[corner], f->cloud.z[corner]}};
    if (!may_lie_on(edge->plane, position.at, f->world->grid.steps) ||
        !may_lie_on(patch->plane, position.at, f->world->grid.steps)) {
        return;
    }
    bool has_seam =
        patch->first_seam != KERF_NONE && f->seams.items[patch->first_seam].edge == edge_index;
    uint32_t count = has_seam ? f->seams.items[patch->first_seam].positions.count : 0, at = count;
    kerf_float_point *positions = f->positions.items + f->positions.count - count;
    while (at > 0 && comes_after(outline, edge, &positions[at - 1], &position)) {
        at--;
    }
    if (at > 0 && same_point(positions[at - 1].at, position.at)) {
        return;
    }
    kerf_point point;
    find_exact_corner(f, f->cloud.tags[corner], &point);
    /* A sheet keeps the T-junctions that it came with. Its own corners are seen here only while
     * their triangles have outlines, so stitching to them would depend on distant brushes. */
    if (f->is_sheet && kerf_fine_point_of(&point)) {
        return;
    }
    if (kerf_point_side(&point, patch->plane) != 0 || kerf_point_side(&point, edge->plane) != 0) {
        return;
    }
    if (!has_seam) {
        f->seams.items[f->seams.count] =
            (kerf_seam){edge_index, {f->positions.count, 0}, patch->first_seam};
        patch->first_seam = f->seams.count++;
    }
    for (; count > at; count--) {
        positions[count] = positions[count - 1];
    }
    positions[at] = position;
    f->positions.count++;
    f->seams.items[patch->first_seam].positions.count++;
    patch->position_count++;
}

/* ---- Narrowing the search ---- */

/* Against the corners from `first` on, beyond which there is room for the padding. */
static bool search_run(kerf_seam_finder *f, const kerf_edge_run *run, uint32_t first)
{
    kerf_seamed_patch *patch = &f->patches.items[run->patch];
    const kerf_outline *outline = patch->patch->outline;
    kerf_positions points = cloud_from(&f->cloud, first), corners = kerf_outline_positions(outline);
    if (!KERF_RESERVE(f->allocator, &f->candidates, (size_t)points.count * RUN_LENGTH + 1)) {
        return false;
    }
    for (uint32_t i = 0; i < KERF_SIMD_WIDTH; i++) {
        f->cloud.x[f->cloud.count + (size_t)i] = INFINITY;
    }
    kerf_directed_edge edges[RUN_LENGTH];
    for (uint32_t i = 0; i < run->edges.count; i++) {
        edges[i] = kerf_outline_edge(outline, run->edges.first + i);
    }
    uint32_t count = f->world->index.simd->between(&points, &corners, edges, run->edges.count,
                                                   f->candidates.items);
    if (count > 0 &&
        (!KERF_RESERVE(f->allocator, &f->positions, (size_t)f->positions.count + count) ||
         !KERF_RESERVE(f->allocator, &f->seams, (size_t)f->seams.count + RUN_LENGTH))) {
        return false;
    }
    for (const kerf_candidate *candidate = f->candidates.items;
         candidate < f->candidates.items + count; candidate++) {
        consider(f, patch, run->edges.first + candidate->edge, first + candidate->point);
    }
    return true;
}

static kerf_float_box box_of_runs(const kerf_edge_run *runs, uint32_t count)
{
    kerf_float_box box = runs[0].box;
    for (uint32_t i = 1; i < count; i++) {
        kerf_float_box_widen(&box, runs[i].box.low, runs[i].box.high);
    }
    return box;
}

/* Moves to the front the runs in the lower half of their box's longest axis. */
static uint32_t halve_runs(kerf_edge_run *runs, uint32_t count)
{
    kerf_float_box box = box_of_runs(runs, count);
    int axis = box.high[1] - box.low[1] > box.high[0] - box.low[0];
    axis = box.high[2] - box.low[2] > box.high[axis] - box.low[axis] ? 2 : axis;
    uint32_t half = 0;
    for (uint32_t i = 0; i < count; i++) {
        kerf_edge_run run = runs[i];
        if (run.box.low[axis] + run.box.high[axis] < box.low[axis] + box.high[axis]) {
            runs[i] = runs[half];
            runs[half++] = run;
        }
    }
    return half > count / 8 && half < count - count / 8 ? half : count / 2;
}

/* The corners are those from `first` on, and are as they were afterwards. */
static bool search(kerf_seam_finder *f, kerf_edge_run *runs, uint32_t count, uint32_t first)
{
    uint32_t end = f->cloud.count;
    bool ok = reserve_cloud(f, end - first);
    if (count > FEW_RUNS && end - first > FEW_POINTS) {
        uint32_t half = halve_runs(runs, count);
        const kerf_range parts[2] = {{0, half}, {half, count - half}};
        for (int i = 0; i < 2 && ok; i++, f->cloud.count = end) {
            kerf_float_box box = box_of_runs(runs + parts[i].first, parts[i].count);
            select_corners(f, first, &box);
            ok = search(f, runs + parts[i].first, parts[i].count, end);
        }
        return ok;
    }
    for (uint32_t i = 0; i < count && ok; i++, f->cloud.count = end) {
        bool selects = count > 1 && end - first > 3 * KERF_SIMD_WIDTH;
        const kerf_plane *face = f->patches.items[runs[i].patch].plane;
        if (!face->is_axial && end - first > 3 * KERF_SIMD_WIDTH) {
            select_on_face(f, first, &runs[i].box, face);
            selects = true;
        } else if (selects) {
            select_corners(f, first, &runs[i].box);
        }
        ok = search_run(f, &runs[i], selects ? end : first);
    }
    return ok;
}

/* The sources are those from `first` on, and are as they were afterwards. The runs are in `box`. */
static bool search_sources(kerf_seam_finder *f, kerf_edge_run *runs, uint32_t count,
                           const kerf_float_box *box, uint32_t first)
{
    const uint32_t end = f->sources.count;
    if (count <= 2 || end - first <= FEW_SOURCES) {
        return first == end || (gather_corners(f, first, box) &&
                                (f->cloud.count == 0 || search(f, runs, count, 0)));
    }
    bool ok = KERF_RESERVE(f->allocator, &f->sources, (size_t)end + (end - first));
    const uint32_t half = halve_runs(runs, count);
    const kerf_range parts[2] = {{0, half}, {half, count - half}};
    for (int i = 0; i < 2 && ok; i++, f->sources.count = end) {
        const kerf_float_box part = box_of_runs(runs + parts[i].first, parts[i].count);
        for (const kerf_corner_source *source = f->sources.items + first;
             source < f->sources.items + end; source++) {
            if (kerf_float_boxes_overlap(&source->bounds, &part)) {
                f->sources.items[f->sources.count++] = *source;
            }
        }
        ok = search_sources(f, runs + parts[i].first, parts[i].count, &part, end);
    }
    return ok;
}

static kerf_float_box box_of_edges(const kerf_outline *outline, kerf_range edges)
{
    kerf_float_box box = kerf_float_box_empty();
    for (uint32_t i = edges.first; i < edges.first + edges.count; i++) {
        float from[3], to[3];
        kerf_outline_position(outline, kerf_outline_edge(outline, i).from, from);
        kerf_outline_position(outline, kerf_outline_edge(outline, i).to, to);
        kerf_float_box_widen(&box, from, from);
        kerf_float_box_widen(&box, to, to);
    }
    return box;
}

static bool list_runs(kerf_seam_finder *f, uint32_t patch)
{
    const kerf_outline *outline = f->patches.items[patch].patch->outline;
    uint32_t count = outline->edge_count;
    if (!KERF_RESERVE(f->allocator, &f->runs, (size_t)f->runs.count + count / RUN_LENGTH + 1)) {
        return false;
    }
    for (uint32_t first = 0; first < count; first += RUN_LENGTH) {
        kerf_range edges = {first, KERF_MIN(count - first, RUN_LENGTH)};
        const kerf_float_box box =
            count <= RUN_LENGTH ? kerf_outline_bounds(outline) : box_of_edges(outline, edges);
        f->runs.items[f->runs.count++] = (kerf_edge_run){box, patch, edges};
    }
    return true;
}

/* Whether so many small brushes lie between the runs that it pays to search for fewer at a time. */
static bool is_crowded(const kerf_pointer_array *brushes, const kerf_box *box)
{
    const int axis = kerf_box_longest_axis(box);
    uint32_t small = 0;
    for (uint32_t i = 0; brushes->count > CROWD && i < brushes->count && small <= CROWD; i++) {
        small += kerf_is_small(&((const kerf_tree_node *)brushes->items[i])->box, box, axis);
    }
    return small > CROWD;
}

static bool has_source(const kerf_seam_finder *f, uint32_t first, uint32_t face)
{
    while (first < f->sources.count && f->sources.items[first].face != face) {
        first++;
    }
    return first < f->sources.count;
}

/* A corner of a convex brush's own can lie within an edge only if it is of the same face, or of one
 * that borders that. Boxes do not tell this: those of a cone's faces all meet at its tip. Returns
 * false if the neighbours are not known, which is so where a plane only touches the solid along an
 * edge. */
static bool list_bordering(kerf_seam_finder *f, const kerf_visitor *visitor, bool *ok)
{
    const kerf_skeleton *skeleton = &f->brush->solid->details->skeleton;
    const uint32_t block = f->patches.items[0].face / KERF_BLOCK_SIZE, first = f->sources.count;
    *ok = kerf_block_visit(visitor, f->brush->surface, block);
    for (const kerf_seamed_patch *own = f->patches.items; own < f->patches.items + f->patches.count;
         own++) {
        KERF_ASSERT(own->face / KERF_BLOCK_SIZE == block);
        const kerf_range ring = skeleton->faces[own->face];
        for (uint32_t i = ring.first; i < ring.first + ring.count && *ok; i++) {
            const uint32_t face = skeleton->edges[i].face;
            if (skeleton->faces[face].count == 0) {
                f->sources.count = first;
                return false;
            }
            /* A cap borders them all, and is listed once. */
            const bool is_listed =
                face / KERF_BLOCK_SIZE == block ||
                (own > f->patches.items && skeleton->faces[face].count > KERF_BLOCK_SIZE &&
                 has_source(f, first, face));
            *ok = is_listed || kerf_face_visit(visitor, f->brush->surface, face);
        }
    }
    return true;
}

static bool search_world(kerf_seam_finder *f, kerf_edge_run *runs, uint32_t count)
{
    const kerf_float_box bounds = box_of_runs(runs, count);
    const kerf_visitor visitor = {kerf_box_unrounded(&bounds, f->world->grid), bounds, list_source,
                                  f};
    const kerf_sought sought = {&visitor.box, true, kerf_oriented_of(f->brush)};
    bool ok = kerf_find_active(f->world, KERF_SNAPSHOT, &sought, &f->brushes);
    if (ok && count > 1 && is_crowded(&f->brushes, &visitor.box)) {
        const uint32_t half = halve_runs(runs, count);
        return search_world(f, runs, half) && search_world(f, runs + half, count - half);
    }
    f->sources.count = 0;
    for (uint32_t i = 0; i < f->brushes.count && ok; i++) {
        const kerf_tree_node *brush = f->brushes.items[i];
        if (brush != f->brush || brush->solid->face_count <= MANY_FACES ||
            !list_bordering(f, &visitor, &ok)) {
            ok = ok && kerf_surface_visit(&visitor, brush->surface);
        }
    }
    for (uint32_t i = 0; f->sources.count > FEW_SOURCES && i < f->sources.count; i++) {
        f->sources.items[i].bounds = kerf_outline_bounds(f->sources.items[i].outline);
    }
    return ok && search_sources(f, runs, count, &bounds, 0);
}

bool kerf_find_seams(kerf_seam_finder *f)
{
    bool ok = true;
    f->seams.count = f->positions.count = f->runs.count = 0;
    for (uint32_t i = 0; i < f->patches.count && ok; i++) {
        f->patches.items[i].first_seam = KERF_NONE;
        f->patches.items[i].position_count = 0;
        ok = list_runs(f, i);
    }
    return ok && search_world(f, f->runs.items, f->runs.count);
}
