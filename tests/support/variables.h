#pragma once

#include <cstdlib>
#include <map>
#include <string>

#include "files/text_file.h"

namespace muster::test {

// Changes this process's environment for as long as it lives. An empty value unsets.
class Variables {
 public:
  using Values = std::map<std::string, std::string>;

  explicit Variables(const Values& values) {
    for (const auto& [name, value] : values) before_[name] = shim::Environment(name.c_str());
    Apply(values);
  }
  ~Variables() { Apply(before_); }
  Variables(const Variables&) = delete;
  Variables& operator=(const Variables&) = delete;

 private:
  static void Apply(const Values& values) {
    for (const auto& [name, value] : values)
      value.empty() ? ::unsetenv(name.c_str()) : ::setenv(name.c_str(), value.c_str(), 1);
  }

  Values before_;
};

}  // namespace muster::test
