//! What goes into a list.

use dlvm::gl::*;
use dlvm::{Attribute, Command, Opcode};

use super::arguments::COLORS;
use super::themes::THEMES;
use super::{Generator, NAMES, Trait, geometry};
use crate::Step;

/// The choices that [`Generator::item`] has.
pub(super) const ITEM_CHOICES: usize = 40;

impl Generator<'_> {
    pub(super) fn items(&mut self, count: usize, depth: usize) {
        for _ in 0..count {
            if !self.is_full() {
                self.item(depth);
            }
        }
    }

    /// Two commands that are likely to give one piece of state different values.
    pub(super) fn rival_commands(&mut self) {
        self.themed_command();
        let Some(&Step::Issue(first)) = self.steps.last() else { return };
        let rival = match first {
            Command::Enable { cap } => Command::Disable { cap },
            Command::Disable { cap } => Command::Enable { cap },
            _ => {
                let mut args = first.args();
                args.pop();
                let other = self.row(first.opcode());
                args.extend(other.args().pop().filter(|_| other.extents() == first.extents()));
                Command::from_args(first.opcode(), &args).unwrap_or(first)
            }
        };
        self.issue(rival);
    }

    /// A command and its repeat, around something that may or may not have undone it.
    fn sandwich(&mut self, depth: usize) {
        let start = self.steps.len();
        self.state_change();
        let repeat = start..self.steps.len();
        match self.below(4) {
            0 => self.call(),
            1 => self.transform(),
            2 => self.state_change(),
            _ => self.item(depth),
        }
        self.steps.extend_from_within(repeat);
        self.primitive();
    }

    fn themed_command(&mut self) {
        let opcode = if self.one_in(3) { Opcode::Enable } else { self.pick(self.theme.commands) };
        self.command(opcode);
    }

    pub(super) fn state_change(&mut self) {
        match self.below(8) {
            0..=5 => {
                let choice = self.below(self.palette.len());
                self.steps.push(self.palette[choice]);
            }
            6 => self.themed_command(),
            _ => {
                let commands = self.pick(&THEMES).commands;
                let opcode = self.pick(commands);
                self.command(opcode);
            }
        }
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
    pub(super) fn item(&mut self, depth: usize) {
        let inner = 1 + self.below(4);
        let is_habit = self.one_in(3);
        let choice = if is_habit { self.pick(&{ self.habits }) } else { self.below(ITEM_CHOICES) };
        match choice {
            0..=3 => self.attribute(),
            4..=11 => self.state_change(),
            12 | 13 => self.echo(),
            14 | 15 => self.transform(),
            16 | 17 if self.setup.relaxed && depth > 0 => self.moved_call(depth - 1),
            16..=18 => self.call(),
            19 => self.array_draw(),
            20 if self.has(Trait::Culling) => self.camera(),
            20 => self.command(Opcode::Rectf),
            21..=23 if depth > 0 => {
                let mask = self.attrib_mask();
                self.issue(Command::PushAttrib { mask });
                if self.one_in(2) {
                    self.items(inner, depth - 1);
                } else {
                    self.attribute();
                    (0..inner).for_each(|_| self.state_change());
                    self.primitive();
                }
                self.issue(Command::PopAttrib {});
            }
            24 | 25 if depth > 0 => {
                self.issue(Command::PushMatrix {});
                if !self.one_in(3) {
                    self.transform();
                }
                self.items(inner - 1, depth - 1);
                if self.one_in(2) {
                    self.primitive();
                }
                self.issue(Command::PopMatrix {});
            }
            26 if depth > 0 => {
                let start = self.steps.len();
                self.items(inner, depth - 1);
                let times = self.skewed(&[1, 3, 6, 13]);
                self.repeat(start, times);
            }
            27..=30 => self.unusual_item(depth),
            31 | 32 if self.has(Trait::Culling) => self.out_and_back(),
            33 => self.material_run(),
            39 if self.one_in(2) => self.crowd(),
            37 | 38 if depth > 0 => self.sandwich(depth - 1),
            34..=36 if self.has(Trait::Culling) => self.group(2),
            _ => self.primitive(),
        }
    }

    /// A call under transforms that the relaxed mode may bake, after whatever may have sent them.
    fn moved_call(&mut self, depth: usize) {
        self.issue(Command::PushMatrix {});
        self.transform();
        let count = self.below(3);
        self.items(count, depth);
        if depth > 0 && self.one_in(2) {
            self.moved_call(depth - 1);
        }
        self.call();
        self.issue(Command::PopMatrix {});
    }

    /// A push/pop pair of nothing but state, transforms and draws, which can be culled as a whole.
    fn group(&mut self, depth: usize) {
        self.issue(Command::PushMatrix {});
        self.transform();
        for _ in 0..self.below(3) {
            match self.below(5) {
                0 | 1 => self.state_change(),
                2 => self.attribute(),
                _ if depth > 0 => self.group(depth - 1),
                _ => self.transform(),
            }
        }
        self.primitive();
        self.issue(Command::PopMatrix {});
    }

    /// One list in many places, which makes instances, streams that come back, or lone draws.
    fn crowd(&mut self) {
        let (start, is_grouped) = (self.steps.len(), self.one_in(2));
        if self.one_in(2) {
            self.issue(Command::Attribute { attribute: Attribute::COLOR, value: COLORS[0] });
        }
        self.steps.extend(is_grouped.then_some(Step::Issue(Command::PushMatrix {})));
        self.transform();
        self.call();
        self.steps.extend(is_grouped.then_some(Step::Issue(Command::PopMatrix {})));
        let times = self.pick(&[2, 6]);
        self.repeat(start, times);
    }

    /// The same geometry under a transform and without it.
    fn out_and_back(&mut self) {
        self.issue(Command::PushMatrix {});
        self.transform();
        let start = self.steps.len();
        if self.one_in(2) {
            self.call()
        } else {
            self.primitive()
        }
        self.issue(Command::PopMatrix {});
        self.steps.extend_from_within(start..self.steps.len() - 1);
    }

    /// Primitives in alternate windings.
    pub(super) fn both_sides(&mut self) {
        for mode in [GL_CW, GL_CCW, GL_CW] {
            self.issue(Command::FrontFace { mode });
            self.primitive();
        }
    }

    /// Triangles that set materials between their vertices.
    fn material_run(&mut self) {
        let start = self.steps.len();
        self.issue(Command::Begin { mode: GL_TRIANGLES });
        self.command(Opcode::Materialfv);
        self.vertices(3);
        self.repeat(start + 1, 1);
        self.issue(Command::End {});
    }

    /// A list of those that is recorded anew for each call, so that compiling it never pays.
    pub(super) fn rebuilt_materials(&mut self) {
        self.issue(Command::Enable { cap: GL_LIGHTING });
        for _ in 0..3 {
            self.steps.push(Step::NewList(NAMES[0], GL_COMPILE));
            self.open = Some(0);
            self.item(0);
            self.material_run();
            self.open = None;
            self.steps.extend([Step::EndList, Step::Issue(Command::CallList { list: NAMES[0] })]);
            self.item(0);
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
