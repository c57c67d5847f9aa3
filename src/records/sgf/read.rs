//! From SGF's trees to games. A fork's first branch goes on with the line, and the others are variations.

use super::tokens::{DAMAGED, Token, Tokens};
use super::{COLOURS, MARKS, property, unescape};
use crate::records::input::Input;
use crate::records::replay::{self, Draft, ReadError};
use crate::records::{GameRecord, Property, RecordedMove, Syntax, append, find};

const UNCLOSED: &str = "the game is never closed: a ) is missing";
/// Only a game's root node has these properties.
const ROOT: [&str; 4] = ["FF", "GM", "SZ", "CA"];
/// These properties decide the start position.
const RULES: [&str; 4] = ["GM", "SZ", "KM", "HA"];

fn has_move(node: &[Property]) -> bool {
    node.iter().any(|(name, _)| COLOURS.contains(&name.as_str()))
}

/// Takes the comment and the judgements out of a node. Its move is left for the game to read.
fn recorded(properties: Vec<Property>) -> RecordedMove {
    let mut mv = RecordedMove { is_verbatim: true, ..RecordedMove::default() };
    for (name, value) in properties {
        match MARKS.iter().position(|&mark| mark == (&name, &value)) {
            Some(index) => mv.marks.push(index as u8 + 1),
            None if name == "C" => append(&mut mv.comment, "\n", &unescape(&value)),
            None => mv.properties.push((name, value)),
        }
    }
    mv
}

/// A game tree whose closing bracket has not been read yet.
#[derive(Default)]
struct Tree {
    is_variation: bool,
    /// Once the tree has branches, the index in its line of the move at which they begin.
    fork: Option<usize>,
}

/// A game while it is read.
#[derive(Default)]
struct GameBuilder {
    draft: Draft,
    trees: Vec<Tree>,
    /// The line that is being read, and those that it lies within.
    moves: Vec<RecordedMove>,
    outer: Vec<Vec<RecordedMove>>,
    nodes: usize,
    bytes: usize,
}

impl GameBuilder {
    fn new(line: usize, root: Vec<Property>) -> Self {
        let (mv, tags): (Vec<_>, _) = root.into_iter().partition(|(name, _)| COLOURS.contains(&name.as_str()));
        let (mut tags, mut comment): (Vec<Property>, _) = (tags, None);
        tags.extract_if(.., |(name, _)| name == "C").for_each(|(_, text)| append(&mut comment, "\n", &unescape(&text)));
        // The game will be written as version 4, in UTF-8.
        tags.retain(|(name, _)| name != "FF" && name != "CA");
        tags.splice(..0, [property("FF", 4), property("CA", "UTF-8")]);
        let players = ["PB", "PW"].map(|name| unescape(find(&tags, name).unwrap_or_default()));
        let record = GameRecord { players, tags, comment, read_as: Some(Syntax::Sgf), ..GameRecord::default() };
        let moves = Vec::from_iter((!mv.is_empty()).then(|| recorded(mv)));
        let draft = Draft { line, record, lines: vec![line; moves.len()], notes: Vec::new() };
        Self { draft, moves, trees: vec![Tree::default()], ..Self::default() }
    }

    /// Whether a branch that begins with this node is really the next game.
    fn is_followed_by(&self, node: &[Property]) -> bool {
        let repeats = |name: &str| ["PB", "PW"].contains(&name) && self.draft.record.tag(name).is_some();
        !has_move(node) && node.iter().any(|(name, _)| ROOT.contains(&name.as_str()) || repeats(name))
    }

