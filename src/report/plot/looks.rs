//! How each series is marked. No look has two meanings, since the plots are read side by side.

use crate::report::figure::canvas::{Colour, Marker};

pub(super) type Look = (Marker, Colour);

/// Boards, by their number of winning moves.
pub(super) const NO_MOVE: Look = (Marker::Cross, Colour::GREY);
pub(super) const TWO_MOVES: Look = (Marker::Disc, Colour::BLUE);
pub(super) const THREE_MOVES: Look = (Marker::Triangle, Colour::VERMILION);
pub(super) const MORE_MOVES: Look = (Marker::Star, Colour::BLACK);

/// Searched boards, which may have more.
pub(super) const TWO_KNOWN: Look = (Marker::Wedge, BROWN);
pub(super) const MORE_KNOWN: Look = (Marker::Diamond, BROWN);
const BROWN: Colour = Colour::Fixed(0x6b3a00);

/// Winning bites.
pub(super) const BY_THEOREM: Look = (Marker::Square, Colour::GREY);
pub(super) const ONLY_MOVE: Look = (Marker::Disc, Colour::GREEN);
pub(super) const ONE_OF_SEVERAL: Look = (Marker::Diamond, Colour::PURPLE);

/// Positions of a sheet.
pub(super) const P_POSITION: Look = (Marker::Square, Colour::Fixed(0xb2182b));

const TAKEN: [Look; 10] = [
    P_POSITION,
    TWO_KNOWN,
    MORE_KNOWN,
    NO_MOVE,
    TWO_MOVES,
    THREE_MOVES,
    MORE_MOVES,
    BY_THEOREM,
    ONLY_MOVE,
    ONE_OF_SEVERAL,
];

/// The track with so many long rows.
pub(super) fn track(long_rows: u32) -> Look {
    const MARKERS: [Marker; 5] = [Marker::Square, Marker::Wedge, Marker::Diamond, Marker::Disc, Marker::Cross];
    const COLOURS: [Colour; 7] =
        [Colour::BLUE, Colour::ORANGE, Colour::GREEN, Colour::Ink, Colour::VERMILION, Colour::PURPLE, Colour::SKY];
    let looks = MARKERS.into_iter().cycle().zip(COLOURS.into_iter().cycle());
    looks.filter(|look| !TAKEN.contains(look)).nth(long_rows as usize - 1).unwrap_or(BY_THEOREM)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_series_look_alike_up_to_the_largest_square() {
        let looks: Vec<Look> = TAKEN.into_iter().chain((1..33).map(track)).collect();
        assert!(looks.iter().enumerate().all(|(index, look)| !looks[..index].contains(look)));
    }
}
