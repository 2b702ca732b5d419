//! The Rust functions behind `api.lua`.

use std::cell::OnceCell;
use std::rc::{Rc, Weak};

use mlua::{Error, FromLuaMulti, IntoLuaMulti, Lua, Result, Table, Variadic};

use super::outcome::encode;
use super::runtime::Runtime;
use crate::world::{Fact, Id, Value};

const MOST_CHANGES: usize = 10_000;

/// Empty while modules load, so that none of them can change the world for those that load later.
pub type Link = Rc<OnceCell<Weak<Runtime>>>;

pub fn table(lua: &Lua, runtime: &Link) -> Result<Table> {
    let host = Host { lua, runtime, table: lua.create_table()? };
    host.define("set", |runtime, _, (id, name, value): (usize, String, mlua::Value)| {
        let value = match value {
            mlua::Value::Nil => None,
            mlua::Value::Boolean(flag) => Some(Value::Flag(flag)),
            mlua::Value::Integer(integer) => Some(Value::Integer(integer)),
            mlua::Value::Number(number) => Some(Value::Number(number)),
            mlua::Value::String(text) => Some(Value::Text(text.to_string_lossy())),
            _ => return Err(Error::runtime(format!("`{name}` can hold true, false, a number or text, such as an id"))),
        };
        change(runtime, Fact::Property(Id(id), name, value))
    })?;
    host.define("move", |runtime, _, (id, to): (usize, Option<usize>)| {
        change(runtime, Fact::Location(Id(id), to.map(Id)))
    })?;
    host.define("contents", |runtime, _, id: usize| {
        let world = runtime.world.borrow();
        let contents = world.unhidden_contents(Id(id)).filter(|&id| id != Id::PLAYER);
        Ok(contents.map(|id| runtime.mirror.entity(id).clone()).collect::<Variadic<_>>())
    })?;
    host.define("exits", |runtime, lua, id: usize| {
        let exits = lua.create_table()?;
        for exit in &runtime.world.borrow()[Id(id)].exits {
            let entry = lua.create_table_from([("direction", exit.direction.name())])?;
            entry.raw_set("to", runtime.mirror.entity(exit.to))?;
            entry.raw_set("door", exit.door.map(|door| runtime.mirror.entity(door)))?;
            exits.raw_push(entry)?;
        }
        Ok(exits)
    })?;
    host.define("has_light", |runtime, _, ()| Ok(runtime.world.borrow().has_light()))?;
    host.define("deeper", |runtime, lua, ()| {
        Ok(runtime.deeper()?.map(|outcome| encode(lua, outcome)).transpose()?.unzip())
    })?;
    host.define("fire", |runtime, lua, (id, event): (usize, Option<String>)| {
        encode(lua, runtime.fire(Id(id), event)?)
    })?;
    host.define("perform", |runtime, lua, (verb, action): (String, Table)| {
        let position = runtime.program.vocabulary.position(&verb);
        let verb = position.ok_or_else(|| Error::runtime(format!("no module declares the verb `{verb}`")))?;
        encode(lua, runtime.perform(verb, action)?)
    })?;
    host.define("note", |runtime, _, note: String| {
        runtime.note(note);
        Ok(())
    })?;
    Ok(host.table)
}

fn change(runtime: &Runtime, fact: Fact) -> Result<()> {
    let mut world = runtime.world.borrow_mut();
    if world.mark() >= MOST_CHANGES {
        return Err(Error::runtime("this script changed the world 10,000 times in one turn; is it in a loop?"));
    }
    world.change(fact).map_err(Error::runtime)?;
    runtime.refresh(&mut world)
}

struct Host<'a> {
    lua: &'a Lua,
    runtime: &'a Link,
    table: Table,
}

impl Host<'_> {
    fn define<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        body: impl Fn(&Runtime, &Lua, A) -> Result<R> + 'static,
    ) -> Result<()> {
        let runtime = Rc::clone(self.runtime);
        let function = self.lua.create_function(move |lua, arguments| {
            let runtime = runtime.get().and_then(Weak::upgrade);
            body(&*runtime.ok_or_else(|| Error::runtime("this can only be done inside a handler"))?, lua, arguments)
        })?;
        self.table.raw_set(name, function)
    }
}
