#include "cook/world/text.h"

#include <string.h>

/* How far to look for the zero bytes that betray UTF-16 without a mark. */
enum { SNIFFED_BYTES = 256 };

static const struct {
    const char *charset;
    const char *mark;
} ENCODINGS[] = {
    [CELLAR_ENCODING_UTF8] = {"UTF-8", "\xEF\xBB\xBF"},
    [CELLAR_ENCODING_UTF16_LE] = {"UTF-16LE", "\xFF\xFE"},
    [CELLAR_ENCODING_UTF16_BE] = {"UTF-16BE", "\xFE\xFF"},
    [CELLAR_ENCODING_WINDOWS_1252] = {"WINDOWS-1252", ""},
};

static bool starts_with(const char *bytes, size_t size, const char *prefix) {
    size_t length = strlen(prefix);
    return length > 0 && size >= length && memcmp(bytes, prefix, length) == 0;
}

static uint32_t line_at(const char *text, const char *place) {
    uint32_t line = 1;
    for (const char *next = text; next < place; next++) {
        line += *next == '\n';
    }
    return line;
}

static bool is_ascii(const char *text, const char *end) {
    for (; text < end; text++) {
        if ((guint8)*text >= 0x80) {
            return false;
        }
    }
    return true;
}

static cellar_text_form detect_unicode_form(const char *bytes, size_t size) {
    for (size_t encoding = 0; encoding < G_N_ELEMENTS(ENCODINGS); encoding++) {
        if (starts_with(bytes, size, ENCODINGS[encoding].mark)) {
            return (cellar_text_form){(cellar_encoding)encoding, true};
        }
    }

    size_t sniffed = MIN(size, SNIFFED_BYTES);
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < sniffed; i++) {
        zeros[i % 2] += bytes[i] == '\0';
    }
    if (zeros[1] > sniffed / 4 && zeros[0] < sniffed / 8) {
        return (cellar_text_form){CELLAR_ENCODING_UTF16_LE, false};
    }
    if (zeros[0] > sniffed / 4 && zeros[1] < sniffed / 8) {
        return (cellar_text_form){CELLAR_ENCODING_UTF16_BE, false};
    }
    return (cellar_text_form){CELLAR_ENCODING_UTF8, false};
}

static GBytes *convert_to_utf8(const char *bytes, size_t size, cellar_encoding encoding,
                               const char *name, cellar_report *report) {
    const char *charset = ENCODINGS[encoding].charset;
    gsize text_size = 0;
    g_autofree char *text =
        g_convert(bytes, (gssize)size, "UTF-8", charset, NULL, &text_size, NULL);
    if (text == NULL || memchr(text, '\0', text_size) != NULL) {
        cellar_report_error(report, name, 0, "this is neither UTF-8 nor %s text; save it as UTF-8",
                            charset);
        return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&text), text_size);
}

static GBytes *decode_bytewise(const char *bytes, size_t size, const char *name,
                               cellar_text_form *form, cellar_report *report) {
    const char *invalid = NULL;
    if (g_utf8_validate_len(bytes, size, &invalid)) {
        return g_bytes_new_static(bytes, size);
    }

    if (memchr(bytes, '\0', size) != NULL) {
        cellar_report_error(report, name, 0, "this is not a text file; save it as UTF-8 text");
        return NULL;
    }
    /* Either reading would garble a part of such a file. */
    if (form->byte_order_mark || !is_ascii(bytes, invalid)) {
        cellar_report_error(report, name, line_at(bytes, invalid),
                            "the file is UTF-8 up to here, but this line is not; "
                            "retype its accented letters and save it as UTF-8");
        return NULL;
    }

    form->encoding = CELLAR_ENCODING_WINDOWS_1252;
    GBytes *text = convert_to_utf8(bytes, size, form->encoding, name, report);
    if (text != NULL) {
        cellar_report_warning(report, name, line_at(bytes, invalid),
                              "this is not UTF-8, so it was read as Windows-1252; "
                              "if letters come out wrong, save it as UTF-8");
    }
    return text;
}

GBytes *cellar_text_decode(const void *bytes, size_t size, const char *name, cellar_text_form *form,
                           cellar_report *report) {
    const char *start = size > 0 ? bytes : "";
    if (size > CELLAR_TEXT_MAX_BYTES) {
        cellar_report_error(report, name, 0, "the file is over the limit of %zu MiB; split it",
                            CELLAR_TEXT_MAX_BYTES >> 20);
        return NULL;
    }
    if (starts_with(start, size, "PK\x03\x04") || starts_with(start, size, "\xD0\xCF\x11\xE0")) {
        cellar_report_error(report, name, 0,
                            "this is a workbook or an archive, not text; export it as CSV");
        return NULL;
    }

    *form = detect_unicode_form(start, size);
    size_t mark_size = form->byte_order_mark ? strlen(ENCODINGS[form->encoding].mark) : 0;
    if (form->encoding == CELLAR_ENCODING_UTF8) {
        return decode_bytewise(start + mark_size, size - mark_size, name, form, report);
    }
    return convert_to_utf8(start + mark_size, size - mark_size, form->encoding, name, report);
}

GBytes *cellar_text_encode(const char *text, size_t size, cellar_text_form form, GError **error) {
    const char *charset = ENCODINGS[form.encoding].charset;
    gsize encoded_size = 0;
    g_autofree char *encoded =
        g_convert(text, (gssize)size, charset, "UTF-8", NULL, &encoded_size, NULL);
    if (encoded == NULL) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_UNSUPPORTED,
                    "the text has letters that %s cannot hold; save the file as UTF-8 first",
                    charset);
        return NULL;
    }

    GString *file = g_string_new(form.byte_order_mark ? ENCODINGS[form.encoding].mark : "");
    g_string_append_len(file, encoded, (gssize)encoded_size);
    return g_string_free_to_bytes(file);
}
