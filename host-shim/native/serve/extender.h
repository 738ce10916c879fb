#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "net/http_server.h"
#include "runtime/host.h"
#include "serve/extender_protocol.h"

namespace muster::shim {

// Serves /extender/filter and /extender/choose as the module's `admit`, /extender/prioritize as
// `score` and /extender/bind as `reserve`. A filter call stays open while the module wants to be
// asked again, and a bind call for as long as it holds the pod.
class Extender {
 public:
  using Call = std::shared_ptr<Exchange>;

  // Without `nodeCacheCapable`, a request holds every feasible node whole.
  static constexpr std::size_t kLargestRequest = std::size_t{48} << 20;

  Extender(EventLoop& loop, Host& host);

  void Serve(const Call& call);
  // Refuses new bind calls, and gives up the held ones that it still can.
  void Drain();
  // Whether every call has had its answer.
  [[nodiscard]] bool Idle() const { return filters_.empty() && binds_.empty(); }

 private:
  struct HeldBind {
    Call call;
    BindRequest request;
    Millis since;
  };

  struct FilterCall {
    FilterCall(Call exchange, NodesRequest asked, EventLoop& loop)
        : call(std::move(exchange)), request(std::move(asked)), since(loop.Now()), retry(loop) {}

    Call call;
    NodesRequest request;
    Millis since;
    Timer retry;
    bool awaits_plan = false;  // So the next tick may change its answer.
  };

  void Reject(const Call& call, std::int32_t status, std::string_view cause);
  void Filter(const Call& call, NodesRequest&& request);
  void Admit(std::int64_t number);
  void AdmitAfter(Millis pause, std::int64_t number);
  void Prioritize(const Call& call, const NodesRequest& request);
  void Bind(const Call& call, BindRequest request);
  void Reserve(std::int64_t number);
  void OnHangUp(std::int64_t number);
  void Unreserve(const BindRequest& request, bool hung_up);
  // Logs a warning of one kind at most every few seconds.
  void Warn(Millis& quiet_until, std::string_view message) const;

  EventLoop& loop_;
  Host& host_;
  std::map<std::int64_t, FilterCall> filters_;
  std::map<std::int64_t, HeldBind> binds_;
  std::int64_t last_call_ = 0;
  Millis next_hang_up_warning_ = 0;
  Millis next_rejection_warning_ = 0;
  bool has_seen_whole_nodes_ = false;
  bool draining_ = false;
};

}  // namespace muster::shim
