/* Conservative rasterisation. For each row of texels, widened by the margin, each triangle gives
 * the stretch that it covers there. Those are sorted and joined. */
#include "level/export/footprint.h"

#include "base/assert.h"

#include <math.h>

enum { FIELD_BITS = 20, FIELD = (1 << FIELD_BITS) - 1 };

static void set_axes(kerf_footprint *s, const kerf_chart *chart, double density, int quarter_turns)
{
    for (int j = 0; j < 2; j++) {
        const int from = (j + quarter_turns) % 2;
        const bool is_reversed = (quarter_turns + j) % 4 >= 2;
        for (int k = 0; k < 4; k++) {
            const double part = chart->axes[from][k];
            s->axes[j][k] =
                (is_reversed ? (k == 3 ? chart->size[from] : 0) - part : part) * density;
        }
        s->axes[j][3] += KERF_CHART_MARGIN;
        s->size[j] = (uint32_t)ceil(chart->size[from] * density + 2 * KERF_CHART_MARGIN);
    }
}

/* Widens `span` by the part of an edge that lies between two heights. */
static void add_edge(const double a[2], const double b[2], double low, double high, double span[2])
{
    const double ends[2] = {KERF_MAX(KERF_MIN(a[1], b[1]), low),
                            KERF_MIN(KERF_MAX(a[1], b[1]), high)};
    for (int i = 0; i < 2 && ends[0] <= ends[1]; i++) {
        const double share = a[1] == b[1] ? i : (ends[i] - a[1]) / (b[1] - a[1]);
        const double x = a[0] + (b[0] - a[0]) * share;
        span[0] = KERF_MIN(span[0], x);
        span[1] = KERF_MAX(span[1], x);
    }
}

static uint32_t clamped(double value, uint32_t most)
{
    return (uint32_t)KERF_MIN(KERF_MAX(value, 0), most);
}

static bool add_triangle(kerf_footprint *s, const kerf_allocator *allocator,
                         const kerf_chart_member *member)
{
    double at[3][2];
    for (int i = 0; i < 6; i++) {
        at[i / 2][i % 2] = kerf_chart_coordinate(s->axes[i % 2], member->corners[i / 2]);
    }
    const double low = fmin(fmin(at[0][1], at[1][1]), at[2][1]),
                 high = fmax(fmax(at[0][1], at[1][1]), at[2][1]);
    const uint32_t end = clamped(ceil(high + KERF_CHART_MARGIN), s->size[1]);
    bool ok = true;
    for (uint32_t row = clamped(low - KERF_CHART_MARGIN, end); ok && row < end; row++) {
        double span[2] = {INFINITY, -INFINITY};
        for (int i = 0, j = 2; i < 3; j = i++) {
            add_edge(at[j], at[i], row - KERF_CHART_MARGIN, row + 1 + KERF_CHART_MARGIN, span);
        }
        const uint64_t first = clamped(span[0] - KERF_CHART_MARGIN, s->size[0]),
                       last = clamped(ceil(span[1] + KERF_CHART_MARGIN), s->size[0]);
        const kerf_keyed run = {((uint64_t)row << FIELD_BITS | first) << FIELD_BITS | last,
                                .index = 0};
        ok = first >= last || KERF_PUSH(allocator, &s->sorted, run);
    }
    return ok;
}

bool kerf_footprint_draw(kerf_footprint *s, const kerf_allocator *allocator,
                         const kerf_charts *charts, const kerf_chart *chart, double density,
                         int quarter_turns)
{
    set_axes(s, chart, density, quarter_turns);
    KERF_ASSERT(s->size[0] <= FIELD && s->size[1] <= FIELD);
    s->sorted.count = s->runs.count = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < chart->triangles.count; i++) {
        ok = add_triangle(s, allocator, &charts->members.items[chart->triangles.first + i]);
    }
    ok = ok && kerf_sort(allocator, &s->sorted) &&
         KERF_RESERVE(allocator, &s->runs, s->sorted.count);
    for (uint32_t i = 0; ok && i < s->sorted.count; i++) {
        const uint64_t key = s->sorted.items[i].key;
        const kerf_texel_run run = {(uint32_t)(key >> 2 * FIELD_BITS), key >> FIELD_BITS & FIELD,
                                    key & FIELD};
        KERF_ASSERT(s->runs.items);
        kerf_texel_run *last = s->runs.count > 0 ? &s->runs.items[s->runs.count - 1] : NULL;
        if (last && last->row == run.row && run.first <= last->end) {
            last->end = KERF_MAX(last->end, run.end);
        } else {
            s->runs.items[s->runs.count++] = run;
        }
    }
    return ok;
}

void kerf_footprint_release(kerf_footprint *footprint, const kerf_allocator *allocator)
{
    KERF_RELEASE(allocator, &footprint->runs);
    KERF_RELEASE(allocator, &footprint->sorted);
}
