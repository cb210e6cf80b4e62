#include "level/map/brush.h"

#include "base/vector.h"
#include "csg/inspect.h"
#include "csg/shapes/mapping.h"
#include "level/document/facing.h"
#include "level/document/item_solid.h"
#include "level/map/ids.h"
#include "level/map/map.h"
#include "level/map/saved_brush.h"
#include "level/map/scan.h"
#include "level/worlds/build.h"

#include <string.h>

/* Within it, no dialect's texture numbers overflow. */
#define LARGEST_MAPPING 1e100

static bool has_matrix(kerf_dialect dialect)
{
    return dialect == KERF_BRUSH_DEF || dialect == KERF_BRUSH_DEF_3;
}

/* ---- Faces ---- */

/* A Doom 3 entity turns its brushes, and their planes count from its origin. */
static kerf_transform placement_of(const kerf_map_writer *writer, const kerf_item *brush,
                                   const kerf_source_brush *like)
{
    kerf_transform placement;
    kerf_entity_placement(kerf_entity_of((kerf_item *)brush), writer->document->source.game,
                          &placement);
    if (like->dialect == KERF_BRUSH_DEF_3) {
        memcpy(placement.position, like->origin, sizeof placement.position);
    }
    return placement;
}

/* A .map gets the finest grid that holds it, and so none finer than this brush needs. */
static uint32_t grid_for(const kerf_map_writer *writer, const kerf_box *box)
{
    const kerf_document *document = writer->document;
    double farthest = 0;
    for (int k = 0; k < 3; k++) {
        farthest = fmax(farthest, fmax(-(double)box->low[k], box->high[k]));
    }
    farthest *= writer->scale / document->grid;
    uint32_t grid = document->is_map ? document->grid : KERF_DEFAULT_GRID;
    while (grid > KERF_COARSEST_MAP_GRID && farthest * grid >= KERF_RANGE) {
        grid /= 2;
    }
    return grid;
}

/* A turned group's planes are snapped again for the file. At 45 degrees that can tip the default
 * projection onto another axis, so it is taken from the world that shows it. */
static kerf_side shown_side(const kerf_saved_brush *brush, uint32_t side)
{
    const kerf_item *item = brush->item;
    for (kerf_contents contents = 0; item->parent->parent && contents < KERF_DRAWN_CONTENTS;
         contents++) {
        if (kerf_item_is_built(item, contents)) {
            return kerf_world_side(kerf_entity_of((kerf_item *)item)->worlds[contents],
                                   item->brushes[contents], side);
        }
    }
    return kerf_side_in_world(&item->desc, item->parent, brush->solid, side);
}

static bool place_mapping(const kerf_map_writer *writer, const kerf_saved_brush *brush,
                          kerf_saved_face *face)
{
    const kerf_item *item = brush->item;
    kerf_side *mapping = &face->mapping;
    *mapping = shown_side(brush, face->side);
    for (int k = 0; k < 3; k++) {
        mapping->u[k] /= writer->scale;
        mapping->v[k] /= writer->scale;
    }
    kerf_carry_mapping_back(&brush->placement, mapping);
    double size =
        fabs(mapping->u[3]) + length3(mapping->u) + fabs(mapping->v[3]) + length3(mapping->v);
    return (size <= LARGEST_MAPPING ||
            kerf_map_refuse(writer, item, "its texture coordinates are too large")) &&
           kerf_convert_mapping(writer->context, writer->images, !has_matrix(brush->like->dialect),
                                mapping);
}

static bool find_faces(const kerf_map_writer *writer, kerf_saved_brush *brush)
{
    kerf_context *context = writer->context;
    bool ok = true;
    for (uint32_t side = 0; ok && side < brush->solid->face_count; side++) {
        kerf_saved_face face = {.side = side};
        ok = brush->solid->details->skeleton.faces[side].count == 0 ||
             (kerf_map_choose_points(writer, brush, &face) && place_mapping(writer, brush, &face) &&
              kerf_allocated(context, KERF_PUSH(context->allocator, &brush->faces, face)));
    }
    return ok;
}

/* A reader would skip, with only a warning, a brush that has no volume on its grid. */
static bool check_grid(const kerf_map_writer *writer, const kerf_saved_brush *brush)
{
    kerf_context *context = writer->context;
    KERF_ARRAY(double) points = {0};
    if (!KERF_RESERVE(context->allocator, &points, 9 * (size_t)brush->faces.count)) {
        return kerf_allocated(context, false);
    }
    for (size_t i = 0; i < 9 * (size_t)brush->faces.count; i++) {
        points.items[i] = brush->faces.items[i / 9].points[i / 3 % 3][i % 3];
    }
    const kerf_brush_desc desc = {.shape = KERF_FACES,
                                  .values = points.items,
                                  .count = brush->faces.count,
                                  .transform = brush->placement};
    kerf_solid *solid;
    kerf_status status = kerf_solid_in_world(context->allocator, brush->grid, &desc, NULL, &solid);
    kerf_solid_unshare(context->allocator, solid);
    KERF_RELEASE(context->allocator, &points);
    return status == KERF_OK ||
           (kerf_allocated(context, status != KERF_NO_MEMORY) &&
            kerf_map_refuse(writer, brush->item,
                            "it is too far out or too thin for a .map's grid"));
}

