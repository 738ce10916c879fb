#include "cluster/control_plane.h"

#include <algorithm>
#include <csignal>
#include <fstream>

#include "cluster/kubeconfig.h"
#include "files/text_file.h"
#include "support/failure.h"

namespace muster::test {
namespace {

const std::string kPods = "/api/v1/namespaces/ml/pods";
const std::string kNodesPath = "/api/v1/nodes";

shim::HttpRequest PostOf(const std::string& path, const Json& object) {
  return {"POST", path, "application/json", object.dump()};
}

std::vector<std::string> WithFlags(std::vector<std::string> command,
                                   const std::vector<std::string>& flags) {
  command.insert(command.end(), flags.begin(), flags.end());
  return command;
}

}  // namespace

ControlPlane::ControlPlane(const std::vector<std::string>& flags)
    : servers_(WithFlags({SourcePath("scripts/control-plane.sh"), scratch_.Path()}, flags)) {
  Eventually([&] { return std::filesystem::exists(kubeconfig()) || !servers_.Running(); },
             3 * kMinute);
  if (!std::filesystem::exists(kubeconfig()))
    throw shim::Failure("no control plane: ", servers_.Err());
  client_ = std::make_unique<shim::HttpClient>(loop_, shim::FindApiServer({kubeconfig()}));
  Post("/api/v1/namespaces", {{"metadata", {{"name", "ml"}}}});
}

std::vector<Json> ControlPlane::Perform(std::vector<shim::HttpRequest> requests) {
  constexpr std::size_t kAtOnce = 8;
  std::vector<shim::HttpResponse> responses(requests.size());
  std::size_t started = 0;
  std::size_t ended = 0;
  const std::function<void()> start_next = [&] {
    if (started == requests.size()) return;
    const std::size_t index = started++;
    client_->Start(std::move(requests[index]), [&, index](shim::HttpResponse response) {
      responses[index] = std::move(response);
      if (++ended == requests.size()) loop_.Stop();
      start_next();
    });
  };
  for (std::size_t i = 0; i < kAtOnce; ++i) start_next();
  loop_.Run();

  std::vector<Json> bodies;
  // A 500-pod list is read again and again, and most of it is managedFields.
  const auto wanted = [](int /*depth*/, Json::parse_event_t event, const Json& parsed) {
    return event != Json::parse_event_t::key || parsed != "managedFields";
  };
  for (const shim::HttpResponse& response : responses) {
    if (!response.ok()) throw shim::Failure(response.Problem());
    bodies.push_back(Json::parse(response.body, wanted));
  }
  return bodies;
}

Json ControlPlane::Get(const std::string& path) { return Perform({{.path = path}})[0]; }
Json ControlPlane::Post(const std::string& path, const Json& object) {
  return Perform({PostOf(path, object)})[0];
}

void ControlPlane::Patch(const std::string& path, const Json& patch) {
  Perform({{"PATCH", path, "application/merge-patch+json", patch.dump()}});
}

void ControlPlane::Delete(const std::string& path) { Perform({{"DELETE", path}}); }

void ControlPlane::AddNode(const std::string& name, int gpus, const std::string& cpu,
                           const Json& labels) {
  Post(kNodesPath, GpuNode(name, gpus, cpu, labels));
}

void ControlPlane::AddNodes(int count, int gpus) {
  std::vector<shim::HttpRequest> requests;
  requests.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i)
    requests.push_back(PostOf(kNodesPath, GpuNode(Concat("n", i), gpus)));
  Perform(std::move(requests));
}

std::vector<TestPod> ControlPlane::Create(std::vector<TestPod> pods) {
  std::vector<shim::HttpRequest> requests;
  for (TestPod& pod : pods) {
    pod.json["metadata"].erase("uid");
    requests.push_back(PostOf(kPods, pod.json));
  }
  const std::vector<Json> created = Perform(std::move(requests));
  for (std::size_t i = 0; i < pods.size(); ++i)
    for (const char* key : {"name", "uid"})
      pods[i].json["metadata"][key] = created[i]["metadata"][key];
  return pods;
}

