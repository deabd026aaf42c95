/* Follows a texture's blobs in the order in which they stream: coarsest first, bands top down. */
#ifndef CELLAR_COOK_INSPECT_MIP_CHAIN_H
#define CELLAR_COOK_INSPECT_MIP_CHAIN_H

#include "formats/manifest.h"
#include "formats/texture.h"

typedef struct cellar_mip_chain {
    const cellar_texture_record *texture;
    uint32_t whole_mip; /* The finest that is complete; at first, the texture's mip count. */
    uint32_t next_row;  /* Of the next finer mip; 0 unless that has begun. */
} cellar_mip_chain;

cellar_mip_chain cellar_mip_chain_start(const cellar_texture_record *texture);

/* False, with the chain unchanged, unless this blob is the texture's and is the one due next. */
bool cellar_mip_chain_extend(cellar_mip_chain *chain, const cellar_mips_header *blob);

#endif
