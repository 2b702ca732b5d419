//! Shares the budget among the methods, round by round, by what each could still reach.

use super::hunt::Hunt;
use super::knowledge::Knowledge;
use super::pool::Pool;
use super::{Effort, Progress};
use crate::goals::{GoalId, Role};
use crate::probe;
use std::collections::BTreeMap;

/// In units of work, each about one short program.
const FIRST_LOOK: usize = 32;
const ROUND_PER_METHOD: usize = 24;
const ROUND_PER_BRANCH: usize = 6;
const CHEAP_PER_ROUND: usize = 8000;
const CHEAP_PER_BRANCH: usize = 16;
const LEAST_FOR_ALL: usize = 400;
/// A program that asks the scratch database takes many units.
const LEAST_WITH_ROWS: usize = 1200;
const MOST_FOR_ALL: usize = 12_000;
const MOST_PER_ROUND: usize = 4000;
/// In methods.
const SHORT: usize = 40;
const SHORT_IN_RAILS: usize = 120;
/// Of a thousand goals, in two rounds.
const STEEP_GAIN: usize = 22;
/// Of a thousand goals.
const MUCH_LEFT: usize = 150;
const STEEP_PER_ROUND: usize = 22_000;
/// Of a thousand goals. With so many left, a slight gain is worth another round.
const FAR_LEFT: usize = 120;
/// Of a thousand goals, in as many rounds as `PATIENCE`.
const SLIGHT_GAIN: usize = 10;
const FAR_PER_ROUND: usize = 20_000;
/// For each round that the effort asks for.
const ISOLATING_PER_ROUND: usize = 3;
/// The rounds with no gain that end a search of more than one file.
const PATIENCE: usize = 4;
/// The rounds of a small project are soon over, so its patience is counted in work: since the last gain, and in all.
/// Both are for each round that the effort asks for.
const HOPE_PER_ROUND: usize = 2500;
const HOPEFUL_PER_ROUND: usize = 10_000;
/// A round of so much work takes seconds. It is the last if each goal that it gained cost more than `DEAREST_GAIN`,
/// which is for each round that the effort asks for, and half as much unless `MUCH_LEFT` is left.
const LARGE_ROUND: usize = 8000;
const DEAREST_GAIN: usize = 125;
/// A file with no more is one that a person waits for.
const BRIEF_LINES: usize = 400;

/// Whether the search is of about one file.
pub fn is_short(knowledge: &Knowledge, methods: usize) -> bool {
    methods <= if knowledge.facts.rails.is_some() { SHORT_IN_RAILS } else { SHORT }
}

/// Whether the search is of one small file, or of an application, and so is not to linger.
fn is_brief(knowledge: &Knowledge, hunts: &[Hunt]) -> bool {
    let mut files = hunts.iter().map(|hunt| knowledge.index.methods[hunt.method].file);
    let first = files.next().filter(|first| files.all(|file| file == *first)).map(|it| &knowledge.index.files[it]);
    knowledge.facts.rails.is_some()
        || first.is_some_and(|file| file.line_at(file.bytes.len() as u32) as usize <= BRIEF_LINES)
}

fn is_too_dear(work: usize, gain: usize, effort: Effort, has_much_left: bool) -> bool {
    let dearest = if has_much_left { DEAREST_GAIN } else { DEAREST_GAIN / 2 };
    work >= LARGE_ROUND && work > gain * dearest * effort.rounds()
}

