/* Collide and slide: the shape is swept until it hits, and what is left of the motion is clipped to
 * the plane that it hit. A move has three passes: up, sideways and down. Keeping them apart is what
 * lets a character stand still on a slope, and keeps it from sliding up one that is too steep.
 *
 * Where a wall stops a character that is on the ground, the sideways pass is tried again from a
 * step higher, and then lowered. That is kept if it gets further and ends on ground.
 *
 * What is swept is the hull: the shape grown by its skin. The hull rests in contact with surfaces,
 * and rounding may sink it a little, but the shape within stays clear. */
#include "csg/query/character.h"

#include "csg/query/escape.h"
#include "csg/shapes/frame.h"

enum { MOST_SLIDES = 6 };

/* Clipping takes off this much more than it must, so that rounding does not lead the next sweep
 * into the same surface. */
#define OVERCLIP (1 + 0x1p-10)

typedef struct controller {
    kerf_obstacles *obstacles;
    vector up;
    double skin, step_height, snap_distance;
    double least_rise; /* of the normal of ground, along `up` */
} controller;

/* A pass works on a copy of this if its result may be thrown away. */
typedef struct character {
    kerf_convex hull;
    bool is_grounded, hit_wall, hit_ceiling;
    kerf_obstacle_hit ground;
} character;

static bool is_worth_moving(const controller *c, vector motion)
{
    return length_of(motion) > c->skin * 0x1p-16;
}

static bool is_walkable(const controller *c, vector normal)
{
    return dot(normal, c->up) >= c->least_rise;
}

static vector level_part(const controller *c, vector v)
{
    return plus(v, c->up, -dot(v, c->up));
}

/* Takes off the part of a motion that goes against a normal, which may have any length. */
static vector clipped(vector motion, vector normal)
{
    const double against = dot(motion, normal);
    return against < 0 ? plus(motion, normal, -OVERCLIP * against / dot(normal, normal)) : motion;
}

/* ---- Up and down ---- */

/* A round shape on the edge of a step has a steep contact, though the tread is level. So a short
 * ray looks down just beyond the contact, and what it finds replaces the hit's normal. */
static bool find_ground(const controller *c, kerf_obstacle_hit *contact)
{
    const vector normal = vector_of(contact->hit.normal), outward = level_part(c, normal);
    if (is_walkable(c, normal) || dot(normal, c->up) < 0x1p-8) {
        return is_walkable(c, normal);
    }
    const double inset = c->skin / 4, rise = 2 * inset / c->least_rise;
    const vector beyond = plus(vector_of(contact->hit.point), normalised(outward), -inset);
    kerf_convex ray = kerf_convex_sphere(plus(beyond, c->up, rise), 0);
    kerf_obstacle_hit tread;
    if (!kerf_move_until_hit(c->obstacles, &ray, scaled(c->up, -2 * rise), &tread) ||
        !is_walkable(c, vector_of(tread.hit.normal))) {
        return false;
    }
    /* A floor that meets the foot of a steep slope passes under the contact, not through it. */
    const vector gap = minus(vector_of(contact->hit.point), vector_of(tread.hit.point));
    if (fabs(dot(gap, vector_of(tread.hit.normal))) > inset / 2) {
        return false;
    }
    *contact = tread;
    return true;
}

/* Clips a motion to the last of some planes, or to its crease with another. False if it is left no
 * way that leads into none of them. */
static bool clip_to_planes(const vector *normals, int count, vector *motion)
{
    const vector last = normals[count - 1];
    for (int other = count - 1; other >= 0; other--) {
        const vector crease = cross(last, normals[other]);
        const double square = dot(crease, crease);
        const vector way =
            square > 1e-12 ? scaled(crease, dot(*motion, crease) / square) : clipped(*motion, last);
        bool is_open = true;
        for (int i = 0; i < count; i++) {
            is_open &= dot(way, normals[i]) >= -1e-9 * length_of(way);
        }
        if (is_open) {
            *motion = way;
            return true;
        }
    }
    return false;
}

