#include "builder/outlines.h"

extern const unsigned char outline_glsl[];

enum { GROUND_METRES = 40 };

bool outlines_create(outlines *self, kerf_context *context)
{
    static const gl_attribute attributes[] = {{3, GL_FLOAT, offsetof(outline, from)},
                                              {3, GL_FLOAT, offsetof(outline, to)},
                                              {4, GL_UNSIGNED_BYTE, offsetof(outline, colour)}};
    return instances_create(&self->strips, context, outline_glsl, attributes,
                            KERF_COUNT_OF(attributes), sizeof(outline));
}

typedef struct pen {
    outlines *to;
    uint32_t colour;
    line_kind kind;
} pen;

static void add_line(void *user, const double from[3], const double to[3])
{
    const pen *with = user;
    if (with->to->count < MAX_LINES) {
        outline *self = &with->to->lines[with->to->count++];
        for (int k = 0; k < 3; k++) {
            self->from[k] = (float)from[k];
            self->to[k] = (float)to[k];
            self->colour[k] = (uint8_t)(with->colour >> 8 * k);
        }
        self->kind = (uint8_t)with->kind;
    }
}

void outlines_add_wireframe(outlines *to, const wireframe *shape, uint32_t colour, line_kind kind)
{
    if (to->count < MAX_LINES) {
        wireframe_visit_edges(shape, add_line, &(pen){to, colour, kind});
    }
}

void outlines_add_marker(outlines *to, const marker *shown, uint32_t colour, line_kind kind)
{
    marker_visit_edges(shown, add_line, &(pen){to, colour, kind});
}

void outlines_add_line(outlines *to, const double from[3], const double end[3], uint32_t colour,
                       line_kind kind)
{
    add_line(&(pen){to, colour, kind}, from, end);
}

void outlines_add_ground(outlines *to, const double eye[3], double metre)
{
    static const uint32_t axis_colours[2] = {0x10800A, 0x1010D0};
    for (int axis = 0; axis < 2; axis++) {
        for (int i = -GROUND_METRES; i <= GROUND_METRES; i++) {
            double from[3] = {0}, end[3] = {0};
            from[axis] = end[axis] = (round(eye[axis] / metre) + i) * metre;
            from[1 - axis] = eye[1 - axis] - GROUND_METRES * metre;
            end[1 - axis] = eye[1 - axis] + GROUND_METRES * metre;
            add_line(&(pen){to, from[axis] == 0 ? axis_colours[axis] : 0x504038, LINE_GROUND}, from,
                     end);
        }
    }
}

void outlines_draw(const outlines *self, const renderer *painter, const target *canvas)
{
    const kerf_camera *camera = &painter->camera;
    float metre = painter->sim->stage->metre;
    target_use(canvas);
    glUseProgram(self->strips.program);
    renderer_set_view(camera);
    glUniform2f(gl_uniform("screen"), (float)canvas->width, (float)canvas->height);
    glUniform4f(gl_uniform("range"), camera->nearest, camera->farthest, OUTLINE_METRES * metre,
                GROUND_METRES * 0.75f * metre);
    gl_bind_texture("depths", 0, painter->scene.depth);
    instances_draw(&self->strips, self->lines, self->count, GL_SRC_ALPHA);
    glBindTexture(GL_TEXTURE_2D, 0);
}
