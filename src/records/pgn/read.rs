//! From tokens to games: their tags and their main lines, still in the file's spelling.

use std::iter::Peekable;

use super::tokens::{self, Token};
use crate::records::suite::{content, is_comment};

/// Lines that may stand above the first tag, such as a title.
const MOST_TITLES: usize = 5;
const MOST_TAGS: usize = 1000;

/// Words that annotate a move, besides those that have no letter or digit.
const MARKS: [&str; 6] = ["e.p.", "ep", "N", "TN", "D", "½-½"];

#[derive(Debug, Default)]
pub struct TextGame<'a> {
    /// Where it begins.
    pub line: usize,
    tags: Vec<(&'a str, &'a str)>,
    /// Each with its line.
    pub moves: Vec<(usize, &'a str)>,
    /// The first, with its line.
    pub fault: Option<(usize, &'static str)>,
}

impl<'a> TextGame<'a> {
    pub fn tag(&self, wanted: &str) -> Option<&'a str> {
        self.tags.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, value)| value.trim())
    }

    fn spoil(&mut self, line: usize, cause: &'static str) {
        self.fault.get_or_insert((line, cause));
    }
}

fn is_tag(line: &str) -> bool {
    tokens::tag(line).is_ok()
}

pub fn is_pgn(text: &str) -> bool {
    let opens = |(_, line): (usize, &str)| line.starts_with(['[', '{']) || line.starts_with("1.");
    content(text).next().is_some_and(opens) || content(text).take(MOST_TITLES + 1).any(|(_, line)| is_tag(line))
}

/// Each token with its line.
fn located(text: &str) -> impl Iterator<Item = (usize, Token<'_>)> {
    let (mut rest, mut line) = (text, 1);
    let mut advance = move |rest: &mut &'_ str, length: usize| {
        let before = line;
        line += rest[..length].bytes().filter(|&byte| byte == b'\n').count();
        *rest = &rest[length..];
        before
    };
    let is_no_title = |(_, line): &(usize, &str)| line.contains(['[', '{']) || line.starts_with("1.");
    let below_titles = content(text).take(MOST_TITLES + 1).find(is_no_title).filter(|(_, line)| is_tag(line));
    let first = below_titles.map_or(1, |(number, _)| number);
    advance(&mut rest, text.split_inclusive('\n').take(first - 1).map(str::len).sum());
    std::iter::from_fn(move || {
        let space = rest.len() - rest.trim_start().len();
        advance(&mut rest, space);
        let starts_line = text[..text.len() - rest.len()]
            .trim_end_matches([' ', '\t'])
            .chars()
            .next_back()
            .is_none_or(|last| last == '\n');
        let (length, token) = if starts_line && is_comment(rest) {
            (rest.find('\n').unwrap_or(rest.len()), Token::Aside)
        } else {
            tokens::token(rest).ok().map(|(after, token)| (rest.len() - after.len(), token))?
        };
        Some((advance(&mut rest, length), token))
    })
}

/// The games of a text. `is_result` knows the words that end one.
pub fn games(text: &str, is_result: fn(&str) -> bool) -> impl Iterator<Item = TextGame<'_>> {
    let mut tokens = located(text).filter(|&(_, token)| token != Token::Aside).peekable();
    std::iter::from_fn(move || {
        let mut game = TextGame { line: tokens.peek()?.0, ..TextGame::default() };
        read_tags(&mut game, &mut tokens);
        read_moves(&mut game, &mut tokens, is_result);
        Some(game)
    })
}

/// A name that comes again opens the next game, after one with no moves and no result.
fn read_tags<'a>(game: &mut TextGame<'a>, tokens: &mut Peekable<impl Iterator<Item = (usize, Token<'a>)>>) {
    while let Some(&(line, token)) = tokens.peek() {
        match token {
            Token::Tag(name, _) if game.tag(name).is_some() && opens_game(name, game) => return,
            Token::Tag(name, value) if game.tags.len() < MOST_TAGS => game.tags.push((name, value)),
            Token::Tag(..) => game.spoil(line, "a game has more than 1000 tags"),
            Token::BadTag => game.spoil(line, "a tag is not of the form [Name \"value\"]"),
            _ => return,
        }
        tokens.next();
    }
}

/// Other tags, such as `Annotator`, are sometimes repeated within one game.
fn opens_game(name: &str, game: &TextGame) -> bool {
    name.eq_ignore_ascii_case("FEN") || game.tags.first().is_some_and(|(first, _)| first.eq_ignore_ascii_case(name))
}

