#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cluster/control_plane.h"

namespace muster::test {

// A control plane with host-shim/deploy applied. There is no kubelet, so it runs the containers of
// one pod as processes: with their arguments and configuration as the server stored them, under
// their service account, and on a loopback address that stands for the pod's network.
class Deployment : public ControlPlane {
 public:
  // The components are folders of host-shim/deploy.
  explicit Deployment(std::vector<std::string> components = {});

  // Applies an overlay with that settings file, and then does to its volume what a kubelet would.
  void ChangeSettings(const std::string& text);

  [[nodiscard]] std::unique_ptr<Muster> StartMuster(const std::vector<std::string>& flags) const;
  // `change` is a sed script for the configuration.
  Process StartScheduler(const std::string& change = "");

  // As the administrator, unless the arguments have kAsAccount.
  [[nodiscard]] Ran Kubectl(const std::vector<std::string>& arguments) const;
  static constexpr auto kAsAccount = "--context=account";
  // Waits until `kubectl describe` of that Job has a match for the regular expression.
  [[nodiscard]] bool Describes(const std::string& job, const std::string& event) const;
  // Whether the service account may do that. It takes a SubjectAccessReview's resourceAttributes.
  bool Allows(const Json& attributes);

  [[nodiscard]] const Json& pod_template() const { return pod_template_; }
  [[nodiscard]] const Json& muster_container() const;
  [[nodiscard]] const Json& scheduler_container() const;
  [[nodiscard]] const std::string& pod_ip() const { return pod_ip_; }

 private:
  void Apply(const Json& kustomization = Json::object());
  void AddAccountContext();
  // The files of the config map that the container mounts.
  Json FilesOf(const Json& container);
  [[nodiscard]] std::string VolumeOf(const Json& container) const;
  void MountSettings();
  [[nodiscard]] std::vector<std::string> ArgumentsOf(const Json& container) const;

  std::vector<std::string> components_;
  int mounts_ = 0;
  std::string pod_ip_;
  Json pod_template_;
};

// That pod, running.
struct Stack : Deployment {
  explicit Stack(const std::string& gang_timeout = "2m", const std::string& change = "",
                 std::vector<std::string> flags = {}, std::vector<std::string> components = {});
  // Fails the test if the server has refused either program anything.
  ~Stack();

  [[nodiscard]] bool Holds(int reservations) const;
  // Whether that many pods whose names start with `prefix` come to be bound.
  bool Binds(const std::string& prefix, std::size_t pods);

  std::unique_ptr<Muster> muster;
  Process scheduler;
};

}  // namespace muster::test
