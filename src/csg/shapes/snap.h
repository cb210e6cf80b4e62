/* From the caller's doubles to integer planes: the only place where anything is approximated.
 * A plane and its reverse always snap to each other's reverse, so flush faces stay flush. */
#ifndef KERF_CSG_SHAPES_SNAP_H
#define KERF_CSG_SHAPES_SNAP_H

#include "csg/exact/lattice.h"
#include "csg/shapes/frame.h"

/* False if it is out of range. */
bool kerf_snap_point(const double units[3], uint32_t grid, kerf_grid_point *point);

/* ax + by + cz <= d, in units. */
kerf_status kerf_snap_plane(const double units[4], uint32_t grid, kerf_plane *plane);

/* Anticlockwise from outside. Exact whenever the normal fits. */
kerf_status kerf_plane_through(const kerf_grid_point *a, const kerf_grid_point *b,
                               const kerf_grid_point *c, kerf_plane *plane);

/* Slides a plane until it holds the point. */
void kerf_plane_anchor(kerf_plane *plane, const kerf_grid_point *point);

/* Whether a frame takes the grid to itself: it is square, does not scale, and is within range. */
bool kerf_keeps_grid(const kerf_frame *frame, uint32_t grid, kerf_grid_point *shift);

/* Carries snapped planes into a frame's parent. They are snapped again unless it keeps the grid. */
kerf_status kerf_carry_planes(const kerf_frame *frame, uint32_t grid, kerf_plane *planes,
                              uint32_t count);

/* Snaps a frame to the axes of a lattice in its parent's grid. False if its scale or its position
 * is too extreme for one. */
bool kerf_snap_axes(const kerf_frame *frame, uint32_t grid, kerf_lattice_axis axes[3]);

/* Carries those into the parent of a frame. False unless it keeps the grid, and them in range. */
bool kerf_carry_axes(const kerf_frame *frame, uint32_t grid, kerf_lattice_axis axes[3]);

/* Moves a plane by whole steps. */
kerf_status kerf_shift_plane(kerf_plane *plane, const kerf_grid_point *shift);

#endif
