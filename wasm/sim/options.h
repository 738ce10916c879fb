// The arguments of muster-sim.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/enum_names.h"

namespace muster::sim {

inline constexpr std::string_view kUsage =
    "usage: wasmtime muster-sim.wasm [-o json] [--trace] [--no-planning] [--preemption] "
    "< scenario.json\n";

// A part of the input.
struct InputFile {
  enum class Role : std::uint8_t { kScenario, kJobs, kSettings, kQuestion, kSnapshot };

  Role role = Role::kScenario;
  std::string_view name;
  std::uint64_t bytes = 0;
};
constexpr auto EnumNames(InputFile::Role) {
  return Names("--file", "--jobs", "--settings", "--fit", "--snapshot");
}

enum class Format : std::uint8_t { kText, kJson, kCsv };
constexpr auto EnumNames(Format) { return Names("text", "json", "csv"); }

struct Options {
  std::vector<InputFile> files;
  Format format = Format::kText;
  bool trace = false;
  bool planning = true;
  bool preemption = false;
  bool draws_bar = false;
};

// Takes `--trace`, `--no-planning`, `--preemption`, `--bar` and `-o FORMAT`. For input that is
// several files in a row, each has `--file`, `--jobs` or `--settings`, followed by its size and its
// name.
// `muster fit` starts with `--fit`, for a protocol::FitQuestion, and adds `--snapshot`.
std::optional<Options> ParseArguments(std::span<const std::string_view> arguments);

}  // namespace muster::sim
