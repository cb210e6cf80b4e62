/* kerf build: see docs/build.md. */
#include "commands.h"

#include "base/file.h"
#include "base/system.h"
#include "console.h"
#include "options.h"
#include "stage/stage.h"
#include "timing.h"
#include "tools/writing/wording.h"
#include "watch.h"

#include <kerf/meter.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COMMAND "kerf build"

/* The options that take text. All but the last are paths. */
enum { MESH, SCENE, MATERIALS, EDITS, PAGES, BUDGET, PATH_COUNT };

#define MAX_BUDGET_US 1000000000

typedef struct request {
    const char *level;
    char *paths[PATH_COUNT];
    char **textures; /* paths, and then a NULL */
    double scale, chunk_size;
    uint64_t budget_us; /* 0: none */
    int threads, all_solid, collision, bake_cuts, watch, json, help;
    int lights, inside_only, lightmap, lightmap_size, draw_sky;
} request;

static bool edits_are_piped(const request *job)
{
    return job->paths[EDITS] && strcmp(job->paths[EDITS], "-") == 0;
}

static kerf_output output_of(const request *job)
{
    return (kerf_output){.mesh = job->paths[MESH],
                         .level = job->paths[SCENE],
                         .scale = job->scale,
                         .has_colliders = job->collision,
                         .more_textures = (const char *const *)job->textures,
                         .extra.path = job->paths[PAGES],
                         .is_last_use = !job->watch,
                         .has_lights = job->lights,
                         .has_lightmap = job->lightmap,
                         .lightmap_size = (uint32_t)job->lightmap_size,
                         .draws_sky = job->draw_sky,
                         .is_inside_only = job->inside_only,
                         .chunk_size = job->chunk_size,
                         .bakes_cuts = job->bake_cuts};
}

/* ---- Results ---- */

typedef struct result {
    kerf_load_report load;
    kerf_level_measures measures;
    kerf_write_report written;
    uint32_t warnings;
    bench_times edits;
    uint64_t call_max_ns;
} result;

/* False: out of memory. */
static bool rank_edits(const kerf_replay_report *replay, result *made)
{
    uint32_t count = replay->edit_count;
    uint64_t *times = count > 0 ? malloc(count * sizeof *times) : NULL;
    if (!times) {
        return count == 0;
    }
    made->edits = bench_summarise(memcpy(times, replay->edit_ns, count * sizeof *times), count);
    free(times);
    return true;
}

static bool has_baked(const request *job, const result *made)
{
    return job->bake_cuts || made->written.baked.cutters + made->written.baked.replaced > 0;
}

static void print_json(const request *job, const result *made)
{
    const kerf_level_measures *measures = &made->measures;
    printf("{\"brushes\": %u, \"triangles\": %u, \"volume\": %.12g, \"area\": %.12g, "
           "\"warnings\": %u, \"build_ns\": %" PRIu64 ", \"prepare_ns\": %" PRIu64,
           measures->brushes, measures->triangles, measures->volume, measures->area, made->warnings,
           made->load.build_ns, made->load.prepare_ns);
    if (job->paths[EDITS]) {
        printf(", \"edits\": %u, \"edit_p50_ns\": %" PRIu64 ", \"edit_p99_ns\": %" PRIu64
               ", \"edit_max_ns\": %" PRIu64,
               made->edits.iterations, made->edits.p50_ns, made->edits.p99_ns, made->edits.max_ns);
    }
    if (job->budget_us > 0) {
        printf(", \"call_max_ns\": %" PRIu64, made->call_max_ns);
    }
    if (job->collision) {
        printf(", \"colliders\": %u", made->written.colliders);
    }
    if (made->written.triangle_colliders > 0) {
        printf(", \"triangle_colliders\": %u", made->written.triangle_colliders);
    }
    if (made->written.curves_left_out > 0) {
        printf(", \"curves_left_out\": %u", made->written.curves_left_out);
    }
    if (made->written.flawed_triangles > 0) {
        printf(", \"flawed_triangles\": %u", made->written.flawed_triangles);
    }
    if (job->lights) {
        printf(", \"lights\": %u", made->written.lights);
    }
    if (made->written.lightmap_size > 0) {
        printf(", \"lightmap_size\": %u, \"lightmap_used\": %.4f", made->written.lightmap_size,
               made->written.lightmap_used);
    }
    if (job->inside_only) {
        printf(", \"outside_area\": %.12g, \"leaks\": %s",
               made->written.outside_area * job->scale * job->scale,
               made->written.has_leak ? "true" : "false");
    }
    if (has_baked(job, made)) {
        const kerf_bake_report *baked = &made->written.baked;
        printf(", \"baked_cutters\": %u, \"baked_brushes\": %u, \"baked_pieces\": %u",
               baked->cutters, baked->replaced, baked->pieces);
    }
    if (job->watch) {
        printf(", \"brushes_added\": %u, \"brushes_removed\": %u", made->load.brushes_added,
               made->load.brushes_removed);
    }
    puts("}");
}

