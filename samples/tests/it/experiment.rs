use ac_samples::boxing::experiment::{self, Minute, Settings};

#[test]
#[ignore = "needs half a minute"]
fn agents_keep_their_trainers_styles_and_adapt() {
    let report = experiment::run(Settings { seed: 1, minutes: 15.0, matches: 60 }).unwrap();
    for pupil in &report.pupils {
        let nearest = pupil.similarity.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        assert_eq!(nearest.0, pupil.name);
    }
    assert!(report.pupils[2].agent.wins >= 42);
    let follows_after =
        |minutes: &[Minute]| minutes.iter().take_while(|minute| minute.new <= minute.old).count();
    assert!(follows_after(&report.forgetting.forgets) < follows_after(&report.forgetting.keeps));
    assert!(report.reward.agent.wins > report.pupils[1].agent.wins, "{report}");
    assert_eq!(report.comparison().names.len(), 15);
}
