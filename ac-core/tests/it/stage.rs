//! The `[stage]` table.

use ac_core::{
    Profile,
    import::{Log, Table},
    stage::{Outline, Pose, Scene, Stage, StageChange, StageList, StageSettings},
};

const HEAD: &str = "[recording]\naction = \"move\"\n[[attribute]]\nname = \"x\"\n";

fn profile(text: &str) -> Profile {
    Profile::parse(&format!("{HEAD}{text}")).unwrap()
}

/// The first row of `log`, on the stage in `text`.
fn scene(text: &str, log: &str) -> ac_core::Result<Option<Scene>> {
    let profile = profile(text);
    let table =
        Table::read(&Log::memory("log.csv", log.as_bytes().to_vec()), &profile.recording.form).unwrap();
    Ok(Stage::new(&profile, &table)?.map(|stage| stage.scene(&table, 0, false)))
}

#[test]
fn a_row_becomes_a_scene() {
    let text = r##"[stage]
        shape = [{ circle = ["x + 1", 0, 2], colour = "#01020304" }, { box = [0, 0, 1, 1], when = "move = rest" }]
        bar = [{ name = "Health", value = "health", max = 200 }]
        label = [{ text = "{move} at {X}, {gone}" }]
        [[stage.figure]]
        x = "x"
        facing = "0 - x"
        poses = { guard = "move = block", strike = ["move = kick", "move = jab and x > 1"] }
        [[stage.figure]]
        x = "gone"
    "##;
    let scene = scene(text, "move,x,health,gone\njab,2.504,50,\n").unwrap().unwrap();
    let [shape] = &scene.shapes[..] else { panic!("{scene:?}") };
    assert_eq!((&shape.outline, shape.colour), (&Outline::Circle([3.504, 0.0], 2.0), [1, 2, 3, 4]));
    let [figure] = &scene.figures[..] else { panic!("{scene:?}") };
    assert_eq!(
        (figure.at, figure.facing, figure.pose),
        ([2.504, 0.0], Some([-1.0, 0.0]), Some(Pose::Strike))
    );
    assert_eq!(scene.bars[0].share, 0.25);
    assert_eq!(scene.labels[0].text, "jab at 2.5, –");
}

#[test]
fn errors_give_the_line_and_the_cause() {
    for (text, expected) in [
        ("[stage]\nrat = 3", "line 6: unknown key `rat`; did you mean `rate`?"),
        ("[stage]\nx = [1, 1]", "line 6: `x` must be two different numbers, such as [0, 100]"),
        ("[[stage.figure]]\ny = 1", "line 5: `x` is missing"),
        (
            "[[stage.figure]]\nx = 1\ncolour = \"blu\"",
            "line 7: `colour` cannot be `blu`; did you mean `blue`?",
        ),
        (
            "[[stage.figure]]\nx = 1\nfacing = 1\nangle = 2",
            "line 8: give either `facing` or `angle`, not both",
        ),
        (
            "[[stage.shape]]\ncircle = [1, 2]",
            "line 6: `circle` must be a centre and a radius: [x, y, radius]",
        ),
        ("[[stage.label]]\ntext = \"{x\"", "line 6: a `{` in `text` has no `}`"),
    ] {
        assert_eq!(scene(text, "move,x\njab,1\n").unwrap_err().to_string(), expected);
    }
}

#[test]
fn a_column_that_the_recording_lacks_is_named_with_its_line() {
    let error = scene("[[stage.figure]]\nx = \"self_x\"", "move,selfx\njab,1\n").unwrap_err().to_string();
    assert_eq!(error, "[stage], line 6 of the profile: there is no column `self_x`; did you mean `selfx`?");
}

#[test]
fn a_profile_need_not_have_a_stage() {
    assert!(scene("", "move,x\njab,1\n").unwrap().is_none());
}

