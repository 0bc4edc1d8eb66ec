//! Random games: a profile, the same profile as plain data for the model, rows and edits.

use std::fmt::{self, Write};

use ac_core::{
    AuthoredStep, Columns, Edit, Knowledge, Learner, LookAhead, NodesBy, Profile, Prune, Rare, Row, Sequence,
};
use proptest::{
    array::{uniform2, uniform3, uniform4},
    bool::weighted,
    collection::vec,
    option,
    prelude::*,
    sample::select,
};

pub(super) const ACTIONS: [&str; 5] = ["jab", "Hook", "back", "left, \"fast\"", "7"];

/// An extra for a profile: the `steer` column as an axis, and an attribute that is a change.
pub(super) const STEERING: &str = "[[axis]]\nname = 'steer'\ncuts = [0]\nlabels = ['left', 'right']
    [[attribute]]\nname = 'pace'\nfrom = 'round'\nchange = 3\ncuts = [1]";

#[derive(Clone, Debug)]
pub(super) enum Near {
    None,
    Bins(usize),
    Table(Vec<(String, String)>),
    Observed,
}

/// Attribute `n` is called `an`. Its values are `v0`, `v1`, and so on, bins included.
#[derive(Clone, Debug)]
pub(super) struct Attribute {
    pub(super) binned: bool,
    pub(super) near: Near,
    /// How many values it takes in play.
    spread: usize,
    /// How many it could take, which is its number of bins if it has any. Training never has the last.
    pub(super) values: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Level {
    Match { attributes: Vec<usize>, chain: bool, dynamic: bool, min_count: usize },
    Nearest(Nearest),
    Wait(u32),
}

#[derive(Clone, Debug)]
pub(super) struct Nearest {
    pub(super) steps: usize,
    /// For each attribute.
    pub(super) costs: Vec<u32>,
    pub(super) within: Option<u32>,
    pub(super) halving: u32,
    pub(super) adapt: f64,
    pub(super) chain: bool,
    pub(super) min_count: usize,
}

/// Each term holds if its value is, or is not, the given one.
#[derive(Clone, Debug)]
pub(super) enum Term {
    Action(&'static str, bool),
    Situation(usize, String, bool),
    Outcome(usize, String, bool),
    Now(usize, String, bool),
    Lasts(u32),
}

#[derive(Clone, Debug)]
pub(super) enum Rule {
    When(Vec<Term>),
    Repeats(usize),
}

/// An edit that is all in its selector.
#[derive(Clone, Debug)]
pub(super) struct Selecting {
    pub(super) terms: Vec<Term>,
    pub(super) effect: Effect,
    /// The sequences that were authored after it.
    pub(super) spared: Vec<ac_core::RecordingHash>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Effect {
    Ban,
    Remove,
    Prune,
    Reweight(f64),
}

impl Selecting {
    fn edit(&self) -> Edit {
        let selector = joined(&self.terms);
        match self.effect {
            Effect::Ban => Edit::Ban(selector),
            Effect::Remove => Edit::Remove(selector),
            Effect::Prune => Edit::Prune(Prune { selector: Some(selector), rare: None, doomed: None }),
            Effect::Reweight(by) => Edit::Reweight { selector, by },
        }
    }
}

#[derive(Clone)]
pub(super) struct Game {
    pub(super) profile: Profile,
    pub(super) columns: Columns,
    pub(super) attributes: Vec<Attribute>,
    pub(super) levels: Vec<Level>,
    /// Each with whether it rejects.
    pub(super) filters: Vec<(bool, Rule)>,
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.profile.text)
    }
}

/// One row of any game. Unless the game is crowded, only three attributes vary much, or nothing would ever match.
#[derive(Clone, Copy, Debug)]
pub(super) struct Play {
    action: &'static str,
    new_round: bool,
    first: [Cell; 3],
    /// Chance for the other attributes, and for the `steer` column.
    others: u128,
}

#[derive(Clone, Copy, Debug)]
enum Cell {
    Usual(usize),
    /// A value that training never has.
    Novel,
    Missing,
}

/// A game, and things that fit it.
#[derive(Clone, Debug)]
pub(super) struct Case {
    pub(super) game: Game,
    training: [Vec<Play>; 4],
    /// Edits of the steps, which leave the filters and the attributes alone.
    pub(super) edits: Vec<Edit>,
    /// Those of the `edits` that the model must know of, in their places.
    selecting: Vec<Option<Selecting>>,
    /// Edits of one action in one region: none, a few, or more than fit the bits of a word.
    regional: Vec<Selecting>,
    pub(super) selectors: [String; 2],
    pub(super) ban: Vec<Term>,
    pub(super) seed: u64,
}

pub(super) fn action() -> impl Strategy<Value = &'static str> + Clone {
    select(&ACTIONS[..])
}

