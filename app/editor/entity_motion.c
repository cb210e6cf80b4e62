/* Games spell a direction in several ways, which docs/formats.md lists. An entity keeps the one
 * that it has, and otherwise gets the plainest that can say its new direction. */
#include "editor/entity_motion.h"

#include "base/vector.h"

#include <string.h>

enum { PITCH, YAW, ROLL };

entity_pose editor_entity_pose(const editor *ed, uint32_t root)
{
    const level_item item = editor_item(ed, root);
    kerf_entity_info entity = {0};
    kerf_transform placed = {0};
    kerf_level_describe_entity(ed->level, item.entity, &entity);
    memcpy(placed.position, entity.origin, sizeof placed.position);
    memcpy(placed.quaternion, entity.facing, sizeof placed.quaternion);
    return (entity_pose){kerf_transform_to_matrix(&placed), entity.has_origin,
                         item.child_count == 0 && entity.curve_count == 0, entity.curve_count > 0};
}

static bool is_of_class(const kerf_entity_desc *keys, const char *pattern)
{
    const char *class_name = find_value(keys, "classname");
    return class_name && kerf_text_matches(class_name, pattern);
}

/* Half-Life's, whose pitch is positive upwards. */
static bool is_aimed_light(const kerf_entity_desc *keys)
{
    return is_of_class(keys, "light_spot") || is_of_class(keys, "light_environment");
}

/* The key that has its axes as nine numbers, or NULL. */
static const char *matrix_key(const kerf_entity_desc *keys, double axes[3][3])
{
    static const char *const names[] = {"light_rotation", "rotation"};
    double numbers[9];
    for (size_t i = 0; i < KERF_COUNT_OF(names); i++) {
        const char *value = find_value(keys, names[i]);
        if (value && kerf_parse_numbers(value, numbers, 9)) {
            memcpy(axes, numbers, sizeof numbers);
            return names[i];
        }
    }
    return NULL;
}

bool entity_can_turn(const kerf_entity_desc *keys)
{
    double axes[3][3];
    return !is_of_class(keys, "light%") ||
           (!find_value(keys, "target") && (is_aimed_light(keys) || find_value(keys, "mangle") ||
                                            find_value(keys, "angles") || matrix_key(keys, axes)));
}

/* Roll about x, then pitch about y, then yaw about z. The yaw is never negative, since -1 and -2
 * mean up and down. */
static void angles_of(const kerf_matrix *frame, double degrees[3])
{
    const double *x = frame->axes[0], *y = frame->axes[1], *z = frame->axes[2];
    double level = hypot(x[0], x[1]);
    bool is_vertical = level < 1e-9; /* then yaw and roll are one turn, which the yaw takes */
    degrees[PITCH] = atan2(-x[2], level);
    degrees[YAW] = is_vertical ? atan2(-y[0], y[1]) : atan2(x[1], x[0]);
    degrees[ROLL] = is_vertical ? 0 : atan2(y[2], z[2]);
    for (int i = 0; i < 3; i++) {
        degrees[i] = round(degrees[i] / KERF_DEGREE * 1e4) / 1e4;
    }
    degrees[YAW] += degrees[YAW] < 0 ? 360 : 0;
}

/* The list borrows `value`. */
static void set_direction(key_list *list, const kerf_entity_desc *keys, const kerf_matrix *frame,
                          kerf_matrix motion, numbers_text *value)
{
    kerf_matrix own = {0};
    const char *name = matrix_key(keys, own.axes);
    double angles[3], numbers[9];
    angles_of(frame, angles);
    if (name) { /* which may scale the entity too */
        memcpy(numbers, matrix_product(motion, own).axes, sizeof numbers);
        *value = spell_numbers(numbers, 9);
    } else if (is_of_class(keys, "light%") && find_value(keys, "mangle")) {
        name = "mangle";
        *value = spell_numbers((const double[3]){angles[YAW], -angles[PITCH], angles[ROLL]}, 3);
    } else {
        bool is_level = angles[PITCH] == 0 && angles[ROLL] == 0 && !is_aimed_light(keys);
        name = find_value(keys, "angles")   ? "angles"
               : find_value(keys, "mangle") ? "mangle"
               : is_level                   ? "angle"
                                            : "angles";
        angles[PITCH] *= is_aimed_light(keys) ? -1 : 1;
        *value =
            strcmp(name, "angle") == 0 ? spell_numbers(&angles[YAW], 1) : spell_numbers(angles, 3);
        /* Some games would let these overrule the rest. */
        key_list_set(list, "angle", strcmp(name, "angle") == 0 ? value->text : NULL);
        if (is_aimed_light(keys)) {
            key_list_set(list, "pitch", NULL);
        }
    }
    key_list_set(list, name, value->text);
}

bool editor_move_entity(editor *ed, uint32_t root, const kerf_entity_desc *keys,
                        const entity_pose *pose, kerf_matrix motion, bool turns)
{
    if (pose->has_curves) {
        return EDITOR_REFUSE(ed, "the entity has curves, which Builder cannot edit");
    }
    const kerf_matrix frame = matrix_product(motion, pose->frame);
    const numbers_text origin = spell_numbers(frame.origin, 3);
    numbers_text direction;
    key_list list = key_list_of(ed, keys);
    if (pose->has_origin && strcmp(origin.text, spell_numbers(pose->frame.origin, 3).text) != 0) {
        key_list_set(&list, "origin", origin.text);
    }
    if (turns && pose->is_point && entity_can_turn(keys)) {
        set_direction(&list, keys, &frame, motion, &direction);
    }
    return key_list_apply(&list, root);
}