void ControlPlane::Remove(const std::vector<TestPod>& pods) {
  std::vector<shim::HttpRequest> requests;
  requests.reserve(pods.size());
  for (const TestPod& pod : pods)
    requests.push_back({"DELETE", Concat(kPods, "/", pod.name(), "?gracePeriodSeconds=0")});
  Perform(std::move(requests));
}

void ControlPlane::DeletePods(const std::string& query) {
  Delete(kPods + "?gracePeriodSeconds=0&" + query);
}

void ControlPlane::DefineResource(const std::string& group, const std::string& version,
                                  const std::string& plural, const std::string& kind,
                                  bool namespaced) {
  const std::string path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
  Json definition =
      R"({"metadata":{"annotations":{"api-approved.kubernetes.io":"unapproved, for a test"}},
    "spec":{"versions":[{"served":true,"storage":true,
      "schema":{"openAPIV3Schema":{"type":"object","x-kubernetes-preserve-unknown-fields":true}}}]}})"_json;
  definition["metadata"]["name"] = plural + "." + group;
  definition["spec"].update({{"group", group},
                             {"scope", namespaced ? "Namespaced" : "Cluster"},
                             {"names", {{"plural", plural}, {"kind", kind}}}});
  definition["spec"]["versions"][0]["name"] = version;
  Post(path, definition);
  REQUIRE(Eventually([&] {
    return ConditionIn(Get(path + "/" + plural + "." + group), "Established").value("status", "") ==
           "True";
  }));
}

void ControlPlane::StopApiServer() {
  const std::string pid_file = scratch_.Path("apiserver.pid");
  scratch_.Write("outage", "");
  ::kill(std::stoi(shim::ReadFile(pid_file)), SIGKILL);
  REQUIRE(Eventually([&] { return !std::filesystem::exists(pid_file); }));
}

void ControlPlane::StartApiServer() {
  std::filesystem::remove(scratch_.Path("outage"));
  REQUIRE(Eventually([&] { return std::filesystem::exists(scratch_.Path("apiserver.pid")); },
                     3 * kMinute));
}

void ControlPlane::Compact() {
  const Json marker =
      Post("/api/v1/namespaces/ml/configmaps", {{"metadata", {{"generateName", "marker"}}}});
  std::string etcd;
  std::ifstream(scratch_.Path("etcd.url")) >> etcd;
  const Ran ran =
      Run({SourcePath(".tools/cluster/bin/etcdctl"), "--endpoints", etcd, "--command-timeout=1m",
           "compact", "--physical", marker["metadata"]["resourceVersion"]});
  if (ran.exit_code != 0) throw shim::Failure("etcdctl: ", ran.err);
}

std::vector<Json> ControlPlane::Pods(const std::string& prefix) {
  std::vector<Json> pods = Get(kPods)["items"];
  std::erase_if(pods, [&](const Json& pod) {
    return !pod["metadata"]["name"].get<std::string>().starts_with(prefix);
  });
  return pods;
}

std::size_t ControlPlane::Bound(const std::string& prefix) {
  std::size_t bound = 0;
  const Json list = Get(kPods + "?fieldSelector=spec.nodeName!%3D");
  for (const Json& pod : list["items"])
    bound += pod["metadata"]["name"].get<std::string>().starts_with(prefix) ? 1U : 0U;
  return bound;
}

std::size_t ControlPlane::Showing(const std::string& prefix, const std::string& type,
                                  const std::string& reason) {
  return static_cast<std::size_t>(std::ranges::count_if(Pods(prefix), [&](const Json& pod) {
    return ConditionIn(pod, type).value("reason", "") == reason;
  }));
}

Json ConditionIn(const Json& pod, const std::string& type) {
  for (const Json& condition : pod.value("/status/conditions"_json_pointer, Json::array())) {
    if (condition["type"] == type) return condition;
  }
  return Json::object();
}

