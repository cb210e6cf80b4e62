#include "oracle.h"

#include <stdlib.h>
#include <string.h>

#define PI 3.141592653589793

uint64_t rounds(uint32_t usual)
{
#ifdef KERF_VALIDATE
    usual /= 2; /* each takes many times as long */
#endif
    return share_of(usual, 3 * STYLE_COUNT);
}

oracle *oracle_create(uint64_t seed, oracle_style style, const kerf_world_options *options,
                      int world_count)
{
    oracle *m = calloc(1, sizeof *m);
    assert_non_null(m);
    m->seed = seed * STYLE_COUNT + style;
    m->style = style;
    m->world_count = world_count;
    m->nodes[0] = (oracle_node){true, .desc.shape = KERF_GROUP};
    for (int i = 0; i < world_count; i++) {
        kerf_world_options own = options ? options[i] : (kerf_world_options){0};
        own.is_all_solid = true;
        assert_ok(kerf_world_create(&own, &m->worlds[i]));
    }
    return m;
}

oracle *oracle_for(uint64_t seed, const kerf_world_options *options, int world_count)
{
    oracle *m = oracle_create(seed, (oracle_style)(seed % STYLE_COUNT), options, world_count);
    if (seed % 3 == 2) {
        oracle_add_models(m);
    }
    return m;
}

void oracle_add_models(oracle *m)
{
    for (soup_kind kind = 0; kind < SOUP_KINDS; kind++) {
        soup given = {0};
        random_soup(&m->seed, kind, &given, &m->soups[kind]);
        m->models[kind] = model_of(&given);
        soup_release(&given);
    }
    soup_add_box(&m->soups[SOUP_KINDS], (const double[3]){-0.5, -0.5, -0.5},
                 (const double[3]){0.5, 0.5, 0.5}, 1 + (int)random_below(&m->seed, 2), 0);
    m->models[SOUP_KINDS] = model_of(&m->soups[SOUP_KINDS]);
}

void oracle_destroy(oracle *m)
{
    for (int i = 0; i <= SOUP_KINDS; i++) {
        kerf_model_destroy(m->models[i]);
        soup_release(&m->soups[i]);
    }
    for (int i = 0; i < m->world_count; i++) {
        kerf_world_destroy(m->worlds[i]);
    }
    free(m);
}

/* ---- Random brushes ---- */

static int below(oracle *m, int limit)
{
    return (int)random_below(&m->seed, (uint32_t)limit);
}

static kerf_transform random_transform(oracle *m, bool is_turned)
{
    kerf_transform t = {0};
    bool is_scaled = below(m, 4) == 0;
    for (int k = 0; k < 3; k++) {
        t.position[k] = is_turned ? random_between(&m->seed, -2, 2) : (below(m, 7) - 3) / 2.0;
        t.rotation[k] =
            is_turned && below(m, 2) ? random_between(&m->seed, 0, 360) : below(m, 4) * 90;
        if (is_scaled) {
            t.scale[k] =
                (below(m, 2) ? -1 : 1) * (is_turned ? random_between(&m->seed, 0.6, 1.5) : 1);
        }
    }
    return t;
}

/* A corner cut off a box: a hull whose planes are easy to write down. */
static void make_tetrahedron(kerf_brush_desc *desc, double values[12])
{
    memset(values, 0, sizeof(double[12]));
    for (int k = 0; k < 3; k++) {
        values[3 + 4 * k] = desc->size[k];
    }
    desc->values = values;
    desc->count = 4;
}

static void make_small(oracle *m, kerf_brush_desc *desc, bool is_turned)
{
    desc->op = below(m, 3) ? KERF_SUBTRACT : KERF_ADD;
    desc->radius /= 4;
    desc->height /= 2;
    for (int k = 0; k < 3; k++) {
        desc->size[k] /= 4;
        desc->transform.position[k] =
            k == 2 ? (below(m, 3) - 1) / 4.0 + 0.5
                   : (is_turned ? random_between(&m->seed, -3, 3) : (below(m, 25) - 12) / 4.0);
    }
}

static void make_piled(oracle *m, kerf_brush_desc *desc)
{
    desc->op = KERF_SUBTRACT;
    for (int k = 0; k < 3; k++) {
        desc->size[k] = below(m, 6) ? 1 + below(m, 2) : 0.25;
        desc->transform.position[k] /= 2;
    }
}

static kerf_op random_op(oracle *m)
{
    int roll = below(m, 20);
    return roll < 11 ? KERF_ADD : roll < 19 ? KERF_SUBTRACT : KERF_INTERSECT;
}

