//! The picture of a depth-first or breadth-first search: the order of its visits, and the path found.
//!
//! The searches know nothing of this. They are handed a wrapper that records every call to the puzzle.

use std::collections::HashMap;

use super::Failure;
use super::Settings;
use super::picture::{BoardImage, Legend, Node, NodeKind, Picture};
use crate::model::presentation::Sketch;
use crate::model::{Full, NotationError, Puzzle, PuzzleState, PuzzleStatus, Resources};
use crate::runtime::Control;
use crate::search::Algorithm;
use crate::search::puzzle::{self, Halt, Order, PuzzleQuery};

const MEMORY: usize = 256 << 20;

/// What has been drawn, and where in it the search stands.
#[derive(Default)]
struct Recorder {
    picture: Picture,
    /// The node of each step on the way to the present state.
    path: Vec<usize>,
    /// The node that first reached each numbered state.
    first_nodes: HashMap<u32, usize>,
    /// Each node that reached such a state again, with the node that reached it first.
    repeats: Vec<(usize, usize)>,
    visits: usize,
    has_backjumps: bool,
    failure: Option<Failure>,
}

impl Recorder {
    fn here(&self) -> usize {
        self.path.last().copied().unwrap_or(0)
    }

    /// After a failure nothing is drawn, and the search only has to end.
    fn add(&mut self, parent: usize, step: String) -> usize {
        let node = Node { parent: Some((parent, step)), kind: NodeKind::Skipped, ..Node::default() };
        self.picture.add(node).map_err(|failure| self.failure = Some(failure)).unwrap_or(0)
    }

    fn visit(&mut self, status: PuzzleStatus, image: &dyn Fn() -> BoardImage) {
        // A second visit follows a backjump. The state now holds a learned clause, so it gets a node of its own.
        if self.picture.nodes[self.here()].kind != NodeKind::Skipped {
            let again = self.add(self.here(), "lesson".into());
            self.path.pop();
            self.path.push(again);
            self.has_backjumps = true;
        }
        let (here, board) = (self.here(), self.picture.board(image).map_err(|failure| self.failure = Some(failure)));
        self.visits += 1;
        let node = &mut self.picture.nodes[here];
        (node.heading, node.board) = (format!("#{}", self.visits), board.unwrap_or(None));
        node.kind = match status {
            PuzzleStatus::Solved => NodeKind::Success,
            PuzzleStatus::Open => NodeKind::Searched,
            PuzzleStatus::DeadEnd => NodeKind::Failure,
        };
    }

    fn arrive(&mut self, node: usize, state: Option<u32>) {
        self.path.push(node);
        let first = state.map_or(node, |state| *self.first_nodes.entry(state).or_insert(node));
        self.repeats.extend((first != node).then_some((node, first)));
    }

    fn finish(mut self, order: Order, halt: Option<Halt>) -> Result<Picture, Failure> {
        self.failure.map_or(Ok(()), Err)?;
        let nodes = &mut self.picture.nodes;
        for (node, first) in self.repeats {
            let original = Some(&nodes[first].heading).filter(|heading| !heading.is_empty());
            nodes[node].notes = vec![original.map_or("queued".into(), |original| format!("as {original}"))];
            nodes[node].kind = NodeKind::Transposition;
        }
        let goal = nodes.iter().position(|node| node.kind == NodeKind::Success);
        let path: Vec<_> = std::iter::successors(goal, |&node| Some(nodes[node].parent.as_ref()?.0)).collect();
        path.into_iter().for_each(|node| nodes[node].is_highlighted = true);
        let ending = match halt {
            None if goal.is_some() => "solved",
            None => "no solution",
            Some(Halt::Stopped) => "stopped by --nodes",
            Some(Halt::TooDeep) => "stopped by --depth",
            Some(Halt::Full) => "out of memory",
        };
        let (name, waiting) = match order {
            Order::DepthFirst => ("dfs", "still on the stack"),
            Order::BreadthFirst => ("bfs", "still in the queue"),
        };
        let mut remarks = vec!["#n: the order of visits.".to_owned()];
        remarks.extend((!self.first_nodes.is_empty()).then(|| "A step straight back is left out.".into()));
        let backjump = "lesson: the search jumps back here with what a dead end taught it.";
        remarks.extend(self.has_backjumps.then(|| backjump.into()));
        self.picture.legend = Legend {
            title: format!("{name}, visits: {}, {ending}", self.visits),
            shapes: vec!["visited".into()],
            highlight: "the path found",
            kinds: vec![
                (NodeKind::Success, "the solution"),
                (NodeKind::Failure, "a dead end"),
                (NodeKind::Transposition, "reached before by another way"),
                (NodeKind::Skipped, if self.has_backjumps { "never tried" } else { waiting }),
            ],
            remarks,
        };
        Ok(self.picture)
    }
}

struct Traced<'a, P: PuzzleState> {
    puzzle: P,
    recorder: &'a mut Recorder,
    /// For each node, the steps that it offered and the nodes that they lead to.
    offered: HashMap<usize, Vec<(P::Step, usize)>>,
    control: &'a Control,
}

