//! `chomp search`. scripts/kill_test.py kills larger ones.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::support::database::Database;
use crate::support::output::{assert_has, objects, rows};
use crate::support::{Folder, repository};

const SHAPES: &str =
    "SELECT shape, n_positions, n_p_positions, hex(record) FROM shapes JOIN shape_verdicts USING (shape)";

fn searched(arguments: &str) -> Folder {
    let folder = Folder::new();
    folder.ok(&format!("search {arguments}"));
    folder
}

fn ask(folder: &Folder, query: &str) -> String {
    Database::at(folder, "data/chomp.db").ask(query)
}

fn moves_of(folder: &Folder, board: &str) -> String {
    let moves = "SELECT bite_row, bite_col, complete FROM known_winning_moves";
    ask(folder, &format!("{moves} WHERE height || 'x' || width = '{board}' ORDER BY 1"))
}

#[test]
fn every_verdict_agrees_with_the_frontier() {
    let folder = searched("24 --max-positions 2e7");
    let frontier = std::fs::read_to_string(repository("results/frontier/winning_moves.csv")).unwrap();
    let truth: BTreeSet<&str> = frontier.lines().collect();
    let known = rows(&folder, "SELECT height, width, bite_row, bite_col FROM known_winning_moves");
    assert!(known.len() > 120 && known.iter().all(|row| truth.contains(row.as_str())), "{known:?}");
    for board in rows(&folder, "SELECT DISTINCT height, width FROM known_winning_moves WHERE complete") {
        let is_on = |row: &&str| row.starts_with(&format!("{board},"));
        assert!(
            truth.iter().copied().filter(is_on).eq(known
                .iter()
                .map(String::as_str)
                .filter(is_on)
                .collect::<BTreeSet<_>>())
        );
    }
    // A merge compares the losing verdicts too.
    std::fs::copy(repository("results/frontier/frontier.db"), folder.path("frontier.db")).unwrap();
    folder.ok("merge data/chomp.db --db frontier.db");
    assert_eq!(ask(&folder, "SELECT count(*) FROM boards UNION ALL SELECT count(*) FROM shape_chunks"), "0 0");
    assert_eq!(ask(&folder, "SELECT max(n_positions) <= 2e7, min(summary_only) FROM shapes"), "1|1");
}

#[test]
fn it_repeats_no_hook_and_writes_the_table_of_known_moves() {
    let folder = searched("30 --max-positions 1e6");
    let first = ask(&folder, SHAPES);
    assert_eq!(folder.read("results/30x30/known_winning_moves.csv"), folder.ok("table known 30 --format csv"));
    assert_has(
        &folder.ok("search 30 --max-positions 1e6"),
        &["of the 465 unfinished boards", "0 more", "Solved 0 new hooks"],
    );
    assert_eq!(ask(&folder, "SELECT count(*), positions_done = positions_planned, ending FROM runs"), "1|1|done");
    folder.ok("search 30 --max-positions 3e6");
    assert!(ask(&folder, SHAPES).len() > first.len());
    assert_eq!(
        ask(&folder, "SELECT sum(positions_done) FROM runs"),
        ask(&folder, "SELECT sum(n_positions) FROM shapes")
    );
}

#[test]
fn a_board_with_no_known_move_has_an_incomplete_list() {
    let said = Folder::new().ok("search 1001x1003 --only --max-positions 1e7");
    assert_has(&said, &["0 of the 1 unfinished board named", "may be incomplete: 1."]);
    let folder = Folder::solved("5");
    let said = folder.ok("search 30 --max-positions 1e6");
    let complete =
        "SELECT count(DISTINCT height || 'x' || width) FROM known_winning_moves WHERE complete AND width <= 30";
    let complete: u32 = ask(&folder, &format!("{complete} AND hook IS NOT NULL")).parse().unwrap();
    assert_has(&said, &["of the 450 unfinished boards", &format!("may be incomplete: {}.", 450 - complete)]);
}

#[test]
fn finished_boards_are_left_alone() {
    assert_has(&Folder::solved("10").ok("search 10"), &["0 of the 0 unfinished boards", "Solved 0 new hooks"]);
}

#[test]
fn kept_positions_change_no_verdict_and_answer_questions() {
    let (plain, kept) = (searched("9x30 --max-positions 1e5"), searched("9x30 --max-positions 1e5 --keep-positions"));
    assert_eq!(ask(&kept, SHAPES), ask(&plain, SHAPES));
    let largest =
        ask(&kept, "SELECT shape, n_p_positions FROM shapes WHERE NOT summary_only ORDER BY n_positions DESC LIMIT 1");
    let (shape, count) = largest.split_once('|').unwrap();
    let scan = format!("SELECT count(*) FROM p_positions('{shape}') WHERE squares > 0");
    assert_eq!(rows(&kept, &scan), [count]);
    plain.fails(&format!("export {shape}"), 1, "chomp enumerate");
    assert_eq!(ask(&kept, "SELECT positions_done <= positions_planned, positions_done > 0 FROM runs"), "1|1");
}

#[test]
fn a_hook_whose_shadows_do_not_fit_borrows_the_disk() {
    let (roomy, tight) = (searched("30^4,4^24 --max-disk 3M"), Folder::new());
    tight.fails("search 30^4,4^24 --memory 31M --threads 2 --max-disk 3M", 3, "for want of disk space");
    tight.ok("search 30^4,4^24 --memory 31M --threads 2");
    assert_eq!(ask(&tight, SHAPES), ask(&roomy, SHAPES));
    let files = std::fs::read_dir(tight.path("data")).unwrap().map(|file| file.unwrap().metadata().unwrap().len());
    assert!(files.sum::<u64>() < 1_000_000);
}

