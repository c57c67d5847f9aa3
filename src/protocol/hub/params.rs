//! The engine's options as Hub parameters.

use crate::engine::settings::{self, Kind};
use crate::engine::{BackgroundEngine, GameId};
use crate::model::notation::choose;
use crate::protocol::dispatcher::{Fallible, Output};

/// Each Hub parameter is paired with the option that it sets. Some clients cannot send a name with a space in it.
const PARAMS: [(&str, &str); 9] = [
    ("algorithm", "Algorithm"),
    ("ponder", "Ponder"),
    ("threads", "Threads"),
    ("hash", "Hash"),
    ("move-overhead", "Move Overhead"),
    ("seed", "Seed"),
    ("eval-file", "EvalFile"),
    ("limit-strength", "UCI_LimitStrength"),
    ("elo", "UCI_Elo"),
];

/// This is Hub's name for the international rules.
const VARIANT: &str = "normal";

pub fn declare(game: GameId, output: &mut Output) {
    output.line(format!("param name=variant value={VARIANT} type=enum values=\"{VARIANT}\""));
    for (option, kind) in settings::declarations(game) {
        let Some((name, _)) = PARAMS.into_iter().find(|&(_, known)| known == option) else { continue };
        let details = match kind {
            Kind::Combo { default, choices, .. } => format!("{default} type=enum values=\"{}\"", choices.join(" ")),
            Kind::Spin { default, min, max, .. } => format!("{default} type=int min={min} max={max}"),
            Kind::Check { default, .. } => format!("{default} type=bool"),
            Kind::Button(_) => "false type=bool".into(),
            Kind::Text(_) => "\"\" type=string".into(),
        };
        output.line(format!("param name={name} value={details}"));
    }
}

/// Clients send other engines' parameters too, so an unknown one is no error.
pub fn set(name: &str, value: &str, engine: &mut BackgroundEngine) -> Fallible {
    if name.eq_ignore_ascii_case("variant") {
        choose("variant", value, [(VARIANT, ())])?;
    } else if let Some((_, option)) = PARAMS.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        engine.set_option(option, value)?;
    }
    Ok(())
}
