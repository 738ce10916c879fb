// The command line of `muster`.
#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>

#include "commands/eval.h"
#include "commands/replay.h"
#include "commands/run.h"
#include "commands/simulate.h"
#include "commands/ui.h"
#include "kube/duration.h"
#include "log.h"

namespace muster::shim {
namespace {

constexpr int kExitFailure = 1;
constexpr int kExitUsage = 2;

// Turns "90s" into milliseconds.
CLI::Option* AddDuration(CLI::App& command, const std::string& name, auto& target,
                         const std::string& help) {
  const auto convert = [](std::string& text) -> std::string {
    const auto duration = ParseDuration(text);
    if (!duration || *duration == 0)
      return Concat(Quote(text), " is not a duration such as 500ms, 90s or 2m30s");
    text = std::to_string(*duration);
    return {};
  };
  return command.add_option(name, target, help)
      ->transform(CLI::Validator(convert, ""))
      ->type_name("DURATION");
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "muster " MUSTER_VERSION);
    app_.require_subcommand(1);
    AddRun();
    AddEval();
    AddSimulate();
    AddReplay();
    AddUi();
  }

  int Execute(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? 0 : kExitUsage;
    }
    return exit_code_;
  }

 private:
  void AddRun() {
    CLI::App& run =
        *app_.add_subcommand("run", "Watch a cluster and carry out the module's writes");
    run.add_option("--kubeconfig", run_.kubeconfig.file,
                   "Default: as kubectl, then the pod's service account")
        ->type_name("FILE");
    run.add_option("--context", run_.kubeconfig.context, "The kubeconfig's context")
        ->type_name("NAME");
    run.add_option("--listen", run_.listen, "Serve kube-scheduler and the visualizer, on loopback")
        ->type_name("ADDR");
    run.add_option("--metrics-listen", run_.metrics_listen, "Serve /metrics, /healthz and /readyz")
        ->type_name("ADDR");
    run.add_flag("--stdio", run_.stdio, "Take operations on stdin, and print their outputs");
    run.add_option("--settings", run_.settings_file, "The module's settings, in JSON or YAML")
        ->type_name("FILE");
    AddDuration(run, "--gang-timeout", run_.gang_timeout,
                "How long a gang may hold resources (2m)");
    run.add_option("--qps", run_.qps, "Requests a second to the API server (100)");
    run.add_option("--burst", run_.burst, "Requests at once after a pause (200)");
    run.add_option("--scheduler-name", run_.scheduler_names,
                   "Whose pods get group conditions (muster)")
        ->type_name("NAME");
    CLI::Option* lease = run.add_option("--lease", run_.lease,
                                        "Write only while the scheduler on this host holds it")
                             ->type_name("NAMESPACE/NAME")
                             ->check([](const std::string& text) {
                               return std::ranges::count(text, '/') == 1
                                          ? ""
                                          : Quote(text) + " is not NAMESPACE/NAME";
                             });
    run.add_option("--lease-holder", run_.lease_holder,
                   "That scheduler's hostname, if it is not this one")
        ->type_name("NAME")
        ->needs(lease);
    CLI::Option* watcher =
        run.add_option("--load-watcher", run_.load_watcher, "Poll node load from load-watcher")
            ->type_name("URL");
    run.add_flag("--metrics-server", run_.metrics_server, "Poll node load from metrics.k8s.io")
        ->excludes(watcher);
    AddDuration(run, "--load-interval", run_.load_interval, "Between polls (30s)");
    run.add_flag("--publish-load", run_.publish_load, "Write each node's load to its annotation");
    run.add_option("--record", run_.recording.file, "Write a recording")->type_name("FILE");
    run.add_option("--record-size", run_.recording.file_mebibytes, "Of one file of it (64)")
        ->type_name("MiB")
        ->check(CLI::Range(1, 1 << 20));
    run.add_option("--record-files", run_.recording.files, "How many are kept (4)")
        ->check(CLI::Range(1, 1000));
    AddDuration(run, "--drain-timeout", run_.drain_timeout,
                "How long open calls get at shutdown (20s)");
    run.add_option("--log-level", log_level_, "Default: info")
        ->check(CLI::IsMember({"debug", "info", "warn", "error"}));
    AddSandboxOptions(run);
    run.footer("Example:\n  muster run --listen 127.0.0.1:8484 --metrics-server");
    run.callback([this] {
      SetLogLevel(FromName<Level>(log_level_).value_or(Level::kInfo));
      Run(LoadModule(), run_);
    });
  }

  void AddEval() {
    CLI::App& eval = *app_.add_subcommand("eval", "Feed messages to the module, with no cluster");
    eval.add_option("FILE", files_, "JSON or YAML; standard input for - or none");
    AddSandboxOptions(eval);
    eval.footer("Example:\n  kubectl get pods -A -o json | muster eval - query.json");
    eval.callback([this] { exit_code_ = Eval(LoadModule(), files_); });
  }

  void AddSimulate() {
    CLI::App& simulate =
        *app_.add_subcommand("simulate", "Run a scenario or a snapshot in a model cluster");
    simulate.add_option("FILE", files_, "JSON or YAML; standard input for - or none");
    CLI::Option* output =
        simulate.add_option("-o,--output", "Print the final pods as a Kubernetes List")
            ->check(CLI::IsMember({"json"}));
    CLI::Option* trace = simulate.add_flag("--trace", "Print the ABI messages");
    simulate.footer("Example:\n  kubectl get nodes,pods -A -o json | muster simulate - job.yaml");
    simulate.callback([this, output, trace] {
      exit_code_ = Simulate({files_, output->count() > 0, trace->count() > 0});
    });
  }

  void AddReplay() {
    CLI::App& replay =
        *app_.add_subcommand("replay", "Run a recording again, and check every output");
    replay.add_option("FILE", file_, "From muster run --record")->required();
    AddSandboxOptions(replay);
    replay.footer("Example:\n  muster replay run.jsonl");
    replay.callback([this] { exit_code_ = Replay(LoadModule(), file_); });
  }

  void AddUi() {
    CLI::App& ui = *app_.add_subcommand("ui", "Serve the visualizer");
    ui.add_option("FILE", file_, "A recording, a scenario or kubectl's output");
    ui.add_option("--listen", ui_address_, "On loopback; a free port by default")
        ->type_name("ADDR");
    ui.footer("Example:\n  muster ui run.jsonl");
    ui.callback([this] { ServeUi(ui_address_, file_); });
  }

  void AddSandboxOptions(CLI::App& command) {
    command.add_option("--module", module_, "Default: share/muster/muster.wasm")->type_name("FILE");
    command.add_option("--module-memory", memory_mebibytes_, "The module's memory cap (1024)")
        ->type_name("MiB")
        ->check(CLI::Range(1, 4096));
    AddDuration(command, "--module-deadline", limits_.call_deadline,
                "For one call into the module (10s)");
  }

  Sandbox LoadModule() {
    limits_.memory_bytes = memory_mebibytes_ << 20;
    return {module_.empty() ? SharedFile("muster.wasm") : std::filesystem::path(module_), limits_};
  }

  CLI::App app_{"Gang- and load-aware pod scheduling for Kubernetes.", "muster"};
  RunOptions run_;
  std::vector<std::string> files_ = {"-"};
  std::string file_;
  std::string ui_address_ = "127.0.0.1:0";
  std::string log_level_;
  std::string module_;
  SandboxLimits limits_;
  std::int64_t memory_mebibytes_ = limits_.memory_bytes >> 20;
  int exit_code_ = 0;
};

}  // namespace
}  // namespace muster::shim

int main(int argc, char** argv) {
  try {
    return muster::shim::CommandLine().Execute(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "muster: " << muster::shim::OneLine(error.what()) << '\n';
    return muster::shim::kExitFailure;
  }
}
