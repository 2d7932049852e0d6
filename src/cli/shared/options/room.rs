//! How much room a table or figure has.

use crate::report::{Room, SMALLEST_TYPE};

const SIZE: &str = "Size (it is laid out again, never scaled)";
const LARGEST_TYPE: f32 = 25.0;

#[derive(Clone, Copy, Debug, clap::Args)]
pub(super) struct RoomArgs {
    /// The most that it may measure across, such as 8cm, 3.3in or 229pt
    #[arg(help_heading = SIZE, global = true, long, value_name = "LENGTH", value_parser = parse_length)]
    #[arg(allow_hyphen_values = true)]
    width: Option<f32>,
    /// The most that it may measure down, with its caption
    #[arg(help_heading = SIZE, global = true, long, value_name = "LENGTH", value_parser = parse_length)]
    #[arg(allow_hyphen_values = true)]
    max_height: Option<f32>,
    /// The size of its lettering, from 7pt to 25pt
    #[arg(help_heading = SIZE, global = true, long, value_name = "SIZE", value_parser = parse_font_size)]
    font_size: Option<f32>,
}

impl RoomArgs {
    pub(super) fn room(self) -> Room {
        Room { width: self.width, height: self.max_height, font_size: self.font_size }
    }

    pub(super) fn flags(self) -> [(&'static str, bool); 3] {
        let flags = [("--width", self.width), ("--max-height", self.max_height), ("--font-size", self.font_size)];
        flags.map(|(flag, value)| (flag, value.is_some()))
    }
}

/// In points. An inch is taken as 72, as Typst and SVG have it, which leaves TeX a little to spare.
fn points(text: &str) -> Option<f32> {
    const UNITS: [(&str, f32); 5] = [("cm", 72.0 / 2.54), ("mm", 72.0 / 25.4), ("in", 72.0), ("pt", 1.0), ("bp", 1.0)];
    let text = text.trim().to_lowercase();
    UNITS.into_iter().find_map(|(unit, points)| Some(text.strip_suffix(unit)?.trim().parse::<f32>().ok()? * points))
}

pub(in crate::cli) fn parse_length(text: &str) -> Result<f32, &'static str> {
    match points(text) {
        Some(points) if (10.0..=14_400.0).contains(&points) => Ok(points),
        Some(_) => Err("a length must be from 10pt to 200in"),
        None if text.contains("width") || text.contains("height") => {
            Err("only your document knows that length; put \\the\\linewidth in it to see, and give that, as in 229.5pt")
        }
        None => Err("write a number with a decimal point and a unit (cm, mm, in or pt), as in 8.5cm"),
    }
}

fn parse_font_size(text: &str) -> Result<f32, String> {
    let size = points(text).or_else(|| text.trim().parse().ok());
    size.filter(|size| (SMALLEST_TYPE..=LARGEST_TYPE).contains(size))
        .ok_or_else(|| format!("write a size from {SMALLEST_TYPE}pt to {LARGEST_TYPE}pt, as in 9pt"))
}
