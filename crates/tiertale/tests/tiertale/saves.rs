use std::fs;

use crate::stage::{Stage, WORLD};

/// Saves in this form must load for ever.
const VERSION_1: &str = r#"{"format": "tiertale-save", "version": 1, "game": "fixture", "turns": 7,
  "locations": {"apple": null, "lamp": "player", "player": "cellar"},
  "properties": {"lamp": {"lit": true}, "box": {"locked": null}, "story": {"score": 3}}}"#;

#[test]
fn a_save_restores_in_another_process() {
    let stage = Stage::new();
    stage.expect(&[(
        "eat apple. open box with iron key. put coin in bag. take bag. e. save slot",
        "~fixture.slot.save.",
    )]);
    stage.expect(&[
        ("take lamp. restore slot", "~Restored.\n\nStudy"),
        ("i", "You are carrying an iron key and a bag (holding a coin)."),
        ("w", "~You can see a brass key, a lamp, a box and"),
        ("x box", "The box is open."),
    ]);
}

#[test]
fn version_1_loads() {
    let stage = Stage::new().file("fixture.save", VERSION_1);
    stage.expect(&[("restore", "~a barrel"), ("score", "You have scored 3 in 7 turns."), ("u. open box", "~a coin")]);
}

#[test]
fn containers_that_change_places_restore() {
    Stage::new().file("world.yml", WORLD.replace("fixed, container, locked", "container")).expect(&[
        ("put box in bag. save", "~Saved"),
        ("take box. put bag in box. restore. i", "~carrying nothing"),
        ("x bag", "~In the bag is a box."),
    ]);
}

#[test]
fn a_bad_save_is_refused_and_the_game_goes_on() {
    for (save, reason) in [
        (VERSION_1[..100].to_owned(), "it is cut off"),
        (String::new(), "it is cut off"),
        ("PK\u{3}\u{4}".to_owned(), "it is damaged"),
        (VERSION_1.replace("tiertale-save", "other"), "it is not a tiertale save"),
        (VERSION_1.replace("\"version\": 1", "\"version\": 2"), "it is in version 2"),
        (VERSION_1.replace("fixture", "other"), "it belongs to another game, `other`"),
        (VERSION_1.replace("\"box\"", "\"yak\""), "this game has no `yak`"),
        (VERSION_1.replace("\"cellar\"", "null"), "`player` must be in a room"),
        (VERSION_1.replace("3}", "\"lots\"}"), "`score` of `story` must be a whole number"),
    ] {
        Stage::new().file("fixture.save", save).expect(&[
            ("take apple", "Taken."),
            ("restore", &format!("~fixture.save was not restored, because {reason}")),
            ("i", "You are carrying an apple."),
            ("undo", "Undone: take apple. (Hall)"),
        ]);
    }
}

#[test]
fn saving_replaces_the_file_instead_of_writing_into_it() {
    let stage = Stage::new().file("fixture.save", VERSION_1);
    fs::hard_link(stage.path("fixture.save"), stage.path("old")).unwrap();
    stage.expect(&[("save", "Saved as fixture.save."), ("restore", "~Hall")]);
    assert_eq!(fs::read_to_string(stage.path("old")).unwrap(), VERSION_1);
}

#[test]
fn a_save_that_cannot_be_made_says_so_and_leaves_nothing_behind() {
    let stage = Stage::new().file("fixture.save/in-the-way", "");
    stage.expect(&[("save", "~was not saved"), ("save ../up", "~only letters"), ("restore x", "~no save called")]);
    assert_eq!(fs::read_dir(stage.path("")).unwrap().count(), 2);
}
