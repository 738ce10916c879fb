#include "scenarios/random_scenario.h"

#include <initializer_list>
#include <set>
#include <vector>

#include "base/jitter.h"
#include "base/text.h"

namespace muster::test {
namespace {

// The cluster is small and names are reused, so that events collide.
constexpr std::int64_t kNodeNames = 5;
constexpr std::int64_t kMostGangs = 6;
constexpr std::int64_t kSingleNames = 3;

class Author {
 public:
  explicit Author(std::uint64_t seed) : random_{seed} {
    Line("{'configure':{'seed':", seed, ",'gangTimeoutMs':", Pick({"20000", "45000", "120000"}),
         ",'requestTimeoutMs':", Pick({"5000", "30000"}), ",'qps':", Pick({"2", "100", "100"}),
         ",'burst':", Pick({"1", "200"}), ",'maxInFlight':", Pick({"2", "32"}), "}}");
    for (std::int64_t nodes = 1 + Below(3); nodes > 0; --nodes) SetNode();
    for (std::int64_t steps = 15 + Below(30); steps > 0; --steps) {
      Disturb();
      if (Below(3) != 0) Line("{'advance':'", Pause(), "'}");
    }
    Line("{'fault':'none'}");
    Line("{'advance':'1h'}");
    Line("{'assert':{'gangsThatFit':0}}");
    for (const std::string& selection : created_) Delete(selection);
    Line("{'advance':'10m'}");
    Line("{'assert':{'pods':0,'leftovers':0}}");
  }

  std::string Take() { return std::move(text_); }

 private:
  struct Gang {
    std::string name;
    std::int64_t size = 0;
    std::string metadata;  // Members of a pod's.
    std::string spec;
    bool is_job = false;
  };

  void Disturb() {
    const std::int64_t choice = Below(21);
    if (gangs_.empty() || choice < 3) AddGang();
    else if (choice < 5) ReplacePod();
    else if (choice < 7) Delete(AnyPod(), Pick({"", "", ",'grace':'3s'"}));
    else if (choice < 9) Patch();
    else if (choice < 13) BreakRequests();
    else if (choice < 15) BreakWatch();
    else if (choice == 15) Line("{'fault':'restart'}");
    else if (choice == 16) SetNode();
    else if (choice == 17) Delete(Concat("'node':'n", Below(kNodeNames), "'"));
    else if (choice == 18) Delete(Concat("'group':'", AnyGang().name, "'"));
    else if (choice == 19) ReplacePodWhileBinding();
    else Line("{'finish':{", AnyPod(), ",'ignoreNotFound':true,'failed':", Chance(3), "}}");
  }

  void SetNode() {
    const std::string name = Concat("n", Below(kNodeNames));
    Line("{'kind':'Node','metadata':{'name':'", name, "'},'spec':{'unschedulable':", Chance(8),
         "},'status':{'allocatable':{'cpu':'8','nvidia.com/gpu':'", 1 + Below(5), "'}}}");
    if (Below(2) == 0) Line("{'load':{'node':'", name, "','cpu':", Below(100), "}}");
  }

  // A gang's members are alike, so that whether it fits does not depend on the order of placing.
  void AddGang() {
    if (std::ssize(gangs_) == kMostGangs) return ReplacePod();
    Gang gang{.name = Concat("g", gangs_.size()), .size = 2 + Below(6), .spec = Spec()};
    gang.is_job = Below(2) == 0;
    gang.metadata = Concat(",'labels':{'muster.sched/group':'", gang.name,
                           "'},'annotations':{'muster.sched/min-count':'",
                           gang.size - (Below(4) == 0 ? 1 : 0), "'}");
    gangs_.push_back(gang);
    if (gang.is_job) {
      created_.insert(Concat("'job':'", gang.name, "'"));
      return Line("{'kind':'Job','metadata':{'name':'", gang.name,
                  "'},'spec':{'parallelism':", gang.size, ",'completions':", gang.size + Below(3),
                  ",'template':{'metadata':{", gang.metadata.substr(1), "},", gang.spec, "}}}");
    }
    for (std::int64_t i = Below(4) == 0 ? 1 : 0; i < gang.size; ++i)
      SetPod(Concat(gang.name, "-", i), gang.metadata, gang.spec);
  }

  // The name may be that of a pod that exists, or did.
  void ReplacePod() {
    const Gang& gang = AnyGang();
    if (gang.is_job) return SetPod(Concat("single-", Below(kSingleNames)), "", Spec());
    SetPod(Concat(gang.name, "-", Below(gang.size)), gang.metadata, gang.spec);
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
    return Concat(
        "'spec':{'schedulerName':'", scheduler, "','priority':", priority,
        ",'containers':[{'name':'main','resources':{'limits':{",
        Pick({"'nvidia.com/gpu':1", "'nvidia.com/gpu':1", "'nvidia.com/gpu':2", "'cpu':3"}),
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
  std::string Pause() {
    if (Below(2) == 0) return Concat(1 + Below(20), "ms");
    return Concat(Pick({"1s", "3s", "12s", "40s", "3m"}));
  }

  std::int64_t Below(std::int64_t bound) {
    return static_cast<std::int64_t>(random_.Next() % static_cast<std::uint64_t>(bound));
  }
  std::string_view Chance(std::int64_t one_in) { return Below(one_in) == 0 ? "true" : "false"; }
  std::string_view Pick(std::initializer_list<std::string_view> choices) {
    return choices.begin()[Below(std::ssize(choices))];
  }

  // Single quotes stand for double ones.
  void Line(const auto&... parts) {
    for (const char c : Concat(parts..., "\n")) text_ += c == '\'' ? '"' : c;
  }

  Jitter random_;
  std::string text_;
  std::vector<Gang> gangs_;
  std::set<std::string> created_;
};

}  // namespace

std::string RandomScenario(std::uint64_t seed) { return Author(seed).Take(); }

}  // namespace muster::test
