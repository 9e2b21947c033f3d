//! `classify` and `entities`.

use serde_json::{Value, json};

use crate::support::{Folder, assert_close};

fn result<'a>(report: &'a Value, metric: &str) -> &'a Value {
    let results = report["results"].as_array().unwrap();
    results
        .iter()
        .find(|result| result["metric"] == metric)
        .unwrap_or_else(|| panic!("no {metric}"))
}

#[track_caller]
pub(crate) fn assert_score(folder: &Folder, line: &str, metric: &str, wanted: f64) {
    assert_close(&result(&folder.json(line), metric)["score"], wanted);
}

#[test]
fn the_table_shows_each_class_and_the_matrix() {
    let run =
        Folder::with(&[]).run("classify @classification/pred.txt -r @classification/gold.txt");
    let lines: Vec<_> =
        run.out.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for line in ["cat 100.00 66.67 80.00 3 2 0 1 3", "gold \\ predicted cat dog owl", "dog 0 1 1"] {
        assert!(lines.contains(&line.into()), "{}", run.out);
    }
    assert!(run.out.contains("65.56  macro average of 3 labels"), "{}", run.out);
}

#[test]
fn many_classes_show_the_largest_mistakes() {
    let rows: String = (0..300).map(|row| format!("c{row},c{}\n", row / 2 * 2)).collect();
    let run =
        Folder::with(&[("t.csv", &format!("gold,pred\n{rows}c7,c6\n"))]).run("classify t.csv");
    assert!(run.out.contains("the 200 most frequent of 300 classes"), "{}", run.out);
    assert!(run.out.contains("count\nc7    c6             2\n"), "{}", run.out);
}

#[test]
fn labels_stay_text_on_a_terminal_and_in_a_spreadsheet() {
    let folder = Folder::with(&[("t.csv", "gold,pred,s\n=1+1,\u{1b}[2J,0.5\nb,b,0.25\n")]);
    let run = folder.run("classify t.csv --score-field s --positive =1+1 --curves c.csv");
    assert_eq!(run.code, Some(0), "{}", run.err);
    assert!(!run.out.contains('\u{1b}') && !run.err.contains('\u{1b}'));
    assert_eq!(
        std::fs::read_to_string(folder.path("c.csv")).unwrap(),
        "system,label,threshold,tp,fp,precision,recall,fpr\n\
         t.csv,'=1+1,0.5,1,0,1,1,0\nt.csv,'=1+1,0.25,1,1,0.5,1,1\n"
    );
    folder.refuses("classify t.csv --score-field s --positive b --curves t.csv", &["overwrite"]);
}

#[test]
fn every_spelling_of_the_same_labels_scores_alike() {
    let folder = Folder::with(&[
        ("gold.txt", "1\n1\n1\n0\n"),
        ("padded.txt", "\u{feff}1.0\r\n 0 \r\n0,0\r\n0.000e+00\r\n\r\n"),
        ("words.txt", "TRUE\nfalse\nFalse\nFALSE"),
        ("header.txt", "Prediction\n1\n0\n0\n0\n"),
        ("column.csv", "label\n1\n0\n0\n0\n"),
        ("list.json", "[true, 0, 0.0, \"0\"]"),
    ]);
    for file in ["padded.txt", "words.txt", "header.txt", "column.csv", "list.json"] {
        assert_score(&folder, &format!("classify {file} -r gold.txt"), "f1", 0.5);
    }
    let piped = folder.run_with_input("classify - -r gold.txt --json", "1\n0\n0\n0\n").json();
    assert_eq!(result(&piped, "f1")["details"]["positive"], 1);
}

