#include "sim/model/host.h"

#include <algorithm>

#include "objects/pod_json.h"
#include "sim/cluster/object_json.h"

namespace muster::sim {
namespace {

using json::Reader;
using json::Writer;

PodRef RefOf(const Pod& pod) { return {pod.meta.name, pod.meta.uid}; }

std::optional<GroupView> ReadGroupView(Reader& in) {
  GroupView group;
  in.Object([&](std::string_view key) {
    if (key == "key") group.key = ReadGroupKey(in);
    else if (key == "message") group.message = in.String();
    else if (key == "complete") group.complete = in.Bool();
    else if (key == "deadline" || key == "backoffUntil") group.trying = true;
    else if (key == "reason") group.trying = in.String() == "WaitingForGang" || group.trying;
  });
  return group.message.empty() ? std::nullopt : std::optional(std::move(group));
}

}  // namespace

Host::Host(Agenda& agenda, ApiServer& server, Network& network, Checks& checks,
           std::vector<ApiResource> sources, Tracer tracer)
    : agenda_(agenda),
      network_(network),
      checks_(checks),
      sources_(std::move(sources)),
      tracer_(std::move(tracer)),
      watches_(agenda, server, checks, [this](std::string_view messages) { Send(messages); }) {
  settings_.front().json = json::ObjectText([&](Writer& out) {
    out.Field("reconcile", "report");
    out.Key("sources").Array([&] {
      for (const ApiResource resource : sources_) out.Value(resource);
    });
  });
  Start();
}

void Host::Start() {
  instance_ = std::make_unique<Instance>();
  ++instances_;
  clock_ = 0;
  wake_ = kNever;
  for (const Settings& settings : std::exchange(settings_, {})) Configure(settings);
  for (const ApiResource resource : sources_) watches_.Start(resource);
}

void Host::Configure(const Settings& settings) {
  settings_.push_back(settings);
  Send(Concat(R"({"op":"configure","config":)", settings.json, "}"));
}

void Host::Restart() {
  checks_.OnRestart();
  calls_.clear();
  Start();
  // By copy, because a reservation may end at once.
  for (const auto& [id, reservation] : std::map(reservations_)) SendReserve(id, reservation);
}

std::optional<std::string> Host::Admit(const Pod& pod) {
  const std::string answer = Ask("admit", R"("pod":)" + ToJson(pod));
  Reader in(answer);
  bool ok = false;
  std::string message;
  in.Object([&](std::string_view key) {
    if (key == "ok") ok = in.Bool();
    else if (key == "message") message = in.String();
  });
  return ok ? std::nullopt : std::optional(message);
}

std::vector<std::int32_t> Host::Score(const Pod& pod, std::span<const Symbol> nodes) {
  std::string members = Concat(R"("pod":)", ToJson(pod), R"(,"nodes":)");
  Writer out(members);
  out.Array([&] {
    for (const Symbol& node : nodes) out.Value(node);
  });
  const std::string answer = Ask("score", members);

  std::vector<std::int32_t> scores;
  Reader in(answer);
  in.Member("scores", [&] {
    in.Object([&](std::string_view node) {
      if (scores.size() < nodes.size() && nodes[scores.size()] == node)
        scores.push_back(in.Int32(0, 100));
    });
  });
  if (!in.ok() || scores.size() != nodes.size())
    checks_.Fail(Promise::kProtocol, "`score` did not give each node 0 to 100");
  scores.resize(nodes.size());
  return scores;
}

void Host::Reserve(const Pod& pod, const Symbol& node, OnEnded on_ended) {
  const Symbol id = NewId();
  checks_.OnReserved(pod.meta.uid, node);
  SendReserve(id, reservations_[id] = {RefOf(pod), node, std::move(on_ended)});
}

void Host::SendReserve(const Symbol& id, const Reservation& reservation) {
  Send(json::ObjectText([&](Writer& out) {
    out.Field("op", "reserve");
    out.Field("id", id);
    WritePodRef(out.Key("pod"), reservation.pod);
    out.Field("node", reservation.node);
  }));
}

Status Host::EnqueuePatch(const Pod& pod, std::string_view members) {
  const Symbol id = NewId();
  calls_.insert(id);
  Send(json::ObjectText([&](Writer& out) {
    out.Field("op", "enqueue");
    out.Field("id", id);
    out.Key("call").Object([&] {
      out.Field("type", "pod_status_patch");
      WritePodRef(out.Key("pod"), RefOf(pod));
      out.Raw(members);
    });
  }));
  if (auto error = std::exchange(refused_call_, {})) return std::unexpected(std::move(*error));
  return {};
}

std::vector<GroupView> Host::Groups() {
  constexpr std::int32_t kPageSize = 10'000;
  std::vector<GroupView> groups;
  for (std::int32_t offset = 0, total = 1; offset < total; offset += kPageSize) {
    const std::string page =
        Ask("query", Concat(R"("what":"groups","offset":)", offset, R"(,"limit":)", kPageSize));
    Reader in(page);
    const auto read_item = [&] {
      if (auto group = ReadGroupView(in)) groups.push_back(std::move(*group));
    };
    in.Object([&](std::string_view key) {
      if (key == "total") total = in.Int32(0);
      else if (key == "items") in.Array(read_item);
    });
  }
  return groups;
}

std::map<std::string, std::int64_t> Host::Holdings() {
  static constexpr auto kStatistics =
      Names("pods", "groups", "loadEntries", "pendingCalls", "inFlightCalls", "reservations",
            "reconcileKeys", "expectations");
  std::map<std::string, std::int64_t> holdings;
  const std::string stats = Ask("query", R"("what":"stats")");
  Reader in(stats);
  in.Object([&](std::string_view key) {
    if (std::ranges::count(kStatistics, key) != 0)
      holdings[std::string(key)] = in.Integer(0, kNever);
  });
  holdings["timers"] = wake_ == kNever ? 0 : 1;
  return holdings;
}

void Host::Audit() {
  auto holdings = Holdings();
  if (holdings["reservations"] != std::ssize(reservations_)) {
    checks_.Fail(Promise::kOneResult,
                 Concat("reservations without a result: ", reservations_.size(),
                        "; in the module: ", holdings["reservations"]));
  }
  const std::int64_t calls = holdings["pendingCalls"] + holdings["inFlightCalls"];
  if (calls < std::ssize(calls_)) {
    checks_.Fail(Promise::kOneResult,
                 Concat("calls without a result: ", calls_.size(), "; in the module: ", calls));
  }
}

bool Host::Busy() {
  if (watches_.Lagging()) return true;
  auto holdings = Holdings();
  return holdings["pendingCalls"] + holdings["inFlightCalls"] > 0;
}

Symbol Host::NewId() { return Symbol(Concat(++last_id_)); }

std::string Host::Ask(std::string_view op, std::string_view members) {
  question_ = NewId();
  Send(Concat(R"({"op":")", op, R"(","id":")", question_, "\",", members, "}"));
  if (!std::exchange(question_, {}).empty())
    checks_.Fail(Promise::kOneResult, Concat("`", op, "` got no reply"));
  return std::exchange(answer_, {});
}

