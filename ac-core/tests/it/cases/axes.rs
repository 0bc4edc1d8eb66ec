//! Axes and parameters: the numbers that go with an action.

use ac_core::{Agent, Edit, Graph, Index, Knowledge, Live, LiveSettings, Profile, Undo, export::Format};

use super::{act, learn, rows, try_learn};

const PROFILE: &str = "[recording]
    buttons = ['fire']
    rows = 'decisions'
    parameters = ['power']
    [[axis]]
    name = 'steer'
    from = 'stick'
    cuts = [-0.25, 0.25]
    labels = ['left', 'straight', 'right']
    [[attribute]]
    name = 'x'
    bins = 10
    range = [0, 10]
    [[confidence]]
    nearest = 3
    costs.x = 10";

const LOG: &str = "x,fire,stick,power
    1,0,-1,
    2,0,-0.5,
    1,0,0.5,
    7,1,0.25,80
    9,1,,20.5";

/// Each step's action and numbers.
fn told(knowledge: &Knowledge) -> String {
    let mut told = Vec::new();
    for step in knowledge.steps() {
        let numbers: String = step.parameters().map(|(column, value)| format!(" {column}={value}")).collect();
        told.push(format!("{}{numbers}", step.action()));
    }
    told.join(", ")
}

const TOLD: &str = "steer_left stick=-1, steer_left stick=-0.5, steer_right stick=0.5, \
                    fire+steer_right stick=0.25 power=80, fire power=20.5";

fn reloaded(knowledge: &Knowledge) -> Knowledge {
    Knowledge::from_bytes(&knowledge.to_bytes()).unwrap()
}

fn edited(knowledge: &Knowledge, toml: &str) -> Knowledge {
    knowledge.apply(&Edit::parse_all(&format!("[[edit]]\n{toml}")).unwrap()[0]).unwrap().knowledge
}

/// The answer at `x` where only one action is legal: its steering and its power.
fn answer(index: &Index, x: u32, action: &str) -> (Option<f64>, Option<f64>) {
    let row = rows(&format!("x,fire,stick,power\n{x},,,")).remove(0);
    let mut agent = Agent::new(index, row.columns(), 1).unwrap();
    agent.set_legal([action]);
    assert_eq!(act(&mut agent, index, &row), action);
    assert_eq!((agent.parameter(" Stick"), agent.parameter("x")), (agent.parameter("steer"), None));
    (agent.parameter("stick"), agent.parameter("power"))
}

#[test]
fn an_axis_names_the_action_and_steps_keep_their_numbers() {
    let knowledge = learn(PROFILE, LOG);
    assert_eq!((told(&knowledge).as_str(), told(&reloaded(&knowledge)).as_str()), (TOLD, TOLD));
    let with_action = learn(&PROFILE.replace("buttons = ['fire']", "action = 'fire'"), LOG);
    assert_eq!(with_action.actions(), ["0+steer_left", "0+steer_right", "1", "1+steer_right"]);
    let alone = try_learn(&PROFILE.replace("buttons = ['fire']", ""), LOG, None).unwrap();
    assert_eq!(alone.knowledge.actions(), ["steer_left", "steer_right"]);
    assert_eq!(alone.account.skipped["the action is empty"], 1);
}

#[test]
fn a_nearest_level_averages_an_axis_by_votes_within_the_chosen_action() {
    let index = Index::new(&learn(PROFILE, LOG));
    // The step at 1 has twice the votes of that at 2, and steering right has no say.
    let (steer, power) = answer(&index, 1, "steer_left");
    assert!((steer.unwrap() + 2.5 / 3.0).abs() < 1e-8 && power.is_none(), "{steer:?}");
    assert_eq!(answer(&index, 7, "fire+steer_right"), (Some(0.25), Some(80.0)));
    assert_eq!(answer(&index, 9, "fire"), (None, Some(20.5)));
}

