/* A priority queue of indices, in storage that its owner has sized for the worst case. */
#ifndef CELLAR_RUNTIME_BASE_HEAP_H
#define CELLAR_RUNTIME_BASE_HEAP_H

#include <stdint.h>

typedef struct cellar_heap_item {
    double priority;
    uint32_t index;
} cellar_heap_item;

typedef struct cellar_heap {
    cellar_heap_item *items;
    uint32_t count;
} cellar_heap;

void cellar_heap_push(cellar_heap *heap, double priority, uint32_t index);

/* The index with the greatest priority; of equals, the lowest. The heap must not be empty. */
uint32_t cellar_heap_pop(cellar_heap *heap);

#endif
