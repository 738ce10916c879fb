#include "sim/history/shape_json.h"

#include "sim/cluster/object_json.h"

namespace muster::sim {
namespace {

using json::Writer;

// Writes an object for each element, unless there are none.
void WriteObjects(Writer& out, std::string_view key, const auto& elements, auto&& write_members) {
  if (elements.empty()) return;
  out.Key(key).Array([&] {
    for (const auto& element : elements) out.Object([&] { write_members(element); });
  });
}

void WriteTerm(Writer& out, const NodeSelectorTerm& term) {
  const auto write = [&](const Requirement& requirement) {
    out.Field("key", requirement.key);
    out.Field("operator", requirement.op);
    out.Key("values").Array([&] {
      for (const Symbol& value : requirement.values) out.Value(value);
    });
  };
  WriteObjects(out, "matchExpressions", term.on_labels, write);
  WriteObjects(out, "matchFields", term.on_name, write);
}

void WriteNodeAffinity(Writer& out, const Constraints& constraints) {
  if (const auto& required = constraints.node_affinity) {
    out.Key("requiredDuringSchedulingIgnoredDuringExecution").Object([&] {
      WriteObjects(out, "nodeSelectorTerms", *required,
                   [&](const NodeSelectorTerm& term) { WriteTerm(out, term); });
    });
  }
  WriteObjects(out, "preferredDuringSchedulingIgnoredDuringExecution", constraints.preferences,
               [&](const Constraints::Preference& preference) {
                 out.Field("weight", preference.weight);
                 out.Key("preference").Object([&] { WriteTerm(out, preference.term); });
               });
}

void WriteConstraints(Writer& out, const Constraints& constraints) {
  if (!constraints.node_selector.empty()) {
    out.Key("nodeSelector").Object([&] {
      for (const Requirement& label : constraints.node_selector) {
        for (const Symbol& value : label.values) out.Field(label.key, value);
      }
    });
  }
  if (constraints.node_affinity || !constraints.preferences.empty()) {
    out.Key("affinity").Object([&] {
      out.Key("nodeAffinity").Object([&] { WriteNodeAffinity(out, constraints); });
    });
  }
  WriteObjects(out, "tolerations", constraints.tolerations, [&](const Toleration& toleration) {
    out.FieldIfSet("key", toleration.key);
    out.FieldIfSet("operator", NameOf(toleration.op));
    out.FieldIfSet("value", toleration.value);
    out.FieldIfSet("effect", NameOf(toleration.effect));
  });
}

void WriteContainer(Writer& out, const Demand& demand) {
  out.Field("name", "main");
  out.Key("resources").Object([&] { WriteResourcesIfAny(out, "requests", demand.requests); });
  WriteObjects(out, "ports", demand.host_ports, [&](const HostPort& port) {
    out.Field("hostPort", port.number);
    out.FieldIfSet("protocol", port.protocol);
    out.FieldIfSet("hostIP", port.address);
  });
}

}  // namespace

std::shared_ptr<const PodSpec> SpecOf(const Shape& shape) {
  const std::string text = json::ObjectText([&](Writer& out) {
    WriteConstraints(out, *shape.constraints);
    out.Key("containers").Array([&] { out.Object([&] { WriteContainer(out, *shape.demand); }); });
  });
  return std::make_shared<const PodSpec>(PodSpec{.json = Symbol(text)});
}

}  // namespace muster::sim
