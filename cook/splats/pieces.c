#include "cook/splats/pieces.h"

#include "cook/splats/bands.h"
#include "cook/splats/divide.h"

/* Strays are stored apart once they would cost the others this many times their precision. */
static const double MAX_WIDTHS_PER_CORE = 8;

static void add_blob(const cellar_cloud *cloud, uint32_t band, cellar_encoded *encoded) {
    g_autofree void *payload = g_malloc(cellar_splats_encode_bound(band, cloud->count));
    size_t size = 0;
    if (band == 0) {
        size = cellar_splats_encode(cloud->splats, cloud->count, cloud->flags, payload);
    } else {
        const uint8_t *records = cloud->bands + cellar_bands_row_bytes(band - 1);
        size = cellar_splats_encode_band(band, records, cellar_bands_row_bytes(cloud->degree),
                                         cloud->count, payload);
    }

    const cellar_piece piece = {0};
    g_array_append_val(encoded->pieces, piece);
    g_ptr_array_add(encoded->blobs,
                    cellar_loose_blob_new(cellar_splats_kind(band), payload, size,
                                          cellar_splats_decoded_size(band, cloud->count)));
}

/* Moves the strays to the back if they must go apart, and counts the others. */
static uint32_t set_strays_apart(cellar_spots spots) {
    const cellar_bounds all = cellar_spots_bounds(spots);
    const cellar_bounds core = cellar_spots_find_core(spots);
    if (cellar_bounds_extent(&all) <= MAX_WIDTHS_PER_CORE * cellar_bounds_extent(&core)) {
        return spots.count;
    }
    return cellar_spots_gather(spots, &core);
}

static void add_pieces(const cellar_cloud *cloud, cellar_encoded *encoded) {
    const cellar_spots spots = cellar_cloud_spots(cloud);
    const uint32_t near_count = set_strays_apart(spots);
    if (near_count == 0 || near_count == spots.count) {
        for (uint32_t band = 0; band <= cloud->degree; band++) {
            add_blob(cloud, band, encoded);
        }
    } else {
        const cellar_spots strays = {spots.at + near_count, spots.count - near_count};
        g_autoptr(cellar_cloud) near =
            cellar_cloud_select(cloud, (cellar_spots){spots.at, near_count});
        g_autoptr(cellar_cloud) far = cellar_cloud_select(cloud, strays);
        add_pieces(near, encoded);
        add_pieces(far, encoded);
    }
    g_free(spots.at);
}

cellar_encoded cellar_cloud_encode(const cellar_cloud *cloud) {
    cellar_encoded encoded = {
        .pieces = g_array_new(FALSE, FALSE, sizeof(cellar_piece)),
        .blobs = g_ptr_array_new_with_free_func(g_free),
    };
    add_pieces(cloud, &encoded);
    return encoded;
}

/* The cloud has room. */
static bool append_blob(cellar_cloud *cloud, cellar_blob_ref blob, GError **error) {
    const cellar_blob_record *record = cellar_blob_ref_record(blob);
    g_autofree void *payload = cellar_blob_ref_read_payload(blob, error);
    if (payload == NULL) {
        return false;
    }
    g_autofree void *decoded = g_malloc(record->decoded_bytes);
    cellar_splats_view view;
    const cellar_format_status status = cellar_splats_decode(0, payload, record->payload_bytes,
                                                             decoded, record->decoded_bytes, &view);
    g_assert(status == CELLAR_FORMAT_OK);

    cloud->flags = view.header.flags;
    for (uint32_t i = 0; i < view.header.count; i++) {
        cloud->splats[cloud->count] = cellar_splats_value(&view, i);
        cloud->smears[cloud->count++] = 0;
    }
    return true;
}

cellar_cloud *cellar_cloud_decode(const cellar_product *product, cellar_range pieces,
                                  GError **error) {
    const cellar_piece *first =
        CELLAR_PRODUCT_ARRAY(product, CELLAR_PIECES_TAG, cellar_piece, NULL) + pieces.first;
    uint32_t count = 0;
    for (uint32_t i = 0; i < pieces.count; i++) {
        const cellar_blob_record *blob = &product->blobs[first[i].blob];
        count += blob->kind == CELLAR_BLOB_SPLATS ? cellar_splats_count(blob) : 0;
    }

    g_autoptr(cellar_cloud) cloud = cellar_cloud_new(count, 0, 0);
    cloud->count = 0;
    for (uint32_t i = 0; i < pieces.count; i++) {
        if (product->blobs[first[i].blob].kind == CELLAR_BLOB_SPLATS &&
            !append_blob(cloud, (cellar_blob_ref){product, first[i].blob}, error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&cloud);
}
