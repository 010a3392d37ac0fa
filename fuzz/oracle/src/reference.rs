//! Display lists as the specification words them: stored commands, issued again one by one.

use std::collections::BTreeMap;
use std::rc::Rc;

use bytemuck::pod_read_unaligned as read;
use dlvm::gl::*;
use dlvm::{Array, Attribute, Command, Draw, Elements, GlError, Layout, Mode, Query, Slots};

use crate::{Engine, Observer, Step};

const MAX_NESTING: u32 = 64;

#[derive(Default)]
struct List {
    steps: Vec<Step>,
    cost: u64,
}

/// A replayer that shares no code with dlvm's recorder, optimiser or VM.
pub struct Reference<B> {
    /// The backend.
    pub backend: B,
    lists: BTreeMap<u32, Rc<List>>,
    /// The name, mode and steps of the open list.
    open: Option<(u32, u32, Vec<Step>)>,
    /// The list base as it was at the open `glBegin`, if there is one.
    in_primitive: Option<u32>,
    work_per_call: u64,
    /// `None` once the top-level call has run out.
    work_left: Option<u64>,
    costs: std::vec::IntoIter<u64>,
}

/// The numbers of the elements that a draw uses.
pub(crate) fn element_numbers(elements: Elements<'_>) -> Vec<u32> {
    match elements {
        Elements::Range { first, count } => (first..first + count).collect(),
        Elements::Indices(indices) => indices.to_vec(),
    }
}

/// An element of an array of floats, shorts or normalised bytes with an explicit stride.
pub(crate) fn array_value(array: &Array<'_>, number: u32) -> [f32; 4] {
    let element = &array.data[number as usize * array.format.stride..];
    std::array::from_fn(|i| match array.format.type_ {
        _ if i >= array.format.size => [0.0, 0.0, 0.0, 1.0][i],
        GL_UNSIGNED_BYTE => f32::from(element[i]) / 255.0,
        GL_SHORT => read::<i16>(&element[2 * i..][..2]).into(),
        _ => read(&element[4 * i..][..4]),
    })
}

fn list_offsets(n: i32, type_: u32, bytes: &[u8]) -> Result<Vec<u32>, GlError> {
    let (size, decode): (usize, fn(&[u8]) -> u32) = match type_ {
        GL_BYTE => (1, |name| read::<i8>(name) as u32),
        GL_UNSIGNED_BYTE => (1, |name| name[0].into()),
        GL_SHORT => (2, |name| read::<i16>(name) as u32),
        GL_UNSIGNED_SHORT => (2, |name| read::<u16>(name).into()),
        GL_INT | GL_UNSIGNED_INT => (4, read),
        GL_FLOAT => (4, |name| read::<f32>(name) as i32 as u32),
        GL_2_BYTES => (2, |name| u32::from_be_bytes([0, 0, name[0], name[1]])),
        GL_3_BYTES => (3, |name| u32::from_be_bytes([0, name[0], name[1], name[2]])),
        GL_4_BYTES => (4, |name| u32::from_be_bytes(read(name))),
        _ => return Err(GlError::InvalidEnum),
    };
    let n = usize::try_from(n).map_err(|_| GlError::InvalidValue)?;
    Ok(bytes.chunks(size).take(n).map(decode).collect())
}

fn runs_at_once(step: &Step) -> bool {
    use Command::*;
    let Step::Issue(
        TexImage1D { target, .. }
        | TexImage2D { target, .. }
        | TexImage3D { target, .. }
        | CompressedTexImage1D { target, .. }
        | CompressedTexImage2D { target, .. }
        | CompressedTexImage3D { target, .. },
    ) = *step
    else {
        return false;
    };
    name_of(target).is_some_and(|name| name.starts_with("GL_PROXY_"))
}

impl<B: Observer> Reference<B> {
    /// `costs` has, for each `glEndList` to come, what a call of its list takes of `work_per_call`.
    pub fn new(backend: B, work_per_call: u64, costs: Vec<u64>) -> Reference<B> {
        Reference {
            backend,
            lists: BTreeMap::new(),
            open: None,
            in_primitive: None,
            work_per_call,
            work_left: None,
            costs: costs.into_iter(),
        }
    }

    fn record_or_execute(&mut self, step: Step) {
        if let Some((_, mode, steps)) = self.open.as_mut().filter(|_| !runs_at_once(&step)) {
            steps.push(step);
            if *mode == GL_COMPILE {
                return;
            }
        }
        self.work_left = Some(self.work_per_call);
        self.execute(step, 0);
        if self.work_left.is_none() {
            self.backend.error(GlError::OutOfMemory);
        }
    }

