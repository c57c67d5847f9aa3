//! From tokens to games, still in the file's spelling.

use super::marks;
use super::tokens::{self, MoveNumber, Token, Tokens};
use crate::records::input::Input;
use crate::records::replay::{self, Draft, ReadError};
use crate::records::{GameRecord, RecordedMove, Syntax, append, one_line};

const MAX_TAGS: usize = 1000;
/// In chess this is the result of a double forfeit, and also a way to write castling.
const DOUBLE_FORFEIT: &str = "0-0";
/// Room for this many moves is reserved at once, because a recorded move is large and growing the list is slow.
const USUAL_PLIES: usize = 200;

/// How one game uses the syntax.
#[derive(Clone, Copy)]
pub struct PgnRules {
    pub syntax: Syntax,
    /// The tags that name the players.
    pub sides: [&'static str; 2],
    /// Whether a word ends a game.
    pub is_result: fn(&str) -> bool,
    /// The word that strict readers expect for such a result.
    pub terminator: fn(&str) -> &str,
}

/// Whether a file's games begin at this line, which has some `titles` above it.
pub fn opens(line: &str, titles: usize) -> bool {
    titles == 0 && (line.starts_with(['[', '{']) || line.trim_start_matches('0').starts_with("1."))
        || tokens::tag(line).is_ok()
}

/// A comment keeps its words and its line breaks. A closing brace could not be written back.
fn tidy(comment: &str) -> String {
    let line = |line| one_line(line).replace('}', ")").split_whitespace().collect::<Vec<_>>().join(" ");
    comment.lines().map(line).collect::<Vec<_>>().join("\n").trim().into()
}

/// The main line or a variation, while it is read.
#[derive(Default)]
struct Branch {
    moves: Vec<RecordedMove>,
    /// What has been read for the next move: a comment, marks or variations.
    next: RecordedMove,
    /// The ply of the next move, going by the move numbers so far. See [`MoveNumber::ply`].
    ply: Option<usize>,
    /// The line of a comment that seems to have swallowed some moves. The next number will tell.
    suspect_comment: Option<usize>,
}

impl Branch {
    fn comment(&mut self, text: &str) {
        match self.moves.last_mut() {
            Some(last) if last.variations.is_empty() => append(&mut last.comment, " ", text),
            _ => append(&mut self.next.preface, " ", text),
        }
    }

    fn last(&mut self) -> &mut RecordedMove {
        self.moves.last_mut().unwrap_or(&mut self.next)
    }

    /// Returns the moves, and a comment if there is no move for it to go with.
    fn close(mut self) -> (Vec<RecordedMove>, Option<String>) {
        if let Some(last) = self.moves.last_mut() {
            self.next.preface.take().inspect(|text| append(&mut last.comment, " ", text));
        }
        (self.moves, self.next.preface)
    }
}

/// A game while it is read.
struct GameBuilder {
    rules: PgnRules,
    draft: Draft,
    branch: Branch,
    /// The lines that `branch` lies within, and where the outermost variation opened.
    outer: Vec<Branch>,
    opened: usize,
    has_movetext: bool,
    follows_number: bool,
    /// A number stood just before the last word.
    is_word_numbered: bool,
    moves: usize,
    bytes: usize,
}

impl GameBuilder {
    fn new(rules: PgnRules, line: usize, comment: Option<String>) -> Self {
        let next = RecordedMove { preface: comment, ..RecordedMove::default() };
        let branch = Branch { next, moves: Vec::with_capacity(USUAL_PLIES), ..Branch::default() };
        let draft = Draft { line, lines: Vec::with_capacity(USUAL_PLIES), ..Draft::default() };
        let (outer, opened, has_movetext, follows_number, is_word_numbered, moves, bytes) = Default::default();
        Self { rules, draft, branch, outer, opened, has_movetext, follows_number, is_word_numbered, moves, bytes }
    }

    /// Whether `token` begins the next game. After a game with no moves and no result, the only sign is a repeat of its
    /// first tag or of `FEN`. Other tags, such as `Annotator`, are sometimes repeated within one game.
    fn is_followed_by(&self, line: usize, token: &Token) -> bool {
        let (record, lines) = (&self.draft.record, &self.draft.lines);
        match token {
            Token::Tag(..) | Token::BadTag if self.has_movetext => true,
            Token::Tag(name, _) if name.eq_ignore_ascii_case("FEN") => record.tag(name).is_some(),
            Token::Tag(name, _) => record.tags.first().is_some_and(|(first, _)| first.eq_ignore_ascii_case(name)),
            Token::Number(MoveNumber { value: 1, dots: 1 }) => {
                self.outer.is_empty() && matches!(lines[..], [_, .., last] if last < line)
            }
            _ => false,
        }
    }

