#include "tests/cook/serve/noise_world.h"

#include "formats/manifest.h"

static void write_file(const char *folder, const char *name, const void *bytes, size_t size) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) error = NULL;
    g_mkdir_with_parents(folder, 0777);
    g_file_set_contents(path, bytes, (gssize)size, &error);
    g_assert_no_error(error);
}

static cellar_pak_record write_pak(const char *folder, const void *blobs, size_t size) {
    g_autofree void *file = g_malloc(cellar_pak_size(size));
    const cellar_pak_record pak = cellar_pak_write(blobs, size, file);
    char name[CELLAR_PAK_NAME_BYTES];
    cellar_pak_name(&pak, name);
    write_file(folder, name, file, cellar_pak_size(size));
    return pak;
}

GArray *noise_world_write(const char *folder, uint32_t seed, uint32_t blob_count,
                          uint32_t blob_bytes) {
    const size_t word_count = (size_t)blob_count * blob_bytes / sizeof(uint32_t);
    g_autofree uint32_t *noise = g_new0(uint32_t, word_count + 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (size_t i = 0; i < word_count; i++) {
        noise[i] = g_rand_int(random);
    }

    GArray *hashes = g_array_new(FALSE, FALSE, sizeof(cellar_hash));
    g_autofree cellar_blob_record *blobs = g_new(cellar_blob_record, blob_count);
    for (uint32_t i = 0; i < blob_count; i++) {
        const uint32_t offset = i * blob_bytes;
        blobs[i] = (cellar_blob_record){
            .hash = cellar_hash_bytes((const uint8_t *)noise + offset, blob_bytes),
            .offset = CELLAR_PAK_BLOBS_OFFSET + offset,
            .stored_bytes = blob_bytes,
            .payload_bytes = blob_bytes,
            .decoded_bytes = blob_bytes,
            .kind = CELLAR_BLOB_DATA,
        };
        g_array_append_val(hashes, blobs[i].hash);
    }

    const cellar_pak_record pak = write_pak(folder, noise, (size_t)blob_count * blob_bytes);
    const cellar_world_record world = {.cell_size_m = 128};
    const cellar_manifest manifest = {.world = &world,
                                      .blobs = blobs,
                                      .blob_count = blob_count,
                                      .paks = &pak,
                                      .pak_count = 1,
                                      .text = "",
                                      .text_bytes = 1};
    g_autofree void *file = g_malloc(cellar_manifest_size(&manifest));
    cellar_manifest_write(&manifest, file);
    write_file(folder, CELLAR_MANIFEST_NAME, file, cellar_manifest_size(&manifest));
    return hashes;
}

char *noise_world_pak_path(const char *folder) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    const char *name = g_dir_read_name(entries);
    while (!cellar_pak_is_name(name)) {
        name = g_dir_read_name(entries);
    }
    return g_build_filename(folder, name, NULL);
}
