#include "cook/steps/inputs.h"

#include "cook/import/paths.h"
#include "cook/world/pattern.h"

#include <string.h>

struct cellar_inputs {
    GMutex lock; /* Guards the rest. */
    GPtrArray *all;
    GHashTable *file_paths; /* Borrowed from `all`. */
    GHashTable *listings;
    bool are_doubted;
};

static void free_input(gpointer data) {
    cellar_input *input = data;
    g_free(input->path);
    g_free(input->pattern);
    g_free(input);
}

cellar_inputs *cellar_inputs_new(void) {
    cellar_inputs *inputs = g_new0(cellar_inputs, 1);
    g_mutex_init(&inputs->lock);
    inputs->all = g_ptr_array_new_with_free_func(free_input);
    inputs->file_paths = g_hash_table_new(g_str_hash, g_str_equal);
    inputs->listings = cellar_import_path_listings_new();
    return inputs;
}

void cellar_inputs_free(cellar_inputs *inputs) {
    g_hash_table_unref(inputs->listings);
    g_hash_table_unref(inputs->file_paths);
    g_ptr_array_unref(inputs->all);
    g_mutex_clear(&inputs->lock);
    g_free(inputs);
}

void cellar_inputs_clear(cellar_inputs *inputs) {
    g_hash_table_remove_all(inputs->listings);
    g_hash_table_remove_all(inputs->file_paths);
    g_ptr_array_set_size(inputs->all, 0);
    inputs->are_doubted = false;
}

static cellar_stamp stamp_in_any_case(const char *path, GHashTable *listings) {
    const cellar_stamp exact = cellar_stamp_of(path);
    if (cellar_stamp_exists(&exact)) {
        return exact;
    }
    g_autofree char *match = cellar_import_path_match(listings, path);
    return match != NULL ? cellar_stamp_of(match) : exact;
}

/* Not made canonical: past a link, only the system knows where ".." leads. */
static char *make_absolute(const char *path) {
    if (g_path_is_absolute(path)) {
        return g_strdup(path);
    }
    g_autofree char *folder = g_get_current_dir();
    return g_build_filename(folder, path, NULL);
}

void cellar_inputs_add_file(cellar_inputs *inputs, const char *path) {
    if (inputs == NULL) {
        return;
    }
    g_autofree char *absolute = make_absolute(path);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&inputs->lock);
    if (g_hash_table_contains(inputs->file_paths, absolute)) {
        return;
    }

    const int64_t now_us = g_get_real_time();
    cellar_input *input = g_new0(cellar_input, 1);
    input->path = g_steal_pointer(&absolute);
    input->stamp = stamp_in_any_case(input->path, inputs->listings);
    /* With fine times, the quiet that a watch awaits before it cooks has outlasted their tick. */
    input->is_racy =
        cellar_stamp_is_coarse(&input->stamp) && !cellar_stamp_is_settled(&input->stamp, now_us);
    g_ptr_array_add(inputs->all, input);
    g_hash_table_add(inputs->file_paths, input->path);
}

static void add_named_file(cellar_inputs *inputs, const cellar_source_world *world,
                           cellar_source_file file) {
    if (file.path == NULL) {
        return;
    }
    cellar_inputs_add_file(inputs, file.path);
    if (world->single_file) {
        return;
    }

    /* A file spelled as the world spells it would take the place of one that is spelled otherwise.
     */
    g_autofree char *as_written = g_canonicalize_filename(file.name, world->folder);
    cellar_inputs_add_file(inputs, as_written);
    g_autofree char *respelled = cellar_pattern_respell(as_written);
    if (strcmp(respelled, file.path) != 0) {
        cellar_inputs_doubt(inputs);
    }
}

static void add_pattern(cellar_inputs *inputs, const char *folder,
                        const cellar_source_pattern *pattern) {
    cellar_input *input = g_new0(cellar_input, 1);
    input->path = g_strdup(folder);
    input->pattern = g_strdup(pattern->text);
    input->matches = pattern->matches;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&inputs->lock);
    g_ptr_array_add(inputs->all, input);
}

void cellar_inputs_add_world(cellar_inputs *inputs, const cellar_source_world *world) {
    if (inputs == NULL) {
        return;
    }
    for (uint32_t i = 0; i < world->pattern_count; i++) {
        add_pattern(inputs, world->folder, &world->patterns[i]);
    }
    for (uint32_t i = 0; i < world->layer_count; i++) {
        for (uint32_t k = 0; k < world->layers[i].file_count; k++) {
            cellar_inputs_add_file(inputs, world->layers[i].files[k].path);
        }
    }
    for (uint32_t i = 0; i < world->asset_count; i++) {
        add_named_file(inputs, world, world->assets[i].file);
        add_named_file(inputs, world, world->assets[i].collision_file);
    }
    if (world->terrain != NULL) {
        add_named_file(inputs, world, world->terrain->heightmap);
        add_named_file(inputs, world, world->terrain->colormap);
    }
}

void cellar_inputs_doubt(cellar_inputs *inputs) {
    if (inputs != NULL) {
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&inputs->lock);
        inputs->are_doubted = true;
    }
}

bool cellar_inputs_are_doubted(cellar_inputs *inputs) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&inputs->lock);
    return inputs->are_doubted;
}

const cellar_input *cellar_inputs_at(cellar_inputs *inputs, size_t index) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&inputs->lock);
    return index < inputs->all->len ? inputs->all->pdata[index] : NULL;
}

bool cellar_input_is_outdated(const cellar_input *input, GHashTable *listings) {
    const cellar_stamp stamp = stamp_in_any_case(input->path, listings);
    if (!cellar_stamp_equal(&stamp, &input->stamp)) {
        return true;
    }
    /* Only reading it can tell, and once it has settled one more reading is enough. */
    return input->is_racy && cellar_stamp_is_settled(&stamp, g_get_real_time());
}
