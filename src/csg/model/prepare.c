/* The public calls that make a model. It is welded, capped and put in order. Inside-out shells are
 * then told from cavities, the triangles that cross each other are marked, and each of the others
 * learns whether the model is solid in front of it and behind it. */
#include "base/float_mode.h"
#include "csg/model/convex.h"
#include "csg/model/crossings.h"
#include "csg/model/hash.h"
#include "csg/model/hierarchy.h"
#include "csg/model/topology.h"
#include "csg/model/weld.h"
#include "csg/model/winding.h"

typedef struct preparer {
    kerf_model *model;
    kerf_topology topology;
    KERF_ARRAY(uint32_t) places; /* where each of the topology's triangles now is */
    KERF_ARRAY(uint32_t) scratch;
    kerf_placement own; /* which leaves the model where it is */
} preparer;

/* ---- Clusters ---- */

/* Numbers the values in order of their first use, with a small hash table. */
typedef struct numbering {
    uint32_t values[KERF_CLUSTER_CORNERS], count;
    uint8_t table[512]; /* one more than a number */
} numbering;

static uint8_t number_of(numbering *n, uint32_t value)
{
    uint32_t slot = value * 0x9E3779B1u >> 23;
    while (n->table[slot] && n->values[n->table[slot] - 1] != value) {
        slot = (slot + 1) % sizeof n->table;
    }
    if (!n->table[slot]) {
        n->values[n->count++] = value;
        n->table[slot] = (uint8_t)n->count;
    }
    return (uint8_t)(n->table[slot] - 1);
}

/* Renumbers the points in the order of their first use, so that neighbours share cache lines. */
static bool order_points(kerf_model *model)
{
    const uint32_t count = model->points.count;
    const size_t bytes = count * (sizeof(kerf_model_point) + sizeof(uint32_t));
    uint32_t *numbers = kerf_alloc_zeroed(&model->allocator, bytes); /* each one more than it is */
    if (!numbers) {
        return false;
    }
    const kerf_model_point *old = memcpy(numbers + count, model->points.items, count * sizeof *old);
    model->points.count = 0;
    for (uint32_t i = 0; i < 3 * model->triangles.count; i++) {
        uint32_t *point = &model->triangles.items[i / 3].points[i % 3];
        if (!numbers[*point]) {
            model->points.items[model->points.count] = old[*point];
            numbers[*point] = ++model->points.count;
        }
        *point = numbers[*point] - 1;
    }
    kerf_free(&model->allocator, numbers, bytes);
    return true;
}

static void number_corners(kerf_model *model)
{
    for (uint32_t first = 0; first < model->triangles.count; first += KERF_CLUSTER_SIZE) {
        numbering points = {.count = 0}, vertices = {.count = 0};
        for (uint32_t i = first; i < KERF_MIN(first + KERF_CLUSTER_SIZE, model->triangles.count);
             i++) {
            kerf_model_triangle *triangle = &model->triangles.items[i];
            for (int j = 0; j < 3; j++) {
                triangle->local_points[j] = number_of(&points, triangle->points[j]);
                triangle->local_vertices[j] = number_of(&vertices, triangle->vertices[j]);
            }
        }
    }
}

static kerf_component *component_of(const preparer *p, uint32_t given)
{
    return &p->topology.components.items[p->topology.component_of.items[given]];
}

static bool has_area(const kerf_model *model, uint32_t triangle)
{
    double normal[3];
    kerf_model_normal(model, triangle, normal);
    return normal[0] != 0 || normal[1] != 0 || normal[2] != 0;
}

/* Sets the clusters' bits from the components, and returns how many given triangles have no area.
 * An inside-out component is left out, until it has been judged. */
static uint32_t sort_out_triangles(const preparer *p)
{
    kerf_model *model = p->model;
    uint32_t degenerate = 0;
    memset(model->clusters.items, 0, model->clusters.count * sizeof *model->clusters.items);
    for (uint32_t given = 0; given < model->triangles.count; given++) {
        const uint32_t triangle = p->places.items[given];
        const kerf_component *component = component_of(p, given);
        kerf_model_cluster *cluster = kerf_cluster_of(model, triangle);
        const bool is_cap = model->triangles.items[triangle].rank < KERF_FIRST_GIVEN_RANK;
        const uint64_t bit = has_area(model, triangle) ? kerf_triangle_bit(triangle) : 0;
        degenerate += !bit && !is_cap;
        cluster->caps |= is_cap ? bit : 0;
        cluster->sheet |= component->is_sheet && !is_cap ? bit : 0;
        cluster->solid |= !component->is_sheet && !component->is_inside_out ? bit : 0;
        cluster->stray |= (component->holes > 0 || component->has_branches) && !is_cap ? bit : 0;
    }
    return degenerate;
}

