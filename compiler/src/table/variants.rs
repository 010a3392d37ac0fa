//! Entry points that are another spelling of a command in the table.
//!
//! The hundreds of vertex-attribute spellings are in `generated.rs`.

/// Calls a macro with one row for each listable GL entry point that has no client array to read:
/// `Name(parameter: Kind[length], ...) => command;`.
///
/// Lengths and commands are expressions over the parameters and [`crate::table::prelude`]. A
/// command may borrow temporaries, so use it in the statement that makes it.
#[macro_export]
macro_rules! for_each_entry_point {
    ($callback:ident) => {
        $crate::for_each_command!($crate::with_variants, $callback);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! with_variants {
    ($callback:ident $($name:ident($($param:ident: $kind:ident $([$len:expr])?),*) $effects:tt;)*) => {
        $crate::with_attribute_calls! {
            $callback
            $($name($($param: $kind $([$len])?),*) => Command::$name { $($param),* };)*

            EdgeFlag(flag: Bool) => edge_flag(flag);
            EdgeFlagv(flag: Ubytes[1]) => edge_flag(flag[0] != 0);
            Rectd(x1: Double, y1: Double, x2: Double, y2: Double) => rect(&[x1, y1], &[x2, y2]);
            Recti(x1: Int, y1: Int, x2: Int, y2: Int) => rect(&[x1, y1], &[x2, y2]);
            Rects(x1: Short, y1: Short, x2: Short, y2: Short) => rect(&[x1, y1], &[x2, y2]);
            Rectdv(v1: Doubles[2], v2: Doubles[2]) => rect(v1, v2);
            Rectfv(v1: Floats[2], v2: Floats[2]) => rect(v1, v2);
            Rectiv(v1: Ints[2], v2: Ints[2]) => rect(v1, v2);
            Rectsv(v1: Shorts[2], v2: Shorts[2]) => rect(v1, v2);

            LoadMatrixd(m: Doubles[16]) => Command::LoadMatrixf { m: &matrix(m) };
            MultMatrixd(m: Doubles[16]) => Command::MultMatrixf { m: &matrix(m) };
            LoadTransposeMatrixf(m: Floats[16]) => Command::LoadMatrixf { m: &transposed(m) };
            LoadTransposeMatrixd(m: Doubles[16]) => Command::LoadMatrixf { m: &transposed(m) };
            MultTransposeMatrixf(m: Floats[16]) => Command::MultMatrixf { m: &transposed(m) };
            MultTransposeMatrixd(m: Doubles[16]) => Command::MultMatrixf { m: &transposed(m) };
            Translated(x: Double, y: Double, z: Double) => Command::Translatef { x: x as f32, y: y as f32, z: z as f32 };
            Rotated(angle: Double, x: Double, y: Double, z: Double) => Command::Rotatef { angle: angle as f32, x: x as f32, y: y as f32, z: z as f32 };
            Scaled(x: Double, y: Double, z: Double) => Command::Scalef { x: x as f32, y: y as f32, z: z as f32 };

            Materialf(face: Enum, pname: Enum, param: Float) => scalar_material(face, pname, &[param]);
            Materiali(face: Enum, pname: Enum, param: Int) => scalar_material(face, pname, &[param as f32]);
            Materialiv(face: Enum, pname: Enum, params: Ints[vector_len(pname)]) => Command::Materialfv { face, pname, params: &integer_material(pname, params) };
            TexGend(coord: Enum, pname: Enum, param: Double) => Command::TexGenf { coord, pname, param: param as f32 };
            TexGendv(coord: Enum, pname: Enum, params: Doubles[vector_len(pname)]) => Command::TexGenfv { coord, pname, params: &narrowed(params) };

            Map1d(target: Enum, u1: Double, u2: Double, stride: Int, order: Int, points: Doubles[map_len(target, &[(stride, order)])]) => Command::Map1f { target, u1: u1 as f32, u2: u2 as f32, stride, order, points: &narrowed(points) };
            Map2d(target: Enum, u1: Double, u2: Double, ustride: Int, uorder: Int, v1: Double, v2: Double, vstride: Int, vorder: Int, points: Doubles[map_len(target, &[(ustride, uorder), (vstride, vorder)])]) => Command::Map2f { target, u1: u1 as f32, u2: u2 as f32, ustride, uorder, v1: v1 as f32, v2: v2 as f32, vstride, vorder, points: &narrowed(points) };
            MapGrid1d(un: Int, u1: Double, u2: Double) => Command::MapGrid1f { un, u1: u1 as f32, u2: u2 as f32 };
            MapGrid2d(un: Int, u1: Double, u2: Double, vn: Int, v1: Double, v2: Double) => Command::MapGrid2f { un, u1: u1 as f32, u2: u2 as f32, vn, v1: v1 as f32, v2: v2 as f32 };
            EvalCoord1d(u: Double) => Command::EvalCoord1f { u: u as f32 };
            EvalCoord1fv(u: Floats[1]) => Command::EvalCoord1f { u: u[0] };
            EvalCoord1dv(u: Doubles[1]) => Command::EvalCoord1f { u: u[0] as f32 };
            EvalCoord2d(u: Double, v: Double) => Command::EvalCoord2f { u: u as f32, v: v as f32 };
            EvalCoord2fv(u: Floats[2]) => Command::EvalCoord2f { u: u[0], v: u[1] };
            EvalCoord2dv(u: Doubles[2]) => Command::EvalCoord2f { u: u[0] as f32, v: u[1] as f32 };
        }
    };
}
