/* libcellar, opened with no limit but memory. */
#ifndef CELLAR_TESTS_BENCH_PAGER_OPEN_WORLD_H
#define CELLAR_TESTS_BENCH_PAGER_OPEN_WORLD_H

#include <cellar.h>

#include <memory>
#include <stdexcept>
#include <string>

using world_pointer = std::unique_ptr<cellar_world, void (*)(cellar_world *)>;

template <typename sized> sized make_sized() {
    sized made{};
    made.size = sizeof(made);
    return made;
}

inline cellar_settings make_unlimited_settings() {
    constexpr uint64_t PLENTY = UINT64_C(1) << 40;
    auto settings = make_sized<cellar_settings>();
    settings.memory_bytes = PLENTY;
    settings.triangles = PLENTY;
    return settings;
}

inline world_pointer open_world(const std::string &cooked, const cellar_settings &settings,
                                const cellar_host &host) {
    auto desc = make_sized<cellar_world_desc>();
    desc.path = cooked.c_str();
    desc.settings = &settings;
    desc.host = &host;
    auto error = make_sized<cellar_error>();
    world_pointer world(cellar_world_open(&desc, &error), cellar_world_close);
    if (!world) {
        throw std::runtime_error(error.message);
    }
    return world;
}

/* The peer has no entities, so this viewer's range is next to nothing. */
inline cellar_viewer_id add_onlooker(cellar_world *world) {
    auto desc = make_sized<cellar_viewer_desc>();
    desc.range_m = 0.001;
    return cellar_viewer_add(world, &desc);
}

inline cellar_stats read_stats(const cellar_world *world) {
    auto stats = make_sized<cellar_stats>();
    cellar_world_stats(world, &stats);
    if (stats.failures > 0) {
        throw std::runtime_error("a load failed; `cellar verify` shows whether a file is damaged");
    }
    return stats;
}

#endif
