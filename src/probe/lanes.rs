//! Which jobs share a fork. One costs as much as dozens of programs, and `--jobs` must not change who shares it.

const JOBS_PER_FORK: usize = 12;
const FEWEST_FORKS: usize = 6;
const JOBS_PER_RAILS_FORK: usize = 60;
/// Of one process at a time.
pub const MOST_SHARED_FORKS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lanes {
    /// Two forks, which go on from one batch of jobs to the next with all that they have loaded and cached.
    Lasting,
    /// So many new forks, each on whichever worker is free.
    Fresh(usize),
}

impl Lanes {
    pub fn for_rails(jobs: usize) -> Self {
        Self::Fresh(jobs.div_ceil(JOBS_PER_RAILS_FORK).next_multiple_of(2).clamp(2, MOST_SHARED_FORKS))
    }

    pub fn for_programs(jobs: usize) -> Self {
        Self::Fresh(jobs.div_ceil(JOBS_PER_FORK).max(FEWEST_FORKS))
    }

    pub fn count(self) -> usize {
        if let Self::Fresh(count) = self { count } else { 2 }
    }

    /// Which of so many jobs a lane does. The longest are first, so two lanes take them there and back.
    pub fn jobs(self, lane: usize, all: usize) -> Vec<usize> {
        match self {
            Self::Fresh(count) => (lane..all).step_by(count).collect(),
            Self::Lasting => (0..all).filter(|job| job.div_ceil(2) % 2 == lane).collect(),
        }
    }
}
