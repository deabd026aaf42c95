#include "cook/steps/steps.h"

#include "cook/steps/jobs.h"

/* How often a waiting thread looks for a loop of the step that it could help with. */
enum { HELP_INTERVAL_US = 2000 };

typedef struct step {
    cellar_hash key;         /* First, since the step is its own key in the table. */
    cellar_product *product; /* NULL while some thread is at work on it. */
    bool was_built;          /* Since the last sweep, like the next. */
    bool was_used;
} step;

struct cellar_steps {
    cellar_store *store;
    GMutex lock;
    GCond settled;
    GHashTable *by_key;
};

static void free_step(gpointer data) {
    step *self = data;
    g_clear_pointer(&self->product, cellar_product_free);
    g_free(self);
}

cellar_steps *cellar_steps_new(cellar_store *store) {
    cellar_steps *steps = g_new0(cellar_steps, 1);
    steps->store = store;
    g_mutex_init(&steps->lock);
    g_cond_init(&steps->settled);
    steps->by_key =
        g_hash_table_new_full(cellar_hash_table_hash, cellar_hash_table_equal, free_step, NULL);
    return steps;
}

void cellar_steps_free(cellar_steps *steps) {
    g_hash_table_unref(steps->by_key);
    g_cond_clear(&steps->settled);
    g_mutex_clear(&steps->lock);
    g_free(steps);
}

static uint64_t task_of(cellar_hash key) {
    return key.low << 1 | 1;
}

/* Lets go of the lock for a while, in which the step may fail and be freed. Many models may wait
 * for one texture, and would otherwise leave it to a single core. */
static void help_or_wait(cellar_steps *steps, cellar_hash key) {
    g_mutex_unlock(&steps->lock);
    const bool has_helped = cellar_jobs_help_task(task_of(key));
    g_mutex_lock(&steps->lock);

    const step *found = g_hash_table_lookup(steps->by_key, &key);
    if (!has_helped && found != NULL && found->product == NULL) {
        g_cond_wait_until(&steps->settled, &steps->lock, g_get_monotonic_time() + HELP_INTERVAL_US);
    }
}

/* Returns the step with its product, or else without one and now this thread's to settle. */
static step *claim(cellar_steps *steps, cellar_hash key) {
    g_mutex_lock(&steps->lock);
    step *found = g_hash_table_lookup(steps->by_key, &key);
    while (found != NULL && found->product == NULL) {
        help_or_wait(steps, key);
        found = g_hash_table_lookup(steps->by_key, &key);
    }
    if (found == NULL) {
        found = g_new0(step, 1);
        found->key = key;
        g_hash_table_add(steps->by_key, found);
    }
    found->was_used = true;
    g_mutex_unlock(&steps->lock);
    return found;
}

static const cellar_product *settle(cellar_steps *steps, step *claimed, cellar_product *product) {
    g_mutex_lock(&steps->lock);
    claimed->product = product;
    if (product == NULL) {
        g_hash_table_remove(steps->by_key, claimed);
    }
    g_cond_broadcast(&steps->settled);
    g_mutex_unlock(&steps->lock);
    return product;
}

typedef struct building {
    cellar_step_func build;
    void *data;
    cellar_draft *draft;
    GError **error;
    bool has_succeeded;
} building;

static void run_build(void *data, G_GNUC_UNUSED size_t index) {
    building *self = data;
    self->has_succeeded = self->build(self->data, self->draft, self->error);
}

const cellar_product *cellar_steps_run(cellar_steps *steps, cellar_hash key, cellar_step_func build,
                                       void *data, GError **error) {
    step *claimed = claim(steps, key);
    if (claimed->product != NULL) {
        return claimed->product;
    }

    cellar_product *product = cellar_store_load(steps->store, key);
    if (product == NULL && build != NULL) {
        g_autoptr(cellar_draft) draft = cellar_draft_new();
        building work = {build, data, draft, error, false};
        cellar_jobs_run_task(task_of(key), run_build, &work);
        if (work.has_succeeded) {
            product = cellar_store_save(steps->store, key, draft, error);
        }
        claimed->was_built = true;
    }
    return settle(steps, claimed, product);
}

const cellar_product *cellar_steps_find(cellar_steps *steps, cellar_hash key) {
    return cellar_steps_run(steps, key, NULL, NULL, NULL);
}

bool cellar_steps_built(cellar_steps *steps, const cellar_product *product) {
    g_mutex_lock(&steps->lock);
    const step *found = g_hash_table_lookup(steps->by_key, &product->key);
    const bool was_built = found->was_built;
    g_mutex_unlock(&steps->lock);
    return was_built;
}

const cellar_product *cellar_steps_put(cellar_steps *steps, cellar_hash key,
                                       const cellar_draft *draft, GError **error) {
    step *claimed = claim(steps, key);
    if (claimed->product != NULL) {
        return claimed->product;
    }
    claimed->was_built = true;
    return settle(steps, claimed, cellar_store_save(steps->store, key, draft, error));
}

void cellar_steps_keep(cellar_steps *steps, const cellar_product *product) {
    if (product != NULL) {
        step *found = g_hash_table_lookup(steps->by_key, &product->key);
        found->was_used = true;
    }
}

static gboolean sweep_step(gpointer key, gpointer value, gpointer unused) {
    step *self = key;
    (void)value;
    (void)unused;
    const bool was_used = self->was_used;
    self->was_used = false;
    self->was_built = false;
    return !was_used;
}

void cellar_steps_sweep(cellar_steps *steps) {
    g_hash_table_foreach_remove(steps->by_key, sweep_step, NULL);
}
