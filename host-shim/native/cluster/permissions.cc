#include "cluster/permissions.h"

#include <nlohmann/json.hpp>

#include "base/names.h"
#include "base/text.h"
#include "protocol/calls.h"

namespace muster::shim {
namespace {

// Consumes `prefix` and the path segment after it, if that passes `is_valid`.
bool TakeName(std::string_view& path, std::string_view prefix, bool (*is_valid)(std::string_view)) {
  if (!path.starts_with(prefix)) return false;
  const std::string_view name =
      path.substr(prefix.size(), path.find('/', prefix.size()) - prefix.size());
  if (!is_valid(name)) return false;
  path.remove_prefix(prefix.size() + name.size());
  return true;
}

// Whether these DeleteOptions name the pod's UID, and leave it its grace period.
bool IsCarefulDeletion(std::string_view text) {
  // Unlike our own reader, this one lets a later null undo a field, as the server does.
  auto options = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!options.is_object() || !options["preconditions"].is_object()) return false;
  const nlohmann::json uid = options["preconditions"]["uid"];
  for (const char* key : {"apiVersion", "kind", "dryRun", "preconditions"}) options.erase(key);
  return options.empty() && uid.is_string() && !uid.get_ref<const std::string&>().empty();
}

}  // namespace

bool IsAllowed(const protocol::Request& request, Permissions permissions) {
  std::string_view rest = request.path;
  const auto is = [&](std::string_view method, std::string_view subresource,
                      std::string_view content_type) {
    return request.method == method && rest == subresource &&
           request.content_type == content_type && request.body.empty() == content_type.empty();
  };
  if (TakeName(rest, "/api/v1/nodes/", IsDnsSubdomain))
    return permissions.node_writes && is("PATCH", "/status", kStrategicMergePatch);
  if (TakeName(rest, Concat("/apis/", kDeviceClaimVersion, "/namespaces/"), IsDnsLabel)) {
    return TakeName(rest, "/resourceclaims/", IsDnsSubdomain) &&
           is("PATCH", "/status", kStrategicMergePatch);
  }
  if (!TakeName(rest, "/api/v1/namespaces/", IsDnsLabel)) return false;
  if (is("POST", "/events", "application/json")) return true;
  if (!TakeName(rest, "/pods/", IsDnsSubdomain)) return false;
  if (is("DELETE", "", "application/json"))
    return permissions.deletions && IsCarefulDeletion(request.body.text);
  return is("PATCH", "/status", kStrategicMergePatch) ||
         is("POST", "/binding", "application/json") || is("GET", "", "");
}

}  // namespace muster::shim
