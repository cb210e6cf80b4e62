#include "copy.h"

kerf_status copy_brushes(const brush_copy *copy, kerf_brush first, kerf_place place)
{
    kerf_status status = KERF_OK;
    for (kerf_brush brush = first; status == KERF_OK && !kerf_brush_is_none(brush);
         brush = kerf_brush_next(copy->from, brush)) {
        kerf_brush_desc desc;
        kerf_brush made;
        kerf_brush_describe(copy->from, brush, &desc);
        if (copy->adjust && !copy->adjust(copy->user, &desc)) {
            return KERF_NO_MEMORY;
        }
        status = kerf_brush_insert(copy->to, &desc, &place, &made);
        if (status == KERF_OK && desc.shape == KERF_GROUP) {
            status = copy_brushes(copy, kerf_brush_first(copy->from, brush),
                                  (kerf_place){.parent = made});
        }
    }
    return status;
}
