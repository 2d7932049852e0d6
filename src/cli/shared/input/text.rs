//! Text files: UTF-8, or UTF-16 after its byte order mark.

use std::char::REPLACEMENT_CHARACTER;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::cli::shared::watchdog::Patient;
use crate::fault::{Fault, Result};
use crate::words;

const MOST_BYTES: u64 = 256_000_000;
pub(super) const NOT_UTF_8: &str = "it has a character that is not UTF-8; save the file as UTF-8";

pub(in crate::cli) struct Text {
    /// What messages call it.
    pub(super) name: String,
    /// Its lines end in `\n`. Bytes of another encoding are replaced, which does no harm in a title or a note.
    pub(super) content: String,
}

impl Text {
    /// `-` is standard input.
    pub(in crate::cli) fn read(path: &Path) -> Result<Self> {
        let (name, source): (_, Box<dyn Read>) = if path == Path::new("-") {
            (Path::new("standard input"), Box::new(Patient(io::stdin().lock())))
        } else {
            (path, Box::new(Patient(File::open(path).map_err(Fault::io("read", path))?)))
        };
        let mut bytes = Vec::new();
        source.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(Fault::io("read", name))?;
        if bytes.len() as u64 > MOST_BYTES {
            let (name, most) = (name.display(), words::size(MOST_BYTES));
            return Err(Fault::input(format!("{name} is longer than {most}; split it")));
        }
        Self::decode(name.display().to_string(), &bytes)
    }

    pub(super) fn decode(name: String, bytes: &[u8]) -> Result<Self> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        if text.contains('\0') {
            return Err(Fault::input(format!("{name} is not a text file; save it as CSV or as plain text, in UTF-8")));
        }
        // Joined files have byte order marks inside, and DOS ends a file with Ctrl-Z.
        let content = text.trim_end_matches('\x1a').replace('\u{feff}', "").replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self { name, content })
    }

    /// For text in which every character counts.
    pub(in crate::cli) fn exact(self) -> Result<String> {
        match self.content.lines().position(|line| line.contains(REPLACEMENT_CHARACTER)) {
            Some(index) => Err(self.fault(index + 1, NOT_UTF_8)),
            None => Ok(self.content),
        }
    }

    pub(super) fn fault(&self, line: usize, cause: impl Display) -> Fault {
        Fault::input(format!("{}, line {line}: {cause}", self.name))
    }
}
