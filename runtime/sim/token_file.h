/* The file that `--token-file` names, at either end of a connection. */
#ifndef CELLAR_RUNTIME_SIM_TOKEN_FILE_H
#define CELLAR_RUNTIME_SIM_TOKEN_FILE_H

#include <glib.h>

/* The file's one line, without a byte order mark or the white space around it. The file may be a
 * pipe. The caller frees the result, and no error quotes it. */
char *cellar_token_file_read(const char *path, GError **error);

#endif
