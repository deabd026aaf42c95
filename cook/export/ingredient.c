#include "cook/export/ingredient.h"

#include "cook/export/mesh_floats.h"
#include "cook/export/splat_floats.h"
#include "cook/export/texture_image.h"

static bool make_image(const cellar_cooked *cooked, const cellar_ingredient *ingredient,
                       cellar_made *out, GError **error) {
    g_autoptr(cellar_image) image =
        cellar_texture_image(cooked, ingredient->texture, ingredient->mip_blobs, error);
    if (image == NULL) {
        return false;
    }
    out->bytes = cellar_gltf_encode_png(image->width, image->height, image->pixels);
    return true;
}

static bool make_mesh(const cellar_cooked *cooked, const cellar_ingredient *ingredient,
                      cellar_made *out, GError **error) {
    g_auto(cellar_decoded) content = {0};
    if (!cellar_cooked_read_blob(cooked, ingredient->blobs[0], &content, error)) {
        return false;
    }
    out->bytes = cellar_mesh_floats(&content.mesh, ingredient->uv_sets, ingredient->with_skirts,
                                    &out->layout);
    for (int axis = 0; axis < 3; axis++) {
        out->bounds.min[axis] = out->layout.min[axis];
        out->bounds.max[axis] = out->layout.max[axis];
    }
    return true;
}

static bool make_splats(const cellar_cooked *cooked, const cellar_ingredient *ingredient,
                        cellar_made *out, GError **error) {
    cellar_decoded contents[G_N_ELEMENTS(ingredient->blobs)] = {0};
    cellar_splats_view bands[G_N_ELEMENTS(ingredient->blobs)];
    bool is_read = true;
    for (uint32_t band = 0; is_read && band <= ingredient->degree; band++) {
        is_read = cellar_cooked_read_blob(cooked, ingredient->blobs[band], &contents[band], error);
        bands[band] = contents[band].splats;
    }
    if (is_read) {
        out->bytes = cellar_splat_floats(bands, ingredient->degree, ingredient->is_flipped,
                                         &out->layout, &out->bounds);
    }
    for (size_t band = 0; band < G_N_ELEMENTS(contents); band++) {
        cellar_decoded_clear(&contents[band]);
    }
    return is_read;
}

bool cellar_ingredient_make(const cellar_cooked *cooked, const cellar_ingredient *ingredient,
                            cellar_made *out, GError **error) {
    switch (ingredient->kind) {
    case CELLAR_INGREDIENT_IMAGE:
        return make_image(cooked, ingredient, out, error);
    case CELLAR_INGREDIENT_MESH:
        return make_mesh(cooked, ingredient, out, error);
    case CELLAR_INGREDIENT_SPLATS:
        break;
    }
    return make_splats(cooked, ingredient, out, error);
}

void cellar_made_clear(cellar_made *made) {
    g_clear_pointer(&made->bytes, g_bytes_unref);
    g_clear_pointer(&made->uri, g_free);
}

GHashTable *cellar_ingredient_table_new(GDestroyNotify free_value) {
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                 free_value);
}