static const char *plural(uint32_t count, const char *ending)
{
    return count == 1 ? "" : ending;
}

static void print_lighting(const request *job, const kerf_write_report *written)
{
    if (written->outside_area > 0 && !written->has_leak) {
        printf("Left out %.0f%% of the area, which no entity can see\n",
               100 * written->outside_area / (written->outside_area + written->area));
    }
    if (job->lights) {
        printf("Added %u light%s\n", written->lights, plural(written->lights, "s"));
    }
    if (written->lightmap_size > 0) {
        printf("Laid out a lightmap of %u by %u texels, %.0f%% used\n", written->lightmap_size,
               written->lightmap_size, 100 * written->lightmap_used);
    }
}

static void print_text(const request *job, const result *made)
{
    const kerf_load_report *load = &made->load;
    const kerf_level_measures *measures = &made->measures;
    if (load->prepare_ns > 0) {
        printf("Prepared the models in %s\n", kerf_format_ns(load->prepare_ns).text);
    }
    printf("Built %u brush%s", load->brushes_added, plural(load->brushes_added, "es"));
    if (load->brushes_removed > 0) {
        printf(" and removed %u", load->brushes_removed);
    }
    printf(" in %s\n", kerf_format_ns(load->build_ns).text);
    if (made->edits.iterations > 0) {
        printf("Made %u edit%s: median %s, p99 %s, longest %s\n", made->edits.iterations,
               plural(made->edits.iterations, "s"), kerf_format_ns(made->edits.p50_ns).text,
               kerf_format_ns(made->edits.p99_ns).text, kerf_format_ns(made->edits.max_ns).text);
    }
    if (made->edits.iterations > 0 && job->budget_us > 0) {
        printf("With a budget of %s, the longest call took %s\n",
               kerf_format_ns(job->budget_us * 1000).text, kerf_format_ns(made->call_max_ns).text);
    }
    const kerf_bake_report *baked = &made->written.baked;
    if (has_baked(job, made)) {
        printf("Baked %u cutter%s: %u brush%s became %u\n", baked->cutters,
               plural(baked->cutters, "s"), baked->replaced, plural(baked->replaced, "es"),
               baked->pieces);
    }
    if (job->paths[SCENE]) {
        uint32_t saved = measures->brushes - baked->cutters - baked->replaced + baked->pieces;
        printf("Saved %s: %u brush%s\n", job->paths[SCENE], saved, plural(saved, "es"));
    }
    if (job->paths[MESH]) {
        double square = job->scale * job->scale;
        printf("Wrote %s: %u triangles, volume %.9g, area %.9g\n", job->paths[MESH],
               measures->triangles, made->written.volume * square * job->scale,
               made->written.area * square);
    }
    if (made->written.curves_left_out > 0) {
        printf("Left out %u curve%s: an STL is one closed solid, and a curve encloses nothing\n",
               made->written.curves_left_out, plural(made->written.curves_left_out, "s"));
    }
    if (made->written.flawed_triangles > 0) {
        printf("Could not mend %u flat or flipped triangle%s\n", made->written.flawed_triangles,
               plural(made->written.flawed_triangles, "s"));
    }
    if (job->paths[PAGES]) {
        printf("Cooked %s\n", job->paths[PAGES]);
    }
    if (job->collision) {
        printf("Added %u convex collider%s\n", made->written.colliders,
               plural(made->written.colliders, "s"));
    }
    if (made->written.triangle_colliders > 0) {
        printf("Added %u triangle collider%s, for models too large to split\n",
               made->written.triangle_colliders, plural(made->written.triangle_colliders, "s"));
    }
    print_lighting(job, &made->written);
    if (made->warnings > 0) {
        printf("%u warning%s\n", made->warnings, plural(made->warnings, "s"));
    }
}

