#include "editor/key_list.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

key_list key_list_of(editor *ed, const kerf_entity_desc *keys)
{
    key_list list = {.editor = ed};
    for (uint32_t i = 0; i < keys->key_count; i++) {
        list.has_failed |= !KERF_PUSH(ed->context.allocator, &list.keys, keys->keys[i]);
    }
    return list;
}

void key_list_set(key_list *list, const char *name, const char *value)
{
    uint32_t at = 0;
    while (at < list->keys.count && strcmp(list->keys.items[at].name, name) != 0) {
        at++;
    }
    if (at == list->keys.count) {
        list->has_failed |= value && !KERF_PUSH(list->editor->context.allocator, &list->keys,
                                                (kerf_key){name, value});
    } else if (value) {
        list->keys.items[at].value = value;
    } else {
        memmove(&list->keys.items[at], &list->keys.items[at + 1],
                (--list->keys.count - at) * sizeof(kerf_key));
    }
}

bool editor_check_keys(editor *ed, uint32_t root, const kerf_entity_desc *keys)
{
    return kerf_call_succeeded(
        &ed->context,
        kerf_level_check_keys(ed->level, root, keys, editor_save_path(ed), &ed->error));
}

static bool are_same(const kerf_entity_desc *a, const kerf_entity_desc *b)
{
    bool is_same = a->key_count == b->key_count;
    for (uint32_t i = 0; is_same && i < a->key_count; i++) {
        is_same = strcmp(a->keys[i].name, b->keys[i].name) == 0 &&
                  strcmp(a->keys[i].value, b->keys[i].value) == 0;
    }
    return is_same;
}

bool key_list_apply(key_list *list, uint32_t root)
{
    editor *ed = list->editor;
    const kerf_entity_desc old = keys_of(ed->level, root);
    const kerf_entity_desc keys = {list->keys.items, list->keys.count, old.source};
    bool ok = kerf_allocated(&ed->context, !list->has_failed) &&
              (are_same(&old, &keys) ||
               (editor_check_keys(ed, root, &keys) && editor_replace_keys(ed, root, &keys)));
    KERF_RELEASE(ed->context.allocator, &list->keys);
    return ok;
}

uint32_t key_list_insert(key_list *list)
{
    editor *ed = list->editor;
    const kerf_entity_desc keys = {list->keys.items, .key_count = list->keys.count};
    bool ok = kerf_allocated(&ed->context, !list->has_failed) && editor_check_keys(ed, 0, &keys);
    uint32_t root = ok ? editor_insert_entity(ed, &keys) : 0;
    KERF_RELEASE(ed->context.allocator, &list->keys);
    return root;
}

numbers_text spell_numbers(const double *numbers, uint32_t count)
{
    KERF_ASSERT(count <= MAX_KEY_NUMBERS);
    numbers_text spelled = {""};
    size_t length = 0;
    for (uint32_t i = 0; i < count; i++) {
        /* A smaller number would get an exponent, which not every game reads. */
        double rounded = fabs(numbers[i]) < 1e-4 ? 0 : round(numbers[i] * 1e7) / 1e7;
        char digits[KERF_NUMBER_SIZE];
        length += (size_t)snprintf(spelled.text + length, sizeof spelled.text - length, "%s%s",
                                   i > 0 ? " " : "", kerf_format_double(digits, rounded));
    }
    return spelled;
}
