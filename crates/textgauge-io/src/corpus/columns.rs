//! Which fields of a file hold what.

use textgauge_core::message::{choice, option};
use textgauge_core::{Error, Message, Result, message};

use super::names::{
    EITHER, HYPOTHESIS, ID, PROMPT, QUESTION, REFERENCE, SAMPLES, SOURCE, TOOLS, Tool, VAGUE, WMT,
};
use crate::external::ExternalColumns;
use crate::fields::unnumbered;
use crate::formats::wmt;
use crate::memberships::MembershipColumns;
use crate::message::some_of;
use crate::{Column, Format, ReadOptions, Records, Wanted, quoted};

/// What a file is read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Hypotheses,
    References,
    Both,
    Sources,
}

#[derive(Clone, Default)]
pub(super) struct Columns {
    pub(super) tool: Option<&'static Tool>,
    pub(super) hypothesis: Option<Column>,
    /// Where a record may list several samples, if the metrics take those.
    pub(super) samples: Option<Column>,
    /// Whether no metric takes the hypotheses, so that one which is no text is no fault.
    pub(super) are_hypotheses_only_shown: bool,
    pub(super) external: ExternalColumns,
    pub(super) references: Vec<Column>,
    /// The name that the reference fields share apart from a number, unless the user named them.
    pub(super) reference_stem: Option<String>,
    /// The text that the hypothesis was made from.
    pub(super) source: Option<Column>,
    pub(super) prompt: Option<Column>,
    pub(super) id: Option<Column>,
    pub(super) memberships: MembershipColumns,
    /// The field by which records are joined.
    pub(super) recording: Option<Column>,
    pub(super) system: Option<Column>,
    /// These three are as in [`Tool`].
    pub(super) is_message: bool,
    pub(super) answers: Option<Column>,
    pub(super) run: Option<Column>,
}

fn hypothesis(options: &ReadOptions, role: Role) -> Wanted<'_> {
    let has_references = role == Role::Both && !options.optional_references;
    let usual: &[&[&str]] = match (has_references, options.with_samples) {
        (true, false) => &[HYPOTHESIS, EITHER],
        (true, true) => &[HYPOTHESIS, SAMPLES, EITHER],
        (false, false) => &[HYPOTHESIS, EITHER, VAGUE],
        (false, true) => &[HYPOTHESIS, SAMPLES, EITHER, VAGUE],
    };
    Wanted { what: "hypothesis", option: "hyp_field", given: options.hyp_field.as_deref(), usual }
}

fn reference(given: Option<&str>, role: Role) -> Wanted<'_> {
    // A data set's `output` is the reference, and so is one system's for another.
    let usual: &[&[&str]] = if role == Role::Both {
        &[REFERENCE, EITHER]
    } else {
        &[REFERENCE, EITHER, HYPOTHESIS, VAGUE]
    };
    Wanted { what: "reference", option: "ref_field", given, usual }
}

fn source(options: &ReadOptions, role: Role) -> Wanted<'_> {
    let usual: &[&[&str]] = if role == Role::Sources { &[SOURCE, VAGUE] } else { &[SOURCE] };
    Wanted { what: "source", option: "source_field", given: options.source_field.as_deref(), usual }
}

fn id(options: &ReadOptions) -> Wanted<'_> {
    Wanted { what: "id", option: "id_field", given: options.id_field.as_deref(), usual: &[ID] }
}

/// The columns by which a header is known.
pub(super) fn wanted(options: &ReadOptions, role: Role) -> Vec<Wanted<'_>> {
    if role == Role::Sources {
        return vec![source(options, role), id(options)];
    }
    let given = options.ref_fields.first().map(String::as_str);
    let mut wanted =
        vec![hypothesis(options, Role::Hypotheses), reference(given, Role::Both), id(options)];
    wanted.extend(options.external.iter().map(|field| Wanted {
        what: "score",
        option: "external",
        given: Some(&field.name),
        usual: &[],
    }));
    wanted
}

impl Columns {
    /// Chooses all but the id, the group and the cluster, which depend on the other files.
    pub(super) fn choose(records: &mut Records, role: Role, options: &ReadOptions) -> Result<Self> {
        let fits = |tool: &&Tool| {
            let is_other = |name: &&str| *name != tool.hypothesis && records.has(name);
            records.has(tool.hypothesis)
                && tool.marks.iter().all(|mark| records.has(mark))
                && !tool.unless.iter().copied().flatten().any(is_other)
        };
        let is_wmt = records.format() == Format::Wmt;
        let tool = if is_wmt { Some(&WMT) } else { TOOLS.iter().find(fits) };
        let mut columns = Self { tool, ..Self::default() };
        if matches!(role, Role::Hypotheses | Role::Both) {
            let ReadOptions { external, only_external, missing, .. } = options;
            columns.external = ExternalColumns::find(records, external, *only_external, *missing)?;
            columns.are_hypotheses_only_shown = *only_external;
            match columns.choose_hypothesis(records, role, options) {
                // A system's file is known by its hypotheses, so the first score stands in for them.
                Err(_) if *only_external && options.hyp_field.is_none() => {
                    columns.hypothesis = columns.external.columns.first().cloned();
                }
                chosen => chosen?,
            }
        }
        if matches!(role, Role::References | Role::Both) {
            columns.choose_references(records, role, options)?;
        }
        if role == Role::Sources {
            columns.source = Some(records.require(&source(options, role))?);
        }
        columns.system = tool.and_then(|tool| records.column(tool.system?));
        // Where the metrics take samples, each run gives one.
        columns.run = tool.filter(|_| !options.with_samples).and_then(|it| records.column(it.run?));
        Ok(columns)
    }