fn value(below: usize) -> impl Strategy<Value = String> + Clone {
    (0..below).prop_map(|value| format!("v{value}"))
}

pub(super) fn play(novel: bool) -> impl Strategy<Value = Play> {
    // Every spread divides 420, so the values stay equally likely.
    let cell = prop_oneof![
        23 => (0..420_usize).prop_map(Cell::Usual),
        1 => Just(if novel { Cell::Novel } else { Cell::Usual(0) }),
        1 => Just(Cell::Missing),
    ];
    (action(), weighted(0.02), uniform3(cell), any::<u128>())
        .prop_map(|(action, new_round, first, others)| Play { action, new_round, first, others })
}

fn term(width: usize, now: bool) -> impl Strategy<Value = Term> + Clone {
    let parts = (0..if now { 6 } else { 5 }, action(), 0..width.min(4), value(3), weighted(0.67));
    parts.prop_map(|(kind, action, attribute, value, is)| match kind {
        0 | 1 => Term::Action(action, is),
        2 => Term::Situation(attribute, value, is),
        3 => Term::Outcome(attribute, value, is),
        4 => Term::Lasts(2),
        _ => Term::Now(attribute, value, is),
    })
}

fn selector(width: usize) -> impl Strategy<Value = String> + Clone {
    vec(term(width, false), 2).prop_map(|terms| joined(&terms))
}

fn attribute(number: usize, crowded: bool) -> impl Strategy<Value = Attribute> {
    let spread = match number {
        _ if crowded => select(&[3, 12, 30, 210][..]).boxed(),
        0..3 => (2..8_usize).boxed(),
        _ => prop_oneof![8 => Just(1), 1 => Just(2)].boxed(),
    };
    let parts = (any::<bool>(), spread, 0..4, 1..3_usize, vec(value(4), 9));
    parts.prop_map(|(binned, spread, kind, reach, table)| {
        let near = match kind {
            0 => Near::None,
            1 => Near::Observed,
            2 if binned => Near::Bins(reach),
            _ => Near::Table((0..9).map(|from| format!("v{from}")).zip(table).collect()),
        };
        Attribute { binned, near, spread, values: 9.max(spread + 1) }
    })
}

fn nearest(width: usize) -> impl Strategy<Value = Nearest> {
    let cost =
        prop_oneof![2 => Just(0), 6 => 1..4_u32, 3 => 4..200_u32, 1 => select(&[2500, 9999, 10_000][..])];
    let within = option::weighted(0.4, select(&[0, 2, 10, 300, 50_000][..]));
    let (steps, halving) = (select(&[1, 2, 5, 32, 400][..]), select(&[1, 3, 10, 10_000][..]));
    (steps, vec(cost, width), within, halving, weighted(0.2), select(&[1, 1, 2, 9][..])).prop_map(
        |(steps, costs, within, halving, chain, min_count): (usize, _, _, _, _, usize)| Nearest {
            steps,
            costs,
            within,
            halving,
            adapt: 0.0,
            chain,
            min_count: min_count.min(steps),
        },
    )
}

/// Six levels, and the abstraction levels that they are drawn from.
fn ladder(width: usize) -> impl Strategy<Value = (Vec<Vec<usize>>, Vec<Level>)> {
    let kept =
        vec(weighted(0.67), width).prop_map(move |kept| Vec::from_iter((0..width).filter(|&a| kept[a])));
    let level = (weighted(0.125), 0..12_usize, weighted(0.33), any::<bool>(), select(&[1, 1, 2, 9][..]));
    (vec(kept, 1..4), vec((level, option::weighted(0.3, nearest(width))), 6)).prop_map(
        move |(mut abstractions, drawn)| {
            abstractions.insert(0, (0..width).collect());
            let mut levels = Vec::new();
            for ((waits, abstraction, chain, dynamic, min_count), nearest) in drawn {
                let attributes = abstractions[abstraction % abstractions.len()].clone();
                levels.push(if waits {
                    Level::Wait(2)
                } else if let Some(nearest) = nearest {
                    Level::Nearest(nearest)
                } else {
                    Level::Match { attributes, chain, dynamic, min_count }
                });
            }
            (abstractions, levels)
        },
    )
}

