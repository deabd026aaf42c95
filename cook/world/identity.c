/* Makes the entities of a world's placements unique. */
#include <string.h>

#include "cook/world/placements.h"
#include "formats/hash.h"

enum {
    SPARSE_ROWS = 16384,
    /* Every row's slot is a cache miss, so it is asked for this many rows early. */
    ROWS_AHEAD = 16,
};

typedef struct renumbering {
    size_t row;
    uint64_t parsed_entity;
} renumbering;

/* The first row with an entity. Entities are hashes, and never 0, which marks a free slot. */
typedef struct claim {
    uint64_t entity;
    uint32_t file;
    uint32_t row;
} claim;

/* Open addressing in one block, because this runs over every row of the world. */
typedef struct registry {
    cellar_placements *const *files;
    claim *claims;
    size_t claim_mask;
    GHashTable *twin_counts; /* From a claim to the number of identical rows seen after it. */
    cellar_report *report;
} registry;

static claim *find_claim(const registry *entities, uint64_t entity) {
    size_t slot = (size_t)entity & entities->claim_mask;
    while (entities->claims[slot].entity != 0 && entities->claims[slot].entity != entity) {
        slot = (slot + 1) & entities->claim_mask;
    }
    return &entities->claims[slot];
}

static void restore_parsed_entities(cellar_placements *file) {
    for (guint i = 0; file->renumbered != NULL && i < file->renumbered->len; i++) {
        const renumbering *change = &g_array_index(file->renumbered, renumbering, i);
        file->rows[change->row].entity = change->parsed_entity;
    }
    g_clear_pointer(&file->renumbered, g_array_unref);
}

static const char *claimed_id(const registry *entities, const claim *first) {
    const cellar_placements *file = entities->files[first->file];
    return cellar_placement_id(file, &file->rows[first->row]);
}

static void report_clash(const registry *entities, const claim *first,
                         const cellar_placements *file, const cellar_placement *row) {
    const cellar_placements *first_file = entities->files[first->file];
    uint32_t first_line = first_file->rows[first->row].line;
    const char *id = cellar_placement_id(file, row);
    if (*id != '\0' && strcmp(id, claimed_id(entities, first)) == 0) {
        cellar_report_error(entities->report, file->name, row->line,
                            "the id \"%.200s\" is already used at %s:%u; rename one", id,
                            first_file->name, first_line);
    } else {
        cellar_report_error(entities->report, file->name, row->line,
                            "this row's id has the same hash as that of %s:%u; give it another id",
                            first_file->name, first_line);
    }
}

/* Whether the claim is of a row that had no id when it got this entity. */
static bool is_by_values(const registry *entities, const claim *first) {
    const char *id = claimed_id(entities, first);
    return *id == '\0' || cellar_hash_is_spelled(id, strlen(id));
}

/* Returns the claim of the row's new entity. It passes over numbers that moved twins have kept. */
static claim *number_twin(registry *entities, claim *first, cellar_placements *file, size_t row) {
    if (file->renumbered == NULL) {
        file->renumbered = g_array_new(FALSE, FALSE, sizeof(renumbering));
    }
    renumbering change = {row, first->entity};
    g_array_append_val(file->renumbered, change);

    gsize count = GPOINTER_TO_SIZE(g_hash_table_lookup(entities->twin_counts, first));
    claim *found = NULL;
    do {
        count++;
        uint64_t numbered[2] = {GUINT64_TO_LE(first->entity), GUINT64_TO_LE(count)};
        file->rows[row].entity = cellar_hash_name((const char *)numbered, sizeof numbered);
        found = find_claim(entities, file->rows[row].entity);
    } while (found->entity != 0 && is_by_values(entities, found));
    g_hash_table_insert(entities->twin_counts, first, GSIZE_TO_POINTER(count));
    return found;
}

static void register_row(registry *entities, uint32_t file_index, uint32_t row_index, bool has_id) {
    cellar_placements *file = entities->files[file_index];
    const cellar_placement *row = &file->rows[row_index];
    if ((*cellar_placement_id(file, row) != '\0') != has_id) {
        return;
    }
    claim *found = find_claim(entities, row->entity);
    if (found->entity != 0 && !has_id && is_by_values(entities, found)) {
        found = number_twin(entities, found, file, row_index);
    }

    if (found->entity == 0) {
        *found = (claim){row->entity, file_index, row_index};
    } else {
        report_clash(entities, found, file, row);
    }
}

static void register_rows(registry *entities, size_t file_count, bool have_ids) {
    for (uint32_t file = 0; file < file_count; file++) {
        const cellar_placements *sheet = entities->files[file];
        for (uint32_t row = 0; row < sheet->count; row++) {
            const cellar_placement *ahead = &sheet->rows[MIN(row + ROWS_AHEAD, sheet->count - 1)];
            if ((*cellar_placement_id(sheet, ahead) != '\0') == have_ids) {
                __builtin_prefetch(&entities->claims[ahead->entity & entities->claim_mask]);
            }
            register_row(entities, file, row, have_ids);
        }
    }
}

/* At most two thirds full, so that searches stay short and always end. */
static size_t capacity_for(size_t row_count) {
    return (size_t)1 << g_bit_storage(row_count + row_count / 2);
}

void cellar_placements_identify(cellar_placements *const *files, size_t file_count,
                                cellar_report *report) {
    size_t row_count = 0;
    for (size_t i = 0; i < file_count; i++) {
        restore_parsed_entities(files[i]);
        row_count += files[i]->count;
    }

    size_t capacity = capacity_for(row_count);
    g_autofree claim *claims = g_new0(claim, capacity);
    g_autoptr(GHashTable) twin_counts = g_hash_table_new(NULL, NULL);
    registry entities = {files, claims, capacity - 1, twin_counts, report};
    register_rows(&entities, file_count, true);
    register_rows(&entities, file_count, false);
}

static bool are_unclaimed(const registry *entities, cellar_placements *const *files,
                          size_t file_count, bool claims_them) {
    for (size_t i = 0; i < file_count; i++) {
        for (size_t row = 0; row < files[i]->count; row++) {
            claim *found = find_claim(entities, files[i]->rows[row].entity);
            if (found->entity != 0) {
                return false;
            }
            if (claims_them) {
                found->entity = files[i]->rows[row].entity;
            }
        }
    }
    return true;
}

bool cellar_placements_are_distinct(cellar_placements *const *fresh, size_t fresh_count,
                                    cellar_placements *const *others, size_t other_count) {
    size_t row_count = 0;
    for (size_t i = 0; i < fresh_count; i++) {
        row_count += fresh[i]->count;
    }
    /* A sparse table answers most of the other rows at the first slot. */
    const size_t capacity = capacity_for(MAX(row_count, SPARSE_ROWS));
    g_autofree claim *claims = g_new0(claim, capacity);
    const registry entities = {.claims = claims, .claim_mask = capacity - 1};
    return are_unclaimed(&entities, fresh, fresh_count, true) &&
           are_unclaimed(&entities, others, other_count, false);
}

cellar_hash cellar_placements_numbering(const cellar_placements *file) {
    if (file->renumbered == NULL) {
        return (cellar_hash){0};
    }
    g_autofree uint64_t *pairs = g_new(uint64_t, 2 * (size_t)file->renumbered->len);
    size_t count = 0;
    for (guint i = 0; i < file->renumbered->len; i++) {
        const size_t row = g_array_index(file->renumbered, renumbering, i).row;
        pairs[count++] = row;
        pairs[count++] = file->rows[row].entity;
    }
    return cellar_hash_bytes(pairs, count * sizeof(*pairs));
}
