//! Splits a project into groups of files that are searched together, so that work grows in line with its size.
//! Inside a group, methods share objects and share out branches; groups are independent, so shards can take them.

use super::draft::Draft;

const MOST_METHODS: usize = 900;

/// Files are in the order of their paths, which keeps a folder together.
pub fn of<'a, 'r>(drafts: &'a mut [Draft<'r>]) -> Vec<&'a mut [Draft<'r>]> {
    drafts.sort_by(|a, b| a.record.file.source_file.cmp(&b.record.file.source_file));
    let total: usize = drafts.iter().map(|draft| draft.methods.len()).sum();
    let share = total.div_ceil(total.div_ceil(MOST_METHODS).max(1));
    let mut size = 0;
    let stays_together = |previous: &Draft, _: &Draft| {
        size += previous.methods.len();
        let stays = size < share;
        size *= usize::from(stays);
        stays
    };
    drafts.chunk_by_mut(stays_together).collect()
}
