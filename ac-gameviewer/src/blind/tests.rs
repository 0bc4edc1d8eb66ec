//! The blind test's clips, answers and score.

use super::judging::{Judgement, Player, Results, draw_clips};

#[test]
fn clips_are_equally_long_and_shared_out_evenly() {
    let lengths = [5000, 0, 900, 4000];
    let clips = draw_clips(&lengths, 3600, 9, 7);
    assert!(clips.iter().all(|clip| clip.rows.len() == 900 && clip.rows.end <= lengths[clip.recording]));
    let uses = [0, 1, 2, 3].map(|recording| clips.iter().filter(|clip| clip.recording == recording).count());
    assert_eq!(uses, [3, 0, 3, 3]);
    assert_ne!(clips, draw_clips(&lengths, 3600, 9, 8));
    assert_eq!(draw_clips(&[0], 60, 9, 7), []);
}

#[test]
fn answers_are_saved_and_scored() {
    let folder = tempfile::tempdir().unwrap();
    let (path, clip) = (folder.path().join("answers.jsonl"), &draw_clips(&[100], 10, 1, 0)[0]);
    let (human, computer) = (Player::Human, Player::Computer);
    for (played_by, answer) in [(human, human), (computer, human), (computer, computer), (computer, computer)]
    {
        let (judge, recording, rows) = ("A \"B\"\n".into(), "a.csv".into(), clip.rows.clone());
        Judgement::append(&path, &[Judgement { judge, recording, rows, played_by, answer }]).unwrap();
    }
    let results = Results::of(&Judgement::load_all(&path).unwrap());
    assert_eq!((results.right, results.computers.clips, results.computers.taken_for_human), (3, 3, 1));
    assert!((results.by_chance - 5.0 / 16.0).abs() < 1e-12);
}

#[test]
fn another_kind_of_file_is_left_alone() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "\n{\"x\": 1}\n").unwrap();
    let error = Judgement::append(file.path(), &[]).unwrap_err().to_string();
    assert!(error.contains("line 2: this is not an answer of a blind test: unknown field `x`"), "{error}");
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "\n{\"x\": 1}\n");
}
