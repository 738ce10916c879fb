// The requests that the module asks its host to make, and what it reads in the answers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "json/reduction.h"
#include "objects/device_claim.h"
#include "objects/pod.h"
#include "protocol/calls.h"

namespace muster {

struct Request {
  std::string_view method;
  std::string path;
  std::string_view content_type;
  std::string body;
};

Request PodStatusRequest(const PodRef& pod, std::string patch);
Request BindingRequest(const PodRef& pod, const Symbol& node);
Request PodReadRequest(const PodRef& pod);
// It fails with 409 if the name has another UID by now.
Request DeletionRequest(const PodRef& pod, bool is_dry_run);
Request EventRequest(const Symbol& ns, std::string event);
Request NodeStatusRequest(const Symbol& node, std::string patch);
// It fails with 409 unless the claim is still the same, and unchanged.
Request DeallocationRequest(const DeviceClaim& claim);

struct Response {
  std::int32_t status = 0;
  std::optional<NoAnswer> no_answer;
  std::optional<Millis> retry_after;
  // The server's, or else the host's account of what went wrong.
  std::string_view body;

  [[nodiscard]] constexpr bool ok() const { return status >= 200 && status < 300; }
  // Whether a write may have been stored although it did not succeed.
  [[nodiscard]] constexpr bool inconclusive() const {
    return no_answer == NoAnswer::kUnknown || status >= 500;
  }
  // One line for a person: the message of a Status, or the start of any other body.
  [[nodiscard]] std::string Explanation() const;
  // The resourceVersion of the object in the body, or 0.
  [[nodiscard]] std::uint64_t Version() const;
  // The pod in the body of a success.
  [[nodiscard]] std::optional<Pod> ToPod(json::Reduction* reduction = nullptr) const;
  // For a recording: a body that gives the same three results, and holds nothing else.
  [[nodiscard]] std::string ReducedBody() const;
};

}  // namespace muster
