//! The ways to make one vector of those of a text's tokens.

use serde_json::Value;

use crate::architectures::{Parsed, Settings};
use crate::math::add_scaled;

#[derive(Clone, Copy)]
pub(super) enum Pooling {
    First,
    Largest,
    Mean,
    /// The sum over the root of the number of tokens.
    RootMean,
    /// The mean in which each token weighs its position.
    WeightedMean,
    Last,
}

/// Each way with its name, and the switch that older files have for it, in the order in which their
/// vectors are joined.
const KNOWN: [(Pooling, &str, &str); 6] = [
    (Pooling::First, "cls", "pooling_mode_cls_token"),
    (Pooling::Largest, "max", "pooling_mode_max_tokens"),
    (Pooling::Mean, "mean", "pooling_mode_mean_tokens"),
    (Pooling::RootMean, "mean_sqrt_len_tokens", "pooling_mode_mean_sqrt_len_tokens"),
    (Pooling::WeightedMean, "weightedmean", "pooling_mode_weightedmean_tokens"),
    (Pooling::Last, "lasttoken", "pooling_mode_lasttoken"),
];

impl Pooling {
    /// The ways that the `settings` of sentence-transformers name. There is at least one.
    pub(super) fn all_in(settings: Settings) -> Parsed<Vec<Self>> {
        let switched_on = KNOWN.iter().filter(|(.., switch)| settings.values[switch] == true);
        let named =
            |name: &Value| KNOWN.iter().find(|(_, known, _)| name == known).map(|&(way, ..)| way);
        let ways = settings.get(
            "pooling_mode",
            Some(switched_on.map(|&(way, ..)| way).collect()),
            |names| {
                names
                    .as_array()
                    .map_or(std::slice::from_ref(names), Vec::as_slice)
                    .iter()
                    .map(named)
                    .collect()
            },
        );
        ways.map(|ways: Vec<_>| if ways.is_empty() { vec![Self::Mean] } else { ways })
    }

    /// One vector of `rows`, without the first `skipped` ones. At least one is left.
    pub(super) fn apply(self, rows: &[f32], width: usize, skipped: usize) -> Vec<f32> {
        let rows = rows.chunks(width).enumerate().skip(skipped);
        let count = rows.len() as f32;
        let mut vector = vec![0.0; width];
        let mut positions = 0.0;
        for (at, row) in rows {
            match self {
                Self::First | Self::Largest if at == skipped => vector.copy_from_slice(row),
                Self::First => break,
                Self::Largest => {
                    vector.iter_mut().zip(row).for_each(|(most, new)| *most = most.max(*new))
                }
                Self::Mean => add_scaled(&mut vector, row, 1.0 / count),
                Self::RootMean => add_scaled(&mut vector, row, 1.0 / count.sqrt()),
                Self::WeightedMean => add_scaled(&mut vector, row, (at + 1) as f32),
                Self::Last => vector.copy_from_slice(row),
            }
            positions += (at + 1) as f32;
        }
        if let Self::WeightedMean = self {
            vector.iter_mut().for_each(|sum| *sum /= positions);
        }
        vector
    }
}
