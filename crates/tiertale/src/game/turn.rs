//! One action in the story, from its handlers to the ending that it may bring.

use tiers::Outcome;

use super::{Flow, Game, Reply, State};
use crate::parser::Action;
use crate::problem::Problem;
use crate::script::EACH_TURN;
use crate::world::{Fact, Id, Value};

impl Game {
    pub(super) fn take_turn(&mut self, action: &Action, words: &[String], reply: &mut Reply) -> Flow {
        let (score, said) = (self.score(), reply.text.len());
        match self.play_out(action, reply) {
            Ok((flow, took_time)) => {
                self.remember(words);
                self.turns = self.turns.saturating_add(took_time.into());
                self.report_progress(score, reply);
                flow
            }
            Err(problem) => {
                self.runtime.world.borrow_mut().roll_back(0);
                reply.text.truncate(said);
                reply.say("Something went wrong in the game's own code, so nothing has changed.");
                reply.problems.push(problem);
                Flow::Stop
            }
        }
    }

    /// Describes the room without taking a turn.
    pub(super) fn look_around(&mut self, reply: &mut Reply) {
        let Some(verb) = self.runtime.program.vocabulary.position("look") else { return };
        match self.runtime.act(&Action { verb, ..Action::default() }, None) {
            Ok(outcome) => reply.say(message(&outcome)),
            Err(problem) => reply.problems.push(problem),
        }
        // Undoing a restart must also undo whatever its first look changed.
        let replaced = self.runtime.world.borrow_mut().commit();
        if let Some(past) = self.history.back_mut() {
            past.replaced.extend(replaced);
        }
    }

    /// Whether the rest of the line should run, and whether time passed.
    fn play_out(&self, action: &Action, reply: &mut Reply) -> Result<(Flow, bool), Problem> {
        let is_list = action.is_sweeping || action.nouns.len() > 1;
        let (mut flow, mut took_time, mut lines) = (Flow::Stop, false, Vec::new());
        for noun in action.nouns.iter().copied().map(Some).chain(action.nouns.is_empty().then_some(None)) {
            let world = || self.runtime.world.borrow();
            let label = noun.filter(|_| is_list).map(|noun| format!("{}: ", world()[noun].name())).unwrap_or_default();
            // An earlier noun in the list may have put this one out of reach.
            if !lines.is_empty() && noun.is_some_and(|noun| !world().in_sight().contains(&noun)) {
                lines.push(label + "You can't see that now.");
                continue;
            }
            let outcome = self.runtime.act(action, noun)?;
            took_time |= matches!(outcome, Outcome::Succeeded(_) | Outcome::Blocked(_));
            if matches!(outcome, Outcome::Succeeded(_)) {
                flow = Flow::Continue;
            }
            lines.push(label + message(&outcome));
            if self.ending().is_some() {
                break;
            }
        }
        reply.say(&lines.join("\n"));
        self.check_goal()?;
        if took_time && self.ending().is_none() {
            if let Outcome::Succeeded(text) | Outcome::Blocked(text) = self.runtime.announce(EACH_TURN, action)? {
                reply.say(&text);
            }
            self.check_goal()?;
        }
        Ok((flow, took_time))
    }

    fn check_goal(&self) -> Result<(), Problem> {
        let Some(goal) = self.manifest.goal.as_ref().filter(|_| self.ending().is_none()) else { return Ok(()) };
        let mut world = self.runtime.world.borrow_mut();
        if goal.placements.iter().all(|&(inner, outer)| world.encloses(outer, inner)) {
            for (name, text) in [("ended", "won"), ("epilogue", &goal.text)] {
                world
                    .change(Fact::Property(Id::STORY, name.into(), Some(Value::Text(text.into()))))
                    .map_err(Problem::new)?;
            }
        }
        Ok(())
    }

    fn report_progress(&self, old_score: i64, reply: &mut Reply) {
        let score = self.score();
        if let Some(ending) = self.ending() {
            reply.say(self.runtime.world.borrow()[Id::STORY].text("epilogue").unwrap_or_default());
            reply.say(if ending == State::Won { "*** You have won ***" } else { "*** You have lost ***" });
            reply.say(&format!("{} You can UNDO, RESTORE, RESTART or QUIT.", self.score_line()));
        } else if score != old_score {
            let way = if score > old_score { "up" } else { "down" };
            reply.say(&format!("[Your score has gone {way} by {}.]", score.abs_diff(old_score)));
        }
    }
}

fn message(outcome: &Outcome<String>) -> &str {
    match outcome {
        Outcome::Succeeded(text) | Outcome::Blocked(text) | Outcome::Failed(Some(text)) if !text.is_empty() => text,
        Outcome::Succeeded(_) => "Done.",
        Outcome::Passed => "Nothing happens.",
        Outcome::Blocked(_) | Outcome::Failed(_) => "You can't do that.",
    }
}
