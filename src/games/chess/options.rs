//! The options and flags that only chess has.

use std::error::Error;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::Chess;
use super::notation::CHESS960;
use super::syzygy::Folders;
use crate::model::Tablebase;
use crate::model::resources::{Flag, GameOption, Loaded};

type Tables = Box<dyn Tablebase<Chess>>;

/// The prober can be opened only once in a process, so engines that name the same folders share it.
static OPEN: Mutex<Option<(Folders, Weak<Tables>)>> = Mutex::new(None);

fn load_tablebases(list: &str, loaded: &mut Loaded) -> Result<(), Box<dyn Error>> {
    let folders = (!list.is_empty()).then(|| Folders::inspect(list)).transpose()?;
    *loaded = None;
    let Some(folders) = folders else { return Ok(()) };
    let mut open = OPEN.lock();
    let shared = open.as_ref().filter(|(known, _)| *known == folders).and_then(|(_, tables)| tables.upgrade());
    let tables = shared.map_or_else(|| folders.clone().open().map(Arc::new), Ok)?;
    *open = Some((folders, Arc::downgrade(&tables)));
    *loaded = Some(tables);
    Ok(())
}

pub const SYZYGY_PATH: GameOption = GameOption { name: "SyzygyPath", load: load_tablebases };

pub const CHESS960_FLAG: Flag = Flag {
    name: "chess960",
    aliases: &[],
    value: None,
    help: "Read every chess position as Chess960",
    option: Some(CHESS960.option),
};
