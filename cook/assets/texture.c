#include "cook/assets/texture.h"

#include <string.h>

#define SLICES_TAG "SLCE"
#define THUMBNAIL_TAG "THMB"

enum {
    /* Mips up to this side share a blob: each alone would be less than a read is worth. */
    TAIL_SIDE = 64,
    /* Well below the limit of a blob, so that one band is a short upload. */
    BAND_BYTES = 1 << 20,
    THUMBNAIL_SIDE = 512,
};

typedef struct thumbnail_record {
    uint32_t blob;
    uint32_t width;
    uint32_t height;
} thumbnail_record;

typedef struct texture_step {
    const cellar_texture_request *request;
    cellar_hash key;
    cellar_jobs *jobs;
} texture_step;

static void add_slice(cellar_draft *draft, const cellar_mips_header *header, const void *texels) {
    const size_t size = sizeof(*header) + cellar_mips_texel_size(header);
    g_autofree void *payload = g_malloc(size);
    cellar_mips_write(header, texels, payload);
    cellar_draft_add_blob(draft, cellar_loose_blob_new(CELLAR_BLOB_MIPS, payload, size, size));
    CELLAR_DRAFT_ADD(draft, SLICES_TAG, *header);
}

/* Returns the finest mip in it. */
static uint32_t add_tail(cellar_draft *draft, const cellar_mips *mips, cellar_mips_header header) {
    uint32_t first = 0;
    while (MAX(mips->mips[first].width, mips->mips[first].height) > TAIL_SIDE) {
        first++;
    }
    g_autoptr(GByteArray) texels = g_byte_array_new();
    for (uint32_t i = first; i < mips->count; i++) {
        g_byte_array_append(texels, mips->mips[i].bytes, (guint)mips->mips[i].size);
    }

    header.first_mip = (uint16_t)first;
    header.mip_count = (uint16_t)(mips->count - first);
    header.row_count = (uint16_t)mips->mips[first].height;
    add_slice(draft, &header, texels->data);
    return first;
}

static void add_bands(cellar_draft *draft, const cellar_mips *mips, uint32_t index,
                      cellar_mips_header header) {
    const cellar_mip *mip = &mips->mips[index];
    const size_t block_row_bytes =
        cellar_texels_size(mips->format, mip->width, CELLAR_TEXELS_BLOCK_SIDE);
    const uint32_t band_rows = (uint32_t)(BAND_BYTES / block_row_bytes) * CELLAR_TEXELS_BLOCK_SIDE;

    header.first_mip = (uint16_t)index;
    header.mip_count = 1;
    for (uint32_t row = 0; row < mip->height; row += band_rows) {
        header.first_row = (uint16_t)row;
        header.row_count = (uint16_t)MIN(band_rows, mip->height - row);
        add_slice(draft, &header, mip->bytes + cellar_texels_size(mips->format, mip->width, row));
    }
}

static void add_thumbnail(cellar_draft *draft, const cellar_image *small) {
    const size_t size = cellar_image_size(small);
    const thumbnail_record record = {
        .blob = cellar_draft_add_blob(
            draft, cellar_loose_blob_new(CELLAR_BLOB_DATA, small->pixels, size, size)),
        .width = small->width,
        .height = small->height,
    };
    CELLAR_DRAFT_ADD(draft, THUMBNAIL_TAG, record);
}

static bool build_texture(void *data, cellar_draft *draft, GError **error) {
    const texture_step *step = data;
    const cellar_texture_request *request = step->request;
    g_autofree char *complaint = NULL;
    g_autoptr(cellar_image) image = request->load(request->data, &complaint, error);
    if (image == NULL) {
        return false;
    }
    cellar_draft_add_text(draft, complaint != NULL ? complaint : "");

    cellar_mips_desc desc = request->mips;
    desc.jobs = step->jobs;
    desc.thumbnail_side = request->keep_thumbnail ? THUMBNAIL_SIDE : 0;
    g_autoptr(cellar_mips) mips = cellar_mips_build(image, &desc);
    const cellar_image_usage usage = request->mips.usage;
    const bool is_color = usage == CELLAR_IMAGE_COLOR || usage == CELLAR_IMAGE_COLOR_ALPHA;
    const cellar_mips_header header = {
        .header_bytes = sizeof(header),
        .format = (uint8_t)mips->format,
        .flags = is_color ? CELLAR_TEXELS_SRGB : 0,
        .texture_mip_count = (uint16_t)mips->count,
        .texture_id = step->key.low,
        .width = image->width,
        .height = image->height,
    };
    for (uint32_t mip = add_tail(draft, mips, header); mip > 0; mip--) {
        add_bands(draft, mips, mip - 1, header);
    }

    if (request->keep_thumbnail) {
        add_thumbnail(draft, mips->thumbnail);
    }
    return true;
}

bool cellar_texture_cook(const cellar_context *context, const cellar_texture_request *request,
                         cellar_cooked_texture *out, GError **error) {
    cellar_key key = cellar_key_begin("texture");
    cellar_key_add_hash(&key, request->content);
    cellar_key_add_count(&key, request->mips.usage);
    cellar_key_add_real(&key, request->mips.alpha_cutoff);
    cellar_key_add_count(&key, request->mips.uncompressed);
    cellar_key_add_count(&key, request->keep_thumbnail);

    texture_step step = {request, cellar_key_finish(&key), context->jobs};
    out->name = request->name;
    out->product = cellar_steps_run(context->steps, step.key, build_texture, &step, error);
    if (out->product == NULL) {
        return false;
    }
    out->slices =
        CELLAR_PRODUCT_ARRAY(out->product, SLICES_TAG, cellar_mips_header, &out->slice_count);
    return true;
}

const char *cellar_texture_complaint(const cellar_cooked_texture *texture) {
    const char *complaint = cellar_product_text(texture->product, 0);
    return complaint[0] != '\0' ? complaint : NULL;
}

cellar_image *cellar_texture_thumbnail(const cellar_cooked_texture *texture, GError **error) {
    const thumbnail_record *record =
        CELLAR_PRODUCT_ARRAY(texture->product, THUMBNAIL_TAG, thumbnail_record, NULL);
    g_autofree uint8_t *pixels =
        cellar_blob_ref_read_payload((cellar_blob_ref){texture->product, record->blob}, error);
    if (pixels == NULL) {
        return NULL;
    }
    cellar_image *image = cellar_image_new(record->width, record->height);
    memcpy(image->pixels, pixels, cellar_image_size(image));
    return image;
}
