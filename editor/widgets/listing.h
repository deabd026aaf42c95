/* A list model of named things, heaviest first, that a search narrows. Sorting and searching are
 * done on a thread, and an item exists only while a view holds it. It needs no GTK.
 *
 * Signals:
 *   settled: it shows all that the last roster and search give. */
#ifndef CELLAR_EDITOR_WIDGETS_LISTING_H
#define CELLAR_EDITOR_WIDGETS_LISTING_H

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct cellar_listed {
    const char *name;
    uint64_t weight; /* Equal ones go by name. */
    uint64_t id;     /* These three are the lister's own. */
    uint64_t count;
    uint64_t splats;
} cellar_listed;

/* What is to be listed, in any order. It must not change once a listing has it. */
typedef struct cellar_roster cellar_roster;

cellar_roster *cellar_roster_new(void);
void cellar_roster_unref(cellar_roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_roster, cellar_roster_unref)

/* Copies it, and its name. */
void cellar_roster_add(cellar_roster *roster, const cellar_listed *listed);

#define CELLAR_TYPE_LISTING_ITEM cellar_listing_item_get_type()
G_DECLARE_FINAL_TYPE(CellarListingItem, cellar_listing_item, CELLAR, LISTING_ITEM, GObject)

const cellar_listed *cellar_listing_item_get(CellarListingItem *self);

#define CELLAR_TYPE_LISTING cellar_listing_get_type()
G_DECLARE_FINAL_TYPE(CellarListing, cellar_listing, CELLAR, LISTING, GObject)

CellarListing *cellar_listing_new(void);

/* Items at either end that have not changed stay, so a view keeps its place. NULL empties it. */
void cellar_listing_set_roster(CellarListing *self, cellar_roster *roster);

/* Keeps the names that hold every word of `text`, in any case. */
void cellar_listing_search(CellarListing *self, const char *text);

bool cellar_listing_is_settled(CellarListing *self);

/* How many there are before the search. */
guint cellar_listing_get_total(CellarListing *self);

#endif
