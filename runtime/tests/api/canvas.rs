//! A backend that remembers which triangles it drew, and ways to write lists for it.

use std::collections::{HashMap, VecDeque};
use std::mem::take;

use dlvm::gl::*;
use dlvm::{
    Attribute, Backend, BlockId, BufferDraw, BufferId, BufferWrite, Command, Config, Context, Draw,
    GlError, Layout, Limits, Query, ShareGroup, Tier,
};

pub const TIERS: [Tier; 4] = [Tier::Plain, Tier::Vm, Tier::Jit, Tier::Auto];

pub type Gl = Context<Canvas>;

#[derive(Default)]
pub struct Canvas {
    /// For each triangle, its mark (see [`triangle`]) and its red.
    pub triangles: Vec<(u32, f32)>,
    /// The red of each corner of the last few triangles.
    pub reds: VecDeque<f32>,
    pub errors: Vec<GlError>,
    /// The commands other than those that make vertices.
    pub commands: Vec<String>,
    pub draws: usize,
    /// Those of the draws that were not from a buffer.
    pub memory_draws: usize,
    pub queries: usize,
    pub buffers: HashMap<u32, (Layout, Vec<f32>, Vec<u16>)>,
    pub buffer_requests: u32,
    pub refuses_buffers: bool,
    pub takes_blocks: bool,
    pub blocks_made: u32,
    /// The backend panics once, after this many more calls.
    pub calls_until_panic: Option<u32>,
    red: f32,
    corners: usize,
}

impl Canvas {
    fn tick(&mut self) {
        let left = self.calls_until_panic.take();
        self.calls_until_panic = left.map(|left| left.checked_sub(1).expect("the backend's panic"));
    }

    fn corner(&mut self, position: [f32; 4], red: f32) {
        self.corners += 1;
        self.reds.push_back(red);
        self.reds.drain(..self.reds.len().saturating_sub(12));
        if self.corners.is_multiple_of(3) {
            self.triangles.push(((position[2] * MARKS) as u32, red));
        }
    }

    fn corners(&mut self, draw: &Draw<'_>) {
        let read = |attribute, vertex| draw.layout.field(attribute).map(|field| field.read(vertex));
        for vertex in draw.corners() {
            let red = read(Attribute::COLOR, vertex).map_or(self.red, |color| color[0]);
            self.corner(read(Attribute::POSITION, vertex).unwrap(), red);
        }
    }
}

impl Backend for Canvas {
    fn command(&mut self, command: Command<'_>) {
        self.tick();
        match command {
            Command::Attribute { attribute: Attribute::POSITION, value } => {
                self.corner(value, self.red)
            }
            Command::Attribute { attribute: Attribute::COLOR, value } => self.red = value[0],
            Command::Begin { .. } | Command::End {} => {}
            _ => self.commands.push(command.to_string()),
        }
    }

    fn draw(&mut self, draw: &Draw<'_>) {
        self.tick();
        self.draws += 1;
        self.memory_draws += 1;
        self.corners(draw);
    }

    fn error(&mut self, error: GlError) {
        self.errors.push(error);
    }

    fn query(&mut self, _: Query, _: &mut [f64; 16]) -> bool {
        self.queries += 1;
        false
    }

    fn create_buffer(
        &mut self,
        layout: Layout,
        vertices: usize,
        indices: usize,
    ) -> Option<BufferId> {
        self.tick();
        self.buffer_requests += 1;
        (!self.refuses_buffers).then(|| {
            let storage = (layout, vec![0.0; vertices * layout.stride()], vec![0; indices]);
            self.buffers.insert(self.buffer_requests, storage);
            BufferId(self.buffer_requests)
        })
    }

    fn write_buffer(&mut self, write: &BufferWrite<'_>) {
        self.tick();
        let (layout, vertices, indices) = self.buffers.get_mut(&write.buffer.0).unwrap();
        let first_float = write.first_vertex * layout.stride();
        vertices[first_float..][..write.vertices.len()].copy_from_slice(write.vertices);
        indices[write.first_index..][..write.indices.len()].copy_from_slice(write.indices);
    }

