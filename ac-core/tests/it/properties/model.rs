//! The decision procedure as the manual words it, with no index: every search looks at every step.

use std::collections::BTreeMap;

use ac_core::{Knowledge, MISSING, Step};

use super::adapting;
use super::random::{Effect, Game, Level, Near, Nearest, Rule, Selecting, Term};
use crate::model::network::Network;

/// A level-0 action node.
type Node<'a> = (&'a [u16], &'a str);

/// A step that matched, and what it cost.
type Priced<'a> = (Step<'a>, u32);

/// A step that is left after ranking, and how much of the draw it takes up.
pub(super) type Voted<'a> = (Step<'a>, u64);

fn node(step: Step<'_>) -> Node<'_> {
    (step.situation().codes, step.action())
}

fn weight(step: Step) -> u64 {
    (step.weight * f64::from(1 << 20)) as u64
}

/// Whether it is an authored step that does not match, at a nearest level.
fn is_stray((step, cost): Priced) -> bool {
    step.origin.authored && cost > 0
}

/// The random number of an agent's request: SplitMix64's output at that place.
pub(super) fn random(seed: u64, request: usize) -> u64 {
    let x = seed.wrapping_add(0x9e37_79b9_7f4a_7c15_u64.wrapping_mul(request as u64 + 1));
    let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

pub(super) fn rejected_in_code(step: Step) -> bool {
    step.row.is_multiple_of(5)
}

pub(super) fn weak_in_code(step: Step) -> bool {
    step.row % 3 == 1
}

pub(super) struct Model<'a> {
    game: &'a Game,
    network: Option<&'a Network>,
    steps: Vec<Step<'a>>,
    pub(super) left_out: Vec<Step<'a>>,
    pub(super) illegal: Vec<&'a str>,
    pub(super) edits: Vec<Selecting>,
    /// Whether the agent has [`rejected_in_code`] and [`weak_in_code`] as filters.
    pub(super) has_code: bool,
    pub(super) chain: Option<Node<'a>>,
    used: Vec<Node<'a>>,
}

impl<'a> Model<'a> {
    pub(super) fn new(game: &'a Game, knowledge: &'a Knowledge) -> Self {
        Self {
            game,
            network: knowledge.network.as_deref(),
            steps: knowledge.steps().collect(),
            left_out: Vec::new(),
            illegal: Vec::new(),
            edits: Vec::new(),
            has_code: false,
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

    fn holds(term: &Term, step: Step, now: &[&str]) -> bool {
        match term {
            Term::Action(action, is) => (step.action() == *action) == *is,
            Term::Situation(attribute, value, is) => (step.situation().value(*attribute) == value) == *is,
            Term::Outcome(attribute, value, is) => {
                step.outcome().is_some_and(|o| (o.value(*attribute) == value) == *is)
            }
            Term::Now(attribute, value, is) => (now[*attribute] == value) == *is,
            Term::Lasts(frames) => step.duration >= *frames,
        }
    }

    fn selects(&self, rule: &Rule, step: Step, now: &[&str]) -> bool {
        match rule {
            Rule::When(terms) => terms.iter().all(|term| Self::holds(term, step, now)),
            Rule::Repeats(depth) => self.used.iter().rev().take(*depth).any(|used| *used == node(step)),
        }
    }

    /// What the edits do that would select a step in the current situation, and do not in its own.
    fn effects_if_borrowed(&self, step: Step, now: &[&str]) -> impl Iterator<Item = Effect> {
        let holds_here = move |term: &Term| match term {
            Term::Situation(attribute, value, is) => (now[*attribute] == value) == *is,
            other => Self::holds(other, step, now),
        };
        let edits = self.edits.iter().filter(move |edit| {
            edit.terms.iter().all(holds_here) && !edit.terms.iter().all(|term| Self::holds(term, step, now))
        });
        edits.filter(move |edit| !edit.spared.contains(&step.origin.hash)).map(|edit| edit.effect)
    }

    fn is_allowed(&self, step: Step, now: &[&str], is_borrowed: bool) -> bool {
        let mut rejecting = self.game.filters.iter().filter(|(rejects, _)| *rejects).map(|(_, rule)| rule);
        let mut bans = self.edits.iter().filter(|edit| matches!(edit.effect, Effect::Ban));
        let is_rejected = rejecting.any(|rule| self.selects(rule, step, now))
            || bans.any(|ban| ban.terms.iter().all(|term| Self::holds(term, step, now)))
            || is_borrowed
                && self.effects_if_borrowed(step, now).any(|it| !matches!(it, Effect::Reweight(_)));
        !(is_rejected || self.illegal.contains(&step.action()) || self.has_code && rejected_in_code(step))
    }

    /// The product of the reweightings of a borrowed step, as a weight.
    fn factor(&self, step: Step, now: &[&str]) -> u64 {
        let mut product = 1_u128 << 20;
        for effect in self.effects_if_borrowed(step, now) {
            if let Effect::Reweight(by) = effect {
                product =
                    ((product * (by * f64::from(1 << 20)).round() as u128) >> 20).clamp(1, 1_000_000 << 20);
            }
        }
        product as u64
    }

    /// The steps that a level looks at.
    fn available(&self, chain: bool) -> Vec<Step<'a>> {
        let mut steps = self.steps.clone();
        steps.retain(|step| self.left_out.binary_search_by_key(&step.id, |own| own.id).is_err());
        steps.retain(|step| {
            !chain || step.follows && Some(node(self.steps[step.id.index() - 1])) == self.chain
        });
        steps
    }

    fn matching(&self, attributes: &[usize], chain: bool, dynamic: bool, now: &[&str]) -> Vec<Priced<'a>> {
        let mut steps = self.available(chain);
        for &attribute in attributes {
            let near = if dynamic { self.neighbours(attribute, now[attribute]) } else { Vec::new() };
            let matches = |value: &str| value == now[attribute] || near.iter().any(|near| near == value);
            steps.retain(|step| matches(step.situation().value(attribute)));
        }
        steps.into_iter().map(|step| (step, 0)).collect()
    }

    /// `None` for an authored step that differs in something which was given and has no cost.
    fn cost(&self, level: &Nearest, step: Step, now: &[&str]) -> Option<u32> {
        let mut total = 0;
        for (place, stored) in step.situation().values().enumerate() {
            let (attribute, current) = (&self.game.attributes[place], now[place]);
            let apart = if stored == current || step.origin.authored && stored == MISSING {
                0
            } else if step.origin.authored && level.costs[place] == 0 {
                return None;
            } else if !attribute.binned {
                1
            } else if stored == MISSING || current == MISSING {
                attribute.values as u32
            } else {
                stored[1..].parse::<u32>().unwrap().abs_diff(current[1..].parse().unwrap())
            };
            total += apart * level.costs[place];
        }
        Some(total)
    }

    /// The cheapest recorded steps that are allowed, their ties, and the other steps that cost no more.
    fn nearest(&self, level: &Nearest, now: &[&str]) -> Vec<Priced<'a>> {
        let mut steps = Vec::new();
        for step in self.available(level.chain) {
            steps.extend(self.cost(level, step, now).map(|cost| (step, cost)));
        }
        steps.retain(|(_, cost)| *cost <= level.within.unwrap_or(50_000));
        let allowed =
            steps.iter().filter(|(step, _)| !step.origin.authored && self.is_allowed(*step, now, true));
        let mut costs: Vec<u32> = allowed.map(|(_, cost)| *cost).collect();
        costs.sort_unstable();
        if let Some(last) = costs.get(level.steps - 1) {
            steps.retain(|(_, cost)| cost <= last);
        }
        steps
    }

    /// The steps that match at a level, and those that are left after ranking.
    pub(super) fn search(&self, level: &Level, now: &[&str]) -> (Vec<Priced<'a>>, Vec<Voted<'a>>) {
        let (matched, min_count) = match level {
            Level::Match { attributes, chain, dynamic, min_count } => {
                (self.matching(attributes, *chain, *dynamic, now), *min_count)
            }
            Level::Nearest(level) => (self.nearest(level, now), level.min_count),
            Level::Wait(_) => return Default::default(),
        };
        let mut steps = matched.clone();
        steps.retain(|(step, _)| self.is_allowed(*step, now, matches!(level, Level::Nearest(_))));
        if steps.len() < min_count {
            steps.clear();
        }
        for (_, rule) in self.game.filters.iter().filter(|(rejects, _)| !rejects) {
            rank(&mut steps, |step| self.selects(rule, step, now));
        }
        rank(&mut steps, |step| self.has_code && weak_in_code(step));
        match level {
            Level::Nearest(level) => {
                let bins = Vec::from_iter(self.game.attributes.iter().map(|attribute| attribute.values));
                let adapted = |voters: &[Voted]| match self.network.filter(|_| level.adapt > 0.0) {
                    Some(network) => adapting::factors(network, &bins, level.adapt, now, voters),
                    None => vec![1 << 16; voters.len()],
                };
                (matched, votes(&steps, level.halving, |step| self.factor(step, now), adapted))
            }
            _ => (matched, steps.iter().map(|&(step, _)| (step, weight(step))).collect()),
        }
    }

    /// The place of the first level that answers, and its steps.
    pub(super) fn descend(&self, now: &[&str], may_wait: bool) -> Option<(usize, Vec<Voted<'a>>)> {
        self.game.levels.iter().enumerate().find_map(|(place, level)| {
            let kept = self.search(level, now).1;
            (!kept.is_empty() || may_wait && matches!(level, Level::Wait(_))).then_some((place, kept))
        })
    }

    pub(super) fn draw(mut steps: Vec<Voted<'a>>, random: u64) -> Step<'a> {
        steps.sort_by_key(|(step, _)| step.action());
        let total: u64 = steps.iter().map(|(_, votes)| votes).sum();
        let (point, mut passed) = (((u128::from(random) * u128::from(total)) >> 64) as u64, 0);
        for (step, votes) in steps {
            passed += votes;
            if passed > point {
                return step;
            }
        }
        panic!("there is no step to draw")
    }

    pub(super) fn count_as_used(&mut self, step: Option<Step<'a>>) {
        self.chain = step.map(node);
        self.used.extend(step.map(node));
    }

    /// Returns the step that counts as used.
    pub(super) fn follow(&mut self, now: &[&str], action: &str) -> Option<Step<'a>> {
        let kept = self.descend(now, false).unwrap_or_default().1;
        let alike = kept.into_iter().rev().filter(|(step, _)| step.action() == action);
        let used = alike.max_by_key(|(_, votes)| *votes).map(|(step, _)| step);
        self.count_as_used(used);
        used
    }
}

