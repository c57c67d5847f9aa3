//! The options: one table that both declares them and reads their values.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::algorithm::Algorithm;
use super::catalog::{GameId, choose};
use super::variant::Variant;
use crate::games::anagram::WordList;
use crate::model::Style;
use crate::model::notation::quote;
use crate::network::Network;
use crate::search::classic::Aids;
use crate::search::handicap::Handicap;

pub const DEFAULT_HASH: usize = 64;
const DEFAULT_OVERHEAD: u64 = 10;
const DEFAULT_ELO: u64 = 1500;

/// The values that a search reads. `Threads` and `Hash` live in what they size.
#[derive(Clone)]
pub struct Options {
    pub game: GameId,
    pub algorithm: Algorithm,
    pub aids: Aids,
    pub lines: usize,
    pub move_overhead: Duration,
    pub seed: u64,
    pub style: Style,
    pub shows_chances: bool,
    /// From `EvalFile`. It is used whenever its game is the one being played.
    pub network: Option<Arc<Network>>,
    /// None for the system's.
    pub word_list: Option<Arc<WordList>>,
    /// From `SyzygyPath`: a `Box<dyn Tablebase<G>>`, for the one game `G` that it serves.
    pub tablebase: Option<Arc<dyn Any + Send + Sync>>,
    pub limits_strength: bool,
    pub elo: u64,
}

impl Options {
    pub fn new(game: GameId) -> Self {
        Self {
            game,
            algorithm: Algorithm::Auto,
            aids: Aids::default(),
            lines: 1,
            move_overhead: Duration::from_millis(DEFAULT_OVERHEAD),
            seed: 1,
            style: Style::default(),
            shows_chances: false,
            network: None,
            word_list: None,
            tablebase: None,
            limits_strength: false,
            elo: DEFAULT_ELO,
        }
    }
}

/// A checked value, ready to apply.
pub enum Setting {
    Game(GameId),
    Variant(Option<Variant>),
    Seed(u64),
    Threads(usize),
    Hash(u64),
    ClearHash,
    EvalFile(Option<PathBuf>),
    WordList(Option<PathBuf>),
    SyzygyPath(String),
    /// One that needs nothing done but to store it.
    Plain(Box<dyn FnOnce(&mut Options)>),
}

fn plain(change: impl FnOnce(&mut Options) + 'static) -> Setting {
    Setting::Plain(Box::new(change))
}

type Reader = fn(&str) -> Result<Setting, String>;

pub enum Kind {
    Combo {
        default: &'static str,
        choices: Vec<&'static str>,
        read: Reader,
    },
    Spin {
        default: u64,
        min: u64,
        max: u64,
        set: Box<dyn Fn(u64) -> Setting>,
    },
    /// False by default.
    Check(fn(bool) -> Setting),
    /// Empty by default.
    Text(Reader),
    Button(fn() -> Setting),
}

/// Every option, for an engine that is playing `game`.
pub fn declarations(game: GameId) -> Vec<(&'static str, Kind)> {
    let spin = |default, min, max, set: fn(u64) -> Setting| Kind::Spin { default, min, max, set: Box::new(set) };
    let games = GameId::ALL.iter().map(|game| game.name()).collect();
    let algorithms = Algorithm::ALL.iter().map(|&(name, _)| name).collect();
    let read_algorithm = |name: &str| name.parse().map(|algorithm| plain(move |options| options.algorithm = algorithm));
    let set_overhead = |millis| plain(move |options| options.move_overhead = Duration::from_millis(millis));
    let variants = Variant::ALL.iter().map(|&(name, _)| name).collect();
    let read_variant = |name: &str| choose("variant", name, Variant::ALL).map(Setting::Variant);
    let set_elo = |elo| plain(move |options| options.elo = elo);
    let options = [
        ("Game", Kind::Combo { default: game.name(), choices: games, read: |name| name.parse().map(Setting::Game) }),
        ("Algorithm", Kind::Combo { default: "auto", choices: algorithms, read: read_algorithm }),
        ("Aids", Kind::Text(|list| list.parse().map(|aids| plain(move |options| options.aids = aids)))),
        ("Threads", spin(1, 1, 1024, |threads| Setting::Threads(threads as usize))),
        ("Hash", spin(DEFAULT_HASH as u64, 1, 1 << 20, Setting::Hash)),
        ("Clear Hash", Kind::Button(|| Setting::ClearHash)),
        ("MultiPV", spin(1, 1, 500, |lines| plain(move |options| options.lines = lines as usize))),
        ("Move Overhead", spin(DEFAULT_OVERHEAD, 0, 5000, set_overhead)),
        ("Seed", spin(1, 0, i32::MAX as u64, Setting::Seed)),
        ("EvalFile", Kind::Text(|path| Ok(Setting::EvalFile((!path.is_empty()).then(|| path.into()))))),
        ("WordList", Kind::Text(|path| Ok(Setting::WordList((!path.is_empty()).then(|| path.into()))))),
        ("SyzygyPath", Kind::Text(|folders| Ok(Setting::SyzygyPath(folders.into())))),
        // It tells a GUI that `go ponder` is understood. The engine has nothing to prepare.
        ("Ponder", Kind::Check(|_| plain(|_| ()))),
        ("UCI_Chess960", Kind::Check(|is_on| plain(move |options| options.style.chess960 = is_on))),
        ("UCI_ShowWDL", Kind::Check(|is_on| plain(move |options| options.shows_chances = is_on))),
        ("UCI_LimitStrength", Kind::Check(|is_on| plain(move |options| options.limits_strength = is_on))),
        ("UCI_Elo", spin(DEFAULT_ELO, Handicap::LOWEST_ELO, Handicap::HIGHEST_ELO, set_elo)),
        ("UCI_Variant", Kind::Combo { default: "chess", choices: variants, read: read_variant }),
    ];
    #[cfg(feature = "tune")]
    let options = options.into_iter().chain(crate::search::parameters::ALL.iter().map(|parameter| {
        let [default, min, max] = [parameter.default, parameter.min, parameter.max].map(|value| value as u64);
        let set = Box::new(move |value| plain(move |_| parameter.set(value as i32)));
        (parameter.name, Kind::Spin { default, min, max, set })
    }));
    Vec::from_iter(options)
}

/// Checks a value against the option's declaration. Also returns the option's proper name.
pub fn parse(name: &str, value: &str) -> Result<(&'static str, Setting), String> {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    let named = declarations(GameId::DEFAULT).into_iter().map(|(name, kind)| (name, (name, kind)));
    let (name, kind) = choose("option", &name, named)?;
    let setting = match kind {
        Kind::Combo { read, .. } => read(value)?,
        Kind::Text(read) => read(if value.eq_ignore_ascii_case("<empty>") { "" } else { value })?,
        Kind::Check(set) => set(choose(&format!("{name} value"), value, [("true", true), ("false", false)])?),
        Kind::Button(press) => press(),
        Kind::Spin { min, max, set, .. } => match value.parse() {
            Ok(number) if (min..=max).contains(&number) => set(number),
            _ => return Err(format!("{name} takes a whole number from {min} to {max}, not {}", quote(value))),
        },
    };
    Ok((name, setting))
}
