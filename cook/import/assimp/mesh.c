#include "cook/import/assimp/parts.h"
#include "cook/import/assimp/points.h"
#include "cook/import/import_limits.h"
#include "cook/import/paths.h"
#include "cook/import/polygon.h"

#include <math.h>
#include <string.h>

G_STATIC_ASSERT(sizeof(struct aiVector3D) == 3 * sizeof(float));

static void *new_array(GPtrArray *scratch, size_t count, size_t item_bytes) {
    void *array = g_malloc_n(count, item_bytes);
    g_ptr_array_add(scratch, array);
    return array;
}

static bool fail_mesh(const cellar_assimp *model, const struct aiMesh *mesh, const char *cause) {
    return cellar_import_job_fail_damaged(model->job, "mesh \"%s\": %s", mesh->mName.data, cause);
}

static const double *read_positions(const cellar_assimp *model, const struct aiMesh *mesh,
                                    GPtrArray *scratch) {
    double *positions = new_array(scratch, mesh->mNumVertices, 3 * sizeof(double));
    for (size_t i = 0; i < mesh->mNumVertices; i++) {
        const struct aiVector3D *vertex = &mesh->mVertices[i];
        const double plain[3] = {vertex->x, vertex->y, vertex->z};
        const double *point = model->points->len == 0
                                  ? plain
                                  : cellar_points_find(model->points, vertex->x, vertex->y);
        if (point == NULL) {
            fail_mesh(model, mesh, "a face uses a vertex that does not exist");
            return NULL;
        }
        memcpy(&positions[3 * i], point, sizeof(plain));
    }
    return positions;
}

static bool is_sound(const struct aiMesh *mesh, const struct aiFace *face) {
    for (size_t i = 0; i < face->mNumIndices; i++) {
        if (face->mIndices == NULL || face->mIndices[i] >= mesh->mNumVertices) {
            return false;
        }
    }
    return face->mNumIndices > 0;
}

/* 0 if the job has failed. */
static uint32_t count_triangles(const cellar_assimp *model, const struct aiMesh *mesh) {
    uint64_t count = 0;
    bool has_points_or_lines = mesh->mFaces == NULL || mesh->mNumFaces == 0;
    for (size_t i = 0; i < mesh->mNumFaces && mesh->mFaces != NULL; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (mesh->mVertices == NULL || !is_sound(mesh, face)) {
            fail_mesh(model, mesh, "a face is empty, or uses a vertex that does not exist");
            return 0;
        }
        has_points_or_lines = has_points_or_lines || face->mNumIndices < 3;
        count += MAX(face->mNumIndices, 2) - 2;
    }

    if (has_points_or_lines) {
        cellar_import_job_warn(model->job,
                               "its points and lines are left out; only triangles are cooked");
    }
    if (3 * count > CELLAR_IMPORT_MAX_ELEMENTS) {
        cellar_import_job_fail(model->job, CELLAR_IMPORT_ERROR_LIMIT,
                               "mesh \"%s\" has over %u triangles; split it", mesh->mName.data,
                               CELLAR_IMPORT_MAX_ELEMENTS / 3);
        return 0;
    }
    return (uint32_t)count;
}

static void triangulate(const struct aiMesh *mesh, const double *positions, uint32_t *indices) {
    for (size_t i = 0; i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (face->mNumIndices >= 3) {
            cellar_polygon_triangulate(positions, face->mIndices, face->mNumIndices, indices);
            indices += 3 * (size_t)(face->mNumIndices - 2);
        }
    }
}

static const float *read_uvs(const struct aiMesh *mesh, int set, GPtrArray *scratch) {
    const struct aiVector3D *source = mesh->mTextureCoords[set];
    if (source == NULL) {
        return NULL;
    }
    float *uvs = new_array(scratch, mesh->mNumVertices, 2 * sizeof(float));
    for (size_t i = 0; i < mesh->mNumVertices; i++) {
        uvs[2 * i] = source[i].x;
        uvs[2 * i + 1] = 1 - source[i].y;
    }
    return uvs;
}

static float linear_from_srgb(float value) {
    return value <= 0.04045F ? value / 12.92F : (float)pow((value + 0.055) / 1.055, 2.4);
}

static const float *read_colors(const struct aiMesh *mesh, GPtrArray *scratch) {
    const struct aiColor4D *source = mesh->mColors[0];
    if (source == NULL) {
        return NULL;
    }
    /* Scanners write an OBJ's colours as bytes. */
    float brightest = 0;
    for (size_t i = 0; i < mesh->mNumVertices; i++) {
        brightest = fmaxf(brightest, fmaxf(source[i].r, fmaxf(source[i].g, source[i].b)));
    }
    const float white = brightest > 2 ? UINT8_MAX : 1;

    float *colors = new_array(scratch, mesh->mNumVertices, 4 * sizeof(float));
    for (size_t i = 0; i < mesh->mNumVertices; i++) {
        colors[4 * i] = linear_from_srgb(source[i].r / white);
        colors[4 * i + 1] = linear_from_srgb(source[i].g / white);
        colors[4 * i + 2] = linear_from_srgb(source[i].b / white);
        colors[4 * i + 3] = source[i].a;
    }
    return colors;
}

