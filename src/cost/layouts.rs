//! Chooses how to lay a shape out: which way to turn it, and where its leg starts.

use super::Cost;
use crate::fault::{Fault, Result};
use crate::rank::{Layout, Strip};
use crate::{Position, Region};

/// The strips that solve the shape, turned either way. There is at least one.
pub(crate) fn strips_for(shape: &Position) -> Result<Vec<Strip>> {
    let refuse = |why: String| Err(Fault::input(format!("{} {why}", shape.short_name())));
    if shape.width().max(shape.height()) > Region::MAX_WIDTH {
        return refuse(format!("is too long: a limit may be at most {} squares long", Region::MAX_WIDTH));
    }
    if shape.position_count().is_none() {
        return refuse("has too many positions for a 63-bit rank".into());
    }
    let mut strips = Vec::new();
    for turned in [shape.clone(), shape.transposed()] {
        // A leg starts where the rows get shorter, or there is none.
        let steps = (1..=turned.height().min(Layout::MAX_ROWS)).filter(|&rows| turned.row(rows) > turned.row(rows + 1));
        let layouts = steps.filter_map(|rows| Layout::of_shape(&turned, rows));
        strips.extend(layouts.map(|layout| Strip::of(layout, turned.width())));
    }
    if strips.is_empty() {
        return refuse(format!(
            "cannot be indexed: turned one way or the other, at most {} of its rows may be longer than {} squares",
            Layout::MAX_ROWS,
            Layout::MAX_COLUMNS
        ));
    }
    Ok(strips)
}

pub(crate) fn cheapest_strip(shape: &Position) -> Result<Strip> {
    let mut strips = strips_for(shape)?;
    // Positive numbers sort as their bits do.
    strips.sort_by_cached_key(|strip| Cost::of(strip).seconds.to_bits());
    Ok(strips.swap_remove(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_legs_go_by_their_columns_whichever_way_the_shape_is_typed() {
        for (shape, layout) in [("1001^2,2^998", "w^2|998^2"), ("120^2,4^85", "w^2|85^4"), ("500x4", "4")] {
            let shape: Position = shape.parse().unwrap();
            assert_eq!(
                cheapest_strip(&shape).unwrap().layout().height(),
                cheapest_strip(&shape.transposed()).unwrap().layout().height()
            );
            let seconds = |strip: &Strip| Cost::of(strip).seconds;
            let strips = strips_for(&shape).unwrap();
            let expected = strips.iter().find(|strip| strip.layout().to_string() == layout).unwrap();
            assert!(strips.iter().filter(|strip| seconds(strip) < seconds(expected)).count() < 2, "{layout}");
        }
    }
}
