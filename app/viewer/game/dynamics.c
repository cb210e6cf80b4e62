/* Moves the debris, with ODE. Kerf does the broad phase: bounding spheres between bodies, and the
 * scene's batches for the level. ODE then finds the contacts of each body's shape. Bodies that come
 * to rest are put to sleep. */
#include "game/debris.h"
#include "game/rigid_body.h"
#include "game/step.h"
#include "stage/stage.h"

#include <cglm/cglm.h>
#include <kerf/meter.h>

enum { CHIP_CONTACTS = 4, PART_CONTACTS = 32, RESTLESS_STEPS = 360 };

/* A new chip meets nothing for so many steps, while its hole reaches the mesh and it leaves that.
 */
enum { CLEAR_OF_GROUND = 8, CLEAR_OF_OTHERS = 24 };

void debris_wake(debris *self, const kerf_bounds *bounds, float upward_speed)
{
    EACH_BODY(each, self)
    {
        kerf_bounds own = rigid_body_bounds(each);
        if (kerf_bounds_meet(&own, bounds)) {
            const dReal *speed = dBodyGetLinearVel(each->id);
            dBodyEnable(each->id);
            dBodySetLinearVel(each->id, speed[0], speed[1], speed[2] + upward_speed);
            each->woken = self->steps;
        }
    }
}

/* A sleeping body is treated as static, so that one falling piece does not wake a whole heap. So is
 * a part that a chip strikes. */
static void collide(debris *self, const rigid_body *moving, dGeomID other, const rigid_body *struck)
{
    dContact contacts[PART_CONTACTS];
    const bool is_part = moving->solid != NULL;
    const bool yields = struck && dBodyIsEnabled(struck->id) && is_part == (struck->solid != NULL);
    int count = dCollide(moving->shape, other, is_part ? PART_CONTACTS : CHIP_CONTACTS,
                         &contacts[0].geom, sizeof *contacts);
    for (int i = 0; i < count; i++) {
        contacts[i].surface = (dSurfaceParameters){
            dContactApprox1 | dContactBounce | dContactSoftCFM, is_part ? 0.5 : 0.9,
            .bounce = is_part ? 0.05 : 0.2, .bounce_vel = 1.5, .soft_cfm = 1e-4};
        dJointAttach(dJointCreateContact(self->world, self->contacts, &contacts[i]), moving->id,
                     yields ? struck->id : NULL);
    }
}

/* Each pair is tried once. A part feels no chip. */
static bool may_strike(const debris *self, const rigid_body *moving, const rigid_body *other)
{
    const float reach = moving->radius + other->radius;
    const bool is_its_turn = other > moving || !dBodyIsEnabled(other->id);
    if (glm_vec3_distance2((float *)moving->now.position, (float *)other->now.position) >=
        reach * reach) {
        return false;
    }
    if (moving->solid) {
        return other->solid && is_its_turn;
    }
    return other->solid
               ? self->steps - moving->born > CLEAR_OF_GROUND
               : is_its_turn && self->steps - KERF_MAX(moving->born, other->born) > CLEAR_OF_OTHERS;
}

static bool find_contacts(debris *self, const rigid_body *moving, kerf_batches near)
{
    kerf_bounds own = rigid_body_bounds(moving);
    const bool meets_ground = moving->solid || self->steps - moving->born > CLEAR_OF_GROUND;
    for (uint32_t i = 0; i < near.count && meets_ground; i++) {
        if (!stage_is_passable(near.list[i]->material) &&
            kerf_bounds_meet(&own, &near.list[i]->bounds)) {
            dGeomID shape = colliders_find(&self->meshes, near.list[i], self->metre);
            if (!shape) {
                return false;
            }
            collide(self, moving, shape, NULL);
        }
    }
    EACH_BODY(other, self)
    {
        if (may_strike(self, moving, other)) {
            collide(self, moving, other->shape, other);
        }
    }
    return true;
}

static void follow(debris *self, rigid_body *each)
{
    const dReal *at = dBodyGetPosition(each->id), *turn = dBodyGetQuaternion(each->id);
    for (int k = 0; k < 4; k++) {
        each->now.position[k % 3] = (float)at[k % 3] * self->metre;
        each->now.quaternion[k] = (float)turn[(k + 1) % 4];
    }
    if (!(each->now.position[2] > kerf_scene_bounds(self->scene).low[2] - 10 * self->metre)) {
        rigid_body_remove(self, each);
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
        kerf_bounds own = rigid_body_bounds(each);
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
