//! A model of GL, written from the specification. It uses none of dlvm's knowledge of state.
//!
//! It draws nothing. It keeps a list of events: each element with the state that it is drawn under,
//! and each other action with the state that it depends on.

mod backend;
mod current;
mod host;
mod matrices;
mod primitives;
mod settings;
mod values;

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use dlvm::entry_points::kinds::{Arg, Kind};
use dlvm::gl::*;
use dlvm::{Attribute, Command, GlError, Opcode, Slots};

pub use self::host::HostAction;
use self::matrices::{FIRST_TEXTURE_STACK, Matrix};
pub(crate) use self::primitives::{ColorSource, Element, Vertex};
use self::primitives::{Open, rhythm};
use self::settings::*;
use self::values::{Key, Value, Values, digest, word};
use crate::Setup;

/// No command takes this enumerant.
pub(crate) const BAD_ENUM: u32 = 0xbad0;
const TEXTURE_UNITS: u32 = 3;

/// Something that a program could see.
pub(crate) enum Event {
    Element(Element),
    /// An action, with the state that it depends on.
    Seen((&'static str, Value), Values),
}

impl Event {
    pub fn state(&self) -> &Values {
        match self {
            Event::Element(element) => &element.conditions.settings,
            Event::Seen(_, state) => state,
        }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Event::Element(Element { mode, corners, number, .. }) => {
                let mode = dlvm::entry_points::mode_name(*mode).unwrap_or_default();
                write!(f, "{mode} numbered {number:?} {:?}", &corners[..corners.len().min(6)])
            }
            Event::Seen((what, value), _) => write!(f, "{what} {:#x}", value[0]),
        }
    }
}

struct AttribFrame {
    mask: u32,
    saved: [Values; 3],
}

/// A GL context.
pub struct Model {
    setup: Setup,
    is_reference: bool,
    /// What every draw depends on, apart from the modelview matrix and the shade model.
    settings: Rc<Values>,
    /// Attributes and materials.
    current: Values,
    /// What draws do not depend on, and the shade model.
    selectors: Values,
    stacks: Vec<Vec<Matrix>>,
    attrib_stack: Vec<AttribFrame>,
    texture_targets: BTreeMap<u32, u32>,
    open: Option<Open>,
    next_color_source: ColorSource,
    error: u32,
    is_incomplete: bool,
    /// A `glBegin` has failed on the incomplete framebuffer, and its `glEnd` is still to come.
    is_in_refused_primitive: bool,
    /// dlvm cannot tell that no program is in use, since it does not follow these or see errors.
    has_used_programs: bool,
    /// dlvm may have lost track of the current attributes.
    has_forgotten: bool,
    buffers: backend::Buffers,

    events: Vec<Event>,
    /// The commands and vertices that may still be run.
    fuel: i64,
    /// The program has done something for which dlvm promises no exact result.
    is_unspecified: bool,
    misuse: Option<String>,
}

impl Model {
    fn new(setup: &Setup, is_reference: bool) -> Model {
        let stacks = FIRST_TEXTURE_STACK + TEXTURE_UNITS as usize;
        let mut model = Model {
            setup: *setup,
            is_reference,
            settings: Rc::default(),
            current: Values::default(),
            selectors: [(ACTIVE_TEXTURE, word(GL_TEXTURE0))].into_iter().collect(),
            stacks: vec![vec![Matrix::IDENTITY]; stacks],
            attrib_stack: Vec::new(),
            texture_targets: BTreeMap::new(),
            open: None,
            next_color_source: ColorSource::Current,
            error: GL_NO_ERROR,
            is_incomplete: false,
            is_in_refused_primitive: false,
            has_used_programs: false,
            has_forgotten: false,
            buffers: backend::Buffers::default(),
            events: Vec::new(),
            fuel: (setup.work_per_call / 8).max(1 << 14).cast_signed(),
            is_unspecified: false,
            misuse: None,
        };
        for command in INITIAL {
            assert_eq!(model.change_setting(command), Ok(true));
        }
        model.set(RENDER_MODE, word(GL_RENDER));
        model.set(PROVOKING_VERTEX, word(GL_LAST_VERTEX_CONVENTION));
        (0..stacks).for_each(|stack| model.publish_top(stack));
        model.reset_current();
        model
    }

