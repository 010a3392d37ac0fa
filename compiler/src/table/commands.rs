//! The command table. A new command is one row here.
//!
//! A row is `Name(parameter: Kind[length], ...) [reads, writes];`. The entry point is `glName`,
//! and the kinds are those of [`super::kinds`]. `reads` and `writes` name the state that dlvm
//! tracks ([`crate::Slots`]) and that the command may use or change; other state needs no mention,
//! since commands are never reordered against draws. Errors are the backend's to raise: a command
//! is rewritten only in the forms that [`crate::Command::meaning`] knows cannot fail.

/// Calls a macro with the rows of the command table, after any tokens given here.
#[macro_export]
macro_rules! for_each_command {
    ($callback:path $(, $($prefix:tt)*)?) => {
        $callback! {
            $($($prefix)*)?

            // Lists and primitives
            CallList(list: Uint) [ALL, ALL];
            CallLists(n: Int, type_: Enum, lists: Ubytes[call_lists_len(n, type_)]) [ALL, ALL];
            ListBase(base: Uint) [NONE, NONE];
            Begin(mode: Mode) [ALL, NONE];
            End() [NONE, NONE];
            Rectf(x1: Float, y1: Float, x2: Float, y2: Float) [ALL, NONE];

            // Transformation
            MatrixMode(mode: Enum) [MATRICES, MATRIX_MODE];
            PushMatrix() [NONE, MATRICES];
            PopMatrix() [NONE, MATRICES];
            LoadIdentity() [NONE, MATRICES];
            LoadMatrixf(m: Floats[16]) [NONE, MATRICES];
            MultMatrixf(m: Floats[16]) [NONE, MATRICES];
            Translatef(x: Float, y: Float, z: Float) [NONE, MATRICES];
            Rotatef(angle: Float, x: Float, y: Float, z: Float) [NONE, MATRICES];
            Scalef(x: Float, y: Float, z: Float) [NONE, MATRICES];
            Frustum(left: Double, right: Double, bottom: Double, top: Double, near: Double, far: Double) [NONE, MATRICES];
            Ortho(left: Double, right: Double, bottom: Double, top: Double, near: Double, far: Double) [NONE, MATRICES];
            Viewport(x: Int, y: Int, width: Int, height: Int) [NONE, NONE];
            DepthRange(near: Double, far: Double) [NONE, NONE];
            ClipPlane(plane: Enum, equation: Plane[4]) [MATRICES, NONE];

            // Switches and the attribute stack
            Enable(cap: Enum) [NONE, NONE];
            Disable(cap: Enum) [NONE, NONE];
            Hint(target: Enum, mode: Enum) [NONE, NONE];
            PushAttrib(mask: AttribMask) [ALL, NONE];
            PopAttrib() [ALL, ATTRIB_GROUPS];

            // Lighting and fog
            ShadeModel(mode: Enum) [NONE, NONE];
            ColorMaterial(face: Enum, mode: Enum) [COLOR, MATERIALS];
            Materialfv(face: Enum, pname: Enum, params: Floats[vector_len(pname)]) [NONE, MATERIALS];
            Lightf(light: Enum, pname: Enum, param: Float) [MATRICES, NONE];
            Lighti(light: Enum, pname: Enum, param: Int) [MATRICES, NONE];
            Lightfv(light: Enum, pname: Enum, params: Floats[vector_len(pname)]) [MATRICES, NONE];
            Lightiv(light: Enum, pname: Enum, params: Ints[vector_len(pname)]) [MATRICES, NONE];
            LightModelf(pname: Enum, param: Float) [NONE, NONE];
            LightModeli(pname: Enum, param: Setting) [NONE, NONE];
            LightModelfv(pname: Enum, params: Floats[vector_len(pname)]) [NONE, NONE];
            LightModeliv(pname: Enum, params: Ints[vector_len(pname)]) [NONE, NONE];
            Fogf(pname: Enum, param: Float) [NONE, NONE];
            Fogi(pname: Enum, param: Setting) [NONE, NONE];
            Fogfv(pname: Enum, params: Floats[vector_len(pname)]) [NONE, NONE];
            Fogiv(pname: Enum, params: Ints[vector_len(pname)]) [NONE, NONE];

            // Rasterisation
            PointSize(size: Float) [NONE, POINT_SIZE];
            PointParameterf(pname: Enum, param: Float) [NONE, NONE];
            PointParameteri(pname: Enum, param: Setting) [NONE, NONE];
            PointParameterfv(pname: Enum, params: Floats[vector_len(pname)]) [NONE, NONE];
            PointParameteriv(pname: Enum, params: Ints[vector_len(pname)]) [NONE, NONE];
            LineWidth(width: Float) [NONE, LINE_WIDTH];
            LineStipple(factor: Int, pattern: Ushort) [NONE, NONE];
            CullFace(mode: Enum) [NONE, NONE];
            FrontFace(mode: Enum) [NONE, NONE];
            PolygonMode(face: Enum, mode: Enum) [NONE, POLYGON_MODES];
            PolygonOffset(factor: Float, units: Float) [NONE, NONE];
            PolygonStipple(mask: Image[Picture::bitmap(32, 32)]) [NONE, NONE];
            SampleCoverage(value: Float, invert: Bool) [NONE, NONE];

            // Texturing
            ActiveTexture(texture: Enum) [MATRICES, TEXTURE_UNIT];
            BindTexture(target: Enum, texture: Uint) [NONE, NONE];
            PrioritizeTextures(n: Int, textures: Uints[count(n, 1)], priorities: Floats[count(n, 1)]) [NONE, NONE];
            TexEnvf(target: Enum, pname: Enum, param: Float) [NONE, NONE];
            TexEnvi(target: Enum, pname: Enum, param: Setting) [NONE, NONE];
            TexEnvfv(target: Enum, pname: Enum, params: Floats[vector_len(pname)]) [NONE, NONE];
            TexEnviv(target: Enum, pname: Enum, params: Ints[vector_len(pname)]) [NONE, NONE];
            TexGenf(coord: Enum, pname: Enum, param: Float) [MATRICES, NONE];
            TexGeni(coord: Enum, pname: Enum, param: Setting) [MATRICES, NONE];
            TexGenfv(coord: Enum, pname: Enum, params: Floats[vector_len(pname)]) [MATRICES, NONE];
            TexGeniv(coord: Enum, pname: Enum, params: Ints[vector_len(pname)]) [MATRICES, NONE];
            TexParameterf(target: Enum, pname: Enum, param: Float) [NONE, NONE];
            TexParameteri(target: Enum, pname: Enum, param: Setting) [NONE, NONE];
            TexParameterfv(target: Enum, pname: Enum, params: Floats[vector_len(pname)]) [NONE, NONE];
            TexParameteriv(target: Enum, pname: Enum, params: Ints[vector_len(pname)]) [NONE, NONE];
            TexImage1D(target: Enum, level: Int, internalformat: Setting, width: Int, border: Int, format: Enum, type_: Enum, pixels: Image[Picture::flat(width, 1, format, type_)]) [NONE, NONE];
            TexImage2D(target: Enum, level: Int, internalformat: Setting, width: Int, height: Int, border: Int, format: Enum, type_: Enum, pixels: Image[Picture::flat(width, height, format, type_)]) [NONE, NONE];
            TexImage3D(target: Enum, level: Int, internalformat: Setting, width: Int, height: Int, depth: Int, border: Int, format: Enum, type_: Enum, pixels: Image[Picture::volume(width, height, depth, format, type_)]) [NONE, NONE];
            TexSubImage1D(target: Enum, level: Int, xoffset: Int, width: Int, format: Enum, type_: Enum, pixels: Image[Picture::flat(width, 1, format, type_)]) [NONE, NONE];
            TexSubImage2D(target: Enum, level: Int, xoffset: Int, yoffset: Int, width: Int, height: Int, format: Enum, type_: Enum, pixels: Image[Picture::flat(width, height, format, type_)]) [NONE, NONE];
            TexSubImage3D(target: Enum, level: Int, xoffset: Int, yoffset: Int, zoffset: Int, width: Int, height: Int, depth: Int, format: Enum, type_: Enum, pixels: Image[Picture::volume(width, height, depth, format, type_)]) [NONE, NONE];
            CompressedTexImage1D(target: Enum, level: Int, internalformat: Enum, width: Int, border: Int, size: Int, data: Image[Picture::compressed(size)]) [NONE, NONE];
            CompressedTexImage2D(target: Enum, level: Int, internalformat: Enum, width: Int, height: Int, border: Int, size: Int, data: Image[Picture::compressed(size)]) [NONE, NONE];
            CompressedTexImage3D(target: Enum, level: Int, internalformat: Enum, width: Int, height: Int, depth: Int, border: Int, size: Int, data: Image[Picture::compressed(size)]) [NONE, NONE];
            CompressedTexSubImage1D(target: Enum, level: Int, xoffset: Int, width: Int, format: Enum, size: Int, data: Image[Picture::compressed(size)]) [NONE, NONE];
            CompressedTexSubImage2D(target: Enum, level: Int, xoffset: Int, yoffset: Int, width: Int, height: Int, format: Enum, size: Int, data: Image[Picture::compressed(size)]) [NONE, NONE];
            CompressedTexSubImage3D(target: Enum, level: Int, xoffset: Int, yoffset: Int, zoffset: Int, width: Int, height: Int, depth: Int, format: Enum, size: Int, data: Image[Picture::compressed(size)]) [NONE, NONE];
            CopyTexImage1D(target: Enum, level: Int, internalformat: Enum, x: Int, y: Int, width: Int, border: Int) [NONE, NONE];
            CopyTexImage2D(target: Enum, level: Int, internalformat: Enum, x: Int, y: Int, width: Int, height: Int, border: Int) [NONE, NONE];
            CopyTexSubImage1D(target: Enum, level: Int, xoffset: Int, x: Int, y: Int, width: Int) [NONE, NONE];
            CopyTexSubImage2D(target: Enum, level: Int, xoffset: Int, yoffset: Int, x: Int, y: Int, width: Int, height: Int) [NONE, NONE];
            CopyTexSubImage3D(target: Enum, level: Int, xoffset: Int, yoffset: Int, zoffset: Int, x: Int, y: Int, width: Int, height: Int) [NONE, NONE];

            // Fragment operations and the framebuffer
            Scissor(x: Int, y: Int, width: Int, height: Int) [NONE, NONE];
            AlphaFunc(func: Enum, reference: Float) [NONE, NONE];
            StencilFunc(func: Enum, reference: Int, mask: Uint) [NONE, NONE];
            StencilOp(fail: Enum, zfail: Enum, zpass: Enum) [NONE, NONE];
            StencilMask(mask: Uint) [NONE, NONE];
            DepthFunc(func: Enum) [NONE, NONE];
            DepthMask(flag: Bool) [NONE, NONE];
            BlendFunc(sfactor: Enum, dfactor: Enum) [NONE, BLEND_FUNC];
            BlendFuncSeparate(src_rgb: Enum, dst_rgb: Enum, src_alpha: Enum, dst_alpha: Enum) [NONE, BLEND_FUNC];
            BlendEquation(mode: Enum) [NONE, NONE];
            BlendColor(red: Float, green: Float, blue: Float, alpha: Float) [NONE, NONE];
            LogicOp(opcode: Enum) [NONE, NONE];
            ColorMask(red: Bool, green: Bool, blue: Bool, alpha: Bool) [NONE, NONE];
            IndexMask(mask: Uint) [NONE, NONE];
            DrawBuffer(buffer: Enum) [NONE, NONE];
            ReadBuffer(buffer: Enum) [NONE, NONE];
            Clear(mask: ClearMask) [WRITE_MASKS, NONE];
            ClearColor(red: Float, green: Float, blue: Float, alpha: Float) [NONE, NONE];
            ClearIndex(c: Float) [NONE, NONE];
            ClearDepth(depth: Double) [NONE, NONE];
            ClearStencil(s: Int) [NONE, NONE];
            ClearAccum(red: Float, green: Float, blue: Float, alpha: Float) [NONE, NONE];
            Accum(op: Enum, value: Float) [WRITE_MASKS, NONE];

            // Pixels
            RasterPos4f(x: Float, y: Float, z: Float, w: Float) [ALL, NONE];
            WindowPos3f(x: Float, y: Float, z: Float) [ALL, NONE];
            Bitmap(width: Int, height: Int, xorig: Float, yorig: Float, xmove: Float, ymove: Float, bitmap: Image[Picture::bitmap(width, height)]) [ALL, NONE];
            DrawPixels(width: Int, height: Int, format: Enum, type_: Enum, pixels: Image[Picture::flat(width, height, format, type_)]) [ALL, NONE];
            CopyPixels(x: Int, y: Int, width: Int, height: Int, type_: Enum) [ALL, NONE];
            PixelZoom(xfactor: Float, yfactor: Float) [NONE, NONE];
            PixelTransferf(pname: Enum, param: Float) [NONE, NONE];
            PixelTransferi(pname: Enum, param: Int) [NONE, NONE];
            PixelMapfv(map: Enum, size: Int, values: FloatTable[count(size, 1)]) [NONE, NONE];
            PixelMapuiv(map: Enum, size: Int, values: UintTable[count(size, 1)]) [NONE, NONE];
            PixelMapusv(map: Enum, size: Int, values: UshortTable[count(size, 1)]) [NONE, NONE];

            // Evaluators
            Map1f(target: Enum, u1: Float, u2: Float, stride: Int, order: Int, points: Floats[map_len(target, &[(stride, order)])]) [NONE, NONE];
            Map2f(target: Enum, u1: Float, u2: Float, ustride: Int, uorder: Int, v1: Float, v2: Float, vstride: Int, vorder: Int, points: Floats[map_len(target, &[(ustride, uorder), (vstride, vorder)])]) [NONE, NONE];
            MapGrid1f(un: Int, u1: Float, u2: Float) [NONE, NONE];
            MapGrid2f(un: Int, u1: Float, u2: Float, vn: Int, v1: Float, v2: Float) [NONE, NONE];
            EvalCoord1f(u: Float) [ALL, NONE];
            EvalCoord2f(u: Float, v: Float) [ALL, NONE];
            EvalPoint1(i: Int) [ALL, NONE];
            EvalPoint2(i: Int, j: Int) [ALL, NONE];
            EvalMesh1(mode: Enum, i1: Int, i2: Int) [ALL, NONE];
            EvalMesh2(mode: Enum, i1: Int, i2: Int, j1: Int, j2: Int) [ALL, NONE];

            // Selection, feedback and queries
            InitNames() [NONE, NONE];
            LoadName(name: Uint) [NONE, NONE];
            PushName(name: Uint) [NONE, NONE];
            PopName() [NONE, NONE];
            PassThrough(token: Float) [NONE, NONE];
            BeginQuery(target: Enum, id: Uint) [NONE, NONE];
            EndQuery(target: Enum) [NONE, NONE];

            // Shaders
            UseProgram(program: Uint) [NONE, NONE];
            Uniform1f(location: Int, v0: Float) [NONE, NONE];
            Uniform2f(location: Int, v0: Float, v1: Float) [NONE, NONE];
            Uniform3f(location: Int, v0: Float, v1: Float, v2: Float) [NONE, NONE];
            Uniform4f(location: Int, v0: Float, v1: Float, v2: Float, v3: Float) [NONE, NONE];
            Uniform1i(location: Int, v0: Int) [NONE, NONE];
            Uniform2i(location: Int, v0: Int, v1: Int) [NONE, NONE];
            Uniform3i(location: Int, v0: Int, v1: Int, v2: Int) [NONE, NONE];
            Uniform4i(location: Int, v0: Int, v1: Int, v2: Int, v3: Int) [NONE, NONE];
            Uniform1fv(location: Int, n: Int, value: Floats[count(n, 1)]) [NONE, NONE];
            Uniform2fv(location: Int, n: Int, value: Floats[count(n, 2)]) [NONE, NONE];
            Uniform3fv(location: Int, n: Int, value: Floats[count(n, 3)]) [NONE, NONE];
            Uniform4fv(location: Int, n: Int, value: Floats[count(n, 4)]) [NONE, NONE];
            Uniform1iv(location: Int, n: Int, value: Ints[count(n, 1)]) [NONE, NONE];
            Uniform2iv(location: Int, n: Int, value: Ints[count(n, 2)]) [NONE, NONE];
            Uniform3iv(location: Int, n: Int, value: Ints[count(n, 3)]) [NONE, NONE];
            Uniform4iv(location: Int, n: Int, value: Ints[count(n, 4)]) [NONE, NONE];
            UniformMatrix2fv(location: Int, n: Int, transpose: Bool, value: Floats[count(n, 4)]) [NONE, NONE];
            UniformMatrix3fv(location: Int, n: Int, transpose: Bool, value: Floats[count(n, 9)]) [NONE, NONE];
            UniformMatrix4fv(location: Int, n: Int, transpose: Bool, value: Floats[count(n, 16)]) [NONE, NONE];
            UniformMatrix2x3fv(location: Int, n: Int, transpose: Bool, value: Floats[count(n, 6)]) [NONE, NONE];
            UniformMatrix3x2fv(location: Int, n: Int, transpose: Bool, value: Floats[count(n, 6)]) [NONE, NONE];
            UniformMatrix2x4fv(location: Int, n: Int, transpose: Bool, value: Floats[count(n, 8)]) [NONE, NONE];
            UniformMatrix4x2fv(location: Int, n: Int, transpose: Bool, value: Floats[count(n, 8)]) [NONE, NONE];
            UniformMatrix3x4fv(location: Int, n: Int, transpose: Bool, value: Floats[count(n, 12)]) [NONE, NONE];
            UniformMatrix4x3fv(location: Int, n: Int, transpose: Bool, value: Floats[count(n, 12)]) [NONE, NONE];
        }
    };
}
