#include "formats/texture.h"
#include "tests/formats/damage.h"
#include "tests/formats/tiny_world.h"
#include "tests/support/support.h"

#include <math.h>

enum { GROWTH_BYTES = 8, MAX_SECTIONS = 32 };

static void assert_list(const cellar_manifest *manifest, cellar_range list, uint32_t limit) {
    g_assert_cmpuint((uint64_t)list.first + list.count, <=, manifest->index_count);
    for (uint32_t i = 0; i < list.count; i++) {
        g_assert_cmpuint(manifest->indices[list.first + i], <, limit);
    }
}

static void assert_text(const cellar_manifest *manifest, cellar_text_offset offset) {
    g_assert_cmpuint(offset, <, manifest->text_bytes);
    g_assert_cmpuint(offset + strlen(manifest->text + offset), <, manifest->text_bytes);
}

static void assert_part(const cellar_manifest *manifest, const cellar_cell_record *cell,
                        const cellar_part_record *part) {
    g_assert_true(cellar_manifest_closure_has(manifest, cell->closure, part->mesh));
    g_assert_cmpuint(part->material, <, manifest->material_count);
    const cellar_material_record *material = &manifest->materials[part->material];
    assert_text(manifest, material->name);
    assert_text(manifest, material->extras);
    for (int slot = 0; slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
        const uint32_t texture = material->slots[slot].texture;
        if (texture != CELLAR_NO_INDEX) {
            g_assert_cmpuint(texture, <, manifest->texture_count);
            assert_list(manifest, manifest->textures[texture].blobs, manifest->blob_count);
        }
    }
}

static void assert_cell(const cellar_manifest *manifest, uint32_t index) {
    const cellar_cell_record *cell = &manifest->cells[index];
    assert_text(manifest, cell->name);
    assert_list(manifest, cell->closure, manifest->blob_count);
    assert_list(manifest, cell->play_closure, manifest->blob_count);
    assert_list(manifest, cell->geometries, manifest->geometry_count);
    g_assert_true(isfinite(cell->error_m) && cellar_doubles_are_finite(cell->origin, 3));
    g_assert_cmpuint(cell->layer, <, manifest->layer_count);
    g_assert_true(cell->frame == CELLAR_NO_INDEX || cell->frame < manifest->frame_count);
    g_assert_true(cell->parent == CELLAR_NO_INDEX || cell->parent < index);

    for (uint32_t i = 0; i < cell->children.count; i++) {
        g_assert_cmpuint(manifest->cells[cell->children.first + i].parent, ==, index);
        g_assert_cmpuint(manifest->cells[cell->children.first + i].level, <, cell->level);
    }
    for (uint32_t i = 0; i < cell->geometries.count; i++) {
        const cellar_range parts =
            manifest->geometries[manifest->indices[cell->geometries.first + i]].parts;
        g_assert_cmpuint((uint64_t)parts.first + parts.count, <=, manifest->part_count);
        for (uint32_t k = 0; k < parts.count; k++) {
            assert_part(manifest, cell, &manifest->parts[parts.first + k]);
        }
    }
}

static cellar_format_status read_manifest(void *bytes, size_t size) {
    cellar_manifest manifest;
    const cellar_format_status status = cellar_manifest_read(bytes, size, &manifest);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }
    for (uint32_t i = 0; i < manifest.cell_count; i++) {
        assert_cell(&manifest, i);
    }
    for (uint32_t i = 0; i < manifest.asset_count; i++) {
        assert_text(&manifest, manifest.assets[i].name);
        assert_list(&manifest, manifest.assets[i].needs, manifest.asset_count);
        assert_list(&manifest, manifest.assets[i].blobs, manifest.blob_count);
    }
    for (uint32_t i = 0; i < manifest.blob_count; i++) {
        const cellar_blob_record *blob = &manifest.blobs[i];
        g_assert_cmpuint(blob->pak, <, manifest.pak_count);
        g_assert_cmpuint((uint64_t)blob->offset + blob->stored_bytes, <=,
                         manifest.paks[blob->pak].file_bytes);
        g_assert_cmpuint(MAX(blob->payload_bytes, blob->decoded_bytes), <=, CELLAR_BLOB_MAX_BYTES);
    }
    return status;
}

