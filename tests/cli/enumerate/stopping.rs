//! Signals, kills, and other programs on the same database.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command};
use std::time::Duration;

use super::{number, tables, unbroken};
use crate::support::{Folder, Ran};

/// It never finishes by itself, and commits often.
const ENDLESS: &str = "enumerate 9x500 --time-limit 5m --memory 40M --threads 1 --out out";

/// A run that is killed if its test fails.
struct Running(Option<Child>);

impl Running {
    fn start(mut command: Command) -> Self {
        Self(Some(command.spawn().unwrap()))
    }

    fn child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
    }

    /// Waits until it has committed more than it had.
    fn commits(&mut self, folder: &Folder) {
        let done = || {
            let db = rusqlite::Connection::open_with_flags(
                folder.path("data/chomp.db"),
                rusqlite::OpenFlags::SQLITE_OPEN_READ_WRITE,
            );
            db.and_then(|db| db.query_row("SELECT sum(positions_done) FROM runs", [], |row| row.get(0)))
                .unwrap_or(0_i64)
        };
        let before = done();
        while done() <= before {
            assert!(self.child().try_wait().unwrap().is_none(), "the run has ended");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn says(&mut self, text: &str) {
        let log = BufReader::new(self.child().stderr.as_mut().unwrap());
        assert!(log.lines().any(|line| line.unwrap().contains(text)), "the run never said {text}");
    }

    fn signal(&mut self, name: &str) {
        let kill = format!("kill -{name} {}", self.child().id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    fn stop(mut self, signal: &str) -> Ran {
        self.signal(signal);
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            let _ = (child.kill(), child.wait());
        }
    }
}

#[test]
fn a_signal_or_the_time_limit_stops_it_cleanly_and_says_how_to_resume() {
    let folder = Folder::new();
    for signal in ["INT", "TERM"] {
        let mut run = Running::start(folder.command(ENDLESS));
        run.commits(&folder);
        let ran = run.stop(signal);
        assert!(ran.code == Some(3) && ran.stderr.contains(&format!("chomp {ENDLESS}")), "{ran:?}");
        assert!(folder.read("out/winning_moves.csv").contains("\n4,5,3,3\n"));
    }
    folder.fails("enumerate 9x500 --time-limit 200ms", 3, "at the time limit");
    assert_eq!(number(&folder, "SELECT count(*) FROM runs WHERE ending = 'signal'"), 2);
    let finished = number(&folder, "SELECT sum(end_rank - max(first_rank, 1)) FROM finished");
    assert_eq!(number(&folder, "SELECT sum(positions_done) FROM runs"), finished);
    folder.ok("verify --samples 20");
}

#[test]
fn under_nohup_it_logs_and_outlives_a_hangup() {
    let folder = Folder::new();
    let mut command = Command::new("sh");
    let script = format!(r#"trap '' HUP; exec "$0" {ENDLESS} --db data/chomp.db"#);
    command.args(["-c", &script, env!("CARGO_BIN_EXE_chomp")]).current_dir(folder.path(""));
    command.stderr(std::process::Stdio::piped()).stdout(std::process::Stdio::null());
    let mut run = Running::start(command);
    run.commits(&folder);
    run.signal("HUP");
    run.says("positions/s");
    assert_eq!(run.stop("TERM").code, Some(3));
}

#[test]
fn kills_at_random_moments_change_no_table() {
    let (mut rng, folder, expected) = (fastrand::Rng::with_seed(11), Folder::new(), unbroken("15 4x250"));
    for round in 0..8 {
        let journal = ["wal", "rollback"][rng.usize(..2)];
        let options = format!("--threads {} --memory {}M --journal {journal}", rng.u32(1..5), rng.u32(36..60));
        let run = Running::start(folder.command(&format!("enumerate 15 4x250 --out out {options}")));
        std::thread::sleep(Duration::from_millis(rng.u64(..20 + 60 * round)));
        let ran = run.stop("KILL");
        assert!(matches!(ran.code, None | Some(0)), "{ran:?}");
    }
    folder.ok("enumerate 15 4x250 --out out");
    assert!(tables(&folder, "out") == expected);
    folder.ok("verify --samples 20");
}

#[test]
fn a_second_writer_is_refused_and_a_dead_one_leaves_no_lock() {
    let folder = Folder::new();
    let mut run = Running::start(folder.command(ENDLESS));
    run.commits(&folder);
    std::os::unix::fs::symlink("data/chomp.db", folder.path("link.db")).unwrap();
    for database in ["data/chomp.db", "link.db"] {
        folder.fails(&format!("enumerate 11 --db {database}"), 1, "another chomp is writing");
    }
    run.stop("KILL");
    folder.ok("enumerate 11");
    assert_eq!(number(&folder, "SELECT run_id FROM runs WHERE ending = 'killed'"), 1);
}

#[test]
fn a_reader_makes_it_wait_and_say_why_but_never_fail() {
    for (journal, why) in [("wal", "write-ahead log"), ("rollback", "blocks the next commit")] {
        let folder = Folder::new();
        let mut command = folder.command(&format!("{ENDLESS} --journal {journal}"));
        command.env("CHOMP_LOG_CAP", "300000");
        let mut run = Running::start(command);
        run.commits(&folder);
        let reader = folder.sqlite();
        reader.execute_batch("BEGIN").unwrap();
        let boards = || reader.query_row("SELECT count(*) FROM boards", [], |row| row.get::<_, i64>(0)).unwrap();
        let seen = boards();
        run.says(why);
        assert_eq!(boards(), seen);
        reader.execute_batch("COMMIT").unwrap();
        run.commits(&folder);
        reader.execute_batch("BEGIN").unwrap();
        boards();
        assert_eq!(run.stop("TERM").code, Some(3));
        drop(reader);
        folder.ok("verify --samples 20");
    }
}
