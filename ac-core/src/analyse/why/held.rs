//! Held controls in words: steady choice at one frame, and a whole held action in one sentence.

use std::{collections::BTreeMap, ops::Range};

use super::{Explanation, action_in_words, odds_text, percent};
use crate::base::symbol::Symbol;
use crate::base::words;
use crate::play::replay::Replay;

/// A word on steady choice, where it gave an agent another action than the likeliest. A person's recording has none.
pub(super) fn steady_remark(replay: &Replay, moment: usize) -> Option<String> {
    let (moments, decision) = (&replay.script.moments, &replay.decisions[moment]);
    moments[moment].request.as_ref()?;
    let (chosen, likeliest) = (decision.drawn.as_deref()?, decision.likeliest()?);
    let profile = replay.index.knowledge().profile();
    let is_held = profile.recording.is_held(Symbol::of_label(chosen));
    if !is_held || decision.odds_of(chosen) >= decision.odds_of(likeliest) {
        return None;
    }
    // A take's first choice is a plain draw.
    let before = moments[..moment].last().filter(|before| before.take == moments[moment].take)?;
    let likeliest =
        format!("{} ({})", action_in_words(profile, likeliest), percent(decision.odds_of(likeliest)));
    let name = action_in_words(profile, chosen);
    if before.action.as_deref() == Some(chosen) {
        Some(format!("Steady choice keeps holding {name}: {likeliest} is not yet due."))
    } else {
        Some(format!("Steady choice gives {name} its turn, though {likeliest} is likelier."))
    }
}

impl Explanation {
    /// One sentence for several moments, such as those of a [held action](crate::compare::held_actions): the mean
    /// odds, the levels that answered, and how often what was done was the likeliest action.
    ///
    /// # Panics
    /// If the replay has no such moments.
    pub fn sentence_over(replay: &Replay, moments: Range<usize>) -> String {
        let mut sums = BTreeMap::<&str, f64>::new();
        let mut levels = Vec::new();
        let (mut answered, mut agreed) = (0, 0);
        for moment in moments.clone() {
            let decision = &replay.decisions[moment];
            let Some(level) = decision.level else { continue };
            levels.push(level);
            answered += 1;
            agreed += usize::from(decision.likeliest() == replay.script.moments[moment].action.as_deref());
            for (action, odds) in &decision.odds {
                *sums.entry(action).or_default() += odds;
            }
        }
        if answered == 0 {
            return "No answer.".to_owned();
        }
        levels.sort_unstable();
        levels.dedup();
        let mean: Vec<_> =
            sums.into_iter().map(|(action, sum)| (action.to_owned(), sum / answered as f64)).collect();
        let mut sentence = format!(
            "{} on average, from {} {}; it agrees in {} of {}.",
            odds_text(&mean, |action| action_in_words(replay.index.knowledge().profile(), action)),
            if levels.len() == 1 { "level" } else { "levels" },
            words::list(levels.iter().map(ToString::to_string)),
            words::thousands(agreed),
            words::count(moments.len(), "frame"),
        );
        if answered < moments.len() {
            sentence += &format!(" No answer in {}.", words::thousands(moments.len() - answered));
        }
        sentence
    }
}
