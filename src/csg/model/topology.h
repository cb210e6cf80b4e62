/* Takes a model's welded triangles, and gives its connected components, with a cap over each hole.
 * It also says which components are sheets, and turns a model that is inside out. */
#ifndef KERF_CSG_MODEL_TOPOLOGY_H
#define KERF_CSG_MODEL_TOPOLOGY_H

#include "csg/model/model.h"

typedef struct kerf_component {
    bool is_sheet;
    bool is_inside_out; /* a cavity if it lies in the solid, and otherwise a sheet */
    bool has_branches;  /* more than two triangles meet at some edge */
    uint32_t holes;
    kerf_box box;
    /* In the model's steps. The volume includes the caps. */
    double area, volume;
    /* Of a component with holes, caps aside: the middle of their rims, the sum of the triangles'
     * area vectors, and the volumes of the tetrahedra from that middle, negative and positive. */
    double middle[3], facing[3], swept[2];
    uint32_t rim_edges;
} kerf_component;

/* Two triangles that have an edge to themselves, and agree which side is outside. */
typedef struct kerf_neighbours {
    uint32_t triangles[2];
} kerf_neighbours;

/* Its triangles are numbered as the model's were when it was made. */
typedef struct kerf_topology {
    KERF_ARRAY(kerf_component) components;
    KERF_ARRAY(uint32_t) component_of;
    KERF_ARRAY(kerf_neighbours) neighbours; /* but for caps, and pairs that a cap may touch */
} kerf_topology;

/* It appends the caps to the model's triangles. False: out of memory. */
bool kerf_find_topology(kerf_model *model, bool is_sheet, kerf_topology *topology);
void kerf_topology_release(const kerf_allocator *allocator, kerf_topology *topology);

/* Union-find with path halving. Each set's root is its least member. */
static inline uint32_t kerf_set_root(uint32_t *parents, uint32_t member)
{
    while (parents[member] != member) {
        member = parents[member] = parents[parents[member]];
    }
    return member;
}

static inline void kerf_join_sets(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = kerf_set_root(parents, a);
    b = kerf_set_root(parents, b);
    parents[KERF_MAX(a, b)] = KERF_MIN(a, b);
}

#endif
