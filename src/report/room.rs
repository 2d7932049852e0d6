//! The room that a user gives a table or figure, and what is said when it is too little.

use crate::fault::Fault;

/// The text block of LaTeX's `article` class, the narrowest of the standard ones, in points.
pub(super) const TEXT_WIDTH: f32 = 345.0;
/// No lettering is smaller, in points. Journals ask for that.
pub(super) const SMALLEST_TYPE: f32 = 7.0;
const LARGEST_TYPE: f32 = 25.0;
const POINTS_PER_CM: f32 = 72.0 / 2.54;
const SIZE: &str = "Size (it is laid out again, never scaled)";

/// Limits in points. A table or figure is laid out again to keep to them, and is never scaled.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::Args)]
pub(crate) struct Room {
    /// The most that it may measure across, such as 8cm, 3.3in or 229pt
    #[arg(help_heading = SIZE, global = true, long, value_name = "LENGTH", value_parser = parse_length)]
    #[arg(allow_hyphen_values = true)]
    pub(crate) width: Option<f32>,
    /// The most that it may measure down, with its caption
    #[arg(help_heading = SIZE, global = true, value_name = "LENGTH", value_parser = parse_length)]
    #[arg(allow_hyphen_values = true, id = "max_height", long = "max-height")]
    pub(crate) height: Option<f32>,
    /// The size of its lettering, from 7pt to 25pt
    #[arg(help_heading = SIZE, global = true, long, value_name = "SIZE", value_parser = parse_font_size)]
    pub(crate) font_size: Option<f32>,
}

impl Room {
    pub(crate) fn flags(self) -> [(&'static str, bool); 3] {
        let flags = [("--width", self.width), ("--max-height", self.height), ("--font-size", self.font_size)];
        flags.map(|(flag, value)| (flag, value.is_some()))
    }

    pub(crate) fn is_given(self) -> bool {
        self != Self::default()
    }

    /// With what is left open taken from Beamer's default slide, under a title.
    pub(crate) fn on_slide(self) -> Self {
        Self { width: self.width.or(Some(300.0)), height: self.height.or(Some(200.0)), ..self }
    }

    /// Whether powers would fall under the smallest type, in LaTeX that is laid out for this room.
    pub(super) fn needs_larger_powers(self) -> bool {
        self.is_given() && self.font_size.is_none_or(|size| size < 10.0)
    }
}

/// In points. An inch is taken as 72, as Typst and SVG have it, which leaves TeX a little to spare.
fn points(text: &str) -> Option<f32> {
    const UNITS: [(&str, f32); 5] = [("cm", 72.0 / 2.54), ("mm", 72.0 / 25.4), ("in", 72.0), ("pt", 1.0), ("bp", 1.0)];
    let text = text.trim().to_lowercase();
    UNITS.into_iter().find_map(|(unit, points)| Some(text.strip_suffix(unit)?.trim().parse::<f32>().ok()? * points))
}

pub(crate) fn parse_length(text: &str) -> Result<f32, &'static str> {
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

/// `8.1cm`, rounded up so that the user can ask for it.
fn centimetres(points: f32) -> String {
    format!("{:.1}cm", (points / POINTS_PER_CM * 10.0).ceil() / 10.0)
}

pub(super) fn too_wide(what: &str, needed: f32, otherwise: &str) -> Fault {
    Fault::input(format!("too wide: {what} needs --width {} or more; {otherwise}", centimetres(needed)))
}

pub(super) fn too_tall(what: &str, needed: f32, otherwise: &str) -> Fault {
    let needed = centimetres(needed);
    Fault::input(format!("too tall: at this width {what} needs --max-height {needed} or more; {otherwise}"))
}
