#include "cook/sample/assets.h"

#include "cook/sample/bell.h"
#include "cook/sample/models.h"

typedef struct single_model {
    const char *name;
    void (*build)(cellar_clay *shape);
    bool collides;
} single_model;

static const single_model SINGLE_MODELS[] = {
    {"church", cellar_build_church, true},     {"castle", cellar_build_castle, true},
    {"windmill", cellar_build_windmill, true}, {"lake", cellar_build_lake, false},
    {"pier", cellar_build_pier, true},         {"boat", cellar_build_boat, true},
    {"fountain", cellar_build_fountain, true}, {"tent", cellar_build_tent, true},
    {"barrel", cellar_build_barrel, true},     {"balloon", cellar_build_balloon, false},
    {"boulder", cellar_build_boulder, true},
};

static void give_collision(json_t *assets, const char *name) {
    json_t *file = json_object_get(assets, name);
    json_object_set_new(assets, name, json_pack("{s:O, s:s}", "source", file, "collision", "mesh"));
}

static bool write_single_models(cellar_staging *staging, json_t *assets, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(SINGLE_MODELS); i++) {
        g_autoptr(cellar_clay) shape = cellar_clay_new();
        SINGLE_MODELS[i].build(shape);
        if (!cellar_assets_write_model(staging, shape, SINGLE_MODELS[i].name, assets, error)) {
            return false;
        }
        if (SINGLE_MODELS[i].collides) {
            give_collision(assets, SINGLE_MODELS[i].name);
        }
    }
    return true;
}

static bool write_houses(cellar_staging *staging, json_t *assets, GError **error) {
    for (int i = 0; i < CELLAR_HOUSE_STYLES; i++) {
        g_autoptr(cellar_clay) shape = cellar_clay_new();
        cellar_build_house(shape, &cellar_house_styles[i]);
        if (!cellar_assets_write_model(staging, shape, cellar_house_styles[i].name, assets,
                                       error)) {
            return false;
        }
        give_collision(assets, cellar_house_styles[i].name);
    }
    return true;
}

static bool write_plants(cellar_staging *staging, json_t *assets, GError **error) {
    for (int i = 0; i < CELLAR_PLANT_COUNT; i++) {
        g_autoptr(cellar_clay) shape = cellar_clay_new();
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
    json_object_set_new(json_object_get(assets, "church"), "needs", json_pack("[s]", "bell"));
    json_object_set_new(assets, "bell", json_pack("{s:s, s:s}", "source", file, "kind", "data"));

    g_autoptr(GByteArray) sound = cellar_bell_wav();
    return cellar_staging_write(staging, file, sound->data, sound->len, error);
}

bool cellar_assets_write_model(cellar_staging *staging, const cellar_clay *shape, const char *name,
                               json_t *assets, GError **error) {
    g_autofree char *file = g_strdup_printf("models/%s.glb", name);
    json_object_set_new(assets, name, json_string(file));
    g_autofree char *path = cellar_staging_path(staging, file, error);
    return path != NULL && cellar_clay_save(shape, name, path, error);
}

bool cellar_assets_write_all(cellar_staging *staging, json_t *assets, GError **error) {
    return write_single_models(staging, assets, error) && write_houses(staging, assets, error) &&
           write_plants(staging, assets, error) && give_church_its_bell(staging, assets, error);
}
