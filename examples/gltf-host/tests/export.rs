//! Runs the program, and reads its models back with the `gltf` crate, which validates them.

use std::fs;
use std::process::Command;

use gltf::Gltf;
use gltf::mesh::Mode;

/// List 1 is two unit squares of different colours. List 2 is a lit pair of them, far out of view.
const SCRIPT: &str = "
    glNewList(1, GL_COMPILE);
    glColor3f(1, 0, 0); glRectf(0, 0, 1, 1);
    glColor3f(0, 0, 1); glRectf(1, 0, 2, 1);
    glEndList();

    glNewList(2, GL_COMPILE);
    glPushAttrib(GL_ENABLE_BIT);
    glEnable(GL_LIGHTING);
    glMaterialfv(GL_FRONT, GL_DIFFUSE, {0, 1, 0, 1});
    glPushMatrix(); glTranslatef(100, 0, 0); glScalef(1, 3, -2); glCallList(1); glPopMatrix();
    glPopAttrib();
    glEndList();

    glMatrixMode(GL_PROJECTION); glScalef(9, 9, 9); glMatrixMode(GL_MODELVIEW);
    glCallList(1);
    glClear(GL_COLOR_BUFFER_BIT);
    glCallList(2);
    glBegin(GL_LINES); glVertex2f(0, 0); glVertex2f(0, 5); glEnd();
";

fn export(script: &str, lists: &[&str]) -> Result<Gltf, String> {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("in.dl"), folder.path().join("out.glb"));
    fs::write(&input, script).unwrap();
    let mut program = Command::new(env!("CARGO_BIN_EXE_dlvm-gltf-host"));
    let run = program.arg(input).arg(&output).args(lists).output().unwrap();
    assert_eq!(run.status.success(), output.exists());
    let bytes = fs::read(output).map_err(|_| String::from_utf8(run.stderr).unwrap())?;
    Ok(Gltf::from_slice(&bytes).unwrap())
}

/// A line about each primitive of each node.
fn summary(model: &Gltf) -> Vec<String> {
    let mut lines = Vec::new();
    for node in model.default_scene().unwrap().nodes() {
        for primitive in node.mesh().unwrap().primitives() {
            let reader = primitive.reader(|_| model.blob.as_deref());
            let corners = reader.read_positions().unwrap().len();
            let mut colors: Vec<_> = reader.read_colors(0).unwrap().into_rgb_u8().collect();
            colors.dedup();
            let normal = reader.read_normals().and_then(|mut normals| normals.next());
            let normal = normal.map(|normal| normal.map(|component| component as i8));
            let kind = if primitive.mode() == Mode::Triangles { "triangles" } else { "lines" };
            let (name, bounds) = (node.name().unwrap(), primitive.bounding_box());
            let (low, high) = (bounds.min, bounds.max);
            lines.push(format!("{name}: {kind} {corners} {low:?}..{high:?} {colors:?} {normal:?}"));
        }
    }
    lines
}

#[test]
fn named_lists_become_nodes_with_merged_draws() {
    assert_eq!(
        summary(&export(SCRIPT, &["1", "2"]).unwrap()),
        [
            "list 1: triangles 12 [0.0, 0.0, 0.0]..[2.0, 1.0, 0.0] [[255, 0, 0], [0, 0, 255]] None",
            "list 2: triangles 12 [100.0, 0.0, 0.0]..[102.0, 3.0, 0.0] [[0, 255, 0]] Some([0, 0, -1])",
        ]
    );
}

#[test]
fn with_no_names_the_last_frame_is_the_model() {
    assert_eq!(
        summary(&export(SCRIPT, &[]).unwrap()),
        [
            "script: triangles 12 [100.0, 0.0, 0.0]..[102.0, 3.0, 0.0] [[0, 255, 0]] Some([0, 0, -1])",
            "script: lines 2 [0.0, 0.0, 0.0]..[0.0, 5.0, 0.0] [[0, 0, 255]] None",
        ]
    );
}

#[test]
fn bad_input_is_explained_and_writes_nothing() {
    for (script, lists, complaint) in [
        (SCRIPT, &["3"][..], "list 3 draws nothing"),
        (SCRIPT, &["one"], "one is no list number"),
        ("glEndList();", &[], "GL_INVALID_OPERATION"),
        ("glColour3f(1, 0, 0);", &[], "glColour3f"),
        ("glNewList(4, GL_COMPILE); glRectf(0, 0, 1, 1); glEndList();", &[], "some of [4]"),
    ] {
        let message = export(script, lists).unwrap_err();
        assert!(message.contains(complaint), "{message}");
    }
}
