//! Recorded play is never lost, and an edit does what it says.

use ac_core::{
    Agent, Columns, Edit, Index, Knowledge, Live, LiveSettings, Profile, Progress, Row, Selector,
    import::{self, Log, Reader},
    retrain,
};

use crate::tests::{dice::Dice, facts};

const PROFILE: &str = r#"name = "p"
recording = { action = "action", time = "frame", every_frame = true }
attribute = [{ name = "x", bins = 50, range = [-25, 25] }, { name = "y", bins = 50, range = [-25, 25] }]
abstraction = [{ name = "place", attributes = ["x", "y"] }]
confidence = [{ nearest = 64, halving = 60, costs = { x = 100, y = 20 } }]
play = { steadiness = 0 }
"#;
const AXIS: &str = "axis = [{ name = 'steer', cuts = [0], labels = ['low', 'high'] }]";
const ROWS: usize = 3000;

/// The first rows of a player who mostly steers back to the middle.
fn play(seed: u64, rows: usize) -> String {
    let (mut dice, mut x, mut y) = (Dice::new(seed), 0.0, 0.0);
    let mut text = "frame,x,y,action,steer,account\n".to_owned();
    for frame in 0..rows {
        (x, y) = (0.97 * x + 3.5 * dice.signed(), 0.97 * y + 3.5 * dice.signed());
        let steer: f64 = -x / 12.0 + 0.45 * dice.signed();
        let action = if steer.abs() < 0.4 {
            "idle"
        } else if steer < 0.0 {
            "left"
        } else {
            "right"
        };
        text += &format!("{frame},{x:.2},{y:.2},{action},{steer:.2},secret-{seed}\n");
    }
    text
}

fn named(name: &str, text: String) -> Log {
    Log::memory(name, text.into_bytes())
}

fn log(seed: u64) -> Log {
    named(&format!("{seed}.csv"), play(seed, ROWS))
}

fn learn(profile: &str, logs: &[Log]) -> Knowledge {
    saved(
        import::learn(logs, &Profile::parse(profile).unwrap(), None, &Progress::default()).unwrap().knowledge,
    )
}

fn saved(knowledge: Knowledge) -> Knowledge {
    Knowledge::from_bytes(&knowledge.to_bytes()).unwrap()
}

fn first() -> Knowledge {
    learn(PROFILE, &[log(1)])
}

fn bob() -> Knowledge {
    learn(PROFILE, &[log(2).played_by("bob")])
}

fn edit(knowledge: &Knowledge, toml: &str) -> Knowledge {
    let edits = Edit::parse_all(&format!("[[edit]]\n{toml}")).unwrap();
    saved(knowledge.apply_all(&edits).unwrap().pop().unwrap().knowledge)
}

fn add(knowledge: &Knowledge, log: Log) -> Knowledge {
    saved(retrain::add(knowledge, &[log], None, &Progress::default()).unwrap().knowledge)
}

fn merge(parts: [&Knowledge; 2]) -> Knowledge {
    let [merged, swapped] =
        [[0, 1], [1, 0]].map(|order| Knowledge::merge(&order.map(|it| parts[it].clone()), None));
    assert!(merged.as_ref().unwrap().knowledge == swapped.unwrap().knowledge, "the order left a mark");
    saved(merged.unwrap().knowledge)
}

fn relearn(knowledge: &Knowledge, profile: &str, logs: &[Log]) -> (Knowledge, String) {
    let relearned =
        retrain::relearn(knowledge, logs, &Profile::parse(profile).unwrap(), &Progress::default()).unwrap();
    (saved(relearned.knowledge), relearned.warnings.join("\n"))
}

fn count(knowledge: &Knowledge, selector: &str) -> usize {
    knowledge.select(&Selector::parse(selector, knowledge.profile()).unwrap()).len()
}

fn rows(log: &Log) -> Vec<Row> {
    let mut reader = Reader::open(log, &Default::default()).unwrap();
    std::iter::from_fn(|| reader.next_row().unwrap().cloned()).collect()
}

fn observe(knowledge: &Knowledge, rows: &[Row], window: Option<f64>) -> Live {
    let settings = LiveSettings { window, ..Default::default() };
    let mut live = Live::new(knowledge, rows[0].columns(), settings).unwrap();
    rows.iter().for_each(|row| live.observe(row).unwrap());
    live.end_take();
    live
}

