//! Constants that say whether this is some platform, as `WINDOWS` does.

use super::{Index, Kind, Node};

const SOURCES: [&str; 5] =
    ["RUBY_PLATFORM", "RUBY_ENGINE", "RUBY_DESCRIPTION", "RbConfig::CONFIG", "File::ALT_SEPARATOR"];
const TESTS: [&str; 5] = ["=~", "!~", "==", "!=", "!"];
/// One may be made of another.
const MOST_STEPS: usize = 3;

impl Index {
    pub fn tells_platform(&self, path: &str, nesting: &[String]) -> bool {
        self.tells_platform_within(MOST_STEPS, path, nesting)
    }

    fn tells_platform_within(&self, steps: usize, path: &str, nesting: &[String]) -> bool {
        let Some((value, nesting)) = self.constant_value(path, nesting).filter(|_| steps > 0) else { return false };
        let is_flag =
            |node: &Node| node.constant().is_some_and(|it| self.tells_platform_within(steps - 1, it, nesting));
        is_test(value, &is_flag) && value.any(&|node| is_source(node) || is_flag(node))
    }
}

fn is_test(value: &Node, is_flag: &dyn Fn(&Node) -> bool) -> bool {
    match &value.bare().kind {
        Kind::Call(call) => call.name.ends_with('?') || TESTS.contains(&call.name.as_str()),
        Kind::And(_, last) | Kind::Or(_, last) => is_test(last, is_flag),
        _ => is_flag(value.bare()),
    }
}

fn is_source(node: &Node) -> bool {
    node.constant().is_some_and(|path| SOURCES.contains(&path.trim_start_matches("::")))
        || node.call().is_some_and(|call| call.name == "win_platform?")
}
