//! What a write would change, for `--dry-run`.

use similar::TextDiff;

/// A unified diff that `git apply` takes, or nothing if the two are equal. `before` is absent for a new file.
pub fn unified(path: &str, before: Option<&[u8]>, after: &[u8]) -> String {
    let old_name = before.map_or("/dev/null".into(), |_| format!("a/{path}"));
    let (before, after) = (String::from_utf8_lossy(before.unwrap_or_default()), String::from_utf8_lossy(after));
    TextDiff::from_lines(&*before, &*after).unified_diff().header(&old_name, &format!("b/{path}")).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_new_changed_and_equal_files() {
        assert_eq!(unified("s.rb", None, b"a\n"), "--- /dev/null\n+++ b/s.rb\n@@ -0,0 +1 @@\n+a\n");
        assert_eq!(unified("s.rb", Some(b"a\n"), b"a\nb\n"), "--- a/s.rb\n+++ b/s.rb\n@@ -1 +1,2 @@\n a\n+b\n");
        assert_eq!(unified("s.rb", Some(b"a\n"), b"a\n"), "");
    }
}
