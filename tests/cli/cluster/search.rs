//! `chomp cluster --search`.

use crate::support::Folder;
use crate::support::database::Database;
use crate::support::output::{assert_has, objects};
use crate::support::slurm::Slurm;

const PLAN: &str = "cluster 40 --search --max-positions 1e6 --dir plan --out tables";

fn shapes(folder: &Folder, file: &str) -> Vec<String> {
    Database::at(folder, file).ask("SELECT shape FROM shapes ORDER BY 1").split(' ').map(Into::into).collect()
}

#[test]
fn the_shares_add_up_to_the_search_of_one_machine() {
    let folder = Folder::new();
    assert_has(&folder.ok(&format!("{PLAN} --max-jobs 3")), &["share-3", "jobs 3, 3 at once"]);
    let slurm = Slurm::new(&folder, "plan");
    slurm.run("share-2", 0, "passed");
    assert_has(&folder.ok("status --dir plan"), &["share-1 waiting 0 0.0% share-2 verified", "0 of 3 shares merged"]);
    let record = &objects(&folder.ok("status --dir plan --format json"))[1];
    assert!(record["share"] == 2 && record["positions_left"] == 0, "{record}");
    assert_eq!(slurm.run_all(), "merge share-1 share-3");
    assert_eq!(slurm.run_all(), "");
    folder.ok("search 40 --max-positions 1e6 --db alone.db --out alone");
    assert_eq!(folder.read("tables/known_winning_moves.csv"), folder.read("alone/known_winning_moves.csv"));
    let mut shared = [1, 2, 3].map(|share| shapes(&folder, &format!("plan/strips/share-{share}.db"))).concat();
    shared.sort();
    assert_eq!((&shared, &shared), (&shapes(&folder, "data/chomp.db"), &shapes(&folder, "alone.db")));
}

#[test]
fn planning_again_keeps_the_hooks_that_are_not_merged_yet() {
    let folder = Folder::new();
    folder.ok(&format!("{PLAN} --max-jobs 3"));
    let slurm = Slurm::new(&folder, "plan");
    slurm.run("share-2", 0, "passed");
    let kept = shapes(&folder, "plan/strips/share-2.db");
    folder.ok("cluster --dir plan --max-jobs 1 --out tables");
    assert!(!folder.path("plan/jobs/share-3.sbatch").exists());
    slurm.run_all();
    let (merged, first) = (shapes(&folder, "data/chomp.db"), shapes(&folder, "plan/strips/share-1.db"));
    assert!(kept.iter().all(|hook| merged.contains(hook) && !first.contains(hook)));
    assert_has(&folder.ok(&format!("{PLAN} --dry-run")), &["lacks no share"]);
}

#[test]
fn options_that_a_search_cannot_use_are_refused() {
    let folder = Folder::new();
    folder.fails("cluster 20 --max-positions 1e6 --dir plan", 2, "--search");
    folder.fails(&format!("{PLAN} --scratch /tmp"), 2, "cannot be used");
    folder.fails(&format!("{PLAN} --memory 100M"), 2, "the least that will do");
    assert!(!folder.path("plan").exists());
}
