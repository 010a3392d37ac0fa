//! dlvm's lists against immediate mode on the system's driver, which checks what the model assumes.
//! `DLVM_SEEDS=N` runs more programs.

use dlvm::gl::*;
use dlvm::{Attribute, Backend, Command, Query, Slot, Slots, Tier};
use dlvm_compiler::Meaning;
use dlvm_gl::{GlBackend, Headless};

use dlvm_oracle::differential::{context, run_for_costs};
use dlvm_oracle::{Audience, Case, Engine, Reference, SWITCHES, Step, assert_holds, run, seeded};

const SIZE: u32 = 32;

#[rustfmt::skip]
const STATE: &[u32] = &[
    GL_CURRENT_COLOR, GL_CURRENT_NORMAL, GL_CURRENT_TEXTURE_COORDS, GL_CURRENT_SECONDARY_COLOR,
    GL_CURRENT_FOG_COORD, GL_CURRENT_INDEX, GL_EDGE_FLAG, GL_CURRENT_RASTER_POSITION,
    GL_CURRENT_RASTER_COLOR, GL_MATRIX_MODE, GL_MODELVIEW_MATRIX, GL_PROJECTION_MATRIX,
    GL_TEXTURE_MATRIX, GL_MODELVIEW_STACK_DEPTH, GL_PROJECTION_STACK_DEPTH, GL_TEXTURE_STACK_DEPTH,
    GL_ATTRIB_STACK_DEPTH, GL_LIST_BASE, GL_ACTIVE_TEXTURE, GL_TEXTURE_BINDING_2D, GL_SHADE_MODEL,
    GL_COLOR_MATERIAL_FACE, GL_COLOR_MATERIAL_PARAMETER, GL_POLYGON_MODE, GL_FRONT_FACE,
    GL_CULL_FACE_MODE, GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_UNITS, GL_LINE_WIDTH,
    GL_LINE_STIPPLE_PATTERN, GL_LINE_STIPPLE_REPEAT, GL_POINT_SIZE, GL_BLEND_SRC, GL_BLEND_DST,
    GL_BLEND_SRC_ALPHA, GL_ALPHA_TEST_FUNC, GL_ALPHA_TEST_REF, GL_COLOR_WRITEMASK, GL_DEPTH_FUNC,
    GL_DEPTH_WRITEMASK, GL_STENCIL_FUNC, GL_FOG_DENSITY, GL_LIGHT_MODEL_TWO_SIDE,
];

#[derive(Debug)]
enum Reading {
    Error(u32),
    Pixels(Vec<u8>),
    State(Query, [f64; 16]),
}

/// Takes the readings that a step calls for.
fn read(
    gl: &mut impl Engine<Backend = GlBackend>,
    surface: &Headless,
    step: &Step,
) -> Vec<Reading> {
    match step {
        Step::ReadBack if gl.settle(Slots::NONE) => {
            let error = Reading::Error(gl.backend().take_error());
            let pixels = Reading::Pixels(surface.read_pixels().expect("the surface can be read"));
            vec![error, pixels]
        }
        Step::Inspect if gl.settle(Slots::ALL) => {
            let state = STATE.iter().chain(SWITCHES).map(|&name| Query::State(name));
            let materials = [GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR, GL_EMISSION, GL_SHININESS]
                .map(|pname| [GL_FRONT, GL_BACK].map(|face| Query::Material(face, pname)));
            let ask = |query| {
                let mut values = [0.0; 16];
                assert!(gl.backend().query(query, &mut values));
                Reading::State(query, values)
            };
            state.chain(materials.into_iter().flatten()).map(ask).collect()
        }
        _ => Vec::new(),
    }
}

fn difference(expected: &Reading, actual: &Reading) -> Option<String> {
    match (expected, actual) {
        (Reading::Error(wanted), Reading::Error(got)) => {
            (wanted != got).then(|| format!("the error is {got:#x}, not {wanted:#x}"))
        }
        (Reading::Pixels(wanted), Reading::Pixels(got)) => {
            let gaps = wanted.iter().zip(got).map(|(a, b)| a.abs_diff(*b)).filter(|&gap| gap > 0);
            let count = gaps.clone().count();
            gaps.max().map(|most| format!("{count} channels differ, by up to {most}"))
        }
        (Reading::State(query, wanted), Reading::State(_, got)) => {
            let is_same = wanted.map(f64::to_bits) == got.map(f64::to_bits);
            (!is_same).then(|| format!("{query:x?} is {got:?}, not {wanted:?}"))
        }
        _ => Some("one run is inside glBegin/glEnd and the other is not".to_owned()),
    }
}

fn open() -> (Headless, GlBackend) {
    let surface = Headless::new(SIZE, SIZE).unwrap_or_else(|error| panic!("{error}"));
    let mut backend = surface.backend().unwrap_or_else(|error| panic!("{error}"));
    let mask = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
    backend.command(Command::Clear { mask });
    (surface, backend)
}