#[test]
fn a_table_gives_label_and_class_scores() {
    let folder = Folder::with(&[("excel.csv", "Gold;Score\n1;0,9\n0;45 %\n1;0,45\n")]);
    let report = folder.json("classify @classification/spam.csv --score-field score --per-segment");
    assert_close(&result(&report, "roc_auc")["score"], 7.5 / 9.0);
    assert_eq!(result(&report, "best_f1")["details"]["threshold"], 0.3);
    assert_eq!(result(&report, "accuracy")["per_segment"], json!([1.0, 0.0, 0.0, 1.0, 1.0, 1.0]));
    assert_eq!(report["ids"][5], "m6");
    assert_score(
        &folder,
        "classify @classification/spam.csv --weight-field weight",
        "recall",
        0.25,
    );
    assert_score(&folder, "classify excel.csv --score-field score", "roc_auc", 0.75);
}

#[test]
fn score_columns_find_their_classes_by_name() {
    let folder = Folder::with(&[
        ("t.csv", "gold,p_owl,p_cat,p_dog\ncat,0.1,0.8,0.1\ndog,0.2,0.3,0.5\nowl,0.6,0.2,0.2\n"),
        ("t.jsonl", "{\"gold\":\"b\",\"p\":[0.2,0.8]}\n{\"gold\":\"a\",\"p\":[0.5,0.5]}\n"),
    ]);
    assert_score(&folder, "classify t.csv --score-field p_*", "log_loss", -(0.24f64).ln() / 3.0);
    assert_score(&folder, "classify t.jsonl --score-field p", "log_loss", -(0.4f64).ln() / 2.0);
    assert_score(
        &folder,
        "classify t.jsonl --score-field p --labels b,a",
        "log_loss",
        -(0.1f64).ln() / 2.0,
    );
}

#[test]
fn files_with_ids_pair_by_them() {
    let folder = Folder::with(&[
        ("gold.csv", "id,label\n1,a\n2,b\n3,c\n"),
        (
            "pred.jsonl",
            "{\"id\":3,\"label\":\"c\"}\n{\"id\":\"1\",\"label\":\"a\"}\n{\"id\":2,\"label\":\"b\"}\n",
        ),
        ("short.csv", "id,label\n1,a\n3,c\n"),
        ("twice.csv", "id,label\n1,a\n1,b\n3,c\n"),
    ]);
    assert_score(&folder, "classify pred.jsonl -r gold.csv", "accuracy", 1.0);
    assert_score(&folder, "classify pred.jsonl -r gold.csv --by-position", "accuracy", 0.0);
    folder.refuses("classify short.csv -r gold.csv", &["gold.csv, line 3", "not in short.csv"]);
    folder.refuses("classify twice.csv -r gold.csv", &["twice.csv, line 3", "also on line 2"]);
}

#[test]
fn several_systems_share_their_labels() {
    let folder = Folder::with(&[("gold.txt", "0\n1\n"), ("other.txt", "0\n2\n")]);
    let report = folder.json("classify gold.txt other.txt -r gold.txt --average macro");
    assert_eq!(result(&report, "f1")["details"]["labels"], json!([0, 1, 2]));
}

#[test]
fn shards_and_groups_keep_to_the_labels_of_the_whole() {
    let (first, second) = ("0,0,0.25,x\n1,1,0.5,x\n", "2,2,0.5,y\n1,2,0.75,y\n");
    let folder = Folder::with(&[]);
    for (name, rows) in [("a", first), ("b", second), ("all", &format!("{first}{second}"))] {
        folder.write(name, format!("gold,pred,s,part\n{rows}"));
    }
    let run = |file: &str, more: &str| {
        folder.json(&format!(
            "classify {file} --format csv --score-field s --set class_scores.positive=1 {more}"
        ))
    };
    let whole = run("all", "--group-by part");
    run("a", "--save-stats a.stats");
    run("b", "--save-stats b.stats");
    let merged = folder.json("merge a.stats b.stats");
    for metric in ["f1", "mcc", "roc_auc", "log_loss"] {
        assert_eq!(result(&merged, metric)["score"], result(&whole, metric)["score"]);
    }
    assert_close(&result(&whole, "f1")["groups"][0]["score"], 1.0);
}

