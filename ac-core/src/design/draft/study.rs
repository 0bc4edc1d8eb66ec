//! Recordings that are read once, and then given roles and drafted from as often as the user changes their mind.

use toml_edit::{DocumentMut, Item, value};

use super::body::{self, Material};
use super::guess::Guess;
use super::reading;
use super::roles::{Candidate, ColumnRole, Role, Roles};
use super::survey::Survey;
use super::{Draft, Settings, parse, questions, rate, recording, review, stage};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::warning::{Warning, WarningKind};
use crate::base::words;
use crate::import::{Log, Table};
use crate::model::profile::RecordingSettings;

const HISTOGRAM_BARS: usize = 24;
const COMMONEST: usize = 12;

/// Recordings that have no profile yet.
pub struct Study {
    /// The recordings, in an order that does not depend on the order given, without the strays that folders hold.
    pub tables: Vec<Table>,
    /// What the user should know about how the files were read. A [`Draft`] repeats them.
    pub warnings: Vec<Warning>,
    pub(super) survey: Survey,
    /// The columns that the survey lacks.
    pub(super) left_out: Vec<ColumnRole>,
    /// The keys of `[recording]` that read them so.
    pub(super) form_keys: toml_edit::Table,
}

/// How a column's values are spread.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ColumnSpread {
    /// The commonest values, each with its number of rows.
    pub commonest: Vec<(String, usize)>,
    /// How many different values there are.
    pub different: usize,
    /// The rows in which it is empty.
    pub missing: usize,
    /// For a column of many numbers, the least and the greatest.
    pub range: Option<[f64; 2]>,
    /// The rows in each of the equal parts of that range.
    pub histogram: Vec<usize>,
}

impl Study {
    /// Reads the logs. Of the `settings`, only the keys for a file's form and the action's name matter here.
    pub fn read(logs: &[Log], settings: &Settings, progress: &Progress) -> Result<Self> {
        check_keys(settings)?;
        reading::read(logs, &settings.given(), progress)
    }

    /// The values of a column that all the recordings have.
    pub fn spread(&self, column: &str) -> Option<ColumnSpread> {
        let column = self.survey.column(column)?;
        let values = column.commonest();
        let mut spread = ColumnSpread {
            commonest: values.iter().take(COMMONEST).map(|value| (value.name(), value.rows)).collect(),
            different: values.len(),
            missing: column.codes.len() - column.filled(),
            ..ColumnSpread::default()
        };
        let (least, most) = column.range();
        if column.is_numeric() && values.len() > COMMONEST && least < most {
            spread.range = Some([least, most]);
            spread.histogram = vec![0; HISTOGRAM_BARS];
            for value in values {
                let bar = ((value.number - least) / (most - least) * HISTOGRAM_BARS as f64) as usize;
                spread.histogram[bar.min(HISTOGRAM_BARS - 1)] += value.rows;
            }
        }
        Some(spread)
    }

    /// Each column's role: as the `settings` give it, or else as guessed. It is no error if there is no action.
    pub fn roles(&self, settings: &Settings) -> Result<Roles> {
        let guess = self.guess(settings, &self.keys(settings))?;
        let columns = self.columns(&guess);
        let (doubt, candidates) = guess.doubt.unzip();
        Ok(Roles { columns, rows: guess.rows, candidates: candidates.unwrap_or_default(), doubt })
    }

