#include "cook/export/ply/export_ply.h"

#include "cook/export/cell_walk.h"
#include "cook/export/ply/splat_place.h"
#include "cook/inspect/cut.h"
#include "cook/steps/io.h"
#include "cook/world/report.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <unistd.h>

enum { FIXED_FIELDS = 14 };

/* The logits of 0 and 1, and the logarithm of a flat splat's 0, are infinite. */
static const float OPACITY_MARGIN = 1e-6F;
static const float LEAST_SCALE = 1e-12F;

static const cellar_affine TO_Y_DOWN = {{{1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, -1, 0}}};

typedef struct ply_writer {
    const cellar_cooked *cooked;
    const char *path;
    uint32_t degree;
    int fd;
    uint64_t offset;
    uint64_t written;
    uint64_t antialiased;
} ply_writer;

/* Band 0 is the splats themselves. */
typedef struct piece {
    cellar_decoded bands[CELLAR_SPLATS_MAX_DEGREE + 1];
    uint32_t degree;
} piece;

static void clear_piece(piece *loaded) {
    for (size_t i = 0; i < G_N_ELEMENTS(loaded->bands); i++) {
        cellar_decoded_clear(&loaded->bands[i]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(piece, clear_piece)

static bool fail_to_write(const ply_writer *self, GError **error) {
    cellar_io_set_error(error, self->path, "written", errno);
    return false;
}

static bool append(ply_writer *self, const void *bytes, size_t size, GError **error) {
    if (!cellar_io_write_at(self->fd, bytes, size, self->offset)) {
        return fail_to_write(self, error);
    }
    self->offset += size;
    return true;
}

/* Its length does not depend on `antialiased`, which is known last. */
static bool write_header(ply_writer *self, uint64_t count, bool antialiased, GError **error) {
    g_autoptr(GString) text = g_string_new("ply\nformat binary_little_endian 1.0\n");
    g_string_append_printf(text, "comment antialiased %d\nelement vertex %" PRIu64 "\n",
                           antialiased, count);
    g_string_append(text, "property float x\nproperty float y\nproperty float z\n");
    const struct {
        const char *name;
        uint32_t count;
    } groups[] = {{"f_dc", 3},
                  {"f_rest", 3 * cellar_harmonics_coefficients(self->degree)},
                  {"scale", 3},
                  {"rot", 4}};
    for (size_t group = 0; group < G_N_ELEMENTS(groups); group++) {
        if (g_str_equal(groups[group].name, "scale")) {
            g_string_append(text, "property float opacity\n");
        }
        for (uint32_t i = 0; i < groups[group].count; i++) {
            g_string_append_printf(text, "property float %s_%u\n", groups[group].name, i);
        }
    }
    g_string_append(text, "end_header\n");

    self->offset = 0;
    return append(self, text->str, text->len, error);
}

/* Returns the end of the row. */
static float *fill_row(const cellar_splat_values *splat, const float *harmonics,
                       size_t coefficients, float *field) {
    for (size_t axis = 0; axis < 3; axis++) {
        *field++ = splat->position[axis];
    }
    for (size_t channel = 0; channel < 3; channel++) {
        *field++ = (splat->color[channel] - 0.5F) / CELLAR_HARMONICS_C0;
    }
    for (size_t channel = 0; channel < 3; channel++) {
        for (size_t k = 0; k < coefficients; k++) {
            *field++ = harmonics[3 * k + channel];
        }
    }

    /* Drawn with an opacity D above 1, a splat hides 1 + ln D times what an opaque one does. A PLY
     * has no such opacity, so the splat grows by that much in area. */
    const float growth = splat->opacity > 1 ? sqrtf(1 + logf(splat->opacity)) : 1;
    const float opacity = CLAMP(splat->opacity, OPACITY_MARGIN, 1 - OPACITY_MARGIN);
    *field++ = logf(opacity / (1 - opacity));
    for (size_t axis = 0; axis < 3; axis++) {
        *field++ = logf(fmaxf(splat->scale[axis] * growth, LEAST_SCALE));
    }
    for (size_t part = 0; part < 4; part++) {
        *field++ = splat->rotation[(part + 3) % 4];
    }
    return field;
}

static bool write_placed(ply_writer *self, const piece *loaded, const cellar_affine *matrix,
                         GError **error) {
    const cellar_affine turned_back = cellar_affine_multiply(&TO_Y_DOWN, matrix);
    cellar_splat_place place;
    cellar_splat_place_init(&place, &turned_back);

    const cellar_splats_view *splats = &loaded->bands[0].splats;
    const uint32_t count = splats->header.count;
    const size_t coefficients = cellar_harmonics_coefficients(self->degree);
    g_autofree float *rows = g_new(float, (FIXED_FIELDS + 3 * coefficients) * count);
    float *end = rows;
    float harmonics[CELLAR_HARMONICS_MAX_VALUES] = {0};
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t band = 1; band <= loaded->degree; band++) {
            const size_t first = cellar_harmonics_coefficients(band - 1);
            cellar_splats_band_value(&loaded->bands[band].splats, i, &harmonics[3 * first]);
        }
        cellar_harmonics_turn_apply(&place.turn, loaded->degree, harmonics);
        const cellar_splat_values stored = cellar_splats_value(splats, i);
        const cellar_splat_values splat = cellar_splat_place_apply(&place, &stored);
        end = fill_row(&splat, harmonics, coefficients, end);
    }

    self->written += count;
    self->antialiased += (splats->header.flags & CELLAR_SPLATS_ANTIALIASED) != 0 ? count : 0;
    return append(self, rows, (size_t)(end - rows) * sizeof *rows, error);
}

static bool holds_band(const cellar_manifest *manifest, const cellar_part_record *part,
                       uint32_t band) {
    return manifest->blobs[part->mesh].kind == cellar_splats_kind(band);
}

/* `parts` starts at the piece's splats, and ends with their geometry's. */
static bool write_piece(ply_writer *self, const cellar_part_record *parts, uint32_t part_count,
                        const cellar_placed_geometry *placed, GError **error) {
    const cellar_manifest *manifest = &self->cooked->manifest;
    g_auto(piece) loaded = {0};
    for (uint32_t band = 0;
         band < part_count && band <= self->degree && holds_band(manifest, &parts[band], band);
         band++) {
        if (!cellar_cooked_read_blob(self->cooked, parts[band].mesh, &loaded.bands[band], error)) {
            return false;
        }
        if (loaded.bands[band].splats.header.count != loaded.bands[0].splats.header.count) {
            return cellar_cooked_contradiction(self->cooked, error,
                                               "splats and their harmonics differ in number");
        }
        loaded.degree = band;
    }

    for (uint32_t i = 0; i < placed->place_count; i++) {
        if (!write_placed(self, &loaded, &placed->places[i], error)) {
            return false;
        }
    }
    return true;
}

static bool write_geometry(void *user, const cellar_placed_geometry *placed, GError **error) {
    ply_writer *self = user;
    const cellar_manifest *manifest = &self->cooked->manifest;
    const cellar_range parts = manifest->geometries[placed->geometry].parts;
    for (uint32_t i = 0; i < parts.count; i++) {
        const cellar_part_record *part = &manifest->parts[parts.first + i];
        if (holds_band(manifest, part, 0) &&
            !write_piece(self, part, parts.count - i, placed, error)) {
            return false;
        }
    }
    return true;
}

static bool write_cut(ply_writer *self, const GArray *cut, uint64_t count, GError **error) {
    if (!write_header(self, count, false, error)) {
        return false;
    }
    for (guint i = 0; i < cut->len; i++) {
        const cellar_cell_record *cell =
            &self->cooked->manifest.cells[g_array_index(cut, uint32_t, i)];
        if (cell->splats > 0 &&
            !cellar_cell_walk(self->cooked, cell, write_geometry, self, error)) {
            return false;
        }
    }
    if (self->written != count) {
        return cellar_cooked_contradiction(self->cooked, error,
                                           "its cells count %" PRIu64 " splats, but hold %" PRIu64,
                                           count, self->written);
    }
    return write_header(self, count, self->antialiased > count / 2, error);
}

static uint32_t find_degree(const cellar_manifest *manifest, const GArray *cut) {
    g_autofree bool *is_needed = cellar_cut_blobs(manifest, cut);
    uint32_t degree = 0;
    for (uint32_t i = 0; i < manifest->blob_count; i++) {
        const cellar_blob_kind kind = manifest->blobs[i].kind;
        if (is_needed[i] && cellar_blob_kind_is_splats(kind)) {
            degree = MAX(degree, cellar_splats_band(kind));
        }
    }
    return degree;
}

bool cellar_export_ply(const cellar_cooked *cooked, const GArray *cut, uint32_t max_degree,
                       const char *path, GError **error) {
    const uint64_t count = cellar_cut_measure(&cooked->manifest, cut).splats;
    if (count == 0) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                    "%s: the cells to export have no splats, and a .ply holds nothing else; "
                    "export meshes as .glb",
                    cooked->folder);
        return false;
    }

    const uint32_t degree = find_degree(&cooked->manifest, cut);
    g_autofree char *aside = g_strconcat(path, ".XXXXXX", NULL);
    ply_writer self = {.cooked = cooked, .path = path, .degree = MIN(degree, max_degree)};
    self.fd = g_mkstemp_full(aside, O_WRONLY | O_CLOEXEC, 0666);
    if (self.fd < 0) {
        return fail_to_write(&self, error);
    }

    bool written = write_cut(&self, cut, count, error);
    const bool closed = close(self.fd) == 0;
    if (written && (!closed || g_rename(aside, path) != 0)) {
        written = fail_to_write(&self, error);
    }
    if (!written) {
        g_unlink(aside);
    }
    return written;
}
