//! Decisions in words, on the worked example.

use ac_core::{
    Edit, Index, Knowledge, LevelNumber, Profile, Progress, Replay,
    import::{self, Log},
    why::{Explanation, Reason, Standing},
};

fn example(name: &str) -> String {
    format!("{}/../ac-processor/tests/example/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Alice's knowledge, under the example's profile as `change` rewrites it.
pub(crate) fn alice(change: impl Fn(String) -> String) -> Knowledge {
    let profile = Profile::parse(&change(std::fs::read_to_string(example("profile.toml")).unwrap())).unwrap();
    import::learn(&[Log::file(example("alice.csv"))], &profile, Some("alice"), &Progress::default())
        .unwrap()
        .knowledge
}

pub(crate) fn follow(knowledge: &Knowledge, name: &str) -> Replay {
    let (script, _) = crate::tests::script_of(&Log::file(example(name)), knowledge.profile()).unwrap();
    Replay::new(&Index::new(knowledge), &script, false)
}

fn level(number: usize) -> LevelNumber {
    LevelNumber::from_index(number - 1)
}

#[test]
fn the_sentence_names_the_level_and_the_filters() {
    let replay = follow(&alice(|text| text), "unseen.csv");
    for (moment, expected) in [
        (
            3,
            "block, from level 3 (spacing). Level 1 found 1 step, and 'stumble on ropes' rejected it. \
             At level 3, 'stumble on ropes' rejected 1 step.",
        ),
        (4, "hook, from level 2 (all). 'defer non-punches' dropped 1 step. 'repeating actions' dropped 2."),
        (6, "No answer: no level found a step."),
        (7, "jab (67%) or hook (33%), from level 2 (all). 'defer non-punches' dropped 1 step."),
    ] {
        assert_eq!(Explanation::of(&replay, moment).sentence, expected);
    }
    let standings: Vec<_> = Explanation::of(&replay, 3).rungs.iter().map(|rung| rung.standing).collect();
    assert_eq!(
        standings,
        [Standing::Stopped, Standing::Empty, Standing::Answered, Standing::Wait, Standing::Outranked]
    );
}

#[test]
fn why_not_gives_the_first_obstacle() {
    let replay = follow(&alice(|text| text), "unseen.csv");
    for (moment, action, reason, text) in [
        (3, "block", Reason::Chosen, "It is block: level 3 leaves nothing else."),
        (7, "hook", Reason::Draw, "Only the draw: hook has odds of 33% at level 2."),
        (3, "back", Reason::Filter, "Level 1 found back, but 'stumble on ropes' rejected it."),
        (1, "hook", Reason::Chain, "hook fits the situation at level 1, but does not go on with the chain."),
        (
            0,
            "block",
            Reason::Differs,
            "No block matches at level 2. In the nearest, distance was close, not far; opp_pose was punch, not stand.",
        ),
        (0, "hook", Reason::Outranked, "No hook matches at level 2. In the nearest, distance was"),
        (6, "taunt", Reason::NeverSeen, "No step has the action taunt."),
    ] {
        let answer = Explanation::of(&replay, moment).why_not(&replay, action);
        assert!(answer.reason == reason && answer.text.starts_with(text), "{answer:?}");
    }
}

#[test]
fn too_few_steps_are_told_from_rejected_ones() {
    let replay = follow(
        &alice(|text| text.replace("abstraction = 0", "abstraction = 0\nmin_count = 2")),
        "unseen.csv",
    );
    let why = Explanation::of(&replay, 0);
    assert_eq!(why.sentence, "forward, from level 3 (spacing). Level 2 found 1 step, and needs 2.");
}

#[test]
fn the_nearest_situations_respect_neighbours_and_leave_out_own_steps() {
    let knowledge = alice(|text| text);
    let replay = follow(&knowledge, "unseen.csv");
    let nearest = |number| Explanation::of(&replay, 6).nearest(&replay, level(number), 1).remove(0);
    assert_eq!(nearest(3).differences[0], "opp_pose was stand, not down");
    assert_eq!((nearest(3).steps, nearest(5).steps), (1, 5));
    let first = knowledge.steps().next().unwrap();
    let once = knowledge.keep(|step| step.id == first.id || step.action() != first.action());
    let own = follow(&once, "alice.csv");
    let nearby = Explanation::of(&own, 0).nearest(&own, level(3), 9);
    assert!(!nearby.is_empty() && nearby.iter().all(|it| it.step != first.id));
    assert_eq!(Explanation::of(&own, 0).why_not(&own, first.action()).reason, Reason::NeverSeen);
}

#[test]
fn a_candidates_selectors_pick_it_and_nothing_else() {
    let knowledge = alice(|text| text);
    let why = Explanation::of(&follow(&knowledge, "unseen.csv"), 7);
    let candidates = why.candidates(level(2));
    assert_eq!(candidates.iter().filter(|candidate| candidate.odds > 0.0).count(), 3);
    let jab = candidates
        .iter()
        .filter_map(|it| knowledge.step(it.step))
        .find(|step| step.action() == "jab")
        .unwrap();
    let selectors = why.selectors(level(2), jab);
    let removed = |selector: String| knowledge.apply(&Edit::Remove(selector)).unwrap().selected;
    assert_eq!((removed(selectors.step), removed(selectors.node)), (1, 2));
    let banned = knowledge.apply(&Edit::Ban(selectors.action_now)).unwrap().knowledge;
    assert_eq!(follow(&banned, "unseen.csv").decisions[7].likeliest(), Some("hook"));
}
