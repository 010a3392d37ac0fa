# make OUT=DIR builds DIR/cases. Nothing is written beside the sources.
ifndef OUT
$(error give a build directory: make OUT=DIR)
endif
HARNESS ?= .
PROGRAM ?= cases
CFLAGS ?= -O1 -g
SOURCES := $(HARNESS)/harness.c $(HARNESS)/draw.c $(filter-out harness.c draw.c,$(sort $(wildcard *.c)))

$(OUT)/$(PROGRAM): $(SOURCES) $(HARNESS)/harness.h
	mkdir -p $(OUT)
	$(CC) -std=c99 -Wall -Wextra $(CFLAGS) -I$(HARNESS) -o $@ $(SOURCES) $(LDFLAGS) -lEGL -lGL -lX11 -lm -ldl -pthread
