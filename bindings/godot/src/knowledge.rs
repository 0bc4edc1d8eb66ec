//! The knowledge resource.

use std::path::PathBuf;

use ac_core::{
    Applied, Columns, Edit, Index, Knowledge, Live, LiveSettings, Profile, Progress, Result, Row, Watcher,
    agent, draft,
    import::{self, Log},
    words,
};
use godot::{global::Error as Status, prelude::*};

use crate::{
    log::{logged, status, warn, wrong},
    paths, row,
};

const WHO: &str = "ActingKnowledge";

/// What agents have learned: the contents of an `.ac` file.
///
/// Get it with `load("res://boxer.ac")`, or drag the file onto an `ActingAgent`. Any number of agents can share it.
/// It emits `changed` when it has picked up a save of its file. A method that fails says why in the log, and returns
/// `FAILED` or `null`.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub(crate) struct ActingKnowledge {
    /// The contents of its file. It is stored, so that Godot can copy the resource or keep it inside a scene.
    #[var(get = get_bytes, set = set_bytes, usage_flags = [STORAGE])]
    bytes: PhantomVar<PackedByteArray>,

    kind: Kind,
    /// The file that it was loaded from, if that can be watched.
    file: Option<PathBuf>,
    base: Base<Resource>,
}

#[derive(Default)]
enum Kind {
    /// Made with `new()`, and given no bytes yet.
    #[default]
    Blank,
    Fixed(Index),
    Watched(Watcher),
    /// With the row of the player whom it observes.
    Live(Box<Live>, Row),
}

#[godot_api]
impl ActingKnowledge {
    /// Learns from recordings, which may be files or folders, with the profile at that path. With `""` for the
    /// profile, it drafts and tunes one.
    ///
    /// It gives what `ac-processor learn` does, and returns when it has finished.
    #[func]
    fn learn(
        profile: GString,
        recordings: PackedStringArray,
        #[opt(default = "")] trainer: GString,
    ) -> Option<Gd<Self>> {
        logged(WHO, learn(&profile, recordings.as_slice(), &trainer.to_string())).map(Self::fixed)
    }

    /// Writes a knowledge file, with any steps learned live. It refuses to replace a file of another kind, and
    /// keeps one with edits or play that this lacks as `PATH.bak`.
    #[func]
    fn save(&self, path: GString) -> Status {
        let saved = paths::for_writing(&path).and_then(|path| self.contents()?.save(path));
        status(logged(WHO, saved.map(|backup| warn(backup.map(|backup| backup.to_string()).as_slice()))))
    }

    /// How many steps it has now, observed ones included.
    #[func]
    fn get_step_count(&self) -> i64 {
        let observed = if let Kind::Live(live, _) = &self.kind { live.live_steps() } else { 0 };
        (self.index().map_or(0, |index| index.knowledge().len()) + observed) as i64
    }

    /// New knowledge with the text of an edits file applied.
    #[func]
    fn edited(&self, edits: GString) -> Option<Gd<Self>> {
        logged(WHO, self.contents().and_then(|before| edited(before, &edits.to_string()))).map(Self::fixed)
    }

    /// A copy that learns while the game runs, from rows with the keys of `row`.
    ///
    /// `settings` may have `window` (observed steps older than this are forgotten), `trainer`, `recording`, and for
    /// rewards `reach`, `rate`, `decay` and `bound`.
    #[func]
    fn to_live(&self, row: AnyDictionary, settings: AnyDictionary) -> Option<Gd<Self>> {
        logged(WHO, self.live_copy(&row, &settings)).map(|kind| Self::made(kind, None))
    }

    /// Live only: takes in the observed player's next row. A step is learned when it is over.
    #[func]
    fn observe(&mut self, row: AnyDictionary) -> Status {
        self.change(|live, observed| {
            row::fill(observed, &row)?;
            live.observe(observed)
        })
    }

    /// The names of its characters.
    #[func]
    fn get_characters(&self) -> PackedStringArray {
        let cast = self.index().map_or(&[][..], |index| &index.knowledge().profile().characters);
        cast.iter().map(|character| GString::from(character.name.as_str())).collect()
    }

    /// Live only: like `observe`, for a row in which a person has taken over. It outranks what was learned, in
    /// situations like its own. Call `end_take` when they hand back.
    #[func]
    fn correct(&mut self, row: AnyDictionary) -> Status {
        self.change(|live, observed| {
            row::fill(observed, &row)?;
            live.correct(observed)
        })
    }

