//! Real recordings of Super Smash Bros. Melee, whose figures under a literal implementation are known.

use std::fs;

use serde_json::json;

use crate::{
    exporting::is_connected,
    support::{Folder, assert_holds, graphviz, real_play},
};

/// One player's first 15 games learned as `p01.ac`, and the last 5 in `test`.
fn split() -> Folder {
    let data = real_play("melee");
    let files = fs::read_dir(data.join("games")).unwrap();
    let mut games: Vec<String> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    games.retain(|name| name.starts_with("p01_") && name.ends_with("_falco.csv.gz"));
    games.sort();
    let folder = Folder::empty();
    for (side, names) in [("train", &games[..15]), ("test", &games[games.len() - 5..])] {
        for name in names {
            folder.write(&format!("{side}/{name}"), fs::read(data.join("games").join(name)).unwrap());
        }
    }
    folder.write("profile.toml", fs::read(data.join("profile.toml")).unwrap());
    folder.ok("learn train --profile profile.toml --trainer p01 -o p01.ac");
    folder
}

#[test]
#[ignore = "needs AC_REAL_PLAY"]
fn the_split_gives_the_known_figures() {
    let folder = split();
    let level = |[situations, action_nodes, transitions]: [u32; 3]| json!({ "situations": situations, "action_nodes": action_nodes, "transitions": transitions });
    let levels = [
        [22_130, 22_256, 22_366],
        [21_535, 21_850, 22_211],
        [21_017, 21_524, 22_070],
        [16_993, 18_925, 20_969],
        [14_226, 17_106, 19_964],
        [11_741, 15_420, 18_841],
    ];
    assert_holds(&folder.json("info p01.ac"), &json!({ "steps": 22_457, "levels": levels.map(level) }));
    let score = json!({ "decisions": 6432, "agreement": 2856.0 / 6432.0, "no_answer": 621 });
    assert_holds(&folder.json("evaluate p01.ac test"), &score);
    folder.ok("ship p01.ac -o shipped.ac");
    assert!(folder.bytes("shipped.ac").len() <= 25 * 22_457);
}

#[test]
#[ignore = "needs AC_REAL_PLAY and Graphviz"]
fn every_level_has_a_connected_picture_that_graphviz_accepts() {
    let folder = split();
    for level in 0..6 {
        let export = folder.json(&format!("export p01.ac --level {level} --top 12 -o -"));
        assert!(is_connected(&export), "level {level}");
        folder.ok(&format!("export p01.ac --level {level} --top 12 -o part.dot"));
        assert_eq!(graphviz(&folder.path("part.dot")).matches("<ellipse").count(), 12);
    }
}
