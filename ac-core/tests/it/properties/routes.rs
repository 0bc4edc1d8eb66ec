//! Knowledge is a build product: any route gives the steps of a fresh build from the same recordings and edits.

use std::collections::BTreeSet;

use ac_core::{
    Edit, Knowledge, Live, LiveSettings, Profile, Progress,
    import::{self, Log, Reader},
    retrain,
};
use proptest::{collection::vec, prelude::*};

use super::check;
use crate::tests::{dice::Dice, facts};

/// Each has a cut at 0 and at 4, so that every edit below means the same under all of them.
const PROFILES: [&str; 4] = [
    "recording = { action = 'move', take = 'round' }
     attribute = [{ name = 'x', bins = 4, range = [-8, 8] }, { name = 'pose' }]",
    "recording = { action = 'move', take = 'round', every_frame = true }
     attribute = [{ name = 'pose' }, { name = 'x', bins = 16, range = [-8, 8] }, { name = 'last', previous = 'action' }]",
    "recording = { action = 'move', take = 'round', mirror = { negate = 'x', values = [['left', 'right']] } }
     attribute = [{ name = 'x', bins = 8, range = [-8, 8] }, { name = 'pose' }]",
    "recording = { action = 'move', take = 'round', longest = 2 }
     attribute = [{ name = 'x', cuts = [0, 4] }, { name = 'pose' }, { name = 'speed', from = 'x', change = 1, cuts = [0] }]",
];
const NAMES: [&str; 3] = ["a.csv", "b.csv", "live"];

#[derive(Clone, Debug)]
enum Step {
    /// A new log, under a name that may have been used before.
    Add {
        name: usize,
        trainer: usize,
    },
    /// A log that it has learned, with this many more rows, which may be none.
    Grow {
        which: usize,
        rows: usize,
    },
    Observe {
        trainer: usize,
    },
    Edit(usize),
    /// The edits file of the last edit is given again.
    Repeat,
    Relearn(usize),
    Merge {
        profile: usize,
        steps: Vec<Step>,
        is_first: bool,
    },
}

fn own_step() -> impl Strategy<Value = Step> {
    prop_oneof![
        3 => (0..3_usize, 0..2_usize).prop_map(|(name, trainer)| Step::Add { name, trainer }),
        3 => (0..9_usize, 0..40_usize).prop_map(|(which, rows)| Step::Grow { which, rows: rows.saturating_sub(8) }),
        2 => (0..2_usize).prop_map(|trainer| Step::Observe { trainer }),
        6 => (0..10_usize).prop_map(Step::Edit),
        1 => Just(Step::Repeat),
        2 => (0..PROFILES.len()).prop_map(Step::Relearn),
    ]
}

fn step() -> impl Strategy<Value = Step> {
    let merge = (0..PROFILES.len(), vec(own_step(), 0..5), any::<bool>());
    prop_oneof![8 => own_step(), 1 => merge.prop_map(|(profile, steps, is_first)| Step::Merge { profile, steps, is_first })]
}

#[derive(Clone)]
struct Recording {
    seed: u64,
    name: &'static str,
    trainer: String,
    rows: usize,
}

impl Recording {
    /// Every log begins with the same few rows, as a game's do, and has every action and pose early on.
    fn log(&self, name: &str) -> Log {
        let mut text =
            "round,x,pose,move,account\n0,0,stand,left,7\n0,5,duck,right,7\n0,-5,stand,jab,7\n".to_owned();
        let (mut dice, mut round) = (Dice::new(self.seed), 0);
        for _ in 3..self.rows {
            round += u32::from(dice.roll(15) == 0);
            let (pose, action) =
                (["stand", "duck"][dice.roll(2) as usize], ["left", "right", "jab"][dice.roll(3) as usize]);
            text += &format!("{round},{:.1},{pose},{action},7\n", 8.0 * dice.signed());
        }
        Log::memory(name, text.into_bytes()).played_by(&self.trainer)
    }

    /// A name that no other recording has.
    fn own_name(&self) -> String {
        format!("{}-{}", self.name, self.seed)
    }
}

/// Some knowledge, and beside it a plain account of what went into it.
struct Agent {
    number: u64,
    knowledge: Knowledge,
    recordings: Vec<Recording>,
    /// Each edit as a fresh build is to be given it, and its trainers once a merge has brought in others.
    edits: Vec<(String, Option<BTreeSet<String>>)>,
    last_file: Vec<Edit>,
}

