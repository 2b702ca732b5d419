//! Behaviour. This is the only part that knows about Lua.

mod declaration;
mod fault;
mod host;
mod library;
mod linker;
mod mirror;
mod outcome;
mod runtime;
mod sandbox;

use std::rc::Rc;

use declaration::Reader;
use mirror::Mirror;
use runtime::EntryPoints;
pub use runtime::{EACH_TURN, Runtime};
use sandbox::{PRELUDE, Sandbox};

use crate::problem::{Loaded, Problem, unless_any};
use crate::world::{Manifest, World};

pub fn load(world: World, manifest: &Manifest, trace: Option<tiers::Trace>) -> Loaded<Rc<Runtime>> {
    let sources = library::sources(manifest)?;
    let link = host::Link::default();
    let (sandbox, mirror, entry_points) = boot(&world, &link).map_err(Problem::new)?;

    let (mut modules, mut problems) = (Vec::new(), Vec::new());
    for source in &sources {
        let returned = sandbox.evaluate(source).map_err(|error| fault::explain(&error, &sources, source, None));
        match returned.and_then(|value| Reader { lua: &sandbox.lua, source }.module(value)) {
            Ok(module) => modules.push(module),
            Err(problem) => problems.push(problem),
        }
    }
    let program = linker::link(&sources, &unless_any(problems, modules)?, &world, manifest, &entry_points.fire_verb)?;

    let runtime = Rc::new(Runtime::new((world, mirror), (sources, program), (sandbox, entry_points), trace));
    link.get_or_init(|| Rc::downgrade(&runtime));
    Ok(runtime)
}

fn boot(world: &World, link: &host::Link) -> mlua::Result<(Sandbox, Mirror, EntryPoints)> {
    let sandbox = Sandbox::new()?;
    let api = sandbox.lua.load(include_str!("api.lua")).set_name(format!("={PRELUDE}"));
    let (add_entity, new_action, run, fire_verb) = api.call((&sandbox.globals, host::table(&sandbox.lua, link)?))?;
    let mirror = Mirror::new(&sandbox.lua, world, &add_entity)?;
    Ok((sandbox, mirror, EntryPoints { new_action, run, fire_verb }))
}
