//! PGN games, such as opening books. Each stands for the position at its end.

use super::epd;
use super::notation::CHESS960;
use crate::model::{Game, Notation, Style};
use crate::records::suite::lines::tag;
use crate::records::suite::{Case, Entry, content, is_comment, numbered};

const RESULTS: [&str; 4] = ["1-0", "0-1", "1/2-1/2", "*"];

pub fn is_pgn(text: &str) -> bool {
    content(text).next().is_some_and(|(_, line)| line.starts_with('[') || line.starts_with("1."))
}

#[derive(Default)]
struct PgnGame {
    line: usize,
    case: Case,
    /// The main line, without its comments and variations.
    movetext: String,
}

impl PgnGame {
    fn has_ended(&self) -> bool {
        self.movetext.split_whitespace().next_back().is_some_and(|word| RESULTS.contains(&word))
    }

    fn into_case(mut self, style: Style) -> Result<Case, String> {
        let style = self.case.style.unwrap_or(style);
        let (mut position, style) = epd::set_up(&mut self.case, style)?;
        for word in self.movetext.replace("e.p.", "").split(|c: char| c.is_whitespace() || c == '.') {
            if !(word.bytes().all(|byte| byte.is_ascii_digit()) || word.starts_with('$') || RESULTS.contains(&word)) {
                let mv = position.parse_san(word).map_err(|error| error.to_string())?;
                self.case.moves.extend([&position.move_text(mv, style), " "]);
                position.play(mv);
            }
        }
        Ok(self.case)
    }
}

pub fn read(text: &str, style: Style) -> Vec<Entry> {
    let mut games: Vec<PgnGame> = Vec::new();
    let (mut is_in_comment, mut variations) = (false, 0_usize);
    for (number, line) in numbered(text).map(|(number, line)| (number, line.trim())) {
        if line.is_empty() || !is_in_comment && is_comment(line) {
            continue;
        }
        let is_tag = line.starts_with('[') && !is_in_comment;
        if games.last().is_none_or(|last| if is_tag { !last.movetext.is_empty() } else { last.has_ended() }) {
            games.push(PgnGame { line: number, ..PgnGame::default() });
            variations = 0;
        }
        let Some(PgnGame { case, movetext, .. }) = games.last_mut() else { continue };
        if is_tag {
            case.start = tag(line, "FEN").map(String::from).or(case.start.take());
            case.style =
                tag(line, "Variant").filter(|variant| variant.contains("960")).map(|_| CHESS960).or(case.style);
            continue;
        }
        for letter in line.chars() {
            match letter {
                '{' | '}' => is_in_comment = letter == '{',
                _ if is_in_comment => {}
                ';' => break,
                '(' => variations += 1,
                ')' => variations = variations.saturating_sub(1),
                _ if variations == 0 => {
                    movetext.push(letter);
                    continue;
                }
                _ => {}
            }
            movetext.push(' ');
        }
        movetext.push(' ');
    }
    games.into_iter().map(|game| (game.line, game.into_case(style))).collect()
}
