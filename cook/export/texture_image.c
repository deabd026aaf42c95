#include "cook/export/texture_image.h"

#include "cook/image/blocks.h"
#include "cook/inspect/mip_chain.h"

static cellar_image *decode_texels(const cellar_texture_record *texture, uint32_t mip,
                                   const uint8_t *texels) {
    const uint32_t width = cellar_mip_side(texture->width, mip);
    const uint32_t height = cellar_mip_side(texture->height, mip);
    switch ((cellar_texel_format)texture->format) {
    case CELLAR_TEXELS_BC1:
        return cellar_blocks_decode(CELLAR_BLOCK_BC1, texels, width, height);
    case CELLAR_TEXELS_BC3:
        return cellar_blocks_decode(CELLAR_BLOCK_BC3, texels, width, height);
    case CELLAR_TEXELS_BC5:
        return cellar_blocks_decode(CELLAR_BLOCK_BC5, texels, width, height);
    case CELLAR_TEXELS_RGBA8:
        break;
    }
    cellar_image *image = cellar_image_new(width, height);
    memcpy(image->pixels, texels, cellar_texels_size(CELLAR_TEXELS_RGBA8, width, height));
    return image;
}

static cellar_image *fail_for_lack_of_mips(const cellar_cooked *cooked,
                                           const cellar_texture_record *texture, GError **error) {
    cellar_cooked_contradiction(cooked, error, "the blobs of texture \"%s\" make no whole mip",
                                cooked->manifest.text + texture->name);
    return NULL;
}

cellar_image *cellar_texture_image(const cellar_cooked *cooked, uint32_t texture,
                                   uint32_t blob_count, GError **error) {
    const cellar_texture_record *record = &cooked->manifest.textures[texture];
    const uint32_t *blobs = cooked->manifest.indices + record->blobs.first;
    cellar_mip_chain chain = cellar_mip_chain_start(record);

    /* Each blob starts with its finest mip, and a mip's bands join end to end. */
    g_autoptr(GByteArray) texels = g_byte_array_new();
    for (uint32_t i = 0; i < blob_count; i++) {
        g_auto(cellar_decoded) content = {0};
        if (!cellar_cooked_read_blob(cooked, blobs[i], &content, error)) {
            return NULL;
        }
        if (!cellar_mip_chain_extend(&chain, &content.mips.header)) {
            return fail_for_lack_of_mips(cooked, record, error);
        }
        if (content.mips.header.first_row == 0) {
            g_byte_array_set_size(texels, 0);
        }
        g_byte_array_append(texels, content.mips.texels, (guint)content.mips.texel_bytes);
    }

    if (chain.whole_mip == record->mip_count || chain.next_row != 0) {
        return fail_for_lack_of_mips(cooked, record, error);
    }
    return decode_texels(record, chain.whole_mip, texels->data);
}
