use std::collections::BTreeMap;

use ac_core::{
    Agent, Answer, Columns, Edit, Index, Knowledge, Live, LiveSettings, LookAhead, NodesBy, Profile, Prune,
    Rare, Reward, Rewarding, Row, ScriptBuilder,
};

use super::{BOUT, DUEL, learn, story, try_learn};

fn edited(knowledge: &Knowledge, toml: &str) -> (Knowledge, Vec<String>) {
    let applied = knowledge.apply(&Edit::parse_all(&format!("[[edit]]\n{toml}")).unwrap()[0]).unwrap();
    (applied.knowledge, applied.warnings)
}

fn by(trainer: &str, table: &str) -> Knowledge {
    try_learn(DUEL, table, Some(trainer)).unwrap().knowledge
}

#[test]
fn removing_cuts_the_chain_and_keeps_the_outcome_and_the_take() {
    let (knowledge, _) = edited(&learn(DUEL, BOUT), "remove = 'action = taunt,back'");
    let knowledge = Knowledge::from_bytes(&knowledge.to_bytes()).unwrap();
    assert_eq!(
        story(&knowledge),
        "very far/false:forward×1 medium/false:jab×1 | close/false:hook×1 | medium/false:jab×1"
    );
    assert_eq!(knowledge.steps().nth(2).unwrap().outcome().unwrap().value(1), "true");
    assert_eq!(knowledge.takes(), 2);
}

#[test]
fn an_edit_that_selects_nothing_says_so() {
    let (_, warnings) = edited(&learn(DUEL, BOUT), "remove = 'action = tuant'");
    assert_eq!(
        warnings,
        ["`action = tuant` selects nothing", "no step has `tuant` as its action; did you mean `taunt`?"]
    );
}

#[test]
fn prunes_go_by_count_and_by_look_ahead() {
    let knowledge = learn(DUEL, BOUT);
    let doomed = |within, share| {
        Some(LookAhead { reaches: "hurt = true".to_owned(), within, share, grouping: NodesBy::Level(1) })
    };
    let rare = Some(Rare { min_count: 2, grouping: NodesBy::Level(1) });
    for (prune, steps, chains_cut) in [
        (Prune { selector: None, rare: rare.clone(), doomed: None }, vec![0, 3], 2),
        (Prune { selector: Some("tag = punch".to_owned()), rare, doomed: None }, vec![3], 1),
        (Prune { selector: None, rare: None, doomed: doomed(1, 1.0) }, vec![3], 1),
        (Prune { selector: None, rare: None, doomed: doomed(1, 0.5) }, vec![2, 3, 6], 2),
        (Prune { selector: None, rare: None, doomed: doomed(3, 1.0) }, vec![1, 2, 3, 5, 6], 2),
    ] {
        let removal = knowledge.plan_prune(&prune).unwrap();
        assert_eq!(removal.steps.iter().map(|step| step.index()).collect::<Vec<_>>(), steps, "{prune}");
        let of_most = removal.warnings.iter().filter(|warning| !warning.contains("every step of"));
        assert_eq!(
            (removal.chains_cut, of_most.count()),
            (chains_cut, usize::from(steps.len() > 4)),
            "{prune}"
        );
    }
}

#[test]
fn a_small_prune_lists_its_losses_by_action_and_names_those_that_go_entirely() {
    let profile = "recording = { action = 'a', rows = 'decisions' }\nattribute = [{ name = 'x' }]";
    let log =
        ["x,a", &"\n0,walk".repeat(97), "\n1,walk\n1,walk\n0,jab\n1,jab\n1,hook\n1,upper\n1,upper\n0,duck"];
    let knowledge = learn(profile, &log.concat());
    let plan = |selector: &str| {
        knowledge
            .plan_prune(&Prune { selector: Some(selector.to_owned()), rare: None, doomed: None })
            .unwrap()
    };
    let removal = plan("x = 1");
    assert_eq!(
        Vec::from_iter(removal.per_action.iter().map(|loss| (loss.action.as_str(), loss.removed, loss.kept))),
        [("upper", 2, 0), ("hook", 1, 0), ("jab", 1, 1), ("walk", 2, 97), ("duck", 0, 1)]
    );
    assert_eq!(removal.warnings, ["this removes every step of 2 actions: `upper` and `hook`"]);
    assert_eq!(plan("x = 1 and action = walk,jab").warnings, [""; 0]);
}

#[test]
fn generalizing_keeps_comments_hidden_inputs_and_level_numbers() {
    let profile = format!("{DUEL}\n[[attribute]]\nname = 'was_hurt'\nprevious = 'hurt'");
    let (banned, _) = edited(&learn(&profile, BOUT), "ban = 'outcome.hurt = true'");
    let (general, warnings) = edited(&banned, "generalize.drop = ['hurt']");
    assert!(
        warnings[0].contains("filter `careful`")
            && warnings[1].contains("`ban outcome.hurt = true` has lapsed")
    );
    assert!(general.profile().text.contains("# How far apart"));
    assert_eq!(general.profile().abstractions[1].attributes, [0]);
    assert_eq!(crate::tests::facts(&general), crate::tests::facts(&learn(&general.profile().text, BOUT)));
}

#[test]
fn an_authored_sequence_carries_values_on_and_is_added_once() {
    let add = "add = [{ action = 'feint', situation = { distance = 30, hurt = false } }, { action = 'hook', duration = 9 }]";
    let (once, warnings) = edited(&Knowledge::empty(&Profile::parse(DUEL).unwrap()), add);
    assert_eq!((story(&once).as_str(), warnings.len()), ("medium/false:feint×1 medium/false:hook×9", 0));
    assert_eq!(edited(&once, add).0, once);
}