fn filters(width: usize) -> impl Strategy<Value = Vec<(bool, Rule)>> {
    let ban = action().prop_map(|action| {
        (true, Rule::When(vec![Term::Now(0, "v4".to_owned(), true), Term::Action(action, true)]))
    });
    // So many bans that the filters after them have no bit of their own in the index.
    let bans = prop_oneof![5 => Just(Vec::new()), 1 => vec(ban, 29..34)];
    let rule = prop_oneof![1 => (1..9_usize).prop_map(Rule::Repeats), 2 => vec(term(width, true), 1..4).prop_map(Rule::When)];
    (bans, vec((weighted(0.33), rule), 0..5)).prop_map(|(bans, filters)| [bans, filters].concat())
}

fn edit(width: usize) -> impl Strategy<Value = (Edit, Option<Selecting>)> {
    let also = option::of((0..width.min(4), value(2)));
    let step = (select(&["jab", "brand new"][..]), value(6), also).prop_map(|(action, value, also)| {
        let given = also.into_iter().chain([(0, value)]);
        let situation = given.map(|(attribute, value)| (format!("a{attribute}"), value)).collect();
        AuthoredStep { action: action.to_owned(), duration: 3, situation, ..AuthoredStep::default() }
    });
    let parts = (0..7, vec(term(width, false), 2), vec(step, 3), select(&[0.3, 2.0, 7.5, 1e5][..]));
    parts.prop_map(|(kind, terms, steps, by)| {
        let prune =
            |rare, doomed| (Edit::Prune(Prune { selector: Some(joined(&terms)), rare, doomed }), None);
        let effect = match kind {
            0 => Effect::Remove,
            1 => return prune(Some(Rare { min_count: 2, grouping: NodesBy::Level(1) }), None),
            2 => {
                let doomed = LookAhead {
                    reaches: "a0 = v1".to_owned(),
                    within: 2,
                    share: 0.75,
                    grouping: NodesBy::Level(0),
                };
                return prune(None, Some(doomed));
            }
            3 | 4 => {
                return (
                    Edit::Add(Sequence { name: "combo".to_owned(), trainer: "m".to_owned(), steps }),
                    None,
                );
            }
            _ => Effect::Reweight(by),
        };
        let selecting = Selecting { terms, effect, spared: Vec::new() };
        (selecting.edit(), Some(selecting))
    })
}

fn regional(width: usize) -> impl Strategy<Value = Vec<Selecting>> {
    let effects =
        [Effect::Ban, Effect::Remove, Effect::Prune, Effect::Reweight(0.001), Effect::Reweight(3.0)];
    let one = |places: usize| {
        let place = (0..width.min(3), value(5))
            .prop_map(|(attribute, value)| Term::Situation(attribute, value, true));
        (vec(place, places), action(), select(effects.to_vec())).prop_map(|(mut terms, action, effect)| {
            terms.push(Term::Action(action, true));
            Selecting { terms, effect, spared: Vec::new() }
        })
    };
    prop_oneof![4 => Just(Vec::new()), 4 => vec(one(1), 1..6), 1 => vec(one(2), 70..90)]
}

/// One game in four is far wider than 128 bits. One in sixteen is *crowded*, with thousands of different situations,
/// which gives a nearest level a deep tree. One of the `extras` follows the keys of the `[recording]` table.
pub(super) fn case(extras: &[&str]) -> impl Strategy<Value = Case> + use<> {
    let shape = prop_oneof![
        11 => (1..7_usize, Just(false)),
        4 => (45..85_usize, Just(false)),
        1 => (4..8_usize, Just(true)),
    ];
    shaped_case(shape, extras.iter().map(|extra| extra.to_string()).collect())
}

pub(super) fn crowded_case() -> impl Strategy<Value = Case> {
    shaped_case((4..8_usize, Just(true)), vec![String::new()])
}

