#include "editor/widgets/listing.h"

#include <string.h>

enum { NAME_BLOCK_BYTES = 64 << 10 };

struct cellar_roster {
    GArray *entries; /* cellar_listed */
    GStringChunk *names;
};

cellar_roster *cellar_roster_new(void) {
    cellar_roster *roster = g_atomic_rc_box_new0(cellar_roster);
    roster->entries = g_array_new(FALSE, FALSE, sizeof(cellar_listed));
    roster->names = g_string_chunk_new(NAME_BLOCK_BYTES);
    return roster;
}

static void clear_roster(gpointer data) {
    cellar_roster *roster = data;
    g_array_unref(roster->entries);
    g_string_chunk_free(roster->names);
}

void cellar_roster_unref(cellar_roster *roster) {
    g_atomic_rc_box_release_full(roster, clear_roster);
}

void cellar_roster_add(cellar_roster *roster, const cellar_listed *listed) {
    cellar_listed copy = *listed;
    copy.name = g_string_chunk_insert(roster->names, listed->name);
    g_array_append_val(roster->entries, copy);
}

struct _CellarListingItem {
    GObject parent_instance;
    char *name;
    cellar_listed listed;
};

G_DEFINE_FINAL_TYPE(CellarListingItem, cellar_listing_item, G_TYPE_OBJECT)

const cellar_listed *cellar_listing_item_get(CellarListingItem *self) {
    return &self->listed;
}

static void cellar_listing_item_finalize(GObject *object) {
    g_free(CELLAR_LISTING_ITEM(object)->name);
    G_OBJECT_CLASS(cellar_listing_item_parent_class)->finalize(object);
}

static void cellar_listing_item_class_init(CellarListingItemClass *class) {
    G_OBJECT_CLASS(class)->finalize = cellar_listing_item_finalize;
}

static void cellar_listing_item_init(CellarListingItem *self G_GNUC_UNUSED) {
}

/* One search of one roster. */
typedef struct query {
    cellar_roster *roster;
    GStrv words;
    GPtrArray *found; /* Into the roster. */
} query;

struct _CellarListing {
    GObject parent_instance;
    cellar_roster *roster;
    char *text;
    GCancellable *pending; /* While a query runs. */
    query *shown;
};

static void init_list_model(GListModelInterface *model);

G_DEFINE_FINAL_TYPE_WITH_CODE(CellarListing, cellar_listing, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, init_list_model))

static guint settled_signal;

static query *query_new(cellar_roster *roster, const char *text) {
    query *asked = g_new(query, 1);
    g_autofree char *folded = g_utf8_casefold(text, -1);
    *asked =
        (query){g_atomic_rc_box_acquire(roster), g_strsplit(folded, " ", -1), g_ptr_array_new()};
    return asked;
}

static void query_free(gpointer data) {
    query *asked = data;
    cellar_roster_unref(asked->roster);
    g_strfreev(asked->words);
    g_ptr_array_unref(asked->found);
    g_free(asked);
}

static bool matches(const char *name, GStrv words) {
    g_autofree char *folded = words[0] != NULL ? g_utf8_casefold(name, -1) : NULL;
    for (; *words != NULL; words++) {
        if (strstr(folded, *words) == NULL) {
            return false;
        }
    }
    return true;
}

static int compare_heaviest_first(gconstpointer first, gconstpointer second) {
    const cellar_listed *a = *(const cellar_listed *const *)first;
    const cellar_listed *b = *(const cellar_listed *const *)second;
    if (a->weight != b->weight) {
        return a->weight > b->weight ? -1 : 1;
    }
    return strcmp(a->name, b->name);
}

static void run_query(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                      GCancellable *cancellable) {
    query *asked = data;
    GArray *entries = asked->roster->entries;
    for (guint i = 0; i < entries->len && !g_cancellable_is_cancelled(cancellable); i++) {
        cellar_listed *listed = &g_array_index(entries, cellar_listed, i);
        if (matches(listed->name, asked->words)) {
            g_ptr_array_add(asked->found, listed);
        }
    }
    g_ptr_array_sort(asked->found, compare_heaviest_first);
    g_task_return_pointer(task, asked, query_free);
}

