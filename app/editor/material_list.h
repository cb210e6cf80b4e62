/* The materials to choose from: the level's own, and those that its texture paths offer. */
#ifndef KERF_EDITOR_MATERIAL_LIST_H
#define KERF_EDITOR_MATERIAL_LIST_H

#include "editor/rows.h"

typedef struct listed_material {
    char *name;
    uint32_t number; /* the index of its name in the level, if it is not offered */
    bool is_offered; /* by the texture paths */
    bool is_known;   /* to the level, which has used it since it was loaded */
} listed_material;

/* All zero is ready. */
typedef struct material_list {
    KERF_ARRAY(listed_material) all; /* it only grows, so an index keeps its meaning */
    serial_array shown; /* indexes of those that pass the filter, the offered ones last */
    uint32_t offered;   /* these come first in `all`, sorted without regard to case */
    uint32_t known;     /* how many of the level's names it has */
    char filter[FILTER_SIZE];
    bool is_for_own, has_searched, is_valid;
} material_list;

/* It searches the texture paths once, and a failure of that becomes the editor's notice. After that
 * it works only if the filter or the level's materials have changed. With `is_for_own` it shows
 * only the level's. */
void material_list_refresh(material_list *list, editor *ed, const char *filter, bool is_for_own);
void material_list_release(material_list *list, const kerf_allocator *allocator);

#endif
