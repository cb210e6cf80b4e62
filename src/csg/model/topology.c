/* Pairs up the half-edges by a bucket sort on their points. Triangles that share an edge are in one
 * component. An edge that is walked more often one way than the other is on the rim of a hole. As
 * many rim edges leave each point as reach it, so they always form loops, however dirty the mesh.
 * With a cap over each loop every edge is balanced, and so the winding number is an integer that
 * does not depend on the ray that counts it. */
#include "csg/model/topology.h"

#include "base/sort.h"
#include "base/vector.h"

/* A component is no thicker than the noise of a text file if its volume is under its area times
 * this share of its size. */
#define NOISE 0x1p-19

/* An open component is a sheet, such as a banner or a valley, if its triangles mostly face one way,
 * and a cap would leave more than this share of the volume inside out. */
#define MOSTLY 0.5
#define INSIDE_OUT_SHARE 0.1

enum { SMALL_BUCKET = 32 };

typedef struct finder {
    kerf_model *model;
    const kerf_allocator *allocator;
    kerf_topology *topology;
    KERF_ARRAY(uint32_t) ends;       /* of each point's bucket; later, other facts about it */
    KERF_ARRAY(uint64_t) half_edges; /* the higher point, and then 3 * triangle + corner */
    kerf_keyed_array rims;           /* half-edges, by their component and the point they leave */
    KERF_ARRAY(uint32_t) branches;   /* a triangle at each edge that has more than two */
    KERF_ARRAY(uint32_t) path;       /* of half-edges along a rim */
} finder;

static uint32_t start_of(const kerf_model *model, uint32_t half_edge)
{
    return model->triangles.items[half_edge / 3].points[half_edge % 3];
}

static uint32_t end_of(const kerf_model *model, uint32_t half_edge)
{
    return model->triangles.items[half_edge / 3].points[(half_edge + 1) % 3];
}

/* ---- Edges ---- */

