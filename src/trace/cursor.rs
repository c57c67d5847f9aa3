//! A node of the game tree that is being drawn, and what all the pictures of two-player searches share.

use std::ops::Deref;

use super::Failure;
use super::picture::{BoardImage, Node, NodeKind, Picture};
use crate::engine::{NodeFacts, Position};
use crate::model::{Outcome, Player, Score, Window};

/// A position of the tree, with its keys and move codes. It dereferences to the position.
pub struct Cursor {
    position: Position,
    pub facts: NodeFacts,
}

impl Deref for Cursor {
    type Target = Position;

    fn deref(&self) -> &Position {
        &self.position
    }
}

/// Writes a score as a number, or as text such as `win at ply 3`.
pub fn score_text(score: Score) -> String {
    match score.plies_to_end() {
        Some(plies) => format!("{} at ply {plies}", if score.is_win() { "win" } else { "loss" }),
        None => score.0.to_string(),
    }
}

/// Writes the `known` bounds of a value, such as `≥ 3`.
pub fn value_text(known: Window) -> String {
    match known {
        Window::FULL => "unsolved".into(),
        Window { alpha, beta } if alpha == beta => score_text(alpha),
        Window { alpha, beta: Score::INFINITE } => format!("≥ {}", score_text(alpha)),
        Window { alpha, beta } if alpha == Window::FULL.alpha => format!("≤ {}", score_text(beta)),
        Window { alpha, beta } => format!("{} to {}", score_text(alpha), score_text(beta)),
    }
}

impl Cursor {
    pub fn new(position: Position) -> Self {
        Self { facts: position.node_facts(), position }
    }

    pub fn sides(&self) -> [&'static str; 2] {
        self.game.conventions().sides
    }

    /// The text of the legal move with this code, and the node that it leads to.
    pub fn child(&self, code: u16) -> (String, Self) {
        let (mv, mut child) = (self.decode(code).expect("the code of a legal move"), self.position.clone());
        child.play(&mv).expect("a legal move");
        (mv, Self::new(child))
    }

    fn image(&self) -> BoardImage {
        let scene = self.scene(Player::First, Some(0));
        scene.sketch.map_or(BoardImage::Text(scene.diagram), BoardImage::Sketch)
    }

    /// Whether the position is a written tree: its text spells out the whole game, all of which is then drawn.
    pub fn is_written(&self) -> bool {
        self.height().is_some()
    }

    /// The number on a leaf of a written tree.
    pub fn leaf(&self) -> Option<i32> {
        let Outcome::Margin(lead) = self.result().filter(|_| self.is_written())? else { return None };
        Some(lead)
    }

    /// The legend's lines for the two shapes.
    pub fn shapes(&self) -> Vec<String> {
        let [first, second] = self.sides();
        vec![format!("box: MAX ({first}) to move"), format!("round: MIN ({second}) to move")]
    }

    /// Makes the node for this position, with nothing on it yet but its board.
    pub fn node(&self, parent: Option<(usize, String)>, picture: &mut Picture) -> Result<Node, Failure> {
        let board = picture.board(|| self.image())?;
        Ok(Node { parent, is_round: self.mover() == Player::Second, board, ..Node::default() })
    }

    /// Draws a move that the search did not try. In a written tree, `plies` more levels are drawn below it.
    pub fn draw_untried(
        &self,
        (parent, code): (usize, u16),
        kind: NodeKind,
        plies: usize,
        picture: &mut Picture,
    ) -> Result<usize, Failure> {
        let (mv, child) = self.child(code);
        let heading = child.leaf().map_or(String::new(), |lead| lead.to_string());
        let node = Node { kind, heading, ..child.node(Some((parent, mv)), picture)? };
        let index = picture.add(node)?;
        child.draw_unseen(index, plies, picture)?;
        Ok(index)
    }

    /// Draws `plies` of what lies below a node, if the tree is a written one.
    pub fn draw_unseen(&self, index: usize, plies: usize, picture: &mut Picture) -> Result<(), Failure> {
        for &code in self.facts.moves.iter().filter(|_| self.is_written() && plies > 0) {
            self.draw_untried((index, code), NodeKind::Unseen, plies - 1, picture)?;
        }
        Ok(())
    }
}
