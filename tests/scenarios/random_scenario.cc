#include "scenarios/random_scenario.h"

#include <array>
#include <set>
#include <vector>

#include "scenarios/random_author.h"

namespace muster::test {
namespace {

// The cluster is small and names are reused, so that events collide.
constexpr std::int64_t kNodeNames = 6;
constexpr std::int64_t kMostGangs = 6;
constexpr std::int64_t kSingleNames = 3;

constexpr std::string_view kTainted = "'taints':[{'key':'team','effect':'NoSchedule'}]";
constexpr std::string_view kCordoned = "'unschedulable':true";

class FaultAuthor : public RandomAuthor {
 public:
  // A quarter of the seeds run without planning. Another quarter have no faults, so that a job that
  // fits has no excuse to wait. A third bind directly.
  explicit FaultAuthor(std::uint64_t seed)
      : RandomAuthor(seed), plans_(seed % 4 != 0), is_calm_(seed % 4 == 1) {
    Configure(seed);
    for (std::int64_t nodes = 2 + Below(5); nodes > 0; --nodes) AddNode();
    for (std::int64_t steps = 15 + Below(30); steps > 0; --steps) {
      if (!is_calm_ && Below(3) == 0) Break();
      else Disturb();
      if (Below(3) != 0) Pause();
    }
    Line("{'fault':'none'}");
    for (const Gang& gang : gangs_) {
      if (!plans_ && gang.needs_plan)
        Delete(Concat(gang.is_job ? "'job':'" : "'group':'", gang.name, "'"));
    }
    Line("{'advance':'", plans_ ? "20m" : "1h", "'}");
    Line("{'assert':{'gangsThatFit':0}}");
    for (const std::string& selection : created_) Delete(selection);
    Line("{'advance':'10m'}");
    Line("{'assert':{'pods':0,'leftovers':0}}");
  }

 private:
  struct Gang {
    std::string name;
    std::int64_t size = 0;
    std::string metadata;  // Members of a pod's.
    std::vector<std::string> specs;
    bool is_job = false;
    bool needs_plan = false;  // Placed one by one, its members may never find the way that fits.

    [[nodiscard]] const std::string& SpecOf(std::int64_t member) const {
      return specs[static_cast<std::size_t>(member * std::ssize(specs) / size)];
    }
  };

  struct Node {
    std::string_view rack;
    std::string_view pool;
    std::string_view spec;
    std::int64_t gpus = 0;
  };

  void Configure(std::uint64_t seed) {
    Line("{'configure':{'seed':", seed, ",'planning':", plans_ ? "true" : "false",
         ",'directBind':", seed % 3 == 0 ? "true" : "false",
         ",'gangTimeoutMs':", Pick({"20000", "45000", "120000"}), "}}");
    if (is_calm_) return;
    Line("{'configure':{'requestTimeoutMs':", Pick({"5000", "30000"}),
         ",'qps':", Pick({"2", "100", "100"}), ",'burst':", Pick({"1", "200"}),
         ",'maxInFlight':", Pick({"2", "32"}), "}}");
  }

  void Disturb() {
    const std::int64_t choice = Below(20);
    if (gangs_.empty() || choice < 4) AddGang();
    else if (choice < 6) ReplacePod();
    else if (choice < 8) AddSingle();
    else if (choice < 10) Delete(AnyPod(), Pick({"", "", ",'grace':'3s'"}));
    else if (choice == 10) Patch();
    else if (choice < 13) AddNode();
    else if (choice < 16) ChangeNode();
    else if (choice == 16) Delete(Concat("'node':'n", Below(kNodeNames), "'"));
    else if (choice == 17) Delete(Concat("'group':'", AnyGang().name, "'"));
    else if (choice == 18) ChangeWhileStarting();
    else Line("{'finish':{", AnyPod(), ",'ignoreNotFound':true,'failed':", Chance(3), "}}");
  }

  void Break() {
    const std::int64_t choice = Below(8);
    if (choice < 4) BreakRequests();
    else if (choice < 6) BreakWatch();
    else if (choice == 6) Line("{'fault':'restart'}");
    else ReplacePodWhileBinding();
  }

