//! The `[stage]` table.

use ac_core::{
    Columns, Profile, Row,
    stage::{Outline, Pose, Stage},
};

const HEAD: &str = "[recording]\naction = \"move\"\n[[attribute]]\nname = \"x\"\n";

fn stage(text: &str) -> ac_core::Result<Option<Stage>> {
    Stage::of(&Profile::parse(&format!("{HEAD}{text}")).unwrap())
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
    let columns = Columns::new(["move", "x", "health", "gone"]);
    let mut row = Row::new(&columns);
    for (column, value) in ["jab", "2.504", "50"].into_iter().enumerate() {
        row.set_text(column, value);
    }
    let scene = stage(text).unwrap().unwrap().bind(&columns).unwrap().scene(&row);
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
        assert_eq!(stage(text).unwrap_err().to_string(), expected);
    }
}

#[test]
fn a_column_that_the_recording_lacks_is_named_with_its_line() {
    let stage = stage("[[stage.figure]]\nx = \"self_x\"").unwrap().unwrap();
    let error = stage.bind(&Columns::new(["selfx"])).unwrap_err().to_string();
    assert_eq!(error, "[stage], line 6 of the profile: there is no column `self_x`; did you mean `selfx`?");
}

#[test]
fn every_sample_profile_has_a_stage() {
    for name in ["boxing", "melee", "badminton"] {
        let path = format!("{}/../samples/profiles/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        assert!(!Stage::of(&Profile::load(path).unwrap()).unwrap().unwrap().is_empty());
    }
    assert!(stage("").unwrap().is_none());
}
