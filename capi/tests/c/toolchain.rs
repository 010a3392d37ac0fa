//! Building and running C programs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("capi");
    std::fs::create_dir_all(&folder).unwrap();
    folder.join(name)
}

/// The standard output of a command that must succeed.
pub fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    assert!(output.status.success(), "{command:?}: {}\n{stdout}{stderr}", output.status);
    stdout.into_owned()
}

/// Cargo builds C libraries for no test, so the tests ask for them.
static LIBRARIES: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(repository()).args(["build", "--package=libdlvm", "--message-format=json"]);
    cargo.args((!cfg!(feature = "jit")).then_some("--no-default-features"));
    let messages = output_of(&mut cargo);
    let mut messages =
        serde_json::Deserializer::from_str(&messages).into_iter().map(Result::unwrap);
    let is_library = |message: &serde_json::Value| message["target"]["kind"][0] == "cdylib";
    serde_json::from_value(messages.find(is_library).unwrap()["filenames"].take()).unwrap()
});

#[derive(Clone, Copy, Debug)]
pub enum Link {
    Shared,
    Static,
}

impl Link {
    pub fn library(self) -> &'static Path {
        let name = match self {
            Link::Shared => "libdlvm.so",
            Link::Static => "libdlvm.a",
        };
        LIBRARIES.iter().find(|path| path.ends_with(name)).unwrap()
    }

    pub fn flags(self) -> [OsString; 2] {
        let mut search_path = OsString::from("-Wl,-rpath,");
        search_path.push(self.library().parent().unwrap());
        [self.library().into(), search_path]
    }
}

pub const WARNINGS: [&str; 4] = ["-Wall", "-Wextra", "-pedantic", "-Werror"];

pub fn compiler(program: &str, standard: &str) -> Command {
    let mut command = Command::new(program);
    command.arg(format!("-std={standard}")).args(WARNINGS);
    command.arg("-I").arg(repository().join("capi/include"));
    command
}

/// The standard output of a C99 program.
pub fn build_and_run(source: &Path, link: Link) -> String {
    let program = scratch(&format!("{}-{link:?}", source.file_stem().unwrap().display()));
    let mut cc = compiler("cc", "c99");
    cc.arg(format!("-DHAS_JIT={}", u8::from(cfg!(feature = "jit"))));
    output_of(
        cc.arg(source).args(link.flags()).args(["-pthread", "-lm", "-ldl", "-o"]).arg(&program),
    );
    output_of(&mut Command::new(program))
}