#[test]
fn other_levels_give_the_drawn_steps_numbers_and_no_answer_gives_none() {
    let index = Index::new(&learn(&PROFILE.replace("nearest = 3\n    costs.x = 10", "abstraction = 0"), LOG));
    assert_eq!(answer(&index, 2, "steer_left"), (Some(-0.5), None));
    let rows = rows("x,fire,stick,power\n7,,,\n5,,,");
    let mut agent = Agent::new(&index, rows[0].columns(), 1).unwrap();
    let mut powers = vec![agent.parameter("power")];
    for row in &rows {
        agent.decide(&index, row).unwrap();
        powers.push(agent.parameter("power"));
    }
    assert_eq!(powers, [None, Some(80.0), None]);
}

#[test]
fn numbers_stay_with_their_steps_through_edits_undo_and_merging() {
    let knowledge = learn(PROFILE, LOG);
    let removed = edited(&knowledge, "remove = 'row = 0,3'");
    let left = "steer_left stick=-0.5, steer_right stick=0.5, fire power=20.5";
    assert_eq!((told(&removed).as_str(), told(&reloaded(&removed)).as_str()), (left, left));
    assert_eq!(told(&Undo::between(&knowledge, &removed).revert(&removed)), TOLD);
    assert_eq!(told(&reloaded(&edited(&removed, "generalize.drop = ['x']"))), left);

    let other = try_learn(PROFILE, "x,fire,stick,power\n3,1,0,5", Some("ann")).unwrap().knowledge;
    let merged = Knowledge::merge(&[knowledge, reloaded(&removed), other], None).unwrap().knowledge;
    assert_eq!(told(&reloaded(&merged)), format!("fire+steer_straight stick=0 power=5, {left}"));
}

#[test]
fn knowledge_with_other_axes_merges_if_it_has_kept_their_columns() {
    let parts = [learn(PROFILE, LOG), learn(&PROFILE.replace("0.25]", "0.5]"), LOG)];
    assert_eq!(Knowledge::merge(&parts, Some(0)).unwrap().knowledge, parts[0]);
    let parts = [learn(PROFILE, LOG), learn(&PROFILE.replace("['power']", "[]"), LOG)];
    let error = Knowledge::merge(&parts, Some(0)).unwrap_err().to_string();
    assert!(error.contains("input 2") && error.contains("has not kept `power`"), "{error}");
}

#[test]
fn a_mirror_turns_axes_and_parameters() {
    let mirror = "[recording]\nmirror = { negate = 'stick', about.power = 50 }";
    let images = "steer_right stick=1, steer_right stick=0.5, steer_left stick=-0.5, \
                  fire+steer_straight stick=-0.25 power=20, fire power=79.5";
    assert_eq!(told(&learn(&PROFILE.replace("[recording]", mirror), LOG)), format!("{TOLD}, {images}"));
}

#[test]
fn numbers_are_learned_live_and_outlast_a_live_edit() {
    let (profile, rows) = (Profile::parse(PROFILE).unwrap(), rows(LOG));
    let mut live =
        Live::new(&Knowledge::empty(&profile), rows[0].columns(), LiveSettings::default()).unwrap();
    for row in &rows {
        live.observe(row).unwrap();
    }
    live.end_take();
    assert_eq!(told(&live.knowledge()), TOLD);
    live.edit(&Edit::Remove("row = 0".to_owned())).unwrap();
    assert_eq!(answer(live.index(), 1, "steer_left"), (Some(-0.5), None));
}

const SWERVE: &str = "name = 'swerve'
    add = [
        { action = 'steer_left', situation = { x = 3 } },
        { action = 'steer_straight+fire', parameters = { power = 7 } },
        { action = 'fire', parameters = { steer = 0.9 } },
        { parameters = { STICK = -0.3 } },
        { action = 'fire' },
    ]";

