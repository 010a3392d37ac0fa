//! What a replay function is compiled for.

use std::hash::{BuildHasher, Hasher};

use dlvm_compiler::bytecode::{Form, Op};

/// Straight-line code for more ops than this would crowd other lists out of the caches.
const MAX_FORMS: usize = 128;
/// Interpreting the rest of a longer list would cost more than saving registers does.
const MAX_LEAF_FORMS: usize = 6;

/// A list's ops without their data, and with each run of repeats as one loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A `Form::Repeat` is followed by one copy of its body.
    Regular(Box<[Form]>),
    /// Any list at all. One function serves them, by looking at each op's tag.
    Any,
}

fn rolled(mut ops: &[Op]) -> impl Iterator<Item = Form> {
    let (mut body_left, mut skipped) = (0, 0);
    std::iter::from_fn(move || {
        let op = ops.split_off_first()?;
        if let Op::Repeat { len, times } = *op {
            (body_left, skipped) = (len, usize::from(len) * (times as usize - 1));
        } else if body_left > 0 {
            body_left -= 1;
            if body_left == 0 {
                ops = &ops[skipped..];
            }
        }
        Some(op.form())
    })
}

impl Shape {
    /// The shape of a list.
    pub fn of(ops: &[Op]) -> Shape {
        let forms: Box<[Form]> = rolled(ops).take(MAX_FORMS + 1).collect();
        if forms.len() > MAX_FORMS { Shape::Any } else { Shape::Regular(forms) }
    }

    /// A hash that is equal for lists of one shape, found without allocating.
    pub fn fingerprint(ops: &[Op], hasher: &impl BuildHasher) -> u64 {
        let mut hash = hasher.build_hasher();
        for (index, form) in rolled(ops).enumerate() {
            if index == MAX_FORMS {
                return 0;
            }
            std::hash::Hash::hash(&form, &mut hash);
        }
        hash.finish()
    }

    /// Whether code for this shape can run the list.
    pub fn fits(&self, ops: &[Op]) -> bool {
        match self {
            Shape::Regular(forms) => rolled(ops).eq(forms.iter().copied()),
            Shape::Any => true,
        }
    }

    pub(crate) fn has_calls(&self) -> bool {
        !matches!(self, Shape::Regular(forms) if !forms.contains(&Form::Call))
    }

    /// Whether it is short, and all of its ops have inline code that calls nothing.
    pub(crate) fn is_leaf(&self) -> bool {
        use Form::*;
        let is_inline = |form: &Form| {
            matches!(form, SetAttribute(_) | Set(_) | Draw | Cull | Guard | Save(_) | Restore(_))
        };
        matches!(self, Shape::Regular(forms) if forms.len() <= MAX_LEAF_FORMS && forms.iter().all(is_inline))
    }

    /// The number of ops that code is generated for in a list's shape. Compile time is
    /// proportional to it.
    pub fn size_for(ops: &[Op]) -> usize {
        const HANDLERS: usize = 8;
        Some(rolled(ops).take(MAX_FORMS + 1).count())
            .filter(|&forms| forms <= MAX_FORMS)
            .unwrap_or(HANDLERS)
    }
}
