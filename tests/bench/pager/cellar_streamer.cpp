#include "tests/bench/pager/open_world.h"
#include "tests/bench/pager/streamer.h"

#include <algorithm>

namespace {

constexpr double UPDATE_BUDGET_MS = 1;

/* The handle is the mesh's triangles. A batch's own count leaves out the terrain's skirts. */
cellar_answer take_mesh(void *, const cellar_mesh_upload *mesh, cellar_handle *handle) {
    *handle = mesh->index_count / 3;
    return CELLAR_ANSWER_DONE;
}

class cellar_streamer : public streamer {
  public:
    cellar_streamer(std::string cooked, uint64_t memory_bytes)
        : cooked(std::move(cooked)), memory_bytes(memory_bytes) {
    }

    void open() override {
        cellar_settings settings = make_unlimited_settings();
        settings.pixel_error = PIXEL_ERROR;
        if (memory_bytes > 0) {
            settings.memory_bytes = memory_bytes;
        }
        auto host = make_sized<cellar_host>();
        host.upload_mesh = take_mesh;
        /* The peer's vertices stay in main memory too. */
        host.keep_bytes = true;
        world = open_world(cooked, settings, host);
        viewer = add_onlooker(world.get());
    }

    bool frame(const point &eye, double now_s, bool teleported) override {
        auto pose = make_sized<cellar_pose>();
        pose.flags = teleported ? CELLAR_POSE_TELEPORT : 0;
        std::copy(eye.begin(), eye.end(), pose.position);
        cellar_viewer_move(world.get(), viewer, &pose);
        cellar_world_update(world.get(), now_s, UPDATE_BUDGET_MS);
        const cellar_stats stats = read_stats(world.get());
        return stats.has_picture && !stats.coarse;
    }

    void wait(double timeout_ms) override {
        cellar_world_wait(world.get(), timeout_ms);
    }

    cut_summary summarise_cut() override {
        const cellar_draws *draws = cellar_world_draws(world.get());
        cut_summary cut;
        for (uint32_t i = 0; i < draws->cell_count; i++) {
            const auto *cell = CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i);
            auto info = make_sized<cellar_cell_info>();
            cellar_world_cell(world.get(), cell->id, &info);
            cut.name_sum += info.name_id;
            for (uint32_t k = 0; k < cell->batch_count; k++) {
                const auto *batch =
                    CELLAR_AT(cellar_draw_batch, cell->batches, cell->batch_stride, k);
                cut.triangles += batch->mesh * batch->instance_count;
            }
        }
        return cut;
    }

  private:
    std::string cooked;
    uint64_t memory_bytes;
    world_pointer world{nullptr, cellar_world_close};
    cellar_viewer_id viewer = 0;
};

} // namespace

std::unique_ptr<streamer> make_cellar_streamer(const std::string &cooked, uint64_t memory_bytes) {
    return std::make_unique<cellar_streamer>(cooked, memory_bytes);
}
