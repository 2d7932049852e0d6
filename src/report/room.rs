//! The room that a user gives a table or figure, and what is said when it is too little.

use crate::fault::Fault;

/// The text block of LaTeX's `article` class, the narrowest of the standard ones, in points.
pub(super) const TEXT_WIDTH: f32 = 345.0;
/// No lettering is smaller, in points. Journals ask for that.
pub(crate) const SMALLEST_TYPE: f32 = 7.0;
const POINTS_PER_CM: f32 = 72.0 / 2.54;

/// Limits in points. A table or figure is laid out again to keep to them, and is never scaled.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Room {
    pub(crate) width: Option<f32>,
    /// With the caption.
    pub(crate) height: Option<f32>,
    pub(crate) font_size: Option<f32>,
}

impl Room {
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