static int compare_half_edges(const void *left, const void *right)
{
    const uint64_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

static void sort_bucket(uint64_t *items, uint32_t count)
{
    if (count > SMALL_BUCKET) {
        qsort(items, count, sizeof *items, compare_half_edges);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        uint64_t item = items[i];
        uint32_t at = i;
        for (; at > 0 && items[at - 1] > item; at--) {
            items[at] = items[at - 1];
        }
        items[at] = item;
    }
}

static void fill_buckets(finder *f)
{
    const uint32_t count = 3 * f->model->triangles.count, points = f->model->points.count;
    uint32_t *ends = memset(f->ends.items, 0, (points + (size_t)1) * sizeof *ends);
    for (uint32_t i = 0; i < count; i++) {
        ends[KERF_MIN(start_of(f->model, i), end_of(f->model, i)) + 1]++;
    }
    for (uint32_t i = 0; i < points; i++) {
        ends[i + 1] += ends[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t from = start_of(f->model, i), to = end_of(f->model, i);
        f->half_edges.items[ends[KERF_MIN(from, to)]++] = (uint64_t)KERF_MAX(from, to) << 32 | i;
    }
}

/* The half-edges are all those of one edge, whose lower point is `point`. */
static bool read_edge(finder *f, uint32_t point, const uint64_t *half_edges, uint32_t count)
{
    const uint32_t first = (uint32_t)half_edges[0] / 3;
    int64_t excess = 0; /* of those that leave the point */
    for (uint32_t i = 0; i < count; i++) {
        excess += start_of(f->model, (uint32_t)half_edges[i]) == point ? 1 : -1;
        kerf_join_sets(f->topology->component_of.items, first, (uint32_t)half_edges[i] / 3);
    }
    if (count == 2 && excess == 0) {
        f->topology->neighbours.items[f->topology->neighbours.count++] =
            (kerf_neighbours){{first, (uint32_t)half_edges[1] / 3}};
    }
    bool ok = count <= 2 || KERF_PUSH(f->allocator, &f->branches, first);
    for (uint32_t i = 0; ok && excess != 0; i++) {
        if ((start_of(f->model, (uint32_t)half_edges[i]) == point) == (excess > 0)) {
            ok = KERF_PUSH(f->allocator, &f->rims, (kerf_keyed){.index = (uint32_t)half_edges[i]});
            excess += excess > 0 ? -1 : 1;
        }
    }
    return ok;
}

static bool read_edges(finder *f)
{
    uint64_t *items = f->half_edges.items;
    bool ok = true;
    for (uint32_t point = 0, first = 0; ok && point < f->model->points.count; point++) {
        const uint32_t end = f->ends.items[point];
        sort_bucket(items + first, end - first);
        for (uint32_t next = first; ok && first < end; first = next) {
            while (next < end && items[next] >> 32 == items[first] >> 32) {
                next++;
            }
            ok = read_edge(f, point, items + first, next - first);
        }
    }
    return ok;
}

/* Turns the sets into numbers. A triangle's parent comes before it, and has its number already. */
static bool number_components(finder *f)
{
    kerf_topology *topology = f->topology;
    uint32_t *numbers = topology->component_of.items;
    for (uint32_t i = 0; i < topology->component_of.count; i++) {
        bool is_root = numbers[i] == i;
        numbers[i] = is_root ? topology->components.count : numbers[numbers[i]];
        if (is_root && !KERF_PUSH(f->allocator, &topology->components,
                                  (kerf_component){.box = kerf_box_empty()})) {
            return false;
        }
    }
    return true;
}

/* ---- Caps ---- */

static kerf_component *component_of(const finder *f, uint32_t triangle)
{
    return &f->topology->components.items[f->topology->component_of.items[triangle]];
}

/* Fills the polygon whose corners are the starts of the half-edges from `first` to `last`, by
 * halving it. Unlike a fan's, few of these triangles' boxes overlap. Where the polygon is concave
 * some face the wrong way, and cancel the others. */
static bool fill_loop(finder *f, const uint32_t *first, const uint32_t *last)
{
    if (last - first < 2) {
        return true;
    }
    kerf_model *model = f->model;
    const uint32_t *middle = first + (last - first) / 2, corners[3] = {*first, *last, *middle};
    const uint32_t component = f->topology->component_of.items[*first / 3];
    kerf_model_triangle cap = {.rank = model->triangles.count,
                               .side = model->triangles.items[*middle / 3].side};
    for (int i = 0; i < 3; i++) {
        cap.points[i] = start_of(model, corners[i]);
        cap.vertices[i] = model->triangles.items[corners[i] / 3].vertices[corners[i] % 3];
    }
    return KERF_PUSH(f->allocator, &model->triangles, cap) &&
           KERF_PUSH(f->allocator, &f->topology->component_of, component) &&
           fill_loop(f, first, middle) && fill_loop(f, middle, last);
}

/* Takes a rim edge that has this key and is not used yet. The first entry with each key counts the
 * used ones in `taken`. */
static uint32_t take_rim(finder *f, uint32_t *taken, uint64_t key)
{
    const kerf_keyed *rims = f->rims.items;
    uint32_t low = 0;
    for (uint32_t high = f->rims.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        low = rims[middle].key < key ? middle + 1 : low;
        high = rims[middle].key < key ? high : middle;
    }
    uint32_t at = low + taken[low];
    if (at >= f->rims.count || rims[at].key != key) {
        return KERF_NONE;
    }
    taken[low]++;
    return rims[at].index;
}

/* Walks along the rims from a point. Each time that it comes to a point on its own path, it caps
 * that loop and takes it off the path. It can only run out of edges where it began. */
static bool cap_from(finder *f, uint32_t *taken, uint64_t key)
{
    uint32_t *places = f->ends.items;
    for (uint32_t edge; (edge = take_rim(f, taken, key)) != KERF_NONE;) {
        places[start_of(f->model, edge)] = f->path.count;
        f->path.items[f->path.count++] = edge;
        const uint32_t point = end_of(f->model, edge), place = places[point];
        key = key >> 32 << 32 | point;
        if (place < f->path.count && start_of(f->model, f->path.items[place]) == point) {
            component_of(f, edge / 3)->holes++;
            if (!fill_loop(f, &f->path.items[place], &f->path.items[f->path.count - 1])) {
                return false;
            }
            f->path.count = place;
        }
    }
    KERF_ASSERT(f->path.count == 0);
    return true;
}

static bool cap_holes(finder *f)
{
    const uint32_t count = f->rims.count;
    for (uint32_t i = 0; i < count; i++) {
        kerf_keyed *rim = &f->rims.items[i];
        const uint32_t point = start_of(f->model, rim->index);
        kerf_component *component = component_of(f, rim->index / 3);
        rim->key = (uint64_t)f->topology->component_of.items[rim->index / 3] << 32 | point;
        component->rim_edges++;
        for (int k = 0; k < 3; k++) {
            component->middle[k] +=
                (f->model->points.items[point].at[k] - component->middle[k]) / component->rim_edges;
        }
    }
    const size_t bytes = (count + (size_t)1) * sizeof(uint32_t);
    uint32_t *taken = kerf_alloc_zeroed(f->allocator, bytes);
    bool ok =
        taken && KERF_RESERVE(f->allocator, &f->path, count) && kerf_sort(f->allocator, &f->rims);
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = cap_from(f, taken, f->rims.items[i].key);
    }
    kerf_free(f->allocator, taken, bytes);
    return ok;
}

static bool has_two_rim_points(const finder *f, uint32_t triangle)
{
    const uint32_t *points = f->model->triangles.items[triangle].points, *on_rim = f->ends.items;
    return on_rim[points[0]] + on_rim[points[1]] + on_rim[points[2]] >= 2;
}

/* An edge within a cap joins two points of a rim. If the model has that edge too, then its two
 * triangles no longer have it to themselves, and the cap may pass between them. */
static void drop_neighbours_at_caps(finder *f)
{
    uint32_t *on_rim = memset(f->ends.items, 0, f->model->points.count * sizeof *on_rim);
    for (uint32_t i = 0; i < f->rims.count; i++) {
        on_rim[start_of(f->model, f->rims.items[i].index)] = 1;
    }
    kerf_neighbours *pairs = f->topology->neighbours.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < f->topology->neighbours.count; i++) {
        if (!has_two_rim_points(f, pairs[i].triangles[0]) ||
            !has_two_rim_points(f, pairs[i].triangles[1])) {
            pairs[kept++] = pairs[i];
        }
    }
    f->topology->neighbours.count = kept;
}

