//! The referee, which conducts one game from its opening to its result.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::adjudication::{Adjudication, Adjudicator};
use super::clients::{FinalStatus, Reply};
use super::fault::{ClientError, FaultKind};
use super::match_engine::MatchEngine;
use crate::engine::Position;
use crate::model::notation::quote;
use crate::model::{Outcome, Player, for_player};
use crate::records::{DeadStones, FinalScore, GameResult, RecordedMove, Termination};

/// Some rules let two stubborn engines play on almost for ever.
const LONGEST_GAME: usize = 3000;

/// An error comes with the player whose engine caused it.
type Attributed<T> = Result<T, (Player, ClientError)>;

pub struct Referee<'a, 'stop> {
    position: &'a mut Position,
    /// The first player's engine comes first.
    engines: [&'a mut MatchEngine<'stop>; 2],
    pub moves: Vec<RecordedMove>,
    adjudicator: Adjudicator,
    /// This is the adjudicator's ruling on the last move. It stands unless that move has ended the game.
    adjudicated: Option<Outcome>,
    is_resumed: bool,
    stop: &'a AtomicBool,
}

impl<'a, 'stop> Referee<'a, 'stop> {
    pub fn new(
        position: &'a mut Position,
        engines: [&'a mut MatchEngine<'stop>; 2],
        adjudication: Adjudication,
        stop: &'a AtomicBool,
    ) -> Self {
        let book = |text| RecordedMove { is_book: true, ..RecordedMove::new(text) };
        let moves = position.plies().iter().map(|ply| book(&ply.text)).collect();
        let adjudicator = Adjudicator::new(adjudication);
        Self { position, engines, moves, adjudicator, adjudicated: None, is_resumed: false, stop }
    }

    pub fn run(&mut self) -> Attributed<GameResult> {
        for player in Player::BOTH {
            self.engines[player.index()].new_game(self.position).map_err(|error| (player, error))?;
        }
        loop {
            let mover = self.position.mover();
            let result = match (self.position.result(), self.adjudicated.map(FinalScore::uncounted)) {
                (Some(_), _) => self.conclude()?,
                _ if self.position.plies().len() >= LONGEST_GAME => Some(self.cut_short()),
                (_, Some(score)) => Some(self.result(&score, Termination::Adjudication, " by adjudication")),
                (_, None) => self.turn(mover).map_err(|error| (mover, error))?,
            };
            if let Some(result) = result {
                return Ok(result);
            }
        }
    }

    /// Has the mover's engine make its move. There is a result only if the engine resigns.
    fn turn(&mut self, mover: Player) -> Result<Option<GameResult>, ClientError> {
        if self.stop.load(Relaxed) {
            return Err(ClientError::Interrupted);
        }
        let [first, second] = &mut self.engines;
        let (own, opponent) = if mover == Player::First { (first, second) } else { (second, first) };
        let (Reply { mv, expected, score, depth }, time) = own.think(self.position, opponent)?;
        let Some(word) = mv else {
            let score = FinalScore::uncounted(for_player(mover, Outcome::Loss));
            return Ok(Some(self.result(&score, Termination::Resignation, " by resignation")));
        };
        let played = self.position.play(&word).and_then(|()| self.position.play_implied());
        played.map_err(|_| ClientError::Fault(FaultKind::IllegalMove, format!("it played {}", quote(&word))))?;
        let mut made = self.position.plies()[self.moves.len()..].iter().map(|ply| RecordedMove::new(&ply.text));
        self.moves.extend(made.next().map(|mv| RecordedMove { score, depth, time: Some(time), ..mv }));
        self.moves.extend(made);
        self.adjudicated = self.adjudicator.rule(score.map(|score| for_player(mover, score)));
        if let Some(expected) = expected.filter(|_| self.position.mover() != mover) {
            own.ponder(self.position, &expected, opponent);
        }
        Ok(None)
    }

    /// Returns the result of a game that the rules have ended, or nothing if play must resume.
    ///
    /// Where an engine expects dead stones to be removed, those that both sides name come off. The
    /// referee speaks for a side that names none. A dispute is played out, as on a Go server, and
    /// is the referee's to decide only if an engine cannot do that.
    fn conclude(&mut self) -> Attributed<Option<GameResult>> {
        let ending = self.position.seen_by(Player::First).ending.map_or(String::new(), |rule| format!(" by {rule}"));
        let by_the_rules = self.result(&self.position.count(DeadStones::Agreed(&[])), Termination::Normal, &ending);
        let ends_in_pass = self.position.plies().last().is_some_and(|ply| ply.text == "pass");
        if by_the_rules.lead.is_none() || !ends_in_pass {
            return Ok(Some(by_the_rules));
        }
        // A reader of the record would take some stones for dead, and reach another count.
        let all_alive = |why: &str| {
            let reason = format!("{}, with every stone counted as alive{why}", by_the_rules.reason);
            Ok(Some(GameResult { reason, ..by_the_rules.clone() }))
        };
        if self.is_resumed {
            return all_alive(" after a dispute");
        }
        let (mut lists, mut can_resume) = (Vec::new(), true);
        for player in Player::BOTH {
            let final_status =
                self.engines[player.index()].final_status(self.position).map_err(|error| (player, error))?;
            if let FinalStatus::Removes { dead, can_clean_up } = final_status {
                lists.push(dead);
                can_resume &= can_clean_up;
            }
        }
        if lists.is_empty() {
            return all_alive("");
        }
        let judged = self.position.count(DeadStones::Judged).dead;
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
        self.position.undo(2);
        self.moves.truncate(self.position.plies().len());
        self.engines.iter_mut().for_each(|engine| engine.resume(self.position));
    }

    fn cut_short(&self) -> GameResult {
        let result = self.count(DeadStones::Judged, Termination::Adjudication);
        GameResult { reason: format!("{}, after {LONGEST_GAME} plies", result.reason), ..result }
    }

    fn count(&self, dead: DeadStones, termination: Termination) -> GameResult {
        self.result(&self.position.count(dead), termination, "")
    }

    fn result(&self, score: &FinalScore, termination: Termination, how: &str) -> GameResult {
        let (&FinalScore { outcome, lead, .. }, details) = (score, score.details());
        let reason = match outcome.choose([Some(Player::Second), None, Some(Player::First)]) {
            Some(winner) => format!("{} wins{details}{how}", self.engines[winner.index()].spec.name),
            None => format!("drawn{details}{how}"),
        };
        GameResult { outcome, lead, termination, reason }
    }
}
