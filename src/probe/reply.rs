//! What the agent reports. It leaves out each field that is false or nil, so every struct here has defaults.

use super::{Value, Way};
use crate::goals::GoalId;
use crate::ruby::{FileId, MethodId};
use serde::{Deserialize, Deserializer};

/// The receiver in an effect that the kernel denied. The method is then a system call.
pub const KERNEL: &str = "kernel";
/// The agent stops these in the kernel's name, as no stub would help, where no other thread is there to end them.
const WAITS: [&str; 4] = ["wait", "pop", "shift", "deq"];

/// An effect as a person reads it: `File.write`, `Net::HTTP#start`, `system`.
pub fn call_of(owner: &str, name: &str) -> String {
    format!("{owner}.{name}").replace(".#", "#").trim_start_matches("self.").to_owned()
}

/// What loading the project showed.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Facts {
    pub fatal: Option<(String, String, Option<String>)>,
    pub version: String,
    pub classes: Vec<ClassFacts>,
    /// The files that did not load, each with the line and the error.
    pub failures: Vec<(FileId, u32, String)>,
    /// Each file that a spec may require after the helper, and the files that it stands for.
    pub steps: Vec<(FileId, Vec<FileId>)>,
    /// Each file that was in fact required, and the files that came with it.
    pub roots: Vec<(FileId, Vec<FileId>)>,
    /// The features that were required for the project's sake, and how many of `steps` came before them.
    pub libraries: (Vec<String>, usize),
    /// The files of which `require` would find another copy.
    pub shadowed: Vec<FileId>,
    pub logger: bool,
    /// Those of the top level.
    pub constants: std::collections::BTreeSet<String>,
    /// Those of them that come from neither Ruby nor the project.
    pub gems: std::collections::BTreeSet<String>,
    /// The libraries that are loaded, by the names that have no folder.
    pub features: Vec<String>,
    /// What every `Struct` answers. A member with such a name would hide that method.
    pub struct_methods: std::collections::BTreeSet<String>,
    /// For each class of another library that the code tests for, the kind and the name of what its `new` requires.
    pub signatures: std::collections::BTreeMap<String, Vec<(String, String)>>,
    pub places: Vec<Place>,
    /// Those of the environment that a module's memo is filled from.
    pub kept_variables: Vec<String>,
    /// The constants that come from the environment, each with what it is where no variable is set.
    pub tuned: Vec<(String, Value)>,
    pub presets: Vec<Preset>,
    pub rails: Option<crate::rails::Application>,
    pub scratch: Option<super::Scratch>,
    /// The error that kept the code from one.
    pub scratch_fault: Option<String>,
    /// The address of the test database, from a boot that looked for it.
    pub database: Option<String>,
}

/// A setting that is filled from the environment.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Preset {
    /// Such as `Shop` or `Shop.config`.
    pub holder: String,
    pub name: String,
    /// Where the holder is a hash.
    pub key: Value,
    /// What it is where no variable is set.
    pub value: Value,
}

/// Where the project keeps an absolute path.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Place {
    pub path: String,
    pub is_pathname: bool,
    /// Of the project.
    pub is_outside: bool,
    /// Such as `Shop::DIR` or `Shop.config`.
    pub holder: String,
    pub is_constant: bool,
    /// Where the holder is a hash.
    pub key: Value,
    /// Where it is an object.
    pub writer: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ClassFacts {
    pub name: String,
    pub module: bool,
    /// Defined by the project.
    pub own: bool,
    pub ancestors: Vec<String>,
    /// Public, and sorted.
    pub methods: Vec<String>,
    /// Private or protected. Those that every object has are listed for `Object` alone.
    pub hidden: Vec<String>,
    pub class_methods: Vec<String>,
    /// Of a `Struct` or `Data`, and whether they are passed as keywords.
    pub members: Option<(Vec<String>, bool)>,
    /// Those of its `initialize`, as Ruby lists them: each a kind, then a name if it has one.
    pub parameters: Vec<Vec<String>>,
    /// The names of what a gem's `new` takes ahead of those.
    pub leading: Vec<String>,
    /// Its constants that hold objects of the project, each with the object's class.
    pub instances: Vec<(String, String)>,
    /// Its readers that give an object of the project or a hash which it keeps, each with the object's class.
    pub held: Vec<(String, String)>,
    pub generated: Vec<Generated>,
    /// The methods that it has from a gem's class or module, each with how many parameters that has.
    pub from_gems: std::collections::BTreeMap<String, usize>,
}

