#include "sim/fit/fit.h"

#include <algorithm>

#include "sim/cluster/object_json.h"
#include "sim/fit/decisions.h"
#include "sim/fit/doubts.h"
#include "sim/workloads/json_merge.h"

namespace muster::sim {
namespace {

using protocol::FitQuestion;

// Whatever the settings say, the copy decides at once and on its own.
constexpr std::string_view kOverrides =
    R"({"planning":true,"sources":[],"lease":{},"reconcile":"off","qps":100000,"burst":100000})";

struct Policy {
  Settings settings;
  bool is_given = false;
  bool preempts = false;
};

Policy PolicyOf(const std::vector<Step>& policies, const FitQuestion& question) {
  Policy policy{.is_given = !policies.empty(), .preempts = question.preemption};
  if (policy.is_given) policy.settings = std::get<Settings>(policies.front().action);
  json::Reader in(policy.settings.json);
  in.Member("preemption", [&] { policy.preempts |= in.Bool(); });
  return policy;
}

std::vector<std::string> Assumptions(const Policy& policy) {
  std::vector<std::string> assumed;
  if (!policy.is_given) assumed.emplace_back("no queues or quotas, since --settings is not given");
  if (!policy.preempts) assumed.emplace_back("no preemption, since --preemption is not given");
  assumed.emplace_back(
      "Muster runs and plans, and no ResourceQuota, LimitRange, webhook or running pod's "
      "anti-affinity stands in the way");
  return assumed;
}

// Its pods would join those, and the answer would be for neither.
std::string Clash(const Candidate& candidate, const ClusterCopy::Facts& cluster) {
  for (const Pod& pod : candidate.pods) {
    if (cluster.live_groups.contains(pod.group) || cluster.pods.contains(pod.meta.name)) {
      return Concat(pod.Family(), " is in the cluster already: give this one another name, or see ",
                    "`muster queue`");
    }
  }
  return {};
}

// As the youngest of all. A pod in no gang is planned only once the scheduler has tried it.
void Submit(Candidate& candidate, ClusterCopy& copy, Millis now) {
  const Millis created = std::max(now, copy.facts().newest_pod + kSecond);
  for (const GroupDocument& group : candidate.groups) copy.Send(ToJson(group));
  std::int64_t serial = 0;
  for (Pod& pod : candidate.pods) {
    pod.meta.uid = Symbol(Concat("candidate-", ++serial));
    pod.meta.created = created;
    pod.status = {};
    if (pod.group.empty() && pod.waiting() && !pod.spec->gated) {
      pod.status.conditions = {{.type = Symbol(kPodScheduled),
                                .status = Symbol("False"),
                                .reason = Symbol("Unschedulable")}};
    }
    copy.Send(ToJson(pod));
  }
}

// Why a pod would not get as far as the queue, if it would not.
std::optional<JobAnswer> Obstacle(const Pod& pod, const Candidate& candidate,
                                  const FitQuestion& question, const Policy& policy) {
  const auto answer = [](Prospect starts, const auto&... message) {
    return JobAnswer{.starts = starts, .message = Concat(message...)};
  };
  const Symbol& priority = pod.spec->priority_class;
  if (question.has_priority_classes && !priority.empty() &&
      !candidate.priority_classes.contains(priority))
    return answer(Prospect::kNever, "the cluster has no PriorityClass ", priority);
  if (!pod.waiting())
    return answer(Prospect::kUnsure, "a pod has a node already, so no scheduler is asked");
  if (pod.spec->gated) return answer(Prospect::kUnsure, "it has scheduling gates");
  if (std::ranges::count(policy.settings.scheduler_names, pod.scheduler) == 0) {
    return answer(Prospect::kUnsure, "its scheduler is ", Quote(pod.scheduler),
                  ", which is not among the schedulerNames of Muster's settings");
  }
  return std::nullopt;
}

std::vector<JobAnswer> AnswerEach(const Candidate& candidate, const Decisions& decisions,
                                  const FitQuestion& question, const Policy& policy) {
  std::map<std::string, std::vector<const Pod*>> families;
  for (const Pod& pod : candidate.pods) families[pod.Family()].push_back(&pod);
  std::vector<JobAnswer> answers;
  for (const auto& [name, pods] : families) {
    std::optional<JobAnswer> stopped;
    for (const Pod* pod : pods) {
      if (!stopped) stopped = Obstacle(*pod, candidate, question, policy);
    }
    JobAnswer& answer = answers.emplace_back(stopped ? *stopped : decisions.AnswerFor(pods));
    answer.name = name;
    answer.pods = static_cast<std::int32_t>(pods.size());
  }
  return answers;
}

}  // namespace

std::expected<FitAnswer, std::string> Fit(const LiveCluster& cluster, Scenario manifests,
                                          const std::vector<Step>& policies) {
  const FitQuestion& question = cluster.question;
  const Policy policy = PolicyOf(policies, question);
  manifests.start = question.now;
  manifests.steps.insert(manifests.steps.begin(), policies.begin(), policies.end());
  auto candidate = MakeCandidate(std::move(manifests));
  if (!candidate) return std::unexpected(candidate.error());

  ClusterCopy copy;
  copy.Restore(cluster.snapshot);
  if (const std::string clash = Clash(*candidate, copy.facts()); !clash.empty())
    return std::unexpected(clash);
  Submit(*candidate, copy, question.now);
  copy.Configure(MergeJson(MergeJson(policy.settings.json, kOverrides),
                           policy.preempts ? R"({"preemption":true})" : R"({"preemption":false})"));
  copy.Decide(question.now);
  if (!copy.error().empty()) return std::unexpected("the module refused: " + copy.error());

  const Decisions decisions(copy);
  const auto doubts = Doubts(*candidate, question, copy.facts(), decisions.groups());
  FitAnswer answer{.now = question.now,
                   .jobs = AnswerEach(*candidate, decisions, question, policy),
                   .unchecked = {doubts.begin(), doubts.end()},
                   .unread = question.gaps,
                   .assumed = Assumptions(policy),
                   .notes = candidate->notes.Lines()};
  for (JobAnswer& job : answer.jobs) {
    if (!doubts.empty()) job.starts = std::max(job.starts, Prospect::kUnsure);
    answer.starts = std::max(answer.starts, job.starts);
  }
  return answer;
}

}  // namespace muster::sim
