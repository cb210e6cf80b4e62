/* Fits oriented boxes, and tests them by the separating axis theorem. Only the normals of their
 * faces are tried as axes, which leaves some boxes that are apart as "may meet". */
#include "csg/exact/oriented.h"

#include "base/vector.h"

kerf_oriented_box kerf_oriented_from_box(const kerf_box *box)
{
    kerf_oriented_box made = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (int k = 0; k < 3; k++) {
        made.centre[k] = ((double)box->low[k] + box->high[k]) / 2;
        made.halves[k] = (double)kerf_box_extent(box, k) / 2 + KERF_ORIENTED_ROOM;
    }
    return made;
}

static const double *position_at(const double *positions, size_t stride, uint32_t index)
{
    return (const double *)((const char *)positions + index * stride);
}

/* Takes from a vector its part along an axis, which has length 1 or 0. */
static void reject(double vector[3], const double axis[3])
{
    const double along = dot3(vector, axis);
    for (int k = 0; k < 3; k++) {
        vector[k] -= along * axis[k];
    }
}

static void normalize(double vector[3])
{
    const double scale = 1 / length3(vector);
    for (int k = 0; k < 3; k++) {
        vector[k] *= scale;
    }
}

/* The ends are measured from the box's centre, along each of its axes. */
static void set_ends(kerf_oriented_box *box, const double low[3], const double high[3])
{
    for (int i = 0; i < 3; i++) {
        box->halves[i] = (high[i] - low[i]) / 2;
        for (int k = 0; k < 3; k++) {
            box->centre[k] += box->axes[i][k] * (low[i] + high[i]) / 2;
        }
    }
}

static void put_thinnest_first(kerf_oriented_box *box)
{
    const kerf_oriented_box given = *box;
    const int last = given.halves[2] < given.halves[1] ? 2 : 1;
    const int first = given.halves[last] < given.halves[0] ? last : 0;
    for (int i = 0; i < 3; i++) {
        memcpy(box->axes[i], given.axes[(first + i) % 3], sizeof box->axes[i]);
        box->halves[i] = given.halves[(first + i) % 3];
    }
}

kerf_oriented_box kerf_oriented_along(const double first[3], const double second[3],
                                      const double *positions, size_t stride, uint32_t count)
{
    kerf_oriented_box box;
    memcpy(box.axes[0], first, sizeof box.axes[0]);
    memcpy(box.axes[1], second, sizeof box.axes[1]);
    memcpy(box.centre, positions, sizeof box.centre);
    normalize(box.axes[0]);
    for (int pass = 0; pass < 2; pass++) { /* the first leaves a large error if they are alike */
        reject(box.axes[1], box.axes[0]);
        normalize(box.axes[1]);
    }
    cross3(box.axes[2], box.axes[0], box.axes[1]);
    double low[3] = {0}, high[3] = {0}, away[3];
    for (uint32_t i = 1; i < count; i++) {
        subtract3(away, position_at(positions, stride, i), positions);
        for (int k = 0; k < 3; k++) {
            const double along = dot3(away, box.axes[k]);
            low[k] = KERF_MIN(low[k], along);
            high[k] = KERF_MAX(high[k], along);
        }
    }
    set_ends(&box, low, high);
    for (int k = 0; k < 3; k++) {
        box.halves[k] += KERF_ORIENTED_ROOM;
    }
    put_thinnest_first(&box);
    return box;
}

/* Finds the position that is furthest from the line through `from` along `axis`, or from that point
 * if the axis is zero. `way` gets the way to it. */
static const double *find_furthest(const double *positions, size_t stride, uint32_t count,
                                   const double from[3], const double axis[3], double way[3])
{
    const double *best = positions;
    double most = -1, away[3];
    for (uint32_t i = 0; i < count; i++) {
        subtract3(away, position_at(positions, stride, i), from);
        reject(away, axis);
        if (dot3(away, away) > most) {
            most = dot3(away, away);
            best = position_at(positions, stride, i);
            memcpy(way, away, sizeof away);
        }
    }
    return best;
}

/* The first axis is along an estimate of the diameter, and the second towards the position that is
 * furthest from that. */
kerf_oriented_box kerf_oriented_around(const double *positions, size_t stride, uint32_t count)
{
    const double none[3] = {0};
    double first[3] = {0}, second[3] = {0};
    const double *end = find_furthest(positions, stride, count, positions, none, first);
    find_furthest(positions, stride, count, end, none, first);
    normalize(first);
    find_furthest(positions, stride, count, end, first, second);
    return kerf_oriented_along(first, second, positions, stride, count);
}

/* Half the length of a box's shadow on an axis. */
static double reach_along(const kerf_oriented_box *box, const double axis[3])
{
    return box->halves[0] * fabs(dot3(box->axes[0], axis)) +
           box->halves[1] * fabs(dot3(box->axes[1], axis)) +
           box->halves[2] * fabs(dot3(box->axes[2], axis));
}

void kerf_oriented_add(kerf_oriented_box *box, const kerf_oriented_box *other)
{
    double low[3], high[3], away[3];
    subtract3(away, other->centre, box->centre);
    for (int i = 0; i < 3; i++) {
        const double middle = dot3(away, box->axes[i]), reach = reach_along(other, box->axes[i]);
        low[i] = KERF_MIN(middle - reach, -box->halves[i]);
        high[i] = KERF_MAX(middle + reach, box->halves[i]);
    }
    set_ends(box, low, high);
}

double kerf_oriented_gain(const kerf_oriented_box *box, const kerf_box *around)
{
    double gain = 1;
    for (int k = 0; k < 3; k++) {
        gain *= (double)kerf_box_extent(around, k);
    }
    return gain / (8 * box->halves[0] * box->halves[1] * box->halves[2]);
}

bool kerf_oriented_may_meet(const kerf_oriented_box *box, const kerf_oriented_box *other)
{
    double away[3];
    subtract3(away, other->centre, box->centre);
    for (int i = 0; i < 3; i++) {
        if (fabs(dot3(away, box->axes[i])) >
            box->halves[i] + reach_along(other, box->axes[i]) + KERF_ORIENTED_MARGIN) {
            return false;
        }
    }
    return true;
}

bool kerf_oriented_may_meet_box(const kerf_oriented_box *box, const kerf_box *other)
{
    double away[3], halves[3];
    for (int k = 0; k < 3; k++) {
        halves[k] = (double)kerf_box_extent(other, k) / 2;
        away[k] = other->low[k] + halves[k] - box->centre[k];
    }
    for (int i = 0; i < 3; i++) {
        const double *axis = box->axes[i];
        const double reach =
            halves[0] * fabs(axis[0]) + halves[1] * fabs(axis[1]) + halves[2] * fabs(axis[2]);
        if (fabs(dot3(away, axis)) > box->halves[i] + reach + KERF_ORIENTED_MARGIN) {
            return false;
        }
    }
    return true;
}
