/* Preloaded beneath dlvm, this gives the driver a listable function that no registry has. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>

static void paint_channel(int channel, float level)
{
    float colour[3] = {0};
    colour[channel] = level;
    ((void (*)(const float *))dlsym(RTLD_NEXT, "glColor3fv"))(colour);
}

static void *look_up(const char *loader, const char *name)
{
    void *(*next)(const char *) = (void *(*)(const char *))dlsym(RTLD_NEXT, loader);
    return strcmp(name, "glPaintChannelFUTURE") ? next(name) : (void *)paint_channel;
}

void *eglGetProcAddress(const char *name) { return look_up(__func__, name); }
void *glXGetProcAddressARB(const char *name) { return look_up(__func__, name); }
