//! Playing at the game's own speed, to be watched and changed from ac-gameviewer.

use std::{
    path::Path,
    thread,
    time::{Duration, Instant},
};

use ac_core::{Recorder, Result, Watcher};
use ac_samples::soccer::{
    self, Pairing, Season, Team,
    game::{FRAME_RATE, TICK_FRAMES},
};

/// Records into a new file. If the team is one of agents, `knowledge` is its file.
pub(crate) fn record(pairing: &Pairing, knowledge: &Path, minutes: f64, output: &Path) -> Result<()> {
    let mut watcher = match pairing.own {
        Team::Agents { .. } => Some(Watcher::new(knowledge, &soccer::columns())?),
        _ => None,
    };
    let mut season = pairing.season()?;
    let mut recorder = Recorder::create(output, &soccer::columns())?;
    eprintln!("Playing. Open {} in ac-gameviewer to watch; Ctrl+C stops.", output.display());
    let (start, tick) = (Instant::now(), Duration::from_secs(TICK_FRAMES.into()) / FRAME_RATE);
    for played in 1..=soccer::ticks_in(minutes)? {
        if let Some(watcher) = &mut watcher
            && let Err(error) = pick_up(watcher, &mut season, knowledge)
        {
            eprintln!("The team plays on as it was: {error}");
        }
        season.advance()?.write(&mut recorder)?;
        recorder.flush()?;
        thread::sleep((tick * played).saturating_sub(start.elapsed()));
    }
    Ok(())
}

fn pick_up(watcher: &mut Watcher, season: &mut Season, knowledge: &Path) -> Result<()> {
    if watcher.poll()? {
        season.set_knowledge(watcher.index()).map_err(|error| error.in_file(knowledge))?;
        eprintln!("Picked up {}.", knowledge.display());
    }
    Ok(())
}
