/* Makes ODE's rigid bodies from Kerf's, and keeps their number within the limits. ODE works in
 * metres, and each of its bodies has its origin at the centre of mass. */
#include "game/debris.h"

#include "common/heap.h"
#include "game/fitted_box.h"
#include "game/rigid_body.h"

#include <cglm/cglm.h>
#include <kerf/meter.h>

enum { SOLVER_ITERATIONS = 10 };

/* In metres. A chip is drawn a little small, so that it comes free of its hole. */
#define THINNEST 0.08
#define SHRINK 0.8f
#define BOX_SHARE 0.7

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

void debris_clear(debris *self)
{
    EACH_BODY(each, self)
    {
        rigid_body_remove(self, each);
    }
}

void debris_destroy(debris *self)
{
    if (!self) {
        return;
    }
    debris_clear(self);
    for (uint32_t slot = 0; slot < MAX_BODIES; slot++) {
        piece_release(&self->bodies[slot].drawn);
    }
    colliders_release(&self->meshes);
    dJointGroupDestroy(self->contacts);
    dWorldDestroy(self->world);
    dCloseODE();
    kerf_free(&heap, self, sizeof *self);
}

/* ---- Making room ---- */

typedef enum body_kind { SLEEPING_CHIP, ANY_CHIP, PART } body_kind;

/* False if there is none of that kind. */
static bool evict_oldest(debris *self, body_kind kind)
{
    rigid_body *oldest = NULL;
    EACH_BODY(each, self)
    {
        bool may_go =
            each->solid ? kind == PART
                        : kind == ANY_CHIP || (kind == SLEEPING_CHIP && !dBodyIsEnabled(each->id));
        oldest = may_go && (!oldest || each->born < oldest->born) ? each : oldest;
    }
    if (oldest) {
        rigid_body_remove(self, oldest);
    }
    return oldest != NULL;
}

static void evict_down_to(debris *self, uint32_t kept, body_kind last_kind)
{
    for (body_kind kind = SLEEPING_CHIP; kind <= last_kind; kind++) {
        while (self->count > kept && evict_oldest(self, kind)) {
        }
    }
}

void debris_limit(debris *self, uint32_t count)
{
    self->limit = KERF_MIN(count, MAX_BODIES);
    kerf_scene_limit_objects(self->scene, self->limit);
    evict_down_to(self, self->limit, PART);
}

/* ---- Coming ---- */

static bool is_too_small(const debris *self, const kerf_body *solid)
{
    return solid->mass.volume < SMALLEST_VOLUME * pow(self->metre, 3);
}

/* About the centre of mass. */
static kerf_bounds bounds_of(const kerf_body *solid)
{
    kerf_bounds bounds;
    for (int k = 0; k < 3; k++) {
        bounds.low[k] = solid->low[k] - (float)solid->mass.center[k];
        bounds.high[k] = solid->high[k] - (float)solid->mass.center[k];
    }
    return bounds;
}

/* It has yet to get its mass, its shape and its look. NULL if the scene has no room. */
static rigid_body *spawn(debris *self, const kerf_bounds *bounds, const movement *moves,
                         float scale)
{
    const double *at = moves->pose.position, *turn = moves->pose.quaternion;
    const kerf_pose pose = {{(float)at[0], (float)at[1], (float)at[2]},
                            {(float)turn[0], (float)turn[1], (float)turn[2], (float)turn[3]},
                            {scale, scale, scale}};
    kerf_object object;
    if (kerf_object_spawn(self->scene, &pose, bounds, (kerf_object){0}, &object) != KERF_OK) {
        return NULL;
    }
    KERF_ASSERT(object.slot < MAX_BODIES && !self->bodies[object.slot].id);
    rigid_body *made = &self->bodies[object.slot];
    made->drawn.object = object;
    made->now = made->before = pose;
    made->born = made->woken = self->steps;
    made->id = dBodyCreate(self->world);
    dBodySetPosition(made->id, at[0] / self->metre, at[1] / self->metre, at[2] / self->metre);
    dBodySetQuaternion(made->id, (const dQuaternion){turn[3], turn[0], turn[1], turn[2]});
    dBodySetLinearVel(made->id, moves->velocity[0], moves->velocity[1], moves->velocity[2]);
    dBodySetAngularVel(made->id, moves->spin[0], moves->spin[1], moves->spin[2]);
    self->count++;
    return made;
}

