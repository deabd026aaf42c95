#include "cook/assets/model.h"

#include "cook/lod/levels.h"

#define SUMMARY_TAG "SUMM"
#define PROBES_TAG "PROB"

/* A proxy is measured on thousands of models together, so each needs only a few probes. */
enum { STORED_PROBE_STRIDE = 8 };

typedef struct model_summary {
    cellar_bounds bounds;
    uint32_t triangles;
    float area;
} model_summary;

typedef struct model_step {
    const cellar_context *context;
    cellar_model_file *file;
    const cellar_recipe *recipe;
    const cellar_recipe_model *model;
    const cellar_cooked_material **materials; /* By paint. */
    double max_width;                         /* Infinite for a model that is never cut. */
} model_step;

static bool load_thumbnail(const cellar_cooked_texture *texture, GHashTable *thumbnails,
                           const cellar_image **out, GError **error) {
    if (texture->product == NULL) {
        return true;
    }
    *out = g_hash_table_lookup(thumbnails, texture->product);
    if (*out == NULL) {
        cellar_image *image = cellar_texture_thumbnail(texture, error);
        if (image == NULL) {
            return false;
        }
        g_hash_table_insert(thumbnails, (gpointer)texture->product, image);
        *out = image;
    }
    return true;
}

static uint32_t uv_sets_of(const cellar_cooked_material *material) {
    uint32_t sets = 0;
    for (int slot = 0; slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
        if (material->textures[slot].product != NULL) {
            const bool is_first = material->record.slots[slot].uv_set == 0;
            sets |= is_first ? CELLAR_MESH_HAS_UV0 : CELLAR_MESH_HAS_UV1;
        }
    }
    return sets;
}

/* The UV set that its normal map reads, or CELLAR_NO_INDEX. */
static uint32_t normal_map_set(const cellar_cooked_material *material) {
    if (material->textures[CELLAR_SLOT_RECORD_NORMAL].product == NULL) {
        return CELLAR_NO_INDEX;
    }
    return material->record.slots[CELLAR_SLOT_RECORD_NORMAL].uv_set;
}

static bool mix_paint(const model_step *step, uint32_t index, GHashTable *thumbnails,
                      cellar_paint *paint, GError **error) {
    const cellar_cooked_material *material = step->materials[index];
    paint->material = &material->record;
    paint->channels = step->recipe->paints[step->model->paints.first + index].channels;
    paint->uv_sets = uv_sets_of(material);
    const uint32_t set = normal_map_set(material);
    if ((set == 0 && (paint->channels & CELLAR_MESH_HAS_UV0)) ||
        (set == 1 && (paint->channels & CELLAR_MESH_HAS_UV1))) {
        paint->channels |= CELLAR_MESH_HAS_TANGENT;
    }
    return load_thumbnail(&material->textures[CELLAR_SLOT_RECORD_BASE_COLOR], thumbnails,
                          &paint->base_color, error) &&
           load_thumbnail(&material->textures[CELLAR_SLOT_RECORD_EMISSIVE], thumbnails,
                          &paint->emissive, error);
}

static cellar_surface *surface_of(const model_step *step, const cellar_scene *scene,
                                  uint32_t level) {
    const cellar_range range = step->model->parts;
    g_autofree cellar_surface_part *parts = g_new(cellar_surface_part, range.count);
    size_t count = 0;
    for (uint32_t i = 0; i < range.count; i++) {
        const cellar_recipe_part *part = &step->recipe->parts[range.first + i];
        if (part->level == level) {
            const cellar_scene_primitive *primitive =
                &scene->meshes[part->mesh].primitives[part->primitive];
            const uint32_t set = normal_map_set(step->materials[part->paint]);
            parts[count++] = (cellar_surface_part){
                .primitive = primitive,
                .matrix = part->matrix,
                .paint = part->paint,
                .tangent_uvs = set != CELLAR_NO_INDEX ? primitive->uvs[set] : NULL,
            };
        }
    }
    return cellar_surface_new(parts, count, step->model->lattice_log2);
}

static cellar_trimesh *whole_mesh(const cellar_surface *surface) {
    return cellar_surface_mesh(surface, NULL, cellar_surface_triangle_count(surface));
}

