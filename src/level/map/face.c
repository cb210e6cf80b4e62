#include "level/map/reader.h"

#include "base/vector.h"
#include "level/map/map.h"
#include "level/map/texture.h"

#include <string.h>

#define SHORTEST_NORMAL 1e-6

enum { MAX_TRAILING_NUMBERS = 6 }; /* contents, flags and value, then Daikatana's colour */

typedef struct face {
    uint32_t line, traits;
    kerf_shape shape;
    double values[9]; /* three points, or a plane, as the file has them */
    double normal[3];
    kerf_side side;
    kerf_range tail;
} face;

bool kerf_map_read_material(kerf_map_reader *r, uint32_t *material)
{
    const char *name;
    return kerf_scan_name(&r->scan, &name) &&
           kerf_materials_add(r->context, r->file.materials, name, r->scan.line, material);
}

/* Most faces of one name have the same bits, so the tables are seldom searched. */
bool kerf_map_find_traits(kerf_map_reader *r, uint32_t material, const kerf_face_bits *bits,
                          uint32_t *traits)
{
    uint32_t index = kerf_material_index(material);
    while (r->known.count <= index) {
        if (!kerf_allocated(r->context,
                            KERF_PUSH(r->context->allocator, &r->known, (kerf_known_traits){0}))) {
            return false;
        }
    }
    kerf_known_traits *known = &r->known.items[index];
    if (!known->traits || known->has_bits != (bits != NULL) ||
        (bits && (bits->contents != known->bits.contents || bits->flags != known->bits.flags))) {
        const char *name = kerf_materials_get(r->file.materials, material).name;
        *known = (kerf_known_traits){kerf_face_traits(r->file.materials, r->file.game, name, bits),
                                     bits != NULL, bits ? *bits : known->bits};
    }
    *traits = known->traits;
    return true;
}

/* After the face's first bracket. */
static bool read_plane(kerf_map_reader *r, face *f)
{
    kerf_scanner *scan = &r->scan;
    if (!kerf_scan_numbers(scan, f->values, 3)) {
        return false;
    }
    if (kerf_scan_at_number(scan)) {
        f->shape = KERF_PLANES;
        memcpy(f->normal, f->values, sizeof f->normal);
        return kerf_scan_numbers(scan, f->values + 3, 1) && kerf_scan_expect(scan, ')');
    }
    if (!kerf_scan_expect(scan, ')') || !kerf_scan_list(scan, "()", f->values + 3, 3) ||
        !kerf_scan_list(scan, "()", f->values + 6, 3)) {
        return false;
    }
    double first[3], second[3];
    subtract3(first, f->values, f->values + 3);
    subtract3(second, f->values + 6, f->values + 3);
    cross3(f->normal, first, second);
    f->shape = KERF_FACES;
    return true;
}

static bool check_plane(kerf_map_reader *r, const face *f)
{
    for (size_t i = 0; i < KERF_COUNT_OF(f->values); i++) {
        if (fabs(f->values[i]) > KERF_FARTHEST_MAP_POINT) {
            char digits[KERF_NUMBER_SIZE];
            return KERF_FAIL(r->context, KERF_OUT_OF_RANGE, f->line,
                             "the coordinate %s is out of range",
                             kerf_format_double(digits, f->values[i]));
        }
    }
    return true;
}

static bool read_matrix_texture(kerf_map_reader *r, face *f)
{
    double matrix[6];
    if (!kerf_scan_list(&r->scan, "()", matrix, 3) ||
        !kerf_scan_list(&r->scan, "()", matrix + 3, 3) || !kerf_scan_expect(&r->scan, ')')) {
        return false;
    }
    r->dialect = f->shape == KERF_PLANES ? KERF_BRUSH_DEF_3 : KERF_BRUSH_DEF;
    kerf_texture_matrix(&f->side, f->normal, matrix);
    return kerf_map_read_material(r, &f->side.material);
}

static bool read_texel_texture(kerf_map_reader *r, face *f)
{
    kerf_scanner *scan = &r->scan;
    double numbers[5];
    if (!kerf_map_read_material(r, &f->side.material)) {
        return false;
    }
    f->side.material |= KERF_MATERIAL_TEXELS;
    r->dialect = kerf_scan_peek(scan) == '[' ? KERF_VALVE : KERF_STANDARD;
    if (r->dialect == KERF_STANDARD) {
        if (!kerf_scan_numbers(scan, numbers, 5)) {
            return false;
        }
        kerf_texture_standard(&f->side, f->normal, numbers);
        return true;
    }
    if (!kerf_scan_list(scan, "[]", f->side.u, 4) || !kerf_scan_list(scan, "[]", f->side.v, 4) ||
        !kerf_scan_numbers(scan, numbers, 3)) {
        return false;
    }
    kerf_texture_valve(&f->side, numbers + 1);
    return true;
}

