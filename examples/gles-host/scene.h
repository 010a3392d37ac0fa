// An ordinary OpenGL 1.1 program, which knows nothing of dlvm or of OpenGL ES.

#ifndef SCENE_H
#define SCENE_H

void scene_init(int width, int height);
void scene_draw(int frame);

#endif
