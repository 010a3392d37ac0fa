//! Structured programs from arbitrary bytes, biased towards what the optimiser rewrites.
//!
//! Each program has a few [`Trait`]s and lacks the rest. Errors and hazards switch optimisations
//! off, so a mix of everything in every program would test little but the plain path.

mod arguments;
mod geometry;
mod items;
mod themes;

use std::sync::LazyLock;

use arbitrary::Unstructured;
use dlvm::gl::*;
use dlvm::{Attribute, Capabilities, Command, GlError, Opcode, Quads, Slot, Slots, Tier};

use self::arguments::COLORS;
pub use self::arguments::SWITCHES;
use self::items::ITEM_CHOICES;
use self::themes::{THEMES, Theme};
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
    /// Mesa 22.3 fails to restore what changed inside an inner push of other groups.
    MixedGroups,
    /// After an empty array draw, Mesa 22.3 may draw with an earlier current colour.
    EmptyDraws,
    Relaxable,
    Oversized,
}

struct Generator<'a> {
    input: Unstructured<'a>,
    traits: u32,
    setup: Setup,
    steps: Vec<Step>,
    theme: &'static Theme,
    /// The commands that the program keeps coming back to, arguments and all.
    palette: Vec<Step>,
    /// The kinds of item that it has most of.
    habits: [usize; 5],
    habitual_action: HostAction,
    /// The index in [`NAMES`] of the list that is being written.
    open: Option<usize>,
}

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
        theme: THEMES[0],
        palette: Vec::new(),
        habits: [0; 5],
        habitual_action: HostAction::Mark,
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
        self.traits |= u32::from(self.one_in(4)) << Culling as u32;
        for chosen in [Quads, MixedGroups, EmptyDraws, Relaxable] {
            self.traits |= u32::from(is_model) << chosen as u32;
        }
        self.traits |=
            u32::from(audience == Audience::ModelWithOversizedPrimitives) << Oversized as u32;
        self.choose_setup();
        self.theme = self.pick(&THEMES);
        self.habits = std::array::from_fn(|_| self.below(ITEM_CHOICES));
        self.habitual_action = self.pick(&HostAction::ALL);
        (0..4).for_each(|_| self.rival_commands());
        self.palette = std::mem::take(&mut self.steps);
        if self.has(Culling) {
            self.earn_culling();
        }
    }

    fn choose_setup(&mut self) {
        let has_quads = !self.one_in(8);
        let capabilities = Capabilities {
            has_quads,
            has_immediate_mode: !self.one_in(8),
            has_instancing: self.one_in(3),
            quads: self.pick(&[Quads::Split, Quads::Split, Quads::SplitSwapped, Quads::Keep]),
            rounds_interpolated_colors: self.one_in(2),
            prefers_strips: self.one_in(2),
            draws_can_fail: self.one_in(2),
            modelview_depth: self.pick(&[32, 32, 3, 2]),
            projection_depth: self.pick(&[2, 4]),
            attrib_depth: self.pick(&[16, 16, 2, 1]),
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
            // No tolerance holds where huge numbers cancel.
            relaxed: self.sometimes(Trait::Relaxable, 3) && !self.has(Trait::OddNumbers),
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
                let (action, value) = self.host_action();
                self.issue(action.command(value));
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

    fn host_action(&mut self) -> (HostAction, u8) {
        let action =
            if self.one_in(3) { self.pick(&HostAction::ALL) } else { self.habitual_action };
        (action, self.pick(&[1, 0, 1, 2, 3]))
    }

    fn top_level(&mut self) {
        match self.below(16) {
            0..=4 => self.definition(),
            5..=7 => self.call(),
            8..=10 => self.frames(),
            13 if self.one_in(4) => self.rebuilt_materials(),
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
        if self.one_in(6) {
            self.state_change();
        } else if self.setup.relaxed && self.one_in(3) {
            self.primitive();
        } else if self.setup.relaxed && self.one_in(4) {
            self.both_sides();
            self.items(count / 2, 3);
        } else {
            self.items(count, 3);
        }
        self.open = None;
        self.steps.push(Step::EndList);
    }

    /// The same calls over and over, so that lists get hot and guards keep failing.
    fn frames(&mut self) {
        let start = self.steps.len();
        for _ in 0..=self.below(3) {
            match self.below(6) {
                0..=2 => self.item(1),
                3 => self.unlistable(),
                4 if self.one_in(2) => self.disturbance(),
                _ => {}
            }
            self.call();
        }
        let times = self.skewed(&[1, 2, 7, 20]);
        self.repeat(start, times);
    }

    /// Changes what the next call finds: state that dlvm has to ask for, or nowhere to draw.
    fn disturbance(&mut self) {
        if !self.has(Trait::Host) {
            self.state_change();
            return self.steps.push(Step::Invalidate(Slots::ALL));
        }
        if self.one_in(2) {
            let action = self.pick(&[HostAction::Color, HostAction::Anything]);
            let value = self.below(4) as u8;
            return self.steps.push(Step::Behind(action, value));
        }
        let list = self.pick(&[geometry::OFF_SCREEN_LIST, NAMES[0]]);
        self.steps.extend([
            Step::ReadBack,
            Step::Behind(HostAction::Framebuffer, 1),
            Step::Issue(Command::CallList { list }),
            Step::Behind(HostAction::Framebuffer, 0),
            Step::ReadBack,
        ]);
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
        let step = match self.below(16) {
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
            6 | 7 => Step::Invalidate(state),
            8..=12 if self.has(Trait::Host) => {
                let (action, value) = self.host_action();
                Step::Behind(action, value)
            }
            _ => Step::ReadBack,
        };
        self.steps.push(step);
    }
}
