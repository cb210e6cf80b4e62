/* Packs charts into a bitmap of texels, the largest first, each at the first place from the top
 * where it fits in any of four turns. Small charts therefore fill the holes and the bays of large
 * ones.
 *
 * The bitmap has the atlas's width, and any height. The density is then corrected by how high the
 * charts came to stand, until they fill the square. */
#include "level/export/lightmap.h"

#include "base/assert.h"
#include "base/bits.h"
#include "level/export/footprint.h"

#include <math.h>

#define COARSEST_TEXEL 0.25                     /* metres, as in the lightmappers of engines */
#define MOST_PADDING 0.2                        /* of the charts' own area */
#define TEXELS_AROUND (KERF_CHART_MARGIN + 0.4) /* with what rounding to whole texels adds */
#define LIKELY_FILL 0.86
#define FULL_ENOUGH 0.96
#define WELL_USED 0.62

enum {
    LEAST_CHOSEN = 128,
    LARGEST_CHOSEN = 8192,
    SIZE_CLASSES = 64,
    GOOD_PASSES = 3,
    MOST_PASSES = 24
};

typedef struct packer {
    const kerf_allocator *allocator;
    const kerf_charts *charts;
    kerf_keyed_array order;
    kerf_footprint footprints[4];
    uint32_t size, words; /* of a row */
    KERF_ARRAY(uint64_t) bits;
    uint32_t height;
    /* By the classes of its width and height: the row where the last such chart found room. */
    uint32_t first_rows[SIZE_CLASSES][SIZE_CLASSES];
    kerf_lightmap_map *maps;
    double area, perimeter;
} packer;

/* ---- The bitmap ---- */

static uint64_t *row_of(const packer *p, uint32_t row)
{
    return p->bits.items + (size_t)row * p->words;
}

static uint64_t mask_of(uint32_t word, uint32_t first, uint32_t end)
{
    return (word == first / 64 ? UINT64_MAX << first % 64 : UINT64_MAX) &
           (word == (end - 1) / 64 ? UINT64_MAX >> (63 - (end - 1) % 64) : UINT64_MAX);
}

/* If a run is blocked, returns the first free texel after its last blocked one. Otherwise 0. */
static uint32_t skip_blocked(const packer *p, const uint64_t *row, uint32_t first, uint32_t end)
{
    for (uint32_t word = (end - 1) / 64 + 1; word-- > first / 64;) {
        const uint64_t blocked = row[word] & mask_of(word, first, end);
        if (blocked) {
            uint64_t free_bits = ~row[word] & UINT64_MAX << kerf_highest_bit(blocked);
            while (!free_bits && ++word < p->words) {
                free_bits = ~row[word];
            }
            return 64 * word + (free_bits ? kerf_lowest_bit(free_bits) : 0);
        }
    }
    return 0;
}

/* The least x at which a footprint fits with its top in that row, or UINT32_MAX. The run that was
 * last blocked is tried first, and the others in a scattered order. */
static uint32_t fit_in_row(const packer *p, const kerf_footprint *s, uint32_t y, uint32_t *next)
{
    const uint32_t count = s->runs.count, stride = 65521 % count; /* a prime */
    uint32_t x = 0;
    for (uint32_t fitting = 0; fitting < count;) {
        if (x + s->size[0] > p->size) {
            return UINT32_MAX;
        }
        const kerf_texel_run *run = &s->runs.items[*next];
        const uint32_t free_from =
            y + run->row < p->height
                ? skip_blocked(p, row_of(p, y + run->row), x + run->first, x + run->end)
                : 0;
        x = free_from ? free_from - run->first : x;
        fitting = free_from ? 0 : fitting + 1;
        *next += free_from ? 0 : stride + (stride == 0);
        *next -= *next >= count ? count : 0;
    }
    return x;
}

