#include "cluster/requests.h"

#include <utility>

#include "cluster/dry_run.h"
#include "support/log.h"

namespace muster::shim {
namespace {

// Below the module's own time-out, so that it never sends a second write past a live first one.
Millis TimeoutWithin(Millis module_timeout) { return module_timeout - module_timeout / 6; }

// What is lost if the server forbids a request that Muster can do without. Empty for any other.
std::string_view CostOfRefusal(const protocol::Request& request) {
  if (FreesDevices(request)) return "; so members that are let go keep their devices";
  if (PostsEvent(request)) return "; so jobs get no Events";
  return {};
}

}  // namespace

Requests::Requests(Host& host, HttpClient& api, Permissions permissions)
    : host_(host), api_(api), permissions_(permissions) {
  host_.Subscribe<protocol::Request>([this](const auto& request) { Perform(request); });
  host_.OnConfigured([this] { FollowSettings(); });
  host_.OnLost([this] { Abandon(); });
}

void Requests::FollowSettings() {
  host_.Query<protocol::Settings>("settings", [this](const Answer<protocol::Settings>& settings) {
    settings_ = settings.value_or(settings_);
  });
}

void Requests::Abandon() {
  for (const auto& [number, transfer] : std::exchange(in_flight_, {})) {
    api_.Cancel(transfer);
    Respond(number, {.error = "Muster stopped before the answer came", .maybe_received = true});
  }
}

void Requests::Perform(const Received<protocol::Request>& request) {
  const std::int64_t number = request.number;
  const std::string what = Concat(request.method, " ", Shorten(request.path, 600));
  if (!IsAllowed(request, permissions_)) {
    Log(Level::kError, "refused the module's request to ", what);
    return Respond(number,
                   {.status = 403, .body = "the host does not perform this kind of request"});
  }
  if (show_write_ && request.method != "GET") {
    show_write_(request);
    return Respond(number, DryRunAnswer(request));
  }
  in_flight_[number] =
      api_.Start({request.method, request.path, request.content_type, request.body.text,
                  TimeoutWithin(settings_.request_timeout)},
                 [this, number, what, cost = CostOfRefusal(request)](const HttpResponse& response) {
                   in_flight_.erase(number);
                   LogAnswer(what, cost, response);
                   Respond(number, response);
                 });
}

void Requests::LogAnswer(std::string_view what, std::string_view cost_of_refusal,
                         const HttpResponse& response) {
  // A pod that is gone or already bound is part of a normal day. Of a deletion that fails, the
  // module tells what is worth telling.
  bool usual = response.ok() || response.status == 404 || response.status == 409 ||
               what.starts_with("DELETE");
  const std::string_view cost = response.status == 403 ? cost_of_refusal : "";
  if (!cost.empty()) usual = !told_costs_.insert(cost).second;
  Log(usual ? Level::kDebug : Level::kWarn, what, ": ",
      response.ok() ? Concat(response.status) : response.Problem(), cost);
}

void Requests::Respond(std::int64_t number, const HttpResponse& response) {
  constexpr std::size_t kLargestObject = std::size_t{8} << 20;
  host_.Send(Operation("response", [&](json::Writer& out) {
    out.Field("request", number);
    if (response.status == 0) {
      out.Field("error", response.maybe_received ? NoAnswer::kUnknown : NoAnswer::kNotSent);
      out.Field("body", response.error);
    } else {
      out.Field("status", response.status);
      out.Field("body", std::string_view(response.body).substr(0, kLargestObject));
      out.FieldIfSet("retryAfterMs", response.retry_after);
    }
  }));
}

}  // namespace muster::shim
