# muster_precompile(<target> [<header>...]) parses the usual standard headers, and those given, once
# for the whole target. That is most of the time that one of our files takes to compile.
# clang-tidy goes without them, so a file that lacks an #include still fails there.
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
