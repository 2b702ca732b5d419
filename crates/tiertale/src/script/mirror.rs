//! A copy of each entity's properties in a Lua table, so that reading one does not call into Rust.

use mlua::{Function, IntoLua, Lua, Result, Table};

use crate::world::{Fact, Id, Value, World};

pub struct Mirror {
    /// What modules hold.
    entities: Vec<Table>,
    /// What those read from.
    properties: Vec<Table>,
}

impl Mirror {
    pub fn new(lua: &Lua, world: &World, add_entity: &Function) -> Result<Self> {
        let mut mirror = Self { entities: Vec::new(), properties: Vec::new() };
        for (id, entity) in world.entities() {
            let table = lua.create_table_from(entity.properties.iter())?;
            table.raw_set("id", entity.key.as_str())?;
            table.raw_set("kind", entity.kind.name())?;
            mirror.entities.push(add_entity.call((id.0, &table))?);
            mirror.properties.push(table);
        }
        for (id, entity) in world.entities() {
            mirror.show(&Fact::Location(id, entity.location))?;
        }
        Ok(mirror)
    }

    pub fn entity(&self, id: Id) -> &Table {
        &self.entities[id.0]
    }

    pub fn refresh(&self, world: &mut World) -> Result<()> {
        world.news().iter().try_for_each(|fact| self.show(fact))?;
        world.news().clear();
        Ok(())
    }

    fn show(&self, fact: &Fact) -> Result<()> {
        match fact {
            Fact::Location(id, to) => self.properties[id.0].raw_set("location", to.map(|to| self.entity(to))),
            Fact::Property(id, name, value) => self.properties[id.0].raw_set(name.as_str(), value.as_ref()),
        }
    }
}

impl IntoLua for &Value {
    fn into_lua(self, lua: &Lua) -> Result<mlua::Value> {
        match self {
            Value::Flag(flag) => flag.into_lua(lua),
            Value::Integer(integer) => integer.into_lua(lua),
            Value::Number(number) => number.into_lua(lua),
            Value::Text(text) => text.as_str().into_lua(lua),
        }
    }
}
