#include "cook/sample/assets.h"

#include "cook/sample/bell.h"
#include "cook/sample/models.h"

typedef struct single_model {
    const char *name;
    void (*build)(cellar_solid *shape);
} single_model;

static const single_model SINGLE_MODELS[] = {
    {"church", cellar_build_church},     {"castle", cellar_build_castle},
    {"windmill", cellar_build_windmill}, {"lake", cellar_build_lake},
    {"pier", cellar_build_pier},         {"boat", cellar_build_boat},
    {"fountain", cellar_build_fountain}, {"tent", cellar_build_tent},
    {"barrel", cellar_build_barrel},     {"balloon", cellar_build_balloon},
    {"boulder", cellar_build_boulder},
};

static bool write_single_models(cellar_staging *staging, json_t *assets, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(SINGLE_MODELS); i++) {
        g_autoptr(cellar_solid) shape = cellar_solid_new();
        SINGLE_MODELS[i].build(shape);
        if (!cellar_assets_write_model(staging, shape, SINGLE_MODELS[i].name, assets, error)) {
            return false;
        }
    }
    return true;
}

static bool write_houses(cellar_staging *staging, json_t *assets, GError **error) {
    for (int i = 0; i < CELLAR_HOUSE_STYLES; i++) {
        g_autoptr(cellar_solid) shape = cellar_solid_new();
        cellar_build_house(shape, &cellar_house_styles[i]);
        if (!cellar_assets_write_model(staging, shape, cellar_house_styles[i].name, assets,
                                       error)) {
            return false;
        }
    }
    return true;
}

static bool write_plants(cellar_staging *staging, json_t *assets, GError **error) {
    for (int i = 0; i < CELLAR_PLANT_COUNT; i++) {
        g_autoptr(cellar_solid) shape = cellar_solid_new();
        cellar_build_plant(shape, &cellar_plant_styles[i]);
        if (!cellar_assets_write_model(staging, shape, cellar_plant_styles[i].name, assets,
                                       error)) {
            return false;
        }
    }
    return true;
}

static bool give_church_its_bell(cellar_staging *staging, json_t *assets, GError **error) {
    const char *file = "audio/bell.wav";
    json_t *church_file = json_object_get(assets, "church");
    json_object_set_new(assets, "church",
                        json_pack("{s:O, s:[s]}", "source", church_file, "needs", "bell"));
    json_object_set_new(assets, "bell", json_pack("{s:s, s:s}", "source", file, "kind", "data"));

    g_autoptr(GByteArray) sound = cellar_bell_wav();
    return cellar_staging_write(staging, file, sound->data, sound->len, error);
}

bool cellar_assets_write_model(cellar_staging *staging, const cellar_solid *shape, const char *name,
                               json_t *assets, GError **error) {
    g_autofree char *file = g_strdup_printf("models/%s.glb", name);
    json_object_set_new(assets, name, json_string(file));
    g_autofree char *path = cellar_staging_path(staging, file, error);
    return path != NULL && cellar_solid_save(shape, name, path, error);
}

bool cellar_assets_write_all(cellar_staging *staging, json_t *assets, GError **error) {
    return write_single_models(staging, assets, error) && write_houses(staging, assets, error) &&
           write_plants(staging, assets, error) && give_church_its_bell(staging, assets, error);
}
