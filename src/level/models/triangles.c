#include "level/models/triangles.h"

#include "base/vector.h"
#include "level/models/ears.h"
#include "level/models/paths.h"

#include <assimp/scene.h>

enum { MAX_NODE_DEPTH = 1024 };

typedef struct gatherer {
    kerf_context *context;
    const kerf_assimp *assimp;
    const struct aiScene *scene;
    kerf_model_arrays *arrays;
    bool keeps_normals, is_gltf;
} gatherer;

/* ---- Transforms ---- */

static void turn(const kerf_matrix *matrix, const double in[3], double out[3])
{
    for (int k = 0; k < 3; k++) {
        out[k] =
            in[0] * matrix->axes[0][k] + in[1] * matrix->axes[1][k] + in[2] * matrix->axes[2][k];
    }
}

static void place(const kerf_matrix *matrix, const double in[3], double out[3])
{
    turn(matrix, in, out);
    for (int k = 0; k < 3; k++) {
        out[k] += matrix->origin[k];
    }
}

static kerf_matrix within(const kerf_matrix *outer, const struct aiMatrix4x4 *m)
{
    kerf_matrix product;
    turn(outer, (const double[3]){m->a1, m->b1, m->c1}, product.axes[0]);
    turn(outer, (const double[3]){m->a2, m->b2, m->c2}, product.axes[1]);
    turn(outer, (const double[3]){m->a3, m->b3, m->c3}, product.axes[2]);
    place(outer, (const double[3]){m->a4, m->b4, m->c4}, product.origin);
    return product;
}

/* Sets `for_normals` to a positive multiple of the inverse transpose. Returns whether it mirrors.
 */
static bool find_normal_matrix(const kerf_matrix *matrix, kerf_matrix *for_normals)
{
    for (int k = 0; k < 3; k++) {
        cross3(for_normals->axes[k], matrix->axes[(k + 1) % 3], matrix->axes[(k + 2) % 3]);
    }
    bool mirrors = dot3(matrix->axes[0], for_normals->axes[0]) < 0;
    for (int i = 0; mirrors && i < 9; i++) {
        for_normals->axes[i / 3][i % 3] *= -1;
    }
    return mirrors;
}

/* ---- Texture coordinates ---- */

/* Where a mesh has those of its material's image, and what takes (u, v, 1) to that image. */
typedef struct uv_source {
    const struct aiVector3D *given; /* or NULL */
    double u[3], v[3];
} uv_source;

/* Assimp restates glTF's KHR_texture_transform for a v that runs up and a turn about the centre.
 * This takes that back, since Assimp's own step for applying it gives other coordinates. */
static void read_uv_transform(const struct aiUVTransform *given, uv_source *source)
{
    double cosine = cos(-(double)given->mRotation), sine = sin(-(double)given->mRotation);
    double x = given->mScaling.x, y = given->mScaling.y;
    double across = given->mTranslation.x - x / 2 * (1 - cosine + sine);
    double down = y / 2 * (sine + cosine - 1) + 1 - y - given->mTranslation.y;
    *source =
        (uv_source){source->given, {cosine * x, sine * y, across}, {-sine * x, cosine * y, down}};
}

static uv_source find_uvs(const gatherer *g, const struct aiMesh *mesh)
{
    uv_source source = {mesh->mTextureCoords[0], {1, 0, 0}, {0, 1, 0}};
    if (!g->is_gltf || mesh->mMaterialIndex >= g->scene->mNumMaterials) {
        return source;
    }
    const struct aiMaterial *material = g->scene->mMaterials[mesh->mMaterialIndex];
    struct aiUVTransform transform;
    int set = 0;
    g->assimp->aiGetMaterialIntegerArray(material, AI_MATKEY_UVWSRC_DIFFUSE(0), &set, NULL);
    if (set > 0 && set < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[set]) {
        source.given = mesh->mTextureCoords[set];
    }
    if (g->assimp->aiGetMaterialUVTransform(material, AI_MATKEY_UVTRANSFORM_DIFFUSE(0),
                                            &transform) == aiReturn_SUCCESS) {
        read_uv_transform(&transform, &source);
    }
    return source;
}

/* ---- Meshes ---- */

static bool find_side(const gatherer *g, uint32_t material, uint32_t *side)
{
    kerf_model_arrays *arrays = g->arrays;
    for (*side = 0; *side < arrays->materials.count; ++*side) {
        if (arrays->materials.items[*side] == material) {
            return true;
        }
    }
    if (*side == KERF_MAX_SIDES) {
        return KERF_FAIL(g->context, KERF_TOO_LARGE, 0,
                         "the model is past the limit of %d materials", KERF_MAX_SIDES);
    }
    return kerf_allocated(g->context,
                          KERF_PUSH(g->context->allocator, &arrays->materials, material));
}

