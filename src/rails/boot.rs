//! Whether a project is a Rails application, and what its workers are told.

use super::support::{MAKER, SUPPORT};
use crate::code::Expr;
use crate::diagnostic::Diagnostic;
use crate::project::Project;

const HELPER: &str = "spec/rails_helper.rb";

/// With Ruby's own first sizes, a fifth of a boot goes to collecting garbage.
pub const HEAP: [(&str, &str); 3] = [
    ("RUBY_GC_HEAP_INIT_SLOTS", "1000000"),
    ("RUBY_GC_MALLOC_LIMIT", "33554432"),
    ("RUBY_GC_OLDMALLOC_LIMIT", "134217728"),
];

/// What the agent is told of an application.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    /// The boot stops once it knows where the database is.
    pub locate: bool,
    /// Files to load after the helper, which need not be on disk: each path and text.
    pub support: Vec<(String, String)>,
    /// Ruby that defines how to sign in.
    methods: String,
}

impl Setup {
    pub fn to_expr(&self) -> Expr {
        let file = |(path, text): &(String, String)| Expr::Array(vec![Expr::str(path), Expr::str(text)]);
        Expr::Hash(vec![
            (Expr::sym("locate"), Expr::Bool(self.locate)),
            (Expr::sym("support"), Expr::Array(self.support.iter().map(file).collect())),
            (Expr::sym("methods"), Expr::str(&self.methods)),
            (Expr::sym("maker"), Expr::Array(vec![Expr::str(MAKER.0), Expr::str(MAKER.1)])),
        ])
    }
}

/// `None` for plain Ruby.
pub fn application(project: &Project) -> Result<Option<Setup>, Diagnostic> {
    if !["config/application.rb", "config/environment.rb"].iter().all(|name| project.path(name).is_file()) {
        return Ok(None);
    }
    if !project.path(HELPER).is_file() {
        let source = std::fs::read_to_string(project.path("config/application.rb")).unwrap_or_default();
        let help = "run `bundle add rspec-rails factory_bot_rails --group development,test`, then `bin/rails generate rspec:install`";
        let error = Diagnostic::error(format!("this Rails application has no {HELPER}")).help(help);
        return if source.contains("Rails::Application") { Err(error) } else { Ok(None) };
    }
    let support = std::fs::read_to_string(project.path(SUPPORT)).ok().map(|text| (SUPPORT.to_owned(), text));
    Ok(Some(Setup {
        locate: false,
        support: Vec::from_iter(support),
        methods: project.config.rails.methods().concat(),
    }))
}

/// False if the configuration plainly names only SQLite.
pub fn may_use_server(project: &Project) -> bool {
    let text = std::fs::read_to_string(project.path("config/database.yml")).unwrap_or_default();
    let mut adapters = text.lines().filter(|line| line.trim_start().starts_with("adapter:")).peekable();
    adapters.peek().is_none() || adapters.any(|line| !line.contains("sqlite3")) || text.contains("url:")
}

/// A boot that failed, in Rails' own words, and the remedy.
pub fn failure(stage: &str, message: &str) -> Diagnostic {
    let says = |words: &[&str]| words.iter().any(|word| message.contains(word));
    let message =
        message.trim_end_matches(" (SystemExit)").trim_end_matches(" (WhenwithAgent::RailsDatabase::Refused)");
    let help = match stage {
        "database" => {
            let help = "give `test` a database of its own, on SQLite, PostgreSQL, or MySQL with InnoDB";
            return Diagnostic::error(message).in_file("config/database.yml").help(help);
        }
        _ if says(&["Migrations are pending"]) => "run `bin/rails db:migrate RAILS_ENV=test`",
        _ if says(&["its fixtures do not load"]) => "correct the file in the fixtures folder that holds that row",
        _ if says(&["NoDatabaseError", "Could not find table"]) => {
            "run `bin/rails db:create db:schema:load RAILS_ENV=test`"
        }
        _ if says(&["ConnectionNotEstablished", "ConnectionBad"]) => {
            "start the test database, and check `test` in config/database.yml"
        }
        _ if says(&["Errno::EACCES"]) => {
            "the sandbox lets it write only under `Dir.tmpdir`; skip that write in the test environment"
        }
        _ => "fix that, and check that `bin/rails runner -e test 1` works",
    };
    Diagnostic::error(format!("the Rails application does not boot: {message}")).help(help)
}
