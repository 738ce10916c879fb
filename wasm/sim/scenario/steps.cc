#include "sim/scenario/steps.h"

#include "engine/config.h"
#include "kube/fields.h"
#include "protocol/duration.h"
#include "sim/cluster/object_json.h"

namespace muster::sim {
namespace {

using json::Reader;

constexpr std::int64_t kLargestCount = 1'000'000'000;

Millis ReadDuration(Reader& in) {
  constexpr Millis kLongest = 1000 * kHour;
  const std::string_view text = in.StringOrNumber();
  const auto duration = ParseDuration(text);
  if (!duration) in.Fail(Concat(Quote(text), " is not a duration such as 500ms, 90s or 2m30s"));
  if (duration > kLongest) in.Fail("is longer than 1000h");
  return duration.value_or(0);
}

void RequireScope(Reader& in, const Selection& selection) {
  if (!selection.scope) in.Fail("needs one of " + Choices(kNamesOf<Scope>));
}

step::Delete ReadDelete(Reader& in) {
  step::Delete step;
  step.selection = ReadSelection(in, "grace", [&](std::string_view key) {
    if (key == "grace") step.grace = ReadDuration(in);
    return key == "grace";
  });
  RequireScope(in, step.selection);
  return step;
}

// A node's name alone will do.
step::Cordon ReadCordon(Reader& in, step::Cordon::Verb verb) {
  if (in.Peek() == '"') return {verb, {Scope::kNode, {.name = ReadName(in)}}};
  const bool drains = verb == step::Cordon::Verb::kDrain;
  step::Cordon step{verb};
  step.selection = ReadSelection(in, drains ? "grace" : "", [&](std::string_view key) {
    if (drains && key == "grace") step.grace = ReadDuration(in);
    return drains && key == "grace";
  });
  if (!step.selection.IsOfNodes()) in.Fail("needs one of node, nodeSelector");
  return step;
}

step::Finish ReadFinish(Reader& in) {
  step::Finish step;
  step.selection = ReadSelection(in, "failed", [&](std::string_view key) {
    if (key == "failed") step.failed = in.Bool();
    return key == "failed";
  });
  RequireScope(in, step.selection);
  return step;
}

// The module checks the values.
step::Patch ReadPatch(Reader& in) {
  step::Patch step;
  json::Writer out(step.members);
  step.selection = ReadSelection(in, "conditions, nominatedNodeName", [&](std::string_view key) {
    const bool known = key == "conditions" || key == "nominatedNodeName";
    if (known) out.Key(key).Raw(Compact(in.Skip()));
    return known;
  });
  RequireScope(in, step.selection);
  in.Require(!step.members.empty(), "conditions");
  return step;
}

step::Load ReadLoad(Reader& in) {
  step::Load step;
  in.Object([&](std::string_view key) {
    if (key == "node") step.node = ReadName(in);
    else if (key == "cpu") step.cpu = in.Number(0, 100);
    else if (key == "memory") step.memory = in.Number(0, 100);
    else FailUnknown(in, "node, cpu, memory");
  });
  in.Require(!step.node.empty(), "node");
  in.Require(step.cpu || step.memory, "cpu");
  return step;
}

step::Force ReadForce(Reader& in) {
  step::Force step;
  in.Object([&](std::string_view key) {
    if (key == "pod") step.pod = ReadObjectName(in);
    else if (key == "node") step.node = ReadName(in);
    else FailUnknown(in, "pod, node");
  });
  in.Require(!step.pod.name.empty(), "pod");
  in.Require(!step.node.empty(), "node");
  return step;
}

WatchFault ReadWatchFault(Reader& in) {
  WatchFault fault;
  in.Object([&](std::string_view key) {
    if (key == "watch") fault.resource = in.OneOf<ApiResource>();
    else if (key == "status") fault.status = in.Int32(400, 599);
    else if (key == "late") fault.late = ReadDuration(in);
    else if (key == "for") fault.lasts = ReadDuration(in);
    else FailUnknown(in, "watch, status, late, for");
  });
  if (fault.late == 0) return fault;
  if (fault.status != 0) in.Fail("cannot be given with a status", "late");
  in.Require(fault.lasts != 0, "for");
  return fault;
}

RequestFault ReadRequestFault(Reader& in) {
  RequestFault fault;
  std::optional<std::int64_t> times;
  std::optional<Millis> lasts;
  in.Object([&](std::string_view key) {
    if (key == "request") fault.verb = in.OneOf<Verb>();
    else if (key == "pod") fault.pod = ReadObjectName(in);
    else if (key == "status") fault.status = in.Int32(400, 599);
    else if (key == "stored") fault.stored = in.Bool();
    else if (key == "retryAfter") fault.retry_after = ReadDuration(in);
    else if (key == "lost") fault.lost = in.OneOf<Loss>();
    else if (key == "late") fault.late = ReadDuration(in);
    else if (key == "times") times = in.Integer(1, kLargestCount);
    else if (key == "for") lasts = ReadDuration(in);
    else FailUnknown(in, "watch, request, pod, status, stored, retryAfter, lost, late, times, for");
  });
  const bool loses = fault.lost != Loss::kNothing;
  if (fault.status == 0 && !loses && fault.late == 0) in.Fail("needs one of status, lost, late");
  if (fault.status != 0 && loses) in.Fail("cannot be given with a status", "lost");
  if (fault.stored || fault.retry_after) in.Require(fault.status != 0, "status");
  fault.times = times.value_or(lasts ? kLargestCount : 1);
  fault.lasts = lasts.value_or(fault.lasts);
  return fault;
}

Action ReadFault(Reader& in) {
  if (in.Peek() == '"') {
    const std::string_view name = in.String();
    if (name == "restart") return step::Restart{};
    if (name != "none") in.Fail(Concat(Quote(name), " is not restart, none or an object"));
    return step::EndFaults{};
  }
  bool is_watch = false;
  in.Fork().Member("watch", [&] { is_watch = true; });
  if (is_watch) return ReadWatchFault(in);
  return ReadRequestFault(in);
}

step::Assert::Range ReadRange(Reader& in) {
  step::Assert::Range range;
  if (in.Peek() != '{') {
    range.least = range.most = in.Integer(0, kLargestCount);
    return range;
  }
  in.Object([&](std::string_view key) {
    if (key == "atLeast") range.least = in.Integer(0, kLargestCount);
    else if (key == "atMost") range.most = in.Integer(0, kLargestCount);
    else FailUnknown(in, "atLeast, atMost");
  });
  if (range.least == 0 && range.most == kNever) in.Fail("would always hold");
  return range;
}

step::Assert ReadAssert(Reader& in) {
  step::Assert step;
  const std::string fields =
      Concat(Choices(kNamesOf<Figure>), ", ", Choices(kNamesOf<Trait>), ", spans");
  const auto read_span = [&](std::string_view key) {
    const Symbol label(key);
    step.spans.emplace_back(label, ReadRange(in));
  };
  step.selection = ReadSelection(in, fields, [&](std::string_view key) {
    if (const auto figure = FromName<Figure>(key))
      step.figures.emplace_back(*figure, ReadRange(in));
    else if (const auto trait = FromName<Trait>(key)) step.traits.emplace_back(*trait, in.String());
    else if (key == "spans") in.Object(read_span);
    else return false;
    return true;
  });
  if (step.figures.empty() && step.traits.empty() && step.spans.empty())
    in.Fail("needs one of " + fields);
  for (const auto& [figure, range] : step.figures) {
    if (figure > Figure::kSucceeded && step.selection.scope)
      in.Fail("is about the whole cluster, and takes no selection", NameOf(figure));
  }
  return step;
}

}  // namespace

void ReadSettings(Reader& in, Settings& settings) {
  Config config;
  config.scheduler_names = settings.scheduler_names;
  config.throttle.timeout = settings.request_timeout;
  config.gangs.queue = settings.queue;
  config.gangs.binds_directly = settings.binds_directly;
  const char* start = in.position();
  ReadConfig(in, config);
  if (!config.sources.empty()) in.Fail("is set by the model", "sources");
  if (config.scheduler_names.empty()) in.Fail("is empty", "schedulerNames");
  settings = {Compact({start, in.position()}), config.scheduler_names, config.throttle.timeout,
              settings.nests_domains || config.gangs.topology.has_value()};
  settings.queue = config.gangs.queue;
  settings.binds_directly = config.gangs.binds_directly;
  json::Reader(settings.json).Member("planning", [&] {
    settings.planning = config.gangs.planning;
  });
}

Action ReadAction(Reader& in, std::string_view name) {
  if (name == "advance") return step::Advance{ReadDuration(in)};
  if (name == "assert") return ReadAssert(in);
  if (name == "delete") return ReadDelete(in);
  if (const auto verb = FromName<step::Cordon::Verb>(name)) return ReadCordon(in, *verb);
  if (name == "finish") return ReadFinish(in);
  if (name == "load") return ReadLoad(in);
  if (name == "force") return ReadForce(in);
  if (name == "patch") return ReadPatch(in);
  if (name == "fault") return ReadFault(in);
  if (name == "note") return step::Note{std::string(in.String())};
  if (name == "configure") {
    Settings settings;
    ReadSettings(in, settings);
    return settings;
  }
  if (name != "settle") {
    in.Fail(
        "unknown step; expected one of advance, assert, configure, cordon, delete, drain, fault, "
        "finish, force, load, note, patch, settle, uncordon, or an object with a kind");
  } else if (!in.Bool()) {
    in.Fail("must be true");
  }
  return step::Settle{};
}

}  // namespace muster::sim