static void make_model(oracle *m, kerf_brush_desc *desc, bool is_turned)
{
    const bool is_crowd = m->style >= CROWDED, is_base = is_crowd && desc->size[0] >= 5;
    if (is_base ? below(m, 4) == 0 : below(m, is_crowd ? 12 : 2) > 0) {
        return;
    }
    desc->shape = KERF_MODEL;
    desc->model = m->models[is_base ? SOUP_KINDS : below(m, is_turned ? SOUP_KINDS : TANGLE)];
    for (int k = 0; k < 3 && is_crowd; k++) {
        desc->transform.scale[k] = is_base ? desc->size[k] : 0.25;
    }
    /* Then it is turned with another brush, and often lies on that. */
    const oracle_node *other = &m->nodes[1 + below(m, 4)];
    if (!is_crowd && other->exists && other->desc.shape == KERF_MODEL && below(m, 3) == 0) {
        desc->transform = other->desc.transform;
    }
}

static kerf_brush_desc random_desc(oracle *m, double values[12])
{
    static const kerf_shape shapes[] = {KERF_BOX,  KERF_BOX,      KERF_BOX,  KERF_WEDGE,
                                        KERF_HULL, KERF_CYLINDER, KERF_CONE, KERF_SPHERE};
    bool is_turned = m->style == TURNED || (m->style != ON_GRID && below(m, 3) == 0);
    kerf_brush_desc desc = {.op = random_op(m), .transform = random_transform(m, is_turned)};
    desc.shape =
        m->style == NESTED && below(m, 4) == 0 ? KERF_GROUP : shapes[below(m, is_turned ? 8 : 5)];
    for (int k = 0; k < 3; k++) {
        desc.size[k] = is_turned ? random_between(&m->seed, 0.5, 4) : 1 + below(m, 3);
        desc.size[k] *= desc.op == KERF_INTERSECT ? 2 : 1;
    }
    desc.radius = desc.size[0] / 2;
    desc.height = desc.size[2];
    desc.count = 3 + (uint32_t)below(m, 8);
    desc.material = 1 + (uint32_t)below(m, 4);
    if (m->style == CROWDED && m->nodes[0].child_count > 0 && below(m, 30) > 0) {
        make_small(m, &desc, is_turned);
    } else if (m->style == CROWDED) {
        double tilt = is_turned ? random_between(&m->seed, -8, 8) : 0;
        desc = (kerf_brush_desc){.size = {7, 7, 1}, .transform.rotation = {tilt, 0, 4 * tilt}};
    }
    if (m->style == PILED && m->nodes[0].child_count == 0) {
        desc = (kerf_brush_desc){.size = {5, 5, 5}};
    } else if (m->style == PILED && below(m, 20) > 0) {
        make_piled(m, &desc);
    }
    if (m->models[0] && desc.shape != KERF_GROUP) {
        make_model(m, &desc, is_turned);
        desc.smooth = desc.material == 1 && m->style != ON_GRID ? 50 : 0;
    }
    if (desc.shape == KERF_HULL) {
        make_tetrahedron(&desc, values);
    }
    return desc;
}

/* ---- Edits ---- */

static bool is_within(const oracle *m, int node, int top)
{
    while (node != top && node != 0) {
        node = m->nodes[node].parent;
    }
    return node == top;
}

static int random_node(oracle *m)
{
    int start = below(m, ORACLE_NODES), found[ORACLE_NODES] = {0}, count = 0;
    for (int i = 1; i < ORACLE_NODES; i++) {
        found[count] = i;
        count += m->nodes[i].exists;
    }
    return count > 0 ? found[start % count] : 0;
}

/* `before` gets a child of the group, or 0 for its end. */
static int random_place(oracle *m, int moving, int *before)
{
    int group = random_node(m);
    while (m->nodes[group].desc.shape != KERF_GROUP || (moving && is_within(m, group, moving))) {
        group = m->nodes[group].parent;
    }
    const oracle_node *node = &m->nodes[group];
    int index = below(m, 2) ? node->child_count : below(m, node->child_count + 1);
    *before =
        index < node->child_count && node->children[index] != moving ? node->children[index] : 0;
    return group;
}

static void attach(oracle *m, int child, int parent, int before)
{
    oracle_node *group = &m->nodes[parent];
    int at = group->child_count++;
    for (bool found = before == 0; !found; at--) {
        group->children[at] = group->children[at - 1];
        found = group->children[at] == before;
    }
    group->children[at] = child;
    m->nodes[child].parent = parent;
}

