/* The shapes that Kerf makes, as a level remembers them. */
#ifndef KERF_LEVEL_MODELS_RECIPES_H
#define KERF_LEVEL_MODELS_RECIPES_H

#include "level/document/models.h"

/* The scene's key for a source: "mesh", "extrusion", "lathe", "torus" or "heightfield". NULL unless
 * it has just one of its members. */
const char *kerf_model_source_name(const kerf_model_source *source);

/* Adds all the numbers of a shape, as doubles. */
bool kerf_recipe_add_key(kerf_context *context, const kerf_model_source *source, uint32_t line,
                         kerf_buffer *key);

/* Makes the record's source a copy of the shape. The record must have its key. */
bool kerf_recipe_keep(kerf_context *context, const kerf_model_source *source,
                      kerf_model_record *record);

kerf_status kerf_recipe_make(const kerf_world_options *options, const kerf_model_source *source,
                             kerf_model **model);

#endif
