//! A score that a judge, a person or another tool gave each segment, as a metric like any other.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::columns::{ColumnKind, ColumnSpec, Columns, Side};
use crate::io::{Chunk, ExternalField};
use crate::message::quoted;
use crate::{
    Config, Direction, Error, Extensible, Fixed, Keep, MeasuredRows, Measurements, Metric, Preset,
    RecordConfig, Result, Scale, ScoreKind, Signature, System, Threads, Warning, impl_stats,
    measured, warning,
};

/// The largest size of one score. Sums are exact up to about seventy times as much.
const LARGEST: f64 = 1e12;

/// The mean of a score that a judge, a person or another tool gave each segment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ExternalConfig {
    /// What results and gates call the score.
    pub name: String,
    /// Whether a higher score is the better one. Turn it off for errors, costs or times.
    pub higher_is_better: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _extensible: Extensible,
}

impl Default for ExternalConfig {
    fn default() -> Self {
        Self { name: Self::NAME.into(), higher_is_better: true, _extensible: Default::default() }
    }
}

impl Config for ExternalConfig {
    const NAME: &'static str = "external";
    const REVISION: u32 = 1;
    const PRESETS: &'static [Preset<Self>] = &[];
}

impl From<&ExternalField> for ExternalConfig {
    fn from(field: &ExternalField) -> Self {
        let ExternalField { name, higher_is_better } = field.clone();
        Self { name, higher_is_better, ..Self::default() }
    }
}

impl ExternalConfig {
    /// Checks the options and builds the metric.
    ///
    /// # Errors
    /// If the name is blank, or holds a line break or another control character.
    pub fn build(&self) -> Result<External> {
        if self.name.trim().is_empty() || self.name.contains(char::is_control) {
            return Err(Error::option("name", "must be one line of text, such as comet"));
        }
        let direction = match self.higher_is_better {
            true => Direction::HigherIsBetter,
            false => Direction::LowerIsBetter,
        };
        let kind = ScoreKind {
            name: self.name.clone().into(),
            direction,
            range: (f64::NEG_INFINITY, f64::INFINITY),
            scale: Scale::Plain,
        };
        Ok(External { config: self.clone(), kinds: [kind] })
    }

    /// The field to read so as to reproduce `signature`, if that is of a score from outside.
    pub fn field_of(signature: &Signature) -> Option<ExternalField> {
        let options = (signature.metric == Self::NAME).then_some(&signature.options)?;
        Some(ExternalField {
            name: options.get("name")?.as_str()?.into(),
            higher_is_better: options.get("higher_is_better")?.as_bool()?,
        })
    }
}

impl RecordConfig for ExternalConfig {
    type Metric = External;

    const COLUMNS: &'static [ColumnSpec] = &[ColumnSpec::required(
        "values",
        Side::System,
        ColumnKind::Scores,
        "A number for each segment. True and False are 1 and 0.",
    )];

    fn check(&self) -> Result<()> {
        self.build().map(drop)
    }

    fn measure_columns(
        &self,
        columns: &Columns,
        keep: Keep,
        _: Threads,
    ) -> Result<MeasuredRows<External>> {
        let (table, _) = columns.scores("values")?;
        if table.columns() != 1 {
            return Err(Error::input(format!(
                "each segment has {} values; give it one, such as their mean",
                table.columns()
            )));
        }
        let mut values = vec![0.0; table.rows()];
        table.values().read(0, &mut values);
        let metric = self.build()?;
        let measurements = metric.measure(values, keep)?;
        Ok(MeasuredRows { metric, measurements })
    }
}

/// The metric that an [`ExternalConfig`] describes.
///
/// ```
/// use textgauge::{ExternalConfig, Keep};
///
/// let judge = ExternalConfig { name: "judge".into(), ..Default::default() }.build()?;
/// let scores = judge.measure([4.0, 5.0, 3.0], Keep::NOTHING)?.scores(&judge)?;
/// assert_eq!(scores["judge"].score, 4.0);
/// # Ok::<(), textgauge::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct External {
    config: ExternalConfig,
    kinds: [ScoreKind; 1],
}

