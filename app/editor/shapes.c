#include "editor/shapes.h"

const char *const stock_shape_names[STOCK_SHAPES] = {"torus", "lathe",  "extrusion", "heightfield",
                                                     "hull",  "planes", "faces"};

enum { ROUND_SIDES = 24, HILL_POINTS = 5 };

/* Each in sixteenths of the size. */
static const double vase[] = {0, -8, 4, -8, 7, -3, 6, 1, 3, 5, 4, 8, 3, 8, 2, 5, 0, 5};
static const double frame[] = {-8, -8, 8, -8, 8, 8, -8, 8, -4, -4, 4, -4, 4, 4, -4, 4};
static const double hill[HILL_POINTS * HILL_POINTS] = {1, 1, 2, 1, 1, 1, 3, 4, 3, 1, 2, 4, 6,
                                                       4, 2, 1, 3, 4, 3, 1, 1, 1, 2, 1, 1};
static const double pyramid[] = {-8, -8, -8, 8, -8, -8, 8, 8, -8, -8, 8, -8, 0, 0, 8};
static const double tetrahedron[] = {-8, -8, -8, -8, 8,  -8, 8,  -8, -8, -8, -8, -8,
                                     8,  -8, -8, -8, -8, 8,  -8, -8, -8, -8, -8, 8,
                                     -8, 8,  -8, 8,  -8, -8, -8, 8,  -8, -8, -8, 8};
/* A box with one edge bevelled. Only the last number of each plane is a length. */
static const double bevelled[] = {-1, 0, 0, 8, 1,  0, 0, 8, 0, -1, 0, 8,  0, 1,
                                  0,  8, 0, 0, -1, 8, 0, 0, 1, 8,  0, -1, 1, 10};

static const double *scaled(const double *numbers, size_t count, double unit,
                            double out[MAX_STOCK_NUMBERS])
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

static void make_convex(stock_shape shape, double unit, double numbers[MAX_STOCK_NUMBERS],
                        kerf_brush_desc *brush)
{
    brush->values = numbers;
    if (shape == STOCK_HULL) {
        scaled(pyramid, KERF_COUNT_OF(pyramid), unit, numbers);
        brush->shape = KERF_HULL;
        brush->count = KERF_COUNT_OF(pyramid) / 3;
    } else if (shape == STOCK_FACES) {
        scaled(tetrahedron, KERF_COUNT_OF(tetrahedron), unit, numbers);
        brush->shape = KERF_FACES;
        brush->count = KERF_COUNT_OF(tetrahedron) / 9;
    } else {
        for (size_t i = 0; i < KERF_COUNT_OF(bevelled); i++) {
            numbers[i] = bevelled[i] * (i % 4 == 3 ? unit : 1);
        }
        brush->shape = KERF_PLANES;
        brush->count = KERF_COUNT_OF(bevelled) / 4;
    }
}

bool editor_make_shape(editor *ed, stock_shape shape, double size,
                       double numbers[MAX_STOCK_NUMBERS], kerf_brush_desc *brush)
{
    double unit = size / 16;
    if (shape >= STOCK_HULL) {
        make_convex(shape, unit, numbers, brush);
        return true;
    }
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
    editor_report_file(ed);
    return false;
}

static stock_shape shape_of_source(const kerf_model_source *source)
{
    return source->torus         ? STOCK_TORUS
           : source->lathe       ? STOCK_LATHE
           : source->extrusion   ? STOCK_EXTRUSION
           : source->heightfield ? STOCK_HEIGHTFIELD
                                 : STOCK_SHAPES;
}

stock_shape editor_stock_shape_of(const editor *ed, const kerf_brush_desc *brush)
{
    if (brush->shape == KERF_MODEL) {
        const kerf_model_source source = kerf_level_model_source(ed->level, brush->model);
        return shape_of_source(&source);
    }
    return brush->shape == KERF_HULL     ? STOCK_HULL
           : brush->shape == KERF_PLANES ? STOCK_PLANES
           : brush->shape == KERF_FACES  ? STOCK_FACES
                                         : STOCK_SHAPES;
}

const char *editor_model_name(const editor *ed, const kerf_model *model)
{
    const kerf_model_source source = kerf_level_model_source(ed->level, model);
    stock_shape shape = shape_of_source(&source);
    return shape < STOCK_SHAPES ? stock_shape_names[shape] : kerf_file_name(source.path);
}
