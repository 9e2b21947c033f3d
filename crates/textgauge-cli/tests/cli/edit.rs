//! The edit commands.

use serde_json::json;

use crate::support::{Folder, assert_close};

fn output(line: &str) -> String {
    Folder::with(&[]).run(line).out
}

#[test]
fn the_table_marks_the_cheapest_paths_and_all_are_listed() {
    let expected = "      b  a
  [0][1] 2
a [1][1][1]
b  2 [1][2]

3 cheapest alignments

A  a b
B  b a
   S S

A  a b *
B  * b a
   D   I

A  * a b
B  b a *
   I   D

levenshtein 2  similarity 0.0000
";
    assert_eq!(output("distance ab ba --table --all"), expected);
}

#[test]
fn chinese_columns_line_up() {
    assert!(
        output("distance 我a 我们b --table")
            .starts_with("       我  们  b\n   [0]  1   2  3\n我  1  [0] [1] 2\n")
    );
    assert!(
        output("distance 我a 我们b --align").starts_with("A  我 ** a\nB  我 们 b\n      I  S\n")
    );
}

#[test]
fn a_distance_has_the_usual_json() {
    let folder = Folder::with(&[]);
    let found = folder.json("distance kitten sitting --table --all --align");
    assert_eq!(
        (&found["results"][0]["metric"], &found["results"][0]["score"]),
        (&json!("levenshtein"), &json!(3.0))
    );
    assert_eq!(found["table"]["costs"][6], json!([6, 6, 5, 4, 3, 3, 2, 3]));
    assert_eq!(found["alignments"]["count"], 1);
    assert_eq!(found["alignment"][6], json!(["insert", null, "g"]));
    assert_close(
        &folder.json("distance bc bca --measure indel --similarity")["results"][0]["score"],
        0.8,
    );
    assert_close(
        &folder.json("distance kitten sitting --weights 1,1,2")["results"][0]["score"],
        5.0,
    );
}

#[test]
fn what_is_too_large_to_print_is_refused_or_cut() {
    let (folder, [short, long]) = (Folder::with(&[]), [150, 300].map(|len| "a".repeat(len)));
    folder.refuses(&format!("distance {short} {long} --table"), &["limit of 200"]);
    let run = folder.run(&format!("distance {short} {long} --all --limit 2 --json"));
    assert!(run.err.contains("only the first 2 of 9375970277"), "{}", run.err);
    assert_eq!(run.json()["alignments"]["listed"].as_array().unwrap().len(), 2);
}

#[test]
fn files_are_compared_whole_by_line_or_as_a_matrix() {
    let folder = Folder::with(&[
        ("a", "\u{feff}red cat\r\ndog\r\n \r\n"),
        ("b", "red cart\ndot"),
        ("whole", "red cat\r\ndog\r\n"),
        ("c", "x\n"),
    ]);
    assert_close(&folder.json("distance whole b --files")["results"][0]["score"], 2.0);
    assert_close(&folder.json("distance a c --files --words")["results"][0]["score"], 3.0);
    assert_eq!(folder.run("distance a b --lines").out, "1\n1\n");
    assert_eq!(folder.run("distance a b --matrix").out, "1\t5\n7\t1\n");
    assert_eq!(folder.json("distance a b --matrix")["matrix"], json!([[1, 5], [7, 1]]));
    folder.refuses("distance a b", &["--files", "--literal"]);
    assert_close(&folder.json("distance a b --literal")["results"][0]["score"], 1.0);
    folder.refuses("distance a c --lines", &["c has 1 line, but a has more"]);
    folder.refuses("distance a b --lines --measure hamming", &["a, line 1", "equal lengths"]);
}

#[test]
fn wrong_utterances_are_aligned_and_errors_ranked() {
    let line = "wer @edit/hyp.trn -r @edit/ref.trn --preset sclite --tokenize mixed --align";
    let text = output(line);
    assert!(
        text.contains("REF  我 用 python  写 代 码\nHYP  我 用 pytorch 写 代 码\n           S\n"),
        "{text}"
    );
    assert!(text.contains("Most frequent deletions\n1  at\n") && !text.contains("u2"), "{text}");

    let found = Folder::with(&[]).json(line);
    let segments = found["alignments"][0]["segments"].as_array().unwrap();
    let steps = segments.iter().flat_map(|segment| segment["steps"].as_array().unwrap());
    assert_eq!(
        found["results"][0]["details"]["substitutions"],
        steps.filter(|step| step[0] == "substitute").count()
    );
    assert_close(&found["results"][0]["score"], 4.0 / 15.0);
}

