//! A game tree written out in full, as textbooks draw it.

use std::sync::Arc;

use nom::Parser;
use nom::character::complete::{char, i32 as integer, multispace0};
use nom::sequence::preceded;

use super::grid;
use crate::model::{
    Depth, Game, Mcts, Move, Notation, NotationError, Outcome, Player, Presented, Stateless, Style, Tactics,
    for_player, mix,
};
use crate::records::Refereed;
use crate::solver::Solver;

const START: &str = "[[5,-3,2],[0,-1,1,1],[-6,2]] x";
const DEEPEST: usize = 200;
const LARGEST_LEAF: i32 = 9999;

/// A move is the number of a child, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Branch(u8);

impl Move for Branch {
    fn code(self) -> u16 {
        self.0.into()
    }
}

/// Nodes are stored in pre-order, so a node's first child comes right after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Node {
    /// A leaf's value for `x`.
    value: i16,
    children: u8,
    /// The number of nodes in this subtree, including its root.
    size: u32,
}

#[derive(Clone, Debug)]
pub struct Tree {
    nodes: Arc<[Node]>,
    /// A hash of the whole tree, which keeps different trees apart in the transposition table.
    tree_key: u64,
    at: usize,
    mover: Player,
}

/// Appends the subtree at the start of `input` to `nodes`, and returns what follows it.
fn read_subtree<'a>(input: &'a str, depth: usize, nodes: &mut Vec<Node>) -> Result<&'a str, NotationError> {
    let symbol = |symbol, input| preceded(multispace0, char::<_, ()>(symbol)).parse(input).ok().map(|(rest, _)| rest);
    let Some(mut rest) = symbol('[', input) else {
        let leaf = preceded(multispace0, integer::<_, ()>).parse(input).ok();
        let (rest, value) = leaf
            .filter(|(_, value)| (-LARGEST_LEAF..=LARGEST_LEAF).contains(value))
            .ok_or_else(|| NotationError::unexpected("[ or a value from -9999 to 9999", input.trim()))?;
        nodes.push(Node { value: value as i16, children: 0, size: 1 });
        return Ok(rest);
    };
    if depth == DEEPEST {
        return Err(NotationError::impossible(format!("the tree is nested over {DEEPEST} deep")));
    }
    let index = nodes.len();
    nodes.push(Node { value: 0, children: 0, size: 0 });
    for children in 1..=u8::MAX {
        rest = read_subtree(rest, depth + 1, nodes)?;
        if let Some(rest) = symbol(']', rest) {
            nodes[index] = Node { value: 0, children, size: (nodes.len() - index) as u32 };
            return Ok(rest);
        }
        rest = symbol(',', rest).ok_or_else(|| NotationError::unexpected("a comma or ]", rest.trim()))?;
    }
    Err(NotationError::impossible("a node has more than 255 children"))
}

impl Tree {
    fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        (0..self.nodes[parent].children)
            .scan(parent + 1, |next, _| Some(std::mem::replace(next, *next + self.nodes[*next].size as usize)))
    }

    fn height_at(&self, at: usize) -> Depth {
        self.children(at).map(|child| 1 + self.height_at(child)).max().unwrap_or(0)
    }

    fn subtree_text(&self, at: usize) -> String {
        let children: Vec<_> = self.children(at).map(|child| self.subtree_text(child)).collect();
        if children.is_empty() { self.nodes[at].value.to_string() } else { format!("[{}]", children.join(",")) }
    }
}

impl Game for Tree {
    type Move = Branch;

    const ENDS_IN_MARGIN: bool = true;

    fn mover(&self) -> Player {
        self.mover
    }

    fn each_move(&self, visit: impl FnMut(Branch)) {
        (1..=self.nodes[self.at].children).map(Branch).for_each(visit);
    }

    fn play(&mut self, Branch(number): Branch) {
        let child = self.children(self.at).nth(usize::from(number) - 1);
        self.at = child.unwrap_or(self.at);
        self.mover = !self.mover;
    }

    fn outcome(&self) -> Option<Outcome> {
        let Node { value, children, .. } = self.nodes[self.at];
        (children == 0).then(|| for_player(self.mover, Outcome::Margin(value.into())))
    }

    fn key(&self) -> u64 {
        mix(self.tree_key ^ (2 * self.at + self.mover.index()) as u64)
    }
}

impl Tactics for Tree {
    type Evaluator = Stateless;

    fn heuristic(&self) -> i32 {
        if let Some(Outcome::Margin(value)) = self.outcome() { value } else { 0 }
    }

    fn height(&self) -> Option<Depth> {
        Some(self.height_at(self.at))
    }
}

impl Solver for Tree {}
impl Mcts for Tree {}

impl Notation for Tree {
    const NAME: &'static str = "tree";

    fn start(_: u64) -> Self {
        Self::parse(START, Style::default()).expect("the start position is valid")
    }

    fn parse(text: &str, _: Style) -> Result<Self, NotationError> {
        let mut nodes = Vec::new();
        let mut words = read_subtree(text, 0, &mut nodes)?.split_whitespace().peekable();
        let mover = grid::take_mover(&mut words).unwrap_or(Player::First);
        NotationError::expect_end(words)?;
        let tree_key =
            nodes.iter().fold(0, |hash, node| mix(hash ^ u64::from(node.value as u16) << 8 ^ u64::from(node.children)));
        Ok(Self { nodes: nodes.into(), tree_key, at: 0, mover })
    }

    fn text(&self, _: Style) -> String {
        format!("{} {}", self.subtree_text(self.at), grid::letter_of(self.mover))
    }

    fn diagram(&self) -> String {
        let rows: Vec<_> =
            self.children(self.at).zip(1..).map(|(child, n)| format!("{n:3}: {}", self.subtree_text(child))).collect();
        if rows.is_empty() { self.subtree_text(self.at) } else { rows.join("\n") }
    }

    fn move_text(&self, Branch(number): Branch, _: Style) -> String {
        number.to_string()
    }
}

impl Refereed for Tree {
    const OPENING_PLIES: usize = 0;
}

impl Presented for Tree {
    const INSTRUCTIONS: &'static str = "x wants a high leaf, and o a low one. Write a branch's number, such as 1.";

    fn objection(&self, word: &str) -> Option<String> {
        word.parse::<u32>().ok().map(|_| format!("the branches are 1 to {}", self.nodes[self.at].children))
    }
}
