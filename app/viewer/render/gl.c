#include "render/gl.h"

#include "text/text.h"

#include <kerf/meter.h>

extern const unsigned char common_glsl[];

enum { LOG_BYTES = 400, HIGHEST_NAME = 1 << 17 };

/* ---- Programs ---- */

static void attach(GLuint program, GLenum stage, const unsigned char *source, const char *defines,
                   char log[LOG_BYTES])
{
    const char *const parts[] = {"#version 330 core\n",
                                 stage == GL_VERTEX_SHADER ? "#define VERTEX\n" : "",
                                 defines,
                                 (const char *)common_glsl,
                                 "#line 1\n",
                                 (const char *)source};
    GLuint shader = glCreateShader(stage);
    GLint is_compiled;
    glShaderSource(shader, KERF_COUNT_OF(parts), parts, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    if (!is_compiled) {
        glGetShaderInfoLog(shader, LOG_BYTES, NULL, log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint gl_program(kerf_context *context, const unsigned char *source, const char *defines)
{
    GLuint program = glCreateProgram();
    GLint is_linked;
    char log[LOG_BYTES] = "";
    attach(program, GL_VERTEX_SHADER, source, defines, log);
    attach(program, GL_FRAGMENT_SHADER, source, defines, log);
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (is_linked) {
        return program;
    }
    if (!*log) {
        glGetProgramInfoLog(program, LOG_BYTES, NULL, log);
    }
    glDeleteProgram(program);
    kerf_context_fail(context, KERF_IO_ERROR, 0, "the driver refused a shader: %s", log);
    return 0;
}

GLint gl_uniform(const char *name)
{
    GLint program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    return glGetUniformLocation((GLuint)program, name);
}

void gl_bind_texture(const char *sampler, int unit, GLuint texture)
{
    glUniform1i(gl_uniform(sampler), unit);
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glActiveTexture(GL_TEXTURE0);
}

/* ---- Instances ---- */

bool instances_create(instances *self, kerf_context *context, const unsigned char *source,
                      const gl_attribute *attributes, GLuint count, size_t stride)
{
    *self = (instances){gl_program(context, source, ""), .stride = stride};
    glGenVertexArrays(1, &self->array);
    glGenBuffers(1, &self->buffer);
    glBindVertexArray(self->array);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    for (GLuint i = 0; i < count; i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribPointer(i, attributes[i].width, attributes[i].type,
                              attributes[i].type == GL_UNSIGNED_BYTE, (GLsizei)stride,
                              gl_offset(attributes[i].offset));
        glVertexAttribDivisor(i, 1);
    }
    return self->program != 0;
}

void instances_release(instances *self)
{
    glUseProgram(0);
    glDeleteProgram(self->program);
    glDeleteVertexArrays(1, &self->array);
    glDeleteBuffers(1, &self->buffer);
}

void instances_draw(const instances *self, const void *items, uint32_t count, GLenum factor)
{
    glBindVertexArray(self->array);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * self->stride), items, GL_STREAM_DRAW);
    glEnable(GL_BLEND);
    glBlendFunc(factor, GL_ONE_MINUS_SRC_ALPHA);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
    glDisable(GL_BLEND);
}

/* ---- Targets ---- */

static GLuint attach_texture(const target *self, bool is_depth, bool compares)
{
    GLuint texture;
    GLint filter = is_depth && !compares ? GL_NEAREST : GL_LINEAR;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, is_depth ? GL_DEPTH_COMPONENT24 : GL_RGBA8, self->width,
                 self->height, 0, is_depth ? GL_DEPTH_COMPONENT : GL_RGBA,
                 is_depth ? GL_UNSIGNED_INT : GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE,
                    compares ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                           GL_TEXTURE_2D, texture, 0);
    return texture;
}

bool target_resize(target *self, int width, int height, int parts)
{
    width = KERF_MAX(width, 1);
    height = KERF_MAX(height, 1);
    if (self->width == width && self->height == height) {
        return false;
    }
    target_release(self);
    *self = (target){.width = width, .height = height};
    glGenFramebuffers(1, &self->frame);
    glBindFramebuffer(GL_FRAMEBUFFER, self->frame);
    self->colour = parts & TARGET_COLOUR ? attach_texture(self, false, false) : 0;
    self->depth = parts & TARGET_DEPTH ? attach_texture(self, true, parts & TARGET_COMPARES) : 0;
    glDrawBuffer(self->colour ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    glReadBuffer(self->colour ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    return true;
}

void target_release(target *self)
{
    glDeleteFramebuffers(1, &self->frame);
    glDeleteTextures(1, &self->colour);
    glDeleteTextures(1, &self->depth);
}

void target_copy(const target *from, GLuint to, int width, int height)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from->frame);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, from->width, from->height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                      width == from->width ? GL_NEAREST : GL_LINEAR);
}

