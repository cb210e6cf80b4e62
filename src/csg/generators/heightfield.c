/* The solid under a grid of heights. It has no texture coordinates, so it gets the kernel's
 * projection.
 *
 * The top has two triangles in each cell. A sample is grounded if its height snaps to the floor.
 * Under a triangle whose corners are all grounded there is no solid, so it is left out of both the
 * top and the floor.
 *
 * The floor is a triangle strip under each row of cells. It has a vertex only where it needs one:
 * along the walls, and at the corners of cells that have a grounded sample. Under those cells it
 * has the same triangles as the top, so the two meet only at shared corners and edges. */
#include "csg/generators/generators.h"
#include "csg/shapes/snap.h"

enum { TOP_SIDE, WALL_SIDE, FLOOR_SIDE };

typedef struct terrain {
    kerf_shape_builder *builder;
    const kerf_heightfield *field;
    /* For each sample, row by row. */
    bool *is_grounded;
    uint32_t *floor_vertex; /* KERF_NONE if the floor has none under it */
} terrain;

static uint32_t sample_at(const terrain *t, uint32_t column, uint32_t row)
{
    KERF_ASSERT(column < t->field->columns);
    KERF_ASSERT(row < t->field->rows);
    return row * t->field->columns + column;
}

/* The column or row on each side of one, or that one itself at the border. */
static uint32_t line_before(uint32_t line)
{
    return line > 0 ? line - 1 : line;
}

static uint32_t line_after(uint32_t line, uint32_t count)
{
    return line + 1 < count ? line + 1 : line;
}

static void add_vertex(const terrain *t, uint32_t sample, bool is_on_top, const double normal[3])
{
    const kerf_heightfield *field = t->field;
    uint32_t column = sample % field->columns, row = sample / field->columns;
    const double position[3] = {column * field->cell, row * field->cell,
                                is_on_top ? field->heights[sample] : field->floor};
    kerf_builder_add_vertex(t->builder, position, normal, NULL);
}

static bool has_solid_under(const terrain *t, uint32_t a, uint32_t b, uint32_t c)
{
    return !(t->is_grounded[a] && t->is_grounded[b] && t->is_grounded[c]);
}

/* The slopes are central differences, and one-sided differences at the border. */
static void find_top_normal(const terrain *t, uint32_t column, uint32_t row, double normal[3])
{
    const kerf_heightfield *field = t->field;
    const double *heights = field->heights;
    uint32_t west = line_before(column), east = line_after(column, field->columns);
    uint32_t south = line_before(row), north = line_after(row, field->rows);
    normal[0] =
        (heights[sample_at(t, west, row)] - heights[sample_at(t, east, row)]) / (east - west);
    normal[1] = (heights[sample_at(t, column, south)] - heights[sample_at(t, column, north)]) /
                (north - south);
    normal[2] = field->cell;
}

/* The top comes first, so that its vertices have the numbers of their samples. */
static void add_top(const terrain *t)
{
    KERF_ASSERT(kerf_builder_next_vertex(t->builder) == 0);
    uint32_t columns = t->field->columns, rows = t->field->rows;
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            double normal[3];
            find_top_normal(t, column, row, normal);
            add_vertex(t, sample_at(t, column, row), true, normal);
        }
    }
    for (uint32_t row = 0; row + 1 < rows; row++) {
        for (uint32_t column = 0; column + 1 < columns; column++) {
            uint32_t south = sample_at(t, column, row), north = south + columns;
            if (has_solid_under(t, south, south + 1, north + 1)) {
                kerf_builder_add_triangle(t->builder, south, south + 1, north + 1, TOP_SIDE);
            }
            if (has_solid_under(t, south, north + 1, north)) {
                kerf_builder_add_triangle(t->builder, south, north + 1, north, TOP_SIDE);
            }
        }
    }
}

/* Walks anticlockwise round the solid from a corner's sample, along one wall of `count` samples.
 * Where a sample is grounded, the builder leaves out the triangles that collapse. */
static void add_wall(const terrain *t, uint32_t corner, int east, int north, uint32_t count)
{
    const double normal[3] = {north, -east, 0};
    int64_t stride = east + north * (int64_t)t->field->columns;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t sample = (uint32_t)(corner + i * stride);
        uint32_t low = kerf_builder_next_vertex(t->builder);
        add_vertex(t, sample, false, normal);
        add_vertex(t, sample, true, normal);
        if (i > 0) {
            kerf_builder_add_quad(t->builder, low - 2, low, low + 1, low - 1, WALL_SIDE);
        }
    }
}

static void add_walls(const terrain *t)
{
    uint32_t columns = t->field->columns, rows = t->field->rows;
    add_wall(t, sample_at(t, 0, 0), 1, 0, columns);
    add_wall(t, sample_at(t, columns - 1, 0), 0, 1, rows);
    add_wall(t, sample_at(t, columns - 1, rows - 1), -1, 0, columns);
    add_wall(t, sample_at(t, 0, rows - 1), 0, -1, rows);
}

