/* Turns a finished store into a scene, by mapping it and making its offsets pointers again. The
 * worker has checked the values; what is checked here is that nothing points outside. */
#include "cook/import/store.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

typedef struct mapped_scene {
    cellar_scene scene;
    uint8_t *bytes;
    size_t size;
    bool damaged;
} mapped_scene;

void cellar_scene_free(cellar_scene *scene) {
    if (scene != NULL) {
        mapped_scene *mapped = (mapped_scene *)scene;
        munmap(mapped->bytes, mapped->size);
        g_free(mapped);
    }
}

static void require(mapped_scene *mapped, bool condition) {
    mapped->damaged = mapped->damaged || !condition;
}

static void *locate_optional(mapped_scene *mapped, const void *stored, uint64_t size) {
    const size_t offset = GPOINTER_TO_SIZE(stored);
    require(mapped, offset == 0 || (offset <= mapped->size && size <= mapped->size - offset));
    return offset == 0 || mapped->damaged ? NULL : mapped->bytes + offset;
}

static void *locate(mapped_scene *mapped, const void *stored, uint32_t count, size_t item_bytes) {
    require(mapped, stored != NULL || count == 0);
    return locate_optional(mapped, stored, (uint64_t)count * item_bytes);
}

static const char *locate_text(mapped_scene *mapped, const char *stored) {
    const char *text = locate(mapped, stored, 1, 1);
    require(mapped, text != NULL && memchr(text, 0, mapped->size - GPOINTER_TO_SIZE(stored)));
    return text;
}

static void open_primitive(mapped_scene *mapped, cellar_scene_primitive *primitive) {
    require(mapped, primitive->material < mapped->scene.material_count);
    const uint64_t column_bytes = (uint64_t)primitive->vertex_count * sizeof(float);
    primitive->indices =
        locate(mapped, primitive->indices, primitive->triangle_count, 3 * sizeof(uint32_t));
    primitive->positions =
        locate(mapped, primitive->positions, primitive->vertex_count, 3 * sizeof(float));
    primitive->normals = locate_optional(mapped, primitive->normals, 3 * column_bytes);
    primitive->tangents = locate_optional(mapped, primitive->tangents, 4 * column_bytes);
    primitive->uvs[0] = locate_optional(mapped, primitive->uvs[0], 2 * column_bytes);
    primitive->uvs[1] = locate_optional(mapped, primitive->uvs[1], 2 * column_bytes);
    primitive->colors = locate_optional(mapped, primitive->colors, 4 * column_bytes);
}

static void open_meshes(mapped_scene *mapped) {
    cellar_scene *scene = &mapped->scene;
    cellar_scene_mesh *meshes = locate(mapped, scene->meshes, scene->mesh_count, sizeof(*meshes));
    for (uint32_t i = 0; i < scene->mesh_count && !mapped->damaged; i++) {
        cellar_scene_mesh *mesh = &meshes[i];
        mesh->name = locate_text(mapped, mesh->name);
        cellar_scene_primitive *primitives =
            locate(mapped, mesh->primitives, mesh->primitive_count, sizeof(*primitives));
        for (uint32_t j = 0; j < mesh->primitive_count && !mapped->damaged; j++) {
            open_primitive(mapped, &primitives[j]);
        }
        mesh->primitives = primitives;
    }
    scene->meshes = meshes;
}

static void open_node(mapped_scene *mapped, cellar_scene_node *node) {
    require(mapped, node->mesh == CELLAR_SCENE_NONE || node->mesh < mapped->scene.mesh_count);
    require(mapped, node->owner == CELLAR_SCENE_NONE || node->owner < mapped->scene.node_count);
    node->id = locate_text(mapped, node->id);
    node->lods = locate(mapped, node->lods, node->lod_count, sizeof(*node->lods));
    for (uint32_t i = 0; i < node->lod_count && !mapped->damaged; i++) {
        require(mapped, node->lods[i].mesh < mapped->scene.mesh_count);
    }

    cellar_scene_property *properties =
        locate(mapped, node->properties, node->property_count, sizeof(*properties));
    for (uint32_t i = 0; i < node->property_count && !mapped->damaged; i++) {
        properties[i].key = locate_text(mapped, properties[i].key);
        properties[i].value = locate_text(mapped, properties[i].value);
    }
    node->properties = properties;
}

static void open_nodes(mapped_scene *mapped) {
    cellar_scene *scene = &mapped->scene;
    cellar_scene_node *nodes = locate(mapped, scene->nodes, scene->node_count, sizeof(*nodes));
    for (uint32_t i = 0; i < scene->node_count && !mapped->damaged; i++) {
        open_node(mapped, &nodes[i]);
    }
    scene->nodes = nodes;
}

static void open_materials(mapped_scene *mapped) {
    cellar_scene *scene = &mapped->scene;
    cellar_scene_material *materials =
        locate(mapped, scene->materials, scene->material_count, sizeof(*materials));
    for (uint32_t i = 0; i < scene->material_count && !mapped->damaged; i++) {
        materials[i].name = locate_text(mapped, materials[i].name);
        materials[i].extras = locate_text(mapped, materials[i].extras);
        for (int slot = 0; slot < CELLAR_SCENE_SLOT_COUNT; slot++) {
            const uint32_t image = materials[i].textures[slot].image;
            require(mapped, image == CELLAR_SCENE_NONE || image < scene->image_count);
        }
    }
    scene->materials = materials;
}

static void open_images(mapped_scene *mapped) {
    cellar_scene *scene = &mapped->scene;
    cellar_scene_image *images = locate(mapped, scene->images, scene->image_count, sizeof(*images));
    for (uint32_t i = 0; i < scene->image_count && !mapped->damaged; i++) {
        images[i].name = locate_text(mapped, images[i].name);
        images[i].bytes = locate_optional(mapped, images[i].bytes, images[i].size);
        if (images[i].path != NULL) {
            images[i].path = locate_text(mapped, images[i].path);
        }
    }
    scene->images = images;
}

static void open_warnings(mapped_scene *mapped) {
    cellar_scene *scene = &mapped->scene;
    const char **lines = locate(mapped, scene->warnings, scene->warning_count, sizeof(*lines));
    for (uint32_t i = 0; i < scene->warning_count && !mapped->damaged; i++) {
        lines[i] = locate_text(mapped, lines[i]);
    }
    scene->warnings = lines;
}

cellar_scene *cellar_import_store_open_scene(int fd) {
    struct stat status;
    if (fstat(fd, &status) != 0 || (size_t)status.st_size < sizeof(cellar_scene)) {
        return NULL;
    }
    const size_t size = (size_t)status.st_size;
    uint8_t *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (bytes == MAP_FAILED) {
        return NULL;
    }

    mapped_scene *mapped = g_new(mapped_scene, 1);
    *mapped = (mapped_scene){.bytes = bytes, .size = size};
    memcpy(&mapped->scene, bytes + size - sizeof(cellar_scene), sizeof(cellar_scene));
    open_meshes(mapped);
    open_nodes(mapped);
    open_materials(mapped);
    open_images(mapped);
    open_warnings(mapped);
    if (mapped->damaged) {
        cellar_scene_free(&mapped->scene);
        return NULL;
    }
    return &mapped->scene;
}
