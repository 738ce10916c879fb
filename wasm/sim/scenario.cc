#include "sim/scenario.h"

#include <algorithm>

#include "engine/envelope.h"
#include "sim/manifests.h"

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

std::string_view WhatItIsInstead(std::string_view text) {
  if (text.substr(0, 4).contains('\0')) return "this is UTF-16, which `muster simulate` reads";
  if (text.starts_with('[')) return "a list of objects and steps must be under the key \"steps\"";
  if (text.starts_with('#') || text.starts_with("---") || text.starts_with("apiVersion:"))
    return "this is YAML, which `muster simulate` reads";
  return "expected a Kubernetes object or a step";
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
                                   bool in_list, Findings& findings) {
  const std::string_view api_group = ApiGroupOf(api_version);
  const auto resource = FindResource(kind, api_group);
  if (resource == Resource::kPods) return ReadPodManifest(in, findings);
  if (resource == Resource::kNodes) return ReadNodeManifest(in, findings);
  if (resource) return ReadGroupDocument(in, *resource, findings);
  if (kind == "PriorityClass") return ReadPriorityClass(in, findings);

  const bool built_in = api_group.empty() || api_group == "batch" || api_group == "apps";
  if (built_in && std::ranges::count(kWorkloadKinds, kind) != 0) {
    Workload workload = ReadWorkload(in, kind, findings);
    if (!in_list || workload.meta.uid.empty()) return workload;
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
}

void ScenarioReader::Feed(std::string_view bytes) {
  if (!error_) splitter_.Feed(bytes);
}

std::expected<Scenario, std::string> ScenarioReader::Finish() {
  splitter_.Finish();
  if (error_) return std::unexpected(*error_);
  if (scenario_.steps.empty()) return std::unexpected("the input has no nodes, pods or steps");
  if (scenario_.start == 0) scenario_.start = kStartWithoutTimestamps;
  return std::move(scenario_);
}

void ScenarioReader::OnPiece(const Splitter::Piece& piece) {
  if (error_) return;
  place_.line = piece.line;
  counted_to_ = piece.text.data();
  Reader in(piece.text);
  if (piece.too_large) in.Fail("a value other than a list may have 256 MiB");
  else if (!piece.text.starts_with('{')) in.Fail(WhatItIsInstead(piece.text));
  else ReadDocument(in);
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
    in.Member("items", [&] { in.Array([&] { ReadObject(in, item_kind, /*in_list=*/true); }); });
  } else if (envelope.form != Envelope::Form::kObject) {
    in.Fail("this is a message for the module, which `muster eval` takes");
  } else if (!envelope.kind.empty() || !envelope.api_version.empty()) {
    ReadObject(in, {}, /*in_list=*/false);
  } else {
    ReadSteps(in, [&] { in.Array([&] { ReadEntry(in); }); });
  }
}

void ScenarioReader::ReadEntry(Reader& in) {
  if (in.Peek() == '"') {
    const std::string_view name = in.String();
    if (name != "settle") in.Fail(Concat(Quote(name), ": only settle may stand alone"));
    scenario_.steps.push_back({PlaceOf(in.position()), step::Settle{}});
    return;
  }
  Reader ahead = in.Fork();
  const Envelope envelope = ReadEnvelope(ahead);
  if (!envelope.kind.empty() || !envelope.api_version.empty())
    return ReadObject(in, {}, /*in_list=*/false);
  ReadSteps(in, [&] { in.Fail("cannot be nested"); });
}

void ScenarioReader::ReadSteps(Reader& in, const std::function<void()>& read_list) {
  bool empty = true;
  in.Object([&](std::string_view name) {
    empty = false;
    if (name == "steps") return read_list();
    scenario_.steps.push_back({PlaceOf(in.position()), ReadAction(in, name, settings_)});
  });
  if (empty) in.Fail("a step needs a value, as in \"settle: true\"");
}

void ScenarioReader::ReadObject(Reader& in, std::string_view kind_in_list, bool in_list) {
  const Place place = PlaceOf(in.position());
  Reader ahead = in.Fork();
  const Envelope envelope = ReadEnvelope(ahead);
  const std::string_view kind = envelope.kind.empty() ? kind_in_list : envelope.kind;
  // Reading the object finds a syntax error at its true place.
  if (kind.empty() && ahead.failed()) in.Object([&](std::string_view /*key*/) {});
  in.Require(!kind.empty(), "kind");

  Findings findings;
  auto action = ReadManifest(in, kind, envelope.api_version, in_list, findings);
  // What is missing is found out at the object's end, but is better looked for from its start.
  if (in.failed() && in.error().cause == "is missing") counted_to_ = in.position();
  if (findings.newest_time > kLatestStart) in.Fail("has a timestamp too far in the future");
  scenario_.start = std::max(scenario_.start, findings.newest_time);
  for (const std::string& remark : findings.remarks) scenario_.notes.Add(place, remark);
  if (!action) return;
  const auto* group = std::get_if<GroupDocument>(&*action);
  if (group != nullptr && std::ranges::count(scenario_.sources, group->resource) == 0)
    scenario_.sources.push_back(group->resource);
  scenario_.steps.push_back({place, std::move(*action)});
}

Place ScenarioReader::PlaceOf(const char* at) {
  if (at > counted_to_) place_.line += std::count(std::exchange(counted_to_, at), at, '\n');
  return place_;
}

}  // namespace muster::sim