/* ---- Building ---- */

static bool replay_edits(const request *job, kerf_level *level, result *made, kerf_message *error)
{
    kerf_replay_report replay;
    const kerf_file file = {.path = job->paths[EDITS]};
    const kerf_replay_options options = {.budget.max_ns = job->budget_us * 1000};
    if (kerf_level_replay_with(level, edits_are_piped(job) ? NULL : &file, &options, &replay,
                               error) != KERF_OK) {
        return false;
    }
    made->load.prepare_ns += replay.prepare_ns;
    made->call_max_ns = replay.call_max_ns;
    *error = (kerf_message){.cause = "out of memory"};
    return rank_edits(&replay, made);
}

/* No file is replaced until every one is on the disk. */
static bool write_files(const request *job, kerf_level *level, kerf_write_report *written,
                        kerf_message *error)
{
    kerf_output output = output_of(job);
    const kerf_level_options options = {0};
    kerf_buffer pages = {.allocator = &options.allocator};
    kerf_context context = kerf_context_begin(&options, output.extra.path, error);
    bool ok = !output.extra.path || stage_cook(&context, level, &pages);
    output.extra.bytes = pages.bytes.items;
    output.extra.size = pages.bytes.count;
    ok = ok && kerf_level_write(level, &output, written, error) == KERF_OK;
    kerf_buffer_release(&pages);
    return ok;
}

static void end_frame(void)
{
    KERF_FRAME_ACTIVE();
    KERF_FRAME();
}

/* After a load or a replay, `files` gains those that the level was read from, or the one that it
 * failed at, which may be an external map or a model that is broken or not there yet. */
static bool watch_inputs(bool is_read, const kerf_level *level, watch *files, kerf_message *error)
{
    if (!is_read) {
        if (files) {
            watch_add(files, error->file);
        }
        return false;
    }
    bool has_room = true;
    for (uint32_t i = 0; files && has_room && kerf_level_input(level, i); i++) {
        has_room = watch_add(files, kerf_level_input(level, i));
    }
    *error = (kerf_message){.cause = "out of memory"};
    return has_room;
}

/* For the meter, loading is one frame, and the rest another. `files` is NULL unless it watches. */
static bool build_once(const request *job, kerf_level *level, console *out, watch *files)
{
    result made = {0};
    kerf_message error;
    console_begin(out);
    KERF_ZONE_BEGIN("build.load");
    bool ok = watch_inputs(kerf_level_load(level, job->level, &made.load, &error) == KERF_OK, level,
                           files, &error);
    KERF_ZONE_END();
    KERF_STARTED();
    end_frame();
    KERF_ZONE_BEGIN("build.edits");
    ok = ok && (!job->paths[EDITS] ||
                watch_inputs(replay_edits(job, level, &made, &error), level, files, &error));
    KERF_ZONE_END();
    KERF_ZONE_BEGIN("build.check");
    ok = ok && kerf_level_check(level, &error) == KERF_OK;
    made.measures = ok ? kerf_level_measure(level) : made.measures;
    KERF_ZONE_END();
    KERF_ZONE_BEGIN("build.write");
    ok = ok && write_files(job, level, &made.written, &error);
    KERF_ZONE_END();
    end_frame();
    if (!ok) {
        console_error(out, &error);
        return false;
    }
    made.warnings = out->warnings;
    made.measures.triangles = job->paths[MESH] ? made.written.triangles : made.measures.triangles;
    made.measures.area = job->inside_only ? made.written.area : made.measures.area;
    made.measures.area *= job->scale * job->scale;
    made.measures.volume *= job->scale * job->scale * job->scale;
    console_clear_progress(out);
    (job->json ? print_json : print_text)(job, &made);
    fflush(stdout);
    return true;
}

static bool wait_for_save(watch *files)
{
    KERF_ZONE_BEGIN_AS(KERF_WAIT, "build.watch");
    bool was_saved = watch_wait(files);
    KERF_ZONE_END();
    return was_saved;
}

