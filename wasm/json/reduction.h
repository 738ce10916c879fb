#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace muster::json {

// What a Reader passed over. Applying it to the text leaves exactly what was read, so a reduced
// message cannot fall out of step with the code that reads it.
class Reduction {
 public:
  // Replaces a stretch of the text, along with any earlier changes within it.
  void Replace(const char* begin, const char* end, std::string replacement);

  // The text on one line, without spaces, and with the changes made.
  [[nodiscard]] std::string Apply(std::string_view text) const;

 private:
  struct Change {
    const char* begin;
    const char* end;
    std::string replacement;
  };

  std::vector<Change> changes_;
};

}  // namespace muster::json
