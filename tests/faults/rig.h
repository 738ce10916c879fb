#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "cluster/control_plane.h"
#include "faults/proxy.h"

namespace muster::test {

inline const std::string kPodList = "/api/v1/pods?limit";
inline const std::string kPodWatch = "/api/v1/pods?watch";
inline const std::string kBindings = "/binding";

// A control plane on which Muster has a service account, with only the rights that it documents.
class Rig : public ControlPlane {
 public:
  static constexpr int kGangSize = 8;
  enum class Route : std::uint8_t { kThroughProxy, kDirect };

  explicit Rig(const std::vector<std::string>& server_flags = {});

  // Gives that account a right more, and waits until the server knows.
  void Grant(const std::vector<std::string>& verbs, const std::string& group,
             const std::string& resource);
  // A token of that account, which is valid while the Secret of that name exists.
  std::string IssueToken(const std::string& secret);
  // Replaces Muster's token file at a stroke, as the kubelet does.
  void MountToken(const std::string& token) const;
  // The start of a command line that calls the server with Muster's token.
  [[nodiscard]] std::vector<std::string> Curl(const std::string& path) const;

  void StartMuster(std::vector<std::string> flags = {}, Route route = Route::kThroughProxy);
  // The next one listens where this one did, so that the scheduler finds it.
  void KillMuster();
  // Also starts the stock scheduler, which does not go through the proxy.
  void Start(const std::vector<std::string>& flags = {}, Route route = Route::kThroughProxy);

  // Each creates the gang "train" with room for all but one. The first waits until its members say
  // so. The second needs --no-planning, and waits until Muster holds those that have room.
  void QueueGang();
  void HoldGang();
  // The new node alone brings the members back to Muster, with no write of its own.
  void MakeRoom();
  // Waits until the scheduler has heard of a success for that many bind calls.
  [[nodiscard]] bool Schedules(int pods);
  // The whole gang is bound and says so, and Muster is ready, with a result for every call.
  void CheckGangRuns();

  // Each waits for what it names.
  [[nodiscard]] bool Counts(const std::string& stat, int value);
  [[nodiscard]] bool Logs(const std::string& text) const { return muster_->Logs(text); }

  Muster& muster() { return *muster_; }
  Proxy& proxy() { return *proxy_; }

 private:
  void CreateGang();

  std::string server_url_;
  std::string listen_ = "127.0.0.1:0";
  std::unique_ptr<Proxy> proxy_;
  std::unique_ptr<Muster> muster_;
  std::unique_ptr<Process> scheduler_;
};

// Pods that no scheduler takes, whose names start with "idle".
std::vector<TestPod> IdlePods(std::size_t count);
// A member of the gang "train", which needs one GPU.
TestPod Trainer(int index);

}  // namespace muster::test