static void build_uncut(const cellar_surface *surface, const cellar_palette *palette,
                        cellar_draft *draft, cellar_tree_top *top) {
    top->mesh = whole_mesh(surface);
    top->bounds = cellar_trimesh_bounds(top->mesh);
    cellar_probes_scatter(top->mesh, palette, &top->probes);
    cellar_encoded encoded = cellar_encode(top->mesh, palette);
    top->level = (cellar_level){.pieces = cellar_encoded_commit(&encoded, draft),
                                .triangles = top->mesh->triangle_count};
}

static void add_summary(const cellar_tree_top *top, uint32_t triangles,
                        const cellar_palette *palette, cellar_draft *draft) {
    const cellar_probes *probes = &top->probes;
    uint32_t merged_count = 0;
    for (uint32_t i = 0; i < probes->count; i++) {
        if (cellar_palette_keeps(palette, probes->at[i].paint)) {
            continue;
        }
        if (merged_count++ % STORED_PROBE_STRIDE == 0) {
            CELLAR_DRAFT_ADD(draft, PROBES_TAG, probes->at[i].position);
        }
    }
    const double area = probes->area * merged_count / MAX(probes->count, 1);
    const model_summary summary = {top->bounds, triangles, (float)area};
    CELLAR_DRAFT_ADD(draft, SUMMARY_TAG, summary);
}

static bool build_levels(const model_step *step, const cellar_scene *scene,
                         const cellar_palette *palette, cellar_draft *draft) {
    const cellar_context *context = step->context;
    g_autoptr(cellar_surface) surface = surface_of(step, scene, 0);
    g_autoptr(cellar_model_cut_node) cut =
        isfinite(step->max_width) ? cellar_model_cut(surface, step->max_width, context->jobs)
                                  : NULL;
    const bool is_cut = cut != NULL && cut->child_count > 0;
    cellar_tree_top top;
    if (!is_cut) {
        build_uncut(surface, palette, draft, &top);
    } else if (!cellar_tree_build(surface, cut, palette, context->jobs, context->progress, draft,
                                  &top)) {
        return false;
    }

    g_autoptr(GPtrArray) hand_made =
        g_ptr_array_new_with_free_func((GDestroyNotify)cellar_trimesh_free);
    for (uint32_t level = 1; level <= step->model->hand_made_count; level++) {
        g_autoptr(cellar_surface) coarser = surface_of(step, scene, level);
        g_ptr_array_add(hand_made, whole_mesh(coarser));
    }

    g_autoptr(cellar_trimesh) base = top.mesh;
    const cellar_chain_desc chain = {
        .base = base,
        .base_level = top.level,
        .is_cut = is_cut,
        .uses = CELLAR_LEVEL_FOR_INSTANCES | CELLAR_LEVEL_FOR_PROXIES,
        .probes = &top.probes,
        .palette = palette,
        .hand_made = (cellar_trimesh *const *)hand_made->pdata,
        .hand_made_count = hand_made->len,
        .jobs = context->jobs,
    };
    cellar_levels_build(&chain, draft);
    add_summary(&top, cellar_surface_triangle_count(surface), palette, draft);
    return true;
}

static bool build_model(void *data, cellar_draft *draft, GError **error) {
    const model_step *step = data;
    const cellar_scene *scene = cellar_model_file_scene(step->file, error);
    if (scene == NULL) {
        return false;
    }

    const uint32_t paint_count = step->model->paints.count;
    g_autofree cellar_paint *paints = g_new0(cellar_paint, paint_count);
    g_autoptr(GHashTable) thumbnails =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)cellar_image_free);
    for (uint32_t i = 0; i < paint_count; i++) {
        if (!mix_paint(step, i, thumbnails, &paints[i], error)) {
            return false;
        }
    }

    if (!build_levels(step, scene, &(cellar_palette){paints, paint_count}, draft)) {
        g_cancellable_set_error_if_cancelled(step->context->progress->cancellable, error);
        return false;
    }
    return true;
}

/* All but its looks, which show only in the colours baked into its far levels. */
static cellar_hash role_of(const model_step *step) {
    cellar_key role = cellar_key_begin("model");
    cellar_key_add_hash(&role, step->model->triangles);
    cellar_key_add_real(&role, step->model->lattice_log2);
    cellar_key_add_real(&role, step->max_width);
    for (uint32_t i = 0; i < step->model->paints.count; i++) {
        cellar_key_add_count(&role, uv_sets_of(step->materials[i]));
        cellar_key_add_count(&role, normal_map_set(step->materials[i]));
        cellar_key_add_count(&role, cellar_material_is_kept(step->materials[i]));
    }
    return cellar_key_finish(&role);
}

