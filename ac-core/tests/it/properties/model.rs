//! The decision procedure as the manual words it, with no index: every search looks at every step.

use std::collections::BTreeMap;

use ac_core::{Knowledge, MISSING, Step};

use super::random::{Game, Level, Near, Rule, Term};

/// A level-0 action node.
type Node<'a> = (&'a [u16], &'a str);

fn node(step: Step<'_>) -> Node<'_> {
    (step.situation().codes(), step.action())
}

pub(super) fn weight(step: Step) -> u64 {
    (step.weight() * f64::from(1 << 20)) as u64
}

/// The random number of an agent's request: SplitMix64's output at that place.
pub(super) fn random(seed: u64, request: usize) -> u64 {
    let x = seed.wrapping_add(0x9e37_79b9_7f4a_7c15_u64.wrapping_mul(request as u64 + 1));
    let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

pub(super) struct Model<'a> {
    game: &'a Game,
    steps: Vec<Step<'a>>,
    pub(super) left_out: Vec<Step<'a>>,
    pub(super) illegal: Option<&'a str>,
    pub(super) chain: Option<Node<'a>>,
    used: Vec<Node<'a>>,
}

impl<'a> Model<'a> {
    pub(super) fn new(game: &'a Game, knowledge: &'a Knowledge) -> Self {
        Self {
            game,
            steps: knowledge.steps().collect(),
            left_out: Vec::new(),
            illegal: None,
            chain: None,
            used: Vec::new(),
        }
    }

    pub(super) fn start_take(&mut self) {
        (self.chain, self.used) = (None, Vec::new());
    }

    fn neighbours(&self, attribute: usize, current: &str) -> Vec<String> {
        match &self.game.attributes[attribute].near {
            _ if current == MISSING => Vec::new(),
            Near::None => Vec::new(),
            Near::Bins(reach) => {
                let bin: usize = current[1..].parse().unwrap();
                (bin.saturating_sub(*reach)..=bin + reach).map(|bin| format!("v{bin}")).collect()
            }
            Near::Table(pairs) => {
                pairs.iter().filter(|(from, _)| from == current).map(|(_, to)| to.clone()).collect()
            }
            Near::Observed => {
                let mut counts = BTreeMap::<&str, i32>::new();
                for step in self.steps.iter().filter(|step| step.situation().value(attribute) == current) {
                    let next = step.outcome().map_or(MISSING, |outcome| outcome.value(attribute));
                    *counts.entry(next).or_default() -= 1;
                }
                let mut counts: Vec<_> =
                    counts.into_iter().filter(|(next, _)| ![current, MISSING].contains(next)).collect();
                counts.sort_by_key(|(_, count)| *count);
                counts.into_iter().take(4).map(|(next, _)| next.to_owned()).collect()
            }
        }
    }

    fn selects(&self, rule: &Rule, step: Step, now: &[&str]) -> bool {
        let holds = |term: &Term| match term {
            Term::Action(action, is) => (step.action() == *action) == *is,
            Term::Situation(attribute, value, is) => (step.situation().value(*attribute) == value) == *is,
            Term::Outcome(attribute, value, is) => {
                step.outcome().is_some_and(|o| (o.value(*attribute) == value) == *is)
            }
            Term::Now(attribute, value, is) => (now[*attribute] == value) == *is,
            Term::Lasts(frames) => step.duration() >= *frames,
        };
        match rule {
            Rule::When(terms) => terms.iter().all(holds),
            Rule::Repeats(depth) => self.used.iter().rev().take(*depth).any(|used| *used == node(step)),
        }
    }

    /// The steps that match at a level, and those that are left after ranking.
    pub(super) fn search(&self, level: &Level, now: &[&str]) -> (Vec<Step<'a>>, Vec<Step<'a>>) {
        let Level::Match { attributes, chain, dynamic, min_count } = level else { return Default::default() };
        let mut steps = self.steps.clone();
        steps.retain(|step| self.left_out.binary_search_by_key(&step.id(), |own| own.id()).is_err());
        steps.retain(|step| {
            !chain || step.follows() && Some(node(self.steps[step.id().index() - 1])) == self.chain
        });
        for &attribute in attributes {
            let near = if *dynamic { self.neighbours(attribute, now[attribute]) } else { Vec::new() };
            let matches = |value: &str| value == now[attribute] || near.iter().any(|near| near == value);
            steps.retain(|step| matches(step.situation().value(attribute)));
        }
        let matched = steps.clone();
        let filters =
            |rejecting: bool| self.game.filters.iter().filter(move |(rejects, _)| *rejects == rejecting);
        steps.retain(|&step| {
            Some(step.action()) != self.illegal
                && !filters(true).any(|(_, rule)| self.selects(rule, step, now))
        });
        if steps.len() < *min_count {
            steps.clear();
        }
        for (_, rule) in filters(false) {
            if !steps.iter().all(|&step| self.selects(rule, step, now)) {
                steps.retain(|&step| !self.selects(rule, step, now));
            }
        }
        (matched, steps)
    }

    /// The place of the first level that answers, and its steps.
    pub(super) fn descend(&self, now: &[&str], may_wait: bool) -> Option<(usize, Vec<Step<'a>>)> {
        self.game.levels.iter().enumerate().find_map(|(place, level)| {
            let kept = self.search(level, now).1;
            (!kept.is_empty() || may_wait && matches!(level, Level::Wait(_))).then_some((place, kept))
        })
    }

    pub(super) fn draw(mut steps: Vec<Step<'a>>, random: u64) -> Step<'a> {
        steps.sort_by_key(|step| step.action());
        let total: u64 = steps.iter().copied().map(weight).sum();
        let (point, mut passed) = (((u128::from(random) * u128::from(total)) >> 64) as u64, 0);
        let passes = |step: &Step| {
            passed += weight(*step);
            passed > point
        };
        steps.into_iter().find(passes).unwrap()
    }

    pub(super) fn count_as_used(&mut self, step: Option<Step<'a>>) {
        self.chain = step.map(node);
        self.used.extend(step.map(node));
    }

    pub(super) fn follow(&mut self, now: &[&str], action: &str) {
        let kept = self.descend(now, false).unwrap_or_default().1;
        self.count_as_used(
            kept.into_iter().rev().filter(|step| step.action() == action).max_by_key(|&step| weight(step)),
        );
    }
}

pub(super) fn odds(steps: &[Step]) -> Vec<(String, f64)> {
    let mut weights = BTreeMap::<String, u64>::new();
    steps.iter().for_each(|&step| *weights.entry(step.action().to_owned()).or_default() += weight(step));
    let total: u64 = weights.values().sum();
    weights.into_iter().map(|(action, weight)| (action, weight as f64 / total as f64)).collect()
}