#[test]
fn sets_are_read_however_they_are_written() {
    let folder = Folder::with(&[
        (
            "pandas.csv",
            "gold,pred\n\"['sport', 'health']\",['sport']\n['science fiction'],\"['science fiction', 'health']\"\n[],[]\n['health'],['health']\n",
        ),
        (
            "bars.csv",
            "id,gold,pred\n1,sport|health,sport\n2,science fiction,science fiction; health\n3,,\n4,health|,health\n",
        ),
        ("numbers.csv", "id,gold,pred\n1,2 0,2\n2,1,1 0\n3,,\n4,0,0\n"),
        (
            "matrix.csv",
            "gold,pred\n[1 0 1],[0 0 1]\n[0 1 0],[1 1 0]\n[0 0 0],[0 0 0]\n[1 0 0],[1 0 0]\n",
        ),
        ("spaces.csv", "gold,pred\na b,a\n"),
    ]);
    for file in
        ["@classification/topics.jsonl", "pandas.csv", "bars.csv", "numbers.csv", "matrix.csv"]
    {
        assert_score(&folder, &format!("classify {file} --multilabel"), "f1", 2.5 / 3.0);
    }
    for file in ["@classification/topics.jsonl", "pandas.csv", "numbers.csv", "matrix.csv"] {
        folder.refuses(&format!("classify {file}"), &["add --multilabel"]);
    }
    folder.refuses("classify spaces.csv --multilabel", &["line 2", "--label-separator"]);
}

#[test]
fn bad_rows_are_named() {
    let folder = Folder::with(&[
        ("gold.txt", "1\n0\n1\n"),
        ("scores.txt", "1\n0.73\n0\n"),
        ("gap.txt", "1\n\n0\n1\n"),
        ("nan.txt", "1\n0\nnan\n"),
        ("short.txt", "1\n0\n"),
        ("names.txt", "yes\nno\nyes\n"),
        ("empty.txt", ""),
        ("tabs.txt", "a\tyes\nno\n"),
        ("total.csv", "id,gold,pred\na,1,1\nb,1,0\nTotal,2,1\n"),
        ("t.csv", "gold,pred,score,w\n1,1,0.5,1\n0,0,NaN,-2\n"),
        ("blank.csv", "gold,pred\n1,1\n0,\n"),
    ]);
    folder.refuses("classify scores.txt -r gold.txt", &["scores.txt, line 2", "0.73 is a score"]);
    assert_score(&folder, "classify scores.txt -r gold.txt --score-field text", "roc_auc", 0.5);
    assert_score(&folder, "classify scores.txt -r gold.txt --text-labels", "accuracy", 1.0 / 3.0);
    folder.refuses("classify gap.txt -r gold.txt", &["gap.txt, line 2", "missing"]);
    folder.refuses("classify nan.txt -r gold.txt", &["nan.txt, line 3", "missing"]);
    folder.refuses("classify short.txt -r gold.txt", &["gold.txt, line 3", "short.txt has 2"]);
    folder.refuses("classify names.txt -r gold.txt", &["share no label"]);
    folder.refuses("classify empty.txt -r gold.txt", &["empty.txt", "no rows"]);
    folder.refuses("classify total.csv", &["line 4", "looks like a total"]);
    folder.refuses("classify t.csv --group-by source", &["no file has that field"]);
    folder.refuses("classify tabs.txt -r tabs.txt", &["line 1", "several columns"]);
    folder.refuses("classify gold.txt", &["-r"]);
    folder.refuses("classify t.csv --score-field score", &["t.csv, line 3", "NaN"]);
    folder.refuses("classify t.csv --weight-field w", &["t.csv, line 3", "weight is -2"]);
    folder.refuses("classify t.csv --top-k 3", &["--score-field"]);
    folder.refuses("classify blank.csv", &["blank.csv, line 3", "\"pred\"", "missing"]);
}

