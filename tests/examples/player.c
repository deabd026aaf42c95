#include "tests/examples/player.h"

#include <glib.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

enum { WIDTH_PX = 480, HEIGHT_PX = 270, PATIENCE_S = 120, WAIT_MS = 20 };

/* It is never closed: unloading Mesa's driver strands what the driver's globals point to. */
static void open_window_once(void) {
    static window screen;
    if (screen.context != NULL) {
        return;
    }

    g_setenv("MESA_SHADER_CACHE_DISABLE", "true", TRUE);
    g_setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", TRUE);
    g_setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", TRUE);
#ifdef __SANITIZE_ADDRESS__
    __lsan_disable();
#endif
    if (!window_open(&screen, WIDTH_PX, HEIGHT_PX)) {
        g_error("no window: %s", SDL_GetError());
    }
#ifdef __SANITIZE_ADDRESS__
    __lsan_enable();
#endif
}

static cellar_stats tick(player *self) {
    window_read_controls(&self->keys);
    game_tick(&self->hamlet, &self->keys);

    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    g_assert_cmpint(cellar_world_stats(self->hamlet.world, &stats), ==, CELLAR_OK);
    g_assert_cmpuint(stats.failures, ==, 0);
    return stats;
}

static void tick_until(player *self, bool settled) {
    const gint64 deadline = g_get_monotonic_time() + PATIENCE_S * G_TIME_SPAN_SECOND;
    for (;;) {
        const cellar_stats stats = tick(self);
        const bool can_walk = self->hamlet.has_started && stats.play_ready;
        if (can_walk && (stats.settled || !settled)) {
            return;
        }
        if (g_get_monotonic_time() > deadline) {
            const double *feet = self->hamlet.walker.feet;
            g_error("stuck at (%g, %g, %g): started %d, play ready %d, settled %d", feet[0],
                    feet[1], feet[2], self->hamlet.has_started, stats.play_ready, stats.settled);
        }
        cellar_world_wait(self->hamlet.world, WAIT_MS);
    }
}

void player_step(player *self) {
    tick_until(self, false);
}

static void pass_time(player *self, double seconds) {
    for (int i = 0; i < seconds * TICKS_PER_S; i++) {
        player_step(self);
    }
}

void player_settle(player *self) {
    pass_time(self, 2);
    tick_until(self, true);
}

void player_open(player *self, const char *cooked_path, const char *save_path) {
    open_window_once();
    self->keys = (controls){0};
    if (!game_open(&self->hamlet, cooked_path, save_path, HEIGHT_PX)) {
        g_error("the game did not open: %s", SDL_GetError());
    }
    player_settle(self);
}

void player_set_key(SDL_Scancode key, bool down) {
    SDL_Event event = {.key = {.type = down ? SDL_KEYDOWN : SDL_KEYUP, .keysym.scancode = key}};
    g_assert_cmpint(SDL_PushEvent(&event), ==, 1);
}

void player_hold(player *self, SDL_Scancode key, double seconds) {
    player_set_key(key, true);
    pass_time(self, seconds);
    player_set_key(key, false);
}

void player_press(player *self, SDL_Scancode key) {
    player_hold(self, key, 1.0 / TICKS_PER_S);
    player_settle(self);
}

void player_go_to(player *self, double x, double z, double heading_degrees) {
    stance to = {.feet = {x, 0, z}, .heading_rad = heading_degrees * G_PI / 180};

    /* The exact height is known only once the game has been there. */
    cellar_world_ground(self->hamlet.world, x, z, &to.feet[1]);
    game_teleport(&self->hamlet, &to);
    player_step(self);
    g_assert_cmpint(cellar_world_ground(self->hamlet.world, x, z, &to.feet[1]), ==,
                    CELLAR_GROUND_EXACT);
    to.feet[1] += WALKER_RADIUS_M;
    game_teleport(&self->hamlet, &to);
    player_settle(self);
}

static void keep_picture(const uint8_t *pixels, const char *name) {
    const char *folder = g_getenv("CELLAR_TEST_PICTURES");
    if (folder == NULL) {
        return;
    }

    g_autoptr(GString) file = g_string_new(NULL);
    g_string_printf(file, "P6 %d %d 255\n", WIDTH_PX, HEIGHT_PX);
    for (int row = HEIGHT_PX - 1; row >= 0; row--) {
        g_string_append_len(file, (const char *)&pixels[3 * WIDTH_PX * row], 3 * WIDTH_PX);
    }
    g_autofree char *path = g_strdup_printf("%s/%s.ppm", folder, name);
    g_assert_true(g_file_set_contents(path, file->str, (gssize)file->len, NULL));
}

sight player_look(const player *self, const char *picture_name) {
    g_autofree uint8_t *pixels = g_malloc(3 * WIDTH_PX * HEIGHT_PX);
    game_draw(&self->hamlet, WIDTH_PX, HEIGHT_PX);
    glReadPixels(0, 0, WIDTH_PX, HEIGHT_PX, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    g_assert_cmphex(glGetError(), ==, GL_NO_ERROR);
    keep_picture(pixels, picture_name);

    sight seen = {0};
    for (int i = 0; i < WIDTH_PX * HEIGHT_PX; i++) {
        const double red = pixels[3 * i];
        const double green = pixels[3 * i + 1];
        const double blue = pixels[3 * i + 2];
        seen.roofs_px += red > 1.7 * green;
        seen.tower_px +=
            green > 145 && green > 1.3 * red && blue > 0.9 * green && blue < 1.03 * green;
        seen.cloak_px += blue > 1.65 * green;
        if (red > 170 && red < 1.45 * green && red > 1.25 * green && red > 1.9 * blue) {
            seen.crates_px++;
            seen.crates_x += (double)(i % WIDTH_PX) / WIDTH_PX;
        }
    }
    seen.crates_x /= MAX(seen.crates_px, 1);
    return seen;
}