impl<P: PuzzleState> Traced<'_, P> {
    fn leads_back(&mut self, step: P::Step) -> bool {
        let parent = self.recorder.picture.nodes[self.recorder.here()].parent.as_ref().map(|&(parent, _)| parent);
        self.puzzle.state().is_some() && {
            self.puzzle.take(step);
            let first = self.puzzle.state().and_then(|state| self.recorder.first_nodes.get(&state).copied());
            self.puzzle.take_back(step);
            first.is_some() && first == parent
        }
    }
}

impl<P: PuzzleState> PuzzleState for Traced<'_, P> {
    type Step = P::Step;
    type Move = P::Move;

    fn expand(&mut self, steps: &mut Vec<P::Step>) -> PuzzleStatus {
        let known = steps.len();
        let status = self.puzzle.expand(steps);
        self.recorder.visit(status, &|| BoardImage::Sketch(self.puzzle.sketch()));
        let here = self.recorder.here();
        for &step in &steps[known..] {
            if self.recorder.failure.is_none() && !self.leads_back(step) {
                let node = self.recorder.add(here, self.puzzle.step_text(step));
                self.offered.entry(here).or_default().push((step, node));
            }
        }
        if status == PuzzleStatus::Open && !self.offered.contains_key(&here) {
            self.recorder.picture.nodes[here].kind = NodeKind::Failure;
        }
        if self.recorder.failure.is_some() {
            self.control.stop();
        }
        status
    }

    fn take(&mut self, step: P::Step) {
        self.puzzle.take(step);
        let here = self.recorder.here();
        match self.offered.get(&here).into_iter().flatten().find(|offer| offer.0 == step) {
            Some(&(_, node)) => self.recorder.arrive(node, self.puzzle.state()),
            None => self.recorder.path.push(here),
        }
    }

    fn take_back(&mut self, step: P::Step) {
        self.puzzle.take_back(step);
        self.recorder.path.pop();
    }

    fn jump_to(&mut self, state: u32) {
        self.puzzle.jump_to(state);
        self.recorder.path = Vec::from_iter(self.recorder.first_nodes.get(&state).copied());
    }

    fn settle(&mut self) -> bool {
        self.puzzle.settle()
    }

    fn solution(&self, steps: &[P::Step]) -> Vec<P::Move> {
        self.puzzle.solution(steps)
    }

    fn bytes(&self) -> usize {
        self.puzzle.bytes()
    }

    fn state(&self) -> Option<u32> {
        self.puzzle.state()
    }

    fn learn(&mut self) -> Option<usize> {
        self.puzzle.learn()
    }

    fn step_text(&self, step: P::Step) -> String {
        self.puzzle.step_text(step)
    }

    fn sketch(&self) -> Sketch {
        self.puzzle.sketch()
    }
}

pub fn draw<B: Puzzle>(settings: &Settings) -> Result<Picture, Failure> {
    let order = match settings.algorithm {
        None if B::WANTS_SHORTEST => Order::BreadthFirst,
        None | Some(Algorithm::Dfs) => Order::DepthFirst,
        Some(Algorithm::Bfs) => Order::BreadthFirst,
        Some(_) => return Err(format!("{} is a puzzle, whose algorithms are dfs and bfs", B::NAME).into()),
    };
    let mut resources = Resources::default();
    for (name, value) in &settings.options {
        let mut named = B::OPTIONS.iter().filter(|option| option.name == name);
        named.try_for_each(|option| resources.load(option, value)).map_err(|cause| format!("{value}: {cause}"))?;
    }
    let mut board = B::parse(settings.fen.as_deref().unwrap_or(B::EXAMPLE))?;
    board.use_resources(&resources);
    board.check_resources()?;
    for word in settings.moves.split_whitespace() {
        board.play(&board.parse_move(word).ok_or_else(|| NotationError::IllegalMove(word.into()))?);
    }
    let puzzle = board.puzzle(MEMORY).map_err(|Full| "the puzzle is too large to draw")?;
    let mut recorder =
        Recorder { picture: settings.picture("stop the search early with --nodes"), ..Recorder::default() };
    let root = recorder.picture.add(Node { kind: NodeKind::Skipped, ..Node::default() })?;
    recorder.arrive(root, puzzle.state());

    let control = Control::new(Some(settings.nodes.unwrap_or(u64::MAX)), None);
    let query = PuzzleQuery {
        order,
        solutions: 1,
        depth: settings.plies_to_draw(),
        bytes: MEMORY,
        bytes_per_move: 0,
        report: &|_| (),
    };
    let traced = Traced { puzzle, recorder: &mut recorder, offered: HashMap::new(), control: &control };
    let halt = puzzle::search(traced, query, &mut control.phase().meter()).halt;
    let mut picture = recorder.finish(order, halt)?;
    picture.legend.remarks.extend(board.resource_note());
    Ok(picture)
}
