use ac_core::{
    Near, Profile, Search,
    import::{Log, Table},
    stage::Stage,
};
use ac_samples::boxing::{
    self, Boxer, Pairing,
    game::{Action, Side},
};

/// Each level as the paper's table has it: the abstraction level, then `d` for dynamic and `c` for chain.
fn ladder(profile: &Profile) -> String {
    let level = |level: &ac_core::Confidence| match level.search {
        Search::Match { abstraction, chain, dynamic, .. } => {
            format!("{abstraction}{}{}", if dynamic { "d" } else { "" }, if chain { "c" } else { "" })
        }
        _ => "wait".into(),
    };
    profile.confidence.iter().map(level).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_profile_has_the_papers_shape() {
    let profile = boxing::profile();
    let sizes: Vec<_> = profile.abstractions.iter().map(|level| level.attributes.len()).collect();
    assert_eq!(sizes, [28, 22, 17, 15, 12, 9]);
    assert_eq!(ladder(&profile), "1c 1dc 2c 2dc 3c 3dc 0 1 1d 2 2d 3 3d 4c 4dc 4 4d 5c 5dc wait 5 5d");
    assert_eq!(profile.attributes[profile.attribute("distance").unwrap()].labels.len(), 7);
    let dynamic = profile.attributes.iter().filter(|attribute| !matches!(attribute.near, Near::None));
    let dynamic: Vec<_> = dynamic.map(|attribute| attribute.name.as_str()).collect();
    assert_eq!(dynamic, ["distance", "self_animation", "opp_animation"]);
    let filters: Vec<_> = profile.filters.iter().map(|filter| filter.name.as_str()).collect();
    assert_eq!(
        filters,
        ["stumble on ropes", "stumble on opponent", "defer non-punches", "repeating actions"]
    );
}

#[test]
fn the_variant_differs_only_in_its_confidence_levels() {
    let variant = Profile::parse(boxing::PROFILE_EXACT_CHAIN).unwrap();
    assert_eq!(ladder(&variant), "0c 1c 1dc 2c 2dc 3c 3dc 1 1d 2 2d 3 3d 4c 4dc 4 4d 5c 5dc wait 5 5d");
    let rest = |text: &'static str| {
        let at = |part: &str| text.find(part).unwrap();
        (&text[at("name = ")..at("[[confidence]]")], &text[at("[[filter]]")..])
    };
    assert_eq!(rest(boxing::PROFILE_EXACT_CHAIN), rest(boxing::PROFILE));
}

#[test]
fn the_tags_name_the_games_actions() {
    let profile = boxing::profile();
    assert!(profile.tags.values().flatten().all(|name| Action::named(name).is_some()));
    for action in Action::ALL {
        assert_eq!(profile.tags["punch"].iter().any(|name| name == action.name()), action.punch().is_some());
    }
}

#[test]
fn fifteen_minutes_are_about_four_thousand_steps_of_up_to_sixty_frames() {
    for trainer in Boxer::TRAINERS {
        let knowledge = Pairing::new(trainer, 1).learn(15.0, &boxing::profile()).unwrap();
        assert!((3300..4700).contains(&knowledge.len()), "{} steps", knowledge.len());
        assert!(knowledge.steps().all(|step| (1..=60).contains(&step.duration)));
        assert!(knowledge.takes() > 4);
        assert_eq!(knowledge.misspellings(), [""; 0]);
    }
}

#[test]
fn the_sample_holds_the_three_trainers() {
    let knowledge = boxing::sample_knowledge().unwrap();
    assert_eq!(knowledge.trainers().into_keys().collect::<Vec<_>>(), ["average", "best", "weak"]);
}

#[test]
fn the_stage_reads_the_games_columns() {
    let (profile, mut bytes) = (boxing::profile(), Vec::new());
    Pairing::new(Boxer::Weak, 1).record(0.01, &mut bytes).unwrap();
    let table = Table::read(&Log::memory("weak.csv", bytes), &profile.recording.form).unwrap();
    let stage = Stage::new(&profile, &table).unwrap().unwrap();
    for row in 0..table.rows {
        assert_eq!(stage.scene(&table, row, false).figures.len(), 2);
    }
}

#[test]
fn the_nearest_profile_commits_to_what_the_game_does_and_shares_the_tags_and_stage() {
    let profile = boxing::nearest_profile();
    for action in Action::ALL {
        let is_committed = profile.recording.committed.iter().any(|name| name == action.name());
        assert_eq!(is_committed, action.frames().is_some(), "{}", action.name());
    }
    assert_eq!(profile.tags, boxing::profile().tags);
    let stage = |text: &'static str| &text[text.find("[stage]").unwrap()..];
    assert_eq!(stage(boxing::PROFILE_NEAREST), stage(boxing::PROFILE));
}

#[test]
fn after_a_minute_the_nearest_profile_boxes_better_than_the_papers_and_walks_in_before_punching() {
    let mut margins = [0, 0];
    for seed in 1..=4 {
        for (margin, profile) in margins.iter_mut().zip([boxing::profile(), boxing::nearest_profile()]) {
            let knowledge = Pairing::new(Boxer::Average, seed).learn(1.0, &profile).unwrap();
            let [ours, theirs] =
                Pairing::new(Boxer::agent(&knowledge), seed).matches(1).unwrap().bouts[0].totals;
            *margin += ours.damage - theirs.damage;
        }
        // `average` itself lunges from afar, but `weak` never does.
        let knowledge = Pairing::new(Boxer::Weak, seed).learn(1.0, &boxing::nearest_profile()).unwrap();
        let mut fight = boxing::Fight::new(&Boxer::agent(&knowledge), &Boxer::Null, seed).unwrap();
        while fight.bout.fighter(Side::Blue).totals.thrown == 0 && fight.bout.clock < 1200 {
            fight.advance().unwrap();
        }
        assert!(fight.bout.clock < 1200 && fight.bout.distance < 1700, "seed {seed}");
    }
    assert!(margins[1] > margins[0], "{margins:?}");
}
