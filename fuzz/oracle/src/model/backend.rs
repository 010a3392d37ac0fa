//! The model as dlvm's backend: buffers, queries, and checks of the `Backend` contract.

use std::collections::BTreeMap;

use dlvm::gl::*;
use dlvm::{
    Attribute, Backend, BlockId, BufferDraw, BufferId, BufferWrite, Capabilities, Command, Draw,
    Geometry, GlError, Instance, Layout, Mode, Query, Slots,
};

use super::matrices::Matrix;
use super::primitives::Open;
use super::settings::group_of_switch;
use super::values::{Value, word};
use super::{ColorSource, Model};
use crate::Observer;

const GARBAGE: [f32; 4] = [0.0, 0.123, 0.456, 0.789];

/// Its vectors grow as they are written, since most of a buffer is never used.
struct Buffer {
    layout: Layout,
    max_vertices: usize,
    max_indices: usize,
    vertices: Vec<f32>,
    indices: Vec<u16>,
}

enum BlockCommand {
    Material(u32, u32, Vec<f32>),
    Other(Command<'static>),
}

#[derive(Default)]
pub(super) struct Buffers {
    blocks: BTreeMap<u32, Vec<BlockCommand>>,
    live: BTreeMap<u32, Buffer>,
    requests: u32,
}

fn write_at<T: Copy + Default>(all: &mut Vec<T>, at: usize, new: &[T], room: usize) {
    assert!(at + new.len() <= room, "a write goes past the end of its buffer");
    all.resize(all.len().max(at + new.len()), T::default());
    all[at..][..new.len()].copy_from_slice(new);
}

impl Model {
    pub(crate) fn live_buffers(&self) -> usize {
        self.buffers.live.len() + self.buffers.blocks.len()
    }

    /// A new name for a buffer or a block, unless this one is to be refused.
    fn grant(&mut self) -> Option<u32> {
        let id = self.buffers.requests;
        self.buffers.requests += 1;
        (self.setup.refused_buffers >> (id % 8) & 1 == 0).then_some(id)
    }

    fn forbid(&mut self, happens: bool, what: &str) {
        if happens && !self.is_reference {
            self.misuse.get_or_insert_with(|| what.to_owned());
        }
    }

    fn forbid_in_primitive(&mut self, method: &str) {
        if self.open.is_some() {
            self.forbid(true, &format!("{method} between glBegin and glEnd"));
        }
    }

    fn state(&self, pname: u32) -> Option<Vec<f64>> {
        let floats = |value: Value| value.map(|bits| f32::from_bits(bits).into()).into();
        let stored = || self.settings.named(pname).or(self.selectors.named(pname));
        Some(match pname {
            GL_MODELVIEW_MATRIX => self.top(0).0.map(f64::from).into(),
            GL_PROJECTION_MATRIX => self.top(1).0.map(f64::from).into(),
            GL_MODELVIEW_STACK_DEPTH => vec![self.stacks[0].len() as f64],
            GL_PROJECTION_STACK_DEPTH => vec![self.stacks[1].len() as f64],
            GL_ATTRIB_STACK_DEPTH => vec![self.attrib_stack.len() as f64],
            GL_CURRENT_COLOR => floats(self.attribute(Attribute::COLOR)),
            GL_CURRENT_NORMAL => floats(self.attribute(Attribute::NORMAL)),
            GL_TEXTURE_BINDING_2D => vec![self.bound_texture(GL_TEXTURE_2D).into()],
            GL_LINE_WIDTH | GL_POINT_SIZE => floats(stored()?),
            _ if group_of_switch(pname).is_some() => vec![self.is_enabled(pname).into()],
            GL_MATRIX_MODE | GL_ACTIVE_TEXTURE | GL_LIST_BASE | GL_SHADE_MODEL
            | GL_CURRENT_PROGRAM | GL_RENDER_MODE | GL_PROVOKING_VERTEX | GL_POLYGON_MODE
            | GL_FRONT_FACE | GL_CULL_FACE_MODE | GL_DEPTH_FUNC | GL_DEPTH_WRITEMASK => {
                stored()?.map(f64::from).into()
            }
            _ => return None,
        })
    }
}

impl Backend for Model {
    fn command(&mut self, command: Command<'_>) {
        use dlvm::Opcode::*;
        self.fuel -= 1;
        self.forbid(matches!(command.opcode(), CallList | CallLists), "a list call");
        let is_immediate = matches!(command.opcode(), Begin | End | Rectf)
            || matches!(command, Command::Attribute { attribute: dlvm::Attribute::POSITION, .. });
        self.forbid(is_immediate && !self.has_immediate_mode(), "immediate mode");
        let has_quads = matches!(
            command,
            Command::Begin { mode: GL_QUADS..=GL_POLYGON } | Command::Rectf { .. }
        );
        self.forbid(has_quads && !self.setup.capabilities.has_quads, "quads in immediate mode");
        if let Err(error) = self.execute(command) {
            self.error(error);
        }
    }

