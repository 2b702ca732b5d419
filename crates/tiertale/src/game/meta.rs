//! The commands about the game itself: undo, save, restore and the rest.

use std::path::PathBuf;

use super::save::Save;
use super::{Flow, Game, Reply};
use crate::disk;
use crate::parser::Meta;
use crate::world::Id;

const HELP: &str = "\
Type what you want to do, such as TAKE THE LAMP or GO NORTH (or just N). You can say IT, ALL and ALL EXCEPT, list \
things with AND, and join commands with THEN.

About the game: AGAIN (or G), UNDO, SCORE, SAVE and RESTORE (each with a name, if you like), RESTART, QUIT.

In the story:";

impl Game {
    pub(super) fn meta(&mut self, meta: Meta, arguments: &[String], reply: &mut Reply) -> Flow {
        let result = match meta {
            Meta::Help => Ok(self.help()),
            Meta::Save => self.save(arguments),
            Meta::Restore => self.restore(arguments),
            _ if arguments.iter().any(|word| word != "game") => Err("That command stands alone.".to_owned()),
            Meta::Again => Err("There is nothing to repeat.".to_owned()),
            Meta::Score => Ok(self.score_line()),
            Meta::Undo => self.undo(),
            Meta::Restart => self.adopt(&Save::default(), "restart").map(|()| self.introduction()),
            Meta::Quit => {
                self.has_quit = true;
                reply.say("Goodbye.");
                return Flow::Stop;
            }
        };
        let (Ok(text) | Err(text)) = &result;
        reply.say(text);
        if result.is_ok() && matches!(meta, Meta::Restore | Meta::Restart) {
            self.look_around(reply);
        }
        if result.is_ok() { Flow::Continue } else { Flow::Stop }
    }

    pub(super) fn score_line(&self) -> String {
        let turns = format!("{} turn{}", self.turns, if self.turns == 1 { "" } else { "s" });
        match (self.score(), self.manifest.max_score) {
            (0, None) => format!("You have taken {turns}."),
            (score, None) => format!("You have scored {score} in {turns}."),
            (score, Some(most)) => format!("You have scored {score} out of {most} in {turns}."),
        }
    }

    fn help(&self) -> String {
        let verbs = &self.runtime.program.vocabulary.verbs;
        let usages = verbs.iter().map(|verb| verb.help.clone().unwrap_or_else(|| verb.spoken()));
        format!("{HELP} {}.", usages.filter(|usage| !usage.is_empty()).collect::<Vec<_>>().join(", "))
    }

    fn undo(&mut self) -> Result<String, String> {
        let past = self.history.pop_back().ok_or("There is nothing to undo.")?;
        let mut world = self.runtime.world.borrow_mut();
        world.revert(past.replaced);
        self.turns = past.turns;
        Ok(format!("Undone: {}. ({})", past.command, world[world.here()].name()))
    }

    fn save(&self, name: &[String]) -> Result<String, String> {
        let path = self.save_path(name)?;
        let save = Save::of(&self.manifest.id, self.turns, &self.runtime.world.borrow(), &self.start);
        disk::replace(&path, &save.to_json())
            .map_err(|error| format!("The game was not saved to {}: {error}.", path.display()))?;
        Ok(format!("Saved as {}.", path.file_name().unwrap_or_default().display()))
    }

    fn restore(&mut self, name: &[String]) -> Result<String, String> {
        let path = self.save_path(name)?;
        let file = path.file_name().unwrap_or_default().display();
        if !path.exists() {
            return Err(format!("There is no save called {file}."));
        }
        (disk::read(&path).map_err(|_| "it cannot be read as text".to_owned()))
            .and_then(|text| Save::from_json(&text, &self.manifest.id))
            .and_then(|save| self.adopt(&save, "restore"))
            .map(|()| "Restored.".to_owned())
            .map_err(|reason| format!("{file} was not restored, because {reason}. Your game goes on as it was."))
    }

    /// Goes through the journal, so a bad save changes nothing and a restart can be undone.
    fn adopt(&mut self, save: &Save, command: &str) -> Result<(), String> {
        {
            let mut world = self.runtime.world.borrow_mut();
            save.apply(&mut world, &self.start).inspect_err(|_| world.roll_back(0))?;
        }
        self.remember(&[command.to_owned()]);
        self.turns = save.turns;
        self.it.clear();
        self.last = None;
        Ok(())
    }

    fn save_path(&self, name: &[String]) -> Result<PathBuf, String> {
        let name = if name == ["game"] { String::new() } else { name.join("-") };
        if !name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
            return Err("The name of a save can have only letters, digits, - and _.".to_owned());
        }
        let id = &self.manifest.id;
        Ok(self.saves.join(if name.is_empty() { format!("{id}.save") } else { format!("{id}.{name}.save") }))
    }

    pub fn score(&self) -> i64 {
        self.runtime.world.borrow()[Id::STORY].integer("score")
    }
}
