/* Rigid-body debris, simulated by ODE. Kerf does the broad phase: bounding spheres between
 * bodies, and the scene's batches for the level. ODE then finds the contacts of each body's box.
 * Bodies that come to rest are put to sleep. */
#include "game/debris.h"
#include "common/heap.h"
#include "game/colliders.h"
#include "game/step.h"
#include "stage/stage.h"

#include <cglm/cglm.h>
#include <kerf/meter.h>

enum { MAX_CONTACTS = 4, RESTLESS_STEPS = 360, SOLVER_ITERATIONS = 10 };

/* A new piece meets nothing for so many steps, while its hole reaches the mesh and it leaves that.
 */
enum { CLEAR_OF_GROUND = 8, CLEAR_OF_OTHERS = 24 };

/* In metres. A piece is drawn a little small, so that it comes free of its hole. */
#define SMALLEST_VOLUME 0.012
#define THINNEST 0.08
#define SHRINK 0.8f
#define BOX_SHARE 0.7

typedef struct body {
    piece drawn;
    dBodyID id;
    dGeomID box;
    kerf_pose now, before;
    float radius;
    uint64_t born, woken; /* steps */
} body;

struct debris {
    kerf_scene *scene;
    float metre;
    dWorldID world;
    dJointGroupID contacts;
    batch_colliders meshes;
    uint32_t count, limit;
    uint64_t steps;
    body bodies[MAX_BODIES];
};

/* The first from `from` on that is alive, or NULL. */
static body *live_body(const debris *self, const body *from)
{
    while (from < self->bodies + MAX_BODIES && !from->id) {
        from++;
    }
    return from < self->bodies + MAX_BODIES ? (body *)from : NULL;
}

#define EACH_BODY(each, self)                                                                      \
    for (body * (each) = live_body(self, (self)->bodies); (each);                                  \
         (each) = live_body(self, (each) + 1))

/* ---- Life ---- */

static void *take(dsizeint size)
{
    return heap_resize_for_library(NULL, 0, size);
}

static void give(void *block, dsizeint size)
{
    heap_resize_for_library(block, size, 0);
}

debris *debris_create(kerf_scene *scene, float metre)
{
    dSetAllocHandler(take);
    dSetReallocHandler(heap_resize_for_library);
    dSetFreeHandler(give);
    debris *self = kerf_alloc_zeroed(&heap, sizeof *self);
    if (!self || !dInitODE2(0) || !dAllocateODEDataForThread((unsigned)dAllocateMaskAll)) {
        kerf_free(&heap, self, sizeof *self);
        return NULL;
    }
    self->scene = scene;
    self->metre = metre;
    self->world = dWorldCreate();
    self->contacts = dJointGroupCreate(0);
    dRandSetSeed(1);
    dWorldSetGravity(self->world, 0, 0, -12);
    dWorldSetQuickStepNumIterations(self->world, SOLVER_ITERATIONS);
    dWorldSetContactMaxCorrectingVel(self->world, 2);
    dWorldSetContactSurfaceLayer(self->world, 0.005);
    dWorldSetDamping(self->world, 0.002, 0.02);
    dWorldSetMaxAngularSpeed(self->world, 20);
    dWorldSetAutoDisableFlag(self->world, 1);
    dWorldSetAutoDisableLinearThreshold(self->world, 0.15);
    dWorldSetAutoDisableAngularThreshold(self->world, 0.4);
    dWorldSetAutoDisableSteps(self->world, 15);
    return self;
}

static void remove_body(debris *self, body *removed)
{
    dGeomDestroy(removed->box);
    dBodyDestroy(removed->id);
    kerf_object_remove(self->scene, removed->drawn.object);
    removed->id = NULL;
    removed->drawn.object = (kerf_object){0};
    self->count--;
}

void debris_clear(debris *self)
{
    EACH_BODY(each, self)
    {
        remove_body(self, each);
    }
}

void debris_destroy(debris *self)
{
    if (!self) {
        return;
    }
    debris_clear(self);
    colliders_release(&self->meshes);
    dJointGroupDestroy(self->contacts);
    dWorldDestroy(self->world);
    dCloseODE();
    kerf_free(&heap, self, sizeof *self);
}

/* ---- Coming and going ---- */

static void evict_oldest(debris *self, uint32_t kept, bool spares_the_awake)
{
    while (self->count > kept) {
        body *oldest = NULL;
        EACH_BODY(each, self)
        {
            bool may_go = !spares_the_awake || !dBodyIsEnabled(each->id);
            oldest = may_go && (!oldest || each->born < oldest->born) ? each : oldest;
        }
        if (!oldest) {
            return;
        }
        remove_body(self, oldest);
    }
}