fn parse(edit: &str) -> Vec<Edit> {
    Edit::parse_all(&format!("[[edit]]\n{edit}")).unwrap()
}

fn applied(knowledge: &Knowledge, edits: &[Edit]) -> Knowledge {
    knowledge.apply_all(edits).unwrap().pop().map_or(knowledge.clone(), |last| last.knowledge)
}

fn learned(logs: &[Log], profile: &Profile) -> Knowledge {
    import::learn(logs, profile, None, &Progress::default()).unwrap().knowledge
}

impl Agent {
    fn new(number: u64, profile: usize) -> Self {
        let knowledge = Knowledge::empty(&Profile::parse(PROFILES[profile]).unwrap());
        let mut agent =
            Self { number, knowledge, recordings: Vec::new(), edits: Vec::new(), last_file: Vec::new() };
        agent.take(&Step::Add { name: 0, trainer: 0 }, &mut 0);
        agent
    }

    fn record(&mut self, name: usize, trainer: usize) -> Recording {
        let seed = 1000 * self.number + self.recordings.len() as u64;
        let trainer = format!("{}{}", ["ann", "bob"][trainer], self.number);
        self.recordings.push(Recording { seed, name: NAMES[name], trainer, rows: 30 + seed as usize % 23 });
        self.recordings[self.recordings.len() - 1].clone()
    }

    fn add(&mut self, recording: &Recording) {
        let logs = [recording.log(recording.name)];
        self.knowledge = retrain::add(&self.knowledge, &logs, None, &Progress::default()).unwrap().knowledge;
    }

    fn trainers(&self) -> BTreeSet<String> {
        self.recordings.iter().map(|recording| recording.trainer.clone()).collect()
    }

    fn edit(&mut self, kind: usize) {
        // No two agents make the very same edit, which a merge would take for one.
        let own = format!("row >= {}", self.number);
        let text = match kind {
            0 => format!("remove = 'action = left and x >= 4 and {own}'"),
            1 => format!("remove = 'outcome.pose = duck and action = jab and {own}'"),
            2 => format!("reweight = 'x >= 0 and {own}'\nby = 2"),
            3 => format!("reweight = 'action = right and {own}'\nby = 0.3"),
            4 => format!("prune = {{ where = '{own}', rare = {{ min_count = 3, by = ['x'] }} }}"),
            5 => format!(
                "prune = {{ where = '{own}', look_ahead = {{ reaches = 'x >= 4', within = 1, share = 0.5, by = ['pose'] }} }}"
            ),
            6 => format!("ban = 'action = jab and {own}'"),
            7 => {
                let shares = self
                    .knowledge
                    .trainers()
                    .into_keys()
                    .zip(1..)
                    .map(|(name, share)| format!("{name} = {share}"));
                format!("share = {{ {} }}", Vec::from_iter(shares).join(", "))
            }
            _ => format!("remove = 'recording = {} and action != jab and {own}'", NAMES[kind - 8]),
        };
        self.last_file = parse(&text);
        self.knowledge = self.knowledge.apply(&self.last_file[0]).unwrap().knowledge;
        if kind < 8 {
            // An edit that is made again, and finds nothing more to do, is not a second edit.
            let listed = self
                .knowledge
                .edits()
                .iter()
                .filter(|listed| listed.summary.starts_with(&self.last_file[0].to_string()))
                .count();
            let had = self.edits.iter().filter(|(old, _)| *old == text).count();
            return self.edits.extend((had < listed || kind == 6).then_some((text, None)));
        }
        for named in self.recordings.iter().filter(|recording| recording.name == NAMES[kind - 8]) {
            let (name, rows) = (named.own_name(), named.rows);
            self.edits.push((
                format!("remove = 'recording = {name} and row < {rows} and action != jab and {own}'"),
                None,
            ));
        }
    }