/// A `shape` is the number of attributes, and whether the game is crowded.
fn shaped_case(
    shape: impl Strategy<Value = (usize, bool)>,
    extras: Vec<String>,
) -> impl Strategy<Value = Case> {
    let fitting = (shape, select(extras)).prop_flat_map(|((width, crowded), extra)| {
        let attributes = Vec::from_iter((0..width).map(|number| attribute(number, crowded)));
        let game = (attributes, ladder(width), filters(width)).prop_map(
            move |(attributes, (abstractions, levels), filters)| {
                Game::new(&extra, attributes, &abstractions, levels, filters)
            },
        );
        let training = uniform4(vec(play(false), if crowded { 900..1100 } else { 20..270 }));
        (
            game,
            training,
            (vec(edit(width), 5), regional(width)),
            uniform2(selector(width)),
            vec(term(width, true), 1..3),
        )
    });
    (fitting, any::<u64>()).prop_map(|((game, training, (edits, regional), selectors, ban), seed)| {
        let (edits, selecting) = edits.into_iter().unzip();
        Case { game, training, edits, selecting, regional, selectors, ban, seed }
    })
}

impl Term {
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

pub(super) fn joined(terms: &[Term]) -> String {
    terms.iter().map(Term::text).collect::<Vec<_>>().join(" and ")
}

impl Attribute {
    fn write(&self, number: usize, text: &mut String) -> fmt::Result {
        writeln!(text, "[[attribute]]\nname = 'a{number}'")?;
        if self.binned {
            let labels: Vec<String> = (0..self.values).map(|bin| format!("v{bin}")).collect();
            writeln!(text, "bins = {0}\nrange = [0, {0}]\nlabels = {labels:?}", self.values)?;
        }
        match &self.near {
            Near::None => Ok(()),
            Near::Observed => writeln!(text, "near = 'observed'"),
            Near::Bins(reach) => writeln!(text, "near = {reach}"),
            Near::Table(pairs) => {
                pairs.iter().try_for_each(|(from, to)| writeln!(text, "near.{from} = ['{to}']"))
            }
        }
    }
}

impl Nearest {
    fn text(&self) -> String {
        let Self { steps, costs, within, halving, chain, min_count, .. } = self;
        let mut text =
            format!("nearest = {steps}\nhalving = {halving}\nchain = {chain}\nmin_count = {min_count}\n");
        for (attribute, cost) in costs.iter().enumerate() {
            text += &format!("costs.a{attribute} = {cost}\n");
        }
        text.extend(within.map(|within| format!("within = {within}\n")));
        text
    }
}

impl Game {
    fn new(
        extra: &str,
        attributes: Vec<Attribute>,
        abstractions: &[Vec<usize>],
        levels: Vec<Level>,
        filters: Vec<(bool, Rule)>,
    ) -> Self {
        let mut text = format!("[recording]\naction = 'move'\ntake = 'round'\n{extra}\n");
        let mut names = vec!["move".to_owned(), "round".to_owned()];
        for (number, attribute) in attributes.iter().enumerate() {
            attribute.write(number, &mut text).unwrap();
            names.push(format!("a{number}"));
        }
        names.push("steer".to_owned());
        for kept in &abstractions[1..] {
            let kept: Vec<String> = kept.iter().map(|attribute| format!("a{attribute}")).collect();
            writeln!(text, "[[abstraction]]\nattributes = {kept:?}").unwrap();
        }
        for level in &levels {
            text += "[[confidence]]\n";
            text += &match level {
                Level::Wait(frames) => format!("wait = {frames}\n"),
                Level::Nearest(nearest) => nearest.text(),
                Level::Match { attributes, chain, dynamic, min_count } => {
                    let level = abstractions.iter().position(|kept| kept == attributes).unwrap();
                    format!(
                        "abstraction = {level}\nchain = {chain}\ndynamic = {dynamic}\nmin_count = {min_count}\n"
                    )
                }
            };
        }
        for (rejects, rule) in &filters {
            writeln!(text, "[[filter]]\nverdict = '{}'", if *rejects { "reject" } else { "weak" }).unwrap();
            match rule {
                Rule::Repeats(depth) => writeln!(text, "repeats = {depth}").unwrap(),
                Rule::When(terms) => writeln!(text, "when = '{}'", joined(terms)).unwrap(),
            }
        }
        Self {
            profile: Profile::parse(&text).unwrap(),
            columns: Columns::new(names),
            attributes,
            levels,
            filters,
        }
    }

