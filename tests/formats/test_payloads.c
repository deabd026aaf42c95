/* The blobs that are used as their payload stands: lists, play, collision, mips and pages. */
#include "formats/collision.h"
#include "formats/data_page.h"
#include "formats/draw_list.h"
#include "formats/play.h"
#include "formats/texture.h"
#include "tests/formats/damage.h"
#include "tests/support/support.h"

enum { ROUNDS = 50, MUTATIONS = 5000, MAX_GROUPS = 5, MAX_RECORDS = 20 };

/* Each format has a function that makes a random payload, and one that reads a payload and writes
 * it again, which touches all that the view points at. */
typedef struct payload_format {
    GBytes *(*make)(void);
    cellar_format_status (*rewrite)(const void *payload, size_t size, GBytes **out);
} payload_format;

static GBytes *write_draw_list(const cellar_draw_list_view *list) {
    void *payload = g_malloc(cellar_draw_list_size(list));
    cellar_draw_list_write(list, payload);
    return g_bytes_new_take(payload, cellar_draw_list_size(list));
}

static GBytes *make_draw_list(void) {
    cellar_draw_group groups[MAX_GROUPS];
    cellar_instance_record instances[MAX_GROUPS * MAX_RECORDS] = {0};
    cellar_draw_list_view list = {groups, instances, test_random(0, MAX_GROUPS), 0};
    for (uint32_t i = 0; i < list.group_count; i++) {
        groups[i] = (cellar_draw_group){i + 1, list.instance_count, test_random(1, 4), i % 2, 0};
        list.instance_count += groups[i].instance_count;
    }
    for (uint32_t i = 0; i < list.instance_count; i++) {
        instances[i].matrix[i % 3][i % 4] = (float)g_test_rand_double();
        instances[i].entity_id = test_random(0, 1000000);
    }
    return write_draw_list(&list);
}

static cellar_format_status rewrite_draw_list(const void *payload, size_t size, GBytes **out) {
    cellar_draw_list_view list;
    const cellar_format_status status = cellar_draw_list_read(payload, size, &list);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }
    for (const cellar_draw_group *group = list.groups; group < list.groups + list.group_count;
         group++) {
        g_assert_cmpuint((uint64_t)group->first_instance + group->instance_count, <=,
                         list.instance_count);
    }
    for (uint32_t i = 0; i < list.instance_count; i++) {
        g_assert_true(cellar_floats_are_finite(list.instances[i].matrix[i % 3], 4));
    }
    *out = write_draw_list(&list);
    return status;
}

static GBytes *write_collision(const cellar_collision_view *shape) {
    void *payload = g_malloc(cellar_collision_size(shape));
    cellar_collision_write(shape, payload);
    return g_bytes_new_take(payload, cellar_collision_size(shape));
}

static GBytes *make_collision(void) {
    float positions[3 * MAX_RECORDS];
    uint32_t indices[3 * MAX_RECORDS];
    const cellar_collision_header header = {.kind = test_random(0, 1),
                                            .solid_id = test_random(0, 9),
                                            .vertex_count = test_random(3, MAX_RECORDS),
                                            .triangle_count = test_random(1, MAX_RECORDS)};
    for (size_t i = 0; i < G_N_ELEMENTS(positions); i++) {
        positions[i] = (float)g_test_rand_double_range(-9, 9);
        indices[i] = test_random(0, header.vertex_count - 1);
    }
    return write_collision(&(cellar_collision_view){header, positions, indices});
}

static cellar_format_status rewrite_collision(const void *payload, size_t size, GBytes **out) {
    cellar_collision_view shape;
    const cellar_format_status status = cellar_collision_read(payload, size, &shape);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }
    for (uint32_t i = 0; i < 3 * shape.header.triangle_count; i++) {
        g_assert_cmpuint(shape.indices[i], <, shape.header.vertex_count);
    }
    g_assert_true(cellar_floats_are_finite(shape.positions, (size_t)3 * shape.header.vertex_count));
    *out = write_collision(&shape);
    return status;
}

