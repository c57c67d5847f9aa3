//! What `analyse` writes into a record, marked so that the next analysis can take it out again.

use super::{GameRecord, RecordedMove, Syntax, append, find};
use crate::model::{Player, Score};

/// A note runs from here to the next `)`.
const NOTE_START: &str = "(Secateur:";
const BETTER_LINE: &str = "better line";
/// This phrase in a note says that the move's mark is the user's, so the next analysis must not remove it.
const MARK_KEPT: &str = "own mark kept";
/// PGN's command for a score, which GUIs plot.
const EVAL: &str = "[%eval ";
/// A move has room for one score, so another program's score is moved to this command, which GUIs ignore.
const EARLIER_EVAL: &str = "[%prev_eval ";
/// Sabaki's property for Black's chances, which it plots.
const WIN_RATE: &str = "SBKV";
/// A better line is cut to this many plies.
const MAX_LINE_PLIES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Severity {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// Grades a loss of expected result, where 1 is the difference between a win and a loss.
    pub fn of(loss: f32) -> Option<Self> {
        Self::ALL.into_iter().zip([0.05, 0.10, 0.15]).rfind(|&(_, least)| loss >= least).map(|(level, _)| level)
    }

    pub fn name(self) -> &'static str {
        ["inaccuracy", "mistake", "blunder"][self as usize]
    }

    /// The numeric annotation glyph of `?!`, `?` or `??`.
    fn nag(self) -> u8 {
        [6, 2, 4][self as usize]
    }
}

/// The engine's verdict on one move.
#[derive(Clone, Debug)]
pub struct Judgement {
    /// The move's index among the record's moves.
    pub index: usize,
    pub player: Player,
    /// The score for the player. A mate is counted from the position before the move.
    pub score: Score,
    /// The player's expected result after the move, from 0 to 1.
    pub chance: f32,
    /// How much higher the expected result would have been after the best move.
    pub loss: f32,
    /// The moves to a mate that the best move forces, if the played one lets it go.
    pub missed_mate: Option<u32>,
    pub best: Vec<String>,
}

impl Judgement {
    pub fn severity(&self) -> Option<Severity> {
        Severity::of(self.loss).or(self.missed_mate.map(|_| Severity::Inaccuracy))
    }

    /// The score as `[%eval]` writes it: for `side`, with a mate counted from the position after the move.
    fn eval(&self, side: Player) -> String {
        let score = if side == self.player { self.score } else { -self.score };
        match score.plies_to_end() {
            Some(plies) => format!("#{}", score.0.signum() * (plies / 2) as i32),
            None => format!("{:.2}", f64::from(score.0) / 100.0),
        }
    }

    fn note(&self, mv: &mut RecordedMove, syntax: Syntax, white: Player) {
        let mut parts = Vec::new();
        match syntax {
            Syntax::Pgn | Syntax::Pdn => {
                // Programs look for the score at the start of a comment.
                let own = mv.comment.replace(format!("{EVAL}{}]", self.eval(white)));
                append(&mut mv.comment, " ", &own.unwrap_or_default());
            }
            Syntax::Sgf => {
                let black = 100.0 * if self.player == white { 1.0 - self.chance } else { self.chance };
                mv.properties.push((WIN_RATE.into(), format!("{black:.1}")));
                parts.push(format!("Black {black:.1} %"));
            }
            Syntax::Ggf => mv.score = Some(self.score),
            Syntax::Lines => parts.push(self.score.to_string()),
        }
        if let Some(severity) = self.severity() {
            parts.push(severity.name().into());
            parts.extend(self.missed_mate.map(|moves| format!("missed mate in {moves}")));
            parts.extend(Severity::of(self.loss).map(|_| format!("{:.0} % lost", 100.0 * self.loss)));
            let best = &self.best[..self.best.len().min(MAX_LINE_PLIES)];
            if matches!(syntax, Syntax::Ggf | Syntax::Lines) {
                parts.push(format!("better is {}", best.join(" ")));
            } else {
                let is_marked = mv.marks.iter().any(|number| (1..=6).contains(number));
                parts.extend(is_marked.then(|| MARK_KEPT.into()));
                mv.marks.splice(..0, (!is_marked).then_some(severity.nag()));
                let mut line: Vec<_> = best.iter().map(RecordedMove::new).collect();
                line.iter_mut().take(1).for_each(|first| first.comment = Some(note(BETTER_LINE)));
                mv.variations.push(line);
            }
        }
        if !parts.is_empty() {
            append(&mut mv.comment, if syntax == Syntax::Sgf { "\n" } else { " " }, &note(&parts.join(", ")));
        }
    }
}

/// Wraps `text` as a note. Brackets are dropped, so that a player's name cannot end the note or pass for a command.
fn note(text: &str) -> String {
    let words: Vec<_> =
        text.split(|c: char| "()[]{}".contains(c) || c.is_whitespace()).filter(|word| !word.is_empty()).collect();
    format!("{NOTE_START} {})", words.join(" "))
}

