//! Every released command keeps its flags, with their short forms, value names, choices and defaults.
//!
//! A line of `golden/flags.txt` is a command, a colon, and the facts that `-h` gives about one flag or argument.

use crate::golden;
use crate::support::Folder;

const HEADINGS_OF_SUBCOMMANDS: [&str; 2] = ["Commands:", "Kinds:"];

/// The entries under one heading of the help, each joined into one line.
fn entries(section: &str) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    for line in section.lines().skip(1) {
        let text = line.trim_start();
        match entries.last_mut() {
            Some(entry) if line.len() - text.len() > "  -h, ".len() => *entry += &format!("  {text}"),
            _ => entries.push(text.into()),
        }
    }
    entries
}

/// What follows the label in a note such as `[default: text]`.
fn note<'a>(description: &'a str, label: &str) -> Option<&'a str> {
    Some(description.split_once(&format!("[{label}: "))?.1.split_once(']')?.0)
}

fn facts(entry: &str) -> String {
    let (names, description) = entry.split_once("  ").unwrap_or((entry, ""));
    let description = description.split_whitespace().collect::<Vec<_>>().join(" ");
    // An argument may become optional, so its brackets are left out.
    let mut facts = vec![names.replace(", ", " ").replace(['<', '>', '[', ']'], "").replace("...", " repeats")];
    facts.extend(note(&description, "env").map(|variable| format!("env={}", variable.trim_end_matches('='))));
    // A default of several words is prose.
    facts.extend(note(&description, "default").filter(|value| !value.contains(' ')).map(|v| format!("default={v}")));
    let choices = note(&description, "possible values").into_iter().flat_map(|choices| choices.split(", "));
    facts.extend(choices.map(|choice| format!("choice={choice}")));
    facts.join(" ")
}

/// The lines for this command and for all below it.
fn describe(folder: &Folder, command: &str) -> Vec<String> {
    let help = golden::chomp(folder, &format!("{} -h", command.trim_start_matches("chomp")));
    assert_eq!(help.code, Some(0), "{command}: {help:#?}");
    let (mut own, mut below) = (Vec::new(), Vec::new());
    for section in help.stdout.split("\n\n").filter(|section| !section.starts_with("Examples:")) {
        let lists_subcommands = HEADINGS_OF_SUBCOMMANDS.iter().any(|heading| section.starts_with(heading));
        for entry in entries(section) {
            let name = entry.split(' ').next().unwrap();
            if lists_subcommands && name != "help" {
                below.extend(describe(folder, &format!("{command} {name}")));
            } else if name.starts_with(['-', '<', '[']) {
                own.push(format!("{command}: {}", facts(&entry)));
            }
        }
    }
    [own, below].concat()
}

fn keeps(current: &str, released: &str) -> bool {
    let [(command, facts), (released_command, released_facts)] =
        [current, released].map(|line| line.split_once(": ").unwrap());
    command == released_command && released_facts.split(' ').all(|fact| facts.split(' ').any(|kept| kept == fact))
}

#[test]
fn every_released_flag_is_still_there() {
    let current = describe(&Folder::new(), "chomp");
    golden::record("flags.txt", &(current.join("\n") + "\n"));
    let released = golden::read("flags.txt");
    assert!(released.lines().count() > 200);
    let lost: Vec<&str> = released.lines().filter(|line| !current.iter().any(|kept| keeps(kept, line))).collect();
    assert!(lost.is_empty(), "lost or changed: {lost:#?}");
}

#[test]
fn a_flag_may_gain_but_not_lose() {
    let released = "chomp export: --format FORMAT default=csv choice=csv choice=json";
    assert!(keeps("chomp export: -f --format FORMAT default=csv choice=csv choice=tsv choice=json", released));
    for (old, new) in [("export", "sql"), ("--format", "--formats"), ("default=csv", "default=json"), ("=json", "=js")]
    {
        assert!(!keeps(&released.replace(old, new), released), "{new}");
    }
}