/* ---- Sheets ---- */

static void measure_triangle(const kerf_model *model, uint32_t triangle, kerf_component *component)
{
    const int32_t *first = kerf_model_corner(model, triangle, 0);
    double normal[3], away[3];
    kerf_model_normal(model, triangle, normal);
    for (int k = 0; k < 3; k++) {
        /* So that little cancels, a closed component is measured from its first point. */
        if (component->rim_edges == 0 && component->box.low[k] > component->box.high[k]) {
            component->middle[k] = first[k];
        }
        away[k] = first[k] - component->middle[k];
    }
    const kerf_box box = kerf_triangle_box(model, triangle);
    const double volume = dot3(normal, away) / 6;
    kerf_box_add(&component->box, &box);
    component->volume += volume;
    if (model->triangles.items[triangle].rank >= KERF_FIRST_GIVEN_RANK) {
        component->area += length3(normal) / 2;
        component->swept[volume > 0] += fabs(volume);
        for (int k = 0; k < 3; k++) {
            component->facing[k] += normal[k] / 2;
        }
    }
}

static bool encloses_nothing(const kerf_component *c)
{
    const double size = (double)kerf_box_extent(&c->box, kerf_box_longest_axis(&c->box));
    bool is_wavy = c->holes > 0 && length3(c->facing) > MOSTLY * c->area &&
                   c->swept[0] > INSIDE_OUT_SHARE * (c->swept[0] + c->swept[1]);
    return is_wavy || fabs(c->volume) <= c->area * size * NOISE;
}

