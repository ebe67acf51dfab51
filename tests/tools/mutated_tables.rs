//! What an accepted table yields, judged by LLVM and clang.

use dxtab_codegen::Output;

use crate::support::{Scratch, mutants};

#[test]
#[ignore = "needs opt-22 and clang-22"]
fn accepted_mutants_pass_llvm_and_clang() {
    let scratch = Scratch::new();
    for (text, tables) in mutants::accepted(100) {
        let passes = |program: &str, args: &str, input: &str| {
            let finished = scratch.program(program).args(args.split(' ')).stdin(input).run();
            assert_eq!(finished.status, Some(0), "{finished}\n{text}");
        };
        for lowered in mutants::lowered_calls(&text, &tables) {
            passes("opt-22", "-passes=verify -disable-output", &lowered);
        }
        let hlsl = "-cc1 -triple dxil-pc-shadermodel6.8-library -x hlsl -fnative-half-type -fnative-int16-type -Werror -fsyntax-only -";
        passes("clang-22", hlsl, &tables.emit(Output::HlslHeader).unwrap());
        let cpp = "-x c++ -std=c++17 -Wall -Wextra -pedantic -Werror -Wno-unused-const-variable -fsyntax-only -";
        passes("clang-22", cpp, &tables.emit(Output::CHeader).unwrap());
    }
}
