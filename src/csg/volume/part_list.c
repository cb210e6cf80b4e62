/* Sums each part's volume and centre, and describes a cutter around each of its fragments. */
#include "csg/volume/part_list.h"

/* A cutter must still hold its fragment after its planes are snapped again. Rounding the two lesser
 * parts of a normal moves the plane by up to 0.73 steps each at the edge of the range, and rounding
 * its distance and its offset by up to half a step each. That is under 3 steps. */
#define CUTTER_MARGIN 3.0

static double *write_plane(double *values, const kerf_plane *plane, double step)
{
    const kerf_coefficients c = kerf_plane_coefficients(plane);
    double length = kerf_plane_length(plane);
    for (int k = 0; k < 3; k++) {
        *values++ = c.normal[k] / length;
    }
    *values++ = (c.offset / length + CUTTER_MARGIN) * step;
    return values;
}

/* Its box keeps a sharp corner from growing far along with the margin. */
static kerf_brush_desc cutter_for(const kerf_fragment_record *record, double *values, double step)
{
    kerf_brush_desc desc = {KERF_SUBTRACT, KERF_PLANES, .values = values,
                            .count = record->plane_count + 6};
    kerf_plane walls[6];
    kerf_box_walls(&record->box, walls);
    for (uint32_t i = 0; i < desc.count; i++) {
        values = write_plane(values, i < 6 ? &walls[i] : record->planes[i - 6], step);
    }
    return desc;
}

static void add_fragment(kerf_part_list *list, const kerf_fragment_record *record, double step)
{
    kerf_part *part = &list->parts.items[list->parts.count - 1];
    kerf_brush_desc cutter = cutter_for(record, list->planes.items + list->planes.count, step);
    list->planes.count += 4 * cutter.count;
    list->cutters.items[list->fragments.count] = cutter;
    list->fragments.items[list->fragments.count++] = &record->fragment;
    part->count++;
    part->volume += record->fragment.volume;
    const double share = part->volume > 0 ? record->fragment.volume / part->volume : 1;
    for (int k = 0; k < 3; k++) {
        part->center[k] += (record->fragment.center[k] - part->center[k]) * share;
    }
}

bool kerf_list_parts(kerf_part_list *list, const kerf_brushes *brushes,
                     const kerf_keyed_array *falling)
{
    const kerf_allocator *allocator = brushes->allocator;
    const uint32_t count = falling->count;
    size_t values = 0;
    for (uint32_t i = 0; i < count; i++) {
        const kerf_fragment_record *record = falling->items[i].pointer;
        values += 4 * ((size_t)record->plane_count + 6);
    }
    if (!KERF_RESERVE(allocator, &list->parts, count) ||
        !KERF_RESERVE(allocator, &list->fragments, count) ||
        !KERF_RESERVE(allocator, &list->cutters, count) ||
        !KERF_RESERVE(allocator, &list->planes, values)) {
        return false;
    }
    list->parts.count = list->fragments.count = list->planes.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const kerf_keyed *entry = &falling->items[i];
        if (i == 0 || entry->key != entry[-1].key) {
            list->parts.items[list->parts.count++] =
                (kerf_part){list->fragments.items + i, list->cutters.items + i, .count = 0};
        }
        add_fragment(list, entry->pointer, brushes->grid.step);
    }
    return true;
}

void kerf_part_list_release(kerf_part_list *list, const kerf_allocator *allocator)
{
    KERF_RELEASE(allocator, &list->parts);
    KERF_RELEASE(allocator, &list->fragments);
    KERF_RELEASE(allocator, &list->cutters);
    KERF_RELEASE(allocator, &list->planes);
}