    fn open(&mut self) -> Result<(), &'static str> {
        let length = self.moves.len();
        let is_variation = self.trees.last_mut().is_some_and(|tree| *tree.fork.get_or_insert(length) < length);
        if is_variation {
            self.outer.push(std::mem::take(&mut self.moves));
        }
        self.trees.push(Tree { is_variation, fork: None });
        match () {
            () if self.outer.len() > replay::DEEPEST => Err(replay::TOO_DEEP),
            () if self.trees.len() > replay::MOST_MOVES => Err(replay::TOO_MANY),
            () => Ok(()),
        }
    }

    fn close(&mut self) {
        if self.trees.pop().is_some_and(|tree| tree.is_variation) {
            let line = std::mem::replace(&mut self.moves, self.outer.pop().unwrap_or_default());
            if let Some(mv) = self.trees.last().and_then(|tree| self.moves.get_mut(tree.fork?)) {
                mv.variations.extend((!line.is_empty()).then_some(line));
            }
        }
    }

    fn node(&mut self, line: usize, mut properties: Vec<Property>) -> Result<(), &'static str> {
        // Some programs say what the game is only in its second node.
        if self.nodes == 0 && self.moves.is_empty() {
            let tags = &mut self.draft.record.tags;
            let is_late = |(name, _): &mut Property| RULES.contains(&name.as_str()) && find(tags, name).is_none();
            let late: Vec<_> = properties.extract_if(.., is_late).collect();
            tags.extend(late);
        }
        self.nodes += 1;
        self.bytes += properties.iter().map(|(name, value)| name.len() + value.len() + 2).sum::<usize>();
        self.draft.lines.extend(self.outer.is_empty().then_some(line));
        self.moves.push(recorded(properties));
        match () {
            () if self.trees.last().is_some_and(|tree| tree.fork.is_some()) => {
                Err("a move follows the variations of its line")
            }
            () if self.moves.len() > replay::LONGEST_LINE => Err(replay::TOO_LONG),
            () if self.nodes > replay::MOST_MOVES => Err(replay::TOO_MANY),
            () if self.bytes > replay::MOST_BYTES => Err(replay::TOO_LARGE),
            () => Ok(()),
        }
    }
}

/// The games of a file. A game is yielded as soon as its last bracket is read, and a fault as soon as it is met.
pub struct Games {
    tokens: Tokens,
    /// The next game, if its root node has already been read because the game before it was never closed.
    begun: Option<GameBuilder>,
    /// A game whose fault has been reported, and how many of its brackets must close before the rest of it is skipped.
    spoiled: Option<(GameBuilder, usize)>,
    /// The line of a move that was found after the last game, and is still to be reported.
    stray: Option<usize>,
}

impl Games {
    pub fn new(input: Input) -> Self {
        Self { tokens: Tokens::new(input, Syntax::Sgf), begun: None, spoiled: None, stray: None }
    }

    fn skip_spoiled(&mut self, game: &GameBuilder, mut depth: usize) {
        let mut opened = None;
        while let Some((line, token)) = (depth > 0).then(|| self.tokens.next()).flatten() {
            let is_open = token == Token::Open;
            match (token, opened) {
                (Token::Node(node), Some(line)) if game.is_followed_by(&node) => {
                    self.begun = Some(GameBuilder::new(line, node));
                    return;
                }
                (Token::Open, _) => depth += 1,
                (Token::Close, _) => depth -= 1,
                _ => {}
            }
            opened = is_open.then_some(line);
        }
    }

    fn spoil(&mut self, game: GameBuilder, line: usize, cause: &str) -> ReadError {
        let depth = game.trees.len();
        self.spoiled = Some((game, depth));
        (line, cause.into())
    }

    fn read(&mut self, mut game: GameBuilder) -> Result<Draft, ReadError> {
        let mut opened = None;
        while !game.trees.is_empty() {
            let (line, token) = self.tokens.next().ok_or((game.draft.line, UNCLOSED.into()))?;
            let is_open = token == Token::Open;
            let taken = match (token, opened) {
                (Token::Node(node), Some(line)) if game.is_followed_by(&node) => {
                    self.begun = Some(GameBuilder::new(line, node));
                    return Err((game.draft.line, UNCLOSED.into()));
                }
                (Token::Node(node), _) => game.node(line, node),
                (Token::Open, _) => game.open(),
                (Token::Close, _) => {
                    game.close();
                    Ok(())
                }
                (Token::Stray, _) => Err("text stands outside any property; a ] within a value needs a \\ before it"),
                (Token::ReadError(cause), _) => Err(cause),
            };
            if let Err(cause) = taken {
                return Err(self.spoil(game, line, cause));
            }
            opened = is_open.then_some(line);
        }
        game.draft.record.moves = game.moves;
        game.draft.notes.extend(std::mem::take(&mut self.tokens.has_damage).then(|| DAMAGED.into()));
        let (text, stray) = self.tokens.trailing_text();
        append(&mut game.draft.record.comment, "\n", &text);
        self.stray = stray;
        Ok(game.draft)
    }
}

