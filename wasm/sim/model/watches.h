#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>

#include "protocol/output.h"
#include "sim/checks/checks.h"
#include "sim/cluster/api_server.h"
#include "sim/model/faults.h"

namespace muster::sim {

// Lists and watches for the module, going wherever its cursors point.
class Watches : public Watcher {
 public:
  Watches(Agenda& agenda, ApiServer& server, Checks& checks,
          std::function<void(std::string_view)> send);

  // Drops the read in progress, and lists afresh.
  void Start(ApiResource resource);
  void Follow(const protocol::Cursor& cursor);

  void Inject(const WatchFault& fault);
  void EndFaults();

  // Whether the module has yet to hear of something.
  [[nodiscard]] bool Lagging() const;

  void OnPod(Change change, const Pod& pod) override;
  void OnNode(Change change, const Node& node) override;
  void OnGroup(Change change, const GroupDocument& group) override;

 private:
  struct Event {
    std::uint64_t version = 0;
    Millis due = 0;
    std::string line;
  };

  struct Feed {
    std::int64_t read = 0;  // Counts the reads, so that one that was dropped does not go on.
    bool watching = false;
    std::deque<std::string> pages;  // The items of the list in progress.
    std::uint64_t list_version = 0;
    std::deque<Event> history;
    std::uint64_t history_starts = 0;  // After this version; 0 before the first list.
    std::size_t sent = 0;              // Of the history.
    WatchFault fault;
    Millis fault_ends = 0;
  };

  void List(ApiResource resource, const std::string& continue_token);
  void Watch(ApiResource resource, std::uint64_t version);
  void Record(ApiResource resource, Change change, const auto& object);
  void SendDueEvents(ApiResource resource);
  void SendFailure(ApiResource resource, std::string_view phase, std::int32_t status);
  [[nodiscard]] bool IsBroken(const Feed& feed) const;

  Agenda& agenda_;
  ApiServer& server_;
  Checks& checks_;
  std::function<void(std::string_view)> send_;
  std::map<ApiResource, Feed> feeds_;
};

}  // namespace muster::sim
