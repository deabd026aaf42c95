/* The ways in which programs save files, against a real `cellar cook --watch`. */
#include "tests/cook/whole/watching.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

/* Several times the quiet that a watch awaits, and far less than it grants an open file. */
enum { SILENCE_MS = 250 };

static const char ONE_ROW[] = "asset,x,y,z\nbox,5,0,5\n";

typedef struct scene {
    const char *world;
    const char *output;
    test_watch watch;
    const char *digest; /* Of the last good generation. */
} scene;

static const json_t *expect_generation(scene *self) {
    const json_t *line = test_watch_next(&self->watch);
    g_assert_true(test_is_true(line, "ok"));
    self->digest = test_digest(self->output);
    return line;
}

static const json_t *expect_change(scene *self) {
    const char *before = self->digest;
    const json_t *line = expect_generation(self);
    g_assert_cmpstr(self->digest, !=, before);
    return line;
}

/* A test that is held up between two steps of one save may see a cook for each. */
static void expect_placements(scene *self, int count) {
    const json_t *line = NULL;
    do {
        line = test_watch_next(&self->watch);
    } while (!test_is_true(line, "ok") || test_number(line, "placements") != count);
    self->digest = test_digest(self->output);
}

static void expect_error(scene *self, const char *part) {
    const json_t *line = test_watch_next(&self->watch);
    g_assert_false(test_is_true(line, "ok"));
    g_assert_false(test_is_true(line, "written"));
    test_assert_contains(json_string_value(json_array_get(json_object_get(line, "errors"), 0)),
                         part);
    g_assert_cmpstr(test_digest(self->output), ==, self->digest);
}

static void expect_silence(scene *self) {
    g_assert_null(test_watch_poll(&self->watch, SILENCE_MS));
}

static scene start_in(const char *world) {
    scene self = {.world = world, .output = test_path(test_folder(), "out")};
    self.watch = test_watch_start("/", world, self.output, test_folder());
    const json_t *first = expect_generation(&self);
    g_assert_true(json_is_null(json_object_get(first, "since_save_ms")));
    return self;
}

static void finish(scene *self) {
    test_watch_stop(&self->watch, SIGTERM);
    g_assert_cmpstr(test_digest(self->output), ==, test_digest(test_cook(self->world)));
}

static void move(const char *folder, const char *from, const char *to) {
    g_assert_cmpint(g_rename(test_path(folder, from), test_path(folder, to)), ==, 0);
}

static void erase(const char *folder, const char *name) {
    const char *arguments[] = {"rm", "-r", test_path(folder, name), NULL};
    g_autoptr(GSubprocess) process = g_subprocess_newv(arguments, G_SUBPROCESS_FLAGS_NONE, NULL);
    g_assert_true(g_subprocess_wait_check(process, NULL, NULL));
}

/* The watch is stopped meanwhile, or on a busy machine it could write into what is being erased. */
static void erase_unseen(const scene *self, const char *folder) {
    g_subprocess_send_signal(self->watch.process, SIGSTOP);
    erase(folder, NULL);
    g_subprocess_send_signal(self->watch.process, SIGCONT);
}

static void write_text(int fd, const char *text) {
    g_assert_cmpint(write(fd, text, strlen(text)), ==, strlen(text));
}

static void test_every_kind_of_source_is_followed(void) {
    scene self = start_in(test_write_estate());
    test_write_fin_buffer(self.world, 3);
    const json_t *line = expect_change(&self);
    g_assert_cmpfloat(test_number(line, "since_save_ms"), >=, 45);
    const json_t *changed = json_object_get(line, "changed");
    g_assert_cmpuint(json_array_size(changed), ==, 1);
    test_assert_contains(json_string_value(json_array_get(changed, 0)), "/models/fin.bin");

    test_write_sign_material(self.world, 0.9);
    expect_change(&self);
    test_write_paint(self.world, "models/paint.tga", 20);
    expect_change(&self);
    test_write_box(self.world, "box.glb", 3, 3, 3);
    expect_change(&self);
    test_write_ground(self.world, 70, 70);
    expect_change(&self);
    test_write(self.world, "song.ogg", "tra la", -1);
    expect_change(&self);
    test_write_estate_json(self.world, 128, 2);
    expect_change(&self);
    test_write(self.world, "places/a.csv", ONE_ROW, -1);
    expect_change(&self);
    finish(&self);
}