    pub(super) fn rows(&self, play: &[Play]) -> Vec<Row> {
        let (mut rows, mut row, mut round) = (Vec::new(), Row::new(&self.columns), 0.0);
        for Play { action, new_round, first, others } in play {
            round += f64::from(*new_round);
            row.set_text(0, action);
            row.set_number(1, round);
            row.set_number(self.columns.len() - 1, f64::from((others >> 120) as i8) / 128.0);
            for (number, attribute) in self.attributes.iter().enumerate() {
                let value = match first.get(number) {
                    Some(Cell::Usual(value)) => Some(value % attribute.spread),
                    Some(Cell::Novel) => Some(attribute.values - 1),
                    Some(Cell::Missing) => None,
                    None => Some(others.rotate_right(13 * number as u32) as usize % attribute.spread),
                };
                match value {
                    None => row.set_text(number + 2, ""),
                    Some(value) if attribute.binned => row.set_number(number + 2, value as f64),
                    Some(value) => row.set_text(number + 2, &format!("v{value}")),
                }
            }
            rows.push(row.clone());
        }
        rows
    }

    /// Puts an answer into a row. An axis's value must name the same bin again.
    pub(super) fn perform(&self, action: &str, steer: Option<f64>, row: &mut Row) {
        let Some((button, side)) = action.split_once("+steer_") else { return row.set_text(0, action) };
        assert_eq!(steer.unwrap() < 0.0, side == "left");
        row.set_text(0, button);
        row.set_number(self.columns.len() - 1, steer.unwrap());
    }

    pub(super) fn learn(&self, rows: &[Row], recording: &str, trainer: &str) -> Knowledge {
        let mut learner = Learner::new(&self.profile, &self.columns, recording, Some(trainer)).unwrap();
        rows.iter().for_each(|row| learner.push(row).unwrap());
        learner.finish().unwrap().knowledge
    }
}

impl Case {
    /// The rows of one of the four recordings.
    pub(super) fn recording(&self, number: usize) -> Vec<Row> {
        self.game.rows(&self.training[number])
    }

    /// What each recording teaches. The trainers are `a` and `z`.
    pub(super) fn parts(&self) -> Vec<Knowledge> {
        let origins = [("one", "z"), ("two", "a"), ("three", "z"), ("two", "z")].into_iter().enumerate();
        origins
            .map(|(number, (name, trainer))| self.game.learn(&self.recording(number), name, trainer))
            .collect()
    }

    pub(super) fn knowledge(&self) -> Knowledge {
        merged(&self.parts()).fitted(&ac_core::Progress::default()).unwrap()
    }

    /// The knowledge with a blend of both trainers, in one case of three.
    pub(super) fn sometimes_blended(&self) -> Knowledge {
        let shares =
            [("a".to_owned(), 1.0), ("z".to_owned(), 2.0)].into_iter().filter(|_| self.seed % 3 == 1);
        self.knowledge().apply(&Edit::Blend(shares.collect())).unwrap().knowledge
    }

    /// The knowledge after this many of the edits and then the regional ones, with what the model must know of them.
    pub(super) fn edited_in_regions(&self, edits: usize) -> (Knowledge, Vec<Selecting>) {
        let apply = |knowledge: Knowledge, edit: &Selecting| knowledge.apply(&edit.edit()).unwrap().knowledge;
        let mut selecting = Vec::<Selecting>::new();
        for (edit, own) in self.edits.iter().zip(&self.selecting).take(edits) {
            if let Edit::Add(_) = edit {
                let alone = Knowledge::empty(&self.game.profile).apply(edit).unwrap().knowledge;
                selecting
                    .iter_mut()
                    .for_each(|earlier| earlier.spared.extend(alone.recordings().map(|it| it.hash)));
            }
            selecting.extend(own.clone());
        }
        selecting.extend(self.regional.clone());
        (self.regional.iter().fold(self.edited(edits), apply), selecting)
    }

    /// The knowledge after this many of the edits.
    pub(super) fn edited(&self, edits: usize) -> Knowledge {
        self.edits[..edits]
            .iter()
            .fold(self.knowledge(), |knowledge, edit| knowledge.apply(edit).unwrap().knowledge)
    }

    /// One in four of these has nearest levels that adapt, and knowledge with a network.
    pub(super) fn sometimes_adapting(mut self) -> Self {
        if self.seed % 4 == 1 {
            let adapt = if self.seed % 8 == 1 { 1.0 } else { 0.3 };
            let text =
                self.game.profile.text.replace("\nhalving =", &format!("\nadapt = {adapt}\nhalving ="));
            self.game.profile = Profile::parse(&text).unwrap();
            for level in &mut self.game.levels {
                if let Level::Nearest(level) = level {
                    level.adapt = adapt;
                }
            }
        }
        self
    }
}

pub(super) fn merged(parts: &[Knowledge]) -> Knowledge {
    Knowledge::merge(parts, None).unwrap().knowledge
}
