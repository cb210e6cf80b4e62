/* What the fragments of C in the manual take for granted: the reader's own variables and functions.
 * Each fragment is compiled as the body of a function that follows this. */
#include <kerf/body.h>
#include <kerf/damage.h>
#include <kerf/editing.h>
#include <kerf/meter.h>
#include <kerf/model.h>
#include <kerf/scene.h>

#include <stdio.h>
#include <stdlib.h>

extern kerf_world *world;
extern kerf_update_report report;
extern kerf_hit hit;
extern kerf_body *body;
extern kerf_body_pose pose;
extern kerf_brush_desc cutter;
extern kerf_brush cut, anchor;
extern kerf_level *level;
extern kerf_entity_id door;
extern kerf_scene *scene;
extern kerf_camera camera;
extern kerf_clock *clock;
extern kerf_turn turn;
extern kerf_governor *governor;
extern kerf_jobs *jobs;
extern uint64_t now, work;
extern bool playing;
extern void *handle;

int64_t solve(void);
void step(void);
void present(void);
void sleep_until(uint64_t time_ns);
void show_ms(double ms);
bool read_at(void *user, uint64_t offset, void *bytes, size_t size);
void release(void *user, uint32_t batch_id);
void add_collider(const kerf_fragment *fragment);
void remove_collider(uint64_t id);
void add_rigid_body(kerf_body *part);

/* Each page has its own idea of what these take. */
void upload();
void draw();
