/* Takes the brushes of one world that are near a selector, and inserts them into another. Within
 * the selector, the two worlds then have the same solid and the same surface. */
#ifndef KERF_CSG_BODY_COPY_H
#define KERF_CSG_BODY_COPY_H

#include "csg/body/selector.h"
#include "csg/boundary/classify.h"
#include "csg/world/edit.h"

/* Makes the classifier's neighbours the brushes whose boxes meet the selector's, in their order,
 * and the intersects that matter there. The indexes must be current. False: out of memory. */
bool kerf_gather_near(kerf_classifier *near, const kerf_brushes *brushes,
                      const kerf_selector *selector);

typedef struct kerf_copy {
    const kerf_classifier *near;
    const kerf_selector *selector;
    const kerf_tree_node *left_out; /* a brush or a group, or NULL */
    const kerf_tree_node *inverted; /* likewise. It subtracts, and its copy intersects */
    kerf_tree_editor *to;
} kerf_copy;

/* Copies the top level into an empty group of the other world. After a failure some may be there.
 */
kerf_status kerf_copy_near(const kerf_copy *copy, const kerf_tree *from, kerf_brush group);

/* Removes the intersects at the top level that hold the selector and show no face, but for the last
 * brush, which is the selector itself. The mesh is up to date, and stays the same. */
void kerf_drop_idle_intersects(kerf_tree_editor *editor, const kerf_mesh *mesh,
                               const kerf_selector *selector);

#endif
