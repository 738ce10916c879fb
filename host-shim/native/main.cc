// The command line of `muster`.
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>

#include "base/names.h"
#include "commands/eval.h"
#include "commands/fit.h"
#include "commands/groups.h"
#include "commands/progress.h"
#include "commands/queue.h"
#include "commands/replay.h"
#include "commands/run.h"
#include "commands/simulate.h"
#include "commands/ui.h"
#include "protocol/duration.h"
#include "support/failure.h"
#include "support/log.h"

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

// Refuses a value that `accepts` does not, as not being `what`.
CLI::Validator MustBe(const std::string& what, bool (*accepts)(std::string_view)) {
  return {
      [=](const std::string& text) { return accepts(text) ? "" : Quote(text) + " is not " + what; },
      ""};
}

bool IsPositive(std::string_view text) { return json::ParseNumber(text) > 0; }
bool IsQualified(std::string_view text) {
  const std::size_t slash = text.find('/');
  return slash != std::string_view::npos && IsDnsLabel(text.substr(0, slash)) &&
         IsDnsSubdomain(text.substr(slash + 1));
}

// The options that follow are listed under this heading.
void Heading(CLI::App& command, const std::string& heading) {
  command.option_defaults()->group(heading);
}

void AddClusterOptions(CLI::App& command, KubeconfigChoice& choice) {
  Heading(command, "CLUSTER");
  command
      .add_option("--kubeconfig", choice.file,
                  "Default: as kubectl, then the pod's service account")
      ->type_name("FILE");
  command.add_option("--context", choice.context, "The kubeconfig's context")->type_name("NAME");
  AddDuration(command, "--exec-timeout", choice.exec_timeout, "For a credential plugin (1m)");
}

// kubectl takes "-n=ml" too.
std::string WithoutEqualsSign(const std::string& text) {
  return text.substr(text.starts_with('=') ? 1 : 0);
}

void AddAllNamespacesFlag(CLI::App& command, ViewOptions& view) {
  command.add_flag("-A,--all-namespaces", view.all_namespaces, "Overrides the namespace");
}

void AddViewOptions(CLI::App& command, ViewOptions& view) {
  command.add_option("-n,--namespace", view.ns, "Default: the context's")
      ->type_name("NAME")
      ->transform(WithoutEqualsSign)
      ->check(MustBe("a namespace's name", IsDnsLabel));
  const auto choose_json = [&view](const std::string& /*json*/) { view.json_output = true; };
  command.add_option_function<std::string>("-o,--output", choose_json, "Instead of text")
      ->option_text("json")
      ->transform(WithoutEqualsSign)
      ->check(CLI::IsMember({"json"}));
  AddClusterOptions(command, view.kubeconfig);
}

void AddServingOptions(CLI::App& command, RunOptions& run) {
  command
      .add_option("--listen", run.listen, "Serve kube-scheduler and the visualizer, on loopback")
      ->type_name("ADDR");
  command
      .add_option("--metrics-listen", run.metrics_listen, "Serve /metrics, /healthz and /readyz")
      ->type_name("ADDR");
  command.add_flag("--stdio", run.stdio, "Take operations on stdin, and print their outputs");
  command.add_flag("--dry-run", run.dry_run, "Print the writes, and make none");
  AddDuration(command, "--drain-timeout", run.drain_timeout,
              "How long open calls get at shutdown (20s)");
}

constexpr const char* kNoPlanningHelp = "Let gangs hold what the scheduler finds, with no plan";

