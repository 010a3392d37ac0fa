//! Turning a failure into a short script.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::Case;

/// Bounds the time that a failure takes to report.
const MAX_ATTEMPTS: usize = 3000;

/// Checks a case.
///
/// # Panics
/// If the check fails or panics, with the shortest script found that still does.
pub fn assert_holds(case: &Case, check: impl Fn(&Case) -> Result<(), String>) {
    let failure = |case: &Case| {
        catch_unwind(AssertUnwindSafe(|| check(case).err())).unwrap_or(Some("a panic".to_owned()))
    };
    let Some(mut problem) = failure(case) else { return };
    let (mut case, mut attempts) = (case.clone(), 0);
    let mut run = case.steps.len().div_ceil(2);
    while run > 0 {
        let (before, mut end) = (case.steps.len(), case.steps.len());
        while end > 0 && attempts < MAX_ATTEMPTS {
            attempts += 1;
            let (mut shorter, start) = (case.clone(), end.saturating_sub(run));
            shorter.steps.drain(start..end);
            // Short runs are tried at every offset, to catch whole primitives and pairs.
            end = if run <= 8 { end - 1 } else { start };
            if let Some(found) = failure(&shorter) {
                (case, problem, end) = (shorter, found, start);
            }
        }
        run = match run {
            1 if case.steps.len() < before => 8,
            ..=8 => run - 1,
            _ => (run / 2).max(8),
        };
    }
    panic!("{problem}\n\n{case}");
}
