//! Files of mazes, and the flags that say which way through them is wanted.

use super::{drawing, routes};
use crate::model::notation::quote;
use crate::model::puzzle::parse_cell;
use crate::model::resources::Flag;
use crate::records::input::Input;
use crate::records::suite::{Entries, Source};

const fn flag(name: &'static str, value: &'static str, help: &'static str) -> Flag {
    Flag { name, aliases: &[], value: Some(value), help, option: None }
}

pub const FLAGS: &[Flag] = &[
    flag("from", "X,Y", "A maze's start, counted from 0,0 at the top left"),
    flag("to", "X,Y", "A maze's goal"),
    flag("map", "FILE", "The maze of a table of routes [default: the .map file beside it]"),
];

pub fn read_file(mut input: Input, source: &Source) -> Result<Entries, String> {
    let cell = |name| {
        let read =
            |word| parse_cell(word).ok_or_else(|| format!("--{name} takes a cell such as 3,0, not {}", quote(word)));
        source.flag(name).map(read).transpose()
    };
    let (from, to) = (cell("from")?, cell("to")?);
    let is_table =
        |line: &str, titles| routes::opens(line, titles).then_some(true).or(drawing::opens(line).then_some(false));
    match input.sniff(is_table) {
        Some((_, true)) if from.or(to).is_some() => {
            Err("it lists its own routes, so --from and --to do not apply".into())
        }
        Some((first, true)) => routes::read(input.from(first), source),
        _ if source.flag("map").is_some() => Err("--map is for a table of routes, and this is not one".into()),
        _ => drawing::read(input, from, to),
    }
}
