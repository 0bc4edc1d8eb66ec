//! Random games: a profile, the same profile as plain data for the model, rows and edits.

use std::{collections::BTreeMap, fmt::Write};

use ac_core::{
    AuthoredStep, Columns, Edit, Knowledge, Learner, LookAhead, Profile, Prune, Rare, Row, Sequence,
};

pub(super) const ACTIONS: [&str; 5] = ["jab", "Hook", "back", "left, \"fast\"", "7"];

/// SplitMix64, which is also the agent's generator.
pub(crate) struct Dice(pub(crate) u64);

impl Dice {
    pub(crate) fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let x = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        x ^ (x >> 31)
    }

    pub(crate) fn below(&mut self, bound: usize) -> usize {
        (self.next() % bound as u64) as usize
    }

    pub(crate) fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub(super) fn action(&mut self) -> &'static str {
        ACTIONS[self.below(ACTIONS.len())]
    }
}

pub(super) enum Near {
    None,
    Bins(usize),
    Table(Vec<(String, String)>),
    Observed,
}

/// Attribute `n` is called `an`. Its values are `v0`, `v1`, and so on, bins included.
pub(super) struct Attribute {
    pub(super) binned: bool,
    pub(super) near: Near,
    /// How many values it takes in play.
    spread: usize,
}

pub(super) enum Level {
    Match { attributes: Vec<usize>, chain: bool, dynamic: bool, min_count: usize },
    Wait(u32),
}

/// Each term holds if its value is, or is not, the given one.
pub(super) enum Term {
    Action(&'static str, bool),
    Situation(usize, String, bool),
    Outcome(usize, String, bool),
    Now(usize, String, bool),
    Lasts(u32),
}

pub(super) enum Rule {
    When(Vec<Term>),
    Repeats(usize),
}

pub(super) struct Game {
    pub(super) profile: Profile,
    pub(super) columns: Columns,
    pub(super) attributes: Vec<Attribute>,
    pub(super) levels: Vec<Level>,
    /// Each with whether it rejects.
    pub(super) filters: Vec<(bool, Rule)>,
}

impl Term {
    fn random(dice: &mut Dice, width: usize, now: bool) -> Self {
        let (attribute, value, is) =
            (dice.below(width.min(4)), format!("v{}", dice.below(3)), !dice.one_in(3));
        match dice.below(if now { 6 } else { 5 }) {
            0 | 1 => Self::Action(dice.action(), is),
            2 => Self::Situation(attribute, value, is),
            3 => Self::Outcome(attribute, value, is),
            4 => Self::Lasts(2),
            _ => Self::Now(attribute, value, is),
        }
    }

    fn text(&self) -> String {
        let sign = |is: &bool| if *is { "=" } else { "!=" };
        match self {
            Self::Action(action, is) => format!("action {} {}", sign(is), ac_core::Selector::quote(action)),
            Self::Situation(attribute, value, is) => format!("a{attribute} {} {value}", sign(is)),
            Self::Outcome(attribute, value, is) => format!("outcome.a{attribute} {} {value}", sign(is)),
            Self::Now(attribute, value, is) => format!("now.a{attribute} {} {value}", sign(is)),
            Self::Lasts(frames) => format!("duration >= {frames}"),
        }
    }
}

fn joined(terms: &[Term]) -> String {
    terms.iter().map(Term::text).collect::<Vec<_>>().join(" and ")
}

impl Attribute {
    fn random(dice: &mut Dice, number: usize, text: &mut String) -> Self {
        // Few attributes vary much, or nothing would ever match.
        let (binned, spread) =
            (dice.one_in(2), if number < 3 { 2 + dice.below(6) } else { 1 + usize::from(dice.one_in(9)) });
        writeln!(text, "[[attribute]]\nname = 'a{number}'").unwrap();
        if binned {
            let labels: Vec<String> = (0..9).map(|bin| format!("v{bin}")).collect();
            writeln!(text, "cuts = [1, 2, 3, 4, 5, 6, 7, 8]\nlabels = {labels:?}").unwrap();
        }
        let near = match dice.below(4) {
            0 => Near::None,
            1 => Near::Observed,
            2 if binned => Near::Bins(1 + dice.below(2)),
            _ => {
                Near::Table((0..9).map(|from| (format!("v{from}"), format!("v{}", dice.below(4)))).collect())
            }
        };
        match &near {
            Near::None => {}
            Near::Observed => text.push_str("near = 'observed'\n"),
            Near::Bins(reach) => writeln!(text, "near = {reach}").unwrap(),
            Near::Table(pairs) => {
                pairs.iter().for_each(|(from, to)| writeln!(text, "near.{from} = ['{to}']").unwrap())
            }
        }
        Self { binned, near, spread }
    }
}

impl Game {
    /// One in four is far wider than 128 bits. `extra` goes into the `[recording]` table.
    pub(super) fn random(dice: &mut Dice, extra: &str) -> Self {
        let width = if dice.one_in(4) { 45 + dice.below(40) } else { 1 + dice.below(6) };
        let mut text = format!("[recording]\naction = 'move'\ntake = 'round'\n{extra}\n");
        let attributes: Vec<Attribute> =
            (0..width).map(|number| Attribute::random(dice, number, &mut text)).collect();
        let mut abstractions = vec![(0..width).collect::<Vec<_>>()];
        for _ in 0..1 + dice.below(3) {
            let kept: Vec<usize> = (0..width).filter(|_| !dice.one_in(3)).collect();
            let names: Vec<String> = kept.iter().map(|attribute| format!("a{attribute}")).collect();
            writeln!(text, "[[abstraction]]\nattributes = {names:?}").unwrap();
            abstractions.push(kept);
        }
        let mut level = |_| {
            if dice.one_in(8) {
                text.push_str("[[confidence]]\nwait = 2\n");
                return Level::Wait(2);
            }
            let (level, chain, dynamic) = (dice.below(abstractions.len()), dice.one_in(3), dice.one_in(2));
            let min_count = [1, 1, 2, 9][dice.below(4)];
            writeln!(text, "[[confidence]]\nabstraction = {level}\nchain = {chain}\ndynamic = {dynamic}\nmin_count = {min_count}").unwrap();
            Level::Match { attributes: abstractions[level].clone(), chain, dynamic, min_count }
        };
        let levels = (0..6).map(&mut level).collect();
        let mut filters = Vec::new();
        // So many bans that the filters after them have no bit of their own in the index.
        for _ in 0..if dice.one_in(6) { 29 + dice.below(5) } else { 0 } {
            let terms = vec![Term::Now(0, "v4".to_owned(), true), Term::Action(dice.action(), true)];
            writeln!(text, "[[filter]]\nverdict = 'reject'\nwhen = '{}'", joined(&terms)).unwrap();
            filters.push((true, Rule::When(terms)));
        }
        for _ in 0..dice.below(5) {
            let rejects = dice.one_in(3);
            writeln!(text, "[[filter]]\nverdict = '{}'", if rejects { "reject" } else { "weak" }).unwrap();
            let rule = match dice.one_in(3) {
                true => Rule::Repeats(1 + dice.below(8)),
                false => {
                    Rule::When((0..1 + dice.below(3)).map(|_| Term::random(dice, width, true)).collect())
                }
            };
            match &rule {
                Rule::Repeats(depth) => writeln!(text, "repeats = {depth}").unwrap(),
                Rule::When(terms) => writeln!(text, "when = '{}'", joined(terms)).unwrap(),
            }
            filters.push((rejects, rule));
        }
        let names = ["move".to_owned(), "round".to_owned()]
            .into_iter()
            .chain((0..width).map(|number| format!("a{number}")));
        Self {
            profile: Profile::parse(&text).unwrap(),
            columns: Columns::new(names),
            attributes,
            levels,
            filters,
        }
    }

