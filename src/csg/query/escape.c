/* The solid is not convex, so the shortest way out has no closed form. Two methods propose ways,
 * and a proposal counts only if the shape is tested there and is free.
 *
 * The first is a cutting-plane method. The deepest contact confines the move to a half-space. The
 * shape is tried at the shortest move that is in all the half-spaces so far, and the deepest
 * contact there adds one more. That settles a floor, a crease or a corner in one, two or three
 * rounds.
 *
 * It can fail, or lead a long way, where the shape is wedged or buried. So the second method is
 * iterative deepening: it tries 27 directions at a growing distance, up to that of the best way so
 * far. It always ends, because the solid is bounded.
 *
 * From each free place the shape is swept back towards its start, to leave no gap. */
#include "csg/query/escape.h"

enum { MOST_PLANES = 8 };

typedef struct escape {
    kerf_obstacles *obstacles;
    const kerf_convex *shape;
    vector best;
    double best_length; /* infinite until a way is known */
} escape;

static kerf_convex moved_by(const escape *e, vector move)
{
    return kerf_convex_at(e->shape, plus(e->shape->centre, move, 1));
}

/* The shape is free after the move. */
static void offer(escape *e, vector move)
{
    kerf_convex back = moved_by(e, move);
    kerf_obstacle_hit first;
    /* A sweep passes through the back of a sheet, so where it stops is tested too. */
    if (kerf_move_until_hit(e->obstacles, &back, scaled(move, -1), &first) &&
        first.hit.fraction > 0) {
        const vector shorter = scaled(move, 1 - first.hit.fraction);
        back = moved_by(e, shorter);
        move = kerf_is_free(e->obstacles, &back) ? shorter : move;
    }
    if (length_of(move) < e->best_length) {
        e->best = move;
        e->best_length = length_of(move);
    }
}

/* ---- Cutting planes. A contact stands for the moves x with dot(normal, x) >= depth ---- */

/* Keeps the shorter of two moves, if the new one is in all the half-spaces but for rounding. */
static void keep_if_allowed(const kerf_penetration *planes, int count, vector move,
                            vector *shortest)
{
    const double length = length_of(move);
    bool is_better = length < length_of(*shortest);
    for (int i = 0; i < count && is_better; i++) {
        is_better = dot(planes[i].normal, move) >= planes[i].depth - 1e-9 * length;
    }
    *shortest = is_better ? move : *shortest;
}

/* The point of three planes, by Cramer's rule. It is infinite if they nearly share a line. */
static vector meeting_of(kerf_penetration a, kerf_penetration b, kerf_penetration c)
{
    const vector bc = cross(b.normal, c.normal), ca = cross(c.normal, a.normal),
                 ab = cross(a.normal, b.normal);
    const double determinant = dot(a.normal, bc);
    return fabs(determinant) > 1e-9
               ? scaled(plus(plus(scaled(bc, a.depth), ca, b.depth), ab, c.depth), 1 / determinant)
               : (vector){INFINITY, 0, 0};
}

/* The shortest move in all the half-spaces, which is infinite if there is none. The last of them
 * excludes the previous answer, so the new one is on its plane, and on at most two others. */
static vector project_origin(const kerf_penetration *planes, int count)
{
    const kerf_penetration last = planes[count - 1];
    vector shortest = {INFINITY, 0, 0};
    keep_if_allowed(planes, count, scaled(last.normal, last.depth), &shortest);
    for (int i = 0; i < count - 1; i++) {
        const kerf_penetration across = {cross(last.normal, planes[i].normal), 0};
        keep_if_allowed(planes, count, meeting_of(last, planes[i], across), &shortest);
        for (int j = 0; j < i; j++) {
            keep_if_allowed(planes, count, meeting_of(last, planes[i], planes[j]), &shortest);
        }
    }
    return shortest;
}

static void cut_with_planes(escape *e, kerf_penetration first)
{
    /* Planes that nearly face each other meet far away, where they say nothing of the solid. */
    const double farthest = 16 * (first.depth + kerf_outer_radius(e->shape));
    kerf_penetration planes[MOST_PLANES + 1] = {first};
    for (int count = 1; count <= MOST_PLANES; count++) {
        const vector move = project_origin(planes, count);
        if (length_of(move) > farthest) {
            return;
        }
        const kerf_convex moved = moved_by(e, move);
        planes[count] = kerf_deepest_contact(e->obstacles, &moved);
        if (planes[count].depth == 0) {
            offer(e, move);
            return;
        }
        planes[count].depth += dot(planes[count].normal, move);
    }
}

/* ---- Iterative deepening ---- */

/* Towards the 26 neighbours of a cube, upwards first. The middle of the list is `own`. */
static vector direction_numbered(int number, vector own)
{
    const int x = 1 - number % 3, y = 1 - number / 3 % 3, z = 1 - number / 9;
    return x == 0 && y == 0 && z == 0 ? own : normalised((vector){x, y, z});
}

static void search_outwards(escape *e, kerf_penetration first)
{
    /* A way is seldom shorter than the deepest contact, and a tiny one is not worth improving. */
    const double least = KERF_MAX(first.depth, kerf_inner_radius(e->shape) / 16);
    double distance = 1.25 * least;
    while (distance < e->best_length) {
        for (int i = 0; i < 27; i++) {
            const vector move = scaled(direction_numbered(i, first.normal), distance);
            const kerf_convex moved = moved_by(e, move);
            if (kerf_is_free(e->obstacles, &moved)) {
                offer(e, move);
            }
        }
        distance *= 1.25;
    }
}

vector kerf_find_escape(kerf_obstacles *obstacles, const kerf_convex *shape)
{
    escape e = {obstacles, shape, .best_length = INFINITY};
    const kerf_penetration first = kerf_deepest_contact(obstacles, shape);
    if (first.depth > 0) {
        cut_with_planes(&e, first);
        search_outwards(&e, first);
    }
    return e.best;
}
