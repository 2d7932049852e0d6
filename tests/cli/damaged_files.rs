//! Files whose SQLite structure is broken. Every command must end, and none may crash.

use std::fs;

use crate::support::{Folder, Ran};

const PAGE: usize = 16384;
/// A write-ahead log is a header and then frames, each of which is a header and a page.
const LOG_HEADER: usize = 32;
const FRAME: usize = 24 + PAGE;

/// Gives the exit code and what was said on stderr.
#[track_caller]
fn ends(folder: &Folder, arguments: &str) -> (i32, String) {
    let Ran { code, stderr: said, .. } = folder.run_to_its_end(arguments);
    assert!(matches!(code, Some(0 | 1)) && !said.contains("panicked"), "chomp {arguments}: {code:?} {said}");
    (code.unwrap(), said)
}

#[test]
fn an_index_of_chunks_that_is_out_of_order_is_named() {
    let folder = Folder::new();
    assert!(folder.command("enumerate 8x14").env("CHOMP_TILE_POSITIONS", "500").status().unwrap().success());
    let root = "SELECT rootpage FROM sqlite_schema WHERE type = 'index' AND tbl_name = 'chunks'";
    let page: u32 = folder.sqlite().query_row(root, [], |row| row.get(0)).unwrap();
    let mut database = fs::read(folder.path("data/chomp.db")).unwrap();
    // The index is one leaf. Past its middle, where a search begins, every pointer is made that of its first entry.
    let leaf = &mut database[(page as usize - 1) * PAGE..];
    let entries = usize::from(u16::from_be_bytes([leaf[3], leaf[4]]));
    assert!(leaf[0] == 10 && entries > 200, "{entries}");
    (entries / 2 + 1..entries).for_each(|entry| leaf.copy_within(8..10, 8 + 2 * entry));
    let damaged = Folder::with_files(&database, &[]);
    for (command, cause) in
        [("verify", "index of chunks is out of order"), ("merge data/chomp.db --db b.db", "damaged")]
    {
        let (code, said) = ends(&damaged, command);
        assert!(code == 1 && said.contains(cause), "{command}: {said}");
    }
    for command in ["export 8x14", "analyze 14^7,3", "enumerate 8x15", "enumerate --repair"] {
        ends(&damaged, command);
    }
}

/// A run is killed in its last checkpoint, which copies pages from the log to the file in order. Then the log is cut.
#[test]
fn a_cut_log_beside_a_half_written_file_hangs_nothing_and_never_passes_with_a_wrong_table() {
    let folder = Folder::solved("6x6");
    let before = fs::read(folder.path("data/chomp.db")).unwrap();
    let reader = folder.sqlite();
    // An open transaction keeps every commit in the log.
    reader.execute_batch("BEGIN; SELECT count(*) FROM boards").unwrap();
    ["6x12", "6x18", "6x24"].iter().for_each(|limit| _ = folder.ok(&format!("enumerate {limit}")));
    let log = fs::read(folder.path("data/chomp.db-wal")).unwrap();
    drop(reader);
    let (truth, after) = (folder.ok("table counts 6x24"), fs::read(folder.path("data/chomp.db")).unwrap());
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(3), 0);
    for _ in 0..12 {
        let copied = PAGE * rng.usize(1..=after.len() / PAGE);
        let database = [&after[..copied], before.get(copied..).unwrap_or_default()].concat();
        let damaged = Folder::with_files(&database, &log[..LOG_HEADER + rng.usize(FRAME..log.len() - LOG_HEADER)]);
        for command in ["status", "verify", "export 6x12", "merge data/chomp.db --db copy.db", "enumerate 6x24"] {
            ends(&damaged, command);
        }
        match ends(&damaged, "verify") {
            (0, _) => assert!(truth.lines().count() > 100 && agrees(&damaged, &truth)),
            _ => refused += 1,
        }
    }
    assert!(refused > 0);
}

fn agrees(folder: &Folder, truth: &str) -> bool {
    let ran = folder.run("table counts 6x24");
    ran.code != Some(0) || ran.stdout == truth
}

#[test]
fn a_new_database_takes_no_name_that_would_cost_another_file() {
    let folder = Folder::solved("3 --db x.db");
    folder.fails("enumerate 3 --db x.db.lock", 2, "choose another name");
    folder.fails("merge x.db --db x.db-wal", 2, "choose another name");
    std::fs::write(folder.path("chomp-journal"), "Dear diary").unwrap();
    folder.fails("enumerate 3 --db chomp", 2, "chomp-journal would be taken for the log");
    assert_eq!(folder.read("chomp-journal"), "Dear diary");
}
