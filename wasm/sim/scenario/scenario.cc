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

constexpr auto kWorkloadKinds = Names("Job", "Deployment", "ReplicaSet", "StatefulSet");
constexpr auto kIrrelevantKinds =
    Names("ClusterRole", "ClusterRoleBinding", "ConfigMap", "Ingress", "Namespace", "NetworkPolicy",
          "Role", "RoleBinding", "Secret", "Service", "ServiceAccount");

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
std::optional<ApiResource> SourceOf(const Action& action) {
  if (const auto* group = std::get_if<GroupDocument>(&action)) return group->resource;
  const auto* workload = std::get_if<Workload>(&action);
  if (workload != nullptr && workload->kind == "Job") return ApiResource::kJobs;
  return std::nullopt;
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

// A node that is passed over for a slip in its kind would change the answer.
void RefuseMisspeltKind(Reader& in, std::string_view kind) {
  const auto letters = [](std::string_view text) {
    std::string lower;
    for (const char c : text) {
      if (IsAlphanumeric(c)) lower += static_cast<char>(c | ' ');
    }
    return lower;
  };
  for (const std::string_view known : {"Pod", "Node", "Job", "Deployment"}) {
    if (kind != known && letters(kind) == letters(known))
      in.Fail(Concat(Quote(kind), " must be spelt ", known), "kind");
  }
}

// Nothing for an object that has no part in the model.
std::optional<Action> ReadManifest(Reader& in, std::string_view kind, std::string_view api_version,
                                   bool exists, Findings& findings) {
  const std::string_view api_group = ApiGroupOf(api_version);
  const auto resource = FindApiResource(kind, api_group);
  if (resource == ApiResource::kPods) return ReadPodManifest(in, findings);
  if (resource == ApiResource::kNodes) return ReadNodeManifest(in, findings);
  if (resource && !IsClaimOrVolume(*resource)) return ReadGroupDocument(in, *resource, findings);
  if (kind == "PriorityClass") return ReadPriorityClass(in, findings);

  const bool built_in = api_group.empty() || api_group == "batch" || api_group == "apps";
  if (built_in && std::ranges::count(kWorkloadKinds, kind) != 0) {
    Workload workload = ReadWorkload(in, kind, findings);
    if (!exists || workload.meta.uid.empty()) return workload;
    findings.remarks = {"a workload that kubectl listed already has its pods, and creates no more"};
    return std::nullopt;
  }
  RefuseMisspeltKind(in, kind);
  in.Skip();
  if (std::ranges::count(kIrrelevantKinds, kind) == 0) {
    findings.NotModelled(
        Concat("the kind ", Quote(kind), api_version.empty() ? "" : " of ", api_version));
  }
  return std::nullopt;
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
    in.Member("items", [&] { in.Array([&] { ReadObject(in, item_kind, Origin::kList); }); });
  } else if (envelope.form == Envelope::Form::kEvent) {
    ReadWatchEvent(in);
  } else if (envelope.form == Envelope::Form::kOperation) {
    in.Fail("this is a message for the module, which `muster eval` takes");
  } else if (!envelope.kind.empty() || !envelope.api_version.empty()) {
    ReadObject(in, {}, Origin::kManifest);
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
      ReadObject(in, {}, type == EventType::kDeleted ? Origin::kDeletion : Origin::kEvent);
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
    return ReadObject(in, {}, Origin::kManifest);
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

void ScenarioReader::ReadObject(Reader& in, std::string_view kind_in_list, Origin origin) {
  const Place place = PlaceOf(in.position());
  Reader ahead = in.Fork();
  const Envelope envelope = ReadEnvelope(ahead);
  const std::string_view kind = envelope.kind.empty() ? kind_in_list : envelope.kind;
  // Reading the object finds a syntax error at its true place.
  if (kind.empty() && ahead.failed()) in.Object([&](std::string_view /*key*/) {});
  in.Require(!kind.empty(), "kind");

  Findings findings;
  auto action = ReadManifest(in, kind, envelope.api_version, origin != Origin::kManifest, findings);
  // What is missing is found out at the object's end, but is better looked for from its start.
  if (in.failed() && in.error().cause == "is missing") counted_to_ = in.position();
  if (findings.newest_time > kLatestStart) in.Fail("has a timestamp too far in the future");
  scenario_.start = std::max(scenario_.start, findings.newest_time);
  for (const std::string& remark : findings.remarks) scenario_.notes.Add(place, remark);
  if (!action) return;
  if (const auto source = SourceOf(*action);
      source && std::ranges::count(scenario_.sources, *source) == 0)
    scenario_.sources.push_back(*source);
  AddObject({place, std::move(*action)}, origin);
}

void ScenarioReader::AddStep(Step step) {
  latest_.clear();
  had_step_ = true;
  scenario_.steps.push_back(std::move(step));
}

void ScenarioReader::AddObject(Step object, Origin origin) {
  std::list<Step>& steps = scenario_.steps;
  const auto name = NameOfObject(object.action);
  const auto earlier = name ? latest_.find(*name) : latest_.end();
  if (origin == Origin::kDeletion) {
    if (earlier != latest_.end()) steps.erase(latest_.extract(earlier).mapped());
    if (name && had_step_) steps.push_back({object.place, DeletionOf(name->first, name->second)});
  } else if (earlier != latest_.end() && (origin == Origin::kEvent || !IsNewPod(object.action))) {
    *earlier->second = std::move(object);
  } else {
    steps.push_back(std::move(object));
    if (name) latest_[*name] = std::prev(steps.end());
  }
}

Place ScenarioReader::PlaceOf(const char* at) {
  if (at > counted_to_) place_.line += std::count(std::exchange(counted_to_, at), at, '\n');
  return place_;
}

}  // namespace muster::sim