/// What [`External`] keeps.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExternalSum {
    sum: Fixed,
    count: u64,
}

impl_stats!(ExternalSum { sum, count });

impl External {
    /// Takes one value for each segment.
    ///
    /// # Errors
    /// If a value is NaN, which stands for a missing one, or is too large.
    pub fn measure(
        &self,
        values: impl IntoIterator<Item = f64>,
        keep: Keep,
    ) -> Result<Measurements<ExternalSum>> {
        let mut measurements = Measurements::new(keep);
        for (segment, value) in values.into_iter().enumerate() {
            self.check(value).map_err(|error| error.in_segment(segment))?;
            measurements.push(self, ExternalSum { sum: value.into(), count: 1 });
        }
        Ok(measurements)
    }

    fn check(&self, value: f64) -> Result<()> {
        let problem = match value.abs() {
            ..=LARGEST => return Ok(()),
            size if size.is_nan() => "missing; fill it in, or leave the segment out".into(),
            _ => format!("{value:e}, and must lie between -{LARGEST:e} and {LARGEST:e}"),
        };
        Err(Error::input(format!("the score {} is {problem}", quoted(&self.config.name))))
    }
}

impl Metric for External {
    type Stats = ExternalSum;

    fn kinds(&self) -> &[ScoreKind] {
        &self.kinds
    }

    fn signature(&self) -> Signature {
        Signature::of(&self.config)
    }

    fn value(&self, stats: &ExternalSum, _: usize) -> f64 {
        stats.sum.to_f64() / stats.count as f64
    }

    fn summary(&self, _: &ExternalSum, _: usize) -> String {
        let better = if self.config.higher_is_better { "higher" } else { "lower" };
        format!("mean; {better} is better")
    }

    fn warnings(&self, stats: &ExternalSum) -> Vec<Warning> {
        let name = quoted(&self.config.name);
        let too_large =
            || warning!(Undefined, "{name} is undefined, as its sum is too large; scale it down");
        Vec::from_iter(stats.sum.to_f64().is_nan().then(too_large))
    }
}

/// The scores from outside that the files of a corpus hold.
pub(crate) struct ExternalScores(Vec<Arc<External>>);

impl ExternalScores {
    pub(crate) fn of(fields: &[ExternalField]) -> Result<Self> {
        let build = |field| ExternalConfig::from(field).build().map(Arc::new);
        fields.iter().map(build).collect::<Result<_>>().map(Self)
    }

    #[cfg(feature = "report")]
    pub(crate) fn metrics(&self) -> impl Iterator<Item = &External> + Clone {
        self.0.iter().map(|metric| &**metric)
    }

    /// Puts the scores in `chunk` after those that its `systems` have.
    pub(crate) fn add_to(&self, systems: &mut [System], chunk: &Chunk, keep: Keep) -> Result<()> {
        for (system, System { measured: all, .. }) in systems.iter_mut().enumerate() {
            for (field, metric) in self.0.iter().enumerate() {
                let value = |segment| chunk.external(segment, system, field).unwrap_or(f64::NAN);
                let measurements = metric.measure((0..chunk.len()).map(value), keep)?;
                all.push(measured(metric.clone(), measurements));
            }
        }
        Ok(())
    }
}

/// Refuses two scores of one name, which results and gates could not tell apart.
#[cfg(feature = "report")]
pub(crate) fn check_names<'a>(
    own: impl Iterator<Item = &'a ScoreKind>,
    external: &'a [ExternalField],
) -> Result<()> {
    let mut names: Vec<&str> = own.map(|kind| &*kind.name).collect();
    for ExternalField { name, .. } in external {
        if names.contains(&name.as_str()) {
            let problem = format!(
                "gives a second score called {}; rename the field, or drop one",
                quoted(name)
            );
            return Err(Error::option("external", problem));
        }
        names.push(name);
    }
    Ok(())
}
