#include "cook/inspect/mip_chain.h"

cellar_mip_chain cellar_mip_chain_start(const cellar_texture_record *texture) {
    return (cellar_mip_chain){.texture = texture, .whole_mip = texture->mip_count};
}

static bool belongs_to(const cellar_mips_header *blob, const cellar_texture_record *texture) {
    return blob->texture_id == texture->id && blob->width == texture->width &&
           blob->height == texture->height && blob->format == texture->format &&
           blob->flags == texture->flags && blob->texture_mip_count == texture->mip_count;
}

bool cellar_mip_chain_extend(cellar_mip_chain *chain, const cellar_mips_header *blob) {
    if (!belongs_to(blob, chain->texture) || blob->first_row != chain->next_row ||
        (uint32_t)blob->first_mip + blob->mip_count != chain->whole_mip) {
        return false;
    }

    chain->next_row += blob->row_count;
    if (chain->next_row == cellar_mip_side(blob->height, blob->first_mip)) {
        chain->whole_mip = blob->first_mip;
        chain->next_row = 0;
    }
    return true;
}
