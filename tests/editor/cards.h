/* An authored world of unlit cards, whose colour a test can count on the screen. */
#ifndef CELLAR_TESTS_EDITOR_CARDS_H
#define CELLAR_TESTS_EDITOR_CARDS_H

#include <stdint.h>

enum { RED = 0xff0000, GREEN = 0x00ff00, BLUE = 0x0000ff };

#define ONE_CARD "asset,x,y,z\ncard,0,0,0\n"

/* A folder that lasts until the test ends. Its asset "card" is 2 m square and faces +Z. */
const char *cards_new(uint32_t color, const char *rows);

/* These save the model in one of the three colours, props.csv, and world.json with `more_keys`,
 * each of which ends with a comma. */
void cards_paint(const char *folder, uint32_t color);
void cards_place(const char *folder, const char *rows);
void cards_describe(const char *folder, const char *more_keys);

#endif
