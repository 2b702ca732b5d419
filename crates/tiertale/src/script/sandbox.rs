//! A Lua state with no way out, and limits on steps and memory.

use std::cell::Cell;
use std::rc::Rc;

use mlua::chunk::ChunkMode;
use mlua::debug::Debug;
use mlua::state::{GcGenParams, GcMode};
use mlua::{Error, Function, HookTriggers, Lua, LuaOptions, StdLib, Table, VmState};

use super::library::{CORE_FOLDER, Source};

/// The chunk name of the runtime's own Lua, which errors never blame.
pub const PRELUDE: &str = "tiertale";

const MEMORY: usize = 64 << 20;
const STEPS_PER_TICK: u32 = 1_000;
const TICKS: u32 = 5_000;

pub struct Sandbox {
    pub lua: Lua,
    /// The names that every module can see.
    pub globals: Table,
    new_environment: Function,
    ticks_left: Rc<Cell<u32>>,
}

impl Sandbox {
    pub fn new() -> mlua::Result<Self> {
        let lua = Lua::new_with(StdLib::STRING | StdLib::TABLE | StdLib::MATH | StdLib::UTF8, LuaOptions::new())?;
        lua.set_memory_limit(MEMORY)?;
        lua.gc_set_mode(GcMode::Generational(GcGenParams::default().minor_multiplier(40)));
        let ticks_left = Rc::new(Cell::new(TICKS));
        let ticks = Rc::clone(&ticks_left);
        lua.set_global_hook(HookTriggers::new().every_nth_instruction(STEPS_PER_TICK), move |lua, _| {
            let left = ticks.get().checked_sub(1).ok_or_else(|| out_of_steps(lua))?;
            ticks.set(left);
            Ok(VmState::Continue)
        })?;
        let ticks = Rc::clone(&ticks_left);
        let is_spent = lua.create_function(move |_, ()| Ok(ticks.get() == 0))?;
        let (globals, new_environment) =
            lua.load(include_str!("sandbox.lua")).set_name(format!("={PRELUDE}")).call(is_spent)?;
        Ok(Self { lua, globals, new_environment, ticks_left })
    }

    /// Grants a fresh allowance of steps.
    pub fn refill(&self) {
        self.ticks_left.set(TICKS);
    }

    /// Runs Rust code that makes Lua values. Under a memory limit each of those would need a protected call, and
    /// could fail half way through keeping the mirror true.
    pub fn unmetered<T>(&self, work: impl FnOnce() -> mlua::Result<T>) -> mlua::Result<T> {
        self.lua.set_memory_limit(0)?;
        let result = work();
        self.lua.set_memory_limit(MEMORY).and(result)
    }

    /// Runs a module's file and returns what it returns.
    pub fn evaluate(&self, source: &Source) -> mlua::Result<mlua::Value> {
        self.refill();
        (self.lua.load(&*source.text))
            .set_name(format!("@{}", source.module.name()))
            .set_mode(ChunkMode::Text)
            .set_environment(self.new_environment.call(())?)
            .call(())
    }
}

/// An error from a hook has no traceback, so this finds the innermost line that the game's author wrote.
fn out_of_steps(lua: &Lua) -> Error {
    let place = |frame: &Debug| {
        let file = frame.source().source?.strip_prefix('@')?.to_owned();
        frame.current_line().filter(|_| !file.starts_with(CORE_FOLDER)).map(|line| format!("{file}:{line}: "))
    };
    let place = (0..).map_while(|level| lua.inspect_stack(level, place)).flatten().next();
    Error::runtime(place.unwrap_or_default() + "this script ran too long; is it in a loop?")
}
