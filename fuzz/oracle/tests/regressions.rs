//! Programs that once gave a wrong result.

use dlvm::Command::{self, *};
use dlvm::gl::*;
use dlvm::{Array, ArrayFormat, Elements, Slots, Tier};
use dlvm_oracle::{Case, HostAction, Setup, Step, assert_holds, differential};

const RECT: Command<'_> = Rectf { x1: 0.0, y1: 0.0, x2: 0.5, y2: 0.5 };
const SHIFT: Command<'_> = Translatef { x: 0.25, y: 0.0, z: 0.0 };

fn issued(commands: &[Command<'static>]) -> Vec<Step> {
    commands.iter().copied().map(Step::Issue).collect()
}

fn list(name: u32, body: Vec<Step>) -> Vec<Step> {
    [vec![Step::NewList(name, GL_COMPILE)], body, vec![Step::EndList]].concat()
}

fn check_under(setup: Setup, parts: &[Vec<Step>]) {
    for native_tier in [Tier::Jit, Tier::Auto] {
        let case = Case { setup: Setup { native_tier, ..setup }, steps: parts.concat() };
        assert_holds(&case, differential::check);
    }
}

fn check(parts: &[Vec<Step>]) {
    check_under(Setup::default(), parts);
}

#[test]
fn bytecode_called_from_plain_replay_keeps_transforms_behind_draws() {
    check(&[
        list(1, issued(&[RECT, SHIFT])),
        list(2, issued(&[PushAttrib { mask: GL_FOG_BIT }, CallList { list: 1 }])),
        issued(&[CallList { list: 1 }, CallList { list: 2 }]),
    ]);
}

#[test]
fn forgetting_the_matrix_mode_keeps_deferred_transforms() {
    check(&[
        list(1, issued(&[PushMatrix {}])),
        issued(&[CallList { list: 1 }]),
        vec![Step::Invalidate(Slots::MATRIX_MODE)],
    ]);
}

#[test]
fn a_forgotten_list_base_is_known_inside_a_primitive() {
    check(&[
        list(1, issued(&[LineWidth { width: 2.0 }])),
        vec![Step::Behind(HostAction::Anything, 1)],
        issued(&[Begin { mode: GL_POINTS }, CallLists { n: 1, type_: GL_BYTE, lists: &[1] }]),
    ]);
}

#[test]
fn an_array_draw_is_valid_once_a_callee_has_ended_the_primitive() {
    const ARRAYS: &[Array<'_>] = &[Array {
        attribute: dlvm::Attribute::POSITION,
        format: ArrayFormat { size: 2, type_: GL_SHORT, normalized: false, stride: 4 },
        data: &[0; 4],
    }];
    let mut body = issued(&[Begin { mode: GL_POINTS }, CallList { list: 1 }]);
    body.push(Step::DrawArrays(GL_POINTS, ARRAYS, Elements::Indices(&[0])));
    check(&[list(1, issued(&[End {}])), list(2, body), issued(&[CallList { list: 2 }])]);
}

#[test]
fn a_group_that_sets_the_polygon_mode_is_not_culled() {
    let outlines = PolygonMode { face: GL_FRONT_AND_BACK, mode: GL_LINE };
    let away = Translatef { x: 3.0, y: 0.0, z: 0.0 };
    check(&[
        list(1, issued(&[outlines, PushMatrix {}, away, RECT, PopMatrix {}])),
        issued(&[CallList { list: 1 }]),
    ]);
}

#[test]
fn a_block_leaves_an_unknown_color_material_alone() {
    let material = Materialfv { face: GL_FRONT, pname: GL_AMBIENT, params: &[0.5; 4] };
    let vertex = Attribute { attribute: dlvm::Attribute::POSITION, value: [0.0, 0.0, 0.0, 1.0] };
    check_under(
        Setup { answers_queries: false, ..Setup::default() },
        &[
            list(1, issued(&[Begin { mode: GL_POINTS }, material, vertex, End {}])),
            vec![Step::Invalidate(dlvm::Slot::COLOR_MATERIAL.into())],
            issued(&[CallList { list: 1 }]),
        ],
    );
}

