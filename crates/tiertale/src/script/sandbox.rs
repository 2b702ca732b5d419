//! A Lua state with no way out, and limits on steps and memory.

use std::cell::Cell;
use std::rc::Rc;

use mlua::chunk::ChunkMode;
use mlua::{Error, Function, HookTriggers, Lua, LuaOptions, StdLib, Table, VmState};

use super::library::Source;

/// The chunk name of the runtime's own Lua, which errors never blame.
pub const PRELUDE: &str = "tiertale";

const MEMORY: usize = 64 << 20;
const STEPS_PER_TICK: u32 = 1_000;
const TICKS: u32 = 5_000;

pub struct Sandbox {
    pub lua: Lua,
    /// The names that every module can see.
    pub globals: Table,
    /// Wraps a table so that modules cannot change it.
    pub freeze: Function,
    ticks_left: Rc<Cell<u32>>,
}

impl Sandbox {
    pub fn new() -> mlua::Result<Self> {
        let lua = Lua::new_with(StdLib::STRING | StdLib::TABLE | StdLib::MATH | StdLib::UTF8, LuaOptions::new())?;
        lua.set_memory_limit(MEMORY)?;
        let ticks_left = Rc::new(Cell::new(TICKS));
        let ticks = Rc::clone(&ticks_left);
        lua.set_global_hook(HookTriggers::new().every_nth_instruction(STEPS_PER_TICK), move |_, _| {
            let left = ticks.get().checked_sub(1);
            ticks.set(left.unwrap_or(0));
            left.map(|_| VmState::Continue).ok_or_else(|| Error::runtime("this script ran too long; is it in a loop?"))
        })?;
        let ticks = Rc::clone(&ticks_left);
        let is_spent = lua.create_function(move |_, ()| Ok(ticks.get() == 0))?;
        let (globals, freeze) = lua.load(include_str!("sandbox.lua")).set_name(format!("={PRELUDE}")).call(is_spent)?;
        Ok(Self { lua, globals, freeze, ticks_left })
    }

    /// Grants a fresh allowance of steps.
    pub fn refill(&self) {
        self.ticks_left.set(TICKS);
    }

    /// Runs a module's file and returns what it returns.
    pub fn evaluate(&self, source: &Source) -> mlua::Result<mlua::Value> {
        self.refill();
        (self.lua.load(&*source.text))
            .set_name(format!("@{}", source.module.name()))
            .set_mode(ChunkMode::Text)
            .set_environment(self.freeze.call(&self.globals)?)
            .call(())
    }
}
