// The model cluster's own rules, and what it says of input that it cannot use.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/text.h"
#include "scenarios/simulate.h"

namespace muster::test {
namespace {

using Catch::Matchers::ContainsSubstring;

// Single quotes stand for double ones.
Ran Play(const auto&... parts) {
  std::string json = Concat(parts...);
  std::ranges::replace(json, '\'', '"');
  return SimulateJson(json);
}

void CheckHolds(const auto&... parts) {
  const Ran ran = Play(parts...);
  CAPTURE(ran.out, ran.err);
  CHECK(ran.exit_code == 0);
}

constexpr std::string_view kNode =
    "{'kind':'Node','metadata':{'name':'n','labels':{'rank':'3'}},"
    "'status':{'capacity':{'cpu':4,'memory':'1Gi','pods':2}}}\n";

std::string Container(std::string_view requests, std::string_view more = "") {
  return Concat("{'name':'c','resources':{'requests':{", requests, "}}", more, "}");
}

std::string Pod(std::string_view name, std::string_view spec = "", std::string_view requests = "") {
  return Concat("{'kind':'Pod','metadata':{'name':'", name, "'},'spec':{'schedulerName':'muster',",
                spec, "'containers':[", Container(requests), "]}}\n");
}

bool Fits(std::string_view spec, std::string_view requests = "") {
  const Ran ran = Play(kNode, Pod("p", spec, requests));
  REQUIRE(ran.err.empty());
  return ran.out.contains("1 pod bound to n");
}

TEST_CASE("A pod needs the most that its containers need at any one time") {
  CHECK(Fits("", "'cpu':4,'memory':'1Gi'"));
  CHECK(!Fits("", "'cpu':'4001m'"));
  CHECK(!Fits("", "'memory':'1025Mi'"));
  CHECK(!Fits("", "'example.com/fpga':1"));
  CHECK(!Fits("'overhead':{'cpu':1},", "'cpu':4"));
  CHECK(!Fits("'resources':{'requests':{'cpu':5}},"));

  const std::string init = Container("'cpu':3");
  const std::string sidecar = Container("'cpu':2", ",'restartPolicy':'Always'");
  CHECK(Fits(Concat("'initContainers':[", init, "],"), "'cpu':3"));
  CHECK(!Fits(Concat("'initContainers':[", sidecar, "],"), "'cpu':3"));
  CHECK(Fits(Concat("'initContainers':[", init, ",", sidecar, "],")));
  CHECK(!Fits(Concat("'initContainers':[", sidecar, ",", init, "],")));
}

TEST_CASE("Required node affinity takes each operator") {
  const auto fits = [](std::string_view key, std::string_view op, std::string_view value) {
    return Fits(Concat(
        "'affinity':{'nodeAffinity':{'requiredDuringSchedulingIgnoredDuringExecution':{",
        "'nodeSelectorTerms':[{},{'", key == "metadata.name" ? "matchFields" : "matchExpressions",
        "':[{'key':'", key, "','operator':'", op, "','values':['", value, "']}]}]}}},"));
  };
  CHECK((fits("rank", "In", "3") && !fits("rank", "In", "4") && !fits("other", "In", "3")));
  CHECK((fits("other", "NotIn", "3") && !fits("rank", "NotIn", "3")));
  CHECK((fits("rank", "Exists", "") && !fits("other", "Exists", "")));
  CHECK((fits("other", "DoesNotExist", "") && !fits("rank", "DoesNotExist", "")));
  CHECK((fits("rank", "Gt", "2") && !fits("rank", "Gt", "3")));
  CHECK((fits("rank", "Lt", "10") && !fits("rank", "Lt", "3")));
  CHECK((fits("metadata.name", "In", "n") && !fits("metadata.name", "In", "m")));
}

TEST_CASE("Priority decides who gets a node's last places, and a snapshot teaches its classes") {
  CheckHolds(
      kNode, Pod("running", "'nodeName':'n','priorityClassName':'high','priority':9,"), Pod("low"),
      Pod("high", "'priorityClassName':'high',"), "{'settle':true}",
      "{'assert':{'pod':'high','boundTo':'n'}}{'assert':{'pod':'low','why':'Too many pods'}}");
}

TEST_CASE("A workload replaces its pods, and can be scaled") {
  const auto deployment = [](int replicas) {
    return Concat("{'kind':'Deployment','metadata':{'name':'web'},'spec':{'replicas':", replicas,
                  ",'template':{'spec':{'containers':[{'name':'c'}]}}}}");
  };
  CheckHolds(kNode, deployment(2), "{'steps':['settle',{'delete':{'pod':'web-0','grace':'30s'}},",
             "'settle',{'assert':{'pod':'web-2','waiting':1}},{'advance':'30s'},",
             "{'assert':{'pod':'web-2','bound':1}}]}", deployment(1),
             "{'assert':{'pods':1}}{'delete':{'node':'n'}}{'settle':true}",
             "{'assert':{'pods':1,'why':'no nodes available'}}");
}

TEST_CASE("What is not modelled is named") {
  const Ran ran = Play(
      kNode, Pod("a", "'topologySpreadConstraints':[],'nodeSelecter':{},"),
      Pod("b", "'affinity':{'podAffinity':{'requiredDuringSchedulingIgnoredDuringExecution':[]}},"),
      Pod("c", "'volumes':[{'persistentVolumeClaim':{}}],'priorityClassName':'gold',"),
      "{'apiVersion':'autoscaling/v2','kind':'HorizontalPodAutoscaler'}\n",
      "{'fault':{'request':'read','status':500}}\n",
      "{'kind':'Pod','metadata':{'name':'d'},'spec':{'containers':[{}]}}\n",
      "{'apiVersion':'v1','kind':'PersistentVolumeClaim'}");
  for (const char* note : {
           "line 2: spec.topologySpreadConstraints is not modelled",
           "line 2: spec.nodeSelecter is not modelled",
           "line 3: spec.affinity.podAffinity.required",
           "line 4: spec.volumes[].persistentVolumeClaim is not modelled",
           "line 4: the PriorityClass gold is unknown",
           "line 5: the kind \"HorizontalPodAutoscaler\" of autoscaling/v2 is not modelled",
           "line 6: no request met this fault",
           "line 7: no scheduler is named",
           "line 8: the kind \"PersistentVolumeClaim\" of v1 is not modelled",
       }) {
    CHECK_THAT(ran.out, ContainsSubstring(note));
  }
}

TEST_CASE("A host port is taken once on a node, also by way of the host's network") {
  const Ran ran = Play(
      kNode,
      "{'kind':'Pod','metadata':{'name':'a'},'spec':{'containers':[{'ports':[{'hostPort':80}]}]}}",
      "{'kind':'Pod','metadata':{'name':'b'},'spec':{'hostNetwork':true,"
      "'containers':[{'ports':[{'containerPort':80}]}]}}");
  CHECK_THAT(ran.out,
             ContainsSubstring("default/b: 1 pod found no node: node(s) didn't have free"));
}

TEST_CASE("Each kind of assertion can fail") {
  const auto failure = [](std::string_view assertion) {
    const Ran ran = Play(kNode, Pod("p"), "{'advance':'1ms'}\n{'assert':{", assertion, "}}");
    CHECK(ran.exit_code == 1);
    return ran.err;
  };
  CHECK(failure("'bound':{'atLeast':1}") ==
        "FAILED line 4: the cluster: bound: expected at least 1, actual 0\n");
  CHECK_THAT(failure("'pod':'q','bound':0"), ContainsSubstring("expected pods, actual none"));
  CHECK_THAT(failure("'boundTo':'n'"), ContainsSubstring(R"(expected "n", actual "")"));
  CHECK_THAT(failure("'why':'cpu'"), ContainsSubstring("it has not been tried yet"));
  CHECK_THAT(failure("'gangsThatFit':0"), ContainsSubstring("actual 1 (default/p)"));
  CHECK_THAT(failure("'leftovers':0"), ContainsSubstring("(pods: 1)"));
}

TEST_CASE("A span counts the values of a label that every node of the pods must have") {
  const auto failure = [](std::string_view spans) {
    return Play(kNode, Pod("p"), "{'settle':true}{'assert':{'spans':{", spans, "}}}").err;
  };
  CHECK(failure("'rank':1").empty());
  CHECK_THAT(failure("'rank':{'atLeast':2}"),
             ContainsSubstring("expected at least 2, actual 1 (3)"));
  CHECK_THAT(failure("'rnak':1"), ContainsSubstring("spans rnak: the node n has no such label"));
}

TEST_CASE("A gang that fits is found where giving each pod the first node with room fails") {
  const auto member = [](std::string_view name, std::string_view cpu) {
    return Concat(
        "{'kind':'Pod','metadata':{'name':'", name,
        "','labels':{'muster.sched/group':'g'},'annotations':{'muster.sched/min-count':'2'}},",
        "'spec':{'containers':[", Container(Concat("'cpu':", cpu)), "]}}");
  };
  constexpr std::string_view kSmall =
      "{'kind':'Node','metadata':{'name':'small'},'status':{'capacity':{'cpu':1}}}";
  CheckHolds(kNode, kSmall, member("a", "1"), member("b", "4"), "{'assert':{'gangsThatFit':1}}");
  CheckHolds(kNode, kSmall, member("a", "2"), member("b", "4"), "{'assert':{'gangsThatFit':0}}");
}

TEST_CASE("Input that makes no sense is refused with its line and cause") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"{'advnce':'1s'}", "advnce: unknown step"},
      {"{'advance':30}", "advance: \"30\" is not a duration"},
      {"{'settle':null}", "a step needs a value"},
      {"{'assert':{'pod':'p'}}", "assert: needs one of pods, bound"},
      {"{'assert':{'pod':'p','patches':0}}", "assert.patches: is about the whole cluster"},
      {"{'delete':{'pod':'p','job':'j'}}", "delete.job: cannot be given with pod"},
      {"{'delete':{'pod':'q'}}", "there is no pod default/q"},
      {"{'finish':{'pod':'p'}}", "there is no running pod in pod default/p"},
      {"{'load':{'node':'m','cpu':5}}", "there is no node m"},
      {"{'load':{'node':'n','cpu':'90%'}}", "load.cpu: must be a number"},
      {"{'force':{'pod':'q','node':'n'}}", "there is no waiting pod default/q"},
      {"{'fault':{'request':'bind'}}", "fault.request: \"bind\" is not one of binding"},
      {"{'fault':{'request':'patch'}}", "fault: needs one of status, lost, late"},
      {"{'fault':{'watch':'pods','late':'1s'}}", "fault.for: is missing"},
      {"{'configure':{'qsp':1}}", "configure.qsp: unknown field"},
      {"{'patch':{'pod':'p','conditions':[{'type':'A'}]}}",
       "call.conditions[0].status: is missing"},
      {"{'op':'tick','now':1}", "this is a message for the module"},
      {"[]", "a list of objects and steps must be under"},
      {"{'kind':'node'}", "kind: \"node\" must be spelt Node"},
      {"{'apiVersion':'v1'}", "kind: is missing"},
      {"{'kind':'Node',\n'metadata':{'name':'m'}}", "status.allocatable: is missing"},
      {"{'kind':'Job','spec':{'replicas':2}}", "spec.replicas: a Job counts its pods with"},
      {Pod("p"), "the pod default/p already exists"},
      {Pod("q", "", "'cpu':'two'"), "spec.containers[0].resources.requests.cpu: \"two\" is not a"},
  };
  for (const auto& [input, cause] : cases) {
    const Ran ran = Play(kNode, Pod("p"), input);
    CHECK(ran.exit_code == 2);
    CHECK_THAT(ran.err, ContainsSubstring("muster: line 3: " + cause));
  }
  CHECK(Play("").err == "muster: the input has no nodes, pods or steps\n");
}

TEST_CASE("A list that is read and served in pages keeps its lines and all its items") {
  const std::string padding = Concat("'hostname':'", std::string(2000, 'x'), "','nodeName':'n',");
  std::string items;
  for (int i = 0; i < 700; ++i) items += Concat(" ", Pod(Concat("p", i), padding), ",");
  const std::string start = "{'apiVersion':'v1','items':[\n" + items;
  CheckHolds(start, Pod("last", padding), "],'kind':'List'}",
             "{'settle':true}{'assert':{'bound':701,'leftovers':{'atLeast':701}}}");
  CHECK_THAT(Play(start, Pod("Last"), "],'kind':'List'}").err,
             ContainsSubstring("line 702: metadata.name: \"Last\" is not a valid name"));
}

}  // namespace
}  // namespace muster::test
