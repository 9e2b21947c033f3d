//! What tools and people call their fields.

use crate::formats::wmt;

/// The fields of one tool's output.
pub(super) struct Tool {
    pub(super) name: &'static str,
    /// Fields that, with the hypothesis, mark a file as this tool's.
    pub(super) marks: &'static [&'static str],
    /// Fields that show a file to be another's, in which the tool's names mean something else.
    pub(super) unless: &'static [&'static [&'static str]],
    pub(super) hypothesis: &'static str,
    /// The hypothesis is a message, which may be a list of parts: texts, reasoning and tool calls.
    pub(super) is_message: bool,
    /// A list in which each item answers a prompt of its own, and so is a segment.
    pub(super) answers: Option<&'static str>,
    /// A list in which each item is a sample for the same prompt.
    pub(super) samples: Option<&'static str>,
    pub(super) reference: Option<&'static str>,
    pub(super) id: Option<&'static str>,
    /// The field that numbers the runs over the data, each of which repeats the ids.
    pub(super) run: Option<&'static str>,
    /// Each value of this field is a system of its own.
    pub(super) system: Option<&'static str>,
    /// As references, records with one id belong together, and ids without a result are left out.
    pub(super) annotations: bool,
}

const PLAIN: Tool = Tool {
    name: "",
    marks: &[],
    unless: &[],
    hypothesis: "",
    is_message: false,
    answers: None,
    samples: None,
    reference: None,
    id: None,
    run: None,
    system: None,
    annotations: false,
};

const MESSAGE: Tool = Tool { is_message: true, ..PLAIN };

/// A batch comes back in any order, with the user's ids beside the server's.
const BATCH: Tool = Tool { name: "OpenAI batch", id: Some("custom_id"), ..MESSAGE };

pub(super) const HARNESS: &str = "lm-evaluation-harness";

/// Known by its format, and not by its fields.
pub(super) const WMT: Tool = Tool {
    name: "WMT",
    hypothesis: wmt::HYPOTHESIS,
    id: Some("id"),
    system: Some(wmt::SYSTEM),
    ..PLAIN
};

/// The first that fits a file counts.
pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: HARNESS,
        marks: &["doc_id"],
        hypothesis: "filtered_resps",
        reference: Some("target"),
        id: Some("doc_id"),
        system: Some("filter"),
        ..PLAIN
    },
    Tool {
        name: "LLaMA-Factory",
        marks: &["prompt", "label"],
        hypothesis: "predict",
        reference: Some("label"),
        ..PLAIN
    },
    Tool {
        name: "ms-swift",
        marks: &["messages", "labels"],
        hypothesis: "response",
        reference: Some("labels"),
        ..PLAIN
    },
    Tool {
        name: "OpenCompass",
        marks: &["origin_prompt"],
        hypothesis: "prediction",
        reference: Some("gold"),
        ..PLAIN
    },
    Tool {
        name: "NeMo",
        marks: &["audio_filepath"],
        hypothesis: "pred_text",
        reference: Some("text"),
        ..PLAIN
    },
    Tool {
        name: "COCO",
        marks: &["image_id"],
        unless: &[HYPOTHESIS, REFERENCE],
        hypothesis: "caption",
        id: Some("image_id"),
        annotations: true,
        ..PLAIN
    },
    Tool {
        name: "Inspect",
        marks: &["epoch", "target"],
        hypothesis: "output.choices.0.message.content",
        reference: Some("target"),
        id: Some("id"),
        run: Some("epoch"),
        ..MESSAGE
    },
    Tool {
        hypothesis: "response.body.choices.0.message.content",
        samples: Some("response.body.choices"),
        ..BATCH
    },
    Tool {
        hypothesis: "response.body.choices.0.text",
        samples: Some("response.body.choices"),
        ..BATCH
    },
    Tool { hypothesis: "response.body.output", ..BATCH },
    Tool { name: "Anthropic batch", hypothesis: "result.message.content", ..BATCH },
    Tool {
        name: "Gemini batch",
        hypothesis: "response.candidates.0.content.parts",
        samples: Some("response.candidates"),
        ..MESSAGE
    },
    Tool {
        name: "OpenAI chat",
        hypothesis: "choices.0.message.content",
        samples: Some("choices"),
        ..MESSAGE
    },
    Tool {
        name: "OpenAI completions",
        // A quiz has choices with texts too.
        unless: &[HYPOTHESIS, EITHER, &["question"]],
        hypothesis: "choices.0.text",
        answers: Some("choices"),
        samples: Some("choices"),
        ..PLAIN
    },
    Tool {
        name: "OpenAI Responses",
        marks: &["output.0.content.0.type"],
        hypothesis: "output",
        ..MESSAGE
    },
    Tool {
        name: "Anthropic",
        marks: &["role", "content.0.type"],
        unless: &[HYPOTHESIS],
        hypothesis: "content",
        ..MESSAGE
    },
    Tool {
        name: "Gemini",
        hypothesis: "candidates.0.content.parts",
        samples: Some("candidates"),
        ..MESSAGE
    },
];