/// The mean odds of the actions whose names begin so, over a grid of places whose x is in a range.
fn odds_in(index: &Index, action: &str, xs: std::ops::Range<i32>) -> f64 {
    let mut row = Row::new(&Columns::new(["frame", "x", "y", "action", "steer"]));
    let (agent, mut all) = (Agent::new(index, row.columns(), 1).unwrap(), Vec::new());
    for (x, y) in xs.flat_map(|x| [-6.0, 0.0, 6.0].map(|y| (f64::from(x) + 0.5, y))) {
        row.set_number(1, x);
        row.set_number(2, y);
        let trace = agent.trace(index, &row).unwrap();
        let odds = trace.winning().unwrap().odds.iter().filter(|(name, _)| name.starts_with(action));
        all.push(odds.map(|(_, odds)| odds).sum::<f64>());
    }
    all.iter().sum::<f64>() / all.len() as f64
}

fn odds(knowledge: &Knowledge, action: &str) -> f64 {
    odds_in(&Index::new(knowledge), action, -15..15)
}

#[test]
fn clips_that_are_alike_in_their_bins_are_both_kept() {
    let profile = PROFILE.replace("every_frame", "parameters = ['aim'], every_frame");
    let [left, right] = [("left.csv", -0.9, 0), ("right.csv", 0.9, 5)].map(|(name, aim, rest)| {
        let run = (0..29).map(|t| format!("{t},{:.2},0,run,\n", f64::from(t) / 2.0 + 0.25 + aim / 10.0));
        let rest = (30..30 + rest).map(|t| format!("{t},15,0,idle,\n"));
        named(
            name,
            format!(
                "frame,x,y,action,aim\n{}29,15,0,shoot,{aim}\n{}",
                String::from_iter(run),
                String::from_iter(rest)
            ),
        )
    });
    let third = named("third.csv", "frame,x,y,action,aim\n0,20,0,idle,\n1,3,0,run,\n".to_owned());
    assert_eq!(add(&learn(&profile, &[left.clone(), right.clone()]), third).len(), 67);
    assert_eq!(merge([&learn(&profile, &[left]), &learn(&profile, &[right])]).len(), 65);
}

#[test]
fn logs_that_differ_only_in_a_column_that_is_not_kept_are_both_kept() {
    let other = named("1.csv", play(1, 200).replace("secret", "other"));
    assert_eq!(merge([&first(), &learn(PROFILE, &[other])]).len(), ROWS + 200);
    assert_eq!(merge([&first(), &learn(PROFILE, &[named("start.csv", play(1, 200))])]), first());
}

#[test]
fn forgetting_is_not_removal() {
    let all = rows(&log(2));
    let [early, late] =
        [2900, ROWS].map(|end| saved(observe(&first(), &all[..end], Some(300.0)).knowledge()));
    assert_eq!((early.len(), late.len()), (ROWS + 301, ROWS + 301));
    let full = learn(PROFILE, &[log(1), log(2)]);
    assert_eq!(facts(&merge([&full, &late])), facts(&full));
    assert_eq!(merge([&early, &late]).len(), ROWS + 401, "two saves of one game");
    assert_eq!(relearn(&late, &PROFILE.replace("50", "20"), &[]).0.len(), late.len(), "nothing comes back");
}

#[test]
fn a_recordings_name_means_the_rows_that_bore_it() {
    let start = named("2.csv", play(2, 1000));
    let pruned = edit(&add(&first(), start.clone()), "remove = 'recording = 2.csv'");
    assert_eq!(add(&pruned, start).len(), ROWS);
    assert_eq!(add(&pruned, log(2)).len(), ROWS + 2000, "the log has grown");
    let reused = add(&pruned, named("2.csv", play(3, ROWS)));
    assert_eq!(reused.len(), 2 * ROWS, "the name is used again");
    assert_eq!(edit(&reused, "remove = 'recording = 2.csv'"), reused, "the same file is given again");
}

#[test]
fn one_trainers_edits_spare_another() {
    let edited = edit(&edit(&first(), "remove = 'action = right'"), "ban = 'action = left'");
    let both = add(&merge([&edited, &bob()]), log(3).played_by("bob"));
    assert_eq!(both.trainers()["bob"].steps, 2 * ROWS);
    assert!(odds(&both, "left") > 0.2);
    assert_eq!(count(&add(&both, log(4)), "action = right and trainer = default"), 0);
    assert_eq!(count(&add(&edited, log(4).played_by("cy")), "action = right"), 0, "a trainer who is added");
    assert_eq!(odds(&edit(&both, "ban = 'action = left'"), "left"), 0.0, "banned again, for everyone");
    assert_eq!(facts(&edit(&both, "drop_trainer = 'bob'")), facts(&edited));
}

