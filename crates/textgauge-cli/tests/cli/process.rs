//! The program among other processes: closed pipes, signals, endless input and its own files.

use std::io::Write;
use std::process::{Child, Output};

use crate::support::Folder;

fn with_closed_output(folder: &Folder, line: &str) -> Output {
    let mut child = folder.command(line).spawn().unwrap();
    drop(child.stdout.take());
    child.wait_with_output().unwrap()
}

/// Writes `text` again and again, until the program has ended.
fn fed_endlessly(mut child: Child, text: &str) -> Output {
    let mut input = child.stdin.take().unwrap();
    let block = text.repeat(1000);
    while input.write_all(block.as_bytes()).is_ok() {}
    child.wait_with_output().unwrap()
}

fn trained() -> Folder {
    let folder = Folder::with(&[("t", "a b\nb a c\n"), ("r", "a c\nb b\n")]);
    folder.json("lm train t --order 2 -o m.arpa");
    folder
}

#[test]
fn a_closed_pipe_costs_no_gate_and_no_file() {
    let folder = trained();
    for (command, gate) in [
        ("perplexity t -m m.arpa --per-segment", "perplexity.max=1"),
        ("perplexity t -m m.arpa --per-token", "perplexity.max=1"),
        ("chrf t -r r --html -", "chrf.min=1"),
        ("chrf t -r r --save-segments -", "chrf.min=1"),
        ("meteor t -r r --align --json", "meteor.min=1"),
    ] {
        let failed = with_closed_output(&folder, &format!("{command} --gate {gate}"));
        assert_eq!(failed.status.code(), Some(1), "{command}: {failed:?}");
        let saved = with_closed_output(&folder, &format!("{command} --save-stats s.json"));
        assert_eq!(saved.status.code(), Some(0), "{command}: {saved:?}");
        std::fs::remove_file(folder.path("s.json")).expect(command);
    }
}

#[test]
fn a_command_that_only_prints_stops_at_a_closed_pipe() {
    let folder = trained();
    let mut child = folder.command("perplexity - -m m.arpa --per-segment").spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(fed_endlessly(child, "a b\n").status.code(), Some(0));
}

#[test]
fn endless_input_stops_at_the_end_of_the_other_file() {
    let folder = Folder::with(&[("one", "a\n")]);
    let blank = format!("{:100}\n", "");
    for (line, text, problem) in [
        ("distance - one --lines", "a\n", "one has 1 line, but standard input has more"),
        ("distance one - --lines", "a\n", "one has 1 line, but standard input has more"),
        ("distance one - --lines", &blank, "blank lines are past the limit"),
    ] {
        let output = fed_endlessly(folder.command(line).spawn().unwrap(), text);
        assert!(String::from_utf8_lossy(&output.stderr).contains(problem), "{output:?}");
    }
}

#[test]
fn two_outputs_may_not_share_a_name() {
    let folder = Folder::with(&[]);
    std::fs::create_dir(folder.path("sub")).unwrap();
    // The input is absent, so these are refused before it is read.
    for line in [
        "classify absent.csv --score-field p --curves x.csv --save-segments x.csv",
        "chrf absent --html ./x --save-stats sub/../x",
    ] {
        folder.refuses(line, &["would overwrite what --"]);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("x", folder.path("link")).unwrap();
        folder.refuses("chrf absent --html link --save-stats x", &["would overwrite what --"]);
        folder.write("t", "a\n");
        folder.json("chrf t -r t --html /dev/null --save-stats /dev/null");
    }
}

#[test]
fn the_rows_of_many_chunks_come_system_by_system() {
    const SEGMENTS: usize = 300;
    let line = |letter: &str| format!("{}\n", letter.repeat(500));
    let folder =
        Folder::with(&[("a", &line("x").repeat(SEGMENTS)), ("b", &line("y").repeat(SEGMENTS))]);
    folder.json("exact_match a b -r a --save-segments out.csv");
    let rows = |end: &str| String::from_iter((1..=SEGMENTS).map(|id| format!("{id},{end}\n")));
    let expected = format!("id,system,exact_match\n{}{}", rows("a,1.0"), rows("b,0.0"));
    assert_eq!(std::fs::read_to_string(folder.path("out.csv")).unwrap(), expected);
    let report = folder.json("meteor a -r a --align");
    assert_eq!(report["alignments"].as_array().unwrap().len(), SEGMENTS);
    assert_eq!(report["results"][0]["segments"], SEGMENTS);
}

#[test]
fn saved_perplexities_are_those_of_the_results() {
    let folder = trained();
    folder.json("lm train r --order 2 -o n.arpa");
    let report =
        folder.json("perplexity t -m m.arpa -m n.arpa --per-segment --save-segments s.jsonl");
    let saved = std::fs::read_to_string(folder.path("s.jsonl")).unwrap();
    let rows: Vec<serde_json::Value> = saved.lines().map(|row| row.parse().unwrap()).collect();
    assert_eq!(rows.len(), 4);
    for result in report["results"].as_array().unwrap() {
        let own = rows.iter().filter(|row| row["system"] == result["system"]);
        let values = own.map(|row| row[result["metric"].as_str().unwrap()].clone());
        assert_eq!(serde_json::Value::from_iter(values), result["per_segment"]);
    }
}

#[cfg(unix)]
mod signals {
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Child, Command, Stdio};
    use std::time::Duration;

    use crate::support::Folder;

    const TRAIN: &str = "lm train - --order 2 -o m.arpa";

    fn files(folder: &Folder) -> usize {
        std::fs::read_dir(folder.path("")).unwrap().count()
    }

    /// Sends `signal` once the program has begun its file and waits for input.
    fn send(signal: i32, child: &mut Child, folder: &Folder) {
        while files(folder) == 0 {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(5));
        }
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    #[test]
    fn a_signal_leaves_no_draft() {
        // Tests that run in the background inherit SIGINT and SIGHUP as ignored.
        let folder = Folder::with(&[]);
        let mut child = folder.command(TRAIN).spawn().unwrap();
        let _still_open = child.stdin.take();
        send(libc::SIGTERM, &mut child, &folder);
        assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGTERM));
        assert_eq!(files(&folder), 0);
    }

    #[test]
    fn a_signal_that_the_parent_ignores_stays_ignored() {
        let folder = Folder::with(&[]);
        let mut shell = Command::new("sh");
        shell.args(["-c", "trap '' HUP && exec \"$@\"", "sh", env!("CARGO_BIN_EXE_textgauge")]);
        shell.args(TRAIN.split(' ')).current_dir(folder.path(""));
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = shell.spawn().unwrap();
        send(libc::SIGHUP, &mut child, &folder);
        std::io::Write::write_all(child.stdin.as_mut().unwrap(), b"a b\nb a c\n").unwrap();
        assert!(child.wait_with_output().unwrap().status.success());
        assert!(folder.path("m.arpa").exists());
    }
}
