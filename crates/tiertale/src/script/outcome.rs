//! Outcomes as they cross between Rust and Lua. The codes are those of `api.lua`.

use mlua::{Error, Lua, LuaString, Result, Value};

/// A success often passes through several handlers, so its text stays in Lua until the turn ends.
pub type Message = Option<LuaString>;
pub type Outcome = tiers::Outcome<Message>;

pub fn encode(lua: &Lua, outcome: Outcome) -> Result<(u8, Message)> {
    Ok(match outcome {
        Outcome::Succeeded(message) => (1, message),
        Outcome::Passed => (2, None),
        Outcome::Failed(message) => (3, message.map(|text| lua.create_string(text)).transpose()?),
        Outcome::Blocked(message) => (4, Some(lua.create_string(message)?)),
    })
}

pub fn decode((code, message): (u8, Value)) -> Result<Outcome> {
    let message = match message {
        Value::Nil => None,
        Value::String(text) => Some(text),
        other => return Err(Error::runtime(format!("a message must be text, and this is a {}", other.type_name()))),
    };
    Ok(match code {
        1 => Outcome::Succeeded(message),
        3 => Outcome::Failed(message.map(text_of)),
        4 => Outcome::Blocked(message.map(text_of).unwrap_or_default()),
        _ => Outcome::Passed,
    })
}

pub fn to_text(outcome: Outcome) -> tiers::Outcome<String> {
    match outcome {
        Outcome::Succeeded(message) => tiers::Outcome::Succeeded(message.map(text_of).unwrap_or_default()),
        Outcome::Passed => tiers::Outcome::Passed,
        Outcome::Failed(message) => tiers::Outcome::Failed(message),
        Outcome::Blocked(message) => tiers::Outcome::Blocked(message),
    }
}

fn text_of(text: LuaString) -> String {
    text.to_str().map_or_else(|_| text.to_string_lossy(), |valid| valid.to_owned())
}
