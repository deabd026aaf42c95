#include "runtime/host/handover.h"

#include "runtime/host/shapes.h"

#include <string.h>

enum {
    MAX_ATTRIBUTES = CELLAR_ATTRIBUTE_COLOR + 1,
    /* The largest texture there can be, uncompressed, in the cooker's bands of 1 MiB. */
    MAX_CHAIN_SLICES = 1400,
};

typedef struct attribute_form {
    cellar_component component;
    uint32_t component_count;
    double scale;
    uint32_t flags;
} attribute_form;

static const attribute_form FORMS[MAX_ATTRIBUTES] = {
    [CELLAR_ATTRIBUTE_POSITION] = {CELLAR_COMPONENT_F32, 3, 1, 0},
    [CELLAR_ATTRIBUTE_NORMAL] = {CELLAR_COMPONENT_I8, 3, 1.0 / INT8_MAX, 0},
    [CELLAR_ATTRIBUTE_TANGENT] = {CELLAR_COMPONENT_I8, 4, 1.0 / INT8_MAX, 0},
    [CELLAR_ATTRIBUTE_UV0] = {CELLAR_COMPONENT_F32, 2, 1, 0},
    [CELLAR_ATTRIBUTE_UV1] = {CELLAR_COMPONENT_F32, 2, 1, 0},
    [CELLAR_ATTRIBUTE_COLOR] = {CELLAR_COMPONENT_U8, 4, 1.0 / UINT8_MAX, CELLAR_ATTRIBUTE_SRGB},
};

static const cellar_pixel_format PIXELS[] = {
    [CELLAR_TEXELS_RGBA8] = CELLAR_PIXELS_RGBA8,
    [CELLAR_TEXELS_BC1] = CELLAR_PIXELS_BC1,
    [CELLAR_TEXELS_BC3] = CELLAR_PIXELS_BC3,
    [CELLAR_TEXELS_BC5] = CELLAR_PIXELS_BC5,
};

static uint32_t describe_attributes(const cellar_mesh_view *mesh, cellar_attribute *out) {
    const cellar_vertex_offsets vertex = cellar_mesh_offsets(mesh->channels);
    const uint32_t offsets[MAX_ATTRIBUTES] = {
        [CELLAR_ATTRIBUTE_NORMAL] = vertex.normal, [CELLAR_ATTRIBUTE_TANGENT] = vertex.tangent,
        [CELLAR_ATTRIBUTE_UV0] = vertex.uv0,       [CELLAR_ATTRIBUTE_UV1] = vertex.uv1,
        [CELLAR_ATTRIBUTE_COLOR] = vertex.color,
    };
    uint32_t count = 0;
    for (cellar_attribute_use use = 0; use <= CELLAR_ATTRIBUTE_COLOR; use++) {
        const attribute_form *form = &FORMS[use];
        if (use == CELLAR_ATTRIBUTE_POSITION || offsets[use] != 0) {
            out[count++] = (cellar_attribute){
                .use = use,
                .component = form->component,
                .component_count = form->component_count,
                .flags = form->flags,
                .stride = vertex.stride,
                .bytes = mesh->vertices + offsets[use],
                .scale = {form->scale, form->scale, form->scale, form->scale},
            };
        }
    }
    return count;
}

static cellar_answer upload_mesh(const cellar_host *host, cellar_resource *resource) {
    const cellar_mesh_view *mesh = &resource->content->mesh;
    cellar_attribute attributes[MAX_ATTRIBUTES];
    const cellar_mesh_upload upload = {
        .size = sizeof(upload),
        .vertex_count = mesh->vertex_count,
        .index_count = mesh->index_count,
        .attribute_count = mesh->vertices != NULL ? describe_attributes(mesh, attributes) : 0,
        .attribute_stride = sizeof(*attributes),
        .attributes = attributes,
        .indices = mesh->indices,
        .charged_bytes = cellar_content_cost(resource->blob),
        .ticket = resource->content->ticket,
    };
    return host->upload_mesh(host->user, &upload, &resource->held.handle);
}

