#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/check.h"
#include "module/instance.h"
#include "protocol/output.h"
#include "protocol/pager.h"
#include "sim/cluster/objects.h"

namespace muster::sim {

// A module with a live cluster's state. Its requests go nowhere, and all succeed.
class ClusterCopy {
 public:
  // What the module's queries do not tell.
  struct Facts {
    Millis newest_pod = 0;
    std::set<ObjectName> pods;
    std::set<GroupKey> live_groups;
    std::set<ObjectName> settled_claims;  // Those whose volume is known.
  };

  // From the start of a recording.
  void Restore(std::string_view snapshot);
  void Configure(std::string_view settings);
  void Send(std::string_view messages);
  // Lets the module plan at that time, for as long as it has work that is due.
  void Decide(Millis now);

  template <typename Item>
  std::vector<Item> All() {
    std::vector<Item> items;
    const auto query = [this](const auto& write_fields) {
      Send(json::ObjectText([&](json::Writer& out) {
        out.Field("op", "query");
        out.Field("id", "fit");
        write_fields(out);
      }));
      return protocol::Parse<protocol::Page<Item>>(reply_);
    };
    Check(protocol::ForEachItem<Item>(query, [&](Item item) {
            items.push_back(std::move(item));
            return true;
          }).has_value());
    return items;
  }

  [[nodiscard]] const Facts& facts() const { return facts_; }
  [[nodiscard]] const std::vector<protocol::JobNews>& news() const { return news_; }
  // The first thing that the module has refused, or an empty string.
  [[nodiscard]] const std::string& error() const { return error_; }

 private:
  Instance module_;
  Facts facts_;
  std::vector<protocol::JobNews> news_;
  std::vector<std::int64_t> requests_;
  std::string reply_;
  std::string error_;
  Millis wake_ = kNever;
};

}  // namespace muster::sim
