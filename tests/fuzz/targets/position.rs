//! The parser of positions.

#![no_main]

use chomp_census::{Error, Position};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match String::from_utf8_lossy(input).parse::<Position>() {
        Err(error) => assert!(matches!(error, Error::Input(_))),
        Ok(position) => {
            assert!(position.height().max(position.width()) <= Position::MAX_SIDE);
            // A million rows are legal, but reading them again would slow the search to a crawl.
            if position.height() <= 1000 {
                assert!(position.rows().is_sorted_by(|a, b| a >= b) && !position.rows().contains(&0));
                for text in [format!("{position}"), format!("{position:#}")] {
                    assert_eq!(text.parse::<Position>().unwrap(), position);
                }
            }
        }
    }
});
