#include <algorithm>
#include <vector>

#include "scenarios/random_author.h"
#include "scenarios/random_scenario.h"

namespace muster::test {
namespace {

constexpr std::int64_t kGpusOfNode = 4;
constexpr std::int64_t kTeams = 3;

class QueueAuthor : public RandomAuthor {
 public:
  // Half of the seeds have teams, and half of either kind have preemption.
  explicit QueueAuthor(std::uint64_t seed)
      : RandomAuthor(seed),
        has_teams_(seed % 2 == 0),
        preempts_(seed % 4 >= 2),
        all_state_run_times_(seed % 3 != 0) {
    AddNodes();
    Configure();
    if (preempts_) AddBudget();
    for (std::int64_t job = 0, jobs = 12 + Below(14); job < jobs; ++job) {
      AddJob(job);
      Line("{'advance':'", 1000 + Below(Below(3) == 0 ? 90'000 : 15'000), "ms'}");
      if (Below(15) == 0) Line("{'fault':'restart'}");
    }
    for (std::int64_t minute = 0; minute < 10; ++minute) Line("{'advance':'1m'}");
    Line("{'advance':'6h'}");
    Line("{'assert':{'fouls':0}}");
    Line("{'assert':{'selector':'can-start','ignoreNotFound':true,'waiting':0,'bound':0}}");
  }

 private:
  void AddNodes() {
    nodes_ = 3 + Below(4);
    for (std::int64_t node = 0; node < nodes_; ++node) {
      Line("{'kind':'Node','metadata':{'name':'n", node, "','labels':{'rack':'r", node % 2,
           "'}},'status':{'allocatable':{'cpu':'64','nvidia.com/gpu':'", kGpusOfNode, "'}}}");
    }
  }

  void Configure() {
    std::string queues;
    const std::int64_t gpus = nodes_ * kGpusOfNode;
    for (std::int64_t team = 0; has_teams_ && team < kTeams; ++team) {
      Team& own = teams_.emplace_back(Below(gpus / kTeams + 1));
      own.limit = Below(2) == 0 ? gpus : own.guaranteed + 1 + Below(gpus / 2);
      queues += Concat(team == 0 ? "" : ",", "{'name':'t", team, "','namespaces':['t", team,
                       "'],'weight':", 1 + Below(3), ",'limit':{'nvidia.com/gpu':", own.limit, "}");
      if (own.guaranteed > 0)
        queues += Concat(",'guaranteed':{'nvidia.com/gpu':", own.guaranteed, "}");
      queues += "}";
    }
    Line("{'configure':{'preemption':", preempts_ ? "true" : "false", ",'directBind':", Chance(3),
         ",'queues':[", queues, "]}}");
  }

  void AddBudget() {
    Line("{'apiVersion':'policy/v1','kind':'PodDisruptionBudget','metadata':{'name':'b',",
         "'namespace':'t0'},'spec':{'minAvailable':", 1 + Below(3),
         ",'selector':{'matchLabels':{'guarded':'true'}}}}");
  }

  // A run time that is stated always holds.
  std::string RunTimes() {
    const std::int64_t seconds = 20 + Below(Below(4) == 0 ? 900 : 150);
    std::string times = Concat("'muster.sched/simulated-run-time':'", seconds, "s',");
    if (Below(6) != 0 || all_state_run_times_)
      times +=
          Concat("'muster.sched/run-time':'", seconds + (Below(2) == 0 ? 1 : Below(90) + 1), "s',");
    return times;
  }

  void AddJob(std::int64_t number) {
    const std::int64_t team = has_teams_ ? Below(kTeams) : 0;
    const std::int64_t gpus = std::int64_t{1} << Below(3);
    const std::int64_t pods = 1 + Below(Below(3) == 0 ? nodes_ + 1 : 2);
    const std::int64_t minimum = pods - (pods > 1 && Below(6) == 0 ? 1 : 0);
    const bool is_in_one_rack = Below(5) == 0;
    const bool is_protected = preempts_ && Below(6) == 0;

    std::int64_t most = (is_in_one_rack ? (nodes_ + 1) / 2 : nodes_) * kGpusOfNode;
    if (has_teams_) {
      const Team& own = teams_[static_cast<std::size_t>(team)];
      most = std::min(most, is_protected ? own.guaranteed : own.limit);
    }
    std::string labels = Concat("'muster.sched/group':'j", number, "','guarded':'", Chance(3), "'");
    if (pods * gpus <= most) labels += ",'can-start':'true'";
    std::string annotations = RunTimes();
    if (is_in_one_rack) annotations += "'muster.sched/require-topology':'rack',";
    if (is_protected) annotations += "'muster.sched/preemptible':'false',";
    const std::string_view priority = Pick({"0", "0", "0", "5", "10"});
    const std::string_view policy = Pick({"'preemptionPolicy':'Never',", "", "", "", ""});
    Line("{'kind':'Job','metadata':{'name':'j", number, "','namespace':'t", team,
         "'},'spec':{'parallelism':", pods, ",'completions':", pods,
         ",'template':{'metadata':{'labels':{", labels, "},'annotations':{", annotations,
         "'muster.sched/min-count':'", minimum,
         "'}},'spec':{'schedulerName':'muster','priority':", priority, ",", policy,
         "'terminationGracePeriodSeconds':", Pick({"1", "30"}),
         ",'containers':[{'name':'main','resources':{'limits':{'nvidia.com/gpu':", gpus,
         "}}}]}}}}");
  }

  struct Team {
    std::int64_t guaranteed = 0;
    std::int64_t limit = 0;
  };

  bool has_teams_;
  bool preempts_;
  bool all_state_run_times_;
  std::int64_t nodes_ = 0;
  std::vector<Team> teams_;
};

}  // namespace

std::string RandomQueue(std::uint64_t seed) { return QueueAuthor(seed).Take(); }

}  // namespace muster::test
