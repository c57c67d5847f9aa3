//! A program of one's own.

use std::process::ExitCode;

use super::adapter::Outside;
use super::check::check_name;
use super::learned::{self, Learned};
use super::rules::{Features, Rules};
use crate::built_in;
use crate::cli::{self, Program};

/// Runs the engine and its whole command line for one game. Return its result from `main`.
pub fn main<G: Rules>() -> ExitCode {
    Registry::new().with::<G>().main()
}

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
    /// The first reason why it cannot run.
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

    /// Reads the process's arguments and does as they say: with none, it speaks the protocol on stdin
    /// and stdout. Return its result from `main`.
    pub fn main(self) -> ExitCode {
        match self.fault.or_else(|| self.program.names().next().is_none().then(|| "no game is registered".into())) {
            Some(cause) => cli::fail(cause),
            None => cli::main(Box::leak(Box::new(self.program))),
        }
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}
