#include "cook/sample/noise.h"

static uint32_t scramble(int column, int row, uint32_t seed) {
    uint32_t bits = (uint32_t)column * 0x9e3779b1U + (uint32_t)row * 0x85ebca77U;
    bits += seed * 0xc2b2ae3dU;
    bits = (bits ^ (bits >> 16)) * 0x7feb352dU;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
    return bits ^ (bits >> 16);
}

/* Several times faster than floor() where the processor has no instruction for it. */
static int round_down(double value) {
    const int whole = (int)value;
    return whole - (value < whole);
}

static cellar_xz offset_of(int column, int row, uint32_t seed) {
    const uint32_t bits = scramble(column, row, seed);
    return (cellar_xz){(bits & 0xffff) / 32768.0 - 1, (bits >> 16) / 32768.0 - 1};
}

static double corner_slope(int column, int row, uint32_t seed, double dx, double dz) {
    const cellar_xz gradient = offset_of(column, row, seed);
    return gradient.x * dx + gradient.z * dz;
}

/* Turning each octave keeps the lattices from lining up into visible squares. */
static cellar_xz next_octave(cellar_xz at) {
    return (cellar_xz){1.6 * at.x - 1.2 * at.z + 311, 1.2 * at.x + 1.6 * at.z + 173};
}

double cellar_noise_white(int column, int row, uint32_t seed) {
    return scramble(column, row, seed) / 4294967296.0;
}

double cellar_noise_smooth(cellar_xz at, double wavelength, uint32_t seed) {
    const int column = round_down(at.x / wavelength);
    const int row = round_down(at.z / wavelength);
    const double dx = at.x / wavelength - column;
    const double dz = at.z / wavelength - row;
    const double across = dx * dx * (3 - 2 * dx);

    const double north = cellar_mix(corner_slope(column, row, seed, dx, dz),
                                    corner_slope(column + 1, row, seed, dx - 1, dz), across);
    const double south =
        cellar_mix(corner_slope(column, row + 1, seed, dx, dz - 1),
                   corner_slope(column + 1, row + 1, seed, dx - 1, dz - 1), across);
    const double value = 1.8 * cellar_mix(north, south, dz * dz * (3 - 2 * dz));
    return CLAMP(value, -1.0, 1.0);
}

double cellar_noise_fractal(cellar_xz at, double wavelength, int octaves, uint32_t seed) {
    double sum = 0;
    double total = 0;
    double weight = 1;
    for (int octave = 0; octave < octaves; octave++) {
        at = next_octave(at);
        sum += weight * cellar_noise_smooth(at, 2 * wavelength, seed);
        total += weight;
        weight /= 2;
    }
    return sum / total;
}

double cellar_noise_ridged(cellar_xz at, double wavelength, int octaves, uint32_t seed) {
    double sum = 0;
    double total = 0;
    double weight = 1;
    double exposure = 1;
    for (int octave = 0; octave < octaves; octave++) {
        at = next_octave(at);
        const double crest = 1 - fabs(cellar_noise_smooth(at, 2 * wavelength, seed));
        sum += weight * exposure * crest * crest;
        total += weight;
        exposure = MIN(1.0, 1.5 * crest * crest);
        weight *= 0.45;
    }
    return sum / total;
}

/* Gabor noise (Lagae et al. 2009) with a triangle wave, whose creases read as eroded rock. */
double cellar_noise_furrows(cellar_xz at, cellar_xz along, double wavelength, uint32_t seed) {
    const cellar_xz cell = {at.x / wavelength, at.z / wavelength};
    const int column = round_down(cell.x + 0.5);
    const int row = round_down(cell.z + 0.5);
    double sum = 0;
    double total = 0;
    for (int j = row - 1; j <= row + 1; j++) {
        for (int i = column - 1; i <= column + 1; i++) {
            const cellar_xz jitter = offset_of(i, j, seed);
            const double dx = cell.x - i - 0.3 * jitter.x;
            const double dz = cell.z - j - 0.3 * jitter.z;
            const double reach = MAX(0.0, 1.44 - dx * dx - dz * dz);
            const double phase = dx * along.z - dz * along.x;
            const double weight = reach * reach * reach;
            sum += weight * (4 * fabs(phase - round_down(phase) - 0.5) - 1);
            total += weight;
        }
    }
    return sum / total;
}
