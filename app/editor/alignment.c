/* A face has a frame of its own, in the level's units: `right` and `down` as someone sees them who
 * looks at it, from the point of its plane that is nearest to the level's origin. A mapping is an
 * affine function of those two coordinates, and an alignment is that function taken apart. Faces in
 * one plane share the frame, so equal numbers make their textures meet. */
#include "editor/alignment.h"

#include "base/vector.h"

typedef struct face_frame {
    double right[3], down[3], origin[3];
    const wireframe *shape;
    kerf_side shown; /* in the level's frame */
} face_frame;

static bool is_seen_from_inside(const editor *ed, uint32_t serial)
{
    bool is_reversed = false;
    for (; serial; serial = parent_of(ed->level, serial)) {
        is_reversed ^= editor_item(ed, serial).desc.brush.op == KERF_SUBTRACT;
    }
    return is_reversed;
}

static bool find_frame(editor *ed, uint32_t brush, uint32_t side, face_frame *frame)
{
    const level_item item = editor_item(ed, brush);
    if (!item.serial || is_group(&item) || item.desc.brush.shape == KERF_MODEL) {
        return EDITOR_REFUSE(ed, "only the flat face of a convex brush has a texture to align");
    }
    if (!kerf_succeeded(&ed->context,
                        kerf_level_describe_side(ed->level, kerf_level_brush_at(ed->level, brush),
                                                 side, &frame->shown)) ||
        !(frame->shape = editor_wireframe(ed, brush))) {
        return false;
    }
    const double *plane = frame->shape->solid->planes[side];
    double sign = is_seen_from_inside(ed, brush) ? -1 : 1;
    const double normal[3] = {sign * plane[0], sign * plane[1], sign * plane[2]};
    /* As the default projection has it: down a wall, and towards -y on a floor or a ceiling. */
    bool is_flat = fabs(normal[2]) > fmax(fabs(normal[0]), fabs(normal[1]));
    cross3(frame->right, normal, (const double[3]){0, is_flat ? -1 : 0, is_flat ? 0 : -1});
    double length = length3(frame->right);
    for (int k = 0; k < 3; k++) {
        frame->right[k] /= length;
        frame->origin[k] = plane[k] * plane[3];
    }
    cross3(frame->down, frame->right, normal);
    return true;
}

static alignment take_apart(const face_frame *frame)
{
    const double *u = frame->shown.u, *v = frame->shown.v;
    const double rows[2][2] = {{dot3(u, frame->right), dot3(u, frame->down)},
                               {dot3(v, frame->right), dot3(v, frame->down)}};
    double determinant = rows[0][0] * rows[1][1] - rows[0][1] * rows[1][0];
    alignment found = {
        {round_off(dot3(u, frame->origin) + u[3]), round_off(dot3(v, frame->origin) + v[3])},
        .scale = {1, 1}};
    if (!isnormal(determinant)) { /* the mapping is edge-on */
        return found;
    }
    /* A mirror image gets the negative scale that leaves it the smaller angle. */
    double u_sign = determinant < 0 && rows[0][0] < 0 ? -1 : 1;
    double v_sign = determinant < 0 ? -u_sign : 1;
    found.scale[0] = round_off(u_sign / hypot(rows[0][0], rows[0][1]));
    found.scale[1] = round_off(v_sign / hypot(rows[1][0], rows[1][1]));
    found.degrees = round_off(atan2(u_sign * rows[0][1], u_sign * rows[0][0]) / KERF_DEGREE);
    found.skew = round_off(remainder(
        atan2(-v_sign * rows[1][0], v_sign * rows[1][1]) / KERF_DEGREE - found.degrees, 360));
    return found;
}

/* The direction in the level along which the coordinate `which` grows, of unit length. */
static void axis_of(const face_frame *frame, const alignment *of, int which, double axis[3])
{
    double angle = (of->degrees + (which == 0 ? 0 : 90 + of->skew)) * KERF_DEGREE;
    for (int k = 0; k < 3; k++) {
        axis[k] = round_off(cos(angle)) * frame->right[k] + round_off(sin(angle)) * frame->down[k];
    }
}

