//! Two engines that keep running from game to game, and the record of each game that they play.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::atomic::AtomicBool;

use super::fault::{ClientError, Fault, FaultKind};
use super::match_engine::MatchEngine;
use super::referee::Referee;
use super::{Adjudication, ArenaError, EngineSpec};
use crate::engine::{GameId, Opening, Position};
use crate::model::{Outcome, Player, for_player};
use crate::records::{GameRecord, GameResult};

pub struct FinishedGame {
    /// Games count from 0. Games 2n and 2n + 1 share opening n, and in game 2n the first engine is the first player.
    pub number: u64,
    /// The outcome is from the first engine's point of view.
    pub outcome: Outcome,
    pub fault: Option<Fault>,
    /// This is a hash of the position that the opening led to.
    pub opening_key: u64,
    /// This is a hash of that position and of the moves that the engines chose.
    pub game_key: u64,
    pub record: GameRecord,
    /// This is the record, written in its game's format.
    pub text: String,
    /// The warnings name the limits that an engine could not be told. Every game repeats them.
    pub warnings: Vec<String>,
}

impl FinishedGame {
    /// Doubles the first engine's points, so that a pair's sum is its index in the pentanomial.
    pub fn half_points(&self) -> usize {
        self.outcome.choose([0, 1, 2])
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
    /// Starts both engines. Once `stop` is raised, every call soon fails with [`ArenaError::Interrupted`].
    pub fn new(
        game: GameId,
        specs: &[EngineSpec; 2],
        adjudicates: bool,
        stop: &'a AtomicBool,
    ) -> Result<Self, ArenaError> {
        let mut engines = specs.clone().map(|spec| MatchEngine::new(spec, game, stop));
        for engine in &mut engines {
            engine.start().map_err(|error| error.into_error(&engine.spec.name))?;
        }
        Ok(Self { game, engines, adjudicates, stop })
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

    /// Plays one game. Its `number` decides the colours: see [`FinishedGame::number`].
    pub fn play(&mut self, opening: &Opening, number: u64) -> Result<FinishedGame, ArenaError> {
        let mut opening = opening.clone();
        // An engine that was told to use a style must be spoken to in it.
        let asked = self.engines.iter().find_map(|engine| self.game.style_of(&engine.spec.options));
        opening.style = asked.unwrap_or(opening.style);
        let mut position = Position::after(self.game, &opening, None, 0)?;

        let opening_key = hash(position.text());
        let first_engine = Player::BOTH[(number % 2) as usize];
        let [one, other] = &mut self.engines;
        let engines = if first_engine == Player::First { [one, other] } else { [other, one] };
        let players = engines.each_ref().map(|engine| engine.spec.name.clone());
        let clocks = engines.each_ref().map(|engine| engine.spec.limits.clock);
        let adjudication = self.adjudicates.then(|| Adjudication::for_matches(self.game.conventions()));
        let mut referee = Referee::new(&mut position, engines, adjudication.unwrap_or_default(), self.stop);
        let ending = referee.run();
        let moves = referee.moves;
        let game_key = hash((opening_key, Vec::from_iter(moves.iter().filter(|mv| !mv.is_book).map(|mv| &mv.text))));

        let (result, fault) = match ending {
            Ok(result) => (result, None),
            Err((loser, ClientError::Fault(kind, cause))) => {
                let engine = usize::from(loser != first_engine);
                self.engines[engine].shut_down();
                let [name, opponent] = [loser, !loser].map(|player| &players[player.index()]);
                let (outcome, reason) = if kind == FaultKind::Time && !position.can_win(!loser) {
                    (Outcome::Draw, format!("drawn, as {name} is out of time and {opponent} cannot win: {cause}"))
                } else {
                    (for_player(loser, Outcome::Loss), format!("{name} forfeits, {}: {cause}", kind.name()))
                };
                let result = GameResult { outcome, lead: None, termination: kind.termination(), reason };
                (result, Some(Fault { engine, kind }))
            }
            Err((player, error)) => return Err(error.into_error(&players[player.index()])),
        };
        let mut tags = vec![("Event".into(), "Secateur match".into()), ("Round".into(), (number + 1).to_string())];
        let shared_clock = clocks[0].filter(|_| clocks[0] == clocks[1]);
        tags.extend(shared_clock.map(|clock| ("TimeControl".into(), clock.to_string())));
        let outcome = for_player(first_engine, result.outcome);
        let date = crate::records::today();
        let record = GameRecord { players, date, tags, moves, result: Some(result), ..position.record() };
        let (text, warnings) = (position.write(&record)?, self.warnings());
        Ok(FinishedGame { number, outcome, fault, opening_key, game_key, record, text, warnings })
    }

    fn warnings(&self) -> Vec<String> {
        let warn = |engine: &MatchEngine| {
            format!("{} cannot be told {}", engine.spec.name, engine.unknown_limits.join(" or "))
        };
        self.engines.iter().filter(|engine| !engine.unknown_limits.is_empty()).map(warn).collect()
    }
}