    /// Drafts a profile from the [`roles`](Self::roles), and learns it to see whether it is of use.
    pub fn draft(&self, settings: &Settings, progress: &Progress) -> Result<Draft> {
        let keys = self.keys(settings);
        let guess = self.guess(settings, &keys)?;
        if let Some((doubt, candidates)) = &guess.doubt {
            return Err(self.no_action(doubt, candidates));
        }
        if let Some(question) = self.question(&guess, &guess.acting(&keys), settings) {
            return Err(Error::new(ErrorKind::Argument, question).in_file(self.tables[0].log.path()));
        }
        let (survey, roles) = (&*guess.survey, self.columns(&guess));
        let left_out = Vec::from_iter(roles.iter().filter(|column| !column.reason.is_empty()).cloned());
        // The body counts rows through the whole recordings, which the guess may have thinned and sorted.
        let in_order = guess.roles.in_order().into_iter();
        let mut columns = Vec::from_iter(in_order.map(|(place, it)| (&self.survey.columns[*place], it.role)));
        columns.retain(|(_, role)| matches!(role, Role::Category | Role::Quantity));
        let mut document = DocumentMut::new();
        document["name"] = value(settings.name.as_deref().unwrap_or("game"));
        document["recording"] = Item::Table(recording::write(&guess, &keys));
        let (tables, acting, axes) =
            (&self.tables[..], guess.acting(&keys), guess.roles.columns(&self.survey, Role::Axis));
        let material = Material { tables, attributes: &columns, axes: &axes };
        let mut warnings = [&self.warnings[..], &guess.warnings].concat();
        let heading = heading(tables, &left_out);
        let body = body::complete(&heading, document, &material, settings, progress, &mut warnings)?;
        let time = guess.roles.columns(&self.survey, Role::Time).pop();
        let rate = settings.rate.or_else(|| rate::rows_a_second(&self.survey, time?));
        let stage = stage::draft(&self.survey, &columns, rate).map(|stage| ("stage", Item::Table(stage)));
        let stage = toml_edit::Table::from_iter(stage);
        let profile = parse(&format!("{}{}", body.text, DocumentMut::from(stage)))?;

        let mut doubts = [questions::losses(self, &guess), review::warnings(tables, &profile)?].concat();
        // A very regular player can look like a late log, so the designer's word settles it, whichever way.
        if !keys.contains_key("state_after_action") {
            doubts.extend(review::written_late(&guess.roles.columns(survey, Role::Quantity), &acting));
        }
        warnings.extend(doubts.into_iter().map(|text| Warning::new(WarningKind::Draft, text)));
        Ok(Draft { profile, left_out, warnings, roles })
    }

    /// The user's keys, and those that reading found.
    fn keys(&self, settings: &Settings) -> toml_edit::Table {
        let mut keys = settings.given();
        keys.extend(self.form_keys.clone());
        keys
    }

    fn guess(&self, settings: &Settings, keys: &toml_edit::Table) -> Result<Guess<'_>> {
        // A column that some recording lacks can have no other role, so the caller may hand that back.
        let mut settings = settings.clone();
        settings.roles.retain(|(name, role)| {
            *role != Role::LeftOut || self.left_out.iter().all(|left| left.column != *name)
        });
        Guess::new(&self.survey, &settings, keys).map_err(|error| error.in_file(self.tables[0].log.path()))
    }

    fn columns(&self, guess: &Guess) -> Vec<ColumnRole> {
        let mut columns = Vec::new();
        for (place, role) in guess.roles.in_order() {
            columns.push(ColumnRole { column: guess.survey.columns[*place].name.clone(), ..role.clone() });
        }
        columns.extend(self.left_out.iter().cloned());
        columns
    }

    fn no_action(&self, doubt: &str, candidates: &[Candidate]) -> Error {
        let names = if candidates.is_empty() {
            format!(
                "The columns are {}",
                words::quoted_list(self.survey.columns.iter().map(|column| &column.name))
            )
        } else {
            let mut names: Vec<&String> = Vec::new();
            for (name, _) in candidates.iter().flat_map(|candidate| &candidate.columns) {
                names.extend(Some(name).filter(|name| !names.contains(name)));
            }
            format!("The likeliest are {}", words::quoted_list(names))
        };
        let cause = format!("{doubt}; say what the player did with --action, --buttons or --axes. {names}");
        Error::new(ErrorKind::Argument, cause).in_file(self.tables[0].log.path()).settled_by("action")
    }
}

/// The comment at the top of a draft.
fn heading(tables: &[Table], left_out: &[ColumnRole]) -> String {
    let files = words::count(tables.len(), "recording");
    let rows = words::count(tables.iter().map(|table| table.rows).sum(), "row");
    let mut text = format!("# Drafted from {files}, {rows}. Check the guesses, and change what you like.\n");
    if !left_out.is_empty() {
        text.push_str("#\n# Columns left out:\n");
    }
    for ColumnRole { column, reason, .. } in left_out {
        text += &format!("#   {}: {}\n", words::excerpt(column), reason.replace(char::is_control, " "));
    }
    text
}

/// Fails on a misspelt key before any file is read, and before its absence can cause some other error.
fn check_keys(settings: &Settings) -> Result<()> {
    let known = RecordingSettings::keys();
    match settings.keys.iter().map(|(key, _)| key.trim()).find(|key| !known.contains(key)) {
        Some(key) => {
            let cause = format!(
                "there is no key `{}` under [recording]{}",
                words::excerpt(key),
                words::hint(key, known)
            );
            Err(Error::new(ErrorKind::Argument, cause))
        }
        None => Ok(()),
    }
}
