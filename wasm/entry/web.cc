// What muster-web.wasm has beyond abi/muster.h: the model cluster, which tells its host all that is
// needed to replay a run. An instance runs one scenario. host-shim/web/binding/simulate.ts is the
// other side.
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "sim/scenario/simulation.h"

extern "C" {
// Takes the next bytes of a scenario in JSON.
void muster_model_feed(const char* bytes, std::uint32_t length);
// Runs what was fed.
void muster_model_run();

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
};

void Tell(Event event, Millis at, std::string_view text = {}) {
  muster_on_model_event(std::to_underlying(event), static_cast<double>(at), text.data(),
                        static_cast<std::uint32_t>(text.size()));
}

ScenarioReader& Reader() {
  static auto* const reader = new ScenarioReader;
  return *reader;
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

void RunWhatWasFed() {
  if (auto scenario = Reader().Finish()) Run(*scenario);
  else Tell(Event::kRefusal, 0, scenario.error());
}

}  // namespace
}  // namespace muster::sim

void muster_model_feed(const char* bytes, std::uint32_t length) {
  muster::sim::Reader().Feed({bytes, length});
}

void muster_model_run() { muster::sim::RunWhatWasFed(); }
