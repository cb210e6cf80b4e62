/* The rows of the hierarchy, as an index that a panel can show any part of. */
#ifndef KERF_EDITOR_ROWS_H
#define KERF_EDITOR_ROWS_H

#include "editor/editor.h"

enum { FILTER_SIZE = 64, LABEL_SIZE = 128 };

typedef struct row {
    uint32_t serial, depth;
} row;

/* All zero is ready. */
typedef struct rows {
    KERF_ARRAY(row) list;
    char filter[FILTER_SIZE];
    /* What the list was made for. */
    uint64_t structure;
    bool is_valid;
    uint64_t rebuilds;
} rows;

/* Rebuilds the list only if the structure, the filter or the folding has changed. With a filter it
 * has every item whose label, operation or material holds that text, with the groups around it. */
void rows_refresh(rows *index, editor *ed, const char *filter);
void rows_release(rows *index, const kerf_allocator *allocator);

void rows_unfold(rows *index, editor *ed, uint32_t serial, bool is_unfolded);
/* Unfolds the groups around an item, and returns its row. UINT32_MAX: the filter hides it. */
uint32_t rows_reveal(rows *index, editor *ed, uint32_t serial);

/* Its id, or else its shape and serial; of an entity, its class and name. Returns `label`. */
const char *item_label(const editor *ed, const level_item *shown, char label[LABEL_SIZE]);

/* As a filter matches: anywhere, and whatever the case. */
bool holds_text(const char *text, const char *part);

#endif
