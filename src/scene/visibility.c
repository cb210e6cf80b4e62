/* A potentially visible set for each cell of space and each direction of view.
 *
 * Space is divided into a coarse grid of cells, and directions into bins: the squares of a cube
 * map. For each pair, a row of bits marks the chunks that a camera there could have in its
 * frustum. A view then tests only the chunks in its row.
 *
 * The test is conservative. From anywhere in a cell, a chunk lies within a sphere around the two
 * boxes' Minkowski difference. The chunk is marked if that sphere meets the cone of the widest
 * camera, widened by the radius of a bin. There is no occlusion, so no cut can make the table
 * wrong. */
#include "base/vector.h"
#include "scene/state.h"

/* Each face of the cube map has SQUARES by SQUARES bins. Chunks past MAX_CHUNKS are left out of
 * the table and always tested. */
enum { SQUARES = 4, DIRECTION_BINS = 6 * SQUARES * SQUARES, MAX_CELLS = 256, MAX_CHUNKS = 16384 };

/* From a square's centre to its furthest corner, with a degree to spare. */
#define BIN_RADIUS (21 * KERF_DEGREE)

struct kerf_visibility {
    double low[3], step;
    uint32_t cells[3];
    double half_angle, reach; /* of the widest camera, to its far corners */
    uint32_t chunk_count, words;
    size_t bytes;
    uint64_t *invalid, *joined; /* each as long as a row */
    uint64_t rows[];
};

static double half_angle_of(const kerf_frustum *view)
{
    return atan(hypot(view->half_width, view->half_height));
}

static double reach_of(const kerf_frustum *view)
{
    return view->farthest / cos(half_angle_of(view));
}

static void centre_of_bin(uint32_t bin, double direction[3])
{
    uint32_t face = bin / (SQUARES * SQUARES), axis = face / 2, row = bin / SQUARES % SQUARES;
    direction[axis] = face % 2 ? -1 : 1;
    direction[(axis + 1) % 3] = (row + 0.5) * 2 / SQUARES - 1;
    direction[(axis + 2) % 3] = (bin % SQUARES + 0.5) * 2 / SQUARES - 1;
    double length = length3(direction);
    for (int k = 0; k < 3; k++) {
        direction[k] /= length;
    }
}

static uint32_t bin_of(const double direction[3])
{
    uint32_t axis = fabs(direction[1]) > fabs(direction[0]);
    axis = fabs(direction[2]) > fabs(direction[axis]) ? 2 : axis;
    uint32_t bin = 2 * axis + (direction[axis] < 0);
    for (uint32_t i = 1; i <= 2; i++) {
        double across = (direction[(axis + i) % 3] / fabs(direction[axis]) + 1) * SQUARES / 2;
        bin = bin * SQUARES + (uint32_t)fmin(fmax(across, 0), SQUARES - 1);
    }
    KERF_ASSERT(bin < DIRECTION_BINS);
    return bin;
}

/* ---- Making it ---- */

/* Cubes that cover the scene, and a margin from which to look at it. */
static void divide(kerf_visibility *table, const kerf_bounds *bounds)
{
    double size[3];
    for (int k = 0; k < 3; k++) {
        size[k] = (double)bounds->high[k] - bounds->low[k];
    }
    double margin = length3(size) / 16 + 1e-3, count;
    table->step = margin;
    do {
        table->step *= 1.1;
        count = 1;
        for (int k = 0; k < 3; k++) {
            table->low[k] = bounds->low[k] - margin;
            table->cells[k] = (uint32_t)ceil((size[k] + 2 * margin) / table->step);
            count *= table->cells[k];
        }
    } while (count > MAX_CELLS);
}

/* Marks a chunk in each of a cell's rows whose cone its sphere meets. */
static void add_chunk(kerf_visibility *table, const uint32_t cell[3], uint64_t *rows,
                      uint32_t chunk, const kerf_bounds *bounds, const double *bins)
{
    double towards[3], halves[3];
    for (int k = 0; k < 3; k++) {
        towards[k] = ((double)bounds->low[k] + bounds->high[k]) / 2 - table->low[k] -
                     (cell[k] + 0.5) * table->step;
        halves[k] = ((double)bounds->high[k] - bounds->low[k] + table->step) / 2;
    }
    double distance = length3(towards), radius = length3(halves);
    double angle =
        distance > radius ? table->half_angle + BIN_RADIUS + asin(radius / distance) : INFINITY;
    double least = angle < 180 * KERF_DEGREE ? cos(angle) * distance : -INFINITY;
    for (size_t bin = 0; bin < DIRECTION_BINS && distance - radius <= table->reach; bin++) {
        rows[bin * table->words + chunk / 64] |= (uint64_t)(dot3(&bins[3 * bin], towards) >= least)
                                                 << chunk % 64;
    }
}

