//! What a learning folder remembers between runs: the contents of `state.json`.

use serde::{Deserialize, Serialize};

use crate::arena::Totals;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct State {
    version: u32,
    pub game: String,
    pub seed: u64,
    pub core_seconds: f64,
    /// The size of the self-play files when they were last trained on.
    pub trained_bytes: u64,
    /// The steps of a policy's training that its checkpoint holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<u64>,
    pub stage: Stage,
    pub generations: Vec<Generation>,
}

/// How far the current generation has come.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Playing,
    /// Holds each file's name and its length when training began, so that a growing file does not invalidate the
    /// checkpoint.
    Training(Vec<(String, u64)>),
    Gating(Gate),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Gate {
    /// The number of positions that the candidate was trained on.
    pub positions: u64,
    pub neurons: usize,
    /// The candidate's node limit for each move.
    pub nodes: u64,
    pub totals: Totals,
}

/// A row of the log.
#[derive(Clone, Serialize, Deserialize)]
pub struct Generation {
    pub generation: usize,
    /// The processor time that the folder has used so far.
    pub core_hours: f64,
    pub positions: u64,
    pub neurons: usize,
    /// The number of games in the match against the previous best network.
    pub games: u64,
    pub elo: Option<f64>,
    pub elo_error: Option<f64>,
    pub llr: f64,
    pub accepted: bool,
}

impl Generation {
    pub const COLUMNS: &str = "generation\tcore_hours\tpositions\tneurons\tgames\telo\telo_error\tllr\taccepted";

    pub fn row(&self) -> String {
        let Self { generation, core_hours, positions, neurons, games, llr, accepted, .. } = self;
        let [elo, error] = [self.elo, self.elo_error].map(|elo| elo.map_or(String::new(), |elo| format!("{elo:.1}")));
        format!("{generation}\t{core_hours:.3}\t{positions}\t{neurons}\t{games}\t{elo}\t{error}\t{llr:.2}\t{accepted}")
    }
}

impl State {
    pub fn new(game: &str, seed: u64) -> Self {
        let (game, stage) = (game.into(), Stage::Playing);
        Self {
            version: VERSION,
            game,
            seed,
            core_seconds: 0.0,
            trained_bytes: 0,
            steps: None,
            stage,
            generations: Vec::new(),
        }
    }

    pub fn from_json(bytes: &[u8], game: &str) -> Result<Self, String> {
        let damaged =
            |cause| format!("it is damaged ({cause}); remove it to go on from the best network and the games");
        let json: serde_json::Value = serde_json::from_slice(bytes).map_err(damaged)?;
        if let Some(version) = json["version"].as_u64().filter(|&version| version != u64::from(VERSION)) {
            return Err(format!("it has format version {version}, and this release reads up to {VERSION}"));
        }
        let state: Self = serde_json::from_value(json).map_err(damaged)?;
        if state.game == game { Ok(state) } else { Err(format!("the folder learns {}, not {game}", state.game)) }
    }

    /// The number of the current generation, counted from 1.
    pub fn generation(&self) -> usize {
        self.generations.len() + 1
    }
}
