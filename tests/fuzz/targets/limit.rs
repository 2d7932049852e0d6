//! The parser of limits, and the region that they make. The input is limits with commas between
//! them, and perhaps `/` and a `--max-squares`.

#![no_main]

use chomp_census::{Board, Error, Region, Result};

fn read(text: &str) -> Result<(Vec<Board>, Region)> {
    let (limits, squares) = text.split_once('/').unwrap_or((text, ""));
    let limits: Vec<Board> = limits.split_terminator(',').map(str::parse).collect::<Result<_>>()?;
    Region::new(&limits, squares.parse().ok()).map(|region| (limits, region))
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match read(&String::from_utf8_lossy(input)) {
        Err(error) => assert!(matches!(error, Error::Input(_))),
        Ok((limits, region)) => {
            for limit in limits {
                assert_eq!(limit.to_string().parse::<Board>().unwrap(), limit);
                assert!(region.contains(limit) && limit.position_count().is_some());
            }
            // It is written in words, of which only the numbers are read back.
            let words = region.to_string().replace(',', "");
            let numbers = words.split(' ').filter(|word| word.starts_with(|it: char| it.is_ascii_digit()));
            let (boards, squares): (Vec<&str>, Vec<&str>) = numbers.partition(|word| word.contains('x'));
            let written = format!("{}/{}", boards.join(","), squares.concat());
            assert_eq!(read(&written).unwrap().1, region);
        }
    }
});