static bool make_room(const gatherer *g, const struct aiMesh *mesh)
{
    const kerf_allocator *allocator = g->context->allocator;
    kerf_model_arrays *arrays = g->arrays;
    uint64_t own = 0;
    for (uint32_t i = 0; i < mesh->mNumFaces; i++) {
        own += KERF_MAX(mesh->mFaces[i].mNumIndices, 2) - 2;
    }
    uint64_t triangles = arrays->sides.count + own;
    if (triangles > KERF_MAX_MODEL_TRIANGLES) {
        return KERF_FAIL(g->context, KERF_TOO_LARGE, 0,
                         "the model is past the limit of %d triangles", KERF_MAX_MODEL_TRIANGLES);
    }
    uint64_t vertices =
        (uint64_t)arrays->uvs.count / 2 + mesh->mNumVertices + (mesh->mNormals ? 0 : 3 * own);
    if (vertices > 2 * (uint64_t)KERF_MAX_MODEL_VERTICES) {
        return KERF_FAIL(g->context, KERF_TOO_LARGE, 0,
                         "the model is past the limit of %d vertices", KERF_MAX_MODEL_VERTICES);
    }
    return kerf_allocated(g->context,
                          KERF_RESERVE(allocator, &arrays->positions, 3 * (size_t)vertices) &&
                              KERF_RESERVE(allocator, &arrays->normals, 3 * (size_t)vertices) &&
                              KERF_RESERVE(allocator, &arrays->uvs, 2 * (size_t)vertices) &&
                              KERF_RESERVE(allocator, &arrays->indices, 3 * (size_t)triangles) &&
                              KERF_RESERVE(allocator, &arrays->sides, (size_t)triangles));
}

static void set_normal(float *normal, const double direction[3])
{
    double length = length3(direction);
    for (int k = 0; k < 3; k++) {
        normal[k] = isnormal(length) ? (float)(direction[k] / length) : 0;
    }
}

/* Returns its index. */
static uint32_t add_vertex(kerf_model_arrays *arrays, const struct aiMesh *mesh, uint32_t vertex,
                           const kerf_matrix matrices[2], const uv_source *uvs)
{
    const struct aiVector3D none = {0}, at = mesh->mVertices[vertex];
    const struct aiVector3D normal = mesh->mNormals ? mesh->mNormals[vertex] : none;
    const struct aiVector3D uv = uvs->given ? uvs->given[vertex] : none;
    double turned[3];
    place(&matrices[0], (const double[3]){at.x, at.y, at.z},
          &arrays->positions.items[arrays->positions.count]);
    turn(&matrices[1], (const double[3]){normal.x, normal.y, normal.z}, turned);
    set_normal(&arrays->normals.items[arrays->normals.count], turned);
    arrays->positions.count += 3;
    arrays->normals.count += 3;
    /* Assimp's v runs up the image, whatever the format. */
    const double downward[3] = {uv.x, 1.0 - uv.y, 1};
    for (int k = 0; k < 2; k++) {
        double coordinate = dot3(k == 0 ? uvs->u : uvs->v, downward);
        arrays->uvs.items[arrays->uvs.count++] = fabs(coordinate) < 1e30 ? (float)coordinate : 0;
    }
    return arrays->uvs.count / 2 - 1;
}

/* A file may give only some of its faces normals. The others get their own. */
static void fill_normals(kerf_model_arrays *arrays, const uint32_t corners[3])
{
    const double *positions = arrays->positions.items;
    double edges[2][3], across[3];
    for (int i = 0; i < 2; i++) {
        subtract3(edges[i], positions + 3 * (size_t)corners[i + 1],
                  positions + 3 * (size_t)corners[0]);
    }
    cross3(across, edges[0], edges[1]);
    for (int i = 0; i < 3; i++) {
        float *normal = arrays->normals.items + 3 * (size_t)corners[i];
        if (normal[0] == 0 && normal[1] == 0 && normal[2] == 0) {
            set_normal(normal, across);
        }
    }
}

/* Puts the mesh's own vertices of a face's triangles after the indices so far. */
static bool triangulate(const gatherer *g, const struct aiMesh *mesh, const struct aiFace *face)
{
    kerf_model_arrays *arrays = g->arrays;
    if (!kerf_allocated(g->context,
                        KERF_RESERVE(g->context->allocator, &arrays->corners, face->mNumIndices))) {
        return false;
    }
    for (uint32_t i = 0; i < face->mNumIndices; i++) {
        if (face->mIndices[i] >= mesh->mNumVertices) {
            return KERF_BAD(g->context, 0, "a face names a vertex past the model's last");
        }
        const struct aiVector3D at = mesh->mVertices[face->mIndices[i]];
        arrays->corners.items[i] =
            (kerf_ear_corner){{at.x, at.y, at.z}, .vertex = face->mIndices[i]};
    }
    kerf_clip_ears(arrays->corners.items, face->mNumIndices,
                   arrays->indices.items + arrays->indices.count);
    return true;
}

