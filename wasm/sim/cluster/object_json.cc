#include "sim/cluster/object_json.h"

#include "base/timestamp.h"
#include "objects/pod_json.h"
#include "objects/sample.h"

namespace muster::sim {
namespace {

using json::Writer;

void WriteLabelsIfAny(Writer& out, std::string_view key, const Labels& labels) {
  if (!labels.empty()) WriteLabels(out.Key(key), labels);
}

void WriteMembersOf(Writer& out, std::string_view object) {
  if (!object.empty()) out.Raw(object.substr(1, object.size() - 2));
}

void WriteController(Writer& out, const Owner& owner) {
  out.Object([&] {
    out.Field("apiVersion", owner.api_version);
    out.Field("kind", owner.kind);
    out.Field("name", owner.name);
    out.Field("uid", owner.uid);
    out.Field("controller", true);
  });
}

void WriteHead(Writer& out, std::string_view api_version, std::string_view kind,
               const Metadata& meta) {
  out.Field("apiVersion", api_version);
  out.Field("kind", kind);
  out.Key("metadata").Object([&] {
    out.Field("name", meta.name.name);
    out.FieldIfSet("namespace", meta.name.ns);
    out.FieldIfSet("uid", meta.uid);
    out.Field("resourceVersion", Concat(meta.version));
    if (meta.created != 0) out.Field("creationTimestamp", FormatTimestamp(meta.created));
    if (meta.deleted != 0) out.Field("deletionTimestamp", FormatTimestamp(meta.deleted));
    WriteLabelsIfAny(out, "labels", meta.labels);
    WriteLabelsIfAny(out, "annotations", meta.annotations);
    if (!meta.controller.uid.empty())
      out.Key("ownerReferences").Array([&] { WriteController(out, meta.controller); });
  });
}

void WriteTaint(Writer& out, const Taint& taint) {
  out.Object([&] {
    out.Field("key", taint.key);
    out.FieldIfSet("value", taint.value);
    out.Field("effect", taint.effect);
  });
}

}  // namespace

std::string ToJson(const Pod& pod) {
  return json::ObjectText([&](Writer& out) {
    WriteHead(out, "v1", "Pod", pod.meta);
    out.Key("spec").Object([&] {
      WriteMembersOf(out, pod.spec->json);
      out.Field("schedulerName", pod.scheduler);
      out.FieldIfSet("priority", pod.priority);
      if (pod.spec->never_preempts) out.Field("preemptionPolicy", "Never");
      out.FieldIfSet("nodeName", pod.node);
    });
    out.Key("status").Object([&] {
      out.Field("phase", pod.phase);
      out.Key("conditions").Array([&] {
        for (const Condition& condition : pod.status.conditions) WriteCondition(out, condition);
      });
      out.FieldIfSet("nominatedNodeName", pod.status.nominated_node);
      WriteMembersOf(out, pod.resize);
    });
  });
}

std::string ToJson(const Node& node) {
  Metadata meta{.name = {.name = node.name}, .version = node.version, .labels = node.labels};
  if (!node.load.empty()) meta.annotations.Set(Symbol(kLoadAnnotation), node.load);
  return json::ObjectText([&](Writer& out) {
    WriteHead(out, "v1", "Node", meta);
    out.Key("spec").Object([&] {
      if (node.cordoned) out.Field("unschedulable", true);
      out.Key("taints").Array([&] {
        for (const Taint& taint : node.taints) WriteTaint(out, taint);
      });
    });
    out.Key("status").Object([&] {
      WriteResourcesIfAny(out, "capacity", node.capacity);
      WriteResourcesIfAny(out, "allocatable", node.allocatable);
    });
  });
}

std::string ToJson(const GroupDocument& group) {
  return json::ObjectText([&](Writer& out) {
    WriteHead(out, group.api_version, KindOf(group.resource), group.meta);
    out.Key("spec").Raw(group.spec);
    if (group.succeeded > 0)
      out.Key("status").Object([&] { out.Field("succeeded", group.succeeded); });
    if (const auto& status = group.budget_status) {
      out.Key("status").Object([&] {
        out.Field("desiredHealthy", status->desired_healthy);
        out.Field("disruptionsAllowed", status->disruptions_allowed);
      });
    }
  });
}

GroupDocument DocumentOfJob(Metadata meta, const Pod& pattern, std::int32_t parallelism,
                            std::int32_t succeeded) {
  const auto write_metadata = [&](Writer& out) {
    WriteLabelsIfAny(out, "labels", pattern.meta.labels);
    WriteLabelsIfAny(out, "annotations", pattern.meta.annotations);
  };
  const auto write_spec = [&](Writer& out) {
    out.Field("parallelism", parallelism);
    out.Key("template").Object([&] {
      out.Key("metadata").Object([&] { write_metadata(out); });
      out.Key("spec").Raw(pattern.spec->json);
    });
  };
  return {ApiResource::kJobs, Symbol("batch/v1"), std::move(meta), json::ObjectText(write_spec),
          succeeded};
}

void WriteResourcesIfAny(Writer& out, std::string_view key, const ResourceList& list) {
  if (!list.empty()) WriteResourceList(out.Key(key), list);
}

std::string Compact(std::string_view json) {
  std::string text;
  bool in_string = false;
  bool escaped = false;
  for (const char c : json) {
    if (in_string || c > ' ') text += c;
    if (c == '"' && !escaped) in_string = !in_string;
    escaped = c == '\\' && !escaped;
  }
  return text;
}

}  // namespace muster::sim
