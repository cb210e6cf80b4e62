/* Finds the normals at one point, as angle-weighted means of the normals of faces.
 *
 * Each face is weighted by the angle of its sector, so it does not matter how a surface is divided
 * into brushes or triangles. Two sectors are joined if their normals are within the set's angle and
 * the same brushes bury both. The joint between two wedges of an arch is buried and the outside is
 * not, so the joint bends nothing. The sides of a pillar that is sunk in a floor are all buried by
 * the floor, so its lower corners still get round normals.
 *
 * The fans are the connected components of that relation, which leaves no seam along a smooth edge.
 * But the fan at the tip of a cone has a mean that is far from every face, and would look dark.
 * There each sector takes the mean of just those that it is joined to. */
#include "csg/boundary/fans.h"

#include "base/bits.h"
#include "base/vector.h"
#include "csg/shapes/frame.h"

/* With more sectors than this, a point is taken for a tip or a pole, and no pairs are compared. */
enum { MOST_SECTORS = 64 };

#define HALF_TURN (180 * KERF_DEGREE)

/* Normals are rounded to 30 bits, and a cosine is off by about as much. This is well above that, so
 * faces that were meant to meet at exactly the set's angle do not share. */
#define COSINE_NOISE 1e-7

/* Directions within this many radians count as the same. A side through three grid points that are
 * a tenth of a unit apart is off by about so much. It is also the least that a sector weighs. */
#define SMALL_ANGLE 1e-3

kerf_smoothing_set kerf_smoothing_set_of(const kerf_tree_node *brush)
{
    const double degrees = KERF_MIN(kerf_smooth_of(brush), 180);
    KERF_ASSERT(degrees > 0);
    kerf_smoothing_set set = {.member = brush};
    double sine;
    kerf_sin_cos(degrees, &sine, &set.cosine);
    kerf_sin_cos(degrees / 2, &sine, &set.half_cosine);
    set.cosine += COSINE_NOISE;
    return set;
}

static bool is_member(const kerf_smoothing_set *set, const kerf_tree_node *brush)
{
    const kerf_tree_node *a = kerf_smooth_source(set->member), *b = kerf_smooth_source(brush);
    return a == b || (a->solid && b->solid && a->parent == b->parent &&
                      kerf_smooth_of(a) == kerf_smooth_of(b));
}

/* False if the vector has no direction to speak of. */
static bool normalize(double vector[3])
{
    const double length = length3(vector);
    const double scale = length > KERF_ROUNDING_NOISE ? 1 / length : 1;
    for (int k = 0; k < 3; k++) {
        vector[k] *= scale;
    }
    return length > KERF_ROUNDING_NOISE;
}

static bool is_flat_angle(double cosine)
{
    return cosine > 1 - SMALL_ANGLE * SMALL_ANGLE / 2;
}

/* ---- One sector ---- */

/* Each other side of its brush confines a sector to a half-plane. The two that matter are those
 * whose outward directions lie furthest clockwise and anticlockwise. */
static void measure_sector(kerf_sector *s, const kerf_incidence *at)
{
    double first[3] = {0}, last[3] = {0}, turn[3];
    s->is_inside = true;
    for (const kerf_incident_side *side = at->sides; side < at->sides + at->side_count; side++) {
        if (side->brush != s->brush || side->side == KERF_NONE || side->side == s->side) {
            continue;
        }
        double along[3];
        cross3(along, s->face,
               at->normals[side - at->sides]); /* the edge, anticlockwise around the face */
        if (!normalize(along)) {
            continue;
        }
        cross3(turn, along, first);
        if (s->is_inside || dot3(turn, s->face) > 0) {
            memcpy(first, along, sizeof first);
        }
        cross3(turn, last, along);
        if (s->is_inside || dot3(turn, s->face) > 0) {
            memcpy(last, along, sizeof last);
        }
        s->is_inside = false;
    }
    const double bend = s->is_inside ? -HALF_TURN : kerf_angle_between(first, last);
    s->weight = s->angle = KERF_MAX(HALF_TURN - bend, SMALL_ANGLE);
    s->is_corner = bend > SMALL_ANGLE;
    double sum[3];
    for (int k = 0; k < 3; k++) {
        s->rays[0][k] = -first[k];
        s->rays[1][k] = last[k];
        sum[k] = first[k] + last[k];
    }
    cross3(s->rays[2], s->face, sum);
    if (!normalize(s->rays[2])) {
        memcpy(s->rays[2], last, sizeof last);
    }
}

/* Whether the space just in front of the whole sector is inside a plane through the point. */
static bool is_behind(const kerf_sector *s, const double normal[3])
{
    const double cosine = dot3(normal, s->face);
    if (is_flat_angle(fabs(cosine))) {
        return cosine < 0;
    }
    bool is_behind = !s->is_inside;
    for (int i = 0; i < 3; i++) {
        is_behind &= dot3(normal, s->rays[i]) < SMALL_ANGLE;
    }
    return is_behind;
}