    fn choose_hypothesis(
        &mut self,
        records: &mut Records,
        role: Role,
        options: &ReadOptions,
    ) -> Result<()> {
        if records.format() == Format::Wmt
            && options.hyp_field.is_none()
            && !records.has(wmt::HYPOTHESIS)
        {
            let problem = message!(
                "the test set holds no system's output; score a file of hypotheses against it, \
                 with {}",
                choice("references", "FILE")
            );
            return Err(records.error(None, problem));
        }
        let mut wanted = hypothesis(options, role);
        wanted.given = wanted.given.or(self.tool.map(|tool| tool.hypothesis));
        let taken: Vec<_> = options
            .ref_fields
            .iter()
            .filter(|_| role == Role::Both)
            .filter_map(|name| records.column(name))
            .collect();
        self.hypothesis = match records.bare_column() {
            Some(bare) => Some(bare),
            None => Some(
                records.find_except(&wanted, &taken)?.ok_or_else(|| records.not_found(&wanted))?,
            ),
        };
        if let Some(tool) = self.tool {
            self.is_message = tool.is_message && wanted.given == Some(tool.hypothesis);
            // Beside one reference, several answers are samples for one prompt.
            let may_be_several = role == Role::Hypotheses && options.hyp_field.is_none();
            self.answers =
                tool.answers.filter(|_| may_be_several).and_then(|it| records.column(it));
        }
        if options.with_samples && self.answers.is_none() {
            let choices =
                self.tool.filter(|_| options.hyp_field.is_none()).and_then(|it| it.samples);
            self.samples = match choices {
                Some(name) => records.column(name),
                None => self.hypothesis.clone().filter(|_| !self.is_message),
            };
        }
        Ok(())
    }

    fn choose_references(
        &mut self,
        records: &mut Records,
        role: Role,
        options: &ReadOptions,
    ) -> Result<()> {
        let may_lack = role == Role::Both && options.optional_references;
        if let Some(bare) = records.bare_column() {
            if may_lack {
                return Ok(());
            }
            if role == Role::Both {
                let problem = message!(
                    "there are no references; name their file with {}",
                    choice("references", "FILE")
                );
                return Err(records.error(None, problem));
            }
            self.references.push(bare);
            return Ok(());
        }
        for name in &options.ref_fields {
            self.references.push(records.require(&reference(Some(name), role))?);
        }
        if self.references.is_empty() {
            self.references.extend(self.tool.and_then(|tool| records.column(tool.reference?)));
        }
        if self.references.is_empty() && records.format() == Format::Wmt {
            self.choose_translators(records, may_lack)?;
        }
        if self.references.is_empty() {
            self.choose_usual_references(records, role, may_lack)?;
        }
        if self.hypothesis.as_ref().is_some_and(|column| self.references.contains(column)) {
            let problem = message!(
                "the hypothesis and the reference are the same field; name each, with {} and {}",
                option("hyp_field"),
                option("ref_field")
            );
            return Err(records.error(None, problem));
        }
        Ok(())
    }

    /// Takes all the references of a WMT test set.
    fn choose_translators(&mut self, records: &mut Records, may_lack: bool) -> Result<()> {
        for field in 0..records.fields().len() {
            if records.fields()[field].starts_with(wmt::REFERENCE_PREFIX) {
                self.references.push(records.choose(records.whole_field(field)));
            }
        }
        if self.references.is_empty() && !may_lack {
            let problem = message!(
                "the file holds no references; name the test set that does with {}",
                choice("references", "FILE")
            );
            return Err(records.error(None, problem));
        }
        Ok(())
    }

    /// Takes the fields with one usual name, numbered or not.
    fn choose_usual_references(
        &mut self,
        records: &mut Records,
        role: Role,
        may_lack: bool,
    ) -> Result<()> {
        let wanted = reference(None, role);
        for names in wanted.usual {
            let fields = records.file.fields.normalized.iter().map(|name| unnumbered(name));
            let (stems, found): (Vec<_>, Vec<_>) = fields
                .enumerate()
                .filter(|(_, stem)| names.contains(stem))
                .map(|(field, stem)| (stem, records.whole_field(field)))
                .filter(|(_, column)| self.hypothesis.as_ref() != Some(column))
                .unzip();
            let Some(&stem) = stems.first() else { continue };
            if stems.iter().any(|other| *other != stem)
                || (stems.len() > 1 && VAGUE.contains(&stem))
            {
                return Err(records.ambiguous(&wanted, &found));
            }
            self.reference_stem = Some(stem.into());
            self.references = found.into_iter().map(|column| records.choose(column)).collect();
            return Ok(());
        }
        if may_lack {
            return Ok(());
        }
        let elsewhere = match role {
            Role::Both => message!(", or name their file with {}", choice("references", "FILE")),
            _ => Message::default(),
        };
        Err(records.not_found_or(&wanted, elsewhere))
    }