static cellar_answer upload_splats(const cellar_host *host, cellar_resource *resource) {
    const cellar_splats_header *header = &resource->content->splats.header;
    const uint32_t band = cellar_splats_band(resource->blob->kind);
    cellar_splat_upload upload = {
        .size = sizeof(upload),
        .band = band,
        .splat_count = header->count,
        .stride = cellar_splats_stride(band),
        .bytes = resource->content->splats.records,
        .charged_bytes = cellar_content_cost(resource->blob),
        .ticket = resource->content->ticket,
        .position_step = header->position_step,
        .log_scale_min = header->log_scale_min,
        .log_scale_step = header->log_scale_step,
        .opaque_code = header->opaque_code,
        .antialiased = (header->flags & CELLAR_SPLATS_ANTIALIASED) != 0,
    };
    memcpy(upload.position_min, header->position_min, sizeof(upload.position_min));
    memcpy(upload.color_min, header->color_min, sizeof(upload.color_min));
    memcpy(upload.color_step, header->color_step, sizeof(upload.color_step));
    return host->upload_splats(host->user, &upload, &resource->held.handle);
}

/* They are stored finest first, and given coarsest first. */
static void describe_slices(const cellar_mips_view *mips, cellar_texture_slice *out) {
    const cellar_mips_header *header = &mips->header;
    const uint8_t *bytes = mips->texels;
    for (uint32_t i = 0; i < header->mip_count; i++) {
        cellar_texture_slice *slice = &out[header->mip_count - 1 - i];
        slice->mip = header->first_mip + i;
        slice->width = cellar_mip_side(header->width, slice->mip);
        slice->height = cellar_mip_side(header->height, slice->mip);
        slice->first_row = i == 0 ? header->first_row : 0;
        slice->row_count = i == 0 ? header->row_count : slice->height;
        slice->byte_count =
            (uint32_t)cellar_texels_size(header->format, slice->width, slice->row_count);
        slice->bytes = bytes;
        bytes += slice->byte_count;
    }
}

static bool ends_its_mip(const cellar_mips_header *header) {
    return header->first_row + header->row_count ==
           cellar_mip_side(header->height, header->first_mip);
}

static cellar_texture_upload describe_texture(const cellar_resource *resource,
                                              const cellar_texture_slice *slices, uint32_t count) {
    const cellar_mips_header *header = &resource->content->mips.header;
    return (cellar_texture_upload){
        .size = sizeof(cellar_texture_upload),
        .pixels = PIXELS[header->format],
        .srgb = (header->flags & CELLAR_TEXELS_SRGB) != 0,
        .first = resource->previous == NULL,
        .width = header->width,
        .height = header->height,
        .mip_count = header->texture_mip_count,
        .slice_count = count,
        .slice_stride = sizeof(*slices),
        .slices = slices,
        .charged_bytes = cellar_content_cost(resource->blob),
        .ticket = resource->content->ticket,
    };
}

/* This resource's slices and those of all before it. With too many, it has none. */
static cellar_texture_upload describe_chain(const cellar_resource *last,
                                            cellar_texture_slice slices[MAX_CHAIN_SLICES]) {
    uint32_t first = MAX_CHAIN_SLICES;
    for (const cellar_resource *link = last; link != NULL; link = link->previous) {
        if (link->content->mips.header.mip_count > first) {
            return describe_texture(last, slices, 0);
        }
        first -= link->content->mips.header.mip_count;
        describe_slices(&link->content->mips, &slices[first]);
    }
    return describe_texture(last, &slices[first], MAX_CHAIN_SLICES - first);
}

/* Returns the end of the chain without the mip that `last` completes, and that mip's cost. */
static const cellar_resource *step_over_mip(const cellar_resource *last, uint64_t *cost_bytes) {
    const cellar_resource *link = last;
    *cost_bytes = 0;
    while (link != NULL &&
           link->content->mips.header.first_mip == last->content->mips.header.first_mip) {
        *cost_bytes += cellar_content_cost(link->blob);
        link = link->previous;
    }
    return link;
}

