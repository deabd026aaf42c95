#include "runtime/load/expand.h"

#include "formats/blocks.h"

static void resize_blob(cellar_blob_record *blob, const cellar_block_codec *codec) {
    if (blob->payload_bytes > sizeof(cellar_mips_header)) {
        const size_t blocks =
            (blob->payload_bytes - sizeof(cellar_mips_header)) / codec->block_bytes;
        blob->decoded_bytes =
            (uint32_t)(sizeof(cellar_mips_header) + blocks * sizeof(cellar_block_texels));
    }
}

void cellar_expand_resize_blobs(const cellar_manifest *manifest) {
    cellar_blob_record *blobs = (cellar_blob_record *)manifest->blobs;
    for (uint32_t i = 0; i < manifest->texture_count; i++) {
        const cellar_texture_record *texture = &manifest->textures[i];
        const cellar_block_codec *codec = cellar_block_codec_of(texture->format);
        for (uint32_t k = 0; codec != NULL && k < texture->blobs.count; k++) {
            resize_blob(&blobs[manifest->indices[texture->blobs.first + k]], codec);
        }
    }
}

bool cellar_expand_is_due(const cellar_blob_record *blob) {
    return blob->kind == CELLAR_BLOB_MIPS && blob->decoded_bytes != blob->payload_bytes;
}

cellar_format_status cellar_expand_mips(const cellar_blob_record *blob, const void *payload,
                                        uint8_t *texels, cellar_mips_view *out) {
    cellar_mips_view stored;
    const cellar_format_status status = cellar_mips_read(payload, blob->payload_bytes, &stored);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }
    cellar_mips_header header = stored.header;
    header.format = CELLAR_TEXELS_RGBA8;
    const size_t texel_bytes = cellar_mips_texel_size(&header);
    const cellar_block_codec *codec = cellar_block_codec_of(stored.header.format);
    if (codec == NULL || texel_bytes > blob->decoded_bytes) {
        return CELLAR_FORMAT_MALFORMED;
    }

    *out = (cellar_mips_view){header, texels, texel_bytes};
    const uint8_t *blocks = stored.texels;
    for (uint32_t i = 0; i < header.mip_count; i++) {
        const uint32_t mip = header.first_mip + i;
        const uint32_t width = cellar_mip_side(header.width, mip);
        const uint32_t rows = i == 0 ? header.row_count : cellar_mip_side(header.height, mip);
        cellar_blocks_expand(codec, blocks, width, rows, texels);
        blocks += cellar_texels_size(stored.header.format, width, rows);
        texels += cellar_texels_size(CELLAR_TEXELS_RGBA8, width, rows);
    }
    return CELLAR_FORMAT_OK;
}
