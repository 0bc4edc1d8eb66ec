//! What an explanation needs to know of an answer, beyond its trace.

use super::Inquiry;
use crate::base::symbol::Symbol;
use crate::play::decide::{Outcome, Pick, Rules};

impl Inquiry {
    /// The situation, in the order of the knowledge's attributes.
    pub(crate) fn now(&self) -> &[Symbol] {
        &self.chooser.search.now
    }

    /// Whether the game allowed an action at this moment.
    pub(crate) fn is_legal(&self, action: &str) -> bool {
        self.game.legal.allows(Symbol::of_label(action))
    }

    /// Each action's probability over every trainer's turn in the blend.
    pub(crate) fn blended_odds(&self) -> Vec<(String, f64)> {
        let mut rules = Rules { legal: &self.game.legal, filters: &mut self.game.filters.clone(), row: None };
        self.chooser.clone().blended_odds(&self.index.0, self.question, &mut rules)
    }

    /// The answer's axes and parameters, in the profile's order, NaN where there is none.
    /// With `instead`, they are those that would go with that action.
    pub(crate) fn parameters(&self, instead: Option<&str>) -> Vec<f64> {
        let mut question = self.question;
        if let (Some(action), Pick::Drawn(random) | Pick::Plain(random) | Pick::Within(_, random)) =
            (instead, question.pick)
        {
            let action = self.index.knowledge().vocabulary.actions.code(Symbol::of_label(action));
            question.pick = Pick::Within(action, random);
        }
        let mut rules = Rules { legal: &self.game.legal, filters: &mut self.game.filters.clone(), row: None };
        let mut chooser = self.chooser.clone();
        let mut values = Vec::new();
        if let Outcome::Act { level, .. } = chooser.ask(&self.index.0, question, &mut rules, |_| {}) {
            chooser.read_parameters(&self.index.0, level, &mut values);
        }
        values
    }
}
