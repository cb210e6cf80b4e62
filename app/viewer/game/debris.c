#include "game/colliders.h"
#include "game/game.h"
#include "heap.h"

#include <kerf/meter.h>

enum { MOST_CONTACTS = 4, RESTLESS_STEPS = 360, SOLVER_ITERATIONS = 10 };

/* A new piece meets nothing for so many steps, while its hole reaches the mesh and it leaves that.
 */
enum { CLEAR_OF_GROUND = 8, CLEAR_OF_OTHERS = 24 };

/* In metres. A piece is drawn a little small, so that it comes free of its hole. */
#define SMALLEST_VOLUME 0.012
#define THINNEST 0.08
#define SHRINK 0.8f
#define BOX_SHARE 0.7

typedef struct body {
    piece shown;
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
    ground meshes;
    uint32_t count, limit;
    uint64_t steps;
    body bodies[MOST_BODIES];
};

/* The first from `from` on that is alive, or NULL. */
static body *live_body(const debris *pile, const body *from)
{
    while (from < pile->bodies + MOST_BODIES && !from->id) {
        from++;
    }
    return from < pile->bodies + MOST_BODIES ? (body *)from : NULL;
}

#define EACH_BODY(each, pile)                                                                      \
    for (body * (each) = live_body(pile, (pile)->bodies); (each);                                  \
         (each) = live_body(pile, (each) + 1))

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
    debris *pile = kerf_alloc_zeroed(&heap, sizeof *pile);
    if (!pile || !dInitODE2(0) || !dAllocateODEDataForThread((unsigned)dAllocateMaskAll)) {
        kerf_free(&heap, pile, sizeof *pile);
        return NULL;
    }
    pile->scene = scene;
    pile->metre = metre;
    pile->world = dWorldCreate();
    pile->contacts = dJointGroupCreate(0);
    dRandSetSeed(1);
    dWorldSetGravity(pile->world, 0, 0, -12);
    dWorldSetQuickStepNumIterations(pile->world, SOLVER_ITERATIONS);
    dWorldSetContactMaxCorrectingVel(pile->world, 2);
    dWorldSetContactSurfaceLayer(pile->world, 0.005);
    dWorldSetDamping(pile->world, 0.002, 0.02);
    dWorldSetMaxAngularSpeed(pile->world, 20);
    dWorldSetAutoDisableFlag(pile->world, 1);
    dWorldSetAutoDisableLinearThreshold(pile->world, 0.15);
    dWorldSetAutoDisableAngularThreshold(pile->world, 0.4);
    dWorldSetAutoDisableSteps(pile->world, 15);
    return pile;
}

static void remove_body(debris *pile, body *leaving)
{
    dGeomDestroy(leaving->box);
    dBodyDestroy(leaving->id);
    kerf_object_remove(pile->scene, leaving->shown.object);
    leaving->id = NULL;
    leaving->shown.object = (kerf_object){0};
    pile->count--;
}

void debris_clear(debris *pile)
{
    EACH_BODY(each, pile)
    {
        remove_body(pile, each);
    }
}

void debris_destroy(debris *pile)
{
    if (!pile) {
        return;
    }
    debris_clear(pile);
    ground_release(&pile->meshes);
    dJointGroupDestroy(pile->contacts);
    dWorldDestroy(pile->world);
    dCloseODE();
    kerf_free(&heap, pile, sizeof *pile);
}

/* ---- Coming and going ---- */

static void clear_away(debris *pile, uint32_t kept, bool spares_the_awake)
{
    while (pile->count > kept) {
        body *oldest = NULL;
        EACH_BODY(each, pile)
        {
            bool may_go = !spares_the_awake || !dBodyIsEnabled(each->id);
            oldest = may_go && (!oldest || each->born < oldest->born) ? each : oldest;
        }
        if (!oldest) {
            return;
        }
        remove_body(pile, oldest);
    }
}

void debris_limit(debris *pile, uint32_t count)
{
    pile->limit = KERF_MIN(count, MOST_BODIES);
    kerf_scene_limit_objects(pile->scene, pile->limit);
    clear_away(pile, pile->limit, false);
}