static bool is_same(const cellar_listed *a, const cellar_listed *b) {
    return a->id == b->id && a->weight == b->weight && a->count == b->count &&
           a->splats == b->splats && strcmp(a->name, b->name) == 0;
}

static void show(CellarListing *self, query *result) {
    gpointer *const old = self->shown->found->pdata;
    gpointer *const new = result->found->pdata;
    guint start = 0;
    guint old_end = self->shown->found->len;
    guint new_end = result->found->len;
    while (start < MIN(old_end, new_end) && is_same(old[start], new[start])) {
        start++;
    }
    while (start < MIN(old_end, new_end) && is_same(old[old_end - 1], new[new_end - 1])) {
        old_end--;
        new_end--;
    }

    query_free(self->shown);
    self->shown = result;
    if (old_end > start || new_end > start) {
        g_list_model_items_changed(G_LIST_MODEL(self), start, old_end - start, new_end - start);
    }
    if (cellar_listing_is_settled(self)) {
        g_signal_emit(self, settled_signal, 0);
    }
}

static void on_query_done(GObject *source, GAsyncResult *task, gpointer data G_GNUC_UNUSED) {
    query *result = g_task_propagate_pointer(G_TASK(task), NULL);
    if (result != NULL) {
        CellarListing *self = CELLAR_LISTING(source);
        g_clear_object(&self->pending);
        show(self, result);
    }
}

static void start_query(CellarListing *self) {
    g_cancellable_cancel(self->pending);
    g_clear_object(&self->pending);
    self->pending = g_cancellable_new();
    g_autoptr(GTask) task = g_task_new(self, self->pending, on_query_done, NULL);
    g_task_set_task_data(task, query_new(self->roster, self->text), NULL);
    g_task_run_in_thread(task, run_query);
}

CellarListing *cellar_listing_new(void) {
    return g_object_new(CELLAR_TYPE_LISTING, NULL);
}

void cellar_listing_set_roster(CellarListing *self, cellar_roster *roster) {
    cellar_roster_unref(self->roster);
    self->roster = roster != NULL ? g_atomic_rc_box_acquire(roster) : cellar_roster_new();
    start_query(self);
}

void cellar_listing_search(CellarListing *self, const char *text) {
    g_free(self->text);
    self->text = g_strdup(text);
    start_query(self);
}

bool cellar_listing_is_settled(CellarListing *self) {
    return self->pending == NULL;
}

guint cellar_listing_get_total(CellarListing *self) {
    return self->shown->roster->entries->len;
}

static GType get_item_type(GListModel *model G_GNUC_UNUSED) {
    return CELLAR_TYPE_LISTING_ITEM;
}

static guint get_n_items(GListModel *model) {
    return CELLAR_LISTING(model)->shown->found->len;
}

static gpointer get_item(GListModel *model, guint position) {
    const CellarListing *self = CELLAR_LISTING(model);
    if (position >= self->shown->found->len) {
        return NULL;
    }
    CellarListingItem *item = g_object_new(CELLAR_TYPE_LISTING_ITEM, NULL);
    item->listed = *(const cellar_listed *)self->shown->found->pdata[position];
    item->name = g_strdup(item->listed.name);
    item->listed.name = item->name;
    return item;
}

static void init_list_model(GListModelInterface *model) {
    model->get_item_type = get_item_type;
    model->get_n_items = get_n_items;
    model->get_item = get_item;
}

static void cellar_listing_finalize(GObject *object) {
    CellarListing *self = CELLAR_LISTING(object);
    query_free(self->shown);
    cellar_roster_unref(self->roster);
    g_free(self->text);
    G_OBJECT_CLASS(cellar_listing_parent_class)->finalize(object);
}

static void cellar_listing_class_init(CellarListingClass *class) {
    G_OBJECT_CLASS(class)->finalize = cellar_listing_finalize;
    settled_signal = g_signal_new("settled", CELLAR_TYPE_LISTING, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void cellar_listing_init(CellarListing *self) {
    self->roster = cellar_roster_new();
    self->text = g_strdup("");
    self->shown = query_new(self->roster, self->text);
}
