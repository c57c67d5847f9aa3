//! Running the cases of a test suite, and checking each answer against the one that the file gives.

use std::time::{Duration, Instant};

use super::Failure;
use crate::engine::{Answer, Engine, Limits, Variation};
use crate::model::Style;
use crate::records::Framed;
use crate::records::suite::{Case, Claim};
use crate::runtime::Control;

/// With no limit given, a game that is too large to solve is searched for this long.
const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// With no limit given, larger perft counts are skipped, because the deepest of a suite would take hours.
const DEFAULT_PERFT_NODES: u64 = 10_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    Right,
    Wrong,
    /// The file holds no answer.
    #[default]
    Unchecked,
    /// An error left a puzzle undecided.
    Failed,
}

#[derive(Default)]
pub struct CaseResult {
    pub id: Option<String>,
    pub fen: String,
    pub verdict: Verdict,
    /// For a perft case it has no lines, and its nodes are the count. Its notes include those of the case.
    pub answer: Answer,
    pub perft_depth: Option<usize>,
    /// The file's answer, in words.
    pub expected: Option<String>,
    pub time: Duration,
    /// The board after a puzzle's solution.
    pub drawing: Option<String>,
}

pub struct SuiteRunner {
    pub engine: Engine,
    /// The limits that the user gave, which may be none.
    pub limits: Limits,
    /// The style of a case that does not show one of its own.
    pub style: Style,
    pub draws_solutions: bool,
}

impl SuiteRunner {
    pub fn run(&mut self, case: Case) -> Result<CaseResult, Failure> {
        let started = Instant::now();
        self.engine.use_style(case.style.unwrap_or(self.style));
        self.engine.set_position(case.start.as_deref(), &case.moves)?;
        let fen = self.engine.position()?.text();
        let mut result = if case.perft.is_empty() { self.search(&case)? } else { self.perft(&case.perft)? };
        result.time = started.elapsed();
        if let Some(line) =
            result.answer.info.variations.first().filter(|line| line.is_solution && self.draws_solutions)
        {
            line.moves.iter().try_for_each(|mv| self.engine.play(mv))?;
            result.drawing = Some(self.engine.position()?.diagram());
        }
        result.answer.notes.extend(case.notes);
        Ok(CaseResult { id: case.id, fen, ..result })
    }

    fn search_limits(&self, claims: &[Claim]) -> Limits {
        let mut limits = self.limits.clone();
        if limits.is_infinite() {
            limits.solve = self.engine.game_id().is_solvable;
            limits.move_time = (!limits.solve).then_some(DEFAULT_TIME);
        }
        // Once the listed mate is found, the rest of the time would be wasted.
        let listed_mate = claims.iter().find_map(|claim| match claim {
            Claim::MateWithin(moves) => u32::try_from(moves.unsigned_abs()).ok(),
            _ => None,
        });
        Limits { mate: limits.mate.or(listed_mate), ..limits }
    }

    /// Searches a local problem within its frame, and gives the moves their names on the whole board.
    fn search_frame(&mut self, Framed { position, names }: &Framed, limits: &Limits) -> Result<Answer, Failure> {
        self.engine.use_style(Style::PLAIN);
        self.engine.set_position(Some(position), "")?;
        let mut answer = self.engine.search(limits);
        for line in &mut answer.info.variations {
            for mv in &mut line.moves {
                names.iter().find(|(framed, _)| framed == mv).into_iter().for_each(|(_, name)| mv.clone_from(name));
            }
        }
        answer.notes.push("searched as a local problem".into());
        Ok(answer)
    }

    fn search(&mut self, Case { claims, moves, .. }: &Case) -> Result<CaseResult, Failure> {
        let limits = self.search_limits(claims);
        // An estimate should not depend on the cases before it. A proof cannot, so a solver keeps its table.
        if !limits.solve {
            self.engine.forget();
        }
        // A position that was played into is part of a game, and a proof is about the whole board.
        let answer =
            match (moves.is_empty() && !limits.solve).then_some(self.engine.position()?).and_then(|game| game.framed())
            {
                Some(frame) => self.search_frame(&frame, &limits)?,
                None => self.engine.search(&limits),
            };
        let is_undecided = !answer.errors.is_empty() && answer.proof.is_none();
        let verdict = match claims[..] {
            [] if is_undecided && self.engine.game_id().is_puzzle => Verdict::Failed,
            [] => Verdict::Unchecked,
            _ if claims.iter().all(|claim| is_met(claim, &answer)) => Verdict::Right,
            _ => Verdict::Wrong,
        };
        let expected = (!claims.is_empty()).then(|| claims.iter().map(Claim::to_string).collect::<Vec<_>>().join(", "));
        Ok(CaseResult { verdict, answer, expected, ..CaseResult::default() })
    }

    /// Checks the listed counts that lie within the limits, and stops at the first one that differs.
    fn perft(&self, listed: &[(usize, u64)]) -> Result<CaseResult, Failure> {
        let Limits { depth, nodes, solve, .. } = self.limits;
        // With no limit given, the shallowest count is checked however large it is.
        let by_default = listed.first().map_or(0, |&(_, count)| count).max(DEFAULT_PERFT_NODES);
        let max_count = nodes.unwrap_or(if depth.is_some() || solve { u64::MAX } else { by_default });
        let max_depth = depth.map_or(usize::MAX, |depth| depth as usize);
        let wanted = listed.iter().filter(|&&(depth, count)| depth <= max_depth && count <= max_count);
        let (mut result, skipped) = (CaseResult::default(), listed.len() - wanted.clone().count());
        result.answer.notes.extend((skipped > 0).then(|| format!("{skipped} of {} depths skipped", listed.len())));
        for &(depth, expected) in wanted {
            let count = self.engine.position()?.divide(depth, &Control::new(None, None), &|_| ());
            result.answer.info.nodes = count.ok_or("the count failed")?;
            (result.perft_depth, result.expected) = (Some(depth), Some(expected.to_string()));
            result.verdict = if count == Some(expected) { Verdict::Right } else { Verdict::Wrong };
            if result.verdict == Verdict::Wrong {
                break;
            }
        }
        Ok(result)
    }
}

fn is_met(claim: &Claim, answer: &Answer) -> bool {
    let lines = &answer.info.variations;
    let mate = lines.first().and_then(Variation::moves_to_end);
    let names_best = |moves: &[String]| moves.iter().any(|mv| Some(mv.as_str()) == answer.best_move());
    match claim {
        Claim::Best(moves) => names_best(moves),
        Claim::Avoid(moves) => answer.best_move().is_some() && !names_best(moves),
        Claim::Score(score) => lines.first().is_some_and(|line| line.score.0 == *score),
        Claim::Mate(moves) => mate == Some(*moves),
        Claim::MateWithin(max) => mate.is_some_and(|mate| mate.signum() == max.signum() && mate.abs() <= max.abs()),
        Claim::Solution(moves) => lines.iter().any(|line| line.is_solution && sorted(&line.moves) == sorted(moves)),
    }
}

fn sorted(moves: &[String]) -> Vec<&String> {
    let mut moves: Vec<_> = moves.iter().collect();
    moves.sort_unstable();
    moves
}
