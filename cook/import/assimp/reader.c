#include "cook/import/assimp/reader.h"

#include "cook/import/assimp/mtl_text.h"
#include "cook/import/assimp/obj_text.h"
#include "cook/import/assimp/parts.h"
#include "cook/import/assimp/ply_points.h"
#include "cook/import/assimp/stl_text.h"
#include "cook/import/assimp/text.h"
#include "cook/import/assimp/truncation.h"
#include "cook/import/paths.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <string.h>

/* Newer versions turn an FBX upright and older ones do not, so that is always left to us. Older
 * headers lack the name. */
#define IGNORE_FBX_AXES "AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION"

/* assimp reads every file through the job, which is how the cook learns of them. */
typedef struct file_system {
    struct aiFileIO io;
    cellar_import_job *job;
    GBytes *model;
    GArray *mtl_maps; /* NULL unless the model is an OBJ, whose only side files are .mtl. */
} file_system;

typedef struct open_file {
    struct aiFile file;
    GBytes *content;
    const char *bytes;
    size_t size;
    size_t offset;
} open_file;

/* assimp keeps its last error in a global. */
static GMutex import_lock;

static size_t read_file(struct aiFile *file, char *out, size_t item_bytes, size_t count) {
    open_file *source = (open_file *)file;
    if (item_bytes == 0 || count == 0) {
        return 0;
    }
    const size_t whole = MIN(count, (source->size - source->offset) / item_bytes);
    if (whole > 0) {
        memcpy(out, source->bytes + source->offset, whole * item_bytes);
    }
    source->offset += whole * item_bytes;
    return whole;
}

static size_t tell_offset(struct aiFile *file) {
    return ((open_file *)file)->offset;
}

static size_t tell_size(struct aiFile *file) {
    return ((open_file *)file)->size;
}

/* A step backwards comes as a size_t that wraps around. */
static enum aiReturn seek_file(struct aiFile *file, size_t distance, enum aiOrigin origin) {
    open_file *source = (open_file *)file;
    size_t offset = distance;
    if (origin == aiOrigin_CUR) {
        offset += source->offset;
    } else if (origin == aiOrigin_END) {
        offset += source->size;
    }
    if (offset > source->size) {
        return aiReturn_FAILURE;
    }
    source->offset = offset;
    return aiReturn_SUCCESS;
}

/* The caller owns the bytes. */
static GBytes *find_content(const file_system *system, const char *name) {
    cellar_import_job *job = system->job;
    if (strcmp(name, job->path) == 0) {
        return g_bytes_ref(system->model);
    }

    /* assimp puts the model's folder in front of every name, even of an absolute one. */
    g_autofree char *prefix = g_strconcat(job->folder, "/", NULL);
    const char *own_name = g_str_has_prefix(name, prefix) ? name + strlen(prefix) : name;
    g_autofree char *path = cellar_import_job_find_file(job, own_name);
    GBytes *content = path != NULL ? cellar_import_job_read(job, path) : NULL;
    if (content == NULL) {
        return NULL;
    }
    return system->mtl_maps != NULL ? cellar_mtl_prepare(path, content, system->mtl_maps)
                                    : g_bytes_ref(content);
}

static struct aiFile *open_for_reading(struct aiFileIO *io, const char *name, const char *mode) {
    GBytes *content = mode[0] == 'r' ? find_content((file_system *)io, name) : NULL;
    if (content == NULL) {
        return NULL;
    }
    open_file *source = g_new0(open_file, 1);
    source->file.ReadProc = read_file;
    source->file.TellProc = tell_offset;
    source->file.FileSizeProc = tell_size;
    source->file.SeekProc = seek_file;
    source->content = content;
    source->bytes = g_bytes_get_data(content, &source->size);
    return &source->file;
}

static void close_file(G_GNUC_UNUSED struct aiFileIO *io, struct aiFile *file) {
    g_bytes_unref(((open_file *)file)->content);
    g_free(file);
}

