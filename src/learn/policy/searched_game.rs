//! A self-play game of a policy, as the self-play file holds it. `docs/formats.md` gives its layout.

use nom::bytes::complete::tag;
use nom::combinator::all_consuming;
use nom::multi::{length_count, length_data, many1};
use nom::number::complete::{i8 as signed_byte, le_u16, u8 as byte};
use nom::{IResult, Parser};

use super::episode::{Episode, Example, owner_from_byte};
use crate::learn::selfplay::file::Body;
use crate::model::{Notation, Planar, Random, Style};

/// The first byte of the body. A scored game has one of the lower numbers there.
const KIND: &[u8] = &[4];
/// Only so many of the likeliest moves are stored. The others share what probability is left.
const STORED_MOVES: usize = 12;
/// Searches count as rare in a game if fewer than one move in this many had one.
const RARE_ONE_IN: usize = 8;
const CERTAIN: f32 = u16::MAX as f32;

/// Moves are kept as their codes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SearchedMove {
    played: u16,
    policy: Vec<(u16, u16)>,
}

impl SearchedMove {
    /// `policy` holds the search's probabilities, the likeliest first. It is empty if the move was not searched.
    pub fn new(played: u16, policy: &[(u16, f32)]) -> Self {
        let stored = policy.iter().take(STORED_MOVES).map(|&(code, chance)| (code, (chance * CERTAIN) as u16));
        Self { played, policy: stored.collect() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SearchedGame {
    /// The text of the first position.
    pub start: String,
    /// The first player's ownership of each cell at the end.
    pub owners: Vec<i8>,
    pub moves: Vec<SearchedMove>,
}

impl Body for SearchedGame {
    fn to_body(&self) -> Vec<u8> {
        let mut body = KIND.to_vec();
        for bytes in [self.start.as_bytes(), bytemuck::cast_slice(&self.owners)] {
            body.extend((bytes.len() as u16).to_le_bytes());
            body.extend(bytes);
        }
        for SearchedMove { played, policy } in &self.moves {
            body.extend(played.to_le_bytes());
            body.push(policy.len() as u8);
            body.extend(policy.iter().flat_map(|&(code, chance)| [code, chance]).flat_map(u16::to_le_bytes));
        }
        body
    }

    fn from_body(body: &[u8]) -> Option<Self> {
        let start = length_data(le_u16).map_opt(|text| str::from_utf8(text).ok());
        let searched =
            (le_u16, length_count(byte, (le_u16, le_u16))).map(|(played, policy)| SearchedMove { played, policy });
        let fields: IResult<_, _, ()> =
            all_consuming((tag(KIND), start, length_count(le_u16, signed_byte), many1(searched))).parse(body);
        let (_, (_, start, owners, moves)) = fields.ok()?;
        Some(Self { start: start.into(), owners, moves })
    }

    fn positions(&self) -> usize {
        self.moves.len()
    }
}

impl SearchedGame {
    /// Calls `visit` with each ply, its position, and the search's probabilities there. Returns `None` at the first thing
    /// that is impossible.
    fn replay<G: Planar + Notation>(&self, mut visit: impl FnMut(usize, &G, &[(G::Move, f32)])) -> Option<()> {
        let mut position =
            G::parse(&self.start, Style::PLAIN).ok().filter(|start| start.side().pow(2) == self.owners.len())?;
        for (ply, SearchedMove { played, policy }) in self.moves.iter().enumerate() {
            let decoded = |&(code, chance): &(u16, u16)| Some((position.decode(code)?, f32::from(chance) / CERTAIN));
            let moves = policy.iter().map(decoded).collect::<Option<Vec<_>>>()?;
            visit(ply, &position, &moves);
            position.play(position.decode(*played)?);
        }
        Some(())
    }

    pub fn is_possible<G: Planar + Notation>(&self) -> bool {
        self.replay::<G>(|_, _, _| ()).is_some()
    }

    pub fn episode<G: Planar + Notation>(&self, random: &mut Random) -> Episode {
        let is_searched = |ply: &usize| self.moves.get(*ply).is_some_and(|mv| !mv.policy.is_empty());
        let searches = (0..self.moves.len()).filter(is_searched).count();
        // Only a search teaches the move, so where searches are rare none is left out.
        let (takes_all_searches, mut examples) = (RARE_ONE_IN * searches < self.moves.len(), Vec::new());
        self.replay(|ply, position: &G, moves| {
            if takes_all_searches && is_searched(&ply)
                || Episode::takes(position.side(), self.moves.len() - ply, random)
            {
                let reply = Some(ply + 1).filter(is_searched).and_then(|next| {
                    position.after(position.decode(self.moves[ply].played)?).decode(self.moves[next].played)
                });
                examples.push(Example::drawn(position, moves, reply, random));
            }
        });
        Episode::new(examples, self.owners.iter().copied().map(owner_from_byte).collect())
    }
}
