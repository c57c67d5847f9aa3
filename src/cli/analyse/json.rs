//! The rows of `analyse --json`.

use serde_json::{Value, json};

use crate::model::Score;
use crate::records::judgement::{Judgement, Line, Severity};
use crate::review::{ReviewedMove, rounded};

/// One row for each move of the game that has this `number` in its file.
pub fn rows(number: usize, moves: &[ReviewedMove]) -> String {
    moves.iter().zip(1..).map(|(mv, ply)| format!("{}\n", row(number, ply, mv))).collect()
}

fn row(number: usize, ply: usize, ReviewedMove { judgement, fen, owners, .. }: &ReviewedMove) -> Value {
    let Judgement { played, lines, severity, lead, .. } = judgement;
    let line = |line: &Line| with_score(json!({"depth": line.depth, "pv": line.moves.join(" ")}), line.score);
    let mut row = json!({
        "game": number,
        "ply": ply,
        "fen": fen,
        "move": played.moves[0],
        "best": lines[0].moves[0],
        "loss": rounded(played.loss, 4),
        "mark": severity.map(Severity::name),
        "reply": severity.map(|_| played.moves[1..].join(" ")),
        "lines": lines.iter().map(line).collect::<Value>(),
    });
    if let Some(lead) = lead {
        (row["lead"], row["lead_lost"]) = (rounded(lead.after, 2).into(), rounded(lead.lost, 2).into());
    }
    if let Some(owners) = owners {
        row["ownership"] = owners.iter().map(|&owner| rounded(owner, 2)).collect();
    }
    with_score(row, played.score)
}

fn with_score(mut object: Value, score: Score) -> Value {
    match score.moves_to_end() {
        Some(moves) => object["mate"] = moves.into(),
        None => object["cp"] = score.0.into(),
    }
    object
}