#[test]
fn one_files_edits_spare_anothers_authored_steps() {
    let step = |name| format!("name = '{name}'\nadd = [{{ action = 'left', situation = {{ x = -20 }} }}]");
    let edited = edit(&edit(&first(), &step("a")), "remove = 'action = left'");
    assert_eq!(count(&merge([&edited, &edit(&bob(), &step("b"))]), "trainer = authored"), 1);
}

#[test]
fn a_rare_prune_counts_old_and_new_together() {
    let prune = "prune.rare = { min_count = 3, level = 1 }";
    let grown = add(&add(&edit(&first(), prune), log(2)), log(3));
    assert_eq!(grown, edit(&learn(PROFILE, &[log(1), log(2), log(3)]), prune));
}

#[test]
fn an_edits_file_counts_once() {
    let file = "reweight = 'action=left'\nby = 2";
    let grown = [2, 3].into_iter().fold(first(), |knowledge, seed| edit(&add(&knowledge, log(seed)), file));
    assert_eq!(grown, edit(&learn(PROFILE, &[log(1), log(2), log(3)]), file));
    let heaviest = |knowledge: &Knowledge| knowledge.steps().map(|step| step.weight).fold(0.0, f64::max);
    assert_eq!(
        heaviest(&edit(&grown, &format!("{file}\n[[edit]]\n{file}"))),
        4.0,
        "it stands there twice now"
    );
    assert_eq!(heaviest(&edit(&grown, &format!("{file}\nagain = true"))), 4.0);
}

#[test]
fn a_ban_outlasts_a_new_axis() {
    let with_axis = format!("{PROFILE}{AXIS}");
    let (knowledge, warnings) = relearn(&edit(&first(), "ban = 'action = left'"), &with_axis, &[log(1)]);
    assert_eq!((odds(&knowledge, "left"), warnings.as_str()), (0.0, ""));

    let banned = edit(&learn(&with_axis, &[log(1)]), "ban = 'action = idle+steer_low'");
    let second = with_axis.replace("'high'] }", "'high'] }, { name = 'y', cuts = [0] }");
    assert_eq!(odds(&relearn(&banned, &second, &[]).0, "idle+steer_low"), 0.0);
    let (relabelled, _) = relearn(&banned, &with_axis.replace("'low'", "'port'"), &[]);
    assert_eq!(relabelled.edits()[0].to_string(), "ban action = idle+steer_port");
}

#[test]
fn an_edit_whose_action_is_gone_lapses_and_keeps_what_it_did() {
    let with_axis = format!("{PROFILE}{AXIS}");
    let edited = edit(&learn(&with_axis, &[log(1)]), "remove = 'action = idle+steer_low'");
    let (plain, warnings) = relearn(&edited, PROFILE, &[]);
    assert!(warnings.contains("has lapsed: no step has `idle+steer_low`"), "{warnings}");
    assert!(plain.edits()[0].lapsed.is_some());
    assert_eq!((plain.len(), add(&plain, log(2)).len()), (edited.len(), edited.len() + ROWS));
    assert_eq!(relearn(&plain, &with_axis, &[log(1)]).0, edited, "it fits again");
}

#[test]
fn a_ban_is_widened_to_new_bins_where_a_removal_lapses() {
    let coarse = PROFILE.replace("bins = 50", "bins = 20");
    let (banned, warnings) = relearn(&edit(&first(), "ban = 'x >= 8 and action = left'"), &coarse, &[]);
    assert_eq!(banned.edits()[0].to_string(), "ban x >= 7.5 and action = left");
    assert!(warnings.contains("means something else"), "{warnings}");
    let removed = edit(&first(), "remove = 'x >= 8 and action = left'");
    let (lapsed, _) = relearn(&removed, &coarse, &[]);
    assert_eq!((lapsed.len(), lapsed.edits()[0].lapsed.is_some()), (removed.len(), true));
}