/// Cuts out of a comment each stretch from `opening` to `closing`, and gives what was between them.
fn cut(comment: &mut Option<String>, opening: &str, closing: char) -> Vec<String> {
    let Some(text) = comment.take() else { return Vec::new() };
    let (mut taken, mut rest, mut gap) = (Vec::new(), text.as_str(), "");
    while let Some(end) = rest.find(opening).and_then(|start| Some(start + rest[start..].find(closing)?)) {
        // An opening that was never closed is the user's own text.
        let ((before, inner), after) = (rest[..end].rsplit_once(opening).unwrap_or_default(), &rest[end + 1..]);
        append(comment, gap, before.strip_suffix([' ', '\n']).unwrap_or(before));
        taken.push(inner.split_whitespace().collect::<Vec<_>>().join(" "));
        (gap, rest) = after.split_at(usize::from(after.starts_with([' ', '\n'])));
    }
    append(comment, gap, rest);
    taken
}

/// Moves another program's score out of the place that ours takes.
fn set_score_aside(mv: &mut RecordedMove, syntax: Syntax) {
    let in_ggf = mv.score.filter(|_| syntax == Syntax::Ggf).map(|score| format!("{:.2}", f64::from(score.0) / 100.0));
    let in_sgf = find(&mv.properties, WIN_RATE).map(|rate| format!("{rate} % for Black"));
    if let Some(score) = in_ggf.or(in_sgf) {
        append(&mut mv.comment, " ", &format!("Earlier score: {score}."));
    }
    mv.comment = mv.comment.take().map(|comment| comment.replace("[%eval\n", EVAL).replace(EVAL, EARLIER_EVAL));
}

/// Takes out an earlier analysis. A better line that the user has since added to stays.
fn strip(mv: &mut RecordedMove) {
    cut(&mut mv.comment, EVAL, ']');
    mv.properties.retain(|(name, _)| name != WIN_RATE);
    for note in cut(&mut mv.comment, NOTE_START, ')').iter().filter(|note| !note.contains(MARK_KEPT)) {
        let ours = Severity::ALL.into_iter().find(|severity| note.split(", ").any(|part| part == severity.name()));
        mv.marks.retain(|&number| Some(number) != ours.map(Severity::nag));
    }
    let is_bare = |mv: &RecordedMove| {
        mv.preface.is_none()
            && mv.comment.is_none()
            && mv.marks.is_empty()
            && mv.variations.is_empty()
            && mv.properties.len() <= 1
    };
    mv.variations.retain_mut(|line| {
        let is_ours = line.first_mut().is_some_and(|first| !cut(&mut first.comment, NOTE_START, ')').is_empty());
        !is_ours || line.len() > MAX_LINE_PLIES || !line.iter().all(is_bare)
    });
}

/// A line for each player who has moved, such as `White, Ann: 1 inaccuracy, 0 mistakes, ...`.
pub fn summaries(record: &GameRecord, sides: [&str; 2], judgements: &[Judgement]) -> Vec<String> {
    let summary = |player: Player| {
        let own: Vec<_> = judgements.iter().filter(|judgement| judgement.player == player).collect();
        let count = |(severity, plural): (Severity, &str)| {
            let count = own.iter().filter(|judgement| judgement.severity() == Some(severity)).count();
            format!("{count} {}", if count == 1 { severity.name() } else { plural })
        };
        let counts: Vec<_> =
            Severity::ALL.into_iter().zip(["inaccuracies", "mistakes", "blunders"]).map(count).collect();
        let loss = 100.0 * own.iter().map(|judgement| judgement.loss).sum::<f32>() / own.len() as f32;
        let name = super::one_line(&record.players[player.index()]);
        let name = if ["", "?"].contains(&name.as_str()) { String::new() } else { format!(", {name}") };
        (!own.is_empty())
            .then(|| format!("{}{name}: {}, {loss:.1} % lost a move", sides[player.index()], counts.join(", ")))
    };
    Player::BOTH.into_iter().filter_map(summary).collect()
}

/// Replaces any earlier analysis by this one. `syntax` is the game's usual one.
pub fn annotate(record: &mut GameRecord, syntax: Syntax, sides: [&str; 2], judgements: &[Judgement]) {
    let syntax = record.read_as.unwrap_or(syntax);
    let white = if sides[1] == "White" { Player::Second } else { Player::First };
    let is_ours = |comment: &Option<String>| comment.as_ref().is_some_and(|comment| comment.contains(NOTE_START));
    let was_analysed = is_ours(&record.comment) || record.moves.iter().any(|mv| is_ours(&mv.comment));
    for judgement in judgements {
        let mv = &mut record.moves[judgement.index];
        if !was_analysed {
            set_score_aside(mv, syntax);
        }
        strip(mv);
        judgement.note(mv, syntax, white);
    }
    cut(&mut record.comment, NOTE_START, ')');
    let gap = if matches!(syntax, Syntax::Sgf | Syntax::Lines) { "\n" } else { " " };
    for summary in summaries(record, sides, judgements) {
        append(&mut record.comment, gap, &note(&summary));
    }
}
