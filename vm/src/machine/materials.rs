//! `glBegin` blocks that set materials between their vertices.
//!
//! The backend compiles them, which costs as much as many runs. Until that pays, a block with only
//! one kind of material is drawn with that as its colour, under `GL_COLOR_MATERIAL`.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use dlvm_compiler::gl::GL_COLOR_MATERIAL;
use dlvm_compiler::{
    Attribute, Bits, Command, MaterialRun, Meaning, Mode, Record, Recording, Records, Slot, Slots,
};

use super::Machine;
use crate::{Backend, BlockId};

/// A block that has run this often is compiled.
const UNCOMPILED_RUNS: u8 = 8;

pub(crate) struct MaterialBlock {
    records: Range<u32>,
    run: MaterialRun,
    runs: AtomicU8,
    /// `None` if the backend has refused.
    compiled: OnceLock<Option<Compiled>>,
}

struct Compiled {
    id: BlockId,
    /// The values that it leaves.
    finals: Box<[(Slot, Bits)]>,
}

impl Compiled {
    fn new(backend: &mut impl Backend, mut records: Records<'_>) -> Option<Compiled> {
        let (mut vertices, mut finals) = (None, [None; Slot::COUNT]);
        let mut note = |command: &Command<'_>| {
            if let Meaning::Set(slots, value) = command.meaning() {
                slots.into_iter().for_each(|slot| finals[slot.index()] = Some((slot, value)));
            }
        };
        // Each command is made where it is returned, since moving a new one stalls the processor.
        let mut commands = std::iter::from_fn(|| {
            loop {
                if let Some(command) = vertices.as_mut().and_then(Iterator::next) {
                    note(&command);
                    return Some(command);
                }
                if let Some((attribute, value)) = records.next_attribute() {
                    note(&Command::Attribute { attribute, value });
                    return Some(Command::Attribute { attribute, value });
                }
                if let Some((face, pname, params)) = records.next_material() {
                    note(&Command::Materialfv { face, pname, params });
                    return Some(Command::Materialfv { face, pname, params });
                }
                match records.next_primitive() {
                    Some(primitive) => vertices = Some(primitive.commands()),
                    None => return records.next_command(),
                }
            }
        });
        let id = backend.create_block(&mut commands)?;
        Some(Compiled { id, finals: finals.into_iter().flatten().collect() })
    }
}

impl MaterialBlock {
    pub fn find(recording: &Recording, records: Range<u32>) -> Option<MaterialBlock> {
        let run = MaterialRun::find(recording.records_in(records.clone()))
            .filter(|run| run.end == records.end)?;
        Some(MaterialBlock { records, run, runs: AtomicU8::new(0), compiled: OnceLock::new() })
    }

    fn records_of<'a>(&self, recording: &'a Recording) -> Records<'a> {
        recording.records_in(self.records.clone())
    }

    pub fn id(&self) -> Option<BlockId> {
        Some(self.compiled.get()?.as_ref()?.id)
    }
}

impl<B: Backend> Machine<B> {
    /// Has the backend compile a block, unless it has been asked already.
    pub(super) fn compile_materials(&mut self, recording: &Recording, block: &MaterialBlock) {
        block.compiled.get_or_init(|| {
            let compiled = Compiled::new(&mut self.backend, block.records_of(recording));
            compiled.inspect(|_| self.has_blocks = true)
        });
    }

