/* A .map does not spell out what a brush holds or how a face is drawn. Its reader works that out
 * from names, from Quake 2's numbers and from the entity's class. So the writer tries each way to
 * fill in the numbers, asks the reader's own rules what it would mean, and keeps the best. */
#include "level/map/saved_brush.h"

#include "level/document/classes.h"
#include "level/document/traits.h"
#include "level/map/scan.h"

#include <stdio.h>

/* The bits that say what a brush holds, and how a face is drawn. Others, such as those for detail,
 * ladders and light, are the designer's and stay. */
enum { CONTENTS_BITS = 0x0103007F, DRAWING_BITS = 0x020003B4 };

enum { CONTENTS, FLAGS, QUAKE_2_NUMBERS = 3 };

typedef enum numbering {
    AS_THEY_WERE, /* on a face of the file; on a new face they are all zero */
    SPELLED_OUT   /* with Quake 2's bits for the contents and the material's flags */
} numbering;

typedef enum likeness { OTHER_CONTENTS, OTHER_FLAGS, SAME } likeness;

/* A piece of a baked brush has all that brush's sides, and then those of its cuts. One of the
 * latter is like the first of the former that has its material, if there is one. */
static uint32_t side_like(const kerf_brush_desc *desc, uint32_t own_count, uint32_t side)
{
    for (uint32_t i = 0; side >= own_count && i < own_count; i++) {
        side = kerf_side_material(desc, i) == kerf_side_material(desc, side) ? i : side;
    }
    return side;
}

/* A new face has as many numbers as the file's others. On a brush of the file it has that brush's
 * contents, such as the bit for detail. */
static void read_numbers(const kerf_map_source *source, const kerf_saved_brush *brush,
                         kerf_saved_face *face)
{
    const kerf_brush_desc *desc = &brush->item->desc;
    const kerf_range tails = brush->like->tails;
    bool is_of_the_file =
        brush->item->source > 0 && (desc->shape == KERF_FACES || desc->shape == KERF_PLANES);
    const uint32_t own_count = tails.count <= desc->count ? tails.count : 0;
    const uint32_t side = side_like(desc, own_count, face->side);
    bool is_own = is_of_the_file && side < own_count;
    face->number_count = 0;
    if (tails.count == 0) {
        return;
    }
    const kerf_range tail = source->tails.items[tails.first + (is_own ? side : 0)];
    kerf_scanner scan = {.at = source->text.items + tail.first};
    const char *end = scan.at + tail.count;
    while (scan.at < end && face->number_count < KERF_MAX_FACE_NUMBERS) {
        double number;
        kerf_scan_peek(&scan); /* there may be comments between them */
        scan.at += kerf_parse_number(scan.at, end, &number) - scan.at;
        bool is_kept = is_own || (is_of_the_file && face->number_count == CONTENTS);
        face->numbers[face->number_count++] = is_kept ? number : 0;
    }
}

/* Editors write the top bit as a sign, or not. */
static uint32_t bits_of(double number)
{
    return fabs(number) <= UINT32_MAX ? (uint32_t)(int64_t)number : 0;
}

static double number_of(uint32_t bits)
{
    return bits <= INT32_MAX ? (double)bits : (double)bits - 0x1p32;
}

static void spell_out(kerf_contents contents, kerf_saved_face *face)
{
    const kerf_face_bits bits = kerf_bits_for(KERF_QUAKE_2, contents, face->mapping.material);
    double *numbers = face->numbers;
    while (face->number_count < QUAKE_2_NUMBERS) {
        numbers[face->number_count++] = 0;
    }
    numbers[CONTENTS] =
        number_of((bits_of(numbers[CONTENTS]) & ~(uint32_t)CONTENTS_BITS) | bits.contents);
    numbers[FLAGS] = number_of((bits_of(numbers[FLAGS]) & ~(uint32_t)DRAWING_BITS) | bits.flags);
}

