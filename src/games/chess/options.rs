//! The options and flags that only chess has.

use std::error::Error;
use std::sync::Arc;

use super::Chess;
use super::notation::CHESS960;
use super::syzygy::Folders;
use crate::model::Equipped;
use crate::model::equipment::{Flag, GameOption, Loaded};

fn load_tablebases(list: &str, loaded: &mut Loaded) -> Result<(), Box<dyn Error>> {
    let folders = (!list.is_empty()).then(|| Folders::inspect(list)).transpose()?;
    *loaded = None;
    if let Some(folders) = folders {
        *loaded = Some(Arc::new(folders.open()?));
    }
    Ok(())
}

impl Equipped for Chess {
    const OPTIONS: &'static [GameOption] = &[GameOption { name: "SyzygyPath", choices: &[], load: load_tablebases }];
    const FLAGS: &'static [Flag] = &[Flag {
        name: "chess960",
        aliases: &[],
        value: None,
        help: "Read every chess position as Chess960",
        option: Some(CHESS960.option),
    }];
}
