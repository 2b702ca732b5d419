//! The texts that hold the path of an example's temporary folder.

use super::Expr;

/// The variable that has the path.
pub const FOLDER: &str = "tmpdir";

pub fn path_in_folder(path: &str) -> Expr {
    Expr::constant("File").send("join", [Expr::name(FOLDER), Expr::str(path)])
}

/// The text that has the folder between each two of the pieces.
pub fn around_folder(pieces: &[&str]) -> Expr {
    let is_path = |rest: &&str| !rest.is_empty() && !rest.starts_with('/') && !rest.contains([' ', '\n', ':']);
    match pieces {
        ["", ""] => Expr::name(FOLDER),
        ["", rest] if rest.strip_prefix('/').filter(is_path).is_some() => path_in_folder(&rest[1..]),
        _ => {
            let parts = itertools::intersperse(pieces.iter().map(|piece| Expr::str(piece)), Expr::name(FOLDER));
            Expr::Template(parts.filter(|part| part.text() != Some("")).collect())
        }
    }
}

/// What `around_folder` made, or a plain text, as it would be with the folder at `path`.
pub fn with_folder_at(text: &Expr, path: &str) -> Option<String> {
    match text {
        Expr::Str(text) => Some(text.clone()),
        Expr::Name(name) if name == FOLDER => Some(path.to_owned()),
        Expr::Template(parts) => parts.iter().map(|part| with_folder_at(part, path)).collect(),
        _ => name_in_folder(text).map(|name| format!("{path}/{name}")),
    }
}

/// What `path_in_folder` was given.
pub fn name_in_folder(path: &Expr) -> Option<&str> {
    path.call()?.args.last()?.value.text().filter(|name| *path == path_in_folder(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_text_reads_back_as_it_was() {
        for text in ["/t", "/t/a.txt", "/t/", "/t//a", "/t/a: gone", "cp /t/a /t/b", "in /t"] {
            let written = around_folder(&text.split("/t").collect::<Vec<_>>());
            assert_eq!(with_folder_at(&written, "/t").as_deref(), Some(text));
        }
    }

    #[test]
    fn the_text_around_the_folder_stays_text() {
        let written = around_folder(&["\"#{exit}\" #", "/\\"]).to_string();
        assert_eq!(written, r##""\"\#{exit}\" ##{tmpdir}/\\""##);
    }
}
