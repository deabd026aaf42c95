/* Generated worlds of small things, for timing cooks. */
#ifndef CELLAR_TESTS_BENCH_SCATTER_H
#define CELLAR_TESTS_BENCH_SCATTER_H

/* Trees of two kinds, each with an id. Every file has some all over the world, which is wider, not
 * denser, with more of them. */
void scatter_write_forest(const char *folder, unsigned tree_count);

/* So many glTF files, each a box of its own size and placed once. */
void scatter_write_props(const char *folder, unsigned asset_count);

#endif