#[test]
fn live_learning_keeps_a_removal() {
    let edited = edit(&first(), "remove = 'action = right'");
    for knowledge in [edited.clone(), saved(edited.shipped().unwrap())] {
        let live = observe(&knowledge, &rows(&log(2)), None);
        assert_eq!((odds_in(live.index(), "right", -15..15), odds(&live.knowledge(), "right")), (0.0, 0.0));
    }
    assert_eq!(
        observe(&edited, &rows(&log(2)), None).knowledge(),
        add(&edited, named("live", play(2, ROWS)))
    );
}

#[test]
fn a_games_save_keeps_a_designers_edit_and_play() {
    let (folder, played) = (tempfile::tempdir().unwrap(), rows(&log(2)));
    let path = folder.path().join("a.ac");
    first().save(&path).unwrap();
    let mut live = observe(&first(), &played[..100], Some(50.0));
    let mut agent = Agent::new(live.index(), played[0].columns(), 1).unwrap();
    for rows in played[100..].chunks(1000) {
        assert_eq!(live.knowledge().save(&path).unwrap(), None, "its own earlier save");
        for row in rows {
            live.observe(row).unwrap();
            agent.report(live.index(), row).unwrap();
        }
        assert!(live.reward(&agent, 1.0) > 0);
    }
    for designed in [edit(&first(), "ban = 'action = left'"), add(&first(), log(3))] {
        std::fs::write(&path, designed.to_bytes()).unwrap();
        let backup = live.knowledge().save(&path).unwrap().unwrap();
        assert_eq!(Knowledge::load(backup.path).unwrap(), designed);
    }
}

#[test]
fn rewards_outlast_more_play_and_count_once_after_a_reload() {
    let (played, first) = (rows(&log(2)), first());
    for start in [first.clone(), saved(first.shipped().unwrap())] {
        let mut live = observe(&start, &played[..500], None);
        let mut agent = Agent::new(live.index(), played[0].columns(), 1).unwrap();
        for row in &played[500..600] {
            agent.report(live.index(), row).unwrap();
            live.reward(&agent, 1.0);
        }
        let rewarded = saved(live.knowledge());
        let weight = |knowledge: &Knowledge| {
            knowledge.steps().map(|step| step.weight).sum::<f64>() - knowledge.len() as f64
        };
        assert!(weight(&rewarded) > 10.0);
        assert_eq!(weight(&add(&rewarded, log(3))), weight(&rewarded));
        assert_eq!(weight(&merge([&rewarded, &first])), weight(&rewarded));
        live.reload(&rewarded).unwrap();
        assert_eq!(live.knowledge(), rewarded);
    }
}

#[test]
fn new_play_joins_a_blend() {
    let both = edit(&merge([&first(), &bob()]), "blend = { default = 1, bob = 3 }");
    let added = retrain::add(&both, &[log(3).played_by("cy")], None, &Progress::default()).unwrap();
    assert_eq!(Vec::from_iter(added.knowledge.blend().into_values()), [0.5, 2.0 / 6.0, 1.0 / 6.0]);
    assert_eq!(
        Vec::from_iter(added.warnings.iter().map(|it| &it.text)),
        ["`cy` joins the blend with the mean share, which is 33% of the play"]
    );
    assert_eq!(edit(&added.knowledge, "blend = { default = 1, bob = 3 }"), added.knowledge);
    assert_eq!(edit(&added.knowledge, "blend = { default = 1, bob = 1 }").blend().len(), 2);
}

#[test]
fn edits_hold_at_a_nearest_level() {
    let there = |toml: &str| odds_in(&Index::new(&edit(&first(), toml)), "left", 8..20);
    let selector = "'x >= 8 and action = left'";
    assert_eq!([there(&format!("ban = {selector}")), there(&format!("remove = {selector}"))], [0.0; 2]);
    assert!(
        there(&format!("reweight = {selector}\nby = 0.001"))
            < there("reweight = 'action = left'\nby = 0.001") + 0.01
    );
    let authored =
        format!("remove = {selector}\n[[edit]]\nadd = [{{ action = 'left', situation = {{ x = 10 }} }}]");
    assert!(
        odds_in(&Index::new(&edit(&first(), &authored)), "left", 10..11) >= 0.5,
        "authored after the removal"
    );
}

#[test]
fn an_authored_step_is_played() {
    let index = Index::new(&edit(&first(), "add = [{ action = 'brake', situation = { x = 10.5 } }]"));
    assert!(odds_in(&index, "brake", 10..11) >= 0.5);
    assert_eq!(odds_in(&index, "brake", -15..0), 0.0);
}

