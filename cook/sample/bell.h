/* The sample's one sound: data that streams in with the model that needs it. */
#ifndef CELLAR_COOK_SAMPLE_BELL_H
#define CELLAR_COOK_SAMPLE_BELL_H

#include <glib.h>

/* One stroke of a church bell, as the bytes of a .wav file. The caller owns them. */
GByteArray *cellar_bell_wav(void);

#endif
