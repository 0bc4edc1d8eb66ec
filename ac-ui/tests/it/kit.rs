use std::{
    io::Write,
    time::{Duration, Instant},
};

use ac_core::{ErrorKind, Result};
use ac_ui::{
    document::{Stamp, Watch},
    kit::{Job, Store},
    theme,
};
use egui::{Context, FontId};
use egui_kittest::Harness;

#[test]
fn a_job_that_panics_is_an_error_and_a_dropped_one_is_cancelled() {
    let ctx = Context::default();
    assert!(Job::<()>::spawn(&ctx, |_| panic!("a fault")).wait().is_err());

    let (sender, stopped) = std::sync::mpsc::channel();
    drop(Job::spawn(&ctx, move |progress| -> Result<()> {
        let error = std::iter::repeat_with(|| progress.advance(1)).find_map(Result::err).unwrap();
        sender.send(error.kind).unwrap();
        Err(error)
    }));
    assert_eq!(stopped.recv().unwrap(), ErrorKind::Cancelled);
}

#[test]
fn a_stamp_goes_by_content() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut bytes) = (folder.path().join("file"), vec![7; 200_000]);
    let stamp = Stamp::of(&bytes);
    assert!(!stamp.is_outdated(&path));
    std::fs::write(&path, &bytes).unwrap();
    assert!(!stamp.is_outdated(&path));
    bytes[150_000] = 8;
    std::fs::write(&path, &bytes).unwrap();
    assert!(stamp.is_outdated(&path));
}

#[test]
fn a_damaged_setting_is_done_without() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::at(folder.path());
    store.save("numbers", &[1, 2]);
    assert_eq!(store.load::<Vec<u8>>("numbers"), [1, 2]);
    std::fs::write(folder.path().join("numbers.json"), "[1,").unwrap();
    assert!(store.load::<Vec<u8>>("numbers").is_empty());
}

#[test]
#[ignore = "needs a system font with CJK letters"]
fn letters_that_the_built_in_font_lacks_come_from_the_system() {
    let check = |ui: &mut egui::Ui, found: &mut bool| {
        *found = ui.fonts_mut(|fonts| fonts.has_glyphs(&FontId::default(), "攻撃"));
    };
    let mut harness = Harness::new_ui_state(check, false);
    assert!(!harness.state());
    theme::cover(&harness.ctx, ["攻撃"]);
    let start = Instant::now();
    while !harness.state() {
        assert!(start.elapsed() < Duration::from_secs(60), "no font was found");
        std::thread::sleep(Duration::from_millis(20));
        harness.step();
    }
}

#[test]
fn a_watch_sees_its_file_come_grow_and_be_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    let watch = Watch::new(&Context::default(), &path, Duration::from_millis(20));
    let is_noticed = |patience: Duration| {
        let start = Instant::now();
        while !watch.changed() {
            if start.elapsed() > patience {
                return false;
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        true
    };
    let (long, short) = (Duration::from_secs(60), Duration::from_millis(200));
    std::fs::write(&path, "new").unwrap();
    assert!(is_noticed(long));
    for text in ["renamed over it", "and once more"] {
        while is_noticed(short) {}
        ac_core::files::write_atomically(&path, text).unwrap();
        assert!(is_noticed(long));
    }
    while is_noticed(short) {}
    std::fs::read(&path).unwrap();
    std::fs::write(folder.path().join("another"), "x").unwrap();
    assert!(!is_noticed(short));
    std::fs::File::options().append(true).open(&path).unwrap().write_all(b"!").unwrap();
    assert!(is_noticed(long));
}
