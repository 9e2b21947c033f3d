//! A model that tells whether one text follows from another.

use std::sync::Arc;

use textgauge_core::Result;

use crate::architectures::{Parsed, Settings};
use crate::math::softmax;
use crate::model::{self, CONFIG, Design, EncoderModel, Opened, Repository};
use crate::transformer::{Head, Loader, Sequence};

pub(super) struct Classifier {
    pub(super) model: EncoderModel,
    markers: [u32; 2],
    head: Head,
    labels: Labels,
}

struct Labels {
    count: usize,
    entailment: usize,
    contradiction: usize,
}

impl Classifier {
    pub(super) fn open(name: &str, revision: Option<&str>) -> Result<Arc<Opened<Self>>> {
        model::open(name, revision, || {
            let mut repository = Repository::open(name, revision, CONFIG)?;
            let design = Design::read(&mut repository)?;
            let labels =
                Labels::of(design.settings()).map_err(|problem| repository.refuse(problem))?;
            let model: EncoderModel = design.complete(&mut repository)?;
            let head = model.architecture.classifier(
                &Loader::new(&model.tensors),
                model.shape.width,
                labels.count,
            )?;
            Ok((Self { markers: model.tokenizer.markers()?, model, head, labels }, repository))
        })
    }

    /// The two texts as one sequence of at most `max_tokens`, and whether either was cut for that.
    pub(super) fn pair(
        &self,
        premise: &[u32],
        claim: &[u32],
        max_tokens: usize,
    ) -> (Sequence, bool) {
        let [start, end] = self.markers;
        let separators = vec![end; self.model.architecture.separators()];
        let room = max_tokens - self.markers.len() - separators.len();
        // The shorter text keeps up to half of the room, and the longer takes the rest.
        let for_shorter = premise.len().min(claim.len()).min(room / 2);
        let for_longer = premise.len().max(claim.len()).min(room - for_shorter);
        let lengths = if premise.len() <= claim.len() {
            [for_shorter, for_longer]
        } else {
            [for_longer, for_shorter]
        };
        let ids =
            [&[start], &premise[..lengths[0]], &separators, &claim[..lengths[1]], &[end]].concat();
        let sequence = Sequence { ids, second_text: lengths[0] + 2 };
        (sequence, premise.len() + claim.len() > room)
    }

    /// The probabilities of entailment and of contradiction, from the output for a pair.
    pub(super) fn probabilities(&self, rows: &[f32]) -> Vec<f32> {
        let mut scores = self.head.apply(rows[..self.model.shape.width].to_vec(), 1);
        softmax(&mut scores);
        vec![scores[self.labels.entailment], scores[self.labels.contradiction]]
    }
}

impl Labels {
    /// Models order their labels differently.
    fn of(settings: Settings) -> Parsed<Self> {
        let labels = settings.values["id2label"].as_object().cloned().unwrap_or_default();
        let find = |wanted: &str| {
            let is_wanted = |name: &str| name.eq_ignore_ascii_case(wanted);
            let id = labels.iter().find(|(_, name)| name.as_str().is_some_and(is_wanted));
            let id = id.and_then(|(id, _)| id.parse().ok()).filter(|&id| id < labels.len());
            id.ok_or_else(|| format!("id2label in its config.json has no label {wanted}, so it is no model of entailment"))
        };
        Ok(Self {
            count: labels.len(),
            entailment: find("entailment")?,
            contradiction: find("contradiction")?,
        })
    }
}
