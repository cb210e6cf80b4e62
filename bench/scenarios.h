/* The benchmark scenarios: lists of brushes, applied in order, and streams of edits to them. */
#ifndef KERF_BENCH_SCENARIOS_H
#define KERF_BENCH_SCENARIOS_H

#include <kerf/model.h>

#define SCENARIO_INSERTS UINT32_MAX

/* One brush, or one edit. The description may point into the step, so do not copy that. */
typedef struct scenario_step {
    kerf_brush_desc desc;
    uint32_t replaced; /* the index of the brush that an edit replaces, or SCENARIO_INSERTS */
    double points[6][3];
} scenario_step;

typedef struct scenario {
    const char *name;
    uint32_t brush_count;
    uint32_t size;
    kerf_brush_desc (*brush)(uint32_t index, uint32_t size);
    double volume;           /* the right answer */
    const kerf_torus *torus; /* the model that its brushes place, or NULL */

    /* Only those of hard_scenes.h have the rest. */
    /* Stands in for `brush`. The edits follow the brushes. */
    void (*step)(const struct scenario *s, uint32_t index, scenario_step *step);
    double degrees;
    uint32_t edit_count;
    bool is_grouped;      /* all its brushes are in one group, which is not counted among them */
    double rotation[3];   /* of that group */
    double edited_volume; /* the right answer after them all */
} scenario;

/* The standard ones come first. Then come larger copies, for measuring growth, and those of models.
 */
enum { STANDARD_SCENARIOS = 10, SCENARIO_COUNT = 15 };
extern const scenario scenarios[SCENARIO_COUNT];

/* NULL if there is none of that name. */
const scenario *scenario_named(const char *name);

/* Appends its brushes. `brushes` gets their ids, unless it is NULL. */
kerf_status scenario_insert(const scenario *s, kerf_world *world, kerf_brush *brushes);

/* A brush or, from `brush_count` on, an edit. A model is left for the caller to fill in. */
void scenario_step_at(const scenario *s, uint32_t index, scenario_step *step);

/* Makes an edit with one call to the kernel. `brushes` is from scenario_insert. `inserted` may be
 * NULL, and is left alone if the edit replaces a brush. */
kerf_status scenario_edit(const scenario_step *edit, kerf_world *world, const kerf_brush *brushes,
                          kerf_brush *inserted);

#endif