pub fn run(
    hunts: &mut [Hunt],
    knowledge: &Knowledge,
    probe: &probe::Pool,
    effort: Effort,
    progress: &dyn Progress,
) -> Pool {
    let mut pool = Pool::new(knowledge, hunts.iter().map(|hunt| hunt.method));
    let is_maker = |hunt: &Hunt| {
        knowledge.index.methods[hunt.method].is_constructor() || knowledge.index.methods[hunt.method].on_class
    };
    let own = hunts.iter().flat_map(|hunt| &knowledge.goals_of[hunt.method]);
    let branches = own.filter(|goal| knowledge.goals.site(**goal).role != Role::Block).count();
    let total = hunts.len() * ROUND_PER_METHOD + branches * ROUND_PER_BRANCH;
    let least = if knowledge.facts.scratch.is_some() { LEAST_WITH_ROWS } else { LEAST_FOR_ALL };
    let total = if knowledge.facts.rails.is_some() { total } else { total.clamp(least, MOST_FOR_ALL) };
    let mut gains = vec![0; hunts.len()];
    let rounds = 3 + effort.rounds();
    let goals = pool.own_goals();
    let (mut spent, mut gained, mut last_gain) = (0, Vec::new(), 0);
    let is_brief = is_brief(knowledge, hunts);
    for round in 0..rounds * 8 {
        // A small search costs little, so it goes on for as long as it gains.
        // A larger one must have much left to reach.
        let lately: usize = gained.iter().rev().take(2).sum();
        let is_cheap = spent < CHEAP_PER_ROUND.min(branches * CHEAP_PER_BRANCH) * effort.rounds();
        let left = pool.left();
        let has_much_left = left * 1000 >= goals * MUCH_LEFT;
        let is_steep =
            lately * 1000 >= goals * STEEP_GAIN && has_much_left && spent < STEEP_PER_ROUND * effort.rounds();
        let of_late: usize = gained.iter().rev().take(PATIENCE).sum();
        let is_far = left * 1000 >= goals * FAR_LEFT
            && of_late * 1000 >= goals * SLIGHT_GAIN
            && spent < FAR_PER_ROUND * effort.rounds();
        let goes_on = match is_short(knowledge, hunts.len()) {
            true => lately > 0 && is_cheap,
            false => of_late > 0 && (is_cheap || is_steep || is_far),
        };
        let is_hopeful = !is_brief
            && left * 1000 >= goals * FAR_LEFT
            && spent < (HOPEFUL_PER_ROUND * effort.rounds()).min(last_gain + HOPE_PER_ROUND * effort.rounds());
        let goes_on = goes_on && round < rounds * 3 && knowledge.facts.rails.is_none();
        if round >= rounds && !goes_on && !is_hopeful {
            break;
        }
        progress.step("searching", round, rounds.max(round + 1));
        let open = open_goals(knowledge, &pool);
        // Objects come first, as most methods need one: twice over, since one may need another.
        let budgets: Vec<usize> = match round {
            0 | 1 => {
                hunts.iter().map(|hunt| usize::from(is_maker(hunt) && hunt.anchor.is_none()) * FIRST_LOOK).collect()
            }
            2 => vec![FIRST_LOOK; hunts.len()],
            _ => shares(hunts, knowledge, &pool, &open, &gains, total),
        };
        let budgets: Vec<usize> = budgets.into_iter().map(|budget| knowledge.paced(budget)).collect();
        let (work, gain) =
            (budgets.iter().sum::<usize>(), play(hunts, knowledge, probe, &mut pool, &budgets, &mut gains));
        gained.push(gain);
        spent += work;
        last_gain = if gain == 0 { last_gain } else { spent };
        if round > 2 && is_too_dear(work, gain, effort, has_much_left) && knowledge.facts.rails.is_none() {
            break;
        }
    }
    if knowledge.facts.rails.is_none() {
        isolate(hunts, knowledge, probe, &mut pool, effort.rounds() * ISOLATING_PER_ROUND, total);
    }
    pool
}

/// The last rounds, in which other classes may be stubbed.
fn isolate(
    hunts: &mut [Hunt],
    knowledge: &Knowledge,
    probe: &probe::Pool,
    pool: &mut Pool,
    rounds: usize,
    total: usize,
) {
    let mut gains = vec![0; hunts.len()];
    pool.is_isolating = true;
    let (mut barren, patience) = (0, if is_short(knowledge, hunts.len()) { 2 } else { rounds });
    // To fail further on is a gain too, but it cannot keep a brief or a nearly finished search going for long.
    let is_nearly_done = pool.left() * 1000 < pool.own_goals() * FAR_LEFT;
    let most_barren = match is_brief(knowledge, hunts) {
        true => rounds.div_ceil(3).max(patience),
        false if is_nearly_done => rounds.div_ceil(3),
        false => rounds,
    };
    for _ in 0..rounds {
        let budgets = isolating_shares(hunts, knowledge, pool, &gains, total);
        let is_spent = barren >= most_barren || barren >= patience && gains.iter().all(|gain| *gain == 0);
        if is_spent || budgets.iter().all(|budget| *budget == 0) {
            break;
        }
        barren = if play(hunts, knowledge, probe, pool, &budgets, &mut gains) == 0 { barren + 1 } else { 0 };
    }
}

/// For each method, how many of its goals no one has met.
fn open_goals(knowledge: &Knowledge, pool: &Pool) -> Vec<usize> {
    let count = |goals: &Vec<GoalId>| goals.iter().filter(|goal| !pool.covered[**goal as usize]).count();
    knowledge.goals_of.iter().map(count).collect()
}

