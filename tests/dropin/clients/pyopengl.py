"""PyOpenGL takes each function from libGL with ctypes, and checks glGetError after each call."""

from OpenGL import GL, GLUT  # type: ignore[import-not-found]

GLUT.glutInit()
GLUT.glutCreateWindow(b"")
name = GL.glGenLists(1)
GL.glNewList(name, GL.GL_COMPILE)
GL.glColor3f(0, 1, 0)
GL.glBegin(GL.GL_QUADS)
for corner in (-1, -1), (1, -1), (1, 1), (-1, 1):
    GL.glVertex2f(*corner)
GL.glEnd()
GL.glEndList()
for _ in range(100):
    GL.glCallList(name)
pixel = GL.glReadPixels(8, 8, 1, 1, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
assert pixel[:3] == b"\0\xff\0", pixel
