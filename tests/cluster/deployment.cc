#include "cluster/deployment.h"

#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <fstream>
#include <regex>
#include <utility>

#include "base/text.h"

namespace muster::test {
namespace {

namespace fs = std::filesystem;

const std::string kNamespace = "muster-system";
const std::string kCore = "/api/v1/namespaces/" + kNamespace;

// So that tests which run at once, and up to three deployments in each, can all use the manifests'
// ports.
std::string OwnLoopbackAddress() {
  const pid_t pid = ::getpid();
  static int made = 0;
  return Concat("127.", 1 + (pid >> 16) + 64 * (made++ % 3), ".", (pid >> 8) & 255, ".", pid & 255);
}

}  // namespace

Deployment::Deployment(std::vector<std::string> components)
    : components_(std::move(components)), pod_ip_(OwnLoopbackAddress()) {
  Apply();
  MountSettings();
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

void Deployment::Apply(const Json& kustomization) {
  const fs::path overlay = folder() + "/overlay";
  fs::create_directories(overlay);
  const fs::path base = fs::relative(SourcePath("host-shim/deploy"), overlay);
  Json whole = kustomization;
  whole["resources"].push_back(base.string());
  for (const std::string& name : components_) whole["components"].push_back((base / name).string());
  std::ofstream(overlay / "kustomization.yaml") << whole;
  const Ran applied = Kubectl({"apply", "--warnings-as-errors", "--kustomize", overlay});
  if (applied.exit_code != 0) FAIL(applied.err);
  pod_template_ =
      Get("/apis/apps/v1/namespaces/" + kNamespace + "/deployments/muster")["spec"]["template"];
}

void Deployment::ChangeSettings(const std::string& text) {
  std::ofstream(folder() + "/overlay/settings.yaml") << text;
  const Json before = pod_template_;
  Apply(R"({"configMapGenerator":[{"name":"muster-settings","namespace":"muster-system",
    "behavior":"replace","files":["settings.yaml"]}]})"_json);
  REQUIRE(pod_template_ == before);  // Or the pods would be replaced.
  MountSettings();
}

// Each file is a link through "..data", which is swapped for a link to a new folder.
void Deployment::MountSettings() {
  const fs::path volume = VolumeOf(muster_container());
  const std::string version = Concat("..", ++mounts_);
  fs::create_directories(volume / version);
  const Json files = FilesOf(muster_container());
  for (const auto& [file, text] : files.items()) {
    std::ofstream(volume / version / file) << text.get<std::string>();
    if (!fs::is_symlink(volume / file)) fs::create_symlink("..data/" + file, volume / file);
  }
  fs::create_directory_symlink(version, volume / "..data_tmp");
  fs::rename(volume / "..data_tmp", volume / "..data");
}

Json Deployment::FilesOf(const Json& container) {
  const Json& volumes = pod_template_["spec"]["volumes"];
  const auto volume = std::ranges::find_if(volumes, [&](const Json& each) {
    return each["name"] == container.at("/volumeMounts/0/name"_json_pointer);
  });
  REQUIRE(volume != volumes.end());
  const std::string name = (*volume)["configMap"]["name"];
  return Get(kCore + "/configmaps/" + name)["data"];
}

std::string Deployment::VolumeOf(const Json& container) const {
  return Concat(folder(), "/", container.value("name", ""), "-volume");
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
  const std::string mount = container.at("/volumeMounts/0/mountPath"_json_pointer);
  for (std::string& argument : arguments) {
    boost::replace_all(argument, mount, VolumeOf(container));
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

  const std::string volume = VolumeOf(scheduler_container());
  fs::create_directories(volume);
  const Json files = FilesOf(scheduler_container());
  for (const auto& [file, text] : files.items()) {
    std::ofstream(Concat(volume, "/", file))
        << Run({"sed", "-e", Concat("s|kubeconfig: \"\"|kubeconfig: ", account, "|"), "-e",
                Concat("s|127.0.0.1:|", pod_ip_, ":|"), "-e", change},
               text.get<std::string>())
               .out;
  }

  std::vector<std::string> command = {
      folder() + "/kube-scheduler", "--authentication-kubeconfig=" + account,
      "--authorization-kubeconfig=" + account,
      // A stalled machine must not cost it the lease.
      "--leader-elect-lease-duration=20m", "--leader-elect-renew-deadline=10m"};
  for (const std::string& argument : ArgumentsOf(scheduler_container()))
    command.push_back(argument);
  return Process(command);
}

Ran Deployment::Kubectl(const std::vector<std::string>& arguments) const {
  std::vector<std::string> command = {SourcePath(".tools/cluster/bin/kubectl")};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return Run(command, {}, {"KUBECONFIG=" + kubeconfig(), "HOME=" + folder()});
}

bool Deployment::Describes(const std::string& job, const std::string& event) const {
  std::string text;
  const bool found = Eventually([&] {
    text = Kubectl({"describe", "job", job, "--namespace=ml"}).out;
    return std::regex_search(text, std::regex(event));
  });
  if (!found) UNSCOPED_INFO(text);
  return found;
}

bool Deployment::Allows(const Json& attributes) {
  const std::string account = pod_template_["spec"]["serviceAccountName"];
  const Json review = {{"user", Concat("system:serviceaccount:", kNamespace, ":", account)},
                       {"resourceAttributes", attributes}};
  return Post("/apis/authorization.k8s.io/v1/subjectaccessreviews",
              {{"spec", review}})["status"]["allowed"];
}

Stack::Stack(const std::string& gang_timeout, const std::string& change,
             std::vector<std::string> flags, std::vector<std::string> components)
    : Deployment(std::move(components)),
      muster([&] {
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
