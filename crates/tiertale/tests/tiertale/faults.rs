//! Handlers that go wrong in play.

use crate::stage::Stage;

/// `code` is on line 4, after a change to the world, and runs for the second noun of a list.
#[track_caller]
fn assert_fault(code: &str, complaint: &str) {
    let body =
        format!("function M.on_take(it)\nif it.lamp then it.name = 'ruin' invoke_deeper_handler()\n{code}\nend end");
    let responses = Stage::new().module("bad", &body).responses(&["l", "take apple and lamp then e", "l", "take bag"]);
    let error = responses[1]["errors"][0].as_str().unwrap_or_default();
    assert!(error.contains(complaint) && error.contains("bad.lua:"), "{code}: {}", responses[1]);
    assert_eq!(responses[1]["text"], "Something went wrong in the game's own code, so nothing has changed.");
    assert_eq!((&responses[0]["text"], &responses[0]["turns"]), (&responses[2]["text"], &responses[1]["turns"]));
    assert_eq!(responses[3]["text"], "Taken.");
}

#[test]
fn a_raise_names_its_line_and_changes_nothing() {
    for (code, complaint) in [
        ("error('boom')", "boom"),
        ("world.find('yak')", "no entity has the id `yak`"),
        ("world.move(player, it)", "`player` must be in a room"),
        ("world.move(it, it)", "`lamp` would be inside itself"),
        ("world.contents('hall')", "expected an entity, got hall"),
        ("it.location = 'hall'", "use `in` in the world file and `world.move` in Lua"),
        ("it.friend = player", "such as an id"),
        ("story.score = 'lots'", "must be a whole number"),
        ("perform('yodel')", "no module declares the verb `yodel`"),
        ("count = 1", "use `local`, or a property of an entity"),
    ] {
        assert_fault(code, &format!("{complaint}\n  --> ./behaviors/bad.lua:4"));
    }
}

#[test]
fn a_wrong_result_is_a_fault() {
    assert_fault("return true", "a handler must return");
    assert_fault("return succeed(it)", "a message must be text");
}

#[test]
fn endless_work_is_stopped() {
    assert_fault("while true do end", "in a loop?\n  --> ./behaviors/bad.lua:4");
    assert_fault("while true do perform('look') end", "in a loop?\n  --> ./behaviors/bad.lua:4");
    assert_fault("while true do pcall(function() while true do end end) end", "ran too long");
    assert_fault("for n = 1, math.huge do it.count = n end", "changed the world 10,000 times");
    assert_fault("fire(it)", "nested 40 deep");
    assert_fault("local function f() return 1 + f() end f()", "ran out of memory");
    assert_fault("local s = 'x' while true do s = s .. s end", "ran out of memory");
    assert_fault("table.move({}, 1, math.maxinteger - 1, 2)", "too many elements");
    assert_fault("setmetatable({}, { __gc = function() while true do end end })", "`__gc` is not available");
}

#[test]
fn there_is_no_way_to_files_processes_or_other_code() {
    for name in ["io", "os", "require", "package", "load", "loadfile", "dofile", "debug", "coroutine", "_G", "rawset"] {
        assert_fault(&format!("local _ = {name}"), &format!("`{name}` is not defined"));
    }
}

#[test]
fn one_module_cannot_change_the_libraries_of_another() {
    Stage::new().module("a", "table.concat, world.contents = nil, nil").expect(&[("l", "~an apple")]);
}
