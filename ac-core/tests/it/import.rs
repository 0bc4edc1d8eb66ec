//! Logs as people save them give the knowledge of a clean file.

use std::{fs, io::Write};

use ac_core::{
    ErrorKind, Form, Profile, Progress, Result, Row, WarningKind,
    import::{self, Learning, Log, Reader, Table},
    limits,
};
use flate2::{Compression, write::GzEncoder};

const CLEAN: &str = "round,x,pose,ropes,move\n\
                     1,0.5,stand,false,forward\n\
                     1,20,stand,false,forward\n\
                     1,1040.25,élan,true,jab\n\
                     2,-3.5,3,false,hook\n\
                     2,,stand,true,forward\n";

fn profile(keys: &str) -> Profile {
    let rest = r#"attribute = [{ name = "x", cuts = [0, 1, 1000] }, { name = "pose" }, { name = "ropes" }]
                  confidence = [{ abstraction = 0 }]"#;
    Profile::parse(&format!("{rest}\n[recording]\naction = 'move'\ntake = ['round']\n{keys}")).unwrap()
}

fn learn_with(keys: &str, bytes: impl AsRef<[u8]>) -> Result<Learning> {
    import::learn(&[Log::memory("log.csv", bytes.as_ref())], &profile(keys), None, &Progress::default())
}

fn learn(bytes: impl AsRef<[u8]>) -> Result<Learning> {
    learn_with("", bytes)
}

#[track_caller]
fn assert_clean_with(keys: &str, bytes: impl AsRef<[u8]>) -> Learning {
    let clean = learn_with(&format!("{keys}\n"), bytes).unwrap();
    let log = Log::memory("log.csv", CLEAN.as_bytes());
    let expected = import::learn(&[log], &profile(""), None, &Progress::default()).unwrap().knowledge;
    let describe = |knowledge: &ac_core::Knowledge| -> Vec<String> {
        let hash = knowledge.recordings().next().unwrap().hash;
        let step = |s: ac_core::Step| {
            format!("{hash:?} {} {} {} {:?}", s.row, s.action(), s.duration, s.situation().codes)
        };
        knowledge.steps().map(step).collect()
    };
    assert_eq!(describe(&clean.knowledge), describe(&expected));
    clean
}

#[track_caller]
fn assert_clean(bytes: impl AsRef<[u8]>) -> Learning {
    let learned = learn(bytes).unwrap();
    assert_eq!(learned.knowledge.len(), 4);
    assert!(learned.knowledge.to_bytes() == learn(CLEAN).unwrap().knowledge.to_bytes());
    learned
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, parts: &[&str]) {
    let message = learn(bytes).unwrap_err().to_string();
    assert!(message.starts_with("log.csv: ") && parts.iter().all(|part| message.contains(part)), "{message}");
}

/// The header, then each row.
fn read(text: &str) -> Vec<String> {
    read_bytes(text.as_bytes()).0
}

