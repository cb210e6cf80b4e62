/* Kerf feeds a physics engine, here ODE. A pillar is sawn through, and its top falls and comes to
 * rest. The level's colliders follow its fragments, and the part becomes one rigid body. */
#include <kerf/body.h>

#include <ode/ode.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_COLLIDERS = 256, MAX_PARTS = 8, MAX_CONTACTS = 16, FRAMES = 600, SAWN_AT_FRAME = 10 };

#define DENSITY 2400.0 /* of stone, in kilograms a cubic metre */

/* ODE keeps pointers to the arrays, and a fragment does not last, so they are copied. */
typedef struct collider {
    dGeomID shape; /* NULL: the slot is free */
    dTriMeshDataID data;
    float *points;
    dTriIndex *indices;
    uint64_t id; /* of the level's fragment, or 0 for one of a part */
} collider;

typedef struct game {
    kerf_world *level;
    kerf_brush floor;
    dWorldID physics;
    dSpaceID space;
    dJointGroupID contacts;
    collider colliders[MAX_COLLIDERS];
    kerf_body *parts[MAX_PARTS];
    dBodyID rigid_bodies[MAX_PARTS];
    uint32_t part_count;
} game;

static void check(kerf_status status)
{
    if (status != KERF_OK) {
        (void)fprintf(stderr, "physics: %s\n", kerf_status_text(status));
        exit(1);
    }
}

/* ---- Colliders ---- */

/* Its points are measured from `origin`. */
static collider *add_collider(game *g, const kerf_fragment *fragment, const double origin[3])
{
    collider *c = g->colliders;
    while (c->shape) {
        check(++c < g->colliders + MAX_COLLIDERS ? KERF_OK : KERF_FULL);
    }
    const uint32_t numbers = 3 * fragment->point_count, indices = 3 * fragment->triangle_count;
    *c = (collider){.data = dGeomTriMeshDataCreate(),
                    .points = malloc(numbers * sizeof *c->points),
                    .indices = malloc(indices * sizeof *c->indices)};
    check(c->points && c->indices ? KERF_OK : KERF_NO_MEMORY);
    for (uint32_t i = 0; i < numbers; i++) {
        c->points[i] = (float)(fragment->points[i] - origin[i % 3]);
    }
    for (uint32_t i = 0; i < indices; i++) {
        c->indices[i] = fragment->indices[i];
    }
    dGeomTriMeshDataBuildSingle(c->data, c->points, 3 * sizeof(float), (int)fragment->point_count,
                                c->indices, (int)indices, 3 * sizeof(dTriIndex));
    c->shape = dCreateTriMesh(g->space, c->data, NULL, NULL, NULL);
    return c;
}

static void remove_collider(collider *c)
{
    if (c->shape) {
        dGeomDestroy(c->shape);
        dGeomTriMeshDataDestroy(c->data);
        free(c->points);
        free(c->indices);
        *c = (collider){0};
    }
}

/* With no edit since the last frame, both lists are empty. */
static void follow_level(game *g)
{
    kerf_fragments solid;
    check(kerf_world_fragments(g->level, &solid));
    for (uint32_t i = 0; i < solid.removed_count; i++) {
        for (collider *c = g->colliders; c < g->colliders + MAX_COLLIDERS; c++) {
            if (c->id == solid.removed_ids[i]) { /* a game would keep a hash table */
                remove_collider(c);
            }
        }
    }
    for (uint32_t i = solid.count - solid.added_count; i < solid.count; i++) {
        if (solid.list[i]->volume > 1e-6) { /* a sliver is too thin for an engine */
            add_collider(g, solid.list[i], (const double[3]){0, 0, 0})->id = solid.list[i]->id;
        }
    }
}

/* ---- Parts ---- */

/* An ODE body has its origin at its centre of mass. */
static dBodyID add_rigid_body(game *g, const kerf_body *part)
{
    const kerf_mass *m = &part->mass;
    dMass mass;
    dMassSetParameters(&mass, m->volume, 0, 0, 0, m->inertia[0][0], m->inertia[1][1],
                       m->inertia[2][2], m->inertia[0][1], m->inertia[0][2], m->inertia[1][2]);
    dMassAdjust(&mass, DENSITY * m->volume);
    dBodyID body = dBodyCreate(g->physics);
    dBodySetMass(body, &mass);
    dBodySetPosition(body, m->center[0], m->center[1], m->center[2]);
    for (uint32_t i = 0; i < part->collider_count; i++) {
        dGeomSetBody(add_collider(g, part->colliders[i], m->center)->shape, body);
    }
    return body;
}