static GBytes *write_play(const cellar_play_view *play) {
    void *payload = g_malloc(cellar_play_size(play));
    cellar_play_write(play, payload);
    return g_bytes_new_take(payload, cellar_play_size(play));
}

static GBytes *make_play(void) {
    static const char TEXT[] = "gate\0hp\0"
                               "10\0team\0red";
    cellar_entity_record entities[MAX_RECORDS];
    const cellar_play_view play = {entities, TEXT, test_random(0, MAX_RECORDS), sizeof(TEXT)};
    for (uint32_t i = 0; i < play.entity_count; i++) {
        entities[i] = (cellar_entity_record){
            .id = i + 1,
            .position = {g_test_rand_double()},
            .properties = sizeof("gate"),
            .property_count = i % 3,
        };
    }
    return write_play(&play);
}

static cellar_format_status rewrite_play(const void *payload, size_t size, GBytes **out) {
    cellar_play_view play;
    const cellar_format_status status = cellar_play_read(payload, size, &play);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }
    for (uint32_t i = 0; i < play.entity_count; i++) {
        const cellar_entity_record *entity = &play.entities[i];
        g_assert_true(cellar_doubles_are_finite(entity->position, 3));
        g_assert_cmpuint(entity->name + strlen(play.text + entity->name), <, play.text_bytes);
        size_t offset = entity->properties;
        for (uint64_t k = 0; k < 2 * (uint64_t)entity->property_count; k++) {
            offset += strlen(play.text + offset) + 1;
            g_assert_cmpuint(offset, <=, play.text_bytes);
        }
    }
    *out = write_play(&play);
    return status;
}

static GBytes *write_mips(cellar_mips_header header, const void *texels) {
    header.header_bytes = sizeof(header);
    const size_t size = sizeof(header) + cellar_mips_texel_size(&header);
    void *payload = g_malloc(size);
    cellar_mips_write(&header, texels, payload);
    return g_bytes_new_take(payload, size);
}

static GBytes *make_mips(void) {
    cellar_mips_header header = {.texture_id = 5};
    header.format = (uint8_t)test_random(CELLAR_TEXELS_RGBA8, CELLAR_TEXELS_BC5);
    header.width = test_random(1, 24);
    header.height = test_random(1, 24);
    header.texture_mip_count = (uint16_t)cellar_texels_mip_count(header.width, header.height);
    header.first_mip = (uint16_t)test_random(0, header.texture_mip_count - 1U);
    header.mip_count = (uint16_t)test_random(1, header.texture_mip_count - header.first_mip);
    const uint32_t rows = cellar_mip_side(header.height, header.first_mip);
    if (header.mip_count == 1) {
        header.first_row = (uint16_t)(test_random(0, rows - 1) / 4 * 4);
    }
    header.row_count = (uint16_t)(rows - header.first_row);

    g_autofree void *texels = g_malloc(cellar_mips_texel_size(&header));
    test_fill_randomly(texels, cellar_mips_texel_size(&header));
    return write_mips(header, texels);
}

static cellar_format_status rewrite_mips(const void *payload, size_t size, GBytes **out) {
    cellar_mips_view mips;
    const cellar_format_status status = cellar_mips_read(payload, size, &mips);
    if (status == CELLAR_FORMAT_OK) {
        const cellar_mips_header *header = &mips.header;
        g_assert_cmpuint(header->first_mip + header->mip_count, <=, CELLAR_TEXELS_MAX_MIPS);
        g_assert_cmpuint(header->first_row + header->row_count, <=,
                         cellar_mip_side(header->height, header->first_mip));
        *out = write_mips(mips.header, mips.texels);
    }
    return status;
}

