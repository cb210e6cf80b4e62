/* Extrusions of random polygons, against tests of every pair of edges. */
#include "generated.h"

enum { MOST_CONTOURS = 4, MOST_POINTS = 12 };

static const double *point_of(kerf_contour contour, uint32_t i)
{
    return &contour.points[2 * (i % contour.count)];
}

/* Exact, for small integers. */
static double turn(const double *a, const double *b, const double *c)
{
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

static bool segments_meet(const double *a, const double *b, const double *c, const double *d)
{
    for (int k = 0; k < 2; k++) {
        if (fmax(a[k], b[k]) < fmin(c[k], d[k]) || fmax(c[k], d[k]) < fmin(a[k], b[k])) {
            return false;
        }
    }
    return turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) <= 0;
}

static bool contours_meet(kerf_contour a, kerf_contour b)
{
    bool meet = false;
    for (uint32_t i = 0; i < a.count; i++) {
        for (uint32_t j = 0; j < b.count; j++) {
            bool are_joined = a.points == b.points && (i + a.count - j + 1) % a.count <= 2;
            meet |= !are_joined && segments_meet(point_of(a, i), point_of(a, i + 1), point_of(b, j),
                                                 point_of(b, j + 1));
        }
    }
    return meet;
}

static bool encloses(kerf_contour contour, const double *point)
{
    bool is_inside = false;
    for (uint32_t i = 0; i < contour.count; i++) {
        const double *a = point_of(contour, i), *b = point_of(contour, i + 1);
        is_inside ^=
            (a[1] > point[1]) != (b[1] > point[1]) && (turn(a, b, point) > 0) == (b[1] > a[1]);
    }
    return is_inside;
}

/* The first is the outline. */
static bool is_simple(const kerf_contour *contours, uint32_t count)
{
    bool simple = true;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < count; j++) {
            simple &= !contours_meet(contours[i], contours[j]);
            simple &= i == j || encloses(contours[i], contours[j].points) == (i == 0);
        }
    }
    return simple;
}

static double shoelace_area(kerf_contour contour)
{
    double twice = 0;
    for (uint32_t i = 1; i < contour.count; i++) {
        twice += turn(contour.points, point_of(contour, i), point_of(contour, i + 1));
    }
    return fabs(twice) / 2;
}

/* A rough star on a coarse lattice, where edges often touch or line up. It turns at every point. */
static kerf_contour any_contour(uint64_t *seed, double *points, double reach, double radius)
{
    const kerf_contour contour = {points, 3 + random_below(seed, radius > 4 ? MOST_POINTS - 2 : 3)};
    for (bool is_straight = true; is_straight;) {
        double x = random_between(seed, -reach, reach), y = random_between(seed, -reach, reach);
        double step = (random_below(seed, 2) ? 2 : -2) * PI / contour.count;
        for (uint32_t i = 0; i < contour.count; i++) {
            double angle = step * (i + random_between(seed, -0.8, 0.8));
            double distance = radius * random_between(seed, 0.4, 1);
            points[2 * i] = round(x + distance * cos(angle));
            points[2 * i + 1] = round(y + distance * sin(angle));
        }
        is_straight = false;
        for (uint32_t i = 0; i < contour.count; i++) {
            is_straight |=
                turn(point_of(contour, i), point_of(contour, i + 1), point_of(contour, i + 2)) == 0;
        }
    }
    return contour;
}

static void random_polygons_are_filled_exactly_or_refused(void **state)
{
    (void)state;
    uint32_t trials = share_of(4000, 1000), refused = 0, with_holes = 0;
    for (uint64_t trial = 0, seed = 16; trial < trials; trial++) {
        double points[MOST_CONTOURS][2 * MOST_POINTS], area = 0;
        kerf_contour contours[MOST_CONTOURS];
        uint32_t count = 1 + random_below(&seed, MOST_CONTOURS), corners = 0;
        for (uint32_t i = 0; i < count; i++) {
            contours[i] = any_contour(&seed, points[i], i == 0 ? 0 : 5, i == 0 ? 14 : 2.5);
            area += (i == 0 ? 1 : -1) * shoelace_area(contours[i]);
            corners += contours[i].count;
        }
        const shape s = EXTRUSION(contours[0], contours + 1, count - 1, 1);
        if (!is_simple(contours, count)) {
            assert_int_equal(status_of(s), KERF_BAD_CONTOUR);
            refused++;
            continue;
        }
        const measures m = measure_clean(s);
        assert_near(m.volume, area, 1e-9);
        assert_near(m.areas[3], area, 1e-9);
        assert_near(m.bend[3], 0, 0);
        assert_int_equal(m.triangles, 2 * corners + 2 * (corners + 2 * count - 4));
        with_holes += count > 1;
    }
    assert_true(refused > trials / 10);
    assert_true(with_holes > trials / 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_polygons_are_filled_exactly_or_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
