//! `--format json` on the commands that run.

use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::database::Database;

fn report(folder: &Folder, command: &str, code: i32) -> Value {
    let ran = folder.run(&format!("{command} --format json"));
    assert!(ran.code == Some(code) && ran.stdout.lines().count() == 1, "{ran:#?}");
    serde_json::from_str(&ran.stdout).unwrap()
}

fn pick(report: &Value, keys: &str) -> Value {
    keys.split(' ').map(|key| report.pointer(&format!("/{key}")).expect(key).clone()).collect()
}

#[test]
fn a_dry_run_and_the_run_count_the_same_work() {
    let (folder, command) = (Folder::new(), "enumerate 4x5 9^2,2^5 --nim-values");
    let planned = report(&folder, &format!("{command} --dry-run"), 0);
    assert!(!folder.path("data").exists());
    assert_eq!(
        pick(&planned, "boards finished_boards shapes dry_run refusal jobs/0/steps"),
        json!([14, 0, 1, true, null, 2])
    );
    assert!(["seconds", "memory_bytes", "disk_bytes"].iter().all(|key| planned[key].as_f64() > Some(0.0)));
    let ran = report(&folder, command, 0);
    assert_eq!(
        pick(&ran, "ending finished_boards finished_shapes tables jobs/1/job"),
        json!(["done", 14, 1, "results/4x5", "nim-values"])
    );
    assert_eq!(ran["positions"], planned["positions"]);
    assert_eq!(
        ran["positions"].to_string(),
        Database(folder.sqlite()).ask("SELECT positions_done FROM runs WHERE run_id = 1")
    );
    assert_eq!(report(&folder, command, 0)["positions"], 0);
}

#[test]
fn a_refusal_and_a_stop_are_in_the_report() {
    let folder = Folder::new();
    let refused = report(&folder, "enumerate 32 --dry-run", 0);
    assert_eq!(pick(&refused, "refusal/cause positions"), json!(["disk", "916312070471295266"]));
    assert_eq!(report(&folder, "enumerate 9x500 --time-limit 100ms", 3)["ending"], "time limit");
}

#[test]
fn a_search_a_merge_and_a_check_report_what_they_say_in_words() {
    let folder = Folder::solved("4x5");
    let planned = report(&folder, "search 12 --max-positions 1e4 --dry-run", 0);
    let searched = report(&folder, "search 12 --max-positions 1e4", 0);
    assert_eq!(
        pick(&planned, "hooks positions boards finished_boards"),
        pick(&searched, "hooks positions boards finished_boards")
    );
    let said = format!("proved on {} of the 64 unfinished", searched["searched_boards"]);
    assert!(planned["searched_boards"] == 0 && folder.ok("search 12 --max-positions 1e4").contains(&said));

    let merged = report(&folder, "merge data/chomp.db --db copy.db", 0);
    assert_eq!(
        pick(&merged, "sources boards/added shapes/added positions/added"),
        json!([1, 14, searched["hooks"], 125])
    );

    let checked = report(&folder, "verify --full all", 0);
    let full = checked["checks"].as_array().unwrap().iter().find(|check| check["check"] == "full").unwrap();
    assert_eq!(
        json!([checked["passed"], full["amount"], checked["text"]]),
        json!([true, 125, folder.ok("verify --full all")])
    );
    Database(folder.sqlite()).flip(4, &[&[5, 4, 2, 1]]);
    assert_eq!(report(&folder, "verify --full all", 1)["passed"], false);
}

#[test]
fn a_dry_run_on_single_boards_lists_the_bites_that_are_proved_to_lose() {
    let folder = Folder::new();
    folder.ok("search 20^2,2^17");
    // The hook decides the bites from (2,2) to (3,3), and the last of them wins.
    let asked = report(&folder, "search 19x20 --only --dry-run", 0);
    assert_eq!(asked["losing_moves"], json!([[19, 20, 2, 2], [19, 20, 2, 3], [19, 20, 3, 2]]));
}