#[test]
fn an_authored_step_gives_an_axis_by_its_bin_or_by_its_value() {
    let empty = Knowledge::empty(&Profile::parse(PROFILE).unwrap());
    let knowledge = reloaded(&edited(&edited(&empty, SWERVE), SWERVE));
    let expected = "steer_left stick=-0.5, fire+steer_straight stick=0 power=7, fire+steer_right stick=0.9, \
                    steer_left stick=-0.3, fire";
    assert_eq!(told(&knowledge), expected);
    assert_eq!(answer(&Index::new(&knowledge), 3, "fire+steer_straight"), (Some(0.0), Some(7.0)));
    assert_eq!(edited(&knowledge, &SWERVE.replace("0.9", "0.8")).len(), 10);

    let edits = Edit::parse_all(&format!("[[edit]]\n{SWERVE}")).unwrap();
    assert_eq!(Edit::parse_all(&Edit::to_toml(&edits)).unwrap(), edits);
    for (right, wrong, expected) in [
        ("power", "pwoer", "step 2: there is no axis or parameter `pwoer`; did you mean `power`?"),
        (
            "power = 7",
            "steer = 1",
            "step 2: the action has `steer_straight`, but a `steer` of 1 is `steer_right`",
        ),
        ("steer = 0.9", "steer = 0.9, stick = 0.9", "step 3: `stick` must be given once, as a finite number"),
        ("STICK = -0.3", "power = 1", "step 4: the action is empty"),
    ] {
        let edit = Edit::parse_all(&format!("[[edit]]\n{}", SWERVE.replace(right, wrong))).unwrap().remove(0);
        assert_eq!(empty.apply(&edit).unwrap_err().to_string(), expected);
    }
}

#[test]
fn one_recording_with_other_mirrors_counts_once() {
    let mirrored =
        |centre: u32| PROFILE.replace("[recording]", &format!("[recording]\nmirror.about.power = {centre}"));
    let parts = [learn(&mirrored(0), LOG), learn(&mirrored(50), LOG)];
    assert_eq!(
        crate::tests::facts(&Knowledge::merge(&parts, Some(1)).unwrap().knowledge),
        crate::tests::facts(&parts[1])
    );
}

#[test]
fn exports_give_each_action_nodes_mean_numbers() {
    let graph = Graph::grouped(
        &edited(&learn(PROFILE, LOG), "reweight = 'row = 0'\nby = 3"),
        &ac_core::Grouping::new(&[]),
        None,
    );
    let (part, mut json, mut csv) = (crate::tests::graphs::whole(&graph), Vec::new(), Vec::new());
    Format::Json.write(&graph, &part, &mut json).unwrap();
    Format::Csv.write(&graph, &part, &mut csv).unwrap();
    let [json, csv] = [json, csv].map(|bytes| String::from_utf8(bytes).unwrap());
    let left = json.lines().find(|line| line.contains(r#""action":"steer_left""#)).unwrap();
    assert!(left.contains(r#""parameters":{"stick":-0.875,"power":null}"#), "{left}");
    assert!(csv.lines().next().unwrap().ends_with(",parameter.stick,parameter.power"));
    assert!(csv.lines().any(|line| line.contains(",steer_left,") && line.ends_with(",-0.875,")), "{csv}");
}

#[test]
fn faulty_axes_and_numbers_are_named() {
    for (right, wrong, expected) in [
        (
            "cuts = [-0.25, 0.25]\n    labels = ['left', 'straight', 'right']",
            "",
            "the axis `steer` needs `cuts`",
        ),
        ("'straight'", "'a+b'", "neither that nor its labels can hold a `+`"),
        ("['power']", "['STICK']", "line 4: a column is given twice among the parameters and axes"),
    ] {
        let error = Profile::parse(&PROFILE.replace(right, wrong)).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
    let error = try_learn(PROFILE, "x,fire,stick,power\n1,0,hard left,", None).unwrap_err().to_string();
    assert!(error.contains("column `stick`: `hard left` is not a number"), "{error}");
}
