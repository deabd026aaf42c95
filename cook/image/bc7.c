#include "cook/image/bc7.h"

#include <glib.h>
#include <string.h>

enum { TEXELS = 16, CHANNELS = 4, ALPHA = 3, MAX_ENDS = 6, FULL_WEIGHT = 64 };

typedef struct block_mode {
    int subsets;
    int partition_bits;
    int rotation_bits;
    int selector_bits;
    int color_bits;
    int alpha_bits;
    int ends_per_low_bit; /* How many end colours share one further bit; 0 without such bits. */
    int index_bits;
    int second_index_bits;
} block_mode;

static const block_mode MODES[] = {
    {3, 4, 0, 0, 4, 0, 1, 3, 0}, {2, 6, 0, 0, 6, 0, 2, 3, 0}, {3, 6, 0, 0, 5, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 1, 2, 0}, {1, 0, 2, 1, 5, 6, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 1, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 2, 0},
};

/* Each texel's subset as a letter. A capital is the subset's anchor, whose index is a bit short. */
static const char *const ONE_SUBSET[] = {"Aaaaaaaaaaaaaaaa"};
static const char *const TWO_SUBSETS[] = {
    "AabbaabbaabbaabB", "AaabaaabaaabaaaB", "AbbbabbbabbbabbB", "AaabaabbaabbabbB",
    "AaaaaaabaaabaabB", "AabbabbbabbbbbbB", "AaabaabbabbbbbbB", "AaaaaaabaabbabbB",
    "AaaaaaaaaaabaabB", "AabbabbbbbbbbbbB", "AaaaaaababbbbbbB", "AaaaaaaaaaababbB",
    "AaababbbbbbbbbbB", "AaaaaaaabbbbbbbB", "AaaabbbbbbbbbbbB", "AaaaaaaaaaaabbbB",
    "AaaabaaabbbabbbB", "AbBbaaabaaaaaaaa", "AaaaaaaaBaaabbba", "AbBbaabbaaabaaaa",
    "AaBbaaabaaaaaaaa", "AaaabaaaBbaabbba", "AaaaaaaaBaaabbaa", "AbbbaabbaabbaaaB",
    "AaBbaaabaaabaaaa", "AaaabaaaBaaabbaa", "AbBaabbaabbaabba", "AaBbabbaabbabbaa",
    "AaababbbBbbabaaa", "AaaabbbbBbbbaaaa", "AbBbaaabbaaabbba", "AaBbbaabbaabbbaa",
    "AbababababababaB", "AaaabbbbaaaabbbB", "AbabbaBaababbaba", "AabbaabbBbaabbaa",
    "AaBbbbaaaabbbbaa", "AbabababBabababa", "AbbabaababbabaaB", "AbabbabababaabaB",
    "AbBbaabbbbaabbba", "AaabaabbBbaabaaa", "AaBbaabaabaabbaa", "AaBbbabbbbabbbaa",
    "AbBabaabbaababba", "AabbbbaabbaaaabB", "AbbaabbabaabbaaB", "AaaaabBaabbaaaaa",
    "AbaabbBaabaaaaaa", "AaBaabbbaabaaaaa", "AaaaaaBaabbbaaba", "AaaaabaaBbbaabaa",
    "AbbabbaabaabaabB", "AabbabbabbaabaaB", "AbBaaabbbaabbbaa", "AaBbbaabbbaaabba",
    "AbbabbaabbaabaaB", "AbbaaabbaabbbaaB", "AbbbbbbabaaaaaaB", "AaabbaaabbbaabbB",
    "AaaabbbbaabbaabB", "AaBbaabbbbbbaaaa", "AaBaaababbbabbba", "AbaaabaaabbbabbB",
};
static const char *const THREE_SUBSETS[] = {
    "AabBaabbaccbcccC", "AaaBaabbCcbbcccb", "AaaacaabCcbbccbB", "AccCaaccaabbabbB",
    "AaaaaaaaBbccbbcC", "AabBaabbaaccaacC", "AacCaaccbbbbbbbB", "AabbaabbCcbbccbB",
    "AaaaaaaaBbbbcccC", "AaaabbbbBbbbcccC", "AaaabbBbcccccccC", "AabcaaBcaabcaabC",
    "AbbcabBcabbcabbC", "AbccaBccabccabcC", "AabBabbcbbccbccC", "AabBcaabCcaaccca",
    "AaaBaabbabbcbbcC", "AbbBaabbCaabccaa", "AaaabbccBbccbbcC", "AacCaaccaaccbbbB",
    "AbbBabbbacccaccC", "AaaBaaabCccbcccb", "AaaaaaBbabccabcC", "AaaabbaaCcBaccba",
    "AbcCaBccaabbaaaa", "AabcaabcBbcccccC", "AbbabcCbBccbabba", "AaaaabBabcCbbccb",
    "AaccbbacBbacaacC", "AbbaaBbacaaccccC", "AabbabccabCcaabB", "AaaacaaaCcbbcccB",
    "AaaaaaacBbccbccC", "AccCaaccaabcaabB", "AabBaabcaaccaccC", "AbcaaBcaabCaabca",
    "AaaabbBbccCcaaaa", "AbcabcabCaBcabca", "AbcacabcBCababca", "AabbccaabbCcaabB",
    "AabbbbCcccaaaabB", "AbaBababcccccccC", "AaaaaaaaCbcbcbcB", "AaccbBccaaccbbcC",
    "AacCaabbaaccaabB", "AccabcCbaccabccB", "AbabccCcccccabaB", "AaaacbcbCbcbcbcB",
    "AbaBababababcccC", "AccCabbbacccabbB", "AaacbBbcaaacbbbC", "AaaacBbccbbccbbC",
    "AcccaBbbabbbaccC", "AaacbbbcBbbcaaaC", "AbbaaBbaabbacccC", "AaaaaaaacbBccbbC",
    "AbbaaBbacccccccC", "AaccaabbaaBbaacC", "AaccbbccBbccaacC", "AaaaaaaaaaaacBbC",
    "AaaCaaabaaacaaaB", "AcccbcccacccBccC", "AbaBcccccccccccC", "AbbBcabbCcabccca",
};
static const char *const *const PARTITIONS[] = {ONE_SUBSET, TWO_SUBSETS, THREE_SUBSETS};

