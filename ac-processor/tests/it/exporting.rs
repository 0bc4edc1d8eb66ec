//! `export`, in every format.

use serde_json::{Value, json};

use crate::support::{Folder, assert_holds, assert_mentions, graphviz, long_recording};

const ODD_NAMES: [&str; 8] =
    ["a\\N", "say \"hi\"", "a:b\\n", "<b>&amp;</b>", "昇龍拳", "=1+1", "@sum", "end\\"];

/// With `odd.ac`, in which every odd name is an action and a pose.
fn odd_names() -> Folder {
    let folder = Folder::example();
    let row = |name: &str| format!("1,0,10,\"{0}\",false,\"{0}\"\n", name.replace('"', "\"\""));
    folder.write(
        "odd.csv",
        format!("round,self_x,opp_x,opp_pose,on_ropes,move\n{}", ODD_NAMES.map(row).concat()),
    );
    folder.ok("learn odd.csv --profile profile.toml -o odd.ac");
    folder
}

#[track_caller]
fn assert_has_odd_names_as_text(xml: &str) {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(xml, options).unwrap();
    let texts: Vec<&str> = document.descendants().filter_map(|node| node.text()).collect();
    ODD_NAMES.iter().for_each(|name| assert!(texts.contains(name), "no {name} in {texts:?}"));
}

/// Whether every situation in a JSON export can be reached from the first, along arrows or against them.
pub(crate) fn is_connected(export: &Value) -> bool {
    let list = |key: &str| export[key].as_array().unwrap().iter();
    let links = list("action_nodes").map(|node| [&node["id"], &node["situation"]]);
    let links = links.chain(list("transitions").map(|way| [&way["action_node"], &way["outcome"]]));
    let links: Vec<_> = links.filter(|[_, to]| !to.is_null()).collect();
    let mut reached = vec![&export["situations"][0]["id"]];
    while let Some(link) = links.iter().find(|[a, b]| reached.contains(a) != reached.contains(b)) {
        reached.extend(link);
    }
    list("situations").all(|situation| reached.contains(&&situation["id"]))
}

#[test]
fn dot_has_the_whole_level_as_ellipses_and_triangles() {
    let dot = Folder::example().ok("export alice.ac --level 1 -o -");
    assert_eq!(["shape=ellipse", "shape=triangle", " -> "].map(|part| dot.matches(part).count()), [4, 8, 17]);
    assert_mentions(&dot, &["distance: close", "jab\\n50% · 2×", "1 of 2"]);
}

#[test]
fn the_data_formats_hold_every_transition() {
    let folder = Folder::example();
    let export = folder.json("export alice.ac -o -");
    let steps = export["transitions"].as_array().unwrap().iter().map(|way| way["count"].as_u64().unwrap());
    assert_eq!(steps.sum::<u64>(), 9);
    assert_holds(&export["situations"][0], &json!({ "count": 4, "values": { "distance": "medium" } }));
    assert_eq!(folder.ok("export alice.ac --format csv -o -").lines().count(), 1 + 9);
    assert_eq!(folder.ok("export alice.ac --format graphml -o -").matches("<edge ").count(), 8 + 9);
}

#[test]
fn odd_names_stay_text() {
    let folder = odd_names();
    for file in ["odd.svg", "odd.graphml"] {
        folder.ok(&format!("export odd.ac -o {file}"));
        assert_has_odd_names_as_text(&folder.text(file));
    }
    assert_mentions(&folder.ok("export odd.ac --format csv -o -"), &[",'=1+1,", ",'@sum,", ",昇龍拳,"]);
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_draws_odd_names_as_they_are() {
    let folder = odd_names();
    folder.ok("export odd.ac -o odd.dot");
    let svg = graphviz(&folder.path("odd.dot"));
    assert_has_odd_names_as_text(&svg);

    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(&svg, options).unwrap();
    let tooltips =
        document.descendants().filter_map(|node| node.attribute(("http://www.w3.org/1999/xlink", "title")));
    let lines: Vec<&str> = tooltips.flat_map(str::lines).collect();
    for name in ODD_NAMES {
        assert!(lines.contains(&format!("opp_pose: {name}").as_str()), "no {name} in {lines:?}");
    }
}

#[test]
fn graphml_has_labels_for_yed_and_keys_named_as_the_schema_wants() {
    let folder = Folder::example();
    let names = ["ball x", "ball_x", "ball/x", "höhe.1", "hp (%)"];
    folder.write("log.csv", format!("{},move\na,a,a,a,a,jab\n", names.join(",")));
    let attributes = names.map(|name| format!("{{ name = '{name}' }}")).join(", ");
    folder.write("log.toml", format!("recording = {{ action = 'move' }}\nattribute = [{attributes}]"));
    folder.ok("learn log.csv --profile log.toml -o log.ac");
    let xml = folder.ok("export log.ac --format graphml -o -");
    let document = roxmltree::Document::parse(&xml).unwrap();

    let keys: Vec<&str> = document
        .descendants()
        .filter_map(|node| node.attribute("attr.name")?.strip_prefix("situation."))
        .collect();
    assert_eq!(keys, ["ball_x_2", "ball_x", "ball_x_3", "höhe.1", "hp____"]);
    assert_eq!(texts_of(&document, "desc"), names);
    assert_eq!(texts_of(&document, "NodeLabel")[1..], ["end", "jab"]);
    assert_eq!(texts_of(&document, "EdgeLabel"), ["100%", "100%"]);
}

fn texts_of<'a>(document: &'a roxmltree::Document, tag: &str) -> Vec<&'a str> {
    document
        .descendants()
        .filter(|node| node.tag_name().name() == tag)
        .filter_map(|node| node.text())
        .collect()
}

