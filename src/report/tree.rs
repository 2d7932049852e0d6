//! A winning strategy as a graph in Graphviz's language, which lays it out.

use std::collections::BTreeMap;

use super::game::{best_bite, winning_bite};
use super::prose;
use super::{Convention, Corner};
use crate::fault::{Fault, Result};
use crate::tablebase::Oracle;
use crate::{Bite, Position, words};

/// More than these cannot be read on one page.
const MOST_POSITIONS: usize = 100;
const MOST_BITES: usize = 400;
const LONGEST_SIDE: u32 = 50;

struct Node {
    position: Position,
    is_p: bool,
    /// Each with the node that it leaves. There are none past the depth.
    bites: Vec<(Bite, usize)>,
}

/// The nodes in the order of the fewest bites that reach them.
pub(crate) struct Tree(Vec<Node>);

impl Tree {
    /// One winning bite from each N-position, and every bite but the poison from each P-position, to a depth in bites.
    pub(crate) fn new(root: Position, depth: Option<u32>, oracle: &Oracle) -> Result<Self> {
        if root.height().max(root.width()) > LONGEST_SIDE {
            return Err(Fault::input(format!(
                "a tree is drawn for positions of at most {LONGEST_SIDE} rows and columns"
            )));
        }
        let mut places = BTreeMap::from([(root.clone(), 0)]);
        let mut nodes = vec![Node { is_p: winning_bite(&root, oracle)?.is_none(), position: root, bites: Vec::new() }];
        let (mut level, mut count) = (0..1, 0);
        for reached in 0..depth.unwrap_or(u32::MAX) {
            for from in level.clone() {
                let (position, is_p) = (nodes[from].position.clone(), nodes[from].is_p);
                let bites = if is_p { position.bites().collect() } else { vec![best_bite(&position, oracle)?] };
                for (bite, left) in bites.into_iter().filter_map(|bite| Some((bite, position.after(bite)?))) {
                    let to = *places.entry(left.clone()).or_insert(nodes.len());
                    if to == nodes.len() {
                        nodes.push(Node { position: left, is_p: !is_p, bites: Vec::new() });
                    }
                    nodes[from].bites.push((bite, to));
                    count += 1;
                }
                if nodes.len() > MOST_POSITIONS || count > MOST_BITES {
                    return Err(too_large(&nodes[0].position, reached));
                }
            }
            level = level.end..nodes.len();
            if level.is_empty() {
                break;
            }
        }
        Ok(Self(nodes))
    }

    pub(crate) fn dot(&self, convention: Convention) -> String {
        let mut dot = format!(
            "// The winning strategy from {}. P-positions are blue, and a winning bite is a heavy arrow.\n\
             digraph chomp {{\nrankdir=LR; nodesep=0.12; ranksep=0.4;\n\
             node [shape=box, style=rounded, color=\"#999999\", margin=0.06, width=0, height=0];\n\
             edge [fontname=Helvetica, fontsize=8, arrowsize=0.6, color=\"#999999\"];\n",
            prose::rows(&self.0[0].position)
        );
        for Node { position, is_p, bites } in &self.0 {
            let style = if bites.is_empty() && position.squares() > 1 { ", style=\"rounded,dashed\"" } else { "" };
            dot += &format!("\"{position}\" [label=<{}>{style}];\n", diagram(position, *is_p, convention));
        }
        for (index, Node { position, is_p, bites }) in self.0.iter().enumerate() {
            let naming = if index == 0 { convention } else { convention.by_square() };
            let style = if *is_p { "" } else { ", color=\"#0072b2\", fontcolor=\"#0072b2\", penwidth=2" };
            for &(bite, to) in bites {
                let (left, name) = (&self.0[to].position, naming.name(bite, position));
                dot += &format!("\"{position}\" -> \"{left}\" [label=\"{name}\"{style}];\n");
            }
        }
        dot + "}\n"
    }
}

fn too_large(root: &Position, depth_that_fits: u32) -> Fault {
    let fix = match depth_that_fits {
        0 => "even one bite deep; draw it from a smaller position".into(),
        depth => format!(
            "which is too large to read; --depth {depth} shows its first {}",
            words::counted(depth.into(), "bite")
        ),
    };
    Fault::input(format!(
        "the tree of {} has more than {MOST_POSITIONS} positions or {MOST_BITES} bites, {fix}",
        root.short_name()
    ))
}

/// A table with a cell for each square.
fn diagram(position: &Position, is_p: bool, convention: Convention) -> String {
    let square = |is_poison: bool| {
        let colour = if is_poison {
            "#000000"
        } else if is_p {
            "#56b4e9"
        } else {
            "#e3c69d"
        };
        format!("<td width=\"7\" height=\"7\" bgcolor=\"{colour}\"></td>")
    };
    let row = |(row, &length): (usize, &u32)| {
        format!("<tr>{}</tr>", String::from_iter((0..length).map(|col| square(row == 0 && col == 0))))
    };
    let mut rows: Vec<String> = position.rows().iter().enumerate().map(row).collect();
    if convention.poison == Corner::BottomLeft {
        rows.reverse();
    }
    format!("<table border=\"0\" cellspacing=\"1\" cellpadding=\"0\">{}</table>", rows.concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Outcome;
    use crate::reference::Reference;

    #[test]
    fn a_tree_is_a_whole_winning_strategy_with_each_position_once() {
        let (oracle, mut reference) = (Oracle::new(None), Reference::default());
        for root in ["1", "3x4", "4x5", "5,5,2,2", "2x9"] {
            let Tree(nodes) = Tree::new(root.parse().unwrap(), None, &oracle).unwrap();
            for (index, Node { position, is_p, bites }) in nodes.iter().enumerate() {
                assert_eq!(*is_p, reference.outcome(position) == Outcome::P, "{position}");
                assert_eq!(bites.len(), if *is_p { position.bites().count() } else { 1 }, "{position}");
                for &(bite, to) in bites {
                    assert!(position.after(bite).as_ref() == Some(&nodes[to].position) && nodes[to].is_p != *is_p);
                }
                assert!(nodes[..index].iter().all(|node| node.position != *position));
            }
        }
    }
}
