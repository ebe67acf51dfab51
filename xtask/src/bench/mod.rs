//! `cargo xtask bench`: dxtab beside LLVM's tools, and beside itself at ten times the size.
//!
//! Only ratios from one run mean anything, so the two sides of each take turns.

mod dxc;
mod measure;
mod modules;
mod tables;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use measure::{Job, Ratio};
use modules::Shape;

/// A function of the generated module has about this many instructions.
const FUNCTION_SIZE: usize = 100;

struct Bench<'a> {
    root: &'a Path,
    folder: tempfile::TempDir,
    dxtab: PathBuf,
    /// Scales how often each process runs.
    rounds: usize,
}

/// Measures a release build, or the given `dxtab`.
pub fn run(root: &Path, dxtab: Option<PathBuf>, rounds: usize) -> io::Result<()> {
    let dxtab = match dxtab {
        Some(given) => std::path::absolute(given)?,
        None => build(root)?,
    };
    let bench = Bench { root, folder: tempfile::tempdir()?, dxtab, rounds };
    bench.against_llvm()?;
    bench.growth()?;
    dxc::compare(root, &bench.dxtab, rounds)
}

fn build(root: &Path) -> io::Result<PathBuf> {
    let target =
        std::env::var_os("CARGO_TARGET_DIR").map_or(root.join("target"), |dir| root.join(dir));
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(root).args(["build", "--release", "--package=dxtab", "--target-dir"]);
    if !cargo.arg(&target).status()?.success() {
        return Err(io::Error::other("the release build failed"));
    }
    Ok(target.join("release").join("dxtab").with_extension(std::env::consts::EXE_EXTENSION))
}

/// One of LLVM 22's programs, under Debian's name for it or its own.
fn llvm_tool(name: &str) -> io::Result<PathBuf> {
    which::which(format!("{name}-22")).or_else(|_| which::which(name)).map_err(|_| {
        io::Error::other(format!("the benchmark needs LLVM 22's `{name}` on the PATH"))
    })
}

fn llvm_headers() -> io::Result<PathBuf> {
    let output = Command::new(llvm_tool("llvm-config")?).arg("--includedir").output()?;
    Ok(String::from_utf8_lossy(&output.stdout).trim().into())
}

