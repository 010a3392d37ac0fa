//! Vertex layouts, as in `position:3 color:4`.

use dlvm::{Attribute, Layout};

use super::Cursor;
use crate::diagnostic::{Result, quoted};

pub(crate) fn attribute_named(cursor: &mut Cursor<'_>) -> Result<Attribute> {
    let (at, name) = (cursor.next_location(), cursor.name()?);
    Attribute::all().find(|attribute| attribute.name().as_bytes() == name).ok_or_else(|| {
        let error = at.error(format!("unknown attribute {}", quoted(name)));
        error.suggesting(&String::from_utf8_lossy(name), Attribute::all().map(Attribute::name))
    })
}

/// Reads a layout exactly as it is displayed.
pub(crate) fn read_layout(cursor: &mut Cursor<'_>) -> Result<Layout> {
    let at = cursor.next_location();
    let (mut layout, mut fields) = (Layout::POSITION, Vec::new());
    while cursor.is_at_name() {
        let attribute = attribute_named(cursor)?;
        cursor.expect(b':')?;
        let size = cursor.digits(0, 10).ok_or_else(|| cursor.expected("a size"))?;
        let unusual = if size == 4 { [2.0; 4] } else { Attribute::DEFAULT };
        layout = layout.holding(attribute, unusual);
        fields.push((attribute, size));
    }
    if layout.fields().map(|field| (field.attribute, field.size as u128)).eq(fields) {
        return Ok(layout);
    }
    Err(at.error("this is not a valid layout").with_help(format!("the nearest is `{layout}`")))
}
