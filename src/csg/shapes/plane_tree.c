/* A point is in a convex solid if its greatest height above the planes is not positive. That height
 * is found by branch and bound: a node's box of normals and its least offset bound the heights in
 * it. The search is in floats, and planes that those cannot decide are tested exactly. */
#include "csg/shapes/plane_tree.h"

#include "base/bits.h"
#include "base/vector.h"
#include "csg/exact/predicates.h"

/* The offset of a place that has no plane. */
#define NOWHERE 0x1p100f

static uint32_t nodes_above(uint32_t count, uint32_t children)
{
    return (count + children - 1) / children;
}

/* Returns how many batches there are in all. */
static uint32_t count_levels(kerf_plane_tree *tree, uint32_t plane_count)
{
    uint32_t batches = 0, count = tree->block_count = nodes_above(plane_count, KERF_BLOCK_SIZE);
    tree->level_count = 0;
    do {
        KERF_ASSERT(tree->level_count < KERF_PLANE_TREE_LEVELS);
        count = nodes_above(count, KERF_SIMD_WIDTH);
        tree->level_starts[tree->level_count++] = batches;
        batches += count;
    } while (count > 1);
    return batches;
}

size_t kerf_plane_tree_bytes(uint32_t plane_count)
{
    kerf_plane_tree tree;
    const size_t batches = count_levels(&tree, plane_count);
    return sizeof tree + tree.block_count * (sizeof(kerf_plane_block) + sizeof(kerf_box)) +
           batches * sizeof(kerf_normal_batch);
}

/* Widens the entry of a block at each level, to hold a box of normals with that offset. */
static void add_to_nodes(kerf_plane_tree *tree, uint32_t block, const kerf_float_box *normals,
                         float offset)
{
    for (uint32_t level = 0, node = block; level < tree->level_count; level++) {
        const uint32_t i = node % KERF_SIMD_WIDTH;
        node /= KERF_SIMD_WIDTH;
        kerf_normal_batch *batch = &tree->batches[tree->level_starts[level] + node];
        for (int k = 0; k < 3; k++) {
            batch->low[k][i] = KERF_MIN(batch->low[k][i], normals->low[k]);
            batch->high[k][i] = KERF_MAX(batch->high[k][i], normals->high[k]);
        }
        batch->offset[i] = KERF_MIN(batch->offset[i], offset);
    }
}

static void fill_block(kerf_plane_tree *tree, uint32_t block, const kerf_range *faces,
                       uint32_t plane_count)
{
    kerf_plane_block *planes = &tree->blocks[block];
    float *const parts[3] = {planes->x, planes->y, planes->z};
    kerf_float_box normals = {{2, 2, 2}, {-2, -2, -2}};
    float least = NOWHERE;
    for (uint32_t i = 0, index = block * KERF_BLOCK_SIZE; i < KERF_BLOCK_SIZE; i++, index++) {
        if (index >= plane_count || faces[index].count == 0) {
            planes->x[i] = planes->y[i] = planes->z[i] = 0;
            planes->offset[i] = NOWHERE;
            continue;
        }
        const kerf_plane *plane = kerf_tree_plane(tree, index);
        const double scale = 1 / kerf_plane_length(plane);
        for (int k = 0; k < 3; k++) {
            parts[k][i] = (float)(kerf_plane_coefficients(plane).normal[k] * scale);
            normals.low[k] = KERF_MIN(normals.low[k], parts[k][i]);
            normals.high[k] = KERF_MAX(normals.high[k], parts[k][i]);
        }
        planes->offset[i] = (float)(-kerf_plane_height(plane, tree->centre) * scale);
        least = KERF_MIN(least, planes->offset[i]);
    }
    add_to_nodes(tree, block, &normals, least);
    tree->inner_radius = KERF_MIN(tree->inner_radius, least);
}

void kerf_plane_tree_fill(kerf_plane_tree *tree, const kerf_range *faces, uint32_t plane_count)
{
    const uint32_t batch_count = count_levels(tree, plane_count);
    tree->blocks = (kerf_plane_block *)(tree + 1);
    tree->batches = (kerf_normal_batch *)(tree->blocks + tree->block_count);
    tree->boxes = (kerf_box *)(tree->batches + batch_count);
    for (kerf_normal_batch *batch = tree->batches; batch < tree->batches + batch_count; batch++) {
        for (uint32_t i = 0; i < KERF_SIMD_WIDTH; i++) {
            batch->low[0][i] = batch->low[1][i] = batch->low[2][i] = 2;
            batch->high[0][i] = batch->high[1][i] = batch->high[2][i] = -2;
            batch->offset[i] = NOWHERE;
        }
    }
    tree->inner_radius = NOWHERE;
    for (uint32_t block = 0; block < tree->block_count; block++) {
        fill_block(tree, block, faces, plane_count);
    }
}

