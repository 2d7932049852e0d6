//! Numbers and lists as people read them.

/// `107,342,199`.
pub(crate) fn count(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 board`, `2,000 boards`.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!("{} {}", count(number), plural(number, noun))
}

/// The noun as it follows this number: `board`, `boards`, `mismatches`.
pub(crate) fn plural(number: u64, noun: &str) -> String {
    let ending = if noun.ends_with("ch") { "es" } else { "s" };
    format!("{noun}{}", if number == 1 { "" } else { ending })
}

/// `(4,9) (5,6)`.
pub(crate) fn spaced(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}

/// `1.2 GB`.
pub(crate) fn size(bytes: u64) -> String {
    bytesize::ByteSize(bytes).display().si().to_string()
}

/// `0.25 s`, `42 s`, `3 min 5 s`, `8 h 0 min`, `12 days`.
pub(crate) fn time(seconds: f64) -> String {
    let (whole, minutes) = (seconds.round() as u64, (seconds / 60.0).round() as u64);
    match whole {
        0..10 => format!("{seconds:.2} s"),
        10..100 => format!("{whole} s"),
        100..3600 => format!("{} min {} s", whole / 60, whole % 60),
        3600..259_200 => format!("{} h {} min", minutes / 60, minutes % 60),
        _ => counted((seconds / 86400.0).round() as u64, "day"),
    }
}

/// `8.1 billion`.
pub(crate) fn roughly(number: f64) -> String {
    let scale = [(1e12, "trillion"), (1e9, "billion"), (1e6, "million")].into_iter().find(|(unit, _)| number >= *unit);
    scale.map_or_else(|| count(number as u64), |(unit, name)| format!("{:.1} {name}", number / unit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well_at_every_size() {
        assert_eq!([0, 999, 1000, 107_342_199].map(count), ["0", "999", "1,000", "107,342,199"]);
        assert_eq!(
            [0.25, 42.4, 185.0, 28790.0, 1e6].map(time),
            ["0.25 s", "42 s", "3 min 5 s", "8 h 0 min", "12 days"]
        );
        assert_eq!([12345.0, 8.14e9].map(roughly), ["12,345", "8.1 billion"]);
    }
}
