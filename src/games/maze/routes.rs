//! Tables of routes through one maze, and Moving AI scenarios.

use super::drawing;
use crate::model::notation::quote;
use crate::records::input::Input;
use crate::records::suite::{Case, Claim, Entries, Source, streamed};
use crate::records::table::{self, fields};
use crate::runtime::text;

const ENDS: [&str; 4] = ["sx", "sy", "gx", "gy"];

/// The columns that hold a route's two ends and its length.
struct Columns {
    /// The columns' names. A table with no header gets placeholders, in the shape of its first row.
    header: Vec<String>,
    ends: [usize; 4],
    length: Option<usize>,
}

impl Columns {
    /// A scenario's lengths allow diagonal moves, so they are not checked against our four directions.
    fn of_scenario() -> Self {
        let header = ["bucket", "map", "width", "height", "sx", "sy", "gx", "gy", "optimal"].map(Into::into).into();
        Self { header, ends: [4, 5, 6, 7], length: None }
    }

    fn from_header(header: Vec<String>) -> Result<Self, String> {
        let mut ends = [0; 4];
        for (column, end) in ends.iter_mut().zip(ENDS) {
            *column = header.iter().position(|name| name == end).ok_or(format!("the header has no column {end}"))?;
        }
        let length = header.iter().position(|name| name == "length" || name.ends_with("4conn"));
        Ok(Self { header, ends, length })
    }

    fn unnamed(first: Vec<String>) -> Self {
        let filled: Vec<_> = (0..first.len()).filter(|&column| !first[column].is_empty()).collect();
        let ends = filled.first_chunk().copied().unwrap_or([0, 1, 2, 3]);
        let last = filled.last().copied().filter(|&last| last > ends[3]).unwrap_or(first.len().max(1) - 1);
        let header = (0..first.len().max(4))
            .map(|column| if ends.contains(&column) || filled.contains(&column) { "?" } else { "" }.into());
        Self { header: header.collect(), ends, length: (last > ends[3]).then_some(last) }
    }
}

fn cells(line: &str) -> Vec<String> {
    table::cells(&line.to_ascii_lowercase(), false)
}

/// Whether a table begins at this line, below `titles` lines of titles.
pub fn opens(line: &str, titles: usize) -> bool {
    let fields = fields(line);
    let is_route = fields.iter().take(4).filter(|field| field.parse::<usize>().is_ok()).count() == 4;
    fields.iter().any(|field| field.eq_ignore_ascii_case("sx"))
        || titles == 0 && (is_route || line.to_ascii_lowercase().starts_with("version"))
}

pub fn read(input: Input, source: &Source) -> Result<Entries, String> {
    let mut rows = input.content().peekable();
    let first = rows.peek().map(|line| cells(&line.text)).unwrap_or_default();
    let is_scenario = first.first().is_some_and(|cell| cell.starts_with("version"));
    let has_header = is_scenario || first.iter().any(|cell| cell == "sx");
    rows.next_if(|_| has_header);
    let columns = match has_header {
        true if is_scenario => Columns::of_scenario(),
        true => Columns::from_header(first.clone())?,
        false => Columns::unnamed(first.clone()),
    };

    let named = rows.peek().and_then(|line| Some(fields(&line.text).get(1)?.rsplit('/').next()?.to_owned()));
    let path = match (source.flag("map"), named.filter(|_| is_scenario)) {
        (Some(path), _) => path.into(),
        (None, _) if source.is_stdin() => return Err("a table of routes needs its maze: give --map FILE".into()),
        (None, Some(name)) => source.path.with_file_name(name),
        (None, None) => source.path.with_extension("map"),
    };
    let about_map = |cause| format!("its maze, {}: {cause} (--map names another)", path.display());
    let drawing = drawing::only_drawing(&text::read_file(&path).map_err(|error| about_map(error.to_string()))?);
    let drawing = drawing.map_err(|(line, cause)| about_map(format!("line {line}: {cause}")))?;
    // Tables that were joined have a header each.
    let rows =
        rows.map(|line| (line.number, cells(&line.text))).filter(move |(_, cells)| !has_header || *cells != first);
    streamed(rows.map(move |(number, cells)| (number, route(cells, &columns, &drawing))))
}

fn route(cells: Vec<String>, columns: &Columns, drawing: &drawing::Drawing) -> Result<Case, String> {
    let mismatch = format!("expected {} values, found {}", columns.header.len(), cells.len());
    let cells = table::under(&columns.header, cells).ok_or(mismatch)?;
    let number = |column: usize| {
        let cell = &cells[column];
        let whole = cell.strip_suffix(".0").unwrap_or(cell).parse::<u32>();
        whole.map_err(|_| format!("expected a whole number, found {}", quote(cell)))
    };
    let [sx, sy, gx, gy] = columns.ends.map(|column| number(column).map(|number| number as usize));
    let (from, to) = ((sx?, sy?), (gx?, gy?));
    let length = columns.length.filter(|&column| !cells[column].is_empty()).map(number).transpose()?;
    let claims = Vec::from_iter(length.map(|length| Claim::Mate(length.into())));
    let id = Some(format!("{},{} to {},{}", from.0, from.1, to.0, to.1));
    Ok(Case { id, claims, ..Case::at(drawing.clone().text(Some(from), Some(to))?) })
}