static uint64_t hash_of_burial(const kerf_sector *s, const kerf_incidence *at)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < at->side_count;) {
        const kerf_tree_node *brush = at->sides[i++].brush;
        bool buries = brush != s->brush && brush->op != KERF_INTERSECT;
        for (; i < at->side_count && at->sides[i].brush == brush; i++) {
            buries = buries && is_behind(s, at->normals[i]);
        }
        hash += buries ? kerf_mix(i) : 0;
    }
    return hash;
}

/* ---- Fans ---- */

static bool are_joined(const kerf_smoothing_set *set, const kerf_sector *a, const kerf_sector *b)
{
    const double cosine = dot3(a->face, b->face);
    return a->burial == b->burial && (cosine > set->cosine || is_flat_angle(cosine));
}

/* Where faces in one plane overlap, only one of them shows. */
static void discount_overlap(kerf_sector *a, kerf_sector *b)
{
    kerf_sector *smaller = a->angle < b->angle ? a : b;
    double overlap = smaller->angle;
    if (!a->is_inside && !b->is_inside) {
        const double apart = kerf_angle_between(a->rays[2], b->rays[2]);
        overlap = KERF_MIN(overlap, (a->angle + b->angle) / 2 - apart);
    }
    if (overlap > SMALL_ANGLE) {
        smaller->weight = KERF_MAX(smaller->weight - overlap, 0);
    }
}

static void join_sectors(const kerf_smoothing_set *set, kerf_sector *sectors, uint32_t count)
{
    for (kerf_sector *a = sectors; a < sectors + count; a++) {
        for (kerf_sector *b = sectors; b < a; b++) {
            if (!are_joined(set, a, b)) {
                continue;
            }
            if (a->brush != b->brush && is_flat_angle(dot3(a->face, b->face))) {
                discount_overlap(a, b);
            }
            const uint32_t from = KERF_MAX(a->fan, b->fan), to = KERF_MIN(a->fan, b->fan);
            for (kerf_sector *c = sectors; c <= a && from != to; c++) {
                c->fan = c->fan == from ? to : c->fan;
            }
        }
    }
}

static void add_weighted(double sum[3], const kerf_sector *s)
{
    for (int k = 0; k < 3; k++) {
        sum[k] += s->face[k] * s->weight;
    }
}

static void share_normal(const kerf_smoothing_set *set, kerf_sector *s, const kerf_sector *sectors,
                         uint32_t count)
{
    double mean[3] = {0}, joined[3] = {0};
    for (const kerf_sector *other = sectors; other < sectors + count; other++) {
        if (other->fan == s->fan) {
            s->is_corner |= other->is_corner;
            add_weighted(mean, other);
        }
        if (are_joined(set, s, other)) {
            add_weighted(joined, other);
        }
    }
    bool is_tip = !normalize(mean);
    for (const kerf_sector *other = sectors; other < sectors + count; other++) {
        is_tip |= other->fan == s->fan && dot3(mean, other->face) <= KERF_MAX(set->cosine, 0);
    }
    memcpy(s->shared, !is_tip ? mean : normalize(joined) ? joined : s->face, sizeof mean);
}

/* Any two faces that are within half the angle of the mean are within the angle of each other. */
static void share_at_pole(const kerf_smoothing_set *set, kerf_sector *sectors, uint32_t count)
{
    double mean[3] = {0};
    for (kerf_sector *s = sectors; s < sectors + count; s++) {
        s->weight = 1;
        s->is_corner = true;
        add_weighted(mean, s);
    }
    const bool has_mean = normalize(mean);
    for (kerf_sector *s = sectors; s < sectors + count; s++) {
        const bool shares = has_mean && dot3(mean, s->face) > set->half_cosine;
        memcpy(s->shared, shares ? mean : s->face, sizeof mean);
    }
}

bool kerf_find_fans(const kerf_allocator *allocator, const kerf_smoothing_set *set,
                    const kerf_incidence *at, kerf_sector_array *sectors)
{
    if (!KERF_RESERVE(allocator, sectors, (size_t)sectors->count + at->side_count + 1)) {
        return false;
    }
    kerf_sector *added = sectors->items + sectors->count;
    uint32_t count = 0;
    for (const kerf_incident_side *side = at->sides; side < at->sides + at->side_count; side++) {
        if (side->side != KERF_NONE && is_member(set, side->brush)) {
            added[count] = (kerf_sector){side->brush, side->side, .fan = count};
            memcpy(added[count++].face, at->normals[side - at->sides], sizeof added->face);
        }
    }
    sectors->count += count;
    if (count > MOST_SECTORS) {
        share_at_pole(set, added, count);
        return true;
    }
    for (uint32_t i = 0; i < count; i++) {
        measure_sector(&added[i], at);
        added[i].burial = hash_of_burial(&added[i], at);
    }
    join_sectors(set, added, count);
    for (uint32_t i = 0; i < count; i++) {
        share_normal(set, &added[i], added, count);
    }
    return true;
}