    /// A context for the reference replayer. It takes everything, whatever its capabilities.
    pub fn reference(setup: &Setup) -> Model {
        Model::new(setup, true)
    }

    /// A context for dlvm, which is as awkward as the setup and the `Backend` contract allow.
    pub fn under_test(setup: &Setup) -> Model {
        Model::new(setup, false)
    }

    /// The same context with no limit on the commands that it runs.
    #[must_use]
    pub fn tireless(self) -> Model {
        Model { fuel: i64::MAX, ..self }
    }

    pub(crate) fn events(&self) -> &[Event] {
        &self.events
    }

    /// The first breach of the `Backend` contract.
    pub(crate) fn misuse(&self) -> Option<&str> {
        self.misuse.as_deref()
    }

    fn settings_mut(&mut self) -> &mut Values {
        Rc::make_mut(&mut self.settings)
    }

    fn set(&mut self, key: Key, value: Value) {
        self.settings_mut().set(key, value);
    }

    fn raise(&mut self, error: u32) {
        if self.error == GL_NO_ERROR {
            self.error = error;
        }
    }

    fn note(&mut self, what: &'static str, value: Value) {
        self.events.push(Event::Seen((what, value), Values::default()));
    }

    fn drawing_state(&self) -> Values {
        let mut state = (*self.settings).clone();
        state.extend(self.current.iter().chain(self.selectors.iter()));
        state.set(Key::new(GL_MODELVIEW_MATRIX, 0), digest(self.top(0).bits()));
        state
    }

    fn note_all_state(&mut self) {
        let mut state = self.drawing_state();
        for (index, stack) in self.stacks.iter().enumerate() {
            let matrices = digest(stack.iter().map(Matrix::bits).collect::<Vec<_>>());
            let key = Key::new(GL_CURRENT_MATRIX_STACK_DEPTH_ARB, 0).of(index as u32);
            state.set(key, [stack.len() as u32, matrices[0], matrices[1], 0]);
        }
        for (depth, AttribFrame { mask, saved }) in self.attrib_stack.iter().enumerate() {
            let entries = saved.iter().flat_map(Values::iter);
            let entries: Vec<_> = entries.filter(|(key, _)| key.groups & mask != 0).collect();
            state.set(Key::new(GL_ATTRIB_STACK_DEPTH, 0).of(depth as u32), digest((mask, entries)));
        }
        self.events.push(Event::Seen(("the state", word(0)), state));
    }

    /// The model knows no more of most commands' errors than that this enumerant is wrong.
    fn check_enums(&self, command: &Command<'_>) -> Result<(), GlError> {
        let mut args = command.opcode().params().iter().zip(command.args());
        valid_enum(!args.any(|(param, arg)| param.kind == Kind::Enum && arg == Arg::Uint(BAD_ENUM)))
    }

