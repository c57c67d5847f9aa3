//! One game between a person and the engine, from the greeting to the result.

use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::autosave::Autosave;
use super::scoresheet::Scoresheet;
use super::terminal::Terminal;
use super::{clocks, judgement, screen};
use crate::cli::Failure;
use crate::engine::{Engine, Limits, Variation};
use crate::model::notation::quote;
use crate::model::{Outcome, Player, for_player};
use crate::records::{DeadStones, GameResult, Termination};

const COMMANDS: &str = "  moves    list the legal moves
  hint     ask what the engine would play at full strength
  eval     ask how the engine judges the position
  undo     take back your last move
  flip     turn the board round
  draw     offer a draw
  resign   give up
  quit     leave the game unfinished
  help     show this";
/// A wrong move is answered with the legal ones, if there are no more than this.
const FEW_MOVES: usize = 12;

enum Turn {
    Taken,
    Ended(GameResult),
    Quit,
}

pub struct InteractiveGame<'a> {
    pub sheet: Scoresheet,
    pub engine: Engine,
    /// The limits of the engine's moves, besides its clock.
    pub limits: Limits,
    /// The limits of the searches that the person asks for, during which no clock runs.
    pub advice_limits: Limits,
    pub human: Player,
    /// The player from whose end the board is shown.
    pub viewer: Player,
    /// The record as the output file has it already. It is not added a second time.
    pub already_saved: Option<String>,
    pub terminal: &'a mut Terminal,
    pub autosave: &'a Option<Autosave>,
}