void target_use(const target *self)
{
    glBindFramebuffer(GL_FRAMEBUFFER, self->frame);
    glViewport(0, 0, self->width, self->height);
}

/* ---- The driver ---- */

bool gl_is_software(void)
{
    static const char *const names[] = {"%llvmpipe%",    "%softpipe%", "%swrast%",
                                        "%SwiftShader%", "%Software%", "%Basic Render%"};
    for (size_t i = 0; i < KERF_COUNT_OF(names); i++) {
        if (kerf_text_matches((const char *)glGetString(GL_RENDERER), names[i])) {
            return true;
        }
    }
    return false;
}

uint32_t gl_count_objects(void)
{
    uint32_t count = 0;
    for (GLuint name = 1; name < HIGHEST_NAME; name++) {
        count += (uint32_t)(glIsBuffer(name) + glIsTexture(name) + glIsVertexArray(name) +
                            glIsFramebuffer(name) + glIsProgram(name) + glIsShader(name) +
                            glIsQuery(name));
    }
    return count;
}

/* ---- Timers ---- */

void timers_create(gpu_timers *timers)
{
    /* A software renderer answers too, but not with the time that it took. */
    *timers = (gpu_timers){.are_available = !gl_is_software()};
    glGenQueries(TIMED_FRAMES * GPU_PASSES, timers->queries[0]);
    if (!timers->are_available) {
        KERF_GPU_UNAVAILABLE();
    }
}

void timers_release(gpu_timers *timers)
{
    glDeleteQueries(TIMED_FRAMES * GPU_PASSES, timers->queries[0]);
}

void timers_begin_pass(gpu_timers *timers, gpu_pass pass)
{
    if (pass == 0) {
        timers->is_timing = timers->are_available && timers->begun - timers->read < TIMED_FRAMES;
    } else if (timers->is_timing) {
        glEndQuery(GL_TIME_ELAPSED);
    }
    if (timers->is_timing) {
        glBeginQuery(GL_TIME_ELAPSED, timers->queries[timers->begun % TIMED_FRAMES][pass]);
    }
}

static bool read_oldest(gpu_timers *timers)
{
    const GLuint *queries = timers->queries[timers->read % TIMED_FRAMES];
    uint64_t frame = timers->frames[timers->read % TIMED_FRAMES];
    GLuint64 ns[GPU_PASSES];
    GLint is_ready;
    glGetQueryObjectiv(queries[GPU_PASSES - 1], GL_QUERY_RESULT_AVAILABLE, &is_ready);
    if (!is_ready) {
        return false;
    }
    timers->frame_ns = 0;
    for (int pass = 0; pass < GPU_PASSES; pass++) {
        glGetQueryObjectui64v(queries[pass], GL_QUERY_RESULT, &ns[pass]);
        timers->frame_ns += ns[pass];
    }
    KERF_GPU_PASS("shadows", frame, ns[PASS_SHADOWS]);
    KERF_GPU_PASS("scene", frame, ns[PASS_SCENE]);
    KERF_GPU_PASS("effects", frame, ns[PASS_EFFECTS]);
    return true;
}

void timers_end_frame(gpu_timers *timers)
{
    if (timers->is_timing) {
        glEndQuery(GL_TIME_ELAPSED);
    }
    while (timers->read < timers->begun && read_oldest(timers)) {
        timers->read++;
    }
    if (timers->is_timing) {
        timers->frames[timers->begun++ % TIMED_FRAMES] = kerf_meter_frame_number();
    }
}
