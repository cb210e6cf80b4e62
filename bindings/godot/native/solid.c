/* The class, and the methods that give its mesh. */
#include "solid.h"

#include "surfaces.h"

#include <math.h>

#define CELL_METRES 0.125

static const double no_origin[3] = {0};

bool solid_open(solid *s, uint32_t grid, double unit)
{
    if (s->world) {
        return solid_check(s, kerf_world_grid(s->world) == grid ? KERF_OK : KERF_WRONG_GRID);
    }
    if (!(unit >= 1e-6 && unit <= 1e6)) {
        s->error = "the scale must be from 1e-6 to 1e6";
        return false;
    }
    const kerf_world_options options = {
        counted_allocator, .grid = grid, .cap_bits = KERF_MATERIAL_HIDDEN,
        .chunk_size = fmin(fmax(CELL_METRES / unit, 64.0 / grid), 0x1p20 / grid)};
    s->unit = unit;
    return solid_check(s, kerf_world_create(&options, &s->world)) &&
           solid_check(s, kerf_brush_insert(s->world, &(kerf_brush_desc){.shape = KERF_GROUP}, NULL,
                                            &s->nodes_end));
}

static void release(void *self)
{
    solid *s = self;
    kerf_world_destroy(s->world);
    chunk_tree_release(&s->chunks);
}

/* Whether the mesh is now whole. A failure counts as that, so that nobody tries again and again. */
static void update(void *self, gd_arguments arguments, void *result)
{
    solid *s = self;
    const kerf_update_budget budget = budget_of(gd_int(arguments[0]));
    const int64_t limit = gd_int(arguments[1]);
    kerf_update_report report = {0};
    const bool ok = s->world && solid_check(s, kerf_world_update(s->world, &budget, &report)) &&
                    solid_check(s, chunk_tree_follow(&s->chunks, s->world, &report,
                                                     limit > 0 ? (uint32_t)limit : 1));
    s->patches_rebuilt += report.patches_rebuilt;
    *(GDExtensionBool *)result = !ok || !report.is_unfinished;
}

static void take_changed_chunk(void *self, gd_arguments arguments, void *result)
{
    (void)arguments;
    const uint32_t index = chunk_tree_take_changed(&((solid *)self)->chunks);
    *(int64_t *)result = index == NO_INDEX ? -1 : (int64_t)index;
}

static void read_chunk(void *self, gd_arguments arguments, void *result)
{
    solid *s = self;
    const chunk_tree *tree = &s->chunks;
    const uint64_t index = (uint64_t)gd_int(arguments[0]);
    triangle_soup soup = {0};
    for (uint32_t i = index < tree->chunks.count ? tree->chunks.items[index].first_cell : NO_INDEX;
         i != NO_INDEX; i = tree->cells.items[i].next) {
        kerf_chunk read;
        if (tree->cells.items[i].triangles > 0 &&
            solid_check(s, kerf_world_chunk(s->world, i, &read))) {
            soup_add(&soup, &read.mesh);
        }
    }
    soup_convert(&soup, s->unit, no_origin, gd_bool(arguments[1]), result);
}

static void read_mesh(void *self, gd_arguments arguments, void *result)
{
    const solid *s = self;
    triangle_soup soup = {0};
    if (s->world) {
        soup_add(&soup, kerf_world_mesh(s->world));
    }
    soup_convert(&soup, s->unit, no_origin, gd_bool(arguments[0]), result);
}

static void read_convex_pieces(void *self, gd_arguments arguments, void *result)
{
    solid *s = self;
    kerf_fragments fragments;
    (void)arguments;
    if (s->world && solid_check(s, kerf_world_fragments(s->world, &fragments))) {
        convert_fragments(fragments.list, fragments.count, s->unit, no_origin, result);
    }
}

static void get_volume(void *self, gd_arguments arguments, void *result)
{
    const solid *s = self;
    (void)arguments;
    *(double *)result =
        s->world ? kerf_mesh_measure(kerf_world_mesh(s->world)).volume * s->unit * s->unit * s->unit
                 : 0;
}

/* These two are cleared when they are read. */
static void take_error(void *self, gd_arguments arguments, void *result)
{
    solid *s = self;
    (void)arguments;
    gd_return_text(result, s->error ? s->error : "");
    s->error = NULL;
}

static void take_patches_rebuilt(void *self, gd_arguments arguments, void *result)
{
    solid *s = self;
    (void)arguments;
    *(int64_t *)result = (int64_t)s->patches_rebuilt;
    s->patches_rebuilt = 0;
}

static void get_bytes_of_all(void *self, gd_arguments arguments, void *result)
{
    (void)self;
    (void)arguments;
    *(int64_t *)result = (int64_t)counted_bytes();
}

static const gd_method methods[] = {
    {"int", "put",
     "int id, int parent, int before, int operation, int kind, PackedFloat64Array values, "
     "KerfModel model, "
     "Transform3D transform, PackedInt64Array materials, float smooth, int owner",
     solid_put},
    {"void", "remove", "int id", solid_remove},
    {"int", "place_after", "int parent, int id", solid_place_after},
    {"void", "reorder", "int parent, int after, PackedInt64Array ids", solid_reorder},
    {"bool", "update", "int microseconds, int chunk_triangles", update},
    {"int", "take_changed_chunk", "", take_changed_chunk},
    {"Dictionary", "read_chunk", "int index, bool has_faces", read_chunk},
    {"Dictionary", "read_mesh", "bool has_faces", read_mesh},
    {"Array", "read_convex_pieces", "", read_convex_pieces},
    {"float", "get_volume", "", get_volume},
    {"Dictionary", "cast", "Vector3 from, Vector3 to", solid_cast},
    {"Dictionary", "sweep", "int kind, Vector3 size, Transform3D transform, Vector3 motion",
     solid_sweep},
    {"bool", "contains", "Vector3 point", solid_contains},
    {"int", "nearest_material", "Vector3 point, float reach", solid_nearest_material},
    {"Dictionary", "take_loose_parts", "int cutter, int anchor, int microseconds",
     solid_take_loose_parts},
    {"PackedByteArray", "write_cuts", "", solid_write_cuts},
    {"bool", "read_cuts", "PackedByteArray bytes, Array models", solid_read_cuts},
    {"String", "take_error", "", take_error},
    {"int", "take_patches_rebuilt", "", take_patches_rebuilt},
    {"int", "get_bytes_of_all", "", get_bytes_of_all},
    {0}};

const gd_class solid_class = {"KerfSolid", "RefCounted", sizeof(solid), methods,
                              .release = release};
