#include "render/meshes.h"

#include "common/heap.h"

#include <kerf/meter.h>

static void bind(const gl_mesh *mesh)
{
    glBindVertexArray(mesh->array);
    glBindBuffer(GL_ARRAY_BUFFER, mesh->buffers[0]);
}

static gl_mesh make_mesh(size_t vertices, size_t indices)
{
    gl_mesh mesh;
    glGenVertexArrays(1, &mesh.array);
    glGenBuffers(2, mesh.buffers);
    bind(&mesh);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh.buffers[1]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertices * sizeof(kerf_vertex)), NULL,
                 GL_STATIC_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(indices * sizeof(uint16_t)), NULL,
                 GL_STATIC_DRAW);
    for (GLuint i = 0; i < 3; i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribPointer(i, i < 2 ? 3 : 2, GL_FLOAT, GL_FALSE, sizeof(kerf_vertex),
                              gl_offset(sizeof(float) * 3 * i));
    }
    return mesh;
}

static void release_mesh(gl_mesh *mesh)
{
    glDeleteVertexArrays(1, &mesh->array);
    glDeleteBuffers(2, mesh->buffers);
    *mesh = (gl_mesh){0};
}

static void write_range(GLenum buffer, size_t first, size_t count, size_t size, const void *items)
{
    glBufferSubData(buffer, (GLintptr)(first * size), (GLsizeiptr)(count * size), items);
}

void meshes_create(meshes *self)
{
    self->streamed = make_mesh(0, 0);
}

void meshes_release(meshes *self)
{
    release_mesh(&self->streamed);
    for (uint32_t slot = 0; slot < MAX_BODIES; slot++) {
        release_mesh(&self->pieces[slot]);
    }
    KERF_RELEASE(&heap, &self->retained);
}

void meshes_upload(void *self, const kerf_upload *upload)
{
    KERF_ZONE_AS(KERF_RENDER, "render.upload");
    meshes *all = self;
    const kerf_batch *batch = upload->batch;
    while (!all->has_failed && all->retained.count <= batch->id) {
        all->has_failed = !KERF_PUSH(&heap, &all->retained, (gl_mesh){0});
    }
    if (all->has_failed) {
        return;
    }
    gl_mesh *mesh = &all->retained.items[batch->id];
    if (upload->is_new) {
        *mesh = make_mesh(batch->vertex_capacity, batch->index_capacity);
    }
    bind(mesh);
    write_range(GL_ARRAY_BUFFER, upload->vertices.first, upload->vertices.count,
                sizeof(kerf_vertex), batch->vertices + upload->vertices.first);
    write_range(GL_ELEMENT_ARRAY_BUFFER, upload->indices.first, upload->indices.count,
                sizeof(uint16_t), batch->indices + upload->indices.first);
}

void meshes_forget(void *self, uint32_t batch_id)
{
    KERF_ZONE_AS(KERF_RENDER, "render.upload");
    meshes *all = self;
    if (batch_id < all->retained.count) {
        release_mesh(&all->retained.items[batch_id]);
    }
}

void meshes_draw_batch(meshes *self, const kerf_batch *batch)
{
    if (batch->is_retained && !self->has_failed) {
        KERF_ASSERT(batch->id < self->retained.count);
        glBindVertexArray(self->retained.items[batch->id].array);
    } else {
        bind(&self->streamed);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batch->vertex_count * sizeof(kerf_vertex)),
                     batch->vertices, GL_STREAM_DRAW);
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(batch->index_count * sizeof(uint16_t)),
                     batch->indices, GL_STREAM_DRAW);
    }
    glDrawElements(GL_TRIANGLES, (GLsizei)batch->index_count, GL_UNSIGNED_SHORT, NULL);
}

void meshes_draw_piece(meshes *self, const piece *part, kerf_range vertices)
{
    gl_mesh *mesh = &self->pieces[part->object.slot];
    if (!mesh->array) {
        *mesh = make_mesh(0, 0);
    }
    bind(mesh);
    if (self->piece_serials[part->object.slot] != part->object.serial) {
        self->piece_serials[part->object.slot] = part->object.serial;
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(part->vertices.count * sizeof(kerf_vertex)),
                     part->vertices.items, GL_STATIC_DRAW);
    }
    glDrawArrays(GL_TRIANGLES, (GLint)vertices.first, (GLsizei)vertices.count);
}
