//! What cleaning removes and keeps, and its sieve against looking at every text.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use textgauge_text::{Residue, first_with_possible_residue, remove_residue};

#[track_caller]
fn assert_cleaned(found: Residue, pairs: &[(&str, &str)]) {
    for (text, wanted) in pairs {
        let (cleaned, residue) = remove_residue(text);
        assert_eq!(cleaned, *wanted, "from {text:?}");
        assert!(residue.contains(found), "{text:?} gave {residue:?}");
        assert_eq!(first_with_possible_residue(&["clean", text]), Some(1), "{text:?}");
    }
}

#[test]
fn reasoning_is_removed() {
    let pairs = [
        ("<think>\n\n</think>\n\nnorth pier\n", "north pier\n"),
        (" <think>a</think><think>b</think> c", "c"),
        ("\u{FEFF}<s><|im_start|>assistant\n<think>a</think>c<|im_end|>", "c"),
        ("<reasoning>a</reasoning>\n<answer>4</answer>", "<answer>4</answer>"),
        ("<|begin_of_thought|>a<|end_of_thought|><|begin_of_solution|>c<|end_of_solution|>", "c"),
        (
            "<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>c",
            "c",
        ),
        ("analysisBe brief.assistantfinal渡轮", "渡轮"),
        ("analysis\"Ferry\" is a boat.assistantfinalc", "c"),
        ("assistantfinalc", "c"),
        ("◁think▷a◁/think▷c", "c"),
        ("[THINK]a[/THINK]c", "c"),
        ("<|turn>model\n<|channel>thought\na<channel|>c<turn|>", "c"),
        ("<unused94>thought\na<unused95>c", "c"),
        ("a\n</longcat_think>\nc</longcat_s>", "c"),
        ("<mm:think>a</mm:think>c[e~[", "c"),
        ("<Thought>a</Thought>c", "c"),
        ("<|channel|>commentary<|message|>a<|end|><|channel|>final<|message|>c", "c"),
        ("<think>a</think>\n</think>\nc", "c"),
        ("<think>end with </think> later\n</think>\nc", "c"),
        ("<think>a</think>c</think>", "c</think>"),
        ("it may print </think> here.\n</think>c", "c"),
        ("a long thought</think>\r\nc", "c"),
        ("```python\nnever closed\n</think>\nc", "c"),
        ("one\n<think>a</think>\ntwo\n<think>b</think>", "one\ntwo"),
    ];
    assert_cleaned(Residue::REASONING, &pairs);
}

#[test]
fn reasoning_that_never_closes_leaves_nothing() {
    let texts = [
        "<think>so the answer is 4",
        "<think>a</think>\n<think>b",
        "<|channel|>analysis<|message|>a<|end|>",
        "analysisWe need to add",
    ];
    assert_cleaned(Residue::UNCLOSED_REASONING, &texts.map(|text| (text, "")));
}

#[test]
fn control_tokens_are_removed() {
    let pairs = [
        ("<pad> the ferry</s><pad><pad>", "the ferry"),
        ("</s><s>the ferry</s>", "the ferry"),
        ("[CLS] the ferry [SEP] [PAD]", "the ferry"),
        ("渡轮<｜end▁of▁sentence｜>", "渡轮"),
        ("<|start_header_id|>assistant<|end_header_id|>\n\nc<|eot_id|>", "c"),
        ("<|en|><|0.00|> we sail<|1.50|><|1.50|> at <|2.00|> noon<|3.00|>", "we sail at noon"),
        ("<|zh|><|Speech|>渡轮<|zh|><|Speech|>离港", "渡轮离港"),
        ("one<|endoftext|>two", "one two"),
        ("<s> we met <unk> </s>", "we met <unk>"),
        ("<s>old</s> price<|im_end|>", "<s>old</s> price"),
        ("<SOS> we sail <EOS> <PAD>", "we sail"),
        ("<s> we sail . </s> <s> at noon . </s>", "we sail . at noon ."),
        ("<pad>", ""),
    ];
    assert_cleaned(Residue::CONTROL_TOKENS, &pairs);
}

#[test]
fn subword_pieces_are_joined() {
    let pairs = [
        ("the har@@ bour@@ mas@@ ter clo@@", "the harbourmaster clo"),
        ("▁the ▁har bour ▁ 2 4 .", "the harbour 24."),
        ("▁the▁harbour", "the harbour"),
        ("▁ 渡轮 已经 离 港", "渡轮已经离港"),
        ("the ▁north ▁pier", "the north pier"),
    ];
    assert_cleaned(Residue::SUBWORD_MARKS, &pairs);
}

#[test]
fn invisible_marks_are_removed() {
    let pairs = [
        ("\u{FEFF}har\u{AD}bour\u{200E}", "harbour"),
        ("a \u{200B}\u{200B} b", "a b"),
        ("\u{202B}مرحبا\u{202C}\u{61C}", "مرحبا"),
    ];
    assert_cleaned(Residue::INVISIBLE_MARKS, &pairs);
}

#[test]
fn text_that_only_mentions_a_mark_stays() {
    for text in [
        "it prints </think> and stops",
        "wrap it in <think> and </think>",
        "like this:\n```\n<think>\nplan\n</think>\n```\nand so on",
        "<think> is the tag that opens reasoning",
        "<think> and </think> enclose it",
        "<reasoning> tags hold the steps",
        "fill in the <blank>",
        "<doc>\n<thought id='1'>a\n</thought>\n</doc>",
        "<doc>\n<thought>a</thought>\n</doc>",
        "it emits <|im_end|> when done, or `<|endoftext|>`.",
        "模型以<|im_end|>结束",
        "f <| x |> g",
        "<s>old</s> price",
        "the price was <s>old</s>",
        "a [SEP] b",
        "<unk> met <|unk|>",
        "analysis of the final report",
        "analysis shows that assistantfinal is no word",
        "analysisResult = 5",
        "@@ -1,3 +1,4 @@ main",
        "dear @@name@@ hello",
        "play ##ing",
        "the ▁ mark starts a word",
        "▁ is the mark",
        "▁▂▃▅",
        "می\u{200C}روم 👩\u{200D}💻",
    ] {
        assert_eq!(remove_residue(text).0, text);
    }
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    " ", "\n", "a", "the ferry leaves at noon", "渡轮，", "“—”", "م", "\u{3000}", "<think>",
    "</think>", "◁think▷", "◁/think▷", "[/THINK]", "analysis", "We ", "assistantfinal", "<s>", "</s>",
    "<|a|>", "<|1.0|>", "<｜a｜>", "[PAD]", "```", "@@", "▁", "\u{AD}", "\u{61C}", "\u{200B}",
    "\u{200F}", "\u{202A}", "\u{2069}", "\u{FEFF}",
];

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(3000) })]

    #[test]
    fn the_sieve_passes_over_nothing_that_cleaning_finds(
        before in 0..70usize,
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..5),
        after in prop_oneof![Just(0), 0..70usize],
    ) {
        let text = ["x".repeat(before), pieces.concat(), "x".repeat(after)].concat();
        for text in [&text[..], &text[before..]] {
            let (cleaned, found) = remove_residue(text);
            let is_changed = !(found - Residue::UNCLEAR_REASONING).is_empty();
            prop_assert_eq!(cleaned != text, is_changed);
            prop_assert!(found.is_empty() || first_with_possible_residue(&[text]).is_some());
        }
    }
}