    /// Runs a command that the model has no state for, so that a new row of the table is covered.
    fn note_action(&mut self, command: &Command<'_>) -> Result<(), GlError> {
        use Opcode::*;
        self.check_enums(command)?;
        let only = |wanted: fn(Key) -> bool| {
            self.settings
                .iter()
                .chain(self.selectors.iter())
                .filter(|(key, _)| wanted(*key))
                .collect()
        };
        let (state, draws) = match command.opcode() {
            RasterPos4f | WindowPos3f | EvalCoord1f | EvalCoord2f | EvalPoint1 | EvalPoint2 => {
                (self.drawing_state(), false)
            }
            Bitmap | DrawPixels | CopyPixels | EvalMesh1 | EvalMesh2 => {
                (self.drawing_state(), true)
            }
            Clear | Accum => {
                let masks = [GL_COLOR_WRITEMASK, GL_DEPTH_WRITEMASK, GL_STENCIL_WRITEMASK];
                let limits = [GL_SCISSOR_TEST, GL_SCISSOR_BOX, GL_DITHER, GL_RENDER_MODE];
                let is_used = |key: Key| masks.contains(&key.name) || limits.contains(&key.name);
                (self.settings.iter().filter(|(key, _)| is_used(*key)).collect(), true)
            }
            _ => (
                only(|key| [BINDING.name, ACTIVE_TEXTURE.name, PROGRAM.name].contains(&key.name)),
                false,
            ),
        };
        if !draws || self.can_draw() {
            self.events.push(Event::Seen((command.opcode().name(), digest_of(command)), state));
        }
        Ok(())
    }

    fn can_draw(&mut self) -> bool {
        if self.is_incomplete {
            self.raise(GL_INVALID_FRAMEBUFFER_OPERATION);
        }
        !self.is_incomplete
    }

    fn push_attrib(&mut self, mask: u32) -> Result<(), GlError> {
        if self.attrib_stack.len() >= self.setup.capabilities.attrib_depth as usize {
            return Err(GlError::StackOverflow);
        }
        self.retracking(|model| {
            let saved = [(*model.settings).clone(), model.current.clone(), model.selectors.clone()];
            model.attrib_stack.push(AttribFrame { mask, saved });
        });
        Ok(())
    }

    fn pop_attrib(&mut self) -> Result<(), GlError> {
        let AttribFrame { mask, saved } = self.attrib_stack.pop().ok_or(GlError::StackUnderflow)?;
        // dlvm will not trust the outer pop to restore the attributes.
        let saves_current = |mask: u32| mask & GL_CURRENT_BIT != 0;
        self.has_forgotten |=
            !saves_current(mask) && self.attrib_stack.iter().any(|outer| saves_current(outer.mask));
        self.retracking(|model| {
            model.settings_mut().restore(&saved[0], mask);
            model.current.restore(&saved[1], mask);
            model.selectors.restore(&saved[2], mask);
        });
        self.unbind_deleted_textures();
        Ok(())
    }

    fn execute(&mut self, command: Command<'_>) -> Result<(), GlError> {
        if let Command::Host { effects, .. } = command {
            self.has_forgotten |= effects.writes.intersects(Slots::ATTRIBUTES);
            self.is_unspecified |= self.is_in_refused_primitive;
        }
        self.has_used_programs |= match command {
            Command::Enable { cap } => {
                matches!(cap, GL_VERTEX_PROGRAM_ARB | GL_FRAGMENT_PROGRAM_ARB)
            }
            Command::UseProgram { program } => program > LAST_PROGRAM,
            _ => false,
        };
        if self.open.is_some() {
            return self.execute_in_primitive(command);
        }
        let color = std::mem::replace(&mut self.next_color_source, ColorSource::Current);
        self.has_forgotten |= self.is_in_refused_primitive;
        match command {
            Command::Attribute { attribute: Attribute::POSITION, .. } => {}
            Command::Attribute { attribute, value } => self.set_attribute(attribute, value),
            Command::Materialfv { face, pname, params } => {
                self.set_material(face, pname, params)?
            }
            Command::ColorMaterial { face, mode } => self.set_color_material(face, mode)?,
            Command::PushAttrib { mask } => self.push_attrib(mask)?,
            Command::PopAttrib {} => self.pop_attrib()?,
            Command::Error { error } => return Err(error),
            Command::Host { id, data, .. } => self.act(HostAction::ALL[id as usize], data[0])?,
            Command::Begin { mode } => {
                valid_enum(mode <= GL_PATCHES)?;
                self.is_unspecified |= mode > GL_POLYGON && !self.has_immediate_mode();
                self.is_in_refused_primitive = !self.can_draw();
                self.is_unspecified |= self.is_in_refused_primitive && self.is_gathered(mode);
                let open = Open::new(mode, Vec::new(), color);
                self.open = (!self.is_in_refused_primitive).then_some(open);
            }
            Command::End {} => {
                self.is_in_refused_primitive = false;
                return Err(GlError::InvalidOperation);
            }
            Command::Rectf { x1, y1, x2, y2 } => {
                let corners = [[x1, y1], [x2, y1], [x2, y2], [x1, y2]];
                let vertices = corners.map(|[x, y]| self.vertex([x, y, 0.0, 1.0])).into();
                if self.can_draw() {
                    self.rasterize(Open::new(GL_QUADS, vertices, color));
                }
                self.next_color_source = color;
            }
            Command::BeginQuery { target, .. } | Command::EndQuery { target } => {
                self.note_action(&command)?;
                let is_open = matches!(command, Command::BeginQuery { .. });
                self.set(OPEN_QUERY.of(target), word(is_open.into()));
            }
            _ if self.transform(&command)? || self.change_setting(&command)? => {}
            _ => self.note_action(&command)?,
        }
        Ok(())
    }

