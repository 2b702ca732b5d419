//! What the core library does, and the classic mistakes that it must not make.

use crate::stage::Stage;

const EMPTY_HANDED: (&str, &str) = ("i", "You are carrying nothing.");
const UNSEEN: &str = "You can't see any such thing.";

#[test]
fn core_does_not_act_after_a_refusal_in_tier_1() {
    for key in ["handle_take", "on_take"] {
        let stage = Stage::new().module("veto", &format!("function M.{key}() return block('No.') end"));
        stage.expect(&[("take apple", "No."), EMPTY_HANDED]);
    }
}

#[test]
fn a_vetoed_take_does_not_move_the_item_by_any_route() {
    let stage = Stage::new().module("veto", "function M.on_take() return block('No.') end");
    let routes = ["eat apple", "put apple in bag", "give apple to cook", "wear bag", "unlock box with iron key"];
    let checks = [EMPTY_HANDED, ("l", "~an iron key, an apple, a lamp"), ("open box", "The box is locked.")];
    stage.expect(&[&routes.map(|command| (command, "No."))[..], &checks].concat());
}

#[test]
fn a_veto_after_core_has_acted_takes_it_back() {
    for refusal in ["block", "fail"] {
        let body = format!("function M.on_take() invoke_deeper_handler() return {refusal}('No.') end");
        Stage::new().module("veto", &body).expect(&[("take apple", "No."), EMPTY_HANDED]);
    }
}

#[test]
fn doors_obey_a_veto() {
    let veto = |event| Stage::new().module("veto", &format!("function M.{event}() return block('No.') end"));
    let shut = ("close east door", "You close the door.");
    veto("on_open").expect(&[shut, ("open east door", "No."), ("e", "No."), ("exits", "~east (door, closed)")]);
    veto("on_close").expect(&[("close east door", "No."), ("exits", "~east (door, open)")]);
    veto("on_unlock").expect(&[("open west door with brass key", "No."), ("w", "The door is locked.")]);
    for event in ["on_depart", "on_pass", "on_arrive"] {
        veto(event).expect(&[("e", "No."), ("enter east door", "No."), ("l", "~Hall\n")]);
    }
}

#[test]
fn closing_the_east_door_closes_no_other() {
    Stage::new().expect(&[
        ("open west door with brass key", "~You open the door."),
        ("close east door", "You close the door."),
        ("exits", "Exits: east (door, closed), west (door, open), down."),
    ]);
}

#[test]
fn looking_at_a_thing_describes_the_thing() {
    Stage::new().expect(&[("look at apple", "A red apple."), ("look apple", "A red apple."), ("look at yak", UNSEEN)]);
}

#[test]
fn putting_on_a_table_is_not_dropping() {
    Stage::new().expect(&[
        ("take apple then put apple on table", "Taken.\n\nYou put the apple on the table."),
        ("x table", "A plain table. On the table is an apple."),
        ("put lamp in table", "You can't put things in the table."),
        EMPTY_HANDED,
    ]);
}

#[test]
fn only_the_right_key_unlocks() {
    Stage::new().expect(&[
        ("take apple and iron key", "~Taken."),
        ("unlock west door with apple", "The apple won't unlock the door."),
        ("unlock west door with iron key", "The iron key won't unlock the door."),
        ("unlock west door", "You have no key that fits the door."),
        ("w", "The door is locked."),
        ("take brass key. unlock west door. w", "~Garden"),
        ("lock door", "You would have to close the door first."),
        ("shut door, lock it, e", "~The door is locked."),
    ]);
}

#[test]
fn a_locked_box_stays_shut_and_a_closed_box_hides_its_contents() {
    Stage::new().expect(&[
        ("open box", "The box is locked."),
        ("x box", "The box is closed."),
        ("look in box", "The box is closed."),
        ("take coin", UNSEEN),
        ("take all from box", "There is nothing to take."),
        ("l", "~a box and Mrs. Dray here.\nExits"),
        ("put apple in box", "The box is closed."),
        ("open box with iron key", "~revealing a coin."),
        ("x coin", "~nothing special"),
        ("close box", "You close the box."),
        ("x coin", UNSEEN),
    ]);
}

#[test]
fn light_does_not_leave_a_closed_box() {
    let body = "function M.on_wait() world.move(world.find('box'), player.location) return succeed() end";
    Stage::new().module("fetch", body).expect(&[
        ("take lamp and iron key. d", "~Darkness"),
        ("take barrel", "It is too dark to make that out."),
        ("light lamp", "~You can see a barrel here."),
        ("z. open box with key. put lamp in box. l", "~In the box are a lamp and a coin."),
        ("close box. l", "~Darkness"),
    ]);
}

#[test]
fn a_thing_cannot_go_inside_itself() {
    Stage::new().expect(&[("put bag in bag", "That would take some folding.")]);
}

#[test]
fn eating_wearing_and_giving() {
    Stage::new().expect(&[
        ("wear bag. drop bag", "~You would have to take the bag off first."),
        ("remove bag", "You take off the bag."),
        ("give bag to cook", "Mrs. Dray is not interested in the bag."),
        ("give Mrs. Dray the apple", "(first taking the apple)\nMrs. Dray is delighted with the apple."),
        ("undo. eat apple. x apple", "~You eat the apple. Not bad at all.\n\nYou can't see"),
    ]);
}
