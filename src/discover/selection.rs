//! The arguments that choose files.

use std::path::PathBuf;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Selection {
    /// Ruby files, or folders of them [default: app and lib]
    pub paths: Vec<PathBuf>,
    /// Only files changed since this branch left BASE [default: the main branch]
    #[arg(long, value_name = "BASE", conflicts_with = "staged")]
    pub branch: Option<Option<String>>,
    /// Only files with staged changes
    #[arg(long)]
    pub staged: bool,
    /// Go on with a new file that is in the red zone
    #[arg(long)]
    pub allow_red: bool,
    /// Pick among the files; the choice is remembered
    #[arg(long)]
    pub interactive: bool,
}