void AddSchedulingOptions(CLI::App& command, RunOptions& run) {
  Heading(command, "SCHEDULING");
  // The deployment sets --settings, --qps and --burst, and an overlay may append its own.
  command.add_option("--settings", run.settings_file, "The module's settings, which it follows")
      ->take_last()
      ->type_name("FILE");
  CLI::Option* no_planning = command.add_flag("--no-planning", run.no_planning, kNoPlanningHelp);
  command
      .add_flag("--direct-bind", run.direct_bind, "Bind fully checked gangs without the scheduler")
      ->excludes(no_planning);
  command.add_flag("--preemption", run.preemption, "Delete pods for jobs that outrank them");
  AddDuration(command, "--gang-timeout", run.gang_timeout,
              "How long a gang may hold resources (2m)");
  command.add_option("--qps", run.qps, "Requests a second to the API server (100)")
      ->take_last()
      ->check(MustBe("a positive number", IsPositive));
  command.add_option("--burst", run.burst, "Requests at once after a pause (200)")
      ->take_last()
      ->check(MustBe("a positive number", IsPositive));
  command
      .add_option("--scheduler-name", run.scheduler_names,
                  "Whose pods are planned and get group conditions (muster)")
      ->type_name("NAME");
  CLI::Option* lease =
      command
          .add_option("--lease", run.lease, "Write only while the scheduler on this host holds it")
          ->type_name("NAMESPACE/NAME")
          ->check(MustBe("NAMESPACE/NAME", IsQualified));
  command
      .add_option("--lease-holder", run.lease_holder,
                  "That scheduler's hostname, if it is not this one")
      ->type_name("NAME")
      ->needs(lease);
}

void AddLoadOptions(CLI::App& command, RunOptions& run) {
  Heading(command, "NODE LOAD");
  CLI::Option* watcher =
      command.add_option("--load-watcher", run.load_watcher, "Poll node load from load-watcher")
          ->type_name("URL");
  command.add_flag("--metrics-server", run.metrics_server, "Poll node load from metrics.k8s.io")
      ->excludes(watcher);
  AddDuration(command, "--load-interval", run.load_interval, "Between polls (30s)");
  command.add_flag("--publish-load", run.publish_load, "Write each node's load to its annotation");
}

void AddRecordingOptions(CLI::App& command, Recorder::Options& recording) {
  Heading(command, "RECORDING");
  command.add_option("--record", recording.file, "Write a recording")->type_name("FILE");
  command.add_option("--record-size", recording.file_mebibytes, "Of one file of it (64)")
      ->option_text("MiB")
      ->check(CLI::Range(1, 1 << 20));
  command.add_option("--record-files", recording.files, "How many are kept (4)")
      ->option_text("INT")
      ->check(CLI::Range(1, 1000));
}

template <NamedEnum Enum>
void AddChoice(CLI::App& command, const std::string& name, void (*apply)(Enum),
               const std::string& help) {
  const std::vector<std::string> names(kNamesOf<Enum>.begin(), kNamesOf<Enum>.end());
  const auto on_value = [apply](const std::string& text) {
    apply(FromName<Enum>(text).value_or(Enum{}));
  };
  command.add_option_function<std::string>(name, on_value, help)
      ->option_text("NAME")
      ->check(CLI::IsMember(names));
}

class CommandLine {
 public:
  CommandLine() {
    app_.get_formatter()->enable_footer_formatting(false);
    app_.get_formatter()->column_width(37);
    app_.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app_.set_version_flag("--version", "muster " MUSTER_VERSION);
    app_.require_subcommand(0, 1);
    AddRun();
    AddGroups();
    AddQueue();
    AddFit();
    AddEval();
    AddSimulate();
    AddReplay();
    AddUi();
    AddHelp();
    app_.footer("Example:\n  muster groups -A\n\n\"muster help COMMAND\" describes a command.");
  }

  int Execute(int argc, char** argv) {
    try {
      if (argc > 1 && *argv[1] != '-') Find(argv[1]);
      app_.parse(argc, argv);
      if (app_.get_subcommands().empty()) std::cout << app_.help();
    } catch (const CLI::Success& request) {
      app_.exit(request);
    } catch (const CLI::ParseError& error) {
      const auto chosen = app_.get_subcommands();
      std::cerr << "muster: " << OneLine(error.what()) << "\nRun \"muster "
                << (chosen.empty() ? "" : chosen.front()->get_name() + " ")
                << "--help\" for usage.\n";
      return kExitUsage;
    }
    if (!std::cout.flush()) throw Failure("cannot write the output: ", LastSystemError());
    return exit_code_;
  }