#[test]
fn an_authored_step_with_parameters_follows_a_renaming() {
    let profile = "recording = { action = 'move', rows = 'decisions', parameters = ['power'] }
        [[attribute]]\nname = 'pose'\nnames = { 2 = 'crouching' }\n";
    let knowledge = learn(profile, &[named("n.csv", "pose,move,power\n1,jab,1\n2,kick,1\n".to_owned())]);
    let added = edit(
        &knowledge,
        "add = [{ action = 'roll', situation = { pose = 'crouching' }, parameters = { power = 3 } }]",
    );
    let renamed =
        profile.replace("crouching", "ducking") + "[[attribute]]\nname = 'twice'\nfrom = '2 * pose'";
    assert_eq!(count(&relearn(&added, &renamed, &[]).0, "pose = 2"), 2);
}

#[test]
fn agents_merge_and_relearn_without_their_logs() {
    let coarse = PROFILE.replace("bins = 50", "bins = 20");
    let both = merge([&first(), &learn(&coarse, &[log(2).played_by("bob")])]);
    assert_eq!(relearn(&both, &coarse, &[]).0, learn(&coarse, &[log(1), log(2).played_by("bob")]));
}

#[test]
fn agents_that_read_other_columns_merge_on_what_both_have() {
    let wider = PROFILE.replace("attribute = [", "attribute = [{ name = 'steer', cuts = [0] }, ");
    let renamed = play(2, ROWS).replace("frame,x,y,action", "tick,x,y,move");
    let other = PROFILE.replace("\"action\", time = \"frame\"", "'move', time = 'tick'");
    let parts = [learn(&wider, &[log(1)]), learn(&other, &[named("2.csv", renamed)])];
    assert_eq!(merge([&parts[0], &parts[1]]).len(), 2 * ROWS);
    let merged = Knowledge::merge(&parts, Some(0)).unwrap();
    assert!(merged.warnings[0].contains("does without `steer`"), "{:?}", merged.warnings);
    assert_eq!(relearn(&merged.knowledge, &PROFILE.replace("50", "10"), &[]).0.len(), 2 * ROWS);
}

#[test]
fn agents_of_different_games_do_not_merge() {
    let profile = "recording.action = 'shot'\nattribute = [{ name = 'x' }, { name = 'height' }]";
    let other = learn(profile, &[named("court.csv", "x,height,shot\n1,2,lob\n".to_owned())]);
    let error = Knowledge::merge(&[first(), other], None).unwrap_err().to_string();
    assert!(error.contains("input 1 and input 2") && error.contains("one game"), "{error}");
}

#[test]
fn trainers_of_one_name_are_pointed_out_and_can_be_kept_apart() {
    let parts = [edit(&first(), "remove = 'action = right'"), learn(PROFILE, &[log(2)])];
    let merged = Knowledge::merge(&parts, None).unwrap();
    assert_eq!(merged.namesakes, ["default"]);
    assert!(merged.warnings[0].contains("a trainer called `default`"));
    let apart = merge([&parts[0], &parts[1].kept_apart(&merged.namesakes, "bob").unwrap()]);
    assert_eq!(apart, merge([&parts[0], &bob()]));
    assert!(Knowledge::merge(&[first(), add(&first(), log(2))], None).unwrap().namesakes.is_empty());
}

#[test]
fn a_renamed_trainer_keeps_their_edits_and_their_later_play() {
    let edited = edit(&bob(), "remove = 'trainer = bob and action = left'");
    let both = edit(&merge([&first(), &edited]), "blend = { bob = 3, default = 1 }");
    let renamed = add(&edit(&both, "rename_trainer = 'bob'\nto = 'rob'"), log(3).played_by("bob"));
    assert_eq!(Vec::from_iter(renamed.blend()), [("default".to_owned(), 0.25), ("rob".to_owned(), 0.75)]);
    assert_eq!(count(&renamed, "trainer = rob and action = left"), 0);
    assert!(renamed.trainers()["rob"].steps > edited.len());
    assert_eq!(add(&renamed, log(2)), renamed, "a log that it has keeps its trainer");
}

