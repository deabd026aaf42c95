#include "cook/export/gltf_cells.h"

#include "cook/export/cell_walk.h"
#include "cook/export/material_record.h"

/* For fewer, the extension's three accessors weigh more than the nodes. */
enum { MIN_GPU_INSTANCES = 4 };

/* A geometry makes up to three meshes. glTF leaves splats under a mirroring transform undefined, so
 * those get a mirrored copy. */
typedef enum mesh_form { TRIANGLES, SPLATS, FLIPPED_SPLATS, FORM_COUNT } mesh_form;

/* Something in the file. A mesh with no primitives has CELLAR_NO_INDEX: glTF has no empty ones. */
typedef struct added {
    uint32_t index;
    cellar_bounds bounds;
} added;

/* The share_*() functions fill the tables, so that the file holds each thing once. */
typedef struct writer {
    const cellar_gltf_cells_desc *desc;
    const cellar_manifest *manifest;
    cellar_gltf *gltf;
    cellar_bounds *bounds;
    GHashTable *needed_blobs;
    GHashTable *ingredients;        /* To an `added`. */
    GHashTable *materials;          /* To the file's index. */
    GHashTable *meshes[FORM_COUNT]; /* From a geometry to an `added`. */
} writer;

static added add_made(const writer *self, const cellar_ingredient *ingredient,
                      const cellar_made *made) {
    if (ingredient->kind == CELLAR_INGREDIENT_IMAGE) {
        const cellar_manifest *manifest = self->manifest;
        const char *name = manifest->text + manifest->textures[ingredient->texture].name;
        return (added){.index = cellar_gltf_add_png(self->gltf, name, made->bytes, made->uri)};
    }
    return (added){cellar_gltf_add_packed(self->gltf, &made->layout, made->bytes, made->uri),
                   made->bounds};
}

static const added *share_ingredient(writer *self, const cellar_ingredient *ingredient,
                                     GError **error) {
    g_autoptr(GBytes) key = g_bytes_new(ingredient, sizeof(*ingredient));
    added *known = g_hash_table_lookup(self->ingredients, key);
    if (known != NULL) {
        return known;
    }

    const cellar_gltf_cells_desc *desc = self->desc;
    const cellar_made *shared = NULL;
    if (desc->find_shared != NULL && !desc->find_shared(desc->user, ingredient, &shared, error)) {
        return NULL;
    }
    g_auto(cellar_made) own = {0};
    if (shared == NULL && !cellar_ingredient_make(desc->cooked, ingredient, &own, error)) {
        return NULL;
    }
    known = g_new(added, 1);
    *known = add_made(self, ingredient, shared != NULL ? shared : &own);
    g_hash_table_insert(self->ingredients, g_steal_pointer(&key), known);
    return known;
}

/* At the finest mip that any of the cells needs. */
static cellar_ingredient image_of(const writer *self, uint32_t texture) {
    const cellar_range blobs = self->manifest->textures[texture].blobs;
    cellar_ingredient image = {.kind = CELLAR_INGREDIENT_IMAGE, .texture = texture};
    for (; image.mip_blobs < blobs.count; image.mip_blobs++) {
        const uint32_t blob = self->manifest->indices[blobs.first + image.mip_blobs];
        if (!g_hash_table_contains(self->needed_blobs, GUINT_TO_POINTER(blob))) {
            break;
        }
        image.blobs[0] = blob;
    }
    return image;
}

static bool share_material(writer *self, uint32_t index, uint32_t *out, GError **error) {
    void *known = NULL;
    if (g_hash_table_lookup_extended(self->materials, GUINT_TO_POINTER(index), NULL, &known)) {
        *out = GPOINTER_TO_UINT(known);
        return true;
    }

    const cellar_material_record *record = &self->manifest->materials[index];
    uint32_t images[CELLAR_SLOT_RECORD_COUNT] = {0};
    for (int use = 0; use < CELLAR_SLOT_RECORD_COUNT; use++) {
        if (record->slots[use].texture == CELLAR_NO_INDEX) {
            continue;
        }
        const cellar_ingredient ingredient = image_of(self, record->slots[use].texture);
        const added *image = share_ingredient(self, &ingredient, error);
        if (image == NULL) {
            return false;
        }
        images[use] = image->index;
    }
    const cellar_gltf_material material =
        cellar_material_record_to_gltf(self->manifest, record, images);
    *out = cellar_gltf_add_material(self->gltf, &material);
    g_hash_table_insert(self->materials, GUINT_TO_POINTER(index), GUINT_TO_POINTER(*out));
    return true;
}

