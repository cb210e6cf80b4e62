#include "editor/shapes.h"

const char *const stock_shape_names[STOCK_SHAPES] = {"torus", "lathe", "extrusion", "heightfield"};

enum { MAX_NUMBERS = 32, ROUND_SIDES = 24, HILL_POINTS = 5 };

/* Each in sixteenths of the size. */
static const double vase[] = {0, -8, 4, -8, 7, -3, 6, 1, 3, 5, 4, 8, 3, 8, 2, 5, 0, 5};
static const double frame[] = {-8, -8, 8, -8, 8, 8, -8, 8, -4, -4, 4, -4, 4, 4, -4, 4};
static const double hill[HILL_POINTS * HILL_POINTS] = {1, 1, 2, 1, 1, 1, 3, 4, 3, 1, 2, 4, 6,
                                                       4, 2, 1, 3, 4, 3, 1, 1, 1, 2, 1, 1};

static const double *scaled(const double *numbers, size_t count, double unit,
                            double out[MAX_NUMBERS])
{
    for (size_t i = 0; i < count; i++) {
        out[i] = numbers[i] * unit;
    }
    return out;
}

static bool add_model(editor *ed, kerf_model_source source, kerf_brush_desc *brush)
{
    return editor_report(
        ed, kerf_call_succeeded(&ed->context,
                                kerf_level_add_model(ed->level, &source, brush, &ed->error)));
}

bool editor_make_shape(editor *ed, stock_shape shape, double size, kerf_brush_desc *brush)
{
    double unit = size / 16, numbers[MAX_NUMBERS];
    if (shape == STOCK_TORUS) {
        const kerf_torus torus = {6 * unit, 2 * unit, ROUND_SIDES, ROUND_SIDES / 2};
        return add_model(ed, (kerf_model_source){.torus = &torus}, brush);
    }
    if (shape == STOCK_LATHE) {
        const kerf_lathe lathe = {
            {scaled(vase, KERF_COUNT_OF(vase), unit, numbers), KERF_COUNT_OF(vase) / 2},
            .sides = ROUND_SIDES};
        return add_model(ed, (kerf_model_source){.lathe = &lathe}, brush);
    }
    if (shape == STOCK_EXTRUSION) {
        const double *outline = scaled(frame, KERF_COUNT_OF(frame), unit, numbers);
        const kerf_contour hole = {outline + KERF_COUNT_OF(frame) / 2, 4};
        const kerf_extrusion extrusion = {{outline, 4}, &hole, 1, size / 2};
        return add_model(ed, (kerf_model_source){.extrusion = &extrusion}, brush);
    }
    const kerf_heightfield field = {scaled(hill, KERF_COUNT_OF(hill), unit, numbers), HILL_POINTS,
                                    HILL_POINTS, .cell = size / (HILL_POINTS - 1)};
    return add_model(ed, (kerf_model_source){.heightfield = &field}, brush);
}

bool editor_read_model(editor *ed, const char *path, kerf_brush_desc *brush)
{
    double metre = kerf_level_units_per_metre(ed->level);
    for (int k = 0; k < 3; k++) {
        brush->transform.scale[k] = metre == 1 ? 0 : metre;
    }
    if (add_model(ed, (kerf_model_source){.path = path}, brush)) {
        return true;
    }
    editor_tell(ed, "Refused: %s%s%s", ed->error.file, *ed->error.file ? ": " : "",
                ed->error.cause);
    ed->has_refused = true;
    return false;
}

const char *editor_model_name(const editor *ed, const kerf_model *model)
{
    const kerf_model_source source = kerf_level_model_source(ed->level, model);
    return source.path ? kerf_file_name(source.path)
                       : stock_shape_names[source.torus       ? STOCK_TORUS
                                           : source.lathe     ? STOCK_LATHE
                                           : source.extrusion ? STOCK_EXTRUSION
                                                              : STOCK_HEIGHTFIELD];
}
