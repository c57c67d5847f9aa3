//! The match that a new network must win to become the best.

use std::path::{Path, PathBuf};

use cpu_time::ProcessTime;

use super::Failure;
use crate::arena::{EngineSpec, Launch, MoveLimits, Openings, Schedule, Sprt, Totals, Tournament};
use crate::engine::{Engine, GameId, Limits};

pub struct GateRules {
    /// The engine option that loads a network.
    pub option: &'static str,
    /// The best network searches this many nodes a move. Unlike a clock, a node limit is fair on a busy machine.
    pub nodes: u64,
    pub sprt: Sprt,
    /// A match that is undecided by now is not worth the self-play that it displaces.
    pub most_games: u64,
}

impl GateRules {
    /// `networks` holds the candidate and then the best network. `nodes` is the candidate's limit for each move.
    pub fn gating_match(
        &self,
        game: GameId,
        networks: &[PathBuf; 2],
        nodes: u64,
        seed: u64,
        threads: usize,
        earlier: &Totals,
    ) -> Tournament {
        let engine = |name: &str, network: &Path, nodes| EngineSpec {
            name: name.into(),
            launch: Launch::InProcess,
            options: vec![("Hash".into(), "1".into()), (self.option.into(), network.display().to_string())],
            limits: MoveLimits { fixed: Limits { nodes: Some(nodes), ..Limits::default() }, ..MoveLimits::default() },
            ponders: false,
        };
        Tournament {
            game,
            engines: vec![engine("candidate", &networks[0], nodes), engine("best", &networks[1], self.nodes)],
            schedule: Schedule::round_robin(2),
            openings: Openings::random(seed),
            // The pairs that an interruption left unfinished are replaced by later ones.
            games: Some(self.most_games + 2 * earlier.next_opening.saturating_sub(earlier.pairs())),
            sprt: Some(self.sprt),
            concurrency: threads,
            adjudicates: true,
        }
    }

    /// The nodes that the first network searches in the processor time that the second needs for its own.
    pub fn nodes_in_equal_time(&self, game: GameId, networks: &[PathBuf; 2]) -> Result<u64, Failure> {
        let mut spent = [(0.0, 0.0); 2];
        let mut engine = Engine::new(game);
        engine.set_option("Hash", "1")?;
        // The networks take turns, so that a change in the machine's speed affects both.
        for index in 0..12 {
            let opening = Openings::random(1).get(game, index)?;
            for (network, (seconds, nodes)) in networks.iter().zip(&mut spent) {
                engine.set_option(self.option, &network.display().to_string())?;
                engine.set_position(opening.start.as_deref(), &opening.moves)?;
                let started = ProcessTime::try_now()?;
                *nodes += engine.search(&Limits { nodes: Some(50_000), ..Limits::default() }).info.nodes as f64;
                *seconds += started.try_elapsed()?.as_secs_f64();
            }
        }
        let [candidate, best] = spent.map(|(seconds, nodes)| nodes / seconds);
        Ok(((self.nodes as f64 * candidate / best) as u64).max(1))
    }
}
