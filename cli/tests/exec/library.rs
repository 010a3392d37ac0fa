//! The library is loaded only from where other users cannot change it.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::support::{DLVM, assert_contains, exec, run, succeed};

/// A private folder with `home` and `tmp` in it.
struct Account(TempDir);

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}

impl Account {
    fn new() -> Account {
        let account = Account(tempfile::tempdir().unwrap());
        set_mode(account.0.path(), 0o700);
        account.make("home", 0o755);
        account.make("tmp", 0o1777);
        account
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    fn make(&self, name: &str, mode: u32) {
        fs::create_dir_all(self.path(name)).unwrap();
        set_mode(&self.path(name), mode);
    }

    /// A command that prints `LD_PRELOAD`. The loader complains if it cannot load the library.
    fn command(&self, dlvm: impl AsRef<Path>, home: &str) -> Command {
        let mut command = Command::new(dlvm.as_ref());
        command.args(["exec", "--", "printenv", "LD_PRELOAD"]).env_clear();
        command.env("HOME", self.path(home)).env("TMPDIR", self.path("tmp"));
        command
    }

    fn library(&self, home: &str) -> PathBuf {
        library_of(&mut self.command(DLVM, home))
    }
}

#[track_caller]
fn library_of(command: &mut Command) -> PathBuf {
    let outcome = succeed(command);
    assert_eq!(outcome.stderr, "");
    outcome.stdout.trim_end().into()
}

#[test]
fn a_copy_of_the_executable_carries_it() {
    let account = Account::new();
    succeed(Command::new("cp").arg(DLVM).arg(account.path("dlvm")));
    let library = library_of(&mut account.command(account.path("dlvm"), "home"));
    assert_eq!(library.parent(), Some(&*account.path("home/.cache/dlvm")));
    assert_eq!(library.metadata().unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn the_cache_folder_is_made_where_it_is_configured() {
    let account = Account::new();
    let mut command = account.command(DLVM, "home");
    let library = library_of(command.env("XDG_CACHE_HOME", account.path("new/cache")));
    assert!(library.starts_with(account.path("new/cache/dlvm")));
}

#[test]
fn unusable_homes_are_passed_over() {
    let account = Account::new();
    for (name, mode) in [
        ("a b", 0o755),
        ("a:b", 0o755),
        ("$LIB", 0o755),
        ("open", 0o777),
        ("open/inner", 0o700),
        ("group", 0o775),
    ] {
        account.make(name, mode);
    }
    account.make("sticky/.cache/dlvm", 0o1777);
    symlink(account.path("open"), account.path("home/.cache")).unwrap();
    for home in [
        "a b",
        "a:b",
        "$LIB",
        "open",
        "open/inner",
        "group",
        "sticky",
        "home",
        "absent",
        "/proc",
        "/dev/null",
    ] {
        assert!(account.library(home).starts_with(account.path("tmp")), "{home}");
    }
    assert!(
        library_of(account.command(DLVM, "").env_remove("HOME")).starts_with(account.path("tmp"))
    );
    assert!(
        !account.path("absent").exists()
            && fs::read_dir(account.path("open")).unwrap().count() == 1
    );
}

#[test]
fn a_damaged_or_exposed_copy_is_replaced() {
    let account = Account::new();
    let library = account.library("home");
    let original = fs::read(&library).unwrap();
    fs::write(&library, "short").unwrap();
    assert!(fs::read(account.library("home")).unwrap() == original);
    fs::write(&library, vec![0; original.len()]).unwrap();
    set_mode(&library, 0o666);
    assert!(fs::read(account.library("home")).unwrap() == original);
}

#[test]
fn first_runs_can_race() {
    let account = Account::new();
    let start = |_| {
        account.command(DLVM, "home").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for child in [(); 4].map(start) {
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
    assert_eq!(fs::read_dir(account.path("home/.cache/dlvm")).unwrap().count(), 1);
}

#[test]
fn a_prebuilt_library_is_held_to_the_same_rule() {
    let account = Account::new();
    let prebuilt = account.path("home/prebuilt.so");
    fs::rename(account.library("home"), &prebuilt).unwrap();
    assert_eq!(library_of(account.command(DLVM, "home").env("DLVM_PRELOAD", &prebuilt)), prebuilt);
    set_mode(&account.path("home"), 0o777);
    let outcome = run(exec(&[]).arg("true").env("DLVM_PRELOAD", &prebuilt));
    assert_eq!(outcome.status.code(), Some(2));
    assert_contains(&outcome.stderr, "other users can write to");
}