    /// Takes the source from a file that is read for something else, and says whether it has one.
    pub(super) fn choose_source(
        &mut self,
        records: &mut Records,
        options: &ReadOptions,
    ) -> Result<bool> {
        let wanted = source(options, Role::Both);
        if records.file.bare.is_none() && wanted.given.is_none_or(|name| records.has(name)) {
            self.source = records.find(&wanted)?;
        }
        Ok(self.source.is_some())
    }

    pub(super) fn choose_prompt(&mut self, records: &mut Records) {
        let mut names = [PROMPT, QUESTION, SOURCE].into_iter().flatten();
        self.prompt = names.find_map(|name| records.column(name));
    }

    /// Whether this is a system's file that has scores from outside and no texts.
    pub(super) fn holds_only_scores(&self) -> bool {
        self.hypothesis.as_ref().is_some_and(|column| self.external.columns.contains(column))
    }

    pub(super) fn holds_only_references(&self) -> bool {
        self.hypothesis.is_none() && !self.references.is_empty()
    }

    /// `shared` is a usual name for ids that every file has.
    pub(super) fn choose_id(
        &mut self,
        records: &mut Records,
        options: &ReadOptions,
        shared: Option<&str>,
    ) -> Result<()> {
        let wanted = id(options);
        let names =
            [wanted.given, self.tool.and_then(|tool| tool.id), shared].into_iter().flatten();
        let named = names.chain(ID.iter().copied()).find(|name| records.has(name));
        self.id = match named {
            Some(name) => records.find(&Wanted { given: Some(name), ..wanted })?,
            None => records.key_column(),
        };
        match self.id {
            None if wanted.given.is_some() && records.file.bare.is_none() => {
                Err(records.not_found(&wanted))
            }
            _ => Ok(()),
        }
    }

    /// Says which fields are read, unless the file has none to choose from.
    pub(super) fn describe(&self, records: &Records) -> Option<Message> {
        if records.file.bare.is_some() {
            let note = message!(
                "quotes around whole texts were taken for a spreadsheet's, and removed; {} keeps \
                 them",
                choice("format", "lines")
            );
            return records.file.unquotes.then(|| message!("{}: {}", records.name(), note));
        }
        let references = (!self.references.is_empty()).then(|| {
            format!("references from {}", some_of(self.references.iter().map(Column::name), 12))
        });
        let one = |what, column: &Option<Column>| {
            column.as_ref().map(|column| format!("{what} from {}", quoted(column.name())))
        };
        let scores = some_of(self.external.columns.iter().map(Column::name), 12);
        let read = [
            one("hypotheses", &self.hypothesis).filter(|_| !self.holds_only_scores()),
            (!scores.is_empty()).then(|| format!("scores from {scores}")),
            references,
            one("sources", &self.source),
            one("ids", &self.id),
            self.memberships.group.as_ref().map(|it| format!("groups from {}", quoted(it.name()))),
        ];
        let read: Vec<_> = read.into_iter().flatten().collect();
        let kind = self.tool.map_or(records.format().name(), |tool| tool.name);
        let kind = records
            .file
            .sheet
            .as_ref()
            .map_or(kind.into(), |sheet| format!("sheet {}", quoted(sheet)));
        let kind = records.file.list.as_ref().map_or(kind, |list| format!("list {}", quoted(list)));
        Some(message!("{} ({kind}): {}", records.name(), read.join(", ")))
    }
}

/// The error for files without the source that a metric needs. It names the first, `records`.
pub(super) fn no_source(records: &Records) -> Error {
    let mut problem = message!(
        "there is no source, the text that each hypothesis was made from; name its file with {}, \
         or its field with {}",
        choice("source", "FILE"),
        choice("source_field", "NAME")
    );
    if let Some(prompt) = PROMPT.iter().find(|name| records.has(name)) {
        let prompt = quoted(prompt);
        problem.push(format!(". Name {prompt} only if it holds that text and no instructions"));
    }
    records.error(None, problem)
}

/// The error for a field that was named but that none of the files has.
pub(crate) fn nowhere(records: &Records, option: &str, name: &str) -> Error {
    if records.file.bare.is_some() && !records.format().is_timed() {
        let problem = message!(
            "{} names {}, but this file has no fields; if it is a table, end its name in .csv",
            message::option(option),
            quoted(name)
        );
        return records.error(None, problem);
    }
    records.not_found(&Wanted { what: "", option, given: Some(name), usual: &[] })
}