static cellar_answer upload_whole_chain(const cellar_host *host, cellar_resource *resource) {
    if (!ends_its_mip(&resource->content->mips.header)) {
        return CELLAR_ANSWER_DONE;
    }
    cellar_texture_slice slices[MAX_CHAIN_SLICES];
    cellar_texture_upload upload = describe_chain(resource, slices);
    upload.first = step_over_mip(resource, &upload.charged_bytes) == NULL;
    if (upload.slice_count == 0) {
        return CELLAR_ANSWER_REFUSED;
    }
    return host->upload_texture(host->user, &upload,
                                &cellar_resource_chain_start(resource)->held.handle);
}

static cellar_answer release_from_whole_chain(const cellar_host *host, cellar_resource *resource,
                                              cellar_release release) {
    if (!ends_its_mip(&resource->content->mips.header)) {
        return CELLAR_ANSWER_DONE;
    }
    cellar_texture_slice slices[MAX_CHAIN_SLICES];
    cellar_texture_upload remaining;
    const cellar_resource *rest = step_over_mip(resource, &release.charged_bytes);
    release.last = rest == NULL;
    if (rest != NULL) {
        remaining = describe_chain(rest, slices);
        release.first_mip = rest->content->mips.header.first_mip;
        release.remaining = &remaining;
    }
    return host->release_texture(host->user, &release);
}

static cellar_answer upload_texture(const cellar_host *host, cellar_resource *resource) {
    if (host->whole_chains) {
        return upload_whole_chain(host, resource);
    }
    cellar_texture_slice slices[CELLAR_TEXELS_MAX_MIPS];
    describe_slices(&resource->content->mips, slices);
    const cellar_texture_upload upload =
        describe_texture(resource, slices, resource->content->mips.header.mip_count);
    return host->upload_texture(host->user, &upload,
                                &cellar_resource_chain_start(resource)->held.handle);
}

static cellar_answer upload_data(const cellar_host *host, const cellar_manifest *manifest,
                                 cellar_resource *resource) {
    const cellar_page_view *page = &resource->content->page;
    const uint32_t asset = cellar_manifest_find_asset(manifest, page->header.asset_id);
    const cellar_data_upload upload = {
        .size = sizeof(upload),
        .first = resource->previous == NULL,
        .asset_id = page->header.asset_id,
        .asset_name = asset != CELLAR_NO_INDEX ? manifest->text + manifest->assets[asset].name : "",
        .total_bytes = page->header.asset_bytes,
        .offset = page->header.offset,
        .byte_count = page->header.page_bytes,
        .bytes = page->bytes,
        .charged_bytes = cellar_content_cost(resource->blob),
        .ticket = resource->content->ticket,
    };
    return host->upload_data(host->user, &upload,
                             &cellar_resource_chain_start(resource)->held.handle);
}

/* A provider may leave a mesh empty, which is then none of the host's business. */
static bool is_mesh(const cellar_resource *resource) {
    if (resource->recipe != NULL && resource->blob->kind == CELLAR_BLOB_MESH) {
        return resource->content->mesh.index_count > 0;
    }
    return resource->blob->kind == CELLAR_BLOB_MESH || resource->blob->kind == CELLAR_BLOB_TERRAIN;
}

