//! What an editor asks about a world's text. The language server and the studio share it.

pub(crate) mod completion;
pub(crate) mod fixes;
pub(crate) mod glossary;
pub(crate) mod highlight;
pub(crate) mod names;
pub(crate) mod rename;