static void detach(oracle *m, int child)
{
    oracle_node *group = &m->nodes[m->nodes[child].parent];
    int kept = 0;
    for (int i = 0; i < group->child_count; i++) {
        group->children[kept] = group->children[i];
        kept += group->children[i] != child;
    }
    group->child_count = kept;
}

static void forget_children(oracle *m, int group)
{
    for (oracle_node *node = &m->nodes[group]; node->child_count > 0;) {
        int child = node->children[--node->child_count];
        forget_children(m, child);
        m->nodes[child].exists = false;
    }
}

typedef enum edit_kind { INSERT, REMOVE, REPLACE, NUDGE, SET_OP, PAINT, MOVE } edit_kind;

typedef struct edit {
    edit_kind kind;
    int node, parent, before;
    kerf_brush_desc desc;
    double values[12];
} edit;

static kerf_status send(oracle *m, const edit *e, int w)
{
    kerf_world *world = m->worlds[w];
    kerf_brush *id = &m->nodes[e->node].ids[w];
    kerf_place place = {m->nodes[e->parent].ids[w], m->nodes[e->before].ids[w]};
    switch (e->kind) {
    case INSERT: return kerf_brush_insert(world, &e->desc, &place, id);
    case REMOVE: return kerf_brush_remove(world, *id);
    case REPLACE: return kerf_brush_replace(world, *id, &e->desc);
    case NUDGE: return kerf_brush_set_transform(world, *id, &e->desc.transform);
    case SET_OP: return kerf_brush_set_op(world, *id, e->desc.op);
    case PAINT: return kerf_brush_set_material(world, *id, e->desc.material);
    default: return kerf_brush_move(world, *id, &place);
    }
}

static kerf_status perform(oracle *m, const edit *e)
{
    kerf_status status = send(m, e, 0);
    if (status != KERF_OK) {
        return status;
    }
    for (int w = 1; w < m->world_count; w++) {
        assert_ok(send(m, e, w));
    }
    oracle_node *node = &m->nodes[e->node];
    node->desc = e->desc;
    node->exists = e->kind != REMOVE;
    if (e->kind == REMOVE || e->kind == MOVE) {
        detach(m, e->node);
    }
    if (e->kind == INSERT || e->kind == MOVE) {
        attach(m, e->node, e->parent, e->before);
    }
    if (e->kind == REMOVE || e->desc.shape != KERF_GROUP) {
        forget_children(m, e->node);
    }
    return KERF_OK;
}

kerf_status oracle_insert(oracle *m)
{
    edit e = {INSERT, .node = 1};
    while (e.node < ORACLE_NODES && m->nodes[e.node].exists) {
        e.node++;
    }
    e.desc = random_desc(m, e.values);
    e.parent = random_place(m, 0, &e.before);
    e.before = m->style >= CROWDED && below(m, 8) ? 0 : e.before;
    return e.node < ORACLE_NODES ? perform(m, &e) : KERF_OK;
}

void oracle_populate(oracle *m)
{
    int count = m->style == PILED ? 80 : m->style == CROWDED ? 30 + below(m, 60) : 2 + below(m, 22);
    for (; count > 0; count--) {
        assert_ok(oracle_insert(m));
        /* Only a cutter that comes to an indexed world is tested for redundancy. */
        if (m->style == PILED && count == 30) {
            assert_ok(kerf_world_contains(m->worlds[0], (const double[3]){0}, &(bool){false}));
        }
    }
}

kerf_status oracle_edit(oracle *m)
{
    edit e = {(edit_kind)below(m, MOVE + 1), .node = random_node(m)};
    if (e.kind == INSERT || e.node == 0) {
        return oracle_insert(m);
    }
    e.desc = e.kind == REPLACE ? random_desc(m, e.values) : m->nodes[e.node].desc;
    if (e.kind == NUDGE) {
        e.desc.transform.position[below(m, 3)] += below(m, 2) ? 0.5 : -0.5;
    } else if (e.kind == SET_OP) {
        e.desc.op = m->style >= CROWDED ? (kerf_op)below(m, 2) : (kerf_op)below(m, 3);
    } else if (e.kind == PAINT) {
        e.desc.material++;
    } else if (e.kind == MOVE) {
        e.parent = random_place(m, e.node, &e.before);
    }
    return perform(m, &e);
}

/* ---- Point in solid ---- */