/// A public method that was made from a string, as by `class_eval` or a delegation.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Generated {
    pub name: String,
    /// Those that it requires.
    pub parameters: Vec<String>,
    pub sent: Vec<String>,
    /// Instance variables, with no sigil.
    pub assigned: Vec<String>,
    pub read: Vec<String>,
}

impl ClassFacts {
    pub fn responds_to(&self, name: &str) -> bool {
        self.methods.binary_search_by(|method| method.as_str().cmp(name)).is_ok()
    }
}

/// One execution of one program.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Reply {
    /// Why it did not finish.
    pub stopped: Option<String>,
    /// Whether set-up got as far as the call.
    pub called: bool,
    pub error: Option<Raised>,
    /// The first accident that the code rescued.
    pub rescued: Option<Raised>,
    /// The class of the result.
    pub class: Option<String>,
    /// The project's objects that the result is or holds.
    pub parts: Vec<Part>,
    /// The traits of the receiver's state, if the call changed them.
    pub state: Vec<String>,
    /// The symbols that the receiver then holds, if the call put one in the place of another.
    pub phase: Option<String>,
    /// The project's objects that the receiver then is or holds.
    pub held: Vec<Part>,
    pub audience: Option<Audience>,
    pub offers: Vec<Offer>,
    /// The result, if it is a text that could be an input.
    pub text: Value,
    /// The same for what it left in a stream or a file.
    pub stored: Value,
    /// The result is nil, false or empty.
    pub blank: bool,
    /// The model, if the result is a relation that finds no row.
    pub unfound: Option<String>,
    pub hits: Trace,
    /// Those of `hits` that happened more than once.
    pub repeats: Trace,
    pub steps: u64,
    /// The objects that it allocated, where few of those are the agent's.
    pub made: u64,
    /// It sent a statement to the scratch database.
    pub queried: bool,
    /// The calls that a guard blocked: each receiver and method.
    pub effects: Vec<(String, String)>,
    /// What it read or changed of the world: `now`, `today`, `seed`, `env`, `argv`, `warn`, `home`, `host`, `defines`,
    /// or a question such as `$stdout.tty?`.
    pub notes: Vec<String>,
    pub paths: Vec<(PathUse, String)>,
    /// The paths outside the project that it asked after, each behind the class and the method that it asked.
    pub looks: Vec<(String, String, String)>,
    /// What a run that is learnt from asked of doubles and stubs: each receiver, method and plain arguments.
    pub questions: Vec<(String, String, Vec<Value>)>,
    /// The global state that it changed: each holder, and the way that can undo that.
    pub leaks: Vec<(Option<String>, Option<Way>)>,
    /// The large libraries that it had to load.
    pub loaded: Vec<String>,
    pub operands: Vec<Operands>,
    /// The keys that other libraries missed in watched hashes, each after the name of its hash.
    pub asked: Vec<(String, Value)>,
    /// Inner calls: each method, receiver and arguments.
    pub calls: Vec<(MethodId, Value, Vec<Value>)>,
    /// A mutant left all as the code itself does. What follows is then not read.
    pub unchanged: bool,
    pub result: Option<[Value; 1]>,
    /// The watched object that the result is.
    pub same: Option<String>,
    /// Each watched object, reader, rank, and value before and after.
    pub readings: Vec<(String, String, u8, Value, Value)>,
    pub stdout: Option<[Value; 1]>,
    pub stderr: Option<[Value; 1]>,
    pub yields: Option<[Value; 1]>,
    /// To doubles and stubs: each receiver, method and arguments.
    pub messages: Vec<(Option<String>, String, Vec<Value>)>,
}

