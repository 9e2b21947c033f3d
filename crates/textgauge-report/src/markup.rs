//! The result table as Markdown or LaTeX.
