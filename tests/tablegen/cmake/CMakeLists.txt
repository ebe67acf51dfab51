cmake_minimum_required(VERSION 3.20)
project(consumer C)

include(Dxtab)
dxtab_emit(ops c-header OUTPUT generated/ops.h EXTEND "own ops.toml")

add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE ops)