// No handler calls the module, so its output stays valid throughout.
void Host::Send(std::string_view messages) {
  std::string with_clock;
  if (std::exchange(clock_, agenda_.now()) != agenda_.now()) {
    ticks_at_this_time_ = 0;
    messages = with_clock = Concat(R"({"op":"clock","now":)", clock_, "}\n", messages);
  }
  if (tracer_) tracer_(true, messages);
  std::string_view output = instance_->Call(messages);
  if (tracer_) tracer_(false, output);
  while (!output.empty()) {
    const std::string_view line = output.substr(0, output.find('\n'));
    output.remove_prefix(std::min(line.size() + 1, output.size()));
    Handle(ReadOutputLine(line));
  }
}

void Host::Handle(const OutputLine& line) {
  const bool is_error = line.out == "error";
  if (line.out == "request") {
    OnRequest(line);
  } else if (line.out == "wake") {
    OnWake(line.at);
  } else if (line.out == "cursor") {
    watches_.Follow(line);
  } else if (is_error && calls_.erase(line.id) != 0) {
    refused_call_ = {.cause = line.message};
  } else if (is_error && line.code == "limit_exceeded") {
    if (limit_reached_.empty()) limit_reached_ = line.message;
    if (!line.id.empty()) OnResult(line);
  } else if (is_error || line.out.empty()) {
    checks_.Fail(Promise::kProtocol, is_error ? line.message : "an output line cannot be read");
  } else if (!line.id.empty()) {
    OnResult(line);
  }
}

void Host::OnRequest(const OutputLine& line) {
  const auto request = ParseRequest(line.request, line.method, line.path, line.body);
  if (!request)
    return checks_.Fail(Promise::kProtocol, Concat("it asked to ", line.method, " ", line.path));
  checks_.OnRequest(*request, settings().request_timeout);
  network_.Send(*request, [this, sent = *request, sender = instances_](std::string_view response) {
    if (sender != instances_) return;
    checks_.OnResponse(sent);
    Send(response);
  });
}

void Host::OnResult(const OutputLine& line) {
  if (line.id == question_) {
    question_ = {};
    answer_ = line.value;
  } else if (const auto ended = reservations_.extract(line.id)) {
    checks_.OnReservationEnded(ended.mapped().pod.uid, line.result == "success");
    agenda_.After(0, [on_ended = std::move(ended.mapped().on_ended), line] { on_ended(line); });
  } else if (calls_.erase(line.id) == 0) {
    checks_.Fail(Promise::kOneResult, Concat("the id ", line.id, " got a result it did not await"));
  }
}

void Host::OnWake(Millis at) {
  constexpr std::int32_t kMostTicksAtOneTime = 100'000;
  wake_ = at;
  if (at == kNever) return;
  agenda_.At(at, [this, at] {
    if (wake_ != at) return;
    wake_ = kNever;
    if (++ticks_at_this_time_ > kMostTicksAtOneTime)
      return checks_.Fail(Promise::kProtocol, "the module asks for ticks without end");
    Send(Concat(R"({"op":"tick","now":)", agenda_.now(), "}"));
  });
}

}  // namespace muster::sim
