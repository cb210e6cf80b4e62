/* Gets a level the model for a file or a shape: the one that it has, or else a new one. */
#ifndef KERF_LEVEL_MODELS_OBTAIN_H
#define KERF_LEVEL_MODELS_OBTAIN_H

#include "level/document/document.h"

/* `line` is that of the context's file which asks for the model, or 0. */
const kerf_model_record *kerf_obtain_model(kerf_context *context, kerf_document *document,
                                           kerf_materials *materials,
                                           const kerf_model_source *source, uint32_t line);

#endif
