#include "sim/history/chronicle.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace muster::sim {
namespace {

// An early snapshot has only the sum of the extended resources, most likely GPUs.
ResourceList WithNamedGpus(const ResourceList& list) {
  ResourceList named;
  list.Each([&](std::string_view name, Amount amount) {
    named.Set(name == kUnnamedResources ? kUsualGpu : name, amount);
  });
  return named;
}

Shape ShapeOf(const muster::Pod& pod) {
  return {Interned(Demand{WithNamedGpus(pod.demand().requests), pod.demand().host_ports}),
          pod.shape.constraints};
}

bool SchedulesAlike(const Node& a, const Node& b) {
  return std::tie(a.labels, a.taints, a.cordoned, a.allocatable) ==
         std::tie(b.labels, b.taints, b.cordoned, b.allocatable);
}

}  // namespace

void Chronicle::AdvanceTo(Millis time) {
  if (now_ == 0) history_.start = time;
  now_ = std::max(now_, time);
}

void Chronicle::BeginList(ApiResource resource) {
  std::set<Symbol>& unlisted = unlisted_[resource];
  if (resource == ApiResource::kPods) {
    for (const auto& [uid, part] : pods_) unlisted.insert(uid);
  } else if (resource == ApiResource::kNodes) {
    for (const auto& [name, node] : nodes_) unlisted.insert(name);
  }
}

void Chronicle::EndList(ApiResource resource) {
  for (const Symbol& key : std::exchange(unlisted_[resource], {})) {
    if (resource == ApiResource::kPods) LosePod(key);
    else LoseNode(key);
  }
}

void Chronicle::See(const muster::Pod& pod, bool is_ours) {
  const Symbol& uid = pod.ref.uid;
  unlisted_[ApiResource::kPods].erase(uid);
  if (pod.finished()) return LosePod(uid);
  if (const Part* part = Find(pods_, uid)) {
    if (!part->draft || !part->member || !pod.bound()) return;
    Draft& draft = drafts_[*part->draft];
    if (!std::exchange(draft.first_wave[*part->member].was_bound, true)) draft.start = now_;
  } else if (pod.bound()) {
    pods_[uid].resident = history_.residents.size();
    history_.residents.push_back({pod.node, ShapeOf(pod), now_, kNever});
  } else if (is_ours && !pod.gated && !pod.terminating) {
    pods_[uid] = Enrol(pod);
  }
}

Chronicle::Part Chronicle::Enrol(const muster::Pod& pod) {
  const GroupKey& group = pod.membership.key;
  const std::size_t index = group.empty()
                                ? drafts_.size()
                                : open_drafts_.try_emplace(group, drafts_.size()).first->second;
  if (index == drafts_.size()) {
    drafts_.push_back({.job = {.name = Concat(group.empty() ? pod.ref.name.name : group.name),
                               .ns = pod.ref.name.ns,
                               .priority = pod.priority,
                               .submit = now_},
                       .group = group,
                       .created = pod.created});
  }
  Draft& draft = drafts_[index];
  ++draft.alive;
  if (draft.has_lost_one) return {.draft = index};
  if (pod.membership.topology.NamesLevel()) draft.job.topology = pod.membership.topology;
  if (!pod.terms->queue.empty()) draft.job.queue = pod.terms->queue;
  draft.job.run_time = std::max(draft.job.run_time, pod.terms->run_time);
  draft.first_wave.push_back({ShapeOf(pod)});
  return {.draft = index, .member = draft.first_wave.size() - 1};
}

void Chronicle::See(const muster::Node& node) {
  unlisted_[ApiResource::kNodes].erase(node.name);
  Node seen{node};
  seen.capacity = WithNamedGpus(node.capacity);
  seen.allocatable = WithNamedGpus(node.allocatable);
  if (!seen.allocatable.Find(kPods)) seen.allocatable.Set(kPods, kUsualPods);
  const Node* known = Find(nodes_, node.name);
  if (known != nullptr && SchedulesAlike(*known, seen)) return;
  history_.nodes.push_back({now_, nodes_[node.name] = std::move(seen)});
}

void Chronicle::LosePod(const Symbol& uid) {
  const auto gone = pods_.extract(uid);
  if (!gone) return;
  const Part& part = gone->second;
  if (part.resident) history_.residents[*part.resident].until = now_;
  if (!part.draft) return;
  Draft& draft = drafts_[*part.draft];
  draft.has_lost_one = true;
  if (--draft.alive > 0) return;
  draft.end = now_;
  open_drafts_.erase(draft.group);
}

void Chronicle::LoseNode(const Symbol& name) {
  if (const auto gone = nodes_.extract(name))
    history_.nodes.push_back({now_, gone.mapped(), /*is_deletion=*/true});
}

History Chronicle::Finish(const Place& end) {
  for (Resident& resident : history_.residents) resident.until = std::min(resident.until, now_);
  std::vector<std::size_t> order(drafts_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t i) {
    return std::tuple(drafts_[i].job.submit, drafts_[i].created, i);
  });
  for (const std::size_t i : order) {
    if (drafts_[i].end && !drafts_[i].start)
      ++jobs_by_remark_["deleted before starting, and left out"];
    else history_.jobs.push_back(JobOf(std::move(drafts_[i])));
  }
  for (const auto& [remark, jobs] : jobs_by_remark_)
    history_.notes.Add(end, Concat(CountOf(jobs, "job"), " ", remark));
  return std::move(history_);
}

// Of a job that ran, only the members that were bound count.
PastJob Chronicle::JobOf(Draft draft) {
  PastJob& job = draft.job;
  job.duration = draft.end.value_or(now_) - draft.start.value_or(job.submit);
  if (!draft.end) {
    job.duration = std::max(job.duration, job.run_time);
    ++jobs_by_remark_
        ["had not ended, and got their run time or the time that they had run or waited"];
  }
  bool minds_others = false;
  for (const auto& [shape, was_bound] : draft.first_wave) {
    if (draft.end && !was_bound) continue;
    const Constraints& rules = *shape.constraints;
    minds_others |=
        rules.has_unchecked_rules || !rules.beside_peers.empty() || !rules.apart_from_peers.empty();
    auto part = std::ranges::find(job.parts, shape, &PastJob::Part::shape);
    if (part == job.parts.end()) part = job.parts.insert(part, {.shape = shape});
    ++part->pods;
  }
  if (minds_others) ++jobs_by_remark_["had pod affinity or topology spread, which is left out"];
  return std::move(job);
}

}  // namespace muster::sim
