// The module's requests, and how the API server answers them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sim/cluster/api_server.h"

namespace muster::sim {

enum class Verb : std::uint8_t { kBinding, kPatch, kRead, kDryRun, kDeletion, kEvent };
constexpr auto EnumNames(Verb) {
  return Names("binding", "patch", "read", "dryRun", "deletion", "event");
}

struct PodRequest {
  std::int64_t number = 0;
  Verb verb = Verb::kRead;
  ObjectName pod;  // Or what an Event is about.
  Symbol uid;      // The one that a write is meant for.
  Symbol node;     // A binding's target.
  std::string body;
};

// Nothing if the model does not serve such a request.
std::optional<PodRequest> ParseRequest(std::int64_t number, std::string_view method,
                                       std::string_view path, std::string_view body);

struct Reply {
  std::int32_t status = 0;
  std::string body;
};

Reply StatusReply(std::int32_t status, std::string_view message);

// Carries the request out, or refuses it as kube-apiserver 1.34 does.
Reply Serve(ApiServer& server, const PodRequest& request);

}  // namespace muster::sim