static void assert_reads_back_as(GBytes *file, GBytes *wanted) {
    const size_t size = g_bytes_get_size(file);
    g_autofree void *copy = g_memdup2(g_bytes_get_data(file, NULL), size);
    cellar_manifest manifest;
    g_assert_cmpint(cellar_manifest_read(copy, size, &manifest), ==, CELLAR_FORMAT_OK);

    g_autofree void *again = g_malloc(cellar_manifest_size(&manifest));
    cellar_manifest_write(&manifest, again);
    g_assert_cmpmem(again, cellar_manifest_size(&manifest), g_bytes_get_data(wanted, NULL),
                    g_bytes_get_size(wanted));
}

static void test_round_trip_keeps_every_byte(void) {
    g_autoptr(GBytes) file = tiny_world_manifest_file(tiny_world_new());
    assert_reads_back_as(file, file);
}

static void test_damage_is_refused(void) {
    g_autoptr(GBytes) file = tiny_world_manifest_file(tiny_world_new());
    test_every_prefix_is_refused(read_manifest, file);
    test_mutate_file(read_manifest, file, 30000);
}

static void test_later_cookers_may_add_fields_and_sections(void) {
    g_autoptr(GBytes) file = tiny_world_manifest_file(tiny_world_new());
    const uint8_t *bytes = g_bytes_get_data(file, NULL);
    const cellar_file_header *header = (const cellar_file_header *)bytes;
    const cellar_section_entry *entries = (const cellar_section_entry *)(header + 1);

    cellar_section sections[MAX_SECTIONS] = {{"NEW!", 1, 5, "later"}};
    for (uint32_t i = 0; i < header->section_count; i++) {
        const cellar_section_entry *entry = &entries[i];
        const uint32_t grown_bytes = entry->record_bytes + GROWTH_BYTES;
        uint8_t *records = g_malloc(entry->count * grown_bytes);
        g_test_queue_free(records);
        test_fill_randomly(records, entry->count * grown_bytes);
        for (size_t k = 0; k < entry->count; k++) {
            memcpy(records + k * grown_bytes, bytes + entry->offset + k * entry->record_bytes,
                   entry->record_bytes);
        }
        sections[i + 1] = (cellar_section){entry->tag, grown_bytes, entry->count, records};
    }

    const uint32_t count = header->section_count + 1;
    const size_t size = cellar_sections_size(sections, count);
    void *grown = g_malloc(size);
    cellar_sections_write((cellar_file_kind){header->magic, 1}, sections, count, grown);
    g_autoptr(GBytes) later = g_bytes_new_take(grown, size);
    assert_reads_back_as(later, file);
}

static void test_version_1_is_clrw_and_a_newer_one_is_refused(void) {
    g_autoptr(GBytes) file = tiny_world_manifest_file(tiny_world_new());
    const size_t size = g_bytes_get_size(file);
    g_autofree cellar_file_header *copy = g_memdup2(g_bytes_get_data(file, NULL), size);
    g_assert_cmpmem(copy, 8, "CLRW\1\0\0\0", 8);
    copy->version++;
    g_assert_cmpint(read_manifest(copy, size), ==, CELLAR_FORMAT_TOO_NEW);
}

/* Spoils one field of a new world. */
#define ASSERT_REFUSED(field, value, status)                                       \
    do {                                                                           \
        tiny_world *tiny = tiny_world_new();                                       \
        g_assert_true(cellar_manifest_is_sound(&tiny->manifest));                  \
        tiny->field = (value);                                                     \
        g_assert_false(cellar_manifest_is_sound(&tiny->manifest));                 \
        g_assert_cmpint(cellar_manifest_check(&tiny->manifest, NULL), ==, status); \
    } while (0)
#define ASSERT_UNSOUND(field, value) ASSERT_REFUSED(field, value, CELLAR_FORMAT_MALFORMED)
#define ASSERT_TOO_NEW(field, last) ASSERT_REFUSED(field, (last) + 1, CELLAR_FORMAT_TOO_NEW)

static void test_values_of_a_later_cooker_are_too_new(void) {
    ASSERT_TOO_NEW(assets[1].kind, CELLAR_ASSET_RECORD_SPLATS);
    ASSERT_TOO_NEW(layers[0].strategy, CELLAR_LAYER_RECORD_TRIGGER);
    ASSERT_TOO_NEW(texture.format, CELLAR_TEXELS_BC5);
    ASSERT_TOO_NEW(materials[0].alpha_mode, CELLAR_MATERIAL_RECORD_BLEND);
    ASSERT_TOO_NEW(materials[0].slots[1].uv_set, 1);
    ASSERT_TOO_NEW(materials[0].slots[2].wrap_u, CELLAR_SLOT_RECORD_MIRROR);
    ASSERT_TOO_NEW(materials[0].slots[3].wrap_v, CELLAR_SLOT_RECORD_MIRROR);
}

