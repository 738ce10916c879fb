#include "cluster/requests.h"

#include <utility>

#include "base/names.h"
#include "cluster/dry_run.h"
#include "support/log.h"

namespace muster::shim {
namespace {

// Below the module's own time-out, so that it never sends a second write past a live first one.
Millis TimeoutWithin(Millis module_timeout) { return module_timeout - module_timeout / 6; }

// Consumes `prefix` and the path segment after it, if that passes `is_valid`.
bool TakeName(std::string_view& path, std::string_view prefix, bool (*is_valid)(std::string_view)) {
  if (!path.starts_with(prefix)) return false;
  const std::string_view name =
      path.substr(prefix.size(), path.find('/', prefix.size()) - prefix.size());
  if (!is_valid(name)) return false;
  path.remove_prefix(prefix.size() + name.size());
  return true;
}

}  // namespace

bool IsAllowed(const protocol::Request& request, bool node_writes) {
  std::string_view rest = request.path;
  const auto is = [&](std::string_view method, std::string_view subresource,
                      std::string_view content_type) {
    return request.method == method && rest == subresource &&
           request.content_type == content_type && request.body.empty() == content_type.empty();
  };
  if (TakeName(rest, "/api/v1/nodes/", IsDnsSubdomain))
    return node_writes && is("PATCH", "/status", kStrategicMergePatch);
  if (TakeName(rest, Concat("/apis/", kDeviceClaimVersion, "/namespaces/"), IsDnsLabel)) {
    return TakeName(rest, "/resourceclaims/", IsDnsSubdomain) &&
           is("PATCH", "/status", kStrategicMergePatch);
  }
  if (!TakeName(rest, "/api/v1/namespaces/", IsDnsLabel)) return false;
  if (is("POST", "/events", "application/json")) return true;
  return TakeName(rest, "/pods/", IsDnsSubdomain) &&
         (is("PATCH", "/status", kStrategicMergePatch) ||
          is("POST", "/binding", "application/json") || is("GET", "", ""));
}

Requests::Requests(Host& host, HttpClient& api, bool node_writes)
    : host_(host), api_(api), node_writes_(node_writes) {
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
  if (!IsAllowed(request, node_writes_)) {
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
                 [this, number, what, frees = FreesDevices(request)](const HttpResponse& response) {
                   in_flight_.erase(number);
                   LogAnswer(what, frees, response);
                   Respond(number, response);
                 });
}

void Requests::LogAnswer(std::string_view what, bool frees_devices, const HttpResponse& response) {
  // A pod that is gone or already bound is part of a normal day.
  bool usual = response.ok() || response.status == 404 || response.status == 409;
  std::string_view consequence;
  if (frees_devices && response.status == 403) {
    usual = std::exchange(told_of_kept_devices_, true);
    consequence = "; so members that are let go keep their devices";
  }
  Log(usual ? Level::kDebug : Level::kWarn, what, ": ",
      response.ok() ? Concat(response.status) : response.Problem(), consequence);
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
