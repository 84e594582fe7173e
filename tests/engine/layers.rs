//! A module imports only from the layers above its own.

use std::path::{Path, PathBuf};

const LAYERS: [&[&str]; 11] = [
    &["error"],
    &["limits", "store", "work"],
    &["numeric", "search", "stats"],
    &["bandit"],
    &["data", "misspec", "policy"],
    &["sim"],
    &["check", "scenario"],
    &["claims", "experiments", "gate", "laws"],
    &["catalog", "shard"],
    &["report"],
    &["cli"],
];

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension == "rs") => {
            vec![path.to_owned()]
        }
        Err(_) => Vec::new(),
    }
}

/// The first name of each path that follows `crate::`, inside braces too.
fn imports(source: &str) -> Vec<String> {
    let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let name = |text: &str| text.trim().chars().take_while(|c| c.is_alphanumeric()).collect();
    let paths = |rest: &str| match rest.strip_prefix('{') {
        Some(group) => group.split(';').next().unwrap().split(',').map(name).collect(),
        None => vec![name(rest)],
    };
    code.split("crate::").skip(1).flat_map(paths).collect()
}

#[test]
fn imports_are_found_in_paths_and_groups() {
    let source =
        "use crate::{Error, sim::Game};\n/// [`crate::cli`]\nfn f() { crate::report::g() }";
    assert_eq!(imports(source), ["Error", "sim", "report"]);
}

#[test]
fn every_module_imports_only_from_above() {
    let root = crate::project("src");
    for path in sources(&root) {
        let top = path.strip_prefix(&root).unwrap().iter().next().unwrap();
        let module = top.to_str().unwrap().trim_end_matches(".rs");
        if ["lib", "main"].contains(&module) {
            continue;
        }
        let own = layer(module).unwrap_or_else(|| panic!("{module} is in no layer"));
        for import in imports(&std::fs::read_to_string(&path).unwrap()) {
            // The files of the plumbing layer may use the limits.
            let allowed =
                import == module || import == "limits" || layer(&import).is_none_or(|it| it < own);
            assert!(allowed, "{} imports {import}", path.display());
        }
    }
}
