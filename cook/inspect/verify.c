#include "cook/inspect/verify.h"

#include "cook/inspect/verify_graph.h"

static double determinant(const float m[3][4]) {
    return m[0][0] * ((double)m[1][1] * m[2][2] - (double)m[1][2] * m[2][1]) -
           m[0][1] * ((double)m[1][0] * m[2][2] - (double)m[1][2] * m[2][0]) +
           m[0][2] * ((double)m[1][0] * m[2][1] - (double)m[1][1] * m[2][0]);
}

static void note_draw_list(const cellar_draw_list_view *list, cellar_blob_facts *facts) {
    facts->groups = g_array_new(FALSE, FALSE, sizeof(cellar_draw_group));
    g_array_append_vals(facts->groups, list->groups, list->group_count);

    for (uint32_t i = 0; i < list->group_count; i++) {
        const cellar_draw_group *group = &list->groups[i];
        const double sign = (group->flags & CELLAR_DRAW_GROUP_MIRRORED) ? -1 : 1;
        for (uint32_t k = 0; k < group->instance_count; k++) {
            const cellar_instance_record *instance = &list->instances[group->first_instance + k];
            facts->is_misflagged |= sign * determinant(instance->matrix) < 0;
        }
    }
}

static void note_play(const cellar_play_view *play, cellar_blob_facts *facts) {
    facts->count = play->entity_count;
    facts->asset_ids = g_array_new(FALSE, FALSE, sizeof(uint64_t));

    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t i = 0; i < play->entity_count; i++) {
        const uint64_t *id = &play->entities[i].asset_id;
        if (*id != 0 && g_hash_table_add(seen, (void *)id)) {
            g_array_append_vals(facts->asset_ids, id, 1);
        }
    }
}

static cellar_blob_facts note_content(cellar_blob_kind kind, const cellar_decoded *content) {
    cellar_blob_facts facts = {
        .count = (content->mesh.index_count - content->mesh.skirt_index_count) / 3,
        .mips = content->mips.header,
        .page = content->page.header,
        .collision = content->collision.header,
    };
    if (kind == CELLAR_BLOB_DRAW_LIST || kind == CELLAR_BLOB_COLLIDERS) {
        note_draw_list(&content->draw_list, &facts);
    } else if (kind == CELLAR_BLOB_PLAY) {
        note_play(&content->play, &facts);
    }
    return facts;
}

static bool check_pak(const cellar_cooked *cooked, uint32_t pak, cellar_range blobs,
                      cellar_blob_facts *facts, GError **error) {
    g_autofree uint8_t *file = cellar_cooked_read_pak(cooked, pak, error);
    if (file == NULL) {
        return false;
    }
    for (uint32_t blob = blobs.first; blob < blobs.first + blobs.count; blob++) {
        const cellar_blob_record *record = &cooked->manifest.blobs[blob];
        g_auto(cellar_decoded) content = {0};
        if (!cellar_cooked_decode_blob(cooked, blob, file + record->offset, &content, error)) {
            return false;
        }
        facts[blob] = note_content(record->kind, &content);
    }
    return true;
}

static void check_paks(const cellar_cooked *cooked, cellar_blob_facts *facts, GPtrArray *problems) {
    const cellar_manifest *manifest = &cooked->manifest;
    uint32_t next = 0;
    for (uint32_t pak = 0; pak < manifest->pak_count; pak++) {
        const uint32_t first = next;
        while (next < manifest->blob_count && manifest->blobs[next].pak == pak) {
            next++;
        }

        g_autoptr(GError) error = NULL;
        if (!check_pak(cooked, pak, (cellar_range){first, next - first}, facts, &error)) {
            g_ptr_array_add(problems, g_strdup(error->message));
        }
    }
}

static guint hash_identity(const void *blob) {
    return (guint)((const cellar_blob_record *)blob)->hash.low;
}

static gboolean have_one_identity(const void *left, const void *right) {
    const cellar_blob_record *a = left;
    const cellar_blob_record *b = right;
    return a->kind == b->kind && cellar_hash_equal(a->hash, b->hash);
}

static bool check_blob_table(const cellar_cooked *cooked, GError **error) {
    const cellar_manifest *manifest = &cooked->manifest;
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_identity, have_one_identity);
    for (uint32_t i = 0; i < manifest->blob_count; i++) {
        const cellar_blob_record *blob = &manifest->blobs[i];
        const cellar_blob_record *before = i > 0 ? blob - 1 : blob;
        if (blob->pak < before->pak ||
            (blob->pak == before->pak && blob->offset < before->offset)) {
            return cellar_cooked_contradiction(cooked, error, "blob %u is out of order", i);
        }
        if (!g_hash_table_add(seen, (void *)blob)) {
            return cellar_cooked_contradiction(cooked, error, "blob %u is listed twice", i);
        }
    }
    return true;
}

GPtrArray *cellar_verify(const cellar_cooked *cooked) {
    GPtrArray *problems = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    if (!check_blob_table(cooked, &error)) {
        g_ptr_array_add(problems, g_strdup(error->message));
        return problems;
    }

    const uint32_t blob_count = cooked->manifest.blob_count;
    g_autofree cellar_blob_facts *facts = g_new0(cellar_blob_facts, blob_count);
    check_paks(cooked, facts, problems);
    if (problems->len == 0) {
        cellar_verify_graph(cooked, facts, problems);
    }
    for (uint32_t i = 0; i < blob_count; i++) {
        g_clear_pointer(&facts[i].groups, g_array_unref);
        g_clear_pointer(&facts[i].asset_ids, g_array_unref);
    }
    return problems;
}
