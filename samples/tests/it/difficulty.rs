use ac_core::{Knowledge, Profile, ScriptBuilder, compare::Style};
use ac_samples::boxing::{self, Boxer, Pairing};

/// Reaction times and rates of mistakes, hardest first.
const SETTINGS: [(u32, f64); 5] = [(0, 0.0), (4, 0.1), (6, 0.2), (8, 0.35), (10, 0.5)];
const SEEDS: [u64; 3] = [600, 700, 800];
const MATCHES: usize = 40;

/// One setting's results over all the seeds.
#[derive(Clone, Copy, Debug, Default)]
struct Results {
    wins: usize,
    margin: i32,
    /// To the `weak`, the `average` and the `best` trainer.
    similarity: [f64; 3],
}

fn agent(knowledge: &Knowledge, (reaction, mistakes): (u32, f64)) -> Boxer {
    let text = format!("{}\n[play]\nreaction = {reaction}\nmistakes = {mistakes}", knowledge.profile().text);
    Boxer::agent(&knowledge.with_profile(Profile::parse(&text).unwrap()).unwrap())
}

fn style(boxer: Boxer, seed: u64) -> Style {
    let mut script = ScriptBuilder::new(&boxing::profile(), &boxing::columns()).unwrap();
    Pairing::new(boxer, seed).stream(10.0, |row| script.push(row)).unwrap();
    Style::of(&script.finish())
}

#[test]
fn five_settings_fall_from_winning_to_losing_and_keep_the_trainers_style() {
    let mut all = [Results::default(); SETTINGS.len()];
    for seed in SEEDS {
        let knowledge = Pairing::new(Boxer::Best, seed + 1).learn(15.0, &boxing::profile()).unwrap();
        let trainers = Boxer::TRAINERS.map(|trainer| style(trainer, seed + 2));
        for (setting, results) in SETTINGS.into_iter().zip(&mut all) {
            let boxer = agent(&knowledge, setting);
            let tally = Pairing::new(boxer.clone(), seed + 3).matches(MATCHES as u32).unwrap();
            results.wins += tally.wins;
            for bout in &tally.bouts {
                results.margin += bout.totals[0].damage - bout.totals[1].damage;
            }
            let own = style(boxer, seed + 4);
            for (mean, trainer) in results.similarity.iter_mut().zip(&trainers) {
                *mean += own.similarity(trainer) / SEEDS.len() as f64;
            }
        }
    }
    let matches = MATCHES * SEEDS.len();
    for ((reaction, mistakes), Results { wins, margin, similarity }) in SETTINGS.into_iter().zip(all) {
        let ([weak, average, best], margin) = (similarity, margin / matches as i32);
        println!("| {reaction} | {mistakes} | {wins} | {margin} | {best:.2} | {average:.2} | {weak:.2} |");
        assert!(best > average.max(weak), "{all:?}");
    }
    assert!(all.is_sorted_by(|harder, easier| harder.margin > easier.margin), "{all:?}");
    assert!(all[0].wins * 10 >= matches * 9 && all[4].wins * 10 <= matches, "{all:?}");
}