static bool build_at_each_save(const request *job, kerf_level *level, console *out)
{
    /* These are stamped before they are first read, so that no save is missed. */
    watch files = watch_begin();
    bool has_room = watch_add(&files, job->level) && watch_add(&files, job->paths[EDITS]) &&
                    watch_add(&files, job->paths[MATERIALS]);
    /* A broken level is worth waiting on. A mistyped name is not. */
    bool goes_on =
        has_room && (build_once(job, level, out, &files) || kerf_file_stamp(job->level) != 0);
    if (goes_on) {
        fprintf(stderr, "Watching %s. Ctrl-C stops.\n", job->level);
    }
    while (goes_on && wait_for_save(&files)) {
        if (!build_once(job, level, out, &files)) {
            fputs("The last good output stays.\n", stderr);
        }
    }
    watch_end(&files);
    return goes_on;
}

/* External maps, models and images are not known yet. They are checked when the files are written.
 */
static kerf_status check_outputs(const request *job, kerf_message *error)
{
    const char *edits = edits_are_piped(job) ? "/dev/stdin" : job->paths[EDITS];
    const char *materials = job->paths[MATERIALS];
    const char *const inputs[] = {job->level, materials ? materials : edits, edits, NULL};
    const kerf_output capture = {.extra.path = getenv("KERF_CAPTURE"), .inputs = inputs};
    kerf_output output = output_of(job);
    output.inputs = inputs;
    kerf_status status = kerf_output_check(&capture, error);
    return status == KERF_OK ? kerf_output_check(&output, error) : status;
}

static int run(const request *job)
{
    console out = {0};
    kerf_message error = {.cause = "out of memory"};
    kerf_status status = check_outputs(job, &error);
    if (status == KERF_BAD_ARGUMENT) {
        return console_wrong_usage(COMMAND, error.file, error.cause);
    }
    kerf_level_options options = {.is_all_solid = job->all_solid,
                                  .threads = {.count = (uint32_t)job->threads},
                                  .materials = job->paths[MATERIALS],
                                  .textures = (const char *const *)job->textures};
    console_attach(&out, &options);
    kerf_level *level;
    if (status != KERF_OK || kerf_level_create(&options, &level) != KERF_OK) {
        console_error(&out, &error);
        return STATUS_FAILED;
    }
    kerf_status metered = kerf_meter_start(NULL);
    kerf_meter_set("level", job->level);
    bool done =
        job->watch ? build_at_each_save(job, level, &out) : build_once(job, level, &out, NULL);
    metered = metered == KERF_OK ? kerf_meter_stop() : metered;
    if (metered == KERF_IO_ERROR) {
        fputs("kerf build: warning: the capture that KERF_CAPTURE names could not be written\n",
              stderr);
    }
    kerf_level_destroy(level);
    return done ? STATUS_DONE : STATUS_FAILED;
}

/* ---- Arguments ---- */

/* 0 for anything but a whole number within the range. */
static uint64_t read_budget(const char *text)
{
    uint64_t value = 0;
    for (; *text >= '0' && *text <= '9' && value <= MAX_BUDGET_US; text++) {
        value = value * 10 + (uint64_t)(*text - '0');
    }
    return *text || value > MAX_BUDGET_US ? 0 : value;
}

/* NULL: there is none. */
static const char *find_mistake(const request *job)
{
    if (!job->level) {
        return "name a LEVEL: a .map, a .json scene or a model";
    }
    if (!job->paths[MESH] && !job->paths[SCENE] && !job->paths[PAGES]) {
        return "name an output with -o MESH";
    }
    if (job->paths[PAGES] && !kerf_text_matches(job->paths[PAGES], "%.pages")) {
        return "the name of pages ends in .pages";
    }
    if (job->bake_cuts && !job->paths[SCENE]) {
        return "--bake-cuts needs --save";
    }
    if (job->threads < 1) {
        return "--threads needs 1 or more";
    }
    if (!(job->scale > 0)) {
        return "--scale needs a number above 0";
    }
    if (job->paths[BUDGET] && job->budget_us == 0) {
        return "--budget-us needs a whole number of microseconds, from 1 to 1000000000";
    }
    if (job->paths[BUDGET] && !job->paths[EDITS]) {
        return "--budget-us needs --edits";
    }
    return job->watch && edits_are_piped(job) ? "--watch cannot read edits from standard input"
                                              : NULL;
}

