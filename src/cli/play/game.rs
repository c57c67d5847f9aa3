//! One game between a person and the engine, from the greeting to the result.

use std::time::Duration;

use indicatif::ProgressBar;

use super::autosave::Autosave;
use super::screen;
use super::terminal::Terminal;
use crate::cli::Failure;
use crate::engine::{Engine, Limits, Position};
use crate::model::notation::quote;
use crate::model::{Outcome, Player, for_player};
use crate::records::{DeadStones, GameRecord, GameResult, Termination};

const COMMANDS: &str = "  moves    list the legal moves
  hint     ask what the engine would play at full strength
  undo     take back your last move
  resign   give up
  quit     leave the game unfinished
  help     show this";
/// A wrong move is answered with the legal ones, if there are no more than this.
const FEW_MOVES: usize = 12;

enum Turn {
    Taken,
    Resigned,
    Quit,
}

pub struct InteractiveGame<'a> {
    pub position: Position,
    pub engine: Engine,
    pub limits: Limits,
    pub human: Player,
    pub terminal: &'a mut Terminal,
    pub autosave: &'a Option<Autosave>,
}

impl InteractiveGame<'_> {
    /// Returns the line that says how the game ended.
    pub fn play(mut self) -> Result<String, Failure> {
        self.greet();
        let result = loop {
            self.update_record(None)?;
            if self.position.result().is_some() {
                self.show_board();
                break self.final_result();
            }
            if self.position.mover() != self.human {
                self.engines_turn()?;
                continue;
            }
            self.show_board();
            match self.humans_turn()? {
                Turn::Taken => {}
                Turn::Resigned => {
                    let outcome = for_player(self.human, Outcome::Loss);
                    break self.result(outcome, None, Termination::Resignation, " by resignation");
                }
                Turn::Quit => return Ok(format!("The game is unfinished, at {}", self.position.text())),
            }
        };
        let ending = format!("{}.", result.reason);
        self.update_record(Some(result))?;
        Ok(ending)
    }

    fn side(&self, player: Player) -> &'static str {
        self.position.game.conventions().sides[player.index()]
    }

    fn engines_name(&self) -> String {
        let options = self.engine.options();
        if options.limits_strength { format!("Secateur {}", options.elo) } else { "Secateur".into() }
    }

    fn greet(&mut self) {
        let (game, own, other) = (self.engine.game_id(), self.side(self.human), self.side(!self.human));
        let options = self.engine.options();
        let level =
            if options.limits_strength { format!("level {}", options.elo) } else { "full strength (see --elo)".into() };
        self.terminal.say(format_args!("A game of {game}. {own}: you. {other}: Secateur, at {level}."));
        self.explain_notation();
        self.terminal.say("You can also type moves, hint, undo, resign, quit or help.");
    }

    fn explain_notation(&mut self) {
        let text = self.position.game.conventions().instructions;
        let text = match self.position.familiar_moves().first() {
            Some(mv) if text.is_empty() => format!("Write a move such as {mv}."),
            _ => text.into(),
        };
        self.terminal.say(screen::wrap(&text.split(' ').map(String::from).collect::<Vec<_>>()));
    }

    fn show_board(&mut self) {
        let board = screen::draw(&self.position.seen_by(self.human), self.terminal.has_colour);
        self.terminal.say(format_args!("\n{board}\n"));
    }

    /// Plays a move in the protocol's spelling, and announces any forced pass that follows it.
    fn make(&mut self, word: &str) -> Result<(), Failure> {
        self.position.play(word)?;
        self.position.play_implied()?;
        if let Some(ply) = self.position.plies().last().filter(|ply| ply.is_implied) {
            let who = if ply.player == self.human { "You have" } else { "Secateur has" };
            self.terminal.say(format_args!("{who} no move but to {}.", ply.text));
        }
        Ok(())
    }

    fn engines_turn(&mut self) -> Result<(), Failure> {
        let word = self.choose()?;
        self.terminal.say(format_args!("Secateur plays {}", self.position.familiar(&word)?));
        self.make(&word)
    }

    /// The engine's move for whoever's turn it is.
    fn choose(&mut self) -> Result<String, Failure> {
        if let Some(word) = self.position.closing_move() {
            return Ok(word);
        }
        self.engine.copy_position(&self.position);
        let spinner = ProgressBar::new_spinner().with_message("thinking");
        let spinner = if self.terminal.has_colour { spinner } else { ProgressBar::hidden() };
        spinner.enable_steady_tick(Duration::from_millis(120));
        let answer = self.engine.search(&self.limits);
        spinner.finish_and_clear();
        answer.errors.iter().for_each(|cause| self.terminal.say(format_args!("warning: {cause}")));
        Ok(answer.best_move().ok_or("the engine found no move")?.into())
    }

    fn humans_turn(&mut self) -> Result<Turn, Failure> {
        loop {
            let Some(line) = self.terminal.ask("Your move: ")? else { return Ok(Turn::Quit) };
            // `e2 e4` is as clear as `e2-e4`.
            let word = line.split_whitespace().collect::<Vec<_>>().join("-");
            // Moves come first, as a game may have one that is spelled like a command.
            match (self.position.interpret(&word), word.to_ascii_lowercase().as_str()) {
                (Ok(mv), _) => return self.make(&mv).map(|()| Turn::Taken),
                (_, "") => {}
                (_, "moves") => self.terminal.say(screen::wrap(&self.position.familiar_moves())),
                (_, "hint") => self.hint()?,
                (_, "undo") if self.undo() => return Ok(Turn::Taken),
                (_, "undo") => self.terminal.say("You have made no move to take back."),
                (_, "resign") => return Ok(Turn::Resigned),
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
        let (typed, moves) = (quote(typed), self.position.familiar_moves());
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

    fn hint(&mut self) -> Result<(), Failure> {
        let is_limited = self.engine.options().limits_strength;
        self.engine.set_option("UCI_LimitStrength", "false")?;
        let word = self.choose()?;
        if is_limited {
            self.engine.set_option("UCI_LimitStrength", "true")?;
            // A weak level must not find the deep results in its table.
            self.engine.forget();
        }
        self.terminal.say(format_args!("Hint: {}", self.position.familiar(&word)?));
        Ok(())
    }

    fn undo(&mut self) -> bool {
        let last = self.position.plies().iter().rposition(|ply| ply.player == self.human && !ply.is_implied);
        last.map(|kept| self.position.rewind(kept)).is_some()
    }

    /// The result of a game that the rules have ended. People leave dead stones on the board, so the
    /// game judges which those are.
    fn final_result(&self) -> GameResult {
        let score = self.position.count(DeadStones::Judged);
        let ending = self.position.seen_by(self.human).ending.map_or(String::new(), |rule| format!(" by {rule}"));
        self.result(score.outcome, score.lead, Termination::Normal, &(ending + &score.details()))
    }

    fn result(&self, outcome: Outcome, lead: Option<f32>, termination: Termination, how: &str) -> GameResult {
        let reason = match outcome.choose([Some(Player::Second), None, Some(Player::First)]) {
            Some(winner) => {
                format!("{} ({}) wins{how}", self.side(winner), if winner == self.human { "you" } else { "Secateur" })
            }
            None => format!("The game is drawn{how}"),
        };
        GameResult { outcome, lead, termination, reason }
    }

    fn update_record(&self, result: Option<GameResult>) -> Result<(), Failure> {
        let Some(autosave) = self.autosave else { return Ok(()) };
        let name = |player| if player == self.human { "Human".into() } else { self.engines_name() };
        let record = GameRecord {
            players: Player::BOTH.map(name),
            date: crate::records::today(),
            tags: vec![("Event".into(), "Casual game".into())],
            result,
            ..self.position.record()
        };
        autosave.update(self.position.write(&record)?);
        Ok(())
    }
}
