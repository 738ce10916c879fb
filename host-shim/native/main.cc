// The command line of `muster`.
#include <CLI/CLI.hpp>
#include <csignal>
#include <exception>
#include <iostream>

#include "commands/eval.h"
#include "log.h"

namespace muster::shim {
namespace {

constexpr int kExitFailure = 1;
constexpr int kExitUsage = 2;

void AddEval(CLI::App& app, int& exit_code) {
  auto files = std::make_shared<std::vector<std::string>>(1, "-");
  CLI::App* command = app.add_subcommand("eval", "Feed messages to the module, with no cluster");
  command->add_option("FILE", *files, "JSON or YAML; standard input if none is given");
  command->footer("Example:\n  kubectl get pods -A -o json | muster eval - query.json");
  command->callback(
      [files, &exit_code] { exit_code = Eval(Sandbox(SharedFile("muster.wasm"), {}), *files); });
}

int Main(int argc, char** argv) {
  CLI::App app("Gang- and load-aware pod scheduling for Kubernetes.", "muster");
  app.set_version_flag("--version", "muster " MUSTER_VERSION);
  app.require_subcommand(1);
  int exit_code = 0;
  AddEval(app, exit_code);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kExitUsage;
  }
  return exit_code;
}

}  // namespace
}  // namespace muster::shim

int main(int argc, char** argv) {
  try {
    return muster::shim::Main(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "muster: " << muster::shim::OneLine(error.what()) << '\n';
    return muster::shim::kExitFailure;
  }
}
