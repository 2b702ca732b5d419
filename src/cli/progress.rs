//! A progress bar, drawn only on a terminal.

use crate::search::Progress;
use indicatif::{ProgressBar, ProgressStyle};

pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{msg:20} [{bar:30}] {elapsed}")
            .expect("a valid template")
            .progress_chars("=> ");
        let bar = ProgressBar::new(1).with_style(style);
        bar.enable_steady_tick(std::time::Duration::from_millis(250));
        Self(bar)
    }
}

impl Progress for Bar {
    fn step(&self, doing: &str, done: usize, total: usize) {
        self.0.set_message(doing.to_owned());
        self.0.set_length(total as u64);
        self.0.set_position(done as u64);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
