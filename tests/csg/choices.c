#include "choices.h"

#include "meshes.h"

#include <math.h>
#include <string.h>

#define STEP (1.0 / KERF_DEFAULT_GRID)
#define ONE_OF(from, list) ((list)[choose(from, sizeof(list) / sizeof *(list))])

uint32_t choose(choices *from, uint32_t limit)
{
    return from->at < from->end ? *from->at++ % limit : 0;
}

static double perhaps_wild(choices *from, double tame)
{
    static const double extremes[] = {NAN, INFINITY, 1e300, 1e-300, 67108, -67108, 60000, 1e-9};
    uint32_t kind = from->is_wild ? choose(from, 64) : 0;
    if (kind == 63) {
        uint64_t bits = 0;
        for (int i = 0; i < 8; i++) {
            bits = bits << 8 | choose(from, 256);
        }
        memcpy(&tame, &bits, sizeof tame);
    }
    return kind == 62 ? ONE_OF(from, extremes) : tame;
}

double choose_coordinate(choices *from)
{
    static const double lattice[] = {0, 0.5, -0.5, 1, -1};
    static const double misses[16] = {[12] = STEP, -STEP, 2 * STEP, STEP / 2};
    double coordinate = ONE_OF(from, lattice);
    return perhaps_wild(from, coordinate + ONE_OF(from, misses));
}

void choose_point(choices *from, double point[3])
{
    for (int k = 0; k < 3; k++) {
        point[k] = choose_coordinate(from);
    }
}

static double choose_length(choices *from)
{
    static const double lengths[] = {1, 1, 1, 1, 2, 2, 2, 3, 0.5, 0.25, 1 + 2 * STEP, 2 * STEP};
    return perhaps_wild(from, ONE_OF(from, lengths));
}

kerf_op choose_op(choices *from)
{
    uint32_t roll = choose(from, 16);
    return roll < 9 ? KERF_ADD : roll < 15 ? KERF_SUBTRACT : KERF_INTERSECT;
}

kerf_transform choose_transform(choices *from)
{
    static const double angles[] = {0, 0, 0, 0, 90, 180, 45, 45, 30, 1e-3, -1e-5, 90.004};
    static const double scales[] = {1, -1, 2, 0.5};
    kerf_transform made = {0};
    choose_point(from, made.position);
    bool is_turned = choose(from, 3) == 2, is_scaled = choose(from, 8) == 7;
    for (int k = 0; k < 3; k++) {
        made.rotation[k] = is_turned ? perhaps_wild(from, ONE_OF(from, angles)) : 0;
        made.scale[k] = is_scaled ? perhaps_wild(from, ONE_OF(from, scales)) : 0;
    }
    for (int k = from->is_wild && choose(from, 16) == 15 ? 0 : 4; k < 4; k++) {
        made.quaternion[k] = choose_coordinate(from);
    }
    return made;
}

/* A box, and then planes that pass through or near its corners and edges. */
static void choose_planes(choices *from, kerf_brush_desc *desc)
{
    desc->count = 7 + choose(from, 4);
    memset(from->values, 0, sizeof from->values);
    for (size_t i = 0; i < desc->count; i++) {
        double *plane = from->values + 4 * i;
        if (i < 6) {
            plane[i / 2] = i % 2 ? 1 : -1;
            plane[3] = desc->size[i / 2] / 2;
        } else {
            choose_point(from, plane);
            plane[3] = fabs(choose_coordinate(from));
        }
    }
}

static void choose_points(choices *from, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        choose_point(from, from->values + 3 * i);
    }
}

/* A tetrahedron, which is inside out half of the time. */
static void choose_faces(choices *from, kerf_brush_desc *desc)
{
    static const int corners[12] = {0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3};
    double points[4][3];
    choose_points(from, 4);
    memcpy(points, from->values, sizeof points);
    for (size_t i = 0; i < 12; i++) {
        memcpy(from->values + 3 * i, points[corners[i]], sizeof *points);
    }
    desc->count = 4;
}

kerf_brush_desc choose_brush(choices *from)
{
    static const kerf_shape shapes[] = {KERF_BOX,  KERF_BOX,    KERF_BOX,   KERF_BOX,
                                        KERF_BOX,  KERF_WEDGE,  KERF_WEDGE, KERF_HULL,
                                        KERF_HULL, KERF_PLANES, KERF_FACES, KERF_CYLINDER,
                                        KERF_CONE, KERF_SPHERE, KERF_GROUP, KERF_GROUP};
    kerf_brush_desc desc = {.shape = ONE_OF(from, shapes)};
    desc.op = choose_op(from);
    desc.transform = choose_transform(from);
    desc.material = choose(from, 4);
    for (int k = 0; k < 3; k++) {
        desc.size[k] = choose_length(from);
    }
    desc.radius = desc.size[0] / 2;
    desc.height = desc.size[2];
    desc.count = 3 + choose(from, 4);
    desc.values = from->values;
    if (desc.shape == KERF_HULL) {
        choose_points(from, ++desc.count);
    } else if (desc.shape == KERF_PLANES) {
        choose_planes(from, &desc);
    } else if (desc.shape == KERF_FACES) {
        choose_faces(from, &desc);
    }
    if (desc.shape != KERF_GROUP && choose(from, 8) == 7) {
        from->side = (kerf_side){.material = 9};
        choose_point(from, from->side.u);
        desc.sides = &from->side;
        desc.side_count = 1;
    }
    return desc;
}

static void add_box(choices *from, soup *mesh)
{
    double low[3], high[3];
    choose_point(from, low);
    for (int k = 0; k < 3; k++) {
        high[k] = low[k] + choose_length(from);
    }
    const uint32_t first = mesh->count, open_sides = choose(from, 4) == 3 ? choose(from, 64) : 0;
    soup_add_box(mesh, low, high, 1, open_sides);
    soup_turn_over(mesh, choose(from, 8) == 7 ? first : mesh->count);
}

/* Tetrahedra, or single triangles, on a few points. */
static void add_tangle(choices *from, soup *mesh)
{
    enum { POINTS = 6 };
    choose_points(from, POINTS);
    for (uint32_t left = 1 + choose(from, 4); left > 0; left--) {
        const double *at[4];
        for (uint32_t i = 0, point = 0; i < 4; i++) {
            point += 1 + choose(from, 2);
            at[i] = from->values + 3 * (size_t)(point % POINTS);
        }
        for (uint32_t i = choose(from, 4) == 3 ? 3 : 0; i < 4; i++) {
            soup_add(mesh, at[i], at[(i + 1 + i % 2) % 4], at[(i + 2 - i % 2) % 4]);
        }
    }
}

kerf_model *choose_model(choices *from, uint32_t grid)
{
    soup mesh = {0};
    for (uint32_t left = 1 + choose(from, 3); left > 0; left--) {
        (choose(from, 2) ? add_tangle : add_box)(from, &mesh);
    }
    kerf_model_desc desc = soup_desc(&mesh);
    kerf_model *model = NULL;
    desc.is_on_grid = choose(from, 4) == 3;
    kerf_model_create(&(kerf_world_options){.grid = grid}, &desc, &model);
    soup_release(&mesh);
    return model;
}
