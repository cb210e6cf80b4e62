/* The benchmark scenarios: lists of boxes and models, applied in order. */
#ifndef KERF_BENCH_SCENARIOS_H
#define KERF_BENCH_SCENARIOS_H

#include <kerf/model.h>

typedef struct scenario {
    const char *name;
    uint32_t brush_count;
    uint32_t size;
    kerf_brush_desc (*brush)(uint32_t index, uint32_t size);
    double volume;           /* the right answer */
    const kerf_torus *torus; /* the model that its brushes place, or NULL */
} scenario;

/* The standard ones come first. Then come larger copies, for measuring growth, and those of models.
 */
enum { STANDARD_SCENARIOS = 10, SCENARIO_COUNT = 15 };
extern const scenario scenarios[SCENARIO_COUNT];

/* NULL if there is none of that name. */
const scenario *scenario_named(const char *name);

/* Appends its brushes. `brushes` gets their ids, unless it is NULL. */
kerf_status scenario_insert(const scenario *s, kerf_world *world, kerf_brush *brushes);

#endif