void debris_limit(debris *self, uint32_t count)
{
    self->limit = KERF_MIN(count, MAX_BODIES);
    kerf_scene_limit_objects(self->scene, self->limit);
    evict_oldest(self, self->limit, false);
}

static void shape_piece(piece *drawn, const kerf_fragment *fragment, float *centre)
{
    drawn->vertex_count = 3 * fragment->triangle_count;
    for (uint32_t i = 0; i < drawn->vertex_count; i += 3) {
        kerf_vertex *corners = &drawn->vertices[i];
        vec3 along, across;
        for (uint32_t c = 0; c < 3; c++) {
            glm_vec3_sub((float *)&fragment->points[3 * (size_t)fragment->indices[i + c]], centre,
                         corners[c].position);
            glm_vec3_scale(corners[c].position, SHRINK, corners[c].position);
        }
        glm_vec3_sub(corners[1].position, corners[0].position, along);
        glm_vec3_sub(corners[2].position, corners[0].position, across);
        for (uint32_t c = 0; c < 3; c++) {
            glm_vec3_crossn(along, across, corners[c].normal);
            corners[c].uv[0] = corners[c].position[0] + corners[c].position[1];
            corners[c].uv[1] = corners[c].position[2] + corners[c].position[1];
        }
    }
}

static void make_body(debris *self, body *new_body, const kerf_bounds *bounds)
{
    dReal sides[3];
    dMass mass;
    for (int k = 0; k < 3; k++) {
        sides[k] = fmax(BOX_SHARE * (bounds->high[k] - bounds->low[k]) / self->metre, THINNEST);
    }
    new_body->id = dBodyCreate(self->world);
    new_body->box = dCreateBox(NULL, sides[0], sides[1], sides[2]);
    new_body->radius = (float)dCalcVectorLength3(sides) / 2 * self->metre;
    new_body->born = new_body->woken = self->steps;
    new_body->before = new_body->now;
    dMassSetBoxTotal(&mass, 1, sides[0], sides[1], sides[2]);
    dBodySetMass(new_body->id, &mass);
    dGeomSetBody(new_body->box, new_body->id);
    const float *at = new_body->now.position;
    dBodySetPosition(new_body->id, at[0] / self->metre, at[1] / self->metre, at[2] / self->metre);
    self->count++;
}

void debris_add(debris *self, const kerf_fragment *fragment, uint32_t material,
                const float velocity[3], const float spin[3])
{
    if (fragment->volume < SMALLEST_VOLUME * pow(self->metre, 3) ||
        3 * fragment->triangle_count > MAX_PIECE_VERTICES) {
        return;
    }
    KERF_ZONE_AS(KERF_PHYSICS, "debris.add");
    kerf_pose pose = {.quaternion = {0, 0, 0, 1}};
    kerf_bounds bounds = kerf_bounds_empty();
    for (int k = 0; k < 3; k++) {
        pose.position[k] = (float)fragment->center[k];
    }
    for (size_t i = 0; i < fragment->point_count; i++) {
        vec3 local;
        glm_vec3_sub((float *)&fragment->points[3 * i], pose.position, local);
        kerf_bounds_add(&bounds, local);
    }
    evict_oldest(self, self->limit - self->limit / 10, true);
    kerf_object object;
    if (kerf_object_spawn(self->scene, &pose, &bounds, (kerf_object){0}, &object) != KERF_OK) {
        return;
    }
    KERF_ASSERT(object.slot < MAX_BODIES && !self->bodies[object.slot].id);
    body *new_body = &self->bodies[object.slot];
    new_body->drawn.object = object;
    new_body->drawn.material = material;
    new_body->now = pose;
    shape_piece(&new_body->drawn, fragment, pose.position);
    make_body(self, new_body, &bounds);
    dBodySetLinearVel(new_body->id, velocity[0], velocity[1], velocity[2]);
    dBodySetAngularVel(new_body->id, spin[0], spin[1], spin[2]);
}

/* ---- Moving ---- */

static kerf_bounds bounds_of(const body *each)
{
    kerf_bounds bounds;
    glm_vec3_subs((float *)each->now.position, each->radius, bounds.low);
    glm_vec3_adds((float *)each->now.position, each->radius, bounds.high);
    return bounds;
}

void debris_wake(debris *self, const kerf_bounds *bounds, float upward_speed)
{
    EACH_BODY(each, self)
    {
        kerf_bounds own = bounds_of(each);
        if (kerf_bounds_meet(&own, bounds)) {
            const dReal *speed = dBodyGetLinearVel(each->id);
            dBodyEnable(each->id);
            dBodySetLinearVel(each->id, speed[0], speed[1], speed[2] + upward_speed);
            each->woken = self->steps;
        }
    }
}

