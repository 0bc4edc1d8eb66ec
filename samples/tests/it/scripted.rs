use ac_samples::boxing::{
    self, Boxer, Pairing,
    game::{Action, Verdict},
};

#[test]
fn no_single_repeated_action_beats_builtin() {
    for &action in Action::ALL {
        let tally = Pairing::new(Boxer::Repeating(action), 1).matches(3).unwrap();
        assert_eq!(tally.wins, 0, "{action:?}");
    }
}

#[test]
fn the_trainers_rank_by_wins_and_then_by_time_survived() {
    let skill = [Boxer::Null, Boxer::Weak, Boxer::Average, Boxer::Best].map(|boxer| {
        let tally = Pairing::new(boxer, 1).matches(20).unwrap();
        (tally.wins, tally.times(Verdict::Loss).map(|times| times.median))
    });
    assert!(skill.is_sorted_by(|lesser, better| lesser < better), "{skill:?}");
}

#[test]
fn two_boxers_who_do_nothing_draw() {
    let tally = Pairing::new(Boxer::Null, 1).against(Boxer::Null).matches(1).unwrap();
    assert_eq!((tally.draws, tally.bouts[0].seconds()), (1, 600.0));
}

#[test]
fn each_boxer_has_sixty_raw_values() {
    for prefix in ["self_", "opp_"] {
        assert!(boxing::columns().names().filter(|name| name.starts_with(prefix)).count() >= 60);
    }
}

#[test]
fn a_row_holds_the_state_before_its_action() {
    let columns = boxing::columns();
    let [action, doing, thrown] =
        ["action", "self_doing", "self_thrown"].map(|name| columns.require(name).unwrap());
    let mut rows = Vec::new();
    let pairing = Pairing::new(Boxer::Repeating(Action::LeftJabHead), 1);
    let keep = |row: &ac_core::Row| {
        rows.push([action, doing, thrown].map(|column| row.name(column).into_owned()));
        Ok(())
    };
    pairing.stream(2.0 / 3600.0, keep).unwrap();
    assert_eq!(rows, [["left_jab_head", "idle", "0"], ["left_jab_head", "left_jab_head", "1"]]);
}

#[test]
fn minutes_out_of_range_are_refused() {
    for minutes in [0.0, -1.0, f64::NAN, f64::INFINITY, 1e9] {
        let error = Pairing::new(Boxer::Null, 1).stream(minutes, |_| Ok(())).unwrap_err();
        assert!(error.cause.contains("minutes"), "{error}");
    }
}
