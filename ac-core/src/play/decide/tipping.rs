//! Saying what adaptation did to a decision, and which differences from the borrowed steps made it do so.

use super::chooser::Chooser;
use crate::base::words;
use crate::model::knowledge::Code;
use crate::model::network::MOST_OUTPUTS;
use crate::model::profile::{LevelNumber, Nearest};
use crate::play::index::{Expectations, Rung, Tables};

/// Odds that rise by less are not worth a line, and by less than the second number not more than an axis that moved.
const LEAST_GAIN: [f64; 2] = [0.01, 0.05];
/// A line names at most this many attributes, each with at least this share of the effect of the first.
const MOST_CAUSES: usize = 3;
const LEAST_EFFECT: f64 = 0.3;
/// The borrowed steps' usual value is found from this many steps of each piece.
const SAMPLE: usize = 32;

/// What adaptation changed most.
struct Effect {
    words: String,
    /// The network's output for it, and 1 or -1 for the way in which that changed.
    output: usize,
    sign: f64,
}

impl Chooser {
    /// A sentence on how the answer that `level` has just given was adapted. `None` if it hardly was.
    pub(super) fn tipping(&self, index: &Tables, level: LevelNumber) -> Option<String> {
        let (Rung::Nearest(plan), Some(expectations)) = (&index.rungs[level.index()], &index.expectations)
        else {
            return None;
        };
        let mut plain = self.clone();
        plain.search.give_votes(index, &Nearest { adapt: 0.0, ..plan.settings.clone() });
        let odds = self.tipped_action(&mut plain, index, expectations);
        let effect = match odds {
            Some((gain, effect)) if gain >= LEAST_GAIN[1] => effect,
            _ => self.moved_axis(index, expectations, level).or(odds.map(|(_, effect)| effect))?,
        };
        let causes = plain.causes(index, expectations, &effect);
        (!causes.is_empty()).then(|| format!("{}, because {}.", effect.words, words::list(causes)))
    }

    /// The action whose odds rose most, and by how much.
    fn tipped_action(
        &self,
        plain: &mut Self,
        index: &Tables,
        expectations: &Expectations,
    ) -> Option<(f64, Effect)> {
        let mut adapted = self.weights.clone();
        adapted.count(index, &self.search);
        plain.weights.count(index, &plain.search);
        let pairs = adapted.weights().zip(plain.weights.odds(index).into_iter().zip(adapted.odds(index)));
        let changes = pairs
            .map(|((action, _), ((name, before), (_, after)))| (after - before, action, name, before, after));
        let (gain, action, name, before, after) = changes.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let name = index.knowledge.profile().action_label(&name);
        let words = format!("Adapting raised {name} from {:.0}% to {:.0}%", 100.0 * before, 100.0 * after);
        let output = expectations.predictor.class_of(action).filter(|_| gain >= LEAST_GAIN[0])?;
        Some((gain, Effect { words, output, sign: 1.0 }))
    }

    /// The axis or parameter of the answer that moved furthest, for how much it usually varies.
    fn moved_axis(&self, index: &Tables, expectations: &Expectations, level: LevelNumber) -> Option<Effect> {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        self.read_borrowed_parameters(index, level, &mut before);
        self.clone().read_parameters(index, level, &mut after);
        let action = index.step(self.intent?.position).action_code;
        let moves = after.iter().zip(before).enumerate().filter_map(|(parameter, (after, before))| {
            let &(output, amount) = expectations.predictor.amount(action, parameter)?;
            ((after - before).abs() > amount.step).then_some((after - before, amount.step, parameter, output))
        });
        let (by, _, parameter, output) =
            moves.max_by(|a, b| (a.0 / a.1).abs().total_cmp(&(b.0 / b.1).abs()))?;
        let decimals = (1.0 - libm::log10(by.abs()).floor()).clamp(0.0, 9.0) as usize;
        let column = &index.knowledge.vocabulary.parameters[parameter];
        Some(Effect {
            words: format!("Adapting moved {column} by {by:+.decimals$}"),
            output,
            sign: by.signum(),
        })
    }

    /// The attributes whose usual value among the borrowed steps would most undo the effect.
    fn causes(&self, index: &Tables, expectations: &Expectations, effect: &Effect) -> Vec<String> {
        let now = |attribute: usize| index.layout.fields[attribute].read(&self.search.key);
        let output = |code_of: &dyn Fn(usize) -> Code| {
            let mut prediction = [0; MOST_OUTPUTS];
            expectations.predictor.predict(code_of, &mut prediction);
            effect.sign * f64::from(prediction[effect.output])
        };
        let (as_it_is, mut causes) = (output(&now), Vec::new());
        for attribute in expectations.predictor.attributes() {
            let Some(usual) = self.usual_code(index, attribute) else { continue };
            let undone = as_it_is - output(&|other| if other == attribute { usual } else { now(other) });
            causes.extend((undone > 0.0).then_some((undone, attribute, usual)));
        }
        causes.sort_by(|a, b| b.0.total_cmp(&a.0));
        let least = causes.first().map_or(0.0, |first| LEAST_EFFECT * first.0);
        let (profile, vocabulary) = (index.knowledge.profile(), &index.knowledge.vocabulary);
        let word = |(_, attribute, usual): (f64, usize, Code)| {
            let (name, names) = (&profile.attributes[attribute].name, &vocabulary.attributes[attribute]);
            let shown = |code: Code| profile.shown_value(attribute, names.name(code));
            // Live knowledge may still have a name for a value that it has forgotten, which its saved file has not.
            let is_known = expectations.predictor.knows(attribute, now(attribute));
            let value = if is_known { shown(now(attribute)) } else { "something unfamiliar".into() };
            format!("{name} is {value} (in the borrowed steps, {})", shown(usual))
        };
        causes.into_iter().take(MOST_CAUSES).filter(|cause| cause.0 >= least).map(word).collect()
    }

    /// By the votes of the recorded steps that were kept: an attribute's middle bin, or its commonest value.
    fn usual_code(&self, index: &Tables, attribute: usize) -> Option<Code> {
        let mut votes = std::collections::BTreeMap::<Code, u128>::new();
        for piece in self.search.kept().filter(|piece| !piece.kind.is_authored()) {
            for (position, vote) in piece.steps(index, &self.memory).take(SAMPLE) {
                *votes.entry(index.step(position).situation().codes[attribute]).or_default() +=
                    u128::from(vote);
            }
        }
        if !index.knowledge.vocabulary.attributes[attribute].is_binned() {
            let name = |code: Code| index.knowledge.vocabulary.attributes[attribute].name(code);
            return votes.into_iter().max_by_key(|&(code, votes)| (votes, name(code))).map(|(code, _)| code);
        }
        let (total, mut passed) = (votes.values().sum::<u128>(), 0);
        votes.into_iter().find_map(|(code, votes)| {
            passed += votes;
            (2 * passed >= total).then_some(code)
        })
    }
}
