//! The review as one HTML page that needs nothing else.
//!
//! The page knows no rules. `game.rs` hands it every board that it can show, and every move that can be tried.

mod frames;
mod game;

use serde_json::json;

use super::ReviewedMove;
use crate::engine::GameId;
use crate::model::NotationError;
use crate::records::GameRecord;

/// Within these limits a page stays below about 100 MB, which a browser still opens in a few seconds.
pub const MOST_GAMES: usize = 500;
pub const MOST_MOVES: usize = 50_000;

const TEMPLATE: &str = include_str!("assets/page.html");
const STYLES: [&str; 2] = [include_str!("assets/page.css"), include_str!("assets/board.css")];
const PIECES: &str = include_str!("assets/pieces.svg");
/// Each module comes after those that it imports.
const MODULES: [&str; 7] = [
    include_str!("assets/dom.js"),
    include_str!("assets/data.js"),
    include_str!("assets/board.js"),
    include_str!("assets/graph.js"),
    include_str!("assets/sheet.js"),
    include_str!("assets/coach.js"),
    include_str!("assets/main.js"),
];

pub struct Page {
    game: GameId,
    /// The seed that the review dealt its start positions from.
    seed: u64,
    /// The entries of the list of games.
    titles: Vec<String>,
    /// Each game has an element of its own, so that only the one on show need be parsed.
    elements: String,
}

impl Page {
    pub fn new(game: GameId, seed: u64) -> Self {
        Self { game, seed, titles: Vec::new(), elements: String::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.titles.is_empty()
    }

    /// Adds the game that has this `number` in its file.
    pub fn add(&mut self, number: usize, record: &GameRecord, moves: &[ReviewedMove]) -> Result<(), NotationError> {
        let data = game::describe(self.game, self.seed, record, moves)?;
        self.elements += &data_element(&format!("game-{}", self.titles.len()), &data);
        self.titles.push(format!("{number}. {}", game::title(record, self.game.conventions().sides)));
        Ok(())
    }

    pub fn html(&self) -> String {
        // The modules share one scope on the page, so they need not import from each other there.
        let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
        let script = lines.collect::<Vec<_>>().join("\n");
        // The users' text goes in last, so that none of it can be taken for a placeholder.
        TEMPLATE
            .replacen("<!-- style -->", &format!("<style>\n{}</style>", STYLES.concat()), 1)
            .replacen("<!-- pieces -->", PIECES, 1)
            .replacen("<!-- script -->", &format!("<script type=\"module\">\n{script}\n</script>"), 1)
            .replacen("<!-- data -->", &(data_element("titles", &json!(self.titles)) + &self.elements), 1)
    }
}

/// With every `<` escaped, no name or comment can end the element.
fn data_element(id: &str, data: &serde_json::Value) -> String {
    format!("<script type=\"application/json\" id=\"{id}\">{}</script>\n", data.to_string().replace('<', "\\u003c"))
}