    fn execute(&mut self, step: Step, depth: u32) {
        match step {
            Step::Issue(Command::CallList { list: 0 }) => self.backend.error(GlError::InvalidValue),
            Step::Issue(Command::CallList { list }) => self.call(list, depth),
            Step::Issue(Command::CallLists { n, type_, lists }) => {
                let base = self.list_base();
                match list_offsets(n, type_, lists) {
                    Ok(all) => all.iter().for_each(|n| self.call(base.wrapping_add(*n), depth)),
                    Err(error) => self.backend.error(error),
                }
            }
            Step::Issue(command) => {
                match command {
                    Command::Begin { mode: ..=GL_PATCHES } => {
                        self.in_primitive = Some(self.list_base());
                    }
                    Command::End {} => self.in_primitive = None,
                    _ => {}
                }
                self.backend.command(command);
            }
            Step::DrawArrays(mode, arrays, elements) => self.draw(mode, arrays, elements),
            _ => unreachable!("{step} is never stored"),
        }
    }

    fn call(&mut self, name: u32, depth: u32) {
        let Some(list) = self.lists.get(&name).cloned() else { return };
        let is_too_deep = depth >= MAX_NESTING;
        let cost = if is_too_deep {
            dlvm::Limits::work_of_refused_call(list.cost as u32).into()
        } else {
            list.cost
        };
        self.work_left = self.work_left.and_then(|left| left.checked_sub(cost));
        for &step in &list.steps {
            if is_too_deep || self.work_left.is_none() {
                return;
            }
            self.execute(step, depth + 1);
        }
    }

    fn list_base(&mut self) -> u32 {
        self.in_primitive.unwrap_or_else(|| {
            let mut values = [0.0; 16];
            assert!(self.backend.query(Query::State(GL_LIST_BASE), &mut values));
            values[0] as i64 as u32
        })
    }

    fn draw(&mut self, mode: u32, arrays: &[Array<'_>], elements: Elements<'_>) {
        let Some(mode) = Mode::from_gl(mode) else {
            return self.backend.error(GlError::InvalidEnum);
        };
        if self.in_primitive.is_some() {
            return self.backend.error(GlError::InvalidOperation);
        }
        let widen = |layout: Layout, array: &Array<'_>| layout.holding(array.attribute, [2.0; 4]);
        let layout = arrays.iter().fold(Layout::POSITION, widen);
        let mut numbers = element_numbers(elements);
        if arrays.iter().all(|array| array.attribute != Attribute::POSITION) {
            numbers.clear();
        }
        let mut vertices = vec![0.0; numbers.len() * layout.stride()];
        for (vertex, &number) in vertices.chunks_mut(layout.stride()).zip(&numbers) {
            for array in arrays {
                let field = layout.field(array.attribute).expect("the layout has every array");
                field.write(vertex, &array_value(array, number));
            }
        }
        let indices: Vec<u16> = (0..numbers.len() as u16).collect();
        self.backend.draw(&Draw { mode, layout, vertices: &vertices, indices: &indices });
    }

    /// Raises the error of a command that is inside `glBegin`/`glEnd` or is otherwise `wrong`.
    fn accepts(&mut self, wrong: bool, error: GlError) -> bool {
        if self.in_primitive.is_some() {
            self.backend.error(GlError::InvalidOperation);
        } else if wrong {
            self.backend.error(error);
        }
        self.in_primitive.is_none() && !wrong
    }
}

impl<B: Observer> Engine for Reference<B> {
    type Backend = B;

    fn backend(&mut self) -> &mut B {
        &mut self.backend
    }

    fn issue(&mut self, command: Command<'static>) {
        self.record_or_execute(Step::Issue(command));
    }

    fn draw_arrays(&mut self, mode: u32, all: &'static [Array<'_>], elements: Elements<'static>) {
        self.record_or_execute(Step::DrawArrays(mode, all, elements));
    }

    fn new_list(&mut self, name: u32, mode: u32) {
        let is_mode = mode == GL_COMPILE || mode == GL_COMPILE_AND_EXECUTE;
        if self.accepts(name == 0, GlError::InvalidValue)
            && self.accepts(!is_mode, GlError::InvalidEnum)
            && self.accepts(self.open.is_some(), GlError::InvalidOperation)
        {
            self.open = Some((name, mode, Vec::new()));
        }
    }

    fn end_list(&mut self) {
        let cost = self.costs.next().unwrap_or(0);
        if self.accepts(self.open.is_none(), GlError::InvalidOperation)
            && let Some((name, _, steps)) = self.open.take()
        {
            self.lists.insert(name, Rc::new(List { steps, cost }));
        }
    }

    fn delete_lists(&mut self, first: u32, range: i32) {
        if self.accepts(range < 0, GlError::InvalidValue) {
            let names = i64::from(first)..i64::from(first) + i64::from(range);
            self.lists.retain(|&name, _| !names.contains(&name.into()));
        }
    }

    fn is_list(&mut self, name: u32) -> bool {
        self.accepts(false, GlError::InvalidValue) && self.lists.contains_key(&name)
    }

    fn settle(&mut self, _: Slots) -> bool {
        self.in_primitive.is_none()
    }
}