static const float *read_tangents(const struct aiMesh *mesh, GPtrArray *scratch) {
    if (mesh->mNormals == NULL || mesh->mTangents == NULL || mesh->mBitangents == NULL) {
        return NULL;
    }
    float *tangents = new_array(scratch, mesh->mNumVertices, 4 * sizeof(float));
    for (size_t i = 0; i < mesh->mNumVertices; i++) {
        const struct aiVector3D n = mesh->mNormals[i];
        const struct aiVector3D t = mesh->mTangents[i];
        const struct aiVector3D b = mesh->mBitangents[i];
        const float handedness = b.x * (n.y * t.z - n.z * t.y) + b.y * (n.z * t.x - n.x * t.z) +
                                 b.z * (n.x * t.y - n.y * t.x);
        memcpy(&tangents[4 * i], &t, sizeof(t));
        tangents[4 * i + 3] = handedness < 0 ? -1 : 1;
    }
    return tangents;
}

static void warn_of_motion(const cellar_assimp *model, const struct aiMesh *mesh) {
    if (mesh->mNumBones > 0) {
        cellar_import_job_warn(model->job,
                               "its skins are dropped; meshes are cooked in their bind pose");
    }
    if (mesh->mNumAnimMeshes > 0) {
        cellar_import_job_warn(model->job,
                               "its morph targets are dropped; apply them to keep a shape");
    }
}

/* False if there is nothing to add. */
static bool read_primitive(cellar_assimp *model, const struct aiMesh *mesh, GPtrArray *scratch,
                           cellar_scene_draft_primitive *primitive) {
    cellar_scene_primitive *shape = &primitive->shape;
    shape->triangle_count = count_triangles(model, mesh);
    if (shape->triangle_count == 0) {
        return false;
    }
    primitive->exact_positions = read_positions(model, mesh, scratch);
    if (primitive->exact_positions == NULL) {
        return false;
    }

    uint32_t *indices = new_array(scratch, shape->triangle_count, 3 * sizeof(uint32_t));
    triangulate(mesh, primitive->exact_positions, indices);
    shape->indices = indices;
    shape->vertex_count = mesh->mNumVertices;
    /* An STL's normals only repeat its winding, and exporters often get them backwards. */
    const bool is_stl = cellar_import_path_has_extension(model->job->path, ".stl");
    shape->normals = is_stl ? NULL : (const float *)mesh->mNormals;
    shape->tangents = read_tangents(mesh, scratch);
    shape->uvs[0] = read_uvs(mesh, 0, scratch);
    shape->uvs[1] = read_uvs(mesh, 1, scratch);
    shape->colors = read_colors(mesh, scratch);
    shape->material = cellar_assimp_import_material(model, mesh->mMaterialIndex);
    warn_of_motion(model, mesh);
    return true;
}

static cellar_scene_draft_mesh read_meshes(cellar_assimp *model, const struct aiNode *node) {
    g_autoptr(GPtrArray) scratch = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) primitives = g_array_new(FALSE, FALSE, sizeof(cellar_scene_draft_primitive));
    const char *name = node->mName.data;
    for (size_t i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= model->scene->mNumMeshes) {
            cellar_import_job_fail_damaged(
                model->job, "node \"%s\" uses a mesh that does not exist", node->mName.data);
            break;
        }
        const struct aiMesh *mesh = model->scene->mMeshes[node->mMeshes[i]];
        cellar_scene_draft_primitive primitive = {0};
        if (read_primitive(model, mesh, scratch, &primitive)) {
            g_array_append_val(primitives, primitive);
        }
    }
    return cellar_scene_draft_add_mesh(model->draft, name, (const void *)primitives->data,
                                       primitives->len);
}

cellar_scene_draft_mesh cellar_assimp_import_mesh(cellar_assimp *model, const struct aiNode *node) {
    if (node->mNumMeshes == 0) {
        return (cellar_scene_draft_mesh){.index = CELLAR_SCENE_NONE};
    }
    g_autoptr(GBytes) key = g_bytes_new(node->mMeshes, node->mNumMeshes * sizeof(*node->mMeshes));
    const cellar_scene_draft_mesh *known = g_hash_table_lookup(model->meshes, key);
    if (known != NULL) {
        return *known;
    }
    const cellar_scene_draft_mesh added = read_meshes(model, node);
    g_hash_table_insert(model->meshes, g_steal_pointer(&key), g_memdup2(&added, sizeof(added)));
    return added;
}
