#include "matrix.h"

#include <math.h>
#include <string.h>

matrix matrix_from(const float *elements) {
    matrix a;
    memcpy(a.m, elements, sizeof a.m);
    return a;
}

matrix matrix_translation(float x, float y, float z) {
    return (matrix){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1}};
}

matrix matrix_scaling(float x, float y, float z) {
    return (matrix){{[0] = x, [5] = y, [10] = z, [15] = 1}};
}

matrix matrix_rotation(float degrees, float x, float y, float z) {
    float length = sqrtf(x * x + y * y + z * z), radians = degrees * 0.01745329252f;
    if (length == 0) return matrix_scaling(1, 1, 1);
    float s = sinf(radians), c = cosf(radians), t = 1 - c;
    x /= length, y /= length, z /= length;
    return (matrix){{t * x * x + c,     t * x * y + s * z, t * x * z - s * y, 0,
                     t * x * y - s * z, t * y * y + c,     t * y * z + s * x, 0,
                     t * x * z + s * y, t * y * z - s * x, t * z * z + c,     0,
                     0,                 0,                 0,                 1}};
}

matrix matrix_frustum(float left, float right, float bottom, float top, float z_near, float z_far) {
    float width = right - left, height = top - bottom, depth = z_far - z_near;
    return (matrix){{[0] = 2 * z_near / width,
                     [5] = 2 * z_near / height,
                     [8] = (right + left) / width,
                     [9] = (top + bottom) / height,
                     [10] = -(z_far + z_near) / depth,
                     [11] = -1,
                     [14] = -2 * z_far * z_near / depth}};
}

void matrix_apply(const matrix *a, const float in[4], float out[4]) {
    for (int row = 0; row < 4; row++) {
        out[row] = 0;
        for (int column = 0; column < 4; column++) out[row] += a->m[4 * column + row] * in[column];
    }
}

matrix matrix_product(matrix a, matrix b) {
    matrix product;
    for (int at = 0; at < 16; at += 4) matrix_apply(&a, &b.m[at], &product.m[at]);
    return product;
}

void matrix_for_normals(const matrix *a, float out[9]) {
    for (int column = 0; column < 3; column++) {
        const float *u = &a->m[(column + 1) % 3 * 4], *v = &a->m[(column + 2) % 3 * 4];
        for (int row = 0; row < 3; row++) {
            int next = (row + 1) % 3, last = (row + 2) % 3;
            out[3 * column + row] = u[next] * v[last] - u[last] * v[next];
        }
    }
    float determinant = a->m[0] * out[0] + a->m[1] * out[1] + a->m[2] * out[2];
    for (int at = 0; at < 9; at++) out[at] /= determinant;
}
