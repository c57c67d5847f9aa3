//! The picture of a depth-first or breadth-first search: the order of its visits, and the path found.
//!
//! The searches know nothing of this. They are handed a puzzle that notes what is done to it.

use super::Failure;
use std::collections::HashMap;

use super::Settings;
use super::picture::{Art, Legend, Look, Node, Picture};
use crate::model::presentation::Sketch;
use crate::model::{Full, NotationError, Prospect, Puzzle, PuzzleState, Resources};
use crate::runtime::Control;
use crate::search::Algorithm;
use crate::search::puzzle::{self, Halt, Order, Quest};

const MEMORY: usize = 256 << 20;

/// What has been drawn, and where in it the search stands.
struct Notes<'a> {
    picture: &'a mut Picture,
    /// The node of each step on the way to the present state.
    trail: Vec<usize>,
    /// The node that first reached each numbered state.
    owners: HashMap<u32, usize>,
    /// Each node that reached such a state again, with that first one.
    repeats: Vec<(usize, usize)>,
    visits: usize,
    has_lessons: bool,
    failure: Option<Failure>,
}

impl Notes<'_> {
    fn here(&self) -> usize {
        self.trail.last().copied().unwrap_or(0)
    }

    /// After a failure nothing is drawn, and the search only has to end.
    fn add(&mut self, parent: usize, step: String) -> usize {
        let node = Node { parent: Some((parent, step)), look: Look::Skipped, ..Node::default() };
        self.picture.add(node).map_err(|failure| self.failure = Some(failure)).unwrap_or(0)
    }

    fn visit(&mut self, prospect: Prospect, art: &dyn Fn() -> Art) {
        // A lesson has sent the search back, and the state now holds what it taught.
        if self.picture.nodes[self.here()].look != Look::Skipped {
            let again = self.add(self.here(), "lesson".into());
            self.trail.pop();
            self.trail.push(again);
            self.has_lessons = true;
        }
        let (here, board) = (self.here(), self.picture.board(art).map_err(|failure| self.failure = Some(failure)));
        self.visits += 1;
        let node = &mut self.picture.nodes[here];
        (node.heading, node.board) = (format!("#{}", self.visits), board.unwrap_or(None));
        node.look = match prospect {
            Prospect::Solved => Look::Success,
            Prospect::Open => Look::Searched,
            Prospect::DeadEnd => Look::Failure,
        };
    }

    fn arrive(&mut self, node: usize, state: Option<u32>) {
        self.trail.push(node);
        let owner = state.map_or(node, |state| *self.owners.entry(state).or_insert(node));
        self.repeats.extend((owner != node).then_some((node, owner)));
    }

    fn finish(self, order: Order, halt: Option<Halt>) -> Result<(), Failure> {
        self.failure.map_or(Ok(()), Err)?;
        let nodes = &mut self.picture.nodes;
        for (node, owner) in self.repeats {
            let twin = Some(&nodes[owner].heading).filter(|heading| !heading.is_empty());
            nodes[node].notes = vec![twin.map_or("queued".into(), |twin| format!("as {twin}"))];
            nodes[node].look = Look::Recalled;
        }
        let goal = nodes.iter().position(|node| node.look == Look::Success);
        let path: Vec<_> = std::iter::successors(goal, |&node| Some(nodes[node].parent.as_ref()?.0)).collect();
        path.into_iter().for_each(|node| nodes[node].is_marked = true);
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
        remarks.extend((!self.owners.is_empty()).then(|| "A step straight back is left out.".into()));
        let has_lessons = self.has_lessons;
        remarks
            .extend(has_lessons.then(|| "lesson: the search jumps back here with what a dead end taught it.".into()));
        self.picture.legend = Legend {
            title: format!("{name}, visits: {}, {ending}", self.visits),
            shapes: vec!["visited".into()],
            marked: "the path found",
            looks: vec![
                (Look::Success, "the solution"),
                (Look::Failure, "a dead end"),
                (Look::Recalled, "reached before by another way"),
                (Look::Skipped, if has_lessons { "never tried" } else { waiting }),
            ],
            remarks,
        };
        Ok(())
    }
}

struct Watched<'a, 'b, P: PuzzleState> {
    puzzle: P,
    notes: &'a mut Notes<'b>,
    /// By node, the steps that it offered and their nodes.
    offered: HashMap<usize, Vec<(P::Step, usize)>>,
    control: &'a Control,
}

impl<P: PuzzleState> Watched<'_, '_, P> {
    fn leads_back(&mut self, step: P::Step) -> bool {
        let parent = self.notes.picture.nodes[self.notes.here()].parent.as_ref().map(|&(parent, _)| parent);
        self.puzzle.state().is_some() && {
            self.puzzle.take(step);
            let owner = self.puzzle.state().and_then(|state| self.notes.owners.get(&state).copied());
            self.puzzle.take_back(step);
            owner.is_some() && owner == parent
        }
    }
}

impl<P: PuzzleState> PuzzleState for Watched<'_, '_, P> {
    type Step = P::Step;
    type Move = P::Move;

    fn expand(&mut self, steps: &mut Vec<P::Step>) -> Prospect {
        let known = steps.len();
        let prospect = self.puzzle.expand(steps);
        self.notes.visit(prospect, &|| Art::Sketch(self.puzzle.sketch()));
        let here = self.notes.here();
        for &step in &steps[known..] {
            if self.notes.failure.is_none() && !self.leads_back(step) {
                let node = self.notes.add(here, self.puzzle.step_text(step));
                self.offered.entry(here).or_default().push((step, node));
            }
        }
        if prospect == Prospect::Open && !self.offered.contains_key(&here) {
            self.notes.picture.nodes[here].look = Look::Failure;
        }
        if self.notes.failure.is_some() {
            self.control.stop();
        }
        prospect
    }

    fn take(&mut self, step: P::Step) {
        self.puzzle.take(step);
        let here = self.notes.here();
        match self.offered.get(&here).into_iter().flatten().find(|offer| offer.0 == step) {
            Some(&(_, node)) => self.notes.arrive(node, self.puzzle.state()),
            None => self.notes.trail.push(here),
        }
    }

    fn take_back(&mut self, step: P::Step) {
        self.puzzle.take_back(step);
        self.notes.trail.pop();
    }

    fn jump_to(&mut self, state: u32) {
        self.puzzle.jump_to(state);
        self.notes.trail = Vec::from_iter(self.notes.owners.get(&state).copied());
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

pub fn draw<B: Puzzle>(settings: &Settings, picture: &mut Picture) -> Result<(), Failure> {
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
    let root = picture.add(Node { look: Look::Skipped, ..Node::default() })?;
    let mut notes = Notes {
        picture,
        trail: Vec::new(),
        owners: HashMap::new(),
        repeats: Vec::new(),
        visits: 0,
        has_lessons: false,
        failure: None,
    };
    notes.arrive(root, puzzle.state());

    let control = Control::new(Some(settings.nodes.unwrap_or(u64::MAX)), None);
    let quest =
        Quest { order, solutions: 1, depth: settings.plies_to_draw(), bytes: MEMORY, bytes_a_move: 0, report: &|_| () };
    let watched = Watched { puzzle, notes: &mut notes, offered: HashMap::new(), control: &control };
    let halt = puzzle::search(watched, quest, &mut control.phase().meter()).halt;
    notes.finish(order, halt)?;
    picture.legend.remarks.extend(board.resource_note());
    Ok(())
}