static void test_files_appear_and_vanish_under_a_pattern(void) {
    scene self = start_in(test_write_estate());
    test_write(self.world, "places/.a.csv.swp", "an editor's", -1);
    test_write(self.world, "places/empty/notes.txt", "nobody's", -1);
    expect_silence(&self);

    test_write(self.world, "places/empty/B.CSV", ONE_ROW, -1);
    expect_placements(&self, 5);
    test_write(self.world, "places/new/deep/c.csv", ONE_ROW, -1);
    expect_placements(&self, 6);
    erase(self.world, "places/empty");
    expect_placements(&self, 5);
    finish(&self);
}

static void test_files_that_were_looked_for_are_followed(void) {
    const char *world = test_write_estate();
    erase(world, "models/paint.tga");
    scene self = start_in(world);

    test_write_paint(world, "models/Textures/PAINT.tga", 10);
    const json_t *line = expect_change(&self);
    g_assert_cmpuint(json_array_size(json_object_get(line, "warnings")), ==, 0);
    test_write_paint(world, "models/paint.tga", 90);
    expect_change(&self);

    move(world, "box.glb", "box.old");
    expect_error(&self, "box.glb");
    move(world, "box.old", "BOX.glb");
    expect_generation(&self);
    test_write_box(world, "box.glb", 7, 7, 7);
    expect_change(&self);
    finish(&self);
}

static void test_links_and_their_targets_are_followed(void) {
    const char *world = test_write_estate();
    const char *elsewhere = test_folder();
    erase(world, "song.ogg");
    test_write(elsewhere, "one/song.ogg", "one", -1);
    test_write(elsewhere, "two/song.ogg", "two", -1);
    g_assert_cmpint(symlink("one", test_path(elsewhere, "latest")), ==, 0);
    g_assert_cmpint(symlink(test_path(elsewhere, "latest/song.ogg"), test_path(world, "song.ogg")),
                    ==, 0);
    g_assert_cmpint(symlink(test_path(elsewhere, "b"), test_path(world, "places/b.csv")), ==, 0);
    g_assert_cmpint(symlink("circle.csv", test_path(world, "places/circle.csv")), ==, 0);
    scene self = start_in(world);

    test_write(elsewhere, "one/song.ogg", "one again", -1);
    expect_change(&self);
    g_assert_cmpint(symlink("two", test_path(elsewhere, "next")), ==, 0);
    move(elsewhere, "next", "latest");
    expect_change(&self);
    test_write(elsewhere, "b", ONE_ROW, -1);
    expect_placements(&self, 5);
    finish(&self);
}

static void test_a_broken_save_keeps_the_world_until_a_good_one(void) {
    scene self = start_in(test_write_estate());
    test_write(self.world, "world.json", "{\"assets\": ", -1);
    expect_error(&self, "world.json");
    test_write_estate_json(self.world, 128, 1);
    expect_generation(&self);

    test_write(self.world, "models/fin.bin", "short", -1);
    expect_error(&self, "fin");
    expect_silence(&self);
    test_write_fin_buffer(self.world, 5);
    expect_change(&self);

    test_write(self.world, "models/paint.tga", "short", -1);
    expect_error(&self, "paint.tga");
    test_write_paint(self.world, "models/paint.tga", 7);
    expect_change(&self);

    test_write(self.world, "places/a.csv", "asset,x,y,z\nbocks,0,0,0\n", -1);
    expect_error(&self, "a.csv:2");
    test_write(self.world, "places/a.csv", ONE_ROW, -1);
    expect_change(&self);
    finish(&self);
}