/* ---- Cavities ---- */

/* An inside-out shell is a cavity if the rest of the model is solid around most of it.
 * Returns whether there was any such shell. */
static bool judge_shells(preparer *p)
{
    uint32_t *votes = p->scratch.items;
    const uint32_t count = p->topology.components.count, no_lead = 1u << 31;
    bool has_any = false;
    for (uint32_t i = 0; i < count; i++) {
        votes[i] = no_lead;
        has_any |= p->topology.components.items[i].is_inside_out;
    }
    for (uint32_t given = 0; has_any && given < p->model->triangles.count; given++) {
        enum { DECISIVE_LEAD = 32 };
        uint32_t *vote = &votes[p->topology.component_of.items[given]];
        if (component_of(p, given)->is_inside_out && has_area(p->model, p->places.items[given]) &&
            *vote - (no_lead - DECISIVE_LEAD) <= 2 * DECISIVE_LEAD) {
            kerf_derived_plane face;
            kerf_place_plane(&p->own, p->places.items[given], &face);
            kerf_derived_plane edges[3];
            kerf_point corners[3];
            kerf_span_triangle(&face, edges, corners);
            const kerf_probe behind = {corners, sizeof *corners, 3, &face.plane, -1};
            *vote += kerf_winding_at(&p->own, &behind) > 0 ? 1 : UINT32_MAX;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        kerf_component *component = &p->topology.components.items[i];
        component->is_sheet |= component->is_inside_out && votes[i] <= no_lead;
        component->is_inside_out = false;
    }
    return has_any;
}

/* ---- Winding numbers ---- */

static bool is_plain(const kerf_model *model, uint32_t triangle)
{
    return kerf_triangle_is_solid(model, triangle) && !kerf_triangle_is_crossed(model, triangle);
}

/* Neighbours that are not crossed have the same winding number, so one ray serves each region. */
static void find_solid_sides(preparer *p)
{
    kerf_model *model = p->model;
    uint32_t *regions = p->scratch.items;
    for (uint32_t i = 0; i < model->triangles.count; i++) {
        regions[i] = i;
    }
    for (uint32_t i = 0; i < p->topology.neighbours.count; i++) {
        const uint32_t *pair = p->topology.neighbours.items[i].triangles;
        const uint32_t a = p->places.items[pair[0]], b = p->places.items[pair[1]];
        if (is_plain(model, a) && is_plain(model, b)) {
            kerf_join_sets(regions, a, b);
        }
    }
    for (uint32_t i = 0; i < model->triangles.count; i++) {
        const uint32_t root = kerf_set_root(regions, i);
        bool in_front = kerf_is_solid_beside(model, root, true),
             behind = kerf_is_solid_beside(model, root, false);
        if (root == i && is_plain(model, i)) {
            kerf_derived_plane face;
            kerf_place_plane(&p->own, i, &face);
            const int winding = kerf_winding_beside(&p->own, &face, 1);
            in_front = winding > 0;
            behind = winding + 1 > 0;
        }
        kerf_cluster_of(model, i)->solid_in_front |= in_front ? kerf_triangle_bit(i) : 0;
        kerf_cluster_of(model, i)->solid_behind |= behind ? kerf_triangle_bit(i) : 0;
    }
    for (kerf_model_cluster *it = model->clusters.items;
         it < model->clusters.items + model->clusters.count; it++) {
        it->stray &= it->solid & ~it->solid_behind;
    }
}

/* ---- The whole ---- */

static void fill_info(const preparer *p, bool is_sheet)
{
    kerf_model *model = p->model;
    kerf_model_info *info = &model->info;
    for (uint32_t i = 0; i < p->topology.components.count && !is_sheet; i++) {
        const kerf_component *component = &p->topology.components.items[i];
        info->repairs.sheets += component->is_sheet && component->area > 0;
        info->repairs.holes += component->is_sheet ? 0 : component->holes;
    }
    for (int k = 0; k < 3; k++) {
        info->low[k] = model->box.low[k] / model->steps;
        info->high[k] = model->box.high[k] / model->steps;
    }
    info->bytes = sizeof *model + model->points.capacity * sizeof(kerf_model_point) +
                  model->triangles.capacity * sizeof(kerf_model_triangle) +
                  model->clusters.capacity * sizeof(kerf_model_cluster) +
                  model->batches.capacity * sizeof(kerf_box_batch) +
                  model->convex.points.capacity * sizeof(uint32_t) +
                  model->convex.faces.capacity * (sizeof(kerf_range) + sizeof(uint16_t)) +
                  model->convex.edges.capacity * sizeof(kerf_ring_edge) +
                  ((size_t)model->normals.capacity + model->uvs.capacity) * sizeof(float);
}

static kerf_placement own_placement(const kerf_model *model)
{
    kerf_placement own = {model, .slack = 2 * KERF_ERROR_BOUND};
    for (int k = 0; k < 3; k++) {
        own.axes[k][k] = KERF_FINE;
        own.forward.axes[k][k] = own.inverse[k][k] = 1;
    }
    return own;
}

static kerf_status prepare(preparer *p, bool is_sheet, uint32_t grid)
{
    kerf_model *model = p->model;
    const kerf_allocator *allocator = &model->allocator;
    if (!kerf_find_topology(model, is_sheet, &p->topology)) {
        return KERF_NO_MEMORY;
    }
    const uint32_t count = model->triangles.count;
    const uint32_t clusters = (count + KERF_CLUSTER_SIZE - 1) / KERF_CLUSTER_SIZE;
    if (!KERF_RESERVE(allocator, &p->places, count) ||
        !KERF_RESERVE(allocator, &p->scratch, count) ||
        !KERF_RESERVE(allocator, &model->clusters, clusters) ||
        !kerf_build_hierarchy(model, p->places.items) || !order_points(model)) {
        return KERF_NO_MEMORY;
    }
    model->clusters.count = clusters;
    model->info.repairs.degenerate_triangles += sort_out_triangles(p);
    if (model->info.repairs.degenerate_triangles == model->info.triangle_count) {
        return KERF_EMPTY_BRUSH;
    }
    if (judge_shells(p)) {
        sort_out_triangles(p);
    }
    kerf_mark_crossings(model);
    find_solid_sides(p);
    number_corners(model);
    if (!kerf_find_convex(model, &p->topology, grid)) {
        return KERF_NO_MEMORY;
    }
    fill_info(p, is_sheet);
    return KERF_OK;
}

static kerf_status create(const kerf_world_options *options, const kerf_model_desc *desc,
                          kerf_model **made)
{
    const kerf_world_options given = options ? *options : (kerf_world_options){0};
    kerf_status status = desc && made ? kerf_model_desc_check(desc) : KERF_BAD_ARGUMENT;
    if (status != KERF_OK) {
        return status;
    }
    kerf_model *model = kerf_alloc_zeroed(&given.allocator, sizeof *model);
    if (!model) {
        return KERF_NO_MEMORY;
    }
    model->allocator = given.allocator;
    model->simd = kerf_choose_simd(given.is_portable);
    atomic_init(&model->shares, 1);
    preparer p = {model, .own = own_placement(model)};
    const uint32_t grid = given.grid ? given.grid : KERF_DEFAULT_GRID;
    status = kerf_weld(model, desc, grid);
    status = status == KERF_OK ? prepare(&p, desc->is_sheet, grid) : status;
    kerf_topology_release(&given.allocator, &p.topology);
    KERF_RELEASE(&given.allocator, &p.places);
    KERF_RELEASE(&given.allocator, &p.scratch);
    if (status == KERF_OK) {
        model->hash = kerf_hash_model_desc(desc, grid);
        *made = model;
    } else {
        kerf_model_destroy(model);
    }
    return status;
}

kerf_status kerf_model_create(const kerf_world_options *options, const kerf_model_desc *desc,
                              kerf_model **model)
{
    KERF_RETURN_IN_DEFAULT_FLOAT_MODE(kerf_status, create(options, desc, model));
}

void kerf_model_destroy(kerf_model *model)
{
    kerf_model_unshare(model);
}

kerf_model_info kerf_model_describe(const kerf_model *model)
{
    return model ? model->info : (kerf_model_info){0};
}
