//! One database, and several users with different permissions.

use std::fs;
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::support::{Folder, Ran};

const NOBODY: u32 = 65534;

fn permit(folder: &Folder, name: &str, mode: u32) {
    fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
}

/// A census of 4x5. The tests give everyone the same permissions, so it does not matter who the colleague is.
fn shared(options: &str) -> Folder {
    let folder = Folder::solved(&format!("4x5 {options}"));
    permit(&folder, "", 0o777);
    // Another user may not reach the original.
    assert!(Command::new("cp").arg(env!("CARGO_BIN_EXE_chomp")).arg(folder.path("chomp")).status().unwrap().success());
    permit(&folder, "chomp", 0o755);
    folder
}

/// The command, for a user whom permissions bind. They do not bind root.
fn colleague(folder: &Folder, arguments: &str) -> Command {
    let mut command = Command::new(folder.path("chomp"));
    command.args(shlex::split(arguments).unwrap()).current_dir(folder.path("")).env_remove("CHOMP_DB");
    if folder.path("").metadata().unwrap().uid() == 0 {
        command.uid(NOBODY).gid(NOBODY);
    }
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

#[track_caller]
fn expect(folder: &Folder, arguments: &str, code: i32, text: &str) {
    let ran = Ran::from(colleague(folder, arguments).output().unwrap());
    assert!(ran.code == Some(code) && (ran.stdout.clone() + &ran.stderr).contains(text), "{arguments}: {ran:#?}");
}

#[test]
fn a_reader_without_locks_is_stopped_when_the_owner_starts_a_run() {
    // The subqueries are run anew for each row, and the rows fill the pipe long before they end.
    let query = "SELECT (SELECT count(*) FROM boards WHERE value > 0), \
                 (SELECT count(*) FROM winning_moves WHERE value > 0) FROM generate_series(1, 200000)";
    for (folder_mode, file_mode) in [(0o555, 0o444), (0o555, 0o666), (0o777, 0o444)] {
        let folder = shared("");
        let restrict = |folder_mode, file_mode| {
            permit(&folder, "data", folder_mode);
            permit(&folder, "data/chomp.db", file_mode);
        };
        restrict(folder_mode, file_mode);
        for (command, text) in [("verify", "passed"), ("table moves", "(3,3)"), ("analyze 5,5,2,2", "P-position")] {
            expect(&folder, command, 0, text);
        }
        assert_eq!(fs::read_dir(folder.path("data")).unwrap().count(), 2, "a reader left its logs");
        let mut reader = colleague(&folder, &format!("sql '{query}' --format csv")).spawn().unwrap();
        reader.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        restrict(0o755, 0o644);
        folder.ok("enumerate 8x10");
        let ran = Ran::from(reader.wait_with_output().unwrap());
        assert!(ran.code == Some(1) && ran.stderr.contains("began to write the file"), "{}", ran.stderr);
        assert!(ran.stdout.lines().count() > 100 && ran.stdout.lines().skip(1).all(|line| line == "14,13"));
        expect(&folder, "sql 'SELECT count(*) FROM boards'", 0, "52");
    }
}

#[test]
fn a_reader_without_locks_goes_on_while_the_owner_reads() {
    let query = "SELECT (SELECT count(*) FROM boards WHERE value > 0) FROM generate_series(1, 100000)";
    let folder = shared("");
    permit(&folder, "data/chomp.db", 0o444);
    let mut reader = colleague(&folder, &format!("sql '{query}' --format csv")).spawn().unwrap();
    reader.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    permit(&folder, "data/chomp.db", 0o644);
    for command in ["status", "verify", "table moves", "merge data/chomp.db --db copy.db"] {
        folder.ok(command);
    }
    let owner = folder.sqlite();
    owner.execute_batch("BEGIN; SELECT count(*) FROM boards").unwrap();
    assert!(folder.path("data/chomp.db-wal").exists());
    let ran = Ran::from(reader.wait_with_output().unwrap());
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    assert_eq!(ran.stdout.lines().filter(|&line| line == "14").count(), 100_000);
}

#[test]
fn a_reader_follows_a_log_that_is_in_use_and_refuses_one_that_is_out_of_reach() {
    let folder = shared("");
    permit(&folder, "data/chomp.db", 0o644);
    let owner = folder.sqlite();
    owner.execute_batch("CREATE TABLE mine AS SELECT 'only in the log' AS note").unwrap();
    let restrict = |name: &str, mode| permit(&folder, &format!("data/chomp.db{name}"), mode);
    ["", "-wal", "-shm"].iter().for_each(|name| restrict(name, 0o444));
    permit(&folder, "data", 0o555);
    expect(&folder, "sql 'SELECT * FROM mine'", 0, "only in the log");
    restrict("-shm", 0);
    expect(&folder, "sql 'SELECT * FROM mine'", 1, "cannot be read with your permissions");
    permit(&folder, "data", 0o755);
}

#[test]
fn a_reader_of_a_file_with_a_rollback_journal_takes_its_locks() {
    let folder = shared("--journal rollback");
    permit(&folder, "data/chomp.db", 0o444);
    // The first statement reads no table, so it fills the pipe without holding up the run.
    let script = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 100000) SELECT i FROM n; \
                  SELECT 'boards: ' || count(*) FROM boards";
    let mut reader = colleague(&folder, &format!("sql \"{script}\" --format json")).spawn().unwrap();
    reader.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    permit(&folder, "data/chomp.db", 0o644);
    folder.ok("enumerate 8x10 --time-limit 1m");
    let ran = Ran::from(reader.wait_with_output().unwrap());
    assert!(ran.code == Some(0) && ran.stdout.contains("boards: 52"), "{}", ran.stderr);
}

#[test]
fn the_lock_file_of_another_user_shuts_nobody_out_unless_it_is_held() {
    let folder = shared("");
    permit(&folder, "data", 0o777);
    permit(&folder, "data/chomp.db", 0o666);
    permit(&folder, "data/chomp.db.lock", 0o444);
    expect(&folder, "enumerate 4x6 --out theirs", 0, "Classified 84 new");
    let held = fs::File::open(folder.path("data/chomp.db.lock")).unwrap();
    held.lock().unwrap();
    expect(&folder, "enumerate 4x7 --out theirs", 1, "another chomp is writing");
    permit(&folder, "data/chomp.db.lock", 0);
    expect(&folder, "enumerate 4x7 --out theirs", 1, "delete it while no chomp is writing");
}

#[test]
fn a_new_lock_file_has_the_permissions_of_the_database_whatever_the_umask() {
    let folder = shared("");
    permit(&folder, "data/chomp.db", 0o660);
    fs::remove_file(folder.path("data/chomp.db.lock")).unwrap();
    let script = "umask 077; ./chomp enumerate 4x6 --db data/chomp.db";
    assert!(Command::new("sh").args(["-c", script]).current_dir(folder.path("")).output().unwrap().status.success());
    assert_eq!(folder.path("data/chomp.db.lock").metadata().unwrap().mode() & 0o777, 0o664);
}
