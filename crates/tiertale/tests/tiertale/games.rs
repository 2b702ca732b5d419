//! The games that ship, and the tools for writing one.

use std::fs;
use std::path::{Path, PathBuf};

use crate::stage::{Stage, responses, run, steps};

fn game(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("games").join(name)
}

#[test]
fn every_game_is_sound_and_its_walkthrough_wins() {
    for (name, tiers) in [("simple", 1), ("fancy", 1), ("extended", 2), ("layered", 3)] {
        let (check, test) = (run(&game(name), &["check"], ""), run(&game(name), &["test"], ""));
        assert_eq!(check.stdout.matches("\ntier ").count(), tiers, "{name}: {}", check.stderr);
        assert!(test.code == Some(0) && test.stdout.contains("commands, won"), "{name}: {}", test.stderr);
    }
}

#[test]
fn check_lists_the_layered_games_modules_in_three_tiers() {
    let listing = run(&game("layered"), &["check"], "").stdout;
    for part in ["tier 1\n  gardening.lua", "tier 2\n  offering_lib/", "\n  puzzle_lib/", "tier 3\n  <core>/"] {
        assert!(listing.contains(part), "{listing}");
    }
}

#[test]
fn the_layered_game_shows_each_way_to_delegate() {
    let setup = "take all. n. fill can. water bush. e";
    let responses = responses(&game("layered"), &[setup, "play flute", "offer flute", "offer can", "offer rose", "i"]);
    let traces: Vec<_> = responses[1..].iter().map(|response| steps(response).join(", ")).collect();
    let expected = [
        "1 handle_play succeeded, 1 on_play succeeded",
        "2 handle_offer blocked, 1 on_offer blocked",
        "2 handle_offer failed, 1 on_offer passed, 2 on_offer failed",
        "2 handle_offer succeeded, 1 on_offer succeeded, 2 on_offer succeeded",
        "3 handle_inventory succeeded",
    ];
    assert_eq!(traces, expected);
}

#[test]
fn new_makes_a_game_that_passes_its_own_test_and_overwrites_nothing() {
    let stage = Stage::empty();
    assert_eq!(stage.run(&["new", "My Game"], "").code, Some(0));
    assert_eq!(stage.run(&["check", "My Game"], "").code, Some(0));
    assert!(stage.run(&["test", "My Game"], "").stdout.ends_with("ok, 6 commands, won\n"));
    assert!(stage.run(&["play", "My Game"], "save").stdout.contains("Saved as my-game.save."));
    stage.refuses(&["new", "My Game"], &["not empty"]);
}

#[test]
fn test_reports_a_changed_reply_and_update_accepts_it() {
    let stage = Stage::new().module("hash", "function M.on_wait() return succeed('# one\\n> two') end");
    stage.refuses(&["test"], &["no transcripts"]);
    let stage = stage.file("transcripts/a.txt", "> z\n# Fruit.\n> take apple\n");
    assert_eq!(stage.run(&["test", "--update"], "").code, Some(0));
    assert_eq!(stage.run(&["test"], "").code, Some(0));
    let text = fs::read_to_string(stage.path("transcripts/a.txt")).unwrap();
    assert!(text.ends_with("\n# Fruit.\n> take apple\nTaken.\n"), "{text}");
    let place = format!("a.txt:{}", text.lines().count() - 1);
    let stage = stage.file("transcripts/a.txt", text.replace("Taken", "Got"));
    stage.refuses(&["test"], &["- Got.\n  + Taken.", &place]);
}

#[test]
fn a_walkthrough_must_win_and_must_not_raise() {
    let stage = Stage::new().file("transcripts/walkthrough.txt", "> z\n");
    stage.refuses(&["test", "--update"], &["does not win"]);
    let stage = stage.module("bad", "function M.on_wait() error('boom') end");
    stage.refuses(&["test", "--update"], &["boom", "bad.lua:2", "walkthrough.txt:"]);
}
