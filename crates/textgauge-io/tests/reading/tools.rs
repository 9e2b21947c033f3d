//! The files of particular tools and APIs.

use serde_json::{Value, json};
use textgauge_io::Missing;

use crate::support::{Files, file};

fn log(records: &[Value]) -> Files {
    file("a.jsonl", records.iter().map(|record| format!("{record}\n")).collect::<String>())
}

/// A log of lm-evaluation-harness with one record, which has `more` fields.
fn harness(responses: Value, target: &str, more: Value) -> Files {
    let mut record = json!({"doc_id": 0, "target": target, "filtered_resps": responses});
    record.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    log(&[record])
}

#[test]
fn icefall_lists_words_or_characters() {
    let words = "u1:\tref=[\"IT'S\", 'A']\nu1:\thyp=[]\nu1:\ttimestamp_hyp=[0.5]\n\
                 u2:\tref=[noise] B\nu2:\thyp=B C\n";
    assert_eq!(file("a", words).gives(&[" = IT'S A", "B C = [noise] B"]).read().ids, ["u1", "u2"]);
    file("a", "u1:\tref=['渡', '轮']\nu1:\thyp=['杜', '轮']\n").gives(&["杜轮 = 渡轮"]);
    file("a", "u1:\tref=['1', '2']\nu1:\thyp=['1']\n").gives(&["1 = 1 2"]);
    file("a", "u1:\tref=['A']\nu2:\thyp=['A']\n").fails(&["line 1:", "hyp="]);
    file("a", "u1:\tref=['A']\nu1:\thyp=['A', 'B").fails(&["line 2:"]);
}

#[test]
fn likelihoods_and_the_numbers_of_choices_are_no_texts() {
    harness(json!([-30.5]), "in 1999", json!({"bits_per_byte": [-30.5, 7]})).fails(&["likelihood"]);
    harness(json!([["-0.5", "True"]]), " pier", json!({})).fails(&["likelihood"]);
    harness(json!([[-3.5, false], [-0.5, true]]), "1", json!({}))
        .fails(&["likelihood", "classify"]);
    harness(json!(["Nile"]), "1", json!({"doc": {"choices": ["Po", "Nile"], "right": "Nile"}}))
        .fails(&["numbers of choices", "--ref-field"])
        .with(|o| o.ref_fields = vec!["doc.right".into()])
        .gives(&["Nile = Nile"]);
    harness(json!(["-2.5"]), "3", json!({})).gives(&["-2.5 = 3"]);
}

#[test]
fn a_printed_target_gives_its_items_and_itself() {
    harness(json!(["[a]"]), "['a', 'b']", json!({})).gives(&["[a] = a | b | ['a', 'b']"]);
    let record = json!({"doc_id": 0, "target": "['a']", "filtered_resps": ["b"]});
    file("hyp", "a\n").and("ref.jsonl", record.to_string()).gives(&["a = a | ['a']"]);
}

#[test]
fn an_extracted_answer_is_not_compared_with_a_whole_solution() {
    let files = harness(json!(["8"]), "4 + 4 = 8\n#### 8", json!({})).gives(&["8 = 8"]);
    assert!(files.read().notes[1].contains("--ref-field target"));
    files.with(|o| o.ref_fields = vec!["target".into()]).gives(&["8 = 4 + 4 = 8\n#### 8"]);
    harness(json!(["It is 8."]), "So \\boxed{8}.", json!({"exact_match": 1})).fails(&[
        "line 1:",
        "an answer",
        "--ref-field target",
    ]);
    harness(json!([" paris."]), "Paris", json!({"exact_match": 1})).gives(&[" paris. = Paris"]);
}

#[test]
fn each_epoch_of_inspect_is_a_segment() {
    let sample = |epoch, content| {
        let output = json!({"choices": [{"message": {"content": content}}]});
        json!({"id": "q", "epoch": epoch, "target": ["x", "y"], "output": output})
    };
    let parts = json!([{"type": "reasoning", "reasoning": "hm"}, {"type": "text", "text": "b"}]);
    let files = log(&[sample(1, json!("a")), sample(2, parts)]).gives(&["a = x | y", "b = x | y"]);
    assert_eq!(files.read().ids, ["q", "q (epoch 2)"]);
}

/// The `output` of OpenAI's Responses API.
fn output(text: &str) -> Value {
    json!([
        {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "hm"}]},
        {"type": "message", "content": [{"type": "output_text", "text": text}]},
    ])
}

#[test]
fn a_message_is_its_shown_parts() {
    let texts =
        json!([{"type": "thinking"}, {"type": "text", "text": "a"}, {"type": "text", "text": "b"}]);
    let parts = json!([{"text": "hm", "thought": true}, {"text": "ab"}]);
    for record in [
        json!({"output": output("ab")}),
        json!({"role": "assistant", "content": texts}),
        json!({"candidates": [{"content": {"parts": parts}}]}),
    ] {
        log(&[record]).and("ref", "x\n").gives(&["ab = x"]);
    }
    log(&[json!({"output": output("a")}), json!({"output": [{"type": "reasoning"}]})])
        .and("ref", "x\ny\n")
        .fails(&["line 2:", "--missing"]);
}

#[test]
fn a_batch_is_paired_by_the_users_ids() {
    let bodies: [fn(&str) -> Value; 2] =
        [|text| json!({"output": output(text)}), |text| json!({"choices": [{"text": text}]})];
    for body in bodies {
        let result = |id: u8, text| json!({"id": format!("batch_{text}"), "custom_id": id, "response": {"body": body(text)}});
        let failed = json!({"id": "batch_c", "custom_id": 3, "response": null});
        log(&[failed, result(2, "b"), result(1, "a")])
            .and("ref.csv", "id,ref\n1,x\n2,y\n3,z\n")
            .with(|o| o.missing = Missing::Empty)
            .gives(&["a = x", "b = y", " = z"]);
    }
}

#[test]
fn a_completion_may_answer_several_prompts() {
    let choices = json!([{"index": 1, "text": "b"}, {"index": 0, "text": "a"}]);
    let records =
        [json!({"id": "cmpl-a", "choices": choices}), json!({"choices": [{"text": "c"}]})];
    log(&records).and("ref", "x\ny\nz\n").gives(&["a = x", "b = y", "c = z"]);
    log(&records)
        .and("ref", "x\ny\n")
        .fails(&["--hyp-field \"choices.0.text\""])
        .with(|o| o.hyp_field = Some("choices.0.text".into()))
        .gives(&["b = x", "c = y"]);
    log(&[json!({"choices": [{"text": "Po"}], "pred": "a", "gold": "x"})]).gives(&["a = x"]);
}