#[test]
fn ids_are_never_scored_as_labels_nor_left_unchecked() {
    let folder = Folder::with(&[
        ("gold", "a\nb\nb\n"),
        ("gold.ids", "u1 a\nu2 b\nu3 b\n"),
        ("pred.ids", "u3 a\nu1 a\nu2 b\n"),
        ("gold.csv", "id,gold\n1,a\n2,b\n3,b\n"),
        ("shuffled.csv", "id,pred\n2.0,b\u{200b}\n1.0,a\n3.0,b\n"),
        ("resumed.csv", "id,gold,pred\n1,a,b\n2,b,b\n2,b,b\n"),
        ("codes", "E11 I10\nJ45 E11\nK21 I10\n"),
    ]);
    folder.refuses("classify pred.ids -r gold.ids", &["start with an id", "--format kaldi"]);
    assert_score(&folder, "classify pred.ids -r gold.ids --format kaldi", "f1", 2.0 / 3.0);
    folder.refuses("classify shuffled.csv -r gold", &["out of order", "--by-position"]);
    assert_score(&folder, "classify shuffled.csv -r gold.csv", "accuracy", 1.0);
    folder.refuses("classify resumed.csv", &["line 4", "repeated"]);
    assert_score(&folder, "classify resumed.csv --by-position", "accuracy", 2.0 / 3.0);
    folder.refuses("classify codes -r codes --multilabel", &["--label-separator"]);
}

#[test]
fn tags_are_read_from_a_spreadsheets_text() {
    let text =
        "\"token\"\t\"gold\"\t\"pred\"\n\"Ada\"\t\"B-PER\"\t\"B-PER\"\n\t\t\nRome\tB-LOC\tO\n";
    assert_score(&Folder::with(&[("t.tsv", text)]), "entities t.tsv", "recall", 0.5);
}

#[test]
fn a_difference_in_case_needs_a_choice() {
    let folder = Folder::with(&[
        ("t.csv", "gold,pred\nPos,POS\nneg,neg\n"),
        ("sets.csv", "gold,pred\na|b,A|b\n"),
        ("t.conll", "Ada B-PER B-per\n"),
    ]);
    folder.refuses("classify t.csv", &["\"POS\"", "only in case", "ignore"]);
    folder.refuses("classify t.csv --labels Pos,neg", &["only in case"]);
    assert_score(&folder, "classify t.csv --case ignore --positive Pos", "f1", 1.0);
    assert_score(&folder, "classify t.csv --case keep", "accuracy", 0.5);
    assert_score(&folder, "classify t.csv --labels Pos,POS,neg", "accuracy", 0.5);
    assert_score(&folder, "classify t.csv --preset sklearn --average macro", "accuracy", 0.5);
    folder.refuses("classify sets.csv --multilabel", &["only in case"]);
    assert_score(&folder, "classify sets.csv --multilabel --case ignore", "accuracy", 1.0);
    folder.refuses("entities t.conll", &["only in case", "types"]);
    assert_score(&folder, "entities t.conll --types PER,per", "f1", 0.0);
}

#[test]
fn a_group_is_averaged_over_the_classes_that_it_has() {
    let folder = Folder::with(&[
        ("t.csv", "gold,pred,s0,s1,s2,g\n0,0,1,0,0,x\n1,1,0,1,0,x\n2,2,0,0,1,y\n0,0,1,0,0,y\n"),
        (
            "t.jsonl",
            concat!(
                r#"{"gold": ["B-PER"], "pred": ["B-PER"], "g": "x"}"#,
                "\n",
                r#"{"gold": ["B-LOC"], "pred": ["B-LOC"], "g": "y"}"#,
            ),
        ),
    ]);
    for (line, metrics) in [
        ("classify t.csv --score-field s*", &["recall", "f1", "roc_auc", "average_precision"][..]),
        ("classify t.csv --labels 2,1,0", &["f1"]),
        ("entities t.jsonl --average macro", &["f1"]),
    ] {
        let report = folder.json(&format!("{line} --group-by g"));
        for metric in metrics {
            let groups = &result(&report, metric)["groups"];
            assert_eq!([&groups[0]["score"], &groups[1]["score"]], [1.0, 1.0], "{line}: {metric}");
        }
    }
}

