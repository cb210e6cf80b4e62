/* A subject as a scene that any kernel can read: boxes, hulls, meshes and groups in the world's
 * frame. */
#ifndef KERF_BENCH_PLAIN_SCENE_H
#define KERF_BENCH_PLAIN_SCENE_H

#include "subject.h"

bool bench_write_plain_scene(kerf_context *context, const bench_subject *subject, const char *path);

#endif
