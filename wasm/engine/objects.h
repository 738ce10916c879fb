// Kubernetes' own JSON as input: watch events, lists and bare objects.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "objects/node.h"
#include "objects/other_object.h"
#include "objects/pod.h"
#include "objects/pod_json.h"
#include "protocol/envelope.h"
#include "watch/leadership.h"

namespace muster {

// An object of a kind that the module does not read is a monostate.
using Object = std::variant<std::monostate, Pod, Node, OtherObject, Lease>;

enum class EventType : std::uint8_t { kAdded, kModified, kDeleted, kBookmark, kError };
constexpr auto EnumNames(EventType) {
  return Names("ADDED", "MODIFIED", "DELETED", "BOOKMARK", "ERROR");
}

// The Status in an ERROR event.
struct WatchError {
  std::int32_t code = 0;
  std::optional<Millis> retry_after;
};

struct Event {
  EventType type = EventType::kAdded;
  Object object;
  std::string_view resource_version;
  WatchError error;
};

struct ListPage {
  struct Item {
    std::int64_t index = 0;
    const char* at = nullptr;
    Object object;
    std::optional<Error> error;
    ObjectName name;  // Of an item with an error, as far as it can be read.
  };

  std::vector<Item> items;
  std::string_view resource_version;
  std::string_view continue_token;
};

struct Reading {
  std::optional<ApiResource> source;  // The kind of an object that names none.
  PodLabels labels = PodLabels::kSkipped;
};

Event ReadEvent(json::Reader& in, const Reading& reading);
Event ReadBareObject(json::Reader& in, const Envelope& envelope, const Reading& reading);
ListPage ReadList(json::Reader& in, const Envelope& envelope, const Reading& reading);

}  // namespace muster