static cellar_ingredient mesh_of(const writer *self, const cellar_part_record *part) {
    return (cellar_ingredient){
        .kind = CELLAR_INGREDIENT_MESH,
        .blobs = {part->mesh},
        .uv_sets = cellar_material_record_uv_sets(&self->manifest->materials[part->material]),
        .with_skirts = self->desc->with_skirts,
    };
}

/* The piece that starts at `part`, with the bands that follow it before `end`. */
static cellar_ingredient splats_of(const writer *self, const cellar_part_record *part,
                                   const cellar_part_record *end, mesh_form form) {
    cellar_ingredient splats = {
        .kind = CELLAR_INGREDIENT_SPLATS,
        .blobs = {part->mesh},
        .is_flipped = form == FLIPPED_SPLATS,
    };
    for (part++; part < end && splats.degree < CELLAR_SPLATS_MAX_DEGREE; part++) {
        if (self->manifest->blobs[part->mesh].kind != cellar_splats_kind(splats.degree + 1)) {
            break;
        }
        splats.blobs[++splats.degree] = part->mesh;
    }
    return splats;
}

static bool is_of_form(const writer *self, const cellar_part_record *part, mesh_form form) {
    if (form == TRIANGLES) {
        return !cellar_part_is_splats(part);
    }
    return self->manifest->blobs[part->mesh].kind == CELLAR_BLOB_SPLATS;
}

static bool add_mesh(writer *self, uint32_t geometry, mesh_form form, added *out, GError **error) {
    const cellar_range parts = self->manifest->geometries[geometry].parts;
    const cellar_part_record *part = self->manifest->parts + parts.first;
    const cellar_part_record *end = part + parts.count;
    g_autofree cellar_gltf_primitive *primitives = g_new(cellar_gltf_primitive, parts.count);
    uint32_t count = 0;
    *out = (added){CELLAR_NO_INDEX, CELLAR_BOUNDS_EMPTY};

    for (; part < end; part++) {
        if (!is_of_form(self, part, form)) {
            continue;
        }
        uint32_t material = CELLAR_GLTF_NO_MATERIAL;
        if (form == TRIANGLES && !share_material(self, part->material, &material, error)) {
            return false;
        }
        const cellar_ingredient ingredient =
            form == TRIANGLES ? mesh_of(self, part) : splats_of(self, part, end, form);
        const added *arrays = share_ingredient(self, &ingredient, error);
        if (arrays == NULL) {
            return false;
        }
        primitives[count++] = (cellar_gltf_primitive){arrays->index, material};
        cellar_bounds_add(&out->bounds, &arrays->bounds);
    }

    if (count > 0) {
        const char *name = cellar_geometry_asset_name(self->manifest, geometry);
        out->index = cellar_gltf_add_mesh(self->gltf, name, primitives, count);
    }
    return true;
}

static const added *share_mesh(writer *self, uint32_t geometry, mesh_form form, GError **error) {
    const added *known = g_hash_table_lookup(self->meshes[form], GUINT_TO_POINTER(geometry));
    if (known != NULL) {
        return known;
    }
    added *mesh = g_new(added, 1);
    g_hash_table_insert(self->meshes[form], GUINT_TO_POINTER(geometry), mesh);
    return add_mesh(self, geometry, form, mesh, error) ? mesh : NULL;
}

