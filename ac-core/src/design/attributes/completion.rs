//! Suggesting how a half-typed formula could go on.

use crate::base::row::Columns;
use crate::design::change::attribute::column_term;
use crate::model::profile::formula;

/// The columns and functions that fit the last word of `text`, best first, each with the whole formula that it gives.
pub fn complete_formula(text: &str, columns: &Columns) -> Vec<(String, String)> {
    let open_brace = text.rfind('{').filter(|&at| !text[at..].contains('}'));
    let before = match open_brace {
        Some(at) => &text[..at],
        None => text.trim_end_matches(|letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.')),
    };
    let typed = text[before.len()..].trim_start_matches('{').to_lowercase();
    let wants_operand =
        before.trim_end().is_empty() || before.trim_end().ends_with(|last| "+-*/%^(,<>=".contains(last));
    if !wants_operand || typed.parse::<f64>().is_ok() {
        return Vec::new();
    }
    let columns = columns.names().map(|name| (name.to_owned(), column_term(name)));
    let functions = formula::function_names().map(|name| (format!("{name}(…)"), format!("{name}(")));
    let mut found = Vec::new();
    for (word, term) in columns.chain(functions) {
        let whole = format!("{before}{term}");
        if word.to_lowercase().contains(&typed) && whole != text {
            found.push((word, whole));
        }
    }
    found.sort_by_key(|(word, _)| !word.to_lowercase().starts_with(&typed));
    found
}
