/* What a face means, and so what its brush is. The best evidence decides: the user's materials
 * file, then the face's bits as its game reads them, then its shader, then the names of real tool
 * textures.
 *
 * To learn what a .map's reader makes of a brush, take kerf_face_traits of each face. The face gets
 * kerf_traits_flags of those, and the brush gets kerf_traits_contents of kerf_traits_join over
 * them. Its entity's class then has the last word: see classes.h. */
#ifndef KERF_LEVEL_DOCUMENT_TRAITS_H
#define KERF_LEVEL_DOCUMENT_TRAITS_H

#include "level/document/document.h"

/* TrenchBroom's name for no texture. A .map has it in place of the default material. */
#define KERF_NO_TEXTURE "__TB_empty"

/* A face's traits are never all zero. */
enum {
    /* A face is one of these. */
    KERF_TRAIT_DRAWN = 1 << 0,
    KERF_TRAIT_CAULK = 1 << 1,  /* not drawn, and the brush stays what it is */
    KERF_TRAIT_NODRAW = 1 << 2, /* not drawn, and it neither hides nor stops anything */
    KERF_TRAIT_CLIP = 1 << 3,   /* it stops players. A drawn face can also have this */
    KERF_TRAIT_TRIGGER = 1 << 4,
    KERF_TRAIT_MARKER = 1 << 5, /* the whole brush speaks to a map compiler alone */
    KERF_TRAIT_ORIGIN = 1 << 6,

    /* What it makes of its brush. */
    KERF_TRAIT_SEE_THROUGH = 1 << 7,
    KERF_TRAIT_LIQUID = 1 << 8,
    KERF_TRAIT_ILLUSIONARY = 1 << 9,
    KERF_TRAIT_DECAL = 1 << 10, /* it is illusionary only if no other face is solid */

    /* How it is drawn. These are the material's flags too. */
    KERF_TRAIT_SKY = KERF_MATERIAL_SKY,
    KERF_TRAIT_MASKED = KERF_MATERIAL_MASKED,
    KERF_TRAIT_BLENDED = KERF_MATERIAL_BLENDED,
    KERF_TRAIT_TRANS33 = KERF_MATERIAL_TRANS33,
    KERF_TRAIT_TRANS66 = KERF_MATERIAL_TRANS66
};

/* The first two of the numbers that may end a face's line. */
typedef struct kerf_face_bits {
    uint32_t contents, flags;
} kerf_face_bits;

/* `bits` is NULL for a face that has none. A document's game is in its `source`. */
uint32_t kerf_face_traits(const kerf_materials *materials, kerf_game game, const char *name,
                          const kerf_face_bits *bits);

/* The flags of KERF_MATERIAL_MEANING that such a face has. */
uint32_t kerf_traits_flags(uint32_t face_traits);

/* A brush's traits, with those of its next face added. They start at 0. */
uint32_t kerf_traits_join(kerf_game game, uint32_t brush_traits, uint32_t face_traits);

kerf_contents kerf_traits_contents(uint32_t brush_traits);

/* The bits that say, in this game, that a face has this material's flags and is on a brush of these
 * contents. Where the game has no such bits they are zero, and only a name or a class can say it.
 */
kerf_face_bits kerf_bits_for(kerf_game game, kerf_contents contents, uint32_t material);

/* Writes the name as tables of names spell it: after a slash, with forward slashes, and with '#'
 * for each run of digits. */
#define KERF_SPELLING_SIZE (KERF_MAX_NAME_BYTES + 2)
void kerf_spell_name(const char *name, size_t length, char spelling[KERF_SPELLING_SIZE]);

/* Gives a material the flags that the user's materials file asks for. Returns the traits that the
 * file gives it, or 0. */
uint32_t kerf_material_apply_rules(const kerf_materials *materials, uint32_t *material);

/* The same for every side of a brush or a group, which also gets the contents that follow. */
void kerf_item_apply_rules(const kerf_materials *materials, kerf_item *item, bool keeps_contents);

#endif
