#include "sim/scenario/scenario.h"

#include <algorithm>

#include "engine/objects.h"
#include "protocol/envelope.h"
#include "sim/cluster/manifests.h"
#include "stream/text_form.h"

namespace muster::sim {
namespace {

using json::Reader;

constexpr Splitter::Sizes kSizes{.page = std::size_t{1} << 20, .value = std::size_t{256} << 20};
constexpr Millis kStartWithoutTimestamps = 1'735'689'600'000;  // 2025-01-01
constexpr Millis kLatestStart = kLatestTime / 2;

// Why a piece of the input cannot be read at all, or an empty string.
std::string Objection(const Splitter::Piece& piece, bool follows_json) {
  if (piece.too_large) return "a value other than a list may have 256 MiB";
  std::string advice = AdviceOnForm(piece.text, follows_json, "muster simulate");
  if (!advice.empty() || piece.text.starts_with('{')) return advice;
  if (piece.text.starts_with('['))
    return "a list of objects and steps must be under the key \"steps\"";
  return "expected a Kubernetes object or a step";
}

// Nothing for what is not stored under a name of its own.
std::optional<std::pair<ApiResource, ObjectName>> NameOfObject(const Action& action) {
  if (const auto* node = std::get_if<Node>(&action))
    return std::pair(ApiResource::kNodes, ObjectName{.name = node->name});
  if (const auto* group = std::get_if<GroupDocument>(&action))
    return std::pair(group->resource, group->meta.name);
  const auto* pod = std::get_if<Pod>(&action);
  if (pod == nullptr || pod->meta.name.name.empty()) return std::nullopt;
  return std::pair(ApiResource::kPods, pod->meta.name);
}

// What the module must watch, besides pods and nodes, to hear of the object.
std::vector<ApiResource> SourcesOf(const Action& action) {
  if (const auto* group = std::get_if<GroupDocument>(&action)) return {group->resource};
  const auto* workload = std::get_if<Workload>(&action);
  return workload != nullptr ? workload->sources : std::vector<ApiResource>();
}

// A pod without a UID is one to be created, and two of those with one name are a slip.
bool IsNewPod(const Action& action) {
  const auto* pod = std::get_if<Pod>(&action);
  return pod != nullptr && pod->meta.uid.empty();
}

step::Delete DeletionOf(ApiResource resource, const ObjectName& name) {
  const Scope scope = resource == ApiResource::kPods    ? Scope::kPod
                      : resource == ApiResource::kNodes ? Scope::kNode
                                                        : Scope::kPodGroup;
  return {{scope, name, /*may_be_missing=*/true}};
}

// `helm template` prints it, but only `helm test` creates it.
bool IsHelmTest(const Action& action) {
  const auto* pod = std::get_if<Pod>(&action);
  const auto* workload = std::get_if<Workload>(&action);
  if (pod == nullptr && workload == nullptr) return false;
  const Metadata& meta = pod != nullptr ? pod->meta : workload->meta;
  return meta.uid.empty() && meta.annotations.Get("helm.sh/hook").view().starts_with("test");
}

// A workload makes its parts itself, so those that were listed with it would be there twice.
void DropPartsOfWorkloads(std::list<Step>& steps) {
  HashSet<Symbol> uids;
  for (const Step& step : steps) {
    const auto* workload = std::get_if<Workload>(&step.action);
    if (workload != nullptr && workload->is_listed) uids.insert(workload->meta.uid);
  }
  // The owner of a LeaderWorkerSet's workers is their leader.
  steps.remove_if([&](const Step& step) {
    const auto* workload = std::get_if<Workload>(&step.action);
    return workload != nullptr && workload->is_listed &&
           (uids.contains(workload->meta.controller.uid) ||
            workload->meta.controller.kind == "Pod");
  });
}

// Nothing for an object that has no part in the model.
std::optional<Action> ReadManifest(Reader& in, std::string_view kind, std::string_view api_version,
                                   WorkloadReader& workloads, Findings& findings) {
  const std::string_view api_group = ApiGroupOf(api_version);
  const auto resource = FindApiResource(kind, api_group);
  if (resource == ApiResource::kPods) return ReadPodManifest(in, findings);
  if (resource == ApiResource::kNodes) return ReadNodeManifest(in, findings);
  if (resource && !IsClaimOrVolume(*resource)) return ReadGroupDocument(in, *resource, findings);
  if (kind == "PodDisruptionBudget" && api_version.empty())
    return ReadGroupDocument(in, ApiResource::kDisruptionBudgets, findings);
  if (kind == "PriorityClass") return ReadPriorityClass(in, findings);
  return workloads.Read(in, kind, api_version, findings);
}

}  // namespace

ScenarioReader::ScenarioReader()
    : splitter_(kSizes, [this](const Splitter::Piece& piece) { OnPiece(piece); }) {}

void ScenarioReader::StartFile(std::string_view name) {
  splitter_.Finish();
  place_ = {Symbol(name)};
  had_json_ = false;
}

void ScenarioReader::Feed(std::string_view bytes) {
  if (!error_) splitter_.Feed(bytes);
}

std::expected<Scenario, std::string> ScenarioReader::Finish(bool may_be_empty) {
  splitter_.Finish();
  if (error_) return std::unexpected(*error_);
  EndInstant();
  DropPartsOfWorkloads(scenario_.steps);
  if (scenario_.steps.empty() && !may_be_empty)
    return std::unexpected("the input has no nodes, pods or steps");
  if (scenario_.start == 0) scenario_.start = kStartWithoutTimestamps;
  return std::move(scenario_);
}

void ScenarioReader::OnPiece(const Splitter::Piece& piece) {
  if (error_) return;
  place_.line = piece.line;
  counted_to_ = piece.text.data();
  Reader in(piece.text);
  const std::string objection = Objection(piece, std::exchange(had_json_, true));
  if (objection.empty()) ReadDocument(in);
  else in.Fail(objection);
  if (!in.failed()) return;

  // A page's numbering starts again at 0, and would mislead.
  Error error = in.error();
  if (piece.page > 0) error.field.erase(0, error.field.find('.') + 1);
  error_ = Concat(PlaceOf(in.position()).ToString(), ": ", error.Message());
}

void ScenarioReader::ReadDocument(Reader& in) {
  Reader ahead = in.Fork();
  const Envelope envelope = ReadEnvelope(ahead);
  if (envelope.form == Envelope::Form::kList) {
    std::string_view item_kind = envelope.kind;
    if (!item_kind.empty()) item_kind.remove_suffix(std::string_view("List").size());
    in.Member("items", [&] { in.Array([&] { ReadObject(in, item_kind, Arrival::kManifest); }); });
  } else if (envelope.form == Envelope::Form::kEvent) {
    ReadWatchEvent(in);
  } else if (envelope.form == Envelope::Form::kOperation) {
    in.Fail("this is a message for the module, which `muster eval` takes");
  } else if (!envelope.kind.empty() || !envelope.api_version.empty()) {
    ReadObject(in, {}, Arrival::kManifest);
  } else {
    ReadSteps(in, [&] { in.Array([&] { ReadEntry(in); }); });
  }
}

void ScenarioReader::ReadWatchEvent(Reader& in) {
  std::optional<EventType> type;
  Reader ahead = in.Fork();
  ahead.Member("type", [&] { type = ahead.OneOf<EventType>(); });
  if (type == EventType::kError)
    scenario_.notes.Add(place_, "the watch ended with an error, so later changes may be missing");
  in.Object([&](std::string_view key) {
    if (key == "type") in.OneOf<EventType>();
    else if (key == "object" && type != EventType::kError && type != EventType::kBookmark)
      ReadObject(in, {}, type == EventType::kDeleted ? Arrival::kDeletion : Arrival::kEvent);
  });
  in.Require(type.has_value(), "type");
}

void ScenarioReader::ReadEntry(Reader& in) {
  if (in.Peek() == '"') {
    const std::string_view name = in.String();
    if (name != "settle") in.Fail(Concat(Quote(name), ": only settle may stand alone"));
    return AddStep({PlaceOf(in.position()), step::Settle{}});
  }
  Reader ahead = in.Fork();
  const Envelope envelope = ReadEnvelope(ahead);
  if (!envelope.kind.empty() || !envelope.api_version.empty())
    return ReadObject(in, {}, Arrival::kManifest);
  ReadSteps(in, [&] { in.Fail("cannot be nested"); });
}

void ScenarioReader::ReadSteps(Reader& in, const std::function<void()>& read_list) {
  bool empty = true;
  in.Object([&](std::string_view name) {
    empty = false;
    if (name == "steps") return read_list();
    if (name == "format") return in.Fail("this is a recording, whose jobs --jobs plays");
    AddStep({PlaceOf(in.position()), ReadAction(in, name)});
  });
  if (empty) in.Fail("a step needs a value, as in \"settle: true\"");
}

void ScenarioReader::ReadObject(Reader& in, std::string_view kind_in_list, Arrival arrival) {
  const Place place = PlaceOf(in.position());
  Reader ahead = in.Fork();
  const Envelope envelope = ReadEnvelope(ahead);
  const std::string_view kind = envelope.kind.empty() ? kind_in_list : envelope.kind;
  // Reading the object finds a syntax error at its true place.
  if (kind.empty() && ahead.failed()) in.Object([&](std::string_view /*key*/) {});
  in.Require(!kind.empty(), "kind");

  Findings findings = blank_findings_;
  auto action = ReadManifest(in, kind, envelope.api_version, workload_reader_, findings);
  if (action && IsHelmTest(*action)) return;
  // What is missing is found out at the object's end, but is better looked for from its start.
  if (in.failed() && in.error().cause == "is missing") counted_to_ = in.position();
  if (findings.newest_time > kLatestStart) in.Fail("has a timestamp too far in the future");
  scenario_.start = std::max(scenario_.start, findings.newest_time);
  for (const std::string& remark : findings.remarks) scenario_.notes.Add(place, remark);
  if (!action) return;
  for (const ApiResource source : SourcesOf(*action)) {
    if (std::ranges::count(scenario_.sources, source) == 0) scenario_.sources.push_back(source);
  }
  AddObject({place, std::move(*action)}, arrival);
}

// A workload must find its pods, whichever of the two kubectl printed first.
void ScenarioReader::EndInstant() {
  latest_.clear();
  std::list<Step>& steps = scenario_.steps;
  if (std::exchange(has_late_pod_, false)) {
    for (const auto workload : workloads_) steps.splice(steps.end(), steps, workload);
  }
  workloads_.clear();
}

void ScenarioReader::AddStep(Step step) {
  EndInstant();
  had_step_ = true;
  if (const auto* assertion = std::get_if<step::Assert>(&step.action)) {
    for (const auto& [figure, range] : assertion->figures)
      scenario_.asks_for_fouls = scenario_.asks_for_fouls || figure == Figure::kFouls;
  }
  scenario_.steps.push_back(std::move(step));
}

void ScenarioReader::AddObject(Step object, Arrival arrival) {
  std::list<Step>& steps = scenario_.steps;
  const auto name = NameOfObject(object.action);
  const auto earlier = name ? latest_.find(*name) : latest_.end();
  const auto* pod = std::get_if<Pod>(&object.action);
  if (pod != nullptr && !pod->meta.controller.name.empty() && !workloads_.empty())
    has_late_pod_ = true;
  if (arrival == Arrival::kDeletion) {
    if (earlier != latest_.end()) steps.erase(latest_.extract(earlier).mapped());
    if (name && had_step_) steps.push_back({object.place, DeletionOf(name->first, name->second)});
  } else if (earlier != latest_.end() && (arrival == Arrival::kEvent || !IsNewPod(object.action))) {
    *earlier->second = std::move(object);
  } else {
    steps.push_back(std::move(object));
    if (name) latest_[*name] = std::prev(steps.end());
    if (std::holds_alternative<Workload>(steps.back().action))
      workloads_.push_back(std::prev(steps.end()));
  }
}

Place ScenarioReader::PlaceOf(const char* at) {
  if (at > counted_to_) place_.line += std::count(std::exchange(counted_to_, at), at, '\n');
  return place_;
}

}  // namespace muster::sim