#[test]
fn a_form_changes_a_stage_however_it_is_spelled() {
    let fields =
        |pairs: &[(&str, &str)]| pairs.iter().map(|&(key, text)| (key.into(), text.into())).collect();
    let changes = [
        StageChange::Add(StageList::Figure, fields(&[("name", "7"), ("x", "x"), ("angle", "x")])),
        StageChange::Add(StageList::Bar, fields(&[("value", "x"), ("max", "10")])),
        StageChange::Switch("flip_y".into(), true),
    ];
    for text in [
        HEAD.to_owned(),
        format!(
            "{HEAD}[[stage.figure]]\nx = 1 # Mine.\n[stage.figure.poses]\nguard = 'x = 1'\n[tags]\na = ['b']"
        ),
        format!("{HEAD}[stage]\nfigure = [{{ x = 1 }}] # Mine.\n"),
        format!("stage = {{ figure = {{ x = 1 }} }}\n{HEAD}"),
    ] {
        let mut profile = Profile::parse(&text).unwrap();
        let before = StageSettings::of(&profile).figures;
        for change in &changes {
            profile = change.apply(&profile).unwrap();
        }
        let last = before.len();
        let turn = StageChange::Set(StageList::Figure, last, fields(&[("facing", "x - 1"), ("trail", "5")]));
        profile = turn.apply(&profile).unwrap();
        let wanted = fields(&[("name", "7"), ("x", "x"), ("facing", "x - 1"), ("trail", "5")]);
        assert_eq!(StageSettings::of(&profile).figures[last], wanted);
        assert!(StageSettings::of(&profile).flip_y);
        assert_eq!(profile.text.contains("# Mine."), text.contains("# Mine."));
        let wrong = StageChange::Set(StageList::Bar, 0, fields(&[("max", "")])).apply(&profile);
        assert_eq!(wrong.unwrap_err().to_string(), "`max` is missing");
        profile = StageChange::Remove(StageList::Figure, last).apply(&profile).unwrap();
        assert_eq!(StageSettings::of(&profile).figures, before);
    }
}

#[test]
fn a_stages_text_shows_display_names_and_a_bare_stage_gets_axes() {
    let named = "names = { 3 = 'on the ledge' }\n[[stage.label]]\ntext = 'is {X}'";
    let settings = StageSettings::of(&profile(named));
    assert!(settings.axes && settings.area);
    assert_eq!(scene(named, "move,x\njab,3\n").unwrap().unwrap().labels[0].text, "is on the ledge");
    assert!(!StageSettings::of(&profile("[[stage.shape]]\nbox = [0, 0, 1, 1]")).axes);
}

#[test]
fn a_drafted_stage_has_facing_trails_bars_and_scores() {
    use ac_core::{Progress, draft};

    let mut log =
        "action,self_x,self_y,self_facing,self_health,self_score,opp_x,opp_y,opp_angle,opp_health\n"
            .to_owned();
    for row in 0..200 {
        let (time, action) = (f64::from(row) / 20.0, ["left", "right", "jump"][row as usize / 7 % 3]);
        let (x, y, facing) = (time.sin() * 50.0, time.cos() * 9.0, if row / 30 % 2 == 0 { 1 } else { -1 });
        let (health, score) = (55.5 + (time * 3.0).cos() * 40.0, row / 45 % 3);
        let (angle, hurt) = ((time * 2.0).sin() * 3.0, 40.0 + time.sin() * 25.0);
        log += &format!(
            "{action},{x},{y},{facing},{health},{score},{},{},{angle},{hurt}\n",
            y * 3.0,
            x * y / 20.0
        );
    }
    let logs = [Log::memory("log.csv", log.into_bytes())];
    let profile =
        crate::tests::drafted(&logs, &draft::Settings::default(), &Progress::default()).unwrap().profile;
    let (figures, bars) = (StageSettings::of(&profile).figures, StageSettings::of(&profile).bars);
    assert_eq!([&figures[0]["facing"], &figures[0]["trail"]], ["self_facing", "30"]);
    assert_eq!(figures[1]["angle"], "opp_angle * 57.2958");
    assert_eq!(
        Vec::from_iter(bars.iter().map(|bar| [&bar["value"], &bar["max"], &bar["side"]])),
        [["self_health", "96", "left"], ["opp_health", "96", "right"]]
    );
    assert!(profile.text.contains("score {self_score}"));
    let table = Table::read(&logs[0], &profile.recording.form).unwrap();
    assert!(Stage::new(&profile, &table).unwrap().unwrap().axes);
}
