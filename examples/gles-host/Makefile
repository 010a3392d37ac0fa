# Builds one OpenGL 1 scene twice: over the layer on OpenGL ES 2, and over desktop OpenGL.
#
#   PKG_CONFIG_PATH=/path/to/dlvm/lib/pkgconfig make
#   LD_LIBRARY_PATH=/path/to/dlvm/lib ./scene-gles gles.ppm

OUT ?= .
CFLAGS ?= -O2 -std=c99 -Wall -Wextra -pedantic
DLVM_FLAGS ?= $(shell pkg-config --cflags --libs dlvm)

SCENE = main.c scene.c
LAYER = entry_points.c state.c matrix.c renderer.c

all: $(OUT)/scene-gles $(OUT)/scene-desktop

$(OUT)/scene-gles: $(SCENE) $(LAYER) $(wildcard *.h)
	$(CC) $(CFLAGS) -DON_GLES -o $@ $(SCENE) $(LAYER) $(DLVM_FLAGS) -lEGL -lm

$(OUT)/scene-desktop: $(SCENE) scene.h
	$(CC) $(CFLAGS) -o $@ $(SCENE) -lEGL -lOpenGL -lm

.PHONY: all
