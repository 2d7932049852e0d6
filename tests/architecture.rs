//! Imports run one way: between modules as the table of `src/lib.rs` orders them, and between the files of each.
//! Code that only tests use is exempt.

use std::collections::{BTreeMap, VecDeque};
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

/// The names that lead from the root of the crate to a module or an item.
type Names = Vec<String>;

/// What the code of one file mentions.
#[derive(Debug, Default)]
struct Mentions {
    /// A path into another crate reads as one into this module, where it matches nothing.
    paths: Vec<Names>,
    literals: Vec<String>,
    /// The modules that it declares in other files.
    children: Vec<String>,
}

impl Mentions {
    fn of(code: &str, module: &[String]) -> Self {
        let mut mentions = Self::default();
        mentions.read(code.parse().unwrap(), module);
        mentions
    }

    fn read(&mut self, code: TokenStream, module: &[String]) {
        let tokens = without_tests_and_docs(code);
        let texts: Vec<String> = tokens.iter().map(ToString::to_string).collect();
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        for (at, token) in tokens.iter().enumerate() {
            match (token, &texts[..at]) {
                // The rest of a path.
                (_, [.., ":", ":"]) => {}
                (TokenTree::Ident(_), _) if texts[at + 1..].starts_with(&[":", ":"]) => {
                    self.paths.extend(paths_at(&tokens[at..]).iter().map(|path| from_root(module, path)));
                }
                (TokenTree::Group(body), [.., "mod", name]) => self.read(body.stream(), &child(module, name)),
                (TokenTree::Group(group), _) => self.read(group.stream(), module),
                (TokenTree::Punct(_), [.., "mod", name]) => self.children.push((*name).into()),
                (TokenTree::Literal(literal), _) => self.literals.push(literal.to_string()),
                _ => {}
            }
        }
    }

    /// In the file of `module`: the child that a name stands for, or from which it is imported.
    fn home_of(&self, module: &[String], name: &str) -> Option<&String> {
        let imports = self.paths.iter().filter(|path| path.last().is_some_and(|last| last == name));
        let mut homes =
            [name].into_iter().chain(imports.filter_map(|path| Some(&**path.strip_prefix(module)?.first()?)));
        homes.find_map(|home| self.children.iter().find(|child| *child == home))
    }
}

fn child(module: &[String], name: &str) -> Names {
    [module, &[name.into()]].concat()
}

/// `a::b` and `a::c` for `a::{b, c}`.
fn paths_at(tokens: &[TokenTree]) -> Vec<Names> {
    match tokens {
        [TokenTree::Ident(name), TokenTree::Punct(one), TokenTree::Punct(other), rest @ ..]
            if [one, other].map(|it| it.as_char()) == [':'; 2] =>
        {
            paths_at(rest).into_iter().map(|rest| [vec![name.to_string()], rest].concat()).collect()
        }
        [TokenTree::Ident(name), ..] => vec![vec![name.to_string()]],
        [TokenTree::Group(list), ..] => {
            let list: Vec<TokenTree> = list.stream().into_iter().collect();
            list.split(|token| token.to_string() == ",").flat_map(paths_at).collect()
        }
        [] => vec![],
        _ => vec![vec![]],
    }
}

