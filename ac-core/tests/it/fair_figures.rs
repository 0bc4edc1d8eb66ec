//! What `init` and `tune` fit to some recordings must not flatter the figures of those recordings.

use std::fmt::Write;

use ac_core::{
    Index, Profile, Progress, Score, Warning, WarningKind, draft,
    import::{self, Log},
    tune,
};

use crate::tests::dice::Dice;

const CELLS: usize = 60;

/// Random boards. In `by_rule` of the moves the first two cells settle the move, and the others are one of four at random.
fn game(seed: u64, moves: usize, by_rule: f64) -> Log {
    let mut dice = Dice::new(seed);
    let mut text = (0..CELLS).map(|cell| format!("cell_{cell},")).collect::<Vec<_>>().concat() + "move\n";
    for _ in 0..moves {
        let cells: Vec<i64> = (0..CELLS).map(|_| dice.roll(2)).collect();
        let action = if dice.share() < by_rule { 2 * cells[0] + cells[1] } else { dice.roll(4) };
        cells.iter().for_each(|cell| write!(text, "{cell},").unwrap());
        writeln!(text, "{}", ["A", "B", "C", "D"][action as usize]).unwrap();
    }
    Log::memory(format!("game{seed}.csv"), text.into_bytes())
}

/// The agreement on `asked` of an agent that has learned `logs`.
fn agreement(profile: &Profile, logs: &[Log], asked: &[Log]) -> f64 {
    let progress = Progress::default();
    let index = Index::new(&import::learn(logs, profile, None, &progress).unwrap().knowledge);
    let followed = ac_core::follow(&index, asked, false, "", &progress).unwrap();
    followed.0.iter().map(|(_, replay)| replay.score()).sum::<Score>().agreement()
}

fn says_nothing_predicts(warnings: &[Warning]) -> bool {
    warnings.iter().any(|warning| warning.kind == WarningKind::Unpredictable)
}

fn draft_and_tune(logs: &[Log]) -> (draft::Draft, tune::Tuned) {
    let draft = crate::tests::drafted(logs, &draft::Settings::default(), &Progress::default()).unwrap();
    let tuned = tune::tune(logs, &draft.profile, &tune::Settings::default(), &Progress::default()).unwrap();
    (draft, tuned)
}

#[test]
fn random_moves_score_as_chance_does_in_several_recordings_or_in_one() {
    for logs in [(1..=4).map(|seed| game(seed, 25, 0.0)).collect(), vec![game(5, 150, 0.0)]] {
        let (draft, tuned) = draft_and_tune(&logs);
        assert!(says_nothing_predicts(&draft.warnings) && says_nothing_predicts(&tuned.warnings));
        let [drafted, learned] = [&draft.profile, &tuned.profile].map(|it| agreement(it, &logs, &logs));
        assert!(drafted < 0.35 && learned < 0.35, "{drafted} and {learned}");
        assert_eq!(tuned.after.agreement(), learned);
    }
}

#[test]
fn a_rule_among_noise_is_found_and_scores_as_it_does_on_fresh_play() {
    let logs = Vec::from_iter((1..=4).map(|seed| game(seed, 50, 0.6)));
    let (draft, tuned) = draft_and_tune(&logs);
    assert!(!says_nothing_predicts(&draft.warnings) && !says_nothing_predicts(&tuned.warnings));
    // The rule itself agrees in 70%.
    let fresh = agreement(&tuned.profile, &logs, &[game(9, 1000, 0.6)]);
    let learned = agreement(&tuned.profile, &logs, &logs);
    assert!(fresh > 0.65 && (learned - fresh).abs() < 0.07, "{learned} and {fresh}");
}