static void cut(game *g, const kerf_brush_desc *cutter)
{
    kerf_brush brush;
    const kerf_part *loose;
    uint32_t count;
    check(kerf_brush_insert(g->level, cutter, NULL, &brush));
    check(kerf_brush_loose_parts(g->level, brush, g->floor, &loose, &count));
    for (uint32_t i = 0; i < count && g->part_count < MAX_PARTS; i++) {
        kerf_body *part; /* a game would also upload part->mesh, to draw it */
        check(kerf_part_take(g->level, &loose[i], NULL, &part));
        if (part) {
            g->parts[g->part_count] = part;
            g->rigid_bodies[g->part_count++] = add_rigid_body(g, part);
        }
    }
}

/* ---- The loop ---- */

static void touch(void *user, dGeomID a, dGeomID b)
{
    game *g = user;
    dContact contacts[MAX_CONTACTS];
    const bool may_move = dGeomGetBody(a) != dGeomGetBody(b);
    const int count =
        may_move ? dCollide(a, b, MAX_CONTACTS, &contacts[0].geom, sizeof *contacts) : 0;
    for (int i = 0; i < count; i++) {
        contacts[i].surface = (dSurfaceParameters){.mode = dContactApprox1, .mu = 0.4};
        dJointAttach(dJointCreateContact(g->physics, g->contacts, &contacts[i]), dGeomGetBody(a),
                     dGeomGetBody(b));
    }
}

static void start(game *g)
{
    const kerf_brush_desc floor = {.size = {40, 40, 1}, .transform.position = {0, 0, -0.5}};
    const kerf_brush_desc pillar = {.size = {0.8, 0.8, 5}, .transform.position = {0, 0, 2.5}};
    check(kerf_world_create(NULL, &g->level));
    check(kerf_brush_insert(g->level, &floor, NULL, &g->floor));
    check(kerf_brush_insert(g->level, &pillar, NULL, NULL));
    check(dInitODE2(0) ? KERF_OK : KERF_NO_MEMORY);
    g->physics = dWorldCreate();
    g->space = dSimpleSpaceCreate(NULL);
    g->contacts = dJointGroupCreate(0);
    dWorldSetGravity(g->physics, 0, 0, -9.81);
    dWorldSetContactMaxCorrectingVel(g->physics, 1);
    dWorldSetContactSurfaceLayer(g->physics, 0.005);
    dWorldSetAutoDisableFlag(g->physics, 1);
    dWorldSetAutoDisableLinearThreshold(g->physics, 0.05);
    dWorldSetAutoDisableAngularThreshold(g->physics, 0.05);
}

static void finish(game *g)
{
    for (collider *c = g->colliders; c < g->colliders + MAX_COLLIDERS; c++) {
        remove_collider(c);
    }
    for (uint32_t i = 0; i < g->part_count; i++) {
        kerf_body_destroy(g->parts[i]);
    }
    dJointGroupDestroy(g->contacts);
    dSpaceDestroy(g->space);
    dWorldDestroy(g->physics);
    dCloseODE();
    kerf_world_destroy(g->level);
}

int main(void)
{
    static game g;
    const kerf_brush_desc saw = {KERF_SUBTRACT, .size = {2, 2, 0.1},
                                 .transform = {{0, 0, 1.5}, .rotation = {0, 40, 0}}};
    start(&g);
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame == SAWN_AT_FRAME) {
            cut(&g, &saw);
        }
        follow_level(&g);
        dSpaceCollide(g.space, &g, touch);
        check(dWorldQuickStep(g.physics, 1.0 / 60) ? KERF_OK : KERF_NO_MEMORY);
        dJointGroupEmpty(g.contacts);
    }
    uint32_t resting = 0;
    for (uint32_t i = 0; i < g.part_count; i++) {
        const double height = dBodyGetPosition(g.rigid_bodies[i])[2];
        printf("%.0f kg: its centre fell from %.2f m to %.2f m\n",
               DENSITY * g.parts[i]->mass.volume, g.parts[i]->mass.center[2], height);
        resting += !dBodyIsEnabled(g.rigid_bodies[i]) && height > 0 && height < 1.5;
    }
    printf("%u part fell, and %u lies at rest on the floor\n", g.part_count, resting);
    finish(&g);
    return 0;
}
