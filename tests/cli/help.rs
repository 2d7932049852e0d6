use crate::support::Folder;

fn commands(folder: &Folder) -> Vec<String> {
    let help = folder.ok("--help");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<String> = names.filter(|name| !["", "help"].contains(name)).map(str::to_owned).collect();
    assert!(names.len() >= 7, "{help}");
    names
}

#[test]
fn every_command_has_examples_in_its_help_and_in_the_man_page() {
    let folder = Folder::new();
    let page = folder.ok("man");
    assert!(page.contains("\n.TH chomp 1"));
    for name in commands(&folder) {
        let section = page.split_once(&format!("\n.SH \"CHOMP {}\"\n", name.to_uppercase())).map(|(_, rest)| rest);
        let section = section.and_then(|rest| rest.split("\n.SH ").next()).unwrap_or_default();
        for text in [&folder.ok(&format!("{name} --help")), &folder.ok(&format!("{name} -h")), section] {
            let examples = text.split_once("Examples:\n").map(|(_, examples)| examples);
            assert!(examples.is_some_and(|examples| examples.contains(&format!("chomp {name}"))), "{name}: {text}");
        }
    }
}

#[test]
fn every_shell_is_told_of_every_command() {
    let folder = Folder::new();
    let commands = commands(&folder);
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = folder.ok(&format!("completions {shell}"));
        assert!(commands.iter().all(|name| script.contains(name)) && script.contains("max-squares"), "{shell}");
    }
}