/* That is so if its volume is negative, and the box of the negative components holds the others. */
static bool is_inside_out(const kerf_topology *topology)
{
    kerf_box negative = kerf_box_empty(), positive = kerf_box_empty();
    double volume = 0;
    for (uint32_t i = 0; i < topology->components.count; i++) {
        const kerf_component *component = &topology->components.items[i];
        if (!component->is_sheet) {
            volume += component->volume;
            kerf_box_add(component->volume < 0 ? &negative : &positive, &component->box);
        }
    }
    return volume < 0 && kerf_box_holds(&negative, &positive);
}

static void turn_over(kerf_model_triangle *triangle)
{
    const kerf_model_triangle old = *triangle;
    for (int i = 1; i < 3; i++) {
        triangle->points[i] = old.points[3 - i];
        triangle->vertices[i] = old.vertices[3 - i];
    }
}

/* Sheets keep the way that they face. The others' normals are turned as they are written, if they
 * then point inwards. */
static void judge_components(const finder *f, bool is_sheet)
{
    kerf_model *model = f->model;
    kerf_component *components = f->topology->components.items;
    for (uint32_t i = 0; i < model->triangles.count; i++) {
        measure_triangle(model, i, component_of(f, i));
    }
    for (uint32_t i = 0; i < f->topology->components.count; i++) {
        components[i].is_sheet = is_sheet || encloses_nothing(&components[i]);
    }
    for (uint32_t i = 0; i < f->branches.count; i++) {
        component_of(f, f->branches.items[i])->has_branches = true;
    }
    const bool turns = model->info.repairs.was_inside_out = is_inside_out(f->topology);
    for (uint32_t i = 0; i < f->topology->components.count; i++) {
        components[i].is_inside_out =
            !components[i].is_sheet && (components[i].volume < 0) != turns;
    }
    for (uint32_t i = 0; turns && i < model->triangles.count; i++) {
        if (!component_of(f, i)->is_sheet) {
            turn_over(&model->triangles.items[i]);
        }
    }
}

/* A sheet needs no cap. */
static void drop_caps_of_sheets(const finder *f, uint32_t first_cap)
{
    uint32_t *numbers = f->topology->component_of.items, kept = first_cap;
    for (uint32_t i = first_cap; i < f->model->triangles.count; i++) {
        if (!component_of(f, i)->is_sheet) {
            f->model->triangles.items[kept] = f->model->triangles.items[i];
            numbers[kept++] = numbers[i];
        }
    }
    f->model->triangles.count = f->topology->component_of.count = kept;
}

bool kerf_find_topology(kerf_model *model, bool is_sheet, kerf_topology *topology)
{
    const kerf_allocator *allocator = &model->allocator;
    const uint32_t count = model->triangles.count;
    finder f = {model, allocator, .topology = topology};
    bool ok = KERF_RESERVE(allocator, &f.ends, model->points.count + 1) &&
              KERF_RESERVE(allocator, &f.half_edges, 3 * count) &&
              KERF_RESERVE(allocator, &topology->component_of, count) &&
              KERF_RESERVE(allocator, &topology->neighbours, 3 * count / 2);
    if (ok) {
        for (uint32_t i = 0; i < count; i++) {
            topology->component_of.items[topology->component_of.count++] = i;
        }
        fill_buckets(&f);
    }
    ok = ok && read_edges(&f) && number_components(&f) && (is_sheet || cap_holes(&f));
    if (ok && f.rims.count > 0) {
        drop_neighbours_at_caps(&f);
    }
    if (ok) {
        judge_components(&f, is_sheet);
        drop_caps_of_sheets(&f, count);
    }
    KERF_RELEASE(allocator, &f.ends);
    KERF_RELEASE(allocator, &f.half_edges);
    KERF_RELEASE(allocator, &f.rims);
    KERF_RELEASE(allocator, &f.branches);
    KERF_RELEASE(allocator, &f.path);
    return ok;
}

void kerf_topology_release(const kerf_allocator *allocator, kerf_topology *topology)
{
    KERF_RELEASE(allocator, &topology->components);
    KERF_RELEASE(allocator, &topology->component_of);
    KERF_RELEASE(allocator, &topology->neighbours);
}
