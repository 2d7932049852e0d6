//! A file has one writer, by whatever name it is reached.

use std::fs;
use std::io::Read;
use std::os::unix::fs::symlink;
use std::process::Child;
use std::time::Duration;

use crate::support::{Folder, Ran};

/// A run on `a.db` that commits often, and does not finish by itself. It is killed if its test fails.
struct Run(Option<Child>);

impl Run {
    fn start(folder: &Folder, journal: &str) -> Self {
        folder.ok(&format!("enumerate 4x5 --db a.db --journal {journal}"));
        let mut command = folder.command("enumerate 9x500 --time-limit 2m --memory 40M --threads 1 --db a.db");
        let mut run = Self(Some(command.spawn().unwrap()));
        run.commits(folder);
        run
    }

    fn commits(&mut self, folder: &Folder) {
        let before = positions_done(folder, "a.db");
        while positions_done(folder, "a.db") == before {
            assert!(self.0.as_mut().unwrap().try_wait().unwrap().is_none(), "the run has ended");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.as_ref().unwrap().id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    #[track_caller]
    fn ends(mut self, code: i32, message: &str) {
        let ran = Ran::from(self.0.take().unwrap().wait_with_output().unwrap());
        assert!(ran.code == Some(code) && ran.stderr.contains(message), "{ran:#?}");
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        self.0.iter_mut().for_each(|child| _ = child.kill().and_then(|()| child.wait()));
    }
}

fn positions_done(folder: &Folder, name: &str) -> i64 {
    let db = rusqlite::Connection::open(folder.path(name)).unwrap();
    db.query_row("SELECT sum(positions_done) FROM runs", [], |row| row.get(0)).unwrap()
}

fn assert_sound(folder: &Folder, name: &str) {
    assert!(folder.ok(&format!("sql 'PRAGMA integrity_check' --format csv --db {name}")).ends_with("\nok\n"));
    folder.ok(&format!("verify --samples 5 --db {name}"));
}

#[test]
fn no_command_writes_a_file_that_has_a_hard_link() {
    let folder = Folder::solved("4x5");
    folder.ok("enumerate 3x9 --db other.db");
    fs::hard_link(folder.path("data/chomp.db"), folder.path("b.db")).unwrap();
    let before = fs::read(folder.path("b.db")).unwrap();
    for command in ["enumerate 6", "enumerate 4 --nim-values", "search 8 --max-positions 1e4", "merge other.db"] {
        for name in ["data/chomp.db", "b.db"] {
            folder.fails(&format!("{command} --db {name}"), 1, "has another name (a hard link)");
        }
    }
    assert!(folder.ok("table moves --db b.db").contains("(3,3)"));
    assert!(fs::read(folder.path("b.db")).unwrap() == before);
    fs::remove_file(folder.path("b.db")).unwrap();
    folder.ok("enumerate 6");
}

#[test]
fn a_link_that_is_made_during_a_run_lets_no_second_one_in() {
    let folder = Folder::new();
    let mut run = Run::start(&folder, "wal");
    symlink("a.db", folder.path("soft.db")).unwrap();
    symlink(".", folder.path("here")).unwrap();
    for name in ["soft.db", "here/a.db"] {
        folder.fails(&format!("enumerate 11 --db {name}"), 1, "another chomp is writing");
    }
    fs::hard_link(folder.path("a.db"), folder.path("hard.db")).unwrap();
    folder.fails("enumerate 11 --db hard.db", 1, "hard link");
    fs::remove_file(folder.path("a.db.lock")).unwrap();
    while !folder.path("a.db.lock").exists() {
        run.commits(&folder);
    }
    fs::remove_file(folder.path("hard.db")).unwrap();
    folder.fails("enumerate 11 --db a.db", 1, "another chomp is writing");
    run.signal("INT");
    run.ends(3, "");
    assert_sound(&folder, "a.db");
}

#[test]
fn a_run_whose_file_is_moved_stops_and_leaves_its_work_in_the_file() {
    for journal in ["wal", "rollback"] {
        let folder = Folder::new();
        folder.ok("enumerate 3x9 --db stranger.db");
        let (run, stranger) = (Run::start(&folder, journal), fs::read(folder.path("stranger.db")).unwrap());
        let done = positions_done(&folder, "a.db");
        run.signal("STOP");
        fs::rename(folder.path("a.db"), folder.path("b.db")).unwrap();
        if journal == "wal" {
            folder.fails("enumerate 11 --db b.db", 1, "under a name that it had before");
            fs::rename(folder.path("stranger.db"), folder.path("a.db")).unwrap();
        }
        run.signal("CONT");
        run.ends(1, "a.db was moved, replaced or deleted");
        assert!(positions_done(&folder, "b.db") >= done);
        assert_sound(&folder, "b.db");
        if journal == "wal" {
            assert_sound(&folder, "a.db");
            assert!(fs::read(folder.path("a.db")).unwrap() == stranger);
        }
        folder.ok("enumerate 11 --db b.db");
    }
}

#[test]
fn a_reader_of_a_hard_link_is_stopped_when_the_file_is_written() {
    let folder = Folder::solved("4x5");
    fs::hard_link(folder.path("data/chomp.db"), folder.path("b.db")).unwrap();
    let query = "SELECT (SELECT count(*) FROM boards WHERE value > 0) FROM generate_series(1, 200000)";
    let mut reader = folder.command(&format!("sql '{query}' --format csv --db b.db")).spawn().unwrap();
    reader.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    folder.sqlite().execute_batch("CREATE TABLE mine AS SELECT zeroblob(100000)").unwrap();
    let ran = Ran::from(reader.wait_with_output().unwrap());
    assert!(ran.code == Some(1) && ran.stderr.contains("began to write the file"), "{}", ran.stderr);
}