#[rustfmt::skip]
pub(crate) const HYPOTHESIS: &[&str] = &[
    "prediction", "predictions", "predict", "predicted", "pred", "preds", "predicted_text",
    "prediction_text", "pred_text", "predicted_answer", "hypothesis", "hypotheses", "hyp", "hyps",
    "hypo", "candidate", "candidates", "generated", "generated_text", "generated_summary",
    "generated_answer", "generation", "output", "outputs", "model_output", "system_output",
    "actual_output", "response", "model_response", "model_answer", "completion", "mt",
    "预测", "预测结果", "预测值", "预测文本", "预测答案", "模型输出", "模型回答", "模型回复", "模型答案",
    "模型预测", "生成结果", "生成文本", "生成摘要", "输出", "系统输出", "机器译文", "机器翻译", "候选",
    "候选译文", "识别结果", "預測", "預測結果", "模型輸出",
];

/// Lists of samples, which only the metrics that take samples look for.
#[rustfmt::skip]
pub(super) const SAMPLES: &[&str] = &[
    "responses", "completions", "generations", "samples", "generated_texts", "generated_responses",
    "model_outputs", "model_responses", "resps",
];

#[rustfmt::skip]
pub(crate) const REFERENCE: &[&str] = &[
    "reference", "references", "ref", "refs", "reference_text", "reference_answer",
    "reference_summary", "reference_translation", "gold", "golds", "gold_text", "gold_answer",
    "gold_answers", "gold_summary", "target", "targets", "target_text", "tgt", "label", "labels",
    "ground_truth", "ground_truths", "groundtruth", "gt", "truth", "expected", "expected_output",
    "expected_answer",
    "参考", "参考答案", "参考译文", "参考摘要", "参考文本", "标准答案", "正确答案", "真实答案", "真实值",
    "标签", "标注", "标注文本", "人工译文", "期望输出", "參考", "參考答案", "參考譯文", "標準答案",
];

/// The text that a hypothesis was made from. `input` is left out, as it often holds instructions.
#[rustfmt::skip]
pub(super) const SOURCE: &[&str] = &[
    "source", "src", "source_text", "src_text", "source_sentence", "原文", "原句", "源文本",
];

/// All that a model was given, instructions included. In order of preference.
pub(super) const PROMPT: &[&str] = &["prompt", "origin_prompt", "提示词"];

/// What a model was to answer, which reports show where there is no prompt.
pub(super) const QUESTION: &[&str] = &["question", "problem", "问题"];

/// Either side's text, taken when no surer name is there.
#[rustfmt::skip]
pub(super) const EITHER: &[&str] = &[
    "answer", "answers", "summary", "summaries", "highlights", "translation", "caption", "captions",
    "transcript", "transcription", "答案", "回答", "回复", "摘要", "译文",
];

/// As often the model's input, so taken only from a file that holds one side.
pub(crate) const VAGUE: &[&str] = &["text", "sentence", "content", "文本", "内容", "句子"];

/// In order of preference.
#[rustfmt::skip]
pub(crate) const ID: &[&str] = &[
    "custom_id", "id", "uid", "uuid", "guid", "sample_id", "example_id", "segment_id", "seg_id",
    "sentence_id", "utt_id", "utterance_id", "question_id", "qid", "task_id", "doc_id", "image_id",
    "key", "idx", "index", "编号", "序号", "編號", "序號",
];

/// Ids that several segments may share, as the sentences of a document do.
pub(super) const SHARED_ID: &[&str] = &[
    "doc_id",
    "image_id",
    "question_id",
    "qid",
    "task_id",
    "key",
    "seg_id",
    "segment_id",
    "sentence_id",
];

/// Ids that the samples of one problem share. In order of preference.
#[rustfmt::skip]
pub(super) const PROBLEM_ID: &[&str] = &[
    "problem_id", "problem_idx", "problem_index", "question_id", "qid", "task_id", "prompt_id",
    "题号", "題號",
];

/// Ids that, beside a problem's, only count its samples or the file's rows.
pub(super) const COUNTER: &[&str] = &["sample_id", "idx", "index", "序号", "序號"];

/// Columns in which a table's cell may spell a whole list, as pandas writes one.
#[rustfmt::skip]
pub(super) const LISTS: &[&str] = &[
    "references", "refs", "golds", "gold_answers", "targets", "labels", "ground_truths", "answers",
    "summaries", "captions",
];

/// How a row under a table's data is labelled, perhaps with one more word.
#[rustfmt::skip]
pub(super) const TOTALS: &[&str] = &[
    "average", "averages", "avg", "mean", "median", "std", "total", "totals", "sum", "overall",
    "平均", "平均值", "平均分", "均值", "合计", "总计", "合計", "總計",
];

/// What a second header may call the two sides, besides the names by which fields are found.
#[rustfmt::skip]
pub(super) const OTHER_HEADINGS: &[&str] = &[
    "予測", "予測結果", "出力", "モデル出力", "正解", "参照", "参照訳", "예측", "출력", "모델_출력", "정답", "참조",
    "vorhersage", "ausgabe", "hypothese", "referenz", "prédiction", "hypothèse", "référence",
    "predicción", "hipótesis", "referencia", "previsão", "referência", "предсказание", "эталон",
];

/// Whether `text` is a word such as "Total", and no more.
pub(crate) fn is_total(text: &str) -> bool {
    let text = text.trim().trim_end_matches([':', '：', '.']);
    TOTALS.iter().chain(&["grand total"]).any(|word| word.eq_ignore_ascii_case(text))
}

/// What a column of predictions or of references is usually called, for [`is_heading`](crate::is_heading).
pub(crate) const SIDE_HEADINGS: &[&[&str]] = &[HYPOTHESIS, REFERENCE, OTHER_HEADINGS];
