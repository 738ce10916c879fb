#include "sim/model/host.h"

#include <algorithm>
#include <ranges>

#include "protocol/pager.h"
#include "sim/cluster/object_json.h"

namespace muster::sim {
namespace {

using json::Writer;

PodRef RefOf(const Pod& pod) { return {pod.meta.name, pod.meta.uid}; }

void WritePodAndNodes(Writer& out, const Pod& pod, std::span<const Symbol> nodes) {
  out.Key("pod").Raw(ToJson(pod));
  out.Key("nodes").Array([&] {
    for (const Symbol& node : nodes) out.Value(node);
  });
}

}  // namespace

Host::Host(Agenda& agenda, ApiServer& server, Network& network, Checks& checks, Referee& referee,
           Story& story, std::vector<ApiResource> sources, Tracer tracer)
    : agenda_(agenda),
      network_(network),
      checks_(checks),
      referee_(referee),
      story_(story),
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
  planning_ = settings.planning.value_or(planning_);
  checks_.AllowDirectBindings(settings.binds_directly);
  referee_.Configure(settings.queue);
  Send(Concat(R"({"op":"configure","config":)", settings.json, "}"));
}

void Host::Restart() {
  checks_.OnRestart(planning_);
  referee_.OnRestart();
  calls_.clear();
  Start();
  // By copy, because a reservation may end at once.
  for (const auto& [id, reservation] : std::map(reservations_)) SendReserve(id, reservation);
}

template <typename Value>
Result<Value> Host::Ask(std::string_view op, auto&& write_fields) {
  question_ = NewId();
  Send(json::ObjectText([&](Writer& out) {
    out.Field("op", op);
    out.Field("id", question_);
    write_fields(out);
  }));
  if (!std::exchange(question_, {}).empty())
    checks_.Fail(Promise::kOneResult, Concat("`", op, "` got no reply"));
  return protocol::Parse<Value>(std::exchange(answer_, {}));
}

protocol::Admission Host::Admit(const Pod& pod, std::span<const Symbol> nodes) {
  const auto admission =
      Ask<protocol::Admission>("admit", [&](Writer& out) { WritePodAndNodes(out, pod, nodes); });
  return admission.value_or(protocol::Admission{});
}

std::vector<std::int32_t> Host::Score(const Pod& pod, std::span<const Symbol> nodes) {
  const auto reply = Ask<protocol::Scores>("score", [&](Writer& out) {
    WritePodAndNodes(out, pod, nodes);
    out.Field("rank", true);
  });
  const auto is_for = [](const auto& entry, const Symbol& node) {
    return entry.first == node && entry.second >= 0 && entry.second <= 100;
  };
  std::vector<std::int32_t> scores(nodes.size());
  if (reply && std::ranges::equal(reply->scores, nodes, is_for)) {
    std::ranges::copy(reply->scores | std::views::values, scores.begin());
  } else {
    checks_.Fail(Promise::kProtocol, "`score` did not give each node 0 to 100");
  }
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
    protocol::Write(out.Key("pod"), reservation.pod);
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
      protocol::Write(out.Key("pod"), RefOf(pod));
      out.Raw(members);
    });
  }));
  if (auto error = std::exchange(refused_call_, {})) return std::unexpected(std::move(*error));
  return {};
}

template <typename Item>
std::vector<Item> Host::AskForAll() {
  std::vector<Item> items;
  const Status read = protocol::ForEachItem<Item>(
      [&](auto&& fields) { return Ask<protocol::Page<Item>>("query", fields); },
      [&](Item item) {
        items.push_back(std::move(item));
        return true;
      });
  if (!read) {
    checks_.Fail(Promise::kProtocol,
                 Concat("the ", Item::kList, " cannot be read: ", read.error().Message()));
  }
  return items;
}

std::vector<protocol::GroupView> Host::Groups() { return AskForAll<protocol::GroupView>(); }
std::vector<protocol::WaitingJob> Host::Queue() { return AskForAll<protocol::WaitingJob>(); }

