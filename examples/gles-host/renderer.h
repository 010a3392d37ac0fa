// Draws with OpenGL ES 2, under the fixed-function state.

#ifndef RENDERER_H
#define RENDERER_H

#define GL_GLES_PROTOTYPES 0
#include <GLES2/gl2.h>
#include <dlvm.h>

// The layer exports functions of the same names, so those of OpenGL ES are looked up at run time.
#define ES_FUNCTIONS(X) \
    X(AttachShader, ATTACHSHADER) \
    X(BindAttribLocation, BINDATTRIBLOCATION) \
    X(BindBuffer, BINDBUFFER) \
    X(BindTexture, BINDTEXTURE) \
    X(BufferData, BUFFERDATA) \
    X(BufferSubData, BUFFERSUBDATA) \
    X(Clear, CLEAR) \
    X(ClearColor, CLEARCOLOR) \
    X(CompileShader, COMPILESHADER) \
    X(CreateProgram, CREATEPROGRAM) \
    X(CreateShader, CREATESHADER) \
    X(DeleteBuffers, DELETEBUFFERS) \
    X(Disable, DISABLE) \
    X(DisableVertexAttribArray, DISABLEVERTEXATTRIBARRAY) \
    X(DrawElements, DRAWELEMENTS) \
    X(Enable, ENABLE) \
    X(EnableVertexAttribArray, ENABLEVERTEXATTRIBARRAY) \
    X(GenBuffers, GENBUFFERS) \
    X(GenTextures, GENTEXTURES) \
    X(GetError, GETERROR) \
    X(GetProgramiv, GETPROGRAMIV) \
    X(GetUniformLocation, GETUNIFORMLOCATION) \
    X(LinkProgram, LINKPROGRAM) \
    X(PixelStorei, PIXELSTOREI) \
    X(ReadPixels, READPIXELS) \
    X(ShaderSource, SHADERSOURCE) \
    X(TexImage2D, TEXIMAGE2D) \
    X(TexParameteri, TEXPARAMETERI) \
    X(Uniform1f, UNIFORM1F) \
    X(Uniform1iv, UNIFORM1IV) \
    X(Uniform4fv, UNIFORM4FV) \
    X(UniformMatrix3fv, UNIFORMMATRIX3FV) \
    X(UniformMatrix4fv, UNIFORMMATRIX4FV) \
    X(UseProgram, USEPROGRAM) \
    X(VertexAttrib4fv, VERTEXATTRIB4FV) \
    X(VertexAttribPointer, VERTEXATTRIBPOINTER) \
    X(Viewport, VIEWPORT)

#define ES_DECLARE(name, NAME) PFNGL##NAME##PROC name;
extern struct es { ES_FUNCTIONS(ES_DECLARE) } es;

bool renderer_open(void);

// Callbacks, whose `user` is the state.
void renderer_draw(void *user, const dlvm_draw *draw);
uint32_t renderer_create_buffer(void *user, const dlvm_layout *layout, size_t vertices,
                                size_t indices);
void renderer_write_buffer(void *user, const dlvm_buffer_write *write);
void renderer_draw_buffer(void *user, const dlvm_buffer_draw *draw);
void renderer_delete_buffer(void *user, uint32_t name);

#endif