static const cellar_product *run_step(model_step *step, GError **error) {
    const cellar_hash role = role_of(step);
    cellar_key key = cellar_key_begin("painted model");
    cellar_key_add_hash(&key, role);
    for (uint32_t i = 0; i < step->model->paints.count; i++) {
        cellar_key_add_count(&key, step->materials[i]->record.id);
    }
    /* Its size is not known before it is read, and a new colour outdates far cells anyway. */
    const cellar_slow_step slow = {cellar_key_finish(&key), role, UINT32_MAX, build_model, step};
    return cellar_stand_ins_run(step->context->stand_ins, &slow, error);
}

static void read_levels(cellar_model *model) {
    const cellar_product *product = model->product;
    model->levels =
        CELLAR_PRODUCT_ARRAY(product, CELLAR_LEVELS_TAG, cellar_level, &model->level_count);
    model->branches =
        CELLAR_PRODUCT_ARRAY(product, CELLAR_BRANCHES_TAG, cellar_branch, &model->branch_count);
}

static void read_product(cellar_model *model) {
    const cellar_product *product = model->product;
    const model_summary *summary = CELLAR_PRODUCT_ARRAY(product, SUMMARY_TAG, model_summary, NULL);
    model->bounds = summary->bounds;
    model->triangles = summary->triangles;
    model->area = summary->area;
    model->outline = CELLAR_PRODUCT_ARRAY(product, CELLAR_OUTLINE_TAG, cellar_model_outline, NULL);
    model->probes = CELLAR_PRODUCT_ARRAY(product, PROBES_TAG, cellar_vec, &model->probe_count);
    read_levels(model);

    uint32_t uses = 0;
    for (uint32_t i = 0; i < model->level_count; i++) {
        uses |= model->levels[i].uses;
    }
    model->can_merge = !model->is_dynamic && (uses & CELLAR_LEVEL_FOR_PROXIES);
    model->stands_beside_proxies = model->is_dynamic || (uses & CELLAR_LEVEL_BESIDE_PROXIES);
}

static const cellar_cooked_material *find_baked_material(const cellar_model *model,
                                                         const model_step *step) {
    uint32_t count = 0;
    const cellar_piece *pieces =
        CELLAR_PRODUCT_ARRAY(model->product, CELLAR_PIECES_TAG, cellar_piece, &count);
    cellar_finish finish = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (pieces[i].paint != CELLAR_PAINT_BAKED &&
            !cellar_material_is_kept(step->materials[pieces[i].paint])) {
            cellar_finish_add(&finish, step->materials[pieces[i].paint], pieces[i].triangles);
        }
    }
    return cellar_material_baked(&finish);
}

static void make_shapes(cellar_model *model, const cellar_cooked_material *const *materials,
                        uint64_t asset_id) {
    const cellar_cooked_material *baked = model->baked_material;

    model->level_meshes = g_new0(cellar_trimesh *, model->level_count);
    model->level_shapes = g_new(cellar_shape *, model->level_count);
    for (uint32_t i = 0; i < model->level_count; i++) {
        const cellar_range ranges[] = {model->levels[i].pieces, model->levels[i].kept_pieces};
        model->level_shapes[i] =
            cellar_shape_of_pieces(model->product, ranges, G_N_ELEMENTS(ranges), materials, baked);
        model->level_shapes[i]->model_id = model->id;
        model->level_shapes[i]->asset_id = asset_id;
    }
    model->branch_shapes = g_new(cellar_shape *, model->branch_count);
    for (uint32_t i = 0; i < model->branch_count; i++) {
        model->branch_shapes[i] =
            cellar_shape_of_pieces(model->product, &model->branches[i].pieces, 1, materials, baked);
        model->branch_shapes[i]->asset_id = asset_id;
    }
}

static cellar_model *begin_model(const cellar_context *context, const cellar_source_asset *asset,
                                 uint64_t id, const cellar_product *product) {
    cellar_model *model = g_new0(cellar_model, 1);
    model->id = id;
    model->product = product;
    model->was_built = cellar_steps_built(context->steps, product);
    model->is_dynamic = asset->dynamic;
    g_mutex_init(&model->lock);
    return model;
}