    fn draw_buffer(&mut self, draw: &BufferDraw<'_>) {
        self.tick();
        self.draws += 1;
        let buffers = take(&mut self.buffers);
        let (layout, ref vertices, ref indices) = buffers[&draw.buffer.0];
        for range in draw.ranges {
            let indices = &indices[range.start as usize..range.end as usize];
            self.corners(&Draw { mode: draw.mode, layout, vertices, indices });
        }
        self.buffers = buffers;
    }

    fn delete_buffer(&mut self, buffer: BufferId) {
        self.buffers.remove(&buffer.0).unwrap();
    }

    fn create_block(&mut self, commands: &mut dyn Iterator<Item = Command<'_>>) -> Option<BlockId> {
        commands.for_each(drop);
        self.blocks_made += u32::from(self.takes_blocks);
        self.takes_blocks.then_some(BlockId(self.blocks_made))
    }
}

pub fn member(group: &ShareGroup, tier: Tier) -> Gl {
    Context::in_group(Canvas::default(), group, Config { tier, ..Config::default() })
}

pub fn limited(limits: Limits, tier: Tier) -> Gl {
    member(&ShareGroup::new(limits), tier)
}

pub fn context(tier: Tier) -> Gl {
    limited(Limits::default(), tier)
}

pub fn configured(config: Config) -> Gl {
    Context::in_group(Canvas::default(), &ShareGroup::default(), config)
}

/// Runs a test with a fresh context on each tier.
pub fn on_every_tier(limits: Limits, test: impl Fn(&mut Gl)) {
    for tier in TIERS {
        println!("on Tier::{tier:?}");
        test(&mut limited(limits, tier));
    }
}

/// A mark is kept in a triangle's depth, as a fraction of this.
pub const MARKS: f32 = (1 << 23) as f32;

pub fn vertices(gl: &mut Gl, mark: u32) {
    for [x, y] in [[0.0, 0.0], [0.5, 0.0], [0.0, 0.5]] {
        let value = [x, y, mark as f32 / MARKS, 1.0];
        gl.issue(Command::Attribute { attribute: Attribute::POSITION, value });
    }
}

pub fn triangle(gl: &mut Gl, mark: u32) {
    gl.issue(Command::Begin { mode: GL_TRIANGLES });
    vertices(gl, mark);
    gl.issue(Command::End {});
}

pub fn red(gl: &mut Gl, red: f32) {
    gl.issue(Command::Attribute { attribute: Attribute::COLOR, value: [red, 0.0, 0.0, 1.0] });
}

/// Runs `body` inside a push, moved sideways and in depth.
pub fn moved(gl: &mut Gl, [x, z]: [f32; 2], body: impl FnOnce(&mut Gl)) {
    gl.issue(Command::PushMatrix {});
    gl.issue(Command::Translatef { x, y: 0.0, z });
    body(gl);
    gl.issue(Command::PopMatrix {});
}

pub fn define(gl: &mut Gl, name: u32, body: impl FnOnce(&mut Gl)) {
    gl.new_list(name, GL_COMPILE);
    body(gl);
    gl.end_list();
}

/// Makes a list that draws one triangle.
pub fn define_mark(gl: &mut Gl, name: u32, mark: u32) {
    define(gl, name, |gl| triangle(gl, mark));
}

/// The marks that were drawn since the last time.
pub fn marks(gl: &mut Gl) -> Vec<u32> {
    gl.flush();
    gl.backend_mut().triangles.drain(..).map(|(mark, _)| mark).collect()
}

/// The marks that calling a list draws.
pub fn call(gl: &mut Gl, name: u32) -> Vec<u32> {
    gl.call_list(name);
    marks(gl)
}

/// The errors that were raised since the last time.
pub fn errors(gl: &mut Gl) -> Vec<GlError> {
    gl.flush();
    take(&mut gl.backend_mut().errors)
}
