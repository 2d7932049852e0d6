//! The folder of a plan. The shell scripts know the same names.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::fault::{Fault, Result};
use crate::{Board, Region};

const FORMAT: u64 = 1;

#[derive(Clone, Copy)]
pub(crate) struct Folder<'a>(pub(crate) &'a Path);

/// What `status` and a later `cluster` need to know of a plan.
pub(crate) struct Manifest {
    pub(crate) region: Region,
    pub(crate) database: PathBuf,
    pub(crate) strips: Vec<Board>,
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

    /// Named for the height alone, so that a wider plan carries on with it.
    pub(super) fn database(self, strip: Board) -> PathBuf {
        self.0.join(format!("strips/strip-{}.db", strip.height()))
    }

    /// The report of a `verify` that passed.
    pub(super) fn verified(self, strip: Board) -> PathBuf {
        self.0.join(format!("strips/{strip}.verified"))
    }

    /// It exists if that check was of every position.
    pub(super) fn proved(self, strip: Board) -> PathBuf {
        self.0.join(format!("strips/{strip}.proved"))
    }

    /// It exists once the tables are written.
    pub(crate) fn done_marker(self) -> PathBuf {
        self.0.join("done")
    }

    pub(crate) fn manifest(self) -> Result<Manifest> {
        self.manifest_if_present()?.ok_or_else(|| {
            Fault::Input(format!("there is no plan in {}; make one with `chomp cluster REGION`", self.0.display()))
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
            Fault::Input(format!("{} is not a plan that this chomp wrote; choose another --dir", path.display()))
        })
    }
}

impl Manifest {
    pub(super) fn to_json(&self) -> Value {
        let names = |boards: &[Board]| boards.iter().map(Board::to_string).collect::<Vec<_>>();
        json!({
            "format": FORMAT,
            "region": self.region.to_string(),
            "database": self.database.to_string_lossy(),
            "strips": names(&self.strips),
        })
    }

    fn from_json(json: &Value) -> Option<Self> {
        let words = json["region"].as_str()?;
        let (limits, squares) = words.split_once("--max-squares ").map_or((words, None), |(a, b)| (a, Some(b)));
        let limits: Vec<Board> = limits.split_whitespace().map(str::parse).collect::<Result<_, _>>().ok()?;
        let region = Region::new(&limits, squares.map(str::parse).transpose().ok()?).ok()?;
        let strip =
            |name: &Value| name.as_str()?.parse().ok().filter(|&s: &Board| s == s.landscape() && region.contains(s));
        let strips = json["strips"].as_array()?.iter().map(strip).collect::<Option<_>>()?;
        (json["format"] == FORMAT).then_some(Self { region, database: json["database"].as_str()?.into(), strips })
    }
}
