//! What RuboCop or Standard would ask of a spec. A file that we cannot read asks nothing: it is the linter's to report.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::code::Quote;
use crate::project::Project;
use crate::yaml::{self, Content, Node};

/// RuboCop reads only the nearest of these.
const RUBOCOP_FILES: [&str; 3] = ["spec/.rubocop.yml", ".rubocop.yml", ".config/.rubocop.yml"];
const DOUBLE_QUOTING_GEMS: [&str; 4] = ["standard", "rubocop-rails-omakase", "rubocop-shopify", "rubocop-github"];

#[derive(Default)]
pub struct Demands {
    pub quote: Option<Quote>,
    pub width: Option<usize>,
    /// rubocop-rspec wants a spec's path to spell its class.
    pub path_by_class: bool,
    /// And a spec to have one top-level group.
    pub one_group: bool,
}

pub fn demands(project: &Project) -> Demands {
    let uses_standard = project.path(".standard.yml").is_file();
    let default_quote = if uses_standard { Quote::Double } else { Quote::Single };
    let Some(file) = RUBOCOP_FILES.iter().map(|name| project.path(name)).find(|path| path.is_file()) else {
        return Demands { quote: uses_standard.then_some(Quote::Double), ..Demands::default() };
    };
    let mut settings = Settings { quote: Some(default_quote), ..Settings::default() };
    settings.read(&file);
    Demands {
        quote: settings.quote.filter(|_| !settings.any_quote),
        width: settings.width.filter(|_| !settings.any_width),
        path_by_class: settings.lints_specs && !settings.own_paths,
        one_group: settings.lints_specs && !settings.any_groups,
    }
}

#[derive(Default)]
struct Settings {
    quote: Option<Quote>,
    width: Option<usize>,
    /// The cop is disabled.
    any_quote: bool,
    any_width: bool,
    any_groups: bool,
    lints_specs: bool,
    /// The cop for paths is disabled, or has settings of its own.
    own_paths: bool,
    /// `quote` was written down, so an inherited file that we cannot see does not cast doubt on it.
    is_quote_stated: bool,
    seen: HashSet<PathBuf>,
}

impl Settings {
    /// Later settings win: gems, then inherited files in order, then the file's own.
    fn read(&mut self, path: &Path) {
        if path.canonicalize().is_ok_and(|real| !self.seen.insert(real)) {
            return;
        }
        let Some(document) = load(path) else { return self.doubt() };
        for (name, _) in get(&document, "inherit_gem").map_or(&[][..], entries) {
            match name.text() {
                Some(name) if DOUBLE_QUOTING_GEMS.contains(&name) => self.state(Quote::Double),
                _ => self.doubt(),
            }
        }
        for parent in get(&document, "inherit_from").map_or(&[][..], Node::items).iter().filter_map(Node::text) {
            self.read(&path.with_file_name(parent));
        }
        let setting = |cop, name| get(get(&document, cop)?, name);
        let is_disabled = |cop| setting(cop, "Enabled").and_then(Node::boolean).map(|enabled| !enabled);
        match setting("Style/StringLiterals", "EnforcedStyle").and_then(Node::text) {
            Some("double_quotes") => self.state(Quote::Double),
            Some("single_quotes") => self.state(Quote::Single),
            _ if setting("AllCops", "DisabledByDefault").and_then(Node::boolean) == Some(true) => self.doubt(),
            _ => {}
        }
        self.any_quote = is_disabled("Style/StringLiterals").unwrap_or(self.any_quote);
        let mut plugins =
            ["require", "plugins"].into_iter().filter_map(|key| get(&document, key)).flat_map(Node::items);
        self.lints_specs |= plugins.any(|name| name.text() == Some("rubocop-rspec"));
        self.own_paths |=
            ["RSpec/FilePath", "RSpec/SpecFilePathFormat"].iter().any(|cop| get(&document, cop).is_some());
        self.any_groups = is_disabled("RSpec/MultipleDescribes").unwrap_or(self.any_groups);
        for cop in ["Metrics/LineLength", "Layout/LineLength"] {
            let max = setting(cop, "Max").and_then(Node::integer).and_then(|max| usize::try_from(max).ok());
            self.width = max.filter(|max| *max > 0).or(self.width);
            self.any_width = is_disabled(cop).unwrap_or(self.any_width);
        }
    }

    fn state(&mut self, quote: Quote) {
        (self.quote, self.is_quote_stated) = (Some(quote), true);
    }

    /// RuboCop's default may not hold.
    fn doubt(&mut self) {
        self.quote = self.quote.filter(|_| self.is_quote_stated);
    }
}

/// RuboCop also allows ERB, and regular expressions among its paths. Neither can say how to quote.
fn load(path: &Path) -> Option<Node> {
    let bytes = std::fs::read(path.is_file().then_some(path)?).ok()?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let plain: String = text.split_inclusive('\n').filter(|line| !line.contains("<%")).collect();
    yaml::parse(plain.replace("!ruby/regexp", "").as_bytes(), "").ok()
}

fn entries(node: &Node) -> &[(Node, Node)] {
    if let Content::Map(entries) = &node.content { entries } else { &[] }
}

fn get<'n>(node: &'n Node, key: &str) -> Option<&'n Node> {
    entries(node).iter().find(|(name, _)| name.text() == Some(key)).map(|(_, value)| value)
}