/// Drops the steps that a weak filter selects, unless that is all of them, or all but authored ones that do not match.
fn rank(steps: &mut Vec<Priced>, selects: impl Fn(Step) -> bool) {
    let has_others = !steps.iter().copied().all(is_stray);
    if steps.iter().any(|&priced| !(selects(priced.0) || has_others && is_stray(priced))) {
        steps.retain(|(step, _)| !selects(*step));
    }
}

/// A step's weight, times a share that halves for each `halving` above the cheapest and is straight in between.
fn votes<'a>(
    steps: &[Priced<'a>],
    halving: u32,
    factor: impl Fn(Step) -> u64,
    adapted: impl Fn(&[Voted]) -> Vec<u64>,
) -> Vec<Voted<'a>> {
    let is_meant = |&(step, cost): &Priced| step.origin.authored && cost == 0;
    let recorded = steps.iter().filter(|(step, _)| !step.origin.authored).map(|(_, cost)| *cost).min();
    let cost = |&priced: &Priced| priced.1.max(recorded.filter(|_| is_stray(priced)).unwrap_or(0));
    let cheapest = steps.iter().map(cost).min().unwrap_or(0);
    let highest = steps.iter().map(|(step, _)| factor(*step)).max().unwrap_or(1);
    let total: u64 = steps.iter().map(|(step, _)| weight(*step)).sum();
    let mut most = 1_u64 << 24;
    while u128::from(most) * u128::from(total) >= 1 << if steps.iter().any(is_meant) { 61 } else { 62 } {
        most /= 2;
    }
    let share = |priced: &Priced| {
        let (halvings, rest) = ((cost(priced) - cheapest) / halving, (cost(priced) - cheapest) % halving);
        let share = most / u64::from(2 * halving) * u64::from(2 * halving - rest);
        (share.unbounded_shr(halvings).max(1) * factor(priced.0) / highest).max(1)
    };
    let factors =
        adapted(&Vec::from_iter(steps.iter().map(|priced| (priced.0, weight(priced.0) * share(priced)))));
    let factors: BTreeMap<_, _> = steps.iter().map(|(step, _)| step.id).zip(factors).collect();
    let share = |priced: &Priced| ((share(priced) * factors[&priced.0.id]) >> 16).max(1);
    let sum = |meant: bool| -> u128 {
        let steps = steps.iter().filter(|priced| is_meant(priced) == meant);
        steps.map(|priced| u128::from(weight(priced.0) * share(priced))).sum()
    };
    let (meant, others) = (sum(true), sum(false));
    let voted = steps.iter().map(|priced| match is_meant(priced) && meant <= others {
        true => {
            (priced.0, weight(priced.0) * (u128::from(share(priced)) * (others + 1)).div_ceil(meant) as u64)
        }
        false => (priced.0, weight(priced.0) * share(priced)),
    });
    voted.collect()
}

pub(super) fn odds(steps: &[Voted]) -> Vec<(String, f64)> {
    let mut weights = BTreeMap::<String, u64>::new();
    for (step, votes) in steps {
        *weights.entry(step.action().to_owned()).or_default() += votes;
    }
    let total: u64 = weights.values().sum();
    weights.into_iter().map(|(action, weight)| (action, weight as f64 / total as f64)).collect()
}