#[test]
fn a_column_that_the_profile_does_not_read_is_never_kept() {
    let stage = "[[stage.figure]]\nname = 'account'\nx = 'x'\ny = 'y + steer'\n";
    let columns = |knowledge: &Knowledge| {
        let log = Log::kept(knowledge, knowledge.recordings().next().unwrap().hash).unwrap();
        Vec::from_iter(
            rows(&log)[0].columns().names().filter(|name| !name.starts_with("ac_")).map(str::to_owned),
        )
    };
    let staged = learn(&format!("{PROFILE}{stage}"), &[log(1)]);
    assert_eq!(columns(&staged), ["action", "frame", "steer", "x", "y"]);
    let (plain, warnings) = relearn(&staged, PROFILE, &[]);
    assert_eq!((plain, warnings.contains("`steer`")), (first(), true));
    let with_axis = Profile::parse(&format!("{PROFILE}{AXIS}")).unwrap();
    let error = retrain::relearn(&first(), &[], &with_axis, &Progress::default()).unwrap_err();
    assert!(error.cause.contains("has not kept `steer`") && error.cause.contains("`1.csv`"), "{error}");
}

#[test]
fn a_shipped_file_decides_as_its_source_and_tells_nothing_else() {
    let filter = "# From secret-notes.\nfilter = [{ verdict = 'weak', when = 'recording = monday.csv and action = idle' }]";
    let logs =
        [named("monday.csv", play(1, ROWS)), named("easter.csv", play(2, ROWS)), log(3).played_by("bob")];
    let edits = [
        "remove = 'x >= 8 and action = left'",
        "reweight = 'recording = easter.csv and y < 0'\nby = 5",
        "add = [{ action = 'left', situation = { x = 9 } }]",
        "prune.rare = { min_count = 2, level = 1 }",
        "ban = 'action = right and recording != monday.csv'",
        "blend = { default = 2, bob = 1 }",
    ];
    let source = edit(&learn(&format!("{PROFILE}{filter}"), &logs), &edits.join("\n[[edit]]\n"));
    let shipped = saved(source.shipped().unwrap());
    let played = rows(&log(4));
    let answers = |knowledge: &Knowledge| {
        let index = Index::new(knowledge);
        let mut agent = Agent::new(&index, played[0].columns(), 9).unwrap();
        let answer = |row: &Row| {
            let drawn = agent.trace(&index, row).unwrap().drawn;
            format!("{drawn:?} {:?} {:?}", agent.decide(&index, row).unwrap(), agent.report(&index, row))
        };
        played[..600].iter().map(answer).collect::<Vec<_>>()
    };
    assert_eq!(answers(&shipped), answers(&source));
    assert!(shipped.edits().is_empty() && !shipped.has_all_rows());
    let told =
        format!("{}{:?}{:?}", shipped.profile().text, shipped.bans(), Vec::from_iter(shipped.recordings()));
    assert!(["monday", "easter", ".csv", "secret"].iter().all(|word| !told.contains(word)), "{told}");
    assert_eq!(facts(&merge([&shipped, &source])), facts(&source));
}

const SHARED: &str = "recording = { action = 'action', trainer = 'who', every_frame = true }
    attribute = [{ name = 'x', bins = 10, range = [-25, 25] }]";

/// Ann plays the first 100 rows, and Bob the other 200.
fn shared_log(seed: u64) -> Log {
    let text = play(seed, 300);
    let who = ["who"].into_iter().chain(["ann"; 100]).chain(["bob"; 200]);
    named(
        &format!("{seed}.csv"),
        text.lines().zip(who).map(|(line, who)| format!("{line},{who}\n")).collect(),
    )
}

fn steps_by_trainer(knowledge: &Knowledge) -> Vec<(&str, usize)> {
    knowledge.trainers().into_iter().map(|(name, total)| (name, total.steps)).collect()
}

#[test]
fn two_trainers_of_one_log_can_become_one_or_change_names() {
    let (both, join) = (learn(SHARED, &[shared_log(1)]), "rename_trainer = 'bob'\nto = 'ann'");
    assert_eq!(steps_by_trainer(&add(&edit(&both, join), shared_log(2))), [("ann", 600)]);
    let joining = Edit::parse_all(&format!("[[edit]]\n{join}")).unwrap();
    assert!(both.shipped().unwrap().apply(&joining[0]).unwrap_err().cause.contains("both play in"));

    let played = rows(&shared_log(2));
    let mut live = observe(&both, &played[..150], None);
    live.edit_all(&joining).unwrap();
    played[150..].iter().for_each(|row| live.observe(row).unwrap());
    live.end_take();
    assert_eq!(steps_by_trainer(&saved(live.knowledge())), [("ann", 600)]);

    let swap = [["ann", "t"], ["bob", "ann"], ["t", "bob"]]
        .map(|[from, to]| format!("rename_trainer = '{from}'\nto = '{to}'"));
    let swapped = add(&edit(&both, &swap.join("\n[[edit]]\n")), shared_log(2));
    assert_eq!(steps_by_trainer(&swapped), [("ann", 400), ("bob", 200)]);

    let file = "reweight = 'trainer = bob'\nby = 2\n[[edit]]\nrename_trainer = 'bob'\nto = 'rob'";
    assert_eq!(edit(&edit(&both, file), file), edit(&both, file), "given again");
}