    fn take(&mut self, line: usize, token: Token) -> Result<(), &'static str> {
        self.has_movetext |=
            matches!(token, Token::Number(_) | Token::Word(_) | Token::Setup(_) | Token::Open | Token::Close);
        let follows_number = std::mem::replace(&mut self.follows_number, matches!(token, Token::Number(_)));
        self.bytes += match &token {
            Token::Tag(name, value) => name.len() + value.len(),
            Token::Word(text) | Token::Setup(text) | Token::Comment(text) | Token::Bracketed(text) => text.len() + 1,
            _ => 1,
        };
        match token {
            _ if self.bytes > replay::MOST_BYTES => return Err(replay::TOO_LARGE),
            Token::Tag(..) if self.draft.record.tags.len() == MAX_TAGS => {
                return Err("a game has more than 1000 tags");
            }
            Token::Tag(name, value) if name.eq_ignore_ascii_case("FEN") => {
                self.draft.record.tags.push(("FEN".into(), one_line(&value)))
            }
            Token::Tag(name, value) => self.draft.record.tags.push((name, one_line(&value))),
            Token::BadTag => return Err(tokens::BAD_TAG),
            Token::ReadError(cause) => return Err(cause),
            Token::Number(_) if follows_number && self.outer.is_empty() => {
                return Err("a number stands where a move should");
            }
            Token::Number(number) => {
                let is_in_step = self.branch.ply.is_none_or(|ply| ply / 2 == number.value);
                if self.branch.suspect_comment.take().is_some() && !is_in_step {
                    return Err(tokens::RUNS_ON);
                }
                self.branch.ply = Some(number.ply());
            }
            Token::Setup(command) => {
                self.branch.ply = None;
                self.add_move(line, command)?;
            }
            Token::Bracketed(text) => match text.split_once(' ').and_then(|(name, value)| {
                tokens::tag(&format!("[{name} \"{} \"]", value.trim())).ok().map(|(_, tag)| tag)
            }) {
                Some(Token::Tag(name, value)) if !self.has_movetext => {
                    self.take(line, Token::Tag(name, value.trim().into()))?
                }
                _ => self.branch.comment(&tidy(&format!("[{text}]"))),
            },
            Token::Word(mut word) => {
                self.is_word_numbered = follows_number;
                let cross = self.closing_cross(&word).map(|at| word.split_off(at));
                self.word(line, word)?;
                cross.inspect(|cross| self.branch.comment(cross));
            }
            Token::Nag(number) => self.branch.last().marks.push(number),
            Token::Comment(text) | Token::Unclosed(text) => self.branch.comment(&tidy(&text)),
            Token::Open => {
                self.opened = if self.outer.is_empty() { line } else { self.opened };
                let mut outer = std::mem::take(&mut self.branch);
                // A comment between two variations leads into the second.
                self.branch.next.preface = outer.next.preface.take_if(|_| !outer.moves.is_empty());
                self.outer.push(outer);
                if self.outer.len() > replay::DEEPEST {
                    return Err(replay::TOO_DEEP);
                }
            }
            Token::Close if self.branch.suspect_comment.is_some() => return Err(tokens::RUNS_ON),
            Token::Close => {
                let outer = self.outer.pop().ok_or("a variation is closed that was never opened")?;
                match std::mem::replace(&mut self.branch, outer).close() {
                    (_, Some(comment)) => self.branch.comment(&comment),
                    (moves, None) => self.branch.last().variations.extend((!moves.is_empty()).then_some(moves)),
                }
            }
        }
        Ok(())
    }

    /// Where the cross that ends a won game of draughts begins in `word`.
    fn closing_cross(&self, word: &str) -> Option<usize> {
        let mv =
            word.trim_end_matches('.').strip_suffix(tokens::CROSSES).filter(|_| self.rules.syntax == Syntax::Pdn)?;
        (!mv.ends_with(char::is_alphabetic)).then_some(mv.len())
    }

