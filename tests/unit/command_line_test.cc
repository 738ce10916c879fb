#include "files/text_file.h"
#include "runtime/code_cache.h"
#include "support/objects.h"
#include "support/process.h"

namespace muster::test {
namespace {

const std::string kStats = R"({"op":"query","id":"q","what":"pods"})";

Ran Muster(std::vector<std::string> arguments, std::string_view input = {}) {
  arguments.insert(arguments.begin(), ProgramPath());
  return Run(arguments, input, {"KUBECONFIG=/nonexistent", "KUBERNETES_SERVICE_HOST="});
}

std::string AsciiAsUtf16(std::string_view ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

TEST_CASE("muster eval reads JSON and YAML, in UTF-8 and UTF-16") {
  const std::string json = TestPod("a").Requests("cpu", "1500m").json.dump(2) + kStats;
  const std::string yaml =
      "# A pod\r\napiVersion: v1\r\nkind: Pod\r\nbase: &base {namespace: ml, name: other}\r\n"
      "metadata: {<<: *base, name: a, uid: uid-a}\r\nspec:\r\n  schedulerName: muster\r\n  "
      "nodeName:\r\n"
      "  containers:\r\n  - resources: {requests: {cpu: 1.5}}\r\n---\r\n---\r\n{op: query, id: q, "
      "what: pods}\r\n";
  const Ran expected = Muster({"eval"}, json);
  CHECK(ParseLines(expected.out).at(0)["value"]["items"][0]["requests"]["cpuMillis"] == 1500);
  for (const std::string& input :
       {"\xEF\xBB\xBF" + json, AsciiAsUtf16(json), yaml, AsciiAsUtf16(yaml)}) {
    const Ran ran = Muster({"eval"}, input);
    CHECK(ran.out + ran.err == expected.out);
    CHECK(ran.exit_code == 0);
  }
}

TEST_CASE("muster eval points at the file and line of an error, and goes on") {
  const Scratch scratch;
  const std::string file =
      scratch.Write("pod.yaml", "kind: Pod\nmetadata:\n  namespace: ml\n  name: Not_Valid\n");
  const Ran ran = Muster({"eval", file, "-"}, kStats);
  const Lines output = ParseLines(ran.out);
  CHECK(output.at(0)["file"] == file);
  CHECK(output.at(0)["line"] == 4);
  CHECK(output.at(1)["id"] == "q");
  CHECK(ran.exit_code == 1);
}

TEST_CASE("What stops the program gives one line with the cause") {
  const Scratch scratch;
  const std::string kubeconfig = scratch.Write(
      "config", R"({"current-context":"c","contexts":[{"name":"c","context":{"cluster":"k"}}],
    "clusters":[{"name":"k","cluster":{"server":"https://127.0.0.1:1"}}]})");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"eval", "/nonexistent.json"}, "cannot read /nonexistent.json: No such file or directory"},
      {{"eval", "--module", kubeconfig}, "is not a WebAssembly module"},
      {{"run"}, "found no kubeconfig"},
      {{"run", "--kubeconfig", kubeconfig}, "cannot reach https://127.0.0.1:1: "},
      {{"run", "--kubeconfig", kubeconfig, "--settings",
        scratch.Write("s.yaml", "qps: 5\nbrust: 9\n")},
       "s.yaml, line 2: config.brust: unknown field"},
      {{"run", "--kubeconfig", kubeconfig, "--listen", "0.0.0.0:0"}, "is not a loopback address"},
  };
  for (const auto& [arguments, cause] : cases) {
    const Ran ran = Muster(arguments);
    CAPTURE(arguments, ran.err);
    CHECK(ran.err.contains(cause));
    CHECK(std::ranges::count(ran.err, '\n') == 1);
    CHECK(ran.exit_code == 1);
  }
  CHECK(Muster({"run", "--gang-timeout", "90"}).exit_code == 2);
}

TEST_CASE("Compiled code is reused only from where no other user can write") {
  namespace fs = std::filesystem;
  const Scratch scratch;
  const std::string previous = shim::Environment("XDG_CACHE_HOME");
  ::setenv("XDG_CACHE_HOME", scratch.Path().c_str(), 1);
  const shim::CodeCache cache("a module");
  const shim::CodeCache other("another module");
  ::setenv("XDG_CACHE_HOME", previous.c_str(), 1);
  cache.Store("its code");
  CHECK(cache.Load() == "its code");
  CHECK_FALSE(other.Load());
  const fs::path folder = scratch.Path("muster");
  for (const fs::path& path : {folder, fs::directory_iterator(folder)->path()}) {
    fs::permissions(path, fs::perms::group_write, fs::perm_options::add);
    CHECK_FALSE(cache.Load());
    fs::permissions(path, fs::perms::group_write, fs::perm_options::remove);
  }
}

}  // namespace
}  // namespace muster::test
