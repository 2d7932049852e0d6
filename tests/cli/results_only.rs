//! `--results-only`, `--check` and `--work`, and the forecast for another machine.

use std::fs;

use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::database::Database;
use crate::support::output::{assert_has, rows};

/// It takes some seconds, even unoptimised.
const LONG: &str = "enumerate 20 --results-only --threads 1";

fn names(folder: &Folder, name: &str) -> Vec<String> {
    let files = fs::read_dir(folder.path(name)).unwrap();
    let mut names: Vec<String> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn report(folder: &Folder, command: &str) -> Value {
    serde_json::from_str(&folder.ok(&format!("{command} --format json"))).unwrap()
}

/// Kills a long run once it has pieces in this folder.
fn leave_work(folder: &Folder, options: &str, work: &str, meanwhile: impl FnOnce()) {
    let mut run = folder.command(&format!("{LONG} {options}")).spawn().unwrap();
    while !(folder.path(work).exists() && names(folder, work).iter().any(|name| name.ends_with(".index"))) {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    meanwhile();
    run.kill().and_then(|()| run.wait()).unwrap();
}

#[test]
fn the_results_alone_are_those_of_a_full_run_and_leave_no_folder() {
    let limits = "11 3x200 20^3,3^12 18^3,3^12 --out tables";
    let full = Folder::solved(limits);
    for (options, wave_rows) in [("--results-only", "0"), ("--results-only --check", "3"), ("--check", "0")] {
        let folder = Folder::new();
        let ran = folder.command(&format!("enumerate {limits} {options}")).env("CHOMP_WAVE_ROWS", wave_rows).output();
        assert!(ran.as_ref().unwrap().status.success(), "{ran:?}");
        for name in names(&full, "tables") {
            assert!(folder.read(&format!("tables/{name}")) == full.read(&format!("tables/{name}")), "{name}");
        }
        for query in ["SELECT shape, hex(record) FROM shape_verdicts ORDER BY 1", "SELECT * FROM known_winning_moves"] {
            assert_eq!(rows(&folder, query), rows(&full, query));
        }
        let stored = Database::at(&folder, "data/chomp.db").ask("SELECT count(*) > 0 FROM chunks");
        assert_eq!(stored, if options == "--check" { "1" } else { "0" });
        assert!(!names(&folder, "data").iter().any(|name| name.contains("work")));
        folder.ok("verify");
        assert_eq!(report(&folder, &format!("enumerate {limits} {options} --dry-run"))["jobs"][0]["steps"], 0);
    }
}

#[test]
fn a_check_is_recorded_shown_and_merged() {
    let folder = Folder::solved("4x9");
    folder.ok("enumerate 7 --results-only");
    folder.ok("search 20^2,3^13");
    assert!(!folder.ok("status").contains("checked") && !folder.ok("table known 20 --format csv").contains("checked"));
    folder.ok("enumerate 4x8 6 --check");
    let checks = |database| {
        Database::at(&folder, database)
            .ask("SELECT shape FROM checks WHERE shape NOT LIKE '_x_' OR shape IN ('1x1', '4x8', '4x9', '5x6', '6x6')")
    };
    assert_eq!(checks("data/chomp.db"), "1x1 4x8 5x6");
    assert_has(&folder.ok("status"), &["checked every position of the boards, within 4x8 5x6"]);
    assert_eq!(report(&folder, "analyze 4x8")["checked"], json!([true]));
    assert_eq!(report(&folder, "analyze 4x9")["checked"], json!([false]));
    assert_has(&folder.ok("analyze 6x6"), &["The bite (2,2) wins", "It has passed the full check."]);

    assert_eq!(report(&folder, "search 20 --max-positions 1 --check")["hooks"], 0);
    assert_eq!(report(&folder, "search 20^2,3^13 --check")["hooks"], 1);
    assert_eq!(report(&folder, "search 20^2,3^13 --check")["hooks"], 0);
    let known = folder.ok("table known 20 --format csv");
    assert_has(&known, &["complete,hook,checked ", ",\"20^2,3^13\",1 ", " 1,8,1,2,1,,1 1,9,1,2,1,,0 "]);
    folder.ok("merge data/chomp.db --summary-only --db other.db");
    assert_eq!(checks("other.db"), "1x1 20^2,3^13 4x8 5x6");
}

#[test]
fn verify_advises_a_check_only_of_what_has_not_passed_one() {
    let folder = Folder::new();
    folder.ok("enumerate 4 --results-only");
    folder.ok("search 9^2,2^5 8^3,3^4");
    assert_has(&folder.ok("verify"), &["`enumerate --check` computes them", "`search --check` computes them"]);

    folder.ok("enumerate 2x3 --results-only --check");
    folder.ok("search 9^2,2^5 --max-positions 1 --check");
    assert_has(
        &folder.ok("verify"),
        &[
            "that 6 of them passed the full check. `enumerate --check` computes the others",
            "that 1 of them passed the full check. `search --check` computes the others",
        ],
    );

    folder.ok("enumerate 4 --results-only --check");
    folder.ok("search 8^3,3^4 --check");
    let passed = folder.ok("verify");
    assert!(passed.matches("each passed the full check").count() == 2 && !passed.contains("--check"), "{passed}");

    Database::at(&folder, "data/chomp.db").edit("UPDATE checks SET shape = '9x9' WHERE shape = '1x1'");
    assert!(!folder.fails("verify", 1, "checks").stdout.contains("passed the full check"));
}

#[test]
fn a_search_checks_the_hooks_that_it_has_solved_and_those_that_it_solves() {
    let folder = Folder::new();
    folder.ok("search 14 --max-positions 3e3 --keep-positions");
    let (database, shapes) = (Database::at(&folder, "data/chomp.db"), "SELECT count(*) FROM shapes");
    let before: u32 = database.ask(shapes).parse().unwrap();
    folder.ok("search 14 --max-positions 3e4 --check");
    assert!(before > 3 && database.ask(shapes).parse::<u32>().unwrap() > before);
    assert_eq!(database.ask("SELECT shape FROM shapes WHERE shape NOT IN (SELECT shape FROM checks)"), "");
    assert!(folder.read("results/14x14/known_winning_moves.csv").lines().skip(1).all(|line| line.ends_with(",1")));
    assert!(!names(&folder, "data").iter().any(|name| name.contains("hook")));
    folder.ok("verify");
}

#[test]
fn a_check_of_stored_work_finds_a_wrong_position_in_it_and_records_nothing() {
    for command in ["enumerate 6x9 --check", "enumerate 5x8 --check --results-only", "enumerate 6x11 --check"] {
        let folder = Folder::solved("6x9");
        let database = Database::at(&folder, "data/chomp.db");
        database.flip(6, &[&[7, 5, 4, 2]]);
        folder.fails(command, 1, "7,5,4,2 is stored as");
        assert_eq!(database.ask("SELECT count(*) FROM checks WHERE shape LIKE '%x7'"), "0");
        assert_eq!(database.ask("SELECT max(width) FROM boards"), "9");
    }
}

#[test]
fn a_check_of_results_without_positions_compares_them() {
    let folder = Folder::new();
    folder.ok("search 9^2,2^5");
    let database = Database::at(&folder, "data/chomp.db");
    database.forge_verdicts("9^2,2^5", &database.p_hooks("9^2,2^5")[1..]);
    folder.ok("enumerate --repair");
    folder.fails("search 9^2,2^5 --check", 1, "disagree");
    assert_eq!(database.ask("SELECT count(*) FROM checks"), "0");
}

#[test]
fn a_work_folder_serves_one_command_at_a_time_and_only_its_own_files_go() {
    let folder = Folder::new();
    fs::create_dir(folder.path("mine")).unwrap();
    let own = ["0-1.pieces", "chomp-0000000000000000-0-1.pieces", "notes.txt"];
    own.iter().for_each(|name| fs::write(folder.path(&format!("mine/{name}")), name).unwrap());
    leave_work(&folder, "--work mine", "mine", || {
        folder.fails("enumerate 9 --results-only --work mine --db other.db", 1, "another run is using mine");
    });
    let left = names(&folder, "mine");
    for other in ["enumerate 9 --results-only", "enumerate 20 --results-only --check", "search 9 --check"] {
        folder.fails(
            &format!("{other} --work mine --db other.db"),
            2,
            &format!("another command, `chomp {LONG} --work mine`"),
        );
    }
    assert!(names(&folder, "mine") == left && !folder.path("other.db").exists());
    let [resumed, fresh] =
        ["--work mine", "--db other.db"].map(|it| report(&folder, &format!("{LONG} {it} --dry-run")));
    assert!(resumed["positions"].as_u64() < fresh["positions"].as_u64());

    fs::remove_file(folder.path("mine/chomp-work")).unwrap();
    let mut left = names(&folder, "mine");
    folder.ok("enumerate 9 --results-only --work mine --db other.db");
    // The kill may have left a draft of the head, which goes with the lock.
    left.retain(|name| name != "chomp-work.lock" && !name.starts_with(".chomp-work.chomp-draft-"));
    assert_eq!(names(&folder, "mine"), left);
    assert!(own.iter().all(|name| folder.read(&format!("mine/{name}")) == *name));
    folder.ok("enumerate 10 --results-only --work new/work");
    assert!(names(&folder, "new").is_empty());

    fs::write(folder.path("mine/chomp-work"), "my own").unwrap();
    folder.fails("enumerate 11 --results-only --work mine", 2, "is not chomp's");
    folder.fails("enumerate 11 --results-only --work mine/notes.txt", 2, "is not a folder");
    folder.fails("enumerate 11 --work mine", 2, "add --results-only or --check");
    assert_eq!(folder.read("mine/chomp-work"), "my own");
}

#[test]
fn a_run_that_is_stopped_at_its_limits_has_boards_to_show_and_resumes() {
    let (folder, mut stops) = (Folder::new(), 0);
    folder.fails("enumerate 4x500 --results-only --max-disk 6M", 3, "for want of disk space");
    let widest = || rows(&folder, "SELECT max(width) FROM boards")[0].parse::<u32>().unwrap();
    assert!((100..500).contains(&widest()));
    let files = names(&folder, "data/chomp.db.work");
    assert!(
        files.iter().map(|it| folder.path(&format!("data/chomp.db.work/{it}")).metadata().unwrap().len()).sum::<u64>()
            < 6_000_000
    );
    while folder.run("enumerate 4x500 --results-only --time-limit 300ms --out resumed").code == Some(3) {
        stops += 1;
        assert!(stops < 500);
    }
    folder.ok("enumerate 4x500 --db full.db --out full");
    assert!(folder.read("resumed/counts.csv") == folder.read("full/counts.csv"));
}

#[test]
fn a_forecast_is_for_the_machine_that_it_is_told_of() {
    let folder = Folder::new();
    let forecast = |options: &str| report(&folder, &format!("enumerate 26 --dry-run --memory 900G {options}"));
    let number = |report: &Value, key: &str| report[key].as_f64().unwrap();
    let [few, many, full] = ["--results-only --threads 2", "--results-only --threads 64", "--threads 64"].map(forecast);
    assert!(number(&few, "seconds") > 15.0 * number(&many, "seconds"));
    assert!(
        number(&many, "disk_bytes") < 0.4 * number(&full, "disk_bytes")
            && number(&many, "read_bytes") > number(&full, "disk_bytes")
    );
    assert_eq!(many["extrapolated"], json!(["disk_bytes", "seconds"]));
    assert_eq!(report(&folder, "enumerate 12 --dry-run --threads 1")["extrapolated"], json!([]));

    assert_eq!(
        [&forecast("--max-disk 2T")["reach"], &forecast("--max-disk 2T")["refusal"]],
        [&json!("all"), &Value::Null]
    );
    assert_eq!(forecast("--max-disk 100G")["reach"], "22x25");
    assert_eq!(forecast("--max-disk 100G --results-only")["reach"], "25x25");
    assert_has(&folder.ok("enumerate 26 --dry-run --time-limit 1s --threads 1"), &["reach about "]);

    // The first square that this disk cannot hold in full needs less than four times what there is.
    let free = number(&report(&folder, "enumerate 5 --dry-run"), "free_disk_bytes");
    let wide = (10..33).flat_map(|side| [format!("{side}x{}", side + 1), format!("{side}x{}", side + 2)]);
    let mut too_large =
        wide.filter(|it| number(&report(&folder, &format!("enumerate {it} --dry-run")), "disk_bytes") > 1.1 * free);
    folder.fails(&format!("enumerate {}", too_large.next().unwrap()), 2, "add --results-only, which needs about");
}