 private:
  CLI::App& Add(const std::string& name, const std::string& purpose, const std::string& example) {
    return *app_.add_subcommand(name, purpose)->group("COMMANDS")->footer("Example:\n  " + example);
  }

  const CLI::App& Find(const std::string& name) {
    const CLI::App* command = app_.get_subcommand_no_throw(name);
    if (command == nullptr) throw CLI::ValidationError("unknown command " + Quote(name));
    return *command;
  }

  void AddRun() {
    CLI::App& run = Add("run", "Watch a cluster and carry out the module's writes",
                        "muster run --listen 127.0.0.1:8484 --metrics-server");
    AddServingOptions(run, run_);
    AddClusterOptions(run, run_.kubeconfig);
    AddDuration(run, "--watch-timeout", run_.watch_timeout,
                "How often each watch is renewed; a dead one is noticed a quarter later (1m)");
    AddSchedulingOptions(run, run_);
    AddLoadOptions(run, run_);
    AddRecordingOptions(run, run_.recording);
    Heading(run, "LOG");
    AddChoice(run, "--log-level", SetLogLevel, "debug, info, warn or error (info)");
    AddChoice(run, "--log-format", SetLogFormat, "text or json (text)");
    AddSandboxOptions(run);
    run.callback([this] {
      run_.kubeconfig.input_is_taken = run_.stdio;
      Run(LoadModule(), run_);
    });
  }

  void AddGroups() {
    CLI::App& groups =
        Add("groups", "Show a cluster's groups, and what each waits for", "muster groups -n ml");
    AddAllNamespacesFlag(groups, view_);
    AddViewOptions(groups, view_);
    AddSandboxOptions(groups);
    groups.callback([this] { PrintGroups(LoadModule(), view_); });
  }

  void AddQueue() {
    CLI::App& queue = Add("queue", "Show the jobs that wait, why, and when they start",
                          "muster queue -A --watch");
    queue.add_flag("-w,--watch", queue_.watch, "Show it again whenever it changes");
    queue
        .add_option("--scheduler-name", queue_.scheduler_names,
                    "Whose pods wait for Muster (muster)")
        ->type_name("NAME");
    AddAllNamespacesFlag(queue, view_);
    AddViewOptions(queue, view_);
    AddSandboxOptions(queue);
    queue.callback([this] { PrintQueue(LoadModule(), view_, queue_); });
  }

  void AddFit() {
    CLI::App& fit = Add("fit", "Ask whether a job would start now, later or never",
                        "muster fit job.yaml --settings settings.yaml");
    fit.add_option("FILE,-f,--filename", fit_.files, "Manifests; standard input for -")->required();
    fit.add_option("--settings", fit_.settings_file, "Those of the running Muster")
        ->type_name("FILE");
    fit.add_flag("--preemption", fit_.preemption, "It may evict; name the victims");
    AddViewOptions(fit, view_);
    AddSandboxOptions(fit);
    fit.callback([this] { exit_code_ = Fit(LoadModule(), view_, fit_); });
  }

  void AddEval() {
    CLI::App& eval = Add("eval", "Feed messages to the module, with no cluster",
                         "kubectl get pods -A -o json | muster eval - query.json");
    eval.add_option("FILE", files_, "JSON or YAML; standard input for - or none");
    AddSandboxOptions(eval);
    eval.callback([this] {
      const Sandbox sandbox = LoadModule();
      const auto progress = ProgressUnlessWatched("evaluating");
      exit_code_ = Eval(sandbox, files_);
    });
  }

