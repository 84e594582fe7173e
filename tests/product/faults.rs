//! Full disks, closed pipes and kills.

use std::time::Duration;

use crate::Desk;

const ARMS: &str = "banditcheck simulate examples/instances/arms.csv --policy ucb1 --noise 1";

#[test]
fn a_write_that_runs_out_of_room_keeps_the_old_file_and_leaves_no_other() {
    let desk = Desk::new();
    for (flags, file) in [
        ("--format json --output out/result.json", "result.json"),
        ("--shard 0/1 --output out/result.json", "result.json"),
        ("--trace out/trace.csv", "trace.csv"),
    ] {
        desk.stdout(&format!("rm -rf out; mkdir out; echo old > out/{file}"));
        // A limit on the size of files fails a write just as a full disk does.
        desk.refuses(&format!("trap '' XFSZ; ulimit -f 1; {ARMS} --horizon 999 {flags}"), file);
        assert_eq!(desk.read(&format!("out/{file}")), "old\n");
        assert_eq!(desk.list("out"), [file]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_stdout_is_an_error_and_a_full_stderr_is_none() {
    let desk = Desk::new();
    for command in ["list", "completions bash", "verify liu.potential --shard 0/1"] {
        desk.refuses(&format!("banditcheck {command} > /dev/full"), "No space left");
    }
    assert_eq!(desk.run("banditcheck explain nothing 2> /dev/full").code, 2);
    desk.stdout("banditcheck classify examples/instances/arms.csv 2> /dev/full");
}

#[test]
fn a_closed_pipe_changes_no_exit_code() {
    let desk = Desk::new();
    for (command, code) in [
        ("list", 0),
        ("--help", 0),
        ("completions zsh", 0),
        ("gate --policy moss --like ucb1 --effort quick", 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output =
            desk.command(&format!("banditcheck {command}")).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(code), &b""[..]), "{command}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_kill_in_the_middle_of_a_write_leaves_the_old_file() {
    let desk = Desk::new();
    desk.stdout("mkdir out; echo old > out/trace.csv");
    let line = format!("exec {ARMS} --horizon 1e9 --runs 1 --trace out/trace.csv");
    let mut child = desk.command(&line).spawn().unwrap();
    let folder = desk.path("out").canonicalize().unwrap();
    let is_draft = |link: &std::fs::DirEntry| {
        link.path().read_link().is_ok_and(|target| target.starts_with(&folder))
            && link.path().metadata().is_ok_and(|about| about.is_file() && about.len() > 0)
    };
    let open = format!("/proc/{}/fd", child.id());
    let draft = loop {
        if let Some(link) = std::fs::read_dir(&open).unwrap().flatten().find(is_draft) {
            break link.path().read_link().unwrap();
        }
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(2));
    };
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(desk.read("out/trace.csv"), "old\n");
    // A file system without nameless files keeps a hidden draft.
    let is_nameless = draft.to_string_lossy().ends_with("(deleted)");
    assert_eq!(desk.stdout(if is_nameless { "ls -A out" } else { "ls out" }), "trace.csv\n");
}

#[test]
fn what_would_lose_a_result_is_refused_before_the_work() {
    let desk = Desk::new();
    desk.write("file", "");
    for (flags, fault) in [
        ("--output .", "this is a folder"),
        ("--output file/result.json", "file/result.json: "),
        ("--report file", "file/index.html: "),
        ("--format junit", "JUnit"),
        ("--shard 0/2 --report report", "to `merge`"),
        ("--shard 0/2 --format markdown", "to `merge`"),
    ] {
        // The work would take years.
        desk.refuses(&format!("ulimit -t 20; {ARMS} --horizon 1e10 --runs 1e6 {flags}"), fault);
    }
}
