//! Text files, in whatever encoding an editor or a spreadsheet chose.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::fault::{Fault, Result};
use crate::words;

const MOST_BYTES: u64 = 256_000_000;

pub(in crate::cli) struct Text {
    /// What messages call it.
    pub(super) name: String,
    /// Its lines end in `\n`.
    pub(in crate::cli) content: String,
}

impl Text {
    /// `-` is standard input.
    pub(in crate::cli) fn read(path: &Path) -> Result<Self> {
        let (name, source): (_, Box<dyn Read>) = if path == Path::new("-") {
            (Path::new("standard input"), Box::new(io::stdin().lock()))
        } else {
            (path, Box::new(File::open(path).map_err(Fault::io("read", path))?))
        };
        let mut bytes = Vec::new();
        source.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(Fault::io("read", name))?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(Fault::Input(format!(
                "{} is longer than {}; split it",
                name.display(),
                words::size(MOST_BYTES)
            )));
        }
        Self::decode(name.display().to_string(), &bytes)
    }

    pub(super) fn decode(name: String, bytes: &[u8]) -> Result<Self> {
        let text = match bytes {
            [0xFF, 0xFE, ..] | [1..=0x7F, 0, 1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes),
            [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes),
            // Windows-1252 agrees with Latin-1 on all that can matter here: × and the no-break space.
            _ => {
                Some(str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), Into::into))
            }
        };
        let Some(text) = text.filter(|text| !text.contains('\0')) else {
            return Err(Fault::Input(format!("{name} is not a text file; save it as CSV or as plain text")));
        };
        // Joined files have byte order marks inside, and DOS ends a file with Ctrl-Z.
        let content = text.trim_end_matches('\x1a').replace('\u{feff}', "").replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self { name, content })
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, []) = bytes.as_chunks::<2>() else { return None };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
}
