//! Outputs that are empty, loop, are in the wrong script or never close their reasoning.
//!
//! ```
//! use textgauge::TextConfig;
//! use textgauge::health::HealthConfig;
//!
//! let scores = HealthConfig::default().score(&["", "The ferry left."], &["你好。", "渡轮开了。"])?;
//! assert_eq!((scores["empty"].score, scores["wrong_script"].score), (0.5, 0.5));
//! # Ok::<(), textgauge::Error>(())
//! ```

mod counts;
mod metric;
mod watch;

pub use counts::{Fault, FaultCounts};
pub use metric::{Health, HealthConfig, HealthStats};
pub(crate) use watch::{Watched, warnings};
