/* Destruction in a game's own loop: a gun saws through a tower, a shot a frame, until the top
 * falls. The counts stand where a game would call its renderer and its physics engine. */
#include <kerf/csg.h>

#include <stdio.h>
#include <stdlib.h>

enum { STONE = 1, RUBBLE, BEDROCK, FRAMES = 240 };

typedef struct game {
    kerf_world *world;
    kerf_brush breakable, floor;
    uint32_t shots, chips, fallen_parts, colliders, uploads, retired;
} game;

static void check(kerf_status status)
{
    if (status != KERF_OK) {
        (void)fprintf(stderr, "destruction: %s\n", kerf_status_text(status));
        exit(1);
    }
}

/* A cut reaches only what precedes it in its own group, so nothing in `breakable` harms the floor.
 */
static void build_level(game *g)
{
    const kerf_brush_desc group = {.shape = KERF_GROUP};
    const kerf_brush_desc floor = {
        .size = {40, 40, 1}, .transform.position = {0, 0, -0.5}, .material = BEDROCK};
    const kerf_brush_desc tower = {.shape = KERF_CYLINDER,
                                   .radius = 1.5,
                                   .height = 12,
                                   .transform.position = {0, 0, 6},
                                   .material = STONE};
    check(kerf_world_create(NULL, &g->world));
    check(kerf_brush_insert(g->world, &floor, NULL, &g->floor));
    check(kerf_brush_insert(g->world, &group, NULL, &g->breakable));
    check(kerf_brush_insert(g->world, &tower, &(kerf_place){.parent = g->breakable}, NULL));
}

static void drop_loose_parts(game *g, kerf_brush cut)
{
    const kerf_part *parts;
    uint32_t count;
    check(kerf_brush_loose_parts(g->world, cut, g->floor, &parts, &count));
    for (uint32_t i = 0; i < count; i++) {
        g->fallen_parts++; /* one rigid body, made of parts[i].fragments */
        for (uint32_t j = 0; j < parts[i].count; j++) {
            check(kerf_brush_insert(g->world, &parts[i].cutters[j],
                                    &(kerf_place){.parent = g->breakable}, NULL));
        }
    }
}

static void shoot(game *g, int frame)
{
    const double muzzle[3] = {0, -15, 1}, target[3] = {frame * 37 % 61 * 0.1 - 3, 15, -0.4};
    kerf_hit hit;
    check(kerf_world_sweep_sphere(g->world, muzzle, target, 0.1, &hit));
    if (kerf_brush_is_none(hit.brush)) {
        return;
    }
    const kerf_brush_desc blast = {KERF_SUBTRACT,
                                   KERF_SPHERE,
                                   .radius = 0.6,
                                   .count = 6,
                                   .material = RUBBLE,
                                   .transform = {{hit.point[0], hit.point[1], hit.point[2]},
                                                 .rotation = {frame * 47.0, 0, frame * 31.0}}};
    kerf_brush cut;
    kerf_fragments debris;
    check(kerf_brush_insert(g->world, &blast, &(kerf_place){.parent = g->breakable}, &cut));
    check(kerf_brush_debris(g->world, cut, &debris));
    g->shots++;
    g->chips += debris.count; /* a flying body for each */
    drop_loose_parts(g, cut);
}

static void end_frame(game *g)
{
    kerf_fragments solid;
    check(kerf_world_fragments(g->world, &solid));
    g->colliders += solid.added_count - solid.removed_count; /* create these, destroy those */

    /* If the budget runs out there is no range, and the last mesh is drawn once more. */
    kerf_update_report report;
    check(kerf_world_update(g->world, &(kerf_update_budget){.max_ns = 2000000}, &report));
    g->uploads += report.vertex_range_count + report.index_range_count;
}

int main(void)
{
    game g = {0};
    build_level(&g);
    for (int frame = 0; frame < FRAMES; frame++) {
        shoot(&g, frame);
        end_frame(&g);
    }
    check(kerf_world_retire_cutters(g.world, g.breakable, &g.retired)); /* in a quiet moment */
    check(kerf_world_update(g.world, NULL, NULL));

    bool top_stands, floor_stands;
    check(kerf_world_contains(g.world, (const double[3]){0, 0, 10}, &top_stands));
    check(kerf_world_contains(g.world, (const double[3]){0, 0, -0.01}, &floor_stands));
    printf("%u shots, %u chips, %u fallen parts, %u colliders, %u uploads, %u cuts retired\n",
           g.shots, g.chips, g.fallen_parts, g.colliders, g.uploads, g.retired);
    printf("the tower %s, and the floor %s\n", top_stands ? "stands" : "fell",
           floor_stands ? "held" : "broke");
    kerf_world_destroy(g.world);
    return 0;
}
