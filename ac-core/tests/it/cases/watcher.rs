//! Picking up a knowledge file when it is saved.

use std::{fs, thread, time::Duration};

use ac_core::{Agent, Edit, ErrorKind, Result, Watcher};

use super::{act, learn, rows};

const PROFILE: &str = "recording.action = 'a'\nconfidence = [{ abstraction = 0 }]";
const LOG: &str = "a\njab\nblock";

/// Polls until there is news. The limit only ends a test that would otherwise hang.
fn news(watcher: &mut Watcher) -> Result<()> {
    for _ in 0..12_000 {
        if watcher.poll()? {
            return Ok(());
        }
        thread::sleep(Duration::from_millis(5));
    }
    panic!("the save was never noticed")
}

#[test]
fn a_saved_ban_reaches_a_running_agent_and_a_bad_file_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (path, knowledge, row) = (folder.path().join("boxer.ac"), learn(PROFILE, LOG), rows(LOG).remove(0));
    assert_eq!(Watcher::new(&path, row.columns()).unwrap_err().kind, ErrorKind::Io);
    knowledge.save(&path).unwrap();
    let mut watcher = Watcher::new(&path, row.columns()).unwrap();
    let mut agent = Agent::new(watcher.index(), row.columns(), 1).unwrap();
    let mut jabs =
        |watcher: &Watcher| (0..50).filter(|_| act(&mut agent, watcher.index(), &row) == "jab").count();
    assert!(!watcher.poll().unwrap() && jabs(&watcher) > 10);

    let banned = knowledge.apply(&Edit::Ban("action = jab".to_owned())).unwrap().knowledge;
    banned.save(&path).unwrap();
    news(&mut watcher).unwrap();
    assert_eq!(jabs(&watcher), 0);

    let of_another_game = learn(&format!("{PROFILE}\nattribute = [{{ name = 'lap' }}]"), "lap,a\n1,jab");
    for (bytes, cause) in [
        (Some(knowledge.to_bytes()[..40].to_vec()), "truncated"),
        (Some(of_another_game.to_bytes()), "no column `lap`"),
        (None, "cannot read"),
    ] {
        match bytes {
            Some(bytes) => ac_core::files::write_atomically(&path, bytes).unwrap(),
            None => fs::remove_file(&path).unwrap(),
        }
        let error = news(&mut watcher).unwrap_err().to_string();
        assert!(error.contains("boxer.ac") && error.contains(cause), "{error}");
        assert!(!watcher.poll().unwrap() && *watcher.index().knowledge() == banned);
    }

    knowledge.save(&path).unwrap();
    news(&mut watcher).unwrap();
    assert!(jabs(&watcher) > 10);
}