fn read_moves<'a>(
    game: &mut TextGame<'a>,
    tokens: &mut Peekable<impl Iterator<Item = (usize, Token<'a>)>>,
    is_result: fn(&str) -> bool,
) {
    // How deep in variations the reader is, and the line where the outermost opened.
    let (mut depth, mut opened) = (0_usize, 0);
    while let Some(&(line, token)) = tokens.peek() {
        let starts_line = game.moves.last().is_some_and(|&(last, _)| last < line);
        match token {
            Token::Tag(..) | Token::BadTag => break,
            Token::Number("1", false) if depth == 0 && starts_line && game.moves.len() > 1 => break,
            Token::Open if depth == 0 => (depth, opened) = (1, line),
            Token::Open => depth += 1,
            Token::Close if depth > 0 => depth -= 1,
            Token::Close => game.spoil(line, "a variation is closed that was never opened"),
            Token::Fault(cause) => game.spoil(line, cause),
            Token::Word(word) if depth == 0 && is_result(word) => {
                tokens.next();
                return;
            }
            Token::Word(word) if depth == 0 => game.moves.extend(bare_move(word).map(|word| (line, word))),
            Token::Word(_) | Token::Number(..) | Token::Aside => {}
        }
        tokens.next();
    }
    if depth > 0 {
        game.spoil(opened, "a variation is never closed");
    }
}

/// The move in a word, without its marks. Null moves have no letter, and stay as they are.
fn bare_move(word: &str) -> Option<&str> {
    let word = word.trim_start_matches(['.', '…']);
    if ["--", "0000", "@@@@", "<>"].contains(&word) {
        return Some(word);
    }
    let bare = word.trim_end_matches(|letter: char| !letter.is_ascii_alphanumeric() && !".)".contains(letter));
    let is_number = bare.bytes().all(|byte| byte.is_ascii_digit());
    (!is_number && !MARKS.contains(&word) && bare.contains(|letter: char| letter.is_ascii_alphanumeric()))
        .then_some(bare)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each game as its line and its moves, or its fault.
    fn read(text: &str) -> Vec<String> {
        let describe = |game: TextGame| match game.fault {
            Some((line, cause)) => format!("{line}: {cause}"),
            None => game.moves.iter().fold(format!("{}:", game.line), |text, (_, word)| text + " " + word),
        };
        games(text, |word| ["*", "1-0"].contains(&word)).map(describe).collect()
    }

    #[test]
    fn only_the_main_line_is_kept() {
        let text = "My games\n[A \"x\"] [B \"y\"] 1.e4$1 {a (\n[b] } 1. ... e5!? (1... c5 (1... e6 *) 2. Nf3) 2 Nf3 +- ; c }\n%x\n-- ±\n3. e8(Q)+ 1-0 {end}";
        assert_eq!(read(text), ["2: e4 e5 Nf3 -- e8(Q)"]);
    }

    #[test]
    fn games_need_no_result_and_no_moves() {
        assert_eq!(
            read("1. e4 e5\n1. d4 d5\n[A \"1\"]\n[A \"2\"]\n*\n1. c4"),
            ["1: e4 e5", "2: d4 d5", "3:", "4:", "6: c4"]
        );
    }

    #[test]
    fn a_fault_spoils_its_own_game_only() {
        for (spoiled, cause) in [
            ("{ e5", "3: a comment is never closed"),
            ("( e5", "3: a variation is never closed"),
            (") e5", "3: a variation is closed that was never opened"),
            ("} e5", "3: a comment is closed that was never opened"),
        ] {
            assert_eq!(read(&format!("[A \"1\"]\n1. e4\n{spoiled} *\n\n[A \"2\"]\n1. d4 {{x}} *")), [cause, "5: d4"]);
        }
        assert!(matches!(&read("[A \"1\"]\n[B 2]\n[C \"3\"]\n1. e4 *")[..], [only] if only.starts_with("2: a tag")));
    }

    #[test]
    fn a_tags_value_may_hold_quotes_and_brackets() {
        for value in [r#"the "Hawk" [2]"#, r#"a\"] b"#, r"c:\"] {
            let text = format!("[White \"{value}\"]\n*");
            assert_eq!(games(&text, |word| word == "*").next().unwrap().tag("white"), Some(value));
        }
    }
}