/* Editors write the top bit as a sign, or not. */
static uint32_t bits_of(double number)
{
    return fabs(number) <= UINT32_MAX ? (uint32_t)(int64_t)number : 0;
}

static bool read_trailing_numbers(kerf_map_reader *r, face *f)
{
    double numbers[MAX_TRAILING_NUMBERS];
    uint32_t count = 0;
    while (kerf_scan_at_number(&r->scan) && count < MAX_TRAILING_NUMBERS) {
        f->tail.first = count == 0 ? kerf_map_place(r) : f->tail.first;
        if (!kerf_scan_numbers(&r->scan, &numbers[count++], 1)) {
            return false;
        }
        f->tail.count = kerf_map_place(r) - f->tail.first;
    }
    /* Hexen 2's lone number is a light level. */
    if (count < 2) {
        return kerf_map_find_traits(r, f->side.material, NULL, &f->traits);
    }
    r->file.game = r->file.game == KERF_UNKNOWN_GAME ? KERF_QUAKE_2 : r->file.game;
    const kerf_face_bits bits = {bits_of(numbers[0]), bits_of(numbers[1])};
    return kerf_map_find_traits(r, f->side.material, &bits, &f->traits);
}

static bool keep_face(kerf_map_reader *r, face *f)
{
    if (r->sides.count > 0 && f->shape != r->shape) {
        return KERF_BAD(r->context, f->line, "a brush cannot mix planes and three-point faces");
    }
    if (r->sides.count == KERF_MAX_SIDES) {
        return KERF_FAIL(r->context, KERF_TOO_LARGE, f->line,
                         "the brush is past the limit of %d sides", KERF_MAX_SIDES);
    }
    /* The kernel takes points anticlockwise, and a plane's offset with the other sign. */
    const double *v = f->values;
    const double points[9] = {v[0], v[1], v[2], v[6], v[7], v[8], v[3], v[4], v[5]};
    const double plane[4] = {v[0], v[1], v[2], 0 - v[3]};
    bool ok = !r->source || KERF_PUSH(r->context->allocator, &r->source->tails, f->tail);
    for (int i = 0; ok && i < (f->shape == KERF_FACES ? 9 : 4); i++) {
        ok = KERF_PUSH(r->context->allocator, &r->values,
                       f->shape == KERF_FACES ? points[i] : plane[i]);
    }
    f->side.material |= kerf_traits_flags(f->traits);
    r->shape = f->shape;
    r->traits = kerf_traits_join(r->file.game, r->traits, f->traits);
    return kerf_allocated(r->context, ok && KERF_PUSH(r->context->allocator, &r->sides, f->side));
}

/* Editors write these after a bad turn or a division by zero. Compilers repair them and go on. */
static void repair_texture(const kerf_map_reader *r, face *f)
{
    bool covers = kerf_texture_covers(&f->side, f->normal);
    if (!covers) {
        f->side.material |= KERF_MATERIAL_TEXELS;
        kerf_texture_standard(&f->side, f->normal, (const double[5]){0, 0, 0, 1, 1});
    }
    if (r->scan.forgiven > 0) {
        kerf_context_warn(r->context, f->line, "a texture's numbers are not finite: %s",
                          covers ? "those count as 0" : "it gets the default projection");
    } else if (!covers && f->traits & KERF_TRAIT_DRAWN) {
        kerf_context_warn(
            r->context, f->line,
            "a texture's axes lie edge-on to its face: it gets the default projection");
    }
}

bool kerf_map_read_face(kerf_map_reader *r)
{
    face f = {.line = r->scan.line};
    r->scan.quark_mark = 0;
    if (!read_plane(r, &f) || !check_plane(r, &f)) {
        return false;
    }
    bool has_matrix = kerf_scan_accept(&r->scan, '(');
    r->scan.forgives = true;
    r->scan.forgiven = 0;
    bool ok = has_matrix ? read_matrix_texture(r, &f) : read_texel_texture(r, &f);
    r->scan.forgives = false;
    if (!ok || !read_trailing_numbers(r, &f)) {
        return false;
    }
    if (length3(f.normal) < SHORTEST_NORMAL) {
        kerf_context_warn(r->context, f.line, "dropped a face %s",
                          f.shape == KERF_FACES ? "whose points are collinear" : "with no normal");
        return true;
    }
    if (r->scan.quark_mark && f.shape == KERF_FACES && !has_matrix) {
        kerf_texture_quark(&f.side, f.values, r->scan.quark_mark);
    }
    repair_texture(r, &f);
    return keep_face(r, &f);
}
