#include "engine/operations.h"

#include <limits>
#include <utility>

#include "base/text.h"
#include "calls/call.h"
#include "kube/fields.h"
#include "objects/pod_json.h"
#include "protocol/limits.h"
#include "protocol/operation_fields.h"

namespace muster::op {
namespace {

using json::Reader;

constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max() / 2;

auto IdField(Symbol& id) { return Required("id", id, ReadIdentifier); }
auto PodField(PodArgument& pod) { return Required("pod", pod, ReadPodArgument); }
auto NodeField(Symbol& node) { return Required("node", node, ReadName); }
auto NamespaceField(ObjectName& name) { return Required("namespace", name.ns, ReadNamespace); }
// A group's name comes from a label, so it need not be a valid object name.
auto NameField(ObjectName& name) { return Required("name", name.name, ReadIdentifier); }
auto IntegerFrom(std::int64_t min) {
  return [min](Reader& in) { return in.Integer(min, kLargest); };
}
auto Int32From(std::int32_t min) {
  return [min](Reader& in) { return in.Int32(min); };
}
auto ListOf(Symbol (*read)(Reader&)) {
  return [read](Reader& list) {
    return list.List([read](Reader& in) {
      Symbol element = read(in);
      if (element.empty()) in.Fail("is empty");
      return element;
    });
  };
}

Condition ReadWantedCondition(Reader& in) {
  constexpr std::size_t kLongestText = std::size_t{32} * 1024;
  Condition condition;
  in.Object([&](std::string_view key) {
    if (!ReadConditionField(in, key, condition)) in.FailUnknownField();
  });
  in.Require(!condition.type.empty(), "type");
  in.Require(!condition.status.empty(), "status");
  if (!IsQualifiedName(condition.type)) {
    in.Fail(Concat(Quote(condition.type), " is not a name such as Ready or example.com/Ready"),
            "type");
  }
  if (condition.status != "True" && condition.status != "False" && condition.status != "Unknown") {
    in.Fail(Concat(Quote(condition.status), " is not one of True, False, Unknown"), "status");
  }
  if (condition.reason.view().size() > kLongestText) in.Fail("is longer than 32 KiB", "reason");
  if (condition.message.view().size() > kLongestText) in.Fail("is longer than 32 KiB", "message");
  return condition;
}

std::vector<Condition> ReadWantedConditions(Reader& in) {
  StatusPatch patch;
  in.Array([&] {
    patch.Set(ReadWantedCondition(in));
    if (patch.conditions.size() > StatusPatch::kMaxConditions) {
      in.Fail(Concat("a patch may have ", StatusPatch::kMaxConditions, " conditions"), {},
              ErrorCode::kLimit);
    }
  });
  return std::move(patch.conditions);
}

Enqueue ReadCall(Reader& in) {
  Enqueue op;
  CallType type{};
  std::optional<std::vector<Condition>> conditions;
  std::optional<Symbol> nomination;
  ReadTagged(in, "type", Required("type", type, &Reader::OneOf<CallType>), PodField(op.pod),
             Optional("conditions", conditions, ReadWantedConditions),
             Optional("nominatedNodeName", nomination, ReadName),
             Optional("node", op.node, ReadName));
  if (type == CallType::kStatusPatch) {
    if (!op.node.empty()) in.Fail("is not a field of a pod_status_patch", "node");
    op.patch = {std::move(conditions).value_or(std::vector<Condition>()), std::move(nomination)};
  } else {
    if (conditions || nomination)
      in.Fail("is not a field of a pod_binding", conditions ? "conditions" : "nominatedNodeName");
    in.Require(!op.node.empty(), "node");
  }
  return op;
}

void ReadInto(Reader& in, Enqueue& op) {
  Symbol id;
  ReadFields(in, IdField(id), Required("call", op, ReadCall));
  op.id = std::move(id);
}

void ReadInto(Reader& in, Respond& op) {
  Response& response = op.response;
  std::string_view body_json;
  const auto read_body = [&](Reader& /*in*/) {
    const char* start = in.position();
    const std::string_view body = in.String();
    body_json = {start, in.position()};
    return body;
  };
  ReadFields(in, Required("request", op.request, IntegerFrom(1)), StatusField(response.status),
             Optional("body", response.body, read_body), RetryAfterField(response.retry_after),
             Optional("error", response.no_answer, &Reader::OneOf<NoAnswer>));
  in.Require(response.status != 0 || response.no_answer, "status");
  if (response.status != 0 && response.no_answer) in.Fail("cannot be given with a status", "error");
  if (in.reduction() == nullptr || body_json.empty()) return;
  std::string reduced;
  json::Writer(reduced).Value(response.ReducedBody());
  in.reduction()->Replace(body_json.data(), body_json.data() + body_json.size(),
                          std::move(reduced));
}

void ReadInto(Reader& in, Source& op) { op = ReadSource(in); }

void ReadInto(Reader& in, Query& op) {
  ReadFields(
      in, IdField(op.id), Required("what", op.what, &Reader::OneOf<Topic>),
      Optional("pod", op.pod, ReadPodArgument), Optional("key", op.key, ReadGroupKey),
      Optional("name", op.name, ReadName), Optional("offset", op.offset, Int32From(0)),
      Optional("limit", op.limit, [](Reader& number) { return number.Int32(1, kLargestPage); }));
  if (op.what == Topic::kPod || op.what == Topic::kGroup || op.what == Topic::kFit)
    in.Require(op.pod || (op.what == Topic::kGroup && !op.key.empty()), "pod");
  if (op.what == Topic::kNode || op.what == Topic::kFit) in.Require(!op.name.empty(), "name");
}

void ReadInto(Reader& in, Configure& op) {
  ReadFields(in, Required("config", op.config, [&](Reader& settings) {
               Config config = op.config;
               ReadConfig(settings, config);
               return config;
             }));
}

// Each layer changes what it names in those before it, and the first in the defaults.
Configure ReadReconfigure(Reader& in) {
  Configure op;
  ReadFields(in, Required("layers", op.config, [](Reader& layers) {
               Config config;
               layers.Array([&] { ReadConfig(layers, config); });
               return config;
             }));
  return op;
}

void ReadInto(Reader& in, Origin& op) {
  ReadFields(in, Required("line", op.line, IntegerFrom(1)),
             Optional("index", op.index, IntegerFrom(0)),
             Optional("file", op.file, &Reader::String));
}

Restore ReadStatePage(Reader& in) {
  Restore op;
  ReadTagged(in, "version", Required("version", op.version, Int32From(1)),
             Required("page", op.page, Int32From(0)), Required("pages", op.pages, Int32From(1)),
             Required("checksum", op.checksum, &Reader::String),
             Required("data", op.data, &Reader::String));
  return op;
}

void ReadInto(Reader& in, Restore& op) { ReadFields(in, Required("state", op, ReadStatePage)); }
void ReadInto(Reader& in, Snapshot& op) {
  ReadFields(in, IdField(op.id), Optional("page", op.page, Int32From(0)));
}
void ReadInto(Reader& in, Record& op) { ReadFields(in, Required("on", op.on, &Reader::Bool)); }

void ReadInto(Reader& in, Score& op) {
  ReadFields(in, IdField(op.id), PodField(op.pod), Required("nodes", op.nodes, ListOf(ReadName)),
             Optional("explain", op.explain, &Reader::Bool),
             Optional("rank", op.rank, &Reader::Bool));
}

void ReadInto(Reader& in, Expect& op) {
  ReadFields(in, NamespaceField(op.group), NameField(op.group),
             Required("uids", op.uids, ListOf(ReadIdentifier)));
}

void ReadInto(Reader& in, Observed& op) {
  ReadFields(in, NamespaceField(op.group), NameField(op.group),
             Required("uid", op.uid, ReadIdentifier));
}

void ReadInto(Reader& in, Reconciled& op) {
  ReadFields(in, NamespaceField(op.key.name), NameField(op.key.name),
             Optional("group", op.key.group, &Reader::Bool), Required("ok", op.ok, &Reader::Bool));
}

void ReadInto(Reader& in, Unreserve& op) {
  ReadFields(in, PodField(op.pod), Optional("hungUp", op.hung_up, &Reader::Bool));
}
void ReadInto(Reader& in, Metrics& op) {
  ReadFields(in, Required("data", op.measurements, ReadMetricsDocument));
}
void ReadInto(Reader& in, Reserve& op) {
  ReadFields(in, IdField(op.id), PodField(op.pod), NodeField(op.node));
}
void ReadInto(Reader& in, Admit& op) {
  ReadFields(in, IdField(op.id), PodField(op.pod), Optional("nodes", op.nodes, ListOf(ReadName)),
             Optional("waitedMs", op.waited, ReadMillis),
             Optional("choose", op.chooses, &Reader::Bool));
}
void ReadInto(Reader& in, Assume& op) { ReadFields(in, PodField(op.pod), NodeField(op.node)); }
void ReadInto(Reader& in, Forget& op) { ReadFields(in, PodField(op.pod)); }
void ReadInto(Reader& in, Clock& op) { ReadFields(in, Required("now", op.now, ReadMillis)); }
void ReadInto(Reader& in, Tick& op) { ReadFields(in, Required("now", op.now, ReadMillis)); }
void ReadInto(Reader& in, Close& /*op*/) { ReadFields(in); }

template <typename Op>
Operation ReadOperationAs(Reader& in) {
  Operation operation(std::in_place_type<Op>);
  ReadInto(in, *std::get_if<Op>(&operation));
  return operation;
}

}  // namespace

Operation Read(Reader& in, std::string_view name, const Config& current) {
  if (name == "source") return ReadOperationAs<Source>(in);
  if (name == "clock") return ReadOperationAs<Clock>(in);
  if (name == "tick") return ReadOperationAs<Tick>(in);
  if (name == "enqueue") return ReadOperationAs<Enqueue>(in);
  if (name == "response") return ReadOperationAs<Respond>(in);
  if (name == "origin") return ReadOperationAs<Origin>(in);
  if (name == "assume") return ReadOperationAs<Assume>(in);
  if (name == "forget") return ReadOperationAs<Forget>(in);
  if (name == "admit") return ReadOperationAs<Admit>(in);
  if (name == "reserve") return ReadOperationAs<Reserve>(in);
  if (name == "unreserve") return ReadOperationAs<Unreserve>(in);
  if (name == "metrics") return ReadOperationAs<Metrics>(in);
  if (name == "score") return ReadOperationAs<Score>(in);
  if (name == "expect") return ReadOperationAs<Expect>(in);
  if (name == "observed") return ReadOperationAs<Observed>(in);
  if (name == "reconciled") return ReadOperationAs<Reconciled>(in);
  if (name == "query") return ReadOperationAs<Query>(in);
  if (name == "snapshot") return ReadOperationAs<Snapshot>(in);
  if (name == "restore") return ReadOperationAs<Restore>(in);
  if (name == "record") return ReadOperationAs<Record>(in);
  if (name == "close") return ReadOperationAs<Close>(in);
  if (name == "reconfigure") return ReadReconfigure(in);
  if (name == "configure") {
    Configure op{current};
    ReadInto(in, op);
    return op;
  }
  in.Fail(Concat("unknown operation ", Quote(name)), "op", ErrorCode::kUnknownOperation);
  return {};
}

}  // namespace muster::op
