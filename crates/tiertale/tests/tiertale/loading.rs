//! Broken games, and how libraries are linked in.

use crate::stage::{Stage, WORLD};

const VETO: &str = "return { on_take = function() return block('No.') end }";

#[test]
fn a_broken_world_names_its_line() {
    for (right, wrong, line, complaint) in [
        ("format: 1", "format: 2\nweather: fine", 1, "format 2"),
        ("id: fixture", "id: ../up", 2, "cannot be an id"),
        ("start: hall", "start: hal", 4, "did you mean `hall`?"),
        ("start: hall", "start: apple", 4, "no room has the id `apple`"),
        ("start: hall", "start: hall\ngoal: {when: {}, text: x}", 5, "asks for nothing"),
        ("start: hall", "start: hall\nmounts: {lib: nowhere}", 5, "no folder `nowhere`"),
        ("start: hall", "start: hall\ncore: ../up", 5, "not a path under"),
        ("description: A plain hall.", "descripton: A plain hall.", 8, "descripton"),
        ("description: A plain hall.", "description: Note: plain", 8, "needs quotes"),
        ("east: study,", "eats: study,", 9, "did you mean `east`?"),
        ("east: study,", "east: study, e: study,", 9, "two exits lead east"),
        ("[hall, study]", "[cellar, study]", 15, "no exit between"),
        ("between: [hall, study], ", "", 15, "this door is nowhere"),
        ("is: [open]", "is: [open, locked]", 15, "both open and locked"),
        ("is: [edible]", "is: [edibel]", 20, "did you mean `edible`?"),
        ("key: iron_key", "key: tin_key", 23, "no thing has the id `tin_key`"),
        ("coin: {in: box}", "coin: {in: apple}", 24, "`apple` cannot hold things"),
        ("coin: {in: box}", "coin: {in: coin, is: [container]}", 24, "inside itself"),
        ("coin: {in: box}", "coin: {exits: {up: hall}}", 24, "only a room has `exits`"),
        ("coin: {in: box}", "coin: {properties: {lit: no}}", 24, "must be true or false"),
        ("coin: {in: box}", "coin: {properties: {sides: [1, 2]}}", 24, "a number or text"),
        ("coin: {in: box}", "study: {}", 24, "already the id of a room"),
        ("coin: {in: box}", "lamp: {}", 24, "lamp"),
        ("wants: apple", "wants: aple", 25, "did you mean `apple`?"),
    ] {
        let stage = Stage::empty().file("world.yml", WORLD.replace(right, wrong));
        stage.refuses(&["play"], &[complaint, &format!("world.yml:{line}\nhelp: ")]);
    }
}

#[test]
fn a_missing_empty_or_undecodable_world_is_refused() {
    Stage::empty().refuses(&["play"], &["there is no game here"]);
    Stage::empty().file("world.yml", "format: 1").refuses(&["play"], &["missing field `id`", "a world needs"]);
    Stage::empty().file("world.yml", "").refuses(&["play"], &["world.yml:1"]);
    Stage::empty().file("world.yml", b"format: 1\ntitle: caf\xE9").refuses(&["play"], &["not UTF-8", "world.yml:2"]);
}

#[test]
fn empty_sections_and_entries_load() {
    let world = "format: 1\nid: 1\ntitle: 1984\nstart: cell\nrooms:\n  cell:\ndoors:\nthings:\n";
    Stage::empty().file("world.yml", world).expect(&[("l", "cell\nThere is no obvious way out.")]);
}

#[test]
fn files_from_windows_editors_load() {
    let windows = |text: &str| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows(WORLD).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let stage = Stage::empty().file("world.yml", wide).file("behaviors/a.lua", windows(VETO));
    stage.expect(&[("take apple", "No.")]);
}

#[test]
fn a_broken_module_names_its_line() {
    for (body, complaint) in [
        ("local = 1", "near '='"),
        ("error('early')", "early"),
        ("while true do end", "ran too long"),
        ("player.name = 'x'", "only be done inside a handler"),
        ("M.verb = {}", "did you mean `verbs`?"),
        ("M.on_take = 1", "make it a function"),
        ("M.entities = 'apple'", "a list of words"),
        ("M.entities = { 'aple' }", "did you mean `apple`?"),
        ("M.verbs = { 'zap' }", "`name = value`"),
        ("M.verbs = { zap = { synonym = {} } }", "did you mean `synonyms`?"),
        ("M.verbs = { zap = { noun = 'maybe' } }", "`noun` cannot be `maybe`"),
        ("M.verbs = { zap = { event = 'zapped' } }", "starts with `on_`"),
        ("M.verbs = { zap = { second = 'required' } }", "no `prepositions`"),
        ("M.verbs = { zap = { synonyms = { 'one two three' } } }", "one word or two"),
        ("M.verbs = { undo = {} }", "a command of tiertale itself"),
        ("function M.handle_tkae() end", "did you mean `take`?"),
        ("function M.on_tkae() end", "did you mean `on_take`?"),
        ("function M.on_take() world.find('aple') end", "did you mean `apple`?"),
    ] {
        let name = "a_folder_with_a_name_so_long_that_lua_shortens_it_in_messages/bad";
        Stage::new().module(name, body).refuses(&["check"], &[complaint, "messages/bad.lua:2\nhelp: "]);
    }
    Stage::new().file("behaviors/bad.lua", "local M = {}").refuses(&["check"], &["bad.lua:1", "return M"]);
}

#[test]
fn check_finds_unreachable_rooms() {
    let world = WORLD.replace(", down: cellar", "");
    Stage::empty().file("world.yml", &world).refuses(&["check"], &["leads to `cellar`", "world.yml:12"]);
    let remote = Stage::empty().file("world.yml", world.replace("[dark]", "[remote]"));
    assert_eq!(remote.run(&["check"], "").code, Some(0));
}

#[test]
fn the_manifest_mounts_libraries_and_can_place_core() {
    let stage = Stage::new().file("shared/veto.lua", VETO).file("world.yml", format!("{WORLD}mounts: {{a/b: shared}}"));
    assert!(stage.run(&["check"], "").stdout.contains("tier 3\n  a/b/veto.lua\n\ntier 4\n  <core>/"));
    stage.expect(&[("take apple", "No.")]);
    stage.file("world.yml", format!("{WORLD}mounts: {{a/b: shared}}\ncore: core")).expect(&[("take apple", "Taken.")]);
}

#[cfg(unix)]
#[test]
fn a_linked_library_loads_and_a_dangling_link_is_named() {
    let stage = Stage::new().module("own", "").file("shared/veto.lua", VETO);
    std::os::unix::fs::symlink("../shared", stage.path("behaviors/lib")).unwrap();
    assert!(stage.run(&["check"], "").stdout.contains("tier 2\n  lib/veto.lua\n"));
    std::fs::remove_dir_all(stage.path("shared")).unwrap();
    stage.refuses(&["play"], &["`../shared`, which does not exist", "behaviors/lib"]);
}
