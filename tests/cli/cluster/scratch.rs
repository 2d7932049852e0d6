//! Jobs that solve on their node's own disk.

use super::{assert_same_tables, state, with_interruptions, with_program};
use crate::support::Folder;
use crate::support::slurm::Slurm;

fn entries(folder: &Folder, name: &str) -> Vec<String> {
    let entries = std::fs::read_dir(folder.path(name)).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn links(folder: &Folder) -> usize {
    entries(folder, "plan/strips").iter().filter(|name| name.contains(".scratch-")).count()
}

/// Kills the job of 5x20 outright, once it has solved 5x12 on scratch.
fn kill_a_job(folder: &Folder, slurm: &Slurm) {
    std::fs::write(folder.path("slurm/cut"), "5x12 KILL\n").unwrap();
    assert_eq!(slurm.script("jobs/5x20.sbatch").code, None);
    assert_eq!((state(folder, "5x20").as_str(), links(folder)), ("5x20 waiting 53129", 1));
}

#[test]
fn variables_are_expanded_on_the_node_and_nothing_is_run() {
    let noting = "\n[ \"$1\" != enumerate ] || echo \"$4\" >> \"$RECORD/places\"; exec \"$real\" \"$@\"";
    let folder = with_program(noting, "--scratch '$NODE_DISK/`touch pwned`/${WHO}s/$SLURM_JOB_ID'");
    let mut slurm = Slurm::new(&folder, "plan");
    slurm.run("2x30", 1, "$WHO is not set on this node");
    slurm.set("WHO", "$(touch pwned) *");
    slurm.run("2x30", 0, "passed");
    let parent = "node's disk/`touch pwned`/$(touch pwned) *s";
    assert!(slurm.take("places").contains(&format!("{parent}/77/chomp-")));
    assert!(entries(&folder, parent).is_empty() && !folder.path("plan/pwned").exists() && links(&folder) == 0);
    slurm.set("NODE_DISK", "here");
    slurm.run("5x20", 1, "is not an absolute path");
}

#[test]
fn the_next_job_on_the_node_takes_in_what_a_killed_one_left() {
    let folder = with_interruptions("--scratch '$NODE_DISK/$SLURM_JOB_ID'");
    let mut slurm = Slurm::new(&folder, "plan");
    kill_a_job(&folder, &slurm);
    slurm.set("SLURM_JOB_ID", "78");
    slurm.run("5x20", 0, "Classified 46,942 new positions");
    assert!(entries(&folder, "node's disk").is_empty() && links(&folder) == 0);
    slurm.run_all();
    assert_same_tables(&folder, "5x20 2x30", "tables");
}

#[test]
fn a_folder_on_another_node_is_named_and_then_removed_by_any_job_there() {
    let folder = with_interruptions("--scratch '$NODE_DISK'");
    let mut slurm = Slurm::new(&folder, "plan");
    kill_a_job(&folder, &slurm);
    slurm.run("2x30", 0, "passed");
    slurm.set("SLURMD_NODENAME", "node-2");
    slurm.run("5x20", 0, "on node-1");
    slurm.run("merge", 0, "");
    assert!(slurm.script("submit.sh").stdout.contains("on node-1; it may be deleted"));
    assert_eq!(entries(&folder, "node's disk").len(), 1);
    slurm.set("SLURMD_NODENAME", "node-1");
    slurm.run("2x30", 0, "is merged");
    assert!(entries(&folder, "node's disk").is_empty() && links(&folder) == 0);
}

#[test]
fn a_folder_that_is_in_use_is_left_alone_and_a_damaged_one_is_passed_over() {
    let folder = with_interruptions("--scratch '$NODE_DISK'");
    let slurm = Slurm::new(&folder, "plan");
    kill_a_job(&folder, &slurm);
    let work = folder.path("node's disk").join(&entries(&folder, "node's disk")[0]);
    let in_use = std::fs::File::open(work.join("in-use")).unwrap();
    in_use.lock().unwrap();
    slurm.run("5x20", 0, "Classified 53,129 new positions");
    assert!(work.join("strip.db").exists());
    in_use.unlock().unwrap();
    std::fs::remove_file(folder.path("plan/strips/strip-5.db")).unwrap();
    std::fs::write(work.join("strip.db"), "not a database").unwrap();
    slurm.run("5x20", 0, "cannot use the work in");
    assert!(!work.exists() && links(&folder) == 0);
}

#[test]
fn copies_back_are_far_closer_than_the_warning_is_long() {
    let folder = Folder::new();
    for (limit, warning, gap) in [("24h", 300, 60), ("2m", 30, 6)] {
        folder.ok(&format!("cluster 20x40 --dir plan --cpus 4 --scratch /local --time-limit {limit}"));
        assert!(folder.read("plan/jobs/20x40.sbatch").contains(&format!("USR1@{warning}\n")));
        assert!(folder.read("plan/settings.sh").contains(&format!("copy_every={gap}\n")));
    }
}

/// A chomp whose first copy back does not end until the solver has been paused. The solver then waits for a second copy.
const SLOW_COPY: &str = r#"
wait_for() { for _ in {1..3000}; do eval "$1" && return; sleep 0.01; done; exit 1; }
case $1 in
    enumerate) "$real" "$@"; echo $$ > "$RECORD/solver"; wait_for '[ "$(cat "$RECORD/copies")" = paused,again, ]' ;;
    merge)
        wait_for '[ -s "$RECORD/solver" ]'
        if [ -s "$RECORD/copies" ]; then
            [ "$(cat "$RECORD/copies")" != paused, ] || printf again, >> "$RECORD/copies"
        else
            wait_for 'grep -q "^State:.T" "/proc/$(cat "$RECORD/solver")/status"'
            printf paused, > "$RECORD/copies"
        fi
        exec "$real" "$@" ;;
    *) exec "$real" "$@" ;;
esac"#;

#[cfg(target_os = "linux")]
#[test]
fn the_solver_is_paused_while_a_copy_back_lags() {
    let folder = with_program(SLOW_COPY, "--scratch '$NODE_DISK'");
    std::fs::write(folder.path("plan/settings.sh"), folder.read("plan/settings.sh") + "copy_every=4\n").unwrap();
    let slurm = Slurm::new(&folder, "plan");
    slurm.take("copies");
    slurm.run("2x30", 0, "passed");
    assert_eq!(slurm.take("copies"), "paused,again,");
}
