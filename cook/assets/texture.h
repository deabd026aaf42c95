/* The step that turns an image into mips blobs. Equal images are one step, whoever names them. */
#ifndef CELLAR_COOK_ASSETS_TEXTURE_H
#define CELLAR_COOK_ASSETS_TEXTURE_H

#include "cook/image/mips.h"
#include "cook/steps/context.h"

/* Blob i of the product, for i below slice_count, holds slices[i]: coarsest mips first. */
typedef struct cellar_cooked_texture {
    const cellar_product *product; /* NULL for no texture. */
    const cellar_mips_header *slices;
    uint32_t slice_count;
    const char *name;
} cellar_cooked_texture;

typedef struct cellar_texture_request {
    const char *name;    /* Borrowed by the texture. */
    cellar_hash content; /* Stands for the image. */
    cellar_mips_desc mips;
    bool keep_thumbnail;

    /* Called only if the step must run. An image that cannot be decoded is the placeholder, with
     * *complaint set; NULL and an error fail the step. */
    cellar_image *(*load)(void *data, char **complaint, GError **error);
    void *data;
} cellar_texture_request;

bool cellar_texture_cook(const cellar_context *context, const cellar_texture_request *request,
                         cellar_cooked_texture *out, GError **error);

/* What load() had to say, or NULL. */
const char *cellar_texture_complaint(const cellar_cooked_texture *texture);

/* A small copy, for baking colours. The request must have asked for it. */
cellar_image *cellar_texture_thumbnail(const cellar_cooked_texture *texture, GError **error);

#endif
