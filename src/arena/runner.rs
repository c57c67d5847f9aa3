//! Two engines that keep running for as long as they have games to play, and the record of each game that they play.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::atomic::AtomicBool;

use super::fault::{ClientError, FaultKind};
use super::match_engine::MatchEngine;
use super::referee::Referee;
use super::{Adjudication, ArenaError, EngineSpec, GameScore};
use crate::engine::{GameId, Opening, Position};
use crate::model::{NotationError, Outcome, Player, for_player};
use crate::records::{GameRecord, GameResult};

/// The `Event` of every record.
pub const EVENT: &str = "Secateur match";

pub struct FinishedGame {
    pub score: GameScore,
    pub fault: Option<FaultKind>,
    /// This is a hash of the position that the opening led to.
    pub opening_key: u64,
    pub record: GameRecord,
    position: Position,
    /// The warnings name the limits that an engine could not be told. Every game repeats them.
    pub warnings: Vec<String>,
}

impl FinishedGame {
    /// Writes the record in its game's format.
    pub fn text(&self) -> Result<String, NotationError> {
        self.position.write(&self.record)
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// A runner stays on the thread that made it. Dropping it ends both engines.
pub struct GameRunner<'a> {
    game: GameId,
    engines: [MatchEngine<'a>; 2],
    adjudicates: bool,
    stop: &'a AtomicBool,
}

impl<'a> GameRunner<'a> {
    /// Once `stop` is raised, every call soon fails with [`ArenaError::Interrupted`].
    pub fn new(game: GameId, specs: [&EngineSpec; 2], adjudicates: bool, stop: &'a AtomicBool) -> Self {
        Self { game, engines: specs.map(|spec| MatchEngine::new(spec.clone(), game, stop)), adjudicates, stop }
    }

    /// Ends each engine that is not among `specs`. Engines are told apart by their names.
    pub fn change_engines(&mut self, specs: [&EngineSpec; 2]) {
        if (0..2).any(|index| self.engines[index].spec.name == specs[1 - index].name) {
            self.engines.swap(0, 1);
        }
        for (engine, spec) in self.engines.iter_mut().zip(specs).filter(|(engine, spec)| engine.spec.name != spec.name)
        {
            *engine = MatchEngine::new(spec.clone(), self.game, self.stop);
        }
    }

    /// Sets an option of engine 0 or 1, between games.
    #[cfg(any(test, feature = "tune"))]
    pub fn set_option(&mut self, index: usize, name: &str, value: &str) -> Result<(), ArenaError> {
        let engine = &mut self.engines[index];
        engine.set_option(name, value).map_err(|error| error.into_error(&engine.spec.name))
    }

    /// Plays `opening` with both colours, as the games of pair `index`.
    #[cfg(any(test, feature = "tune"))]
    pub fn play_pair(&mut self, opening: &Opening, index: u64) -> Result<[FinishedGame; 2], ArenaError> {
        Ok([self.play(opening, 2 * index)?, self.play(opening, 2 * index + 1)?])
    }

    /// Plays one game. If its `number` is even, the first engine is the first player.
    pub fn play(&mut self, opening: &Opening, number: u64) -> Result<FinishedGame, ArenaError> {
        let mut opening = opening.clone();
        // An engine that was told to use a style must be spoken to in it.
        let asked = self.engines.iter().find_map(|engine| self.game.style_of(&engine.spec.options));
        opening.style = asked.unwrap_or(opening.style);
        let mut position = Position::after(self.game, &opening, 0)?;
        for engine in &mut self.engines {
            engine.start().map_err(|error| error.into_error(&engine.spec.name))?;
        }

        let opening_key = hash(position.text());
        let first_engine = Player::BOTH[(number % 2) as usize];
        let [one, other] = &mut self.engines;
        let engines = if first_engine == Player::First { [one, other] } else { [other, one] };
        let players = engines.each_ref().map(|engine| engine.spec.name.clone());
        let clocks = engines.each_ref().map(|engine| engine.spec.limits.clock);
        // Both engines think that a handicap has decided the game, however much stronger White is.
        let adjudicates = self.adjudicates && !opening.board.has_stones();
        let adjudication = adjudicates.then(|| Adjudication::for_matches(self.game.conventions()));
        let mut referee = Referee::new(&mut position, engines, adjudication.unwrap_or_default(), self.stop);
        let ending = referee.run();
        let moves = referee.moves;
        let key = hash((opening_key, Vec::from_iter(moves.iter().filter(|mv| !mv.is_book).map(|mv| &mv.text))));

        let (result, fault) = match ending {
            Ok(result) => (result, None),
            Err((loser, ClientError::Fault(kind, cause))) => {
                self.engines[usize::from(loser != first_engine)].shut_down();
                let [name, opponent] = [loser, !loser].map(|player| &players[player.index()]);
                let (outcome, reason) = if kind == FaultKind::Time && !position.can_win(!loser) {
                    (Outcome::Draw, format!("drawn, as {name} is out of time and {opponent} cannot win: {cause}"))
                } else {
                    (for_player(loser, Outcome::Loss), format!("{name} forfeits, {}: {cause}", kind.name()))
                };
                let result = GameResult { outcome, lead: None, termination: kind.termination(), reason };
                (result, Some((loser, kind)))
            }
            Err((player, error)) => return Err(error.into_error(&players[player.index()])),
        };
        self.engines.iter_mut().for_each(MatchEngine::end_game);
        let mut tags = vec![("Event".into(), EVENT.into()), ("Round".into(), (number + 1).to_string())];
        let shared_clock = clocks[0].filter(|_| clocks[0] == clocks[1]);
        tags.extend(shared_clock.map(|clock| ("TimeControl".into(), clock.to_string())));
        let (offender, fault) = fault.unzip();
        let score = GameScore { number, outcome: result.outcome, offender, key };
        let date = crate::records::today();
        let record = GameRecord { players, date, tags, moves, result: Some(result), ..position.record() };
        Ok(FinishedGame { score, fault, opening_key, record, position, warnings: self.warnings() })
    }

    fn warnings(&self) -> Vec<String> {
        let warn = |engine: &MatchEngine| {
            let hint = if engine.unknown_limits.contains(&"Rules") { "; check that its command sets them" } else { "" };
            format!("{} cannot be told {}{hint}", engine.spec.name, engine.unknown_limits.join(" or "))
        };
        self.engines.iter().filter(|engine| !engine.unknown_limits.is_empty()).map(warn).collect()
    }
}