fn from_root(module: &[String], path: &[String]) -> Names {
    path.iter().fold(module.to_vec(), |at, name| match name.as_str() {
        "crate" => vec![],
        "super" => at[..at.len() - 1].to_vec(),
        "self" => at,
        name => child(&at, name),
    })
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

struct File {
    path: PathBuf,
    module: Names,
    mentions: Mentions,
}

/// The file of a module, and then those of all below it.
fn files(module: &[String]) -> Vec<File> {
    let folder: PathBuf = module.iter().collect();
    let places = [folder.with_extension("rs"), folder.join("mod.rs"), folder.join("lib.rs")];
    let path = places.into_iter().find(|path| src().join(path).is_file()).unwrap();
    let mentions = Mentions::of(&fs::read_to_string(src().join(&path)).unwrap(), module);
    let below: Vec<File> = mentions.children.iter().flat_map(|name| files(&child(module, name))).collect();
    [File { path, module: module.to_vec(), mentions }].into_iter().chain(below).collect()
}

/// For each child of one module, the others that it uses, each with the places that do.
type Graph = BTreeMap<String, BTreeMap<String, Vec<String>>>;

/// A name that the parent passes on counts for the child that defines it.
fn graph(parent: &File, files: &[File]) -> Graph {
    let (mut graph, module) = (Graph::new(), &parent.module[..]);
    for file in files {
        let Some([user, ..]) = file.module.strip_prefix(module) else { continue };
        for name in file.mentions.paths.iter().filter_map(|path| path.strip_prefix(module)?.first()) {
            if let Some(used) = parent.mentions.home_of(module, name).filter(|&used| used != user) {
                let places = graph.entry(user.clone()).or_default().entry(used.clone()).or_default();
                let place = format!("{} uses {used}", file.path.display());
                places.extend(Some(place).filter(|place| !places.contains(place)));
            }
        }
    }
    graph
}

/// All that one child reaches, itself too if it is in a circle, each with the steps of a shortest way there.
fn reached(graph: &Graph, start: &str) -> BTreeMap<String, Vec<String>> {
    let (mut ways, mut queue) = (BTreeMap::new(), VecDeque::from([(start, Vec::new())]));
    while let Some((user, way)) = queue.pop_front() {
        for (used, places) in graph.get(user).into_iter().flatten() {
            ways.entry(used.clone()).or_insert_with(|| {
                let way = child(&way, &places.join(", "));
                queue.push_back((used, way.clone()));
                way
            });
        }
    }
    ways
}

/// Each largest group of files that all reach each other, by its name, with the steps of one circle in it.
fn circles(files: &[File]) -> BTreeMap<String, Vec<String>> {
    let mut circles = BTreeMap::new();
    // The table orders the children of the root.
    for parent in files.iter().filter(|parent| !parent.module.is_empty()) {
        let graph = graph(parent, files);
        for child in graph.keys() {
            let mut ways = reached(&graph, child);
            ways.retain(|other, _| reached(&graph, other).contains_key(child));
            let name = format!("{}: {}", parent.module.join("/"), Vec::from_iter(ways.keys().cloned()).join(" "));
            circles.extend(ways.remove(child).map(|steps| (name, steps)));
        }
    }
    circles
}

fn speaks_of_the_command_line(text: &str, commands: &[String]) -> bool {
    let names_a_flag = text.split("--").skip(1).any(|rest| rest.starts_with(|letter: char| letter.is_lowercase()));
    names_a_flag || text.contains("CHOMP_DB") || commands.iter().any(|name| text.contains(&format!("chomp {name}")))
}

#[test]
fn the_table_lists_every_module() {
    let (mut listed, mut declared) = (layers(), files(&[]).swap_remove(0).mentions.children);
    listed.sort();
    declared.sort();
    assert_eq!(listed, declared);
}

#[test]
fn each_module_imports_only_from_those_above_it() {
    let layers = layers();
    let place = |names: &[String]| layers.iter().position(|layer| Some(layer) == names.first());
    let (mut right, mut wrong) = (0, Vec::new());
    for file in files(&[]).iter().skip(1) {
        for path in &file.mentions.paths {
            right += usize::from(place(path).is_some() && place(path) < place(&file.module));
            if place(path) > place(&file.module) {
                wrong.push(format!("{} uses {}", file.path.display(), path.join("::")));
            }
        }
    }
    assert!(right > 0 && wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_files_of_a_module_form_no_circle() {
    let circles = circles(&files(&[]));
    assert!(circles.is_empty(), "{circles:#?}");
}

#[test]
fn verify_does_not_reach_what_it_checks_by_any_way() {
    let files = files(&[]);
    let solver_from = |module| {
        let mut ways = reached(&graph(&files[0], &files), module);
        ways.retain(|module, _| ["sweep", "engine", "values", "tablebase", "run"].contains(&module.as_str()));
        ways
    };
    assert!(solver_from("verify").is_empty(), "{:#?}", solver_from("verify"));
    // The extension does not name the sweep, so this shows that longer ways are found.
    assert!(solver_from("extension")["sweep"].len() > 1);
}

#[test]
fn only_the_front_end_names_a_flag_or_a_command() {
    let layers = layers();
    let commands = files(&["cli".into()]).swap_remove(0).mentions.children;
    assert!(commands.iter().any(|name| name == "enumerate"));
    let core = &layers[..layers.iter().position(|name| name == FIRST_OF_THE_FRONT_END).unwrap()];
    let mut wrong = Vec::new();
    for File { path: file, mentions, .. } in core.chunks(1).flat_map(files) {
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
        use crate::{a::{self, A}, b};
        use super::sibling;
        use super::super::c::C;
        #[cfg(test)] use crate::no;
        #[cfg(all(test, unix))] mod tests { use crate::no; }
        #[cfg(test)] mod no;
        mod child;
        mod inner { use super::super::*; }
        #[error("add --repair")] pub(crate) struct Fault(crate::d::D);
        fn f() { format!("{}", crate::e::f(child::g)) }
    "#;
    let mentions = Mentions::of(code, &["m".into(), "n".into()]);
    let paths: Vec<String> = mentions.paths.iter().map(|path| path.join("/")).collect();
    assert_eq!(paths, ["a", "a/A", "b", "m/sibling", "c/C", "m", "d/D", "e/f", "m/n/child/g"]);
    assert_eq!(mentions.children, ["child"]);
    assert_eq!(mentions.literals, [r#""add --repair""#, r#""{}""#]);
    let speaks = |text| speaks_of_the_command_line(text, &["status".into()]);
    assert!(["add --repair", "see `chomp status`", "set CHOMP_DB"].into_iter().all(speaks));
    assert!(!["-- a comment in SQL", "another chomp is writing"].into_iter().any(speaks));
}

#[test]
fn a_circle_is_found_through_a_third_file_and_through_a_name_that_the_parent_passes_on() {
    let with = |last| {
        let parent = "mod a; mod b; mod c; pub use c::C;";
        [("m", parent), ("m/a", "use super::b::B;"), ("m/b", "use crate::m::C;"), ("m/c", last)].map(|(path, code)| {
            let module: Names = path.split('/').map(String::from).collect();
            File { path: path.into(), mentions: Mentions::of(code, &module), module }
        })
    };
    assert_eq!(circles(&with("use super::a::A;"))["m: a b c"], ["m/c uses a", "m/a uses b", "m/b uses c"]);
    assert!(circles(&with("use super::Parent;")).is_empty());
}