    fn word(&mut self, line: usize, word: String) -> Result<(), &'static str> {
        let marks::Word { mv, marks, remark } = marks::split(&word);
        // A variation is written back unchecked, so what is clearly no move becomes a comment.
        let is_prose = |mv: &&str| !self.outer.is_empty() && (!marks::is_safe(mv) || (self.rules.is_result)(mv));
        let remark = mv.filter(is_prose).or(remark).map(tidy);
        if let Some(text) = mv.filter(|mv| !is_prose(mv)) {
            let text = if text == word { word } else { text.into() };
            self.add_move(line, text)?;
        }
        self.branch.last().marks.extend(marks.into_iter().flatten());
        remark.inspect(|remark| self.branch.comment(remark));
        Ok(())
    }

    fn add_move(&mut self, line: usize, text: String) -> Result<(), &'static str> {
        self.branch.moves.push(RecordedMove { text, is_verbatim: true, ..std::mem::take(&mut self.branch.next) });
        self.branch.ply = self.branch.ply.map(|ply| ply + 1);
        self.draft.lines.extend(self.outer.is_empty().then_some(line));
        self.moves += 1;
        match (self.branch.moves.len(), self.moves) {
            (length, _) if length > replay::LONGEST_LINE => Err(replay::TOO_LONG),
            (_, moves) if moves > replay::MOST_MOVES => Err(replay::TOO_MANY),
            _ => Ok(()),
        }
    }

    /// A `{` within a comment is legal, so the comment is suspect only if its moves go on from those of the game.
    fn check_comment(&mut self, line: usize, comment: &str) {
        if tokens::runs_on(comment).zip(self.branch.ply).is_some_and(|(number, ply)| number.ply() >= ply) {
            self.branch.suspect_comment.get_or_insert(line);
        }
    }

    /// A game's last word `0-0` is its result if the `Result` tag says so, or if White's castling would have had a number.
    fn take_back_double_forfeit(&mut self) {
        let record = &mut self.draft.record;
        let is_result = match record.tag("Result") {
            Some(result) => result == DOUBLE_FORFEIT,
            None => self.branch.ply.is_some_and(|next| next % 2 == 1),
        };
        if is_result
            && record.ending.is_none()
            && !self.is_word_numbered
            && let Some(last) = self.branch.moves.pop_if(|last| last.text == DOUBLE_FORFEIT)
        {
            record.ending = Some(last.text);
            self.draft.lines.pop();
            last.preface.iter().chain(&last.comment).for_each(|text| self.branch.comment(text));
        }
    }

    /// Returns the game termination marker. A result that the marker cannot express stays in the tag, or in a comment.
    fn settle_result(&mut self) -> String {
        let (record, rules) = (&mut self.draft.record, self.rules);
        let tag = record.tag("Result").map(String::from);
        let result = record.ending.take().or(tag.clone().filter(|word| (rules.is_result)(word))).unwrap_or("*".into());
        let terminator = (rules.terminator)(&result).to_owned();
        let written = if terminator == "*" { &result } else { &terminator };
        match record.tags.iter_mut().find(|(name, _)| name.eq_ignore_ascii_case("Result")) {
            None => record.tags.push(("Result".into(), written.clone())),
            Some((_, value)) if value.trim() == result => value.clone_from(written),
            Some(_) if *written != terminator => self.branch.comment(written),
            Some((_, value)) if (rules.terminator)(value) != "*" => *value = (rules.terminator)(value).to_owned(),
            Some(_) => {}
        }
        terminator
    }

    fn finish(mut self) -> Result<Draft, ReadError> {
        let rules = self.rules;
        if !self.outer.is_empty() {
            return Err((self.opened, "a variation is never closed".into()));
        }
        if let Some(line) = self.branch.suspect_comment {
            return Err((line, tokens::RUNS_ON.into()));
        }
        self.take_back_double_forfeit();
        let ending = self.settle_result();
        let (record, (mut moves, comment)) = (self.draft.record, self.branch.close());
        let record = GameRecord {
            players: rules.sides.map(|colour| record.tag(colour).unwrap_or_default().into()),
            read_as: Some(rules.syntax),
            comment: comment.or_else(|| moves.first_mut()?.preface.take()),
            ending: Some(ending),
            moves,
            ..record
        };
        Ok(Draft { record, ..self.draft })
    }
}

/// The games of a file. A game is yielded as soon as its result is read, and a fault as soon as it is met.
pub struct Games {
    tokens: Tokens,
    rules: PgnRules,
    wants_notes: bool,
    /// Comments that stand before the next game.
    comment: Option<String>,
    /// After a fault the rest of the game is skipped. This holds whether its movetext had begun, and how many
    /// variations were open.
    spoiled: Option<(bool, usize)>,
}

impl Games {
    pub fn new(input: Input, rules: PgnRules) -> Self {
        let comment = Some(tidy(&input.titles.join("\n"))).filter(|titles| !titles.is_empty());
        Self { wants_notes: input.wants_notes, tokens: Tokens::new(input, rules.syntax), rules, comment, spoiled: None }
    }