#[test]
fn a_cut_primitive_is_not_culled_by_its_first_piece() {
    let vertex = |index: u32| {
        let x = if index < 0x10000 { 3.0 } else { 0.0 };
        let value = [x + index as f32 / 1e6, (index % 2) as f32, 0.0, 1.0];
        Step::Issue(Attribute { attribute: dlvm::Attribute::POSITION, value })
    };
    let mut strip = issued(&[Begin { mode: GL_TRIANGLE_STRIP }]);
    strip.extend((0..0x10004).map(vertex).chain(issued(&[End {}])));
    let steps = [
        list(1, strip),
        vec![Step::Behind(HostAction::RenderMode, 1)],
        issued(&[CallList { list: 1 }]),
    ];
    let setup = Setup { work_per_call: 1 << 23, ..Setup::default() };
    // Minimising this would take minutes.
    assert_eq!(differential::check(&Case { setup, steps: steps.concat() }), Ok(()));
}

#[test]
fn geometry_whose_coordinates_overflow_may_be_culled() {
    let ortho = Ortho { left: 0.2, right: 0.5, bottom: 1.0, top: 0.2, near: 0.0, far: 0.8 };
    let aside = Translatef { x: -3.0, y: 0.0, z: 0.0 };
    let rect = Rectf { x1: -0.9, y1: -0.9, x2: -0.3, y2: 0.9 };
    let body = [ortho, PushMatrix {}, aside, rect, PopMatrix {}, CallList { list: 1 }];
    check(&[list(1, issued(&body)), issued(&[CallList { list: 1 }])]);
}

#[test]
fn quads_begun_inside_a_primitive_do_not_reach_a_backend_without_them() {
    let capabilities = dlvm::Capabilities { has_quads: false, ..Default::default() };
    let steps = issued(&[Begin { mode: GL_TRIANGLE_FAN }, Begin { mode: GL_QUAD_STRIP }, RECT]);
    check_under(Setup { capabilities, ..Setup::default() }, &[steps]);
}

const BAD_UNIT: Command<'_> = ActiveTexture { texture: 0xbad0 };

#[test]
fn a_failed_selection_that_a_pop_brings_back_fails_again() {
    let (push, pop) = (PushAttrib { mask: GL_TEXTURE_BIT }, PopAttrib {});
    check(&[
        list(1, issued(&[BAD_UNIT])),
        list(2, issued(&[push, ActiveTexture { texture: GL_TEXTURE1 }, pop, CallList { list: 1 }])),
        issued(&[CallList { list: 1 }]),
        vec![Step::ReadBack],
        issued(&[CallList { list: 2 }]),
    ]);
}

#[test]
fn equal_failed_selections_may_leave_different_units_active() {
    let (on, other_unit) = (Enable { cap: GL_TEXTURE_2D }, ActiveTexture { texture: GL_TEXTURE1 });
    let push = PushAttrib { mask: GL_ENABLE_BIT };
    check(&[
        list(1, issued(&[on, RECT])),
        issued(&[BAD_UNIT, on, push, other_unit, BAD_UNIT, PopAttrib {}, CallList { list: 1 }]),
    ]);
}

#[test]
fn a_baked_mesh_may_merge_with_one_whose_positions_have_a_w() {
    let triangle = |w| {
        let vertex =
            |x, y| Attribute { attribute: dlvm::Attribute::POSITION, value: [x, y, 0.0, w] };
        let normal = Attribute { attribute: dlvm::Attribute::NORMAL, value: [0.0, 0.6, 0.8, 1.0] };
        let [a, b, c] = [vertex(0.0, 0.0), vertex(0.5, 0.0), vertex(0.0, 0.5)];
        issued(&[Begin { mode: GL_TRIANGLES }, normal, a, b, c, End {}])
    };
    let turn = issued(&[PushMatrix {}, Rotatef { angle: 30.0, x: 1.0, y: 0.0, z: 0.0 }]);
    let body = [triangle(2.0), turn, triangle(1.0), issued(&[PopMatrix {}])].concat();
    let steps = [list(1, body), issued(&[Enable { cap: GL_LIGHTING }, CallList { list: 1 }])];
    check_under(Setup { relaxed: true, ..Setup::default() }, &steps);
}

#[test]
fn a_late_colour_does_not_restart_the_numbering() {
    let set = |attribute, x| Attribute { attribute, value: [x, x * x, 0.0, 1.0] };
    let [a, b, c] = [0.1, 0.5, 0.9].map(|x| set(dlvm::Attribute::POSITION, x));
    let color = set(dlvm::Attribute::COLOR, 0.5);
    let mut setup = Setup::default();
    setup.capabilities.has_immediate_mode = false;
    let triangles = [Begin { mode: GL_TRIANGLES }, a, b, c, color, c, b, a, End {}];
    check_under(setup, &[issued(&[UseProgram { program: 1 }]), issued(&triangles)]);
}
