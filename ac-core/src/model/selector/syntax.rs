//! The text of a selector: terms joined by `and` and `or`, before any name has been looked up.

use std::{borrow::Cow, fmt};

use super::logic::{Alternatives, Logic};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::symbol::Symbol;
use crate::base::{limits, words};

/// How a term compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// `=`
    Is,
    /// `!=`
    IsNot,
    /// `<`
    Under,
    /// `<=`
    AtMost,
    /// `>`
    Over,
    /// `>=`
    AtLeast,
}

/// Longer spellings come first. The last spelling of each operator is the one that is printed.
const OPERATORS: [(&str, Operator); 7] = [
    ("==", Operator::Is),
    ("!=", Operator::IsNot),
    ("<=", Operator::AtMost),
    (">=", Operator::AtLeast),
    ("=", Operator::Is),
    ("<", Operator::Under),
    (">", Operator::Over),
];

impl Operator {
    /// Whether it compares by order, and so with one value.
    pub fn orders(self) -> bool {
        !matches!(self, Self::Is | Self::IsNot)
    }
}

impl fmt::Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        OPERATORS.iter().rfind(|(_, operator)| operator == self).map_or(Ok(()), |(mark, _)| f.write_str(mark))
    }
}

/// `field operator value,value`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Phrase {
    /// What stands before the dot in `now."a name"`, dot included. Empty unless the name is quoted.
    pub(crate) prefix: String,
    pub(crate) field: String,
    pub(crate) quoted: bool,
    pub(crate) operator: Operator,
    pub(crate) values: Vec<String>,
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let field = if self.quoted { in_quotes(&self.field) } else { self.field.clone() };
        let values: Vec<_> = self.values.iter().map(|value| quote(value)).collect();
        write!(f, "{}{field} {} {}", self.prefix, self.operator, values.join(","))
    }
}

impl Phrase {
    pub(crate) fn error(&self, cause: impl Into<String>) -> Error {
        Error::new(ErrorKind::Selector, cause).at(format_args!("in `{}`", words::excerpt(&self.to_string())))
    }

    /// The test that this phrase makes, given what each of its values means.
    pub(crate) fn test(&self, meaning: impl Fn(&str) -> Result<Symbol, String>) -> Result<Test> {
        let values: Result<Vec<_>, _> = self.values.iter().map(|value| meaning(value)).collect();
        let values = values.map_err(|cause| self.error(cause))?;
        match values[..] {
            _ if !self.operator.orders() => {}
            [value] if !value.number().is_nan() => {}
            _ => return Err(self.error(format!("`{}` compares with one number or bin", self.operator))),
        }
        Ok(Test { operator: self.operator, values })
    }
}

/// An operator with its values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Test {
    pub(crate) operator: Operator,
    pub(crate) values: Vec<Symbol>,
}

impl Test {
    #[inline]
    pub(crate) fn passes(&self, value: Symbol) -> bool {
        match self.operator {
            Operator::Is => self.values.contains(&value),
            Operator::IsNot => !self.values.contains(&value),
            Operator::Under => value.number() < self.values[0].number(),
            Operator::AtMost => value.number() <= self.values[0].number(),
            Operator::Over => value.number() > self.values[0].number(),
            Operator::AtLeast => value.number() >= self.values[0].number(),
        }
    }
}

fn ends_word(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '=' | '!' | '<' | '>' | ',' | '"')
}

fn is_keyword(word: &str) -> bool {
    ["and", "or", "&&", "||"].iter().any(|keyword| word.eq_ignore_ascii_case(keyword))
}

/// Whether each bracket in a name has its partner there. Such brackets are letters like any other.
fn is_balanced(name: &str) -> bool {
    let deeper = |depth: usize, letter| match letter {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    };
    name.chars().try_fold(0, deeper) == Some(0)
}

pub(crate) fn in_quotes(name: &str) -> String {
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
}

