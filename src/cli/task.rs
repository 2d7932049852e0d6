//! `chomp task`: what `srun` starts on each node, for one wave of a cluster's run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use super::{Exit, interrupted, invocation};
use crate::fault::{Fault, Result};
use crate::run::{Ending, Settings, Tasks, do_share};

/// A task that is lost must not take the others with it.
const SRUN_OPTIONS: [&str; 6] =
    ["--ntasks-per-node=1", "--cpu-bind=none", "--kill-on-bad-exit=0", "--wait=0", "--input=all", "--quiet"];

#[derive(Debug, clap::Args)]
pub(super) struct Task {
    work: PathBuf,
    tasks: u16,
    #[arg(long, env = "SLURM_PROCID")]
    number: u16,
    #[arg(long)]
    threads: Option<usize>,
    #[arg(long)]
    memory: Option<u64>,
}

/// One on each node, with the run's own threads and memory.
pub(super) fn by_srun(nodes: u16, work: &Path, settings: &Settings) -> Result<Tasks> {
    let own = [format!("--nodes={nodes}"), format!("--ntasks={nodes}")];
    let mut arguments: Vec<OsString> = own.into_iter().chain(SRUN_OPTIONS.map(String::from)).map(Into::into).collect();
    let work = std::path::absolute(work).map_err(Fault::io("find", work))?;
    arguments.extend([invocation::program()?.into(), "task".into(), work.into(), nodes.to_string().into()]);
    arguments.extend(settings.threads.map(|threads| format!("--threads={threads}").into()));
    arguments.extend(settings.memory.map(|bytes| format!("--memory={bytes}").into()));
    Ok(Tasks { count: nodes.into(), program: "srun".into(), arguments })
}

impl Task {
    pub(super) fn run(self) -> Result<Exit> {
        let Self { threads, memory, .. } = self;
        let (tasks, interrupted) = (Some(Tasks::counted(self.tasks.max(1).into())), interrupted(None)?);
        let settings = Settings { threads, memory, tasks, interrupted: interrupted.clone(), ..Settings::default() };
        let listen = move || {
            _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
            interrupted.store(true, Relaxed);
        };
        std::thread::Builder::new().spawn(listen).map_err(Fault::no_threads)?;
        super::shared::watchdog::note_work_in_hand();
        let ending = super::shared::watchdog::waiting(|| do_share(&self.work, &settings, self.number.into()))?;
        Ok(if ending == Ending::Done { Exit::Done } else { Exit::Stopped })
    }
}