/* The most that a height in floats is off by, at that distance from the centre. The position, the
 * normal and each of the four operations are rounded by 2^-24 of a sum that is at most the distance
 * and the offset together. The doubles that they came from add the error bound. */
static float margin_at(const kerf_plane_tree *tree, float distance)
{
    return (distance + tree->outer_radius) * 0x1p-21f + (float)(2 * KERF_ERROR_BOUND);
}

/* ---- A plane that a point is outside ---- */

typedef struct search {
    const kerf_plane_tree *tree;
    const kerf_simd *simd;
    const kerf_point *point; /* NULL: floats alone decide */
    float at[3], margin;
    float to_beat; /* a plane that has a lesser height is of no interest */
    uint32_t found;
    bool is_near; /* some plane that was looked at has a height of at least -margin */
} search;

static void search_block(search *s, uint32_t block)
{
    float height;
    uint32_t planes = s->simd->highest(&s->tree->blocks[block], s->at, s->margin, &height);
    s->is_near |= planes != 0;
    if (height > s->margin && height > s->to_beat) {
        s->found = block * KERF_BLOCK_SIZE + kerf_lowest_bit(planes);
        s->to_beat = height;
    }
    for (; planes && s->point && s->found == KERF_NONE; planes &= planes - 1) {
        const uint32_t index = block * KERF_BLOCK_SIZE + kerf_lowest_bit(planes);
        const kerf_plane *plane = kerf_tree_plane(s->tree, index);
        if (plane != s->point->planes[1] && plane != s->point->planes[2] &&
            kerf_point_side(s->point, plane) > 0) {
            s->found = index;
            s->to_beat = s->margin;
        }
    }
}

static void search_batch(search *s, uint32_t level, uint32_t node);

static inline void search_child(search *s, uint32_t level, uint32_t child)
{
    if (level == 0) {
        search_block(s, child);
    } else {
        search_batch(s, level - 1, child);
    }
}

static void search_batch(search *s, uint32_t level, uint32_t node)
{
    const kerf_normal_batch *batch = &s->tree->batches[s->tree->level_starts[level] + node];
    const float *x = (s->at[0] > 0 ? batch->high : batch->low)[0],
                *y = (s->at[1] > 0 ? batch->high : batch->low)[1],
                *z = (s->at[2] > 0 ? batch->high : batch->low)[2];
    float bounds[KERF_SIMD_WIDTH];
    for (uint32_t i = 0; i < KERF_SIMD_WIDTH; i++) {
        bounds[i] = x[i] * s->at[0] + y[i] * s->at[1] + (z[i] * s->at[2] - batch->offset[i]);
    }
    /* The highest bound goes first, since what is found there rules out most of the others. */
    uint32_t best = 0, left = 0;
    float most = bounds[0];
    for (uint32_t i = 1; i < KERF_SIMD_WIDTH; i++) {
        best = bounds[i] > most ? i : best;
        most = KERF_MAX(most, bounds[i]);
    }
    if (most >= s->to_beat) {
        search_child(s, level, node * KERF_SIMD_WIDTH + best);
        for (uint32_t i = 0; i < KERF_SIMD_WIDTH; i++) {
            left |= (uint32_t)(bounds[i] >= s->to_beat) << i;
        }
    }
    for (left &= ~(1u << best); left; left &= left - 1) {
        if (bounds[kerf_lowest_bit(left)] >= s->to_beat) {
            search_child(s, level, node * KERF_SIMD_WIDTH + kerf_lowest_bit(left));
        }
    }
}

/* Planes that floats cannot decide are of interest only if `minds_near`. */
static inline search search_tree(const kerf_plane_tree *tree, const kerf_simd *simd,
                                 const double at[3], const kerf_point *point, bool minds_near)
{
    double away[3];
    subtract3(away, at, tree->centre);
    const float distance = (float)length3(away), margin = margin_at(tree, distance);
    search s = {tree,      simd,
                point,     {(float)away[0], (float)away[1], (float)away[2]},
                margin,    minds_near ? -margin : margin,
                KERF_NONE, false};
    if (distance + margin < tree->inner_radius) {
        return s;
    }
    search_batch(&s, tree->level_count - 1, 0);
    return s;
}

uint32_t kerf_find_separating(const kerf_plane_tree *tree, const kerf_simd *simd,
                              const kerf_point *point)
{
    return search_tree(tree, simd, point->at, point, true).found;
}

uint32_t kerf_guess_separating(const kerf_plane_tree *tree, const kerf_simd *simd,
                               const double at[3])
{
    return search_tree(tree, simd, at, NULL, false).found;
}

