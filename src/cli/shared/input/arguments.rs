//! Positions on the command line, where the shell has split them at every space.

use super::cells;
use crate::Position;
use crate::fault::{Fault, Result};
use crate::game::TIMES;

pub(in crate::cli) fn from_arguments(words: &[String]) -> Result<Vec<Position>> {
    let is_number = |word: &String| word.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
    if words.len() > 1 && words.iter().all(|word| !word.is_empty() && is_number(word)) {
        return Ok(vec![cells::position(&words.join(" "))?]);
    }
    let texts = rejoined(words);
    for pair in texts.windows(2).filter(|pair| pair.iter().all(|text| cells::is_rows(text))) {
        if let Ok(joined) = pair.join(",").parse::<Position>() {
            let (first, second) = (&pair[0], &pair[1]);
            return Err(Fault::input(format!(
                "\"{first} {second}\" could be one position or two; write {joined:#} for one, \
                 or \"({first})\" \"({second})\" for two"
            )));
        }
    }
    texts.iter().map(|text| cells::position(text)).collect()
}

/// Mends `5, 5, 2`, `[5 5 2]` and `4 x 5`.
fn rejoined(words: &[String]) -> Vec<String> {
    let joins = |sign: char| [',', ';', '^'].contains(&sign) || TIMES.contains(&sign);
    let is_open = |text: &str| text.starts_with(['(', '[', '{']) && !text.ends_with([')', ']', '}']);
    let mut texts: Vec<String> = Vec::new();
    for word in words {
        match texts.last_mut() {
            Some(last) if is_open(last) || last.ends_with(joins) || word.starts_with(joins) => {
                *last = format!("{last} {word}");
            }
            _ => texts.push(word.clone()),
        }
    }
    texts
}
