/* The hard scenes: ordinary work that is slow in a kernel tuned only for boxes along the axes. See
 * docs/bench.md. */
#ifndef KERF_BENCH_HARD_SCENES_H
#define KERF_BENCH_HARD_SCENES_H

#include "scenarios.h"

enum { HARD_SCENE_COUNT = 11 };

/* At the size and the angle that the benchmark runs, with its name and its volumes. */
scenario hard_scene(uint32_t index);
/* False if there is none of that name. */
bool hard_scene_named(const char *name, scenario *scene);

/* Each kind at any size from 2, or from 3 where that counts sides. These have no name and no
 * volumes. Unless a comment says otherwise, the scene is a group that is turned about z, or is no
 * group at 0 degrees. */

/* A heightfield of two prisms a cell. It is a group even at 0 degrees. */
scenario hard_terrain(uint32_t cells_across, double degrees);
/* The same, less one large box that takes off every hilltop. The edits lower that. */
scenario hard_section(uint32_t cells_across, double degrees);
/* Long planks that do not touch, each turned on its own. The edits nudge one. */
scenario hard_deck(uint32_t planks, double degrees);
/* Boards flush on rafters, always pitched by 35 degrees as one group. The edits nudge a board. */
scenario hard_roof(uint32_t boards, double degrees);
/* Each cutter is 1 mm deeper than the last, and turned on by the angle. The edits add more. */
scenario hard_drill(uint32_t cutters, double degrees);
/* A ball-nosed tool clears a pocket in five rows. The edits add the sixth. */
scenario hard_milling(uint32_t cutters_in_row, double degrees);
/* Twelve spheres in a heap, of which every fourth subtracts. */
scenario hard_spheres(uint32_t sides, double degrees);
/* Hollow houses with doors and round windows. Each edit adds a small blast. */
scenario hard_town(uint32_t houses_across, double degrees);

#endif
