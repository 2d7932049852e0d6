//! The folder of a plan. The shell scripts know the same names.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Piece, Work};
use crate::fault::{Fault, Result};
use crate::game::Scope;
use crate::search::Goal;
use crate::{Board, Position, Region, words};

/// A chomp that knows no searches must not take one for a census.
const CENSUS_FORMAT: u64 = 1;
const SEARCH_FORMAT: u64 = 2;
const WAVES_FORMAT: u64 = 3;

#[derive(Clone, Copy)]
pub(crate) struct Folder<'a>(pub(crate) &'a Path);

/// What `status` and a later `cluster` need to know of a plan.
pub(crate) struct Manifest {
    pub(crate) work: Work,
    pub(crate) database: PathBuf,
    pub(super) strips: Vec<Board>,
    /// One job solves them all, in waves.
    pub(crate) is_in_waves: bool,
    /// The hooks of each.
    pub(super) shares: Vec<Vec<Position>>,
}

impl Folder<'_> {
    pub(super) fn manifest_file(self) -> PathBuf {
        self.0.join("plan.json")
    }

    pub(crate) fn submit_script(self) -> PathBuf {
        self.0.join("submit.sh")
    }

    pub(super) fn job_script(self, job: impl std::fmt::Display) -> PathBuf {
        self.0.join(format!("jobs/{job}.sbatch"))
    }

    /// That of a strip is named for its height alone, so that a wider plan carries on with it.
    pub(super) fn database(self, piece: Piece) -> PathBuf {
        match piece {
            Piece::Strip(strip) => self.0.join(format!("strips/strip-{}.db", strip.height())),
            Piece::Share(_) => self.0.join(format!("strips/{piece}.db")),
        }
    }

    pub(super) fn work(self) -> PathBuf {
        self.0.join("work")
    }

    /// The report of a `verify` that passed.
    pub(super) fn verified(self, piece: Piece) -> PathBuf {
        self.0.join(format!("strips/{piece}.verified"))
    }

    /// It exists if that check was of every position.
    pub(super) fn proved(self, piece: Piece) -> PathBuf {
        self.0.join(format!("strips/{piece}.proved"))
    }

    /// It exists once the tables are written.
    pub(crate) fn done_marker(self) -> PathBuf {
        self.0.join("done")
    }

    pub(crate) fn manifest(self) -> Result<Manifest> {
        self.manifest_if_present()?.ok_or_else(|| {
            let folder = self.0.to_string_lossy();
            let word = shlex::try_quote(&folder).unwrap_or_else(|_| folder.clone());
            Fault::input(format!("there is no plan in {folder}")).then_run(format!("cluster 20 --dir={word}"))
        })
    }

    pub(super) fn manifest_if_present(self) -> Result<Option<Manifest>> {
        let path = self.manifest_file();
        let text = match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            text => text.map_err(Fault::io("read", &path))?,
        };
        let manifest = serde_json::from_slice(&text).ok().as_ref().and_then(Manifest::from_json);
        manifest.map(Some).ok_or_else(|| {
            Fault::input(format!("{} is not a plan that this chomp wrote; choose another --dir", path.display()))
        })
    }
}

impl Manifest {
    pub(super) fn pieces(&self) -> Vec<Piece> {
        self.strips.iter().copied().map(Piece::Strip).chain((0..self.shares.len()).map(Piece::share)).collect()
    }

    pub(super) fn to_json(&self) -> Value {
        let mut json = json!({
            "format": if self.is_in_waves { WAVES_FORMAT } else { CENSUS_FORMAT },
            "region": words::spaced(self.work.scope().words()),
            "database": self.database.to_string_lossy(),
        });
        if let Work::Search(goal) = &self.work {
            let names = |hooks: &Vec<Position>| hooks.iter().map(|hook| format!("{hook:#}")).collect::<Value>();
            json["format"] = SEARCH_FORMAT.into();
            json["max_positions"] = goal.max_positions.into();
            json["shares"] = self.shares.iter().map(names).collect();
        } else {
            json["strips"] = self.strips.iter().map(Board::to_string).collect();
        }
        json
    }

    fn from_json(json: &Value) -> Option<Self> {
        let words = json["region"].as_str()?;
        let (limits, squares) = words.split_once("--max-squares ").map_or((words, None), |(a, b)| (a, Some(b)));
        let limits: Vec<Board> = limits.split_whitespace().map(str::parse).collect::<Result<_, _>>().ok()?;
        let (squares, database) = (squares.map(str::parse).transpose().ok()?, json["database"].as_str()?.into());
        if json["format"] == SEARCH_FORMAT {
            let hooks = |share: &Value| share.as_array()?.iter().map(|name| name.as_str()?.parse().ok()).collect();
            let shares = json["shares"].as_array()?.iter().map(hooks).collect::<Option<_>>()?;
            let goal = Goal::new(&Scope::new(&limits, squares), json["max_positions"].as_u64()?);
            return Some(Self { work: Work::Search(goal), database, strips: Vec::new(), is_in_waves: false, shares });
        }
        let region = Region::new(&limits, squares).ok()?;
        let strip =
            |name: &Value| name.as_str()?.parse().ok().filter(|&s: &Board| s == s.landscape() && region.contains(s));
        let strips = json["strips"].as_array()?.iter().map(strip).collect::<Option<_>>()?;
        let is_in_waves = json["format"] == WAVES_FORMAT;
        let manifest = Self { work: Work::Census(region), database, strips, is_in_waves, shares: Vec::new() };
        (json["format"] == CENSUS_FORMAT || is_in_waves).then_some(manifest)
    }
}