    fn has_immediate_mode(&self) -> bool {
        self.setup.capabilities.has_immediate_mode
    }

    /// Whether dlvm has to turn such a `glBegin` into a draw.
    fn is_gathered(&self, mode: u32) -> bool {
        let is_quad = matches!(mode, GL_QUADS..=GL_POLYGON);
        !self.has_immediate_mode() || (is_quad && !self.setup.capabilities.has_quads)
    }

    fn execute_in_primitive(&mut self, command: Command<'_>) -> Result<(), GlError> {
        use Opcode::{EvalCoord1f, EvalCoord2f, EvalPoint1, EvalPoint2, Host};
        let is_gathered = self.open.as_ref().is_some_and(|open| self.is_gathered(open.mode));
        let Some(open) = &mut self.open else { return Ok(()) };
        let (count, (first, step)) = (open.vertices.len(), rhythm(open.mode));
        match command {
            Command::Attribute { attribute: Attribute::POSITION, value } => {
                let vertex = self.vertex(value);
                self.open.iter_mut().for_each(|open| open.vertices.push(vertex));
            }
            Command::Attribute { attribute, value } => {
                if attribute == Attribute::COLOR {
                    open.uncolored.get_or_insert(count);
                }
                open.must_be_smooth |= is_gathered && attribute == Attribute::SECONDARY_COLOR;
                // The vertices before this one need a value that dlvm no longer has.
                self.is_unspecified |= is_gathered && count > 0 && self.has_forgotten;
                self.set_attribute(attribute, value);
            }
            Command::Materialfv { face, pname, params } => {
                let is_between_elements = count == 0 || (first == step && count % step == 0);
                let restart_shows = open.has_colors() || self.counts_primitives();
                self.is_unspecified |= is_gathered && (!is_between_elements || restart_shows);
                self.set_material(face, pname, params)?;
            }
            Command::End {} => {
                if open.has_colors() {
                    self.next_color_source = ColorSource::Either;
                }
                self.open.take().into_iter().for_each(|open| self.rasterize(open));
            }
            Command::Error { error } => return Err(error),
            _ if matches!(
                command.opcode(),
                EvalCoord1f | EvalCoord2f | EvalPoint1 | EvalPoint2
            ) =>
            {
                self.is_unspecified |= is_gathered;
                self.note("an evaluated vertex's place", word(count as u32));
                self.note_action(&command)?;
            }
            _ => {
                self.is_unspecified |= is_gathered && command.opcode() == Host;
                self.has_forgotten |= self.setup.capabilities.draws_can_fail;
                return Err(GlError::InvalidOperation);
            }
        }
        Ok(())
    }
}
