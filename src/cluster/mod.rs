//! Slurm scripts from a plan.
