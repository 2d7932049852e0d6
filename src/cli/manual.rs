//! `chomp completions` and `chomp man`, both generated from the help.

use std::io;

use clap::CommandFactory;
use clap_mangen::roff::{Roff, roman};

use super::shared::console;
use super::{Cli, Exit};
use crate::fault::{Fault, Result};

/// Print a script that lets a shell complete chomp's commands and options
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  chomp completions bash > ~/.local/share/bash-completion/completions/chomp
  chomp completions zsh > ~/.zfunc/_chomp
  chomp completions fish > ~/.config/fish/completions/chomp.fish")]
pub(super) struct Completions {
    /// The shell that will read it
    shell: clap_complete::Shell,
}

impl Completions {
    pub(super) fn run(self) -> Result<Exit> {
        // The generator panics if it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "chomp", &mut script);
        console::print(String::from_utf8_lossy(&script)).map(|()| Exit::Done)
    }
}

/// Print the man page, which covers every command
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  chomp man | man -l -                          read it
  chomp man > ~/.local/share/man/man1/chomp.1   install it")]
pub(super) struct Man {}

impl Man {
    pub(super) fn run(self) -> Result<Exit> {
        console::print(page().map_err(Fault::output)?).map(|()| Exit::Done)
    }
}

type Section = fn(&clap_mangen::Man, &mut dyn io::Write) -> io::Result<()>;

const BODY: [Section; 3] = [
    clap_mangen::Man::render_synopsis_section,
    clap_mangen::Man::render_description_section,
    clap_mangen::Man::render_options_section,
];

/// One page, since an installed binary has nowhere to put a page for each command.
fn page() -> io::Result<String> {
    let chomp = Cli::command();
    let mut page = render(&chomp, &[clap_mangen::Man::render_title, clap_mangen::Man::render_name_section])?;
    page += &render(&chomp, &BODY)?;
    page += &Roff::new().control("SH", ["EXAMPLES AND EXIT CODES"]).to_roff();
    page += &examples(&chomp);
    let mut commands: Vec<_> = chomp.get_subcommands().filter(|command| !command.is_hide_set()).collect();
    commands.sort_by_key(|command| matches!(command.get_name(), "completions" | "man"));
    for command in commands {
        let name = format!("chomp {}", command.get_name());
        page += &Roff::new().control("SH", [name.to_uppercase().as_str()]).to_roff();
        for line in render(&command.clone().bin_name(name).disable_help_flag(true), &BODY)?.lines() {
            page += &match line.strip_prefix(".SH ") {
                Some("SYNOPSIS" | "DESCRIPTION" | "OPTIONS") => ".PP\n".into(),
                Some(heading) => format!(".SS {heading}\n"),
                None => format!("{line}\n"),
            };
        }
        page += &examples(command);
    }
    Ok(page)
}

fn render(command: &clap::Command, sections: &[Section]) -> io::Result<String> {
    let (man, mut roff) = (clap_mangen::Man::new(command.clone()), Vec::new());
    sections.iter().try_for_each(|section| section(&man, &mut roff))?;
    Ok(String::from_utf8_lossy(&roff).into_owned())
}

/// Set line for line, as the help has them.
fn examples(command: &clap::Command) -> String {
    let text = command.get_after_long_help().or(command.get_after_help()).map(ToString::to_string);
    Roff::new().control("PP", []).control("nf", []).text([roman(text.unwrap_or_default())]).control("fi", []).render()
}
