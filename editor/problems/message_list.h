/* A titled list of errors, warnings or alerts, which hides itself while it is empty.
 *
 * Properties: "title". */
#ifndef CELLAR_EDITOR_PROBLEMS_MESSAGE_LIST_H
#define CELLAR_EDITOR_PROBLEMS_MESSAGE_LIST_H

#include <gtk/gtk.h>

#define CELLAR_TYPE_MESSAGE_LIST cellar_message_list_get_type()
G_DECLARE_FINAL_TYPE(CellarMessageList, cellar_message_list, CELLAR, MESSAGE_LIST, GtkWidget)

/* A list of GtkStringObject, or NULL. */
void cellar_message_list_set_model(CellarMessageList *self, GListModel *messages);

#endif
