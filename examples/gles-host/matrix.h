// The matrices of OpenGL 1, in its column-major order.

#ifndef MATRIX_H
#define MATRIX_H

typedef struct {
    float m[16];
} matrix;

matrix matrix_from(const float *elements);
matrix matrix_translation(float x, float y, float z);
matrix matrix_scaling(float x, float y, float z);
matrix matrix_rotation(float degrees, float x, float y, float z);
matrix matrix_frustum(float left, float right, float bottom, float top, float z_near, float z_far);
matrix matrix_product(matrix a, matrix b);
void matrix_apply(const matrix *a, const float in[4], float out[4]);

// The inverse transpose of the upper 3x3 part, which transforms normals.
void matrix_for_normals(const matrix *a, float out[9]);

#endif
