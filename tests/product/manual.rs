//! The manual's commands and links.
//!
//! The lines of a page's `sh` blocks run in order, in one folder. A comment says `exits N` where
//! the code is not 0, and `slow` where the line takes over a few seconds. `console` blocks are for
//! what installs or submits something, which `.ci/run` covers.

use std::path::{Path, PathBuf};

use crate::{Desk, project};

fn pages() -> Vec<(PathBuf, String)> {
    let folders = ["", "docs", "docs/tutorials", "proofs", "python"].map(project);
    let paths = folders.iter().flat_map(|folder| folder.read_dir().unwrap());
    let paths = paths.map(|entry| entry.unwrap().path());
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// A page's commands, each with its comment.
fn commands(page: &str) -> Vec<(String, String)> {
    let blocks = page.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let script = blocks.collect::<String>().replace("\\\n", "");
    let parted = |line: &str| {
        let (command, comment) = line.split_once(" # ").unwrap_or((line, ""));
        let allowed = ["banditcheck ", "cargo run --example extension ", "cp ", "sed "];
        assert!(
            allowed.iter().any(|start| command.starts_with(start)),
            "use a `console` block: {line}"
        );
        (command.trim().to_owned(), comment.to_owned())
    };
    script.lines().map(parted).collect()
}

/// Runs the pages that do or do not need Python, and gives how many lines ran.
fn run_pages(with_python: bool, with_slow: bool) -> usize {
    let example = Path::new(crate::BINARY).with_file_name("examples").join("extension");
    let mut count = 0;
    for (path, page) in pages() {
        let (desk, commands) = (Desk::new(), commands(&page));
        let needs_more = |line: &str| line.contains("python") || line.starts_with("cargo run");
        if commands.iter().any(|(command, _)| needs_more(command)) != with_python {
            continue;
        }
        for (command, comment) in commands {
            if comment.contains("slow") && !with_slow {
                // This is refused only once all the other arguments have been accepted.
                desk.refuses(&format!("{command} --output ."), "this is a folder");
                continue;
            }
            let command =
                command.replace("cargo run --example extension --", example.to_str().unwrap());
            let expected =
                comment.split_once("exits ").map_or(0, |(_, code)| code[..1].parse().unwrap());
            let done = desk.run(&command);
            assert_eq!(done.code, expected, "{}: {command}\n{done:?}", path.display());
            count += 1;
        }
    }
    count
}

#[test]
fn the_commands_give_the_exit_codes_shown() {
    assert!(run_pages(false, false) > 12);
}

#[test]
#[ignore = "needs Python, and `cargo build --examples`"]
fn with_python_the_commands_give_the_exit_codes_shown() {
    assert!(run_pages(true, false) > 10);
}

#[test]
#[ignore = "takes minutes"]
fn the_slow_commands_give_the_exit_codes_shown() {
    assert!(run_pages(false, true) > 12);
}

#[test]
fn no_command_is_shown_where_it_would_not_be_run() {
    for (path, page) in pages() {
        let mut fence = "";
        for line in page.lines() {
            fence = line.strip_prefix("```").unwrap_or(fence);
            let line = line.trim_start_matches([' ', '$']);
            let is_command = line.starts_with("banditcheck ") && line.contains(" --");
            assert!(!is_command || ["sh", "yaml"].contains(&fence), "{}: {line}", path.display());
        }
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let slug = |heading: &str| -> String {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&c| c.is_alphanumeric() || c == '-').collect()
    };
    for (path, page) in pages() {
        let links = page.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let text = std::fs::read_to_string(&target).unwrap_or_default();
            let has_anchor = text.lines().any(|line| line.starts_with('#') && slug(line) == anchor);
            assert!(
                target.exists() && (anchor.is_empty() || has_anchor),
                "{}: {link}",
                path.display()
            );
        }
    }
}

#[test]
fn the_tutorials_show_the_code_that_is_tested() {
    let shown: String = pages().into_iter().map(|(_, page)| page).collect();
    for file in project("examples/extension").read_dir().unwrap() {
        let path = file.unwrap().path();
        assert!(shown.contains(&std::fs::read_to_string(&path).unwrap()), "{}", path.display());
    }
}

#[test]
fn the_version_is_the_same_everywhere() {
    for (file, line) in [("CITATION.cff", "version: "), ("python/pyproject.toml", "version = ")] {
        let text = std::fs::read_to_string(project(file)).unwrap();
        assert!(text.contains(&format!("\n{line}\"{}\"", env!("CARGO_PKG_VERSION"))), "{file}");
    }
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Desk::new().stdout(&format!("banditcheck completions {shell}"));
        assert!(script.contains("reproduce") && script.contains("shard"), "{shell}");
    }
}