/* Every chip weighs the same, which keeps a heap of them steady. */
static void give_box(const debris *self, rigid_body *chip, const kerf_body *solid)
{
    const fitted_box box = fitted_box_of(solid);
    dReal sides[3], middle[3];
    dMatrix3 turn = {0};
    dMass mass;
    for (int k = 0; k < 3; k++) {
        sides[k] = fmax(BOX_SHARE * box.sides[k] / self->metre, THINNEST);
        middle[k] = BOX_SHARE * box.middle[k] / self->metre;
        for (int axis = 0; axis < 3; axis++) {
            turn[4 * k + axis] = box.axes[axis][k];
        }
    }
    chip->shape = dCreateBox(NULL, sides[0], sides[1], sides[2]);
    chip->radius =
        (float)(dCalcVectorLength3(sides) / 2 + dCalcVectorLength3(middle)) * self->metre;
    dMassSetBoxTotal(&mass, 1, sides[0], sides[1], sides[2]);
    dMassRotate(&mass, turn);
    dBodySetMass(chip->id, &mass);
    dGeomSetBody(chip->shape, chip->id);
    dGeomSetOffsetRotation(chip->shape, turn);
    dGeomSetOffsetPosition(chip->shape, middle[0], middle[1], middle[2]);
}

bool debris_add_chip(debris *self, const kerf_body *solid, uint32_t material, const movement *moves)
{
    if (is_too_small(self, solid)) {
        return true;
    }
    KERF_ZONE_AS(KERF_PHYSICS, "debris.add");
    const kerf_bounds bounds = bounds_of(solid);
    evict_down_to(self, self->limit - self->limit / 10, SLEEPING_CHIP);
    rigid_body *chip = spawn(self, &bounds, moves, SHRINK);
    if (!chip) {
        return true;
    }
    give_box(self, chip, solid);
    return piece_shape(&chip->drawn, solid, material);
}

/* All parts are equally dense. Each gets the inertia of a small ball too, or a needle would spin
 * without limit. */
static dMass mass_of(const debris *self, const kerf_mass *own)
{
    const double volume = own->volume / pow(self->metre, 3), scale = 1 / pow(self->metre, 5);
    const double least = volume * THINNEST * THINNEST / 10;
    const double(*inertia)[3] = own->inertia;
    dMass mass;
    dMassSetParameters(&mass, volume, 0, 0, 0, inertia[0][0] * scale + least,
                       inertia[1][1] * scale + least, inertia[2][2] * scale + least,
                       inertia[0][1] * scale, inertia[0][2] * scale, inertia[1][2] * scale);
    return mass;
}

/* NULL if it is not to be. */
static rigid_body *spawn_part(debris *self, const fallen_part *part)
{
    const kerf_bounds bounds = bounds_of(part->solid);
    if (is_too_small(self, part->solid) || self->limit == 0) {
        return NULL;
    }
    if (self->part_count == MAX_PARTS) {
        evict_oldest(self, PART);
    }
    evict_down_to(self, self->limit - 1, PART);
    rigid_body *made = spawn(self, &bounds, &part->moves, 1);
    if (made) {
        vec3 farthest;
        for (int k = 0; k < 3; k++) {
            farthest[k] = fmaxf(-bounds.low[k], bounds.high[k]);
        }
        made->radius = glm_vec3_norm(farthest);
    }
    return made;
}

bool debris_add_part(debris *self, const fallen_part *part)
{
    KERF_ZONE_AS(KERF_PHYSICS, "debris.add");
    rigid_body *made = spawn_part(self, part);
    if (!made) {
        kerf_body_destroy(part->solid);
        return true;
    }
    const dMass mass = mass_of(self, &part->solid->mass);
    dBodySetMass(made->id, &mass);
    made->solid = part->solid;
    made->material = part->material;
    made->shape = collider_of_body(&made->triangles, part->solid, self->metre);
    self->part_count++;
    if (!made->shape) {
        rigid_body_remove(self, made);
        return false;
    }
    dGeomSetBody(made->shape, made->id);
    return piece_shape(&made->drawn, part->solid, part->material);
}

/* ---- Asking ---- */

fallen_part debris_part(const debris *self, uint32_t slot)
{
    const rigid_body *each = &self->bodies[slot];
    fallen_part part = {each->solid, .material = each->material};
    for (int k = 0; k < 3 && each->solid; k++) {
        part.moves.pose.position[k] = dBodyGetPosition(each->id)[k] * self->metre;
        part.moves.pose.quaternion[k] = dBodyGetQuaternion(each->id)[k + 1];
        part.moves.pose.quaternion[3] = dBodyGetQuaternion(each->id)[0];
        part.moves.velocity[k] = (float)dBodyGetLinearVel(each->id)[k];
        part.moves.spin[k] = (float)dBodyGetAngularVel(each->id)[k];
    }
    return part;
}

fallen_part debris_take_part(debris *self, uint32_t slot)
{
    const fallen_part part = debris_part(self, slot);
    rigid_body *taken = &self->bodies[slot];
    const kerf_bounds around = rigid_body_bounds(taken);
    KERF_ASSERT(part.solid != NULL);
    taken->solid = NULL;
    rigid_body_remove(self, taken);
    debris_wake(self, &around, 0);
    return part;
}

uint32_t debris_part_count(const debris *self)
{
    return self->part_count;
}

const piece *debris_piece(const debris *self, uint32_t slot)
{
    return &self->bodies[slot].drawn;
}
