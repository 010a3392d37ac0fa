//! The name arrays of `glCallLists`.

use bytemuck::pod_read_unaligned as read;

use crate::gl::*;

/// The size of one name, if `type_` is valid.
#[inline]
pub fn name_size(type_: u32) -> Option<usize> {
    match type_ {
        GL_BYTE | GL_UNSIGNED_BYTE => Some(1),
        GL_SHORT | GL_UNSIGNED_SHORT | GL_2_BYTES => Some(2),
        GL_3_BYTES => Some(3),
        GL_INT | GL_UNSIGNED_INT | GL_FLOAT | GL_4_BYTES => Some(4),
        _ => None,
    }
}

/// Appends the offsets from the list base that `glCallLists(n, type_, lists)` calls.
pub fn decode_names(n: i32, type_: u32, lists: &[u8], out: &mut Vec<u32>) -> Result<(), GlError> {
    let size = name_size(type_).ok_or(GlError::InvalidEnum)?;
    let n = usize::try_from(n).map_err(|_| GlError::InvalidValue)?;
    let lists = &lists[..lists.len().min(n.saturating_mul(size))];
    let names = lists.chunks_exact(size);
    match type_ {
        GL_UNSIGNED_BYTE => out.extend(lists.iter().map(|&name| u32::from(name))),
        GL_BYTE => out.extend(lists.iter().map(|&name| name.cast_signed() as u32)),
        GL_SHORT => out.extend(names.map(|name| read::<i16>(name) as u32)),
        GL_UNSIGNED_SHORT => out.extend(names.map(|name| u32::from(read::<u16>(name)))),
        GL_INT | GL_UNSIGNED_INT => {
            out.extend(lists.as_chunks().0.iter().map(|&name| u32::from_ne_bytes(name)));
        }
        GL_FLOAT => out.extend(names.map(|name| read::<f32>(name) as i64 as u32)),
        _ => out.extend(names.map(|name| name.iter().fold(0, |sum, &b| sum << 8 | u32::from(b)))),
    }
    Ok(())
}
