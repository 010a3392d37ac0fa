//! Calls that read vertex arrays.

use dlvm::gl::GL_FLOAT;
use dlvm::{Array, ArrayFormat, Elements};
use dlvm_compiler::element_commands;

use super::functions::Target;
use crate::Call;
use crate::diagnostic::Result;
use crate::syntax::{Arguments, Cursor, Mark, Value, read_layout};

impl Target<'_> {
    /// Gives `use_arrays` the enabled arrays, which must reach as far as element `last`.
    fn with_arrays(
        &mut self,
        last: Option<u32>,
        use_arrays: impl FnOnce(&[Array<'_>], &mut dyn FnMut(Call<'_>)),
    ) -> Result<()> {
        let Some(arrays) = self.client.enabled() else {
            self.notes.add(self.at, "draw", || {
                "a draw is skipped, since an enabled array has no data".into()
            });
            return Ok(());
        };
        if let Some(last) = last
            && let Some(short) = arrays.iter().find(|array| {
                array.format.bytes_of(last).is_none_or(|bytes| bytes.end > array.data.len())
            })
        {
            let name = short.attribute.name();
            return Err(self
                .at
                .error(format!("element {last} is past the end of the {name} array")));
        }
        use_arrays(&arrays, &mut |call| _ = self.sink.call(&call, self.at));
        Ok(())
    }

    pub fn draw(&mut self, mode: u32, elements: Elements<'_>) -> Result<()> {
        self.with_arrays(elements.last(), |arrays, call| {
            call(Call::Draw { mode, arrays, elements })
        })
    }

    pub fn array_element(&mut self, index: u32) -> Result<()> {
        self.with_arrays(Some(index), |arrays, call| {
            element_commands(arrays, index).for_each(|command| call(Call::Command(command)));
        })
    }

    /// `dlvmDraw`: an array draw that brings its own vertices.
    pub fn draw_vertices(
        &mut self,
        arguments: &Arguments<'_>,
        mode: u32,
        layout: &[u8],
        vertices: &Value,
    ) -> Result<()> {
        let mut cursor = Cursor::new(layout, Mark::START);
        let layout = read_layout(&mut cursor)
            .and_then(|read| {
                cursor.peek().map_or(Ok(read), |_| Err(cursor.expected("an attribute")))
            })
            .map_err(|mut error| {
                error.location = self.at;
                error
            })?;
        let stride = layout.stride();
        let floats: Vec<f32> = match vertices {
            Value::Array(pointer) if pointer.numbers().len() % stride == 0 => {
                pointer.numbers().iter().map(|number| number.narrow()).collect()
            }
            _ => {
                return Err(arguments.error(format_args!("needs {stride} numbers for each vertex")));
            }
        };
        let array = |dlvm::Field { attribute, offset, size }| Array {
            attribute,
            format: ArrayFormat { size, type_: GL_FLOAT, normalized: false, stride: 4 * stride },
            data: bytemuck::cast_slice(floats.get(offset..).unwrap_or_default()),
        };
        let arrays: Vec<_> = layout.fields().map(array).collect();
        let elements = Elements::Range { first: 0, count: (floats.len() / stride) as u32 };
        self.call(Call::Draw { mode, arrays: &arrays, elements });
        Ok(())
    }
}
