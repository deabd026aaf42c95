#include "cook/sample/clay.h"

typedef struct stored_vertex {
    float position[3];
    float normal[3];
    float uv[2];
    float colour[4];
} stored_vertex;

/* The triangles of one surface. */
typedef struct part {
    GArray *positions;
    GArray *normals;
    GArray *uvs;
    GArray *colours;
    GArray *indices;
    GHashTable *known; /* From the bytes of a stored_vertex to its index. */
} part;

struct cellar_clay {
    part parts[CELLAR_SURFACE_COUNT];
    cellar_surface_kind surface;
    cellar_rgb tint;
    cellar_xyz origin;
    double yaw;
};

static cellar_xyz between(cellar_xyz from, cellar_xyz to) {
    return (cellar_xyz){to.x - from.x, to.y - from.y, to.z - from.z};
}

static double dot(cellar_xyz a, cellar_xyz b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static cellar_xyz cross(cellar_xyz a, cellar_xyz b) {
    return (cellar_xyz){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static cellar_xyz unit(cellar_xyz vector) {
    const double length = sqrt(dot(vector, vector));
    return (cellar_xyz){vector.x / length, vector.y / length, vector.z / length};
}

static cellar_xyz turned(cellar_xyz vector, double yaw) {
    return (cellar_xyz){vector.x * cos(yaw) + vector.z * sin(yaw), vector.y,
                        vector.z * cos(yaw) - vector.x * sin(yaw)};
}

static float linear_of(double srgb) {
    const double held = CLAMP(srgb, 0.0, 1.0);
    return (float)(held <= 0.04045 ? held / 12.92 : pow((held + 0.055) / 1.055, 2.4));
}

static stored_vertex store(const cellar_clay *shape, const cellar_clay_vertex *vertex) {
    const cellar_xyz offset = turned(vertex->position, shape->yaw);
    const cellar_xyz normal = unit(turned(vertex->normal, shape->yaw));
    const cellar_rgb colour = vertex->colour;
    return (stored_vertex){
        .position = {(float)(shape->origin.x + offset.x), (float)(shape->origin.y + offset.y),
                     (float)(shape->origin.z + offset.z)},
        .normal = {(float)normal.x, (float)normal.y, (float)normal.z},
        .uv = {(float)vertex->u, (float)vertex->v},
        .colour = {linear_of(colour.r), linear_of(colour.g), linear_of(colour.b), 1},
    };
}

static void add_corner(part *target, stored_vertex vertex) {
    g_autoptr(GBytes) key = g_bytes_new(&vertex, sizeof(vertex));
    gpointer found = NULL;
    if (!g_hash_table_lookup_extended(target->known, key, NULL, &found)) {
        found = GUINT_TO_POINTER(g_hash_table_size(target->known));
        g_hash_table_insert(target->known, g_steal_pointer(&key), found);
        g_array_append_vals(target->positions, vertex.position, 3);
        g_array_append_vals(target->normals, vertex.normal, 3);
        g_array_append_vals(target->uvs, vertex.uv, 2);
        g_array_append_vals(target->colours, vertex.colour, 4);
    }
    const uint32_t index = GPOINTER_TO_UINT(found);
    g_array_append_val(target->indices, index);
}

cellar_clay *cellar_clay_new(void) {
    cellar_clay *shape = g_new0(cellar_clay, 1);
    for (int surface = 0; surface < CELLAR_SURFACE_COUNT; surface++) {
        shape->parts[surface] = (part){
            .positions = g_array_new(FALSE, FALSE, sizeof(float)),
            .normals = g_array_new(FALSE, FALSE, sizeof(float)),
            .uvs = g_array_new(FALSE, FALSE, sizeof(float)),
            .colours = g_array_new(FALSE, FALSE, sizeof(float)),
            .indices = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
            .known = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                           (GDestroyNotify)g_bytes_unref, NULL),
        };
    }
    return shape;
}

void cellar_clay_free(cellar_clay *shape) {
    for (int surface = 0; surface < CELLAR_SURFACE_COUNT; surface++) {
        const part *each = &shape->parts[surface];
        g_array_unref(each->positions);
        g_array_unref(each->normals);
        g_array_unref(each->uvs);
        g_array_unref(each->colours);
        g_array_unref(each->indices);
        g_hash_table_unref(each->known);
    }
    g_free(shape);
}

void cellar_clay_use(cellar_clay *shape, cellar_surface_kind surface, uint32_t tint) {
    shape->surface = surface;
    shape->tint = cellar_rgb_of(tint);
}

void cellar_clay_move(cellar_clay *shape, cellar_xyz origin, double yaw) {
    shape->origin = origin;
    shape->yaw = yaw;
}

void cellar_clay_triangle(cellar_clay *shape, cellar_clay_vertex a, cellar_clay_vertex b,
                          cellar_clay_vertex c) {
    const cellar_xyz area = cross(between(a.position, b.position), between(a.position, c.position));
    if (dot(area, area) < 1e-12) {
        return;
    }
    part *target = &shape->parts[shape->surface];
    add_corner(target, store(shape, &a));
    add_corner(target, store(shape, &b));
    add_corner(target, store(shape, &c));
}

static double repeat_m(double natural_m, double extent_m, bool fitted) {
    return fitted ? extent_m / MAX(round(extent_m / natural_m), 1.0) : natural_m;
}

void cellar_clay_face(cellar_clay *shape, cellar_xyz a, cellar_xyz b, cellar_xyz c, cellar_xyz d) {
    const cellar_xyz normal = unit(cross(between(a, b), between(a, c)));
    const cellar_xyz right = unit(between(a, b));
    const cellar_xyz up = cross(normal, right);
    const cellar_surface_layout layout = cellar_surface_layout_of(shape->surface);
    const double width = dot(between(a, b), right);
    const double height = dot(between(a, c), up);

    cellar_clay_vertex corners[] = {
        {.position = a}, {.position = b}, {.position = c}, {.position = d}};
    for (size_t i = 0; i < G_N_ELEMENTS(corners); i++) {
        corners[i].normal = normal;
        corners[i].colour = shape->tint;
        if (layout.width_m > 0) {
            const cellar_xyz offset = between(a, corners[i].position);
            corners[i].u = dot(offset, right) / repeat_m(layout.width_m, width, layout.fitted);
            corners[i].v = 1 - dot(offset, up) / repeat_m(layout.height_m, height, layout.fitted);
        }
    }
    cellar_clay_triangle(shape, corners[0], corners[1], corners[2]);
    cellar_clay_triangle(shape, corners[0], corners[2], corners[3]);
}

void cellar_clay_sheet(cellar_clay *shape, cellar_xyz a, cellar_xyz b, cellar_xyz c, cellar_xyz d) {
    cellar_clay_face(shape, a, b, c, d);
    cellar_clay_face(shape, b, a, d, c);
}

static cellar_gltf_primitive add_part(const part *source, cellar_surface_kind surface,
                                      cellar_gltf *gltf) {
    const bool textured = cellar_surface_layout_of(surface).width_m > 0;
    const cellar_gltf_triangles triangles = {
        .vertex_count = g_hash_table_size(source->known),
        .index_count = source->indices->len,
        .positions = &g_array_index(source->positions, float, 0),
        .normals = &g_array_index(source->normals, float, 0),
        .uvs = {textured ? &g_array_index(source->uvs, float, 0) : NULL},
        .colors = &g_array_index(source->colours, float, 0),
        .indices = &g_array_index(source->indices, uint32_t, 0),
    };
    cellar_gltf_primitive primitive = {.triangles = cellar_gltf_add_triangles(gltf, &triangles)};
    primitive.material = cellar_surface_add_material(surface, gltf);
    return primitive;
}

bool cellar_clay_save(const cellar_clay *shape, const char *name, const char *path,
                      GError **error) {
    g_autoptr(cellar_gltf) gltf = cellar_gltf_new(CELLAR_GLTF_MAX_BYTES);
    cellar_gltf_primitive primitives[CELLAR_SURFACE_COUNT];
    uint32_t count = 0;
    for (cellar_surface_kind surface = 0; surface < CELLAR_SURFACE_COUNT; surface++) {
        if (shape->parts[surface].indices->len > 0) {
            primitives[count] = add_part(&shape->parts[surface], surface, gltf);
            count++;
        }
    }
    cellar_gltf_add_node(gltf, name, cellar_gltf_add_mesh(gltf, name, primitives, count), NULL);
    return cellar_gltf_save(gltf, path, error);
}
