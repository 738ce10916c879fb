#include "calls/http.h"

#include <utility>

#include "base/text.h"
#include "json/reader.h"
#include "json/writer.h"
#include "kube/fields.h"
#include "objects/pod_json.h"
#include "protocol/api_answer.h"

namespace muster {
namespace {

std::string PodPath(const PodRef& pod, std::string_view subresource) {
  return Concat("/api/v1/namespaces/", pod.name.ns, "/pods/", pod.name.name, subresource);
}

}  // namespace

Request PodStatusRequest(const PodRef& pod, std::string patch) {
  return {"PATCH", PodPath(pod, "/status"), kStrategicMergePatch, std::move(patch)};
}

Request BindingRequest(const PodRef& pod, const Symbol& node) {
  std::string body = json::ObjectText([&](json::Writer& out) {
    out.Field("apiVersion", "v1");
    out.Field("kind", "Binding");
    out.Key("metadata").Object([&] {
      out.Field("name", pod.name.name);
      out.Field("namespace", pod.name.ns);
      out.Field("uid", pod.uid);
    });
    out.Key("target").Object([&] {
      out.Field("kind", "Node");
      out.Field("name", node);
    });
  });
  return {"POST", PodPath(pod, "/binding"), "application/json", std::move(body)};
}

Request PodReadRequest(const PodRef& pod) { return {"GET", PodPath(pod, "")}; }

// The server ignores the query of a deletion that has a body, so a dry run must say so in that.
Request DeletionRequest(const PodRef& pod, bool is_dry_run) {
  std::string body = json::ObjectText([&](json::Writer& out) {
    out.Field("apiVersion", "v1");
    out.Field("kind", "DeleteOptions");
    out.Key("preconditions").Object([&] { out.Field("uid", pod.uid); });
    if (is_dry_run) out.Key("dryRun").Raw(R"(["All"])");
  });
  return {"DELETE", PodPath(pod, ""), "application/json", std::move(body)};
}

Request EventRequest(const Symbol& ns, std::string event) {
  return {"POST", Concat("/api/v1/namespaces/", ns, "/events"), "application/json",
          std::move(event)};
}

Request NodeStatusRequest(const Symbol& node, std::string patch) {
  return {"PATCH", Concat("/api/v1/nodes/", node, "/status"), kStrategicMergePatch,
          std::move(patch)};
}

Request DeallocationRequest(const DeviceClaim& claim) {
  std::string patch = json::ObjectText([&](json::Writer& out) {
    out.Key("metadata").Object([&] {
      out.Field("resourceVersion", claim.version);
      out.Field("uid", claim.uid);
    });
    out.Key("status").Raw(R"({"allocation":null,"devices":null,"reservedFor":null})");
  });
  return {"PATCH",
          Concat("/apis/", kDeviceClaimVersion, "/namespaces/", claim.name.ns, "/resourceclaims/",
                 claim.name.name, "/status"),
          kStrategicMergePatch, std::move(patch)};
}

std::string Response::Explanation() const {
  if (!no_answer || !MessageIn(body).empty()) return ExplainAnswer(status, body);
  return no_answer == NoAnswer::kNotSent ? "the request could not be sent" : "no answer came";
}

std::uint64_t Response::Version() const {
  json::Reader in(body);
  std::uint64_t version = 0;
  in.Member("metadata", [&] {
    in.Member("resourceVersion", [&] {
      version = ParseVersion(in.StringOrNumber());
      in.Stop();
    });
  });
  return version;
}

std::optional<Pod> Response::ToPod(json::Reduction* reduction) const {
  if (!ok()) return std::nullopt;
  json::Reader in(body, reduction);
  std::string_view resource_version;
  Pod pod = ReadPod(in, resource_version);
  in.ExpectEnd();
  return in.ok() ? std::optional(std::move(pod)) : std::nullopt;
}

std::string Response::ReducedBody() const {
  if (json::Reduction reduction; ToPod(&reduction)) return reduction.Apply(body);
  if (ok()) return Concat(R"({"metadata":{"resourceVersion":")", Version(), R"("}})");
  const std::string message = Shorten(MessageIn(body), 2 * kLongestExplanation);
  return message.empty()
             ? ""
             : json::ObjectText([&](json::Writer& out) { out.Field("message", message); });
}

}  // namespace muster
