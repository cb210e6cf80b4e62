/* The telemetry panel: the meter's figures as a tree, and plots of the frame and of one figure. */
#include "builder/state.h"

#include "common/heap.h"
#include "editor/catalogue.h"
#include "tools/writing/wording.h"

enum { PLOTTED_FRAMES = 560, PLOT_COLUMNS = 280, MAX_TREE_ROWS = 14 };
enum { SHELF_BLOCKS = 24, SHELF_BLOCK_BYTES = 2304 };
enum { FRAME_PLOT, FIGURE_PLOT, PLOTS };

typedef union shelf_block {
    union shelf_block *next;
    max_align_t alignment;
    char bytes[SHELF_BLOCK_BYTES];
} shelf_block;

typedef struct tree_row {
    uint16_t entry, depth;
} tree_row;

typedef struct telemetry {
    kerf_figure figures[MAX_FIGURES];
    catalogue tree;
    bool is_unfolded[KERF_COUNT_OF(((catalogue *)0)->entries)], has_rows;
    tree_row rows[KERF_COUNT_OF(((catalogue *)0)->entries)];
    uint32_t row_count;
    uint16_t plotted; /* a figure */
    kerf_jobs *jobs;
    kerf_history *histories[PLOTS];
    /* Each plot takes a few blocks and gives them back, which must not cost a frame the heap. */
    shelf_block shelf[SHELF_BLOCKS], *spare;
} telemetry;

static void *resize_on_shelf(void *user, void *block, size_t old_size, size_t new_size)
{
    telemetry *self = user;
    shelf_block *held = block;
    if (!block && self->spare && new_size <= sizeof *held) {
        held = self->spare;
        self->spare = held->next;
        return held;
    }
    if ((uintptr_t)block - (uintptr_t)self->shelf >= sizeof self->shelf) {
        return heap.resize(heap.user, block, old_size, new_size);
    }
    if (held && new_size == 0) {
        held->next = self->spare;
        self->spare = held;
    }
    return new_size > 0 && new_size <= sizeof *held ? block : NULL;
}

static bool start_history(telemetry *self, int plot)
{
    const kerf_history_options options = {{resize_on_shelf, self}, PLOTTED_FRAMES, self->jobs};
    kerf_history_destroy(self->histories[plot]);
    self->histories[plot] = NULL;
    return kerf_history_create(&options, &self->histories[plot]) == KERF_OK;
}

void telemetry_destroy(telemetry *self)
{
    if (self) {
        kerf_history_destroy(self->histories[FRAME_PLOT]);
        kerf_history_destroy(self->histories[FIGURE_PLOT]);
        kerf_jobs_destroy(self->jobs);
        kerf_free(&heap, self, sizeof *self);
    }
}

/* NULL: out of memory. */
static telemetry *create(void)
{
    telemetry *made = kerf_alloc_zeroed(&heap, sizeof *made);
    for (int i = 0; made && i < SHELF_BLOCKS; i++) {
        made->shelf[i].next = made->spare;
        made->spare = &made->shelf[i];
    }
    if (!made ||
        kerf_jobs_create(&(kerf_jobs_options){heap, .capacity = 8}, &made->jobs) != KERF_OK ||
        !start_history(made, FRAME_PLOT)) {
        telemetry_destroy(made);
        return NULL;
    }
    made->plotted = NO_FIGURE;
    return made;
}

/* ---- Figures ---- */

static bool is_a_time(const kerf_figure *figure)
{
    return figure->kind < KERF_FIGURE_GAUGE || figure->kind > KERF_FIGURE_PER_FRAME;
}

static double value_of(const kerf_figure *figure)
{
    return figure->availability != KERF_COLLECTED
               ? NAN
               : (double)figure->value / (is_a_time(figure) ? 1e6 : 1);
}

static kerf_formatted say(double value, bool is_time)
{
    return is_time ? kerf_format_ms(value) : kerf_format_count(value);
}

