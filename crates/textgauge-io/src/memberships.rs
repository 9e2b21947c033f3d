//! The group that each record is scored in, and the cluster that it is resampled with.

use std::borrow::Cow;

use textgauge_core::{Error, Result};

use crate::selector::Selected;
use crate::{Column, Origin, ReadOptions, Records, Row, Selector};

/// Fields that say which segments belong together. Those that usually join the most come first.
#[rustfmt::skip]
const CLUSTER_FIELDS: &[&str] = &[
    "speaker", "speaker_id", "speakerid", "speaker_name", "spk", "spk_id", "spkid", "spkr",
    "说话人", "說話人", "发音人",
    "document_id", "documentid", "docid", "document_name", "doc_name", "docname", "doc_id",
    "文档", "文档编号", "文檔",
    "problem_id", "problemid", "problem_idx", "problem_index", "题号", "題號",
    "document", "doc", "problem", "题目", "題目",
];

/// Whether a field of this usual name holds documents, which in a ranking are what is ranked.
fn names_documents(field: &str) -> bool {
    field.starts_with("doc") || field.starts_with('文')
}

/// Which segments are resampled together.
#[derive(Clone, Debug, Default)]
pub struct Clusters {
    /// The field or the pattern that gave them, if any.
    pub field: Option<String>,
    /// Each segment's cluster, or nothing if there are none. One with an empty name stands alone.
    pub names: Vec<String>,
}

/// What [`ReadOptions`] ask for.
#[derive(Clone, Default)]
pub(crate) struct Selectors {
    group: Option<Selector>,
    cluster: Option<Selector>,
    /// The fields that may give clusters unasked.
    usual: Vec<&'static str>,
}

impl Selectors {
    pub(crate) fn of(options: &ReadOptions) -> Result<Self> {
        let parse = |option, text: &Option<String>| {
            text.as_ref().map(|text| Selector::new(option, text)).transpose()
        };
        let seeks_usual = options.with_clusters && options.cluster_field.is_none();
        Ok(Self {
            group: parse("group_by", &options.group_field)?,
            cluster: parse("cluster_by", &options.cluster_field)?,
            usual: if seeks_usual { CLUSTER_FIELDS.to_vec() } else { Vec::new() },
        })
    }

    pub(crate) fn for_rankings(mut self) -> Self {
        self.usual.retain(|field| !names_documents(field));
        self
    }

    /// Finds the columns in `records`. No usual name picks one that is `scored`.
    pub(crate) fn find(
        &self,
        records: &mut Records,
        id: Option<&Column>,
        scored: &[&Column],
    ) -> MembershipColumns {
        let group = self.group.as_ref().and_then(|selector| selector.find(records, id));
        let named = self.cluster.as_ref().and_then(|selector| selector.find(records, id));
        let cluster = named.or_else(|| self.find_usual(records, scored));
        MembershipColumns { group, cluster }
    }

    fn find_usual(&self, records: &mut Records, scored: &[&Column]) -> Option<Selected> {
        self.usual.iter().find_map(|name| {
            let found = Selector::new("cluster_by", name).ok()?.find(records, None)?;
            let is_name = !records.starts_with_list(&found.column);
            (is_name && !scored.contains(&&found.column)).then_some(found)
        })
    }

    /// The first selector that was given and found nothing, if groups and clusters are as said.
    pub(crate) fn unmet(&self, has_groups: bool, has_clusters: bool) -> Option<&Selector> {
        let group = self.group.as_ref().filter(|_| !has_groups);
        group.or(self.cluster.as_ref().filter(|_| !has_clusters))
    }

    /// What the patterns pick from `ids`, which stand on these `lines` of a `file`.
    pub(crate) fn in_ids(
        &self,
        ids: &[String],
        lines: &[u64],
        file: &Origin,
    ) -> Result<Memberships> {
        let parts = |selector: &Option<Selector>| -> Result<Vec<String>> {
            let Some(selector) = selector.as_ref().filter(|it| it.field().is_none()) else {
                return Ok(Vec::new());
            };
            let part = |(id, &line): (&String, &u64)| {
                selector.in_id(id).map(String::from).map_err(|error: Error| file.error(line, error))
            };
            ids.iter().zip(lines).map(part).collect()
        };
        let field = self.cluster.as_ref().map(|selector| selector.text().into());
        let clusters = Clusters { field, names: parts(&self.cluster)? };
        Ok(Memberships { groups: parts(&self.group)?, clusters })
    }
}

/// Where one file has its groups and clusters.
#[derive(Clone, Default)]
pub(crate) struct MembershipColumns {
    pub(crate) group: Option<Selected>,
    pub(crate) cluster: Option<Selected>,
}

impl MembershipColumns {
    /// The group and the cluster of `row`, a record of `file`.
    #[inline]
    pub(crate) fn of<'a>(&self, row: Row<'a>, file: &Origin) -> Result<[Option<Cow<'a, str>>; 2]> {
        let value = |column: &Option<Selected>| match column {
            Some(column) => column.of(row, file),
            None => Ok(None),
        };
        Ok([value(&self.group)?, value(&self.cluster)?])
    }

    /// Adds those to `all`, as far as the file has such columns.
    #[inline]
    pub(crate) fn push(&self, row: Row, file: &Origin, all: &mut Memberships) -> Result<()> {
        if let Some(column) = &self.group {
            all.groups.push(column.of(row, file)?.unwrap_or_default().into());
        }
        if let Some(column) = &self.cluster {
            all.clusters.field.get_or_insert_with(|| column.name().into());
            all.clusters.names.push(column.of(row, file)?.unwrap_or_default().into());
        }
        Ok(())
    }
}

/// Each row's group and cluster. Either list is empty if the file has none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memberships {
    pub(crate) groups: Vec<String>,
    pub(crate) clusters: Clusters,
}

impl Memberships {
    /// The groups and the clusters, each from the first of some `files` that has any.
    pub(crate) fn first_of<'a>(files: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut first = Self::default();
        for Self { groups, clusters } in files {
            if first.groups.is_empty() {
                first.groups.clone_from(groups);
            }
            if first.clusters.names.is_empty() {
                first.clusters.clone_from(clusters);
            }
        }
        first
    }

    /// Puts the rows in another `order`, in which `None` is a new row that belongs nowhere.
    pub(crate) fn reorder(&mut self, order: impl Iterator<Item = Option<usize>> + Clone) {
        for names in [&mut self.groups, &mut self.clusters.names] {
            if !names.is_empty() {
                let name =
                    |row: Option<usize>| row.map(|row| names[row].clone()).unwrap_or_default();
                *names = order.clone().map(name).collect();
            }
        }
    }
}