    fn draw(&mut self, draw: &Draw<'_>) {
        self.fuel -= draw.indices.len() as i64;
        self.forbid_in_primitive("a draw");
        self.forbid(draw.indices.is_empty(), "an empty draw");
        self.forbid(draw.indices.contains(&0xffff), "index 0xffff");
        let has_quads = matches!(draw.mode, Mode::Quads | Mode::QuadStrip | Mode::Polygon);
        self.forbid(has_quads && !self.setup.capabilities.has_quads, "quads");
        self.next_color_source = ColorSource::Current;
        if !self.can_draw() {
            return;
        }
        let (before, fields) = (self.current.clone(), draw.layout.fields());
        let vertices = draw.corners().map(|corner| {
            fields.clone().skip(1).for_each(|f| self.set_attribute(f.attribute, f.read(corner)));
            self.vertex(fields.clone().next().expect("a layout has a position").read(corner))
        });
        let has_color = draw.layout.has(Attribute::COLOR);
        let color = if has_color { ColorSource::Vertices } else { ColorSource::Current };
        let open = Open::new(draw.mode as u32, vertices.collect(), color);
        self.rasterize(open);
        self.current = before;
        // dlvm cannot put back a value that it was told to forget.
        if self.setup.scrambles && !self.is_reference && !self.has_forgotten {
            fields.skip(1).for_each(|field| self.set_attribute(field.attribute, GARBAGE));
        }
    }

    fn error(&mut self, error: GlError) {
        self.raise(error as u32);
    }

    fn capabilities(&self) -> Capabilities {
        self.setup.capabilities
    }

    fn query(&mut self, query: Query, values: &mut [f64; 16]) -> bool {
        self.forbid_in_primitive("a query");
        let answer = match query {
            // Without this one answer, dlvm could only guess which lists to call.
            Query::State(GL_LIST_BASE) => self.state(GL_LIST_BASE),
            _ if !self.setup.answers_queries => None,
            Query::State(pname) => self.state(pname),
            Query::Material(face, pname) => {
                Some(self.material(face, pname).map(|bits| f32::from_bits(bits).into()).into())
            }
        };
        answer.map(|answer| values[..answer.len()].copy_from_slice(&answer)).is_some()
    }

    fn program_counts_primitives(&self) -> bool {
        self.program_counts()
    }

    fn create_buffer(
        &mut self,
        layout: Layout,
        vertices: usize,
        indices: usize,
    ) -> Option<BufferId> {
        self.forbid_in_primitive("create_buffer");
        self.grant().map(|id| {
            let (max_vertices, max_indices) = (vertices, indices);
            let buffer =
                Buffer { layout, max_vertices, max_indices, vertices: vec![], indices: vec![] };
            self.buffers.live.insert(id, buffer);
            BufferId(id)
        })
    }

    fn write_buffer(&mut self, write: &BufferWrite<'_>) {
        self.forbid_in_primitive("write_buffer");
        let buffer = self.buffers.live.get_mut(&write.buffer.0).expect("a live buffer is written");
        let (stride, room) = (buffer.layout.stride(), buffer.max_vertices);
        write_at(&mut buffer.vertices, write.first_vertex * stride, write.vertices, room * stride);
        write_at(&mut buffer.indices, write.first_index, write.indices, buffer.max_indices);
    }

