// Prints what clang sees in the builtins file INC, through clang's own types.

#include "clang/Basic/Builtins.h"

#include <cstdio>

using namespace clang;

enum Ids {
#define GET_BUILTIN_ENUMERATORS
#include INC
#undef GET_BUILTIN_ENUMERATORS
  Count
};

#define GET_BUILTIN_STR_TABLE
#include INC
#undef GET_BUILTIN_STR_TABLE

// An empty row stands between the plain builtins and the prefixed ones.
static constexpr Builtin::Info Infos[] = {
#define GET_BUILTIN_INFOS
#include INC
#undef GET_BUILTIN_INFOS
    {},
#define GET_BUILTIN_PREFIXED_INFOS
#include INC
#undef GET_BUILTIN_PREFIXED_INFOS
};
static_assert(std::size(Infos) == Count + 1);

int main() {
  for (const Builtin::Info &Info : Infos) {
    auto [Name, Type, Attributes, Features] = Info.Offsets;
    for (auto Offset : {Name, Type, Attributes, Features})
      std::printf("%s ", BuiltinStrings[Offset].data());
    std::printf("%d %d\n", int(Info.Header.ID), int(Info.Langs));
  }
#define ATOMIC_BUILTIN(Name, Type, Attributes) std::puts("atomic " #Name " " Type " " Attributes);
#include INC
}