cellar_answer cellar_handover_upload(const cellar_host *host, const cellar_manifest *manifest,
                                     cellar_resource *resource) {
    resource->held.handle = 0;
    if (cellar_blob_is_shape(resource->origin, resource->blob)) {
        const bool is_taken =
            cellar_shape_upload(resource->origin, resource->blob, resource->content);
        return is_taken ? CELLAR_ANSWER_DONE : CELLAR_ANSWER_REFUSED;
    }
    if (is_mesh(resource) && host->upload_mesh != NULL) {
        return upload_mesh(host, resource);
    }
    if (cellar_blob_kind_is_splats(resource->blob->kind) && host->upload_splats != NULL) {
        return upload_splats(host, resource);
    }
    if (resource->blob->kind == CELLAR_BLOB_MIPS && host->upload_texture != NULL) {
        return upload_texture(host, resource);
    }
    if (resource->blob->kind == CELLAR_BLOB_DATA && host->upload_data != NULL) {
        return upload_data(host, manifest, resource);
    }
    return CELLAR_ANSWER_DONE;
}

static bool mips_follow(const cellar_mips_header *header, const cellar_mips_header *before) {
    const uint32_t end_mip = (uint32_t)header->first_mip + header->mip_count;
    if (before == NULL) {
        return header->first_row == 0 && end_mip == header->texture_mip_count;
    }
    if (header->format != before->format || header->width != before->width ||
        header->height != before->height ||
        header->texture_mip_count != before->texture_mip_count) {
        return false;
    }
    if (ends_its_mip(before)) {
        return header->first_row == 0 && end_mip == before->first_mip;
    }
    return header->first_mip == before->first_mip &&
           header->first_row == before->first_row + before->row_count;
}

static bool page_follows(const cellar_page_header *header, const cellar_page_header *before) {
    if (before == NULL) {
        return header->offset == 0;
    }
    return header->asset_bytes == before->asset_bytes &&
           header->offset == before->offset + before->page_bytes;
}

bool cellar_handover_follows(const cellar_resource *resource) {
    const cellar_content *content = resource->content;
    const cellar_content *before = resource->previous != NULL ? resource->previous->content : NULL;
    if (resource->blob->kind == CELLAR_BLOB_MIPS) {
        return mips_follow(&content->mips.header, before != NULL ? &before->mips.header : NULL);
    }
    if (resource->blob->kind == CELLAR_BLOB_DATA) {
        return page_follows(&content->page.header, before != NULL ? &before->page.header : NULL);
    }
    return true;
}

void cellar_handover_publish(cellar_resource *resource) {
    if (resource->blob->kind == CELLAR_BLOB_MIPS && ends_its_mip(&resource->content->mips.header)) {
        cellar_draw_texture *texture = &cellar_resource_chain_start(resource)->held;
        texture->first_mip = resource->content->mips.header.first_mip;
        texture->mip_count = resource->content->mips.header.texture_mip_count;
    }
}

cellar_answer cellar_handover_release(const cellar_host *host, cellar_resource *resource) {
    cellar_draw_texture *held = &cellar_resource_chain_start(resource)->held;
    cellar_release release = {
        .size = sizeof(release),
        .last = resource->previous == NULL,
        .handle = held->handle,
        .charged_bytes = cellar_content_cost(resource->blob),
        .ticket = resource->content->ticket,
    };

    cellar_answer (*callback)(void *, const cellar_release *) = NULL;
    if (is_mesh(resource)) {
        callback = host->release_mesh;
    } else if (cellar_blob_kind_is_splats(resource->blob->kind)) {
        callback = host->release_splats;
    } else if (resource->blob->kind == CELLAR_BLOB_DATA) {
        callback = host->release_data;
    } else if (resource->blob->kind == CELLAR_BLOB_MIPS) {
        /* Losing a band makes a mip unusable, but the host keeps it until the top band goes. */
        const cellar_mips_header *header = &resource->content->mips.header;
        held->first_mip = (uint32_t)header->first_mip + header->mip_count;
        held->mip_count = header->texture_mip_count;
        release.first_mip = header->first_row == 0 ? held->first_mip : header->first_mip;
        callback = host->release_texture;
        if (callback != NULL && host->whole_chains) {
            return release_from_whole_chain(host, resource, release);
        }
    }
    return callback != NULL ? callback(host->user, &release) : CELLAR_ANSWER_DONE;
}
