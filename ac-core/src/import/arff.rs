//! The rows of an ARFF file, the form in which Weka and OpenML keep tables.

use super::fields::{Objects, Take};
use super::input::{self, Input};
use super::remarks::Remarks;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{limits, words};

pub(super) fn is_arff(text: &[u8]) -> bool {
    let mut lines = text.split(|byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::trim_ascii);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(b"%"));
    first.and_then(|line| line.get(..9)).is_some_and(|word| word.eq_ignore_ascii_case(b"@relation"))
}

#[derive(Debug, PartialEq)]
enum Token {
    /// Empty for the missing value.
    Word(String),
    Open,
    Close,
}

pub(super) struct ArffRows {
    input: Input,
    lines: u64,
    /// Each attribute's name, and the value that it has where a sparse row leaves it out.
    attributes: Vec<(String, String)>,
}

fn fault(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::Recording, cause)
}

impl ArffRows {
    /// Reads up to the first row.
    pub(super) fn open(input: Input) -> Result<Box<dyn Objects>> {
        let mut rows = Self { input, lines: 0, attributes: Vec::new() };
        rows.read_heading().map_err(|error| error.at(format_args!("line {}", rows.lines)))?;
        Ok(Box::new(rows))
    }

    fn read_heading(&mut self) -> Result<()> {
        use Token::{Open, Word};
        while let Some(tokens) = self.next_line()? {
            match &tokens[..] {
                [Word(keyword), ..] if keyword.eq_ignore_ascii_case("@data") => {
                    let has_any = !self.attributes.is_empty();
                    return has_any
                        .then_some(())
                        .ok_or_else(|| fault("this ARFF file has no `@attribute` lines"));
                }
                [Word(keyword), Word(name), kind @ ..] if keyword.eq_ignore_ascii_case("@attribute") => {
                    let omitted = match kind {
                        [Open, Word(first), ..] => first,
                        [Word(kind), ..] if kind.eq_ignore_ascii_case("relational") => {
                            return Err(fault(
                                "a relational attribute holds a table in a cell; flatten it first",
                            ));
                        }
                        [Word(kind), ..] if kind.eq_ignore_ascii_case("string") => "",
                        _ => "0",
                    };
                    self.attributes.push((name.clone(), omitted.to_owned()));
                }
                _ => {}
            }
            if self.attributes.len() > limits::COLUMNS {
                return Err(limits::too_many_columns());
            }
        }
        Err(fault("this ARFF file has no rows under a line `@data`"))
    }

    /// The next line that holds more than a comment.
    fn next_line(&mut self) -> Result<Option<Vec<Token>>> {
        loop {
            let window = self.input.window();
            let end = match memchr::memchr2(b'\n', b'\r', window) {
                Some(end) if end + 1 < window.len() || self.input.is_finished() => end,
                _ if !self.input.is_finished() => {
                    self.input.read_more()?;
                    continue;
                }
                _ if window.is_empty() => return Ok(None),
                _ => window.len(),
            };
            self.lines += 1;
            let tokens = tokens(input::text(&window[..end])?)?;
            self.input.consume(window.len().min(end + 1 + usize::from(window[end..].starts_with(b"\r\n"))));
            if !tokens.is_empty() {
                return Ok(Some(tokens));
            }
        }
    }

    fn values(&self, tokens: &[Token]) -> Result<Vec<String>> {
        // A row may end in its weight, which is passed over.
        let row =
            if let [row @ .., Token::Open, Token::Word(_), Token::Close] = tokens { row } else { tokens };
        let word = |token: &Token| if let Token::Word(word) = token { Some(word.clone()) } else { None };
        let words = |tokens: &[Token]| {
            tokens
                .iter()
                .map(word)
                .collect::<Option<Vec<_>>>()
                .ok_or_else(|| fault("a `{` or `}` is out of place"))
        };
        let [Token::Open, pairs @ .., Token::Close] = row else { return words(row) };
        let mut values = Vec::from_iter(self.attributes.iter().map(|(_, omitted)| omitted.clone()));
        for pair in words(pairs)?.chunks(2) {
            let place = pair[0].parse().ok().and_then(|place: usize| values.get_mut(place));
            let wrong = || {
                fault(format!(
                    "`{}` is not an attribute's number and a value",
                    words::excerpt(&pair.join(" "))
                ))
            };
            place.zip(pair.get(1)).map(|(place, value)| place.clone_from(value)).ok_or_else(wrong)?;
        }
        Ok(values)
    }
}

impl Objects for ArffRows {
    fn next(&mut self, remarks: &mut Remarks, take: &mut Take) -> Result<bool> {
        let tokens = self.next_line();
        remarks.line = self.lines;
        let Some(tokens) = tokens? else { return Ok(false) };
        let (values, width) = (self.values(&tokens)?, self.attributes.len());
        if values.len() < width && self.next_line()?.is_none() {
            remarks.cut_off();
            return Ok(false);
        } else if values.len() != width {
            return Err(fault(format!(
                "the row has {} for {}",
                words::count(values.len(), "value"),
                words::count(width, "attribute")
            )));
        }
        self.attributes.iter().zip(&values).try_for_each(|((name, _), value)| take(name, Some(value)))?;
        Ok(true)
    }

    fn input(&self) -> Option<&Input> {
        Some(&self.input)
    }
}

/// Commas and spaces part words alike, and outside quotes `%` begins a comment.
fn tokens(line: &str) -> Result<Vec<Token>> {
    let (mut letters, mut tokens) = (line.chars().peekable(), Vec::new());
    let is_gap = |letter: char| letter == ',' || letter.is_whitespace();
    while let Some(first) = letters.next() {
        tokens.push(match first {
            '%' => break,
            '{' => Token::Open,
            '}' => Token::Close,
            _ if is_gap(first) => continue,
            '\'' | '"' => Token::Word(
                quoted(first, &mut letters).ok_or_else(|| fault("a quote opens here and is never closed"))?,
            ),
            _ => {
                let rest = std::iter::from_fn(|| letters.next_if(|&it| !is_gap(it) && !"{}%".contains(it)));
                Token::Word(
                    Some(String::from_iter([first].into_iter().chain(rest)))
                        .filter(|it| it != "?")
                        .unwrap_or_default(),
                )
            }
        });
    }
    Ok(tokens)
}

fn quoted(quote: char, letters: &mut impl Iterator<Item = char>) -> Option<String> {
    let mut text = String::new();
    loop {
        text.push(match letters.next()? {
            end if end == quote => return Some(text),
            '\\' => match letters.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            },
            other => other,
        });
    }
}
