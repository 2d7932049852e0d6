//! The folder on each node's own disk, whose path may name variables of that node.

use std::str::FromStr;

/// Text and the names of variables, in turns. The first piece is text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Scratch(pub(super) Vec<String>);

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The name that follows a `$`, and the text after it.
fn variable(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = match text.strip_prefix('{') {
        Some(braced) => braced.split_once('}')?,
        None => text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len())),
    };
    (name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_in_name)).then_some((name, rest))
}

impl FromStr for Scratch {
    type Err = &'static str;

    fn from_str(path: &str) -> Result<Self, Self::Err> {
        if !path.starts_with(['/', '$']) {
            return Err("give an absolute path, or start with a variable, as in '$TMPDIR/chomp'");
        }
        let (mut pieces, mut rest) = (Vec::new(), path);
        while let Some((text, after)) = rest.split_once('$') {
            let (name, after) = variable(after).ok_or(
                "each $ must name one variable, as in '/local/$USER/${SLURM_JOB_ID}'; nothing else is expanded",
            )?;
            pieces.extend([text.into(), name.into()]);
            rest = after;
        }
        pieces.push(rest.into());
        Ok(Self(pieces))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_variables_are_taken_out_of_a_path() {
        let pieces = |path: &str| path.parse::<Scratch>().map(|scratch| scratch.0.join("|"));
        assert_eq!(pieces("/local/$USER/$SLURM_JOB_ID"), Ok("/local/|USER|/|SLURM_JOB_ID|".into()));
        assert_eq!(pieces("${TMPDIR}s/`id`"), Ok("|TMPDIR|s/`id`".into()));
        for path in ["", "tmp", "~/tmp", "/$", "/$1", "/$(id)", "/${A", "/${}", "/${A:-b}", "/${A[$(id)]}", "/$$"] {
            assert!(pieces(path).is_err(), "{path}");
        }
    }
}
