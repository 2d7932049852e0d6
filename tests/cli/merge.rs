//! `chomp merge`.

use crate::support::Folder;
use crate::support::database::{Database, rank};

/// A folder with a database for each (name, arguments of `enumerate`).
fn solved(databases: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for (name, arguments) in databases {
        folder.ok(&format!("enumerate {arguments} --db {name}"));
    }
    folder
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.path(name)).unwrap()
}

#[test]
fn a_merge_equals_one_run_and_a_second_changes_nothing() {
    let folder = solved(&[("a.db", "3x30"), ("b.db", "7"), ("both.db", "3x30 7")]);
    let sources = [bytes(&folder, "a.db"), bytes(&folder, "b.db")];
    assert!(folder.ok("merge a.db b.db --db all.db").contains("Boards: 97 added, 18 compared and equal."));
    assert_eq!(Database::at(&folder, "all.db").results(), Database::at(&folder, "both.db").results());
    let merged = bytes(&folder, "all.db");
    assert!(folder.ok("merge b.db a.db --db all.db").contains("Positions: 0 added, 7,170 compared"));
    assert!(bytes(&folder, "all.db") == merged);
    assert!([bytes(&folder, "a.db"), bytes(&folder, "b.db")] == sources);
    let provenance = "SELECT region, b.strip, second_strip FROM boards b JOIN runs USING (run_id)
                      WHERE width = 7 AND height IN (3, 4, 7) ORDER BY height";
    assert_eq!(Database::at(&folder, "all.db").ask(provenance), "3x30|3|6 7x7|6| 7x7||");
}

#[test]
fn it_counts_positions_as_enumerate_does() {
    let folder = Folder::new();
    assert!(folder.ok("enumerate 2x3 --db a.db").contains("Classified 9 new positions"));
    assert!(folder.ok("merge a.db").contains("Positions: 9 added, 0 compared"));
    assert!(folder.ok("merge a.db").contains("Positions: 0 added, 9 compared"));
}

#[test]
fn partial_strips_in_different_chunks_finish_each_other() {
    for options in ["", "--skip-overlap"] {
        let folder = solved(&[("a.db", "5x12"), ("b.db", "5x12"), ("whole.db", "5x12")]);
        let (start, end) = (rank(5, &[10]), rank(5, &[13]));
        Database::at(&folder, "a.db").cut_back(5, 9, &[start + 40..start + 900, start + 2000..end]);
        Database::at(&folder, "b.db").cut_back(5, 7, &[rank(5, &[8, 3])..start + 333, start + 500..start + 2001]);
        folder.ok("merge a.db --db all.db");
        assert_eq!(Database::at(&folder, "all.db").ask("SELECT * FROM strips"), "5|9");
        folder.ok(&format!("merge b.db --db all.db {options}"));
        assert_eq!(Database::at(&folder, "all.db").results(), Database::at(&folder, "whole.db").results());
    }
}

#[test]
fn a_run_resumes_a_merged_strip_of_more_than_one_batch() {
    let folder = solved(&[("a.db", "5x12"), ("whole.db", "5x14")]);
    let source = Database::at(&folder, "a.db");
    source.repack(5, &source.p_ranks(5), 2);
    folder.ok("merge a.db");
    folder.ok("enumerate 5x14");
    folder.ok("merge a.db whole.db");
    assert_eq!(Database(folder.sqlite()).results(), Database::at(&folder, "whole.db").results());
}

#[test]
fn summaries_are_marked_until_their_positions_arrive() {
    let folder = solved(&[("small.db", "4"), ("large.db", "6")]);
    let marked = || Database::at(&folder, "small.db").ask("SELECT count(*), sum(summary_only) FROM boards");
    folder.ok("merge large.db --summary-only --db small.db");
    assert_eq!(marked(), "21|11");
    folder.ok("merge small.db --db copy.db");
    assert_eq!(Database::at(&folder, "copy.db").results(), Database::at(&folder, "small.db").results());
    folder.ok("merge large.db --db small.db");
    folder.ok("merge copy.db --db small.db");
    assert_eq!(marked(), "21|0");
}

#[test]
fn a_second_strip_survives_a_summary() {
    let folder = solved(&[("a.db", "4x9"), ("b.db", "4x9 --strip-height 9"), ("c.db", "4x9")]);
    let strips = |name| Database::at(&folder, name).ask("SELECT DISTINCT strip, second_strip FROM boards");
    folder.ok("merge a.db c.db --summary-only --db one.db");
    assert_eq!(strips("one.db"), "4|");
    folder.ok("merge b.db --summary-only --db one.db");
    folder.ok("merge c.db one.db --summary-only --db two.db");
    assert_eq!([strips("one.db"), strips("two.db")], ["4|9", "4|9"]);
}

