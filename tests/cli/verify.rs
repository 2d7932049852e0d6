//! `chomp verify` and scripts/check.py: each passes a sound database, and fails a damaged one.

use std::process::Command;

use crate::support::database::{Database, rank};
use crate::support::{Folder, Ran, repository};

/// The amount and the result in the line of the report that starts so.
fn line(report: &str, check: &str) -> String {
    let line = report.lines().find(|line| line.starts_with(check)).unwrap_or_else(|| panic!("{check}: {report}"));
    line[40..].split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A copy of `sound.db`, to spoil.
fn copy(folder: &Folder) -> Database {
    std::fs::copy(folder.path("sound.db"), folder.path("bad.db")).unwrap();
    Database::at(folder, "bad.db")
}

/// 5x9 in many chunks.
fn sound() -> Folder {
    let folder = Folder::solved("5x9 --db sound.db");
    let database = Database::at(&folder, "sound.db");
    database.repack(5, &database.p_ranks(5), 10);
    folder.ok("verify --db sound.db --full 5x9");
    folder
}

#[track_caller]
fn fails(folder: &Folder, options: &str, mismatch: &str) -> String {
    let ran = folder.fails(&format!("verify --db bad.db {options}"), 1, "bad.db failed its checks");
    assert!(ran.stdout.contains(mismatch) && ran.stdout.contains("bad.db FAILED"), "{mismatch}:\n{}", ran.stdout);
    ran.stdout
}

#[test]
fn a_sound_database_passes_and_the_report_says_how_much() {
    let folder = Folder::solved("3x130 6x13 9");
    folder.ok("enumerate 4x11 --strip-height 11");
    let report = folder.ok("verify --full 4x5 --samples 40");
    let database = Database(folder.sqlite());
    let stored = "SELECT count(*), sum(height * width - 1) FROM boards WHERE height < 9";
    assert_eq!(database.ask(stored), "419|52165");
    assert_eq!(line(&report, "counts and moves"), "419 boards ok");
    assert_eq!(line(&report, "definition, at every first move"), "52,165 moves ok");
    assert_eq!(line(&report, "definition, on random"), "160 positions ok");
    assert_eq!(line(&report, "definition, on every position"), "680 positions ok");
    assert!(!report.contains("not checked") && report.contains("9x9 is not stored"), "{report}");
    assert_eq!(report, folder.ok("verify --full 4x5 --samples 40 --threads 5"));
}

#[test]
fn damaged_chunks_are_named() {
    let folder = sound();
    let data: Vec<u8> =
        copy(&folder).0.query_row("SELECT data FROM chunks WHERE end_rank = 130", [], |row| row.get(0)).unwrap();
    for bit in [0, 17, 30, 8 * data.len() - 1] {
        let mut flipped = data.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        copy(&folder).0.execute("UPDATE chunks SET data = ? WHERE end_rank = 130", [flipped]).unwrap();
        fails(&folder, "", "ranks 120..130 (positions 4^3,3^2 to 5,1^3) fails its checksum");
    }
    for (edit, mismatch) in [
        ("UPDATE chunks SET data = substr(data, 1, length(data) - 1) WHERE end_rank = 130", "fails its checksum"),
        ("UPDATE chunks SET data = 'text' WHERE end_rank = 130", "fails its checksum"),
        ("UPDATE chunks SET first_rank = -1 WHERE end_rank = 130", "fails its checksum"),
        ("UPDATE chunks SET end_rank = 129.5 WHERE end_rank = 130", "is missing"),
        ("UPDATE chunks SET end_rank = 'text' WHERE end_rank = 130", "outside its finished ranks"),
        ("DELETE FROM chunks WHERE end_rank = 10", "ranks 0..10 (positions 1 to 2,1^3) is missing"),
        ("DELETE FROM chunks WHERE end_rank = 1280", "ranks 1270..1280"),
        ("DELETE FROM chunks WHERE end_rank = 2002", "to 9^5) is missing"),
        ("INSERT INTO chunks VALUES (NULL, 5, 2002, 2010, 0, x'')", "outside its finished ranks"),
        ("INSERT INTO chunks VALUES (NULL, 5, -9, 0, 0, x'')", "outside its finished ranks"),
        ("INSERT INTO chunks VALUES (NULL, 7, 0, 9, 0, x'')", "rows of a strip that strips lacks"),
        ("UPDATE finished SET end_rank = 2000", "claims width 9"),
    ] {
        copy(&folder).edit(edit);
        fails(&folder, "", mismatch);
    }
    let database = copy(&folder);
    database.edit("CREATE TEMP TABLE kept AS SELECT * FROM chunks WHERE end_rank = 130; UPDATE kept SET chunk_id = 0");
    database.repack(5, &database.p_ranks(5), 7);
    database.edit("INSERT INTO chunks SELECT * FROM kept");
    fails(&folder, "", "overlaps the one before it");
}

#[test]
fn edited_tables_are_named() {
    let folder = sound();
    let board = "WHERE height = 4 AND width = 5";
    for (edit, mismatch) in [
        (
            format!("UPDATE winning_moves SET bite_col = 2, eaten_width = 4, position_left = '5^2,1^2' {board}"),
            "4x5: strip 5 gives the winning moves (3,3), but the table says (3,2)",
        ),
        (format!("UPDATE winning_moves SET position_left = '5' {board}"), "(3,3) of 4x5 eats 2x3 and leaves 5^2,2^2"),
        (format!("UPDATE winning_moves SET bite_row = 9 {board}"), "(9,3) of 4x5 is not a move"),
        (format!("DELETE FROM winning_moves {board}"), "4x5 lists no winning move"),
        (format!("DELETE FROM boards {board}"), "4x5: strip 5 holds it, but the table boards lacks it"),
        (format!("UPDATE boards SET n_p_positions = n_p_positions + 1 {board}"), "4x5: strip 5 stores 16 P-positions"),
        (format!("UPDATE boards SET n_positions = 1 {board}"), "4x5 does not have 1 positions"),
        (format!("UPDATE boards SET n_winning_moves = 2 {board}"), "4x5 counts 2 winning moves"),
        (format!("UPDATE boards SET run_id = 9 {board}"), "4x5 names a run"),
        ("INSERT INTO boards VALUES (1, 10, 10, 1, 0, 1, 5, NULL, 0)".into(), "1x10 is not marked as a summary"),
        (format!("UPDATE strip_counts SET n_p_positions = 77 {board}"), "strip_counts says 77"),
        ("DELETE FROM strip_two_blocks WHERE top_width = 5".into(), "5^2,2^2 as P, but strip_two_blocks lacks it"),
    ] {
        copy(&folder).edit(&edit);
        fails(&folder, "", mismatch);
    }
}

#[test]
fn a_p_position_added_or_removed_under_a_new_checksum_is_named() {
    let folder = sound();
    for (rows, mismatch) in [
        (&[9, 7, 5, 3, 1][..], "9,7,5,3,1 is stored as P, but the bite"),
        (&[5, 5, 2, 2], "5^2,2^2 is stored as N, but no bite"),
        (&[7, 6], "7,6 as N, but two rows are P exactly when"),
        (&[6, 1, 1], "6,1^2 as P, but an L"),
        (&[6, 6, 6], "the rectangle 3x6 as P"),
        (&[1], "the poison alone, as N"),
        (&[8, 4, 4], "8,4^2 as N, against OEIS A029900"),
        (&[6, 3, 2], "OEIS A395126"),
        (&[5, 3, 2], "5,3,2 as N, against Brouwer"),
        (&[0], "lists the empty position"),
    ] {
        copy(&folder).flip(5, &[rows]);
        fails(&folder, "--full 5x9", mismatch);
    }
}

/// Exchanges a P-position of many blocks for an N-position of the same size, which no tally can see.
fn exchange(database: &Database) -> String {
    let (p, n) = ([9, 9, 8, 5, 4], [9, 7, 5, 3, 1]);
    let ranks = database.p_ranks(5);
    assert!(ranks.contains(&rank(5, &p)) && !ranks.contains(&rank(5, &n)));
    database.flip(5, &[&p, &n]);
    "9,7,5,3,1 is stored as P".into()
}

#[test]
fn only_the_definition_sees_an_exchange() {
    let folder = sound();
    let mismatch = exchange(&copy(&folder));
    folder.ok("verify --db bad.db --samples 0");
    assert!(line(&fails(&folder, "--samples 0 --full 9x5", &mismatch), "definition, on every").contains("FAILED"));
    assert!(line(&fails(&folder, "--samples 2000", "is stored as"), "definition, on random").contains("FAILED"));
}

#[test]
fn transposes_and_overlapping_strips_must_agree() {
    let folder = Folder::solved("3x9 4x5 --db sound.db");
    copy(&folder).flip(4, &[&[3, 2]]);
    let report = fails(&folder, "--samples 999", "strip 3 stores 3,2 as P, but strip 4 stores 3,2 as N");
    assert!(line(&report, "stored transposes").contains("FAILED"), "{report}");
}

#[test]
fn summaries_are_checked_as_far_as_they_can_be() {
    let folder = Folder::solved("6x13 8");
    folder.ok("merge data/chomp.db --summary-only --db sound.db");
    let report = folder.ok("verify --db sound.db");
    assert!(report.contains("without their positions: 66 boards"), "{report}");
    assert_eq!(line(&report, "definition, at every first move"), "0 moves not checked");
    folder.fails("verify --db sound.db --full 3", 1, "--with-positions");
    folder.fails("verify --db sound.db --full all", 1, "stores no positions");
    for (edit, mismatch) in [
        ("UPDATE boards SET n_p_positions = 896 WHERE height = 6 AND width = 13", "but 895 is published"),
        ("UPDATE boards SET n_p_positions = n_p_positions + 2 WHERE height = 8", "8x8 counts"),
        ("DELETE FROM winning_moves WHERE height = 6 AND bite_col = 12", "but Padhi finds (4,12) (5,9)"),
        ("UPDATE winning_moves SET bite_col = 2 WHERE height = 4 AND width = 5", "but Kitatai finds (3,3)"),
        ("UPDATE winning_moves SET bite_col = 3 WHERE height = 2 AND width = 9", "a theorem gives (2,9)"),
        ("UPDATE winning_moves SET bite_col = 3 WHERE height = 8", "a theorem gives (2,2)"),
        (
            "INSERT INTO winning_moves VALUES (6, 13, 1, 2, 6, 12, '1^6')",
            "6x13 has 3 winning first moves: they were not",
        ),
    ] {
        copy(&folder).edit(edit);
        fails(&folder, "", mismatch);
    }
}

#[test]
fn shapes_and_their_verdicts_are_checked() {
    let folder = Folder::solved("9^2,2^6 7^2,2^6 --strip-height 2 --db sound.db");
    folder.ok("enumerate 4x6 --db sound.db");
    folder.ok("enumerate 8^3,3^4 --db other.db");
    folder.ok("merge other.db --summary-only --db sound.db");
    let report = folder.ok("verify --db sound.db --full all");
    assert_eq!(line(&report, "verdicts equal"), "2 shapes ok");
    assert_eq!(line(&report, "shapes agree"), "3 shapes ok");
    assert!(
        report.contains("4x6 in strip 4, 9^2,2^6 in strip w^2|6^2") && report.contains("positions: 1 shape"),
        "{report}"
    );
    assert!(folder.ok("verify --db sound.db --full 8^2,2^3").contains("checked of 8^2,2^6 in strip w^2|6^2."));
    for (edit, mismatch) in [
        ("UPDATE shape_chunks SET checksum = 1", "strip w^2|6^2: the chunk for ranks"),
        ("INSERT INTO shape_chunks VALUES (NULL, 7, 0, 9, 0, x'')", "rows of a strip that shape_strips lacks"),
        ("UPDATE shape_strip_counts SET n_p_positions = 77 WHERE width = 5", "shape_strip_counts says 77"),
        ("DELETE FROM shape_strip_two_blocks WHERE top_width = 5", "5^2,2^2 as P, but shape_strip_two_blocks lacks it"),
        ("UPDATE shapes SET n_p_positions = 1", "shapes and shape_verdicts disagree"),
        ("UPDATE shapes SET summary_only = 0", "8^3,3^4 is not marked as a summary"),
        ("DELETE FROM searched_moves WHERE width = 5", "searched_moves and shape_verdicts disagree"),
    ] {
        copy(&folder).edit(edit);
        fails(&folder, "", mismatch);
    }
    forge_verdict(&copy(&folder), "9^2,2^6");
    fails(&folder, "", "9^2,2^6: strip w^2|6^2 stores 2,1 as P, but its verdict is N");
    forge_verdict(&copy(&folder), "8^3,3^4");
    fails(&folder, "", "8^3,3^4 and the table winning_moves disagree on whether 2,1 is P");
}

/// Drops the first P hook from a shape's record, under a new checksum.
fn forge_verdict(database: &Database, shape: &str) {
    let read = "SELECT record FROM shape_verdicts WHERE shape = ?";
    let mut record: Vec<u8> = database.0.query_row(read, [shape], |row| row.get(0)).unwrap();
    record[8] -= 1;
    record.drain(16..32);
    let checksum = crc32fast::hash(&[shape.as_bytes(), &record].concat());
    let write = "UPDATE shape_verdicts SET record = ?, checksum = ? WHERE shape = ?";
    database.0.execute(write, (record, checksum, shape)).unwrap();
}

#[test]
fn a_full_check_stops_with_exit_3_and_resumes_under_any_memory_without_changing_the_database() {
    let folder = Folder::solved("12x14");
    let before = std::fs::read(folder.path("data/chomp.db")).unwrap();
    let stopped = folder.fails("verify --full all --time-limit 1ms --threads 1", 3, "To resume, run the same command");
    assert!(line(&stopped.stdout, "definition, on every").ends_with("stopped") && !stopped.stdout.contains("passed"));
    let report = folder.ok("verify --full all --threads 2 --memory 45M");
    assert_eq!(line(&report, "definition, on every"), "9,657,699 positions ok");
    assert!(report.contains("An earlier command had checked") && !folder.path("data/chomp.db.checked").exists());
    assert!(std::fs::read(folder.path("data/chomp.db")).unwrap() == before);
}

#[test]
fn a_partial_strip_passes() {
    let folder = Folder::solved("5x12 --db cut.db");
    let start = rank(5, &[10]);
    Database::at(&folder, "cut.db").cut_back(5, 9, &[start + 40..start + 900, start + 2000..start + 3333]);
    folder.ok("merge cut.db");
    assert_eq!(line(&folder.ok("verify"), "counts and moves"), "35 boards ok");
}

#[test]
fn it_passes_during_a_run() {
    let folder = Folder::solved("7x8");
    let mut run = folder.command("enumerate 7x400 --time-limit 60s --threads 1 --memory 40M").spawn().unwrap();
    let reports: Vec<Ran> = (0..3).map(|_| folder.run("verify --samples 4")).collect();
    run.kill().and_then(|()| run.wait()).unwrap();
    assert!(reports.iter().all(|ran| ran.code == Some(0)), "{reports:#?}");
}

#[test]
fn bad_requests_are_refused() {
    let folder = Folder::new();
    folder.fails("verify", 1, "no census");
    folder.ok("enumerate 4");
    folder.ok("verify --full 4");
    folder.fails("verify --full 5", 1, "not all stored");
    folder.fails("verify --full 18", 1, "not all stored");
    folder.fails("verify --full 9,2^9", 1, "`chomp enumerate \"9,2^9\" --with-positions`");
    folder.fails("verify --full all --memory 9M", 2, "the least that will do is --memory");
    folder.fails("verify --time-limit 1h", 2, "--full");
    folder.fails("verify --full many", 2, "not a board");
}

#[test]
fn the_second_checker_passes_what_is_sound_and_no_more() {
    let folder = sound();
    folder.ok("enumerate 2x30 3x7 --strip-height 30 --db tall.db");
    let check = |arguments: &[&str], code: i32, message: &str| {
        let mut python = Command::new("python3");
        let ran: Ran = python
            .arg(repository("scripts/check.py"))
            .args(arguments)
            .current_dir(folder.path(""))
            .output()
            .unwrap()
            .into();
        assert!(ran.code == Some(code) && (ran.stdout.clone() + &ran.stderr).contains(message), "{ran:#?}");
    };
    check(&["sound.db"], 0, "all 2001 positions of 5x9");
    check(&["tall.db", "--positions", "500"], 0, "only 10 random positions of 30x3");
    for (name, rows) in [("leg.db", 2), ("both.db", 4), ("rows.db", 8)] {
        folder.ok(&format!("enumerate 9^2,5,3^2,2,1^2 --strip-height {rows} --db {name}"));
        check(&[name], 0, "the verdicts of 9^2,5,3^2,2,1^2");
        check(&[name, "--positions", "300"], 0, "only 10 random positions");
        forge_verdict(&Database::at(&folder, name), "9^2,5,3^2,2,1^2");
        check(&[name], 1, "the verdicts of 9^2,5,3^2,2,1^2");
    }
    exchange(&copy(&folder));
    check(&["bad.db"], 1, "breaks the definition");
    check(&["bad.db", "--positions", "9", "--samples", "2000"], 1, "breaks the definition");
    for (edit, message) in [
        ("UPDATE chunks SET checksum = 1 WHERE end_rank = 130", "fails its checksum"),
        ("DELETE FROM chunks WHERE end_rank = 130", "gap"),
        ("UPDATE winning_moves SET bite_col = 2 WHERE height = 4 AND width = 5", "4x5 lists the moves"),
        ("UPDATE boards SET n_p_positions = 2 WHERE height = 4 AND width = 5", "the row of 4x5"),
    ] {
        copy(&folder).edit(edit);
        check(&["bad.db"], 1, message);
    }
}
