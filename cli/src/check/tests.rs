use dlvm::entry_points::kinds::{Arg, Kind};
use dlvm::entry_points::prelude::vector_len;
use dlvm::gl::*;
use dlvm::{Backend, Command, Context, Query};
use dlvm_gl::Headless;
use dlvm_script::Call;

use super::{Checker, Fallible};

/// Valid commands, each of whose scalar arguments is varied in turn.
const SEEDS: &str = "
    glEnable(GL_FOG); glHint(GL_FOG_HINT, GL_NICEST); glMatrixMode(GL_MODELVIEW);
    glFrustum(0, 1, 0, 1, 1, 2); glOrtho(0, 1, 0, 1, 1, 2); glViewport(0, 0, 1, 1);
    glScissor(0, 0, 1, 1); glClipPlane(GL_CLIP_PLANE0, {0, 0, 1, 0}); glShadeModel(GL_FLAT);
    glColorMaterial(GL_FRONT, GL_DIFFUSE); glMaterialfv(GL_FRONT, GL_SHININESS, {200});
    glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 5); glLightiv(GL_LIGHT0, GL_SPOT_EXPONENT, {129});
    glLightfv(GL_LIGHT0, GL_LINEAR_ATTENUATION, {1}); glLightModeliv(GL_LIGHT_MODEL_TWO_SIDE, {1});
    glFogiv(GL_FOG_DENSITY, {1}); glPointSize(1); glLineWidth(1); glCullFace(GL_BACK);
    glFrontFace(GL_CW); glPolygonMode(GL_FRONT, GL_FILL); glBindTexture(GL_TEXTURE_2D, 0);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP);
    glTexEnviv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, {GL_DECAL});
    glTexGeniv(GL_S, GL_TEXTURE_GEN_MODE, {GL_EYE_LINEAR});
    glAlphaFunc(GL_LESS, 0); glStencilFunc(GL_LESS, 0, 0); glDepthFunc(GL_LESS);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP); glBlendFunc(GL_ONE, GL_ONE); glBlendEquation(GL_MIN);
    glLogicOp(GL_XOR); glClear(0); glMapGrid1f(1, 0, 1); glEvalMesh1(GL_LINE, 0, 0);
    glEvalMesh2(GL_FILL, 0, 0, 0, 0);";

fn variants(kind: Kind) -> Vec<Arg<'static>> {
    let mut enums: Vec<u32> = CONSTANTS.iter().map(|&(_, value)| value).collect();
    enums.retain(|&value| value < 0x8000);
    enums.sort_unstable();
    enums.dedup();
    let numbers = [-1, 0, 1, 2, 91, 129, 180];
    match kind {
        Kind::Enum | Kind::ClearMask => enums.into_iter().map(Arg::Uint).collect(),
        Kind::Setting => enums.into_iter().map(|value| Arg::Int(value as i32)).collect(),
        Kind::Int => numbers.map(Arg::Int).into(),
        Kind::Float => numbers.map(|number| Arg::Float(number as f32)).into(),
        Kind::Double => numbers.map(|number| Arg::Double(number.into())).into(),
        _ => Vec::new(),
    }
}

#[test]
fn the_checker_raises_what_the_driver_raises() {
    let headless = Headless::new(1, 1).unwrap();
    let (mut driver, mut checker) = (headless.backend().unwrap(), Checker::default());
    let (mut differences, mut errors) = (Vec::new(), 0);
    let mut vary = |call: &Call<'_>, _| {
        let Call::Command(seed) = call else { unreachable!() };
        for (index, param) in seed.opcode().params().iter().enumerate() {
            for variant in variants(param.kind) {
                let mut args = seed.args();
                args[index] = variant;
                let command = Command::from_args(seed.opcode(), &args).filter(Command::is_complete);
                let Some(command) = command else { continue };
                let [expected, found] =
                    [&mut driver as &mut dyn Fallible, &mut checker].map(|gl| {
                        gl.command(command);
                        gl.take_fault(false).map(|fault| fault.0)
                    });
                // Mesa lets this pass, although the specification makes it an error.
                let lacks_vector =
                    matches!(command, Command::Lightf { pname, .. } if vector_len(pname) > 1);
                let expected = if lacks_vector { Some(GlError::InvalidEnum) } else { expected };
                errors += u32::from(expected.is_some());
                if expected != found {
                    differences.push(format!("{command}: {expected:?}, not {found:?}"));
                }
            }
        }
        0
    };
    dlvm_script::read(SEEDS.as_bytes(), &mut vary).unwrap();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(errors > 10_000);
}

#[test]
fn queries_see_pushed_and_popped_state() {
    let script = "glLineWidth(3); glPushMatrix(); glPushAttrib(GL_LINE_BIT); glLineWidth(5);
        glPolygonMode(GL_BACK, GL_LINE); glPopAttrib(); glEnable(GL_COLOR_MATERIAL);";
    let mut gl = Context::new(Checker::default());
    dlvm_script::read(script.as_bytes(), &mut gl).unwrap();
    let mut ask = |query| {
        let mut values = [0.0; 16];
        gl.backend_mut().query(query, &mut values).then_some([values[0], values[1]])
    };
    assert_eq!(ask(Query::State(GL_LINE_WIDTH)).unwrap()[0], 3.0);
    assert_eq!(ask(Query::State(GL_MODELVIEW_STACK_DEPTH)).unwrap()[0], 2.0);
    assert_eq!(ask(Query::State(GL_POLYGON_MODE)), Some([GL_FILL.into(), GL_LINE.into()]));
    assert_eq!(ask(Query::Material(GL_FRONT, GL_DIFFUSE)), None, "it follows the colour");
}
