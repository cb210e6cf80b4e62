/* Turns a transform into a matrix. Sines and cosines come from a Taylor series here, because those
 * of the C library differ in the last bit between platforms, and that could change what a plane
 * snaps to. */
#include "csg/shapes/frame.h"

#include "base/vector.h"

/* What rounding leaves of a zero in a rotation by right angles. An entry is at most 1 and comes
 * from about ten operations, so that is near 10 * 2^-53, or 1e-15. */
#define TURN_NOISE 1e-14

/* Up to 45 degrees, the first term that is left out is x^18 / 18!, which is under 2^-58. */
static void small_sin_cos(double degrees, double *sine, double *cosine)
{
    double x = degrees * KERF_DEGREE, square = x * x, odd = 1, even = 1;
    for (int n = 16; n > 0; n -= 2) {
        odd = 1 - odd * (square / (n * (n + 1)));
        even = 1 - even * (square / (n * (n - 1)));
    }
    *sine = x * odd;
    *cosine = even;
}

void kerf_sin_cos(double degrees, double *sine, double *cosine)
{
    double turn = fabs(degrees) < 360 ? fabs(degrees) : fmod(fabs(degrees), 360);
    int quadrant = (turn >= 90) + (turn >= 180) + (turn >= 270);
    double rest = turn - 90 * quadrant, s = 0, c = 1;
    if (rest > 45) {
        small_sin_cos(90 - rest, &c, &s);
    } else if (rest > 0) {
        small_sin_cos(rest, &s, &c);
    }
    const double by_quadrant[5] = {s, c, -s, -c, s};
    *sine = degrees < 0 ? -by_quadrant[quadrant] : by_quadrant[quadrant];
    *cosine = by_quadrant[quadrant + 1];
}

/* The arc cosine is sqrt(1 - x) times a smooth function of x, which a polynomial gives to 2e-8
 * (Abramowitz and Stegun, "Handbook of Mathematical Functions", 4.4.46). */
double kerf_angle_between(const double a[3], const double b[3])
{
    static const double terms[8] = {-0.0012624911, 0.0066700901, -0.0170881256, 0.0308918810,
                                    -0.0501743046, 0.0889789874, -0.2145988016, 1.5707963050};
    const double cosine = dot3(a, b) / sqrt(dot3(a, a) * dot3(b, b));
    const double x = fabs(cosine) < 1 ? fabs(cosine) : 1;
    double sum = 0;
    for (int i = 0; i < 8; i++) {
        sum = sum * x + terms[i];
    }
    const double acute = sqrt(1 - x) * sum;
    return cosine > 0 ? acute : 180 * KERF_DEGREE - acute;
}

bool kerf_all_finite(const double *values, size_t count)
{
    bool finite = true;
    for (size_t i = 0; i < count; i++) {
        finite &= isfinite(values[i]) != 0;
    }
    return finite;
}

static int count_of(const double *values, int count, double wanted)
{
    int found = 0;
    for (int i = 0; i < count; i++) {
        found += values[i] == wanted;
    }
    return found;
}

kerf_status kerf_transform_check(const kerf_transform *transform)
{
    if (!kerf_all_finite(transform->position, 3) || !kerf_all_finite(transform->rotation, 3) ||
        !kerf_all_finite(transform->quaternion, 4) || !kerf_all_finite(transform->scale, 3)) {
        return KERF_NOT_FINITE;
    }
    return count_of(transform->scale, 3, 0) % 3 == 0 ? KERF_OK : KERF_EMPTY_BRUSH;
}

bool kerf_transform_is_identity(const kerf_transform *transform)
{
    return count_of(transform->position, 3, 0) == 3 && count_of(transform->rotation, 3, 0) == 3 &&
           count_of(transform->quaternion, 3, 0) == 3 &&
           (count_of(transform->scale, 3, 0) == 3 || count_of(transform->scale, 3, 1) == 3);
}

static void turn_by_angles(double turn[3][3], const double degrees[3])
{
    for (int axis = 0; axis < 3; axis++) {
        if (degrees[axis] == 0) {
            continue;
        }
        double sine, cosine;
        kerf_sin_cos(degrees[axis], &sine, &cosine);
        double *first = turn[(axis + 1) % 3], *second = turn[(axis + 2) % 3];
        for (int k = 0; k < 3; k++) {
            double a = first[k], b = second[k];
            first[k] = cosine * a - sine * b;
            second[k] = sine * a + cosine * b;
        }
    }
}

static void turn_by_quaternion(double turn[3][3], const double given[4])
{
    /* Scaled first, so that no square overflows or vanishes. */
    double largest =
        fmax(fmax(fabs(given[0]), fabs(given[1])), fmax(fabs(given[2]), fabs(given[3])));
    const double q[4] = {given[0] / largest, given[1] / largest, given[2] / largest,
                         given[3] / largest};
    double twice = 2 / (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        turn[i][i] = 1 - twice * (q[j] * q[j] + q[k] * q[k]);
        turn[j][i] = twice * (q[i] * q[j] + q[k] * q[3]);
        turn[i][j] = twice * (q[i] * q[j] - q[k] * q[3]);
    }
}

kerf_frame kerf_frame_of(const kerf_transform *transform)
{
    kerf_frame frame = {.turn = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    if (count_of(transform->quaternion, 4, 0) < 4) {
        turn_by_quaternion(frame.turn, transform->quaternion);
    } else {
        turn_by_angles(frame.turn, transform->rotation);
    }
    int zeros = 0;
    for (int column = 0; column < 3; column++) {
        double scale = transform->scale[column] == 0 ? 1 : transform->scale[column];
        frame.scale[column] = fabs(scale);
        frame.position[column] = transform->position[column];
        for (int row = 0; row < 3; row++) {
            double entry = scale < 0 ? -frame.turn[row][column] : frame.turn[row][column];
            frame.turn[row][column] = fabs(entry) < TURN_NOISE ? 0 : entry;
            zeros += fabs(entry) < TURN_NOISE;
        }
    }
    frame.is_square = zeros == 6;
    for (int i = 0; i < 9 && frame.is_square; i++) {
        double *entry = &frame.turn[i / 3][i % 3];
        *entry = (*entry > 0) - (*entry < 0);
    }
    return frame;
}

void kerf_frame_point(const kerf_frame *frame, const double point[3], double moved[3])
{
    const double *scale = frame->scale;
    const double scaled[3] = {point[0] * scale[0], point[1] * scale[1], point[2] * scale[2]};
    for (int k = 0; k < 3; k++) {
        moved[k] = dot3(frame->turn[k], scaled) + frame->position[k];
    }
}

void kerf_frame_plane(const kerf_frame *frame, double plane[4])
{
    const double *scale = frame->scale;
    const double scaled[3] = {plane[0] / scale[0], plane[1] / scale[1], plane[2] / scale[2]};
    for (int k = 0; k < 3; k++) {
        plane[k] = dot3(frame->turn[k], scaled);
    }
    plane[3] += dot3(plane, frame->position);
}