static void fill(kerf_visibility *table, const kerf_scene *scene, uint32_t cell_count)
{
    double bins[3 * DIRECTION_BINS];
    for (size_t bin = 0; bin < DIRECTION_BINS; bin++) {
        centre_of_bin((uint32_t)bin, &bins[3 * bin]);
    }
    for (uint32_t i = 0; i < cell_count; i++) {
        const uint32_t *cells = table->cells;
        const uint32_t cell[3] = {i / (cells[1] * cells[2]), i / cells[2] % cells[1], i % cells[2]};
        for (uint32_t chunk = 0; chunk < table->chunk_count; chunk++) {
            add_chunk(table, cell, table->rows + (size_t)i * DIRECTION_BINS * table->words, chunk,
                      &scene->chunks.items[chunk].bounds, bins);
        }
    }
}

static kerf_visibility *build_table(const kerf_scene *scene, const kerf_frustum *widest)
{
    kerf_visibility plan = {.half_angle = half_angle_of(widest),
                            .reach = reach_of(widest),
                            .chunk_count = KERF_MIN(scene->chunks.count, MAX_CHUNKS)};
    divide(&plan, &scene->bounds);
    uint32_t cell_count = plan.cells[0] * plan.cells[1] * plan.cells[2];
    KERF_ASSERT(cell_count > 0 && cell_count <= MAX_CELLS);
    plan.words = (plan.chunk_count + 63) / 64;
    size_t row_words = (size_t)cell_count * DIRECTION_BINS * plan.words;
    plan.bytes = sizeof plan + (row_words + 2 * (size_t)plan.words) * sizeof(uint64_t);
    kerf_visibility *table = kerf_alloc_zeroed(scene->allocator, plan.bytes);
    if (table) {
        *table = plan;
        table->invalid = table->rows + row_words;
        table->joined = table->invalid + plan.words;
        fill(table, scene, cell_count);
    }
    return table;
}

kerf_status kerf_scene_precompute_visibility(kerf_scene *scene, const kerf_camera *widest)
{
    kerf_visibility *table = NULL;
    if (widest && widest->height != 0) {
        return KERF_BAD_ARGUMENT;
    }
    if (widest && isfinite(scene->bounds.low[0] + scene->bounds.high[0] + scene->bounds.low[1] +
                           scene->bounds.high[1] + scene->bounds.low[2] + scene->bounds.high[2])) {
        const kerf_frustum view = kerf_frustum_of(widest);
        table = build_table(scene, &view);
        if (!table) {
            return KERF_NO_MEMORY;
        }
    }
    kerf_free(scene->allocator, scene->visibility,
              scene->visibility ? scene->visibility->bytes : 0);
    scene->visibility = table;
    return KERF_OK;
}

/* ---- Using it ---- */

void kerf_visibility_invalidate(kerf_visibility *table, uint32_t chunk)
{
    if (table && chunk < table->chunk_count) {
        table->invalid[chunk / 64] |= UINT64_C(1) << chunk % 64;
    }
}

const uint64_t *kerf_visibility_row(kerf_visibility *table, const kerf_frustum *view,
                                    uint32_t *count)
{
    if (!table || !view->has_perspective || !(half_angle_of(view) <= table->half_angle) ||
        !(reach_of(view) <= table->reach)) {
        return NULL;
    }
    size_t cell = 0;
    for (int k = 0; k < 3; k++) {
        double along = (view->eye[k] - table->low[k]) / table->step;
        if (!(along >= 0 && along < table->cells[k])) {
            return NULL;
        }
        cell = cell * table->cells[k] + (size_t)along;
    }
    const uint64_t *row =
        table->rows + (cell * DIRECTION_BINS + bin_of(view->forward)) * table->words;
    for (uint32_t i = 0; i < table->words; i++) {
        table->joined[i] = row[i] | table->invalid[i];
    }
    *count = table->chunk_count;
    return table->joined;
}
