//! The commands that make tables, figures and teaching material.
