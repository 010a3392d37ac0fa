use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use crate::{dlvm, root};

/// The size and the RGB pixels.
fn load(path: &Path) -> ((u32, u32), Vec<[u8; 3]>) {
    let mut reader =
        png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    ((frame.width, frame.height), bytes.as_chunks().0.to_vec())
}

fn render(arguments: &[&str], input: &str) -> ((u32, u32), Vec<[u8; 3]>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.png");
    let finished = dlvm(&[&["run", "--png", path.to_str().unwrap()], arguments].concat(), input);
    assert_eq!(finished.status, 0, "{}", finished.err);
    load(&path)
}

/// Other versions of the driver may move an edge or round a colour differently.
#[test]
fn the_committed_pictures_are_fresh() {
    let files = fs::read_dir(root().join("examples")).unwrap().map(|entry| entry.unwrap().path());
    let pictures: Vec<_> = files.filter(|path| path.extension() == Some("png".as_ref())).collect();
    assert!(!pictures.is_empty());
    for picture in pictures {
        let (size, committed) = load(&picture);
        let (fresh_size, fresh) = render(&[picture.with_extension("dl").to_str().unwrap()], "");
        let differs = |(a, b): &(&[u8; 3], [u8; 3])| (0..3).any(|i| a[i].abs_diff(b[i]) > 4);
        let different = committed.iter().zip(fresh).filter(differs).count();
        assert!(
            size == fresh_size && different < committed.len() / 200,
            "{picture:?}: {different}"
        );
    }
}

#[test]
fn every_tier_draws_the_same_picture() {
    let picture = |tier| render(&["examples/city.dl", "--tier", tier], "");
    let plain = picture("plain");
    assert!(picture("vm") == plain && picture("jit") == plain);
}

#[test]
fn the_top_row_comes_first_whatever_state_is_left() {
    let script = "glClear(GL_COLOR_BUFFER_BIT); glColor3f(1, 0, 0); glRectf(-1, 0, 1, 1);
        glPixelTransferf(GL_RED_SCALE, 0); glBegin(GL_POINTS);";
    assert_eq!(render(&["-", "--size", "1x2"], script), ((1, 2), vec![[255, 0, 0], [0, 0, 0]]));
}

#[test]
fn a_trace_shows_its_last_whole_frame_at_its_own_size() {
    let trace = "1 glViewport(x = 0, y = 0, width = 2, height = 1)
        2 glClearColor(red = 0, green = 1, blue = 0, alpha = 0)
        3 glClear(mask = GL_COLOR_BUFFER_BIT)
        4 glXSwapBuffers(dpy = 0x1, drawable = 2)
        5 glRectf(x1 = -1, y1 = -1, x2 = 1, y2 = 1)";
    assert_eq!(render(&["-"], trace), ((2, 1), vec![[0, 255, 0]; 2]));
}

#[test]
fn errors_that_only_the_driver_knows_get_their_line_too() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.png");
    let script = "glNewList(1, GL_COMPILE);\nglUseProgram(99);\nglEndList();\nglCallList(1);";
    let finished = dlvm(&["run", "-", "--json", "--png", path.to_str().unwrap()], script);
    assert_eq!((finished.status, finished.json()["errors"][0]["line"].as_u64()), (1, Some(2)));
}
