/* Ear clipping, seen along the polygon's normal by Newell's method. A convex polygon becomes a fan
 * from its first corner. Assimp 5.2 has a step for this, but that puts triangles outside as simple
 * a polygon as an L. */
#include "level/models/ears.h"

#include "base/vector.h"

typedef struct polygon {
    kerf_ear_corner *corners;
    double normal[3];
    bool is_convex;
} polygon;

/* Positive if the three turn as the polygon does. */
static double turn(const polygon *p, const double a[3], const double b[3], const double c[3])
{
    double along[3], across[3], area[3];
    subtract3(along, b, a);
    subtract3(across, c, a);
    cross3(area, along, across);
    return dot3(area, p->normal);
}

static double turn_at(const polygon *p, const kerf_ear_corner *tip)
{
    return turn(p, p->corners[tip->previous].at, tip->at, p->corners[tip->next].at);
}

static bool is_at(const double a[3], const double b[3])
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/* Whether no other corner is within its triangle, or on an edge of that. */
static bool is_ear(const polygon *p, const kerf_ear_corner *tip)
{
    const double *a = p->corners[tip->previous].at, *b = tip->at, *c = p->corners[tip->next].at;
    bool is_clear = turn_at(p, tip) > 0;
    for (uint32_t i = p->corners[tip->next].next; is_clear && !p->is_convex && i != tip->previous;
         i = p->corners[i].next) {
        const double *at = p->corners[i].at;
        is_clear = turn(p, c, a, at) < 0 || turn(p, a, b, at) < 0 || turn(p, b, c, at) < 0 ||
                   is_at(at, a) || is_at(at, b) || is_at(at, c);
    }
    return is_clear;
}

void kerf_clip_ears(kerf_ear_corner *corners, uint32_t count, uint32_t *triangles)
{
    polygon p = {corners, .is_convex = true};
    for (uint32_t i = 0; i < count; i++) {
        double from[3], to[3], area[3];
        corners[i].previous = (i + count - 1) % count;
        corners[i].next = (i + 1) % count;
        subtract3(from, corners[i].at, corners->at);
        subtract3(to, corners[corners[i].next].at, corners->at);
        cross3(area, from, to);
        for (int k = 0; k < 3; k++) {
            p.normal[k] += area[k];
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        p.is_convex &= turn_at(&p, &corners[i]) > 0;
    }
    /* A polygon that crosses itself may have no ear. The rest of it then becomes a fan. */
    kerf_ear_corner *tip = &corners[1];
    for (uint32_t left = count, misses = 0; left >= 3; tip = &corners[tip->next]) {
        const bool has_given_up = misses > left;
        if (left > 3 && !has_given_up && !is_ear(&p, tip)) {
            misses++;
            continue;
        }
        *triangles++ = corners[tip->previous].vertex;
        *triangles++ = tip->vertex;
        *triangles++ = corners[tip->next].vertex;
        corners[tip->previous].next = tip->next;
        corners[tip->next].previous = tip->previous;
        misses = has_given_up ? misses : 0;
        left--;
    }
}
