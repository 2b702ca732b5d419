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

    /// Which jobs a lane does, of some whose weights go down. Of two lasting lanes, the lighter takes the next.
    pub fn jobs(self, lane: usize, weights: &[usize]) -> Vec<usize> {
        let mut loads = [0, 0];
        let is_own = |job: &usize| match self {
            Self::Fresh(count) => job % count == lane,
            Self::Lasting => {
                let lighter = usize::from(loads[1] < loads[0]);
                loads[lighter] += weights[*job];
                lighter == lane
            }
        };
        (0..weights.len()).filter(is_own).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_that_outweighs_the_rest_has_a_lane_to_itself() {
        assert_eq!([0, 1].map(|lane| Lanes::Lasting.jobs(lane, &[90, 30, 20, 10])), [vec![0], vec![1, 2, 3]]);
    }
}
