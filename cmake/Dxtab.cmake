#[=======================================================================[.rst:
Dxtab
-----

Generates files from dxtab's tables, and compiles shaders, during the build. Needs CMake 3.20.

.. code-block:: cmake

  dxtab_emit(<target> <kind> OUTPUT <file> [TABLES <file>...] [EXTEND <file>...])

Adds the interface library ``<target>``. What links to it can include ``<file>``, which
``dxtab emit <kind>`` writes first, and writes again when a table or dxtab itself changes.

.. code-block:: cmake

  dxtab_render(<target> <template> OUTPUT <file> [TABLES <file>...] [EXTEND <file>...])

The same with ``dxtab render <template>``, which also runs again when the template or a file that
it includes changes. ``<template>`` is relative to the current source directory.

``OUTPUT``
  Relative to the current binary directory, which becomes an include directory.
  For an absolute path, the file's own directory does.
``TABLES``
  Tables that replace the built-in ones. Relative to the current source directory.
``EXTEND``
  Tables that add to those in use. Relative to the current source directory.

.. code-block:: cmake

  dxtab_compile(<target> SOURCE <file> PROFILE <profile> OUTPUT <file> [ENTRY <name>]
                [DEFINES <macro>...] [INCLUDE_DIRECTORIES <dir>...] [OPTIONS <flag>...])

Adds the custom target ``<target>``, which is built by default. It compiles HLSL to a container with
``dxtab compile``, and again when the source, a file that it includes, or dxtab changes.
``OUTPUT`` is relative to the current binary directory, and the other paths to the source directory.

Set ``DXTAB_EXECUTABLE`` if ``dxtab`` is not on the ``PATH`` or in Cargo's ``bin`` directory.
#]=======================================================================]

include_guard(GLOBAL)
cmake_policy(VERSION 3.20...4.0)

find_program(DXTAB_EXECUTABLE dxtab
  PATHS "$ENV{CARGO_HOME}" "$ENV{HOME}/.cargo" "$ENV{USERPROFILE}/.cargo"
  PATH_SUFFIXES bin
  NO_CMAKE_FIND_ROOT_PATH
  DOC "The dxtab command"
  REQUIRED)

# A bare name is a command to look for. As a dependency it would be taken for a file.
if(NOT IS_ABSOLUTE "${DXTAB_EXECUTABLE}" AND NOT TARGET "${DXTAB_EXECUTABLE}"
    AND NOT DXTAB_EXECUTABLE MATCHES "^\\$<")
  unset(_dxtab_found CACHE)
  find_program(_dxtab_found "${DXTAB_EXECUTABLE}" NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  set(DXTAB_EXECUTABLE "${_dxtab_found}" CACHE FILEPATH "The dxtab command" FORCE)
  unset(_dxtab_found CACHE)
endif()

function(dxtab_emit target kind)
  _dxtab_generate(emit ${target} "${kind}" ${ARGN})
endfunction()

function(dxtab_render target template)
  cmake_path(ABSOLUTE_PATH template NORMALIZE)
  _dxtab_generate(render ${target} "${template}" ${ARGN})
endfunction()

# `subject` is the kind of output, or the template.
function(_dxtab_generate command target subject)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "OUTPUT" "TABLES;EXTEND")
  if(NOT arg_OUTPUT OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR
      "usage: dxtab_${command}(<target> ... OUTPUT <file> [TABLES <file>...] [EXTEND <file>...])")
  endif()
  # An unset variable would otherwise mean the built-in tables.
  if("TABLES" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "dxtab_${command}(${target}): TABLES names no file")
  endif()

  cmake_path(ABSOLUTE_PATH arg_OUTPUT
    BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" OUTPUT_VARIABLE output)
  cmake_path(GET output PARENT_PATH output_dir)
  set(include_dir "${CMAKE_CURRENT_BINARY_DIR}")
  if(IS_ABSOLUTE "${arg_OUTPUT}")
    set(include_dir "${output_dir}")
  endif()

  set(flags "")
  set(inputs "")
  set(flag_TABLES --table)
  set(flag_EXTEND --extend)
  foreach(keyword TABLES EXTEND)
    foreach(table IN LISTS arg_${keyword})
      cmake_path(ABSOLUTE_PATH table NORMALIZE)
      list(APPEND flags ${flag_${keyword}} "${table}")
      list(APPEND inputs "${table}")
    endforeach()
  endforeach()

  set(depfile "")
  if(command STREQUAL "render")
    list(APPEND flags --depfile "${output}.d")
    list(APPEND inputs "${subject}")
    set(depfile DEPFILE "${output}.d")
  endif()

  # dxtab leaves an unchanged file alone. Ninja remembers that the command ran; other tools go by
  # the file's time, and would run it on every build.
  set(touch "")
  if(NOT CMAKE_GENERATOR MATCHES "Ninja")
    set(touch COMMAND "${CMAKE_COMMAND}" -E touch "${output}")
  endif()

  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${output_dir}"
    COMMAND "${DXTAB_EXECUTABLE}" ${command} "${subject}" ${flags} -o "${output}"
    ${touch}
    DEPENDS ${inputs} "${DXTAB_EXECUTABLE}"
    ${depfile}
    COMMENT "Generating ${arg_OUTPUT} with dxtab"
    VERBATIM)
  add_custom_target(${target}_generate DEPENDS "${output}")
  add_library(${target} INTERFACE)
  add_dependencies(${target} ${target}_generate)
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${include_dir}>")
endfunction()

function(dxtab_compile target)
  cmake_parse_arguments(PARSE_ARGV 1 arg ""
    "SOURCE;PROFILE;OUTPUT;ENTRY" "DEFINES;INCLUDE_DIRECTORIES;OPTIONS")
  if(NOT arg_SOURCE OR NOT arg_PROFILE OR NOT arg_OUTPUT OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR
      "usage: dxtab_compile(<target> SOURCE <file> PROFILE <profile> OUTPUT <file> ...)")
  endif()

  cmake_path(ABSOLUTE_PATH arg_SOURCE NORMALIZE OUTPUT_VARIABLE source)
  cmake_path(ABSOLUTE_PATH arg_OUTPUT
    BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" OUTPUT_VARIABLE output)
  cmake_path(GET output PARENT_PATH output_dir)

  set(flags -T "${arg_PROFILE}" ${arg_OPTIONS})
  if(DEFINED arg_ENTRY)
    list(APPEND flags -E "${arg_ENTRY}")
  endif()
  foreach(define IN LISTS arg_DEFINES)
    list(APPEND flags -D "${define}")
  endforeach()
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND flags -I "${folder}")
  endforeach()

  set(touch "")
  if(NOT CMAKE_GENERATOR MATCHES "Ninja")
    set(touch COMMAND "${CMAKE_COMMAND}" -E touch "${output}")
  endif()

  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${output_dir}"
    COMMAND "${DXTAB_EXECUTABLE}" compile "${source}" ${flags} -Fo "${output}" -MF "${output}.d"
    ${touch}
    DEPENDS "${source}" "${DXTAB_EXECUTABLE}"
    DEPFILE "${output}.d"
    COMMENT "Compiling ${arg_SOURCE} with dxtab"
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS "${output}")
endfunction()
