#include "cook/world/edit/history.h"

static void clear_step(gpointer data) {
    cellar_edit_history_step *step = data;
    cellar_row_free(step->before);
    cellar_row_free(step->after);
}

cellar_edit_history cellar_edit_history_make(void) {
    const cellar_edit_history history = {
        g_array_new(FALSE, FALSE, sizeof(cellar_edit_history_step)), 0};
    g_array_set_clear_func(history.steps, clear_step);
    return history;
}

void cellar_edit_history_clear(cellar_edit_history *history) {
    g_clear_pointer(&history->steps, g_array_unref);
}

static cellar_edit_history_step *step_at(const cellar_edit_history *history, guint index) {
    return &g_array_index(history->steps, cellar_edit_history_step, index);
}

void cellar_edit_history_add(cellar_edit_history *history, cellar_edit_history_step step) {
    g_array_set_size(history->steps, history->done);
    g_array_append_val(history->steps, step);
    history->done++;
}

const cellar_edit_history_step *cellar_edit_history_last_done(const cellar_edit_history *history) {
    return history->done > 0 ? step_at(history, history->done - 1) : NULL;
}

const cellar_edit_history_step *
cellar_edit_history_next_undone(const cellar_edit_history *history) {
    return history->done < history->steps->len ? step_at(history, history->done) : NULL;
}

bool cellar_edit_history_mentions(const cellar_edit_history *history, uint64_t entity) {
    for (guint i = 0; i < history->steps->len; i++) {
        if (step_at(history, i)->entity == entity) {
            return true;
        }
    }
    return false;
}

static void respell_row(cellar_row **row, const cellar_row *written, const cellar_row *read_back) {
    if (cellar_row_equal(*row, written)) {
        cellar_row_free(*row);
        *row = cellar_row_copy(read_back);
    }
}

void cellar_edit_history_respell(cellar_edit_history *history, const cellar_row *written,
                                 const cellar_row *read_back) {
    for (guint i = 0; i < history->steps->len; i++) {
        cellar_edit_history_step *step = step_at(history, i);
        if (step->entity == written->entity) {
            respell_row(&step->before, written, read_back);
            respell_row(&step->after, written, read_back);
        }
    }
}