/// One round. `gains` has what each search has lately gained. Returns how many goals are new.
fn play(
    hunts: &mut [Hunt],
    knowledge: &Knowledge,
    probe: &probe::Pool,
    pool: &mut Pool,
    budgets: &[usize],
    gains: &mut [usize],
) -> usize {
    let open = open_goals(knowledge, pool);
    let jobs = budgets.iter().copied().zip(hunts.iter_mut().enumerate()).filter(|(budget, _)| *budget > 0).collect();
    let harvests = probe.each_by_weight(jobs, |(at, hunt), session| {
        (at, hunt.working(session, |hunt, session| hunt.run(knowledge, pool, &open, session, budgets[at])))
    });
    gains.iter_mut().for_each(|gain| *gain /= 2);
    let mut all_gains = 0;
    for (at, harvest) in harvests {
        let Some(harvest) = harvest else { continue };
        gains[at] += harvest.advances.min(3) * usize::from(hunts[at].anchor.is_none() || pool.is_isolating);
        let gain = pool.merge(harvest);
        gains[at] += gain;
        all_gains += gain;
    }
    let refusing = hunts.iter().filter(|hunt| hunt.is_stuck() && hunt.goals().next().is_some());
    pool.refusing = refusing.map(|hunt| hunt.method).collect();
    all_gains
}

/// For each search, how many of `open` it answers for. A constructor that has built nothing answers for its class's.
fn owed(hunts: &[Hunt], knowledge: &Knowledge, pool: &Pool, open: &[usize]) -> Vec<usize> {
    let mut owed = open.to_vec();
    knowledge.owners.iter().for_each(|(private, owner)| owed[*owner] += open[*private]);
    let of_hunt = |hunt: &Hunt| {
        let method = &knowledge.index.methods[hunt.method];
        let is_awaited = method.is_constructor() && hunt.is_stuck() && !pool.recipes.contains_key(&method.owner);
        let class = knowledge.index.classes.get(&method.owner).filter(|_| is_awaited);
        class.map_or(owed[hunt.method], |class| class.methods.iter().map(|id| owed[*id]).sum())
    };
    hunts.iter().map(of_hunt).collect()
}

/// A search with a branch to reach goes on if it has something to stub, has just gained, or at last has a receiver.
fn isolating_shares(
    hunts: &mut [Hunt],
    knowledge: &Knowledge,
    pool: &Pool,
    gains: &[usize],
    total: usize,
) -> Vec<usize> {
    let open = open_goals(knowledge, pool);
    let is_open = |goal: &&GoalId| !pool.covered[**goal as usize] && knowledge.goals.is_branch(**goal);
    let branches: Vec<usize> = knowledge.goals_of.iter().map(|goals| goals.iter().filter(is_open).count()).collect();
    let owed = owed(hunts, knowledge, pool, &branches);
    let wish = |((hunt, owed), gain): ((&mut Hunt, usize), &usize)| {
        let queued = if owed > 0 { hunt.isolate(knowledge, pool, &open) } else { 0 };
        let owner = &knowledge.index.methods[hunt.method].owner;
        let is_freed =
            hunt.goals().next().is_none() && (pool.can_build(knowledge, owner) || knowledge.hides_new(owner));
        let goes_on = owed > 0 && (queued > 0 || *gain > 0 || is_freed && hunt.barren < FIRST_LOOK * 4);
        usize::from(goes_on) * (FIRST_LOOK + queued * 3 + owed.min(gain * 8) * ROUND_PER_BRANCH * 2)
    };
    let wishes: Vec<usize> = hunts.iter_mut().zip(owed).zip(gains).map(wish).collect();
    let sum = wishes.iter().sum::<usize>().max(total);
    wishes.into_iter().map(|wish| (wish * total).div_ceil(sum)).collect()
}

