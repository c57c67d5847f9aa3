//! The options and flags that only chess has.

use std::error::Error;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::Chess;
use super::notation::CHESS960;
use super::syzygy::{Listing, SyzygyError};
use crate::model::Tablebase;
use crate::model::resources::{Flag, GameOption, Loaded};

type Tables = Box<dyn Tablebase<Chess>>;

/// Engines that name the same files share them, because a process can map only so many.
static LAST_OPENED: Mutex<Option<(Listing, Weak<Tables>)>> = Mutex::new(None);

fn open_shared(listing: Listing) -> Result<Arc<Tables>, SyzygyError> {
    let mut last = LAST_OPENED.lock();
    if let Some(tables) = last.as_ref().filter(|(known, _)| *known == listing).and_then(|(_, open)| open.upgrade()) {
        return Ok(tables);
    }
    let tables = Arc::<Tables>::new(Box::new(listing.open()?));
    *last = Some((listing, Arc::downgrade(&tables)));
    Ok(tables)
}

fn load_tablebases(list: &str, loaded: &mut Loaded) -> Result<(), Box<dyn Error>> {
    *loaded = if list.is_empty() { None } else { Some(open_shared(Listing::of(list)?)?) };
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
