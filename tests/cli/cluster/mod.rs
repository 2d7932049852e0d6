//! `chomp cluster` and its scripts, without Slurm. scripts/slurm_check.py runs them under a real one.

mod scratch;
mod search;
mod waves;

use crate::support::database::Database;
use crate::support::slurm::Slurm;
use crate::support::{Folder, executable};

fn assert_same_tables(folder: &Folder, region: &str, out: &str) {
    folder.ok(&format!("enumerate {region} --db alone.db --out alone"));
    let names: Vec<_> =
        std::fs::read_dir(folder.path("alone")).unwrap().map(|file| file.unwrap().file_name()).collect();
    assert!(names.len() >= 6);
    for name in names.iter().map(|name| name.to_str().unwrap()) {
        assert!(folder.read(&format!("alone/{name}")) == folder.read(&format!("{out}/{name}")), "{name}");
    }
}

fn state(folder: &Folder, strip: &str) -> String {
    folder.ok(&format!("cluster {strip} --dir plan --list")).trim().into()
}

/// A chomp that does a strip only to the width in the file `cut`, then sends its job the signal named
/// there and waits to be stopped. Any other command, or any with no such file, is passed on.
const INTERRUPTED: &str = r#"
cut=$RECORD/cut
[ "$1" = enumerate ] && [ -s "$cut" ] || exec "$real" "$@"
read -r limit signal < "$cut"; : > "$cut"
"$real" enumerate "$limit" "${@:3}"
trap 'exit 3' TERM
kill "-$signal" $PPID
[ "$signal" != KILL ] || exit
for _ in {1..3000}; do sleep 0.01; done"#;

/// A plan whose jobs run this script for chomp. In it `$real` is the real one.
fn with_program(script: &str, options: &str) -> Folder {
    let folder = Folder::new();
    let real = shlex::try_quote(env!("CARGO_BIN_EXE_chomp")).unwrap();
    executable(&folder, "wrapper", &format!("real={real}{script}"));
    folder.ok(&format!("cluster 5x20 2x30 --dir plan --program wrapper --out tables {options}"));
    folder
}

fn with_interruptions(options: &str) -> Folder {
    with_program(INTERRUPTED, options)
}

#[test]
fn a_plan_gives_the_tables_of_one_machine_whatever_its_paths() {
    let (folder, odd) = (Folder::new(), "-it's \"é\" $(touch pwned) `touch pwned` *\n%j");
    let quoted = |suffix: &str| shlex::try_quote(&format!("./{odd}{suffix}")).unwrap().into_owned();
    folder.ok(&format!(
        "cluster --max-squares 40 --dir {} --db {} --out {}",
        quoted(""),
        quoted(".db"),
        quoted("-out")
    ));
    let slurm = Slurm::new(&folder, odd);
    assert_eq!(slurm.run_all(), "1x40 2x20 3x13 4x10 5x8 merge");
    assert_same_tables(&folder, "--max-squares 40", &format!("{odd}-out"));
    let merged = Database::at(&folder, &format!("{odd}.db"));
    assert_eq!(merged.results(), Database::at(&folder, "alone.db").results());
    for database in [merged, Database::at(&folder, &format!("{odd}/strips/strip-4.db"))] {
        assert_eq!(database.ask("PRAGMA journal_mode"), "delete");
    }
    assert!(folder.read(&format!("{odd}/strips/5x8.verified")).contains("passed"));
    assert!(!folder.path(odd).join("pwned").exists());
    assert_eq!(slurm.run_all(), "");
    slurm.run("5x8", 0, "5x8 is merged");
}

#[test]
fn a_warned_job_requeues_itself_and_a_cancelled_one_is_submitted_again() {
    for options in ["", "--scratch '$NODE_DISK' --summary-only"] {
        let folder = with_interruptions(options);
        let slurm = Slurm::new(&folder, "plan");
        let interrupt = |cut: &str| std::fs::write(folder.path("slurm/cut"), cut).unwrap();
        interrupt("5x9 USR1\n");
        slurm.run("5x20", 0, "queueing this job again");
        assert_eq!([slurm.take("calls"), state(&folder, "5x20")], ["scontrol requeue 77\n", "5x20 partial 51128"]);
        interrupt("5x9 USR1\n");
        slurm.run("5x20", 1, "no progress");
        interrupt("5x12 TERM\n");
        slurm.run("5x20", 3, "stopped");
        assert_eq!([slurm.take("calls"), state(&folder, "5x20")], ["", "5x20 partial 46942"]);
        slurm.run("2x30", 0, "passed");
        slurm.run("merge", 1, "not verified: 5x20");
        let status = folder.ok("status --dir plan").split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(status.contains("2x30 merged 30 100.0% 5x20 partial 12 11.6% 1 of 2 strips merged"), "{status}");
        let record = r#"{"height":5,"width":20,"state":"partial","finished_width":12,"positions":53129,"#;
        assert!(folder.ok("status --dir plan --format json").contains(record));
        assert_eq!(slurm.run_all(), "5x20 merge");
        assert_same_tables(&folder, "5x20 2x30", "tables");
        let work = "SELECT sum(positions_done), (SELECT count(*) > 0 FROM chunks) FROM runs";
        assert_eq!(Database(folder.sqlite()).ask(work), if options.is_empty() { "53624|1" } else { "53624|0" });
        let left_on_node = std::fs::read_dir(folder.path("node's disk")).map(Iterator::count).ok();
        assert_eq!(left_on_node, (!options.is_empty()).then_some(0));
    }
}