impl Bench<'_> {
    fn against_llvm(&self) -> io::Result<()> {
        println!("| Work | Baseline | CPU time | Target | Peak memory | dxtab | Baseline |");
        println!("|---|---|---|---|---|---|---|");
        let row = |work: &str, baseline: &str, target: f64, ratio: Ratio| {
            let Ratio { time, memory, sides: [ours, theirs] } = ratio;
            let verdict = if time <= target { "" } else { ", missed" };
            println!(
                "| {work} | {baseline} | {time:.3} | {target}{verdict} | {memory:.2} | {ours} | {theirs} |"
            );
        };
        let opt = llvm_tool("opt")?;
        let lowerings = [
            (Shape::ManyFunctions, 200_000, "llvm", 0.3, self.rounds),
            (Shape::ComputeShader, 200_000, "dxil", 0.35, self.rounds),
            (Shape::ManyFunctions, FUNCTION_SIZE, "llvm", 0.15, 20 * self.rounds),
        ];
        for (shape, instructions, format, target, rounds) in lowerings {
            let (input, size) = self.module(shape, instructions)?;
            let baseline = self.job(&opt, &[&"-S", &input, &"-o", &self.output()]);
            let ratio = measure::compare(&self.lower(&input, format), &baseline, rounds)?;
            row(&format!("lower {size} instructions to `{format}`"), "`opt -S`", target, ratio);
        }

        let headers = llvm_headers()?;
        let intrinsics = headers.join("llvm/IR/Intrinsics.td");
        let baseline = self
            .job(&llvm_tool("llvm-tblgen")?, &[&"--null-backend", &"-I", &headers, &intrinsics]);
        let ops = self.root.join("ops.toml");
        let builtins = self.root.join("builtins.toml");
        let output = self.output();
        let emit = self.job(&self.dxtab, &[&"emit", &"llvm-ops", &"--table", &ops, &"-o", &output]);
        let generate = self.job(
            &self.dxtab,
            &[&"gen", &"--table", &ops, &"--table", &builtins, &"--out-dir", &output],
        );
        for (work, job, target) in [("`emit llvm-ops`", emit, 0.05), ("`gen`", generate, 0.33)] {
            row(work, "`llvm-tblgen`", target, measure::compare(&job, &baseline, 2 * self.rounds)?);
        }
        Ok(())
    }

    fn growth(&self) -> io::Result<()> {
        println!("\n| Ten times the | Sizes | CPU time | Peak memory | Large | Small |");
        println!("|---|---|---|---|---|---|");
        let row = |what: &str, sizes: [usize; 2], jobs: [Job; 2]| {
            let Ratio { time, memory, sides: [large, small] } =
                measure::compare(&jobs[1], &jobs[0], self.rounds)?;
            println!(
                "| {what} | {} to {} | {time:.1} | {memory:.1} | {large} | {small} |",
                sizes[0], sizes[1]
            );
            io::Result::Ok(())
        };
        for (what, shape, format) in [
            ("functions", Shape::ManyFunctions, "llvm"),
            ("blocks in one function", Shape::OneFunction, "llvm"),
            ("instructions in one block", Shape::OneBlock, "llvm"),
            ("resources", Shape::ManyResources, "llvm"),
            ("instructions, to a container", Shape::ComputeShader, "dxil"),
        ] {
            let (small, few) = self.module(shape, 20_000)?;
            let (large, many) = self.module(shape, 200_000)?;
            row(what, [few, many], [self.lower(&small, format), self.lower(&large, format)])?;
        }

        let (small, few) = self.container(20_000)?;
        let (large, many) = self.container(200_000)?;
        let jobs = [self.lower(&small, "dxil"), self.lower(&large, "dxil")];
        row("instructions, from a container", [few, many], jobs)?;

        let generate = |ops| {
            let (table, ()) =
                self.input(&format!("{ops}.toml"), |file| tables::write(file, ops))?;
            io::Result::Ok(
                self.job(&self.dxtab, &[&"gen", &"--table", &table, &"--out-dir", &self.output()]),
            )
        };
        row("ops in a table", [300, 3000], [generate(300)?, generate(3000)?])
    }

    /// The file, and the number of instructions in it.
    fn module(&self, shape: Shape, instructions: usize) -> io::Result<(PathBuf, usize)> {
        self.input(&format!("{shape:?}{instructions}.ll"), |file| {
            modules::write(file, shape, instructions)
        })
    }

    /// The file, and the number of instructions in the module that it was made from.
    fn container(&self, instructions: usize) -> io::Result<(PathBuf, usize)> {
        let (module, size) = self.module(Shape::ComputeShader, instructions)?;
        let container = module.with_extension("dxil");
        self.lower(&module, "dxil").run()?;
        std::fs::rename(self.output(), &container)?;
        Ok((container, size))
    }

    /// Inputs go straight to disk: a child's peak memory counts from that of this process.
    fn input<T>(
        &self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
    ) -> io::Result<(PathBuf, T)> {
        let path = self.folder.path().join(name);
        let mut file = BufWriter::new(File::create(&path)?);
        let written = write(&mut file)?;
        file.flush()?;
        Ok((path, written))
    }

    fn output(&self) -> PathBuf {
        self.folder.path().join("output")
    }

    fn lower(&self, input: &Path, format: &str) -> Job {
        self.job(&self.dxtab, &[&"lower", &input, &"--emit", &format, &"-o", &self.output()])
    }

    fn job(&self, program: &Path, args: &[&dyn AsRef<std::ffi::OsStr>]) -> Job {
        let args: Vec<OsString> = args.iter().map(|arg| arg.as_ref().into()).collect();
        Job { program: program.into(), args, output: self.output() }
    }
}
