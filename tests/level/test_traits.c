/* What a face means in each game, and which game a file is for. */
#include "fixture.h"

#include "level/document/traits.h"
#include "level/map/game.h"

static const kerf_materials no_rules = {0};

static kerf_contents contents_of(kerf_game game, const char *name, const kerf_face_bits *bits)
{
    return kerf_traits_contents(kerf_face_traits(&no_rules, game, name, bits));
}

static void check_names(kerf_game game, kerf_contents contents, bool is_drawn,
                        const char *const *names)
{
    for (; *names; names++) {
        uint32_t traits = kerf_face_traits(&no_rules, game, *names, NULL);
        if (kerf_traits_contents(traits) != contents ||
            (traits & KERF_TRAIT_DRAWN) != (uint32_t)is_drawn) {
            fail_msg("%s has the traits %#x", *names, traits);
        }
    }
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static void a_word_in_an_ordinary_name_says_nothing(void **state)
{
    (void)state;
    const char *const *names = NAMES(
        "rock/lava_rock", "textures/waterworks/brick", "base/water_pipe", "nature/watergunk",
        "walls/slime_wall", "fiberglass", "glassworks/brick", "stained_glass_frame", "defence",
        "wood_fence_post", "migrate", "ammo_clip", "props/clipboard", "uncommon/paperclip",
        "nodrawers", "trim/bevel", "liquidsoap/tile", "common/black", "+0lava_fall3", "water1");
    for (kerf_game game = KERF_UNKNOWN_GAME; game <= KERF_DOOM_3; game++) {
        check_names(game, KERF_SOLID, true, names);
    }
}

static void tool_textures_have_their_games_meaning(void **state)
{
    (void)state;
    check_names(KERF_QUAKE_3, KERF_MARKER, false,
                NAMES("common/botclip", "gig01/botclip1", "textures/common/monster_clip",
                      "common/clipmonster", "e1u1/clip_mon", "textures/common/ik_clip",
                      "common/0_skip", "common/subtlehint", "textures/common/shadow2"));
    check_names(KERF_QUAKE_3, KERF_CLIP, false,
                NAMES("common/slick", "common/weapclip", "textures\\common\\player_clip",
                      "textures/common/nodrawsolid", "common/metalclip", "special/clip"));
    check_names(KERF_QUAKE_3, KERF_LIQUID, false,
                NAMES("common/lavacaulk", "common/slimecaulk", "common/waternodraw",
                      "common/nodrawwater", "*waterskip"));
    check_names(KERF_QUAKE_3, KERF_SOLID, false, NAMES("common/forcecaulk", "special/skip"));
    check_names(KERF_QUAKE_3, KERF_LIQUID, true,
                NAMES("liquids/lavahell", "liquids_water/water1", "gig01/water1_calm"));
    check_names(KERF_HALF_LIFE, KERF_MARKER, false, NAMES("SKIP"));
    check_names(KERF_HALF_LIFE, KERF_ILLUSIONARY, true, NAMES("@mist"));
    check_names(KERF_QUAKE, KERF_SOLID, false, NAMES("SKIP"));
    check_names(KERF_QUAKE, KERF_SOLID, true, NAMES("@mist", "glass1", "wad/water1"));
}

static void the_tools_of_related_games_are_known(void **state)
{
    (void)state;
    check_names(KERF_QUAKE_3, KERF_CLIP, false,
                NAMES("system/physics_clip", "system/blockplayer", "system/slick",
                      "system/nodraw_solid", "common/weap_wood", "common/leaksteam"));
    check_names(KERF_QUAKE_3, KERF_MARKER, false,
                NAMES("system/skip", "system/blocknpc", "system/shotonlyclip", "system/outside",
                      "system/caulk_nonsolid", "common/nolight"));
    check_names(KERF_QUAKE_3, KERF_LIQUID, false,
                NAMES("system/caulk_water", "common/nodrawliquid"));
    check_names(KERF_QUAKE_3, KERF_LIQUID, true, NAMES("liquids2/clear_ripple1v"));
    check_names(KERF_QUAKE_2, KERF_LIQUID, true,
                NAMES("e1u1/bluwter", "e1u1/sewer1", "e2u3/tlava1_3"));
    check_names(KERF_DOOM_3, KERF_ILLUSIONARY, true, NAMES("textures/decals/stain"));
    check_names(KERF_HALF_LIFE, KERF_CLIP, false, NAMES("{INVISIBLE"));
    check_names(KERF_HALF_LIFE, KERF_SOLID, false, NAMES("BEVELHINT", "BEVELBRUSH"));
    check_names(KERF_HALF_LIFE, KERF_MARKER, false, NAMES("NOCLIP"));
    check_names(KERF_HALF_LIFE, KERF_LIQUID, false, NAMES("!waterskip"));
}

static void fog_is_neither_drawn_nor_solid(void **state)
{
    (void)state;
    check_names(KERF_QUAKE_3, KERF_MARKER, false,
                NAMES("sfx/hellfogdense", "sfx/fog_intel", "fogs/fog_orange", "system/fog_black"));
    check_names(KERF_QUAKE_3, KERF_SOLID, true, NAMES("ship/foghorn", "sfx/bouncepad01"));
}

static void only_quake_2_reads_the_bits(void **state)
{
    (void)state;
    const kerf_face_bits water = {32, 0}, none = {0, 0}, solid = {1, 0}, fence = {64 | 0x10000, 0};
    assert_int_equal(contents_of(KERF_QUAKE_2, "wall", &water), KERF_LIQUID);
    assert_int_equal(contents_of(KERF_QUAKE, "wall", &water), KERF_SOLID);
    assert_int_equal(contents_of(KERF_QUAKE_3, "wall", &water), KERF_SOLID);
    assert_int_equal(contents_of(KERF_DOOM_3, "wall", &water), KERF_SOLID);
    assert_int_equal(contents_of(KERF_QUAKE_2, "e1u1/water1", NULL), KERF_LIQUID);
    assert_int_equal(contents_of(KERF_QUAKE_2, "e1u1/water1", &none), KERF_SOLID);
    assert_int_equal(contents_of(KERF_QUAKE_2, "e1u1/clip", &none), KERF_CLIP);
    assert_int_equal(contents_of(KERF_QUAKE_2, "e1u1/clip", &solid), KERF_SOLID);
    assert_int_equal(contents_of(KERF_QUAKE_2, "e1u1/bars", &fence), KERF_SEE_THROUGH);
}

static void the_bits_for_a_face_read_back_as_that_face(void **state)
{
    (void)state;
    static const uint32_t flags[] = {0, KERF_MATERIAL_SKY, KERF_MATERIAL_TRANS33,
                                     KERF_MATERIAL_TRANS66, KERF_MATERIAL_MASKED};
    for (kerf_contents contents = 0; contents < KERF_CONTENTS_COUNT; contents++) {
        const kerf_face_bits bits = kerf_bits_for(KERF_QUAKE_2, contents, 0);
        /* Only a class or a name makes a trigger. */
        assert_int_equal(contents_of(KERF_QUAKE_2, "wall", &bits),
                         contents == KERF_TRIGGER ? KERF_SOLID : contents);
    }
    for (size_t i = 0; i < KERF_COUNT_OF(flags); i++) {
        const kerf_face_bits bits = kerf_bits_for(KERF_QUAKE_2, KERF_LIQUID, flags[i]);
        assert_int_equal(kerf_traits_flags(kerf_face_traits(&no_rules, KERF_QUAKE_2, "a", &bits)),
                         flags[i]);
    }
    assert_int_equal(kerf_bits_for(KERF_QUAKE_3, KERF_LIQUID, 0).contents, 0);
}

static void the_game_comes_from_evidence(void **state)
{
    (void)state;
    assert_int_equal(kerf_map_find_game("// Game: Quake \n// Format: Quake2\n{"), KERF_QUAKE);
    assert_int_equal(kerf_map_find_game("// Game: Quake 2\n{ common/caulk"), KERF_QUAKE_2);
    assert_int_equal(kerf_map_find_game("// Game: Mine\n// Format: Quake3 (Valve)"), KERF_QUAKE_3);
    assert_int_equal(kerf_map_find_game("\n//Game: Half-Life\n{"), KERF_HALF_LIFE);
    assert_int_equal(kerf_map_find_game("// Game: Quetoo\n// Format: Quake3"), KERF_QUAKE_2);
    assert_int_equal(kerf_map_find_game("{ liquids/a } { \"func_areaportal\""), KERF_QUAKE_2);
    assert_int_equal(kerf_map_find_game("{ { ( 0 0 0 ) system/caulk 0"), KERF_QUAKE_3);
    assert_int_equal(kerf_map_find_game("{ \"classname\" \"multi_manager\""), KERF_HALF_LIFE);
    assert_int_equal(kerf_map_find_game("/* a */ Version 2 {"), KERF_DOOM_3);
    assert_int_equal(kerf_map_find_game("{ { e1u1/a } {brushDef{"), KERF_QUAKE_3);
    assert_int_equal(kerf_map_find_game("{ { common/caulk e1u1/a"), KERF_QUAKE_2);
    assert_int_equal(kerf_map_find_game("{ { ( 0 0 0 ) base_wall/a 0"), KERF_QUAKE_3);
    assert_int_equal(kerf_map_find_game("{ \"wad\" \"c:\\valve\\halflife.wad;\""), KERF_HALF_LIFE);
    assert_int_equal(kerf_map_find_game("{ \"message\" \"a brushDef\" // brushDef\n\""),
                     KERF_UNKNOWN_GAME);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_word_in_an_ordinary_name_says_nothing),
                                       cmocka_unit_test(tool_textures_have_their_games_meaning),
                                       cmocka_unit_test(the_tools_of_related_games_are_known),
                                       cmocka_unit_test(fog_is_neither_drawn_nor_solid),
                                       cmocka_unit_test(only_quake_2_reads_the_bits),
                                       cmocka_unit_test(the_bits_for_a_face_read_back_as_that_face),
                                       cmocka_unit_test(the_game_comes_from_evidence)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