#[test]
fn a_cluster_and_one_machine_finish_each_other() {
    let folder = Folder::solved("5x11 3x25");
    folder.ok("cluster 5x20 3x25 7 --dir plan --out tables");
    let slurm = Slurm::new(&folder, "plan");
    assert_eq!(slurm.submit().len(), 3);
    assert_eq!(Database(folder.sqlite()).ask("PRAGMA journal_mode"), "delete");
    slurm.run("5x20", 0, "Classified 48,762 new positions");
    folder.ok("merge plan/strips/strip-5.db");
    assert!(folder.ok("enumerate 5x20 3x25 7").contains("Classified 1,715 new positions"));
    assert_eq!(slurm.run_all(), "merge");
    assert_same_tables(&folder, "5x20 3x25 7", "tables");
    folder.ok("cluster 5x21 --dir plan");
    assert!(!folder.path("plan/jobs/5x20.sbatch").exists());
    assert_eq!(state(&folder, ""), "5x21 partial 12650");
    assert_eq!(slurm.run_all(), "5x21 merge");
}

#[test]
fn a_strip_that_fails_its_check_is_never_merged() {
    let folder = Folder::solved("4x9 --db plan/strips/strip-4.db");
    folder.ok("cluster 4x9 --dir plan");
    Database::at(&folder, "plan/strips/strip-4.db").flip(4, &[&[5, 5, 2, 2]]);
    let slurm = Slurm::new(&folder, "plan");
    slurm.run("4x9", 1, "failed its checks");
    slurm.run("merge", 1, "not verified: 4x9");
    assert!(state(&folder, "") == "4x9 solved 0" && !folder.path("data/chomp.db").exists());
}

#[test]
fn jobs_wait_in_lanes_and_none_is_queued_twice() {
    let folder = Folder::new();
    folder.ok("cluster 10x60 12x30 3x99 --dir plan --max-jobs 2 --sbatch '--comment=a b' --sbatch=--qos=long");
    let slurm = Slurm::new(&folder, "plan");
    let order = |jobs: &[crate::support::slurm::Job]| {
        jobs.iter().map(|job| format!("{}<{}", job.script, job.after)).collect::<Vec<_>>()
    };
    let jobs = slurm.submit();
    assert_eq!(order(&jobs), ["10x60<", "12x30<", "3x99<2", "merge<1:2:3"]);
    assert!(jobs[0].line.contains("--comment=a b --qos=long"));
    let [running, completing, _, merge] = [0, 1, 2, 3].map(|at| &jobs[at].name);
    slurm.set_queue(&format!("51 R {running}\n52 CG {completing}\n54 PD {merge}\n60 R chomp-1-3x99\n"));
    assert_eq!(order(&slurm.submit()), ["12x30<52", "3x99<52:1", "merge<51:52:1:2:54"]);
    assert!(slurm.take("calls").contains(&format!("--name {merge} --state PENDING")));
}

#[test]
fn the_variables_of_the_submitter_neither_reach_the_jobs_nor_overrule_the_plan() {
    let folder = Folder::new();
    folder.ok("cluster 3x9 --dir plan --partition long");
    let mut slurm = Slurm::new(&folder, "plan");
    let dropped = ["TMPDIR", "CHOMP_DB", "CHOMP_KERNEL", "SBATCH_PARTITION", "SBATCH_SIGNAL", "SBATCH_MEM_PER_CPU"];
    let narrowing = ["SQUEUE_PARTITION", "SQUEUE_STATES", "SCANCEL_INTERACTIVE"];
    let kept = ["SBATCH_ACCOUNT", "SBATCH_QOS", "SBATCH_CLUSTERS"];
    dropped.iter().chain(&narrowing).chain(&kept).for_each(|name| slurm.set(name, "/mine"));
    let ran = slurm.script("submit.sh");
    assert!(ran.code == Some(0) && ran.stderr.contains("ignoring SBATCH_PARTITION"), "{ran:#?}");
    let [sbatch, squeue] = ["sbatch.env", "squeue.env"].map(|record| slurm.take(record));
    let has = |variables: &str, name: &str| variables.lines().any(|line| line == format!("{name}=/mine"));
    assert!(dropped.iter().chain(&narrowing).all(|name| !has(&sbatch, name) && !has(&squeue, name)), "{sbatch}");
    assert!(kept.iter().all(|name| has(&sbatch, name)) && has(&squeue, "SLURM_CLUSTERS"), "{sbatch}");
    folder.ok("cluster --dir plan --account maths --sbatch=--clusters=far");
    slurm.submit();
    let sbatch = slurm.take("sbatch.env");
    assert!(has(&sbatch, "SBATCH_PARTITION") && !has(&sbatch, "SBATCH_ACCOUNT"), "{sbatch}");
    assert!(slurm.take("squeue.env").contains("SLURM_CLUSTERS=far\n"));
}

