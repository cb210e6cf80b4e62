/* What lies under the mouse, and what a click on it selects. */
#include "builder/state.h"

#include "base/vector.h"

#define OUTLINE_PICK_RADIUS 5.0f /* in points on the screen */

static bool is_sky(void *on, uint32_t material)
{
    return stage_is_sky(on, material);
}

pick pick_surface(builder *self, const double direction[3], double reach)
{
    self->counts[BUILDER_PICKS]++;
    return editor_pick(self->editor, self->view.eye, direction, reach, is_sky,
                       &self->session->stage);
}

typedef struct search {
    builder *self;
    double along[3];
    pick best;
    double surface; /* how far the solid is */
    float least;
    uint32_t serial;
} search;

static void take_if_nearer(search *job, double distance)
{
    job->best.serial = job->serial;
    job->best.distance = distance;
    for (int k = 0; k < 3; k++) {
        job->best.point[k] = job->self->view.eye[k] + job->along[k] * distance;
    }
}

static void try_edge(void *user, const double from[3], const double to[3])
{
    search *job = user;
    float ends[2][2];
    double edge[3], sight[3];
    if (!camera_project(job->self, from, ends[0]) || !camera_project(job->self, to, ends[1])) {
        return;
    }
    float gap = distance_to_stroke(job->self->now.mouse, ends[0], ends[1]);
    subtract3(edge, to, from);
    subtract3(sight, from, job->self->view.eye);
    double lean = dot3(edge, job->along), square = dot3(edge, edge) - lean * lean;
    double share = (lean * dot3(sight, job->along) - dot3(sight, edge)) / fmax(square, 1e-18);
    double distance = dot3(sight, job->along) + lean * fmin(fmax(share, 0), 1);
    if (gap < job->least && distance < 1.03 * job->surface) {
        job->least = gap;
        take_if_nearer(job, distance);
    }
}

static void try_outline(void *user, uint32_t serial, const wireframe *shape)
{
    ((search *)user)->serial = serial;
    wireframe_visit_edges(shape, try_edge, user);
}

/* A click through a doorway means the door, and not what shows beyond. */
static void try_opening(void *user, uint32_t serial, const wireframe *shape)
{
    search *job = user;
    uint32_t side;
    double entry = wireframe_entry(shape, job->self->view.eye, job->along, &side);
    float size = glm_vec3_distance((float *)shape->bounds.low, (float *)shape->bounds.high);
    job->serial = serial;
    if (entry < job->best.distance && entry + size < job->surface) {
        take_if_nearer(job, entry);
    }
}

pick pick_at_mouse(builder *self)
{
    search job = {self, .least = OUTLINE_PICK_RADIUS};
    const kerf_frustum near = camera_cutter_view(self);
    camera_ray(self, self->now.mouse, job.along);
    job.best = pick_surface(self, job.along, self->view.farthest);
    job.surface = job.best.distance;
    if (self->shows_markers) {
        markers_refresh(&self->markers, self->editor);
        markers_pick(&self->markers, self->view.eye, job.along, &job.best);
    }
    if (self->shows_cutters && job.best.distance == job.surface) {
        editor_visit_cutters(self->editor, &near, try_opening, &job);
        editor_visit_cutters(self->editor, &near, try_outline, &job);
    }
    return job.best;
}

void pick_select(builder *self, uint32_t brush)
{
    editor *ed = self->editor;
    uint32_t serial = editor_resolve_click(ed, brush);
    bool adds = self->now.modifiers & (KMOD_CTRL | KMOD_SHIFT);
    /* With a key held, a second click takes out what the first put in. */
    for (uint32_t at = brush; adds && at; at = parent_of(ed->level, at)) {
        serial = ed->states.items[at].is_selected ? at : serial;
    }
    bool is_wanted = !adds || !ed->states.items[serial].is_selected;
    if (!adds) {
        editor_select_none(ed);
    }
    editor_select(ed, serial, is_wanted);
}
