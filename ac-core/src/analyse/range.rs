//! A value or a range of bins, as a selector and in words.

use crate::base::symbol::number_name;
use crate::base::words;
use crate::model::knowledge::{Code, Knowledge};
use crate::model::profile::{Attribute, default_labels};
use crate::model::selector::Selector;

/// An attribute has one value, or one of a range of bins. Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct CodeRange {
    pub(super) attribute: usize,
    pub(super) low: Code,
    pub(super) high: Code,
}

/// How a term is best written.
enum Shape<'a> {
    Value(&'a str),
    /// The first and last bins' labels. An open end has none.
    Labels(Option<&'a str>, Option<&'a str>),
    /// For bins that nobody has named: the cut that the range starts at, and the one that it stays under.
    Cuts(Option<String>, Option<String>),
}

impl CodeRange {
    #[inline]
    pub(super) fn has(self, code: Code) -> bool {
        (self.low..=self.high).contains(&code)
    }

    fn shape(self, knowledge: &Knowledge) -> Shape<'_> {
        let attribute = &knowledge.profile().attributes[self.attribute];
        let names = &knowledge.vocabulary.attributes[self.attribute];
        let (low, high) = (usize::from(self.low), usize::from(self.high));
        let (has_start, has_end) = (low > 1, high < attribute.labels.len());
        if attribute.is_binned() && low > 0 && !has_own_labels(attribute) {
            let start = has_start.then(|| number_name(attribute.cuts[low - 2]));
            Shape::Cuts(start, has_end.then(|| number_name(attribute.cuts[high - 1])))
        } else if low == high {
            Shape::Value(names.name(self.low))
        } else {
            Shape::Labels(has_start.then(|| names.name(self.low)), has_end.then(|| names.name(self.high)))
        }
    }

    pub(super) fn selector(self, knowledge: &Knowledge) -> String {
        let name = Selector::quote_attribute(&knowledge.profile().attributes[self.attribute].name);
        let mut phrases = Vec::new();
        match self.shape(knowledge) {
            Shape::Value(value) => phrases.push(format!("{name} = {}", Selector::quote(value))),
            Shape::Labels(first, last) => {
                phrases.extend(first.map(|label| format!("{name} >= {}", Selector::quote(label))));
                phrases.extend(last.map(|label| format!("{name} <= {}", Selector::quote(label))));
            }
            Shape::Cuts(start, end) => {
                phrases.extend(start.map(|cut| format!("{name} >= {cut}")));
                phrases.extend(end.map(|cut| format!("{name} < {cut}")));
            }
        }
        phrases.join(" and ")
    }

    pub(super) fn in_words(self, knowledge: &Knowledge) -> String {
        let attribute = &knowledge.profile().attributes[self.attribute];
        let values = match self.shape(knowledge) {
            Shape::Value(value) => knowledge.profile().shown_value(self.attribute, value).into_owned(),
            Shape::Labels(..) => {
                let labels = &attribute.labels[usize::from(self.low) - 1..usize::from(self.high)];
                let between = if labels.len() == 2 { "or" } else { "to" };
                format!("{} {between} {}", labels[0], labels[labels.len() - 1])
            }
            // Each bin between two cuts holds one whole number.
            Shape::Cuts(Some(start), Some(_)) if attribute.has_tiles() => match self.high - self.low {
                0 => start,
                _ => format!("from {start} to {}", number_name(attribute.cuts[usize::from(self.high) - 2])),
            },
            Shape::Cuts(Some(start), Some(end)) => format!("from {start} to {end}"),
            Shape::Cuts(Some(start), None) => format!("at least {start}"),
            Shape::Cuts(None, end) => format!("under {}", end.unwrap_or_default()),
        };
        format!("{} is {}", words::excerpt(&attribute.name), words::excerpt(&values))
    }
}

fn has_own_labels(attribute: &Attribute) -> bool {
    attribute.labels != default_labels(&attribute.cuts)
}
