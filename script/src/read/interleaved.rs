//! The formats of `glInterleavedArrays`.

use dlvm::gl::*;

use crate::diagnostic::Result;
use crate::syntax::{Arguments, Bytes, Value};

/// An array, its size (0 if the format lacks it) and its type.
pub(super) type Field = (u32, usize, u32);

/// A format's fields in order.
pub(super) fn fields(format: u32) -> Option<[Field; 4]> {
    let [tex_coord, color, normal, position] = match format {
        GL_V2F => [0, 0, 0, 2],
        GL_V3F => [0, 0, 0, 3],
        GL_C4UB_V2F => [0, 4, 0, 2],
        GL_C4UB_V3F => [0, 4, 0, 3],
        GL_C3F_V3F => [0, 3, 0, 3],
        GL_N3F_V3F => [0, 0, 3, 3],
        GL_C4F_N3F_V3F => [0, 4, 3, 3],
        GL_T2F_V3F => [2, 0, 0, 3],
        GL_T4F_V4F => [4, 0, 0, 4],
        GL_T2F_C4UB_V3F => [2, 4, 0, 3],
        GL_T2F_C3F_V3F => [2, 3, 0, 3],
        GL_T2F_N3F_V3F => [2, 0, 3, 3],
        GL_T2F_C4F_N3F_V3F => [2, 4, 3, 3],
        GL_T4F_C4F_N3F_V4F => [4, 4, 3, 4],
        _ => return None,
    };
    let has_bytes = matches!(format, GL_C4UB_V2F | GL_C4UB_V3F | GL_T2F_C4UB_V3F);
    Some([
        (GL_TEXTURE_COORD_ARRAY, tex_coord, GL_FLOAT),
        (GL_COLOR_ARRAY, color, if has_bytes { GL_UNSIGNED_BYTE } else { GL_FLOAT }),
        (GL_NORMAL_ARRAY, normal, GL_FLOAT),
        (GL_VERTEX_ARRAY, position, GL_FLOAT),
    ])
}

/// The memory behind the last argument. Numbers with no declared type take those of the format.
pub(super) fn memory(
    arguments: &Arguments<'_>,
    format: u32,
    data: &Value,
) -> Result<Option<Bytes>> {
    let (Value::Array(pointer), Some(fields)) = (data, fields(format)) else {
        return Ok(if matches!(data, Value::Array(_)) { None } else { arguments.memory(None)? });
    };
    if pointer.table.type_.is_some() || fields.iter().all(|&(.., type_)| type_ == GL_FLOAT) {
        return Ok(pointer.bytes(GL_FLOAT));
    }
    let types = fields.iter().flat_map(|&(_, size, type_)| std::iter::repeat_n(type_, size));
    let mut bytes = Vec::new();
    for (number, type_) in pointer.numbers().iter().zip(types.cycle()) {
        let too_wide = || arguments.error("has a colour that does not fit in 8 bits");
        number.encode(type_, &mut bytes).ok_or_else(too_wide)?;
    }
    Ok(Some(bytes.into()))
}
