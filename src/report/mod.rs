//! Views of results. Each result builds one [`Page`], and every format is drawn from that.
//!
//! ```
//! use banditcheck::catalog::Catalog;
//! use banditcheck::report::View;
//! let explanation = Catalog::builtin().explain("liu.potential", 0)?;
//! assert!(explanation.page().text().contains("Lemma 16"));
//! # Ok::<(), banditcheck::Error>(())
//! ```

mod claims;
mod definitions;
mod experiments;
mod gating;
mod html;
mod junit;
mod markdown;
mod merged;
mod page;
mod simulation;
mod text;

pub use page::Page;

/// A result that can be shown to a reader. [`crate::store::to_json`] gives its JSON.
pub trait View: serde::Serialize {
    /// The result as a page.
    fn page(&self) -> Page;

    /// The result as JUnit XML, if it is a list of checks.
    fn junit(&self) -> crate::Result<String> {
        Err(no_junit())
    }
}

pub(crate) fn no_junit() -> crate::Error {
    crate::Error::invalid("only `verify`, `conjecture` and `gate` have JUnit output")
}