#[test]
fn options_come_from_presets_files_and_flags() {
    let folder =
        Folder::with(&[("c.toml", "[classify]\naverage = \"micro\"\nzero_division = nan\n")]);
    let pets = "classify @classification/pred.txt -r @classification/gold.txt";
    assert_score(&folder, &format!("{pets} --config c.toml"), "f1", 4.0 / 6.0);
    assert_score(&folder, &format!("{pets} --set classify.positive=owl"), "precision", 0.5);
    assert_score(
        &folder,
        &format!("{pets} --labels cat,emu --zero-division nan --beta 2"),
        "fbeta",
        10.0 / 14.0,
    );
    folder.refuses(&format!("{pets} --preset sklearn"), &["binary averaging needs two labels"]);
}

#[test]
fn every_layout_of_the_same_tags_scores_alike() {
    let folder = Folder::with(&[
        (
            "notes.tsv",
            "-DOCSTART-\tO\tO\r\n\r\n# text = Ada\r\nAda\tB-PER\tB-PER\r\nLove lace\tI-PER\tI-PER\r\n\tO\tO\r\nLondon\tB-LOC\tO\r\n\t\t\r\n\r\n#\tB-ORG\tB-ORG\r\n2\tI-ORG\tO\r\n\u{3000}\tO\tO",
        ),
        ("gold.conll", "a X B-PER\nb X I-PER\nc X O\nd X B-LOC\n\ne X B-ORG\nf X I-ORG\ng X O\n"),
        ("pred.txt", "B-PER\nI-PER\nO\nO\n\nB-ORG\nO\nO\n"),
        ("gold.txt", "B-PER I-PER O B-LOC\nB-ORG I-ORG O\n"),
        ("pred.lines", "B-PER I-PER O O\nB-ORG O O\n"),
        (
            "t.jsonl",
            "{\"ner_tags\":[\"B-PER\",\"I-PER\",\"O\",\"B-LOC\"],\"pred\":[\"B-PER\",\"I-PER\",\"O\",\"O\"]}\n{\"ner_tags\":\"B-ORG I-ORG O\",\"pred\":\"['B-ORG', 'O', 'O']\"}\n",
        ),
    ]);
    for files in [
        "@classification/tagged.conll",
        "notes.tsv",
        "pred.txt -r gold.conll",
        "pred.lines -r gold.txt --format lines",
        "t.jsonl",
    ] {
        let report = folder.json(&format!("entities {files}"));
        assert_close(&result(&report, "f1")["score"], 0.4);
        assert_close(&result(&report, "accuracy")["score"], 5.0 / 7.0);
    }
    let table = folder.run("entities @classification/tagged.conll --scheme IOB2").out;
    assert!(table.contains("strict iob2") && table.contains("\nLOC "), "{table}");
}

#[test]
fn bad_tags_are_named() {
    let folder = Folder::with(&[
        ("gold.conll", "Ada B-PER\nleft O\n\nI O\n"),
        ("joined.conll", "Ada B-PER\nleft O\nI O\n"),
        ("cut.conll", "Ada B-PER B-PER\nI O\n"),
        ("iobes.conll", "a O O\n\n#b S-PER S-PER\n"),
        ("tokens.csv", "token,gold,pred\nAda,B-PER,B-PER\nLovelace,I-PER,O\n"),
    ]);
    folder.refuses("entities gold.conll", &["line 1", "\"Ada\" is no entity tag", "-r"]);
    folder.refuses(
        "entities joined.conll -r gold.conll",
        &["joined.conll, line 1", "3 predicted tags, but 2"],
    );
    folder.refuses("entities cut.conll", &["line 2", "2 columns"]);
    folder.refuses("entities iobes.conll --scheme iob2", &["line 3", "not of scheme iob2"]);
    folder.refuses("entities tokens.csv", &["whole sentence"]);
}