#[test]
fn a_trainer_who_was_taken_out_stays_out_until_they_are_named_or_merged() {
    let alone = edit(&learn(SHARED, &[shared_log(1)]), "drop_trainer = 'bob'");
    assert_eq!(
        add(&alone, shared_log(2)),
        edit(&learn(SHARED, &[shared_log(1), shared_log(2)]), "drop_trainer = 'bob'")
    );
    assert_eq!(observe(&alone, &rows(&shared_log(2)), None).knowledge().len(), 200);
    let (unnamed, warnings) = relearn(&alone, &SHARED.replace("trainer = 'who', ", ""), &[]);
    assert_eq!((unnamed.len(), warnings.contains("`bob` stays out")), (100, true));
    assert_eq!(merge([&alone, &learn(SHARED, &[shared_log(1)])]), learn(SHARED, &[shared_log(1)]));
    let dropped = edit(&merge([&first(), &bob()]), "drop_trainer = 'bob'");
    assert_eq!(add(&dropped, log(2).played_by("bob")), merge([&first(), &bob()]));
}

#[test]
fn a_reload_takes_only_the_games_own_saves_for_what_it_has_observed() {
    let mut live = observe(&first(), &rows(&log(2)), None);
    live.reload(&add(&first(), log(2))).unwrap();
    assert_eq!(
        (live.live_steps(), saved(live.knowledge()).len()),
        (0, 2 * ROWS),
        "its log was learned meanwhile"
    );

    let [start, one, other] = [2, 3, 4].map(|seed| rows(&named("log", play(seed, 128))));
    let earlier = saved(observe(&first(), &[&start[..], &one[..100]].concat(), None).knowledge());
    let mut live = observe(&first(), &[&start[..], &other, &other, &other, &other].concat(), Some(20.0));
    let (folder, observed) = (tempfile::tempdir().unwrap(), live.live_steps());
    earlier.save(folder.path().join("a.ac")).unwrap();
    assert!(live.knowledge().save(folder.path().join("a.ac")).unwrap().is_some(), "another game began alike");
    live.reload(&earlier).unwrap();
    assert_eq!(live.knowledge().len(), earlier.len() + observed);
}

#[test]
fn a_games_save_keeps_a_lifted_ban_and_a_tuned_profile() {
    let (folder, banned) = (tempfile::tempdir().unwrap(), edit(&first(), "ban = 'action = left'"));
    let (path, live) = (folder.path().join("a.ac"), observe(&banned, &rows(&log(2)), None));
    let tuned = banned.with_profile(Profile::parse(&PROFILE.replace("64", "32")).unwrap()).unwrap();
    for designed in [edit(&banned, "unban = 'action = left'"), tuned] {
        std::fs::write(&path, designed.to_bytes()).unwrap();
        assert_eq!(Knowledge::load(live.knowledge().save(&path).unwrap().unwrap().path).unwrap(), designed);
    }
}

#[test]
fn a_log_that_was_cut_inside_a_number_counts_once_when_it_is_whole() {
    let text = "frame,action,y,x\n0,left,0,1.5\n1,left,0,2.5\n2,idle,0,3.5\n3,right,0,-0.25\n4,idle,0,9\n";
    let whole = named("g.csv", text.to_owned());
    for end in ["-0.2", "-0"] {
        let cut = named("g.csv", text[..text.find("-0.25").unwrap()].to_owned() + end);
        assert_eq!(add(&learn(PROFILE, &[cut]), whole.clone()), learn(PROFILE, std::slice::from_ref(&whole)));
    }
    let other = named("g.csv", text[..text.find("-0.25").unwrap()].to_owned() + "7");
    assert_eq!(add(&learn(PROFILE, &[other]), whole).len(), 9);
}
