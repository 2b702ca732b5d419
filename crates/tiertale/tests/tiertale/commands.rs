//! What a player can type.

use serde_json::Value;

use crate::stage::Stage;

#[test]
fn names_adjectives_and_split_verbs() {
    Stage::new().expect(&[
        ("Take the BRASS key!", "Taken."),
        ("pick the rusty key up", "Taken."),
        ("put it down", "Dropped."),
        ("i", "You are carrying a brass key."),
    ]);
}

#[test]
fn all_lists_and_them() {
    Stage::new().expect(&[
        ("take all but lamp and key", "apple: Taken.\nbag: Taken."),
        ("drop them", "apple: Dropped.\nbag: Dropped."),
        ("put apple, lamp in bag", "~lamp: (first taking the lamp)"),
        ("take all", "brass key: Taken.\niron key: Taken.\nbag: Taken."),
        ("take all from bag", "apple: Taken.\nlamp: Taken."),
        ("eat all", "You can only eat one thing at a time."),
    ]);
}

#[test]
fn it_needs_something_in_sight() {
    Stage::new().expect(&[
        ("x it", "I'm not sure what \"it\" refers to."),
        ("x apple. e. take it", "~You can't see the apple now."),
    ]);
}

#[test]
fn a_failed_command_ends_its_line() {
    Stage::new().expect(&[("take table then take apple", "The table is not going anywhere."), ("i", "~nothing")]);
}

#[test]
fn an_ambiguous_noun_gets_a_question() {
    Stage::new().expect(&[
        ("take key then i", "Which do you mean, the brass key or the iron key?"),
        ("the rusty one", "Taken.\n\nYou are carrying an iron key."),
        ("take key", "Taken."),
        ("drop key", "~Which"),
        ("look at apple", "A red apple."),
        ("close door", "Which do you mean, the door (west) or the door (east)?"),
        ("east", "You close the door."),
        ("again", "The door is already closed."),
        ("drop key", "~Which"),
        ("second", "Dropped."),
        ("i", "You are carrying a brass key."),
    ]);
}

#[test]
fn a_missing_word_gets_a_question() {
    Stage::new().expect(&[
        ("put", "What do you want to put?"),
        ("apple", "What do you want to put the apple in?"),
        ("on table", "~You put the apple on the table."),
        ("take", "What do you want to take?"),
        ("wait", "Time passes."),
        ("go", "Which way do you want to go?"),
        ("the study", "~Study"),
    ]);
}

#[test]
fn places_can_be_named() {
    Stage::new().expect(&[
        ("go to the study", "~Study"),
        ("go to cellar", "~Give a direction"),
        ("w, go downstairs", "~Darkness"),
    ]);
}

#[test]
fn undo_goes_back_one_change_at_a_time() {
    Stage::new().expect(&[
        ("undo", "There is nothing to undo."),
        ("take apple and lamp. e. look", "~Study"),
        ("undo", "Undone: e. (Hall)"),
        ("undo", "Undone: take apple and lamp. (Hall)"),
        ("i", "You are carrying nothing."),
        ("take apple. restart. i", "~nothing"),
        ("undo. i", "~an apple"),
    ]);
}

#[test]
fn an_ending_stops_play_until_it_is_undone() {
    Stage::new().module("doom", "function M.on_eat() lose('Poison.') return succeed() end").expect(&[
        ("eat apple then e", "~Poison.\n\n*** You have lost ***"),
        ("e", "~The story is over."),
        ("undo. e", "~Study"),
    ]);
}

#[test]
fn random_numbers_repeat_after_undo() {
    let stage = Stage::new().module("dice", "function M.on_wait() return succeed(tostring(random(1000000))) end");
    let rolls = stage.responses(&["z", "z", "undo", "z"]);
    assert_ne!(rolls[0]["text"], rolls[1]["text"]);
    assert_eq!(rolls[1]["text"], rolls[3]["text"]);
}

#[test]
fn help_lists_the_games_own_verbs_and_typos_get_a_suggestion() {
    Stage::new().module("zap", "M.verbs = { zap = { help = 'zap X' } }").expect(&[
        ("help", "~wear, zap X."),
        ("tkae apple", "I don't know the verb \"tkae\". Did you mean \"take\"?"),
        ("bake apple", "I don't know the verb \"bake\". Type HELP for the ones I do."),
    ]);
}

#[test]
fn piped_play_prints_a_transcript_with_a_trace_and_stops_at_quit() {
    let stage = Stage::new().module("talk", "function M.on_wait() print('hello', 1) end");
    let run = stage.run(&["play", "--trace"], b"\xFF\x00\r\nwait\r\nquit\nlook\n");
    assert!(
        run.stdout
            .contains("succeeded\n|   on_wait: tier 1 talk.lua:2 passed\n|   on_wait: tier 2 <core>/movement.lua:")
    );
    assert!(run.stdout.ends_with("| print: hello 1\nTime passes.\n\n> quit\nGoodbye.\n\n"), "{}", run.stdout);
}

#[test]
fn the_json_protocol_survives_a_bad_request() {
    let run = Stage::new().run(&["play", "--json"], "look\n\n{\"command\":\"take apple. take key\"}\n");
    let lines: Vec<Value> = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines[1]["errors"][0].as_str().unwrap().contains("bad request"));
    let expected = serde_json::json!({
        "protocol": 1, "text": "Taken.\n\nWhich do you mean, the brass key or the iron key?", "state": "asking",
        "room": { "id": "hall", "name": "Hall" }, "inventory": [{ "id": "apple", "name": "apple" }],
        "score": 0, "turns": 1, "errors": [], "trace": [], "printed": [],
    });
    assert_eq!(lines[2..], [expected]);
}
