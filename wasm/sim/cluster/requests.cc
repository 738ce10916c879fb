#include "sim/cluster/requests.h"

#include "kube/fields.h"
#include "objects/pod_json.h"
#include "sim/cluster/object_json.h"

namespace muster::sim {
namespace {

using json::Reader;

// The reader passes over nulls, and in a merge patch a null removes the member.
bool Removes(std::string_view compact_object, std::string_view key) {
  return compact_object.contains(Concat("\"", key, "\":null"));
}

void MergeCondition(std::string_view patch, Pod& pod) {
  Reader in(patch);
  Reader ahead = in.Fork();
  std::string_view type;
  ahead.Member("type", [&] { type = ahead.String(); });
  Condition& condition = ConditionOf(pod, type);
  in.Object([&](std::string_view key) { ReadConditionField(in, key, condition); });
  if (Removes(patch, "reason")) condition.reason = {};
  if (Removes(patch, "message")) condition.message = {};
  if (Removes(patch, "lastProbeTime")) condition.last_probe = 0;
  if (Removes(patch, "observedGeneration")) condition.observed_generation = 0;
}

void MergePatch(std::string_view patch, Pod& pod) {
  Reader in(patch);
  const auto merge_annotations = [&] {
    for (const auto& [key, value] : ReadLabels(in)) pod.meta.annotations.Set(key, value);
  };
  const auto merge_status = [&](std::string_view key) {
    if (key == "conditions") in.Array([&] { MergeCondition(in.Skip(), pod); });
    else if (key == "nominatedNodeName") pod.status.nominated_node = Symbol(in.String());
  };
  in.Object([&](std::string_view key) {
    if (key == "metadata") in.Member("annotations", merge_annotations);
    else if (key == "status") in.Object(merge_status);
  });
  if (Removes(patch, "nominatedNodeName")) pod.status.nominated_node = {};
}

// The server does not look at the node, which may be cordoned or gone.
Reply ServeBinding(ApiServer& server, const Pod& pod, const Symbol& node) {
  const auto conflict = [&](const auto&... why) {
    return StatusReply(409, Concat("pod ", pod.meta.name.name, why...));
  };
  if (pod.terminating()) return conflict(" is being deleted, cannot be assigned to a host");
  if (pod.bound()) return conflict(" is already assigned to node ", Quote(pod.node));
  if (pod.spec->gated) return conflict(" has non-empty .spec.schedulingGates");
  server.Bind(pod.meta.name, node);
  return StatusReply(201, "");
}

// A pod that has no containers to stop goes at once.
Reply ServeDeletion(ApiServer& server, const Pod& pod, const PodRequest& request) {
  Reply reply{200, ToJson(pod)};
  if (request.verb == Verb::kDeletion && !pod.terminating())
    server.DeletePod(request.pod, pod.takes_room() ? pod.spec->grace : 0);
  return reply;
}

Reply ServeEvent(ApiServer& server, const PodRequest& request) {
  Reader in(request.body);
  in.Member("reason", [&] { server.AddEvent(request.uid, Symbol(in.String())); });
  return {201, request.body};
}

// Fills in what the body tells of the request. An Event must be in its object's namespace.
bool ReadBody(PodRequest& request) {
  Reader in(request.body);
  const auto read_subject = [&](std::string_view key) {
    if (key == "uid") request.uid = Symbol(in.String());
    else if (key == "name") request.pod.name = Symbol(in.String());
    else if (key == "namespace" && request.pod.ns != in.String()) in.Fail("is another");
  };
  in.Object([&](std::string_view key) {
    if (key == "metadata" || key == "preconditions")
      in.Member("uid", [&] { request.uid = Symbol(in.String()); });
    else if (key == "target") in.Member("name", [&] { request.node = Symbol(in.String()); });
    else if (key == "dryRun") in.Array([&] { request.verb = Verb::kDryRun; });
    else if (key == "involvedObject") in.Object(read_subject);
  });
  return in.ok();
}

}  // namespace

std::optional<PodRequest> ParseRequest(std::int64_t number, std::string_view method,
                                       std::string_view path, std::string_view body) {
  constexpr std::string_view kPrefix = "/api/v1/namespaces/";
  if (!path.starts_with(kPrefix)) return std::nullopt;
  path.remove_prefix(kPrefix.size());
  const auto next_segment = [&] {
    const std::string_view segment = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(segment.size() + 1, path.size()));
    return segment;
  };
  PodRequest request{.number = number, .body = std::string(body)};
  request.pod.ns = Symbol(next_segment());
  const std::string_view resource = next_segment();
  request.pod.name = Symbol(next_segment());
  if (method == "POST" && resource == "events") request.verb = Verb::kEvent;
  else if (resource != "pods") return std::nullopt;
  else if (method == "GET" && path.empty()) return request;
  else if (method == "DELETE" && path.empty()) request.verb = Verb::kDeletion;
  else if (method == "POST" && path == "binding") request.verb = Verb::kBinding;
  else if (method == "PATCH" && path == "status") request.verb = Verb::kPatch;
  else return std::nullopt;
  return ReadBody(request) ? std::optional(std::move(request)) : std::nullopt;
}

Reply StatusReply(std::int32_t status, std::string_view message) {
  return {status, json::ObjectText([&](json::Writer& out) {
            out.Field("kind", "Status");
            out.Field("status", status < 300 ? "Success" : "Failure");
            out.FieldIfSet("message", message);
            out.Field("code", status);
          })};
}

Reply Serve(ApiServer& server, const PodRequest& request) {
  if (request.verb == Verb::kEvent) return ServeEvent(server, request);
  const Pod* pod = Find(server.pods(), request.pod);
  if (pod == nullptr)
    return StatusReply(404, Concat("pods ", Quote(request.pod.name), " not found"));
  const bool other_uid = !request.uid.empty() && request.uid != pod->meta.uid;
  if (request.verb == Verb::kPatch) {
    if (other_uid) return StatusReply(422, "metadata.uid: Invalid value: field is immutable");
    server.Update(request.pod, [&](Pod& stored) { MergePatch(request.body, stored); });
  } else if (request.verb != Verb::kRead) {
    if (other_uid) return StatusReply(409, "Precondition failed: UID in precondition differs");
    return request.verb == Verb::kBinding ? ServeBinding(server, *pod, request.node)
                                          : ServeDeletion(server, *pod, request);
  }
  return {200, ToJson(*pod)};
}

}  // namespace muster::sim