static void shape_piece(piece *shown, const kerf_fragment *fragment, float *centre)
{
    shown->vertex_count = 3 * fragment->triangle_count;
    for (uint32_t i = 0; i < shown->vertex_count; i += 3) {
        kerf_vertex *corners = &shown->vertices[i];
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

static void make_body(debris *pile, body *made, const kerf_bounds *bounds)
{
    dReal sides[3];
    dMass mass;
    for (int k = 0; k < 3; k++) {
        sides[k] = fmax(BOX_SHARE * (bounds->high[k] - bounds->low[k]) / pile->metre, THINNEST);
    }
    made->id = dBodyCreate(pile->world);
    made->box = dCreateBox(NULL, sides[0], sides[1], sides[2]);
    made->radius = (float)dCalcVectorLength3(sides) / 2 * pile->metre;
    made->born = made->woken = pile->steps;
    made->before = made->now;
    dMassSetBoxTotal(&mass, 1, sides[0], sides[1], sides[2]);
    dBodySetMass(made->id, &mass);
    dGeomSetBody(made->box, made->id);
    const float *at = made->now.position;
    dBodySetPosition(made->id, at[0] / pile->metre, at[1] / pile->metre, at[2] / pile->metre);
    pile->count++;
}

void debris_add(debris *pile, const kerf_fragment *fragment, uint32_t material,
                const float velocity[3], const float spin[3])
{
    if (fragment->volume < SMALLEST_VOLUME * pow(pile->metre, 3) ||
        3 * fragment->triangle_count > MOST_PIECE_VERTICES) {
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
    clear_away(pile, pile->limit - pile->limit / 10, true);
    kerf_object object;
    if (kerf_object_spawn(pile->scene, &pose, &bounds, (kerf_object){0}, &object) != KERF_OK) {
        return;
    }
    body *made = &pile->bodies[object.slot];
    made->shown.object = object;
    made->shown.material = material;
    made->now = pose;
    shape_piece(&made->shown, fragment, pose.position);
    make_body(pile, made, &bounds);
    dBodySetLinearVel(made->id, velocity[0], velocity[1], velocity[2]);
    dBodySetAngularVel(made->id, spin[0], spin[1], spin[2]);
}

/* ---- Moving ---- */

static kerf_bounds bounds_of(const body *each)
{
    kerf_bounds bounds;
    glm_vec3_subs((float *)each->now.position, each->radius, bounds.low);
    glm_vec3_adds((float *)each->now.position, each->radius, bounds.high);
    return bounds;
}

void debris_wake(debris *pile, const kerf_bounds *bounds, float upward_speed)
{
    EACH_BODY(each, pile)
    {
        kerf_bounds own = bounds_of(each);
        if (kerf_bounds_meet(&own, bounds)) {
            const dReal *speed = dBodyGetLinearVel(each->id);
            dBodyEnable(each->id);
            dBodySetLinearVel(each->id, speed[0], speed[1], speed[2] + upward_speed);
            each->woken = pile->steps;
        }
    }
}

/* A sleeper is as firm as the ground, so that one falling piece does not wake a whole heap. */
static void collide(debris *pile, const body *moving, dGeomID other)
{
    dContact contacts[MOST_CONTACTS];
    dBodyID struck = dGeomGetBody(other);
    int count = dCollide(moving->box, other, MOST_CONTACTS, &contacts[0].geom, sizeof *contacts);
    for (int i = 0; i < count; i++) {
        contacts[i].surface =
            (dSurfaceParameters){dContactApprox1 | dContactBounce | dContactSoftCFM, 0.9,
                                 .bounce = 0.2, .bounce_vel = 1.5, .soft_cfm = 1e-4};
        dJointAttach(dJointCreateContact(pile->world, pile->contacts, &contacts[i]), moving->id,
                     struck && dBodyIsEnabled(struck) ? struck : NULL);
    }
}

static bool find_contacts(debris *pile, const body *moving, kerf_batches near)
{
    kerf_bounds own = bounds_of(moving);
    for (uint32_t i = 0; i < near.count && pile->steps - moving->born > CLEAR_OF_GROUND; i++) {
        if (!stage_is_passable(near.list[i]->material) &&
            kerf_bounds_meet(&own, &near.list[i]->bounds)) {
            dGeomID shape = ground_shape(&pile->meshes, near.list[i], pile->metre);
            if (!shape) {
                return false;
            }
            collide(pile, moving, shape);
        }
    }
    EACH_BODY(other, pile)
    {
        float reach = moving->radius + other->radius;
        if (glm_vec3_distance2((float *)moving->now.position, other->now.position) <
                reach * reach &&
            (other > moving || !dBodyIsEnabled(other->id)) &&
            pile->steps - KERF_MAX(moving->born, other->born) > CLEAR_OF_OTHERS) {
            collide(pile, moving, other->box);
        }
    }
    return true;
}

static void follow(debris *pile, body *each)
{
    const dReal *at = dBodyGetPosition(each->id), *turn = dBodyGetQuaternion(each->id);
    for (int k = 0; k < 4; k++) {
        each->now.position[k % 3] = (float)at[k % 3] * pile->metre;
        each->now.quaternion[k] = (float)turn[(k + 1) % 4];
    }
    if (!(each->now.position[2] > kerf_scene_bounds(pile->scene).low[2] - 10 * pile->metre)) {
        remove_body(pile, each);
    } else if (pile->steps - each->woken > RESTLESS_STEPS &&
               dCalcVectorLength3(dBodyGetLinearVel(each->id)) < 1.5) {
        dBodyDisable(each->id); /* it is wedged, and would tremble for ever */
    }
}

bool debris_step(debris *pile)
{
    kerf_bounds moving = kerf_bounds_empty();
    pile->steps++;
    EACH_BODY(each, pile)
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
    kerf_batches near = kerf_scene_batches_in(pile->scene, &moving);
    KERF_ZONE_AS(KERF_PHYSICS, "debris.step");
    bool fits = true;
    EACH_BODY(each, pile)
    {
        fits = fits && (!dBodyIsEnabled(each->id) || find_contacts(pile, each, near));
    }
    fits = fits && dWorldQuickStep(pile->world, STEP_S);
    dJointGroupEmpty(pile->contacts);
    EACH_BODY(each, pile)
    {
        follow(pile, each);
    }
    return fits;
}

uint32_t debris_awake(const debris *pile)
{
    uint32_t count = 0;
    EACH_BODY(each, pile)
    {
        count += dBodyIsEnabled(each->id) != 0;
    }
    return count;
}

void debris_pose(debris *pile, float lag)
{
    EACH_BODY(each, pile)
    {
        kerf_pose pose = each->now;
        for (int k = 0; k < 4 && dBodyIsEnabled(each->id); k++) {
            pose.position[k % 3] =
                glm_lerp(each->now.position[k % 3], each->before.position[k % 3], lag);
            pose.quaternion[k] = glm_lerp(each->now.quaternion[k], each->before.quaternion[k], lag);
        }
        kerf_object_sync(pile->scene, each->shown.object, &pose);
    }
}

const piece *debris_piece(const debris *pile, uint32_t slot)
{
    return &pile->bodies[slot].shown;
}