/* A sleeping body is treated as static, so that one falling piece does not wake a whole heap. */
static void collide(debris *self, const body *moving, dGeomID other)
{
    dContact contacts[MAX_CONTACTS];
    dBodyID struck = dGeomGetBody(other);
    int count = dCollide(moving->box, other, MAX_CONTACTS, &contacts[0].geom, sizeof *contacts);
    for (int i = 0; i < count; i++) {
        contacts[i].surface =
            (dSurfaceParameters){dContactApprox1 | dContactBounce | dContactSoftCFM, 0.9,
                                 .bounce = 0.2, .bounce_vel = 1.5, .soft_cfm = 1e-4};
        dJointAttach(dJointCreateContact(self->world, self->contacts, &contacts[i]), moving->id,
                     struck && dBodyIsEnabled(struck) ? struck : NULL);
    }
}

static bool find_contacts(debris *self, const body *moving, kerf_batches near)
{
    kerf_bounds own = bounds_of(moving);
    for (uint32_t i = 0; i < near.count && self->steps - moving->born > CLEAR_OF_GROUND; i++) {
        if (!stage_is_passable(near.list[i]->material) &&
            kerf_bounds_meet(&own, &near.list[i]->bounds)) {
            dGeomID shape = colliders_find(&self->meshes, near.list[i], self->metre);
            if (!shape) {
                return false;
            }
            collide(self, moving, shape);
        }
    }
    EACH_BODY(other, self)
    {
        float reach = moving->radius + other->radius;
        if (glm_vec3_distance2((float *)moving->now.position, other->now.position) <
                reach * reach &&
            (other > moving || !dBodyIsEnabled(other->id)) &&
            self->steps - KERF_MAX(moving->born, other->born) > CLEAR_OF_OTHERS) {
            collide(self, moving, other->box);
        }
    }
    return true;
}

static void follow(debris *self, body *each)
{
    const dReal *at = dBodyGetPosition(each->id), *turn = dBodyGetQuaternion(each->id);
    for (int k = 0; k < 4; k++) {
        each->now.position[k % 3] = (float)at[k % 3] * self->metre;
        each->now.quaternion[k] = (float)turn[(k + 1) % 4];
    }
    if (!(each->now.position[2] > kerf_scene_bounds(self->scene).low[2] - 10 * self->metre)) {
        remove_body(self, each);
    } else if (self->steps - each->woken > RESTLESS_STEPS &&
               dCalcVectorLength3(dBodyGetLinearVel(each->id)) < 1.5) {
        dBodyDisable(each->id); /* it is wedged, and would tremble for ever */
    }
}

bool debris_step(debris *self)
{
    kerf_bounds moving = kerf_bounds_empty();
    self->steps++;
    EACH_BODY(each, self)
    {
        kerf_bounds own = bounds_of(each);
        each->before = each->now;
        if (dBodyIsEnabled(each->id)) {
            kerf_bounds_join(&moving, &own);
        }
    }
    if (moving.low[0] > moving.high[0]) {
        return true;
    }
    kerf_batches near = kerf_scene_batches_in(self->scene, &moving);
    KERF_ZONE_AS(KERF_PHYSICS, "debris.step");
    bool ok = true;
    EACH_BODY(each, self)
    {
        ok = ok && (!dBodyIsEnabled(each->id) || find_contacts(self, each, near));
    }
    ok = ok && dWorldQuickStep(self->world, STEP_S);
    dJointGroupEmpty(self->contacts);
    EACH_BODY(each, self)
    {
        follow(self, each);
    }
    return ok;
}

uint32_t debris_awake(const debris *self)
{
    uint32_t count = 0;
    EACH_BODY(each, self)
    {
        count += dBodyIsEnabled(each->id) != 0;
    }
    return count;
}

void debris_pose(debris *self, float lag)
{
    EACH_BODY(each, self)
    {
        kerf_pose pose = each->now;
        for (int k = 0; k < 4 && dBodyIsEnabled(each->id); k++) {
            pose.position[k % 3] =
                glm_lerp(each->now.position[k % 3], each->before.position[k % 3], lag);
            pose.quaternion[k] = glm_lerp(each->now.quaternion[k], each->before.quaternion[k], lag);
        }
        kerf_object_sync(self->scene, each->drawn.object, &pose);
    }
}

const piece *debris_piece(const debris *self, uint32_t slot)
{
    return &self->bodies[slot].drawn;
}
