#include "runtime/base/heap.h"

#include <assert.h>
#include <stdbool.h>

static bool comes_before(cellar_heap_item a, cellar_heap_item b) {
    return a.priority != b.priority ? a.priority > b.priority : a.index < b.index;
}

void cellar_heap_push(cellar_heap *heap, double priority, uint32_t index) {
    const cellar_heap_item item = {priority, index};
    uint32_t place = heap->count++;
    while (place > 0 && comes_before(item, heap->items[(place - 1) / 2])) {
        heap->items[place] = heap->items[(place - 1) / 2];
        place = (place - 1) / 2;
    }
    heap->items[place] = item;
}

uint32_t cellar_heap_pop(cellar_heap *heap) {
    assert(heap->count > 0);
    const uint32_t first = heap->items[0].index;
    const cellar_heap_item item = heap->items[--heap->count];

    uint32_t place = 0;
    for (uint32_t child = 1; child < heap->count; child = 2 * place + 1) {
        /* Added, not tested: which child wins is a coin's toss to the branch predictor. */
        if (child + 1 < heap->count) {
            child += comes_before(heap->items[child + 1], heap->items[child]);
        }
        if (!comes_before(heap->items[child], item)) {
            break;
        }
        heap->items[place] = heap->items[child];
        place = child;
    }
    heap->items[place] = item;
    return first;
}
