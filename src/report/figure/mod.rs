//! Figures: one drawing model, written as text, SVG or TikZ.
//!
//! ```text
//! Strip (bars with words under them) --> text
//!    \--> Canvas (shapes) --> SVG, TikZ
//! plots --/
//! ```

mod bar;
pub(super) mod canvas;
mod paint;
mod strip;
mod svg;
mod text;
mod tikz;

pub(super) use bar::Bar;
pub(crate) use canvas::Canvas;
pub(super) use strip::Frame;
pub(crate) use strip::{Annotations, Strip};
pub(crate) use text::diagram;
