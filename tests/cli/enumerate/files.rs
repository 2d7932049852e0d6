//! Files that are foreign, old, damaged, or awkwardly named.

use std::fs;

use super::{number, tables, unbroken};
use crate::support::{Folder, Ran, repository};

#[test]
fn a_file_that_is_not_ours_or_is_too_new_is_left_as_it_was() {
    let folder = Folder::solved("4");
    fs::write(folder.path("notes.txt"), "Not a database.\n".repeat(99)).unwrap();
    let foreign = rusqlite::Connection::open(folder.path("other.db")).unwrap();
    foreign.execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE boards (x); INSERT INTO boards VALUES (1)").unwrap();
    folder.sqlite().execute_batch("PRAGMA user_version = 4").unwrap();
    let names = ["notes.txt", "other.db", "other.db-wal", "data/chomp.db"];
    let before = names.map(|name| fs::read(folder.path(name)).unwrap());
    for command in ["enumerate 5", "verify", "status", "table grid", "sql 'SELECT 1'"] {
        folder.fails(&format!("{command} --db notes.txt"), 1, "not a chomp census");
        folder.fails(&format!("{command} --db other.db"), 1, "not a chomp census");
        folder.fails(command, 1, "upgrade chomp");
    }
    assert!(names.map(|name| fs::read(folder.path(name)).unwrap()) == before);
    assert!(!folder.path("notes.txt.lock").exists());
}

/// The fixture must never be regenerated. It holds 7x7 and 6x13, and a stopped run on 9x22.
#[test]
fn a_database_of_format_1_opens_whole_and_resumes() {
    let folder = Folder::new();
    fs::create_dir(folder.path("data")).unwrap();
    fs::copy(repository("tests/fixtures/format-1.db"), folder.path("data/chomp.db")).unwrap();
    folder.ok("verify --full 6x13");
    assert!(folder.ok("analyze 6x13 --format json").contains("[[4,12],[5,9]]"));
    assert_eq!(number(&folder, "SELECT count(*) FROM runs WHERE ending = 'disk limit'"), 1);
    folder.ok("enumerate 9x22 --out out");
    assert!(tables(&folder, "out") == unbroken("9x22"));
}

#[test]
fn damage_is_named_and_never_used_and_a_repair_mends_it() {
    for (damage, fault) in [
        ("UPDATE chunks SET data = zeroblob(length(data)) WHERE chunk_id = 3", "fails its checksum"),
        ("UPDATE chunks SET data = 'text', end_rank = 'text' WHERE chunk_id = 3", "is missing"),
        ("UPDATE chunks SET end_rank = -5 WHERE chunk_id = 3", "is missing"),
        ("DELETE FROM chunks WHERE chunk_id = 3", "is missing"),
    ] {
        let folder = Folder::solved("8x20");
        folder.sqlite().execute(damage, []).unwrap();
        let ran = folder.fails("enumerate 8x21", 1, "--repair");
        assert!(ran.stderr.contains("the chunk of strip 8 for ranks") && ran.stderr.contains(fault), "{ran:?}");
        assert!(folder.ok("enumerate --repair").contains("Classified"));
        folder.ok("enumerate 8x21 --out out");
        assert!(tables(&folder, "out") == unbroken("8x21"));
        folder.ok("verify --samples 50");
    }
}

#[test]
fn a_truncated_file_is_refused() {
    let folder = Folder::solved("9x22");
    let file = fs::File::options().write(true).open(folder.path("data/chomp.db")).unwrap();
    file.set_len(file.metadata().unwrap().len() - 40_000).unwrap();
    for command in ["enumerate 9x22", "enumerate 9x23", "verify", "table counts"] {
        folder.fails(command, 1, "damaged");
    }
}

#[test]
fn awkward_paths_are_just_paths() {
    let folder = Folder::new();
    for name in ["Zoë's \"best\" 100%/a b?mode=memory#1.db", ":memory:", "file:x.db"] {
        let (db, out) = (shlex::try_quote(name).unwrap(), shlex::try_quote("tablés d'été").unwrap());
        folder.ok(&format!("enumerate 5 --db {db} --out {out}"));
        assert!(folder.path(name).metadata().unwrap().len() > 0);
        assert!(folder.ok(&format!("sql 'SELECT count(*) FROM boards' --db {db}")).contains("15"));
    }
    assert!(tables(&folder, "tablés d'été") == unbroken("5"));
}

#[test]
fn a_file_in_place_of_the_folder_is_refused_before_the_work() {
    let folder = Folder::new();
    fs::write(folder.path("out"), "in the way").unwrap();
    folder.fails("enumerate 9 --out out", 1, "choose another path");
    assert!(folder.read("out") == "in the way" && !folder.path("data").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn the_default_memory_is_a_quarter_of_a_ulimit_on_memory() {
    for limits in ["ulimit -v 1000000", "ulimit -d 1000000", "ulimit -v 2000000; ulimit -S -d 1000000"] {
        let folder = Folder::new();
        let mut limited = std::process::Command::new("sh");
        limited.args(["-c", &format!(r#"{limits}; exec "$0" enumerate 5 --threads 1 --db data/chomp.db"#)]);
        let ran = Ran::from(limited.arg(env!("CARGO_BIN_EXE_chomp")).current_dir(folder.path("")).output().unwrap());
        assert_eq!(ran.code, Some(0), "{ran:?}");
        assert_eq!(number(&folder, "SELECT memory_bytes FROM runs"), 1_024_000_000 / 4, "{limits}");
    }
}

#[cfg(unix)]
#[test]
fn a_file_size_limit_is_an_error_that_keeps_earlier_work() {
    let folder = Folder::solved("7x20");
    let mut limited = std::process::Command::new("sh");
    let script = r#"ulimit -f 2400; exec "$0" enumerate 7x48 --memory 30M --db data/chomp.db"#;
    limited.args(["-c", script, env!("CARGO_BIN_EXE_chomp")]).current_dir(folder.path(""));
    let ran = Ran::from(limited.output().unwrap());
    assert!(ran.code == Some(1) && ran.stderr.contains("ulimit -f"), "{ran:?}");
    assert!(number(&folder, "SELECT width FROM strips") > 20);
    folder.ok("enumerate 7x48 --out out");
    assert!(tables(&folder, "out") == unbroken("7x48"));
}

#[test]
fn output_that_nobody_reads_ends_quietly() {
    let folder = Folder::solved("5");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = Ran::from(folder.command("enumerate 5").stdout(writer).output().unwrap());
    assert!(ran.code == Some(0) && ran.stderr.is_empty(), "{ran:?}");
}
