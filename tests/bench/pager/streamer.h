/* The two sides of the comparison, behind one face. Failures throw std::runtime_error. */
#ifndef CELLAR_TESTS_BENCH_PAGER_STREAMER_H
#define CELLAR_TESTS_BENCH_PAGER_STREAMER_H

#include <array>
#include <cstdint>
#include <memory>
#include <string>

using point = std::array<double, 3>;

constexpr double PIXEL_ERROR = 1;

/* What is drawn. */
struct cut_summary {
    uint64_t name_sum = 0; /* Of the cells' name ids, so that their order does not matter. */
    uint64_t triangles = 0;
};

class streamer {
  public:
    virtual ~streamer() = default;

    virtual void open() = 0;

    /* All that the main thread does for streaming in one frame. Returns whether every cell is now
     * drawn as finely as it should be. */
    virtual bool frame(const point &eye, double now_s, bool teleported) = 0;

    /* Until the other threads have nothing to do, or something for the next frame. */
    virtual void wait(double timeout_ms) = 0;

    virtual cut_summary summarise_cut() = 0;
};

/* A `memory_bytes` of 0 is no limit. */
std::unique_ptr<streamer> make_cellar_streamer(const std::string &cooked, uint64_t memory_bytes);

/* A `frugal` pager drops what it does not draw at once; any other keeps all that it has read. */
std::unique_ptr<streamer> make_osg_streamer(const std::string &root_file, unsigned thread_count,
                                            bool frugal);

#endif