    /// Runs a block, or returns false if the state needs its commands one by one.
    pub(super) fn run_materials(&mut self, recording: &Recording, block: &MaterialBlock) -> bool {
        if matches!(block.compiled.get(), Some(None)) {
            return false;
        }
        let own = block.run.varying;
        self.send_draws();
        self.send_state(Slots::ALL - own);
        // A material that follows the colour ignores `glMaterial`, but not in Mesa's lists.
        if own.intersects(self.tracked_materials()) {
            return false;
        }
        // A shader sees the materials from before `glBegin`, which have not been sent.
        let hazards = self.hazards();
        if hazards.may_use_shader || hazards.forbid_merging(Mode::Lines) {
            return false;
        }
        if block.compiled.get().is_none()
            && block.runs.fetch_add(1, Relaxed) < UNCOMPILED_RUNS
            && self.draw_as_colors(recording, block).is_some()
        {
            return true;
        }
        self.compile_materials(recording, block);
        let Some(Some(Compiled { id, finals })) = block.compiled.get() else { return false };
        self.use_flat_shading(false);
        self.draws += 1;
        self.backend.run_block(*id);
        // Setting these again covers a driver that loses what follows the last vertex.
        self.registers.unknown |= own;
        finals.iter().for_each(|&(slot, value)| self.registers.set(slot, value));
        true
    }

    /// Draws a block with its material in place of its colours, which lighting ignores.
    fn draw_as_colors(&mut self, recording: &Recording, block: &MaterialBlock) -> Option<()> {
        // A backend without blocks may well be without colour tracking.
        let (face, pname) = block.run.repeated_color.filter(|_| self.has_blocks)?;
        let is_plain = self.is(Slot::LIGHTING, 1) && self.is(Slot::COLOR_MATERIAL, 0);
        (is_plain && self.fills_polygons()).then_some(())?;
        let [old_face, old_mode, ..] = self.registers.value(Slot::COLOR_MATERIAL_MODE)?;
        let mut color: [f32; 4] = bytemuck::cast(self.learn(Slot::COLOR)?);
        let mut material = color;

        self.issue_any(&Command::ColorMaterial { face, mode: pname });
        self.issue_any(&Command::Enable { cap: GL_COLOR_MATERIAL });
        let (mut records, own) = (block.records_of(recording), block.run.varying);
        loop {
            if let Some((attribute, value)) = records.next_attribute() {
                self.assemble_uncolored(&Command::Attribute { attribute, value }, own, &mut color);
            } else if let Some((.., params)) = records.next_material() {
                material = params.first_chunk().copied().unwrap_or(material);
                self.assemble(Attribute::COLOR, material);
            } else {
                let mut assemble = |command| self.assemble_uncolored(&command, own, &mut color);
                match records.next() {
                    Some((_, Record::Primitive(primitive))) => {
                        primitive.commands().for_each(assemble)
                    }
                    Some((_, Record::Command(command))) => assemble(command),
                    None => break,
                }
            }
        }
        for command in [
            Command::Disable { cap: GL_COLOR_MATERIAL },
            Command::ColorMaterial { face: old_face, mode: old_mode },
            Command::Materialfv { face, pname, params: &material },
            Command::Attribute { attribute: Attribute::COLOR, value: color },
        ] {
            self.issue_any(&command);
        }
        Some(())
    }

    /// Gathers a command of a block, unless it is a colour, which goes to `color`.
    #[inline(always)]
    fn assemble_uncolored(&mut self, command: &Command<'_>, own: Slots, color: &mut [f32; 4]) {
        match *command {
            Command::Attribute { attribute: Attribute::COLOR, value } => *color = value,
            Command::Attribute { attribute, value } => self.assemble(attribute, value),
            Command::Begin { mode } => {
                self.open_assembly(mode, command);
                // As in a compiled block, all vertices have the attributes of the first.
                for attribute in Attribute::all().filter(|it| own.contains(it.slot())) {
                    let value = self.registers.wanted[attribute.slot().index()];
                    self.assemble(attribute, bytemuck::cast(value));
                }
            }
            _ => _ = self.assemble_inside(command),
        }
    }

    /// The materials that may be following the current colour.
    fn tracked_materials(&mut self) -> Slots {
        if self.is(Slot::COLOR_MATERIAL, 0) {
            return Slots::NONE;
        }
        let mode = self.registers.value(Slot::COLOR_MATERIAL_MODE);
        mode.and_then(|[face, pname, ..]| Slots::material_colors(face, pname))
            .unwrap_or(Slots::MATERIALS)
    }
}