cellar_model *cellar_model_cook(const cellar_context *context, const cellar_source_asset *asset,
                                cellar_model_file *file, uint32_t index,
                                const cellar_cooked_material *materials, GError **error) {
    const cellar_recipe *recipe = cellar_model_file_recipe(file);
    const cellar_recipe_model *source = &recipe->models[index];
    g_autofree const cellar_cooked_material **by_paint =
        g_new(const cellar_cooked_material *, source->paints.count);
    for (uint32_t i = 0; i < source->paints.count; i++) {
        by_paint[i] = &materials[recipe->paints[source->paints.first + i].material];
    }

    const bool may_cut = !asset->dynamic && source->hand_made_count == 0 && source->scale > 0;
    model_step step = {
        .context = context,
        .file = file,
        .recipe = recipe,
        .model = source,
        .materials = by_paint,
        .max_width = may_cut ? context->cell_size_m / source->scale : INFINITY,
    };
    const cellar_product *product = run_step(&step, error);
    if (product == NULL) {
        return NULL;
    }

    cellar_model *model = begin_model(context, asset, source->id, product);
    model->unpainted = role_of(&step);
    model->lattice_log2 = source->lattice_log2;
    read_product(model);
    model->baked_material = find_baked_material(model, &step);
    make_shapes(model, by_paint, asset->id);
    return model;
}

cellar_model *cellar_model_of_splats(const cellar_context *context,
                                     const cellar_source_asset *asset,
                                     const cellar_product *product, const cellar_bounds *bounds) {
    cellar_model *model = begin_model(context, asset, asset->id, product);
    model->unpainted = product->key;
    model->is_capture = true;
    model->stands_beside_proxies = true;
    model->bounds = *bounds;
    read_levels(model);
    make_shapes(model, NULL, asset->id);
    return model;
}

void cellar_model_free(cellar_model *model) {
    for (uint32_t i = 0; i < model->level_count; i++) {
        g_free(model->level_shapes[i]);
        g_clear_pointer(&model->level_meshes[i], cellar_trimesh_free);
    }
    for (uint32_t i = 0; i < model->branch_count; i++) {
        g_free(model->branch_shapes[i]);
    }
    g_free(model->level_shapes);
    g_free(model->level_meshes);
    g_free(model->branch_shapes);
    g_mutex_clear(&model->lock);
    g_free(model);
}

/* A big model's cells have errors that follow its colours. */
bool cellar_model_can_repaint(const cellar_model *kept, const cellar_model *fresh) {
    return kept->branch_count == 0 && cellar_hash_equal(kept->unpainted, fresh->unpainted);
}

void cellar_model_repaint(cellar_model *kept, cellar_model *fresh) {
    cellar_shape *authored = kept->level_shapes[0];
    cellar_shape *repainted = fresh->level_shapes[0];
    g_assert(authored->part_count == repainted->part_count);
    for (uint32_t i = 0; i < authored->part_count; i++) {
        authored->parts[i] = repainted->parts[i];
    }
    kept->level_shapes[0] = repainted;
    fresh->level_shapes[0] = authored;

    const cellar_model outdated = *kept;
    kept->product = fresh->product;
    kept->baked_material = fresh->baked_material;
    kept->level_shapes = fresh->level_shapes;
    kept->level_meshes = fresh->level_meshes;
    read_product(kept);
    fresh->level_shapes = outdated.level_shapes;
    fresh->level_meshes = outdated.level_meshes;
    fresh->level_count = outdated.level_count;
}

uint32_t cellar_model_pick(const cellar_model *model, uint32_t use, double error) {
    uint32_t picked = CELLAR_NO_INDEX;
    for (uint32_t i = 0; i < model->level_count; i++) {
        const cellar_level *level = &model->levels[i];
        if ((level->uses & use) && (picked == CELLAR_NO_INDEX || level->error <= error)) {
            picked = i;
        }
    }
    return picked;
}

const cellar_trimesh *cellar_model_level_mesh(cellar_model *model, uint32_t level, GError **error) {
    g_mutex_lock(&model->lock);
    if (model->level_meshes[level] == NULL) {
        model->level_meshes[level] =
            cellar_shape_decode(model->level_shapes[level], model->lattice_log2, error);
    }
    const cellar_trimesh *mesh = model->level_meshes[level];
    g_mutex_unlock(&model->lock);
    return mesh;
}
