//! A position of a two-player game with its types erased, so that the drawing is compiled only once.

use super::picture::{Art, Look, Node, Picture};
use crate::cli::Failure;
use crate::engine::Playable;
use crate::model::for_player;
use crate::model::{Depth, Move, NotationError, Outcome, Path, Player, Repetition, Score, Style, Window};
use crate::network::Source;
use crate::runtime::{Control, ThreadPool};
use crate::search::classic::{self, Aids, Classic};
use crate::search::mcts::{self, Snapshot};
use crate::search::proof_number::{self, Record};
use crate::search::{Goal, Task};
use crate::table::{OutOfMemory, Store};

const HASH: usize = 64;

/// What every search is told.
#[derive(Clone, Copy)]
pub struct Budget {
    pub depth: Option<Depth>,
    pub nodes: u64,
    pub seed: u64,
}

/// Moves go by their codes.
pub trait Position {
    fn sides(&self) -> [&'static str; 2];

    fn mover(&self) -> Player;

    fn outcome(&self) -> Option<Outcome>;

    /// See [`crate::model::Scale::height`].
    fn height(&self) -> Option<Depth>;

    fn key(&self) -> u64;

    /// None where the `symmetry` aid does not apply.
    fn symmetric_key(&self) -> Option<u64>;

    fn moves(&self) -> Vec<u16>;

    /// Those that quiescence plays out.
    fn noisy_moves(&self) -> Vec<u16>;

    /// A legal move's text, and where it leads.
    fn after(&self, code: u16) -> (String, Box<dyn Position>);

    fn art(&self) -> Art;

    fn classic(&self, algorithm: Classic, aids: Aids, budget: Budget) -> Result<Option<classic::Trace>, OutOfMemory>;

    fn mcts(&self, budget: Budget) -> Result<(Snapshot, Vec<String>), OutOfMemory>;

    fn proof(&self, budget: Budget) -> Result<(Record, bool), OutOfMemory>;
}

#[derive(Clone)]
struct Typed<G: Playable> {
    position: G,
    path: Path,
    last: Option<G::Move>,
}

pub fn set_up<G: Playable>(fen: Option<&str>, moves: &[&str], seed: u64) -> Result<Box<dyn Position>, NotationError> {
    let position = fen.map_or_else(|| Ok(G::start(seed)), |text| G::parse(text, Style::PLAIN))?;
    let mut root = Typed { position, path: Path::default(), last: None };
    for word in moves.iter().flat_map(|word| G::split_moves(word)) {
        if let Some(implied) = root.position.implied_move().filter(|_| root.position.parse_familiar(word).is_err()) {
            root.play(implied);
        }
        let mv = root.position.parse_familiar(word)?;
        if !root.path.moves(&root.position).contains(&mv) {
            return Err(NotationError::IllegalMove(word.into()));
        }
        root.play(mv);
    }
    Ok(Box::new(root))
}

impl<G: Playable> Typed<G> {
    fn play(&mut self, mv: G::Move) {
        self.path.advance(&mut self.position, mv);
        self.last = Some(mv);
    }

    fn search<T>(&self, budget: Budget, search: impl FnOnce(&Task<G, G::Evaluator>, &mut Store) -> T) -> T {
        let task = Task {
            bans: &[],
            root: &self.position,
            path: &self.path,
            moves: &self.path.moves(&self.position),
            evaluator: &G::Evaluator::create(None),
            tablebase: None,
            goal: Goal { depth: budget.depth, ..Goal::default() },
            seed: budget.seed,
            control: &Control::new(Some(budget.nodes), None),
            pool: &ThreadPool::default(),
            report: &|_| (),
        };
        search(&task, &mut Store::new(HASH))
    }
}

impl<G: Playable> Position for Typed<G> {
    fn sides(&self) -> [&'static str; 2] {
        G::SIDES
    }

    fn mover(&self) -> Player {
        self.position.mover()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.path.outcome(&self.position)
    }

    fn height(&self) -> Option<Depth> {
        self.position.height()
    }

    fn key(&self) -> u64 {
        self.position.key()
    }

    fn symmetric_key(&self) -> Option<u64> {
        (G::REPETITION == Repetition::Impossible).then(|| self.position.symmetric_key())
    }

