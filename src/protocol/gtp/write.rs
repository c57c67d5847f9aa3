//! Points and analyses as GTP controllers read them.

use super::replay::PASS;
use crate::engine::{Info, Variation};
use crate::protocol::session::Output;

/// Points in capitals, as controllers write them.
pub fn vertices(names: &[impl AsRef<str>]) -> String {
    let spell = |name: &str| if name == PASS { name.into() } else { name.to_ascii_uppercase() };
    names.iter().map(|name| spell(name.as_ref())).collect::<Vec<_>>().join(" ")
}

/// One line in Leela Zero's form, with the candidates that the search has tried.
pub fn report(info: &Info, output: &mut Output) {
    let uses_playouts = info.variations.iter().any(|variation| variation.playouts > 0);
    let is_tried = |variation: &&Variation| !variation.moves.is_empty() && (variation.playouts > 0 || !uses_playouts);
    let describe = |(order, Variation { score, playouts, moves, .. }): (usize, &Variation)| {
        let visits = if uses_playouts { u64::from(*playouts) } else { info.nodes };
        let (first, winrate) = (vertices(&moves[..1]), (score.share() * 10_000.0).round());
        format!("info move {first} visits {visits} winrate {winrate} order {order} pv {}", vertices(moves))
    };
    let candidates: Vec<_> = info.variations.iter().filter(is_tried).enumerate().map(describe).collect();
    if !candidates.is_empty() {
        output.line(candidates.join(" "));
    }
}