/// Likewise, with the number of warnings.
fn read_bytes(bytes: &[u8]) -> (Vec<String>, usize) {
    let mut reader = Reader::open(&Log::memory("log", bytes), &Form::default()).unwrap();
    let mut lines = vec![reader.columns().names().collect::<Vec<_>>().join("|")];
    while let Some(row) = reader.next_row().unwrap() {
        lines.push(row.cells().iter().map(|cell| cell.name()).collect::<Vec<_>>().join("|"));
    }
    (lines, reader.remarks.warnings.len())
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn each_line(change: impl Fn(&str) -> String) -> String {
    CLEAN.lines().map(|line| change(line) + "\n").collect()
}

fn european() -> String {
    CLEAN.replace(',', ";").replace('.', ",")
}

#[test]
fn delimiters() {
    for delimiter in [";", "\t", "|"] {
        assert_clean(CLEAN.replace(',', delimiter));
    }
    assert_clean_with("delimiter = ':'", CLEAN.replace(',', ":"));
}

#[test]
fn decimal_commas_and_thousands() {
    assert_clean(european());
    assert_clean(european().replace(';', "\t"));
    assert_clean(european().replace("1040", "1.040"));
    assert_clean(european().replace("1040", "1\u{202f}040").replace('-', "−"));
    assert_clean(CLEAN.replace("1040.25", "\"1,040.25\""));
    assert_clean(
        CLEAN.replace("0.5", "\"0,5\"").replace("1040.25", "\"1040,25\"").replace("-3.5", "\"-3,5\""),
    );
    assert_eq!(read("a;b\n1.234;0,5\n"), ["a|b", "1234|0.5"]);
    assert_eq!(read("a,b\n\"1,2\",0.5\n"), ["a|b", "1,2|0.5"]);
}

#[test]
fn an_ambiguous_number_names_the_key_that_settles_it() {
    let text = "round\tx\tpose\tropes\tmove\n1\t2\ta\t0\tjab\n1\t1,234\ta\t0\thook\n";
    assert_refused(text, &["line 3", "`x`", "1234 or 1.234", "decimal = "]);
    let bin = |keys| {
        learn_with(keys, text).unwrap().knowledge.steps().last().unwrap().situation().value(0).to_owned()
    };
    assert_eq!([bin("decimal = '.'"), bin("decimal = ','")], [">=1000", "1..1000"]);
}

#[test]
fn encodings() {
    assert_clean(format!("\u{feff}{CLEAN}"));
    let units: Vec<u16> = format!("\u{feff}{CLEAN}").encode_utf16().collect();
    assert_clean(units.iter().flat_map(|unit| unit.to_le_bytes()).collect::<Vec<_>>());
    assert_clean(units.iter().flat_map(|unit| unit.to_be_bytes()).collect::<Vec<_>>());
    let unmarked: Vec<u8> = CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_refused(unmarked.clone(), &["`encoding"]);
    assert_clean_with("encoding = 'utf-16le'", unmarked);

    let western = |text: &str| encoding_rs::WINDOWS_1252.encode(text).0.into_owned();
    let late =
        format!("{}{CLEAN}", "\n".repeat(150)).replacen("\n1,", &format!("{}1,", "\n".repeat(300_000)), 1);
    for text in [CLEAN.to_owned(), json_rows().join("\n").replace("\\u00e9", "é"), late] {
        let warning = assert_clean(western(&text)).warnings.remove(0);
        assert!(warning.kind == WarningKind::Encoding && warning.text.contains("`encoding`"), "{warning}");
    }
    let mixed = [CLEAN.as_bytes(), "\n".repeat(300_000).as_bytes(), &western("2,1,élan,true,jab\n")].concat();
    assert_refused(mixed, &["line 300007", "not UTF-8"]);
    assert_clean(&format!("{CLEAN}2,15,stand,true,é").as_bytes()[..CLEAN.len() + 17]);

    for (encoding, action) in
        [(encoding_rs::SHIFT_JIS, "しゃがみ強パンチ"), (encoding_rs::WINDOWS_1251, "прыжок вперёд")]
    {
        let bytes = encoding.encode(&format!("round,x,pose,ropes,move\n1,2,a,0,{action}\n")).0.into_owned();
        for keys in [String::new(), format!("encoding = '{}'", encoding.name())] {
            let learned = learn_with(&keys, bytes.clone()).unwrap();
            assert_eq!(learned.knowledge.steps().next().unwrap().action(), action);
        }
    }
}

#[test]
fn line_ends() {
    for end in ["\r\n", "\r", "\r\r\n"] {
        assert_eq!(assert_clean(CLEAN.replace('\n', end)).total.rows, 5);
    }
    assert!(assert_clean(CLEAN.trim_end()).warnings.is_empty());
    assert_clean(format!("{CLEAN}\x1a"));
}

#[test]
fn lines_above_the_header() {
    for title in [
        "Duel log\n",
        "sep=,\n",
        "Duel log,,,,\n,,,,\n",
        "# seed, 12\n\n",
        "Saved,2024,,,\n",
        "[info] a; b\n",
    ] {
        assert_clean(format!("{title}{CLEAN}"));
    }
    assert_clean(format!("sep=;\r\nDuel, day 2\n{}", european()));
    for units in [",cm,,,", "-,-,,,", "-,[m],(name),-,-"] {
        assert_clean(CLEAN.replace("move\n", &format!("move\n{units}\n")));
    }
    assert_clean_with("header = 2", format!("a,b,c,d,e\n{CLEAN}"));
    assert_clean_with("header = 501", "notes\n".repeat(500) + CLEAN);
}

#[test]
fn a_file_without_a_header_names_the_key() {
    let rows = CLEAN.split_once('\n').unwrap().1;
    assert_refused(rows, &["line 1", "columns = "]);
    assert_clean_with("columns = ['round', 'x', 'pose', 'ropes', 'move']", rows);
}

#[test]
fn a_header_repeated_by_appending() {
    let again = |heading: &str| CLEAN.replace("2,-3.5", &format!("{heading}\n2,-3.5"));
    assert_eq!(assert_clean(again("round,x,pose,ropes,move")).total.skipped["repeated header"], 1);
    assert_clean(again("\u{feff}Round,X,Pose,Ropes,Move"));
    assert_clean(format!("Day 1\n{}", again("Day 22\nround,x,pose,ropes,move")));
    assert_eq!(read("a,b\n1,x\nb,a\ny,2\na,b\n3,z\n"), ["a|b", "1|x", "2|y", "3|z"]);
}

#[test]
fn empty_rows_and_comments_are_counted_and_take_no_row_number() {
    let total = assert_clean(each_line(|line| format!("{line}\n\n, ,,,\n# note"))).total;
    assert_eq!(
        (total.rows, total.used, total.skipped["empty row"], total.skipped["comment"]),
        (23, 5, 12, 6)
    );
}

#[test]
fn padding_quotes_and_letter_case() {
    assert_clean(CLEAN.replace(',', " , "));
    assert_clean(CLEAN.replace("jab", "jab\0\0"));
    assert_clean(each_line(|line| format!("\"{}\"", line.replace(',', "\", \""))));
    assert_clean(CLEAN.replace("round,x,pose", "Round,X, POSE"));
    assert_eq!(
        read("a,b\n\"x, \"\"y\"\"\",\"1\r\n2\"\n5\" tall,3\n"),
        ["a|b", "x, \"y\"|1\n2", "5\" tall|3"]
    );
    assert_eq!(read("a,b\n\"Big\" Joe, \"1, 2\"\n,\n3,\n"), ["a|b", "\"Big\" Joe|1, 2", "3|missing"]);
}

#[test]
fn unnamed_columns_and_odd_names() {
    assert_clean(each_line(|line| format!("{line},,")));
    assert_clean(each_line(|line| format!(",{line}")));
    assert_clean(CLEAN.replace("jab", "jab,,"));
    assert_clean(CLEAN.replace("move", "move,"));
    assert_eq!(read(",pos [m],a (b)\n0,1,2\n"), ["column_1|pos [m]|a (b)", "0|1|2"]);
    assert_eq!(read("[t],[x]\n0,1\n"), ["[t]|[x]", "0|1"]);
}

#[test]
fn spellings_of_one_value() {
    assert_clean(CLEAN.replace("true", "True").replace("false", "FALSE"));
    assert_clean(european().replace("true", "WAHR").replace("false", "FALSCH"));
    assert_clean(CLEAN.replace(",3,", ",3.0,").replace("\n2,", "\n2.00,").replace("20", "2e1"));
    assert_clean(CLEAN.replace(",,", ",NaN,"));
    assert_clean_with("missing = ['NA', -999]", CLEAN.replace(",,", ",NA,"));
    assert_clean_with("missing = ['NA', -999]", CLEAN.replace(",,", ",-999,"));
    assert_eq!(read("a,b\n007,1.2.3\n"), ["a|b", "007|1.2.3"]);
}

#[test]
fn names_that_differ_in_case_stay_apart_with_a_warning() {
    let learned = learn(CLEAN.replace("hook", "Jab")).unwrap();
    assert_eq!(
        learned.knowledge.steps().map(|step| step.action()).collect::<Vec<_>>(),
        ["forward", "jab", "Jab", "forward"]
    );
    assert!(learned.warnings.iter().any(|warning| warning.text.contains("`Jab`")), "{:?}", learned.warnings);
}

#[test]
fn a_formula_guard_comes_off() {
    assert_eq!(read("a,b\n1,'=1+1\n2,''@x\n3,'@x\n4,'tis\n"), ["a|b", "1|=1+1", "2|'@x", "3|@x", "4|'tis"]);
}

#[test]
fn a_last_row_cut_off_anywhere_is_left_out_with_a_warning() {
    let last = "2,15,\"stand\",true,forward";
    for end in 1..last.len() {
        let learned = assert_clean(format!("{CLEAN}{}", &last[..end]));
        assert!(learned.warnings[0].text.starts_with("log.csv: line 7: this row is cut off"), "{end}");
    }
    assert_clean(format!("{CLEAN}2,15\0\0\0\0"));
    for joint in ["\n", ""] {
        assert_clean(CLEAN.replace("2,-3.5", &format!("1,7{joint}round,x,pose,ropes,move\n2,-3.5")));
    }
}

#[test]
fn gzip_whole_joined_cut_off_and_damaged() {
    assert_clean(gzip(CLEAN));
    assert_clean([gzip(&CLEAN[..30]), gzip(&CLEAN[30..])].concat());
    let longer = gzip(format!("{CLEAN}2,15,stand,true,parry\n"));
    assert_eq!(assert_clean(&longer[..longer.len() - 11]).warnings.len(), 1);
    let mut damaged = gzip(CLEAN);
    damaged[50] ^= 1;
    assert_refused(damaged, &["damaged", "line "]);
}

#[test]
fn gzip_followed_by_zeros_gives_all_its_rows() {
    for zeros in [1, 3, 9, 512, 200_000] {
        assert_clean([gzip(CLEAN), vec![0; zeros]].concat());
        assert_clean([gzip(&CLEAN[..30]), gzip(""), gzip(&CLEAN[30..]), gzip(""), vec![0; zeros]].concat());
    }
}

#[test]
fn gzip_that_is_cut_anywhere_gives_the_rows_before_and_is_refused_if_more_follows() {
    let (first, second) = (long_log(3, 60), long_log(5, 60));
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(first.as_bytes()).unwrap();
    let (packed, before) = (encoder.finish().unwrap(), read(&first));
    let mut most = 0;
    for end in packed.len() / 2..packed.len() - 4 {
        let (alone, _) = read_bytes(&packed[..end]);
        assert!(before.starts_with(&alone) && alone.len() + 1 >= most, "{end}");
        most = alone.len();
        let (rows, warnings) = read_bytes(&[&packed[..end], &[0; 100]].concat());
        assert!(before.starts_with(&rows) && rows.len() + 1 >= alone.len() && warnings > 0, "{end}");
        let joined = Log::memory("log.csv", [&packed[..end], &gzip(&second)].concat());
        assert!(import::Table::read(&joined, &Default::default()).is_err(), "{end}");
    }
    assert_eq!(most, before.len());
}

#[test]
fn headers_of_numbers_rows_of_words_and_arff() {
    assert_eq!(read(",0,1,2\n0,5,6,7\n1,5,6,8\n")[0], "column_1|0|1|2");
    assert_refused("x,o\no,x\nx,x\no,o\n", &["line 1", "columns = "]);
    assert_eq!(read("\"x\",\"y\"\n\"1\",5,6\n\"2\",7,8\n"), ["column_1|x|y", "1|5|6", "2|7|8"]);
    let arff =
        "% notes\n@RELATION r\n@attribute 'ball x' real\n@attribute move{a}\n@DATA\n?,'a, b'\n% end\n1,c\n";
    assert_eq!(read(arff), ["ball x|move", "missing|a, b", "1|c"]);
}

#[test]
fn ragged_rows_name_the_line_and_the_key() {
    let short = CLEAN.replace("2,-3.5", "1,7\n2,-3.5");
    assert_refused(&short, &["line 5", "2 cells", "short_rows"]);
    assert_eq!(assert_clean_with("short_rows = 'skip'", short).total.skipped["too few cells"], 1);
    let trimmed = "round,move,pose,ropes,x\n1,jab,a\n1,hook,a,0,5\n";
    let filled = learn_with("short_rows = 'fill'", trimmed).unwrap().knowledge;
    assert_eq!(filled.steps().next().unwrap().situation().value(0), "missing");
    assert_refused(CLEAN.replace("1040.25", "1040,25"), &["line 4", "6 cells", "decimal comma"]);
    assert_refused(CLEAN.replace("élan", "\"élan"), &["line 4", "never closed"]);
}

#[test]
fn bad_input_names_the_file_the_place_and_the_cause() {
    assert_refused(CLEAN.replace("20", "far"), &["line 3", "`x`", "far"]);
    assert_refused(CLEAN.replace("pose", "poze"), &["`pose`", "`poze`"]);
    assert_refused("", &["no header"]);
    assert_refused(b"PK\x03\x04....", &["workbook"]);
    assert_refused((0..=255).collect::<Vec<u8>>(), &["not text"]);
    assert_refused("{\"a\": 1}\n{\"a\" 2}\n", &["line 2", "`:`"]);
}

fn json_rows() -> [&'static str; 5] {
    [
        r#"{"round": 1, "move": "forward", "pose": "stand", "ropes": false, "x": 0.5}"#,
        r#"{"round": 1, "x": 20.0, "pose": "stand", "ropes": false, "move": "forward"}"#,
        r#"{"round": 1, "x": 1040.25, "pose": "\u00e9lan", "ropes": true, "move": "jab", "extra": null}"#,
        r#"{"round": 2, "x": -3.5, "pose": "3", "ropes": false, "move": "hook"}"#,
        r#"{"round": 2, "x": NaN, "pose": "stand", "ropes": true, "move": "forward"}"#,
    ]
}

#[test]
fn json_lines_arrays_and_documents() {
    let (lines, list) = (json_rows().join("\r\n"), json_rows().join(",\n "));
    assert_clean(&lines);
    assert_clean(format!("```json\n{lines}\n```"));
    assert_clean(format!("// exported today\n{lines}\n# end"));
    assert_clean(gzip(format!("\u{feff}{lines}\n\n")));
    assert_clean(format!("[\n{list}\n]"));
    assert_clean(format!(r#"{{"v": [1], "log": {{"frames": [{list}]}}, "end": 0}}"#));
    let two = format!(r#"{{"players": [{{"name": "a"}}], "frames": [{list}]}}"#);
    assert_eq!(assert_clean(&two).warnings[0].kind, WarningKind::Guess);
    let tied = format!(r#"{{"players": [{list}], "frames": [{list}]}}"#);
    assert_refused(&tied, &["`players` and `frames`", "records = "]);
    assert_clean_with("records = 'frames'", two);
    for cut in [format!("{lines}\n{{\"new\": 1, \"x\": 1"), format!("[{list},")] {
        assert_eq!(assert_clean(cut).warnings.len(), 1);
    }
}

#[test]
fn nested_and_late_json_fields_become_columns() {
    let rows = read("{\"self\": {\"pos\": [1, 2]}}\n{\"hit\": [{\"by\": \"jab\"}]}\n");
    assert_eq!(rows, ["self.pos.0|self.pos.1|hit.0.by", "1|2|missing", "missing|missing|jab"]);
}

#[test]
fn input_past_a_limit_is_refused() {
    let wide = (0..=limits::COLUMNS).map(|n| format!("c{n}")).collect::<Vec<_>>().join(",");
    let fields: String = (0..=limits::COLUMNS).map(|n| format!("{{\"c{n}\": 1}}\n")).collect();
    let names: String = (0..=limits::DISTINCT_VALUES).map(|n| format!("1,1,a,0,m{n}\n")).collect();
    let long = "x".repeat(limits::ROW_BYTES + 1);
    let deep = "{\"a\":".repeat(limits::NESTING + 1);
    for text in [
        wide,
        fields,
        format!("{CLEAN}{names}"),
        format!("{CLEAN}{long}"),
        format!("{{\"a\": \"{long}"),
        deep,
    ] {
        assert_eq!(learn(&text).unwrap_err().kind, ErrorKind::Limit, "{}", &text[..20]);
    }
}

/// Long enough to cross the reader's buffer many times, with more distinct numbers than two bytes can tell apart.
fn long_log(seed: usize, rows: usize) -> String {
    let row = |n: usize| {
        let (pose, action) = (["a", "a_long_pose", ""][n / 5 % 3], ["jab", "hook"][(n * seed / 7) % 2]);
        format!("{},{},{pose},{},{action}\r\n", n / 900, (n * seed) as f64 / 8.0, n % 11 < 4)
    };
    "round,x,pose,ropes,move\r\n".to_owned() + &(0..rows).map(row).collect::<String>()
}

#[test]
fn plain_lines_quoted_lines_and_tables_agree() {
    let text = long_log(3, 70_000);
    let quoted: String = text.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect();
    let rows = read(&text);
    assert!(rows == read(&quoted));
    let table = Table::read(&Log::memory("log.csv", text.as_bytes()), &Form::default()).unwrap();
    let mut row = Row::new(&table.columns);
    for number in (0..table.rows).rev() {
        table.fill(number, &mut row);
        assert_eq!(
            row.cells().iter().map(|cell| cell.name()).collect::<Vec<_>>().join("|"),
            rows[number + 1]
        );
    }
    assert_eq!(
        (table.rows, table.number(69_999, 1), table.number(0, 3)),
        (70_000, Some(26_249.625), Some(1.0))
    );
    assert_eq!(
        (table.text(5, 2), table.name(10, 2), table.number(5, 2)),
        (Some("a_long_pose"), "missing".into(), None)
    );
}

#[test]
fn a_table_names_the_line_of_a_bad_row() {
    let log = Log::memory("log.csv", format!("Title\n{}", CLEAN.replace("2,-3.5", "\n2,far")).into_bytes());
    let error = Table::read(&log, &Form::default()).unwrap().learn(&profile(""), None).unwrap_err();
    assert!(error.to_string().starts_with("log.csv: line 7"), "{error}");
}

#[test]
fn learning_depends_on_neither_order_nor_threads() {
    let mut logs: Vec<Log> =
        (1..7).map(|n| Log::memory(format!("{n}.csv"), long_log(n, 500).into_bytes())).collect();
    let bytes = |logs: &[Log], threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| import::learn(logs, &profile(""), None, &Progress::default()))
            .unwrap()
            .knowledge
            .to_bytes()
    };
    let forwards = bytes(&logs, 1);
    logs.reverse();
    assert!(bytes(&logs, 4) == forwards);
    let cancelled = Progress::default();
    cancelled.cancel();
    assert_eq!(import::learn(&logs, &profile(""), None, &cancelled).unwrap_err().kind, ErrorKind::Cancelled);
}

#[test]
fn a_folder_may_hold_strays_and_copies() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("day 2")).unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("LICENSE", "Permission is granted, free of charge, to all.\nNo warranty, at all.\n");
    assert!(import::find(&[folder.path()]).unwrap_err().to_string().contains("only `LICENSE`"));
    for (name, text) in
        [("a.CSV", CLEAN), ("day 2/b.txt", CLEAN), ("._a.csv", "\0"), ("scores.csv", "who,won\nann,3\n")]
    {
        write(name, text);
    }
    write("settings.json", "{\"volume\": 3}");
    let found = import::find(&[folder.path()]).unwrap();
    assert_eq!(found.logs.iter().map(Log::name).collect::<Vec<_>>(), ["a.CSV", "b.txt", "scores.csv"]);
    assert_eq!(found.left_out.len(), 2);
    let learned = import::learn(&found.logs, &profile(""), None, &Progress::default()).unwrap();
    assert_eq!((learned.knowledge.len(), learned.total.rows, learned.total.used), (4, 10, 5));
    assert_eq!(learned.files[1].duplicate_of.as_deref(), Some(found.logs[0].path()));
    assert_eq!(learned.warnings.len(), 2, "{:?}", learned.warnings);
}
