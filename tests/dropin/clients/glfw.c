/* GLFW does the same. With an argument, the context comes from EGL. */
#include <GLFW/glfw3.h>

#define glCallList ((void (*)(GLuint))glfwGetProcAddress("glCallList"))
#include "scene.h"

int main(int argc, char **argv)
{
    (void)argv;
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, argc > 1 ? GLFW_EGL_CONTEXT_API : GLFW_NATIVE_CONTEXT_API);
    glfwMakeContextCurrent(glfwCreateWindow(64, 64, "", NULL, NULL));
    int status = draw_scene();
    glfwTerminate();
    return status;
}
