//! Figures: one drawing model, written as text, SVG, TikZ or Typst.
//!
//! ```text
//! Strip (bars with words under them) --> text
//!    \--> Canvas (shapes) --> Presentation (room, caption) --> SVG, TikZ, Typst
//! plots --/
//! ```

pub(super) mod canvas;
mod paint;
mod placing;
mod presentation;
mod shading;
mod strip;
mod svg;
mod text;
pub(super) mod tikz;
pub(super) mod typst;

pub(crate) use canvas::{Canvas, Space};
pub(crate) use presentation::{Caption, Drawing, Presentation};
pub(super) use strip::Frame;
pub(crate) use strip::{Annotations, Strip};
pub(crate) use text::diagram;
