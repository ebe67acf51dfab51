//! Files, temporary folders and other programs, for tests. The crates' own tests include this file
//! too, so it knows nothing of the `dxtab` command.
#![allow(dead_code, reason = "each test binary uses a part")]

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The workspace's root folder.
pub fn root() -> &'static Path {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    folders.find(|folder| folder.join("Cargo.lock").exists()).unwrap()
}

/// A file of the reference material that lies beside the workspace. For ignored tests only.
pub fn shared(path: &str) -> PathBuf {
    let path = root().join("../shared").join(path);
    assert!(path.exists(), "this test needs {}", path.display());
    path
}

/// The files of a folder that have this extension, in order. There must be some.
pub fn files_in(folder: impl AsRef<Path>, extension: &str) -> Vec<PathBuf> {
    let folder = root().join(folder);
    let entries = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        entries.filter(|path| path.extension() == Some(extension.as_ref())).collect();
    assert!(!files.is_empty(), "no .{extension} files in {}", folder.display());
    files.sort();
    files
}

/// Reads a text file; a relative path starts at the workspace's root.
#[track_caller]
pub fn read(path: impl AsRef<Path>) -> String {
    let path = root().join(path);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The pages of the manual that describe the table format, as one text.
pub fn format_reference() -> String {
    let names = ["tables", "ops", "rules", "resources", "formulas", "meanings", "conditions"];
    names.map(|name| read(format!("docs/reference/{name}.md"))).concat()
}

/// Any program, to be run in the workspace's root.
pub fn program(name: impl AsRef<OsStr>) -> Program {
    let mut command = Command::new(name);
    command.current_dir(root()).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    Program { command, input: Vec::new() }
}

/// Microsoft's compiler and validator, release 1.9. For ignored tests only.
pub fn dxcheck(command: &str) -> Program {
    program(root().join("tests/judges/dxcheck")).arg(command)
}

/// A software GPU. For ignored tests only.
pub fn dxrun() -> Program {
    program(root().join("tests/judges/dxrun"))
}

/// LLVM's interpreter, as the judge of what IR computes.
pub fn lli() -> Program {
    let lli = program("lli-22");
    if cfg!(target_arch = "x86_64") {
        // With AVX-512, it computes `ldexp` of `<3 x half>` wrongly.
        return lli.args(["-mcpu=x86-64-v3", "-mattr=-avx512f"]);
    }
    lli
}

/// The releases of clang that the compiler tests run with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clang {
    V22,
    /// The program that `DXTAB_CLANG_23` names, or else `clang-23`.
    V23,
}

impl Clang {
    pub const ALL: [Self; 2] = [Self::V22, Self::V23];
    pub const NATIVE_16_BIT: [&str; 2] = ["-fnative-half-type", "-fnative-int16-type"];

    pub fn driver(self) -> Program {
        match self {
            Self::V22 => program("clang-22"),
            Self::V23 => program(std::env::var_os("DXTAB_CLANG_23").unwrap_or("clang-23".into())),
        }
    }

    /// The compiler proper. Like the driver, this turns off LLVM's verifier, which refuses some of
    /// what clang 23 makes of valid HLSL.
    pub fn cc1(self) -> Program {
        self.driver().args(["-cc1", "-disable-llvm-verifier"])
    }

    /// Reads IR from standard input, verifies it, and prints it again.
    pub fn reading_ir(self) -> Program {
        let flags = "-cc1 -triple dxil-pc-shadermodel6.6-library -w -x ir -emit-llvm -o - -";
        self.driver().args(flags.split(' '))
    }

    /// Compiles HLSL for shader model 6.`minor` to IR. The entry point is `main`.
    pub fn compute_shader(self, minor: u32) -> Program {
        let triple = format!("dxil-pc-shadermodel6.{minor}-compute");
        self.cc1().args(["-triple", &triple, "-x", "hlsl", "-hlsl-entry", "main", "-emit-llvm"])
    }

    /// The same, with HLSL's library. For clang 22 that is only what `tests/shaders` uses.
    pub fn compute_shader_with_library(self, minor: u32) -> Program {
        let library = match self {
            Self::V22 => "tests/shaders/prelude.hlsli",
            Self::V23 => "runtime/include/hlsl.h",
        };
        self.compute_shader(minor).args(["-include", library])
    }
}

#[must_use = "nothing has run yet"]
pub struct Program {
    pub command: Command,
    input: Vec<u8>,
}

impl Program {
    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn in_folder(mut self, folder: impl AsRef<Path>) -> Self {
        self.command.current_dir(folder);
        self
    }

    pub fn stdin(mut self, bytes: impl AsRef<[u8]>) -> Self {
        self.input = bytes.as_ref().to_vec();
        self
    }

    /// Runs to the end, whatever the exit status.
    #[track_caller]
    pub fn run(mut self) -> Finished {
        let command = format!("{:?}", self.command);
        let piped =
            self.command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child =
            piped.spawn().unwrap_or_else(|error| panic!("cannot run {command}: {error}"));
        let mut stdin = child.stdin.take().unwrap();
        // On a thread, so that full pipes cannot block each other. A program may stop reading.
        let feeder = std::thread::spawn(move || stdin.write_all(&self.input).ok());
        let output = child.wait_with_output().unwrap();
        feeder.join().unwrap();
        Finished {
            command,
            status: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into(),
            stderr: String::from_utf8_lossy(&output.stderr).into(),
            bytes: output.stdout,
        }
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Finished {
        let finished = self.run();
        assert_eq!(finished.status, Some(status), "{finished}");
        finished
    }

    #[track_caller]
    pub fn succeeds(self) -> Finished {
        self.exits(0)
    }

    /// Exit status 1: the input was refused.
    #[track_caller]
    pub fn refuses(self) -> Finished {
        self.exits(1)
    }
}

pub struct Finished {
    command: String,
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// Standard output, undecoded.
    pub bytes: Vec<u8>,
}

impl Finished {
    /// Asserts that standard error contains `text`.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.stderr.contains(text), "standard error lacks {text:?}: {self}");
        self
    }

    /// Asserts that standard output contains `text`.
    #[track_caller]
    pub fn prints(&self, text: &str) -> &Self {
        assert!(self.stdout.contains(text), "standard output lacks {text:?}: {self}");
        self
    }

    /// Standard output as one JSON value.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self}"))
    }
}

impl std::fmt::Display for Finished {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { command, status, stdout, stderr, .. } = self;
        write!(
            f,
            "{command} ended with {status:?}\n-- stdout\n{stdout:.6000}\n-- stderr\n{stderr:.6000}"
        )
    }
}

/// A temporary folder, removed when the test ends.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Leaves the folder in place after the test, and returns its path.
    pub fn keep(self) -> PathBuf {
        self.0.keep()
    }

    /// Writes a file, with the folders above it, and returns its full path.
    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    #[track_caller]
    pub fn read(&self, name: impl AsRef<Path>) -> String {
        read(self.path(name))
    }

    /// The names in one of its folders, in order.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Any program, to be run in this folder.
    pub fn program(&self, name: impl AsRef<OsStr>) -> Program {
        program(name).in_folder(self.0.path())
    }
}