static bool stamp(packer *p, const kerf_footprint *s, uint32_t x, uint32_t y)
{
    const size_t old = p->bits.count, words = KERF_MAX((size_t)(y + s->size[1]) * p->words, old);
    if (!KERF_RESERVE(p->allocator, &p->bits, words)) {
        return false;
    }
    memset(p->bits.items + old, 0, (words - old) * sizeof *p->bits.items);
    p->bits.count = (uint32_t)words;
    p->height = p->bits.count / p->words;
    for (const kerf_texel_run *run = s->runs.items; run < s->runs.items + s->runs.count; run++) {
        for (uint32_t word = (x + run->first) / 64; word <= (x + run->end - 1) / 64; word++) {
            row_of(p, y + run->row)[word] |= mask_of(word, x + run->first, x + run->end);
        }
    }
    return true;
}

/* ---- Packing ---- */

/* There are four to each doubling. */
static uint32_t class_of(uint32_t size)
{
    const uint32_t bit = kerf_highest_bit(size);
    return bit < 2 ? size : 4 * (bit - 1) + (size >> (bit - 2) & 3);
}

static bool place(packer *p, uint32_t index, double density)
{
    const kerf_chart *chart = &p->charts->list.items[index];
    const int turns = chart->area > 0.9 * chart->size[0] * chart->size[1] ? 2 : 4;
    const kerf_footprint *best = NULL;
    uint32_t best_at[2] = {0, 0}, best_bottom = UINT32_MAX;
    for (int i = 0; i < turns; i++) {
        kerf_footprint *s = &p->footprints[i];
        if (!kerf_footprint_draw(s, p->allocator, p->charts, chart, density, i)) {
            return false;
        }
        /* A chart that is not a rectangle may fit where the last of its size did not. */
        uint32_t *first_row = &p->first_rows[class_of(s->size[0])][class_of(s->size[1])];
        uint32_t x = UINT32_MAX,
                 y = *first_row - (turns == 4 ? KERF_MIN(*first_row, 4 * s->size[1]) : 0), next = 0;
        const uint32_t stride = s->size[1] / 32 + 1;
        while (y + s->size[1] < best_bottom && (x = fit_in_row(p, s, y, &next)) == UINT32_MAX) {
            y += stride;
        }
        *first_row = KERF_MAX(*first_row, y);
        if (x != UINT32_MAX) {
            best = s;
            best_at[0] = x;
            best_at[1] = y;
            best_bottom = y + s->size[1];
        }
    }
    KERF_ASSERT(best); /* there is always room below the others */
    for (int j = 0; j < 8; j++) {
        p->maps[index].axes[j / 4][j % 4] =
            (best->axes[j / 4][j % 4] + (j % 4 == 3 ? best_at[j / 4] : 0)) / p->size;
    }
    return stamp(p, best, best_at[0], best_at[1]);
}

static bool pack(packer *p, double density)
{
    p->bits.count = p->height = 0;
    memset(p->first_rows, 0, sizeof p->first_rows);
    bool ok = true;
    for (uint32_t i = 0; ok && i < p->order.count && p->height <= 2 * p->size; i++) {
        ok = place(p, p->order.items[i].index, density);
    }
    return ok;
}

/* ---- The size and the density ---- */

/* The texels that the charts need are a quadratic in the density. */
static double padding_at(const packer *p, double density)
{
    return TEXELS_AROUND * (p->perimeter * density + 4 * TEXELS_AROUND * p->charts->list.count);
}

static double density_for(const packer *p, double texels)
{
    const double b = TEXELS_AROUND * p->perimeter, spare = texels - padding_at(p, 0);
    return spare > 0 && b > 0 ? 2 * spare / (b + sqrt(b * b + 4 * p->area * spare)) : 0;
}

static uint32_t choose_size(const packer *p, double units_per_metre)
{
    uint32_t size = LEAST_CHOSEN;
    for (; size < LARGEST_CHOSEN; size *= 2) {
        const double density = density_for(p, LIKELY_FILL * size * size);
        if (density * units_per_metre * COARSEST_TEXEL >= 1 &&
            padding_at(p, density) <= MOST_PADDING * p->area * density * density) {
            break;
        }
    }
    return size;
}

