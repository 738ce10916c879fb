#pragma once

#include <cstdint>
#include <string_view>

#include "base/names.h"
#include "kube/fields.h"
#include "protocol/api_resource.h"

namespace muster {

// What the cache needs in order to keep an object of any kind.
struct ObjectHead {
  ApiResource resource = ApiResource::kPodGroups;
  ObjectName name;
  std::uint32_t last_listing = 0;
};

// Reads an object's name and version, and hands on the other members of its metadata and of itself.
void ReadWithHead(json::Reader& in, ObjectHead& head, std::string_view& resource_version,
                  auto&& on_metadata, auto&& on_member) {
  const bool is_namespaced = head.resource != ApiResource::kVolumes;
  const auto read_metadata = [&](std::string_view key) {
    if (key == "name") head.name.name = ReadName(in);
    else if (key == "namespace" && is_namespaced) head.name.ns = ReadNamespace(in);
    else if (key == "resourceVersion") resource_version = in.StringOrNumber();
    else on_metadata(key);
  };
  in.Object([&](std::string_view key) {
    if (key == "metadata") in.Object(read_metadata);
    else on_member(key);
  });
  in.Require(!head.name.name.empty(), "metadata.name");
  in.Require(!head.name.ns.empty() || !is_namespaced, "metadata.namespace");
}

}  // namespace muster
