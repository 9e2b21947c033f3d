//! Writing whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use textgauge_io::{Lines, write_whole};

use crate::support::file;

const NO_INPUTS: &[PathBuf] = &[];

fn greet(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "new")
}

#[test]
fn a_failure_leaves_the_old_file_and_nothing_else() {
    let files = file("out", "old");
    let fail =
        |out: &mut dyn Write| out.write_all(&[0; 1 << 20]).and(Err(io::Error::other("stop")));
    assert!(write_whole(&files.path("out"), NO_INPUTS, fail).is_err());
    assert_eq!(fs::read_to_string(files.path("out")).unwrap(), "old");
    assert_eq!(fs::read_dir(files.path("")).unwrap().count(), 1);
    write_whole(&files.path("out"), NO_INPUTS, greet).unwrap();
    assert_eq!(fs::read_to_string(files.path("out")).unwrap(), "new\n");
}

#[test]
fn an_input_is_not_overwritten_under_any_name() {
    let files = file("in", "old");
    fs::hard_link(files.path("in"), files.path("link")).unwrap();
    for name in ["in", "./in", "link"] {
        let error = write_whole(&files.path(name), &[files.path("in")], greet).unwrap_err();
        assert!(error.to_string().contains("would overwrite the input"), "{error}");
    }
    assert_eq!(fs::read_to_string(files.path("in")).unwrap(), "old");
}

#[test]
fn a_name_in_gz_is_compressed() {
    let files = file("in", "");
    write_whole(&files.path("out.gz"), NO_INPUTS, greet).unwrap();
    assert_eq!(fs::read(files.path("out.gz")).unwrap()[..2], [0x1f, 0x8b]);
    assert_eq!(
        Lines::open(&files.path("out.gz"), None).unwrap().next_line().unwrap().unwrap().text,
        "new"
    );
}

#[cfg(unix)]
#[test]
fn links_pipes_and_permissions_survive() {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
    let files = file("private", "old");
    fs::set_permissions(files.path("private"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink(files.path("private"), files.path("link")).unwrap();
    write_whole(&files.path("link"), NO_INPUTS, greet).unwrap();
    assert_eq!(fs::read_to_string(files.path("private")).unwrap(), "new\n");
    assert_eq!(fs::metadata(files.path("private")).unwrap().permissions().mode() & 0o777, 0o600);

    let pipe = files.path("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    std::thread::scope(|scope| {
        let reader = scope.spawn(|| fs::read_to_string(&pipe).unwrap());
        write_whole(&pipe, &[files.path("private")], greet).unwrap();
        assert_eq!(reader.join().unwrap(), "new\n");
    });
    assert!(fs::metadata(&pipe).unwrap().file_type().is_fifo());
}
