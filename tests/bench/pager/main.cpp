/* Takes one side of the comparison on one trip, in a process of its own, and prints what it
 * measured as JSON. tests/bench/pager.c runs it. */
#include "tests/bench/pager/paged_files.h"
#include "tests/bench/pager/streamer.h"

#include <algorithm>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <stdexcept>
#include <thread>
#include <vector>

namespace {

constexpr char USAGE[] = "usage: bench-pager convert COOKED FOLDER\n"
                         "       bench-pager TRIP EYES cellar COOKED MEMORY_BYTES\n"
                         "       bench-pager TRIP EYES osg ROOT_FILE THREADS\n"
                         "TRIP is teleport, rush, route or frugal; EYES has x y z a frame";

constexpr double FRAME_MS = 1000.0 / 60;
constexpr double PATIENCE_MS = 120e3;

/* Long enough for Cellar to forget the way by which the viewer came. */
constexpr double REST_S = 2;

double read_clock_ms(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

/* `field` is VmRSS: or VmHWM:. */
double read_memory_bytes(const std::string &field) {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != field) {
    }
    double kib = 0;
    if (!(status >> kib)) {
        throw std::runtime_error("/proc/self/status has no " + field);
    }
    return kib * 1024;
}

std::vector<point> read_eyes(const std::string &path) {
    std::ifstream file(path);
    std::vector<point> eyes;
    for (point eye{}; file >> eye[0] >> eye[1] >> eye[2];) {
        eyes.push_back(eye);
    }
    if (eyes.empty()) {
        throw std::runtime_error(path + " holds no positions");
    }
    return eyes;
}

class traveller {
  public:
    /* One that keeps time makes 60 frames a second; any other, a frame as soon as it is of use. */
    traveller(streamer &side, bool keeps_time) : side(side), keeps_time(keeps_time) {
    }

    std::vector<double> frames_ms; /* The main thread's processor time in each. */
    cut_summary cuts;              /* Summed over the stops. */

    bool step(const point &eye, bool teleported) {
        frame_start_ms = read_clock_ms(CLOCK_MONOTONIC);
        now_s += FRAME_MS / 1000;
        const double start_ms = read_clock_ms(CLOCK_THREAD_CPUTIME_ID);
        const bool is_full = side.frame(eye, now_s, teleported);
        frames_ms.push_back(read_clock_ms(CLOCK_THREAD_CPUTIME_ID) - start_ms);
        return is_full;
    }

    void end_frame() {
        const double left_ms = frame_start_ms + FRAME_MS - read_clock_ms(CLOCK_MONOTONIC);
        if (keeps_time) {
            std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(left_ms));
        } else {
            side.wait(std::max(left_ms, 0.0));
        }
    }

    void reach_full_detail(const point &eye, bool teleported) {
        const double end_ms = read_clock_ms(CLOCK_MONOTONIC) + PATIENCE_MS;
        for (bool is_full = step(eye, teleported); !is_full; is_full = step(eye, false)) {
            if (frame_start_ms > end_ms) {
                throw std::runtime_error("full detail was not reached in two minutes");
            }
            end_frame();
        }
    }

    void stop(const point &eye) {
        step(eye, false);
        now_s += REST_S;
        reach_full_detail(eye, false);
        const cut_summary cut = side.summarise_cut();
        cuts.name_sum += cut.name_sum;
        cuts.triangles += cut.triangles;
    }

  private:
    streamer &side;
    bool keeps_time;
    double now_s = 0;
    double frame_start_ms = 0;
};

/* Opens at the route's end and teleports to its start; on the trips `route` and `frugal`, then
 * flies it. */
void travel(streamer &side, const std::string &trip, const std::vector<point> &eyes) {
    traveller viewer(side, trip == "teleport");
    /* So that these pages count as idle memory. */
    viewer.frames_ms.resize(eyes.size());
    viewer.frames_ms.clear();
    const double idle_bytes = read_memory_bytes("VmRSS:");

    const double open_start_ms = read_clock_ms(CLOCK_MONOTONIC);
    side.open();
    viewer.reach_full_detail(eyes.back(), false);
    const double open_ms = read_clock_ms(CLOCK_MONOTONIC) - open_start_ms;
    viewer.stop(eyes.back());

    const double start_ms = read_clock_ms(CLOCK_MONOTONIC);
    const double cpu_start_ms = read_clock_ms(CLOCK_PROCESS_CPUTIME_ID);
    viewer.frames_ms.clear();
    viewer.reach_full_detail(eyes.front(), true);
    const double teleport_ms = read_clock_ms(CLOCK_MONOTONIC) - start_ms;
    const double teleport_cpu_ms = read_clock_ms(CLOCK_PROCESS_CPUTIME_ID) - cpu_start_ms;
    viewer.stop(eyes.front());

    if (trip == "route" || trip == "frugal") {
        viewer.frames_ms.clear();
        for (const point &eye : eyes) {
            viewer.step(eye, false);
            viewer.end_frame();
        }
        viewer.stop(eyes.back());
    }

    std::vector<double> &frames_ms = viewer.frames_ms;
    std::sort(frames_ms.begin(), frames_ms.end());
    std::printf("{\"open_ms\": %f, \"teleport_ms\": %f, \"teleport_cpu_ms\": %f, \"p99_ms\": %f, "
                "\"peak_bytes\": %.0f, \"triangles\": %" PRIu64 ", \"cuts\": \"%" PRIx64 "\"}\n",
                open_ms, teleport_ms, teleport_cpu_ms, frames_ms[frames_ms.size() * 99 / 100],
                read_memory_bytes("VmHWM:") - idle_bytes, viewer.cuts.triangles,
                viewer.cuts.name_sum);
}

void run(const std::vector<std::string> &words) {
    if (words.size() == 3 && words[0] == "convert") {
        write_paged_files(words[1], words[2]);
        return;
    }
    if (words.size() != 5 || (words[2] != "cellar" && words[2] != "osg")) {
        throw std::runtime_error(USAGE);
    }
    const std::string &trip = words[0];
    const std::unique_ptr<streamer> side =
        words[2] == "cellar" ? make_cellar_streamer(words[3], std::stoull(words[4]))
                             : make_osg_streamer(words[3], std::stoul(words[4]), trip == "frugal");
    travel(*side, trip, read_eyes(words[1]));
}

} // namespace

int main(int argc, char **argv) {
    try {
        run({argv + 1, argv + argc});
    } catch (const std::exception &error) {
        std::fprintf(stderr, "bench-pager: %s\n", error.what());
        return 1;
    }
    return 0;
}
