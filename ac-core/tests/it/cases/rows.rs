//! The rows that knowledge keeps come back as they were, and take little room.

use std::io::Write;

use ac_core::{
    Columns, Knowledge, Learner, Profile, Progress, Row,
    import::{Log, Reader},
    retrain,
};

use super::{DUEL, learn, rows, story};
use crate::tests::dice::Dice;

/// Makes a row's cells from its number.
type Maker = fn(&mut Dice, usize) -> Vec<String>;

const LOGS: [(&str, Maker); 11] = [
    ("coins", |dice, _| (0..8).map(|_| dice.roll(2).to_string()).collect()),
    ("noise", |dice, _| (0..4).map(|_| format!("{:.2}", 50.0 * dice.signed())).collect()),
    ("six digits", |dice, _| (0..4).map(|_| format!("{:.5e}", dice.signed() * dice.share())).collect()),
    ("singles", |dice, _| (0..4).map(|_| ((dice.signed() * dice.share()) as f32).to_string()).collect()),
    ("doubles", |dice, _| (0..4).map(|_| (dice.signed() / (0.1 + dice.share())).to_string()).collect()),
    ("sums with rounding errors", |dice, _| {
        (0..4).map(|_| (dice.roll(90_000) as f64 * 0.001 - 40.7 + 0.1).to_string()).collect()
    }),
    ("a clock and waves", |_, row| {
        (0..4)
            .map(|it| format!("{:.3}", row as f64 / 60.0 + (row as f64 / 40.0).sin() * f64::from(it)))
            .collect()
    }),
    ("a few boards", |dice, _| {
        let mut board = Dice::new(dice.roll(40) as u64);
        (0..30).map(|_| board.roll(4).to_string()).collect()
    }),
    ("many boards and a clock", |dice, row| {
        let mut board = Dice::new(dice.roll(300) as u64);
        (0..12).map(|_| board.roll(9).to_string()).chain([row.to_string()]).collect()
    }),
    ("nothing moves", |_, _| vec!["1.5".to_owned(); 6]),
    ("words and gaps", |dice, _| {
        let words = [
            "",
            "stand",
            "missing",
            "007",
            "inf",
            "-0.0",
            "TRUE",
            "ünï",
            "1e300",
            "12345678901234567890",
            "3",
        ];
        let name = format!("p{}", dice.roll(400));
        (0..3).map(|_| words[dice.roll(11) as usize].to_owned()).chain([name]).collect()
    }),
];

#[test]
fn rows_come_back_as_they_were_and_take_no_more_room_than_the_gzipped_log() {
    for ((name, make), length) in LOGS.into_iter().flat_map(|log| [(log, 2000), (log, 40_000)]) {
        let mut dice = Dice::new(5);
        let lines: Vec<String> = (0..length).map(|row| make(&mut dice, row).join(",") + ",idle").collect();
        let columns: Vec<String> = (1..lines[0].split(',').count()).map(|it| format!("c{it:02}")).collect();
        let text = format!("{},move\n{}", columns.join(","), lines.join("\n"));
        let label = columns.iter().map(|column| format!("{{{column}}}")).collect::<String>();
        let learned = learn(&format!("recording.action = 'move'\n[[stage.label]]\ntext = '{label}'"), &text);
        let knowledge = Knowledge::from_bytes(&learned.to_bytes()).unwrap();

        let log = Log::kept(&knowledge, knowledge.recordings().next().unwrap().hash).unwrap();
        let mut reader = Reader::open(&log, &Default::default()).unwrap();
        for row in rows(&text) {
            let kept = reader.next_row().unwrap().unwrap();
            for (column, cell) in row.columns().names().zip(row.cells()) {
                let twin = kept.cell(kept.columns().require(column).unwrap());
                assert_eq!((twin.name(), twin.number()), (cell.name(), cell.number()), "{name}");
            }
        }
        assert!(reader.next_row().unwrap().is_none());

        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
        gzip.write_all(text.as_bytes()).unwrap();
        let (room, most) = (
            knowledge.to_bytes().len() - knowledge.keep(|_| true).to_bytes().len(),
            gzip.finish().unwrap().len(),
        );
        assert!(room <= most, "{name}, {length} rows: {room} bytes against {most}");
    }
}

#[test]
fn takes_that_the_game_ends_and_rows_that_it_was_refused_are_formed_again() {
    let mut row = Row::new(&Columns::new(["round", "distance", "hurt", "move"]));
    let mut learner = Learner::new(&Profile::parse(DUEL).unwrap(), row.columns(), "bout", None).unwrap();
    for (number, line) in
        ["1,10,false,jab", "1,far,false,hook", "1,30,false,back", "1,30,true,back"].iter().enumerate()
    {
        line.split(',').enumerate().for_each(|(column, text)| row.set_text(column, text));
        assert_eq!(learner.push(&row).is_err(), number == 1);
        if number == 2 {
            learner.end_take();
        }
    }
    let other = Profile::parse(&DUEL.replace("[20, 60]", "[20, 70]")).unwrap();
    let again =
        retrain::relearn(&learner.finish().unwrap().knowledge, &[], &other, &Progress::default()).unwrap();
    assert_eq!(story(&again.knowledge), "close/false:jab×1 medium/false:back×1 | medium/true:back×1");
}

#[test]
fn sides_that_were_swapped_stay_swapped_without_the_log() {
    let profile = "recording = { action = 'self_move', swap = [['self_*', 'opp_*']] }\nattribute = [{ name = 'self_x', cuts = [5] }]";
    let table = "self_x,opp_x,self_move,opp_move,opp_id\n1,9,jab,block,4\n2,3,hook,duck,4";
    let plain = profile.replace(", swap = [['self_*', 'opp_*']]", "");
    let both = Knowledge::merge(&[learn(profile, table), learn(&plain, table)], None).unwrap().knowledge;
    let other = Profile::parse(&plain.replace("[5]", "[2]")).unwrap();
    let again = retrain::relearn(&both, &[], &other, &Progress::default()).unwrap().knowledge;
    assert_eq!(story(&again), "<2:jab×1 >=2:hook×1 | >=2:block×1 >=2:duck×1");
}
