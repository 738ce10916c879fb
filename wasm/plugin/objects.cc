#include "plugin/objects.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "kube/quantity.h"
#include "objects/sample.h"
#include "plugin/protobuf.h"

namespace muster::plugin {
namespace {

using protobuf::Message;

// Field numbers, from the generated.proto files of k8s.io/api and k8s.io/apimachinery.
enum ObjectField : std::uint8_t { kMetadata = 1, kSpec = 2, kStatus = 3 };
enum ObjectMetaField : std::uint8_t { kUid = 5, kCreationTimestamp = 8, kAnnotations = 12 };
enum TimeField : std::uint8_t { kSeconds = 1 };
enum PodSpecField : std::uint8_t {
  kContainers = 2,
  kInitContainers = 20,
  kOverhead = 32,
  kResourceClaims = 39,
  kPodResources = 40,
};
enum ContainerField : std::uint8_t { kResources = 8, kRestartPolicy = 24 };
enum ResourceRequirementsField : std::uint8_t { kLimits = 1, kRequests = 2 };
enum NodeStatusField : std::uint8_t { kCapacity = 1, kAllocatable = 2 };
enum QuantityField : std::uint8_t { kText = 1 };

std::int64_t DecodeQuantity(std::string_view quantity, Scale scale) {
  const auto amount = ParseQuantity(Message(quantity).String(kText), scale);
  return std::max<std::int64_t>(amount.value_or(0), 0);
}

ResourceList DecodeResources(Message parent, std::uint32_t field) {
  ResourceList list;
  parent.ForEachEntry(field, [&](std::string_view name, std::string_view quantity) {
    if (list.size() < ResourceList::kMostNames)
      list.Set(name, DecodeQuantity(quantity, ScaleOf(name)));
  });
  return list;
}

StatedResources::Container DecodeRequirements(Message resources) {
  return {.requests = DecodeResources(resources, kRequests),
          .limits = DecodeResources(resources, kLimits)};
}

std::vector<StatedResources::Container> DecodeContainers(Message spec, PodSpecField field) {
  std::vector<StatedResources::Container> containers;
  spec.ForEach(field, [&](Message each) {
    containers.push_back(DecodeRequirements(each.Child(kResources)));
    containers.back().restarts = each.String(kRestartPolicy) == "Always";
  });
  return containers;
}

// A pod that is being scheduled has no resize, and no score depends on its ports.
Demand DecodeDemand(Message spec) {
  StatedResources pod{.containers = DecodeContainers(spec, kContainers),
                      .init_containers = DecodeContainers(spec, kInitContainers),
                      .whole_pod = DecodeRequirements(spec.Child(kPodResources)),
                      .overhead = DecodeResources(spec, kOverhead)};
  spec.ForEach(kResourceClaims, [&](Message /*claim*/) { pod.claims_devices = true; });
  return DemandOf(std::move(pod));
}

Millis DecodeTime(Message time) {
  return std::clamp<Millis>(time.Int64(kSeconds), 0, kLatestTime / kSecond) * kSecond;
}

}  // namespace

PodFields DecodePod(std::string_view pod) {
  return {.uid = DecodePodUid(pod),
          .created = DecodeTime(Message(pod).Child(kMetadata).Child(kCreationTimestamp)),
          .demand = Interned(DecodeDemand(Message(pod).Child(kSpec)))};
}

Symbol DecodePodUid(std::string_view pod) {
  return Symbol(Message(pod).Child(kMetadata).String(kUid));
}

NodeFields DecodeNode(std::string_view node) {
  const Message metadata = Message(node).Child(kMetadata);
  const Message status = Message(node).Child(kStatus);
  NodeFields fields;
  fields.capacity = DecodeResources(status, kCapacity);
  fields.allocatable = DecodeResources(status, kAllocatable);
  // Protobuf cannot tell an empty list from an absent one.
  if (fields.allocatable.empty()) fields.allocatable = fields.capacity;
  metadata.ForEachEntry(kAnnotations, [&](std::string_view key, std::string_view value) {
    if (key == kLoadAnnotation) fields.load_annotation = value;
  });
  return fields;
}

}  // namespace muster::plugin
