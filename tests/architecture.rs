//! The modules keep to the order in the table of `src/lib.rs`. Code that only tests use is exempt.

use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The first module of the table that may speak of the command line.
const FIRST_OF_THE_FRONT_END: &str = "query";

fn src() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The modules, in the order of the table.
fn layers() -> Vec<String> {
    let library = fs::read_to_string(src().join("lib.rs")).unwrap();
    let rows = library.lines().skip_while(|line| !line.starts_with("//! | module |")).skip(2);
    rows.map_while(|row| Some(row.strip_prefix("//! | `")?.split_once('`')?.0.to_owned())).collect()
}

/// What the code of one file mentions.
#[derive(Debug, Default)]
struct Mentions {
    /// The first name of each path that starts at the root of the crate.
    from_root: Vec<String>,
    literals: Vec<String>,
    /// The modules that it declares in other files.
    children: Vec<String>,
}

impl Mentions {
    /// `depth` is how many steps of `super` lead from the code to the root of the crate.
    fn of(code: &str, depth: usize) -> Self {
        let mut mentions = Self::default();
        mentions.read(code.parse().unwrap(), depth);
        mentions
    }

    fn read(&mut self, code: TokenStream, depth: usize) {
        let tokens = without_tests_and_docs(code);
        let texts: Vec<String> = tokens.iter().map(ToString::to_string).collect();
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let roots = [vec!["crate", ":", ":"], ["super", ":", ":"].repeat(depth)];
        for (at, token) in tokens.iter().enumerate() {
            if roots.iter().any(|root| texts[..at].ends_with(root)) {
                self.from_root.extend(first_names(token));
            }
            match (token, &texts[..at]) {
                (TokenTree::Group(body), [.., "mod", _]) => self.read(body.stream(), depth + 1),
                (TokenTree::Group(group), _) => self.read(group.stream(), depth),
                (TokenTree::Punct(_), [.., "mod", name]) => self.children.push((*name).into()),
                (TokenTree::Literal(literal), _) => self.literals.push(literal.to_string()),
                _ => {}
            }
        }
    }
}

/// `a` for `a`, and `a` and `c` for `{a::b, c}`.
fn first_names(token: &TokenTree) -> Vec<String> {
    let TokenTree::Group(list) = token else { return vec![token.to_string()] };
    let list: Vec<TokenTree> = list.stream().into_iter().collect();
    list.split(|token| token.to_string() == ",").filter_map(<[_]>::first).flat_map(first_names).collect()
}

fn without_tests_and_docs(code: TokenStream) -> Vec<TokenTree> {
    let ends_an_item = |token: &TokenTree| match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        other => other.to_string() == ";",
    };
    let (mut tokens, mut kept) = (code.into_iter(), Vec::new());
    while let Some(token) = tokens.next() {
        let text = token.to_string().replace(' ', "");
        if text == "[cfg(test)]" || text.starts_with("[cfg(all(test,") {
            tokens.find(ends_an_item);
        } else if !text.starts_with("[doc=") {
            kept.push(token);
        }
    }
    kept
}

/// The file of a module and those of all below it. The module is given by its path under `src`.
fn files(module: &Path) -> Vec<(PathBuf, Mentions)> {
    let single = module.with_extension("rs");
    let file = if src().join(&single).exists() { single } else { module.join("mod.rs") };
    let mentions = Mentions::of(&fs::read_to_string(src().join(&file)).unwrap(), module.iter().count());
    let below: Vec<_> = mentions.children.iter().flat_map(|child| files(&module.join(child))).collect();
    [(file, mentions)].into_iter().chain(below).collect()
}

/// Where the module uses one of these names from the root of the crate.
fn uses(module: &str, names: &[impl AsRef<str>]) -> Vec<String> {
    let mut found = Vec::new();
    for (file, mentions) in files(Path::new(module)) {
        let used = mentions.from_root.iter().filter(|used| names.iter().any(|name| name.as_ref() == *used));
        found.extend(used.map(|name| format!("{} uses {name}", file.display())));
    }
    found
}