    /// With `novel`, some values are ones that training never has.
    pub(super) fn rows(&self, dice: &mut Dice, count: usize, novel: bool) -> Vec<Row> {
        let (mut row, mut round) = (Row::new(&self.columns), 0.0);
        let mut next = |_| {
            round += f64::from(dice.one_in(50));
            row.set_text(0, dice.action());
            row.set_number(1, round);
            for (number, attribute) in self.attributes.iter().enumerate() {
                let value =
                    if novel && number < 3 && dice.one_in(25) { 8 } else { dice.below(attribute.spread) };
                match attribute.binned {
                    _ if number < 3 && dice.one_in(25) => row.set_text(number + 2, ""),
                    true => row.set_number(number + 2, value as f64),
                    false => row.set_text(number + 2, &format!("v{value}")),
                }
            }
            row.clone()
        };
        (0..count).map(&mut next).collect()
    }

    pub(super) fn learn(&self, rows: &[Row], recording: &str, trainer: &str) -> Knowledge {
        let mut learner = Learner::new(&self.profile, &self.columns, recording, Some(trainer)).unwrap();
        rows.iter().for_each(|row| learner.push(row).unwrap());
        learner.finish().unwrap().knowledge
    }

    /// Recordings by trainers `a` and `z`, each with its rows.
    pub(super) fn recordings(&self, dice: &mut Dice) -> Vec<(Knowledge, Vec<Row>)> {
        let mut recording = |(name, trainer): (&str, &str)| {
            let length = 20 + dice.below(250);
            let rows = self.rows(dice, length, false);
            (self.learn(&rows, name, trainer), rows)
        };
        [("one", "z"), ("two", "a"), ("three", "z"), ("two", "z")].map(&mut recording).into()
    }

    pub(super) fn knowledge(&self, dice: &mut Dice) -> Knowledge {
        merged(&self.recordings(dice).into_iter().map(|(knowledge, _)| knowledge).collect::<Vec<_>>())
    }

    pub(super) fn selector(&self, dice: &mut Dice) -> String {
        joined(&[(); 2].map(|()| Term::random(dice, self.attributes.len(), false)))
    }

    /// An edit of the steps, which leaves the filters and the attributes alone.
    pub(super) fn edit(&self, dice: &mut Dice) -> Edit {
        let selector = self.selector(dice);
        match dice.below(6) {
            0 => Edit::Remove(selector),
            1 => Edit::Prune(Prune::new(Some(selector), Some(Rare { min_count: 2, level: 1 }), None)),
            2 => {
                let doomed =
                    Some(LookAhead { reaches: "a0 = v1".to_owned(), within: 2, share: 0.75, level: 0 });
                Edit::Prune(Prune::new(Some(selector), None, doomed))
            }
            3 => {
                let mut step = |_| {
                    let situation = BTreeMap::from([("a0".to_owned(), format!("v{}", dice.below(6)))]);
                    AuthoredStep {
                        action: ["jab", "brand new"][dice.below(2)].to_owned(),
                        duration: 3,
                        situation,
                    }
                };
                Edit::Add(Sequence {
                    name: "combo".to_owned(),
                    trainer: "m".to_owned(),
                    steps: (0..3).map(&mut step).collect(),
                })
            }
            _ => Edit::Reweight { selector, by: [0.3, 2.0, 7.5][dice.below(3)] },
        }
    }
}

pub(super) fn merged(parts: &[Knowledge]) -> Knowledge {
    Knowledge::merge(parts, None).unwrap().knowledge
}
