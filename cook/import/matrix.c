#include "cook/import/matrix.h"

cellar_scene_matrix cellar_scene_matrix_identity(void) {
    return cellar_scene_matrix_translation((const double[3]){0, 0, 0});
}

cellar_scene_matrix cellar_scene_matrix_translation(const double offset[3]) {
    return (cellar_scene_matrix){
        {{1, 0, 0, offset[0]}, {0, 1, 0, offset[1]}, {0, 0, 1, offset[2]}}};
}

cellar_scene_matrix cellar_scene_matrix_compose(const double translation[3],
                                                const double rotation[4], const double scale[3]) {
    const double x = rotation[0];
    const double y = rotation[1];
    const double z = rotation[2];
    const double w = rotation[3];
    const double squared_length = x * x + y * y + z * z + w * w;
    const double s = squared_length > 0 ? 2 / squared_length : 0;

    cellar_scene_matrix matrix = {{
        {1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), translation[0]},
        {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w), translation[1]},
        {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y), translation[2]},
    }};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            matrix.m[row][column] *= scale[column];
        }
    }
    return matrix;
}

cellar_scene_matrix cellar_scene_matrix_multiply(const cellar_scene_matrix *outer,
                                                 const cellar_scene_matrix *inner) {
    cellar_scene_matrix product = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            for (int k = 0; k < 3; k++) {
                product.m[row][column] += outer->m[row][k] * inner->m[k][column];
            }
        }
        product.m[row][3] += outer->m[row][3];
    }
    return product;
}