pub(crate) fn quote(name: &str) -> Cow<'_, str> {
    let plain = !(name.is_empty() || name.contains(ends_word) || name.starts_with('\'') || is_keyword(name));
    if plain && is_balanced(name) { name.into() } else { in_quotes(name).into() }
}

pub(crate) fn parse(text: &str) -> Result<Logic<Phrase>> {
    Scanner::read(text, true)
}

/// For raw columns, where `x = <15` can only be a mistake.
pub(crate) fn parse_without_bins(text: &str) -> Result<Logic<Phrase>> {
    Scanner::read(text, false)
}

struct Scanner<'a> {
    text: &'a str,
    rest: &'a str,
    has_bins: bool,
    /// How many brackets are open.
    depth: usize,
    /// Whether there has been an `or` or a bracket. Without those, a lone `)` is a letter of a name.
    has_groups: bool,
    /// The rest of the text from the first such `)`.
    stray: Option<&'a str>,
}

impl<'a> Scanner<'a> {
    fn read(text: &'a str, has_bins: bool) -> Result<Logic<Phrase>> {
        let mut scanner =
            Self { text, rest: text.trim(), has_bins, depth: 0, has_groups: false, stray: None };
        let logic = scanner.any()?;
        if let Some(stray) = scanner.stray.filter(|_| scanner.has_groups) {
            scanner.rest = stray;
        }
        if scanner.rest.starts_with(')') {
            return Err(scanner.error("this bracket was never opened"));
        } else if !scanner.rest.is_empty() {
            return Err(scanner.expected("`and` or `or`"));
        } else if logic.count_alternatives() > Alternatives::MOST {
            return Err(scanner.error(format!(
                "with its brackets multiplied out it has over {} alternatives; a comma between values needs none",
                Alternatives::MOST
            )));
        }
        Ok(logic)
    }

    /// `and` binds more tightly than `or`.
    fn any(&mut self) -> Result<Logic<Phrase>> {
        let mut parts = vec![self.all()?];
        while self.take_joint("or") {
            self.has_groups = true;
            parts.push(self.all()?);
        }
        Ok(Logic::joined(true, parts))
    }

    fn all(&mut self) -> Result<Logic<Phrase>> {
        let mut parts = vec![self.part()?];
        while self.take_joint("and") {
            parts.push(self.part()?);
        }
        Ok(Logic::joined(false, parts))
    }

    /// A term, or terms in brackets.
    fn part(&mut self) -> Result<Logic<Phrase>> {
        let field = self.rest.split(['=', '!', '<', '>', '"']).next().unwrap_or_default();
        if !field.starts_with('(') || is_balanced(field) {
            return self.phrase().map(Logic::Term);
        } else if self.depth == limits::NESTING {
            return Err(self.error(format!("brackets go at most {} deep", limits::NESTING)));
        }
        let opening = self.rest;
        self.advance(1);
        (self.depth, self.has_groups) = (self.depth + 1, true);
        let inner = self.any()?;
        if self.rest.is_empty() {
            self.rest = opening;
            return Err(self.error("this bracket is never closed"));
        } else if !self.rest.starts_with(')') {
            return Err(self.expected("`and`, `or` or `)`"));
        }
        self.advance(1);
        self.depth -= 1;
        Ok(inner)
    }