typedef struct bit_reader {
    const uint8_t *bytes;
    int position;
} bit_reader;

static int take_bits(bit_reader *bits, int count) {
    int value = 0;
    for (int i = 0; i < count; i++, bits->position++) {
        value |= ((bits->bytes[bits->position / 8] >> (bits->position % 8)) & 1) << i;
    }
    return value;
}

static int channel_bits(const block_mode *mode, int channel) {
    return channel == ALPHA ? mode->alpha_bits : mode->color_bits;
}

static int widen_to_byte(int value, int bits) {
    return value << (8 - bits) | value >> (2 * bits - 8);
}

static void read_ends(bit_reader *bits, const block_mode *mode, int ends[MAX_ENDS][CHANNELS]) {
    for (int channel = 0; channel < CHANNELS; channel++) {
        for (int end = 0; end < 2 * mode->subsets; end++) {
            ends[end][channel] = take_bits(bits, channel_bits(mode, channel));
        }
    }

    int low_bits = mode->ends_per_low_bit > 0 ? 1 : 0;
    int low = 0;
    for (int end = 0; end < 2 * mode->subsets; end++) {
        if (low_bits > 0 && end % mode->ends_per_low_bit == 0) {
            low = take_bits(bits, 1);
        }
        for (int channel = 0; channel < CHANNELS; channel++) {
            int stored_bits = channel_bits(mode, channel);
            int value = ends[end][channel] << low_bits | low;
            ends[end][channel] =
                stored_bits > 0 ? widen_to_byte(value, stored_bits + low_bits) : UINT8_MAX;
        }
    }
}

static void read_weights(bit_reader *bits, const char *partition, int index_bits,
                         int weights[TEXELS]) {
    int steps = (1 << index_bits) - 1;
    for (int i = 0; i < TEXELS; i++) {
        int index = take_bits(bits, g_ascii_isupper(partition[i]) ? index_bits - 1 : index_bits);
        weights[i] = (index * FULL_WEIGHT + steps / 2) / steps;
    }
}

static uint8_t blend(int first, int second, int weight) {
    int sum = first * (FULL_WEIGHT - weight) + second * weight;
    return (uint8_t)((sum + FULL_WEIGHT / 2) / FULL_WEIGHT);
}

void cellar_bc7_decode_block(const uint8_t block[16], uint8_t texels[16][4]) {
    int mode_number = g_bit_nth_lsf(block[0], -1);
    if (mode_number < 0) {
        memset(texels, 0, TEXELS * sizeof texels[0]);
        return;
    }

    const block_mode *mode = &MODES[mode_number];
    bit_reader bits = {block, mode_number + 1};
    const char *partition = PARTITIONS[mode->subsets - 1][take_bits(&bits, mode->partition_bits)];
    int rotation = take_bits(&bits, mode->rotation_bits);
    int color_set = take_bits(&bits, mode->selector_bits);
    int ends[MAX_ENDS][CHANNELS];
    read_ends(&bits, mode, ends);

    int weights[2][TEXELS];
    int alpha_set = color_set;
    read_weights(&bits, partition, mode->index_bits, weights[0]);
    if (mode->second_index_bits > 0) {
        read_weights(&bits, partition, mode->second_index_bits, weights[1]);
        alpha_set = 1 - color_set;
    }

    /* A rotation swaps alpha with one of the colours. */
    int places[CHANNELS] = {0, 1, 2, ALPHA};
    if (rotation > 0) {
        places[rotation - 1] = ALPHA;
        places[ALPHA] = rotation - 1;
    }
    for (int i = 0; i < TEXELS; i++) {
        int end = 2 * (g_ascii_tolower(partition[i]) - 'a');
        for (int channel = 0; channel < CHANNELS; channel++) {
            int weight = weights[channel == ALPHA ? alpha_set : color_set][i];
            texels[i][places[channel]] = blend(ends[end][channel], ends[end + 1][channel], weight);
        }
    }
}