fn speaks_of_the_command_line(text: &str, commands: &[String]) -> bool {
    let names_a_flag = text.split("--").skip(1).any(|rest| rest.starts_with(|letter: char| letter.is_lowercase()));
    names_a_flag || text.contains("CHOMP_DB") || commands.iter().any(|name| text.contains(&format!("chomp {name}")))
}

#[test]
fn the_table_lists_every_module() {
    let library = Mentions::of(&fs::read_to_string(src().join("lib.rs")).unwrap(), 0);
    let (mut listed, mut declared) = (layers(), library.children);
    listed.sort();
    declared.sort();
    assert_eq!(listed, declared);
}

#[test]
fn each_module_imports_only_from_those_above_it() {
    let layers = layers();
    assert!(!uses("cli", &["store"]).is_empty());
    let wrong: Vec<String> = layers.iter().enumerate().flat_map(|(at, name)| uses(name, &layers[at + 1..])).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// The modules that one uses, by their names or by the names that the crate exports from them, and all that those use.
fn reached_from(module: &str) -> Vec<String> {
    let library = fs::read_to_string(src().join("lib.rs")).unwrap();
    let names_of = |layer: &str| -> Vec<&str> {
        let exports = library.lines().filter_map(|line| line.strip_prefix(&format!("pub use {layer}::")));
        exports.flat_map(|names| names.split(|letter: char| !letter.is_alphanumeric() && letter != '_')).collect()
    };
    let (mut reached, mut unreached, mut next) = (vec![module.to_owned()], layers(), 0);
    while let Some(user) = reached.get(next).cloned() {
        let is_used = |layer: &mut String| !uses(&user, &[names_of(layer), vec![layer]].concat()).is_empty();
        reached.extend(unreached.extract_if(.., is_used));
        next += 1;
    }
    reached
}

#[test]
fn verify_does_not_reach_what_it_checks_even_by_way_of_another_module() {
    let solver_in = |module| {
        let mut reached = reached_from(module);
        reached.retain(|name| ["sweep", "engine", "values", "tablebase", "run"].contains(&name.as_str()));
        reached
    };
    assert_eq!(solver_in("verify"), [""; 0]);
    // It names only the tablebase.
    assert!(solver_in("extension").contains(&"sweep".to_owned()));
}

#[test]
fn only_the_front_end_names_a_flag_or_a_command() {
    let layers = layers();
    let commands = files(Path::new("cli")).swap_remove(0).1.children;
    assert!(commands.iter().any(|name| name == "enumerate"));
    let core = &layers[..layers.iter().position(|name| name == FIRST_OF_THE_FRONT_END).unwrap()];
    let mut wrong = Vec::new();
    for (file, mentions) in core.iter().flat_map(|module| files(Path::new(module))) {
        // The table `runs` and the plan of a cluster store a region as the arguments that name it.
        let is_a_region = |text: &str| file == Path::new("game/scope.rs") && text.starts_with("\"--max-squares ");
        let texts = mentions.literals.iter().filter(|text| speaks_of_the_command_line(text, &commands));
        wrong.extend(texts.filter(|text| !is_a_region(text)).map(|text| format!("{}: {text}", file.display())));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_reader_sees_every_way_to_import_and_passes_over_tests_and_comments() {
    let code = r#"
        //! See crate::no and --no.
        use crate::{a::{no, No}, b};
        use super::no;
        use super::super::c::No;
        #[cfg(test)] use crate::no;
        #[cfg(all(test, unix))] mod tests { use crate::no; }
        #[cfg(test)] mod no;
        mod child;
        mod inner { use super::super::no; }
        #[error("add --repair")] pub(crate) struct Fault(crate::d::No);
        fn f() { format!("{}", crate::e::no()) }
    "#;
    let mentions = Mentions::of(code, 2);
    assert_eq!(mentions.from_root, ["a", "b", "c", "d", "e"]);
    assert_eq!(mentions.children, ["child"]);
    assert_eq!(mentions.literals, [r#""add --repair""#, r#""{}""#]);
    let speaks = |text| speaks_of_the_command_line(text, &["status".into()]);
    assert!(["add --repair", "see `chomp status`", "set CHOMP_DB"].into_iter().all(speaks));
    assert!(!["-- a comment in SQL", "another chomp is writing"].into_iter().any(speaks));
}
