//! Stand-ins for Slurm's commands, which only keep a record. The test runs the jobs itself.

use std::path::PathBuf;
use std::process::Command;

use crate::support::{Folder, Ran, executable};

const RECORDERS: [(&str, &str); 4] = [
    (
        "sbatch",
        r#"env > "$RECORD/sbatch.env"; echo "$*" >> "$RECORD/submitted"; echo "$(($(wc -l < "$RECORD/submitted")));cluster""#,
    ),
    ("squeue", r#"env > "$RECORD/squeue.env"; echo "$*" > "$RECORD/squeue.words"; cat "$RECORD/queue""#),
    ("scancel", r#"echo "scancel $*" >> "$RECORD/calls""#),
    ("scontrol", r#"echo "scontrol $*" >> "$RECORD/calls""#),
];

pub struct Slurm<'a> {
    folder: &'a Folder,
    plan: PathBuf,
    variables: Vec<(String, String)>,
}

/// A job as `sbatch` was given it.
#[derive(Debug)]
pub struct Job {
    pub script: String,
    pub name: String,
    /// Ids count from 1 in each submission.
    pub after: String,
    pub line: String,
}

impl<'a> Slurm<'a> {
    pub fn new(folder: &'a Folder, plan: &str) -> Self {
        RECORDERS.iter().for_each(|(name, body)| executable(folder, &format!("slurm/{name}"), body));
        let slurm = Self { folder, plan: folder.path(plan), variables: Vec::new() };
        slurm.set_queue("");
        slurm
    }

    /// Sets a variable for the scripts from here on.
    pub fn set(&mut self, name: &str, value: &str) {
        self.variables.push((name.into(), value.into()));
    }

    pub fn set_queue(&self, lines: &str) {
        std::fs::write(self.folder.path("slurm/queue"), lines).unwrap();
    }

    /// Reads a record, and empties it.
    pub fn take(&self, record: &str) -> String {
        let path = self.folder.path(&format!("slurm/{record}"));
        let text = std::fs::read_to_string(&path).unwrap_or_default();
        std::fs::write(path, "").unwrap();
        text
    }

    fn bash(&self, script: &str) -> Command {
        let (record, mut bash) = (self.folder.path("slurm"), Command::new("bash"));
        bash.arg(self.plan.join(script))
            .env("PATH", format!("{}:{}", record.display(), std::env::var("PATH").unwrap()));
        bash.env("RECORD", record).env("SLURM_JOB_ID", "77").env("NODE_DISK", self.folder.path("node's disk"));
        bash.env("SLURMD_NODENAME", "node-1").envs(self.variables.iter().cloned());
        bash
    }

    pub fn submit(&self) -> Vec<Job> {
        let ran: Ran = self.bash("submit.sh").current_dir("/").output().unwrap().into();
        assert_eq!(ran.code, Some(0), "{ran:#?}");
        let job = |line: &str| {
            let after =
                |prefix| line.split(' ').find_map(|word| word.strip_prefix(prefix)).unwrap_or_default().to_owned();
            let (script, name) = (after("jobs/").replace(".sbatch", ""), format!("chomp-{}", after("chomp-")));
            Job { script, name, after: after("--dependency=afterany:"), line: line.into() }
        };
        self.take("submitted").lines().map(job).collect()
    }

    pub fn script(&self, script: &str) -> Ran {
        self.bash(script).current_dir(&self.plan).output().unwrap().into()
    }

    /// Runs a job, and expects this exit code and this text in its log.
    #[track_caller]
    pub fn run(&self, job: &str, code: i32, message: &str) {
        let ran = self.script(&format!("jobs/{job}.sbatch"));
        assert!(ran.code == Some(code) && (ran.stdout.clone() + &ran.stderr).contains(message), "{job}: {ran:#?}");
    }

    /// Submits what is missing and runs it. Returns the jobs' scripts, sorted.
    pub fn run_all(&self) -> String {
        let mut scripts: Vec<String> = self.submit().into_iter().map(|job| job.script).collect();
        scripts.iter().for_each(|script| self.run(script, 0, ""));
        scripts.sort();
        scripts.join(" ")
    }
}
