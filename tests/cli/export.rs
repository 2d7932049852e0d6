use crate::support::Folder;
use crate::support::database::Database;
use crate::support::output::{objects, rows};

#[test]
fn each_row_has_a_column_and_the_count_comes_first() {
    let folder = Folder::solved("4x5");
    let ran = folder.run("export 3x3");
    assert_eq!(ran.stdout, "row1,row2,row3\n1,0,0\n2,1,0\n2,2,1\n3,1,1\n3,2,0\n");
    assert_eq!(ran.stderr, "3x3 holds 5 P-positions.\n");
    assert_eq!(folder.ok("export 2 x 2 --format json"), "{\"row1\":1,\"row2\":0}\n{\"row1\":2,\"row2\":1}\n");
    // Mirrored, and a square that only follows from what was asked for.
    for (height, width) in [(5, 4), (5, 5)] {
        let query = format!("SELECT row1, row2, row3, row4, row5 FROM p_positions({height}, {width})");
        let exported = folder.ok(&format!("export {height}x{width}"));
        assert_eq!(exported.lines().skip(1).collect::<Vec<_>>(), rows(&folder, &query));
    }
}

#[test]
fn a_tall_board_has_more_columns_than_sql_gives() {
    let folder = Folder::solved("2x2001");
    let exported = objects(&folder.ok("export 40x2 --format json"));
    assert_eq!((exported.len(), &exported[39]["row39"], &exported[39]["row40"]), (40, &2.into(), &1.into()));
    folder.fails("export 2001x2 --into tall.db", 2, "at most 2000 columns");
}

#[test]
fn a_table_is_written_whole_beside_the_files_other_tables() {
    let folder = Folder::solved("4x100");
    let other = rusqlite::Connection::open(folder.path("my notes.db")).unwrap();
    other.execute_batch("CREATE TABLE notes (text); INSERT INTO notes VALUES ('mine')").unwrap();
    let summary = || -> String {
        let query =
            "SELECT count(*) || ' ' || sum(row4) || ' ' || typeof(row1) || ' ' || text FROM p_positions_4x100, notes";
        other.query_row(query, [], |row| row.get(0)).unwrap()
    };
    let expected =
        rows(&folder, "SELECT count(*) || ' ' || sum(row4) || ' integer mine' FROM p_positions(4, 100)").remove(0);
    for _ in 0..2 {
        assert_eq!(folder.ok("export 4x100 --into 'my notes.db'"), "");
        assert_eq!(summary(), expected);
    }
    folder.sqlite().execute("DELETE FROM chunks WHERE first_rank > 2000000", []).unwrap();
    folder.fails("export 4x100 --into 'my notes.db'", 1, "is missing");
    assert_eq!(summary(), expected);
    folder.fails("export 4x100 --into new.db", 1, "is missing");
    assert!(!folder.path("new.db").exists());
}

#[test]
fn only_an_earlier_export_is_replaced_and_its_indexes_stay() {
    let folder = Folder::solved("4");
    for board in [3, 4] {
        folder.ok(&format!("export {board} --into mine.db"));
    }
    let mine = Database::at(&folder, "mine.db");
    mine.0
        .execute_batch(
            "CREATE TABLE P_Positions_2x2 (note); INSERT INTO p_positions_2x2 VALUES ('mine');
             ALTER TABLE p_positions_3x3 ADD COLUMN note; CREATE INDEX by_row ON p_positions_4x4 (row2)",
        )
        .unwrap();
    for board in [2, 3] {
        folder.fails(&format!("export {board} --into mine.db"), 2, "not as an export leaves it");
    }
    folder.ok("export 4 --into mine.db");
    assert_eq!(mine.ask("SELECT count(*), note FROM p_positions_4x4 INDEXED BY by_row, p_positions_2x2"), "10|mine");
}

#[test]
fn what_cannot_be_exported_is_refused_and_nothing_is_touched() {
    let folder = Folder::solved("4");
    assert_eq!(folder.fails("export 9x4", 1, "`chomp enumerate 4x9`").stdout, "");
    folder.fails("export 0x4", 2, "is not a board");
    std::fs::write(folder.path("notes.txt"), "not a database").unwrap();
    for (file, message) in [("notes.txt", "is not an SQLite file"), ("data/chomp.db", "is a census")] {
        let before = std::fs::read(folder.path(file)).unwrap();
        folder.fails(&format!("export 4 --into {file}"), 2, message);
        assert!(std::fs::read(folder.path(file)).unwrap() == before);
    }
    folder.sqlite().execute("UPDATE boards SET n_p_positions = 6 WHERE height = 3 AND width = 3", []).unwrap();
    folder.fails("export 3", 1, "disagree on 3x3");
    Database(folder.sqlite()).edit("UPDATE boards SET n_p_positions = 5 WHERE height = 3 AND width = 3");
    Database(folder.sqlite()).flip(3, &[&[3, 2, 1]]);
    folder.fails("export 3", 1, "should have 5 P-positions, but its chunks hold 6");
}