fn check(case: &Case) -> Result<(), String> {
    let (setup, mut actual, mut expected) = (&case.setup, Vec::new(), Vec::new());
    let tier = if setup.has_code_budget { setup.native_tier } else { Tier::Vm };
    let costs = {
        let (surface, backend) = open();
        let mut gl = context(backend, setup, tier);
        run_for_costs(&mut gl, &case.steps, |gl, step| actual.extend(read(gl, &surface, step)))
    };
    let (surface, backend) = open();
    let mut gl =
        Reference::new(backend, setup.work_per_call, costs.expect("a driver is never spent"));
    _ = run(&mut gl, &case.steps, |gl, step| expected.extend(read(gl, &surface, step)));
    // Mesa copies the colour into the materials at times that depend on what it has buffered.
    let is_tracking =
        |step: &Step| matches!(step, Step::Issue(Command::Enable { cap: GL_COLOR_MATERIAL }));
    let tracks = case.steps.iter().any(is_tracking);
    let is_reliable =
        |reading: &Reading| !(tracks && matches!(reading, Reading::State(Query::Material(..), _)));
    let mut pairs = expected.iter().zip(&actual).filter(|(wanted, _)| is_reliable(wanted));
    let found = pairs.find_map(|(wanted, got)| difference(wanted, got));
    found.map_or(Ok(()), |problem| Err(format!("on Tier::{tier:?}, {problem}")))
}

#[test]
fn lists_match_immediate_mode() {
    let seeds = std::env::var("DLVM_SEEDS").map_or(30, |seeds| seeds.parse().expect("a number"));
    for seed in 0..seeds {
        assert_holds(&seeded(seed, Audience::Driver), check);
    }
}

/// For each slot that the optimiser follows through `glPushAttrib`, a command that changes it.
fn changes() -> Vec<Command<'static>> {
    let (face, params) = (GL_FRONT_AND_BACK, &[0.1, 0.3, 0.5, 0.7]);
    let materials = [GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR, GL_EMISSION]
        .map(|pname| Command::Materialfv { face, pname, params });
    let is_followed = |&&cap: &&u32| cap != GL_COLOR_MATERIAL && Slot::of_switch(cap).is_some();
    let switches = SWITCHES.iter().filter(is_followed).map(|&cap| Command::Enable { cap });
    let settings = [
        Command::Materialfv { face, pname: GL_SHININESS, params: &[8.0] },
        Command::PolygonMode { face, mode: GL_LINE },
        Command::ShadeModel { mode: GL_FLAT },
        Command::FrontFace { mode: GL_CW },
        Command::CullFace { mode: GL_FRONT },
        Command::PolygonOffset { factor: 1.0, units: 2.0 },
        Command::LineWidth { width: 2.0 },
        Command::LineStipple { factor: 2, pattern: 0xf0f0 },
        Command::PointSize { size: 2.0 },
        Command::BlendFunc { sfactor: GL_SRC_ALPHA, dfactor: GL_ONE },
        Command::AlphaFunc { func: GL_GREATER, reference: 0.5 },
        Command::ColorMask { red: false, green: true, blue: false, alpha: true },
        Command::DepthFunc { func: GL_LEQUAL },
        Command::DepthMask { flag: false },
        Command::MatrixMode { mode: GL_PROJECTION },
        Command::ActiveTexture { texture: GL_TEXTURE1 },
        Command::ColorMaterial { face: GL_FRONT, mode: GL_EMISSION },
        Command::Attribute { attribute: Attribute::COLOR, value: *params },
        Command::Attribute { attribute: Attribute::NORMAL, value: *params },
    ];
    switches.chain(materials).chain(settings).collect()
}

/// Steps that make a change under a push of `mask`, in each place where dlvm acts on what it
/// expects of the pop.
fn pushed_change(mask: u32, change: Command<'static>) -> Vec<Step> {
    let push = |mask| Step::Issue(Command::PushAttrib { mask });
    let (pop, call) =
        (Step::Issue(Command::PopAttrib {}), |list| Step::Issue(Command::CallList { list }));
    let pair = [push(mask), Step::Issue(change), pop];
    let written = match change.meaning() {
        Meaning::Set(slots, _) => slots,
        Meaning::Select(slot, _) => slot.into(),
        other => panic!("{change} is not followed: {other:?}"),
    };
    let initial = |slot: Slot| slot.command(Box::leak(Box::new(slot.initial())));
    let undo: Vec<_> = written.into_iter().filter_map(initial).map(Step::Issue).collect();
    // After a call, the machine skips what it takes to be in force.
    let undo_after_call = [&[call(2)][..], &undo, &[Step::Inspect]].concat();
    [
        // The optimiser may remove this pair.
        &[Step::NewList(1, GL_COMPILE)][..],
        &pair,
        &[Step::EndList, call(1), Step::Inspect],
        &undo,
        &pair,
        &undo_after_call,
        &[push(GL_ALL_ATTRIB_BITS)],
        &pair,
        &[pop],
        &undo_after_call,
    ]
    .concat()
}

/// Drivers stray from the specification here, so dlvm must not assume too much.
#[test]
fn each_attribute_group_restores_what_it_does_in_the_driver() {
    for mask in (0..20).map(|bit| 1 << bit) {
        let steps = changes().into_iter().flat_map(|change| pushed_change(mask, change)).collect();
        assert_holds(&Case { steps, ..Case::default() }, check);
    }
}
