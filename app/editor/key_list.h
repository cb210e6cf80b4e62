/* An entity's keys while they are being changed. */
#ifndef KERF_EDITOR_KEY_LIST_H
#define KERF_EDITOR_KEY_LIST_H

#include "editor/editor.h"

/* It borrows every string. Running out of memory sticks, so that it is checked once. */
typedef struct key_list {
    editor *editor;
    KERF_ARRAY(kerf_key) keys;
    bool has_failed;
} key_list;

key_list key_list_of(editor *ed, const kerf_entity_desc *keys);
/* A new key goes last, and a NULL `value` removes one. */
void key_list_set(key_list *list, const char *name, const char *value);

/* Within a step, both check the keys and release the list. The first gives them to an entity. The
 * second makes one of them, and returns its serial or 0. */
bool key_list_apply(key_list *list, uint32_t root);
uint32_t key_list_insert(key_list *list);

/* Whether the file that the level is saved in could hold them. `root` is 0 for a new entity. */
bool editor_check_keys(editor *ed, uint32_t root, const kerf_entity_desc *keys);

enum { MAX_KEY_NUMBERS = 9 };

typedef struct numbers_text {
    char text[MAX_KEY_NUMBERS * KERF_NUMBER_SIZE];
} numbers_text;

/* As a key's value, to seven decimals. */
numbers_text spell_numbers(const double *numbers, uint32_t count);

#endif