/// A tap, and what stood to its left and to its right.
pub type Operands = (usize, Value, Value);

/// The readers that lead to an object, its class, and the traits of its make-up.
#[derive(Clone, Debug, Deserialize)]
pub struct Part(pub Vec<String>, pub String, pub Vec<String>);

/// Code of the project's that a call has left for later: a proc that it returned, or a method that it defined.
#[derive(Clone, Debug, Deserialize)]
pub struct Offer {
    /// The watched object that has the method. `None` is the result.
    pub on: Option<String>,
    /// That object is a class or a module, and its instances have the method.
    pub is_for_instance: bool,
    pub name: String,
    /// As Ruby lists them: each a kind, then a name if it has one.
    pub parameters: Vec<Vec<String>>,
}

/// The object of the project's that a block is run for.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Audience {
    pub class: String,
    /// It is `self` in the block.
    pub is_self: bool,
}

/// What a program wanted of a path.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PathUse {
    /// A guard blocked that.
    Changed,
    /// It looked for it outside its temporary folder.
    Sought,
    /// It looked for it inside, and the path is from there.
    MissingFile,
    MissingFolder,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Raised {
    /// The nearest class that a spec can name.
    pub class: String,
    /// For a `throw` that the code means, a list of the symbol and any plain value.
    pub message: Value,
    /// The code chose to raise it.
    pub deliberate: bool,
    /// Ruby or a library raised it, and the code rescued it as one that it expects and raised it again.
    pub passed_on: bool,
    pub status: Option<i64>,
    pub place: Option<(FileId, u32)>,
    /// The project's lines that led there, the outermost first, each with the method that it was calling.
    pub trail: Vec<(FileId, u32, Option<String>)>,
    /// The methods that were entered after the last of those lines, the outermost first.
    pub beyond: Vec<String>,
    /// The object that lacked a method, or was frozen.
    pub receiver: Option<[Value; 1]>,
    pub missing: Option<String>,
    /// The class of that object, if it has no literal.
    pub lacking: Option<String>,
    /// Where a double was to stand for a module: the class in it that has the method, or else the module.
    pub meant: Option<String>,
    /// The name of that object, if it is a double that a stub gave.
    pub double: Option<String>,
    /// How many parameters the block had that the double was given.
    pub block: Option<usize>,
}

impl Raised {
    /// Whether an example may expect it.
    pub fn is_meant(&self) -> bool {
        self.deliberate || self.passed_on
    }

    /// Whether it is of this class, and the code did not choose to raise it.
    pub fn is_accidental(&self, class: &str) -> bool {
        self.class == class && !self.deliberate
    }

    /// Whether the object that lacked a method is nil.
    pub fn is_on_nil(&self) -> bool {
        self.receiver.as_ref().is_some_and(|[culprit]| culprit.literal() == Some(crate::code::Expr::Nil))
    }
}

impl Reply {
    /// Its steps, or those that would take as long as the work of other libraries, whose steps are not counted.
    /// Allocations show that work. They are rounded coarsely, as two runs may differ by a few.
    pub fn labour(&self) -> u64 {
        const FEWEST_MADE: u64 = 4096;
        /// More is a library being loaded, which happens once.
        const MOST_MADE: u64 = 32_768;
        const MADE_PER_STEP: u64 = 3;
        /// Active Record first writes the methods of the program's model.
        const QUERYING: u64 = 10_000;
        let made = if self.made < FEWEST_MADE { 0 } else { 1 << self.made.min(MOST_MADE).ilog2() };
        self.steps.max(made / MADE_PER_STEP).max(u64::from(self.queried) * QUERYING)
    }

    /// How many runs like this one a budget of short ones buys: never less than a tenth of it.
    pub fn share_of(&self, budget: usize) -> usize {
        const SHORT: u64 = 20_000;
        budget.div_ceil((self.steps / SHORT).clamp(if self.queried { 6 } else { 1 }, 10) as usize)
    }

