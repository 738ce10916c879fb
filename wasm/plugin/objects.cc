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
enum PodSpecField : std::uint8_t { kContainers = 2, kInitContainers = 20, kOverhead = 32 };
enum ContainerField : std::uint8_t { kResources = 8 };
enum ResourceRequirementsField : std::uint8_t { kLimits = 1, kRequests = 2 };
enum NodeStatusField : std::uint8_t { kCapacity = 1, kAllocatable = 2 };
enum QuantityField : std::uint8_t { kText = 1 };

std::int64_t DecodeQuantity(std::string_view quantity, Scale scale) {
  const auto amount = ParseQuantity(Message(quantity).String(kText), scale);
  return std::max<std::int64_t>(amount.value_or(0), 0);
}

// Nothing for an empty list, which protobuf cannot tell from an absent one.
std::optional<Resources> DecodeResources(Message parent, std::uint32_t list) {
  std::optional<Resources> resources;
  parent.ForEachEntry(list, [&](std::string_view name, std::string_view quantity) {
    if (!resources) resources = Resources{};
    if (name == "cpu") resources->cpu = DecodeQuantity(quantity, Scale::kMilli);
    else if (name == "memory") resources->memory = DecodeQuantity(quantity, Scale::kWhole);
    else if (IsExtendedResource(name))
      resources->extended =
          AddAmounts(resources->extended, DecodeQuantity(quantity, Scale::kWhole));
  });
  return resources;
}

DemandBuilder::Container DecodeContainer(Message encoded) {
  DemandBuilder::Container container;
  const Message resources = encoded.Child(kResources);
  for (const ResourceRequirementsField list : {kLimits, kRequests}) {
    resources.ForEachEntry(list, [&](std::string_view name, std::string_view quantity) {
      if (name == "cpu") {
        (list == kRequests ? container.cpu_request : container.cpu_limit) =
            DecodeQuantity(quantity, Scale::kMilli);
      } else if (name == "memory") {
        if (list == kRequests) container.memory_request = DecodeQuantity(quantity, Scale::kWhole);
      } else if (IsExtendedResource(name)) {
        container.AddExtended(list == kRequests, DecodeQuantity(quantity, Scale::kWhole));
      }
    });
  }
  return container;
}

Demand DecodeDemand(Message spec) {
  DemandBuilder demand;
  spec.ForEach(kContainers, [&](Message each) { demand.AddContainer(DecodeContainer(each)); });
  spec.ForEach(kInitContainers,
               [&](Message each) { demand.AddInitContainer(DecodeContainer(each)); });
  demand.SetOverhead(DecodeResources(spec, kOverhead).value_or(Resources{}));
  return std::move(demand).Build();
}

Millis DecodeTime(Message time) {
  return std::clamp<Millis>(time.Int64(kSeconds), 0, kLatestTime / kSecond) * kSecond;
}

}  // namespace

PodFields DecodePod(std::string_view pod) {
  return {.uid = DecodePodUid(pod),
          .created = DecodeTime(Message(pod).Child(kMetadata).Child(kCreationTimestamp)),
          .demand = DecodeDemand(Message(pod).Child(kSpec))};
}

Symbol DecodePodUid(std::string_view pod) {
  return Symbol(Message(pod).Child(kMetadata).String(kUid));
}

NodeFields DecodeNode(std::string_view node) {
  const Message metadata = Message(node).Child(kMetadata);
  const Message status = Message(node).Child(kStatus);
  NodeFields fields;
  fields.capacity = DecodeResources(status, kCapacity).value_or(Resources{});
  fields.allocatable = DecodeResources(status, kAllocatable).value_or(fields.capacity);
  metadata.ForEachEntry(kAnnotations, [&](std::string_view key, std::string_view value) {
    if (key == kLoadAnnotation) fields.load_annotation = value;
  });
  return fields;
}

}  // namespace muster::plugin
