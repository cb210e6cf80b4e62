/* An entity's keys in the inspector: a row for each, and an empty row for a new one. */
#include "builder/state.h"

#include <string.h>

#define NAME_WIDTH 104.0f

static void finish_old_key(builder *self)
{
    key_typing *typing = &self->key_typing;
    const kerf_entity_desc keys = keys_of(self->editor->level, typing->root);
    if (typing->has_text && typing->field / 2 < keys.key_count) {
        const char *name = keys.keys[typing->field / 2].name;
        if (typing->field % 2) {
            editor_set_key(self->editor, typing->root, name, typing->text);
        } else {
            editor_rename_key(self->editor, typing->root, name, typing->text);
        }
    }
    typing->has_text = false;
}

void key_fields_finish(builder *self)
{
    key_typing *typing = &self->key_typing;
    if (!item_exists(self->editor->level, typing->root)) {
        return;
    }
    finish_old_key(self);
    bool is_cancelled = self->now.key.sym == SDLK_ESCAPE;
    if (*typing->new_name && !is_cancelled) {
        editor_add_key(self->editor, typing->root, typing->new_name, typing->new_value);
    }
    if (*typing->new_name || is_cancelled) {
        typing->new_name[0] = typing->new_value[0] = '\0';
    }
}

/* ImGui would cut other text short, or change its bytes, as soon as it was clicked. */
static bool fits_a_field(const char *text)
{
    size_t length = strlen(text);
    bool fits = length < KEY_FIELD_SIZE && kerf_utf8_size(text) == length;
    for (size_t i = 0; fits && i < length; i++) {
        fits = (unsigned char)text[i] < 0xF0;
    }
    return fits;
}

/* The level has the text of every field but the one that is being typed in. True: that is done. */
static bool old_key_field(builder *self, uint32_t field, const char *text, float width)
{
    key_typing *typing = &self->key_typing;
    bool is_typed = typing->has_text && typing->field == field;
    char label[16], shown[KEY_FIELD_SIZE];
    snprintf(label, sizeof label, "##%u", field);
    snprintf(shown, sizeof shown, "%s", is_typed ? typing->text : text);
    if (!fits_a_field(text)) {
        ui_fixed_cell(label, shown, width);
        ui_tip("Builder keeps this text as it is, since it is too long or has bytes that a field "
               "cannot show");
        return false;
    }
    bool is_done = ui_text_cell(label, "", shown, sizeof shown, width);
    if (is_typed || (!typing->has_text && strcmp(shown, text) != 0)) {
        memcpy(typing->text, shown, sizeof shown);
        typing->field = field;
        typing->has_text = true;
    }
    return is_done;
}

void key_fields(builder *self, uint32_t root)
{
    key_typing *typing = &self->key_typing;
    if (typing->root != root) {
        key_fields_finish(self);
        *typing = (key_typing){.root = root};
    }
    const kerf_entity_desc keys = keys_of(self->editor->level, root);
    const char *removed = NULL;
    bool is_done = false;
    ui_scope_begin(root);
    for (uint32_t i = 0; i < keys.key_count; i++) {
        is_done |= old_key_field(self, 2 * i, keys.keys[i].name, NAME_WIDTH);
        ui_same_line();
        is_done |= old_key_field(self, 2 * i + 1, keys.keys[i].value, -UI_SMALL_BUTTON_ROOM);
        removed = ui_small_button("x", i, "Remove this key") ? keys.keys[i].name : removed;
    }
    ui_text_cell("##name", "New key", typing->new_name, KEY_FIELD_SIZE, NAME_WIDTH);
    ui_same_line();
    ui_text_cell("##value", "Its value", typing->new_value, KEY_FIELD_SIZE, -UI_SMALL_BUTTON_ROOM);
    ui_scope_end();
    /* Either step frees `keys`, and a click on a button has ended any typing a frame before. */
    if (removed) {
        editor_set_key(self->editor, root, removed, NULL);
    } else if (is_done) {
        finish_old_key(self);
    }
}