/// A method's open goals are charged to its own search and to the two that have got furthest into it.
/// Those of a private method that nothing has entered are charged to the public one that leads there.
fn shares(
    hunts: &[Hunt],
    knowledge: &Knowledge,
    pool: &Pool,
    open: &[usize],
    gains: &[usize],
    total: usize,
) -> Vec<usize> {
    let mut reach: BTreeMap<usize, Vec<(usize, usize, usize)>> = BTreeMap::new();
    for (at, hunt) in hunts.iter().enumerate() {
        let mut depth: BTreeMap<usize, usize> = BTreeMap::new();
        hunt.goals()
            .filter_map(|goal| knowledge.goals.site(goal).method)
            .for_each(|method| *depth.entry(method).or_default() += 1);
        let breadth = hunt.goals().filter(|goal| knowledge.goals.site(*goal).role == Role::Entry).count();
        depth
            .into_iter()
            .filter(|(method, _)| open[*method] > 0 && *method != hunt.method)
            .for_each(|(method, goals)| reach.entry(method).or_default().push((goals, breadth, at)));
    }
    let mut behind = vec![0; open.len()];
    for (private, owner) in knowledge.owners.iter().filter(|_| knowledge.facts.rails.is_none()) {
        behind[*owner] += open[*private] * usize::from(open[*private] == knowledge.goals_of[*private].len());
    }
    let mut claims: Vec<f32> = hunts
        .iter()
        .zip(gains)
        .zip(owed(hunts, knowledge, pool, open))
        .map(|((hunt, gain), owed)| {
            let own = if hunt.is_stranded(knowledge, pool) {
                0
            } else {
                let below = [hunt.unentered(knowledge, open), hunt.refusing(knowledge, pool)].concat();
                let below: usize = below.iter().map(|hook| open[*hook]).sum();
                let further = (behind[hunt.method] + below) / 2;
                let is_awaited =
                    knowledge.index.methods[hunt.method].is_constructor() && knowledge.facts.rails.is_none();
                open[hunt.method].max(usize::from(is_awaited) * owed / 2)
                    + further
                    + hunt.open_contexts()
                    + usize::from(hunt.is_turning())
                    + usize::from(hunt.anchor.is_none() || hunt.is_stopped_elsewhere())
            };
            (own + gain.min(&60)) as f32
        })
        .collect();
    for (at, unentered) in nearest_to_unentered(hunts, knowledge, open) {
        claims[at] += unentered as f32 * 0.5;
    }
    for (method, mut reaching) in reach {
        reaching.sort_by_key(|(goals, breadth, at)| (std::cmp::Reverse(*goals), *breadth, *at));
        let widest = reaching.iter().max_by_key(|(_, breadth, _)| *breadth).copied();
        reaching.first().into_iter().chain(&widest).for_each(|(_, _, at)| claims[*at] += open[method] as f32 * 0.6);
    }
    let weights: Vec<f32> = claims
        .iter()
        .zip(hunts)
        .map(|(claim, hunt)| claim / (1.0 + hunt.barren as f32 / (60.0 * (claim + 1.0))).powi(2))
        .collect();
    let sum = weights.iter().sum::<f32>().max(1.0);
    let share = |weight: &f32| ((total as f32 * weight / sum).min(weight * 150.0) as usize).min(MOST_PER_ROUND);
    let least = |hunt: &Hunt| {
        let is_stuck = hunt.anchor.is_none() || hunt.is_stopped_elsewhere();
        usize::from(is_stuck && !hunt.on_footings(knowledge, pool).is_empty())
    };
    weights.iter().map(share).zip(hunts).map(|(budget, hunt)| if budget < 24 { least(hunt) } else { budget }).collect()
}

/// For each class with methods that nothing has entered: the search that has met most of its goals, and how many those have.
fn nearest_to_unentered(hunts: &[Hunt], knowledge: &Knowledge, open: &[usize]) -> Vec<(usize, usize)> {
    let owner = |method: usize| knowledge.index.methods[method].owner.as_str();
    let mut unentered: BTreeMap<&str, usize> = BTreeMap::new();
    for method in (0..open.len()).filter(|method| open[*method] == knowledge.goals_of[*method].len()) {
        *unentered.entry(owner(method)).or_default() += open[method];
    }
    let mut nearest: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for (at, hunt) in hunts.iter().enumerate().filter(|(_, hunt)| hunt.anchor.is_some()) {
        let mut met: BTreeMap<&str, usize> = BTreeMap::new();
        hunt.goals()
            .filter_map(|goal| knowledge.goals.site(goal).method)
            .for_each(|method| *met.entry(owner(method)).or_default() += 1);
        for (class, goals) in met {
            nearest.entry(class).and_modify(|best| *best = (goals, at).max(*best)).or_insert((goals, at));
        }
    }
    unentered.into_iter().filter_map(|(class, goals)| Some((nearest.get(class)?.1, goals))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_large_round_that_gains_little_for_the_effort_is_the_last() {
        assert!(is_too_dear(11_000, 13, Effort::Normal, true));
        assert!(!is_too_dear(11_000, 13, Effort::Thorough, true));
        assert!(!is_too_dear(11_000, 40, Effort::Normal, true));
        assert!(!is_too_dear(2000, 0, Effort::Normal, true));
    }

    #[test]
    fn a_gain_is_worth_less_work_where_little_is_left() {
        assert!(is_too_dear(11_000, 40, Effort::Normal, false));
        assert!(!is_too_dear(11_000, 50, Effort::Normal, false));
    }
}