    /// A line on each correction that is in force.
    #[func]
    fn get_corrections(&self) -> PackedStringArray {
        let corrections = logged(WHO, self.contents()).map_or(Vec::new(), |it| it.corrections());
        corrections.iter().map(|correction| GString::from(&correction.to_string())).collect()
    }

    /// Live only: takes back the correction at this place in `get_corrections`.
    #[func]
    fn take_back(&mut self, place: i64) -> Status {
        let place = usize::try_from(place).map_err(|_| wrong(format!("there is no correction {place}")));
        self.change(|live, _| live.take_back(place?))
    }

    /// Live only: ends the observed take, and so learns its last step.
    #[func]
    fn end_take(&mut self) -> Status {
        self.change(|live, _| {
            live.end_take();
            Ok(())
        })
    }

    /// Live only: while frozen, nothing is observed, forgotten or rewarded.
    #[func]
    fn freeze(&mut self, frozen: bool) -> Status {
        self.change(|live, _| {
            live.freeze(frozen);
            Ok(())
        })
    }

    /// Live only: forgets everything observed, and undoes every reward. Edits stay.
    #[func]
    fn reset(&mut self) -> Status {
        self.change(|live, _| {
            live.reset();
            Ok(())
        })
    }

    /// Live only: applies the text of an edits file, all or nothing.
    #[func]
    fn edit(&mut self, edits: GString) -> Status {
        self.change(|live, _| {
            warn_of_edits(&live.edit_all(&Edit::parse_all(&edits.to_string())?)?);
            Ok(())
        })
    }

    /// Live only: puts other knowledge, with the same attributes, under the observed steps.
    #[func(gd_self)]
    fn reload(mut this: Gd<Self>, knowledge: Option<Gd<Self>>) -> Status {
        // Read before this one is borrowed, since the two may be one.
        let other =
            knowledge.ok_or_else(|| wrong("`knowledge` is null")).and_then(|other| other.bind().contents());
        this.bind_mut().change(|live, _| live.reload(&other?))
    }

    #[func]
    fn get_bytes(&self) -> PackedByteArray {
        self.contents().map(|knowledge| knowledge.to_bytes().into()).unwrap_or_default()
    }

    #[func]
    fn set_bytes(&mut self, bytes: PackedByteArray) {
        if bytes.is_empty() {
            self.kind = Kind::Blank;
        } else if let Some(knowledge) = logged(WHO, Knowledge::from_bytes(bytes.as_slice())) {
            self.kind = Kind::Fixed(Index::new(&knowledge));
        }
    }
}

impl ActingKnowledge {
    fn made(kind: Kind, file: Option<PathBuf>) -> Gd<Self> {
        Gd::from_init_fn(|base| Self { bytes: PhantomVar::default(), kind, file, base })
    }

    fn fixed(knowledge: Knowledge) -> Gd<Self> {
        Self::made(Kind::Fixed(Index::new(&knowledge)), None)
    }

    pub(crate) fn from_file(path: &GString) -> Result<Gd<Self>> {
        let bytes = paths::read(path)?;
        let knowledge =
            Knowledge::from_bytes(bytes.as_slice()).map_err(|error| error.in_file(path.to_string()))?;
        Ok(Self::made(
            Kind::Fixed(Index::new(&knowledge)),
            paths::on_disk(path).filter(|file| file.is_file()),
        ))
    }

    pub(crate) fn index(&self) -> Result<&Index> {
        match &self.kind {
            Kind::Blank => {
                Err(wrong("the knowledge is blank; load an .ac file instead of making a new resource"))
            }
            Kind::Fixed(index) => Ok(index),
            Kind::Watched(watcher) => Ok(watcher.index()),
            Kind::Live(live, _) => Ok(live.index()),
        }
    }

    fn contents(&self) -> Result<Knowledge> {
        match &self.kind {
            Kind::Live(live, _) => Ok(live.knowledge()),
            _ => Ok(self.index()?.knowledge().clone()),
        }
    }