#[test]
fn a_suspended_or_hidden_job_is_in_the_queue_and_an_ended_one_is_not() {
    let folder = Folder::new();
    folder.ok("cluster 4x9 2x30 --dir plan");
    let slurm = Slurm::new(&folder, "plan");
    let jobs = slurm.submit();
    assert!(slurm.take("squeue.words").contains("--all --states all"));
    slurm.set_queue(&format!("51 S {}\n52 TO {}\n53 F {}\n", jobs[0].name, jobs[1].name, jobs[2].name));
    let again: Vec<String> = slurm.submit().iter().map(|job| format!("{}<{}", job.script, job.after)).collect();
    assert_eq!(again, [format!("{}<", jobs[1].script), "merge<51:1".into()]);
}

/// A chomp that notes each `verify`. While the file `cut` has a command, it runs that instead, and its job is warned.
const CHECKING: &str = r#"
[ "$1" = verify ] || exec "$real" "$@"
echo "$*" >> "$RECORD/checks"
[ -s "$RECORD/cut" ] || exec "$real" "${@:1:3}"
sleep 0.05; source "$RECORD/cut"; : > "$RECORD/cut"
kill -USR1 $PPID; exit 3"#;

#[test]
fn jobs_check_in_full_if_asked_and_go_on_with_a_check_that_was_stopped() {
    let folder = with_program(CHECKING, "");
    let slurm = Slurm::new(&folder, "plan");
    slurm.run("2x30", 0, "passed");
    assert_eq!(slurm.take("checks"), "verify --db strips/strip-2.db\n");
    let plan_in_full = || folder.ok("cluster --dir plan --program wrapper --full all");
    plan_in_full();
    assert_eq!(state(&folder, "2x30"), "2x30 solved 0");
    for (cut, code, message) in
        [("touch \"$3\"", 0, "queueing this job again"), ("true", 1, "no progress"), ("", 0, "")]
    {
        std::fs::write(folder.path("slurm/cut"), cut).unwrap();
        slurm.run("2x30", code, message);
        assert_eq!(slurm.take("checks"), "verify --db strips/strip-2.db --full all\n");
    }
    plan_in_full();
    assert_eq!(state(&folder, "2x30"), "2x30 verified 0");
}

#[test]
fn requests_follow_the_estimates_and_the_options() {
    let folder = Folder::new();
    let options = "--partition long --account maths --cpus 4 --time-limit 30h --memory 8GiB --scratch /local";
    folder.ok(&format!("cluster 20x40 2x99 --dir plan {options} --dry-run"));
    assert!(!folder.path("plan").exists());
    folder.ok(&format!("cluster 20x40 2x99 --dir plan {options}"));
    let [large, small] = ["20x40", "2x99"].map(|strip| folder.read(&format!("plan/jobs/{strip}.sbatch")));
    for option in ["partition=long", "account=maths", "cpus-per-task=4", "time=1-06:00:00", "signal=B:USR1@300"] {
        assert!(large.contains(&format!("#SBATCH --{option}\n")), "{option}: {large}");
    }
    let size =
        |script: &str, name| script.split(name).nth(1).unwrap().split('M').next().unwrap().parse::<u64>().unwrap();
    assert!(size(&small, "--mem=") < 1024 && size(&large, "--mem=") <= 8192 && small.contains("time=0-00:11:00"));
    assert!(size(&large, "--tmp=") > 1_000_000 && size(&small, "--tmp=") < 1000);
    folder.ok("cluster --dir plan");
    assert!(folder.read("plan/jobs/20x40.sbatch").contains("#SBATCH --exclusive\n"));
    assert!(!folder.path("data").exists());
}

#[test]
fn bad_requests_are_refused() {
    let folder = Folder::new();
    folder.fails("cluster --dir plan", 2, "no plan");
    folder.fails("cluster 9 --dir plan --partition 'a\nb'", 2, "only letters");
    folder.fails("cluster 9 --dir plan --scratch '$(id)'", 2, "one variable");
    folder.fails("cluster 9 --dir plan --time-limit 1m", 2, "at least 2m");
    folder.fails("cluster 9 --dir plan --memory 100M", 2, "--memory is too low");
    assert!(!folder.path("plan").exists());
    std::fs::write(folder.path("submit.sh"), "mine").unwrap();
    folder.fails("cluster 9 --dir .", 2, "submit.sh is not what this command writes");
    std::fs::write(folder.path("plan.json"), "{}").unwrap();
    folder.fails("cluster 9 --dir .", 2, "not a plan");
}
