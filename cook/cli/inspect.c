#include "cook/cli/cli.h"
#include "cook/cli/commands.h"
#include "cook/inspect/describe.h"
#include "cook/inspect/labels.h"
#include "cook/world/report.h"
#include "runtime/sim/options.h"

enum { FIGURE_WIDTH = 13 };

typedef enum figure_unit { COUNT, BYTES, METRES, WORDS } figure_unit;

/* A field of the JSON, and how to show it. A list of them ends with a NULL key. */
typedef struct figure {
    const char *key;
    figure_unit unit;
} figure;

static const figure TOTALS[] = {
    {"cooker", WORDS},    {"cell_size", METRES}, {"cells", COUNT},        {"placements", COUNT},
    {"triangles", COUNT}, {"splats", COUNT},     {"materials", COUNT},    {"textures", COUNT},
    {"bytes", BYTES},     {"paks", COUNT},       {"largest_blob", BYTES}, {"min_memory", BYTES},
    {NULL, COUNT},
};
static const figure LEVELS[] = {
    {"level", COUNT}, {"cells", COUNT},  {"triangles", COUNT}, {"splats", COUNT},
    {"bytes", BYTES}, {"error", METRES}, {NULL, COUNT},
};
static const figure LAYERS[] = {
    {"stream", WORDS},    {"cells", COUNT},  {"levels", COUNT}, {"entities", COUNT},
    {"triangles", COUNT}, {"splats", COUNT}, {"name", WORDS},   {NULL, COUNT},
};
static const figure ASSETS[] = {
    {"kind", WORDS},   {"placements", COUNT}, {"triangles", COUNT}, {"splats", COUNT},
    {"shapes", COUNT}, {"bytes", BYTES},      {"name", WORDS},      {NULL, COUNT},
};
static const figure CELLS[] = {
    {"level", COUNT}, {"entities", COUNT}, {"triangles", COUNT}, {"splats", COUNT},
    {"bytes", BYTES}, {"error", METRES},   {"name", WORDS},      {NULL, COUNT},
};

static char *format_figure(const json_t *object, const figure *field) {
    const json_t *value = json_object_get(object, field->key);
    switch (field->unit) {
    case COUNT:
        return cellar_label_number((uint64_t)json_integer_value(value));
    case BYTES:
        return cellar_format_size((uint64_t)json_integer_value(value));
    case METRES:
        return g_strdup_printf("%.4g m", json_number_value(value));
    case WORDS:
        break;
    }
    return cellar_label_printable(json_string_value(value));
}

/* With a NULL row, the headings. A name comes last, since it may have any length. */
static void print_row(const json_t *row, const figure *columns) {
    for (const figure *column = columns; column->key != NULL; column++) {
        g_autofree char *text = row == NULL ? g_strdup(column->key) : format_figure(row, column);
        if (strcmp(column->key, "name") == 0) {
            printf("  %s", text);
        } else {
            printf(" %*s", FIGURE_WIDTH, text);
        }
    }
    printf("\n");
}

static void print_table(const char *title, const json_t *rows, const figure *columns) {
    if (json_array_size(rows) == 0) {
        return;
    }
    printf("\n%s\n", title);
    print_row(NULL, columns);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        print_row(json_array_get(rows, i), columns);
    }
}

static void print_text(const cellar_manifest *manifest, const json_t *world) {
    g_autofree char *name = cellar_label_printable(manifest->text + manifest->world->name);
    const bool is_provisional = json_is_true(json_object_get(world, "provisional"));
    printf("%s%s\n", name, is_provisional ? " (provisional: its far levels are not current)" : "");

    const cellar_bounds *box = &manifest->world->bounds;
    printf("  %-*s %.3f,%.3f,%.3f to %.3f,%.3f,%.3f\n", FIGURE_WIDTH, "bounds", box->min[0],
           box->min[1], box->min[2], box->max[0], box->max[1], box->max[2]);
    for (const figure *field = TOTALS; field->key != NULL; field++) {
        g_autofree char *label = g_strdelimit(g_strdup(field->key), "_", ' ');
        g_autofree char *text = format_figure(world, field);
        printf("  %-*s %s\n", FIGURE_WIDTH, label, text);
    }

    print_table("Levels: the cut that --level gives, and its cost in memory",
                json_object_get(world, "levels"), LEVELS);
    print_table("Layers", json_object_get(world, "layers"), LAYERS);
    print_table("Assets", json_object_get(world, "assets"), ASSETS);
    print_table("Cells", json_object_get(world, "cell_list"), CELLS);
}

/* Only the runtime knows what its own bookkeeping costs. */
static bool ask_min_memory(const char *folder, uint64_t *out, GError **error) {
    cellar_error failure = CELLAR_EMPTY(cellar_error);
    cellar_world *world = cellar_world_open(
        &CELLAR_WORLD_DESC(.path = folder, .memory_bytes = UINT64_MAX, .no_workers = true),
        &failure);
    if (world == NULL) {
        g_set_error_literal(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT, failure.message);
        return false;
    }
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world, &info);
    cellar_world_close(world);
    *out = info.min_memory_bytes;
    return true;
}

int cellar_command_inspect(int argc, char **argv) {
    gboolean each_cell = FALSE;
    gboolean json = FALSE;
    const GOptionEntry options[] = {
        {"cells", 0, 0, G_OPTION_ARG_NONE, &each_cell, "List every cell too", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Report as JSON", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const cellar_cli_usage usage = {
        .command = "inspect",
        .arguments = "COOKED",
        .summary = "Show a cooked world's size, levels, layers and assets.",
        .example = "cellar inspect valley.cooked --cells",
        .min_arguments = 1,
        .max_arguments = 1,
        .options = options,
    };
    if (!cellar_cli_parse(&usage, &argc, &argv)) {
        return CELLAR_EXIT_USAGE;
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(cellar_cooked) cooked = cellar_cooked_open_whole(argv[1], &error);
    uint64_t min_memory = 0;
    if (cooked == NULL || !ask_min_memory(argv[1], &min_memory, &error)) {
        return cellar_cli_fail(error, json);
    }

    json_t *world = cellar_describe_world(cooked);
    json_object_set_new(world, "min_memory", json_integer((json_int_t)min_memory));
    if (each_cell) {
        json_object_set_new(world, "cell_list", cellar_describe_cells(&cooked->manifest));
    }
    if (json) {
        cellar_cli_print_json(world);
    } else {
        print_text(&cooked->manifest, world);
        json_decref(world);
    }
    return CELLAR_EXIT_DONE;
}
