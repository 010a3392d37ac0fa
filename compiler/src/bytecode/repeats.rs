//! Finding runs of ops with one shape, which native code turns into loops.

use super::{Form, Op};

/// Shorter runs are not worth a loop.
const MIN_RUN: usize = 12;
const MIN_TIMES: usize = 3;
const MAX_BODY: usize = 32;

/// Inserts an [`Op::Repeat`] before each run.
pub(super) fn annotate(ops: Vec<Op>) -> Vec<Op> {
    if ops.len() < MIN_RUN {
        return ops;
    }
    let forms: Vec<Form> = ops.iter().map(Op::form).collect();
    let mut annotated = Vec::with_capacity(ops.len() + 1);
    let mut at = 0;
    while at < ops.len() {
        // A test and the draw that it skips stay on the same side of a loop's edge.
        let splits_a_cull = at > 0 && forms[at - 1] == Form::Cull;
        let taken = match run_at(&forms[at..]).filter(|_| !splits_a_cull) {
            Some((len, times)) => {
                annotated.push(Op::Repeat { len: len as u8, times: times as u32 });
                len * times
            }
            None => 1,
        };
        annotated.extend_from_slice(&ops[at..at + taken]);
        at += taken;
    }
    annotated
}

/// The length of the shortest body that repeats at the start of `forms`, and how often it does.
fn run_at(forms: &[Form]) -> Option<(usize, usize)> {
    (1..=MAX_BODY.min(forms.len() / MIN_TIMES)).find_map(|len| {
        if forms[len - 1] == Form::Cull {
            return None;
        }
        let matching = forms.iter().zip(&forms[len..]).take_while(|(a, b)| a == b).count();
        let times = 1 + matching / len;
        (times >= MIN_TIMES && times * len >= MIN_RUN).then_some((len, times))
    })
}
