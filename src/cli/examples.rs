//! The examples at the foot of `--help`.

use clap::Command;

/// Arguments, and what they do. A command's help shows those that start with its name.
const EXAMPLES: &[(&str, &str)] = &[
    ("generate", "Write specs for everything under app and lib"),
    ("generate lib/cart.rb --dry-run", "Show what one file would get"),
    ("generate --branch --check", "Fail if changed code lacks contexts"),
    ("generate --report report.html", "Also write a page to look at"),
    ("discover --branch", "See what this branch changed"),
    ("analyze lib/cart.rb", "Write one file's metadata"),
    ("skeleton tmp/rspec_metadata/lib_cart.yml", "Print its contexts"),
    ("implement tmp/rspec_metadata/lib_cart.yml", "Write its spec, with your edits"),
    ("explain Cart#total", "See how each context is reached"),
    ("review", "Check every spec"),
    ("review --mutants", "List the changes to the code that no example notices"),
    ("review spec/models --format sarif", "Check some, for code scanning"),
    ("validate", "Check the project's metadata after editing it"),
    ("rules --format json", "List the rules for a program to read"),
    ("init --rubocop", "Write the settings, and RuboCop's for specs"),
    ("doctor", "See whether specs can be generated here"),
    ("completions bash", "Print the script for ~/.bashrc to source"),
];

const EXIT_STATUS: &str =
    "Exit status: 0 for done, 1 for findings or files that could not be done, 2 for a usage or set-up error.";

pub fn added_to(program: Command) -> Command {
    let overview = listed(|name| matches!(name, "generate" | "review"));
    program.after_help(format!("{overview}\n{EXIT_STATUS}")).mut_subcommands(|command| {
        let own = listed(|name| name == command.get_name());
        if own.is_empty() { command } else { command.after_help(own) }
    })
}

fn listed(is_wanted: impl Fn(&str) -> bool) -> String {
    let wanted = EXAMPLES.iter().filter(|(arguments, _)| arguments.split(' ').next().is_some_and(&is_wanted));
    let Some(width) = wanted.clone().map(|(arguments, _)| arguments.len()).max() else { return String::new() };
    let rows: String =
        wanted.map(|(arguments, purpose)| format!("  whenwith {arguments:width$}  # {purpose}\n")).collect();
    format!("Examples:\n{rows}")
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn each_command_accepts_its_examples() {
        let program = crate::cli::Cli::command();
        for command in program.get_subcommands() {
            let words = EXAMPLES.iter().map(|(arguments, _)| Vec::from_iter(arguments.split(' ')));
            for words in words.filter(|words| words[0] == command.get_name()) {
                let parsed = program.clone().try_get_matches_from(["whenwith"].iter().chain(&words));
                assert!(parsed.is_ok(), "{words:?}: {parsed:?}");
            }
        }
    }
}
