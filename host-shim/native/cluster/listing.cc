#include "cluster/listing.h"

#include <map>
#include <memory>

#include "cluster/discovery.h"
#include "cluster/watcher.h"
#include "support/failure.h"

namespace muster::shim {
namespace {

class Listing {
 public:
  Listing(EventLoop& loop, Host& host, HttpClient& api, const std::string& ns)
      : loop_(loop), host_(host), api_(api), scope_(ns.empty() ? "" : "/namespaces/" + ns) {}

  std::vector<std::string> Run() {
    host_.Subscribe<protocol::Cursor>([this](const protocol::Cursor& cursor) { OnCursor(cursor); });
    Discover(api_, [this](const OfferedResources& offered, const HttpResponse* problem) {
      if (problem != nullptr && problem->status == 0)
        throw Failure("cannot reach ", api_.url(), ": ", problem->Problem());
      if (problem != nullptr)
        gaps_.push_back("cannot discover group objects: " + problem->Problem());
      Start(ApiResource::kPods, "/api/v1/pods");
      for (const auto& [resource, path] : offered) {
        const bool holds_no_minimum =
            resource == ApiResource::kKueueWorkloads || IsClaimOrVolume(resource);
        if (!holds_no_minimum) Start(resource, path);
      }
    });
    loop_.Run();
    return gaps_;
  }

 private:
  struct List {
    std::unique_ptr<Watcher> watcher;
    std::int32_t setbacks = 0;
    bool hopeless = false;
    std::string problem = "the answer is not a list";
  };

  void Start(ApiResource resource, std::string path) {
    path.insert(path.rfind('/'), scope_);
    List& list = lists_[resource];
    list.watcher = std::make_unique<Watcher>(
        loop_, host_, api_, resource, path,
        [&list](Watcher& /*failed*/, const HttpResponse& response) {
          list.problem = response.Problem();
          list.hopeless =
              response.status / 100 == 4 && response.status != 410 && response.status != 429;
        },
        kDefaultWatchTimeout);
    list.watcher->Start();
    ++open_;
  }

  // Follows the cursor up to where a watch would begin. A page that was taken has no pause.
  void OnCursor(const protocol::Cursor& cursor) {
    constexpr std::int32_t kMostSetbacks = 3;
    const ApiResource resource = cursor.resource;
    List& list = lists_.at(resource);
    const bool setback = cursor.next == NextRead::kRelist || cursor.at > loop_.Now();
    if (list.hopeless || (setback && ++list.setbacks > kMostSetbacks)) {
      const std::string gap =
          Concat("cannot list ", NameOf(resource), " at ", api_.url(), ": ", list.problem);
      if (resource == ApiResource::kPods) throw Failure(gap);
      if (resource != ApiResource::kJobs) gaps_.push_back(gap);  // They hold no minimum.
    } else if (cursor.next != NextRead::kWatch) {
      return list.watcher->Follow(cursor);
    }
    if (--open_ == 0) loop_.Stop();
  }

  EventLoop& loop_;
  Host& host_;
  HttpClient& api_;
  std::string scope_;
  std::map<ApiResource, List> lists_;
  std::int32_t open_ = 0;
  std::vector<std::string> gaps_;
};

}  // namespace

std::vector<std::string> ListOnce(EventLoop& loop, Host& host, HttpClient& api,
                                  const std::string& ns) {
  return Listing(loop, host, api, ns).Run();
}

}  // namespace muster::shim