protocol::Stats Host::Stats() {
  const auto stats = Ask<protocol::Stats>("query", [](Writer& out) { out.Field("what", "stats"); });
  if (!stats)
    checks_.Fail(Promise::kProtocol, "the stats cannot be read: " + stats.error().Message());
  return stats.value_or(protocol::Stats{});
}

std::map<std::string, std::int64_t> Host::Holdings() {
  const protocol::Stats stats = Stats();
  return {{"pods", stats.pods},
          {"groups", stats.groups},
          {"loadEntries", stats.load_entries},
          {"pendingCalls", stats.pending_calls},
          {"inFlightCalls", stats.in_flight_calls},
          {"reservations", stats.reservations},
          {"reconcileKeys", stats.reconcile_keys},
          {"expectations", stats.expectations},
          {"timers", wake_ == kNever ? 0 : 1}};
}

void Host::Audit() {
  const protocol::Stats stats = Stats();
  if (stats.reservations != std::ssize(reservations_)) {
    checks_.Fail(Promise::kOneResult,
                 Concat("reservations without a result: ", reservations_.size(),
                        "; in the module: ", stats.reservations));
  }
  if (stats.OpenCalls() < std::ssize(calls_)) {
    checks_.Fail(Promise::kOneResult, Concat("calls without a result: ", calls_.size(),
                                             "; in the module: ", stats.OpenCalls()));
  }
}

bool Host::Busy() { return watches_.Lagging() || Stats().OpenCalls() > 0; }

Symbol Host::NewId() { return Symbol(Concat(++last_id_)); }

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
    auto line = protocol::ParseLine(protocol::TakeLine(output));
    if (line) std::visit([&](auto& kind) { Handle(kind); }, *line);
    else checks_.Fail(Promise::kProtocol, "an output line cannot be read");
  }
}

void Host::Handle(const protocol::Error& error) {
  if (calls_.erase(error.id) != 0) {
    refused_call_ = {.cause = error.message};
    return;
  }
  if (error.code != NameOf(ErrorCode::kLimit))
    return checks_.Fail(Promise::kProtocol, error.message);
  if (limit_reached_.empty()) limit_reached_ = error.message;
  if (error.id.empty()) return;
  if (error.id == question_) question_ = {};
  else
    Handle(protocol::Finished{
        .id = error.id, .result = Outcome::kFailed, .code = error.code, .message = error.message});
}

void Host::Handle(const protocol::Request& line) {
  const auto request = ParseRequest(line.number, line.method, line.path, line.body.text);
  if (!request)
    return checks_.Fail(Promise::kProtocol, Concat("it asked to ", line.method, " ", line.path));
  checks_.OnRequest(*request, settings().request_timeout);
  network_.Send(*request, [this, sent = *request, sender = instances_](std::string_view response) {
    if (sender != instances_) return;
    checks_.OnResponse(sent);
    Send(response);
  });
}

// The scheduler tells of a start. After an eviction, what befalls the job's new pods is news again.
void Host::Handle(const protocol::JobNews& news) {
  using enum protocol::JobNews::Event;
  referee_.OnNews(news);
  if (news.event == kEvicted) story_.Tell(Concat(news.key.DisplayName(), ": ", news.message));
  else if (news.event != kStarted) story_.TellOfJob(news.key.DisplayName(), news.message);
}

void Host::Handle(protocol::Reply<>& reply) {
  if (reply.id != std::exchange(question_, {}))
    checks_.Fail(Promise::kOneResult, Concat("the id ", reply.id, " got a reply it did not await"));
  answer_ = std::move(reply.value.text);
}

void Host::Handle(const protocol::Finished& result) {
  if (const auto ended = reservations_.extract(result.id)) {
    checks_.OnReservationEnded(ended.mapped().pod.uid, result.result == Outcome::kSuccess);
    agenda_.After(0, [on_ended = std::move(ended.mapped().on_ended), result] { on_ended(result); });
  } else if (calls_.erase(result.id) == 0) {
    checks_.Fail(Promise::kOneResult,
                 Concat("the id ", result.id, " got a result it did not await"));
  }
}

void Host::Handle(const protocol::Wake& wake) {
  constexpr std::int32_t kMostTicksAtOneTime = 100'000;
  const Millis at = wake_ = wake.at.value_or(kNever);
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
