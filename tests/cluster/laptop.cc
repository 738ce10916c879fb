#include "cluster/laptop.h"

#include <fstream>

#include "base/text.h"

namespace muster::test {

void Allow(ControlPlane& cluster, const Json& verbs, const Json& resources, const std::string& ns) {
  const std::string group = "rbac.authorization.k8s.io";
  const std::string root = "/apis/" + group + "/v1";
  cluster.Post(root + "/clusterroles",
               {{"metadata", {{"name", "reader"}}},
                {"rules", {{{"apiGroups", {""}}, {"verbs", verbs}, {"resources", resources}}}}});
  cluster.Post(root + (ns.empty() ? "/clusterrolebindings" : "/namespaces/" + ns + "/rolebindings"),
               {{"metadata", {{"name", "reader"}}},
                {"roleRef", {{"apiGroup", group}, {"kind", "ClusterRole"}, {"name", "reader"}}},
                {"subjects", {{{"apiGroup", group}, {"kind", "User"}, {"name", "nobody"}}}}});
  const Json review = {
      {"spec",
       {{"user", "nobody"},
        {"resourceAttributes", {{"namespace", ns}, {"verb", "list"}, {"resource", "pods"}}}}}};
  REQUIRE(Eventually([&] {
    return cluster.Post("/apis/authorization.k8s.io/v1/subjectaccessreviews",
                        review)["status"]["allowed"] == true;
  }));
}

Laptop::Laptop() {
  Allow(*this, {"list"}, {"pods"}, "ml");
  std::ofstream(folder() + "/laptop")
      << "contexts: [{name: ml, context: {cluster: local, user: nobody, namespace: ml}}]\n"
         "current-context: ml\n";
  std::filesystem::create_symlink(ProgramPath(), folder() + "/kubectl-muster");
}

std::vector<std::string> Laptop::Environment() const {
  return {Concat("KUBECONFIG=", folder(), "/laptop:", kubeconfig()), "PATH=" + folder()};
}

Ran Laptop::Type(std::vector<std::string> words, std::string_view input) const {
  words.insert(words.begin(), ProgramPath());
  return Run(words, input, Environment());
}

}  // namespace muster::test
