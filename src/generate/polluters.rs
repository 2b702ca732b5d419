//! Finds the examples that leave behind what fails a later one.

/// If more than these upset an example, it is the example that asks too much.
const MOST: usize = 3;

/// Those of `earlier` without which the later example passes. Empty if the fault is its own, or does not repeat.
/// `fails_after` runs some of `earlier`, in their order, and then that example.
pub fn among<T: Clone>(mut earlier: Vec<T>, mut fails_after: impl FnMut(&[T]) -> bool) -> Vec<T> {
    let mut found = Vec::new();
    if fails_after(&[]) {
        return found;
    }
    while !earlier.is_empty() && fails_after(&earlier) {
        if found.len() == MOST {
            return Vec::new();
        }
        let lengths: Vec<usize> = (1..earlier.len()).collect();
        let harmless = lengths.partition_point(|length| !fails_after(&earlier[..*length]));
        found.push(earlier.remove(harmless));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::among;

    fn found(polluters: &[u32]) -> Vec<u32> {
        among((0..20).collect(), |run| run.iter().any(|example| polluters.contains(example)))
    }

    #[test]
    fn a_few_are_found_wherever_they_are() {
        assert_eq!(found(&[7]), [7]);
        assert_eq!(found(&[0, 8, 19]), [0, 8, 19]);
    }

    #[test]
    fn none_is_blamed_for_an_example_that_many_upset() {
        assert!(found(&[1, 2, 3, 4]).is_empty());
    }

    #[test]
    fn none_is_blamed_for_a_failure_that_needs_no_other_example_or_does_not_repeat() {
        assert!(among(vec![1, 2], |_| true).is_empty());
        assert!(found(&[]).is_empty());
    }
}
