//! One job whose nodes share each strip. The stand-in for `srun` starts its tasks on this machine.

use super::{assert_same_tables, state};
use crate::support::output::{assert_has, rows};
use crate::support::slurm::Slurm;
use crate::support::{Folder, executable};

/// The file `trouble` has a line for each of the next starts: what befalls the second task.
const SRUN: &str = r#"
echo "$*" >> "$RECORD/starts"
tasks=${2#*=} status=0
while [[ $1 == --* ]]; do shift; done
trouble=$(head -n 1 "$RECORD/trouble"); sed -i 1d "$RECORD/trouble"
for ((number = 0; number < tasks; number++)); do
    case $number$trouble in
        1killed) status=137 ;;
        1failed) status=1 ;;
        *) SLURM_PROCID=$number "$@" <&0 & ;;
    esac
done
wait
exit $status"#;

fn plan(folder: &Folder, options: &str) -> String {
    folder.ok(&format!("cluster 9x10 4x30 --results-only --dir plan --out tables --cpus 1 --memory 2G {options}"))
}

#[test]
fn the_nodes_of_one_job_share_each_strip_and_a_lost_task_costs_only_its_own_pieces() {
    let folder = Folder::new();
    assert_has(&plan(&folder, "--nodes 3 --check"), &["one, on 3 nodes", "read about"]);
    assert_has(&folder.read("plan/jobs/waves.sbatch"), &["--nodes=3 ", "--ntasks=3 ", "--requeue "]);
    let mut slurm = Slurm::new(&folder, "plan");
    executable(&folder, "slurm/srun", SRUN);
    slurm.set("CHOMP_WAVE_ROWS", "2");
    std::fs::write(folder.path("slurm/trouble"), "\n\nkilled\nkilled\n\n\n\n\nfailed\n").unwrap();
    assert_eq!(slurm.submit().into_iter().map(|job| job.script).collect::<Vec<_>>(), ["waves"]);
    slurm.run("waves", 1, "have failed");
    assert_eq!(slurm.take("starts").lines().count(), 9);
    assert!(["4x30", "9x10"].iter().any(|strip| state(&folder, strip).contains(" partial ")));

    plan(&folder, "--nodes 2 --check");
    assert_eq!(slurm.run_all(), "waves");
    assert!(slurm.take("starts").lines().all(|line| line.starts_with("--nodes=2 --ntasks=2 ")));
    assert_same_tables(&folder, "9x10 4x30", "tables");
    assert_eq!(rows(&folder, "SELECT count(*) FROM boards"), rows(&folder, "SELECT count(*) FROM checks"));
    assert!(slurm.submit().is_empty() && !folder.path("plan/work").exists());
    assert_has(&folder.ok("status --dir plan"), &["2 of 2 strips merged", "The tables are written."]);
}

#[test]
fn a_job_that_is_in_the_queue_is_not_submitted_again() {
    let folder = Folder::new();
    plan(&folder, "--nodes 2");
    let slurm = Slurm::new(&folder, "plan");
    slurm.set_queue(&format!("5 R {}\n", slurm.submit()[0].name));
    assert!(slurm.submit().is_empty());
    folder.fails("cluster 9 --results-only --dir plan", 2, "--nodes");
}