static uint32_t traits_of(const kerf_map_writer *writer, const kerf_saved_face *face)
{
    const kerf_face_bits bits = {bits_of(face->numbers[CONTENTS]), bits_of(face->numbers[FLAGS])};
    return kerf_face_traits(writer->materials, writer->document->source.game, face->name,
                            face->number_count > FLAGS ? &bits : NULL);
}

/* The game's tool texture for a face that is not drawn, on a brush that stays what it is. */
static const char *undrawn_name(kerf_game game)
{
    switch (game) {
    case KERF_HALF_LIFE: return "null";
    case KERF_QUAKE_3: return "common/caulk";
    case KERF_DOOM_3: return "textures/common/caulk";
    default: return "skip";
    }
}

static likeness try_numbering(const kerf_map_writer *writer, kerf_saved_brush *brush, numbering way)
{
    const kerf_item *top = kerf_item_outermost(brush->item);
    kerf_contents wanted = top->desc.op == KERF_ADD ? top->contents : KERF_SOLID;
    bool has_same_flags = true;
    uint32_t all_traits = 0;
    for (uint32_t i = 0; i < brush->faces.count; i++) {
        kerf_saved_face *face = &brush->faces.items[i];
        uint32_t material = face->mapping.material;
        const char *name = kerf_materials_get(writer->materials, material).name;
        face->name = *name ? name : KERF_NO_TEXTURE;
        read_numbers(&writer->document->source, brush, face);
        if (way == SPELLED_OUT) {
            spell_out(wanted, face);
        }
        uint32_t traits = traits_of(writer, face);
        if (material & KERF_MATERIAL_HIDDEN && traits & KERF_TRAIT_DRAWN) {
            face->name = undrawn_name(writer->document->source.game);
            traits = traits_of(writer, face);
            has_same_flags = false; /* bits could hide it and keep its name */
        }
        uint32_t flags = kerf_traits_flags(traits);
        flags |= flags & KERF_MATERIAL_HIDDEN ? 0 : brush->like->class_flags;
        has_same_flags &=
            wanted >= KERF_DRAWN_CONTENTS || flags == (material & KERF_MATERIAL_MEANING);
        all_traits = kerf_traits_join(writer->document->source.game, all_traits, traits);
    }
    kerf_contents found = kerf_contents_under((kerf_contents)brush->like->class_contents,
                                              kerf_traits_contents(all_traits));
    /* A cutter has no contents, but one of tool textures would leave the default material. */
    bool has_contents = top->desc.op == KERF_ADD ? found == wanted : found < KERF_DRAWN_CONTENTS;
    return !has_contents ? OTHER_CONTENTS : has_same_flags ? SAME : OTHER_FLAGS;
}

/* Zeros tell Quake 2's compiler to ask the image, which knows nothing of the level's contents. */
static bool needs_bits(const kerf_saved_brush *brush)
{
    const kerf_item *top = kerf_item_outermost(brush->item);
    bool is_plain = top->desc.op != KERF_ADD || top->contents == KERF_SOLID;
    return !is_plain && top->contents != brush->like->class_contents &&
           !(brush->like->is_held && top->contents == brush->like->contents);
}

bool kerf_map_choose_flags(const kerf_map_writer *writer, kerf_saved_brush *brush)
{
    bool has_bits = writer->document->source.game == KERF_QUAKE_2;
    likeness spelled = has_bits ? try_numbering(writer, brush, SPELLED_OUT) : OTHER_CONTENTS;
    likeness kept = try_numbering(writer, brush, AS_THEY_WERE);
    if (has_bits && (spelled > kept || (spelled == kept && needs_bits(brush)))) {
        try_numbering(writer, brush, SPELLED_OUT);
    }
    if (spelled != OTHER_CONTENTS || kept != OTHER_CONTENTS) {
        return true;
    }
    const kerf_item *top = kerf_item_outermost(brush->item);
    char reason[128];
    snprintf(reason, sizeof reason,
             "its materials' names and its class would give it other contents than \"%s\"",
             kerf_contents_names[top->contents]);
    return kerf_map_refuse(writer, brush->item,
                           top->desc.op == KERF_ADD
                               ? reason
                               : "a cutter with a tool's texture would leave the default material");
}
