use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::output::{forget_positions, objects};

fn status(folder: &Folder) -> Value {
    objects(&folder.ok("status --format json")).remove(0)
}

#[test]
fn it_says_what_is_solved_and_what_the_last_run_added() {
    let folder = Folder::solved("10");
    folder.ok("enumerate 6x13");
    let status = status(&folder);
    assert_eq!(status["solved"], json!([{"height": 6, "width": 13}, {"height": 10, "width": 10}]));
    assert_eq!(status["strips"][0], json!({"height": 6, "width": 13, "n_p_positions": 895, "positions_past_width": 0}));
    assert_eq!([&status["n_boards"], &status["n_several_winning_moves"], &status["n_runs"]], [73, 3, 2]);
    let run = &status["last_run"];
    assert_eq!((&run["state"], &run["n_new_boards"], &status["running"]), (&json!("done"), &json!(18), &json!(false)));
    assert_eq!(run["several_winning_moves"], json!([{"height": 6, "width": 13, "winning_moves": [[4, 12], [5, 9]]}]));
    let text = folder.ok("status");
    assert!(text.contains("73 boards, within 6x13 10x10") && text.contains("6x13    (4,12) (5,9)"), "{text}");
}

#[test]
fn a_live_run_is_told_from_a_killed_one() {
    let folder = Folder::solved("4");
    let mut run = folder.command("enumerate 22 --threads 1 --memory 300M --time-limit 60s").spawn().unwrap();
    let mut live = status(&folder);
    while live["last_run"]["run_id"] == 1 || live["last_run"]["positions_done"] == 0 {
        assert!(run.try_wait().unwrap().is_none(), "{:?}", run.wait_with_output());
        std::thread::sleep(std::time::Duration::from_millis(50));
        live = status(&folder);
    }
    let text = folder.ok("status");
    run.kill().and_then(|()| run.wait()).unwrap();
    assert_eq!((&live["running"], &live["last_run"]["state"]), (&json!(true), &json!("running")));
    assert!(text.contains("\nrunning    chomp enumerate 22") && text.contains("\nETA "), "{text}");

    let dead = status(&folder);
    assert_eq!((&dead["running"], &dead["last_run"]["state"]), (&json!(false), &json!("killed")));
    assert!(folder.ok("status").contains("the same command resumes it"));
    // The next width may be partly stored, and is not solved.
    let strip = dead["strips"].as_array().unwrap().last().unwrap();
    let width = strip["width"].as_u64().unwrap();
    let counted =
        folder.ok(&format!("sql 'SELECT count(*) AS n FROM p_positions(21, {})' --format json", width.min(6)));
    assert!(objects(&counted)[0]["n"].as_u64() > Some(0));
    folder.fails(&format!("export 21x{}", width + 1), 1, "is not solved");
}

#[test]
fn a_database_of_summaries_says_what_it_lacks() {
    let folder = Folder::solved("5");
    forget_positions(&folder);
    assert_eq!(status(&folder)["summary_only"], json!([{"height": 5, "width": 5}]));
    assert!(folder.ok("status").contains("15 boards without their positions, within 5x5"));
}

#[test]
fn with_no_database_it_says_how_to_make_one() {
    let folder = Folder::new();
    folder.fails("status", 1, "run `chomp enumerate 10` or the like first");
    folder.fails("status --dir absent", 2, "chomp cluster");
    assert!(!folder.path("data").exists());
}
