#include "engine/feed.h"

#include <utility>

namespace muster {
namespace {

constexpr std::int32_t kBadRequest = 400;
constexpr std::int32_t kNotFound = 404;
constexpr std::int32_t kGone = 410;
constexpr std::int32_t kTooManyRequests = 429;

}  // namespace

void Feed::Begin(op::Source label) { read_ = Read{std::move(label)}; }

bool Feed::End() {
  if (!read_) return false;
  MoveCursor(*read_);
  read_.reset();
  return true;
}

void Feed::MoveCursor(const Read& read) {
  const op::Source& label = read.label;
  const bool listing = label.phase == op::Phase::kList;
  const bool ended = label.status != 0 || label.error;
  Source& source = cluster_.sources[label.resource];
  if (!ended && !read.had_input) {
    if (!listing) source.OnWatchOpened(cluster_.now);
    return;
  }

  if (label.status == kNotFound && IsGroupResource(label.resource)) {
    // Its CRD is gone, and all its objects with it.
    ++source.listing;
    source.listed = true;
    DeleteUnlisted(label.resource);
  }
  const bool failed =
      label.error || label.status >= 300 || (listing ? !read.had_page : read.garbled);
  if (failed) {
    const bool relist = label.status == kBadRequest || label.status == kGone ||
                        label.status == kNotFound || (read.garbled && !listing);
    if (!listing && source.next == NextRead::kList) source.next = NextRead::kWatch;
    if (listing && source.next == NextRead::kWatch) source.next = NextRead::kList;
    source.OnFailure(relist, label.retry_after, cluster_.jitter, cluster_.now);
  } else if (ended && !listing) {
    source.OnWatchEnded(cluster_.jitter, cluster_.now);
  }
  output_.Cursor(label.resource, source, cluster_.now);
}

std::optional<ApiResource> Feed::resource() const {
  return read_.transform([](const Read& read) { return read.label.resource; });
}

Status Feed::Apply(Event& event) {
  if (read_) read_->had_input = true;
  if (Source* source = SourceIn(op::Phase::kWatch)) {
    if (event.type == EventType::kError) {
      // Any other error may come again at the same place in the stream.
      const bool relist = event.error.code != kTooManyRequests;
      if (source->next == NextRead::kList) source->next = NextRead::kWatch;
      source->OnFailure(relist, event.error.retry_after, cluster_.jitter, cluster_.now);
    } else {
      source->OnEvent(event.resource_version, cluster_.now);
    }
  }
  if (event.type != EventType::kDeleted) return Set(event.object, /*listed=*/false);
  Delete(event.object);
  return {};
}

Status Feed::Apply(ListPage& page, const ItemErrorHandler& on_error) {
  Source* source = SourceIn(op::Phase::kList);
  Read* read = source != nullptr && read_ ? &*read_ : nullptr;
  if (read != nullptr) {
    read->had_input = true;
    if (auto begun = source->BeginPage(read->label.continue_token); !begun) return begun;
  }
  for (ListPage::Item& item : page.items) {
    const Status status =
        item.error ? std::unexpected(*item.error) : Set(item.object, /*listed=*/true);
    if (!status) on_error(item, status.error());
    if (item.error && read != nullptr) Keep(read->label.resource, item.name);
  }
  if (read != nullptr) {
    read->had_page = true;
    read->label.continue_token = page.continue_token;
    if (source->EndPage(page.resource_version, page.continue_token, cluster_.now))
      DeleteUnlisted(read->label.resource);
  }
  return {};
}

void Feed::OnBadMessage(const Error& error) {
  if (!read_) return;
  read_->had_input = true;
  read_->garbled |= error.code == ErrorCode::kSyntax;
}

Status Feed::Set(Object& object, bool listed) {
  if (auto* pod = std::get_if<Pod>(&object)) return cluster_.SetPod(std::move(*pod), listed);
  if (auto* node = std::get_if<Node>(&object)) return cluster_.SetNode(std::move(*node));
  if (auto* group = std::get_if<GroupObject>(&object))
    return cluster_.SetGroupObject(std::move(*group));
  if (auto* lease = std::get_if<Lease>(&object)) cluster_.SetLease(std::move(*lease));
  return {};
}

void Feed::Delete(const Object& object) {
  if (const auto* pod = std::get_if<Pod>(&object)) cluster_.DeletePod(*pod);
  if (const auto* node = std::get_if<Node>(&object)) cluster_.DeleteNode(node->name);
  if (const auto* group = std::get_if<GroupObject>(&object)) cluster_.DeleteGroupObject(*group);
  if (const auto* lease = std::get_if<Lease>(&object)) cluster_.leadership.OnDeleted(lease->name);
}

// An item that cannot be read was still in the list, so what is known of it stays.
void Feed::Keep(ApiResource resource, const ObjectName& name) {
  Object known;
  if (resource == ApiResource::kPods) {
    if (const Pod* pod = cluster_.pods.ByName(name)) known = *pod;
  } else if (resource == ApiResource::kNodes) {
    if (const Node* node = cluster_.load.FindNode(name.name)) known = *node;
  } else if (const GroupObject* group = Find(cluster_.groups.objects(resource), name)) {
    known = *group;
  }
  std::ignore = Set(known, /*listed=*/true);  // No limit applies to a known object.
}

void Feed::DeleteUnlisted(ApiResource resource) {
  const auto unlisted = [listing = cluster_.sources[resource].listing](const auto& object) {
    return object.last_listing != listing;
  };
  if (resource == ApiResource::kPods) {
    const auto names =
        SortedKeys(cluster_.pods.by_name(), [&](const Pod* pod) { return unlisted(*pod); });
    for (const ObjectName& name : names) cluster_.DeletePod(*cluster_.pods.ByName(name));
  } else if (resource == ApiResource::kNodes) {
    const auto names = SortedKeys(cluster_.load.entries(), [&](const auto& entry) {
      return entry.node && unlisted(*entry.node);
    });
    for (const Symbol& name : names) cluster_.DeleteNode(name);
  } else if (resource == ApiResource::kLeases) {
    const auto& lease = cluster_.leadership.lease();
    if (lease && unlisted(*lease)) cluster_.leadership.Reset();
  } else {
    const auto& objects = cluster_.groups.objects(resource);
    for (const ObjectName& name : SortedKeys(objects, unlisted))
      cluster_.DeleteGroupObject(*Find(objects, name));
  }
}

Source* Feed::SourceIn(op::Phase phase) {
  return read_ && read_->label.phase == phase ? &cluster_.sources[read_->label.resource] : nullptr;
}

}  // namespace muster