  void AddNode() {
    const std::int64_t number = Below(kNodeNames);
    SetNode(number, {Rack(), Pick({"a", "a", "b"}), NodeSpec(), Below(7)});
    if (Below(2) == 0) Line("{'load':{'node':'n", number, "','cpu':", Below(100), "}}");
  }

  void ChangeNode() {
    const std::int64_t number = Below(kNodeNames);
    Node node = nodes_[static_cast<std::size_t>(number)];
    const std::int64_t choice = Below(4);
    if (choice == 0) node.rack = Rack();
    else if (choice == 1) node.pool = Pick({"a", "b"});
    else if (choice == 2) node.spec = node.spec.empty() ? Pick({kTainted, kCordoned}) : "";
    else node.gpus = Below(7);
    SetNode(number, node);
  }

  void SetNode(std::int64_t number, const Node& node) {
    nodes_[static_cast<std::size_t>(number)] = node;
    Line("{'kind':'Node','metadata':{'name':'n", number, "','labels':{", node.rack, "'pool':'",
         node.pool, "'}},'spec':{", node.spec,
         "},'status':{'allocatable':{'cpu':'8','nvidia.com/gpu':'", node.gpus, "'}}}");
  }

  std::string_view Rack() { return Below(8) == 0 ? "" : Pick({"'rack':'r0',", "'rack':'r1',"}); }
  std::string_view NodeSpec() { return Below(4) == 0 ? Pick({kTainted, kCordoned}) : ""; }

  void AddGang() {
    if (std::ssize(gangs_) == kMostGangs) return ReplacePod();
    Gang gang{.name = Concat("g", gangs_.size()), .size = 2 + Below(5), .specs = {Spec()}};
    gang.is_job = Below(2) == 0;
    for (std::int64_t more = gang.is_job ? 0 : Below(3); more > 0; --more)
      gang.specs.push_back(Spec());
    const std::string_view topology = Pick({"", "", "", "'muster.sched/prefer-topology':'rack',",
                                            "'muster.sched/require-topology':'rack',",
                                            "'kueue.x-k8s.io/podset-required-topology':'rack',"});
    gang.needs_plan = gang.specs.size() > 1 || topology.contains("require");
    gang.metadata =
        Concat(",'labels':{'muster.sched/group':'", gang.name, "'},'annotations':{", topology,
               "'muster.sched/min-count':'", gang.size - (Below(4) == 0 ? 1 : 0), "'}");
    gangs_.push_back(gang);
    if (gang.is_job) {
      created_.insert(Concat("'job':'", gang.name, "'"));
      return Line("{'kind':'Job','metadata':{'name':'", gang.name,
                  "'},'spec':{'parallelism':", gang.size, ",'completions':", gang.size + Below(3),
                  ",'template':{'metadata':{", gang.metadata.substr(1), "},", gang.SpecOf(0),
                  "}}}");
    }
    for (std::int64_t i = Below(4) == 0 ? 1 : 0; i < gang.size; ++i) SetMember(gang, i);
  }

  // The name may be that of a pod that exists, or did.
  void ReplacePod() {
    const Gang& gang = AnyGang();
    if (gang.is_job) return AddSingle();
    SetMember(gang, Below(gang.size));
  }

  void SetMember(const Gang& gang, std::int64_t member) {
    SetPod(Concat(gang.name, "-", member), gang.metadata, gang.SpecOf(member));
  }

  void AddSingle() {
    const std::string name = Concat("single-", Below(kSingleNames));
    SetPod(name, "", Spec(Pick({"muster", "default-scheduler"})));
  }

  // A planned gang holds for a few milliseconds, which chance alone would seldom hit.
  void ChangeWhileStarting() {
    AddGang();
    Line("{'advance':'", 2 + Below(8), "ms'}");
    for (std::int64_t changes = 1 + Below(3); changes > 0; --changes) {
      if (Below(3) == 0) AddSingle();
      else ChangeNode();
    }
  }

  // Another scheduler binds a namesake before the module hears how its own binding went. Chance
  // alone would hardly bring that about.
  void ReplacePodWhileBinding() {
    const std::string name = Concat("single-", Below(kSingleNames));
    Line("{'fault':{'request':'binding','pod':'", name, "','late':'2s','lost':'",
         Pick({"request", "reply"}), "'}}");
    SetPod(name, "", Spec());
    Line("{'advance':'1s'}");
    Line("{'fault':{'watch':'pods','late':'5s','for':'1s'}}");
    SetPod(name, "", Spec("default-scheduler"));
  }