    /// The next word, up to any bracket, as in `or(`.
    fn joint(&self) -> &'a str {
        self.peek().split('(').next().unwrap_or_default()
    }

    fn take_joint(&mut self, joint: &str) -> bool {
        let is_next = self.joint().eq_ignore_ascii_case(joint);
        if is_next {
            self.advance(joint.len());
        }
        is_next
    }

    fn error(&self, cause: impl Into<String>) -> Error {
        let read = self.text.trim_end().len() - self.rest.len();
        let place = format!(
            "in `{}`, character {}",
            words::excerpt(self.text),
            self.text[..read].chars().count() + 1
        );
        Error::new(ErrorKind::Selector, cause).at(place)
    }

    fn expected(&self, what: &str) -> Error {
        self.error(match self.rest {
            "" => format!("expected {what} at the end"),
            rest => format!("expected {what} before `{}`", words::excerpt(rest)),
        })
    }

    fn peek(&self) -> &'a str {
        &self.rest[..self.rest.find(ends_word).unwrap_or(self.rest.len())]
    }

    fn advance(&mut self, bytes: usize) {
        self.rest = self.rest[bytes..].trim_start();
    }

    fn at_quote(&self) -> bool {
        self.rest.starts_with(['"', '\''])
    }

    /// Bare words up to the next operator, comma, `and`, `or` or closing bracket, or else quoted text.
    fn name(&mut self, what: &str) -> Result<String> {
        if self.at_quote() {
            return self.quoted();
        }
        let (mut name, mut open) = (Vec::new(), 0);
        while let word = self.within_brackets(&mut open)
            && !word.is_empty()
            && !is_keyword(if name.is_empty() { word } else { self.joint() })
        {
            name.push(word);
            self.advance(word.len());
        }
        if name.is_empty() { Err(self.expected(what)) } else { Ok(name.join(" ")) }
    }

    /// The next word, up to a bracket that ends a group. `open` counts the name's own.
    fn within_brackets(&mut self, open: &mut usize) -> &'a str {
        let word = self.peek();
        for (at, letter) in word.char_indices() {
            match letter {
                '(' => *open += 1,
                ')' if *open > 0 => *open -= 1,
                ')' if self.depth > 0 => return &word[..at],
                ')' => self.stray = self.stray.or(Some(&self.rest[at..])),
                _ => {}
            }
        }
        word
    }

    /// A name, or the default label of an outer bin, such as `<15` or `>=93`.
    fn value(&mut self) -> Result<String> {
        // Without a space, `x =<15` is more likely a slip for `<=`.
        let stands_apart = !self.text[..self.text.trim_end().len() - self.rest.len()].ends_with('=');
        let is_number = |rest: &str| rest.starts_with(|first: char| first == '-' || first.is_ascii_digit());
        let mark = ["<", ">="].into_iter().find(|mark| self.rest.strip_prefix(mark).is_some_and(is_number));
        let mark = mark.filter(|_| self.has_bins && stands_apart).unwrap_or_default();
        self.advance(mark.len());
        Ok(mark.to_owned() + &self.name("a value")?)
    }

    fn quoted(&mut self) -> Result<String> {
        let mut letters = self.rest.char_indices().peekable();
        let opening = letters.next().map(|(_, letter)| letter);
        let mut name = String::new();
        while let Some((offset, letter)) = letters.next() {
            if Some(letter) == opening {
                self.advance(offset + 1);
                return Ok(name);
            }
            // Any other backslash is itself, as in a Windows path.
            let escaped =
                letters.next_if(|&(_, next)| letter == '\\' && (next == '\\' || Some(next) == opening));
            name.push(escaped.map_or(letter, |(_, next)| next));
        }
        Err(self.error("this quote is never closed"))
    }

    fn phrase(&mut self) -> Result<Phrase> {
        let scoped =
            |prefix: &&str| self.rest.strip_prefix(*prefix).is_some_and(|rest| rest.starts_with(['"', '\'']));
        let prefix = ["now.", "outcome."].into_iter().find(scoped).unwrap_or_default();
        self.advance(prefix.len());
        let quoted = self.at_quote();
        let field = self.name("a field, such as `action`,")?;
        let Some(&(mark, operator)) = OPERATORS.iter().find(|(mark, _)| self.rest.starts_with(mark)) else {
            return Err(self.expected("=, !=, <, <=, > or >="));
        };
        self.advance(mark.len());
        let mut values = vec![self.value()?];
        while self.rest.starts_with(',') {
            self.advance(1);
            values.push(self.value()?);
        }
        if !self.rest.is_empty() && !self.rest.starts_with(')') && !is_keyword(self.joint()) {
            return Err(self
                .error("terms must be joined by `and` or `or`, and a value with = ! < > or a comma quoted"));
        }
        Ok(Phrase { prefix: prefix.to_owned(), field, quoted, operator, values })
    }
}
