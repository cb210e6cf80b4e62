/* The functions of Assimp that Kerf calls.
 *
 * Loading Assimp and the C++ runtime takes 6 MB, and most levels have no model file. So where the
 * build defines KERF_ASSIMP_FILE, that library is loaded when the first one is read. Otherwise it
 * is linked. */
#ifndef KERF_LEVEL_MODELS_ASSIMP_H
#define KERF_LEVEL_MODELS_ASSIMP_H

#include "text/context.h"

#include <assimp/cimport.h>
#include <assimp/material.h>

/* Each has the name and the meaning that Assimp gives it. */
typedef struct kerf_assimp {
    const struct aiScene *(*aiImportFileEx)(const char *, unsigned, struct aiFileIO *);
    void (*aiReleaseImport)(const struct aiScene *);
    const char *(*aiGetErrorString)(void);
    void (*aiAttachLogStream)(const struct aiLogStream *);
    enum aiReturn (*aiDetachLogStream)(const struct aiLogStream *);
    enum aiReturn (*aiGetMaterialString)(const struct aiMaterial *, const char *, unsigned,
                                         unsigned, struct aiString *);
    enum aiReturn (*aiGetMaterialColor)(const struct aiMaterial *, const char *, unsigned, unsigned,
                                        struct aiColor4D *);
    enum aiReturn (*aiGetMaterialIntegerArray)(const struct aiMaterial *, const char *, unsigned,
                                               unsigned, int *, unsigned *);
    enum aiReturn (*aiGetMaterialFloatArray)(const struct aiMaterial *, const char *, unsigned,
                                             unsigned, ai_real *, unsigned *);
    enum aiReturn (*aiGetMaterialUVTransform)(const struct aiMaterial *, const char *, unsigned,
                                              unsigned, struct aiUVTransform *);
    unsigned (*aiGetMaterialTextureCount)(const struct aiMaterial *, enum aiTextureType);
} kerf_assimp;

bool kerf_assimp_load(kerf_context *context, kerf_assimp *assimp);

#endif
