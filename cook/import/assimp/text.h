/* Lines of the text formats, which are mended before assimp reads them. */
#ifndef CELLAR_COOK_IMPORT_ASSIMP_TEXT_H
#define CELLAR_COOK_IMPORT_ASSIMP_TEXT_H

#include <glib.h>

#define CELLAR_MODEL_TEXT_BLANKS " \t"

/* Without its byte-order mark, and as UTF-8 if that said UTF-16. The caller owns the result. */
GBytes *cellar_model_text_plain(GBytes *content);

/* Appends the line at `text` to `line`, and returns the start of the next. */
const char *cellar_model_text_take_line(const char *text, const char *end, GString *line);

/* What follows the keyword, or NULL if the line starts with another word. */
const char *cellar_model_text_after(const char *line, const char *keyword);

#endif