static bool add_mesh(const gatherer *g, const struct aiMesh *mesh, const kerf_matrix *matrix)
{
    kerf_model_arrays *arrays = g->arrays;
    kerf_matrix matrices[2] = {*matrix};
    const uv_source uvs = find_uvs(g, mesh);
    bool mirrors = find_normal_matrix(matrix, &matrices[1]);
    uint32_t first = arrays->uvs.count / 2, earlier = arrays->sides.count, side = 0;
    if (!make_room(g, mesh)) {
        return false;
    }
    /* With no normals, each triangle needs vertices of its own to be flat. */
    for (uint32_t i = 0; mesh->mNormals && i < mesh->mNumVertices; i++) {
        add_vertex(arrays, mesh, i, matrices, &uvs);
    }
    for (uint32_t i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (face->mNumIndices < 3) {
            arrays->skipped++;
            continue;
        }
        if ((arrays->sides.count == earlier && !find_side(g, mesh->mMaterialIndex, &side)) ||
            !triangulate(g, mesh, face)) {
            return false;
        }
        for (uint32_t j = 2; j < face->mNumIndices; j++, arrays->indices.count += 3) {
            uint32_t *corners = &arrays->indices.items[arrays->indices.count];
            const uint32_t own[3] = {corners[mirrors ? 2 : 0], corners[1],
                                     corners[mirrors ? 0 : 2]};
            for (int k = 0; k < 3; k++) {
                corners[k] = mesh->mNormals ? first + own[k]
                                            : add_vertex(arrays, mesh, own[k], matrices, &uvs);
            }
            fill_normals(arrays, corners);
            arrays->sides.items[arrays->sides.count++] = side;
        }
        arrays->has_normals |= g->keeps_normals && mesh->mNormals;
        arrays->has_uvs |= uvs.given != NULL;
    }
    return true;
}

static bool add_node(const gatherer *g, const struct aiNode *node, const kerf_matrix *outer,
                     uint32_t depth)
{
    const kerf_matrix matrix = within(outer, &node->mTransformation);
    bool ok = depth < MAX_NODE_DEPTH ||
              KERF_FAIL(g->context, KERF_TOO_DEEP, 0,
                        "the model's nodes are past the limit of %d deep", MAX_NODE_DEPTH);
    for (uint32_t i = 0; ok && i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh =
            node->mMeshes[i] < g->scene->mNumMeshes ? g->scene->mMeshes[node->mMeshes[i]] : NULL;
        ok = !mesh || !mesh->mVertices || !mesh->mFaces || add_mesh(g, mesh, &matrix);
    }
    for (uint32_t i = 0; ok && i < node->mNumChildren; i++) {
        ok = add_node(g, node->mChildren[i], &matrix, depth + 1);
    }
    return ok;
}

bool kerf_gather_triangles(kerf_context *context, const kerf_assimp *assimp,
                           const struct aiScene *scene, kerf_model_arrays *arrays)
{
    static const kerf_matrix as_it_is = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    static const kerf_matrix y_to_z = {.axes = {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}};
    bool is_gltf = kerf_path_is_gltf(context->file);
    /* An STL's normals only repeat its facets', and many are zero or wrong. */
    const gatherer g = {context, assimp, scene, arrays, !kerf_text_matches(context->file, "%.stl"),
                        is_gltf};
    *arrays = (kerf_model_arrays){0};
    return (!scene->mRootNode ||
            add_node(&g, scene->mRootNode, is_gltf ? &y_to_z : &as_it_is, 0)) &&
           (arrays->sides.count > 0 || KERF_BAD(context, 0, "the model has no triangles"));
}

kerf_model_desc kerf_model_arrays_describe(const kerf_model_arrays *arrays)
{
    return (kerf_model_desc){.precise_positions = arrays->positions.items,
                             .normals = arrays->has_normals ? arrays->normals.items : NULL,
                             .uvs = arrays->has_uvs ? arrays->uvs.items : NULL,
                             .vertex_count = arrays->positions.count / 3,
                             .indices = arrays->indices.items,
                             .sides = arrays->sides.items,
                             .triangle_count = arrays->sides.count};
}

void kerf_model_arrays_release(const kerf_allocator *allocator, kerf_model_arrays *arrays)
{
    KERF_RELEASE(allocator, &arrays->positions);
    KERF_RELEASE(allocator, &arrays->normals);
    KERF_RELEASE(allocator, &arrays->uvs);
    KERF_RELEASE(allocator, &arrays->indices);
    KERF_RELEASE(allocator, &arrays->sides);
    KERF_RELEASE(allocator, &arrays->materials);
    KERF_RELEASE(allocator, &arrays->corners);
}
