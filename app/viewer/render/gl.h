/* OpenGL's plumbing: programs, render targets and timers. */
#ifndef KERF_VIEWER_GL_H
#define KERF_VIEWER_GL_H

#include "text/context.h"

#include <epoxy/gl.h>

/* One source holds both stages. 0: a failure that the context has. */
GLuint gl_program(kerf_context *context, const unsigned char *source, const char *defines);

/* Of the program in use. */
GLint gl_uniform(const char *name);
void gl_bind_texture(const char *sampler, int unit, GLuint texture);

static inline const void *gl_offset(size_t bytes)
{
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr): as OpenGL has it */
}

/* An attribute of unsigned bytes is normalised to the range from 0 to 1. */
typedef struct gl_attribute {
    GLint width;
    GLenum type;
    size_t offset;
} gl_attribute;

/* A program that draws a blended quad for each struct of an array. */
typedef struct instances {
    GLuint program, array, buffer;
    size_t stride;
} instances;

/* Release it whatever the result. All zero may be released too. */
bool instances_create(instances *self, kerf_context *context, const unsigned char *source,
                      const gl_attribute *attributes, GLuint count, size_t stride);
void instances_release(instances *self);
/* Its program is in use. `factor` is GL_SRC_ALPHA, or GL_ONE if the colours have that already. */
void instances_draw(const instances *self, const void *items, uint32_t count, GLenum factor);

enum { TARGET_COLOUR = 1, TARGET_DEPTH = 2, TARGET_COMPARES = 4 };

/* All zero is none. */
typedef struct target {
    GLuint frame, colour, depth;
    int width, height;
} target;

/* True if it had to be made anew. */
bool target_resize(target *self, int width, int height, int parts);
void target_release(target *self);
void target_use(const target *self);
/* Stretches its colour over the framebuffer `to`, which is then in use. */
void target_copy(const target *from, GLuint to, int width, int height);

/* Whether the processor does the drawing. */
bool gl_is_software(void);

/* Counts the live OpenGL objects, by asking the driver about every name. */
uint32_t gl_count_objects(void);

typedef enum gpu_pass { PASS_SHADOWS, PASS_SCENE, PASS_EFFECTS, GPU_PASSES } gpu_pass;

enum { TIMED_FRAMES = 6 };

/* A ring of timer queries. Each frame's are read several frames later, so that nothing waits for
 * the GPU. */
typedef struct gpu_timers {
    bool are_available, is_timing;
    GLuint queries[TIMED_FRAMES][GPU_PASSES];
    uint64_t frames[TIMED_FRAMES], begun, read;
    uint64_t frame_ns; /* of the last that was read; 0 if there is none */
} gpu_timers;

void timers_create(gpu_timers *timers);
void timers_release(gpu_timers *timers);
/* Each pass once a frame, in order, and then the end. */
void timers_begin_pass(gpu_timers *timers, gpu_pass pass);
void timers_end_frame(gpu_timers *timers);

#endif
