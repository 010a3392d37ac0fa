/* SDL loads the window system's GL library itself, and looks functions up for the program. */
#include <SDL2/SDL.h>
#include <SDL2/SDL_opengl.h>

#define glCallList ((void (*)(GLuint))SDL_GL_GetProcAddress("glCallList"))
#include "scene.h"

int main(void)
{
    if (SDL_Init(SDL_INIT_VIDEO) || !SDL_GL_CreateContext(SDL_CreateWindow("", 0, 0, 64, 64, SDL_WINDOW_OPENGL))) {
        fprintf(stderr, "%s\n", SDL_GetError());
        return 1;
    }
    int status = draw_scene();
    SDL_Quit();
    return status;
}
