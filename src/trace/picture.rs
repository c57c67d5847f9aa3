//! A tree that is ready to be drawn, whatever searched it and in whatever game.

use super::Failure;
use crate::model::presentation::Sketch;

/// Of all the boards together: each is a table cell that Graphviz must lay out.
const MOST_SQUARES: usize = 200_000;

/// What the search did with a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Look {
    #[default]
    Searched,
    /// The search could have gone here, and did not.
    Skipped,
    /// In a written tree, what lies below that.
    Unseen,
    Symmetric,
    /// Known from elsewhere in the tree.
    Recalled,
    Success,
    Failure,
}

pub enum Art {
    Sketch(Sketch),
    Text(String),
}

#[derive(Default)]
pub struct Node {
    /// With the move that leads here. None at the root.
    pub parent: Option<(usize, String)>,
    pub look: Look,
    /// The second player's nodes are round.
    pub is_round: bool,
    pub heading: String,
    /// In small print, a line each.
    pub notes: Vec<String>,
    /// It belongs to the search's answer: its best line, proof or path.
    pub is_marked: bool,
    /// From 0 to 1, how thick to draw the edge that leads here.
    pub weight: f32,
    pub board: Option<Art>,
}

/// What the shapes, colours and numbers mean.
#[derive(Default)]
pub struct Legend {
    pub title: String,
    /// Of square nodes, and of round ones if there can be any.
    pub shapes: Vec<String>,
    pub marked: &'static str,
    /// Those that no node has are left out.
    pub looks: Vec<(Look, &'static str)>,
    pub remarks: Vec<String>,
}

pub struct Picture {
    /// Each comes after its parent.
    pub nodes: Vec<Node>,
    pub legend: Legend,
    pub has_boards: bool,
    most_nodes: usize,
    /// How to ask this search for less.
    advice: &'static str,
    squares: usize,
}

impl Picture {
    pub fn new(most_nodes: usize, has_boards: bool, advice: &'static str) -> Self {
        Self { nodes: Vec::new(), legend: Legend::default(), has_boards, most_nodes, advice, squares: 0 }
    }

    pub fn too_large(&self) -> Failure {
        let Self { most_nodes, advice, .. } = self;
        format!("the tree has more than {most_nodes} nodes, too many to draw; {advice}, or raise --max-nodes").into()
    }

    /// Returns the node's index.
    pub fn add(&mut self, node: Node) -> Result<usize, Failure> {
        if self.nodes.len() == self.most_nodes {
            return Err(self.too_large());
        }
        self.nodes.push(node);
        Ok(self.nodes.len() - 1)
    }

    /// One node for `count` moves, if there are any, that are not worth one each.
    pub fn add_rest(&mut self, parent: usize, count: usize) -> Result<(), Failure> {
        let (is_round, notes) = (!self.nodes[parent].is_round, vec![format!("{count} more")]);
        let node =
            Node { parent: Some((parent, "…".into())), look: Look::Skipped, is_round, notes, ..Node::default() };
        if count > 0 { self.add(node).map(drop) } else { Ok(()) }
    }

    /// Whether a node's small print has this mark, which the legend must then explain.
    pub fn mentions(&self, mark: &str) -> bool {
        self.nodes.iter().flat_map(|node| &node.notes).any(|note| note.contains(mark))
    }

    /// A node's board, if boards are wanted.
    pub fn board(&mut self, draw: impl FnOnce() -> Art) -> Result<Option<Art>, Failure> {
        let art = self.has_boards.then(draw);
        self.squares += match &art {
            Some(Art::Sketch(sketch)) => sketch.rows.iter().map(Vec::len).sum(),
            Some(Art::Text(text)) => text.len(),
            None => 0,
        };
        if self.squares > MOST_SQUARES {
            let cause = format!("the boards have more than {MOST_SQUARES} squares, too many to draw");
            return Err(format!("{cause}; {}, or leave out --boards", self.advice).into());
        }
        Ok(art)
    }
}
