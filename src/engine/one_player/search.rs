//! One `go` in a puzzle: runs the search, and puts what it found into words.

use std::cell::Cell;
use std::time::Duration;

use crate::engine::event::{Answer, Emit, Event, Info, Variation};
use crate::engine::limits::Limits;
use crate::engine::options::Options;
use crate::model::{Bound, Depth, Full, NotationError, Outcome, Puzzle, Score};
use crate::runtime::{Control, Meter};
use crate::search::Algorithm;
use crate::search::puzzle::{self, Extent, Halt, Order, PuzzleQuery, PuzzleResult};

/// A search this small is finished even after a `stop`.
const GRACE: u64 = 1000;
const REPORT_INTERVAL: Duration = Duration::from_secs(1);
/// A move of a solution is held as a short `String`, which takes about this much memory.
const BYTES_A_MOVE: usize = 56;

pub struct Request<'a, B> {
    pub board: &'a B,
    pub limits: &'a Limits,
    pub options: &'a Options,
}

impl<B: Puzzle> Request<'_, B> {
    pub fn answer(&self, bytes: usize, control: &Control, emit: Emit) -> Answer {
        let (order, named) = (self.order(emit), self.named_moves(emit));
        if self.board.is_solved() {
            return self.finished(Outcome::Win);
        }
        let legal = self.board.moves();
        let Some(any_move) = named.first().or(legal.first()) else { return self.finished(Outcome::Loss) };

        let info = |variations, extent: Extent| {
            let hashfull = (extent.bytes as u64 * 1000 / bytes as u64) as u32;
            Info::of(variations, hashfull, control)
        };
        let next_report = Cell::new(REPORT_INTERVAL);
        let report = |extent| {
            if control.elapsed() >= next_report.get() {
                next_report.set(control.elapsed() + REPORT_INTERVAL);
                emit(Event::Info(info(vec![undecided(any_move, extent)], extent)));
            }
        };
        let (solutions, depth) = (self.options.lines, self.depth_limit());
        let query = PuzzleQuery { order, solutions, depth, bytes, bytes_per_move: BYTES_A_MOVE, report: &report };
        let PuzzleResult { solutions, halt, extent } = self.search(&named, query, control);
        if halt == Some(Halt::Full) {
            emit(Event::Error(format!("the search has filled the {} MiB of Hash; raise Hash to go on", bytes >> 20)));
        }

        // With some first moves left out, only a solution says anything about the puzzle.
        let is_exhaustive = halt.is_none() && (named.is_empty() || named.len() == legal.len());
        let mut notes = match solutions.len() {
            count if !is_exhaustive || count == self.options.lines => Vec::new(),
            0 => vec![format!("no solution; nodes searched: {}", control.nodes())],
            1 => vec!["the solution is unique".into()],
            count => vec![format!("there are exactly {count} solutions")],
        };
        let (variations, proof) = match &solutions[..] {
            [] if is_exhaustive => (Vec::new(), Some(Outcome::Loss)),
            [] => (vec![undecided(any_move, extent)], None),
            _ => (solutions.iter().map(|moves| self.solved(moves)).collect(), Some(Outcome::Win)),
        };
        notes.extend(self.note_on(proof));
        let info = info(variations, extent);
        // The answer is about to be held back, and the user should not wait to see the solution.
        if self.limits.is_infinite() || control.is_pondering() {
            emit(Event::Info(info.clone()));
        }
        Answer { info, proof, notes, ..Answer::default() }
    }

    fn order(&self, emit: Emit) -> Order {
        match self.options.algorithm {
            Algorithm::Dfs => Order::DepthFirst,
            Algorithm::Bfs => Order::BreadthFirst,
            other => {
                if other != Algorithm::Auto {
                    let name = other.name();
                    emit(Event::Error(format!("'{name}' needs two players, and {} is a puzzle; using auto", B::NAME)));
                }
                if B::WANTS_SHORTEST { Order::BreadthFirst } else { Order::DepthFirst }
            }
        }
    }

    /// Reads the moves of `searchmoves`, and reports the first illegal one.
    fn named_moves(&self, emit: Emit) -> Vec<B::Move> {
        let named: Vec<_> = self.limits.moves.iter().map(|word| legal_move(self.board, word)).collect();
        if let Some(error) = named.iter().find_map(|mv| mv.as_ref().err()) {
            emit(Event::Error(format!("searchmoves: {error}")));
        }
        let mut moves: Vec<_> = named.into_iter().flatten().collect();
        moves.sort_unstable();
        moves.dedup();
        moves
    }

    fn depth_limit(&self) -> usize {
        let limits = [self.limits.depth.map(|depth| depth.max(1) as usize), self.limits.mate.map(|mate| mate as usize)];
        limits.into_iter().flatten().min().unwrap_or(usize::MAX)
    }

    /// Returns the solutions with the shortest one first.
    fn search(&self, named: &[B::Move], query: PuzzleQuery, control: &Control) -> PuzzleResult<B::Move> {
        let phase = control.phase();
        let mut meter = phase.meter();
        meter.set_grace(self.limits.nodes.map_or(GRACE, |nodes| nodes.min(GRACE)));
        let mut findings = match named {
            [] => search_board(self.board, query, &mut meter),
            _ => self.search_after_each(named, query, &mut meter),
        };
        findings.solutions.sort_by_key(Vec::len);
        findings
    }

    fn search_after_each(&self, named: &[B::Move], query: PuzzleQuery, meter: &mut Meter) -> PuzzleResult<B::Move> {
        let mut all = PuzzleResult { solutions: Vec::<Vec<B::Move>>::new(), halt: None, extent: Extent::default() };
        for (index, first) in named.iter().enumerate() {
            let mut board = self.board.clone();
            board.play(first);
            let PuzzleResult { solutions, halt, extent } =
                search_board(&board, PuzzleQuery { depth: query.depth.saturating_sub(1), ..query }, meter);
            for mut moves in solutions {
                // Such a solution was found from that earlier move, unless there were enough others.
                if !(B::MOVES_COMMUTE && moves.iter().any(|mv| named[..index].binary_search(mv).is_ok())) {
                    moves.insert(0, first.clone());
                    all.solutions.push(moves);
                }
            }
            all.solutions.sort_by_key(Vec::len);
            all.solutions.truncate(query.solutions);
            all.extent =
                Extent { depth: all.extent.depth.max(extent.depth + 1), bytes: all.extent.bytes.max(extent.bytes) };
            all.halt = halt.or(all.halt);
            if matches!(halt, Some(Halt::Stopped | Halt::Full)) {
                break;
            }
        }
        all
    }

    fn solved(&self, moves: &[B::Move]) -> Variation {
        Variation {
            lead: None,
            depth: Depth::try_from(moves.len()).unwrap_or(Depth::MAX),
            seldepth: moves.len(),
            score: Score::win_at(0),
            bound: Bound::Exact,
            is_proven: true,
            chances: self.options.shows_chances.then_some([1000, 0, 0]),
            playouts: 0,
            is_solution: true,
            moves: moves.iter().map(B::Move::to_string).collect(),
        }
    }

    fn finished(&self, outcome: Outcome) -> Answer {
        let variation =
            Variation { score: Score::of(outcome, 0), is_solution: outcome == Outcome::Win, ..self.solved(&[]) };
        Answer {
            info: Info { variations: vec![variation], ..Info::default() },
            proof: Some(outcome),
            notes: self.note_on(Some(outcome)).into_iter().collect(),
            ..Answer::default()
        }
    }

    /// A puzzle with no solution may only lack the right word list.
    fn note_on(&self, proof: Option<Outcome>) -> Option<String> {
        self.board.resource_note().filter(|_| proof == Some(Outcome::Loss))
    }
}

pub fn legal_move<B: Puzzle>(board: &B, word: &str) -> Result<B::Move, NotationError> {
    board.check_resources().map_err(NotationError::MissingResource)?;
    if board.is_solved() {
        return Err(NotationError::GameOver(word.into()));
    }
    board.parse_move(word).ok_or_else(|| NotationError::IllegalMove(word.into()))
}

fn search_board<B: Puzzle>(board: &B, query: PuzzleQuery, meter: &mut Meter) -> PuzzleResult<B::Move> {
    match board.puzzle(query.bytes) {
        Ok(puzzle) => puzzle::search(puzzle, query, meter),
        Err(Full) => PuzzleResult { solutions: Vec::new(), halt: Some(Halt::Full), extent: Extent::default() },
    }
}

/// The line of a search that has no solution yet. Its move is merely legal.
fn undecided(any_move: &impl ToString, extent: Extent) -> Variation {
    Variation {
        lead: None,
        depth: Depth::try_from(extent.depth.max(1)).unwrap_or(Depth::MAX),
        seldepth: extent.depth.max(1),
        score: Score::DRAW,
        bound: Bound::Exact,
        is_proven: false,
        chances: None,
        playouts: 0,
        is_solution: false,
        moves: vec![any_move.to_string()],
    }
}
