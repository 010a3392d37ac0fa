//! Messages about a place in a script.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// A place in a script. Both numbers start at 1, and columns count bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub struct Location {
    pub line: u32,
    pub column: u32,
}

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Severity {
    Error,
    Warning,
}

/// A message about a place in a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// How bad it is.
    pub severity: Severity,
    /// The place.
    pub location: Location,
    /// What is wrong.
    pub message: String,
    /// What to do about it, or what else to know.
    pub help: Option<String>,
}

/// The common path should not pay for the size of an error.
pub(crate) type Result<T> = std::result::Result<T, Box<Diagnostic>>;

impl Location {
    /// An error here.
    #[cold]
    pub fn error(self, message: impl Into<String>) -> Box<Diagnostic> {
        let message = message.into();
        Box::new(Diagnostic { severity: Severity::Error, location: self, message, help: None })
    }

    /// A warning here.
    pub fn warning(self, message: impl Into<String>) -> Box<Diagnostic> {
        Box::new(Diagnostic { severity: Severity::Warning, ..*self.error(message) })
    }
}

impl Diagnostic {
    /// The same message with advice.
    pub fn with_help(mut self: Box<Self>, help: impl Into<String>) -> Box<Diagnostic> {
        self.help = Some(help.into());
        self
    }

    /// Suggests the candidate that is nearest to `name`, if any is near.
    pub(crate) fn suggesting<'a>(
        self: Box<Self>,
        name: &str,
        candidates: impl Iterator<Item = &'a str>,
    ) -> Box<Diagnostic> {
        let (wanted, most_edits) = (name.to_lowercase(), 1 + name.len() / 4);
        let edits = |candidate: &str| {
            let candidate = candidate.to_lowercase();
            let lacks_prefix =
                ["gl_", "gl"].iter().any(|p| candidate.strip_prefix(p) == Some(&wanted));
            if lacks_prefix { 0 } else { strsim::osa_distance(&wanted, &candidate) }
        };
        let nearest = candidates
            .filter(|candidate| candidate.len().abs_diff(name.len()) <= most_edits.max(3))
            .map(|candidate| (edits(candidate), candidate))
            .min_by_key(|&(edits, _)| edits);
        match nearest.filter(|&(edits, _)| edits <= most_edits && edits < name.len()) {
            Some((_, nearest)) => self.with_help(format!("did you mean `{nearest}`?")),
            None => self,
        }
    }

    /// The message over its source line, with terminal colours.
    pub fn render(&self, file: &str, line: &[u8]) -> String {
        let (before, after) =
            line.split_at(line.len().min(self.location.column.max(1) as usize - 1));
        let (before, after) = (String::from_utf8_lossy(before), String::from_utf8_lossy(after));
        let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
        let word = after.len() - after.trim_start_matches(is_word).len();
        let word = word.max(after.chars().next().map_or(0, char::len_utf8));
        let snippet = Snippet::source(format!("{before}{after}"))
            .path(file)
            .line_start(self.location.line as usize)
            .annotation(AnnotationKind::Primary.span(before.len()..before.len() + word));
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let report = level
            .primary_title(&self.message)
            .element(snippet)
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        Renderer::styled().render(&[report])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.location.line, self.location.column, self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

impl std::error::Error for Diagnostic {}

/// A piece of the user's text, cut to a length that suits a message.
pub(crate) fn quoted(text: &[u8]) -> String {
    const LONGEST: usize = 64;
    let shown = String::from_utf8_lossy(&text[..text.len().min(LONGEST)]);
    format!("`{shown}{}`", if text.len() > LONGEST { "..." } else { "" })
}
