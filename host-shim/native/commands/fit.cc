#include "commands/fit.h"

#include "commands/simulator.h"
#include "protocol/exit_codes.h"
#include "protocol/fit_question.h"
#include "runtime/snapshot.h"
#include "support/log.h"

namespace muster::shim {
namespace {

bool BearsOnPlans(ApiResource resource) {
  return resource != ApiResource::kKueueWorkloads && resource != ApiResource::kDeviceClaims;
}

// Preemption makes the module keep the labels that disruption budgets select by. A source that is
// never listed keeps it from deciding anything.
void OnlyGather(json::Writer& settings) {
  settings.Field("planning", true);
  settings.Field("preemption", true);
  settings.Key("sources").Array([&] { settings.Value(ApiResource::kLeases); });
}

HttpResponse Get(Mirror& mirror, const std::string& path) {
  HttpResponse answer;
  mirror.api().Start({.path = path}, [&](HttpResponse response) {
    answer = std::move(response);
    mirror.loop().Stop();
  });
  mirror.loop().Run();
  return answer;
}

void AddCluster(Simulator& simulator, Mirror& mirror, protocol::FitQuestion question) {
  mirror.host().Configure(OnlyGather);
  question.gaps = mirror.List();
  const HttpResponse classes = Get(mirror, "/apis/scheduling.k8s.io/v1/priorityclasses");
  question.has_priority_classes = classes.ok();
  if (!classes.ok()) question.gaps.push_back("cannot list priorityclasses: " + classes.Problem());
  question.now = mirror.loop().Now();

  const auto write_question = [&](json::Writer& out) { protocol::WriteFields(out, question); };
  simulator.AddText("--fit", "the question", json::ObjectText(write_question));
  TakeSnapshot(mirror.host(), question.now, {.on_done = [&](const std::string& snapshot) {
                 if (snapshot.empty()) throw Failure("the module cannot copy the cluster");
                 simulator.AddText("--snapshot", "the cluster", snapshot);
               }});
  if (classes.ok()) simulator.AddText("--file", "the cluster's PriorityClasses", classes.body);
}

}  // namespace

int Fit(const Sandbox& sandbox, const ViewOptions& view, const FitOptions& options) {
  const ApiServer server = FindApiServer(view.kubeconfig);
  Simulator simulator(view.json_output ? "json" : "text");
  {
    Mirror mirror(sandbox, server, {.includes = BearsOnPlans});
    AddCluster(simulator, mirror,
               {.ns = Symbol(view.Namespace(server)), .preemption = options.preemption});
  }
  try {
    if (!options.settings_file.empty()) simulator.AddSettings(options.settings_file);
    for (const std::string& file : options.files) simulator.AddScenario(file);
  } catch (const Failure& failure) {
    LogFailure(failure.what());
    return sim::kExitBadInput;
  }
  return simulator.Run();
}

}  // namespace muster::shim
