#include "cook/assets/materials.h"

#include "cook/assets/keeping.h"

typedef struct materials_job {
    const cellar_context *context;
    const cellar_source_asset *asset;
    cellar_model_file *file;
    cellar_cooked_material *materials;
    _Atomic bool has_failed;
} materials_job;

typedef struct image_source {
    const materials_job *job;
    uint32_t index;
    cellar_source_file file;
    cellar_hash content; /* Zero if it is lost. */
    cellar_image_usage usage;
} image_source;

static GBytes *read_image(const image_source *source, GError **error) {
    const materials_job *job = source->job;
    if (source->file.path[0] != '\0') {
        return cellar_sources_read_as(job->context->sources, source->file, source->content, error);
    }
    const cellar_scene *scene = cellar_model_file_scene(job->file, error);
    if (scene == NULL) {
        return NULL;
    }
    const cellar_scene_image *image = &scene->images[source->index];
    return g_bytes_new_static(image->bytes, image->size);
}

/* A chequer in place of normals or roughness would spoil the lighting and explain nothing. */
static cellar_image *stand_in_for(cellar_image_usage usage) {
    if (usage != CELLAR_IMAGE_NORMAL && usage != CELLAR_IMAGE_DATA) {
        return cellar_image_new_placeholder();
    }
    cellar_image *neutral = cellar_image_new(1, 1);
    for (int i = 0; i < CELLAR_IMAGE_PIXEL_BYTES; i++) {
        neutral->pixels[i] = usage == CELLAR_IMAGE_NORMAL && i < 2 ? 128 : UINT8_MAX;
    }
    return neutral;
}

static cellar_image *load_image(void *data, char **complaint, GError **error) {
    const image_source *source = data;
    if (cellar_hash_equal(source->content, (cellar_hash){0})) {
        return stand_in_for(source->usage);
    }
    g_autoptr(GBytes) bytes = read_image(source, error);
    if (bytes == NULL) {
        return NULL;
    }

    /* The name is added when it is reported, since other files may have the same bytes. */
    g_autoptr(GError) damage = NULL;
    cellar_image *image =
        cellar_image_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), "", &damage);
    if (image == NULL) {
        *complaint = g_strdup(damage->message);
        return stand_in_for(source->usage);
    }
    return image;
}

static cellar_mips_desc mips_for(const cellar_material_record *material,
                                 cellar_slot_record_use slot) {
    if (slot == CELLAR_SLOT_RECORD_NORMAL) {
        return (cellar_mips_desc){.usage = CELLAR_IMAGE_NORMAL};
    }
    if (slot != CELLAR_SLOT_RECORD_BASE_COLOR && slot != CELLAR_SLOT_RECORD_EMISSIVE) {
        return (cellar_mips_desc){.usage = CELLAR_IMAGE_DATA};
    }
    if (slot == CELLAR_SLOT_RECORD_EMISSIVE ||
        material->alpha_mode == CELLAR_MATERIAL_RECORD_OPAQUE) {
        return (cellar_mips_desc){.usage = CELLAR_IMAGE_COLOR};
    }

    cellar_mips_desc desc = {.usage = CELLAR_IMAGE_COLOR_ALPHA};
    if (material->alpha_mode == CELLAR_MATERIAL_RECORD_MASK && material->base_color[3] > 0) {
        desc.alpha_cutoff = CLAMP(material->alpha_cutoff / material->base_color[3], 0, 1);
    }
    return desc;
}

static void warn_of_placeholder(const materials_job *job, const char *name, const char *cause) {
    cellar_report_warning(job->context->report, job->asset->file.name, 0,
                          "texture %s%s (a placeholder stands for it)", name, cause);
}

static void judge_image(const image_source *source, const char *complaint) {
    const cellar_context *context = source->job->context;
    const cellar_source_file *file = &source->file;
    const bool is_file =
        file->path[0] != '\0' && !cellar_hash_equal(source->content, (cellar_hash){0});
    if (complaint == NULL) {
        if (is_file) {
            cellar_sources_mark_sound(context->sources, file->path);
        }
    } else if (is_file && cellar_sources_was_sound(context->sources, file->path)) {
        cellar_report_error(context->report, source->job->asset->file.name, 0, "texture %s%s",
                            file->name, complaint);
    } else {
        warn_of_placeholder(source->job, file->name, complaint);
    }
}

static void cook_slot(void *data, size_t index) {
    materials_job *job = data;
    const cellar_context *context = job->context;
    const cellar_recipe *recipe = cellar_model_file_recipe(job->file);
    cellar_cooked_material *material = &job->materials[index / CELLAR_SLOT_RECORD_COUNT];
    const cellar_slot_record_use slot = index % CELLAR_SLOT_RECORD_COUNT;
    const uint32_t image_index = material->record.slots[slot].texture;
    if (image_index == CELLAR_NO_INDEX || cellar_progress_is_cancelled(context->progress)) {
        return;
    }

    const cellar_recipe_image *image = &recipe->images[image_index];
    cellar_mips_desc mips = mips_for(&material->record, slot);
    mips.uncompressed = context->uncompressed_textures;
    image_source source = {
        .job = job,
        .index = image_index,
        .file = {cellar_product_text(recipe->product, image->name),
                 cellar_product_text(recipe->product, image->path)},
        .content = image->embedded,
        .usage = mips.usage,
    };
    g_autoptr(GError) error = NULL;
    if (source.file.path[0] != '\0' &&
        !cellar_sources_hash(context->sources, source.file, &source.content, &error)) {
        warn_of_placeholder(job, "", error->message);
        source.content = (cellar_hash){0};
        g_clear_error(&error);
    }

    const cellar_texture_request request = {
        .name = source.file.name,
        .content = source.content,
        .mips = mips,
        .keep_thumbnail =
            slot == CELLAR_SLOT_RECORD_BASE_COLOR || slot == CELLAR_SLOT_RECORD_EMISSIVE,
        .load = load_image,
        .data = &source,
    };
    cellar_cooked_texture *texture = &material->textures[slot];
    if (!cellar_texture_cook(context, &request, texture, &error)) {
        cellar_context_fail(context, error);
        job->has_failed = true;
    } else {
        judge_image(&source, cellar_texture_complaint(texture));
    }
}

bool cellar_materials_cook(const cellar_context *context, const cellar_source_asset *asset,
                           cellar_model_file *file, cellar_cooked_material *out) {
    const cellar_recipe *recipe = cellar_model_file_recipe(file);
    for (uint32_t i = 0; i < recipe->material_count; i++) {
        out[i] = (cellar_cooked_material){
            .record = recipe->materials[i],
            .name = cellar_product_text(recipe->product, recipe->materials[i].name),
            .extras = cellar_product_text(recipe->product, recipe->materials[i].extras),
        };
        if (cellar_keeping_is_asked(context, asset, &out[i])) {
            out[i].record.flags |= CELLAR_MATERIAL_RECORD_KEPT;
        }
    }

    materials_job job = {context, asset, file, out, false};
    cellar_jobs_for_each(context->jobs, (size_t)recipe->material_count * CELLAR_SLOT_RECORD_COUNT,
                         cook_slot, &job);
    for (uint32_t i = 0; i < recipe->material_count; i++) {
        cellar_material_identify(&out[i]);
    }
    return !job.has_failed && !cellar_progress_is_cancelled(context->progress);
}
