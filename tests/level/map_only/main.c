/* A game that loads only .map files. It calls all that such a game may, and test_linking.py links
 * it with no JSON or image library. It cuts the last entity, and prints the level's volume. */
#include <kerf/level.h>

#include <stdio.h>

static kerf_status cut_last_entity(kerf_level *level)
{
    const kerf_level_place place = {
        .entity = kerf_level_entity(level, kerf_level_entity_count(level) - 1)};
    kerf_level_brush_desc hole = {
        .brush = {.op = KERF_SUBTRACT, .size = {8, 64, 8}, .transform.position = {0, 0, 32}}};
    kerf_entity_info entity;
    kerf_status status = kerf_level_describe_entity(level, place.entity, &entity);
    const kerf_look_query face = {.name = kerf_level_name_hints(level, "splinters"),
                                  .entity = &entity};
    if (status != KERF_OK || kerf_look_of(&face).mode != KERF_OPAQUE ||
        !kerf_level_child(level, entity.root, 0).serial) {
        return KERF_BAD_FILE;
    }
    status = kerf_level_add_material(level, "splinters", &hole.brush.material);
    status = status ? status : kerf_level_insert(level, &hole, &place, NULL, NULL);
    status = status ? status : kerf_level_update(level);
    return status ? status : kerf_level_check(level, NULL);
}

int main(int count, char **arguments)
{
    kerf_level *level;
    if (count != 2 || kerf_level_create(NULL, &level) != KERF_OK) {
        return 1;
    }
    kerf_status status = kerf_level_load_map(level, &(kerf_file){.path = arguments[1]}, NULL, NULL);
    status = status ? status : cut_last_entity(level);
    printf("%s, volume %.0f\n", kerf_status_text(status), kerf_level_measure(level).volume);
    kerf_level_destroy(level);
    return status != KERF_OK;
}