#[test]
fn a_header_of_any_name_is_no_row() {
    let classify = |gold: &str, predicted: &str| {
        Folder::with(&[("g", gold), ("p", predicted)]).json("classify p -r g")
    };
    for (gold, predicted) in [
        ("spam\n1\n0\n1\n", "spam\n1\n0\n0\n"),
        ("is spam\ntrue\nfalse\ntrue\n", "1\n0\n0\n"),
        ("1\n0\n1\n", "bert\n1\n0\n0\n"),
        ("sentiment\npos\nneg\npos\n", "sentiment\npos\nneg\nneg\n"),
        // The gold file shows that this first line is a wrong answer.
        ("1\n0\n1\n", "unsure\n0\n1\n"),
    ] {
        assert_close(&result(&classify(gold, predicted), "accuracy")["score"], 2.0 / 3.0);
    }
    let doubts = |labels| classify(labels, labels)["warnings"].to_string().contains("header");
    assert!(doubts("mood\npos\nneg\npos\nneg\n"));
    assert!(!doubts("owl\ncat\ndog\ncat\n") && !doubts("pos\nneg\npos\nneg\n"));
    Folder::with(&[("g", "nan\n1\n0\n")]).refuses("classify g -r g", &["line 1", "missing"]);
}

#[test]
fn two_files_must_hold_the_same_sentences() {
    let folder = Folder::with(&[
        ("gold", "Zoé B-PER\nleft O\n\nin O\nRome B-LOC\n"),
        ("swapped", "\nin O\nRome B-LOC\n\nZoé B-PER\nleft O\n"),
        (
            "swapped.jsonl",
            "{\"tokens\":[\"in\",\"Rome\"],\"pred\":\"O B-LOC\"}\n{\"pred\":\"B-PER O\"}\n",
        ),
        ("respelled", "zoe\u{301} B-PER\nLEFT O\n\n<unk> O\n<unk> B-LOC\n"),
        ("numbered", "1 Zoé B-PER\n2 left O\n\n1 in O\n2 Roma B-LOC\n"),
        ("tags", "B-PER B-PER\nO O\n\nO O\nB-LOC B-LOC\n"),
    ]);
    folder.refuses("entities swapped -r gold", &["swapped, line 2", "gold, line 1", "same order"]);
    folder.refuses("entities swapped.jsonl -r gold", &["\"in Rome\"", "\"Zoé left\""]);
    for file in ["respelled", "numbered", "tags"] {
        assert_score(&folder, &format!("entities {file} -r gold"), "f1", 1.0);
    }
}

#[test]
fn a_stray_label_of_one_system_does_not_change_the_average_of_another() {
    let folder = Folder::with(&[
        ("gold", "0\n1\n0\n1\n"),
        ("binary", "0\n0\n0\n1\n"),
        ("stray", "0\n1\n2\n1\n"),
    ]);
    folder.refuses("classify binary stray -r gold", &["alone, binary", "--average"]);
    // As alone: the mean of 4/5 and 2/3.
    assert_score(&folder, "classify binary stray -r gold --average macro", "f1", 11.0 / 15.0);
}

#[test]
fn statistics_of_the_first_revision_keep_their_kappa() {
    let folder = Folder::with(&[("t.csv", "gold,pred\npos,pos\nneg,neg\npos,Pos\nneg,no idea\n")]);
    folder.json("classify t.csv --labels pos,neg --case keep --save-stats new.json");
    assert_score(&folder, "merge new.json", "kappa", 1.0 / 3.0);
    // Release 0.1.0 saved these for the same rows and labels.
    assert_score(&folder, "merge @classification/listed-labels.stats.json", "kappa", 1.0);
}
