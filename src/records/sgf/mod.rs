//! SGF (FF[4]) and GGF: records made of `NAME[value]` properties.

mod charset;
mod ggf;
mod read;
mod tokens;
mod write;

pub use charset::game_start;
pub(super) use ggf::write_ggf;
pub use ggf::{ggf_games, ggf_move, ggf_time};
pub use read::Games;
pub use tokens::DAMAGED;
pub(super) use write::write_sgf;
pub use write::{APPLICATION, escape};

use super::{GameRecord, Property};

/// These properties hold the first and the second player's moves.
pub const COLOURS: [&str; 2] = ["B", "W"];
/// SGF's move annotations are listed in the order of their NAGs in PGN.
const MARKS: [(&str, &str); 6] = [("TE", "1"), ("BM", "1"), ("TE", "2"), ("BM", "2"), ("IT", ""), ("DO", "")];

/// Whether a file's games begin at this line.
pub fn opens(line: &str) -> bool {
    line.split('(').skip(1).any(tokens::opens_node) || line == "("
}

/// Removes the backslashes that escape characters in an SGF value.
pub fn unescape(value: &str) -> String {
    let mut letters = value.chars();
    std::iter::from_fn(|| letters.next().and_then(|letter| if letter == '\\' { letters.next() } else { Some(letter) }))
        .collect()
}

fn property(name: &str, value: impl ToString) -> Property {
    (name.into(), value.to_string())
}

/// Returns the header properties that SGF and GGF share, with the `renamed` tags under their new names.
fn header(record: &GameRecord, renamed: &[(&str, &str)]) -> Vec<Property> {
    let mut tags: Vec<_> = renamed.iter().filter_map(|&(old, new)| Some(property(new, record.tag(old)?))).collect();
    tags.extend(record.date.iter().map(|date| property("DT", date)));
    tags.extend([property("PB", &record.players[0]), property("PW", &record.players[1])]);
    tags
}
