#include "cluster/deployment.h"

#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/text.h"
#include "protocol/api_resource.h"

namespace muster::test {
namespace {

const std::string kOwnPods = "/api/v1/namespaces/muster-system/pods";

// The HTTP status that a kubelet's probe would get.
std::string Probe(const Deployment& cluster, const Json& container, const Json& probe) {
  const Json& get = probe.at("httpGet");
  const Json& port = container.at("ports").at(0);
  REQUIRE(get.at("port") == port.at("name"));
  const std::string url = Concat(get.value("scheme", ""), "://", cluster.pod_ip(), ":",
                                 port.value("containerPort", 0), get.value("path", ""));
  return Run({"curl", "--silent", "--insecure", "--noproxy", "*", "--output", "/dev/null",
              "--write-out", "%{http_code}", url})
      .out;
}

TEST_CASE("The deployment's pod is restricted, and its account can do no harm") {
  Deployment cluster;
  Json pod = cluster.pod_template();
  pod["metadata"]["name"] = "restricted";
  CHECK(cluster.Post(kOwnPods, pod)["spec"]["priority"] > 0);
  pod["metadata"]["name"] = "unrestricted";
  pod["spec"].erase("securityContext");
  CHECK_THROWS(cluster.Post(kOwnPods, pod));

  cluster.AddNode("n1", 1);
  cluster.Create({TestPod("web")});
  CHECK(cluster.Kubectl({Deployment::kAsAccount, "get", "pod", "web", "-n", "ml"}).exit_code == 0);
  for (std::vector<std::string> command : std::vector<std::vector<std::string>>{
           {"delete", "pod", "web", "-n", "ml"},
           {"label", "pod", "web", "-n", "ml", "a=b"},
           {"run", "other", "--image=other", "-n", "ml"},
           {"get", "secrets", "--all-namespaces"},
           {"get", "secrets", "-n", "muster-system"},
           {"get", "configmaps", "-n", "kube-system"},
           {"get", "lease", "kube-scheduler", "-n", "kube-system"},
           {"get", "leases", "-n", "muster-system"},
           {"create", "token", "muster", "-n", "muster-system"}}) {
    command.emplace_back(Deployment::kAsAccount);
    const Ran ran = cluster.Kubectl(command);
    CAPTURE(command, ran.err);
    CHECK(ran.err.contains(R"(forbidden: User "system:serviceaccount:muster-system:muster")"));
  }
  CHECK_FALSE(
      cluster.Allows({{"verb", "create"}, {"resource", "pods"}, {"subresource", "eviction"}}));
  CHECK_FALSE(cluster.Allows({{"verb", "patch"}, {"resource", "nodes"}}));

  for (const ApiResource resource : AllOf<ApiResource>()) {
    if (!IsOptional(resource)) continue;
    for (const char* verb : {"list", "watch"}) {
      CAPTURE(NameOf(resource), verb);
      CHECK(cluster.Allows(
          {{"verb", verb}, {"group", ApiGroupOf(resource)}, {"resource", PluralOf(resource)}}));
    }
  }
  CHECK(cluster.Allows({{"verb", "list"}, {"group", "metrics.k8s.io"}, {"resource", "nodes"}}));

  // Muster's rights in these tests are the account's, and not the administrator's.
  REQUIRE(cluster.Kubectl({"delete", "clusterrolebinding", "muster"}).exit_code == 0);
  REQUIRE(Eventually([&] { return !cluster.Allows({{"verb", "list"}, {"resource", "pods"}}); }));
  CHECK_THROWS_WITH(cluster.StartMuster({}),
                    Catch::Matchers::ContainsSubstring("serviceaccount:muster-system:muster"));
}

TEST_CASE("The deployed pod passes its probes, leads, and serves pods with devices and volumes") {
  Stack stack;
  for (const Json& container : {stack.muster_container(), stack.scheduler_container()}) {
    for (const char* probe : {"readinessProbe", "livenessProbe"}) {
      CAPTURE(container.at("name"), probe);
      CHECK(Eventually([&] { return Probe(stack, container, container.at(probe)) == "200"; }));
    }
  }
  CHECK(Probe(stack, stack.muster_container(), stack.muster_container().at("startupProbe")) ==
        "200");
  CHECK(stack
            .Kubectl({"get", "--raw=/metrics", "--insecure-skip-tls-verify",
                      "--server=https://" + stack.pod_ip() + ":10259"})
            .out.contains("scheduler_pending_pods"));

  stack.AddNode("n1", 0);
  const std::string objects = SourcePath("tests/cluster/volume_and_device.yaml");
  const auto apply = [&](const std::string& selector) {
    REQUIRE(stack.Kubectl({"apply", "--filename", objects, "--selector", selector}).exit_code == 0);
  };
  // What the absent controller manager would do. It would also finish binding the volumes.
  apply("!uses");
  stack.Patch("/api/v1/persistentvolumes/disk/status", {{"status", {{"phase", "Available"}}}});
  apply("uses");
  CHECK(stack.Binds("device-user", 1));
  CHECK(Eventually([&] {
    return stack.Get("/api/v1/persistentvolumes/disk")["spec"].contains("claimRef") &&
           stack.Get("/api/v1/namespaces/ml/persistentvolumeclaims/provisioned")
                   .value("/metadata/annotations/volume.kubernetes.io~1selected-node"_json_pointer,
                          "") == "n1";
  }));
  CHECK(Eventually(
      [&] { return stack.Get("/api/v1/namespaces/ml/events").dump().contains("Scheduled"); }));

  // The server names the flow schema that it applied in a header.
  const std::string schema = stack.Get(
      "/apis/flowcontrol.apiserver.k8s.io/v1/flowschemas/muster-election")["metadata"]["uid"];
  const Ran lease = stack.Kubectl(
      {Deployment::kAsAccount, "get", "lease", "muster", "-n", "muster-system", "-o=json", "-v=8"});
  CHECK(lease.out.contains("holderIdentity"));
  CHECK(lease.err.contains(schema));
}

}  // namespace
}  // namespace muster::test
