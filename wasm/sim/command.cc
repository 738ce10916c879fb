#include "sim/command.h"

#include <algorithm>
#include <deque>

#include "kube/fields.h"
#include "sim/cluster/object_json.h"
#include "sim/report/waiting.h"
#include "sim/scenario/simulation.h"

namespace muster::sim {
namespace {

struct File {
  std::string_view name;
  std::uint64_t bytes_left = 0;
};

struct Options {
  std::deque<File> files;
  bool json = false;
  bool trace = false;
  bool planning = true;
};

std::optional<Options> ParseArguments(std::span<const std::string_view> rest) {
  Options options;
  for (std::size_t taken = 0; !rest.empty(); rest = rest.subspan(taken)) {
    if (rest[0] == "--trace") {
      options.trace = true;
      taken = 1;
    } else if (rest[0] == "--no-planning") {
      options.planning = false;
      taken = 1;
    } else if (rest[0] == "-o" && rest.size() >= 2 && rest[1] == "json") {
      options.json = true;
      taken = 2;
    } else if (rest[0] == "--file" && rest.size() >= 3) {
      options.files.push_back({rest[2], ParseVersion(rest[1])});
      taken = 3;
    } else {
      return std::nullopt;
    }
  }
  return options;
}

class Command {
 public:
  Command(Options options, const Console& console)
      : options_(std::move(options)), console_(console), last_progress_(console.clock()) {}

  int Run() {
    auto scenario = Read();
    if (!scenario) return Reject(scenario.error());
    scenario->planning = options_.planning;
    Simulation simulation(*scenario, Hooks());
    for (auto& steps = scenario->steps; !steps.empty(); steps.pop_front()) {
      const Place place = steps.front().place;
      if (const Status status = simulation.Run(std::move(steps.front())); !status)
        return Reject(Concat(place.ToString(), ": ", status.error().Message()));
      if (IsProgressDue()) console_.err(Concat(steps.size() - 1, " objects and steps to go\n"));
    }
    simulation.Conclude();

    if (options_.json) PrintPods(simulation.model());
    else PrintStory(simulation);
    if (options_.json) console_.err(simulation.notes().Text());
    for (const std::string& failure : simulation.failures())
      console_.err("FAILED " + failure + "\n");
    return simulation.failures().empty() ? 0 : kExitFailed;
  }

 private:
  std::expected<Scenario, std::string> Read() {
    ScenarioReader reader;
    std::uint64_t total = 0;
    File file{.bytes_left = options_.files.empty() ? UINT64_MAX : 0};
    const bool read = console_.read([&](std::string_view bytes) {
      total += bytes.size();
      while (!bytes.empty() && (file.bytes_left != 0 || !options_.files.empty())) {
        if (file.bytes_left == 0) {
          file = options_.files.front();
          options_.files.pop_front();
          reader.StartFile(file.name);
        }
        const auto size =
            static_cast<std::size_t>(std::min<std::uint64_t>(file.bytes_left, bytes.size()));
        reader.Feed(bytes.substr(0, size));
        bytes.remove_prefix(size);
        file.bytes_left -= size;
      }
      if (IsProgressDue())
        console_.err(Concat("read ", reader.steps(), " objects, ", total >> 20, " MiB\n"));
    });
    if (!read) return std::unexpected("cannot read the input");
    return reader.Finish();
  }

  Simulation::Hooks Hooks() {
    Simulation::Hooks hooks;
    if (options_.trace)
      hooks.trace = [this](bool is_input, std::string_view text) { Trace(is_input, text); };
    hooks.progress = [this](const Model& model) {
      if (!IsProgressDue()) return;
      console_.err(Concat("at ", FormatElapsed(model.agenda.elapsed()), ", ",
                          model.scheduler.waiting(), " of ", model.server.pods().size(),
                          " pods wait\n"));
    };
    return hooks;
  }

  void Trace(bool is_input, std::string_view messages) const {
    std::string text;
    while (!messages.empty()) {
      const std::string_view line = messages.substr(0, messages.find('\n'));
      messages.remove_prefix(std::min(line.size() + 1, messages.size()));
      text += Concat(is_input ? "> " : "< ", line, "\n");
    }
    (options_.json ? console_.err : console_.out)(text);
  }

  bool IsProgressDue() {
    const Millis now = console_.clock();
    if (now - last_progress_ < 2 * kSecond) return false;
    last_progress_ = now;
    return true;
  }

  void PrintStory(Simulation& simulation) const {
    const std::string table = WaitingTable(simulation.model());
    console_.out(Concat(simulation.model().story.Text(), "\n", table));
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

  [[nodiscard]] int Reject(std::string why) const {
    std::ranges::replace_if(why, [](unsigned char c) { return c < ' '; }, ' ');
    console_.err(Concat("muster: ", why, "\n"));
    return kExitBadInput;
  }

  Options options_;
  const Console& console_;
  Millis last_progress_;
};

}  // namespace

int RunCommand(std::span<const std::string_view> arguments, const Console& console) {
  if (auto options = ParseArguments(arguments)) return Command(std::move(*options), console).Run();
  console.err(
      "usage: wasmtime muster-sim.wasm [-o json] [--trace] [--no-planning] < scenario.json\n");
  return kExitBadInput;
}

}  // namespace muster::sim
