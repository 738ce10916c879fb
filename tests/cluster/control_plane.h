#pragma once

#include <memory>
#include <string>
#include <vector>

#include "net/http_client.h"
#include "support/objects.h"
#include "support/process.h"

namespace muster::test {

// A real etcd and kube-apiserver, with the namespace "ml".
class ControlPlane {
 public:
  // The flags are kube-apiserver's.
  explicit ControlPlane(const std::vector<std::string>& flags = {});

  // Each fails the test unless the server accepts it.
  Json Get(const std::string& path);
  Json Post(const std::string& path, const Json& object);
  void Patch(const std::string& path, const Json& patch);
  void Delete(const std::string& path);
  void AddNode(const std::string& name, int gpus, const std::string& cpu = "64",
               const Json& labels = Json::object());
  // "n0", "n1" and so on.
  void AddNodes(int count, int gpus);
  // Returns them with their real names and UIDs.
  std::vector<TestPod> Create(std::vector<TestPod> pods);
  void Remove(const std::vector<TestPod>& pods);
  void DeletePods(const std::string& query);
  // Defines a resource that accepts any content, and waits until it is served.
  void DefineResource(const std::string& group, const std::string& version,
                      const std::string& plural, const std::string& kind, bool namespaced);

  // Kills kube-apiserver, and starts another on the same port and data.
  void StopApiServer();
  void StartApiServer();
  // Makes etcd forget every revision but a new one.
  void Compact();

  // The pods whose names start with `prefix`.
  std::vector<Json> Pods(const std::string& prefix);
  std::size_t Bound(const std::string& prefix);
  // How many have that condition with that reason.
  std::size_t Showing(const std::string& prefix, const std::string& type,
                      const std::string& reason);

  [[nodiscard]] std::string folder() const { return scratch_.Path(); }
  [[nodiscard]] std::string kubeconfig() const { return scratch_.Path("kubeconfig"); }

 private:
  std::vector<Json> Perform(std::vector<shim::HttpRequest> requests);

  Scratch scratch_;
  Process servers_;
  shim::EventLoop loop_;
  std::unique_ptr<shim::HttpClient> client_;
};

inline const std::string kGroupReady = "muster.sched/GroupReady";

// A pod's condition of that type, or an empty object.
Json ConditionIn(const Json& pod, const std::string& type);

std::size_t Count(const std::string& text, const std::string& part);

// `muster run`, once it has listed the cluster.
class Muster : public Process {
 public:
  Muster(const std::string& kubeconfig, const std::vector<std::string>& flags);
  Muster(const ControlPlane& cluster, const std::vector<std::string>& flags)
      : Muster(cluster.kubeconfig(), flags) {}
  // Stops it, and fails the test if a sanitizer has spoken.
  ~Muster();

  // The address on which it serves "/extender" or "/metrics".
  [[nodiscard]] std::string Address(const std::string& route) const;
  [[nodiscard]] std::string Metrics() const;
  // Waits until the log has that text.
  [[nodiscard]] bool Logs(const std::string& text) const;
  [[nodiscard]] std::size_t TimesLogged(const std::string& text) const;
  // Waits for the output line with that id.
  [[nodiscard]] Json Answer(const std::string& id) const;
  // These need --stdio.
  Json Ask(Json operation);
  Json Stats() { return Ask({{"op", "query"}, {"what", "stats"}})["value"]; }
  void SetRate(double qps, int burst);

 private:
  int questions_ = 0;
};

inline const std::string kNoPlanning = "--no-planning";
// For a test that runs both ways.
std::vector<std::string> PlanningFlags(bool plans);

// Stops a process for as long as this lives.
class Paused {
 public:
  explicit Paused(const Process& process);
  Paused(const Paused&) = delete;
  Paused& operator=(const Paused&) = delete;
  ~Paused();

 private:
  const Process& process_;
};

// The stock kube-scheduler, with the shipped configuration after the sed script `change`.
Process StartScheduler(const ControlPlane& cluster, const Muster& muster,
                       const std::string& change = "");

// The stock kube-controller-manager, with only these controllers, as in "job,disruption".
Process StartControllers(const ControlPlane& cluster, const std::string& names);

// The scheduler of kube-scheduler-wasm-extension, likewise. No package has it, so the tests that
// need it are hidden from `make test`, and MUSTER_EXTENSION_SCHEDULER must name its binary.
Process StartExtensionScheduler(const ControlPlane& cluster, const std::string& change = "",
                                const std::vector<std::string>& flags = {"--secure-port=0"});

}  // namespace muster::test
