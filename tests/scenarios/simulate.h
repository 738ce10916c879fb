#pragma once

#include <catch2/catch_test_macros.hpp>
#include <regex>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "files/text_file.h"
#include "sim/command.h"
#include "support/process.h"

namespace muster::test {

// Runs the model in this process, and so under the sanitizers.
inline Ran SimulateJson(std::string_view json,
                        const std::vector<std::string_view>& arguments = {}) {
  Ran ran{};
  const auto read = [&](const sim::Console::Sink& sink) {
    sink(json);
    return true;
  };
  ran.exit_code =
      sim::RunCommand(arguments, {.read = read,
                                  .out = [&](std::string_view text) { ran.out += text; },
                                  .err = [&](std::string_view text) { ran.err += text; }});
  return ran;
}

inline Ran SimulateYaml(std::string_view yaml,
                        const std::vector<std::string_view>& arguments = {}) {
  const Scratch scratch;
  return SimulateJson(shim::ReadWholeAsJson(scratch.Write("scenario.yaml", yaml)), arguments);
}

// Nodes n1, n2 and so on, with 8 GPUs each and the label `pool: a`.
inline std::string YamlNodes(int count) {
  std::string text;
  for (int i = 1; i <= count; ++i) {
    text += Concat("kind: Node\nmetadata: {name: n", i, ", labels: {pool: a}}\n",
                   "status: {allocatable: {cpu: 64, memory: 1Ti, nvidia.com/gpu: 8}}\n---\n");
  }
  return text;
}

// Writes out each `POD(gpus)` and `POD(gpus, min-count)` as a pod template.
inline std::string WithTemplates(const std::string& yaml) {
  const std::string spec =
      "spec: {schedulerName: muster, containers: [{name: node, resources: {limits: "
      "{nvidia.com/gpu: $1}}}]}}";
  return std::regex_replace(std::regex_replace(yaml, std::regex(R"(POD\((\d+)\))"), "{" + spec),
                            std::regex(R"(POD\((\d+), (\d+)\))"),
                            "{metadata: {annotations: {muster.sched/min-count: '$2'}}, " + spec);
}

// Returns what it printed.
inline std::string CheckYamlHolds(const std::string& yaml) {
  const Ran ran = SimulateYaml(WithTemplates(yaml));
  CAPTURE(yaml, ran.out, ran.err);
  CHECK(ran.exit_code == 0);
  return ran.out;
}

// Through the program.
inline Ran Simulate(std::vector<std::string> arguments, std::string_view input = {}) {
  arguments.insert(arguments.begin(), {ProgramPath(), "simulate"});
  return Run(arguments, input);
}

}  // namespace muster::test
