/* Voronoi fracture. The cell of a site is the box, clipped by the bisectors between that site and
 * every other.
 *
 * Cells fill the box only if the three bisectors among any three sites meet in one line, so
 * snapping must not move them. It keeps a plane exactly if its normal is a ratio of integers of up
 * to 1,024 and it passes through a grid point. The sites therefore lie on a lattice that has at
 * most 1,024 spaces across the box, each an even number of steps. The difference of two sites is
 * then such a normal, and their midpoint is a grid point.
 *
 * The sites are drawn in integers alone, so they are the same on every platform. */
#include "csg/body/voronoi.h"

#include "base/bits.h"

enum { MOST_SPACES = 1024, TRIES = 16, FRACTIONS = 1 << 16 };

/* Where sites are drawn, on the lattice. Both ends are included. */
typedef struct zone {
    int64_t low[3], high[3];
} zone;

typedef struct scatter {
    kerf_sites *sites;
    kerf_solid_test solid;
    double grid; /* steps in a unit */
    uint64_t state;
    zone whole, struck;
    int64_t impact[3];
} scatter;

static int64_t draw_below(scatter *s, int64_t limit)
{
    s->state += 0x9e3779b97f4a7c15u;
    return (int64_t)((kerf_mix(s->state) >> 32) * (uint64_t)limit >> 32);
}

/* A site that crowds is drawn evenly from the zone, and then moved an evenly drawn fraction of the
 * way to the impact. */
static void draw_site(scatter *s, bool crowds, int16_t at[3])
{
    const zone *within = crowds ? &s->struck : &s->whole;
    const int64_t kept = crowds ? 1 + draw_below(s, FRACTIONS) : FRACTIONS;
    for (int k = 0; k < 3; k++) {
        const int64_t even = within->low[k] + draw_below(s, within->high[k] - within->low[k] + 1);
        at[k] = (int16_t)(s->impact[k] + (even - s->impact[k]) * kept / FRACTIONS);
    }
}

static bool is_taken(const kerf_sites *sites, const int16_t at[3])
{
    bool is_same = false;
    for (uint32_t i = 0; i < sites->count && !is_same; i++) {
        is_same = memcmp(sites->at[i], at, sizeof sites->at[i]) == 0;
    }
    return is_same;
}

/* Adds the first that lies in the solid, or else the last that it tried. */
static kerf_status add_site(scatter *s, bool crowds)
{
    kerf_sites *sites = s->sites;
    kerf_status status = KERF_OK;
    bool has_one = false, is_solid = false;
    for (int i = 0; i < TRIES && !is_solid && status == KERF_OK; i++) {
        int16_t at[3];
        draw_site(s, crowds, at);
        if (is_taken(sites, at)) {
            continue;
        }
        double point[3];
        for (int k = 0; k < 3; k++) {
            point[k] = (double)(sites->box.low[k] + at[k] * sites->spacing) / s->grid;
            sites->at[sites->count][k] = at[k];
        }
        has_one = true;
        status = s->solid.contains(s->solid.user, point, &is_solid);
    }
    sites->count += has_one;
    return status;
}

/* To the nearest of `last` spaces. */
static int64_t to_lattice(const kerf_sites *sites, double steps, int64_t last)
{
    return kerf_nearest(fmin(fmax(steps / (double)sites->spacing, 0), (double)last));
}

kerf_status kerf_scatter_sites(const kerf_box *box, kerf_grid grid, kerf_solid_test solid,
                               const kerf_shatter_options *options, kerf_sites *sites)
{
    KERF_ASSERT(options->count <= KERF_MAX_SHARDS);
    const int64_t longest = kerf_box_extent(box, kerf_box_longest_axis(box));
    *sites = (kerf_sites){*box, .spacing = 2 * (longest / (2 * MOST_SPACES) + 1)};
    scatter s = {sites, solid, grid.steps, .state = kerf_mix(options->seed)};
    const int64_t radius = KERF_MAX(to_lattice(sites, options->radius * s.grid, MOST_SPACES), 1);
    for (int k = 0; k < 3; k++) {
        const int64_t last = s.whole.high[k] = kerf_box_extent(box, k) / sites->spacing;
        KERF_ASSERT(last <= MOST_SPACES);
        s.impact[k] = to_lattice(sites, options->impact[k] * s.grid - box->low[k], last);
        s.struck.low[k] = KERF_MAX(s.impact[k] - radius, 0);
        s.struck.high[k] = KERF_MIN(s.impact[k] + radius, last);
    }
    kerf_status status = KERF_OK;
    for (uint32_t i = 0; i < options->count && status == KERF_OK; i++) {
        status = add_site(&s, options->radius > 0 && i % 2 == 0);
    }
    return status;
}

/* The half-space that is nearer to `own`. */
static kerf_plane bisector(const kerf_sites *sites, const int16_t own[3], const int16_t other[3])
{
    int64_t normal[3], offset = 0;
    const int64_t common =
        kerf_gcd(kerf_gcd(other[0] - own[0], other[1] - own[1]), other[2] - own[2]);
    KERF_ASSERT(common > 0);
    for (int k = 0; k < 3; k++) {
        normal[k] = (other[k] - own[k]) / common;
        offset += normal[k] * (sites->box.low[k] + (own[k] + other[k]) * (sites->spacing / 2));
    }
    return kerf_plane_make(normal[0], normal[1], normal[2], offset);
}

bool kerf_add_cell(kerf_selector *selector, const kerf_sites *sites, uint32_t site)
{
    bool ok = kerf_bound_start(selector, &sites->box);
    for (uint32_t i = 0; i < sites->count && ok; i++) {
        if (i != site) {
            const kerf_plane plane = bisector(sites, sites->at[site], sites->at[i]);
            const kerf_bound_side side = kerf_side_along(&plane, 1, selector->grid);
            KERF_ASSERT(kerf_plane_match(&side.plane, &plane) > 0);
            ok = kerf_bound_add(selector, &side);
        }
    }
    return ok && kerf_bound_close(selector);
}
