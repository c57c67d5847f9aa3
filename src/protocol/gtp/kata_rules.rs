//! The argument of `kata-set-rules`: the name of a rule set, or KataGo's JSON form of one.
//!
//! Only the way of counting matters. The engine's own moves are legal under every rule for ko and suicide.

use serde::Deserialize;

use crate::games::go::{Compensation, RULE_SETS, Rules};
use crate::model::notation::{choose, printable};

/// KataGo's names that KGS and SGF do not have.
const NAMES: [(&str, (Rules, Compensation)); 5] = [
    ("tromp-taylor", (Rules::Chinese, Compensation::None)),
    ("chinese-ogs", (Rules::Chinese, Compensation::EachStone)),
    ("chinese-kgs", (Rules::Chinese, Compensation::EachStone)),
    ("bga", (Rules::Chinese, Compensation::AllButOne)),
    ("new-zealand", (Rules::Chinese, Compensation::None)),
];

/// A button or a tax on every group would change the result, so they are refused and not ignored.
const UNSUPPORTED: &str = "neither a button nor a tax on every group is supported";
const UNSUPPORTED_NAMES: [&str; 2] = ["aga-button", "stone-scoring"];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Fields {
    scoring: Option<String>,
    tax: Option<String>,
    white_handicap_bonus: Option<String>,
    #[serde(default)]
    has_button: bool,
}

pub fn parse(text: &str) -> Result<(Rules, Compensation), String> {
    if UNSUPPORTED_NAMES.iter().any(|name| name.eq_ignore_ascii_case(text)) {
        return Err(UNSUPPORTED.into());
    }
    if !text.starts_with('{') {
        return choose("rules", text, RULE_SETS.into_iter().chain(NAMES));
    }
    let Fields { scoring, tax, white_handicap_bonus, has_button } =
        serde_json::from_str(text).map_err(|cause| printable(&cause.to_string()))?;
    if has_button || tax.is_some_and(|tax| tax.eq_ignore_ascii_case("all")) {
        return Err(UNSUPPORTED.into());
    }
    let ways = [("AREA", Rules::Chinese), ("TERRITORY", Rules::Japanese)];
    let bonuses = [("0", Compensation::None), ("N-1", Compensation::AllButOne), ("N", Compensation::EachStone)];
    Ok((
        choose("scoring", scoring.as_deref().unwrap_or("AREA"), ways)?,
        choose("whiteHandicapBonus", white_handicap_bonus.as_deref().unwrap_or("0"), bonuses)?,
    ))
}