static bool needs_floor_vertex(const terrain *t, uint32_t column, uint32_t row)
{
    if (column == 0 || row == 0 || column + 1 == t->field->columns || row + 1 == t->field->rows) {
        return true;
    }
    bool is_near_ground = false;
    for (uint32_t i = 0; i < 9; i++) {
        is_near_ground |= t->is_grounded[sample_at(t, column - 1 + i % 3, row - 1 + i / 3)];
    }
    return is_near_ground;
}

static void add_floor_triangle(const terrain *t, uint32_t a, uint32_t b, uint32_t c)
{
    const uint32_t *vertex = t->floor_vertex;
    if (has_solid_under(t, a, b, c)) {
        kerf_builder_add_triangle(t->builder, vertex[a], vertex[b], vertex[c], FLOOR_SIDE);
    }
}

/* Moving along the north line before the south line gives a cell the diagonal that the top has. */
static void add_floor_strip(const terrain *t, uint32_t row)
{
    uint32_t south = sample_at(t, 0, row), north = sample_at(t, 0, row + 1);
    for (uint32_t column = 1; column < t->field->columns; column++) {
        uint32_t next_south = sample_at(t, column, row), next_north = sample_at(t, column, row + 1);
        if (t->floor_vertex[next_north] != KERF_NONE) {
            add_floor_triangle(t, south, north, next_north);
            north = next_north;
        }
        if (t->floor_vertex[next_south] != KERF_NONE) {
            add_floor_triangle(t, south, north, next_south);
            south = next_south;
        }
    }
}

static void add_floor(const terrain *t)
{
    for (uint32_t row = 0; row < t->field->rows; row++) {
        for (uint32_t column = 0; column < t->field->columns; column++) {
            uint32_t sample = sample_at(t, column, row);
            t->floor_vertex[sample] = KERF_NONE;
            if (needs_floor_vertex(t, column, row)) {
                t->floor_vertex[sample] = kerf_builder_next_vertex(t->builder);
                add_vertex(t, sample, false, (const double[3]){0, 0, -1});
            }
        }
        if (row > 0) {
            add_floor_strip(t, row - 1);
        }
    }
}

static kerf_status find_grounded(const terrain *t, uint32_t samples)
{
    for (uint32_t i = 0; i < samples; i++) {
        /* The floor is snapped beside the height, as a second coordinate. */
        const double both[3] = {t->field->heights[i], t->field->floor, 0};
        kerf_grid_point snapped;
        if (!kerf_snap_point(both, t->builder->options.grid, &snapped)) {
            return KERF_OUT_OF_RANGE;
        }
        if (snapped.at[0] < snapped.at[1]) {
            return KERF_BAD_ARGUMENT;
        }
        t->is_grounded[i] = snapped.at[0] == snapped.at[1];
    }
    return KERF_OK;
}

static void add_terrain(kerf_shape_builder *builder, const kerf_heightfield *field)
{
    uint32_t samples = field->columns * field->rows;
    size_t bytes = samples * (sizeof(uint32_t) + sizeof(bool));
    uint32_t *block = kerf_alloc(builder->allocator, bytes);
    if (!block) {
        kerf_builder_accept(builder, KERF_NO_MEMORY);
        return;
    }
    const terrain t = {builder, field, (bool *)(block + samples), block};
    if (kerf_builder_accept(builder, find_grounded(&t, samples))) {
        add_top(&t);
        add_walls(&t);
        add_floor(&t);
    }
    kerf_free(builder->allocator, block, bytes);
}

/* Every column and row must snap to a line of its own, or its cells would have no area. */
static kerf_status check_cell(const kerf_heightfield *field, uint32_t grid)
{
    int64_t previous = 0;
    for (uint32_t i = 1; i < KERF_MAX(field->columns, field->rows); i++) {
        kerf_grid_point line;
        if (!kerf_snap_point((const double[3]){i * field->cell, 0, 0}, grid, &line)) {
            return KERF_OUT_OF_RANGE;
        }
        if (line.at[0] <= previous) {
            return KERF_EMPTY_BRUSH;
        }
        previous = line.at[0];
    }
    return KERF_OK;
}

static kerf_status check(const kerf_heightfield *field, uint32_t grid)
{
    if (!field->heights || field->columns < 2 || field->rows < 2) {
        return KERF_BAD_ARGUMENT;
    }
    /* With nothing grounded, each of the border's edges has two triangles in a wall, and the floor
     * has two fewer triangles than the border has edges. */
    uint64_t across = field->columns - 1, along = field->rows - 1, border = 2 * (across + along);
    if (across * along > KERF_MAX_MODEL_TRIANGLES ||
        2 * across * along + 3 * border - 2 > KERF_MAX_MODEL_TRIANGLES) {
        return KERF_TOO_LARGE;
    }
    if (!isfinite(field->cell) || !isfinite(field->floor) ||
        !kerf_all_finite(field->heights, (size_t)field->columns * field->rows)) {
        return KERF_NOT_FINITE;
    }
    return check_cell(field, grid);
}

void kerf_generate_heightfield(kerf_shape_builder *builder, const kerf_heightfield *field)
{
    if (kerf_builder_accept(builder, check(field, builder->options.grid))) {
        add_terrain(builder, field);
    }
}
