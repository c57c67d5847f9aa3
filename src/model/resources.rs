//! A game's own options and flags, and what they load for it.

use std::any::Any;
use std::error::Error;
use std::sync::Arc;

/// What an option has loaded, if it is set. Only its game knows the type.
pub type Loaded = Option<Arc<dyn Any + Send + Sync>>;

/// Replaces what was loaded by what a value names. An empty value clears it.
type Loader = fn(&str, &mut Loaded) -> Result<(), Box<dyn Error>>;

/// An option that names files to load. If it loads a `Box<dyn Tablebase<G>>`, the search finds and uses that.
pub struct GameOption {
    pub name: &'static str,
    pub load: Loader,
}

/// A flag that the game adds to the command line.
pub struct Flag {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// What its value is called in the help. A flag that takes none gives `true`.
    pub value: Option<&'static str>,
    pub help: &'static str,
    /// The engine option that the flag sets. A flag with no option is passed to the game's file reader.
    pub option: Option<&'static str>,
}

impl Flag {
    /// The games that have several sets of rules share this flag.
    pub const RULES: Self = Self {
        name: "rules",
        aliases: &[],
        value: Some("NAME"),
        help: "In Go, chinese or japanese; in gomoku, freestyle or standard [default: the first]",
        option: Some(super::Style::RULES_OPTION),
    };
}

/// All that the games' options have loaded. It stays when the game changes.
#[derive(Clone, Default)]
pub struct Resources(Vec<(&'static str, Loaded)>);

impl Resources {
    /// Holds one thing that no option has loaded.
    pub fn holding(loaded: Arc<dyn Any + Send + Sync>) -> Self {
        Self(vec![("", Some(loaded))])
    }

    pub fn load(&mut self, option: &GameOption, value: &str) -> Result<(), Box<dyn Error>> {
        let known = self.0.iter().position(|(name, _)| *name == option.name);
        let at = known.unwrap_or_else(|| {
            self.0.push((option.name, None));
            self.0.len() - 1
        });
        (option.load)(value, &mut self.0[at].1)
    }

    pub fn get<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        self.0.iter().find_map(|(_, loaded)| loaded.clone()?.downcast().ok())
    }
}
