/* A search field over a list view of a CellarListing, and a line that counts what it shows. */
#ifndef CELLAR_EDITOR_WIDGETS_SEARCH_LIST_H
#define CELLAR_EDITOR_WIDGETS_SEARCH_LIST_H

#include "editor/widgets/listing.h"

#include <gtk/gtk.h>

#define CELLAR_TYPE_SEARCH_LIST cellar_search_list_get_type()
G_DECLARE_FINAL_TYPE(CellarSearchList, cellar_search_list, CELLAR, SEARCH_LIST, GtkWidget)

/* `noun` names one item, and is static. The factory's items are of CellarListingItem. */
void cellar_search_list_set_up(CellarSearchList *self, const char *noun,
                               GtkListItemFactory *factory);

/* A line under the count. */
void cellar_search_list_set_hint(CellarSearchList *self, const char *text);

CellarListing *cellar_search_list_get_listing(CellarSearchList *self);

/* Its model is a GtkSingleSelection. */
GtkListView *cellar_search_list_get_view(CellarSearchList *self);

#endif
