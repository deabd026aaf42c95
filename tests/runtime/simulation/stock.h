/* Random blobs, each marked so that a host can tell which one it has been given.
 *
 * The height of a mesh's first vertex, and of a terrain tile, rounds down to its blob's index.
 * Every STOCK_MARK_STRIDE-th byte of a texture or a data asset is that texture's or asset's index.
 * The X of a mesh's first vertex, and an entity's asset id, are its archive_revision().
 * Splats are marked as a mesh is; a band's first three values are STOCK_BAND_STEP times its
 * revision, and the quotient and the remainder of its blob's index by STOCK_BAND_BASE. A shape is
 * marked as a mesh is, and a collider stands its revision east of its cell's origin.
 */
#ifndef CELLAR_TESTS_SIMULATION_STOCK_H
#define CELLAR_TESTS_SIMULATION_STOCK_H

#include "tests/runtime/simulation/archive.h"
#include "tests/runtime/simulation/dice.h"

enum { STOCK_MARK_STRIDE = 4, STOCK_MAX_ENTITIES = 63 };

enum { STOCK_BAND_BASE = 128 };
#define STOCK_BAND_STEP (1.0f / 256)

enum {
    STOCK_SOLIDS = 3,
    STOCK_COLLIDERS_PER_SOLID = 7,
    STOCK_MAX_COLLIDERS = STOCK_SOLIDS * STOCK_COLLIDERS_PER_SOLID
};

void stock_add_texture(archive *world, dice *chance);
void stock_add_material(archive *world, dice *chance);
void stock_add_data_asset(archive *world, dice *chance);

/* Each returns a geometry's index. A model id of 0 makes a cell's own geometry. */
uint32_t stock_add_geometry(archive *world, dice *chance, uint64_t model_id);
uint32_t stock_add_terrain(archive *world, dice *chance, uint32_t cell, uint32_t *ground_blob);

/* Adds a piece, with any number of bands, to the last geometry. */
void stock_add_splats(archive *world, dice *chance);

/* Each returns a blob's index. `counts` holds the instances of each of the geometries. */
uint32_t stock_add_draw_list(archive *world, uint32_t cell, const uint32_t *geometries,
                             const uint32_t *counts, uint32_t geometry_count);
uint32_t stock_add_play(archive *world, uint32_t cell, uint32_t entity_count);
uint32_t stock_add_shape(archive *world, uint32_t solid);
uint32_t stock_add_colliders(archive *world, uint32_t cell, uint32_t count);

/* The solid of a cell's collider, from 1. It has as many shapes. */
uint32_t stock_solid_of(uint32_t place);

/* An entity's id tells its cell and its place there. */
uint64_t stock_entity_id(uint32_t cell, uint32_t place);
uint32_t stock_entity_cell(uint64_t id);
uint32_t stock_entity_place(uint64_t id);

#endif
