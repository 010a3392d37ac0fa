//! Structured programs from arbitrary bytes, biased towards what the optimiser rewrites.
//!
//! Each program has a few [`Trait`]s and lacks the rest. Errors and hazards switch optimisations
//! off, so a mix of everything in every program would test little but the plain path.

mod arguments;
mod geometry;

use std::sync::LazyLock;

use arbitrary::Unstructured;
use dlvm::gl::*;
use dlvm::{Attribute, Capabilities, Command, GlError, Opcode, Quads, Slot, Slots, Tier};

use self::arguments::COLORS;
use crate::model::BAD_ENUM;
use crate::{Case, HostAction, Setup, Step};

const MAX_STEPS: usize = 3000;
const SEEDED_BYTES: std::ops::Range<usize> = 100..1200;
/// The last two are beyond the part of the table of names that is an array.
const NAMES: [u32; 7] = [1, 2, 3, 4, 5, 70_000, u32::MAX];

/// What a program will run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// The model, which takes anything.
    Model,
    /// The model, with primitives too large for one batch. These programs are slow.
    ModelWithOversizedPrimitives,
    /// A real driver, which has no host actions and need not repeat itself on odd numbers or quads.
    Driver,
}

#[derive(Clone, Copy)]
enum Trait {
    Culling,
    BadArguments,
    OddNumbers,
    HalfPrimitives,
    UnbalancedStacks,
    Recursion,
    Hazards,
    WholeTable,
    Host,
    Quads,
    Oversized,
}

struct Generator<'a> {
    input: Unstructured<'a>,
    traits: u32,
    setup: Setup,
    steps: Vec<Step>,
    /// The state commands that the program keeps coming back to.
    favourites: [Opcode; 4],
    /// The index in [`NAMES`] of the list that is being written.
    open: Option<usize>,
}

/// The commands for which dlvm has most to get wrong.
#[rustfmt::skip]
const STATE_COMMANDS: &[Opcode] = {
    use Opcode::*;
    &[
        Enable, Materialfv, ShadeModel, PolygonMode, BindTexture, ColorMaterial, MatrixMode,
        ActiveTexture, LineWidth, Lightfv, ListBase, DepthMask, DepthFunc, BlendFunc, ColorMask,
        FrontFace, CullFace, PointSize, LineStipple, AlphaFunc, PolygonOffset, TexParameteri,
        TexEnvi, TexGenfv, LightModeli, Fogf, ClipPlane, Clear, RasterPos4f, BlendFuncSeparate,
        StencilFunc, TexImage2D,
    ]
};

/// For each type of `glCallLists`: its size, and a row of offsets in it.
static OFFSETS: LazyLock<Vec<(u32, usize, Vec<u8>)>> = LazyLock::new(|| {
    let encode = |type_, size, bytes: fn(i32) -> [u8; 4]| {
        let offsets = [1, 2, 1, 1, 3, 0, 2, 2, 4, -1, 1, 5];
        (type_, size, offsets.into_iter().flat_map(|n| bytes(n)[..size].to_vec()).collect())
    };
    vec![
        encode(GL_UNSIGNED_BYTE, 1, i32::to_le_bytes),
        encode(GL_UNSIGNED_INT, 4, i32::to_le_bytes),
        encode(GL_BYTE, 1, i32::to_le_bytes),
        encode(GL_SHORT, 2, i32::to_le_bytes),
        encode(GL_UNSIGNED_SHORT, 2, i32::to_le_bytes),
        encode(GL_INT, 4, i32::to_le_bytes),
        encode(GL_FLOAT, 4, |n| (n as f32).to_le_bytes()),
        encode(GL_2_BYTES, 2, |n| (n << 16).to_be_bytes()),
        encode(GL_3_BYTES, 3, |n| (n << 8).to_be_bytes()),
        encode(GL_4_BYTES, 4, i32::to_be_bytes),
    ]
});

/// The program that these bytes stand for.
pub fn generate(bytes: &[u8], audience: Audience) -> Case {
    let mut generator = Generator {
        input: Unstructured::new(bytes),
        traits: 0,
        setup: Setup::default(),
        steps: Vec::new(),
        favourites: [Opcode::Enable; 4],
        open: None,
    };
    generator.choose_character(audience);
    while !generator.input.is_empty() && !generator.is_full() {
        generator.top_level();
    }
    generator.steps.extend(NAMES.map(|list| Step::Issue(Command::CallList { list })));
    Case { setup: generator.setup, steps: generator.steps }
}

