/* Asks for a HOST:PORT and, if need be, a file with a token, which it reads off the main loop. */
#ifndef CELLAR_EDITOR_ADDRESS_DIALOG_H
#define CELLAR_EDITOR_ADDRESS_DIALOG_H

#include <gtk/gtk.h>
#include <stdbool.h>

typedef struct cellar_address_question {
    const char *title;
    const char *explanation;
    const char *placeholder;
    const char *button; /* With a mnemonic. */
    /* `token` is NULL if no file was named. An error is shown in the dialog, which stays open. */
    bool (*answer)(GtkWindow *parent, const char *address, const char *token, GError **error);
} cellar_address_question;

#define CELLAR_TYPE_ADDRESS_DIALOG cellar_address_dialog_get_type()
G_DECLARE_FINAL_TYPE(CellarAddressDialog, cellar_address_dialog, CELLAR, ADDRESS_DIALOG, GtkDialog)

/* `question` must outlive the dialog. `address`, which may be NULL, is filled in. */
void cellar_address_dialog_ask(GtkWindow *parent, const cellar_address_question *question,
                               const char *address);

#endif
