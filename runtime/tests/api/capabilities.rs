//! What a backend gets for declaring what it has and lacks.

use dlvm::gl::*;
use dlvm::{
    Attribute, Backend, Capabilities, Command, Config, Context, Draw, Geometry, GlError, Instance,
    Query, ShareGroup, Tier,
};

/// Follows translations along x, and keeps a line for each draw and primitive.
#[derive(Default)]
struct Ruler {
    capabilities: Capabilities,
    x: f32,
    pushed: Vec<f32>,
    lines: Vec<String>,
}

impl Backend for Ruler {
    fn command(&mut self, command: Command<'_>) {
        match command {
            Command::Translatef { x, .. } => self.x += x,
            Command::PushMatrix {} => self.pushed.push(self.x),
            Command::PopMatrix {} => self.x = self.pushed.pop().unwrap(),
            Command::Begin { .. } | Command::Rectf { .. } => self.lines.push(command.to_string()),
            _ => {}
        }
    }

    fn draw(&mut self, draw: &Draw<'_>) {
        self.lines.push(format!("{} {:?} at {}", draw.indices.len(), draw.mode, self.x));
    }

    fn draw_instances(&mut self, geometry: &Geometry<'_>, instances: &[Instance]) {
        let Geometry::Memory(draw) = geometry else { panic!("the backend has no buffers") };
        let places: Vec<_> =
            instances.iter().map(|one| (one.modelview[12], one.color[0])).collect();
        self.lines.push(format!("{} {:?} at {places:?}", draw.indices.len(), draw.mode));
    }

    fn error(&mut self, error: GlError) {
        panic!("{error:?}");
    }

    fn capabilities(&self) -> Capabilities {
        self.capabilities
    }

    fn query(&mut self, query: Query, values: &mut [f64; 16]) -> bool {
        values[12] = self.x.into();
        query == Query::State(GL_MODELVIEW_MATRIX)
    }
}

fn context(capabilities: Capabilities, tier: Tier) -> Context<Ruler> {
    let ruler = Ruler { capabilities, ..Ruler::default() };
    Context::in_group(ruler, &ShareGroup::default(), Config { tier, ..Config::default() })
}

fn square(gl: &mut Context<Ruler>, mode: u32) {
    gl.issue(Command::Begin { mode });
    for [x, y] in [[0.0, 0.0], [0.5, 0.0], [0.5, 0.5], [0.0, 0.5]] {
        gl.issue(Command::Attribute { attribute: Attribute::POSITION, value: [x, y, 0.0, 1.0] });
    }
    gl.issue(Command::End {});
}

#[test]
fn repeated_calls_of_one_mesh_arrive_as_one_instanced_draw() {
    for tier in [Tier::Vm, Tier::Jit] {
        let mut gl =
            context(Capabilities { has_instancing: true, ..Capabilities::default() }, tier);
        gl.new_list(1, GL_COMPILE);
        square(&mut gl, GL_QUADS);
        gl.end_list();
        gl.new_list(2, GL_COMPILE);
        for (x, red) in [(0.5, 0.0), (-0.5, 0.25), (0.125, 0.25)] {
            gl.issue(Command::Attribute {
                attribute: Attribute::COLOR,
                value: [red, 0.0, 0.0, 1.0],
            });
            gl.issue(Command::PushMatrix {});
            gl.issue(Command::Translatef { x, y: 0.0, z: 0.0 });
            gl.call_list(1);
            gl.issue(Command::PopMatrix {});
        }
        gl.end_list();
        for _ in 0..10 {
            gl.call_list(2);
            gl.flush();
        }
        let frame = "6 Triangles at [(0.5, 0.0), (-0.5, 0.25), (0.125, 0.25)]";
        assert_eq!(gl.backend().lines, [frame; 10]);
        assert_eq!((gl.backend().x, gl.backend().pushed.len()), (0.0, 0));
    }
}

#[test]
fn a_backend_without_quads_keeps_the_rest_of_its_immediate_mode() {
    let mut gl = context(Capabilities { has_quads: false, ..Capabilities::default() }, Tier::Auto);
    square(&mut gl, GL_QUADS);
    square(&mut gl, GL_TRIANGLE_FAN);
    gl.issue(Command::Rectf { x1: 0.0, y1: 0.0, x2: 1.0, y2: 1.0 });
    gl.flush();
    let expected = ["6 Triangles at 0", "glBegin(GL_TRIANGLE_FAN)", "6 Triangles at 0"];
    assert_eq!(gl.backend().lines, expected);
}