/// The random input with this number.
pub fn seeded_bytes(seed: u64) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut bytes = vec![0; rng.usize(SEEDED_BYTES)];
    rng.fill(&mut bytes);
    bytes
}

/// The program with this number.
pub fn seeded(seed: u64, audience: Audience) -> Case {
    generate(&seeded_bytes(seed), audience)
}

impl Generator<'_> {
    /// A number below `limit`, from one byte if that is enough. It is 0 once the input has run out.
    fn below(&mut self, limit: usize) -> usize {
        self.input.choose_index(limit).unwrap_or(0)
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == odds - 1
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// Like `pick`, but favours the first choices.
    fn skewed<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.below(256).pow(2) * choices.len()) >> 16]
    }

    fn has(&self, wanted: Trait) -> bool {
        self.traits >> wanted as u32 & 1 != 0
    }

    fn sometimes(&mut self, wanted: Trait, odds: usize) -> bool {
        self.has(wanted) && self.one_in(odds)
    }

    fn is_full(&self) -> bool {
        self.steps.len() > MAX_STEPS + if self.has(Trait::Oversized) { 1 << 17 } else { 0 }
    }

    fn choose_character(&mut self, audience: Audience) {
        use Trait::*;
        let is_model = audience != Audience::Driver;
        let usual =
            [Culling, BadArguments, HalfPrimitives, UnbalancedStacks, Recursion, WholeTable];
        for chosen in
            usual.into_iter().chain([OddNumbers, Hazards, Host].into_iter().filter(|_| is_model))
        {
            self.traits |= u32::from(self.one_in(3)) << chosen as u32;
        }
        self.traits |= u32::from(is_model) << Quads as u32;
        self.traits |=
            u32::from(audience == Audience::ModelWithOversizedPrimitives) << Oversized as u32;
        self.favourites = std::array::from_fn(|_| self.skewed(STATE_COMMANDS));
        self.choose_setup();
    }

    fn choose_setup(&mut self) {
        let has_quads = !self.one_in(8);
        let capabilities = Capabilities {
            has_quads,
            has_immediate_mode: !self.one_in(8),
            quads: if self.one_in(4) { Quads::Keep } else { Quads::Split },
            rounds_interpolated_colors: self.one_in(2),
            draws_can_fail: self.one_in(2),
            modelview_depth: self.pick(&[32, 32, 3, 2]),
            projection_depth: self.pick(&[2, 4]),
            attrib_depth: self.pick(&[16, 16, 2, 1]),
            ..Capabilities::default()
        };
        let work_per_call = self.pick(&[1 << 17, 1 << 17, 1 << 15, 1 << 11]);
        self.setup = Setup {
            capabilities,
            refused_buffers: self.pick(&[0, 0, 0xff, 0xaa]),
            answers_queries: !self.one_in(4),
            scrambles: self.one_in(2),
            work_per_call: if self.has(Trait::Oversized) { 1 << 23 } else { work_per_call },
            native_tier: if self.one_in(2) { Tier::Auto } else { Tier::Jit },
            has_code_budget: !self.one_in(4),
            plain_calls: self.below(3) as u32,
        };
    }

    fn issue(&mut self, command: Command<'static>) {
        self.steps.push(Step::Issue(command));
    }

    fn command(&mut self, opcode: Opcode) {
        match opcode {
            Opcode::Attribute => self.attribute(),
            Opcode::Error => self.issue(Command::Error { error: GlError::InvalidValue }),
            Opcode::Host if self.has(Trait::Host) => {
                let command = self.pick(&HostAction::ALL).command(self.below(4) as u8);
                self.issue(command);
            }
            Opcode::CallList | Opcode::CallLists | Opcode::Host => self.call(),
            Opcode::Rectf if !self.has(Trait::Quads) => self.primitive(),
            Opcode::Enable if self.one_in(2) => self.command(Opcode::Disable),
            _ => {
                let command = self.row(opcode);
                self.issue(command);
            }
        }
    }

    fn top_level(&mut self) {
        match self.below(16) {
            0..=4 => self.definition(),
            5..=7 => self.call(),
            8..=10 => self.frames(),
            11..=13 => self.item(2),
            _ => self.unlistable(),
        }
    }

    fn definition(&mut self) {
        let index = self.skewed(&[0, 1, 2, 3, 4, 5, 6]);
        let mode = if self.one_in(6) { GL_COMPILE_AND_EXECUTE } else { GL_COMPILE };
        self.steps.push(Step::NewList(NAMES[index], mode));
        self.open = Some(index);
        let count = self.skewed(&[2, 1, 3, 4, 6, 10, 0]);
        self.items(count, 3);
        self.open = None;
        self.steps.push(Step::EndList);
    }

    /// The same calls over and over, so that lists get hot and guards keep failing.
    fn frames(&mut self) {
        let start = self.steps.len();
        for _ in 0..=self.below(3) {
            if self.one_in(2) {
                self.item(1);
            }
            self.call();
        }
        let times = self.skewed(&[1, 2, 7, 20]);
        self.repeat(start, times);
    }

    /// Repeats the steps from `start` on, with other colours if it so chooses.
    fn repeat(&mut self, start: usize, times: usize) {
        let (body, recolors) = (start..self.steps.len(), self.one_in(2));
        for round in 1..=times {
            if self.is_full() {
                return;
            }
            let first = self.steps.len();
            self.steps.extend_from_within(body.clone());
            for step in self.steps[first..].iter_mut().filter(|_| recolors) {
                match step {
                    Step::Issue(Command::Attribute { attribute: Attribute::COLOR, value }) => {
                        *value = COLORS[round % 3];
                    }
                    Step::Issue(Command::Materialfv { params: params @ [_, _, _, _], .. }) => {
                        *params = &COLORS[round % 3];
                    }
                    _ => {}
                }
            }
        }
    }

    fn call(&mut self) {
        let may_recurse = self.has(Trait::Recursion);
        let callees = self.open.filter(|_| !may_recurse).unwrap_or(NAMES.len());
        if self.one_in(6) && (self.open.is_none() || callees > 2) {
            let (type_, size, ref offsets) = OFFSETS[self.below(OFFSETS.len())];
            let (first, n) = (self.below(6), self.below(7));
            let (n, type_, lists) = (n as i32, type_, &offsets[first * size..][..n * size]);
            let wrong = self.sometimes(Trait::BadArguments, 8);
            let (n, type_) =
                if wrong { self.pick(&[(-1, type_), (n, BAD_ENUM)]) } else { (n, type_) };
            self.issue(Command::CallLists { n, type_, lists });
        } else if self.sometimes(Trait::BadArguments, 16) {
            self.issue(Command::CallList { list: 0 });
        } else if callees > 0 {
            let list = self.skewed(&NAMES[..callees]);
            self.issue(Command::CallList { list });
        }
    }

    fn unlistable(&mut self) {
        let name = self.skewed(&NAMES);
        let all = [Slots::ALL, Slots::MATRICES, Slots::COLOR, Slots::MATERIALS, Slots::MATRIX_MODE];
        let some = Slots::ALL & Slot::at(self.below(Slot::COUNT) as u32).into();
        let state = if self.one_in(4) { some } else { self.skewed(&all) };
        let step = match self.below(12) {
            0 => Step::Inspect,
            1 => Step::Flush(state),
            2 => Step::DeleteLists(name, self.pick(&[1, 2, 0, i32::MAX, -1])),
            3 => Step::IsList(name),
            4 if self.one_in(4) => Step::ReleaseBuffers,
            5 if self.has(Trait::BadArguments) => self.pick(&[
                Step::NewList(0, GL_COMPILE),
                Step::NewList(name, BAD_ENUM),
                Step::NewList(name, GL_COMPILE_AND_EXECUTE),
                Step::EndList,
            ]),
            6 => Step::Invalidate(state),
            7..=9 if self.has(Trait::Host) => {
                Step::Behind(self.pick(&HostAction::ALL), self.below(4) as u8)
            }
            _ => Step::ReadBack,
        };
        self.steps.push(step);
    }

    fn items(&mut self, count: usize, depth: usize) {
        for _ in 0..count {
            if !self.is_full() {
                self.item(depth);
            }
        }
    }

    fn state_change(&mut self) {
        let favourite = self.pick(&{ self.favourites });
        let opcode = self.pick(&[favourite, favourite, favourite, Opcode::Enable]);
        self.command(opcode);
    }

    /// Issues an earlier command again, for the passes to find redundant or not.
    fn echo(&mut self) {
        let is_setting = |step: &&Step| match step {
            Step::Issue(Command::Attribute { attribute, .. }) => *attribute != Attribute::POSITION,
            Step::Issue(command) => {
                !matches!(command.opcode(), Opcode::CallList | Opcode::CallLists)
                    && !matches!(command.opcode(), Opcode::Begin)
                    && !command.opcode().params().is_empty()
            }
            _ => false,
        };
        let back = self.below(6);
        let earlier = self.steps.iter().rev().filter(is_setting).nth(back).copied();
        self.steps.extend(earlier);
    }

    /// Anything that can go in a list. `depth` bounds how far groups of items nest.
    fn item(&mut self, depth: usize) {
        let inner = 1 + self.below(4);
        match self.below(40) {
            0..=5 => self.attribute(),
            6..=11 => self.state_change(),
            12 | 13 => self.echo(),
            14 | 15 => self.transform(),
            16..=18 => self.call(),
            19 => self.array_draw(),
            20 if self.has(Trait::Culling) => self.camera(),
            20 => self.command(Opcode::Rectf),
            21..=23 if depth > 0 => {
                let mask = self.attrib_mask();
                self.issue(Command::PushAttrib { mask });
                self.items(inner, depth - 1);
                self.issue(Command::PopAttrib {});
            }
            24 | 25 if depth > 0 => {
                self.issue(Command::PushMatrix {});
                if !self.one_in(3) {
                    self.transform();
                }
                self.items(inner - 1, depth - 1);
                self.issue(Command::PopMatrix {});
            }
            26 if depth > 0 => {
                let start = self.steps.len();
                self.items(inner, depth - 1);
                let times = self.skewed(&[1, 3, 6, 13]);
                self.repeat(start, times);
            }
            27..=30 => self.unusual_item(depth),
            _ => self.primitive(),
        }
    }

    fn unusual_item(&mut self, depth: usize) {
        use Opcode::*;
        let start = self.steps.len();
        match self.below(16) {
            0..=2 if self.has(Trait::WholeTable) => {
                let opcode = self.pick(Opcode::ALL);
                self.command(opcode);
            }
            3..=5 if self.has(Trait::HalfPrimitives) => match self.below(4) {
                0 => self.command(Begin),
                1 => self.vertices(3),
                _ => self.command(End),
            },
            6..=8 if self.has(Trait::UnbalancedStacks) => {
                let opcode = self.pick(&[PushMatrix, PushAttrib, PopMatrix, PopAttrib]);
                self.command(opcode);
                let times = self.skewed(&[0, 0, 1, 14, 15, 29, 30]);
                self.repeat(start, times);
            }
            9 | 10 if self.has(Trait::Host) => self.command(Host),
            11 | 12 if self.has(Trait::Hazards) => {
                let opcode = self.pick(&[UseProgram, UseProgram, BeginQuery, EndQuery]);
                self.command(opcode);
            }
            13 if depth > 0 && self.one_in(8) => self.long_run(),
            14 if depth > 0 => self.unlistable(),
            _ => self.state_change(),
        }
    }

    /// Too many transforms for the VM's log, or too many unlike ops for a function of their own.
    fn long_run(&mut self) {
        let mut rng = fastrand::Rng::with_seed(self.below(256) as u64);
        if rng.bool() {
            let shift = Command::Translatef { x: 0.01, y: 0.0, z: 0.0 };
            return self.steps.extend([Step::Issue(shift); 300]);
        }
        for _ in 0..100 {
            let cap = GL_LIGHT0 + rng.u32(..8);
            self.issue(if rng.bool() { Command::Enable { cap } } else { Command::Disable { cap } });
            self.steps.push(geometry::triangle());
        }
    }
}