    fn moves(&self) -> Vec<u16> {
        self.path.moves(&self.position).iter().map(|mv| mv.code()).collect()
    }

    fn noisy_moves(&self) -> Vec<u16> {
        let mut codes = Vec::new();
        self.position.each_noisy(|mv| codes.push(mv.code()));
        if self.position.is_forced() { self.moves() } else { codes }
    }

    fn after(&self, code: u16) -> (String, Box<dyn Position>) {
        let (mv, mut child) = (self.position.decode(code).expect("the code of a legal move"), self.clone());
        child.play(mv);
        (self.position.move_text(mv, Style::PLAIN), Box::new(child))
    }

    fn art(&self) -> Art {
        self.position.sketch(self.last).map_or_else(|| Art::Text(self.position.diagram()), Art::Sketch)
    }

    fn classic(&self, algorithm: Classic, aids: Aids, budget: Budget) -> Result<Option<classic::Trace>, OutOfMemory> {
        self.search(budget, |task, store| classic::trace(algorithm, aids, task, store))
    }

    fn mcts(&self, budget: Budget) -> Result<(Snapshot, Vec<String>), OutOfMemory> {
        self.search(budget, mcts::trace)
    }

    fn proof(&self, budget: Budget) -> Result<(Record, bool), OutOfMemory> {
        self.search(budget, proof_number::trace)
    }
}

/// `win at ply 3`, or a number.
pub fn score_text(score: Score) -> String {
    match score.plies_to_end() {
        Some(plies) => format!("{} at ply {plies}", if score.is_win() { "win" } else { "loss" }),
        None => score.0.to_string(),
    }
}

/// What is `known` of a value.
pub fn value_text(known: Window) -> String {
    match known {
        Window::FULL => "unsolved".into(),
        Window { alpha, beta } if alpha == beta => score_text(alpha),
        Window { alpha, beta: Score::INFINITE } => format!("≥ {}", score_text(alpha)),
        Window { alpha, beta } if alpha == Window::FULL.alpha => format!("≤ {}", score_text(beta)),
        Window { alpha, beta } => format!("{} to {}", score_text(alpha), score_text(beta)),
    }
}

impl dyn Position + '_ {
    /// Whether its text spells out its whole game, all of which is then drawn.
    pub fn is_written(&self) -> bool {
        self.height().is_some()
    }

    /// The number on a leaf of a written tree.
    pub fn leaf(&self) -> Option<i32> {
        let Outcome::Margin(lead) = self.outcome().filter(|_| self.is_written())? else { return None };
        Some(for_player(self.mover(), lead))
    }

    /// The legend's lines for the two shapes.
    pub fn shapes(&self) -> Vec<String> {
        let [first, second] = self.sides();
        vec![format!("box: MAX ({first}) to move"), format!("round: MIN ({second}) to move")]
    }

    /// Its node, with nothing on it yet but its board.
    pub fn node(&self, parent: Option<(usize, String)>, picture: &mut Picture) -> Result<Node, Failure> {
        let board = picture.board(|| self.art())?;
        Ok(Node { parent, is_round: self.mover() == Player::Second, board, ..Node::default() })
    }

    /// Draws a move that the search did not try. In a written tree, so are `plies` more below it.
    pub fn draw_untried(
        &self,
        (parent, code): (usize, u16),
        look: Look,
        plies: usize,
        picture: &mut Picture,
    ) -> Result<usize, Failure> {
        let (mv, child) = self.after(code);
        let heading = child.leaf().map_or(String::new(), |lead| lead.to_string());
        let node = Node { look, heading, ..child.node(Some((parent, mv)), picture)? };
        let index = picture.add(node)?;
        child.draw_unseen(index, plies, picture)?;
        Ok(index)
    }

    /// Draws `plies` of what lies below a node, if the tree is a written one.
    pub fn draw_unseen(&self, index: usize, plies: usize, picture: &mut Picture) -> Result<(), Failure> {
        let moves = if self.is_written() && plies > 0 { self.moves() } else { Vec::new() };
        moves
            .into_iter()
            .try_for_each(|code| self.draw_untried((index, code), Look::Unseen, plies - 1, picture).map(drop))
    }
}