std::size_t Count(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

Muster::Muster(const std::string& kubeconfig, const std::vector<std::string>& flags)
    : Process(WithFlags({ProgramPath(), "run", "--kubeconfig", kubeconfig}, flags)) {
  Eventually([&] { return Err().contains("info watching") || !Running(); });
  if (!Running()) throw shim::Failure("muster run ended: ", Err());
}

Muster::~Muster() {
  Signal(SIGTERM);
  Eventually([&] { return !Running(); }, 30 * kSecond);
  const std::string log = Err();
  if (log.contains("Sanitizer") || log.contains("runtime error")) FAIL_CHECK(log);
}

std::string Muster::Address(const std::string& route) const {
  REQUIRE(Eventually([&] { return Err().contains(route + "\n"); }));
  const std::string before = Err().substr(0, Err().find(route + "\n"));
  return before.substr(before.rfind('/') + 1);
}

std::string Muster::Metrics() const {
  return Run({"curl", "--silent", "--noproxy", "*", Address("/metrics") + "/metrics"}).out;
}

bool Muster::Logs(const std::string& text) const {
  if (Eventually([&] { return Err().contains(text); })) return true;
  UNSCOPED_INFO(Err());
  return false;
}

std::size_t Muster::TimesLogged(const std::string& text) const { return Count(Err(), text); }

Json Muster::Answer(const std::string& id) const {
  std::string out;
  std::size_t at = 0;
  const bool answered = Eventually([&] {
    out = Out();
    at = out.find("\"id\":" + Json(id).dump());
    return at != std::string::npos && out.ends_with('\n');
  });
  if (!answered) FAIL("no answer for " << id << ": " << Err());
  const std::size_t start = out.rfind('\n', at) + 1;
  Json line = Json::parse(out.substr(start, out.find('\n', at) - start));
  if (const auto errors = OutputSchemaErrors(line); !errors.empty()) FAIL(errors);
  return line;
}

Json Muster::Ask(Json operation) {
  operation["id"] = Concat("question-", ++questions_);
  Write(operation.dump() + "\n");
  return Answer(operation["id"]);
}

void Muster::SetRate(double qps, int burst) {
  Write(Json({{"op", "configure"}, {"config", {{"qps", qps}, {"burst", burst}}}}).dump());
  Stats();  // It is answered after that.
}

std::vector<std::string> PlanningFlags(bool plans) {
  return plans ? std::vector<std::string>() : std::vector{kNoPlanning};
}

Paused::Paused(const Process& process) : process_(process) { process_.Signal(SIGSTOP); }
Paused::~Paused() { process_.Signal(SIGCONT); }

Process StartScheduler(const ControlPlane& cluster, const Muster& muster,
                       const std::string& change) {
  return Process({SourcePath("scripts/scheduler.sh"), cluster.folder(), muster.Address("/extender"),
                  "-e", change});
}

Process StartControllers(const ControlPlane& cluster, const std::string& names) {
  return Process({SourcePath(".tools/cluster/bin/kube-controller-manager"), "--kubeconfig",
                  cluster.kubeconfig(), "--controllers=" + names, "--leader-elect=false",
                  "--secure-port=0"});
}

Process StartExtensionScheduler(const ControlPlane& cluster, const std::string& change,
                                const std::vector<std::string>& flags) {
  const std::string program = shim::Environment("MUSTER_EXTENSION_SCHEDULER");
  if (program.empty()) FAIL("set MUSTER_EXTENSION_SCHEDULER to the extension's scheduler binary");
  const std::string config = cluster.folder() + "/extension.yaml";
  std::ofstream(config)
      << Run({"sed", "-e",
              Concat("s|file:.*|file://", ModulePath("muster-plugin.wasm").string(), "|"), "-e",
              Concat("s|kubeconfig: .*|kubeconfig: ", cluster.kubeconfig(), "|"), "-e", change,
              SourcePath("host-shim/deploy/extension-scheduler-config.yaml")})
             .out;
  return Process(WithFlags({program, "--config", config, "--leader-elect=false"}, flags));
}

}  // namespace muster::test
