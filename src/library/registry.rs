//! The list of games of a user's own program. `cli` adds the method that runs it.

use super::adapter::Outside;
use super::check::check_name;
use super::learned::{self, Learned};
use super::rules::{Features, Rules};
use crate::built_in;
use crate::program::Program;

/// The games of a program. It links no others, and the first is its default.
///
/// ```no_run
/// // The `secateur` binary itself.
/// fn main() -> std::process::ExitCode {
///     secateur::Registry::built_in().main()
/// }
/// ```
#[must_use]
pub struct Registry {
    program: Program,
    /// The first mistake in registering a game. It is reported when the program runs.
    fault: Option<String>,
}

impl Registry {
    /// With no game yet.
    pub fn new() -> Self {
        Self { program: Program::new(), fault: None }
    }

    /// With all of Secateur's games, and their dialects.
    pub fn built_in() -> Self {
        Self { program: built_in::program(), fault: None }
    }

    /// Adds a game.
    pub fn with<G: Rules>(self) -> Self {
        Self { fault: self.fault_with::<G>(), program: self.program.game::<Outside<G>>() }
    }

    /// Adds a game whose evaluation can be learned.
    pub fn with_features<G: Features>(self) -> Self {
        let fault = self.fault_with::<G>().or_else(|| learned::embedded::<G>()?.err());
        Self { fault, program: self.program.learned_game::<Learned<G>>() }
    }

    fn fault_with<G: Rules>(&self) -> Option<String> {
        let clash =
            self.program.names().find(|&name| name == G::NAME).map(|name| format!("two games are named {name}"));
        self.fault.clone().or(clash).or(check_name::<G>().err())
    }

    pub(crate) fn into_program(self) -> Result<Program, String> {
        let is_empty = self.program.names().next().is_none();
        self.fault.or_else(|| is_empty.then(|| "no game is registered".into())).map_or(Ok(self.program), Err)
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}
