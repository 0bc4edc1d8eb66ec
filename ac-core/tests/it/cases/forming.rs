use ac_core::{Columns, Profile, Reward, Row, ScriptBuilder};

use super::{learn, story, try_learn};

fn profile(recording: &str) -> String {
    format!("[recording]\naction = 'a'\n{recording}\n[[attribute]]\nname = 'x'")
}

#[test]
fn recording_options_shape_the_steps() {
    let table = "t,x,a\n0,1,go\n1,2,go\n2,3,go\n3,4,stop\n9,5,go";
    for (options, expected) in [
        ("", "1:go×3 4:stop×1 5:go×1"),
        ("rows = 'decisions'\nduration = 'x'", "1:go×1 2:go×2 3:go×3 4:stop×4 5:go×5"),
        ("longest = 2", "1:go×2 3:go×1 4:stop×1 5:go×1"),
        ("skip = 'x = 2'", "1:go×1 3:go×1 4:stop×1 5:go×1"),
        ("skip = ['x = 1', 'x >= 4 and a = go']", "2:go×2 4:stop×1"),
        ("time = 't'\ngap = 5", "1:go×3 4:stop×1 | 5:go×1"),
        ("state_after_action = true", "1:go×2 3:stop×1 4:go×1"),
        ("delay = 2", "1:go×3 2:stop×1 3:go×1"),
        ("swap = [['x', 't']]", "0:go×3 3:stop×1 9:go×1"),
        (
            "mirror = { about = { x = 3 }, values = [['go', 'stop']] }",
            "1:go×3 4:stop×1 5:go×1 | 5:stop×3 2:go×1 1:stop×1",
        ),
        ("swap = [['x', 't']]\nmirror.negate = 'x'", "0:go×3 3:stop×1 9:go×1 | 0:go×3 -3:stop×1 -9:go×1"),
    ] {
        assert_eq!(story(&learn(&profile(options), table)), expected, "{options}");
    }
}

#[test]
fn buttons_are_joined_and_mirrored() {
    let profile = "recording = { buttons = ['left', 'right', 'A'], mirror.values = [['left', 'right']] }";
    let knowledge = learn(profile, "LEFT,right,a\n0,False,\nTrue,0,1\n1,0.0,x");
    assert_eq!(story(&knowledge), ":idle×1 :left+A×2 | :idle×1 :right+A×2");
}

#[test]
fn interleaved_players_each_have_their_own_steps() {
    let table = "who,x,a\n1,1,go\n2,2,stop\n1,3,go\n2,4,go";
    let both = learn(&profile("player = 'who'"), table);
    assert_eq!(story(&both), "1:go×2 | 2:stop×1 4:go×1");
    assert_eq!(both.trainers().into_keys().collect::<Vec<_>>(), ["1", "2"]);
    let one = try_learn(&profile("player = 'who'\nplayers = [2]"), table, None).unwrap();
    assert_eq!((story(&one.knowledge).as_str(), one.account.used), ("2:stop×1 4:go×1", 2));
    assert_eq!(one.account.skipped["not one of `players`"], 2);
}

#[test]
fn history_has_its_sources_bins_and_ends_with_the_take() {
    let profile = "recording = { action = 'a', take = 'round' }
        attribute = [
            { name = 'x', cuts = [5], labels = ['low', 'high'], hidden = true },
            { name = 'was', previous = 'x' },
            { name = 'did', previous = 'action', back = 2 },
            { name = 'held', previous = 'duration', cuts = [2] },
        ]";
    let knowledge = learn(profile, "round,x,a\n1,5,go\n1,0,go\n1,4,stop\n1,,go\n1,1,stop\n2,9,go");
    let expected = "missing/missing/missing:go×2 high/missing/>=2:stop×1 low/go/<2:go×1 missing/stop/<2:stop×1 \
                    | missing/missing/missing:go×1";
    assert_eq!(story(&knowledge), expected);
}

#[test]
fn a_recording_is_known_by_its_values_and_not_their_spelling() {
    let hash = |table| try_learn(&profile(""), table, None).unwrap().hash;
    let plain = hash("x,a,note\n3,go,true");
    assert_eq!(plain, hash("NOTE,A,x,\nTRUE, go ,3.0,"));
    assert_ne!(plain, hash("x,a,note\n3,go,false"));
}

#[test]
fn ids_that_a_float_would_change_stay_text() {
    let knowledge =
        learn(&profile("rows = 'decisions'"), "x,a\n007,go\n7.0,go\n12345678901234567891,go\nNaN,go");
    assert_eq!(knowledge.values(0), ["007", "12345678901234567891", "7"]);
}

#[test]
fn faults_name_the_column_and_the_cause() {
    let binned = profile("") + "\ncuts = [1]";
    for (profile, table, expected) in [
        (&binned, "x,a\n1,go\nfar,go", "column `x`: `far` is not a number, which attribute `x` needs"),
        (&binned, "xx,a", "there is no column `x`; did you mean `xx`?"),
        (&binned, "p,q", "needs the columns `a` and `x`"),
        (&binned, "x,a,x", "columns 1 and 3 are both called `x`"),
        (
            &profile("rows = 'decisions'\nduration = 'x'"),
            "x,a\n-1,go",
            "`-1` is not a whole number of frames",
        ),
    ] {
        let error = try_learn(profile, table, None).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn numbers_padded_with_zeros_compare_as_numbers() {
    let knowledge = learn(&profile("skip = 't < 10'"), "t,x,a\n0008,1,go\n0009,2,stop\n0010,3,go");
    assert_eq!(story(&knowledge), "3:go×1");
}

#[test]
fn a_reward_reads_the_columns_of_the_player_who_is_learned() {
    let profile = Profile::parse(&profile("swap = [['my_hits', 'his_hits']]")).unwrap();
    let mut row = Row::new(&Columns::new(["x", "a", "my_hits", "his_hits"]));
    ["1", "go", "5", "2"].iter().enumerate().for_each(|(column, text)| row.set_text(column, text));
    let mut script = ScriptBuilder::new(&profile, row.columns()).unwrap();
    let when = Reward::When { condition: "my_hits = 2".to_owned(), amount: 10.0 };
    script.reward(&[Reward::Column("my_hits".to_owned()), when]).unwrap();
    script.push(&row).unwrap();
    assert_eq!(script.finish().moments[0].reward, 12.0);
}