/* Leaves the height above the size if nothing fits. */
static bool pack_square(packer *p)
{
    double widest = 0, texels = LIKELY_FILL * p->size * p->size;
    for (uint32_t i = 0; i < p->charts->list.count; i++) {
        widest = fmax(widest, p->charts->list.items[i].size[0]);
    }
    const double densest = widest > 0 ? (p->size - 2 * KERF_CHART_MARGIN - 0.5) / widest : 0;
    for (int pass = 1; pass <= MOST_PASSES; pass++) {
        const double density = fmin(density_for(p, texels), densest);
        if (!pack(p, density)) {
            return false;
        }
        const double share = (double)p->height / p->size;
        if (share <= 1 ? share > FULL_ENOUGH || pass >= GOOD_PASSES || density == densest
                       : density == 0) {
            break;
        }
        texels = fmin(texels, p->area * density * density + padding_at(p, density)) / share *
                 (1 - 0.012 * pass);
    }
    return true;
}

static bool order_charts(packer *p)
{
    bool ok = true;
    for (uint32_t i = 0; ok && i < p->charts->list.count; i++) {
        const kerf_chart *chart = &p->charts->list.items[i];
        const float bulk = (float)(chart->size[0] * (chart->size[1] + chart->size[0] / 8));
        ok = KERF_PUSH(p->allocator, &p->order, (kerf_keyed){~kerf_float_bits(bulk), .index = i});
        p->area += chart->area;
        p->perimeter += chart->perimeter;
    }
    return ok && kerf_sort(p->allocator, &p->order);
}

static void note_charts(const packer *p, kerf_lightmap *lightmap)
{
    const kerf_charts *charts = p->charts;
    for (uint32_t i = 0; i < charts->list.count; i++) {
        const kerf_range triangles = charts->list.items[i].triangles;
        for (uint32_t j = triangles.first; j < triangles.first + triangles.count; j++) {
            lightmap->chart_of.items[charts->members.items[j].place] = i;
        }
        const double *u = p->maps[i].axes[0];
        lightmap->used += charts->list.items[i].area * (u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
    }
    lightmap->size = p->size;
}

static bool lay_out(kerf_context *context, const kerf_asset *asset, uint32_t size,
                    double units_per_metre, double largest_share, kerf_lightmap *lightmap)
{
    const kerf_allocator *allocator = context->allocator;
    kerf_charts charts;
    packer p = {allocator, .charts = &charts};
    bool ok = kerf_find_charts(asset, largest_share, &charts) && order_charts(&p) &&
              KERF_RESERVE(allocator, &lightmap->maps, charts.list.count) &&
              KERF_RESERVE(allocator, &lightmap->chart_of, asset->order.count);
    p.maps = lightmap->maps.items;
    p.size = size > 0 ? size : choose_size(&p, units_per_metre * asset->soup.scale);
    p.words = (p.size + 63) / 64;
    ok = kerf_allocated(context, ok && pack_square(&p)) &&
         (p.height <= p.size ||
          KERF_FAIL(context, KERF_TOO_LARGE, 0,
                    "a lightmap %u texels wide has no room for %u charts: give a larger size",
                    p.size, charts.list.count));
    if (ok) {
        note_charts(&p, lightmap);
    }
    for (int i = 0; i < 4; i++) {
        kerf_footprint_release(&p.footprints[i], allocator);
    }
    KERF_RELEASE(allocator, &p.order);
    KERF_RELEASE(allocator, &p.bits);
    kerf_charts_release(allocator, &charts);
    return ok;
}

/* Every border of a chart is a seam, so charts are as large as they can be. But a few huge ones may
 * not fill a square, and are then worth dividing. */
bool kerf_add_lightmap(kerf_context *context, kerf_asset *asset, uint32_t size,
                       double units_per_metre)
{
    static const double largest_shares[] = {2, 1.0 / 8, 1.0 / 32};
    kerf_lightmap *best = &asset->lightmap;
    bool ok = true;
    for (size_t i = 0; ok && i < KERF_COUNT_OF(largest_shares) && best->used < WELL_USED; i++) {
        kerf_lightmap tried = {.size = 0};
        ok = lay_out(context, asset, size, units_per_metre, largest_shares[i], &tried);
        if (ok && (i == 0 || tried.used > best->used)) {
            const kerf_lightmap worse = *best;
            *best = tried;
            tried = worse;
        }
        KERF_RELEASE(context->allocator, &tried.maps);
        KERF_RELEASE(context->allocator, &tried.chart_of);
    }
    return ok;
}