static void test_a_file_is_not_cooked_while_it_is_written(void) {
    scene self = start_in(test_write_estate());
    const int fd = open(test_path(self.world, "places/a.csv"), O_WRONLY | O_TRUNC | O_CLOEXEC);
    write_text(fd, ONE_ROW);
    expect_silence(&self);
    write_text(fd, "box,6,0,6\n");
    close(fd);
    g_assert_cmpfloat(test_number(expect_change(&self), "placements"), ==, 2);

    const int kept_open =
        open(test_path(self.world, "places/b.csv"), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    expect_silence(&self);
    write_text(kept_open, ONE_ROW);
    expect_placements(&self, 3);
    close(kept_open);
    finish(&self);
}

static void test_bytes_decide_and_not_size_or_time(void) {
    scene self = start_in(test_write_estate());
    const char *song = test_path(self.world, "song.ogg");
    const char *digest = self.digest;
    g_assert_cmpint(g_utime(song, NULL), ==, 0);
    expect_generation(&self);
    g_assert_cmpstr(self.digest, ==, digest);

    const int fd = open(song, O_WRONLY | O_CLOEXEC);
    struct stat before;
    g_assert_cmpint(fstat(fd, &before), ==, 0);
    write_text(fd, "LA");
    g_assert_cmpint(futimens(fd, (struct timespec[]){before.st_atim, before.st_mtim}), ==, 0);
    close(fd);
    expect_change(&self);
    finish(&self);
}

/* As git does it: each file is unlinked and made anew, and so is a folder that became empty. */
static void test_a_checkout_ends_in_the_new_world(void) {
    scene self = start_in(test_write_estate());
    erase(self.world, "places");
    erase(self.world, "box.glb");
    erase(self.world, "world.json");
    test_write_box(self.world, "box.glb", 2, 2, 2);
    test_write_estate_json(self.world, 64, 1);
    for (int i = 0; i < 20; i++) {
        g_autofree char *name = g_strdup_printf("places/%d/%d.csv", i % 4, i);
        test_write(self.world, name, ONE_ROW, -1);
    }
    expect_placements(&self, 20);

    test_write(self.world, "places/3/3.csv", "asset,x,y,z\n", -1);
    expect_placements(&self, 19);
    finish(&self);
}

static void test_folders_may_go_and_come_back(void) {
    scene self = start_in(test_write_estate());
    move(self.world, "models", "away");
    expect_error(&self, "models/");
    move(self.world, "away", "models");
    expect_generation(&self);

    g_autofree char *parent = g_path_get_dirname(self.world);
    move(parent, "estate", "away");
    expect_error(&self, "estate");
    erase(parent, "away");
    g_assert_cmpint(g_rename(test_write_estate(), self.world), ==, 0);
    expect_generation(&self);
    test_write_fin_buffer(self.world, 9);
    expect_change(&self);

    const char *digest = self.digest;
    erase_unseen(&self, self.output);
    expect_generation(&self);
    g_assert_cmpstr(self.digest, ==, digest);
    finish(&self);
}

static void test_a_watch_inside_its_world_does_not_feed_on_itself(void) {
    const char *world = test_write_estate();
    scene self = {.world = world, .output = test_path(world, "places/out")};
    self.watch = test_watch_start(world, ".", "places/out", "places/cache");
    expect_generation(&self);
    test_write(world, "places/a.csv", ONE_ROW, -1);
    expect_change(&self);
    expect_silence(&self);

    erase_unseen(&self, world);
    g_assert_false(test_is_true(test_watch_next(&self.watch), "ok"));
    g_assert_cmpint(g_rename(test_write_estate(), world), ==, 0);
    expect_placements(&self, 4);
    finish(&self);
}

static void test_one_model_is_watched_too(void) {
    const char *world = test_write_estate();
    /* What was damaged from the start is no broken save, and is cooked as it is without a watch. */
    test_write(world, "models/paint.tga", "short", -1);
    scene self = start_in(test_path(world, "models/sign.obj"));
    test_write_paint(world, "models/paint.tga", 1);
    expect_change(&self);
    finish(&self);
}

static void test_a_watch_ends_when_interrupted_or_unheard(void) {
    const char *world = test_write_estate();
    scene interrupted = start_in(world);
    test_watch_stop(&interrupted.watch, SIGINT);

    scene unheard = start_in(world);
    g_assert_true(g_input_stream_close(G_INPUT_STREAM(unheard.watch.lines), NULL, NULL));
    test_watch_stop(&unheard.watch, 0);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/saves/kinds", test_every_kind_of_source_is_followed);
    g_test_add_func("/saves/patterns", test_files_appear_and_vanish_under_a_pattern);
    g_test_add_func("/saves/missing", test_files_that_were_looked_for_are_followed);
    g_test_add_func("/saves/links", test_links_and_their_targets_are_followed);
    g_test_add_func("/saves/broken", test_a_broken_save_keeps_the_world_until_a_good_one);
    g_test_add_func("/saves/half-written", test_a_file_is_not_cooked_while_it_is_written);
    g_test_add_func("/saves/times", test_bytes_decide_and_not_size_or_time);
    g_test_add_func("/saves/checkout", test_a_checkout_ends_in_the_new_world);
    g_test_add_func("/saves/folders", test_folders_may_go_and_come_back);
    g_test_add_func("/saves/inside", test_a_watch_inside_its_world_does_not_feed_on_itself);
    g_test_add_func("/saves/one-model", test_one_model_is_watched_too);
    g_test_add_func("/saves/ending", test_a_watch_ends_when_interrupted_or_unheard);
    return g_test_run();
}
