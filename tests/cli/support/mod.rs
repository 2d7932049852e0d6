//! Runs the command in a folder of its own.

pub mod database;
pub mod output;
#[cfg(unix)]
pub mod slurm;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

/// A file of the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Writes a bash script that can be run.
#[cfg(unix)]
pub fn executable(folder: &Folder, name: &str, body: &str) {
    use std::os::unix::fs::PermissionsExt;

    let path = folder.path(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    // Another test's child could inherit a file that this process has open, which cannot then be run.
    let written = Command::new("sh")
        .args(["-c", r#"printf '#!/usr/bin/env bash\n%s\n' "$1" > "$0""#])
        .arg(&path)
        .arg(body)
        .status();
    assert!(written.unwrap().success());
    std::fs::set_permissions(path, std::fs::Permissions::from_mode(0o755)).unwrap();
}

/// An empty working folder, whose database is the default `data/chomp.db`.
pub struct Folder(tempfile::TempDir);

/// How a command ended.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder in which these limits have been enumerated.
    pub fn solved(limits: &str) -> Self {
        let folder = Self::new();
        folder.ok(&format!("enumerate {limits}"));
        folder
    }

    /// A folder whose database and write-ahead log have these bytes.
    pub fn with_files(database: &[u8], log: &[u8]) -> Self {
        let folder = Self::new();
        std::fs::create_dir(folder.path("data")).unwrap();
        std::fs::write(folder.path("data/chomp.db"), database).unwrap();
        std::fs::write(folder.path("data/chomp.db-wal"), log).unwrap();
        folder
    }

    /// For a command that might hang. The deadline only turns that into a failure.
    pub fn run_to_its_end(&self, arguments: &str) -> Ran {
        let [out, log] = ["stdout", "stderr"].map(|name| std::fs::File::create(self.path(name)).unwrap());
        let mut child = self.command(arguments).stdout(out).stderr(log).spawn().unwrap();
        let deadline = Instant::now() + Duration::from_secs(120);
        while child.try_wait().unwrap().is_none() {
            if Instant::now() > deadline {
                child.kill().unwrap();
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| std::fs::read(self.path(name)).unwrap());
        Output { status: child.wait().unwrap(), stdout, stderr }.into()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The default database, as any SQLite client sees it.
    pub fn sqlite(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path("data/chomp.db")).unwrap()
    }

    /// The command with these arguments, which are split as a shell would split them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_chomp"));
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path()).env_remove("CHOMP_DB");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    pub fn run_with_input(&self, arguments: &str, input: &[u8]) -> Ran {
        let mut child = self.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().unwrap().into()
        })
    }

    /// Expects success, and returns stdout.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        let ran = self.run(arguments);
        assert_eq!(ran.code, Some(0), "chomp {arguments}: {ran:#?}");
        ran.stdout
    }

    /// Expects this exit code, and this text on stderr.
    #[track_caller]
    pub fn fails(&self, arguments: &str, code: i32, message: &str) -> Ran {
        let ran = self.run(arguments);
        assert!(ran.code == Some(code) && ran.stderr.contains(message), "chomp {arguments}: {ran:#?}");
        ran
    }
}
