#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/symbol.h"
#include "base/text.h"

namespace muster::sim {

// A line of the user's input.
struct Place {
  Symbol file;  // Empty for standard input.
  std::int64_t line = 1;

  bool operator==(const Place&) const = default;
  [[nodiscard]] std::string ToString() const {
    return Concat(file, file.empty() ? "" : ", ", "line ", line);
  }
};

// Where the model departs from what the input asks for. Each remark is made once.
class Notes {
 public:
  void Add(const Place& place, const std::string& remark) {
    const auto [known, is_new] = index_.try_emplace(remark, entries_.size());
    if (is_new) entries_.push_back({place, remark});
    Entry& entry = entries_[known->second];
    if (std::exchange(entry.last, place) != place || is_new) ++entry.times;
  }

  void Withdraw(const std::string& remark) {
    if (const auto known = index_.extract(remark)) entries_[known.mapped()].times = 0;
  }

  [[nodiscard]] std::vector<std::string> Lines() const {
    std::vector<std::string> lines;
    for (const auto& [place, remark, times, last] : entries_) {
      if (times == 0) continue;
      lines.push_back(Concat(place.ToString(),
                             times > 1 ? Concat(" (and ", times - 1, " more)") : "", ": ", remark));
    }
    return lines;
  }

  [[nodiscard]] std::string Text() const {
    std::string text;
    for (const std::string& line : Lines()) text += Concat("note: ", line, "\n");
    return text;
  }

 private:
  struct Entry {
    Place first;
    std::string remark;
    std::int64_t times = 0;  // How many places it is about.
    Place last;
  };

  std::vector<Entry> entries_;
  std::map<std::string, std::size_t> index_;
};

}  // namespace muster::sim