uint32_t kerf_locate_roughly(const kerf_plane_tree *tree, const double at[3], bool *is_inside)
{
    const search s = search_tree(tree, kerf_choose_simd(true), at, NULL, true);
    *is_inside = !s.is_near;
    return s.found;
}

/* ---- Blocks that pass a test ---- */

typedef bool node_test(const kerf_normal_batch *batch, uint32_t i, const kerf_float_box *wanted,
                       float margin);

/* Goes down from the root towards a block, and skips past the first node that fails. */
static uint32_t next_block(const kerf_plane_tree *tree, uint32_t block, node_test *passes,
                           const kerf_float_box *wanted, float margin)
{
    for (uint32_t level = tree->level_count; level > 0 && block < tree->block_count;) {
        const uint32_t shift = 3 * (level - 1), node = block >> shift;
        if (passes(&tree->batches[tree->level_starts[level - 1] + node / KERF_SIMD_WIDTH],
                   node % KERF_SIMD_WIDTH, wanted, margin)) {
            level--;
        } else {
            block = (node + 1) << shift;
            level = (node + 1) % KERF_SIMD_WIDTH == 0 ? tree->level_count : level;
        }
    }
    return block < tree->block_count ? block : KERF_NONE;
}

static bool has_normal_in(const kerf_normal_batch *batch, uint32_t i, const kerf_float_box *wanted,
                          float margin)
{
    bool has = true;
    for (int k = 0; k < 3; k++) {
        has &= (batch->low[k][i] <= wanted->high[k] + margin) &
               (wanted->low[k] - margin <= batch->high[k][i]);
    }
    return has;
}

uint32_t kerf_next_block_facing(const kerf_plane_tree *tree, uint32_t block, const double normal[3],
                                double tolerance)
{
    const float x = (float)normal[0], y = (float)normal[1], z = (float)normal[2];
    return next_block(tree, block, has_normal_in, &(kerf_float_box){{x, y, z}, {x, y, z}},
                      (float)tolerance + 0x1p-21f);
}

static bool reaches_box(const kerf_normal_batch *batch, uint32_t i, const kerf_float_box *box,
                        float margin)
{
    float height = -batch->offset[i];
    for (int k = 0; k < 3; k++) {
        const float low = batch->low[k][i], high = batch->high[k][i];
        height += fmaxf(fmaxf(low * box->low[k], low * box->high[k]),
                        fmaxf(high * box->low[k], high * box->high[k]));
    }
    return height >= -margin;
}

uint32_t kerf_next_block_reaching(const kerf_plane_tree *tree, uint32_t block, const kerf_box *box)
{
    kerf_float_box away;
    float distance = 0;
    for (int k = 0; k < 3; k++) {
        away.low[k] = (float)(box->low[k] - tree->centre[k]);
        away.high[k] = (float)(box->high[k] - tree->centre[k]);
        distance += KERF_MAX(-away.low[k], away.high[k]);
    }
    return next_block(tree, block, reaches_box, &away, margin_at(tree, distance));
}

static uint32_t find_facing(const kerf_plane_tree *tree, const kerf_plane *plane,
                            const double normal[3])
{
    for (uint32_t block = kerf_next_block_facing(tree, 0, normal, 0); block != KERF_NONE;
         block = kerf_next_block_facing(tree, block + 1, normal, 0)) {
        const kerf_plane_block *planes = &tree->blocks[block];
        for (uint32_t i = 0, index = block * KERF_BLOCK_SIZE; i < KERF_BLOCK_SIZE; i++, index++) {
            const double cosine =
                planes->x[i] * normal[0] + planes->y[i] * normal[1] + planes->z[i] * normal[2];
            if (cosine > 1 - 0x1p-21 &&
                kerf_plane_match(kerf_tree_plane(tree, index), plane) != 0) {
                return index;
            }
        }
    }
    return KERF_NONE;
}

/* A side of the solid faces away from the centre, unless that is too near to it to tell. */
uint32_t kerf_find_coplanar(const kerf_plane_tree *tree, const kerf_plane *plane)
{
    const double scale = 1 / kerf_plane_length(plane), margin = margin_at(tree, 0);
    const double depth = -kerf_plane_height(plane, tree->centre) * scale;
    uint32_t found = KERF_NONE;
    for (int sign = -1; sign <= 1 && found == KERF_NONE; sign += 2) {
        if (sign * depth + margin >= tree->inner_radius) {
            kerf_coefficients c = kerf_plane_coefficients(plane);
            for (int k = 0; k < 3; k++) {
                c.normal[k] *= sign * scale;
            }
            found = find_facing(tree, plane, c.normal);
        }
    }
    return found;
}
