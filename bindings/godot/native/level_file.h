/* KerfLevelFile: a .map or a scene that has been loaded. The add-on copies its brushes into solids,
 * and then lets it go. */
#ifndef KERF_GODOT_LEVEL_FILE_H
#define KERF_GODOT_LEVEL_FILE_H

#include "allocator.h"
#include "classes.h"

#include <kerf/level.h>

typedef struct level_file {
    kerf_level *level; /* NULL until one has loaded */
    double unit;
    ARRAY(char *) folders; /* of textures, and then a NULL */
    ARRAY(char) warnings;  /* a line for each */
    gd_storage bytes;      /* a PackedByteArray of the file that was last read through Godot */
} level_file;

/* In place of a kerf_contents. */
enum { CURVES = KERF_CONTENTS_COUNT };

extern const gd_class level_file_class;

/* The methods that level_file.c does not have itself. */
gd_function level_file_describe_entity, level_file_list_materials, level_file_copy_into;

#endif
