//! Ruby that we write, as a tree. The probe runs and the spec prints the same tree, and text is escaped only here.

mod expr;
mod folder;
mod layout;
mod literals;
mod print;
mod taken;

pub use expr::*;
pub use folder::{FOLDER, around_folder, name_in_folder, path_in_folder, with_folder_at};
pub use literals::{is_constant_path, is_identifier, is_setter};
pub use print::{Quote, Style};
pub use taken::is_free;
