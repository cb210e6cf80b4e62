/* Vectors that are passed by value, for the geometry of queries. */
#ifndef KERF_CSG_QUERY_VECTOR_H
#define KERF_CSG_QUERY_VECTOR_H

#include <math.h>

typedef struct vector {
    double x, y, z;
} vector;

static inline vector vector_of(const double v[3])
{
    return (vector){v[0], v[1], v[2]};
}

/* Adding zero turns -0 into 0. */
static inline void store_vector(double out[3], vector v)
{
    out[0] = v.x + 0.0;
    out[1] = v.y + 0.0;
    out[2] = v.z + 0.0;
}

/* a + b * factor */
static inline vector plus(vector a, vector b, double factor)
{
    return (vector){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline vector minus(vector a, vector b)
{
    return (vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vector scaled(vector a, double factor)
{
    return (vector){a.x * factor, a.y * factor, a.z * factor};
}

static inline double dot(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vector cross(vector a, vector b)
{
    return (vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length_of(vector a)
{
    return sqrt(dot(a, a));
}

/* `a` is not zero. */
static inline vector normalised(vector a)
{
    return scaled(a, 1 / length_of(a));
}

static inline double largest_part(vector a)
{
    const double x = fabs(a.x), y = fabs(a.y), z = fabs(a.z), most = x > y ? x : y;
    return most > z ? most : z;
}

static inline double clamped(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

/* The point of a segment that is nearest to the origin. */
static inline vector nearest_on_segment(vector from, vector to)
{
    const vector along = minus(to, from);
    const double square = dot(along, along);
    return plus(from, along, square > 0 ? clamped(-dot(from, along) / square, 0, 1) : 0);
}

/* Lexicographic order: below, at or above zero. */
static inline int compare_vectors(vector a, vector b)
{
    const double difference = a.x != b.x ? a.x - b.x : a.y != b.y ? a.y - b.y : a.z - b.z;
    return (difference > 0) - (difference < 0);
}

#endif
