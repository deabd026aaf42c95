#include "cook/steps/stand_ins.h"

#include <stdatomic.h>

/* A hurried pass still does this much, a few hundredths of a second's worth: a second generation
 * would cost more than it saves. */
enum { ALLOWED_WORK = 40000 };

typedef struct casting {
    cellar_hash role; /* First, since the casting is its own key in the table. */
    cellar_hash key;
} casting;

struct cellar_stand_ins {
    cellar_steps *steps;
    bool is_hurried;
    _Atomic uint64_t work_asked;
    _Atomic bool were_used;
    GMutex lock; /* Guards the table. */
    GHashTable *castings;
};

cellar_stand_ins *cellar_stand_ins_new(cellar_steps *steps) {
    cellar_stand_ins *stand_ins = g_new0(cellar_stand_ins, 1);
    stand_ins->steps = steps;
    g_mutex_init(&stand_ins->lock);
    stand_ins->castings =
        g_hash_table_new_full(cellar_hash_table_hash, cellar_hash_table_equal, g_free, NULL);
    return stand_ins;
}

void cellar_stand_ins_free(cellar_stand_ins *stand_ins) {
    g_hash_table_unref(stand_ins->castings);
    g_mutex_clear(&stand_ins->lock);
    g_free(stand_ins);
}

void cellar_stand_ins_begin(cellar_stand_ins *stand_ins, bool is_hurried) {
    stand_ins->is_hurried = is_hurried;
    stand_ins->work_asked = 0;
    stand_ins->were_used = false;
}

bool cellar_stand_ins_were_used(const cellar_stand_ins *stand_ins) {
    return stand_ins->were_used;
}

static const cellar_product *find_stand_in(cellar_stand_ins *stand_ins, cellar_hash role) {
    g_mutex_lock(&stand_ins->lock);
    const casting *found = g_hash_table_lookup(stand_ins->castings, &role);
    const casting last = found != NULL ? *found : (casting){0};
    g_mutex_unlock(&stand_ins->lock);
    return found != NULL ? cellar_steps_find(stand_ins->steps, last.key) : NULL;
}

static bool should_put_off(cellar_stand_ins *stand_ins, const cellar_slow_step *step) {
    if (!stand_ins->is_hurried || cellar_steps_find(stand_ins->steps, step->key) != NULL) {
        return false;
    }
    return atomic_fetch_add(&stand_ins->work_asked, step->work) + step->work > ALLOWED_WORK;
}

const cellar_product *cellar_stand_ins_run(cellar_stand_ins *stand_ins,
                                           const cellar_slow_step *step, GError **error) {
    if (should_put_off(stand_ins, step)) {
        const cellar_product *stand_in = find_stand_in(stand_ins, step->role);
        if (stand_in != NULL) {
            stand_ins->were_used = true;
            return stand_in;
        }
    }

    const cellar_product *product =
        cellar_steps_run(stand_ins->steps, step->key, step->build, step->data, error);
    if (product != NULL) {
        const casting made = {step->role, step->key};
        g_mutex_lock(&stand_ins->lock);
        g_hash_table_add(stand_ins->castings, g_memdup2(&made, sizeof(made)));
        g_mutex_unlock(&stand_ins->lock);
    }
    return product;
}