static bool put_together(editor *ed, uint32_t brush, uint32_t side, const face_frame *frame,
                         const alignment *wanted)
{
    const kerf_matrix to_world = item_to_world(ed->level, brush);
    kerf_side mapped = {.material = frame->shown.material};
    for (int which = 0; which < 2; which++) {
        double *function = which == 0 ? mapped.u : mapped.v, axis[3], scale = wanted->scale[which];
        if (!(fabs(scale) > 1e-6)) {
            return EDITOR_REFUSE(ed, "a texture's scale cannot be 0");
        }
        axis_of(frame, wanted, which, axis);
        for (int k = 0; k < 3; k++) {
            function[k] = round_off(dot3(axis, to_world.axes[k]) / scale);
        }
        function[3] = round_off(dot3(axis, to_world.origin) / scale + wanted->shift[which]);
    }
    level_item item = editor_item(ed, brush);
    kerf_brush_desc *desc = &item.desc.brush;
    KERF_ARRAY(kerf_side) sides = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < KERF_MAX(desc->side_count, side + 1); i++) {
        ok = KERF_PUSH(ed->context.allocator, &sides,
                       i == side              ? mapped
                       : i < desc->side_count ? desc->sides[i]
                                              : (kerf_side){0});
    }
    desc->sides = sides.items;
    desc->side_count = sides.count;
    ok = kerf_allocated(&ed->context, ok) && editor_replace(ed, brush, &item.desc);
    KERF_RELEASE(ed->context.allocator, &sides);
    return ok;
}

bool editor_find_alignment(editor *ed, uint32_t brush, uint32_t side, alignment *found)
{
    face_frame frame;
    if (!find_frame(ed, brush, side, &frame)) {
        return false;
    }
    *found = take_apart(&frame);
    found->is_in_texels = kerf_level_material(ed->level, frame.shown.material).is_in_texels;
    return true;
}

bool editor_align(editor *ed, uint32_t brush, uint32_t side, const alignment *wanted)
{
    face_frame frame;
    return find_frame(ed, brush, side, &frame) && put_together(ed, brush, side, &frame, wanted);
}

static bool fit(editor *ed, uint32_t brush, uint32_t side)
{
    face_frame frame;
    if (!find_frame(ed, brush, side, &frame)) {
        return false;
    }
    const kerf_material material = kerf_level_material(ed->level, frame.shown.material);
    const kerf_polyhedron *solid = frame.shape->solid;
    const kerf_range face = solid->faces[side];
    kerf_image_info image = {.mapped_width = 1, .mapped_height = 1};
    if (face.count == 0) {
        return EDITOR_REFUSE(ed, "that side only touches its brush");
    }
    if (material.is_in_texels && !editor_read_image(ed, material.name, &image)) {
        return false;
    }
    alignment fitted = take_apart(&frame);
    for (int which = 0; which < 2; which++) {
        double axis[3], low = INFINITY, high = -INFINITY;
        axis_of(&frame, &fitted, which, axis);
        for (uint32_t i = 0; i < face.count; i++) {
            double along = dot3(axis, solid->corners[solid->loops[face.first + i]]);
            low = fmin(low, along);
            high = fmax(high, along);
        }
        double size = which == 0 ? image.mapped_width : image.mapped_height;
        fitted.scale[which] = copysign((high - low) / size, fitted.scale[which]);
        fitted.shift[which] = -(fitted.scale[which] > 0 ? low : high) / fitted.scale[which];
    }
    return put_together(ed, brush, side, &frame, &fitted);
}

bool editor_fit_texture(editor *ed, uint32_t brush, uint32_t side)
{
    editor_begin(ed, "Fit a texture");
    return editor_end(ed, fit(ed, brush, side));
}