#[test]
fn the_summaries_of_many_boards_are_small_and_need_no_other_file() {
    let folder = solved(&[("a.db", "1x20000 2x4000 3x400")]);
    folder.ok("merge a.db --summary-only --journal rollback --db small.db");
    let summary = Database::at(&folder, "small.db");
    assert_eq!(summary.ask("SELECT count(*), (SELECT count(*) FROM chunks) FROM boards"), "24397|0");
    assert_eq!(summary.ask("PRAGMA journal_mode"), "delete");
    assert!(bytes(&folder, "small.db").len() < 3_000_000);
}

#[test]
fn one_strip_can_be_taken_alone() {
    let folder = solved(&[("a.db", "3x30 7"), ("strip.db", "6x7")]);
    folder.ok("merge a.db --only-strip 6 --db one.db");
    let taken = Database::at(&folder, "one.db");
    assert_eq!(taken.results(), Database::at(&folder, "strip.db").results());
    assert_eq!(taken.ask("PRAGMA journal_mode"), "wal");
}

#[test]
fn the_later_state_of_a_run_wins_in_either_order() {
    let folder = solved(&[("late.db", "5"), ("other.db", "2x9")]);
    std::fs::copy(folder.path("late.db"), folder.path("early.db")).unwrap();
    Database::at(&folder, "early.db").forge("UPDATE runs SET ending = 'killed', ended_at = NULL, positions_done = 3");
    for order in ["early.db late.db", "late.db early.db"] {
        folder.ok(&format!("merge other.db {order} --db '{order}'"));
        let runs = Database::at(&folder, order).ask("SELECT run_id, region, ending FROM runs");
        assert_eq!(runs, "1|2x9|done 2|5x5|done");
    }
}

#[test]
fn any_disagreement_or_damage_changes_nothing() {
    let edit = |sql: &'static str| Box::new(move |source: &Database| source.forge(sql)) as Box<dyn Fn(&Database)>;
    let cases = [
        (edit("UPDATE boards SET n_p_positions = 99 WHERE height = 3 AND width = 5"), "disagree on 3x5"),
        (
            edit("UPDATE winning_moves SET bite_col = 2 WHERE height = 4 AND width = 5"),
            "4x5 in winning_moves contradicts itself",
        ),
        (edit("UPDATE boards SET n_p_positions = 99 WHERE height = 3 AND width = 9"), "disagree on 3x9"),
        (edit("DELETE FROM boards WHERE height = 3 AND width = 8"), "has 3x8, but boards lacks it"),
        (
            edit(
                "UPDATE boards SET n_p_positions = n_p_positions + 1 WHERE height = 4 AND width >= 6;
                 UPDATE strip_counts SET n_p_positions = n_p_positions + 1 WHERE height = 4 AND width = 6",
            ),
            "disagrees on 4x6",
        ),
        (edit("DELETE FROM runs"), "impossible"),
        (edit("UPDATE finished SET end_rank = 9223372036854775807"), "finished ranks"),
        (edit("UPDATE chunks SET checksum = checksum + 1"), "fails its checksum"),
        (edit("DELETE FROM chunks"), "is missing"),
        (Box::new(|source| source.flip(4, &[&[5, 4, 2, 1]])), "whether 5,4,2,1 is P"),
        (Box::new(|source| source.flip(4, &[&[5, 5, 2, 2]])), "whether 5^2,2^2 is P"),
        (Box::new(|source| source.flip(4, &[&[9, 4, 2, 1]])), "4x9 disagree"),
    ];
    let folder = solved(&[("target.db", "4x6"), ("good.db", "2x20"), ("sound.db", "4x9")]);
    let before = bytes(&folder, "target.db");
    for (spoil, message) in cases {
        std::fs::copy(folder.path("sound.db"), folder.path("bad.db")).unwrap();
        spoil(&Database::at(&folder, "bad.db"));
        let ran = folder.fails("merge good.db bad.db --db target.db", 1, message);
        assert!(ran.stderr.contains("nothing was merged, because of bad.db"), "{ran:?}");
        assert!(bytes(&folder, "target.db") == before, "{message}");
    }
    folder.fails("merge sound.db bad.db --db new.db", 1, "nothing was merged");
    assert!(!folder.path("new.db").exists());
    folder.fails("merge bad.db --db target.db --journal rollback", 1, "nothing was merged");
    assert_eq!(Database::at(&folder, "target.db").ask("PRAGMA journal_mode"), "wal");
}

#[test]
fn the_target_is_skipped_and_strangers_are_refused() {
    let folder = solved(&[("a.db", "4"), ("b.db", "5")]);
    let ran = folder.run("merge ./a.db b.db b.db --db a.db");
    assert!(ran.code == Some(0) && ran.stderr.contains("skipping ./a.db"), "{ran:?}");
    std::fs::write(folder.path("notes.txt"), "not a database, though long enough to be taken for one").unwrap();
    folder.fails("merge a.db notes.txt --db new.db", 1, "not a chomp census");
    folder.fails("merge absent.db --db new.db", 1, "absent.db");
    folder.fails("merge new.db --db new.db", 1, "new.db");
    folder.fails("merge a.db --db notes.txt", 1, "not a chomp census");
    assert!(!folder.path("new.db").exists() && !folder.path("absent.db").exists());
}
