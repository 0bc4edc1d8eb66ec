//! Selectors as choices from lists.

use ac_core::{
    Edit, Knowledge, Logic, Operator, Profile, Progress,
    explore::{Clause, Purpose, Reach, Selection, Subject, Tense, complete_selector},
    import::{self, Log},
};

fn kitchen() -> Knowledge {
    let profile = "recording = { action = 'a', rows = 'decisions' }
        attribute = [{ name = 'x', bins = 4, range = [1, 5] }, { name = 'time', names = { 7 = 'late' } }]";
    let log = Log::memory("log.csv", *b"x,time,a\n1,7,use\n2,7,use\n3,8,go\n4,8,use\n4,8,go\n");
    import::learn(&[log], &Profile::parse(profile).unwrap(), None, &Progress::default()).unwrap().knowledge
}

#[test]
fn text_and_lists_say_the_same() {
    let knowledge = kitchen();
    let profile = knowledge.profile();
    for (typed, listed) in [
        (
            "action=use and (now.x = <2,3..4 or now.\"time\" = late)",
            "action = use and (now.x = 1,3 or now.\"time\" = 7)",
        ),
        ("\"time\" > 7 or time < 3 and outcome.x != 9", "\"time\" > 7 or time < 3 and outcome.x != 4"),
        ("x <= 3 and x > >=4", "x <= 3 and x > \">=4\""),
        ("nothing = known", "nothing = known"),
    ] {
        assert_eq!(Clause::write(&Clause::read(typed, profile).unwrap(), profile), listed);
    }
    let x = Subject::Attribute("x".into(), Tense::Now);
    let offered = x.values(&knowledge);
    assert_eq!(Vec::from_iter(offered.iter().map(|it| it.1.as_str())), ["1 or less", "2", "3", "4 or more"]);
    for (&operator, (value, _)) in
        x.operators(&knowledge).iter().flat_map(|it| offered.iter().map(move |value| (it, value)))
    {
        let clause = Logic::Term(Clause { subject: x.clone(), operator, values: vec![value.clone()] });
        let unfinished = Logic::Term(Clause::about(Subject::Step("action")));
        let text = Clause::write(&Logic::Any(vec![clause.clone(), unfinished]), profile);
        Purpose::Phase.parse(&text, profile).unwrap();
        assert_eq!(Clause::read(&text, profile).unwrap(), Logic::All(vec![clause]));
    }
    assert_eq!(Subject::Step("action").operators(&knowledge), [Operator::Is, Operator::IsNot]);
}

#[test]
fn a_rule_is_counted_in_the_situations_that_were_recorded() {
    let knowledge = kitchen();
    let rule = Purpose::Rule.parse("action = use and (now.x = 1 or x = 4)", knowledge.profile()).unwrap();
    let reach = Reach::of(&knowledge, &rule, 5);
    assert_eq!(reach.doubts, [""; 0]);
    assert_eq!((reach.decisions, reach.moments.unwrap().1), (2, vec![0, 3]));
}

#[test]
fn a_search_with_or_is_completed_narrowed_and_banned_whole() {
    let knowledge = kitchen();
    assert_eq!(complete_selector("x = 1 or (action = g", &knowledge, false)[0].1, "x = 1 or (action = go");
    let narrowed = Selection::search(&knowledge, "x = 1 or x = 4")
        .unwrap()
        .narrowed(&knowledge, "action", "go")
        .unwrap();
    assert_eq!(
        narrowed.ban(knowledge.profile()),
        [Edit::Ban("(now.x = 1 or now.x = 4) and action = go".into())]
    );
    assert_eq!(narrowed.steps.len(), 1);
}
