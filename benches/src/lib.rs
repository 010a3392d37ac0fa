//! Lists for the benchmarks, on a backend that only counts.

use std::ops::Range;

use dlvm::gl::*;
use dlvm::{Attribute, Command, Config, Context, Counter, ShareGroup, Tier};
use fastrand::Rng;

/// The context that every benchmark uses.
pub type Gl = Context<Counter>;

const SWITCHES: [u32; 6] =
    [GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_FOG, GL_ALPHA_TEST, GL_TEXTURE_2D];

/// A new context on one tier.
pub fn context(tier: Tier) -> Gl {
    let config = Config { tier, ..Config::default() };
    Context::in_group(Counter::default(), &ShareGroup::default(), config)
}

/// Defines a list as whatever `record` issues.
pub fn define(gl: &mut Gl, name: u32, record: impl FnOnce(&mut Gl)) {
    gl.new_list(name, GL_COMPILE);
    record(gl);
    gl.end_list();
}

/// Defines a list that calls others.
pub fn define_parent(gl: &mut Gl, name: u32, children: Range<u32>) {
    define(gl, name, |gl| children.for_each(|child| gl.call_list(child)));
}

fn attribute(gl: &mut Gl, attribute: Attribute, [x, y, z]: [f32; 3]) {
    gl.issue(Command::Attribute { attribute, value: [x, y, z, 1.0] });
}

/// Sets a random colour.
pub fn color(gl: &mut Gl, rng: &mut Rng) {
    attribute(gl, Attribute::COLOR, [rng.f32(), rng.f32(), rng.f32()]);
}

/// Draws a small triangle. The view ends at an `x` of 1.
pub fn triangle(gl: &mut Gl, x: f32) {
    gl.issue(Command::Begin { mode: GL_TRIANGLES });
    for corner in [[x, 0.0, 0.0], [x + 0.1, 0.0, 0.0], [x, 0.1, 0.0]] {
        attribute(gl, Attribute::POSITION, corner);
    }
    gl.issue(Command::End {});
}

/// Sets one piece of state, chosen at random, to the value that it always gets.
pub fn restate(gl: &mut Gl, rng: &mut Rng) {
    gl.issue(match rng.usize(..SWITCHES.len() + 4) {
        0 => Command::LineWidth { width: 2.0 },
        1 => Command::DepthFunc { func: GL_LEQUAL },
        2 => Command::BlendFunc { sfactor: GL_SRC_ALPHA, dfactor: GL_ONE },
        3 => Command::Materialfv { face: GL_FRONT, pname: GL_SPECULAR, params: &[1.0; 4] },
        switch => Command::Enable { cap: SWITCHES[switch - 4] },
    });
}

/// Defines a small object. Lists with the same `shape` differ only in their constants.
pub fn define_object(gl: &mut Gl, name: u32, shape: u64) {
    let (mut commands, mut constants) = (Rng::with_seed(shape), Rng::with_seed(name.into()));
    define(gl, name, |gl| {
        for _ in 0..commands.u32(1..=3) {
            (0..commands.u32(1..=4)).for_each(|_| restate(gl, &mut commands));
            color(gl, &mut constants);
            triangle(gl, constants.f32() / 2.0);
        }
    });
}
