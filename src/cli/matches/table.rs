//! A tournament's rating table and crosstable, as lines of text.

use std::collections::HashMap;

use console::{Alignment, measure_text_width, pad_str};

use crate::arena::{Rating, Standings};

/// The first two columns of each table give an engine's rank and name.
const LABELS: usize = 2;
const GAP: &str = "  ";

pub struct Tables<'a> {
    pub names: Vec<&'a str>,
    pub standings: &'a Standings,
    pub ranking: Vec<(usize, Rating)>,
}

/// A column's cells, with its heading first.
type Column = Vec<String>;

fn width(column: &Column) -> usize {
    column.iter().map(|cell| measure_text_width(cell)).max().unwrap_or(0)
}

fn lay_out(columns: &[Column]) -> Vec<String> {
    let widths: Vec<_> = columns.iter().map(width).collect();
    let line = |row: usize| {
        let alignment = |index| if index == LABELS - 1 { Alignment::Left } else { Alignment::Right };
        let cell = |(index, column): (usize, &Column)| {
            pad_str(&column[row], widths[index], alignment(index), None).into_owned()
        };
        columns.iter().enumerate().map(cell).collect::<Vec<_>>().join(GAP).trim_end().to_owned()
    };
    (0..columns[0].len()).map(line).collect()
}

impl Tables<'_> {
    fn column(&self, heading: impl ToString, cell: impl Fn(usize, &Rating) -> String) -> Column {
        [heading.to_string()]
            .into_iter()
            .chain(self.ranking.iter().map(|(engine, rating)| cell(*engine, rating)))
            .collect()
    }

    fn labels(&self) -> Vec<Column> {
        let ranks = ["Rank".into()].into_iter().chain((1..=self.ranking.len()).map(|rank| rank.to_string()));
        vec![ranks.collect(), self.column("Engine", |engine, _| self.names[engine].into())]
    }

    pub fn ratings(&self) -> Vec<String> {
        let (mut columns, faults) = (self.labels(), self.standings.faults());
        let if_played = |rating: &Rating, text: String| if rating.games > 0 { text } else { String::new() };
        columns.extend([
            self.column("Elo", |_, rating| rating.elo.map_or(String::new(), |elo| format!("{:+}", elo.round() as i64))),
            self.column("±", |_, rating| {
                if_played(rating, rating.error.map_or("∞".into(), |error| format!("{error:.0}")))
            }),
            self.column("Games", |_, rating| rating.games.to_string()),
            self.column("Points", |_, rating| format!("{:.1}", rating.points)),
            self.column("Score", |_, rating| {
                if_played(rating, format!("{:.1} %", 100.0 * rating.points / rating.games as f64))
            }),
        ]);
        columns.extend(
            faults
                .iter()
                .any(|&count| count > 0)
                .then(|| self.column("Faults", |engine, _| faults[engine].to_string())),
        );
        lay_out(&columns)
    }

    /// Each cell gives the points of the row's engine against the column's, out of their games. The table is cut into
    /// blocks of columns that fit into `room`. A gauntlet needs only the column of its first engine.
    pub fn crosstable(&self, room: usize) -> Vec<Vec<String>> {
        let mut cells = HashMap::new();
        for ([one, other], totals) in self.standings.pairings().filter(|(_, totals)| totals.games() > 0) {
            let (points, games) = (totals.points(), totals.games());
            cells.extend([([one, other], (points, games)), ([other, one], (games as f64 - points, games))]);
        }
        let opponents = self.ranking.iter().map(|(engine, _)| *engine).zip(1..);
        let mut blocks = vec![self.labels()];
        for (opponent, rank) in opponents.filter(|&(engine, _)| engine == 0 || !self.standings.schedule.is_gauntlet()) {
            let column = self.column(format!("vs {rank}"), |engine, _| {
                cells.get(&[engine, opponent]).map_or("-".into(), |(points, games)| format!("{points:.1}/{games}"))
            });
            let used = |block: &Vec<Column>| block.iter().map(|column| width(column) + GAP.len()).sum::<usize>();
            match blocks.last_mut() {
                Some(block) if block.len() == LABELS || used(block) + width(&column) <= room => block.push(column),
                _ => blocks.push([self.labels(), vec![column]].concat()),
            }
        }
        blocks.iter().map(|block| lay_out(block)).collect()
    }
}