/* The same for a fall, which ends too in a crease that is level enough to walk along. */
static bool find_way_down(const controller *c, const vector *normals, int count, vector *motion)
{
    return clip_to_planes(normals, count, motion) &&
           (count == 1 || length_of(level_part(c, *motion)) < c->least_rise * length_of(*motion));
}

/* Slides down whatever is too steep, and stops on ground. Being wedged between steep faces counts
 * as ground, or else the character could neither fall nor jump. */
static void descend(const controller *c, character *body, double distance)
{
    vector motion = scaled(c->up, -distance), normals[MOST_SLIDES];
    kerf_obstacle_hit contact;
    for (int i = 0; i < MOST_SLIDES && !body->is_grounded && is_worth_moving(c, motion) &&
                    kerf_move_until_hit(c->obstacles, &body->hull, motion, &contact);
         i++) {
        normals[i] = vector_of(contact.hit.normal);
        distance *= 1 - contact.hit.fraction;
        motion = scaled(c->up, -distance);
        body->is_grounded = find_ground(c, &contact);
        if (!body->is_grounded && distance > 0 && !find_way_down(c, normals, i + 1, &motion)) {
            body->is_grounded = true;
            store_vector(contact.hit.normal, c->up);
        }
        body->ground = contact;
    }
}

/* Lowers the character only if there is ground within the distance. */
static bool settle(const controller *c, character *body, double distance)
{
    character lowered = *body;
    descend(c, &lowered, distance);
    *body = lowered.is_grounded ? lowered : *body;
    return lowered.is_grounded;
}

/* It slides up a steep wall that leans over it, and a ceiling stops it. */
static void ascend(const controller *c, character *body, double distance)
{
    vector motion = scaled(c->up, distance), normals[MOST_SLIDES];
    kerf_obstacle_hit contact;
    for (int i = 0; i < MOST_SLIDES && !body->hit_ceiling && is_worth_moving(c, motion) &&
                    kerf_move_until_hit(c->obstacles, &body->hull, motion, &contact);
         i++) {
        normals[i] = vector_of(contact.hit.normal);
        motion = scaled(motion, 1 - contact.hit.fraction);
        body->hit_ceiling =
            is_walkable(c, scaled(normals[i], -1)) || !clip_to_planes(normals, i + 1, &motion);
    }
}

/* ---- Sideways ---- */

/* `motion` is level. Once it has hit a slope that it can walk on, it is lifted onto that slope, and
 * so keeps its heading. Anything else is a wall, which turns it within the level plane. */
static void slide(const controller *c, character *body, vector motion)
{
    const vector wanted = motion;
    vector gradient = {0}; /* the slope rises by dot(gradient, motion) */
    vector previous_wall = {0};
    kerf_obstacle_hit contact;
    for (int i = 0; i < MOST_SLIDES && is_worth_moving(c, motion) &&
                    kerf_move_until_hit(c->obstacles, &body->hull,
                                        plus(motion, c->up, dot(gradient, motion)), &contact);
         i++) {
        const vector normal = vector_of(contact.hit.normal);
        motion = scaled(motion, 1 - contact.hit.fraction);
        if (is_walkable(c, normal)) {
            gradient = scaled(level_part(c, normal), -OVERCLIP / dot(normal, c->up));
            continue;
        }
        /* A level motion that is perpendicular to this is parallel to the wall once it is lifted.
         */
        const vector wall = plus(level_part(c, normal), gradient, dot(normal, c->up));
        body->hit_wall = true;
        motion = clipped(motion, wall);
        if (dot(motion, previous_wall) < 0 || dot(motion, wanted) <= 0) {
            return;
        }
        previous_wall = wall;
    }
}