static void show_plot(kerf_history *past, const char *name, double latest, bool is_time)
{
    const kerf_samples held = kerf_history_samples(past);
    uint64_t count = KERF_MIN(held.count, PLOTTED_FRAMES);
    const kerf_plot plot = kerf_history_plot(
        past, (kerf_samples){held.first + held.count - count, count}, PLOT_COLUMNS);
    char text[192];
    snprintf(text, sizeof text, "%.18s %s, top %s", name, say(latest, is_time).text,
             say(plot.bounds.most, is_time).text);
    ui_plot(text, &plot);
}

/* ---- The tree ---- */

static void add_rows(telemetry *self, uint16_t parent, uint16_t depth)
{
    for (uint16_t at = self->tree.entries[parent].first_child; at;
         at = self->tree.entries[at].next) {
        self->rows[self->row_count++] = (tree_row){at, depth};
        if (self->is_unfolded[at]) {
            add_rows(self, at, (uint16_t)(depth + 1));
        }
    }
}

static void make_row(void *user, uint32_t index)
{
    telemetry *self = user;
    const tree_row each = self->rows[index];
    const catalogue_entry *entry = &self->tree.entries[each.entry];
    const kerf_figure *figure = entry->figure == NO_FIGURE ? NULL : &self->figures[entry->figure];
    const kerf_formatted value =
        figure ? say(value_of(figure), is_a_time(figure)) : (kerf_formatted){0};
    char name[KERF_NAME_BYTES];
    snprintf(name, sizeof name, "%.*s", entry->length, entry->name);
    ui_row_event event = ui_row(&(ui_row_look){
        each.entry, each.depth,
        figure                          ? UI_LEAF
        : self->is_unfolded[each.entry] ? UI_UNFOLDED
                                        : UI_FOLDED,
        .text = name,
        .aside = figure && figure->availability == KERF_UNAVAILABLE ? "unavailable" : value.text,
        .is_selected = figure && entry->figure == self->plotted});
    if (event == UI_CLICKED && figure) {
        self->plotted = start_history(self, FIGURE_PLOT) ? entry->figure : NO_FIGURE;
    } else if (event == UI_CLICKED || event == UI_FOLD_CLICKED) {
        self->is_unfolded[each.entry] ^= true;
        self->has_rows = false;
    }
}

static void refresh_tree(builder *owner, telemetry *self, uint32_t figure_count)
{
    uint64_t patches = self->tree.patches;
    if (catalogue_patch(&self->tree, self->figures, figure_count)) {
        owner->settling_frames = KERF_MAX(owner->settling_frames, 1);
    }
    owner->counts[BUILDER_CATALOGUE_PATCHES] = self->tree.patches;
    if (!self->has_rows || patches != self->tree.patches) {
        self->has_rows = true;
        self->row_count = 0;
        add_rows(self, 0, 0);
    }
}

void telemetry_panel(builder *owner)
{
    KERF_ZONE_AS(KERF_UI, "ui.telemetry");
    telemetry *self = owner->telemetry = owner->telemetry ? owner->telemetry : create();
    kerf_summary frame;
    if (!self ||
        kerf_meter_read(KERF_LAST_FRAME, &frame, self->figures, MAX_FIGURES) != KERF_COLLECTED) {
        return;
    }
    const kerf_figure *figure = self->plotted == NO_FIGURE ? NULL : &self->figures[self->plotted];
    kerf_jobs_commit(self->jobs, 0, 0);
    kerf_history_add(self->histories[FRAME_PLOT], (float)frame.cpu_ns / 1e6f);
    show_plot(self->histories[FRAME_PLOT], "Frame", (double)frame.cpu_ns / 1e6, true);
    if (figure) {
        kerf_history_add(self->histories[FIGURE_PLOT], (float)value_of(figure));
        show_plot(self->histories[FIGURE_PLOT], figure->name, value_of(figure), is_a_time(figure));
    }
    refresh_tree(owner, self, frame.figure_count);
    owner->counts[BUILDER_ROWS] +=
        ui_list("figures", self->row_count, MAX_TREE_ROWS, UI_NO_ROW, make_row, self);
}
