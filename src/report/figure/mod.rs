//! Figures: one drawing model, written as text, SVG or TikZ.

mod bar;
mod text;

pub(crate) use text::diagram;
