/* The manual and --help name the same commands and options. */
#include "tests/manual/pages.h"
#include "tests/support/support.h"

#include <stdbool.h>
#include <string.h>

static const char OPTION[] = "(?<![\\w-])(--?[a-z][a-z-]*)";

/* From each command's name to its --help, which is empty if its program was not built. */
static GHashTable *helps;

static void read_helps(void) {
    if (helps != NULL) {
        return;
    }
    helps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) commands = test_find_all("^  ([a-z]+)  +[A-Z]", test_cellar("--help", NULL).out);
    for (char **command = commands; *command != NULL; command++) {
        const test_run run = test_cellar(*command, "--help", NULL);
        g_assert_true(run.status == 0 || strstr(run.err, "it is not installed") != NULL);
        g_hash_table_insert(helps, g_strdup(*command), g_strdup(run.out));
    }
    g_assert_true(g_hash_table_contains(helps, "cook"));
}

static bool takes(const char *help, const char *option) {
    g_autofree char *pattern = g_strdup_printf("^  (-., )?%s[,= ]", option);
    return help[0] == '\0' || g_regex_match_simple(pattern, help, G_REGEX_MULTILINE, 0);
}

static bool any_command_takes(const char *option) {
    g_autoptr(GList) texts = g_hash_table_get_values(helps);
    for (const GList *help = texts; help != NULL; help = help->next) {
        if (takes(help->data, option)) {
            return true;
        }
    }
    return false;
}

/* `line` is what follows "cellar ". */
static void check_command_line(const char *place, const char *line, GString *faults) {
    g_autofree char *command = g_strndup(line, strcspn(line, " "));
    const char *help = g_hash_table_lookup(helps, command);
    if (help == NULL) {
        g_string_append_printf(faults, "%s: no command %s; ", place, command);
        return;
    }

    /* What is in quotes is for another program. */
    g_autofree char *unquoted = test_replace_all("\"[^\"]*\"", line, "");
    g_auto(GStrv) options = test_find_all(OPTION, unquoted);
    for (char **option = options; *option != NULL; option++) {
        if (!takes(help, *option)) {
            g_string_append_printf(faults, "%s: %s takes no %s; ", place, command, *option);
        }
    }
}

static void check_text(const char *place, const char *text, GString *faults) {
    g_auto(GStrv) lines = test_find_all("(?:^ *|`|&& )cellar ([a-z][^`#|&\n]*)", text);
    for (char **line = lines; *line != NULL; line++) {
        check_command_line(place, *line, faults);
    }

    g_auto(GStrv) options = test_find_all("`(--[a-z-]+)", text);
    for (char **option = options; *option != NULL; option++) {
        if (!any_command_takes(*option)) {
            g_string_append_printf(faults, "%s: no command takes %s; ", place, *option);
        }
    }
}

static void test_a_wrong_command_or_option_is_noticed(void) {
    read_helps();
    g_autoptr(GString) faults = g_string_new(NULL);
    check_text("x", "Run `cellar swim`, or:\ncellar fly a --memory 1M --watch  # --no\n", faults);
    g_assert_cmpstr(faults->str, ==, "x: no command swim; x: fly takes no --watch; ");
}

static void test_what_the_pages_name_exists(void) {
    read_helps();
    g_auto(GStrv) pages = test_pages_list();
    g_autoptr(GString) faults = g_string_new(NULL);
    for (char **page = pages; *page != NULL; page++) {
        g_autofree char *text = test_page_read(*page);
        check_text(*page, text, faults);
    }
    g_assert_cmpstr(faults->str, ==, "");
}

static char *find_section(const char *reference, const char *heading) {
    g_autofree char *pattern = g_strdup_printf("(?s)^## %s\n(.*?)(?=^## |\\z)", heading);
    g_auto(GStrv) found = test_find_all(pattern, reference);
    g_assert_cmpuint(g_strv_length(found), ==, 1);
    return g_strdup(found[0]);
}

/* The first cells of the tables in a command's section, and in those whose options it shares. */
static GStrv list_documented_options(const char *reference, const char *command) {
    g_autofree char *heading = g_strdup_printf("`cellar %s`", command);
    g_autofree char *own = find_section(reference, heading);
    g_autofree char *streaming = find_section(reference, "Streaming options");
    g_autofree char *flying = find_section(reference, "`cellar fly`");
    g_autofree char *text = g_strconcat(own, strstr(own, "(#streaming-options)") ? streaming : "",
                                        strstr(own, "(#cellar-fly)") ? flying : "", NULL);

    g_auto(GStrv) cells = test_find_all("^\\| (`-.*?) \\| ", text);
    g_autofree char *joined = g_strjoinv(" ", cells);
    return test_find_all("`(--?[a-z][a-z-]*)", joined);
}

static void compare_with_reference(const char *reference, const char *command, const char *help,
                                   GString *faults) {
    g_auto(GStrv) documented = list_documented_options(reference, command);
    for (char **option = documented; *option != NULL; option++) {
        if (!takes(help, *option)) {
            g_string_append_printf(faults, "%s takes no %s; ", command, *option);
        }
    }

    g_auto(GStrv) real = test_find_all("^  (?:-[^h], )?(--[a-z-]+)", help);
    for (char **option = real; *option != NULL; option++) {
        if (!g_strv_contains((const char *const *)documented, *option)) {
            g_string_append_printf(faults, "%s %s is not in docs/commands.md; ", command, *option);
        }
    }
}

static void test_the_reference_has_every_option(void) {
    read_helps();
    g_autofree char *reference = test_page_read("docs/commands.md");
    g_autoptr(GString) faults = g_string_new(NULL);
    g_autoptr(GList) commands = g_hash_table_get_keys(helps);
    for (const GList *command = commands; command != NULL; command = command->next) {
        compare_with_reference(reference, command->data, g_hash_table_lookup(helps, command->data),
                               faults);
    }
    g_assert_cmpstr(faults->str, ==, "");
}

static void test_every_help_has_a_true_example(void) {
    read_helps();
    g_autoptr(GString) faults = g_string_new(NULL);
    g_autoptr(GList) commands = g_hash_table_get_keys(helps);
    for (const GList *command = commands; command != NULL; command = command->next) {
        const char *name = command->data;
        const char *help = g_hash_table_lookup(helps, name);
        g_autofree char *opening = g_strdup_printf("\nExample:\n  cellar %s ", name);
        if (help[0] != '\0') {
            test_assert_contains(help, opening);
            check_text(name, help, faults);
        }
    }
    g_assert_cmpstr(faults->str, ==, "");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/manual/a-wrong-command-or-option-is-noticed",
                    test_a_wrong_command_or_option_is_noticed);
    g_test_add_func("/manual/what-the-pages-name-exists", test_what_the_pages_name_exists);
    g_test_add_func("/manual/the-reference-has-every-option", test_the_reference_has_every_option);
    g_test_add_func("/manual/every-help-has-a-true-example", test_every_help_has_a_true_example);
    return g_test_run();
}
