#include "baked.h"

#include <string.h>

enum { POINTS = 100 };

kerf_level *save_baked(fixture *f, kerf_bake_report *report)
{
    kerf_write_report written;
    kerf_level *baked;
    const kerf_output output = {.level = "baked.map", .bakes_cuts = true};
    if (kerf_level_write(f->level, &output, &written, &f->error) != KERF_OK) {
        fail_msg("%s", f->error.cause);
    }
    *report = written.baked;
    assert_null(strstr(read_file("baked.map"), "func_kerf"));
    assert_ok(kerf_level_create(NULL, &baked));
    assert_ok(kerf_level_load(baked, "baked.map", NULL, NULL));
    KERF_EACH_ENTITY(each, &baked->document)
    {
        KERF_EACH_CHILD(brush, &each->root)
        {
            assert_int_equal(brush->desc.op, KERF_ADD);
        }
    }
    assert_int_equal(kerf_level_measure(baked).brushes, kerf_level_measure(f->level).brushes -
                                                            report->cutters - report->replaced +
                                                            report->pieces);
    assert_same_solids(f->level, baked);
    return baked;
}

static bool contains(const kerf_world *world, const double point[3])
{
    bool is_solid = false;
    if (world) {
        assert_ok(kerf_world_contains(world, point, &is_solid));
    }
    return is_solid;
}

uint32_t assert_same_near(kerf_level *cut, kerf_level *baked, const double centre[3], double reach,
                          uint64_t *seed)
{
    for (int i = 0; i < POINTS; i++) {
        double point[3];
        for (int k = 0; k < 3; k++) {
            point[k] = centre[k] + random_between(seed, -reach, reach);
        }
        const kerf_entity *twin = kerf_document_world(&baked->document);
        KERF_EACH_ENTITY(each, &cut->document)
        {
            for (int contents = 0; contents < KERF_CONTENTS_COUNT; contents++) {
                assert_int_equal(contains(twin->worlds[contents], point),
                                 contains(each->worlds[contents], point));
            }
            twin = kerf_entity_next(twin);
        }
    }
    return assert_same_look_of(~(1u << KERF_LIQUID), cut, baked, centre, reach, seed);
}
