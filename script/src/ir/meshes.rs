//! Meshes and primitives.

use dlvm::{Attribute, Layout, Mode, Primitive, Record};
use dlvm_compiler::ir::{Mesh, Part};
use dlvm_compiler::{Baked, Batch, Placement};

use super::IrReader;
use super::values::floats;
use crate::diagnostic::Result;
use crate::syntax::{Number, Value, attribute_named, read_layout};

impl IrReader<'_, '_> {
    fn mode(&mut self) -> Result<Mode> {
        let at = self.parser.cursor.next_location();
        let mode = match self.scope.get(self.parser.cursor.name()?, at)? {
            Value::Number(Number::Int(mode)) => Mode::from_gl(mode as u32),
            _ => None,
        };
        mode.ok_or_else(|| at.error("expected a primitive mode"))
    }

    /// Reads from `as` to the closing brace.
    pub(super) fn mesh(&mut self) -> Result<()> {
        let is_summary = |error: Box<crate::Diagnostic>| {
            error.with_help("a summary cannot be read; dump with --dump-data")
        };
        self.parser.cursor.expect_word("as").map_err(is_summary)?;
        let first = self.ir.parts.len() as u32;
        let mut mesh = Mesh {
            mode: self.mode()?,
            layout: Layout::POSITION,
            has_flat_color: self.parser.cursor.eat_word("flat"),
            vertices: 0,
            parts: first..first,
        };
        self.parser.cursor.expect(b'{')?;
        while !self.parser.cursor.eat(b'}') {
            let from_arrays = self.parser.cursor.eat_word("array");
            if !from_arrays {
                self.parser.cursor.expect_word("primitive")?;
            }
            let (part, layout, vertices) = self.primitive(from_arrays)?;
            mesh.layout = mesh.layout.union(part.baked.widen(layout));
            mesh.vertices += vertices;
            mesh.parts.end += 1;
            self.ir.parts.push(part);
        }
        self.ir.meshes.push(mesh);
        Ok(())
    }

    /// Reads and records a primitive after its keyword. Gives it as a part of a mesh, with its
    /// layout and the vertices that it adds.
    pub(super) fn primitive(&mut self, from_arrays: bool) -> Result<(Part, Layout, usize)> {
        let mode = self.mode()?;
        self.parser.cursor.expect(b'(')?;
        let layout = read_layout(&mut self.parser.cursor)?;
        self.parser.cursor.expect(b')')?;
        let mut elements = None;
        if self.parser.cursor.eat_word("elements") {
            let start = self.parser.integer::<u32>()? as usize;
            self.parser.cursor.expect_word("to")?;
            elements = Some(start..self.parser.integer::<u32>()? as usize);
        }
        let is_reversed = self.parser.cursor.eat_word("reversed");
        let placement = self.placement()?.map(Box::new);
        let baked = self.baked()?;
        let vertices = self.vertices(layout)?;
        let count = vertices.len() / layout.stride();
        let primitive =
            Primitive { mode, layout, count, vertices: &vertices, from_arrays, uncolored: 0 };
        let elements = elements.unwrap_or(0..primitive.elements());
        let added = Batch::vertices_for(&primitive, &elements);
        let part = Part { at: self.position, elements, baked, placement, is_reversed };
        self.add_record([Record::Primitive(primitive)].into_iter().collect());
        Ok((part, layout, added))
    }

    fn placement(&mut self) -> Result<Option<Placement>> {
        if !self.parser.cursor.eat_word("placed") {
            return Ok(None);
        }
        let mut columns = [[0.0; 3]; 4];
        for column in &mut columns {
            let at = self.parser.cursor.next_location();
            column.copy_from_slice(&floats(&self.arguments()?, [0.0; 4], at)?[..3]);
        }
        Ok(Some(Placement::from_columns(columns)))
    }

    fn baked(&mut self) -> Result<Baked> {
        let mut baked = Baked::default();
        while self.parser.cursor.eat_word("baked") {
            let at = self.parser.cursor.next_location();
            let place = match attribute_named(&mut self.parser.cursor)? {
                Attribute::NORMAL => &mut baked.normal,
                Attribute::COLOR => &mut baked.color,
                _ => return Err(at.error("only a normal or a colour can be baked")),
            };
            *place = Some(floats(&self.arguments()?, Attribute::DEFAULT, at)?);
        }
        Ok(baked)
    }

    fn vertices(&mut self, layout: Layout) -> Result<Vec<f32>> {
        let mut vertices = Vec::new();
        self.parser.cursor.expect(b'{')?;
        while !self.parser.cursor.eat(b'}') {
            for field in layout.fields() {
                let (at, arguments) = (self.parser.cursor.next_location(), self.arguments()?);
                if arguments.len() != field.size {
                    let (name, size) = (field.attribute.name(), field.size);
                    return Err(at.error(format!("the {name} must have {size} components")));
                }
                vertices.extend(&floats(&arguments, Attribute::DEFAULT, at)?[..field.size]);
            }
        }
        Ok(vertices)
    }
}
