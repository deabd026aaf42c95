#include <string.h>

#include "cook/world/number.h"
#include "cook/world/table.h"
#include "tests/cook/world/reading.h"

static const char *const REQUIRED[] = {"name", "x", NULL};
static const char *const NUMBERS[] = {"x", NULL};

static cellar_table *open_bytes(const void *bytes, size_t size, cellar_report *report) {
    cellar_table_desc desc = {bytes, size, "t.csv", REQUIRED, NUMBERS};
    return cellar_table_open(&desc, report);
}

/* "name=x " for each row that has a number. */
static char *read_rows(const void *bytes, size_t size, cellar_report *report) {
    GString *rows = g_string_new(NULL);
    g_autoptr(cellar_table) table = open_bytes(bytes, size, report);
    while (table != NULL && cellar_table_next(table)) {
        double x = 0;
        if (cellar_table_number(table, cellar_table_find_column(table, "x"), &x)) {
            const char *name = cellar_table_text(table, cellar_table_find_column(table, "name"));
            char number[G_ASCII_DTOSTR_BUF_SIZE];
            g_ascii_formatd(number, sizeof number, "%.10g", x);
            g_string_append_printf(rows, "%s=%s ", name, number);
        }
    }
    return g_string_free(rows, FALSE);
}

static void assert_reads(const char *text, const char *wanted_rows, const char *wanted_error) {
    g_autoptr(cellar_report) report = cellar_report_new();
    g_autofree char *rows = read_rows(text, strlen(text), report);
    if (wanted_error == NULL) {
        test_assert_no_error(report);
    } else {
        test_assert_error(report, wanted_error);
    }
    g_assert_cmpstr(rows, ==, wanted_rows);
}

static void test_every_dialect_reads_the_same(void) {
    const char *const files[] = {
        "name,x\nZoë,1.5\nb,-2",
        "name;x\r\nZoë;1,5\r\nb;-2\r\n",
        "name\tx\rZoë\t1,5\rb\t-2\r",
        "name|x\nZoë|1.5\nb|-2\n",
        "sep=;\nname;x\nZoë;1.5\nb;-2\n",
        "A 5\" title, in 2 parts\n\n,\nname,x\n\nZoë,1.5\n , \nb,-2\n,,,\n",
        " X ,\u00A0NAME,,\n+15e-1 , Zoë\n\u22122.,b,,\n",
        "\"name\",\"x\"\n\"Zoë \",\"1,5\"\n\"b\",\"-2\"\n",
        "name,x\nZoë,1.5\n\uFEFFName,X\nb,-2\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        assert_reads(files[i], "Zoë=1.5 b=-2 ", NULL);
    }
}

static void test_the_dialect_is_enough_to_save_the_file_again(void) {
    const char *text = "name;x\r\nZoë €;1,5\r\n";
    for (int i = 0; i < 7; i++) {
        cellar_text_form form = {(cellar_encoding)(i / 2), i % 2 == 1};
        g_autoptr(GBytes) file = cellar_text_encode(text, strlen(text), form, NULL);
        g_autoptr(cellar_report) report = cellar_report_new();
        g_autoptr(cellar_table) table =
            open_bytes(g_bytes_get_data(file, NULL), g_bytes_get_size(file), report);

        g_assert_true(cellar_table_next(table));
        cellar_table_span span = cellar_table_row_span(table);
        const char *source = g_bytes_get_data(cellar_table_source(table), NULL);
        g_assert_cmpmem(source + span.offset, span.size, "Zoë €;1,5", strlen("Zoë €;1,5"));

        cellar_table_dialect dialect = cellar_table_find_dialect(table);
        g_assert_cmpint(dialect.form.encoding, ==, form.encoding);
        g_assert_cmpint(dialect.form.byte_order_mark, ==, form.byte_order_mark);
        g_assert_cmpint(dialect.separator, ==, ';');
        g_assert_cmpstr(dialect.line_end, ==, "\r\n");
        g_assert_true(dialect.decimal_comma);
    }
}

