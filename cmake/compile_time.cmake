# muster_precompile(<target> [<header>...]) parses the usual standard headers, and those given, once
# for the whole target.
function(muster_precompile target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <expected> <functional> <map> <memory> <optional> <set> <string> <variant> <vector>
    <ankerl/unordered_dense.h> ${ARGN})
  # A package upgrade gives system headers other dates, but in the past, so Ninja rebuilds nothing.
  target_compile_options(${target} PRIVATE -fpch-validate-input-files-content)
endfunction()

# For a target with the same options as one that has called muster_precompile.
function(muster_reuse_precompiled target from)
  target_precompile_headers(${target} REUSE_FROM ${from})
  target_compile_options(${target} PRIVATE -fpch-validate-input-files-content)
endfunction()

# muster_unite(<target>) compiles the sources of each folder together, up to 12 at a time, which
# takes a third of the time: the same templates are not made again for each file. So private names
# must differ within a folder.
function(muster_unite target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    list(LENGTH earlier_in_${folder} earlier)
    list(APPEND earlier_in_${folder} "${source}")
    math(EXPR part "${earlier} / 12")
    set_property(SOURCE "${source}" PROPERTY UNITY_GROUP ${folder}${part})
  endforeach()
endfunction()