#[test]
fn a_large_level_is_drawn_as_a_connected_part_that_says_what_is_left_out() {
    let folder = Folder::example();
    folder.write("long.csv", long_recording(3000));
    folder.ok("learn long.csv --profile profile.toml -o long.ac");
    folder.ok("export long.ac --level 0 -o long.svg");
    assert_mentions(&folder.text("long.svg"), &["Showing 10 of ", " of 3,000 steps"]);
    for top in [1, 7, 60] {
        let export = folder.json(&format!("export long.ac --top {top} --actions 2 --hide move0 -o -"));
        assert_eq!(export["coverage"]["situations"]["shown"], top);
        assert!(is_connected(&export) && !export.to_string().contains("move0"));
    }
    assert_mentions(&folder.run("export long.ac --all -o all.svg", 0).1, &["too many"]);
}

#[test]
fn a_neighbourhood_holds_what_was_selected() {
    let folder = Folder::example();
    let export = folder.json("export alice.ac --around 'action = block' --top 2 -o -");
    assert_eq!(export["action_nodes"][0]["action"], "block");
    assert_eq!(export["coverage"]["situations"]["shown"], 2);
    folder.fails("export alice.ac --around 'action = blok' -o -", &["selects no step", "`block`"]);
}

#[test]
fn knowledge_without_steps_can_be_exported() {
    let folder = Folder::example();
    folder.ok("prune alice.ac --where 'duration > 0' -o empty.ac --force");
    for format in ["dot", "svg", "graphml", "json", "csv"] {
        assert_eq!(folder.json(&format!("export empty.ac --top 3 -o empty.{format}"))["steps"]["total"], 0);
    }
}

#[test]
fn a_picture_is_by_what_explains_the_play_unless_a_level_is_named() {
    let folder = Folder::example();
    let rows = (0..600)
        .map(|row| format!("{},{},{}\n", row % 100, row % 7, ["left", "idle", "right"][row % 100 / 34]));
    folder.write("log.csv", format!("x,noise,move\n{}", rows.collect::<String>()));
    folder.write(
        "fine.toml",
        "recording = { action = 'move', every_frame = true }
         attribute = [{ name = 'last', previous = 'action' }, { name = 'x', bins = 50, range = [0, 100] }]",
    );
    folder.ok("learn log.csv --profile fine.toml -o fine.ac");
    assert_eq!(folder.json("export fine.ac -o first.svg")["steps"]["shown"], 600);
    assert_mentions(&folder.text("first.svg"), &["x: 34..68", "held 34 frames"]);
    assert_eq!(folder.json("export fine.ac --picture -o -")["attributes"], json!(["x"]));
    let situations =
        |flags: &str| folder.json(&format!("export fine.ac {flags} -o x.dot"))["situations"]["total"].clone();
    assert_eq!([situations("--by x"), situations("--by x --ranges")], [50, 5]);
    assert_eq!(folder.json("export fine.ac --where 'x < 10' -o low.svg")["steps"]["total"], 60);
}

#[test]
fn explain_shows_display_names() {
    let folder = Folder::example();
    let profile = folder
        .text("profile.toml")
        .replace("name = \"opp_pose\"", "name = \"opp_pose\"\nnames = { down = \"floored\" }");
    folder.write("named.toml", profile);
    folder.ok("learn alice.csv --profile named.toml -o named.ac");
    assert_mentions(&folder.ok("explain named.ac unseen.csv --row 6"), &["opp_pose = floored"]);
    let row = folder.json("explain named.ac unseen.csv --row 6");
    assert_eq!([&row["situation"]["opp_pose"], &row["names"]["opp_pose"]], ["down", "floored"]);
}
