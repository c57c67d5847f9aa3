//! A tree that is ready to be drawn, whatever searched it and in whatever game.

use super::Failure;
use crate::model::presentation::Sketch;

/// The limit on the squares of all the boards together. Each square is a table cell that Graphviz must lay out.
const MAX_SQUARES: usize = 200_000;

/// What the search did with a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NodeKind {
    #[default]
    Searched,
    /// The search could have gone here, and did not.
    Skipped,
    /// The node lies below a skipped one, in a written tree.
    Unseen,
    /// The move was skipped because it mirrors an earlier one.
    Symmetric,
    /// The search knew the position from elsewhere in the tree.
    Transposition,
    Success,
    Failure,
}

pub enum BoardImage {
    Sketch(Sketch),
    Text(String),
}

#[derive(Default)]
pub struct Node {
    /// The parent's index, and the move that leads here. The root has none.
    pub parent: Option<(usize, String)>,
    pub kind: NodeKind,
    /// The second player's nodes are round.
    pub is_round: bool,
    pub heading: String,
    /// The lines of small print below the heading.
    pub notes: Vec<String>,
    /// The node belongs to the search's answer: the principal variation, proof or path.
    pub is_highlighted: bool,
    /// The thickness of the edge that leads here, from 0 to 1.
    pub weight: f32,
    pub board: Option<BoardImage>,
}

/// What the shapes, colours and numbers mean.
#[derive(Default)]
pub struct Legend {
    pub title: String,
    /// The meaning of a square node, and then of a round one if there can be any.
    pub shapes: Vec<String>,
    /// The meaning of the highlighted nodes.
    pub highlight: &'static str,
    /// The meaning of each kind of node. A kind that does not occur in the picture is left out.
    pub kinds: Vec<(NodeKind, &'static str)>,
    pub remarks: Vec<String>,
}

#[derive(Default)]
pub struct Picture {
    /// Each node comes after its parent.
    pub nodes: Vec<Node>,
    pub legend: Legend,
    pub has_boards: bool,
    max_nodes: usize,
    /// How the user can get a smaller picture of this search.
    advice: &'static str,
    squares: usize,
}

impl Picture {
    pub fn new(max_nodes: usize, has_boards: bool, advice: &'static str) -> Self {
        Self { has_boards, max_nodes, advice, ..Self::default() }
    }

    pub fn too_large(&self) -> Failure {
        let Self { max_nodes, advice, .. } = self;
        format!("the tree has more than {max_nodes} nodes, too many to draw; {advice}, or raise --max-nodes").into()
    }

    /// Returns the node's index.
    pub fn add(&mut self, node: Node) -> Result<usize, Failure> {
        if self.nodes.len() == self.max_nodes {
            return Err(self.too_large());
        }
        self.nodes.push(node);
        Ok(self.nodes.len() - 1)
    }

    /// Adds one node that stands for `count` moves that are not worth a node each, if there are any.
    pub fn add_rest(&mut self, parent: usize, count: usize) -> Result<(), Failure> {
        let (is_round, notes) = (!self.nodes[parent].is_round, vec![format!("{count} more")]);
        let node =
            Node { parent: Some((parent, "…".into())), kind: NodeKind::Skipped, is_round, notes, ..Node::default() };
        if count > 0 { self.add(node).map(drop) } else { Ok(()) }
    }

    /// Whether a node's small print has this mark, which the legend must then explain.
    pub fn mentions(&self, mark: &str) -> bool {
        self.nodes.iter().flat_map(|node| &node.notes).any(|note| note.contains(mark))
    }

    /// Draws a node's board if boards are wanted, and counts its squares against the limit.
    pub fn board(&mut self, draw: impl FnOnce() -> BoardImage) -> Result<Option<BoardImage>, Failure> {
        let image = self.has_boards.then(draw);
        self.squares += match &image {
            Some(BoardImage::Sketch(sketch)) => sketch.rows.iter().map(Vec::len).sum(),
            Some(BoardImage::Text(text)) => text.len(),
            None => 0,
        };
        if self.squares > MAX_SQUARES {
            let cause = format!("the boards have more than {MAX_SQUARES} squares, too many to draw");
            return Err(format!("{cause}; {}, or leave out --boards", self.advice).into());
        }
        Ok(image)
    }
}
