#include "objects/device_claim.h"

#include <vector>

namespace muster {

DeviceClaim ReadDeviceClaim(json::Reader& in, std::string_view& resource_version) {
  DeviceClaim claim{{ApiResource::kDeviceClaims}};
  Controller controller;
  bool is_from_template = false;
  bool is_allocated = false;
  std::vector<std::string_view> users;
  const auto read_metadata = [&](std::string_view key) {
    if (key == "uid") claim.uid = ReadIdentifier(in);
    else if (key == "ownerReferences") controller = ReadController(in);
    else if (key == "annotations")
      in.Member("resource.kubernetes.io/pod-claim-name",
                [&] { is_from_template = !in.String().empty(); });
  };
  const auto read_status = [&](std::string_view key) {
    if (key == "reservedFor") {
      in.Array([&] { in.Member("uid", [&] { users.push_back(in.String()); }); });
    } else if (key == "allocation") {
      in.Object([](std::string_view /*field*/) {});
      is_allocated = true;
    }
  };
  ReadWithHead(in, claim, resource_version, read_metadata, [&](std::string_view key) {
    if (key == "status") in.Object(read_status);
  });

  using enum DeviceClaim::Use;
  claim.version = Symbol(resource_version);
  if (is_from_template && controller.kind == "Pod") claim.owner = Symbol(controller.uid);
  if (!is_allocated) claim.use = kUnallocated;
  else if (users.empty()) claim.use = kNobody;
  else claim.use = users.size() == 1 && claim.owner == users.front() ? kOwner : kOthers;
  return claim;
}

}  // namespace muster
