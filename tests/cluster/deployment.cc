#include "cluster/deployment.h"

#include <unistd.h>

#include <boost/algorithm/string/replace.hpp>
#include <fstream>

#include "base/text.h"

namespace muster::test {
namespace {

const std::string kNamespace = "muster-system";
const std::string kCore = "/api/v1/namespaces/" + kNamespace;

// One for each test process, so that tests which run at once can all use the manifests' ports.
std::string OwnLoopbackAddress() {
  const pid_t pid = ::getpid();
  return Concat("127.", 1 + (pid >> 16), ".", (pid >> 8) & 255, ".", pid & 255);
}

}  // namespace

Deployment::Deployment() : pod_ip_(OwnLoopbackAddress()) {
  const Ran applied =
      Kubectl({"apply", "--warnings-as-errors", "--kustomize", SourcePath("host-shim/deploy")});
  if (applied.exit_code != 0) FAIL(applied.err);
  pod_template_ =
      Get("/apis/apps/v1/namespaces/" + kNamespace + "/deployments/muster")["spec"]["template"];
  AddAccountContext();
  // The server learns of roles through a watch of its own.
  REQUIRE(Eventually([&] {
    return Allows({{"verb", "list"}, {"resource", "pods"}}) &&
           Allows({{"verb", "create"},
                   {"group", "coordination.k8s.io"},
                   {"resource", "leases"},
                   {"namespace", kNamespace}});
  }));
}

void Deployment::AddAccountContext() {
  const std::string account = pod_template_["spec"]["serviceAccountName"];
  const std::string token =
      Post(kCore + "/serviceaccounts/" + account + "/token", Json::object())["status"]["token"];
  REQUIRE(Kubectl({"config", "set-credentials", "account", "--token", token}).exit_code == 0);
  REQUIRE(Kubectl({"config", "set-context", "account", "--cluster=local", "--user=account"})
              .exit_code == 0);
}

const Json& Deployment::muster_container() const {
  return pod_template_.at("/spec/initContainers/0"_json_pointer);
}

const Json& Deployment::scheduler_container() const {
  return pod_template_.at("/spec/containers/0"_json_pointer);
}

std::vector<std::string> Deployment::ArgumentsOf(const Json& container) const {
  const Json fields = {{"status.podIP", pod_ip_}, {"metadata.namespace", kNamespace}};
  std::vector<std::string> arguments = container.at("args");
  for (std::string& argument : arguments) {
    boost::replace_all(argument, "127.0.0.1:", pod_ip_ + ":");
    for (const Json& variable : container.at("env")) {
      const std::string field = variable.at("/valueFrom/fieldRef/fieldPath"_json_pointer);
      boost::replace_all(argument, "$(" + variable.at("name").get<std::string>() + ")",
                         fields.at(field).get<std::string>());
    }
  }
  return arguments;
}

std::unique_ptr<Muster> Deployment::StartMuster(const std::vector<std::string>& flags) const {
  std::vector<std::string> arguments = ArgumentsOf(muster_container());
  REQUIRE(arguments.at(0) == "run");
  arguments[0] = kAsAccount;
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  return std::make_unique<Muster>(*this, arguments);
}

Process Deployment::StartScheduler(const std::string& change) {
  const std::string account = folder() + "/account";
  std::ofstream(account) << Kubectl({"config", "view", "--minify", "--flatten", kAsAccount}).out;

  const std::string mount = scheduler_container().at("/volumeMounts/0/mountPath"_json_pointer);
  const std::string name = pod_template_["spec"]["volumes"][0]["configMap"]["name"];
  std::filesystem::create_directories(folder() + mount);
  const Json files = Get(kCore + "/configmaps/" + name)["data"];
  for (const auto& [file, text] : files.items()) {
    std::ofstream(Concat(folder(), mount, "/", file))
        << Run({"sed", "-e", Concat("s|kubeconfig: \"\"|kubeconfig: ", account, "|"), "-e",
                Concat("s|127.0.0.1:|", pod_ip_, ":|"), "-e", change},
               text.get<std::string>())
               .out;
  }

  std::vector<std::string> command = {
      SourcePath(".tools/cluster/bin/kube-scheduler"), "--authentication-kubeconfig=" + account,
      "--authorization-kubeconfig=" + account,
      // A stalled machine must not cost it the lease.
      "--leader-elect-lease-duration=20m", "--leader-elect-renew-deadline=10m"};
  for (const std::string& argument : ArgumentsOf(scheduler_container()))
    command.push_back(boost::replace_all_copy(argument, mount, folder() + mount));
  return Process(command);
}

Ran Deployment::Kubectl(const std::vector<std::string>& arguments) const {
  std::vector<std::string> command = {SourcePath(".tools/cluster/bin/kubectl")};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return Run(command, {}, {"KUBECONFIG=" + kubeconfig(), "HOME=" + folder()});
}

bool Deployment::Allows(const Json& attributes) {
  const std::string account = pod_template_["spec"]["serviceAccountName"];
  const Json review = {{"user", Concat("system:serviceaccount:", kNamespace, ":", account)},
                       {"resourceAttributes", attributes}};
  return Post("/apis/authorization.k8s.io/v1/subjectaccessreviews",
              {{"spec", review}})["status"]["allowed"];
}

Stack::Stack(const std::string& gang_timeout, const std::string& change,
             std::vector<std::string> flags)
    : muster([&] {
        flags.insert(flags.end(), {"--stdio", "--gang-timeout", gang_timeout});
        return StartMuster(flags);
      }()),
      scheduler(StartScheduler(change)) {}

Stack::~Stack() {
  const std::string logs = scheduler.Err() + (muster ? muster->Err() : "");
  if (logs.contains("is forbidden")) FAIL_CHECK(logs);
}

bool Stack::Holds(int reservations) const {
  return Eventually([&] { return muster->Stats()["reservations"] == reservations; });
}

// Waits on Muster's own count first, which is cheap to poll.
bool Stack::Binds(const std::string& prefix, std::size_t pods) {
  return Eventually(
      [&] { return muster->Stats()["calls"]["pod_binding"] >= pods && Bound(prefix) == pods; },
      3 * kMinute);
}

}  // namespace muster::test
