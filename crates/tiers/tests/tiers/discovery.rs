use std::fs;

use tempfile::TempDir;
use tiers::Discovery;

fn tree(files: &[&str]) -> TempDir {
    let root = TempDir::new().unwrap();
    for file in files.iter().map(|file| root.path().join(file)) {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, "").unwrap();
    }
    root
}

fn search(root: &TempDir) -> Discovery {
    Discovery::new(root.path().join("base"), &["x"])
}

fn listing(search: Discovery) -> Vec<String> {
    let found = search.run().unwrap();
    found.iter().map(|found| format!("{} {}", found.module.tier().number(), found.module.name())).collect()
}

fn complaint(root: &TempDir, search: Discovery) -> String {
    search.run().unwrap_err().to_string().replace(root.path().to_str().unwrap(), "")
}

#[test]
fn depth_is_tier_and_a_tier_is_alphabetical() {
    let root = tree(&["base/z.x", "base/b.X", "base/a/one.x", "base/a/b/two.x", "base/no.txt", "base/.git/no.x"]);
    assert_eq!(listing(search(&root)), ["1 b.X", "1 z.x", "2 a/one.x", "3 a/b/two.x"]);
}

#[test]
fn a_missing_base_is_empty_but_a_file_is_an_error() {
    assert!(listing(search(&tree(&[]))).is_empty());
    let root = tree(&["base"]);
    assert!(complaint(&root, search(&root)).starts_with("cannot read: not a directory"));
}

#[test]
fn a_mount_takes_the_depth_of_its_mount_point() {
    let root = tree(&["base/a.x", "far/away/b.x"]);
    assert_eq!(listing(search(&root).mount("./lib", root.path().join("far/away"))), ["1 a.x", "2 lib/b.x"]);
}

#[test]
fn bad_mounts_are_named() {
    let root = tree(&["base/lib/a.x", "other/a.x"]);
    let mounted = |at, source| complaint(&root, search(&root).mount(at, root.path().join(source)));
    assert!(mounted("../up", "other").contains("outside the base folder\n  --> ../up"));
    assert!(mounted("lib", "other").contains("same place as"));
    assert!(mounted("lib", "gone").contains("gone\nhelp:"));
}

#[cfg(unix)]
mod links {
    use super::*;

    fn linked(files: &[&str], links: &[(&str, &str)]) -> TempDir {
        let root = tree(files);
        for (link, target) in links {
            std::os::unix::fs::symlink(target, root.path().join(link)).unwrap();
        }
        root
    }

    #[test]
    fn depth_is_counted_as_seen_from_the_base() {
        let root = linked(&["base/a.x", "far/far/away/b.x"], &[("base/lib", "../far/far/away")]);
        assert_eq!(listing(search(&root)), ["1 a.x", "2 lib/b.x"]);
    }

    #[test]
    fn a_file_reached_twice_loads_once_at_its_shallowest() {
        let root = linked(&["base/a/b/deep.x"], &[("base/z", "a/b")]);
        assert_eq!(listing(search(&root)), ["2 z/deep.x"]);
    }

    #[test]
    fn loops_are_named() {
        for (links, culprit) in [
            (&[("base/a/up", "..")][..], "/base/a/up"),
            (&[("base/a/out", "../..")], "/base/a/out"),
            (&[("base/me", "me")], "/base/me"),
            (&[("base/a/to_b", "../b"), ("base/b/to_a", "../a")], "/base/a/to_b/to_a"),
        ] {
            let root = linked(&["base/a/a.x", "base/b/b.x"], links);
            assert!(complaint(&root, search(&root)).contains(&format!("makes a loop\n  --> {culprit}\n")));
        }
    }

    #[test]
    fn a_dangling_link_is_named() {
        let root = linked(&["base/a.x"], &[("base/lib", "gone")]);
        assert!(complaint(&root, search(&root)).contains("`gone`, which does not exist\n  --> /base/lib\n"));
    }
}
