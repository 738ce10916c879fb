#include "engine/objects.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "kube/fields.h"
#include "objects/pod_json.h"

namespace muster {
namespace {

using json::Reader;

std::optional<ApiResource> ResourceOf(std::string_view kind, std::string_view api_version,
                                      std::optional<ApiResource> source) {
  if (!source) return FindApiResource(kind, ApiGroupOf(api_version));
  const bool in_its_group = api_version.empty() || ApiGroupOf(api_version) == ApiGroupOf(*source);
  if (kind.empty() || (kind == KindOf(*source) && in_its_group)) return source;
  return FindApiResource(kind, ApiGroupOf(api_version));
}

Object ReadAs(Reader& in, ApiResource resource, PodLabels labels, bool deleted,
              std::string_view& version) {
  if (resource == ApiResource::kNodes) return ReadNode(in, version);
  if (resource == ApiResource::kLeases) return ReadLease(in, version);
  if (resource != ApiResource::kPods) return ReadOtherObject(in, resource, version);
  if (deleted) return ReadPodMetadata(in, version);
  Pod pod = ReadPod(in, version, labels);
  in.Require(!pod.ref.uid.empty(), "metadata.uid");
  return pod;
}

// Such a kind would otherwise be ignored in silence, like any that the module does not read.
bool IsMistyped(std::string_view kind) {
  return !std::ranges::all_of(kind, IsAlphanumeric) ||
         std::ranges::all_of(kind, IsLowerAlphanumeric) || kind == "POD" || kind == "NODE";
}

Object ReadKnown(Reader& in, const Envelope& envelope, const Reading& reading, bool deleted,
                 std::string_view& version) {
  const std::string_view kind = envelope.kind;
  if (const auto resource = ResourceOf(kind, envelope.api_version, reading.source)) {
    return ReadAs(in, *resource, reading.labels, deleted, version);
  }
  // Several systems use these two kinds.
  const bool ambiguous = envelope.api_version.empty() && (kind == "PodGroup" || kind == "Workload");
  in.Object([&](std::string_view key) {
    if (key == "kind" || key == "apiVersion") in.String();
  });
  in.Require(!kind.empty(), "kind");
  in.Require(!ambiguous, "apiVersion");
  if (IsMistyped(kind)) in.Fail(Concat(Quote(kind), " is not a kind such as Pod or Node"), "kind");
  return {};
}

Object ReadObject(Reader& in, const Reading& reading, bool deleted, std::string_view& version) {
  Reader ahead = in.Fork();
  return ReadKnown(in, ReadEnvelope(ahead), reading, deleted, version);
}

WatchError ReadWatchError(Reader& in) {
  WatchError error;
  const auto read_pause = [&] { error.retry_after = std::min(in.Int32(0) * kSecond, kHour); };
  in.Object([&](std::string_view key) {
    if (key == "code") error.code = in.Int32(0);
    else if (key == "details") in.Member("retryAfterSeconds", read_pause);
  });
  return error;
}

void ReadEventObject(Reader& in, const Reading& reading, Event& event) {
  if (event.type == EventType::kError) {
    event.error = ReadWatchError(in);
  } else if (event.type == EventType::kBookmark) {
    in.Member("metadata", [&] {
      in.Member("resourceVersion", [&] { event.resource_version = in.StringOrNumber(); });
    });
  } else {
    event.object =
        ReadObject(in, reading, event.type == EventType::kDeleted, event.resource_version);
  }
}

ObjectName SalvageName(Reader in) {
  ObjectName name;
  in.Member("metadata", [&] {
    in.Object([&](std::string_view key) {
      if (key == "namespace") name.ns = Symbol(in.String());
      else if (key == "name") name.name = Symbol(in.String());
    });
  });
  return name;
}

// For a recording: an item of that name that cannot be read either.
std::string UnreadableItem(const ObjectName& name) {
  return json::ObjectText([&](json::Writer& out) {
    out.Key("metadata").Object([&] {
      out.Field("namespace", name.ns);
      out.Field("name", name.name);
      out.Field("resourceVersion", false);
    });
  });
}

}  // namespace

Event ReadEvent(Reader& in, const Reading& reading) {
  Event event;
  Reader ahead = in.Fork();
  ahead.Member("type", [&] {
    event.type = ahead.OneOf<EventType>();
    ahead.Stop();
  });
  bool typed = false;
  in.Object([&](std::string_view key) {
    typed = typed || key == "type";
    if (key == "type") in.OneOf<EventType>();
    else if (key == "object") ReadEventObject(in, reading, event);
  });
  in.Require(typed, "type");
  return event;
}

Event ReadBareObject(Reader& in, const Envelope& envelope, const Reading& reading) {
  Event event;
  event.object = ReadKnown(in, envelope, reading, false, event.resource_version);
  return event;
}

ListPage ReadList(Reader& in, const Envelope& envelope, const Reading& reading) {
  std::string_view item_kind = envelope.kind;
  if (item_kind.ends_with("List")) item_kind.remove_suffix(4);
  const auto resource = ResourceOf(item_kind, envelope.api_version, reading.source);
  // Taking it for the source's list would delete every object of the source.
  if (reading.source && resource != reading.source)
    in.Fail(Concat(Quote(envelope.kind), " is not a list of ", NameOf(*reading.source)), "kind");

  ListPage page;
  std::int64_t index = 0;
  const auto read_item = [&](Reader& /*in*/) {
    ListPage::Item item{.index = index++, .at = in.position()};
    Reader again = in.Fork();
    std::string_view version;
    // The items of a typed list are all of its kind, and need no look ahead.
    auto failure = in.Isolate([&] {
      item.object = resource && !item_kind.empty()
                        ? ReadAs(in, *resource, reading.labels, false, version)
                        : ReadObject(in, {resource, reading.labels}, false, version);
    });
    if (!failure) return item;
    const char* start = item.at;
    item = {item.index, failure->at, {}, std::move(failure->error), SalvageName(std::move(again))};
    if (auto* reduction = in.reduction())
      reduction->Replace(start, in.position(), UnreadableItem(item.name));
    return item;
  };
  const auto read_metadata = [&](std::string_view key) {
    if (key == "resourceVersion") page.resource_version = in.StringOrNumber();
    else if (key == "continue") page.continue_token = in.String();
  };
  in.Object([&](std::string_view key) {
    if (key == "metadata") in.Object(read_metadata);
    else if (key == "items" && (resource || item_kind.empty())) page.items = in.List(read_item);
  });
  return page;
}

}  // namespace muster