static void test_a_mark_is_believed_only_when_the_file_settles_it(void) {
    assert_reads("name,x\na,1.234\n", "a=1.234 ", NULL);
    assert_reads("name;x\na;1,234\n", "a=1.234 ", NULL);
    assert_reads("name;x\na;1.234\nb;0.5\n", "a=1.234 b=0.5 ", NULL);
    assert_reads("name\tx\na\t1,234\nb\t0,5\n", "a=1.234 b=0.5 ", NULL);
    assert_reads("name;x\na;1.234,5\nb;1 234,5\n", "a=1234.5 b=1234.5 ", NULL);
    assert_reads("name,x\na,\"1,234.5\"\nb,\"1,234,567\"\n", "a=1234.5 b=1234567 ", NULL);

    assert_reads("name,x\na,\"1,234\"\n", "", "t.csv:2: x is \"1,234\", whose mark");
    assert_reads("name;x\na;1.234\n", "", "t.csv:2: x is \"1.234\", whose mark");
    assert_reads("name;x\na;1.234\nb;0,5\n", "b=0.5 ", "t.csv:2: x is \"1.234\", whose mark");
}

static void test_faults_name_their_line_and_spare_other_rows(void) {
    assert_reads("name,x\n\"a\r\nb\",1\nc,nan\nd,2\n", "a\nb=1 d=2 ", "t.csv:4: x is \"nan\"");
    assert_reads("name,x\na,1,5\nb,2\n", "b=2 ", "t.csv:2: the row has 3 cells");
    assert_reads("name,x\n5\" nail,1\nb,2\n", "b=2 ", "t.csv:2: a quotation mark is out of");
    assert_reads("name,x\na,1\n\"b,2\nc,3\n", "a=1 ", "t.csv:3: a quotation mark is never");
    assert_reads("name,x\na\n", "", "t.csv:2: x is empty");
    assert_reads("name,x\na,1e999\n", "", "too large");
    assert_reads("name,x\na,0x10\nb,1e\nc,-\nd,1 2\ne,1.2.3\nf,3m\n", "", "t.csv:7");
    assert_reads("7,1\nname,x\na,1\n", "a=1 ", "t.csv:1: this row is above the header");
}

static void test_a_file_without_a_table_is_refused(void) {
    assert_reads("", "", "t.csv: the file is empty");
    assert_reads("a,1\n", "", "start it with the line \"name,x\"");
    assert_reads("title\nnmae;x\n", "", "t.csv:2: the header has no column \"name\"; if \"nmae\"");
    assert_reads("name,x,X\n", "", "two columns \"x\"");
    assert_reads("PK\x03\x04", "", "export it as CSV");
    assert_reads("name,x\nZoë,1\nZo\xEB,2\n", "", "t.csv:3: the file is UTF-8 up to here");
}

static void test_numbers_are_rounded_correctly(void) {
    for (int i = 0; i < 20000; i++) {
        g_autofree char *format = g_strdup_printf("%%.%df", g_test_rand_int_range(0, 14));
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(text, sizeof text, format, g_test_rand_double_range(-1e5, 1e5));
        double value = 0;
        g_assert_true(cellar_number_parse(text, '.', &value));
        g_assert_cmpfloat(value, ==, g_ascii_strtod(text, NULL));
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/table/dialects", test_every_dialect_reads_the_same);
    g_test_add_func("/table/saving", test_the_dialect_is_enough_to_save_the_file_again);
    g_test_add_func("/table/marks", test_a_mark_is_believed_only_when_the_file_settles_it);
    g_test_add_func("/table/faults", test_faults_name_their_line_and_spare_other_rows);
    g_test_add_func("/table/no-table", test_a_file_without_a_table_is_refused);
    g_test_add_func("/table/rounding", test_numbers_are_rounded_correctly);
    return g_test_run();
}
