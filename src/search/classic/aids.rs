//! What may be added to a classic algorithm.

use std::str::FromStr;

use crate::model::MAX_PLY;
use crate::model::notation::quote;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Aids {
    pub sort: bool,
    /// The depth of a pre-search whose tree is stored and followed.
    pub tree: Option<usize>,
    pub killers: bool,
    pub hash: bool,
    pub deepening: bool,
    pub symmetry: bool,
    pub quiescence: bool,
}

impl FromStr for Aids {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let mut aids = Self::default();
        let tidy = list.split('=').map(str::trim).collect::<Vec<_>>().join("=");
        for word in tidy.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty()) {
            match word.to_ascii_lowercase().as_str() {
                "sort" => aids.sort = true,
                "killers" => aids.killers = true,
                "hash" => aids.hash = true,
                "deepening" => aids.deepening = true,
                "symmetry" => aids.symmetry = true,
                "quiescence" => aids.quiescence = true,
                other => {
                    let depth = other.strip_prefix("tree=").and_then(|depth| depth.parse().ok());
                    aids.tree = Some(depth.filter(|depth| (1..=MAX_PLY).contains(depth)).ok_or_else(|| {
                        let aid = quote(word);
                        format!("unknown aid {aid}; choose from sort, tree=N (1 to {MAX_PLY}), killers, hash, deepening, symmetry, quiescence")
                    })?);
                }
            }
        }
        Ok(aids)
    }
}