#[test]
fn the_lists_of_errors_have_the_length_asked_for_and_are_whole_in_json() {
    let folder =
        Folder::with(&[("hyp", "x b c d e f g h i j k l x"), ("ref", "a B C D E F G H I J K L a")]);
    let line = "wer hyp -r ref --frequent-errors 1";
    let text = folder.run(line).out;
    assert!(text.contains("substitutions\n2  a → x\n\n") && !text.contains("REF"), "{text}");
    assert_eq!(folder.json(line)["alignments"][0]["substitutions"].as_array().unwrap().len(), 12);
}

#[test]
fn groups_and_saved_segments_carry_the_counts() {
    let folder = Folder::with(&[("all.csv", "hyp,ref,who\na x,a b c,p\na b,a,q\nb,a,p\n")]);
    let found = folder.json("wer all.csv --group-by who --save-segments rows.csv");
    let counts =
        json!({ "reference_length": 4, "substitutions": 2, "deletions": 1, "insertions": 0 });
    assert_eq!(found["results"][0]["groups"][0]["details"], counts);
    let rows = std::fs::read_to_string(folder.path("rows.csv")).unwrap();
    assert!(rows.starts_with("id,system,wer,wer_reference_length,wer_substitutions,"), "{rows}");
    assert!(rows.contains("\n2,all.csv,1.0,1,0,0,1\n"), "{rows}");
}

#[test]
fn statistics_with_keywords_merge_without_their_file() {
    let folder = Folder::with(&[("a", "new fork"), ("b", "in new york"), ("list", "New York")]);
    folder.json("wer a -r b --keywords list --save-stats a.json");
    folder.json("wer b -r b --keywords list --save-stats b.json");
    std::fs::remove_file(folder.path("list")).unwrap();
    assert_close(&folder.json("merge a.json b.json")["results"][1]["score"], 0.25);
}

#[test]
fn a_trn_reference_offers_alternatives_unless_told_otherwise() {
    let (folder, line) = (Folder::with(&[]), "wer @edit/hyp.trn -r @edit/ref.trn");
    assert_close(&folder.json(line)["results"][0]["score"], 4.0 / 15.0);
    assert_close(
        &folder.json(&format!("{line} --no-alternatives"))["results"][0]["score"],
        8.0 / 19.0,
    );
}

#[test]
fn control_characters_stay_text() {
    let folder = Folder::with(&[("hyp", "a \u{1b}[2J\n"), ("ref", "a b\n")]);
    for line in [
        "wer hyp -r ref --align",
        "distance hyp ref --files --table --all",
        "search \u{1b} -d hyp --max-distance 9",
    ] {
        let out = folder.run(line).out;
        assert!(out.contains(r"\u{1b}") && !out.contains('\u{1b}'), "{out}");
    }
}

#[test]
fn search_ranks_entries_and_reads_standard_input() {
    let folder = Folder::with(&[]);
    let run = folder.run_with_input(
        "search --dictionary @edit/words.txt --top 2",
        "fery\r\n\nzzzzz\nferry termnial\n",
    );
    assert_eq!(
        run.out,
        "fery\tvery\t1\t300\nfery\tferry\t1\t40\nzzzzz\t\t\t\nferry termnial\tferry terminal\t1\t5\n"
    );
    let found = folder.json("search 渡船 -d @edit/words.txt --max-distance 1");
    assert_eq!(
        found["results"],
        json!([{ "query": "渡船", "suggestions": [{ "text": "渡轮", "distance": 1, "count": 30 }] }])
    );
    assert_eq!(folder.json("search -d @edit/words.txt")["results"], json!([]));
}

#[test]
fn a_dictionary_is_read_as_people_save_it() {
    for content in [
        "\u{feff}a cat 7\r\n\r\n  dog  2 \r\n",
        "word\tcount\na cat\t7\ndog\t2",
        "Word,Frequency\n\"a cat\",7\ndog,2\n",
        "a cat;3\ndog;2\na cat;4\n",
        "\"a cat\"\t7\ndog\t2\n",
    ] {
        let found = Folder::with(&[("words", content)]).run("search acat -d words").out;
        assert_eq!(found, "acat\ta cat\t1\t7\n", "{content:?}");
    }
}

