; Valid syntax that clang does not write.
%"\50air" = type { i32, i32 }

@shared = addrspace(3) global %Pair zeroinitializer
@"café" = global i32 addrspace(3)* @shared
@lane = global i32 extractelement (<2 x i32> bitcast (i64 ptrtoint (ptr @"caf\C3\A9" to i64) to <2 x i32>), i32 1)

declare void @g(i32)
    nounwind
    "\6Bey"="v\61lue"

define i32 @f(i32 %x)
    nounwind memory(readwrite)
{
  %"\61" = add i32 %x, 1
  call void @g(i32 %a)
      cold
  br label %"\6Eext"
next:
  %b = add i32 %x, %a
  br label %uselistorder
uselistorder:
  ret i32 %b
  uselistorder i32 %x, { 1, 0 }
}

^0 = module: (path: "a.o", hash: (0, 0, 0, 0, 0))
^1 = gv: (name: "f", summaries: (function: (module: ^0, flags: (linkage: external), insts: 6)))
^2 = flags: 8