static void into_frame(const kerf_transform *t, const double point[3], double p[3])
{
    for (int k = 0; k < 3; k++) {
        p[k] = point[k] - t->position[k];
    }
    for (int axis = 2; axis >= 0; axis--) {
        double angle = -t->rotation[axis] * PI / 180, a = p[(axis + 1) % 3], b = p[(axis + 2) % 3];
        p[(axis + 1) % 3] = a * cos(angle) - b * sin(angle);
        p[(axis + 2) % 3] = a * sin(angle) + b * cos(angle);
    }
    for (int k = 0; k < 3; k++) {
        p[k] /= t->scale[k] != 0 ? t->scale[k] : 1;
    }
}

/* How far outside the line from (r0, z0) to (r1, z1), turned about z in `sides` flat steps. */
static double beyond_band(const double p[3], uint32_t sides, double r0, double z0, double r1,
                          double z1)
{
    double step = 2 * PI / sides, angle = atan2(p[1], p[0]);
    double off_middle = angle - (floor(angle / step) + 0.5) * step;
    double r = hypot(p[0], p[1]) * cos(off_middle) / cos(step / 2);
    return ((r - r0) * (z1 - z0) - (p[2] - z0) * (r1 - r0)) / hypot(z1 - z0, r1 - r0);
}

static double beyond_sphere(const kerf_brush_desc *d, const double p[3])
{
    uint32_t rings = (d->count + 1) / 2;
    double farthest = -INFINITY, r = d->radius;
    for (uint32_t i = 0; i < rings; i++) {
        double a = PI * i / rings, b = PI * (i + 1) / rings;
        farthest = fmax(farthest,
                        beyond_band(p, d->count, r * sin(a), -r * cos(a), r * sin(b), -r * cos(b)));
    }
    return farthest;
}

/* Negative inside, and about the distance near the surface. */
static double beyond_shape(const kerf_brush_desc *d, const double p[3])
{
    const double *s = d->size;
    double h = d->height / 2;
    double box = fmax(fmax(fabs(p[0]) - s[0] / 2, fabs(p[1]) - s[1] / 2), fabs(p[2]) - s[2] / 2);
    switch (d->shape) {
    case KERF_BOX: return box;
    case KERF_WEDGE: return fmax(box, (p[0] * s[2] + p[2] * s[0]) / hypot(s[0], s[2]));
    case KERF_CYLINDER:
        return fmax(fabs(p[2]) - h, beyond_band(p, d->count, d->radius, -h, d->radius, h));
    case KERF_CONE: return fmax(-p[2] - h, beyond_band(p, d->count, d->radius, -h, 0, h));
    case KERF_SPHERE: return beyond_sphere(d, p);
    default:
        return fmax(-fmin(fmin(p[0], p[1]), p[2]),
                    (p[0] / s[0] + p[1] / s[1] + p[2] / s[2] - 1) /
                        sqrt(1 / (s[0] * s[0]) + 1 / (s[1] * s[1]) + 1 / (s[2] * s[2])));
    }
}

static bool node_holds(const oracle *m, const oracle_node *node, const double point[3],
                       double *nearest)
{
    double p[3];
    into_frame(&node->desc.transform, point, p);
    if (node->desc.shape == KERF_MODEL) {
        int kind = 0;
        while (m->models[kind] != node->desc.model) {
            kind++;
        }
        return soup_winding(&m->soups[kind], p, nearest) > 0;
    }
    if (node->desc.shape != KERF_GROUP) {
        double beyond = beyond_shape(&node->desc, p);
        *nearest = fmin(*nearest, fabs(beyond));
        return beyond < 0;
    }
    bool holds = false;
    for (int i = 0; i < node->child_count; i++) {
        const oracle_node *child = &m->nodes[node->children[i]];
        bool in = node_holds(m, child, p, nearest);
        kerf_op op = child->desc.op;
        holds = op == KERF_ADD ? holds || in : holds && in == (op == KERF_INTERSECT);
    }
    return holds;
}

int oracle_holds(const oracle *m, const double point[3], double margin)
{
    double nearest = INFINITY;
    bool holds = node_holds(m, &m->nodes[0], point, &nearest);
    return nearest < margin ? -1 : holds;
}

void oracle_random_point(oracle *m, double point[3])
{
    for (int k = 0; k < 3; k++) {
        point[k] = random_between(&m->seed, -3.5, 3.5) / (m->style == CROWDED && k == 2 ? 3 : 1);
    }
}
