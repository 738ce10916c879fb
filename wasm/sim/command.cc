#include "sim/command.h"

#include <algorithm>

#include "sim/cluster/object_json.h"
#include "sim/history/play.h"
#include "sim/history/report.h"
#include "sim/input.h"
#include "sim/progress.h"
#include "sim/report/waiting.h"

namespace muster::sim {
namespace {

class Command {
 public:
  Command(Options options, const Console& console)
      : options_(std::move(options)), console_(console), progress_(console, options_.draws_bar) {}

  int Run() {
    if (options_.preemption && !options_.planning) return Reject("--preemption needs planning");
    auto input = ReadInput(options_.files, console_,
                           [this](const std::string& text) { progress_.Show(text); });
    if (!input) return Reject(input.error());
    auto& [scenario, history, cluster, policies] = *input;
    if (cluster) return Answer(Fit(*cluster, std::move(scenario), policies));
    scenario.planning = options_.planning;
    scenario.preemption = options_.preemption;
    if (history) return PlayHistory(scenario, *history, policies);
    if (options_.format == Format::kCsv) return Reject("-o csv needs --jobs");
    if (policies.size() > 1) return Reject("comparing settings needs --jobs");
    scenario.steps.insert(scenario.steps.begin(), policies.begin(), policies.end());
    return RunScenario(scenario);
  }

 private:
  int RunScenario(Scenario& scenario) {
    const auto show_progress = [this](const Model& model) {
      progress_.Show(Concat("at ", FormatElapsed(model.agenda.elapsed()), ", ",
                            model.scheduler.waiting(), " of ", model.server.pods().size(),
                            " pods wait"));
    };
    Simulation simulation(scenario, {Trace(), show_progress});
    if (const auto ran = simulation.RunAll(scenario.steps); !ran) return Reject(ran.error());
    simulation.Conclude();
    progress_.Erase();

    if (options_.format == Format::kJson) {
      PrintPods(simulation.model());
      console_.err(simulation.notes().Text());
    } else {
      PrintStory(simulation);
    }
    return ExitCodeAfter(simulation.failures());
  }

  int Answer(const std::expected<FitAnswer, std::string>& answer) {
    if (!answer) return Reject(answer.error());
    progress_.Erase();
    const auto write = [&](json::Writer& out) { protocol::WriteFields(out, *answer); };
    console_.out(options_.format == Format::kJson ? json::ObjectText(write) + "\n"
                                                  : ToText(*answer));
    return ExitCodeFor(answer->starts);
  }

  int PlayHistory(const Scenario& scenario, const History& history, std::vector<Step> policies) {
    if (policies.empty()) policies.push_back({.action = Settings{}});
    const std::int64_t jobs = std::ssize(history.jobs);
    std::vector<Played> results;
    const auto show_progress = [&](Millis elapsed, std::int64_t ended) {
      progress_.Show(std::ssize(results) * jobs + ended, std::ssize(policies) * jobs,
                     Concat("at ", FormatElapsed(elapsed / kMinute * kMinute), ", ", ended, " of ",
                            jobs, " jobs have ended"));
    };
    std::vector<std::string> failures;
    for (const Step& policy : policies) {
      Scenario configured = scenario;
      configured.steps.push_front(policy);
      auto played = Play(std::move(configured), history, {Trace(), show_progress});
      if (!played) return Reject(played.error());
      played->policy = policy.place.file.view();
      failures.insert(failures.end(), played->failures.begin(), played->failures.end());
      results.push_back(std::move(*played));
    }
    progress_.Erase();
    PrintReport(history, results);
    return ExitCodeAfter(failures);
  }

  // What is not the output that was asked for goes where it cannot spoil it.
  [[nodiscard]] const Console::Sink& Aside() const {
    return options_.format == Format::kText ? console_.out : console_.err;
  }

  [[nodiscard]] Tracer Trace() const {
    if (!options_.trace) return {};
    return [this](bool is_input, std::string_view messages) {
      std::string text;
      while (!messages.empty())
        text += Concat(is_input ? "> " : "< ", protocol::TakeLine(messages), "\n");
      Aside()(text);
    };
  }

  void PrintStory(Simulation& simulation) const {
    const std::string table = WaitingTable(simulation.model());
    console_.out(Concat(simulation.model().story.Text(), "\n", table));
    if (const std::string broken = BrokenTable(simulation.model(), simulation.lost_members());
        !broken.empty())
      console_.out("\n" + broken);
    if (const std::string notes = simulation.notes().Text(); !notes.empty())
      console_.out("\n" + notes);
    if (simulation.assertions() > 0 && simulation.failures().empty())
      console_.out(CountOf(simulation.assertions(), "assertion") + " held.\n");
  }

  void PrintPods(const Model& model) const {
    constexpr std::size_t kChunk = 1 << 16;
    std::string text = R"({"apiVersion":"v1","kind":"List","items":[)";
    std::string_view separator = "\n ";
    for (const auto& [name, pod] : model.server.pods()) {
      text += Concat(std::exchange(separator, ",\n "), ToJson(pod));
      if (text.size() > kChunk) console_.out(std::exchange(text, {}));
    }
    console_.out(text + "\n]}\n");
  }

  void PrintReport(const History& history, std::span<const Played> results) const {
    switch (options_.format) {
      case Format::kText: console_.out(ReportAsText(history, results)); break;
      case Format::kJson: console_.out(ReportAsJson(history, results)); break;
      case Format::kCsv: console_.out(ReportAsCsv(history, results)); break;
    }
    const std::string notes = NotesOn(history, results);
    if (!notes.empty()) Aside()(options_.format == Format::kText ? "\n" + notes : notes);
  }

  [[nodiscard]] int ExitCodeAfter(const std::vector<std::string>& failures) const {
    for (const std::string& failure : failures) console_.err("FAILED " + failure + "\n");
    return failures.empty() ? 0 : kExitFailed;
  }

  [[nodiscard]] int Reject(std::string why) {
    progress_.Erase();
    std::ranges::replace_if(why, [](unsigned char c) { return c < ' '; }, ' ');
    console_.err(Concat("muster: ", why, "\n"));
    return kExitBadInput;
  }

  Options options_;
  const Console& console_;
  Progress progress_;
};

}  // namespace

int RunCommand(std::span<const std::string_view> arguments, const Console& console) {
  if (auto options = ParseArguments(arguments)) return Command(std::move(*options), console).Run();
  console.err(kUsage);
  return kExitBadInput;
}

}  // namespace muster::sim