    fn take(&mut self, step: &Step, merges: &mut u64) {
        match *step {
            Step::Add { name, trainer } => {
                let recording = self.record(name, trainer);
                self.add(&recording);
            }
            Step::Grow { which, rows } => {
                let which = which % self.recordings.len();
                self.recordings[which].rows += rows;
                self.add(&self.recordings[which].clone());
            }
            Step::Observe { trainer } => {
                let recording = self.record(2, trainer);
                let mut reader = Reader::open(&recording.log("live"), &Default::default()).unwrap();
                let settings = LiveSettings { trainer: Some(recording.trainer), ..Default::default() };
                let mut live = Live::new(&self.knowledge, reader.columns(), settings).unwrap();
                while let Some(row) = reader.next_row().unwrap() {
                    live.observe(row).unwrap();
                }
                live.end_take();
                self.knowledge = live.knowledge();
            }
            Step::Edit(kind) => self.edit(kind),
            Step::Repeat if self.last_file.iter().any(|edit| edit.to_string().contains("recording")) => {}
            Step::Repeat => self.knowledge = applied(&self.knowledge, &self.last_file),
            Step::Relearn(profile) => {
                let profile = Profile::parse(PROFILES[profile]).unwrap();
                self.knowledge =
                    retrain::relearn(&self.knowledge, &[], &profile, &Progress::default()).unwrap().knowledge;
            }
            Step::Merge { profile, ref steps, is_first } => {
                *merges += 1;
                let mut other = Self::new(*merges, profile);
                steps.iter().for_each(|step| other.take(step, merges));
                self.merge(other, is_first);
            }
        }
        self.knowledge = Knowledge::from_bytes(&self.knowledge.to_bytes()).unwrap();
    }

    fn merge(&mut self, mut other: Self, is_first: bool) {
        // A mirror stays with the recordings that it came with, which a plain fresh build cannot say.
        let has_mirror = |agent: &Self| agent.knowledge.profile().text.contains("mirror");
        if has_mirror(self) != has_mirror(&other) {
            let ours = PROFILES.iter().position(|text| *text == self.knowledge.profile().text).unwrap();
            other.take(&Step::Relearn(ours), &mut 0);
        }
        for agent in [&mut *self, &mut other] {
            let trainers = agent.trainers();
            let scoped = agent.edits.iter_mut().filter(|(text, _)| !text.starts_with("share"));
            scoped.for_each(|(_, scope)| _ = scope.get_or_insert(trainers.clone()));
        }
        let mut parts = [self.knowledge.clone(), other.knowledge];
        parts.rotate_left(usize::from(is_first));
        self.knowledge = Knowledge::merge(&parts, None).unwrap().knowledge;
        self.recordings.extend(other.recordings);
        self.edits.extend(other.edits);
        self.last_file.clear();
    }

    /// What its account gives, with no help from its own list of edits.
    fn fresh(&self) -> Knowledge {
        let logs: Vec<Log> =
            self.recordings.iter().map(|recording| recording.log(&recording.own_name())).collect();
        self.edits.iter().fold(learned(&logs, self.knowledge.profile()), |knowledge, (text, trainers)| {
            let scope =
                trainers.as_ref().map(|trainers| format!("\ntrainers = {:?}", Vec::from_iter(trainers)));
            knowledge.apply(&parse(&format!("{text}{}", scope.unwrap_or_default()))[0]).unwrap().knowledge
        })
    }

    /// What its logs give with the edits that it prints.
    fn reprinted(&self) -> Knowledge {
        let logs: Vec<Log> = self.recordings.iter().map(|recording| recording.log(recording.name)).collect();
        let edits: Vec<Edit> = self.knowledge.edits().into_iter().filter_map(|listed| listed.edit).collect();
        let again = edits.into_iter().map(|edit| Edit::Again(Box::new(edit)));
        applied(
            &learned(&logs, self.knowledge.profile()),
            &Edit::parse_all(&Edit::to_toml(&Vec::from_iter(again))).unwrap(),
        )
    }
}

#[test]
fn any_route_gives_the_steps_of_a_fresh_build() {
    let (mut removed, mut merged) = (0, 0);
    check(300, (0..PROFILES.len(), vec(step(), 1..16)), |(profile, steps)| {
        let (mut agent, mut merges) = (Agent::new(0, profile), 0);
        for step in &steps {
            agent.take(step, &mut merges);
            let ours = BTreeSet::from_iter(facts(&agent.knowledge));
            assert!(ours == BTreeSet::from_iter(facts(&agent.fresh())), "after {step:?}");
            assert!(facts(&agent.knowledge) == facts(&agent.reprinted()), "as printed, after {step:?}");
        }
        let logs: Vec<Log> = agent.recordings.iter().map(|recording| recording.log(recording.name)).collect();
        removed += learned(&logs, agent.knowledge.profile()).len() - agent.knowledge.len();
        merged += merges;
    });
    assert!(removed > 5000 && merged > 100, "only {removed} steps were removed, and {merged} agents merged");
}