#[test]
fn doubtful_counts_are_refused() {
    let folder = Folder::with(&[
        ("grouped", "the 1,234\ncat 5\n"),
        ("partial", "the 9\ncat 5\ndog\n"),
        ("first", "9 the\n5 cat\n"),
        ("phrases", "route 66\nmain street\nferry\n"),
        ("empty", "\n"),
        ("quoted", "the,\"1,234\"\ncat,5\ndog,2\n"),
        ("en.dic", "2\nferry/S\nvery\n"),
        ("json", "{\n\"the\": 9\n}\n"),
    ]);
    folder.refuses("search a -d grouped", &["grouped, line 1", "whole number"]);
    folder.refuses("search a -d partial", &["partial, line 3", "--no-counts"]);
    folder.refuses("search a -d first", &["Put each count last"]);
    folder.refuses("search a -d quoted", &["quoted, line 1", "whole number"]);
    folder.refuses("search a -d en.dic", &["Hunspell"]);
    folder.refuses("search a -d json", &["JSON"]);
    folder.refuses("search a -d empty", &["no entry"]);
    assert_eq!(folder.run("search route66 -d phrases").out, "route66\troute 66\t1\t1\n");
    assert_eq!(folder.run("search cat5 -d partial --no-counts").out, "cat5\tcat 5\t1\t1\n");
}

#[test]
fn no_part_of_a_table_becomes_an_entry() {
    for table in [
        ",word,count\n0,apple,5\n",
        "id,name\n1,apple\n",
        "apple\tnoun\t5\n",
        "apple;noun\n",
        "1 apple 5\n",
        "1，苹果，5\n",
    ] {
        Folder::with(&[("d", table)]).refuses("search apple -d d", &["columns", "--no-counts"]);
    }
    let search = |name, content, query| {
        Folder::with(&[(name, content)]).run(&format!("search {query} -d {name}")).out
    };
    for content in ["你好，100\n", "你好\u{3000}100\n", "词；词频\n你好；100\n"] {
        assert_eq!(search("d", content, "你好"), "你好\t你好\t0\t100\n");
    }
    assert_eq!(search("d.csv", "word\nhello\n", "word"), "word\t\t\t\n");
    assert_eq!(search("d.txt", "word\nhello\n", "word"), "word\tword\t0\t1\n");
    assert_eq!(search("d.csv", "name\n\"Li, Na\"\n", "Li,Na"), "Li,Na\tLi, Na\t1\t1\n");
    assert_eq!(search("d.txt", "Li, Na\n", "Li,Na"), "Li,Na\tLi, Na\t1\t1\n");
}

#[test]
fn a_table_of_words_is_read_by_its_header() {
    let folder = Folder::with(&[]);
    let search = |content: &str, flags: &str| {
        folder.write("d.csv", content);
        let run = folder.run(&format!("search cat -d d.csv --max-distance 9 {flags}"));
        if run.code == Some(0) { run.out } else { run.err }
    };
    for (content, flags) in [
        ("sep=;\nMy words;\n;Count;Word;\n0;7;cat;\n1;2.0;cart;\n;;;\n", ""),
        ("word, count\ncat, 7.00E+00\ncart, 2\nTotal, 9\n", ""),
        ("cat,7\ncart,2\n", ""),
        ("Wort,Art,Anzahl\ncat,n,7\ncart,n,2\n", "--entry-field wort --count-field anzahl"),
    ] {
        assert_eq!(search(content, flags), "cat\tcat\t0\t7\ncat\tcart\t1\t2\n", "{content}");
    }
    assert_eq!(search("Product\ncat\n", "--entry-field Product"), "cat\tcat\t0\t1\n");
    assert_eq!(search("cart\ncat\n", "--no-header"), "cat\tcat\t0\t1\ncat\tcart\t1\t1\n");
    for (content, remedy) in [
        ("Product\ncat\n", "--entry-field NAME. If the table has no header, add --no-header"),
        ("cart\nname\ncat\n", "--no-header"),
        ("word,seen\ncat,7\n", "--count-field"),
        ("word,count\ncat,\"4,000\"\n", "line 2: the count is no plain whole number"),
        ("word,count\n,7\n", "line 2: the entry is missing"),
    ] {
        let said = search(content, "");
        assert!(said.starts_with("error: d.csv") && said.contains(remedy), "{said}");
    }
}

#[test]
fn entries_are_not_merged_in_silence() {
    let folder = Folder::with(&[("models", "iphone 12\niphone 13\n"), ("counts", "a\t1\na\t2\n")]);
    folder.refuses("search iphone -d models", &["models, line 2", "merges", "--no-counts"]);
    assert!(folder.json("search a -d counts")["warnings"].to_string().contains("--no-counts"));
}
