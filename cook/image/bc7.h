/* Decodes one BC7 block: "BPTC" in the Khronos Data Format Specification. */
#ifndef CELLAR_COOK_IMAGE_BC7_H
#define CELLAR_COOK_IMAGE_BC7_H

#include <stdint.h>

/* A block of the reserved mode becomes transparent black. */
void cellar_bc7_decode_block(const uint8_t block[16], uint8_t texels[16][4]);

#endif