  void SetPod(const std::string& name, std::string_view metadata, std::string_view spec) {
    const std::string selection = Concat("'pod':'", name, "'");
    if (!created_.insert(selection).second) Delete(selection);
    Line("{'kind':'Pod','metadata':{'name':'", name, "'", metadata, "},", spec, "}");
  }

  std::string Spec(std::string_view scheduler = "muster") {
    const std::string_view priority = Pick({"0", "0", "10"});
    const std::string_view constraint =
        Pick({"", "", "", "'nodeSelector':{'pool':'a'},",
              "'tolerations':[{'key':'team','operator':'Exists'}],"});
    const std::string_view port = Below(8) == 0 ? "'ports':[{'hostPort':80}]," : "";
    return Concat("'spec':{'schedulerName':'", scheduler, "','priority':", priority, ",",
                  constraint, "'containers':[{'name':'main',", port, "'resources':{'limits':{",
                  Pick({"'nvidia.com/gpu':1", "'nvidia.com/gpu':1", "'nvidia.com/gpu':2", "'cpu':3",
                        "'cpu':5,'nvidia.com/gpu':1"}),
                  "}}}]}");
  }

  void Patch() {
    const std::string pods = Below(2) == 0 ? AnyPod() : Concat("'group':'", AnyGang().name, "'");
    for (std::int64_t calls = 1 + Below(3); calls > 0; --calls) {
      Line("{'patch':{", pods, ",'ignoreNotFound':true,'conditions':[{'type':'example.com/",
           Pick({"A", "B"}), "','status':'", Pick({"True", "False"}), "'}]}}");
      if (Below(2) == 0) Line("{'advance':'1ms'}");
    }
  }

  void BreakRequests() {
    Line("{'fault':{",
         Pick({"", "'request':'binding',", "'request':'binding',", "'request':'patch',",
               "'request':'read',"}),
         Pick({"'status':500", "'status':504,'stored':true", "'status':429,'retryAfter':'3s'",
               "'status':409", "'status':403", "'lost':'request'", "'lost':'reply'", "'late':'2s'",
               "'late':'40s'"}),
         Pick({"", ",'times':3", ",'times':12", ",'for':'30s'", ",'for':'3m'"}), "}}");
  }

  void BreakWatch() {
    Line("{'fault':{'watch':'", Pick({"pods", "pods", "nodes"}), "'",
         Pick({"", ",'status':410", ",'for':'20s'", ",'status':410,'for':'40s'",
               ",'status':503,'for':'3m'", ",'late':'2s','for':'1m'", ",'late':'25s','for':'1m'"}),
         "}}");
  }

  void Delete(std::string_view selection, std::string_view more = "") {
    Line("{'delete':{", selection, more, ",'ignoreNotFound':true}}");
  }

  const Gang& AnyGang() { return gangs_[static_cast<std::size_t>(Below(std::ssize(gangs_)))]; }

  std::string AnyPod() {
    if (Below(5) == 0) return Concat("'pod':'single-", Below(kSingleNames), "'");
    const Gang& gang = AnyGang();
    return Concat("'pod':'", gang.name, "-", Below(gang.size + 1), "'");
  }

  // The shortest ones end while requests are in flight.
  void Pause() {
    if (Below(2) == 0) return Line("{'advance':'", 1 + Below(20), "ms'}");
    const std::string_view pause = Pick({"1s", "3s", "12s", "40s", "3m"});
    Line("{'advance':'", pause, "'}");
    if (is_calm_ && (pause == "40s" || pause == "3m")) Line("{'assert':{'gangsThatFit':0}}");
  }

  bool plans_;
  bool is_calm_;
  std::array<Node, kNodeNames> nodes_;
  std::vector<Gang> gangs_;
  std::set<std::string> created_;
};

}  // namespace

std::string RandomScenario(std::uint64_t seed) { return FaultAuthor(seed).Take(); }

}  // namespace muster::test
