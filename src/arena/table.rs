//! Two engines that stay seated from game to game.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::atomic::AtomicBool;

use super::ArenaError;
use super::fault::{ClientError, Fault, FaultKind};
use super::referee::Referee;
use super::seat::Seat;
use super::spec::EngineSpec;
use crate::engine::{GameId, Opening, Position};
use crate::model::{Outcome, Player, for_player};
use crate::records::{GameRecord, GameResult};

pub struct Finished {
    /// From 0. Games 2n and 2n + 1 share opening n, and in the even one the first engine is the first player.
    pub number: u64,
    /// For the first engine.
    pub outcome: Outcome,
    pub fault: Option<Fault>,
    /// A hash of the position that the opening led to, and one of that and the moves that the engines chose.
    pub opening_key: u64,
    pub game_key: u64,
    pub record: GameRecord,
    /// The record in its game's format.
    pub text: String,
    /// What the user should know of how the engines were run. Every game repeats them.
    pub warnings: Vec<String>,
}

impl Finished {
    /// The first engine's points, doubled: a pair's sum is its place in the pentanomial.
    pub fn half_points(&self) -> usize {
        self.outcome.choose([0, 1, 2])
    }
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// It stays on the thread that made it. Dropping it ends both engines.
pub struct Table<'a> {
    game: GameId,
    seats: [Seat<'a>; 2],
    adjudicates: bool,
    stop: &'a AtomicBool,
}

impl<'a> Table<'a> {
    /// Starts both engines. Once `stop` is raised, every call soon fails with [`ArenaError::Interrupted`].
    pub fn new(
        game: GameId,
        engines: &[EngineSpec; 2],
        adjudicates: bool,
        stop: &'a AtomicBool,
    ) -> Result<Self, ArenaError> {
        let mut seats = engines.clone().map(|spec| Seat::new(spec, game, stop));
        for seat in &mut seats {
            seat.start().map_err(|trouble| trouble.into_error(&seat.spec.name))?;
        }
        Ok(Self { game, seats, adjudicates, stop })
    }

    /// Sets an option of engine 0 or 1, between games.
    #[cfg(any(test, feature = "tune"))]
    pub fn set_option(&mut self, engine: usize, name: &str, value: &str) -> Result<(), ArenaError> {
        let seat = &mut self.seats[engine];
        seat.set_option(name, value).map_err(|trouble| trouble.into_error(&seat.spec.name))
    }

    /// Plays `opening` with both colours, as the games of pair `index`.
    #[cfg(any(test, feature = "tune"))]
    pub fn play_pair(&mut self, opening: &Opening, index: u64) -> Result<[Finished; 2], ArenaError> {
        Ok([self.play(opening, 2 * index)?, self.play(opening, 2 * index + 1)?])
    }

    /// Plays one game. Its `number` decides the colours: see [`Finished::number`].
    pub fn play(&mut self, opening: &Opening, number: u64) -> Result<Finished, ArenaError> {
        let mut opening = opening.clone();
        // An engine that was told to use a style must be spoken to in it.
        let asked = self.seats.iter().find_map(|seat| self.game.style_of(&seat.spec.options));
        opening.style = asked.unwrap_or(opening.style);
        let mut board = Position::after(self.game, &opening, None, 0)?;

        let opening_key = hash(board.text());
        let first_engine = Player::BOTH[(number % 2) as usize];
        let [one, other] = &mut self.seats;
        let seats = if first_engine == Player::First { [one, other] } else { [other, one] };
        let players = seats.each_ref().map(|seat| seat.spec.name.clone());
        let clocks = seats.each_ref().map(|seat| seat.spec.limits.clock);
        let mut referee = Referee::new(&mut board, seats, self.adjudicates, self.stop);
        let ending = referee.run();
        let moves = referee.moves;
        let game_key = hash((opening_key, Vec::from_iter(moves.iter().filter(|mv| !mv.is_book).map(|mv| &mv.text))));

        let (result, fault) = match ending {
            Ok(result) => (result, None),
            Err((loser, ClientError::Fault(kind, cause))) => {
                let engine = usize::from(loser != first_engine);
                self.seats[engine].dismiss();
                let [name, opponent] = [loser, !loser].map(|player| &players[player.index()]);
                let (outcome, reason) = if kind == FaultKind::Time && !board.can_win(!loser) {
                    (Outcome::Draw, format!("drawn, as {name} is out of time and {opponent} cannot win: {cause}"))
                } else {
                    (for_player(loser, Outcome::Loss), format!("{name} forfeits, {}: {cause}", kind.name()))
                };
                (
                    GameResult { outcome, lead: None, termination: kind.termination(), reason },
                    Some(Fault { engine, kind }),
                )
            }
            Err((player, trouble)) => return Err(trouble.into_error(&players[player.index()])),
        };
        let mut tags = vec![("Event".into(), "Secateur match".into()), ("Round".into(), (number + 1).to_string())];
        tags.extend(
            clocks[0].filter(|_| clocks[0] == clocks[1]).map(|clock| ("TimeControl".into(), clock.to_string())),
        );
        let outcome = for_player(first_engine, result.outcome);
        let date = Some(jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now()).date());
        let (start, style) = (board.start(), board.style());
        let record =
            GameRecord { players, date, tags, start, style, moves, result: Some(result), ..GameRecord::default() };
        Ok(Finished {
            number,
            outcome,
            fault,
            opening_key,
            game_key,
            text: board.write(&record)?,
            record,
            warnings: self.warnings(),
        })
    }

    fn warnings(&self) -> Vec<String> {
        let warn = |seat: &Seat| format!("{} cannot be told {}", seat.spec.name, seat.unknown_limits.join(" or "));
        self.seats.iter().filter(|seat| !seat.unknown_limits.is_empty()).map(warn).collect()
    }
}
