#include "runtime/provider/provided.h"

#include "runtime/base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHANNELS = CELLAR_MESH_HAS_UV0 | CELLAR_MESH_HAS_COLOR };

_Static_assert((int)CELLAR_MAX_PROVIDED_VERTICES == CELLAR_MESH_MAX_VERTICES &&
                   (int)CELLAR_MAX_PROVIDED_TRIANGLES == CELLAR_MESH_MAX_TRIANGLES &&
                   (int)CELLAR_MAX_PROVIDED_ENTITY_BYTES == CELLAR_BLOB_MAX_BYTES,
               "the public limits are those of a blob");

struct cellar_mesh_sink {
    const cellar_provided_cell *cell;
    cellar_mesh_view *view;
    uint8_t *vertices;
    uint16_t *indices;
    const char *problem;
};

struct cellar_entity_sink {
    const cellar_provided_cell *cell;
    cellar_play_view *view;
    cellar_entity_record *entities;
    char *text; /* It starts with the empty string that nameless entities share. */
    const char *problem;
};

static uint64_t vertex_bytes(const cellar_provided_cell *cell) {
    return (uint64_t)cell->max_vertices * cellar_mesh_offsets(CHANNELS).stride;
}

static uint64_t mesh_bytes(const cellar_provided_cell *cell) {
    return vertex_bytes(cell) + (uint64_t)cell->max_triangles * 3 * sizeof(uint16_t);
}

static uint64_t play_bytes(const cellar_provided_cell *cell) {
    return (uint64_t)cell->max_entities * sizeof(cellar_entity_record) + 1 + cell->max_text_bytes;
}

bool cellar_provided_is_within_limits(const cellar_provided_cell *cell) {
    return cell->max_vertices <= CELLAR_MAX_PROVIDED_VERTICES &&
           cell->max_triangles <= CELLAR_MAX_PROVIDED_TRIANGLES &&
           play_bytes(cell) <= CELLAR_MAX_PROVIDED_ENTITY_BYTES;
}

cellar_blob_record cellar_provided_blob(const cellar_provided_cell *cell, cellar_blob_kind kind) {
    return (cellar_blob_record){
        .hash = cellar_hash_bytes(cell, sizeof(*cell)),
        .decoded_bytes = (uint32_t)(kind == CELLAR_BLOB_MESH ? mesh_bytes(cell) : play_bytes(cell)),
        .kind = (uint8_t)kind,
    };
}

/* The first problem is the one to report; the rest tend to follow from it. */
static bool refuse(const char **problem, const char *text) {
    *problem = *problem != NULL ? *problem : text;
    return false;
}

static void pack_normal(const float normal[3], int8_t out[4]) {
    const double length = hypot(hypot(normal[0], normal[1]), normal[2]);
    const int8_t up[4] = {0, INT8_MAX, 0, 0};
    memcpy(out, up, sizeof(up));
    for (int axis = 0; axis < 3 && length > 0; axis++) {
        out[axis] = (int8_t)lround(normal[axis] / length * INT8_MAX);
    }
}

bool cellar_provide_vertex(cellar_mesh_sink *sink, const cellar_provided_vertex *vertex) {
    if (sink == NULL) {
        return false;
    }
    cellar_provided_vertex copy;
    cellar_struct_read(&copy, sizeof(copy), vertex);
    if (sink->view->vertex_count == sink->cell->max_vertices) {
        return refuse(&sink->problem, "it has more vertices than its max_vertices");
    }
    if (!cellar_floats_are_finite(copy.position, 3) || !cellar_floats_are_finite(copy.normal, 3) ||
        !cellar_floats_are_finite(copy.uv, 2)) {
        return refuse(&sink->problem, "a vertex has a number that is not finite");
    }

    const cellar_vertex_offsets offsets = cellar_mesh_offsets(CHANNELS);
    uint8_t *out = sink->vertices + (size_t)sink->view->vertex_count++ * offsets.stride;
    memcpy(out, copy.position, sizeof(copy.position));
    pack_normal(copy.normal, (int8_t *)out + offsets.normal);
    memcpy(out + offsets.uv0, copy.uv, sizeof(copy.uv));
    memcpy(out + offsets.color, copy.color, sizeof(copy.color));
    out[offsets.color + 3] = UINT8_MAX;
    return true;
}

bool cellar_provide_triangle(cellar_mesh_sink *sink, uint32_t a, uint32_t b, uint32_t c) {
    if (sink == NULL) {
        return false;
    }
    cellar_mesh_view *view = sink->view;
    if (view->index_count / 3 == sink->cell->max_triangles) {
        return refuse(&sink->problem, "it has more triangles than its max_triangles");
    }
    if (a >= view->vertex_count || b >= view->vertex_count || c >= view->vertex_count) {
        return refuse(&sink->problem, "a triangle names a vertex that has not been given");
    }
    sink->indices[view->index_count++] = (uint16_t)a;
    sink->indices[view->index_count++] = (uint16_t)b;
    sink->indices[view->index_count++] = (uint16_t)c;
    return true;
}