  void AddSimulate() {
    CLI::App& simulate =
        Add("simulate", "Run a scenario, a snapshot or past jobs in a model cluster",
            "kubectl get nodes,pods,priorityclasses -A -o json | muster simulate - job.yaml");
    simulate.add_option("FILE", simulate_.files, "JSON or YAML; standard input for - or none");
    simulate.add_option("--jobs", simulate_.jobs, "Play the jobs of a CSV file or a recording")
        ->type_name("FILE");
    simulate
        .add_option("--settings", simulate_.settings,
                    "The module's settings; twice to compare them")
        ->type_name("FILE")
        ->allow_extra_args(false);
    simulate.add_option("-o,--output", simulate_.format, "The final pods, or each job's times")
        ->option_text("json|csv")
        ->check(CLI::IsMember({"json", "csv"}));
    simulate.add_flag("--trace", simulate_.trace, "Print the ABI messages");
    simulate.add_flag("--no-planning", simulate_.no_planning, kNoPlanningHelp);
    simulate.add_flag("--preemption", simulate_.preemption,
                      "Let jobs evict those that they outrank");
    simulate.callback([this] { exit_code_ = Simulate(simulate_); });
  }

  void AddReplay() {
    CLI::App& replay =
        Add("replay", "Run a recording again, and check every output", "muster replay run.jsonl");
    replay.add_option("FILE", file_, "From muster run --record")->required();
    replay.add_option("--story", job_, "Tell what happened to that job, and why")
        ->type_name("[NAMESPACE/]NAME")
        ->check(MustBe("a job's name", [](std::string_view name) { return !name.empty(); }));
    AddSandboxOptions(replay);
    replay.callback([this] { exit_code_ = Replay(LoadModule(), file_, job_); });
  }

  void AddUi() {
    CLI::App& ui = Add("ui", "Serve the visualizer", "muster ui run.jsonl");
    ui.add_option("FILE", file_, "A recording, a scenario or kubectl's output");
    ui.add_option("--listen", ui_address_, "On loopback; a free port by default")
        ->type_name("ADDR");
    ui.callback([this] { ServeUi(ui_address_, file_); });
  }

  void AddHelp() {
    CLI::App& help = Add("help", "Describe a command", "muster help run");
    help.add_option("COMMAND", topic_);
    help.callback([this] {
      std::cout << (topic_.empty() ? app_.get_formatter()->make_help(&app_, "muster",
                                                                     CLI::AppFormatMode::Normal)
                                   : Find(topic_).help("muster"));
    });
  }

  void AddSandboxOptions(CLI::App& command) {
    Heading(command, "SANDBOX");
    command.add_option("--module", module_, "Default: share/muster/muster.wasm")->type_name("FILE");
    command.add_option("--module-memory", memory_mebibytes_, "The module's memory cap (1024)")
        ->option_text("MiB")
        ->check(CLI::Range(1, 4096));
    AddDuration(command, "--module-deadline", limits_.call_deadline,
                "For one call into the module (10s)");
  }

  Sandbox LoadModule() {
    const Progress progress("compiling");
    limits_.memory_bytes = memory_mebibytes_ << 20;
    return {module_.empty() ? SharedFile("muster.wasm") : std::filesystem::path(module_), limits_};
  }

  // Output on the terminal is progress enough, and someone who types there needs none.
  [[nodiscard]] std::optional<Progress> ProgressUnlessWatched(const std::string& activity) const {
    const bool typed = std::ranges::count(files_, "-") > 0 && ::isatty(STDIN_FILENO) != 0;
    if (typed || ::isatty(STDOUT_FILENO) != 0) return std::nullopt;
    return std::optional<Progress>(std::in_place, activity);
  }

  CLI::App app_{"Gang- and load-aware pod scheduling for Kubernetes.", "muster"};
  RunOptions run_;
  ViewOptions view_;
  QueueOptions queue_;
  FitOptions fit_;
  SimulateOptions simulate_;
  std::vector<std::string> files_ = {"-"};
  std::string file_;
  std::string job_;
  std::string topic_;
  std::string ui_address_ = "127.0.0.1:0";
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
    muster::shim::LogFailure(error.what());
    return muster::shim::kExitFailure;
  }
}
