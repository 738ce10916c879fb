#include "engine/feed.h"

#include <utility>

#include "base/check.h"

namespace muster {
namespace {

constexpr std::int32_t kBadRequest = 400;
constexpr std::int32_t kNotFound = 404;
constexpr std::int32_t kGone = 410;
constexpr std::int32_t kTooManyRequests = 429;

}  // namespace

void Feed::Begin(op::Source label) { read_ = Read{std::move(label), parts_.KnowsBudgets()}; }

bool Feed::End() {
  if (!read_) return false;
  MoveCursor(*read_);
  if (Checked(read_).knew_budgets != parts_.KnowsBudgets()) parts_.gangs.lineup().OnBudgetChanged();
  read_.reset();
  return true;
}

void Feed::MoveCursor(const Read& read) {
  const op::Source& label = read.label;
  const bool listing = label.phase == op::Phase::kList;
  const bool ended = label.status != 0 || label.error;
  WatchCursor& cursor = parts_.cursors[label.resource];
  if (!ended && !read.had_input) {
    if (!listing) cursor.OnWatchOpened(parts_.now);
    return;
  }

  if (label.status == kNotFound && IsOptional(label.resource)) {
    // Its CRD is gone, and all its objects with it.
    ++cursor.listing;
    cursor.listed = true;
    DeleteUnlisted(label.resource);
  }
  const bool failed =
      label.error || label.status >= 300 || (listing ? !read.had_page : read.garbled);
  if (failed) {
    const bool relist = label.status == kBadRequest || label.status == kGone ||
                        label.status == kNotFound || (read.garbled && !listing);
    if (!listing && cursor.next == NextRead::kList) cursor.next = NextRead::kWatch;
    if (listing && cursor.next == NextRead::kWatch) cursor.next = NextRead::kList;
    cursor.OnFailure(relist, label.retry_after, parts_.jitter, parts_.now);
  } else if (ended && !listing) {
    cursor.OnWatchEnded(parts_.jitter, parts_.now);
  }
  output_.Cursor(label.resource, cursor, parts_.now);
}

Reading Feed::HowToRead() const {
  const GangSettings& gangs = parts_.config.gangs;
  return {read_.transform([](const Read& read) { return read.label.resource; }),
          gangs.Preempts() || gangs.BindsDirectly() ? PodLabels::kKept : PodLabels::kSkipped};
}

Status Feed::Apply(Event& event) {
  if (read_) read_->had_input = true;
  if (WatchCursor* cursor = CursorIn(op::Phase::kWatch)) {
    if (event.type == EventType::kError) {
      // Any other error may come again at the same place in the stream.
      const bool relist = event.error.code != kTooManyRequests;
      if (cursor->next == NextRead::kList) cursor->next = NextRead::kWatch;
      cursor->OnFailure(relist, event.error.retry_after, parts_.jitter, parts_.now);
    } else {
      cursor->OnEvent(event.resource_version, parts_.now);
    }
  }
  if (event.type != EventType::kDeleted) return Set(std::move(event.object), Cause::kEvent);
  Delete(event.object);
  return {};
}

Status Feed::Apply(ListPage& page, const ItemErrorHandler& on_error) {
  WatchCursor* cursor = CursorIn(op::Phase::kList);
  Read* read = cursor != nullptr && read_ ? &*read_ : nullptr;
  if (read != nullptr) {
    read->had_input = true;
    if (auto begun = cursor->BeginPage(read->label.continue_token); !begun) return begun;
  }
  for (ListPage::Item& item : page.items) {
    const Status status =
        item.error ? std::unexpected(*item.error) : Set(std::move(item.object), Cause::kList);
    if (!status) on_error(item, status.error());
    if (item.error && read != nullptr) Keep(read->label.resource, item.name);
  }
  if (read != nullptr) {
    read->had_page = true;
    read->label.continue_token = page.continue_token;
    if (cursor->EndPage(page.resource_version, page.continue_token, parts_.now))
      DeleteUnlisted(read->label.resource);
  }
  return {};
}

void Feed::OnBadMessage(const Error& error) {
  if (!read_) return;
  read_->had_input = true;
  read_->garbled |= error.code == ErrorCode::kSyntax;
}

Status Feed::Set(Object&& object, Cause cause) {
  const auto listing = [&](ApiResource resource) { return parts_.cursors[resource].listing; };
  if (auto* pod = std::get_if<Pod>(&object)) {
    pod->last_listing = listing(ApiResource::kPods);
    return parts_.cache.SetPod(std::move(*pod), cause);
  }
  if (auto* node = std::get_if<Node>(&object)) {
    const Node* known = parts_.cache.FindNode(node->name);
    std::optional<Sample> published = known != nullptr ? known->published : std::nullopt;
    Refresh(published, node->published, parts_.now);
    node->published = published;
    node->last_listing = listing(ApiResource::kNodes);
    return parts_.cache.SetNode(std::move(*node));
  }
  if (auto* other = std::get_if<OtherObject>(&object)) {
    ObjectHead& head = HeadOf(*other);
    // Most Jobs have no gang, and must not count toward the limit.
    if (head.resource == ApiResource::kJobs &&
        std::get<GroupObject>(*other).job.membership.key.empty()) {
      parts_.cache.DeleteObject(head.resource, head.name);
      return {};
    }
    head.last_listing = listing(head.resource);
    return parts_.cache.SetObject(std::move(*other));
  }
  if (auto* lease = std::get_if<Lease>(&object)) {
    lease->last_listing = listing(ApiResource::kLeases);
    parts_.leadership.Observe(std::move(*lease), parts_.now);
  }
  return {};
}

// The deletion of an object that was never seen can still be news.
void Feed::Delete(const Object& object) {
  Cache& cache = parts_.cache;
  if (const auto* pod = std::get_if<Pod>(&object)) {
    DeletePod(*pod);
  } else if (const auto* node = std::get_if<Node>(&object)) {
    if (cache.FindNode(node->name) != nullptr) cache.DeleteNode(node->name);
    else parts_.lost_nodes.push_back(node->name);
  } else if (const auto* other = std::get_if<OtherObject>(&object)) {
    const ObjectHead& head = HeadOf(*other);
    if (cache.objects(head.resource).contains(head.name))
      cache.DeleteObject(head.resource, head.name);
    else parts_.OnObjectChanged(other, nullptr);
  } else if (const auto* lease = std::get_if<Lease>(&object)) {
    parts_.leadership.OnDeleted(lease->name);
  }
}

// `gone` may be stale, or have only a name. With another UID it is about an earlier pod.
void Feed::DeletePod(const Pod& gone) {
  const Pod* known = parts_.cache.FindPod(gone.ref.name);
  if (known != nullptr && (gone.ref.uid.empty() || gone.ref.uid == known->ref.uid))
    parts_.cache.DeletePod(gone.ref.name);
  else parts_.OnUnseenPodDeleted(gone);
}

// An item that cannot be read was still in the list, so what is known of it stays.
void Feed::Keep(ApiResource resource, const ObjectName& name) {
  Object known;
  if (resource == ApiResource::kPods) {
    if (const Pod* pod = parts_.cache.FindPod(name)) known = *pod;
  } else if (resource == ApiResource::kNodes) {
    if (const Node* node = parts_.cache.FindNode(name.name)) known = *node;
  } else if (const OtherObject* other = Find(parts_.cache.objects(resource), name)) {
    known = *other;
  }
  std::ignore = Set(std::move(known), Cause::kList);  // No limit applies to a known object.
}

void Feed::DeleteUnlisted(ApiResource resource) {
  const auto unlisted = [listing = parts_.cursors[resource].listing](const auto& object) {
    return object.last_listing != listing;
  };
  if (resource == ApiResource::kPods) {
    const auto names =
        SortedKeys(parts_.cache.pods(), [&](const Pod* pod) { return unlisted(*pod); });
    for (const ObjectName& name : names) parts_.cache.DeletePod(name);
  } else if (resource == ApiResource::kNodes) {
    const auto names = SortedKeys(parts_.cache.nodes(), [&](const NodeInfo& info) {
      return info.node && unlisted(*info.node);
    });
    for (const Symbol& name : names) parts_.cache.DeleteNode(name);
  } else if (resource == ApiResource::kLeases) {
    const auto& lease = parts_.leadership.lease();
    if (lease && unlisted(*lease)) parts_.leadership.Reset();
  } else {
    const auto names = SortedKeys(parts_.cache.objects(resource), [&](const OtherObject& object) {
      return unlisted(HeadOf(object));
    });
    for (const ObjectName& name : names) parts_.cache.DeleteObject(resource, name);
  }
}

WatchCursor* Feed::CursorIn(op::Phase phase) {
  return read_ && read_->label.phase == phase ? &parts_.cursors[read_->label.resource] : nullptr;
}

}  // namespace muster
