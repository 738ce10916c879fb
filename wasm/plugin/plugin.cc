#include "plugin/plugin.h"

#include "load/scoring.h"
#include "plugin/host.h"

namespace muster::plugin {

void Plugin::PreScore() { BeginCycle(host::CurrentPod()); }

std::int32_t Plugin::Score() {
  if (!pod_) return 0;
  const NodeState* node = nodes_.Get(host::CurrentNodeName());
  const auto scored = node != nullptr ? std::optional(node->ForScoring()) : std::nullopt;
  return ScoreNode(settings_, *pod_->demand, scored ? &*scored : nullptr, clock_.now().time).rank;
}

void Plugin::Reserve() {
  const auto encoded = host::CurrentPod();
  const bool was_scored = encoded && pod_ && DecodePodUid(*encoded) == pod_->uid;
  if (!was_scored) BeginCycle(encoded);
  if (!pod_) return;
  // Read afresh, so that a sample which is already there cannot later pass for a newer one.
  if (NodeState* node = nodes_.Read(host::CurrentNodeName())) {
    node->Reserve(*pod_, clock_.now(), settings_.max_sample_age);
  }
  pod_.reset();
}

void Plugin::Unreserve() {
  const auto encoded = host::CurrentPod();
  NodeState* node = nodes_.Peek(host::CurrentNodeName());
  if (encoded && node != nullptr) node->Unreserve(DecodePodUid(*encoded));
}

void Plugin::BeginCycle(std::optional<std::string_view> encoded_pod) {
  pod_ = encoded_pod.transform(DecodePod);
  if (!pod_) return host::Log("muster: a pod is too large to read, and is placed without load");
  clock_.BeginCycle(pod_->created);
  // A backlog of old pods also raises doubt, but then the samples bear the clock out.
  if (clock_.IsInDoubt() && !nodes_.HasFreshSample(clock_.now().time)) {
    clock_.UndoLeap();
    nodes_ = NodeCache(settings_.max_sample_age);
  }
  nodes_.BeginCycle(clock_.now());
}

}  // namespace muster::plugin
