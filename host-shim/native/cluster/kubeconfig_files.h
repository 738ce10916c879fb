// What kubeconfig files say, before any of it is checked or used.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace muster::shim {

struct Kubeconfig {
  // A cluster, a user or a context.
  struct Entry {
    std::filesystem::path file;
    // Those within a user's `exec` are named "exec.command" and so on. What is no string is JSON.
    std::map<std::string, std::string, std::less<>> fields;
    std::vector<std::string> exec_arguments;
    std::map<std::string, std::string> exec_environment;
    std::string exec_extension;  // A cluster's JSON for the plugin.

    [[nodiscard]] std::string Get(std::string_view name) const;
    [[nodiscard]] bool Has(std::string_view name) const { return !Get(name).empty(); }
    [[nodiscard]] bool IsTrue(std::string_view name) const { return Get(name) == "true"; }
  };
  using Entries = std::map<std::string, Entry>;

  // Where several files define one thing, the first wins. Throws a Failure with the file and line.
  void Merge(const std::filesystem::path& file);

  std::string current_context;
  Entries clusters, users, contexts;
};

}  // namespace muster::shim