/* `start` is on the ground, and `body` is where sliding from there has led. */
static void try_step(const controller *c, const character *start, vector motion, character *body)
{
    character stepped = {.hull = start->hull};
    kerf_obstacle_hit ceiling;
    kerf_move_until_hit(c->obstacles, &stepped.hull, scaled(c->up, c->step_height), &ceiling);
    slide(c, &stepped, motion);
    const double gain = dot(minus(stepped.hull.centre, body->hull.centre), normalised(motion));
    if (gain <= length_of(motion) / 64) {
        return;
    }
    descend(c, &stepped, c->step_height * ceiling.hit.fraction + c->skin);
    /* A round shape can perch on an edge that is higher than it was lifted. So the step is measured
     * from one point of contact to the other. */
    const vector climb =
        minus(vector_of(stepped.ground.hit.point), vector_of(start->ground.hit.point));
    if (stepped.is_grounded && dot(climb, c->up) <= c->step_height + c->skin / 4) {
        *body = stepped;
    }
}

/* ---- A move ---- */

static void make_passes(const controller *c, character *body, vector motion)
{
    const double rise = dot(motion, c->up);
    const vector sideways = level_part(c, motion);
    const bool is_rising = rise > 0 && is_worth_moving(c, scaled(c->up, rise));
    character start = *body;
    if (is_rising) {
        ascend(c, body, rise);
        slide(c, body, sideways);
        return;
    }
    slide(c, body, sideways);
    if (body->hit_wall && c->step_height > 0 && settle(c, &start, c->skin)) {
        try_step(c, &start, sideways, body);
    }
    descend(c, body, -rise);
    if (!body->is_grounded) {
        const bool snaps =
            c->snap_distance > 0 && (start.is_grounded || settle(c, &start, c->skin));
        settle(c, body, snaps ? c->snap_distance + c->skin : c->skin);
    }
}

/* The hull is moved out only when half of the skin is lost, so rounding does not make it creep. */
static bool free_hull(const controller *c, const kerf_convex *shape, kerf_convex *hull)
{
    const kerf_convex placed = kerf_convex_at(shape, hull->centre);
    const kerf_convex half_skin = kerf_convex_grown(&placed, c->skin / 2);
    if (kerf_is_free(c->obstacles, &half_skin)) {
        return false;
    }
    const bool was_overlapping = !kerf_is_free(c->obstacles, &placed);
    hull->centre = plus(hull->centre, kerf_find_escape(c->obstacles, hull), 1);
    return was_overlapping;
}

static controller controller_for(kerf_obstacles *obstacles, const kerf_convex *shape,
                                 const kerf_character_options *options)
{
    const vector up = vector_of(options->up);
    const double most = largest_part(up);
    double sine, cosine;
    kerf_sin_cos(options->max_slope > 0 ? options->max_slope : 45, &sine, &cosine);
    return (controller){
        obstacles,
        most > 0 ? normalised((vector){up.x / most, up.y / most, up.z / most}) : (vector){0, 0, 1},
        options->skin > 0 ? options->skin : kerf_inner_radius(shape) / 32, options->step_height,
        options->snap_distance,
        /* A ramp that was built at just the limit may have snapped to a little more. */
        cosine * (1 - 1e-4)};
}

kerf_character_move kerf_character_advance(kerf_obstacles *obstacles, const kerf_convex *shape,
                                           vector motion, const kerf_character_options *options)
{
    const controller c = controller_for(obstacles, shape, options);
    character body = {.hull = kerf_convex_grown(shape, c.skin)};
    kerf_character_move move = {.was_overlapping = free_hull(&c, shape, &body.hull)};
    const vector start = body.hull.centre;
    make_passes(&c, &body, motion);
    /* Sweeps from contact pass what they only graze, so the promise rests on a test of its own. */
    const kerf_convex moved = kerf_convex_at(shape, body.hull.centre);
    if (!kerf_is_free(obstacles, &moved)) {
        body = (character){kerf_convex_at(&body.hull, start), .hit_wall = true};
    }
    store_vector(move.position, body.hull.centre);
    move.is_grounded = body.is_grounded;
    move.hit_wall = body.hit_wall;
    move.hit_ceiling = body.hit_ceiling;
    if (body.is_grounded) {
        move.ground = body.ground.hit;
        move.ground_world = body.ground.world;
    }
    return move;
}
