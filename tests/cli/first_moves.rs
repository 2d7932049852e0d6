//! The verdict on every first move, in SQL and in figures.

use crate::support::Folder;
use crate::support::output::{assert_has, rows};

/// Its hooks prove that (2,3) wins 40x60, and that (2,2) to (3,3) lose 41x60.
fn searched() -> Folder {
    Folder::solved("8x10 60^2,2^58 60,2^39")
}

fn verdict(folder: &Folder, board: &str, bite: &str) -> String {
    let query = format!("SELECT verdict, proved_by, checked FROM first_moves_of('{board}')");
    rows(folder, &format!("{query} WHERE (bite_row, bite_col) = ({bite})")).concat()
}

#[test]
fn each_bite_names_the_shape_or_the_theorem_that_decides_it() {
    let folder = searched();
    for (board, bite, expected) in [
        ("40x60", "2,3", "wins,\"60,2^39\",0"),
        ("60x40", "3,2", "wins,\"60,2^39\",0"),
        ("40x60", "3,3", "loses,\"60^2,2^58\",0"),
        ("40x60", "40,60", "loses,\"60,2^39\",0"),
        ("40x60", "4,2", "open,,0"),
        ("40x60", "1,60", "loses,strategy stealing,1"),
        ("70x90", "2,2", "loses,L theorem,1"),
        ("70x90", "2,3", "open,,0"),
        ("10x8", "9,4", "wins,8x10,0"),
        ("11x12", "11,12", "loses,11x12,0"),
        ("1x9", "1,2", "wins,one-row theorem,1"),
        ("900x2", "900,2", "wins,two-row theorem,1"),
        ("50", "2,3", "loses,square theorem,1"),
    ] {
        assert_eq!(verdict(&folder, board, bite), expected, "{board} {bite}");
    }
    // The bites of column 2 from row 4 on are open.
    let counts = "SELECT verdict, count(*) FROM first_moves_of('40x60') GROUP BY 1";
    assert_eq!(rows(&folder, counts), ["loses,2361", "open,37", "wins,1"]);
}

#[test]
fn on_a_solved_board_it_has_every_bite_and_agrees_with_outcome() {
    let query = "WITH named AS (SELECT height || 'x' || width AS board FROM boards_both_ways)
                 SELECT count(*), sum(verdict = iif(outcome(position_left) = 'P', 'wins', 'loses'))
                 FROM named, first_moves_of(board) AS f, moves_of(board) AS m
                 WHERE (f.bite_row, f.bite_col) = (m.bite_row, m.bite_col)";
    let folder = searched();
    let bites = &rows(&folder, "SELECT sum(height * width - 1) FROM boards_both_ways")[0];
    assert_eq!(rows(&folder, query), [format!("{bites},{bites}")]);
}

#[test]
fn a_verdict_is_checked_only_once_what_it_rests_on_is() {
    let folder = searched();
    folder.ok("enumerate 60,2^39 4x5 9,2^7 --check");
    for (board, bite, expected) in [
        ("40x60", "2,3", "wins,\"60,2^39\",1"),
        ("40x60", "3,3", "loses,\"60,2^39\",1"),
        ("40x60", "3,2", "loses,\"60^2,2^58\",0"),
        ("5x4", "4,4", "loses,4x5,1"),
        ("8x9", "2,3", "loses,\"9,2^7\",1"),
        ("8x9", "6,7", "wins,8x9,0"),
    ] {
        assert_eq!(verdict(&folder, board, bite), expected, "{board} {bite}");
    }
}

#[test]
fn what_is_not_a_board_or_is_too_large_is_refused() {
    let folder = Folder::new();
    for (call, message) in [
        ("first_moves_of", "takes a board"),
        ("first_moves_of(8)", "takes a board as text"),
        ("first_moves_of('5,5,3')", "5^2,3 is not one"),
        ("first_moves_of('0x3')", "from 1 to"),
        ("first_moves_of('20000x20001')", "with LIMIT"),
    ] {
        folder.fails(&format!("sql \"SELECT * FROM {call}\""), 2, message);
    }
    assert_eq!(rows(&folder, "SELECT bite_col FROM first_moves_of('999999x1000000') LIMIT 2"), ["2", "3"]);
    for argument in ["NULL", "'1x1'"] {
        assert_eq!(rows(&folder, &format!("SELECT count(*) FROM first_moves_of({argument})")), ["0"]);
    }
}

#[test]
fn draw_shades_the_decided_corner_as_sql_has_it() {
    let folder = searched();
    for board in ["40x60", "60x40", "41x60", "500x500"] {
        let drawing = folder.ok(&format!("draw {board} --winning --bare"));
        let query = format!(
            "SELECT CASE verdict WHEN 'wins' THEN '*' WHEN 'loses' THEN 'L' ELSE '?' END
             FROM first_moves_of('{board}') WHERE max(bite_row, bite_col) <= 10"
        );
        let expected = format!("X{}", rows(&folder, &query).concat().replace('L', "-"));
        assert_eq!(drawing.replace([' ', '\n', '.'], ""), expected, "{board}");
    }
    assert_has(
        &folder.ok("draw 40x60 --winning"),
        &["* wins - loses ? open", "2,361 are proved to lose, and 37 are open", "the 10 rows and 10 columns nearest"],
    );
    assert_has(&folder.ok("draw 41x60 --winning --format svg"), &["No winning bite is known", ">open</text>"]);
    folder.fails("draw 2x300 --winning", 2, "too large to draw");
    folder.fails("draw 500x500 --winning --moves 2,2", 2, "too large to draw");
}