/* Copies `count` strings that follow one another, and says where they went. */
static bool add_strings(cellar_entity_sink *sink, const char *strings, uint64_t count,
                        uint32_t *offset) {
    *offset = sink->view->text_bytes;
    for (uint64_t i = 0; i < count; i++) {
        const size_t bytes = strlen(strings) + 1;
        if (sink->view->text_bytes - 1 + bytes > sink->cell->max_text_bytes) {
            return refuse(&sink->problem, "it has more text than its max_text_bytes");
        }
        memcpy(sink->text + sink->view->text_bytes, strings, bytes);
        sink->view->text_bytes += (uint32_t)bytes;
        strings += bytes;
    }
    return true;
}

static bool set_transform(cellar_entity_record *record, const double transform[12]) {
    bool is_finite = true;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            record->linear[row][column] = (float)transform[4 * row + column];
        }
        record->position[row] = transform[4 * row + 3];
        is_finite = is_finite && cellar_floats_are_finite(record->linear[row], 3);
    }
    return is_finite && cellar_doubles_are_finite(record->position, 3);
}

bool cellar_provide_entity(cellar_entity_sink *sink, const cellar_entity *entity) {
    if (sink == NULL) {
        return false;
    }
    cellar_entity copy;
    cellar_struct_read(&copy, sizeof(copy), entity);
    if (sink->view->entity_count == sink->cell->max_entities) {
        return refuse(&sink->problem, "it has more entities than its max_entities");
    }

    cellar_entity_record record = {.id = copy.id, .asset_id = copy.asset_id};
    if (copy.id == 0 || !set_transform(&record, copy.transform)) {
        return refuse(&sink->problem, "an entity has no id, or a transform that is not finite");
    }
    const bool has_name = copy.name != NULL && copy.name[0] != '\0';
    if (has_name && !add_strings(sink, copy.name, 1, &record.name)) {
        return false;
    }
    record.property_count = copy.properties != NULL ? copy.property_count : 0;
    if (record.property_count > 0 &&
        !add_strings(sink, copy.properties, 2 * (uint64_t)record.property_count,
                     &record.properties)) {
        return false;
    }
    sink->entities[sink->view->entity_count++] = record;
    return true;
}

static const char DECLINED[] = "the provider's callback failed";

/* These two return the problem, or NULL. */
static const char *make_mesh(const cellar_provider *provider, const cellar_provided_cell *cell,
                             cellar_content *content) {
    cellar_mesh_sink sink = {.cell = cell, .view = &content->mesh, .vertices = content->upload};
    sink.indices = (void *)(sink.vertices + vertex_bytes(cell));
    content->mesh = (cellar_mesh_view){
        .channels = CHANNELS, .vertices = sink.vertices, .indices = sink.indices};
    if (!provider->make_mesh(provider->user, cell, &sink)) {
        refuse(&sink.problem, DECLINED);
    }
    return sink.problem;
}

static int compare_entities(const void *left, const void *right) {
    const uint64_t a = ((const cellar_entity_record *)left)->id;
    const uint64_t b = ((const cellar_entity_record *)right)->id;
    return (a > b) - (a < b);
}

static const char *make_entities(const cellar_provider *provider, const cellar_provided_cell *cell,
                                 cellar_content *content) {
    cellar_entity_sink sink = {.cell = cell, .view = &content->play};
    sink.entities = (void *)content->kept;
    sink.text = (char *)(sink.entities + cell->max_entities);
    sink.text[0] = '\0';
    content->play =
        (cellar_play_view){.entities = sink.entities, .text = sink.text, .text_bytes = 1};
    if (!provider->make_entities(provider->user, cell, &sink)) {
        refuse(&sink.problem, DECLINED);
    }

    qsort(sink.entities, content->play.entity_count, sizeof(*sink.entities), compare_entities);
    for (uint32_t i = 1; i < content->play.entity_count; i++) {
        if (sink.entities[i - 1].id == sink.entities[i].id) {
            refuse(&sink.problem, "two entities have the same id");
        }
    }
    return sink.problem;
}

cellar_content *cellar_provided_make(const cellar_provider *provider,
                                     const cellar_provided_cell *cell,
                                     const cellar_blob_record *blob,
                                     const cellar_allocator *allocator, const char **problem) {
    const bool is_mesh = blob->kind == CELLAR_BLOB_MESH;
    cellar_content *content =
        cellar_content_new(blob, is_mesh ? 0 : blob->decoded_bytes, allocator);
    if (content == NULL) {
        *problem = cellar_result_text(CELLAR_ERROR_OUT_OF_MEMORY);
        return NULL;
    }
    *problem = (is_mesh ? make_mesh : make_entities)(provider, cell, content);
    if (*problem != NULL) {
        cellar_content_free(content, allocator);
        return NULL;
    }
    return content;
}
