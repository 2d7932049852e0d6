//! Text files, in whatever encoding an editor or a spreadsheet chose.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::fault::{Fault, Result};
use crate::words;

const MOST_BYTES: u64 = 256_000_000;
/// The detector takes its hint as a country's domain. This one stands for Windows-1252.
const WESTERN: &[u8] = b"uk";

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
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        let (text, _, is_malformed) = detector.guess(Some(WESTERN), Utf8Detection::Allow).decode(bytes);
        if is_malformed || text.contains('\0') {
            return Err(Fault::Input(format!("{name} is not a text file; save it as CSV or as plain text, in UTF-8")));
        }
        // Joined files have byte order marks inside, and DOS ends a file with Ctrl-Z.
        let content = text.trim_end_matches('\x1a').replace('\u{feff}', "").replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self { name, content })
    }
}
