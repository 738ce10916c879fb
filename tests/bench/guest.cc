#include "bench/guest.h"

#include "base/text.h"
#include "base/timestamp.h"
#include "support/failure.h"
#include "support/objects.h"

namespace muster::bench {

Guest::Guest(const Json& config) {
  static const shim::Sandbox kSandbox(test::ModulePath("muster.wasm"), {});
  module_ = kSandbox.Instantiate();
  Send(Json({{"op", "configure"}, {"config", config}}).dump());
  Send(Json({{"op", "clock"}, {"now", kNow}}).dump());
}

std::string_view Guest::Send(std::string_view message) {
  const auto output = module_->Call({message});
  if (!output) throw shim::Failure(output.error());
  if (output->contains(R"({"out":"error")")) throw shim::Failure(Shorten(*output, 500));
  return *output;
}

void Guest::Send(const Messages& messages) {
  for (const std::string& message : messages) Send(message);
}

double Guest::TimeEach(const Messages& messages, std::string_view expected) {
  const double total = Time([&] {
    for (const std::string& message : messages) {
      const std::string_view output = module_->Call({message}).value();
      if (expected.empty() ? !output.empty() : !output.starts_with(expected))
        throw shim::Failure("unexpected output: ", Shorten(output, 500));
    }
  });
  return total / static_cast<double>(messages.size());
}

void Guest::ListNodes(int count) {
  List("nodes", count, [](int number) {
    Json node = test::TestNode(Concat("node-", number), "64", "512Gi");
    node["metadata"]["annotations"]["muster.sched/load"] =
        Json({{"at", FormatTimestamp(kNow)}, {"cpu", number % 60}}).dump();
    return node.dump();
  });
}

void Guest::ListPods(Upstream& upstream, const std::string& shape, int count) {
  List("pods", count, [&](int number) { return upstream.Pod(shape, number); });
}

void Guest::List(const std::string& resource, int count,
                 const std::function<std::string(int)>& item) {
  constexpr int kPage = 500;
  const auto token = [&](int at) { return at == 0 || at >= count ? "" : Concat(at); };
  for (int first = 0; first < count; first += kPage) {
    std::string page = Json({{"op", "source"},
                             {"resource", resource},
                             {"phase", "list"},
                             {"continue", token(first)}})
                           .dump();
    page += Concat(R"({"metadata":{"continue":")", token(first + kPage), R"("},"items":[)");
    for (int i = first; i < std::min(first + kPage, count); ++i) page += item(i) + ",";
    page.back() = ']';
    Send(page + "}");
  }
}

Json Guest::Stats() {
  const std::string_view output = Send(R"({"op":"query","id":"stats","what":"stats"})");
  return Json::parse(output.substr(0, output.find('\n')))["value"];
}

}  // namespace muster::bench
