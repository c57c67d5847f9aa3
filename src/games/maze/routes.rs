//! Tables of routes through one maze, and Moving AI scenarios.

use super::drawing;
use crate::model::notation::quote;
use crate::records::suite::{Case, Claim, Entries, Source, content};
use crate::records::table::{self, fields};
use crate::runtime::text;

const ENDS: [&str; 4] = ["sx", "sy", "gx", "gy"];
const MOST_TITLES: usize = 5;

/// Where a row's values stand.
#[derive(Clone, Copy)]
struct Columns {
    ends: [usize; 4],
    length: Option<usize>,
    count: usize,
}

impl Columns {
    /// A scenario lists lengths for eight directions, which say nothing about ours.
    const SCENARIO: Self = Self { ends: [4, 5, 6, 7], length: None, count: 9 };

    fn from_header(names: &[String]) -> Result<Self, String> {
        let mut ends = [0; 4];
        for (column, end) in ends.iter_mut().zip(ENDS) {
            *column = names.iter().position(|name| name == end).ok_or(format!("the header has no column {end}"))?;
        }
        let length = names.iter().position(|name| name == "length" || name.ends_with("4conn"));
        Ok(Self { ends, length, count: names.len() })
    }

    fn unnamed(count: usize) -> Self {
        Self { ends: [0, 1, 2, 3], length: (count > 4).then(|| count - 1), count: count.max(4) }
    }
}

fn cells(line: &str) -> Vec<String> {
    table::cells(&line.to_ascii_lowercase(), false)
}

/// How many lines of titles stand above the header, if there is a header.
fn titles(text: &str) -> Option<usize> {
    let is_header = |line: &str| fields(line).iter().any(|field| field.eq_ignore_ascii_case("sx"));
    content(text).take(MOST_TITLES + 1).position(|(_, line)| is_header(line))
}

pub fn is_table(text: &str) -> bool {
    let is_route = |line: &str| fields(line).iter().take(4).filter(|field| field.parse::<usize>().is_ok()).count() == 4;
    titles(text).is_some()
        || content(text)
            .next()
            .is_some_and(|(_, line)| is_route(line) || line.to_ascii_lowercase().starts_with("version"))
}

pub fn read(text: &str, source: &Source) -> Result<Entries, String> {
    let mut rows: Vec<_> =
        content(text).skip(titles(text).unwrap_or(0)).map(|(number, line)| (number, cells(line))).collect();
    let first = rows.first().map(|(_, cells)| cells.clone()).unwrap_or_default();
    let is_scenario = first.first().is_some_and(|cell| cell.starts_with("version"));
    let has_header = is_scenario || first.iter().any(|cell| cell == "sx");
    rows.retain(|(_, cells)| !has_header || *cells != first);
    let columns = match has_header {
        true if is_scenario => Columns::SCENARIO,
        true => Columns::from_header(&first)?,
        false => Columns::unnamed(first.len()),
    };

    let named = content(text).nth(1).and_then(|(_, line)| Some(fields(line).get(1)?.rsplit('/').next()?.to_owned()));
    let path = match (source.flag("map"), named.filter(|_| is_scenario)) {
        (Some(path), _) => path.into(),
        (None, _) if source.is_stdin() => return Err("a table of routes needs its maze: give --map FILE".into()),
        (None, Some(name)) => source.path.with_file_name(name),
        (None, None) => source.path.with_extension("map"),
    };
    let about_map = |cause| format!("its maze, {}: {cause} (--map names another)", path.display());
    let drawing = drawing::only_drawing(&text::read_file(&path).map_err(|error| about_map(error.to_string()))?);
    let drawing = drawing.map_err(|(line, cause)| about_map(format!("line {line}: {cause}")))?;
    Ok(Box::new(rows.into_iter().map(move |(number, cells)| (number, route(&cells, columns, &drawing)))))
}

fn route(cells: &[String], columns: Columns, drawing: &drawing::Drawing) -> Result<Case, String> {
    if cells.len() != columns.count {
        return Err(format!("expected {} values, found {}", columns.count, cells.len()));
    }
    let number = |column: usize| {
        let cell = &cells[column];
        let whole = cell.strip_suffix(".0").unwrap_or(cell).parse::<u32>();
        whole.map_err(|_| format!("expected a whole number, found {}", quote(cell)))
    };
    let [sx, sy, gx, gy] = columns.ends.map(|column| number(column).map(|number| number as usize));
    let (from, to) = ((sx?, sy?), (gx?, gy?));
    let claims = columns.length.map(number).transpose()?.map(|length| Claim::Mate(length.into())).into_iter().collect();
    let id = Some(format!("{},{} to {},{}", from.0, from.1, to.0, to.1));
    Ok(Case { id, claims, ..Case::at(drawing.clone().text(Some(from), Some(to))?) })
}
