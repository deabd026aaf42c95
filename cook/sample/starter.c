#include "cook/sample/sample.h"

#include "cook/sample/assets.h"
#include "cook/sample/models.h"

#include <string.h>

enum { HOUSES = 3, HOUSE_STYLE = 4 };

static const char PLACEMENTS[] = "id,asset,x,y,z,yaw,scale\n"
                                 "west-house,house,-16,0,4,30,1\n"
                                 "middle-house,house,0,0,0,0,1.2\n"
                                 "east-house,house,16,0,4,-30,1\n";

bool cellar_starter_write(const char *folder, uint32_t *placements, GError **error) {
    g_autoptr(cellar_staging) staging = cellar_staging_open(folder, error);
    if (staging == NULL || !cellar_staging_write(staging, "placements/houses.csv", PLACEMENTS,
                                                 strlen(PLACEMENTS), error)) {
        return false;
    }

    g_autoptr(cellar_clay) house = cellar_clay_new();
    cellar_build_house(house, &cellar_house_styles[HOUSE_STYLE]);
    json_t *world = json_pack("{s:i, s:{}, s:[{s:s, s:[s]}]}", "version", 1, "assets", "layers",
                              "name", "world", "placements", "placements/*.csv");
    const bool written = cellar_assets_write_model(staging, house, "house",
                                                   json_object_get(world, "assets"), error) &&
                         cellar_staging_publish(staging, world, error);
    json_decref(world);
    *placements = HOUSES;
    return written;
}