impl Iterator for Games {
    type Item = Result<Draft, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let was_spoiled = self.spoiled.take().map(|(game, depth)| self.skip_spoiled(&game, depth)).is_some();
        if let Some(game) = self.begun.take() {
            return Some(self.read(game));
        }
        let stray = self.stray.take().or_else(|| self.tokens.seek_game());
        // What is left of a spoiled game is no comment on the next.
        let preface = Some(self.tokens.take_text_between()).filter(|_| !was_spoiled).unwrap_or_default();
        self.tokens.has_damage = false;
        if let Some(line) = stray.filter(|_| !was_spoiled) {
            return Some(Err((line, "a move stands outside any game: a ( is missing, or a ) is too many".into())));
        }
        let (mut first, _) = self.tokens.next()?;
        let mut second = self.tokens.next();
        // A record may be torn just after its first bracket.
        while let Some((line, Token::Open)) = second {
            (first, second) = (line, self.tokens.next());
        }
        Some(match second {
            Some((_, Token::Node(root))) => {
                let mut game = GameBuilder::new(first, root);
                append(&mut game.draft.record.comment, "\n", &preface);
                self.read(game)
            }
            Some((line, Token::ReadError(cause))) => Err(self.spoil(GameBuilder::new(first, Vec::new()), line, cause)),
            _ => Err(self.spoil(GameBuilder::new(first, Vec::new()), first, "a game does not begin with (;")),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe(moves: &[RecordedMove]) -> String {
        let one = |mv: &RecordedMove| {
            let values: String = mv.properties.iter().map(|(name, value)| format!("{name}{value}")).collect();
            let comment: String = mv.comment.iter().map(|text| format!("{{{text}}}")).collect();
            let lines: String = mv.variations.iter().map(|line| format!("({})", describe(line).trim())).collect();
            format!(" {values}{comment}{lines}")
        };
        moves.iter().map(one).collect()
    }

    fn read(text: &str) -> Vec<String> {
        let fault = |(line, cause)| format!("{line}: {cause}");
        let game = |game: Draft| format!("{}:{}", game.line, describe(&game.record.moves));
        Games::new(Input::of(text)).map(|read| read.map_or_else(fault, game)).collect()
    }

    #[test]
    fn the_first_branch_goes_on_and_the_others_are_variations() {
        let text =
            "mail (no game)\n(\n;SiZe[9]Black[aa](;w [bb](;B[cc])(;B[dd];W[ee]))(;W[ff](;B[gg])(;B[hh])))(;B[ii])";
        assert_eq!(read(text), ["2: Baa Wbb(Wff Bgg(Bhh)) Bcc(Bdd Wee)", "3: Bii"]);
        let deep = "(;B[aa]".repeat(5000) + &")".repeat(5000);
        assert_eq!(read(&deep), [format!("1:{}", " Baa".repeat(5000))]);
    }

    #[test]
    fn values_keep_their_text() {
        let text = "(;;C[a\\]\\\\ b\\\nc\nLee [9p]: hi (;]TW[aa]\n[bb])";
        assert_eq!(read(text), ["1: TWaaTWbb{a]\\ bc\nLee [9p]: hi (;}"]);
    }

    #[test]
    fn a_fault_spoils_its_own_game_only() {
        for (spoiled, cause) in [
            (";W[bb]".into(), "1: the game is never closed"),
            ("C[open ;W[bb];B[cc])".into(), "2: a property's value is never closed"),
            ("C[a] b, c];W[bb])".into(), "2: a property has no value"),
            ("(;W[bb]);W[cc])".into(), "2: a move follows"),
            ("(;W[bb])(;W[cc]".repeat(200) + &")".repeat(201), "2: variations are nested"),
        ] {
            let found = read(&format!("(;GM[1];B[aa]\n{spoiled}\n(;GM[1];B[dd])"));
            assert!(matches!(&found[..], [bad, good] if bad.starts_with(cause) && good == "3: Bdd"), "{found:?}");
        }
        assert!(read("(;GM[1];B[aa])\n;W[bb])")[1].starts_with("2: a move stands outside"));
    }
}