/* Counts the placed mesh into the bounds. */
static cellar_gltf_transform place_mesh(writer *self, const added *mesh,
                                        const cellar_affine *place) {
    const cellar_bounds placed = cellar_bounds_transform(&mesh->bounds, place);
    cellar_bounds_add(self->bounds, &placed);
    cellar_gltf_transform transform;
    memcpy(transform.matrix, place->m, sizeof(transform.matrix));
    return transform;
}

static bool add_triangles(writer *self, const char *name, uint32_t geometry,
                          const cellar_affine *places, uint32_t count, GError **error) {
    const added *mesh = share_mesh(self, geometry, TRIANGLES, error);
    if (mesh == NULL || mesh->index == CELLAR_NO_INDEX) {
        return mesh != NULL;
    }
    g_autofree cellar_gltf_transform *transforms = g_new(cellar_gltf_transform, count);
    for (uint32_t i = 0; i < count; i++) {
        transforms[i] = place_mesh(self, mesh, &places[i]);
    }

    if (self->desc->gpu_instancing && count >= MIN_GPU_INSTANCES) {
        cellar_gltf_add_instances(self->gltf, name, mesh->index, transforms, count);
        return true;
    }
    for (uint32_t i = 0; i < count; i++) {
        cellar_gltf_add_node(self->gltf, name, mesh->index, &transforms[i]);
    }
    return true;
}

static bool add_splats(writer *self, const char *name, uint32_t geometry, cellar_affine place,
                       GError **error) {
    const bool mirrors = cellar_affine_determinant(&place) < 0;
    const added *mesh = share_mesh(self, geometry, mirrors ? FLIPPED_SPLATS : SPLATS, error);
    if (mesh == NULL || mesh->index == CELLAR_NO_INDEX) {
        return mesh != NULL;
    }
    for (int row = 0; mirrors && row < 3; row++) {
        place.m[row][0] = -place.m[row][0];
    }
    const cellar_gltf_transform transform = place_mesh(self, mesh, &place);
    cellar_gltf_add_node(self->gltf, name, mesh->index, &transform);
    return true;
}

static bool add_geometry(void *user, const cellar_placed_geometry *placed, GError **error) {
    writer *self = user;
    for (uint32_t i = 0; self->desc->with_splats && i < placed->place_count; i++) {
        if (!add_splats(self, placed->name, placed->geometry, placed->places[i], error)) {
            return false;
        }
    }
    return add_triangles(self, placed->name, placed->geometry, placed->places, placed->place_count,
                         error);
}

static GHashTable *new_blob_set(const cellar_gltf_cells_desc *desc) {
    const cellar_manifest *manifest = &desc->cooked->manifest;
    GHashTable *blobs = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < desc->cell_count; i++) {
        const cellar_range closure = manifest->cells[desc->cells[i]].closure;
        for (uint32_t k = 0; k < closure.count; k++) {
            g_hash_table_add(blobs, GUINT_TO_POINTER(manifest->indices[closure.first + k]));
        }
    }
    return blobs;
}

bool cellar_gltf_add_cells(cellar_gltf *gltf, const cellar_gltf_cells_desc *desc,
                           cellar_bounds *bounds, GError **error) {
    g_autoptr(GHashTable) needed_blobs = new_blob_set(desc);
    g_autoptr(GHashTable) ingredients = cellar_ingredient_table_new(g_free);
    g_autoptr(GHashTable) materials = g_hash_table_new(NULL, NULL);
    writer self = {
        desc, &desc->cooked->manifest, gltf, bounds, needed_blobs, ingredients, materials, {NULL}};
    for (int form = 0; form < FORM_COUNT; form++) {
        self.meshes[form] = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    }

    *bounds = CELLAR_BOUNDS_EMPTY;
    bool is_added = true;
    for (uint32_t i = 0; is_added && i < desc->cell_count && !cellar_gltf_is_too_big(gltf); i++) {
        const cellar_cell_record *cell = &self.manifest->cells[desc->cells[i]];
        is_added = cellar_cell_walk(desc->cooked, cell, add_geometry, &self, error);
    }
    for (int form = 0; form < FORM_COUNT; form++) {
        g_hash_table_unref(self.meshes[form]);
    }
    return is_added;
}