    fn skip_spoiled(&mut self, mut has_movetext: bool, mut depth: usize) {
        let opens_game = |token: &Token, has_movetext: bool| match token {
            Token::Tag(name, _) => has_movetext || name == "Event",
            other => has_movetext && *other == Token::BadTag,
        };
        while let Some((_, token)) = self.tokens.next_if(|(_, token)| !opens_game(token, has_movetext)) {
            has_movetext |= matches!(token, Token::Number(_) | Token::Word(_));
            match token {
                Token::Word(word) if depth == 0 && (self.rules.is_result)(&word) => return,
                Token::Open => depth += 1,
                Token::Close => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
    }

    /// Reads the text between two games as comments. `game` is the earlier one, with the line on which it ended. It
    /// gets the text up to the first blank line, and all the text if no other game follows.
    fn read_between(&mut self, mut game: Option<(&mut GameBuilder, usize)>) {
        let (mut depth, mut after) = (0, None);
        while let Some((line, text)) = self.tokens.next_remark(self.rules.is_result, &mut depth) {
            let owner = match &mut game {
                Some((_, last)) if line <= *last + 1 => {
                    *last = line;
                    &mut after
                }
                _ => &mut self.comment,
            };
            if self.wants_notes && owner.as_ref().is_none_or(|comment| comment.len() < replay::MOST_BYTES) {
                append(owner, "\n", &tidy(&text));
            }
        }
        let Some((game, _)) = game else { return };
        after.inspect(|text| game.branch.comment(text));
        if self.tokens.peek().is_none() {
            self.comment.take().inspect(|text| game.branch.comment(text));
            game.draft.record.escaped_lines.extend(self.tokens.take_escaped_lines());
        }
    }

    /// Returns None for a scrap between games that has no tags and no moves, such as a second result.
    fn read(&mut self, first: usize) -> Result<Option<Draft>, ReadError> {
        let mut game = GameBuilder::new(self.rules, first, self.comment.take());
        while let Some((line, token)) = self.tokens.next_if(|(line, token)| !game.is_followed_by(*line, token)) {
            if let Token::Comment(text) = &token {
                game.check_comment(line, text);
            }
            let may_forfeit = |word: &str| word == DOUBLE_FORFEIT && game.draft.record.tag("Result") == Some(word);
            let is_ending = matches!(&token, Token::Word(word)
                if (self.rules.is_result)(word) || may_forfeit(word) && self.tokens.is_before_prose(line));
            match token {
                Token::Word(word) if is_ending && game.outer.is_empty() => {
                    game.draft.record.ending = Some(word);
                    game.draft.record.escaped_lines = self.tokens.take_escaped_lines();
                    if self.wants_notes {
                        self.read_between(Some((&mut game, line)));
                    }
                    break;
                }
                Token::Comment(_) if !self.wants_notes => {}
                Token::Word(word) if (self.rules.is_result)(&word) => game.branch.comment(&word),
                token => game.take(line, token).map_err(|cause| {
                    // A comment that is never closed has already taken the rest of its game.
                    self.spoiled = (cause != tokens::UNCLOSED).then_some((game.has_movetext, game.outer.len()));
                    (line, cause.to_owned())
                })?,
            }
        }
        if game.draft.record.ending.is_none() {
            game.draft.record.escaped_lines = self.tokens.take_escaped_lines();
        }
        if game.draft.record.tags.is_empty() && game.draft.lines.is_empty() && game.outer.is_empty() {
            return Ok(None);
        }
        game.finish().map(Some)
    }
}

impl Iterator for Games {
    type Item = Result<Draft, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some((has_movetext, depth)) = self.spoiled.take() {
            self.skip_spoiled(has_movetext, depth);
        }
        loop {
            self.read_between(None);
            let first = self.tokens.peek()?.0;
            if let Some(game) = self.read(first).transpose() {
                return Some(game);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn games(text: &str) -> Games {
        let is_result = |word: &str| ["*", "1-0"].contains(&word);
        Games::new(
            Input::of(text),
            PgnRules { syntax: Syntax::Pgn, sides: ["White", "Black"], is_result, terminator: |word| word },
        )
    }

    fn describe(moves: &[RecordedMove]) -> String {
        let braced = |text: &Option<String>| text.iter().map(|text| format!("{{{text}}}")).collect::<String>();
        let one = |mv: &RecordedMove| {
            let marks: String = mv.marks.iter().map(|mark| format!("${mark}")).collect();
            let lines: String = mv.variations.iter().map(|line| format!("({})", describe(line).trim())).collect();
            format!(" {}{}{marks}{}{lines}", braced(&mv.preface), mv.text, braced(&mv.comment))
        };
        moves.iter().map(one).collect()
    }

    /// Each game as its line and its moves, or its fault.
    fn read(text: &str) -> Vec<String> {
        let fault = |(line, cause)| format!("{line}: {cause}");
        games(text)
            .map(|game| game.map_or_else(fault, |game| format!("{}:{}", game.line, describe(&game.record.moves))))
            .collect()
    }

    #[test]
    fn comments_marks_and_variations_stay_with_their_moves() {
        let text = "\n[A \"x\"] [B \"y\"] 1.e4$1 {a (\n[b] } 1. ... e5!? ({or} 1... c5 (1... e6) 2. Nf3) {so} 2 Nf3+!± +- ; c }\n\
                    %x\n-- (?) ⊕\n3. e8(Q)+ 1-0 {end}";
        let moves = "2: e4$1{a (\n[b]} e5$5({or}c5(e6) Nf3) {so}Nf3$1$16$18{c )} --$2{⊕} e8(Q){end}";
        assert_eq!(read(text), [moves]);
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
            ("{ e5".into(), "a comment is never closed"),
            ("( e5".into(), "a variation is never closed"),
            (") e5".into(), "a variation is closed that was never opened"),
            ("} e5".into(), "a comment is closed that was never opened"),
            ("(e5 ".repeat(200) + &")".repeat(200), replay::TOO_DEEP),
            ("e5 ".repeat(replay::LONGEST_LINE), replay::TOO_LONG),
        ] {
            let found = read(&format!("[A \"1\"]\n1. e4\n{spoiled} *\n\n[A \"2\"]\n1. d4 {{x}} *"));
            assert_eq!(found, [&format!("3: {cause}"), "5: d4{x}"]);
        }
        assert!(matches!(&read("[A \"1\"]\n[B \"2]\n[C \"3\"]\n1. e4 *")[..], [only] if only.starts_with("2: a tag")));
    }

    #[test]
    fn untidy_movetext_is_read_or_refused_but_never_dropped() {
        for (text, expected) in [
            (
                "[A 1]\n[B-c \"2\"]\n1 e4 [%clk 0:01] e5 1 - 0 1-0\n-----\n[A \"2\"] 1. d4 * (time)",
                &["1: e4{[%clk 0:01]} e5{1-0\n-----}", "5: d4{(time)}"][..],
            ),
            ("01. 32 - 28 19 x 10 x 1 2. 5254", &["1: 32-28 19x10x1 5254"]),
            ("1. 32 28 *", &["1: a number stands where a move should"]),
            ("1. e4 (RR 1. d4 null) {or} (1. c4) e5", &["1: e4({RR}d4 --)({or}c4) e5"]),
            ("[A \"1\"] 1. e4 {x 2. d4 *\n[A \"2\"] 1. c4 {y} *", &["1: a comment is never closed", "2: c4{y}"]),
            ("1. e4 {x *\n\n1. c4 {y} *", &["1: a comment is never closed", "3: c4{y}"]),
            ("1. e4 {x e5 2. d4 {y} d5 *", &["1: a comment is never closed: it runs on into the next one"]),
            ("1. e4 {x e5 2. d4 {y} d5\n3. c4 *", &["2: a comment is never closed: it runs on into the next one"]),
            ("1. e4 {best is 1. d4 :-{ } *", &["1: e4{best is 1. d4 :-{}"]),
            ("1. e4 {then 2. d4 {sic} e5 2. c4 *", &["1: e4{then 2. d4 {sic} e5 c4"]),
            (
                "1. e4 1-0 (2. d4\n3. c4) White won\n\n2nd round\n1. d4 * so 1. c4",
                &["1: e4{(2. d4\n3. c4) White won}", "5: d4{so}", "5: c4"],
            ),
        ] {
            assert_eq!(read(text), expected, "{text}");
        }
    }

    #[test]
    fn a_tags_value_may_hold_quotes_and_brackets() {
        for (written, meant) in
            [(r#"the "Hawk" [2]"#, r#"the "Hawk" [2]"#), (r#"a\"] \\b"#, r#"a"] \b"#), (r"c:\d\", r"c:\d\")]
        {
            assert_eq!(games(&format!("[white \"{written}\"]\n*")).next().unwrap().unwrap().record.players[0], meant);
        }
    }
}
