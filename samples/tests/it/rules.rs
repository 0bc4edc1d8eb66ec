use ac_samples::boxing::game::{
    Action::{self, *},
    BODY_RADIUS, Bout, Event, FULL, Landing, RING_REACH, Side, Verdict,
};

/// Plays `frames` frames and returns all that happened in them.
fn play(bout: &mut Bout, blue: Action, red: Action, frames: i32) -> Vec<Event> {
    let frame = |_| {
        bout.advance([blue, red]);
        bout.events.to_vec()
    };
    (0..frames).flat_map(frame).collect()
}

fn at_distance(millimetres: i32) -> Bout {
    let mut bout = Bout::new(1);
    while bout.distance > millimetres {
        bout.advance([Forward, Forward]);
    }
    bout
}

/// Blue throws `punch`, and red begins `defence` five frames before it arrives.
fn exchange(bout: &mut Bout, punch: Action, defence: Action) -> Landing {
    bout.advance([punch, Idle]);
    while let Some((_, left)) = bout.fighter(Side::Blue).threat() {
        bout.advance([Idle, if left <= 5 { defence } else { Idle }]);
    }
    match &bout.events[..] {
        [Event::Punch { by: Side::Blue, landing, .. }, ..] => *landing,
        other => panic!("no punch arrived: {other:?}"),
    }
}

#[test]
fn there_are_about_fifty_actions_of_at_most_sixty_frames() {
    assert_eq!(Action::ALL.len(), 51);
    for &action in Action::ALL {
        assert_eq!(Action::named(action.name()), Some(action));
        assert!((1..=60).contains(&action.frames().unwrap_or(1)), "{action:?}");
    }
}

#[test]
fn each_defence_stops_some_punches_and_not_others() {
    let table = [
        (LeftHookHead, Idle, Landing::Hit),
        (LeftHookHead, BlockHigh, Landing::Blocked),
        (LeftHookHead, BlockLow, Landing::Hit),
        (LeftHookBody, BlockLow, Landing::Blocked),
        (LeftHookHead, ParryHigh, Landing::Parried),
        (LeftHookHead, Duck, Landing::Dodged),
        (LeftUppercutHead, Duck, Landing::Hit),
        (LeftJabHead, LeanLeft, Landing::Dodged),
        (LeftHookHead, LeanLeft, Landing::Hit),
        (RightHaymakerHead, LeanBack, Landing::Dodged),
        (LeftJabBody, LeanBack, Landing::Hit),
        (LeftJabBody, SidestepLeft, Landing::Dodged),
    ];
    for (punch, defence, landing) in table {
        assert_eq!(exchange(&mut at_distance(850), punch, defence), landing, "{punch:?} at {defence:?}");
    }
}

#[test]
fn a_jab_reaches_further_than_an_uppercut() {
    assert_eq!(exchange(&mut at_distance(1130), LeftJabHead, Idle), Landing::Hit);
    assert_eq!(exchange(&mut at_distance(1130), LeftUppercutHead, Idle), Landing::Missed);
}

#[test]
fn a_counter_is_legal_only_just_after_a_defence() {
    let mut bout = at_distance(850);
    assert_eq!(bout.allowed(Side::Red, LeftCounterHead), Idle);
    exchange(&mut bout, RightHaymakerHead, BlockHigh);
    assert_eq!(bout.allowed(Side::Red, LeftCounterHead), LeftCounterHead);
    play(&mut bout, Idle, Idle, 30);
    assert_eq!(bout.allowed(Side::Red, LeftCounterHead), Idle);
}

#[test]
fn backing_into_the_ropes_is_a_stumble() {
    let mut bout = Bout::new(1);
    assert_eq!(play(&mut bout, Back, Idle, 120), [Event::Ropes(Side::Blue)]);
    assert!(bout.fighter(Side::Blue).on_ropes());
}

#[test]
fn walking_into_the_opponent_is_a_clinch_that_a_push_ends() {
    let mut bout = at_distance(700);
    assert_eq!(play(&mut bout, Forward, Idle, 20), [Event::Clinch(Side::Blue)]);
    assert!(!bout.is_legal(Side::Red, LeftJabHead));
    play(&mut bout, Idle, Push, 14);
    assert!(bout.clinch_left == 0 && bout.distance > 900);
}

#[test]
fn punches_tire_the_puncher_and_stagger_and_then_fell_the_target() {
    let mut bout = at_distance(850);
    let (mut events, mut least_energy) = (Vec::new(), FULL);
    while bout.result().is_none() {
        let action = if bout.distance > 900 { Forward } else { RightHaymakerHead };
        events.extend(play(&mut bout, action, Idle, 1));
        least_energy = least_energy.min(bout.fighter(Side::Blue).energy);
    }
    assert!(events.contains(&Event::Stagger(Side::Red)) && least_energy < FULL / 10);
    let result = bout.result().unwrap();
    assert_eq!((result.verdict, result.totals[0].damage), (Verdict::Win, FULL));
}

#[test]
fn whatever_they_do_the_boxers_stay_in_the_ring_and_apart() {
    for seed in 0..20 {
        let (mut bout, mut noise) = (Bout::new(seed), seed as usize);
        while bout.result().is_none() {
            noise = noise.wrapping_mul(1_103_515_245).wrapping_add(12_345) % (1 << 31);
            let pick = |shift: usize| Action::ALL[(noise >> shift) % Action::ALL.len()];
            play(&mut bout, pick(8), pick(16), 25);
            assert!(bout.distance >= 2 * BODY_RADIUS, "seed {seed}: {}", bout.distance);
            for place in Side::BOTH.map(|side| bout.fighter(side).place) {
                assert!(place.x.abs().max(place.y.abs()) <= RING_REACH - BODY_RADIUS);
            }
        }
    }
}
