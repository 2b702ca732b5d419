//! `tiertale new`: a small game to start from.

use std::fs;
use std::path::Path;

use crate::problem::{Loaded, Problem};

const FILES: [(&str, &str); 3] = [
    ("world.yml", include_str!("../template/world.yml")),
    ("behaviors/bell.lua", include_str!("../template/behaviors/bell.lua")),
    ("transcripts/walkthrough.txt", include_str!("../template/transcripts/walkthrough.txt")),
];

pub fn create(folder: &Path) -> Loaded<String> {
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.any(|entry| entry.is_ok_and(|e| e.file_name() != ".git"))) {
        return Err(Problem::new("this folder is not empty")
            .at(folder, None)
            .help("name a new or empty folder")
            .into());
    }
    let whole = std::path::absolute(folder).unwrap_or_default();
    let name = whole.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let id = name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-");
    for (name, text) in FILES {
        let text = if id.is_empty() { text.to_owned() } else { text.replace("id: new-game", &format!("id: \"{id}\"")) };
        let path = folder.join(name);
        (fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, text))).map_err(
            |error| {
                Problem::new(format!("cannot write: {error}"))
                    .at(&path, None)
                    .help("name a folder that you may write to")
            },
        )?;
    }
    Ok(format!("Created {0}. Play it with `tiertale play {0}`, then edit its world.yml.\n", folder.display()))
}