static void explain_failure(cellar_import_job *job, const char *assimp_error) {
    g_autofree char *cause = g_strchomp(g_strdup(assimp_error));
    if (cellar_import_path_has_extension(job->path, ".blend")) {
        cellar_import_job_fail(
            job, CELLAR_IMPORT_ERROR_INVALID,
            "this Blender file cannot be read (%s); in Blender choose File > Export > "
            "glTF 2.0, and cook the .glb",
            cause);
    } else if (g_str_has_prefix(cause, "No suitable reader")) {
        cellar_import_job_fail(
            job, CELLAR_IMPORT_ERROR_INVALID,
            "it is not a model in a format that Cellar reads; export it as glTF, FBX "
            "or OBJ");
    } else {
        cellar_import_job_fail(
            job, CELLAR_IMPORT_ERROR_INVALID,
            "it is damaged, truncated or of an unknown version (%s); export it again, "
            "preferably as glTF",
            cause);
    }
}

static const struct aiScene *load(cellar_import_job *job, GBytes *content, GArray *mtl_maps) {
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, IGNORE_FBX_AXES, 1);
    /* These would add nodes and meshes that the artist never made. */
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);

    file_system system = {
        .io = {.OpenProc = open_for_reading, .CloseProc = close_file},
        .job = job,
        .model = content,
        .mtl_maps = mtl_maps,
    };
    g_mutex_lock(&import_lock);
    const struct aiScene *scene = aiImportFileExWithProperties(job->path, 0, &system.io, settings);
    if (scene == NULL) {
        explain_failure(job, aiGetErrorString());
    }
    g_mutex_unlock(&import_lock);
    aiReleasePropertyStore(settings);
    return scene;
}

static void convert(cellar_scene_draft *draft, const struct aiScene *scene, const GArray *points,
                    const GArray *mtl_maps) {
    g_autoptr(GHashTable) merged_images =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) materials = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) meshes =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
    cellar_assimp model = {
        .draft = draft,
        .job = draft->job,
        .scene = scene,
        .points = points,
        .mtl_maps = mtl_maps,
        .merged_images = merged_images,
        .materials = materials,
        .meshes = meshes,
    };
    if (scene->mRootNode != NULL) {
        cellar_assimp_import_nodes(&model);
    }
    if (scene->mNumAnimations > 0) {
        cellar_import_job_warn(draft->job,
                               "its animations are dropped; only still geometry is cooked");
    }
}

/* The file as assimp is to see it. */
static GBytes *prepare(cellar_import_job *job, GBytes *content, GArray *points) {
    g_autoptr(GBytes) plain = cellar_model_text_plain(content);
    if (cellar_import_path_has_extension(job->path, ".obj")) {
        return cellar_obj_prepare(job, plain, points);
    }
    if (cellar_assimp_text_is_truncated(plain)) {
        cellar_import_job_fail_damaged(job, "it is truncated");
    } else if (cellar_import_path_has_extension(job->path, ".stl")) {
        return cellar_stl_prepare(job, plain, points);
    } else if (cellar_import_path_has_extension(job->path, ".ply")) {
        return cellar_ply_prepare(job, plain, points);
    }
    return g_steal_pointer(&plain);
}

void cellar_assimp_read(cellar_scene_draft *draft, GBytes *content) {
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GBytes) prepared = prepare(draft->job, content, points);
    if (cellar_import_job_failed(draft->job)) {
        return;
    }

    const bool is_obj = cellar_import_path_has_extension(draft->job->path, ".obj");
    g_autoptr(GArray) mtl_maps = is_obj ? cellar_mtl_maps_new() : NULL;
    const struct aiScene *scene = load(draft->job, prepared, mtl_maps);
    if (scene != NULL) {
        convert(draft, scene, points, mtl_maps);
        aiReleaseImport(scene);
    }
}