#[test]
fn a_hook_is_turned_if_only_its_mirror_fits_in_the_memory() {
    let folder = Folder::new();
    folder.fails("enumerate 24,15^29 --strip-height 1 --memory 16G --dry-run", 2, "the least that will do");
    for command in ["enumerate", "search"] {
        assert!(folder.ok(&format!("{command} 24,15^29 --memory 16G --dry-run")).contains("the budget is 16.0 GB"));
    }
}

#[test]
fn several_moves_are_announced_and_three_loudly() {
    let ran = Folder::new().run("search 8x10 --only");
    assert_has(&ran.stderr, &["8x10 has several winning first moves: (4,9) (5,6)"]);
    assert_has(
        &ran.stdout,
        &["1 of the 1 unfinished board named", "may be incomplete: 0", "such as 8x10: (4,9) (5,6)"],
    );
    // No board with three is cheap, so a third is forged where the other two hooks do not reach.
    let folder = searched("10^7,2");
    let database = Database::at(&folder, "data/chomp.db");
    database.forge_verdicts("10^7,2", &{
        let mut hooks = [database.p_hooks("10^7,2"), vec![[10, 7, 2, 1]]].concat();
        hooks.sort_unstable();
        hooks
    });
    folder.ok("enumerate --repair");
    let ran = folder.run("search 8x10 10^3,8^5 10^4,5^4 --only --max-positions 1");
    for stream in [ran.stderr, ran.stdout] {
        assert_has(&stream, &["*** 8x10 HAS AT LEAST 3 WINNING FIRST MOVES: (4,9) (5,6) (8,3) ***"]);
    }
}

#[test]
fn a_hunt_completes_the_lists_with_several_moves_and_no_others() {
    let folder = searched("10^3,8^5 10^4,5^4 30,2^19");
    assert_eq!([moves_of(&folder, "8x10"), moves_of(&folder, "20x30")], ["4|9|0 5|6|0", "2|3|0"]);
    folder.ok("search 30 --several");
    assert_eq!([moves_of(&folder, "8x10"), moves_of(&folder, "20x30")], ["4|9|1 5|6|1", "2|3|0"]);
}

#[test]
fn known_moves_are_confirmed_with_their_hooks_turned() {
    let folder = Folder::solved("9x10 30^2,2^28");
    assert_has(
        &folder.ok("search 30 --several --confirm --max-positions 1"),
        &["both ways: 0.", "such as (4,9) on 8x10"],
    );
    assert_has(&folder.ok("search 30 --several --confirm"), &["Solved 2 new hooks", "both ways: 4. The tables"]);
    assert_eq!(
        ask(&folder, "SELECT layout FROM shapes WHERE shape = '10^6,7^3'").split(['|', ',']).next(),
        Some("w^7")
    );
    assert_has(&folder.ok("search 19x20 --only --confirm"), &["Solved 1 new hook ", "both ways: 1."]);
    assert_has(&folder.ok("search 19x20 --only --confirm"), &["Solved 0 new hooks", "both ways: 1."]);
    folder.ok("search 20^2,3^9 --confirm");
    let layouts =
        ask(&folder, "SELECT substr(layout, 1, 3), substr(second_layout, 1, 3) FROM shapes WHERE shape = '20^2,3^9'");
    assert_eq!(layouts, "w^2|w^3");
}

#[test]
fn stops_and_kills_change_no_table() {
    let command = "search 19x30 25 --max-positions 3e7 --out out";
    let (mut rng, unbroken, folder) = (fastrand::Rng::with_seed(13), Folder::new(), Folder::new());
    unbroken.ok(command);
    let ran = folder.fails(&format!("{command} --time-limit 100ms"), 3, "at the time limit");
    assert_has(&ran.stderr, &[&format!("chomp {command}")]);
    assert_eq!(objects(&folder.ok("status --format json"))[0]["last_run"]["state"], "time limit");
    for _ in 0..3 {
        let mut child = folder.command(&format!("{command} --threads {}", rng.u32(1..4))).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(rng.u64(..1500)));
        let _ = (child.kill(), child.wait());
    }
    folder.ok(command);
    assert_eq!(ask(&folder, SHAPES), ask(&unbroken, SHAPES));
    assert_eq!(folder.read("out/known_winning_moves.csv"), unbroken.read("out/known_winning_moves.csv"));
}

#[test]
fn a_dry_run_and_bad_input_touch_no_file() {
    let folder = Folder::new();
    assert_has(
        &folder.ok("search 40 --max-positions 1e7 --dry-run"),
        &["of which the largest is", "to classify", "time about"],
    );
    for (arguments, message) in [
        ("", "name a limit"),
        ("20 --max-positions 0", "from 1 to 1e18"),
        ("20 --max-positions -5", "from 1 to 1e18"),
        ("20 --max-positions 1e19", "from 1 to 1e18"),
        ("20 --max-positions nan", "from 1 to 1e18"),
        ("20 --max-positions 2.5", "whole number"),
        ("3x250001", "at most 250000"),
        ("--max-squares 0", "at least 1"),
        ("--max-squares 50 --only", "cannot be used"),
        ("20 --threads 0", "--threads must be"),
        ("20 --memory 1M", "the least that will do"),
        ("2,5", "longest first"),
        ("90^30,30^30", "63-bit rank"),
    ] {
        folder.fails(&format!("search {arguments}"), 2, message);
    }
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 0);
}
