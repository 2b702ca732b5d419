//! Splits a project into groups of files that are searched together, so that work grows in line with its size.
//! Inside a group, methods share objects and share out branches; groups are independent, so shards can take them.

use super::draft::Draft;
use std::str::FromStr;

const MOST_METHODS: usize = 900;

/// One of several runs that share the work. `position` counts from 0.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    position: usize,
    count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { position: 0, count: 1 };

    /// Whether it writes a file of one of `total` neighbourhoods. Shards that share a neighbourhood split its files.
    fn takes(self, neighbourhood: usize, total: usize, file: usize) -> bool {
        if total >= self.count {
            return neighbourhood % self.count == self.position;
        }
        let sharers = (self.count - neighbourhood).div_ceil(total);
        self.position % total == neighbourhood && file % sharers == self.position / total
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(own, all)| own.parse().ok().zip(all.parse().ok()));
        match numbers {
            Some((own, count)) if (1..=count).contains(&own) => Ok(Self { position: own - 1, count }),
            _ => Err("write I/N with I from 1 to N, such as 2/4"),
        }
    }
}

/// The drafts that are searched together, for each neighbourhood in which this shard has a file to write.
///
/// A file that was never done is searched with all its neighbours, which lend it their objects.
pub fn due(drafts: Vec<Draft>, shard: Shard) -> Vec<Vec<Draft>> {
    let mut all = split(drafts);
    let total = all.len();
    for (at, drafts) in all.iter_mut().enumerate() {
        // Sources that have one spec between them go to one shard.
        let files: Vec<usize> =
            drafts.iter().filter_map(|draft| drafts.iter().position(|first| first.path == draft.path)).collect();
        let has_new = drafts.iter().any(|draft| draft.is_new);
        let mut files = files.into_iter();
        drafts.retain_mut(|draft| {
            let is_searched = draft.is_due || has_new;
            draft.is_due &= files.next().is_some_and(|file| shard.takes(at, total, file));
            is_searched
        });
    }
    all.retain(|drafts| drafts.iter().any(|draft| draft.is_due));
    all
}

/// The drafts are in the order of their paths, which keeps a folder together.
fn split(drafts: Vec<Draft>) -> Vec<Vec<Draft>> {
    let total: usize = drafts.iter().map(|draft| draft.methods.len()).sum();
    let share = total.div_ceil(total.div_ceil(MOST_METHODS).max(1));
    let (mut all, mut size): (Vec<Vec<Draft>>, _) = (Vec::new(), 0);
    for draft in drafts {
        let methods = draft.methods.len();
        match all.last_mut().filter(|_| size < share) {
            Some(last) => {
                last.push(draft);
                size += methods;
            }
            None => {
                all.push(vec![draft]);
                size = methods;
            }
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_one_shard_takes_each_file() {
        for (count, total) in (1..7).flat_map(|count| (1..7).map(move |total| (count, total))) {
            for (neighbourhood, file) in (0..total).flat_map(|at| (0..9).map(move |file| (at, file))) {
                let takers = (0..count).filter(|&position| Shard { position, count }.takes(neighbourhood, total, file));
                assert_eq!(takers.count(), 1, "{count} shards, {total} neighbourhoods");
            }
        }
    }
}