static GBytes *write_page(cellar_page_header header, const void *bytes) {
    header.header_bytes = sizeof(header);
    void *payload = g_malloc(sizeof(header) + header.page_bytes);
    cellar_page_write(&header, bytes, payload);
    return g_bytes_new_take(payload, sizeof(header) + header.page_bytes);
}

static GBytes *make_page(void) {
    uint8_t bytes[MAX_RECORDS];
    test_fill_randomly(bytes, sizeof(bytes));
    const cellar_page_header header = {
        .page_bytes = test_random(0, sizeof(bytes)), .offset = 100, .asset_bytes = 200};
    return write_page(header, bytes);
}

static cellar_format_status rewrite_page(const void *payload, size_t size, GBytes **out) {
    cellar_page_view page;
    const cellar_format_status status = cellar_page_read(payload, size, &page);
    if (status == CELLAR_FORMAT_OK) {
        g_assert_cmpuint(page.header.offset, <=, page.header.asset_bytes - page.header.page_bytes);
        *out = write_page(page.header, page.bytes);
    }
    return status;
}

static void assert_rewrites_as(const payload_format *format, GBytes *payload, GBytes *wanted) {
    g_autoptr(GBytes) again = NULL;
    g_assert_cmpint(
        format->rewrite(g_bytes_get_data(payload, NULL), g_bytes_get_size(payload), &again), ==,
        CELLAR_FORMAT_OK);
    g_assert_true(g_bytes_equal(again, wanted));
}

static void check_round_trips(const void *data) {
    const payload_format *format = data;
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GBytes) payload = format->make();
        g_autoptr(GBytes) later = test_grow_header(payload);
        assert_rewrites_as(format, payload, payload);
        assert_rewrites_as(format, later, payload);
    }
}

static const payload_format *format_under_test;

static cellar_format_status read_payload(void *bytes, size_t size) {
    g_autoptr(GBytes) again = NULL;
    return format_under_test->rewrite(bytes, size, &again);
}

static void check_damage(const void *data) {
    format_under_test = data;
    for (int round = 0; round < 4; round++) {
        g_autoptr(GBytes) payload = format_under_test->make();
        test_every_prefix_is_refused(read_payload, payload);
        test_mutate_payload(read_payload, payload, MUTATIONS);
    }
}

static void test_texel_sizes_round_up_to_blocks(void) {
    g_assert_cmpuint(cellar_texels_size(CELLAR_TEXELS_RGBA8, 5, 3), ==, 60);
    g_assert_cmpuint(cellar_texels_size(CELLAR_TEXELS_BC1, 5, 3), ==, 16);
    g_assert_cmpuint(cellar_texels_size(CELLAR_TEXELS_BC3, 1, 1), ==, 16);
    g_assert_cmpuint(cellar_texels_size(CELLAR_TEXELS_BC5, 8, 9), ==, 96);
    g_assert_cmpuint(cellar_texels_mip_count(5, 3), ==, 3);
    g_assert_cmpuint(cellar_texels_mip_count(1, CELLAR_TEXELS_MAX_SIDE), ==,
                     CELLAR_TEXELS_MAX_MIPS);
}

static void add_tests(const char *name, const payload_format *format) {
    g_autofree char *round_trips = g_strdup_printf("/%s/round-trips-and-may-grow", name);
    g_autofree char *damage = g_strdup_printf("/%s/damage-is-refused", name);
    g_test_add_data_func(round_trips, format, check_round_trips);
    g_test_add_data_func(damage, format, check_damage);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    add_tests("draw-list", &(payload_format){make_draw_list, rewrite_draw_list});
    add_tests("play", &(payload_format){make_play, rewrite_play});
    add_tests("collision", &(payload_format){make_collision, rewrite_collision});
    add_tests("mips", &(payload_format){make_mips, rewrite_mips});
    add_tests("page", &(payload_format){make_page, rewrite_page});
    g_test_add_func("/mips/texel-sizes-round-up-to-blocks", test_texel_sizes_round_up_to_blocks);
    return g_test_run();
}