    /// It took all the steps that it was given.
    pub fn has_run_out(&self) -> bool {
        self.stopped.as_deref() == Some("steps")
    }

    pub(super) fn lost() -> Self {
        Self { stopped: Some("lost".into()), ..Self::default() }
    }

    /// It took long, and so would the next like it: it was lost, or a large library goes with its process.
    pub fn is_dear(&self) -> bool {
        self.is_lost() || !self.loaded.is_empty() && self.spoils_process()
    }

    /// It hung, or its process died.
    pub fn is_lost(&self) -> bool {
        self.stopped.as_deref() == Some("lost")
    }

    /// Each standard stream that the code asked whether it is a terminal, and the message that it used.
    pub fn terminal_questions(&self) -> impl Iterator<Item = (&str, &str)> {
        self.notes.iter().filter_map(|note| note.split_once('.'))
    }

    /// Whether a number or a command stood for the name of a file.
    pub fn had_no_path(&self) -> bool {
        self.effects.first().is_some_and(|(owner, name)| owner == KERNEL && ["for_fd", "command"].contains(&&**name))
    }

    pub fn noted(&self, note: &str) -> bool {
        self.notes.iter().any(|found| found == note)
    }

    pub fn spoils_process(&self) -> bool {
        // Code may remember that an attempt failed, and would then seem harmless to the next program.
        let was_denied =
            self.effects.iter().any(|(receiver, name)| receiver == KERNEL && !WAITS.contains(&name.as_str()));
        let is_full = self.error.as_ref().is_some_and(|error| error.is_accidental("NoMemoryError"));
        self.is_lost() || self.noted("defines") || was_denied || is_full
    }
}

/// Goals in the order in which they were first met. Each is doubled, and odd if met in a later call of its method.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace(Vec<u32>);

impl Trace {
    pub fn goals(&self) -> impl Iterator<Item = GoalId> + '_ {
        self.0.iter().map(|key| key / 2)
    }

    pub fn has(&self, goal: GoalId) -> bool {
        self.goals().any(|met| met == goal)
    }

    pub fn repeats_a_method(&self) -> bool {
        self.0.iter().any(|key| key % 2 == 1)
    }

    /// Whether it was met in the first call of its method.
    pub fn has_at_first(&self, goal: GoalId) -> bool {
        self.0.contains(&(goal * 2))
    }
}

/// From eight hexadecimal digits for each key.
impl<'de> Deserialize<'de> for Trace {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = <&str>::deserialize(deserializer)?;
        let keys = (0..text.len()).step_by(8).filter_map(|at| u32::from_str_radix(text.get(at..at + 8)?, 16).ok());
        Ok(Self(keys.collect()))
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct SuiteReport {
    pub examples: Vec<ExampleReport>,
    /// The files that did not load, each with the line and the error.
    pub broken: Vec<(String, u32, String)>,
    pub declared: usize,
    /// Whether the kernel denied any attempt while the specs loaded or ran.
    pub denied: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct ExampleReport {
    pub id: String,
    pub path: String,
    /// Its own line, then those of the groups around it.
    pub lines: Vec<u32>,
    pub text: String,
    pub fault: Option<String>,
    /// The attributes that were not as a draft expects them.
    pub misread: Vec<String>,
    pub pending: bool,
    pub effects: Vec<(String, String)>,
    pub hits: Trace,
}

impl ExampleReport {
    /// From the project's root.
    pub fn file(&self) -> &str {
        self.path.trim_start_matches("./")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_work_of_other_libraries_counts_where_it_outweighs_the_steps() {
        let labour = |steps, made| Reply { steps, made, ..Reply::default() }.labour();
        assert_eq!([labour(5, 4000), labour(5, 9000), labour(5, 9007), labour(8000, 9000)], [5, 2730, 2730, 8000]);
        assert_eq!(labour(5, 1_000_000), labour(5, 40_000));
    }
}
