//! What tools and people call their fields.

/// The fields of one tool's output.
pub(super) struct Tool {
    pub(super) name: &'static str,
    /// Fields that, with the hypothesis, mark a file as this tool's.
    pub(super) marks: &'static [&'static str],
    pub(super) hypothesis: &'static str,
    pub(super) reference: Option<&'static str>,
    pub(super) id: Option<&'static str>,
    /// Each value of this field is a system of its own.
    pub(super) system: Option<&'static str>,
    /// As references, records with one id belong together, and ids without a result are left out.
    pub(super) annotations: bool,
}

const PLAIN: Tool = Tool {
    name: "",
    marks: &[],
    hypothesis: "",
    reference: None,
    id: None,
    system: None,
    annotations: false,
};

/// The first that fits a file counts.
pub(super) const TOOLS: &[Tool] = &[
    Tool {
        name: "lm-evaluation-harness",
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
        hypothesis: "caption",
        id: Some("image_id"),
        annotations: true,
        ..PLAIN
    },
    Tool { name: "OpenAI batch", hypothesis: "response.body.choices.0.message.content", ..PLAIN },
    Tool { name: "OpenAI chat", hypothesis: "choices.0.message.content", ..PLAIN },
];

#[rustfmt::skip]
pub(super) const HYPOTHESIS: &[&str] = &[
    "prediction", "predictions", "predict", "predicted", "pred", "preds", "predicted_text",
    "prediction_text", "pred_text", "predicted_answer", "hypothesis", "hypotheses", "hyp", "hyps",
    "hypo", "candidate", "candidates", "generated", "generated_text", "generated_summary",
    "generated_answer", "generation", "output", "outputs", "model_output", "system_output",
    "actual_output", "response", "model_response", "model_answer", "completion", "mt",
    "预测", "预测结果", "预测值", "预测文本", "预测答案", "模型输出", "模型回答", "模型回复", "模型答案",
    "模型预测", "生成结果", "生成文本", "生成摘要", "输出", "系统输出", "机器译文", "机器翻译", "候选",
    "候选译文", "识别结果", "預測", "預測結果", "模型輸出",
];

#[rustfmt::skip]
pub(super) const REFERENCE: &[&str] = &[
    "reference", "references", "ref", "refs", "reference_text", "reference_answer",
    "reference_summary", "reference_translation", "gold", "golds", "gold_text", "gold_answer",
    "gold_answers", "gold_summary", "target", "targets", "target_text", "tgt", "label", "labels",
    "ground_truth", "ground_truths", "groundtruth", "gt", "truth", "expected", "expected_output",
    "expected_answer",
    "参考", "参考答案", "参考译文", "参考摘要", "参考文本", "标准答案", "正确答案", "真实答案", "真实值",
    "标签", "标注", "标注文本", "人工译文", "期望输出", "參考", "參考答案", "參考譯文", "標準答案",
];

/// Either side's text, taken when no surer name is there.
#[rustfmt::skip]
pub(super) const EITHER: &[&str] = &[
    "answer", "answers", "summary", "summaries", "highlights", "translation", "caption", "captions",
    "transcript", "transcription", "答案", "回答", "回复", "摘要", "译文",
];

/// As often the model's input, so taken only from a file that holds one side.
pub(super) const VAGUE: &[&str] = &["text", "sentence", "content", "文本", "内容", "句子"];

/// In order of preference.
#[rustfmt::skip]
pub(super) const ID: &[&str] = &[
    "id", "uid", "uuid", "guid", "custom_id", "sample_id", "example_id", "segment_id", "seg_id",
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

/// Columns in which a table's cell may spell a whole list, as pandas writes one.
#[rustfmt::skip]
pub(super) const LISTS: &[&str] = &[
    "references", "refs", "golds", "gold_answers", "targets", "labels", "ground_truths", "answers",
    "summaries", "captions",
];
