//! What a merge takes besides the listed results: a user's own tables, and packed summaries.

use crate::support::Folder;
use crate::support::database::Database;
use crate::support::output::{assert_has, rows};

const BACK_UP: &str = "merge data/chomp.db --db backup.db";

#[test]
fn a_backup_has_the_users_tables_and_views_and_never_loses_a_row_of_either_side() {
    let folder = Folder::solved("4x5");
    let own = Database(folder.sqlite());
    own.edit(
        r#"CREATE TABLE "my ""notes""" (width INTEGER PRIMARY KEY, note, twice AS (2 * width));
           CREATE INDEX mine ON boards (n_p_positions); CREATE VIEW wide AS SELECT * FROM boards WHERE width = 5;
           CREATE TRIGGER stamp AFTER DELETE ON boards BEGIN SELECT 1; END;
           INSERT INTO "my ""notes""" VALUES (4, x'00ff'), (5, 'kept')"#,
    );
    let notes = r#"SELECT * FROM "my ""notes""""#;
    assert_has(&folder.run(BACK_UP).stderr, &["the trigger stamp of data/chomp.db is not copied"]);
    let backup = Database::at(&folder, "backup.db");
    for query in
        [notes, "SELECT height, n_p_positions FROM wide", "SELECT tbl_name FROM sqlite_master WHERE name = 'mine'"]
    {
        assert_eq!(backup.ask(query), own.ask(query));
    }

    own.edit(r#"INSERT INTO "my ""notes""" VALUES (6, 1.5)"#);
    folder.ok(BACK_UP);
    let before = backup.ask(notes);
    assert_eq!(before, own.ask(notes));

    own.edit(r#"DROP VIEW wide; CREATE VIEW wide AS SELECT 7; UPDATE "my ""notes""" SET note = 'new' WHERE width = 5"#);
    for _ in 0..2 {
        assert_has(&folder.run(BACK_UP).stderr, &[r#"is kept as my "notes"_2"#, "is kept as wide_2"]);
        assert_eq!(backup.ask(notes), before);
        assert_eq!(backup.ask(r#"SELECT * FROM "my ""notes""_2""#), own.ask(notes));
        assert_eq!(backup.ask("SELECT * FROM wide_2"), "7");
        assert_eq!(backup.ask("SELECT count(*) FROM sqlite_master WHERE name LIKE '%3'"), "0");
    }
}

#[test]
fn packed_boards_are_answered_and_carried_on_but_not_listed() {
    let folder = Folder::solved("4x400 --db whole.db");
    folder.ok("merge whole.db --summary-only --packed --db packed.db");
    assert_has(&folder.ok("merge packed.db"), &["Boards: 795 added"]);
    assert_has(&folder.ok("merge packed.db"), &["Boards: 0 added, 795 compared"]);
    assert_eq!(rows(&folder, "SELECT count(*) FROM boards"), ["0"]);
    let question = "analyze 4x400 399x4 3x400 --format json";
    assert_eq!(folder.ok(question), folder.ok(&format!("{question} --db whole.db")));
    assert_has(&folder.ok("status"), &["3x400", "4x400"]);
    folder.ok("enumerate 4x9");
    assert_has(&folder.ok("verify"), &["Packed summaries: 795 boards"]);
}

#[test]
fn a_packed_board_must_agree_with_a_listed_one_whichever_comes_first() {
    let folder = Folder::solved("3x9 --db true.db");
    folder.ok("merge true.db --summary-only --db false.db");
    let forged = Database::at(&folder, "false.db");
    let numbers = format!(
        "3|9|999|{}",
        forged.ask("SELECT bite_row, bite_col FROM winning_moves WHERE (height, width) = (3, 9)")
    );
    let bytes: Vec<u8> = numbers.split('|').flat_map(|number| number.parse::<u64>().unwrap().to_le_bytes()).collect();
    forged.forge(&format!(
        "UPDATE boards SET n_p_positions = 999 WHERE (height, width) = (3, 9);
         UPDATE summary_checksums SET checksum = {} WHERE (height, width) = (3, 9)",
        crc32fast::hash(&bytes)
    ));
    folder.ok("merge false.db --summary-only --packed --db packed.db");
    for command in ["merge packed.db --db true.db", "merge true.db --db packed.db"] {
        folder.fails(command, 1, "disagrees on 3x9");
    }
}