    /// Takes up the latest save of its file. The first call starts the watching, for a game with these columns.
    pub(crate) fn poll(&mut self, columns: &Columns) {
        if let (Kind::Fixed(_), Some(file)) = (&self.kind, &self.file) {
            match logged("ActingKnowledge will not reload", Watcher::new(file, columns)) {
                Some(watcher) => self.kind = Kind::Watched(watcher),
                None => self.file = None,
            }
        }
        if let Kind::Watched(watcher) = &mut self.kind
            && logged("ActingKnowledge stays as it was", watcher.poll()) == Some(true)
        {
            // Deferred, since a listener may call the agent that is deciding now.
            self.base_mut().call_deferred("emit_changed", &[]);
        }
    }

    pub(crate) fn live(&mut self) -> Result<(&mut Live, &mut Row)> {
        match &mut self.kind {
            Kind::Live(live, row) => Ok((live, row)),
            _ => Err(wrong("this knowledge is not live; `to_live` makes some that is")),
        }
    }

    fn change(&mut self, change: impl FnOnce(&mut Live, &mut Row) -> Result<()>) -> Status {
        status(logged(WHO, self.live().and_then(|(live, row)| change(live, row))))
    }

    fn live_copy(&self, values: &AnyDictionary, settings: &AnyDictionary) -> Result<Kind> {
        let row = row::empty(&row::column_names(values))?;
        let live = Live::new(&self.contents()?, row.columns(), live_settings(settings)?)?;
        Ok(Kind::Live(Box::new(live), row))
    }
}

fn learn(profile: &GString, recordings: &[GString], trainer: &str) -> Result<Knowledge> {
    let mut logs = Vec::new();
    for path in recordings {
        match paths::on_disk(path).filter(|path| path.exists()) {
            Some(on_disk) => {
                let found = import::find(&[on_disk])?;
                warn(&found.warnings);
                for log in found.logs.iter().filter(|_| path.begins_with("res://")) {
                    logged(WHO, paths::keep_in_exports(log.path()));
                }
                logs.extend(found.logs);
            }
            None => {
                for file in paths::packed_files(path) {
                    let log = Log::memory(file.to_string(), paths::read(&file)?.as_slice());
                    logs.extend((file == *path || import::looks_like_a_recording(&log)).then_some(log));
                }
            }
        }
    }
    let trainer = (!trainer.is_empty()).then_some(trainer);
    let progress = Progress::default();
    let learning = if profile.is_empty() {
        let settings = draft::Settings::default();
        let draft = draft::Study::read(&logs, &settings, &progress)?.draft(&settings, &progress)?;
        warn(&draft.warnings);
        agent::learn_draft(&logs, &draft.profile, trainer, &progress)?
    } else {
        let read = Profile::from_bytes(paths::read(profile)?.as_slice());
        import::learn(&logs, &read.map_err(|error| error.in_file(profile.to_string()))?, trainer, &progress)?
    };
    warn(&learning.warnings);
    Ok(learning.knowledge)
}

fn edited(before: Knowledge, edits: &str) -> Result<Knowledge> {
    let mut applied = before.apply_all(&Edit::parse_all(edits)?)?;
    warn_of_edits(&applied);
    Ok(applied.pop().map_or(before, |last| last.knowledge))
}

fn warn_of_edits(edits: &[Applied]) {
    for (place, applied) in edits.iter().enumerate() {
        for warning in &applied.warnings {
            godot_warn!("edit {}: {warning}", place + 1);
        }
    }
}

fn live_settings(given: &AnyDictionary) -> Result<LiveSettings> {
    const KEYS: [&str; 7] = ["window", "trainer", "recording", "reach", "rate", "decay", "bound"];
    let mut settings = LiveSettings::default();
    for (key, value) in given.iter_shared() {
        let key = key.to_string();
        let number = value.try_to_relaxed::<f64>().map_err(|_| wrong(format!("`{key}` must be a number")));
        match key.as_str() {
            "window" => settings.window = Some(number?).filter(|&window| window != f64::INFINITY),
            "trainer" => settings.trainer = Some(value.to_string()),
            "recording" => settings.recording = value.to_string(),
            "reach" => settings.rewarding.reach = number? as usize,
            "rate" => settings.rewarding.rate = number?,
            "decay" => settings.rewarding.decay = number?,
            "bound" => settings.rewarding.bound = number?,
            _ => return Err(wrong(format!("there is no setting `{key}`{}", words::hint(&key, KEYS)))),
        }
    }
    Ok(settings)
}
