// What muster-web.wasm has beyond abi/muster.h: the model cluster, which tells its host all that is
// needed to replay a run. An instance runs one scenario or one command. simulate.ts and history.ts
// in host-shim/web/binding are the other side.
#include <cstdint>
#include <deque>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "sim/command.h"
#include "sim/scenario/simulation.h"

extern "C" {
// Takes the next bytes of the input.
void muster_model_feed(const char* bytes, std::uint32_t length);
// Runs the input, which is a scenario in JSON.
void muster_model_run();
// Runs muster-sim on the input, and returns its exit code. Zero bytes stand between the arguments.
std::int32_t muster_model_command(const char* arguments, std::uint32_t length);

#ifdef __wasm__
[[clang::import_module("muster"), clang::import_name("on_model_event")]]
#endif
void muster_on_model_event(std::uint32_t event, double at, const char* text, std::uint32_t length);
}

namespace muster::sim {
namespace {

enum class Event : std::uint8_t {
  kInput,
  kRestart,
  kNote,
  kWaited,
  kRemarks,
  kFailure,
  kRefusal,
  kOutput,
  kDiagnostic,
};

void Tell(Event event, Millis at, std::string_view text = {}) {
  muster_on_model_event(std::to_underlying(event), static_cast<double>(at), text.data(),
                        static_cast<std::uint32_t>(text.size()));
}

std::deque<std::string>& Input() {
  static auto* const chunks = new std::deque<std::string>;
  return *chunks;
}

bool TakeInput(const Console::Sink& sink) {
  for (auto& chunks = Input(); !chunks.empty(); chunks.pop_front()) sink(chunks.front());
  return true;
}

Status RunStep(Simulation& simulation, Step step) {
  const Agenda& agenda = simulation.model().agenda;
  const bool waits = std::holds_alternative<step::Advance>(step.action) ||
                     std::holds_alternative<step::Settle>(step.action);
  if (const auto* note = std::get_if<step::Note>(&step.action))
    Tell(Event::kNote, agenda.now(), note->text);
  if (std::holds_alternative<step::Restart>(step.action) && !simulation.broken())
    Tell(Event::kRestart, agenda.now());
  Status status = simulation.Run(std::move(step));
  if (waits) Tell(Event::kWaited, agenda.now());
  return status;
}

void Run(Scenario& scenario) {
  const Agenda* agenda = nullptr;  // The first input comes while the model is being built.
  const auto trace = [&](bool is_input, std::string_view messages) {
    if (is_input) Tell(Event::kInput, agenda != nullptr ? agenda->now() : scenario.start, messages);
  };
  Simulation simulation(scenario, {.trace = trace});
  agenda = &simulation.model().agenda;

  for (auto& steps = scenario.steps; !steps.empty(); steps.pop_front()) {
    const Place place = steps.front().place;
    if (const Status status = RunStep(simulation, std::move(steps.front())); !status)
      return Tell(Event::kRefusal, 0, Concat(place.ToString(), ": ", status.error().Message()));
  }
  simulation.Conclude();
  for (const std::string& failure : simulation.failures())
    Tell(Event::kFailure, agenda->now(), failure);
  Tell(Event::kRemarks, agenda->now(), simulation.notes().Text());
}

void RunScenario() {
  ScenarioReader reader;
  TakeInput([&](std::string_view bytes) { reader.Feed(bytes); });
  if (auto scenario = reader.Finish()) Run(*scenario);
  else Tell(Event::kRefusal, 0, scenario.error());
}

std::int32_t RunWithArguments(std::string_view joined) {
  std::vector<std::string_view> arguments;
  for (const auto word : std::views::split(joined, '\0'))
    arguments.emplace_back(word.begin(), word.end());
  // There is no clock here, so progress is always due, and the host thins it out.
  Millis time = 0;
  return RunCommand(arguments,
                    {.read = TakeInput,
                     .out = [](std::string_view text) { Tell(Event::kOutput, 0, text); },
                     .err = [](std::string_view text) { Tell(Event::kDiagnostic, 0, text); },
                     .clock = [&] { return time += kSecond; }});
}

}  // namespace
}  // namespace muster::sim

void muster_model_feed(const char* bytes, std::uint32_t length) {
  muster::sim::Input().emplace_back(bytes, length);
}

void muster_model_run() { muster::sim::RunScenario(); }

std::int32_t muster_model_command(const char* arguments, std::uint32_t length) {
  return muster::sim::RunWithArguments({arguments, length});
}