static int check_and_run(poptContext parser, request *job)
{
    job->level = poptGetArg(parser);
    if (poptPeekArg(parser)) {
        return console_wrong_usage(COMMAND, poptPeekArg(parser), "give one LEVEL alone");
    }
    job->budget_us = job->paths[BUDGET] ? read_budget(job->paths[BUDGET]) : 0;
    const char *mistake = find_mistake(job);
    return mistake ? console_wrong_usage(COMMAND, "", mistake) : run(job);
}

int command_build(int count, const char **arguments)
{
    request job = {.scale = 1, .threads = (int)kerf_cpu_count()};
    const struct poptOption options[] = {
        {"output", 'o', POPT_ARG_STRING, NULL, MESH + 1, "the .glb, .obj or .stl to write", "MESH"},
        {"all-solid", 0, POPT_ARG_NONE, &job.all_solid, 0,
         "unite every brush of every entity, and leave curves out", NULL},
        {"scale", 0, POPT_ARG_DOUBLE, &job.scale, 0, "multiply the mesh's size by S", "S"},
        {"textures", 0, POPT_ARG_ARGV, (void *)&job.textures, 0,
         "find textures in this folder, .wad or .pk3; it may be repeated", "PATH"},
        {"materials", 0, POPT_ARG_STRING, NULL, MATERIALS + 1,
         "say which materials are undrawn, liquid, clip, see-through or sky", "FILE"},
        {"collision", 0, POPT_ARG_NONE, &job.collision, 0, "add colliders for Godot to a .glb",
         NULL},
        {"lights", 0, POPT_ARG_NONE, &job.lights, 0, "add the light entities to a .glb", NULL},
        {"inside-only", 0, POPT_ARG_NONE, &job.inside_only, 0,
         "leave out the faces that no entity can see, and name a leak", NULL},
        {"lightmap", 0, POPT_ARG_NONE, &job.lightmap, 0, "add lightmap coordinates to a .glb",
         NULL},
        {"lightmap-size", 0, POPT_ARG_INT, &job.lightmap_size, 0,
         "the same, for an atlas N texels wide", "N"},
        {"chunk-size", 0, POPT_ARG_DOUBLE, &job.chunk_size, 0,
         "split the static world by cubes of this size, after --scale", "SIZE"},
        {"draw-sky", 0, POPT_ARG_NONE, &job.draw_sky, 0,
         "draw the sky's faces, which then cast shadows", NULL},
        {"edits", 0, POPT_ARG_STRING, NULL, EDITS + 1,
         "apply an edit stream first; - is standard input", "FILE"},
        {"budget-us", 0, POPT_ARG_STRING, NULL, BUDGET + 1,
         "give each update after an edit N microseconds, and report the longest call", "N"},
        {"save", 0, POPT_ARG_STRING, NULL, SCENE + 1, "write the level as a .json scene or a .map",
         "FILE"},
        {"bake-cuts", 0, POPT_ARG_NONE, &job.bake_cuts, 0,
         "save plain convex brushes in place of cutters and models, for any map compiler", NULL},
        {"pages", 0, POPT_ARG_STRING, NULL, PAGES + 1, "cook a .pages file for kerf play to stream",
         "FILE"},
        {"watch", 0, POPT_ARG_NONE, &job.watch, 0, "build again whenever the level is saved", NULL},
        {"threads", 0, POPT_ARG_INT, &job.threads, 0, "how many; by default one for each core",
         "N"},
        {"json", 0, POPT_ARG_NONE, &job.json, 0, "print the result as one JSON object", NULL},
        {"help", 'h', POPT_ARG_NONE, &job.help, 0, "show this", NULL},
        POPT_TABLEEND};
    poptContext parser = poptGetContext(NULL, count, arguments, options, 0);
    poptSetOtherOptionHelp(parser, "LEVEL -o MESH [OPTION...]");
    int status;
    if (read_options_or_help(COMMAND, parser, job.paths, &job.help, &status)) {
        status = check_and_run(parser, &job);
    }
    release_words(job.textures);
    release_options(parser, job.paths, PATH_COUNT);
    return status;
}
