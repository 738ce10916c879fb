#include "bench/bindings.h"

#include <chrono>
#include <sstream>
#include <thread>

#include "base/text.h"
#include "cluster/kubeconfig.h"

namespace muster::bench {

using namespace std::chrono_literals;

double Now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Bindings::Bindings(const test::ControlPlane& cluster)
    : folder_(cluster.folder()), url_(shim::FindApiServer({cluster.kubeconfig()}).url) {
  Watch();
}

// To this watch, a pod is added when it gets its node. Each line runs from a name to a version.
void Bindings::Watch() {
  read_ = 0;
  watch_ = std::make_unique<test::Process>(std::vector<std::string>{
      "sh", "-c",
      R"(curl --silent --no-buffer --noproxy '*' --cacert "$0/ca.crt" --cert "$0/client.crt" \
           --key "$0/client.key" "$1" | grep --line-buffered -oP "$2")",
      folder_,
      Concat(url_,
             "/api/v1/namespaces/ml/pods?watch&fieldSelector=spec.nodeName!%3D&resourceVersion=",
             version_),
      R"(^\{"type":"ADDED".*?"name":"\K.*?"resourceVersion":"\d+)"});
}

std::vector<std::string> Bindings::NewlyBound() {
  std::this_thread::sleep_for(2ms);
  const bool has_ended = !watch_->Running();  // The server ends one that lags in a rush.
  const std::string out = watch_->Out();
  const std::size_t end = out.rfind('\n') + 1;
  std::istringstream lines(out.substr(read_, end - read_));
  read_ = end;
  std::vector<std::string> names;
  for (std::string line; std::getline(lines, line);) {
    names.push_back(line.substr(0, line.find('"')));
    version_ = line.substr(line.rfind('"') + 1);
  }
  bindings_ += names.size();
  if (has_ended) Watch();
  return names;
}

double Bindings::AwaitBindings(std::size_t pods, double limit) {
  const double start = Now();
  for (std::size_t seen = 0; seen < pods && Now() < start + limit;) seen += NewlyBound().size();
  return Now() - start;
}

}  // namespace muster::bench
