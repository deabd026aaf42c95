/* Hamlet: a small game on libcellar, SDL2, OpenGL and ODE. README.md says how to play it. */
#include <stdio.h>

#include "game.h"

enum { WIDTH_PX = 1280, HEIGHT_PX = 720 };

/* After a longer pause the game does not try to catch up. */
static const double MAX_OWED_S = 0.25;

static double now_s(void) {
    return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

static void log_alerts(cellar_world *world) {
    cellar_alert alert = CELLAR_EMPTY(cellar_alert);
    while (cellar_world_next_alert(world, &alert)) {
        SDL_Log("%s: %s", cellar_alert_name(alert.kind), alert.message);
    }
}

static void play(game *hamlet, SDL_Window *frame) {
    controls keys = {0};
    double played_s = now_s();
    while (!keys.closed) {
        const double due_s = now_s();
        played_s = SDL_max(played_s, due_s - MAX_OWED_S);
        while (played_s < due_s) {
            window_read_controls(&keys);
            game_tick(hamlet, &keys);
            played_s += 1.0 / TICKS_PER_S;
        }
        log_alerts(hamlet->world);

        int width_px = 0;
        int height_px = 0;
        SDL_GL_GetDrawableSize(frame, &width_px, &height_px);
        game_draw(hamlet, width_px, height_px);
        SDL_GL_SwapWindow(frame);
    }
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3 || argv[1][0] == '-') {
        fprintf(stderr, "Usage: hamlet COOKED [SAVE]\n");
        return 2;
    }

    window screen;
    bool ok = window_open(&screen, WIDTH_PX, HEIGHT_PX);
    if (ok) {
        game hamlet;
        ok = game_open(&hamlet, argv[1], argc > 2 ? argv[2] : "hamlet.save", HEIGHT_PX);
        if (ok) {
            play(&hamlet, screen.frame);
        }
        game_close(&hamlet);
    }

    if (!ok) {
        fprintf(stderr, "hamlet: %s\n", SDL_GetError());
    }
    window_close(&screen);
    return ok ? 0 : 1;
}
