#include "faults/rig.h"

#include <csignal>
#include <fstream>

#include "base/text.h"
#include "cluster/kubeconfig.h"
#include "files/text_file.h"

namespace muster::test {
namespace {

const std::string kAccounts = "/api/v1/namespaces/ml/serviceaccounts";
const std::string kRbac = "/apis/rbac.authorization.k8s.io/v1/";

std::int64_t Sum(const Json& counts) {
  std::int64_t sum = 0;
  for (const Json& count : counts) sum += count.get<std::int64_t>();
  return sum;
}

}  // namespace

Rig::Rig(const std::vector<std::string>& server_flags) : ControlPlane(server_flags) {
  Post(kAccounts, {{"metadata", {{"name", "muster"}}}});
  Post(kRbac + "clusterroles", R"({"metadata":{"name":"muster"},"rules":[
    {"apiGroups":["*"],"resources":["pods","nodes","podgroups","jobs"],"verbs":["list","watch"]},
    {"apiGroups":[""],"resources":["pods"],"verbs":["get"]},
    {"apiGroups":["*"],"resources":["persistentvolumeclaims","persistentvolumes","resourceclaims"],
     "verbs":["list","watch"]},
    {"apiGroups":[""],"resources":["pods/status"],"verbs":["patch"]},
    {"apiGroups":[""],"resources":["pods/binding","events"],"verbs":["create"]}]})"_json);
  Post(kRbac + "clusterrolebindings", R"({"metadata":{"name":"muster"},
    "roleRef":{"kind":"ClusterRole","name":"muster"},
    "subjects":[{"kind":"ServiceAccount","namespace":"ml","name":"muster"}]})"_json);

  shim::Endpoint server = shim::FindApiServer({kubeconfig()});
  server_url_ = server.url;
  server.token = IssueToken("first");
  MountToken(server.token);
  proxy_ = std::make_unique<Proxy>(server);
  REQUIRE(Eventually([&] { return Run(Curl("/api/v1/nodes")).out.contains("NodeList"); }));
}

void Rig::Grant(const std::vector<std::string>& verbs, const std::string& group,
                const std::string& resource) {
  const std::string role = kRbac + "clusterroles/muster";
  Json rules = Get(role)["rules"];
  rules.push_back({{"apiGroups", {group}}, {"resources", {resource}}, {"verbs", verbs}});
  Patch(role, {{"rules", rules}});
  const Json review = {
      {"user", "system:serviceaccount:ml:muster"},
      {"resourceAttributes", {{"verb", verbs.front()}, {"group", group}, {"resource", resource}}}};
  REQUIRE(Eventually([&] {
    return Post("/apis/authorization.k8s.io/v1/subjectaccessreviews",
                {{"spec", review}})["status"]["allowed"] == true;
  }));
}

std::string Rig::IssueToken(const std::string& secret) {
  Post("/api/v1/namespaces/ml/secrets", {{"metadata", {{"name", secret}}}});
  const Json owner = {{"apiVersion", "v1"}, {"kind", "Secret"}, {"name", secret}};
  return Post(kAccounts + "/muster/token",
              {{"spec", {{"boundObjectRef", owner}}}})["status"]["token"];
}

void Rig::MountToken(const std::string& token) const {
  std::ofstream(folder() + "/token.partial") << token;
  std::filesystem::rename(folder() + "/token.partial", folder() + "/token");
}

std::vector<std::string> Rig::Curl(const std::string& path) const {
  return {"curl",
          "--silent",
          "--http1.1",
          "--noproxy",
          "*",
          "--cacert",
          folder() + "/ca.crt",
          "--oauth2-bearer",
          shim::ReadFile(folder() + "/token"),
          server_url_ + path};
}

void Rig::StartMuster(std::vector<std::string> flags, Route route) {
  Json config = R"({"current-context":"muster",
    "contexts":[{"name":"muster","context":{"cluster":"local","user":"muster"}}],
    "clusters":[{"name":"local"}],"users":[{"name":"muster","user":{}}]})"_json;
  Json& cluster = config["clusters"][0]["cluster"];
  cluster["server"] = proxy_->url();
  if (route == Route::kDirect) {
    cluster = {{"server", server_url_}, {"certificate-authority", "ca.crt"}};
    config["users"][0]["user"]["tokenFile"] = "token";
  }
  const std::string file = folder() + "/muster.kubeconfig";
  std::ofstream(file) << config;
  flags.insert(flags.end(), {"--stdio", "--listen", listen_, "--gang-timeout", "10m"});
  muster_ = std::make_unique<Muster>(file, flags);
}

void Rig::KillMuster() {
  listen_ = muster_->Address("/extender");
  muster_->Signal(SIGKILL);
  muster_->Wait();
}

void Rig::Start(const std::vector<std::string>& flags, Route route) {
  StartMuster(flags, route);
  // NOLINTNEXTLINE(modernize-make-unique): a Process cannot be moved.
  scheduler_.reset(new Process(StartScheduler(*this, *muster_)));
}

void Rig::CreateGang() {
  AddNode("main", kGangSize - 1);
  for (int i = 0; i < kGangSize; ++i) Create({Trainer(i)});
}

void Rig::QueueGang() {
  CreateGang();
  REQUIRE(Eventually([&] {
    return Showing("train", "muster.sched/GroupReady", "NeverFits") == kGangSize &&
           Showing("train", "PodScheduled", "Unschedulable") == kGangSize;
  }));
  REQUIRE(muster_->Stats()["reservations"] == 0);
}

void Rig::HoldGang() {
  CreateGang();
  REQUIRE(Counts("reservations", kGangSize - 1));
  REQUIRE(Bound("train") == 0);
}

void Rig::MakeRoom() {
  const Paused paused(*scheduler_);
  AddNode("spare", 1);
  REQUIRE(Counts("nodes", 2));
}

bool Rig::Schedules(int pods) {
  return Eventually([&] {
    return std::ssize(Get(
               "/api/v1/namespaces/ml/events?fieldSelector=reason%3DScheduled")["items"]) == pods;
  });
}

void Rig::CheckGangRuns() {
  INFO(muster_->Err());
  REQUIRE(Schedules(kGangSize));
  CHECK(Bound("train") == kGangSize);
  CHECK(Eventually(
      [&] { return Showing("train", "muster.sched/GroupReady", "Complete") == kGangSize; }));
  for (const Json& pod : Pods("train")) CHECK(ConditionIn(pod, "PodScheduled")["status"] == "True");
  CHECK(Eventually([&] {
    Json stats = muster_->Stats();
    return stats["ready"] == true && stats["reservations"] == 0 &&
           Sum(stats["calls"]) == Sum(stats["results"]);
  }));
}

bool Rig::Counts(const std::string& stat, int value) {
  return Eventually([&] { return muster_->Stats()[stat] == value; });
}

std::vector<TestPod> IdlePods(std::size_t count) {
  return {count,
          TestPod("").With("/metadata/generateName", "idle").With("/spec/schedulerName", "none")};
}

TestPod Trainer(int index) {
  return TestPod(Concat("train-", index))
      .Gang("train", Rig::kGangSize)
      .With("/spec/containers/0/resources/limits/nvidia.com~1gpu", "1");
}

}  // namespace muster::test
