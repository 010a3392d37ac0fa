//! Contexts that share lists across threads.

use std::sync::Barrier;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

use dlvm::ShareGroup;

use crate::canvas::*;

const THREADS: u32 = 8;
const ROUNDS: u32 = 400;
const ROOT: u32 = 100;

/// A version of a thread's list draws its mark twice, so that a torn list would show.
fn define_version(gl: &mut Gl, owner: u32, version: u32) {
    define(gl, 1 + owner, |gl| (0..2).for_each(|_| triangle(gl, version * THREADS + owner)));
}

fn work(mut gl: Gl, me: u32, published: &[AtomicU32], everyone: &Barrier) -> (Gl, Vec<u32>) {
    let mut generated = Vec::new();
    everyone.wait();
    for version in 1..=ROUNDS {
        let is_deleted = version % 7 == 3;
        if is_deleted {
            gl.delete_lists(1 + me, 1);
        } else {
            define_version(&mut gl, me, version);
        }
        published[me as usize].store(version, SeqCst);
        generated.push(gl.gen_lists(1));

        let oldest: Vec<u32> = published.iter().map(|version| version.load(SeqCst)).collect();
        let drawn = call(&mut gl, ROOT);
        let (pairs, []) = drawn.as_chunks() else { panic!("half a list in {drawn:?}") };
        assert!(pairs.is_sorted_by(|a, b| a[0] % THREADS < b[0] % THREADS), "{drawn:?}");
        for &[mark, again] in pairs {
            assert_eq!(mark, again);
            assert!(mark / THREADS >= oldest[(mark % THREADS) as usize], "{mark} is stale");
        }
        let mine = drawn.iter().find(|&mark| mark % THREADS == me).map(|mark| mark / THREADS);
        assert_eq!(mine, (!is_deleted).then_some(version));
    }
    (gl, generated)
}

#[test]
fn eight_threads_define_call_and_delete_in_one_group() {
    let group = ShareGroup::default();
    let mut first = member(&group, TIERS[0]);
    define(&mut first, ROOT, |gl| (1..=THREADS).for_each(|name| gl.call_list(name)));
    let published = [0; THREADS as usize].map(AtomicU32::new);
    let everyone = Barrier::new(THREADS as usize);
    let finished: Vec<_> = std::thread::scope(|scope| {
        let spawn = |me| {
            let (gl, published, everyone) =
                (member(&group, TIERS[me as usize % 4]), &published, &everyone);
            scope.spawn(move || work(gl, me, published, everyone))
        };
        let threads: Vec<_> = (0..THREADS).map(spawn).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    let last_versions: Vec<_> =
        (0..THREADS).flat_map(|owner| [ROUNDS * THREADS + owner; 2]).collect();
    let mut generated = Vec::new();
    for (mut gl, names) in finished {
        assert_eq!(call(&mut gl, ROOT), last_versions);
        assert_eq!(errors(&mut gl), []);
        generated.extend(names);
    }
    generated.sort_unstable();
    generated.dedup();
    assert_eq!(generated.len(), (THREADS * ROUNDS) as usize, "a name was given out twice");
}

#[test]
fn a_context_that_falls_far_behind_catches_up() {
    let group = ShareGroup::default();
    let (mut idle, mut busy) = (member(&group, TIERS[1]), member(&group, TIERS[1]));
    define_mark(&mut busy, 1, 10);
    assert_eq!(call(&mut idle, 1), [10]);
    (0..70_000).for_each(|_| define_mark(&mut busy, 2, 20));
    busy.delete_lists(1, 1);
    define_mark(&mut busy, 3, 30);
    drop(busy);
    idle.call_lists(&[1, 2, 3]);
    assert_eq!(marks(&mut idle), [20, 30]);
}
