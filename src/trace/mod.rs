//! Pictures of the tree that a search visited, as Graphviz DOT.

mod classic;
mod cursor;
mod dot;
mod mcts;
mod picture;
mod proof;
pub mod puzzle;

use crate::engine::{GameId, Opening, Position, TraceLimits};
use crate::model::Depth;
use crate::search::Algorithm;
use crate::search::classic::{Aids, Classic};
use cursor::Cursor;
use picture::Picture;

type Failure = Box<dyn std::error::Error>;

/// A search may visit this many nodes for each one that is drawn, since repeated searches draw nothing new.
const VISITS_PER_NODE: u64 = 200;
const DEFAULT_DEPTH: Depth = 2;
const DEFAULT_PLAYOUTS: u64 = 50;
/// The record of a search is held in memory, which bounds its size.
pub const MAX_NODES: u64 = 1_000_000;

/// A puzzle's searches are watched step by step, so their drawing is compiled for each puzzle.
pub type DrawPuzzle = fn(&Settings) -> Result<Picture, Failure>;

/// What to draw. `docs/trace.md` explains each setting under the name of its flag.
pub struct Settings {
    pub game: GameId,
    pub fen: Option<String>,
    pub moves: String,
    /// The names and values of the puzzle's own options.
    pub options: Vec<(String, String)>,
    pub algorithm: Option<Algorithm>,
    pub aids: Aids,
    pub depth: Option<Depth>,
    pub nodes: Option<u64>,
    pub seed: u64,
    pub boards: bool,
    pub max_nodes: u32,
}

impl Settings {
    /// Runs the search and returns its picture as DOT. `puzzle` is None for a game of two players.
    pub fn draw(&self, puzzle: Option<DrawPuzzle>) -> Result<String, Failure> {
        if self.aids != Aids::default() && !matches!(self.algorithm, None | Some(Algorithm::Classic(_))) {
            return Err("--aids are for the classic algorithms, from minimax to mtdf".into());
        }
        let is_foreign = |name: &&String| !self.game.options.iter().any(|option| option.name == *name);
        if let Some(name) = self.options.iter().map(|(name, _)| name).find(is_foreign) {
            return Err(format!("{} has no use for a {name}", self.game).into());
        }
        let picture = puzzle.map_or_else(|| self.draw_game(&self.root()?), |draw| draw(self))?;
        Ok(dot::write(&picture))
    }

    fn root(&self) -> Result<Cursor, Failure> {
        let opening = Opening { start: self.fen.clone(), ..Opening::default() };
        let mut position = Position::after(self.game, &opening, self.seed)?;
        // `Position::after` makes a forced pass at once, but a picture shows it.
        position.rewind(0);
        for word in self.moves.split_whitespace() {
            position.play_list(&position.interpret(word).unwrap_or_else(|_| word.into()))?;
        }
        Ok(Cursor::new(position))
    }

    fn picture(&self, advice: &'static str) -> Picture {
        Picture::new(self.max_nodes as usize, self.boards, advice)
    }

    fn plies_to_draw(&self) -> usize {
        self.depth.map_or(usize::MAX, |depth| depth as usize)
    }

    fn draw_game(&self, root: &Cursor) -> Result<Picture, Failure> {
        if root.facts.moves.is_empty() {
            return Err("the game is over, so there is no tree to draw".into());
        }
        let algorithm = self.algorithm.unwrap_or(Algorithm::Classic(Classic::AlphaBeta));
        let limits = TraceLimits { depth: None, nodes: VISITS_PER_NODE * u64::from(self.max_nodes), seed: self.seed };
        let mut picture = self.picture(match algorithm {
            Algorithm::Classic(_) => "lower --depth",
            _ => "set a lower --nodes, draw only the top with --depth",
        });
        match algorithm {
            Algorithm::Classic(_) if self.nodes.is_some() => {
                return Err("--nodes is for mcts, pns, dfs and bfs; a classic algorithm is limited by --depth".into());
            }
            Algorithm::Classic(algorithm) => {
                let depth = self.depth.or(root.height()).or(Some(DEFAULT_DEPTH));
                classic::draw(root, (algorithm, self.aids), TraceLimits { depth, ..limits }, &mut picture)?;
            }
            Algorithm::Mcts => {
                let limits = TraceLimits { nodes: self.nodes.unwrap_or(DEFAULT_PLAYOUTS), ..limits };
                mcts::draw(root, limits, self.plies_to_draw(), &mut picture)?;
            }
            Algorithm::ProofNumber => {
                let limits = TraceLimits { nodes: self.nodes.unwrap_or(limits.nodes.min(MAX_NODES)), ..limits };
                proof::draw(root, limits, self.plies_to_draw(), self.nodes.is_some(), &mut picture)?;
            }
            Algorithm::Dfs | Algorithm::Bfs => {
                return Err(format!("dfs and bfs are for puzzles, and {} has two players", self.game).into());
            }
            Algorithm::Auto => {
                return Err(
                    "trace draws minimax, negamax, alphabeta, scout, pvs, sss, mtdf, mcts, pns, dfs and bfs".into()
                );
            }
        }
        picture.legend.title = format!("{}, {}", algorithm.name(), picture.legend.title);
        Ok(picture)
    }
}