#[test]
fn shares_keep_the_named_trainers_combined_weight() {
    let short = |action| format!("round,distance,hurt,move\n1,5,false,{action}\n1,5,false,back");
    let all = Knowledge::merge(&[by("a", BOUT), by("b", &short("jab")), by("c", &short("hook"))], None)
        .unwrap()
        .knowledge;
    let shared = all
        .apply(&Edit::Share(BTreeMap::from([("a".to_owned(), 1.0), ("b".to_owned(), 4.0)])))
        .unwrap()
        .knowledge;
    assert_eq!(shared.trainers().values().map(|total| total.weight).collect::<Vec<_>>(), [2.0, 8.0, 2.0]);
}

#[test]
fn a_merge_names_what_differs_and_prefer_settles_it() {
    let plain = learn(DUEL, BOUT);
    for (other, expected) in [
        (learn(&DUEL.replace("60", "70"), BOUT), "they differ in their attributes, so it was learned again"),
        (learn(&DUEL.replace("\"weak\"", "\"reject\""), BOUT), "they differ in the filter `careful`"),
    ] {
        let merged = Knowledge::merge(&[plain.clone(), other.clone()], Some(1)).unwrap();
        assert!(merged.warnings[0].contains(expected), "{:?}", merged.warnings);
        assert_eq!(merged.knowledge, other);
    }
    let (heavy, _) = edited(&plain, "reweight = 'action = hook'\nby = 3");
    assert_eq!(Knowledge::merge(&[plain, heavy.clone()], None).unwrap().knowledge, heavy);
}

#[test]
fn steps_without_rows_merge_only_where_they_agree() {
    let bare = |profile: &str, by| {
        edited(&learn(profile, BOUT), &format!("reweight = 'action = hook'\nby = {by}")).0.keep(|_| true)
    };
    let parts = [bare(DUEL, 2), bare(DUEL, 3)];
    let error = Knowledge::merge(&parts, None).unwrap_err().to_string();
    assert!(error.contains("row 3: this step weighs 2 in one input and 3 in another"), "{error}");
    assert_eq!(
        crate::tests::facts(&Knowledge::merge(&parts, Some(1)).unwrap().knowledge),
        crate::tests::facts(&parts[1])
    );
    let error =
        Knowledge::merge(&[bare(DUEL, 2), bare(&DUEL.replace("60", "70"), 2)], None).unwrap_err().to_string();
    assert!(error.contains("no rows") && error.contains("has the cuts [20.0, 70.0]"), "{error}");
}

#[test]
fn a_merge_warns_of_play_that_counts_twice_and_of_names_that_differ_in_case() {
    let start = BOUT.lines().take(4).collect::<Vec<_>>().join("\n");
    for (other, expected) in [
        (by("a", BOUT), "`log.csv` is given more than once, and counts once"),
        (by("b", BOUT), "`log.csv` was learned as both `a` and `b`, so it counts for each"),
        (by("a", &start), "`log.csv` has grown from the 3 rows of `log.csv`, which count once"),
        (
            by("a", &start.replace("jab", "Jab")),
            "the actions `Jab` and `jab` differ only in letter case, a full stop or how letters are encoded, and stay apart",
        ),
    ] {
        assert_eq!(Knowledge::merge(&[by("a", BOUT), other], None).unwrap().warnings[0], expected);
    }
}

#[test]
fn rewards_move_weights_within_their_bounds_live_and_offline() {
    let knowledge = learn(DUEL, BOUT);
    let mut row = Row::new(&Columns::new(["round", "distance", "hurt", "move"]));
    ["1", "80", "false", "forward"].iter().enumerate().for_each(|(column, text)| row.set_text(column, text));
    let weight = |knowledge: &Knowledge| knowledge.steps().next().unwrap().weight;

    let mut live = Live::new(&knowledge, row.columns(), LiveSettings::default()).unwrap();
    let mut agent = Agent::new(&Index::new(&knowledge), row.columns(), 0).unwrap();
    assert!(matches!(agent.decide(live.index(), &row).unwrap(), Answer::Act { action: "forward", .. }));
    agent.report(live.index(), &row).unwrap();
    for (reward, expected) in [(1.0, 1.25), (-1.0, 1.0), (1e9, 8.0), (-1e9, 0.125)] {
        assert_eq!((live.reward(&agent, reward), weight(&live.knowledge())), (1, expected));
    }

    let mut script = ScriptBuilder::new(knowledge.profile(), row.columns()).unwrap();
    script.reward(&[Reward::When { condition: "distance > 70".to_owned(), amount: 2.0 }]).unwrap();
    (0..3).for_each(|_| script.push(&row).unwrap());
    let reinforced = ac_core::reinforce(&knowledge, &[script.finish()], &Rewarding::default()).unwrap();
    assert_eq!((reinforced.rewards, reinforced.changed, weight(&reinforced.knowledge)), (1, 1, 1.5));
}

#[test]
fn one_recording_learned_in_two_ways_counts_once_in_either_order() {
    let timed = DUEL.replace("take = [", "time = 'distance'\ntake = [");
    let [plain, timed] = [DUEL, &timed].map(|profile| learn(profile, BOUT));
    let orders = [[plain.clone(), timed.clone()], [timed, plain.clone()]];
    let [one, other] = orders.map(|parts| Knowledge::merge(&parts, None).unwrap());
    assert_eq!((one.knowledge.len(), &one.knowledge), (plain.len(), &other.knowledge));
    assert!(one.warnings[0].contains("`time` under [recording]"), "{:?}", one.warnings);
}