impl InteractiveGame<'_> {
    /// Returns the line that says how the game ended.
    pub fn play(mut self) -> Result<String, Failure> {
        self.greet();
        let result = loop {
            self.update_record(None)?;
            if self.sheet.position.result().is_some() {
                self.show_board();
                break self.final_result();
            }
            let turn =
                if self.sheet.position.mover() == self.human { self.humans_turn()? } else { self.engines_turn()? };
            match turn {
                Turn::Taken => {}
                Turn::Ended(result) => break result,
                Turn::Quit => return Ok(format!("The game is unfinished, at {}", self.sheet.position.setup_text())),
            }
        };
        let ending = format!("{}.", result.reason);
        self.update_record(Some(result))?;
        Ok(ending)
    }

    fn side(&self, player: Player) -> &'static str {
        self.sheet.position.game.conventions().sides[player.index()]
    }

    /// Such as `White (you)`.
    fn name(&self, player: Player) -> String {
        format!("{} ({})", self.side(player), if player == self.human { "you" } else { "Secateur" })
    }

    fn greet(&mut self) {
        let (game, own, other) = (self.engine.game_id(), self.side(self.human), self.side(!self.human));
        let options = self.engine.options();
        let level =
            if options.limits_strength { format!("level {}", options.elo) } else { "full strength (see --elo)".into() };
        self.terminal.say(format_args!("A game of {game}. {own}: you. {other}: Secateur, at {level}."));
        self.explain_notation();
        self.terminal.say("You can also type moves, hint, eval, undo, flip, draw, resign, quit or help.");
    }

    fn explain_notation(&mut self) {
        let text = self.sheet.position.game.conventions().instructions;
        let text = match self.sheet.position.familiar_moves().first() {
            Some(mv) if text.is_empty() => format!("Write a move such as {mv}."),
            _ => text.into(),
        };
        self.terminal.say(screen::wrap(&text.split(' ').map(String::from).collect::<Vec<_>>()));
    }

    fn board(&self) -> String {
        screen::draw(&self.sheet.position.seen_by(self.viewer), self.terminal.has_colour)
    }

    fn show_board(&mut self) {
        self.terminal.say(format_args!("\n{}\n", self.board()));
        if let Some(both) = self.sheet.clocks {
            let show = |player: Player| format!("{} {}", self.name(player), clocks::show(both[player.index()].shown()));
            self.terminal.say(format_args!("Clocks: {}", Player::BOTH.map(show).join(", ")));
        }
    }

    fn flip(&mut self) {
        let before = self.board();
        self.viewer = !self.viewer;
        if self.board() == before {
            self.terminal.say("Both players see this board the same way round.");
        } else {
            self.show_board();
        }
    }

    /// Plays a move in the protocol's spelling, and announces any forced pass that follows it.
    fn make(&mut self, word: &str) -> Result<Turn, Failure> {
        self.sheet.play(word)?;
        if let Some(ply) = self.sheet.position.plies().last().filter(|ply| ply.is_implied) {
            let who = if ply.player == self.human { "You have" } else { "Secateur has" };
            self.terminal.say(format_args!("{who} no move but to {}.", ply.text));
        }
        Ok(Turn::Taken)
    }

    fn engines_turn(&mut self) -> Result<Turn, Failure> {
        let (own, mut limits) = (!self.human, self.limits.clone());
        if let Some(clocks) = &self.sheet.clocks {
            limits = clocks[own.index()].limit(limits, own, &clocks[self.human.index()]);
            self.engine.warm_up();
        }
        let started = Instant::now();
        let word = match self.sheet.position.closing_move() {
            Some(word) => word,
            None => self.search(&limits)?.moves.swap_remove(0),
        };
        if self.sheet.spend(started.elapsed()) {
            return Ok(Turn::Ended(self.flag_fall()));
        }
        self.terminal.say(format_args!("Secateur plays {}", self.sheet.position.familiar(&word)?));
        self.make(&word)
    }

    /// The engine's best line for whoever's turn it is. It has at least one move.
    fn search(&mut self, limits: &Limits) -> Result<Variation, Failure> {
        self.engine.copy_position(&self.sheet.position);
        let spinner = ProgressBar::new_spinner().with_message("thinking");
        let spinner = if self.terminal.has_colour { spinner } else { ProgressBar::hidden() };
        spinner.enable_steady_tick(Duration::from_millis(120));
        let answer = self.engine.search(limits);
        spinner.finish_and_clear();
        answer.errors.iter().for_each(|cause| self.terminal.say(format_args!("warning: {cause}")));
        let best = answer.info.variations.into_iter().next().filter(|line| !line.moves.is_empty());
        Ok(best.ok_or("the engine found no move")?)
    }

    fn humans_turn(&mut self) -> Result<Turn, Failure> {
        self.show_board();
        loop {
            let (asked, line) = (Instant::now(), self.terminal.ask("Your move: ")?);
            if self.sheet.spend(asked.elapsed()) {
                return Ok(Turn::Ended(self.flag_fall()));
            }
            let Some(line) = line else { return Ok(Turn::Quit) };
            // `e2 e4` and `e2 - e4` are as clear as `e2-e4`.
            let line = [" - ", " : ", " x "].iter().fold(line, |line, sign| line.replace(sign, sign.trim()));
            let word = line.split_whitespace().collect::<Vec<_>>().join("-");
            // Moves come first, as a game may have one that is spelled like a command.
            match (self.sheet.position.interpret(&word), word.to_ascii_lowercase().as_str()) {
                (Ok(mv), _) => return self.make(&mv),
                (_, "") => {}
                (_, "moves") => self.terminal.say(screen::wrap(&self.sheet.position.familiar_moves())),
                (_, "hint") => self.hint()?,
                (_, "eval") => self.evaluate()?,
                (_, "flip") => self.flip(),
                (_, "undo") if self.sheet.undo(self.human) => return Ok(Turn::Taken),
                (_, "undo") => self.terminal.say("You have made no move to take back."),
                (_, "draw") => {
                    let best = self.consult(true)?;
                    let Err(reason) = judgement::accepts_draw(&self.sheet.position, &best) else {
                        return Ok(Turn::Ended(self.result(Outcome::Draw, None, Termination::Normal, " by agreement")));
                    };
                    self.terminal.say(format_args!("Secateur declines the draw: {reason}."));
                }
                (_, "resign") => {
                    let outcome = for_player(self.human, Outcome::Loss);
                    return Ok(Turn::Ended(self.result(outcome, None, Termination::Resignation, " by resignation")));
                }
                (_, "quit" | "exit") => return Ok(Turn::Quit),
                (_, "help" | "?") => {
                    self.explain_notation();
                    self.terminal.say(COMMANDS);
                }
                (Err(reason), _) => self.refuse(line.trim(), reason),
            }
        }
    }

    fn refuse(&mut self, typed: &str, reason: Option<String>) {
        let (typed, moves) = (quote(typed), self.sheet.position.familiar_moves());
        let advice = if moves.len() <= FEW_MOVES {
            format!("You can play {}", moves.join(" "))
        } else {
            "Type moves for the legal ones, or help.".into()
        };
        self.terminal.say(match reason {
            Some(cause) => format!("Illegal move {typed}: {cause}.\n{advice}"),
            None => format!("{typed} is neither a legal move nor a command.\n{advice}"),
        });
    }

    /// Searches at full strength. Only a search that `is_analysis` is sure to do without the opening book.
    fn consult(&mut self, is_analysis: bool) -> Result<Variation, Failure> {
        let is_limited = self.engine.options().limits_strength;
        self.engine.set_option("UCI_LimitStrength", "false")?;
        let best = self.search(&Limits { is_analysis, ..self.advice_limits.clone() })?;
        if is_limited {
            self.engine.set_option("UCI_LimitStrength", "true")?;
            // A weak level must not find the deep results in its table.
            self.engine.forget();
        }
        Ok(best)
    }

    fn hint(&mut self) -> Result<(), Failure> {
        let word = match self.sheet.position.closing_move() {
            Some(word) => word,
            None => self.consult(false)?.moves.swap_remove(0),
        };
        self.terminal.say(format_args!("Hint: {}", self.sheet.position.familiar(&word)?));
        Ok(())
    }

    fn evaluate(&mut self) -> Result<(), Failure> {
        let best = self.consult(true)?;
        let words = judgement::describe(&self.sheet.position, &best, &|player| self.name(player));
        self.terminal.say(format_args!("Evaluation: {words}."));
        Ok(())
    }

    /// The result when the mover's time has run out.
    fn flag_fall(&self) -> GameResult {
        let loser = self.sheet.position.mover();
        if self.sheet.position.can_win(!loser) {
            return self.result(for_player(loser, Outcome::Loss), None, Termination::Time, " on time");
        }
        let how = format!(", as {} is out of time and {} cannot win", self.name(loser), self.name(!loser));
        self.result(Outcome::Draw, None, Termination::Time, &how)
    }

    /// The result of a game that the rules have ended. People leave dead stones on the board, so the
    /// game judges which those are.
    fn final_result(&self) -> GameResult {
        let score = self.sheet.position.count(DeadStones::Judged);
        let ending = self.sheet.position.seen_by(self.human).ending.map_or(String::new(), |rule| format!(" by {rule}"));
        self.result(score.outcome, score.lead, Termination::Normal, &(ending + &score.details()))
    }

    fn result(&self, outcome: Outcome, lead: Option<f32>, termination: Termination, how: &str) -> GameResult {
        let reason = match outcome.choose([Some(Player::Second), None, Some(Player::First)]) {
            Some(winner) => format!("{} wins{how}", self.name(winner)),
            None => format!("The game is drawn{how}"),
        };
        GameResult { outcome, lead, termination, reason }
    }

    fn update_record(&self, result: Option<GameResult>) -> Result<(), Failure> {
        let Some(autosave) = self.autosave else { return Ok(()) };
        let record = Some(self.sheet.write(result)?).filter(|record| Some(record) != self.already_saved.as_ref());
        autosave.update(record.unwrap_or_default());
        Ok(())
    }
}
