#include "cluster/discovery.h"

#include <algorithm>
#include <deque>
#include <memory>
#include <optional>

#include "base/names.h"
#include "json/reader.h"
#include "protocol/calls.h"

namespace muster::shim {
namespace {

// Asks for one group version after another.
class Discovery : public std::enable_shared_from_this<Discovery> {
 public:
  Discovery(HttpClient& api, DiscoveryHandler done) : api_(api), done_(std::move(done)) {}

  void Start() { Get("/apis", &Discovery::ReadGroups); }

 private:
  void Get(const std::string& path, void (Discovery::*read)(json::Reader&)) {
    api_.Start({.path = path, .timeout = 15 * kSecond},
               [self = shared_from_this(), read](HttpResponse response) {
                 json::Reader in(response.body);
                 if (response.ok()) std::invoke(read, *self, in);
                 if (in.failed())
                   response = {.error = "its answer is not that of a Kubernetes API server"};
                 if (!response.ok() && !self->problem_) self->problem_ = std::move(response);
                 self->Continue();
               });
  }

  void Continue() {
    if (versions_.empty()) return done_(found_, problem_ ? &*problem_ : nullptr);
    version_ = std::move(versions_.front());
    versions_.pop_front();
    Get("/apis/" + version_, &Discovery::ReadResources);
  }

  // The server lists a group's versions in its order of preference.
  void ReadGroups(json::Reader& in) {
    const auto read_version = [&] {
      const std::string_view version = in.String();
      const auto is_ours = [&](ApiResource resource) {
        return IsOptional(resource) && resource != ApiResource::kDisruptionBudgets &&
               ApiGroupOf(resource) == ApiGroupOf(version);
      };
      if (version.contains('/') && IsQualifiedName(version) &&
          std::ranges::any_of(AllOf<ApiResource>(), is_ours)) {
        versions_.emplace_back(version);
      }
    };
    const auto read_group = [&] {
      in.Member("versions", [&] { in.Array([&] { in.Member("groupVersion", read_version); }); });
    };
    in.Member("groups", [&] { in.Array(read_group); });
    // The core group is on every server, and not in that list.
    for (const ApiResource resource : {ApiResource::kVolumeClaims, ApiResource::kVolumes})
      found_.emplace(resource, Concat("/api/v1/", PluralOf(resource)));
  }

  void ReadResources(json::Reader& in) {
    const auto read_name = [&] {
      const std::string_view plural = in.String();
      const auto resource = FromName<ApiResource>(Concat(plural, ".", ApiGroupOf(version_)));
      if (resource && (resource != ApiResource::kDeviceClaims || version_ == kDeviceClaimVersion))
        found_.emplace(*resource, Concat("/apis/", version_, "/", plural));
    };
    in.Member("resources", [&] { in.Array([&] { in.Member("name", read_name); }); });
  }

  HttpClient& api_;
  DiscoveryHandler done_;
  std::deque<std::string> versions_;
  std::string version_;
  OfferedResources found_ = {
      // Every server has these.
      {ApiResource::kDisruptionBudgets, "/apis/policy/v1/poddisruptionbudgets"}};
  std::optional<HttpResponse> problem_;
};

}  // namespace

void Discover(HttpClient& api, DiscoveryHandler done) {
  std::make_shared<Discovery>(api, std::move(done))->Start();
}

}  // namespace muster::shim