    fn draw_buffer(&mut self, draw: &BufferDraw<'_>) {
        let buffer = self.buffers.live.remove(&draw.buffer.0).expect("a live buffer is drawn");
        for range in draw.ranges {
            let indices = &buffer.indices[range.start as usize..range.end as usize];
            let (mode, layout, vertices) = (draw.mode, buffer.layout, &buffer.vertices);
            self.draw(&Draw { mode, layout, vertices, indices });
        }
        self.buffers.live.insert(draw.buffer.0, buffer);
    }

    fn draw_instances(&mut self, geometry: &Geometry<'_>, instances: &[Instance]) {
        self.forbid(!self.setup.capabilities.has_instancing, "instances");
        let (stack, current) = (self.stacks[0].clone(), self.current.clone());
        let layout = match geometry {
            Geometry::Memory(draw) => draw.layout,
            Geometry::Buffer(draw) => self.buffers.live[&draw.buffer.0].layout,
        };
        let uses_color = !layout.has(Attribute::COLOR);
        for instance in instances {
            self.stacks[0] = vec![Matrix(instance.modelview)];
            self.current = current.clone();
            if uses_color {
                self.set_attribute(Attribute::COLOR, instance.color);
            }
            match geometry {
                Geometry::Memory(draw) => self.draw(draw),
                Geometry::Buffer(draw) => self.draw_buffer(draw),
            }
        }
        self.stacks[0] = stack;
        if uses_color && self.setup.scrambles && !self.has_forgotten {
            self.set_attribute(Attribute::COLOR, GARBAGE);
        }
    }

    fn delete_buffer(&mut self, buffer: BufferId) {
        self.forbid_in_primitive("delete_buffer");
        self.buffers.live.remove(&buffer.0).expect("a live buffer is deleted");
    }

    fn create_block(&mut self, commands: &mut dyn Iterator<Item = Command<'_>>) -> Option<BlockId> {
        self.forbid_in_primitive("create_block");
        let id = self.grant().filter(|_| self.has_immediate_mode())?;
        let keep = |command| match command {
            Command::Materialfv { face, pname, params } => {
                BlockCommand::Material(face, pname, params.to_vec())
            }
            Command::Attribute { attribute, value } => {
                BlockCommand::Other(Command::Attribute { attribute, value })
            }
            Command::Begin { mode } => BlockCommand::Other(Command::Begin { mode }),
            Command::End {} => BlockCommand::Other(Command::End {}),
            _ => panic!("{command} is in a block"),
        };
        self.buffers.blocks.insert(id, commands.map(keep).collect());
        Some(BlockId(id))
    }

    fn run_block(&mut self, block: BlockId) {
        self.forbid_in_primitive("run_block");
        let commands = self.buffers.blocks.remove(&block.0).expect("a live block is run");
        for command in &commands {
            self.command(match *command {
                BlockCommand::Material(face, pname, ref params) => {
                    Command::Materialfv { face, pname, params }
                }
                BlockCommand::Other(command) => command,
            });
        }
        let scrambles = self.setup.scrambles;
        for command in commands.iter().filter(|_| scrambles) {
            match *command {
                BlockCommand::Material(face, pname, _) => {
                    _ = self.set_material(face, pname, &GARBAGE)
                }
                BlockCommand::Other(Command::Attribute { attribute, .. })
                    if attribute != Attribute::POSITION =>
                {
                    self.set_attribute(attribute, GARBAGE);
                }
                BlockCommand::Other(_) => {}
            }
        }
        self.buffers.blocks.insert(block.0, commands);
    }

    fn delete_block(&mut self, block: BlockId) {
        self.forbid_in_primitive("delete_block");
        self.buffers.blocks.remove(&block.0).expect("a live block is deleted");
    }
}

impl Observer for Model {
    fn read_back(&mut self) {
        let error = std::mem::replace(&mut self.error, GL_NO_ERROR);
        self.note("glGetError", word(error));
    }

    fn inspect(&mut self) {
        self.note_all_state();
    }

    fn note_answer(&mut self, answer: bool) {
        // Inside a primitive the answer is always no, and its place among the elements is open.
        if answer {
            self.note("glIsList", word(1));
        }
    }

    fn note_forgotten(&mut self, state: Slots) {
        self.has_forgotten |= state.intersects(Slots::ATTRIBUTES | dlvm::Slot::ATTRIB_STACK.into());
    }

    fn is_spent(&self) -> bool {
        self.fuel < 0 || (self.is_reference && self.is_unspecified)
    }
}