static void test_contradictions_are_refused(void) {
    ASSERT_UNSOUND(cells[TINY_ROOT].parent, TINY_FAR_LEAF);
    ASSERT_UNSOUND(cells[TINY_ROOT].children.count, 1);
    ASSERT_UNSOUND(cells[TINY_FAR_LEAF].error_m, 1);
    ASSERT_UNSOUND(cells[TINY_FAR_LEAF].closure.count, 4);
    ASSERT_UNSOUND(cells[TINY_FAR_LEAF].draw_list, TINY_FINE_MESH);
    ASSERT_UNSOUND(cells[TINY_FAR_LEAF].origin[1], NAN);
    ASSERT_UNSOUND(frame.matrix[0][0], 1e200);
    ASSERT_UNSOUND(cells[TINY_PIECE_LEAF].closure, TINY_LIST(tiny, TINY_SMALL_MIPS));
    ASSERT_UNSOUND(cells[TINY_TILE].entities, 1);
    ASSERT_UNSOUND(cells[TINY_TILE].layer, 0);
    ASSERT_UNSOUND(assets[1].id, tiny->assets[0].id);
    ASSERT_UNSOUND(assets[1].fixtures.count, 1);
    ASSERT_UNSOUND(blobs[TINY_PLAY].decoded_bytes, 1);
    ASSERT_UNSOUND(texture.mip_count, 5);
    ASSERT_UNSOUND(world.bounds.min[1], 5);
    ASSERT_UNSOUND(text[tiny->manifest.text_bytes - 1], 'x');
}

static void test_a_fixture_must_name_a_collision_blob(void) {
    const cellar_fixture_record fixtures[] = {{.blob = TINY_FINE_MESH}, {.blob = TINY_BLOBS}};
    for (size_t i = 0; i < G_N_ELEMENTS(fixtures); i++) {
        cellar_manifest manifest = tiny_world_new()->manifest;
        manifest.fixtures = &fixtures[i];
        manifest.fixture_count = 1;
        g_assert_false(cellar_manifest_is_sound(&manifest));
    }
}

static void test_searches_find_what_is_there_and_no_more(void) {
    const tiny_world *tiny = tiny_world_new();
    const cellar_manifest *manifest = &tiny->manifest;
    for (uint32_t i = 0; i < manifest->asset_count; i++) {
        g_assert_cmpuint(cellar_manifest_find_asset(manifest, tiny->assets[i].id), ==, i);
        g_assert_cmpuint(cellar_manifest_find_asset(manifest, tiny->assets[i].id + 1), ==,
                         CELLAR_NO_INDEX);
    }

    const cellar_cell_record *root = &tiny->cells[TINY_ROOT];
    const uint64_t model = tiny->geometries[TINY_COARSE].model_id;
    g_assert_cmpuint(cellar_manifest_find_geometry(manifest, root, model), ==, TINY_COARSE);
    g_assert_cmpuint(cellar_manifest_find_geometry(manifest, root, model + 1), ==, CELLAR_NO_INDEX);
    for (uint32_t blob = 0; blob < TINY_BLOBS; blob++) {
        g_assert_cmpint(cellar_manifest_closure_has(manifest, root->closure, blob), ==,
                        blob == TINY_COARSE_MESH || blob == TINY_SMALL_MIPS ||
                            blob == TINY_DRAW_LIST);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/manifest/round-trip-keeps-every-byte", test_round_trip_keeps_every_byte);
    g_test_add_func("/manifest/a-fixture-names-a-collision-blob",
                    test_a_fixture_must_name_a_collision_blob);
    g_test_add_func("/manifest/damage-is-refused", test_damage_is_refused);
    g_test_add_func("/manifest/later-cookers-may-add-fields-and-sections",
                    test_later_cookers_may_add_fields_and_sections);
    g_test_add_func("/manifest/version-1-is-clrw-and-a-newer-one-is-refused",
                    test_version_1_is_clrw_and_a_newer_one_is_refused);
    g_test_add_func("/manifest/values-of-a-later-cooker-are-too-new",
                    test_values_of_a_later_cooker_are_too_new);
    g_test_add_func("/manifest/contradictions-are-refused", test_contradictions_are_refused);
    g_test_add_func("/manifest/searches-find-what-is-there-and-no-more",
                    test_searches_find_what_is_there_and_no_more);
    return g_test_run();
}
