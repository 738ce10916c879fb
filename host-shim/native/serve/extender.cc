#include "serve/extender.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "base/enum_names.h"
#include "support/log.h"

namespace muster::shim {
namespace {

constexpr std::string_view kJson = "application/json";
constexpr std::string_view kStopping = "muster.sched: Muster is stopping";
constexpr auto kRoutes =
    Names("/extender/filter", "/extender/choose", "/extender/prioritize", "/extender/bind");

struct Rejection {
  std::int32_t status;
  std::string_view cause;
};

// A web page can reach loopback too. Its requests carry an Origin, or a Host of its own after DNS
// rebinding, and without a preflight it cannot claim to send JSON.
std::optional<Rejection> Screen(const Exchange& call) {
  const std::string_view path = call.path();
  const std::string_view type = call.Header("Content-Type");
  if (!IsLoopbackHost(call.Header("Host"))) return Rejection{403, kForeignHost};
  if (call.HasHeader("Origin")) return Rejection{403, "requests with an Origin header are refused"};
  if (std::ranges::count(kRoutes, path) == 0) {
    return Rejection{404,
                     "the routes are /extender/filter, /extender/choose, /extender/prioritize and "
                     "/extender/bind"};
  }
  if (call.method() != "POST") return Rejection{405, "the method must be POST"};
  if (type.substr(0, type.find_first_of("; ")) != kJson)
    return Rejection{415, "the Content-Type must be application/json"};
  return std::nullopt;
}

bool IsCallersFault(const protocol::Error& error) {
  return error.code == NameOf(ErrorCode::kInvalidField) || error.code == NameOf(ErrorCode::kSyntax);
}

// Empty if the pod is bound.
std::string_view WhyNotBound(const protocol::Finished& reservation) {
  if (reservation.result == Outcome::kSuccess) return {};
  if (reservation.message.empty()) return "muster.sched: a newer call replaced this one";
  return reservation.message;
}

void WritePodAndNodes(json::Writer& out, const NodesRequest& request) {
  out.Key("pod").Raw(request.pod);
  out.Key("nodes").Array([&] {
    for (const std::string& node : request.node_names) out.Value(node);
  });
}

void WritePod(json::Writer& out, const BindRequest& request) {
  out.Key("pod").Object([&] {
    out.Field("namespace", request.ns);
    out.Field("name", request.name);
    out.Field("uid", request.uid);
  });
}

}  // namespace

Extender::Extender(EventLoop& loop, Host& host) : loop_(loop), host_(host) {
  host_.OnRestarted([this] {
    for (const auto& [number, bind] : std::map(binds_)) Reserve(number);
  });
  host_.OnTicked([this] {
    for (auto& [number, filter] : filters_) {
      if (std::exchange(filter.awaits_plan, false)) AdmitAfter(0, number);
    }
  });
}

void Extender::Drain() {
  draining_ = true;
  for (const auto& [number, bind] : std::map(binds_)) Unreserve(bind.request, /*hung_up=*/false);
  if (host_.running()) return;
  for (const auto& [number, bind] : std::exchange(binds_, {}))
    bind.call->Respond(200, kJson, ErrorResult(kStopping));
}

void Extender::Serve(const Call& call) {
  if (const auto rejection = Screen(*call))
    return Reject(call, rejection->status, rejection->cause);
  if (call->path() == "/extender/bind") {
    auto request = ParseBindRequest(call->body());
    if (!request) return Reject(call, 400, request.error().Message());
    return Bind(call, std::move(*request));
  }
  auto request = ParseNodesRequest(call->body());
  if (!request) return Reject(call, 400, request.error().Message());
  if (call->path() == "/extender/prioritize") return Prioritize(call, *request);
  Filter(call, std::move(*request));
}

// The scheduler drops the body of any answer but a 200, so only our log can give the cause.
void Extender::Reject(const Call& call, std::int32_t status, std::string_view cause) {
  Warn(next_rejection_warning_,
       Concat("answered ", status, " to ", Shorten(call->path(), 100), ": ", cause));
  call->RespondText(status, cause);
}

void Extender::Filter(const Call& call, NodesRequest&& request) {
  // The scheduler goes on with the nodes of our answer, and forgets the pods that are on them.
  if (request.nodes_field == "Nodes" && !std::exchange(has_seen_whole_nodes_, true)) {
    Log(Level::kWarn, "the scheduler scores all nodes as empty, so GPUs are not packed; ",
        "set the extender's nodeCacheCapable to true");
  }
  const std::int64_t number = ++last_call_;
  filters_.try_emplace(number, call, std::move(request), loop_);
  Admit(number);
}

void Extender::AdmitAfter(Millis pause, std::int64_t number) {
  filters_.at(number).retry.After(pause, [this, number] { Admit(number); });
}

void Extender::Admit(std::int64_t number) {
  const auto fields = [&filter = filters_.at(number), this](json::Writer& out) {
    WritePodAndNodes(out, filter.request);
    out.Field("waitedMs", loop_.Now() - filter.since);
    if (filter.call->path() == "/extender/choose") out.Field("choose", true);
  };
  host_.Ask<protocol::Admission>(
      "admit", fields, [this, number](const Answer<protocol::Admission>& answer) {
        if (answer && answer->ask_again_after > 0) {
          filters_.at(number).awaits_plan = !answer->ok;
          return AdmitAfter(answer->ask_again_after, number);
        }
        const auto filter = filters_.extract(number);
        const Call& call = filter.mapped().call;
        if (answer)
          return call->Respond(200, kJson, FilterResult(filter.mapped().request, *answer));
        if (IsCallersFault(answer.error())) return Reject(call, 400, answer.error().message);
        call->Respond(200, kJson, ErrorResult(answer.error().message));
      });
}

void Extender::Prioritize(const Call& call, const NodesRequest& request) {
  const auto fields = [&](json::Writer& out) {
    WritePodAndNodes(out, request);
    out.Field("rank", true);
  };
  host_.Ask<protocol::Scores>(
      "score", fields, [this, call](const Answer<protocol::Scores>& answer) {
        if (!answer)
          return Reject(call, IsCallersFault(answer.error()) ? 400 : 503, answer.error().message);
        call->Respond(200, kJson, PriorityList(*answer));
      });
}

void Extender::Bind(const Call& call, BindRequest request) {
  if (draining_) return call->Respond(200, kJson, ErrorResult(kStopping));
  const std::int64_t number = ++last_call_;
  binds_[number] = {call, std::move(request), loop_.Now()};
  call->OnHangUp([this, number] { OnHangUp(number); });
  Reserve(number);
}

void Extender::Reserve(std::int64_t number) {
  const auto found = binds_.find(number);
  if (found == binds_.end()) return;
  const auto fields = [&](json::Writer& out) {
    WritePod(out, found->second.request);
    out.Field("node", found->second.request.node);
  };
  host_.Ask<protocol::Finished>(
      "reserve", fields, [this, number](const Answer<protocol::Finished>& answer) {
        // The next instance reserves it again. An error now could be for a pod that is bound.
        if (!answer && answer.error().code == kModuleRestarted && !draining_) return;
        const auto bind = binds_.extract(number);
        if (!bind) return;
        const Call& call = bind.mapped().call;
        if (answer) return call->Respond(200, kJson, ErrorResult(WhyNotBound(*answer)));
        if (IsCallersFault(answer.error())) return Reject(call, 400, answer.error().message);
        call->Respond(200, kJson, ErrorResult(answer.error().message));
      });
}

void Extender::OnHangUp(std::int64_t number) {
  const auto bind = binds_.extract(number);
  if (!bind) return;
  const auto& [call, request, since] = bind.mapped();
  Warn(next_hang_up_warning_,
       Concat(
           "the scheduler hung up on ", request.ns, "/", request.name, " after ",
           FormatDuration(loop_.Now() - since),
           "; unless it was stopped, set the bind extender's httpTimeout above the gang timeout"));
  Unreserve(request, /*hung_up=*/true);
}

void Extender::Unreserve(const BindRequest& request, bool hung_up) {
  host_.Send(Operation("unreserve", [&](json::Writer& out) {
    WritePod(out, request);
    out.Field("hungUp", hung_up);
  }));
}

void Extender::Warn(Millis& quiet_until, std::string_view message) const {
  if (loop_.Now() < quiet_until) return;
  quiet_until = loop_.Now() + 10 * kSecond;
  Log(Level::kWarn, message);
}

}  // namespace muster::shim
