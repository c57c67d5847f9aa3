//! One game, from its opening to its result.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::adjudication::adjudicate;
use super::clients::{Opinion, Reply};
use super::fault::{ClientError, FaultKind};
use super::seat::Seat;
use crate::engine::Position;
use crate::model::notation::quote;
use crate::model::{Outcome, Player, Score, for_player};
use crate::records::{DeadStones, FinalScore};
use crate::records::{GameResult, RecordedMove, Termination};

/// Some rules let two stubborn engines go on all but for ever.
const LONGEST_GAME: usize = 3000;

/// With the player whose trouble it is.
type Ruling<T> = Result<T, (Player, ClientError)>;

pub struct Referee<'a, 'stop> {
    board: &'a mut Position,
    /// By player.
    seats: [&'a mut Seat<'stop>; 2],
    pub moves: Vec<RecordedMove>,
    /// Of the engines' moves, for the first player.
    scores: Vec<Option<Score>>,
    adjudicates: bool,
    is_resumed: bool,
    stop: &'a AtomicBool,
}

impl<'a, 'stop> Referee<'a, 'stop> {
    pub fn new(
        board: &'a mut Position,
        seats: [&'a mut Seat<'stop>; 2],
        adjudicates: bool,
        stop: &'a AtomicBool,
    ) -> Self {
        let book = |text| RecordedMove { is_book: true, ..RecordedMove::new(text) };
        let moves = board.plies().iter().map(|ply| book(&ply.text)).collect();
        Self { board, seats, moves, scores: Vec::new(), adjudicates, is_resumed: false, stop }
    }

    pub fn run(&mut self) -> Ruling<GameResult> {
        for player in Player::BOTH {
            self.seats[player.index()].new_game(self.board).map_err(|trouble| (player, trouble))?;
        }
        loop {
            let mover = self.board.mover();
            let result = match self.board.result() {
                Some(_) => self.conclude()?,
                None if self.board.plies().len() >= LONGEST_GAME => Some(self.cut_short()),
                None => match adjudicate(&self.scores, self.board.game.conventions()).filter(|_| self.adjudicates) {
                    Some(outcome) => Some(self.result(
                        &FinalScore::uncounted(outcome),
                        Termination::Adjudication,
                        " by adjudication",
                    )),
                    None => self.turn(mover).map_err(|trouble| (mover, trouble))?,
                },
            };
            if let Some(result) = result {
                return Ok(result);
            }
        }
    }

    /// Gives a result if the mover resigns.
    fn turn(&mut self, mover: Player) -> Result<Option<GameResult>, ClientError> {
        if self.stop.load(Relaxed) {
            return Err(ClientError::Interrupted);
        }
        let opponent = self.seats[(!mover).index()].clock();
        let (Reply { mv, score, depth }, time) = self.seats[mover.index()].think(self.board, opponent)?;
        let Some(word) = mv else {
            let score = FinalScore::uncounted(for_player(mover, Outcome::Loss));
            return Ok(Some(self.result(&score, Termination::Resignation, " by resignation")));
        };
        self.board
            .play(&word)
            .and_then(|()| self.board.play_implied())
            .map_err(|_| ClientError::Fault(FaultKind::IllegalMove, format!("it played {}", quote(&word))))?;
        let mut made = self.board.plies()[self.moves.len()..].iter().map(|ply| RecordedMove::new(&ply.text));
        self.moves.extend(made.next().map(|mv| RecordedMove { score, depth, time: Some(time), ..mv }));
        self.moves.extend(made);
        self.scores.push(score.map(|score| for_player(mover, score)));
        Ok(None)
    }

    /// The result of a game that the rules have ended, unless it must be resumed.
    ///
    /// Where an engine expects dead stones to be removed, those that both sides name come off. The
    /// referee speaks for a side that names none. A dispute is played out, as on a Go server, and
    /// is the referee's to decide only if an engine cannot do that.
    fn conclude(&mut self) -> Ruling<Option<GameResult>> {
        let by_the_rules = self.count(DeadStones::Agreed(&[]), Termination::Normal);
        if by_the_rules.lead.is_none()
            || self.is_resumed
            || self.board.plies().last().is_none_or(|ply| ply.text != "pass")
        {
            return Ok(Some(by_the_rules));
        }
        let (mut lists, mut can_resume) = (Vec::new(), true);
        for player in Player::BOTH {
            let opinion = self.seats[player.index()].opinion(self.board).map_err(|trouble| (player, trouble))?;
            if let Opinion::Removes { dead, can_clean_up } = opinion {
                lists.push(dead);
                can_resume &= can_clean_up;
            }
        }
        if lists.is_empty() {
            return Ok(Some(by_the_rules));
        }
        let judged = self.board.count(DeadStones::Judged).dead;
        let [one, other] = [0, 1].map(|side| lists.get(side).and_then(Option::as_ref).unwrap_or(&judged));
        let is_agreed = BTreeSet::from_iter(one) == BTreeSet::from_iter(other);
        if !is_agreed && can_resume {
            self.resume();
            return Ok(None);
        }
        Ok(Some(self.count(DeadStones::Agreed(if is_agreed { one } else { &judged }), Termination::Normal)))
    }

    /// Takes back the two passes that ended the game, so that the players can settle their dispute.
    fn resume(&mut self) {
        self.is_resumed = true;
        self.board.undo(2);
        self.moves.truncate(self.board.plies().len());
        self.seats.iter_mut().for_each(|seat| seat.resume(self.board));
    }

    fn cut_short(&self) -> GameResult {
        let result = self.count(DeadStones::Judged, Termination::Adjudication);
        GameResult { reason: format!("{}, after {LONGEST_GAME} plies", result.reason), ..result }
    }

    fn count(&self, dead: DeadStones, termination: Termination) -> GameResult {
        self.result(&self.board.count(dead), termination, "")
    }

    fn result(&self, score: &FinalScore, termination: Termination, how: &str) -> GameResult {
        let (&FinalScore { outcome, lead, .. }, details) = (score, score.details());
        let reason = match outcome.choose([Some(Player::Second), None, Some(Player::First)]) {
            Some(winner) => format!("{} wins{details}{how}", self.seats[winner.index()].spec.name),
            None => format!("drawn{details}{how}"),
        };
        GameResult { outcome, lead, termination, reason }
    }
}