/* ---- Text ---- */

/* Whether a reader would split it, or take it for a comment or a texture's matrix. */
static bool needs_quotes(const char *name)
{
    bool needs = *name == '(' || *name == ';' || strstr(name, "//") || strstr(name, "/*");
    for (; *name; name++) {
        needs |= kerf_scan_is_blank(*name);
    }
    return needs;
}

static bool write_name(const kerf_map_writer *writer, const kerf_saved_brush *brush,
                       const char *name)
{
    bool is_quoted = brush->like->dialect == KERF_BRUSH_DEF_3 || needs_quotes(name);
    kerf_buffer_add_text(writer->out, is_quoted ? " \"" : " ");
    kerf_buffer_add_text(writer->out, name);
    kerf_buffer_add_text(writer->out, is_quoted ? "\"" : "");
    return kerf_map_can_quote(name, !is_quoted) ||
           kerf_map_refuse(writer, brush->item, "its material's name " KERF_UNQUOTABLE);
}

/* A file has its points clockwise, and a plane's offset with the other sign. */
static void write_plane(kerf_buffer *out, const kerf_saved_face *face, kerf_dialect dialect)
{
    const double *n = face->normal;
    if (dialect == KERF_BRUSH_DEF_3) {
        kerf_map_write_numbers(
            out, "(", (const double[4]){n[0], n[1], n[2], -dot3(n, face->points[0])}, 4, " )");
        return;
    }
    kerf_map_write_numbers(out, "(", face->points[0], 3, " )");
    kerf_map_write_numbers(out, " (", face->points[2], 3, " )");
    kerf_map_write_numbers(out, " (", face->points[1], 3, " )");
}

static bool write_face(const kerf_map_writer *writer, const kerf_saved_brush *brush,
                       kerf_saved_face *face)
{
    kerf_dialect dialect = brush->like->dialect;
    bool is_drawn = !(face->mapping.material & KERF_MATERIAL_HIDDEN);
    const char *comment = dialect == KERF_STANDARD && is_drawn ? kerf_map_hold_shear(face) : "";
    write_plane(writer->out, face, dialect);
    if (has_matrix(dialect)) {
        const double none[3] = {0};
        kerf_map_write_matrix(writer->out, face,
                              dialect == KERF_BRUSH_DEF_3 ? brush->like->origin : none);
    }
    bool is_named = write_name(writer, brush, face->name);
    if (!has_matrix(dialect)) {
        (dialect == KERF_VALVE ? kerf_map_write_valve : kerf_map_write_standard)(writer->out, face);
    }
    kerf_map_write_numbers(writer->out, "", face->numbers, face->number_count, comment);
    kerf_buffer_add_text(writer->out, "\n");
    return is_named;
}

static bool write_faces(const kerf_map_writer *writer, kerf_saved_brush *brush)
{
    static const char *const openings[] = {[KERF_VALVE] = "\n",
                                           [KERF_STANDARD] = "\n",
                                           [KERF_BRUSH_DEF] = "\nbrushDef\n{\n",
                                           [KERF_BRUSH_DEF_3] = "\nbrushDef3\n{\n"};
    const char *id = brush->item->id;
    bool ok = !id || !strpbrk(id, "\r\n") ||
              kerf_map_refuse(writer, brush->item, "its id has a line break");
    kerf_buffer_add_text(writer->out, id ? "{" KERF_ID_COMMENT : "{");
    kerf_buffer_add_text(writer->out, id ? id : "");
    kerf_buffer_add_text(writer->out, openings[brush->like->dialect]);
    for (uint32_t i = 0; ok && i < brush->faces.count; i++) {
        ok = write_face(writer, brush, &brush->faces.items[i]);
    }
    kerf_buffer_add_text(writer->out, has_matrix(brush->like->dialect) ? "}\n}" : "}");
    return ok;
}

bool kerf_map_write_brush(const kerf_map_writer *writer, const kerf_item *brush,
                          const kerf_source_brush *like)
{
    kerf_context *context = writer->context;
    kerf_solid *solid;
    if (!kerf_succeeded(context, kerf_solid_in_world(context->allocator, writer->document->grid,
                                                     &brush->desc, brush->parent, &solid))) {
        return false;
    }
    kerf_saved_brush saved = {brush, like, solid, placement_of(writer, brush, like),
                              .grid = grid_for(writer, &solid->box)};
    bool ok = find_faces(writer, &saved) && check_grid(writer, &saved) &&
              kerf_map_choose_flags(writer, &saved) && write_faces(writer, &saved);
    KERF_RELEASE(context->allocator, &saved.faces);
    kerf_solid_unshare(context->allocator, solid);
    return ok;
}
