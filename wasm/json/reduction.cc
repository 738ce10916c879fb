#include "json/reduction.h"

#include <algorithm>
#include <utility>

#include "json/scan.h"

namespace muster::json {
namespace {

// Drops white space, and the commas that removed members have left behind.
std::string Tidy(std::string_view text) {
  std::string tidy;
  bool in_string = false;
  bool escaped = false;
  for (const char c : text) {
    if (in_string) {
      in_string = escaped || c != '"';
      escaped = !escaped && c == '\\';
    } else if (IsSpace(c) || (c == ',' && (tidy.ends_with('{') || tidy.ends_with(',')))) {
      continue;
    } else {
      if (c == '}' && tidy.ends_with(',')) tidy.pop_back();
      in_string = c == '"';
    }
    tidy += c;
  }
  return tidy;
}

}  // namespace

void Reduction::Replace(const char* begin, const char* end, std::string replacement) {
  const auto first = std::ranges::lower_bound(changes_, begin, {}, &Change::begin);
  const auto last = std::ranges::lower_bound(changes_, end, {}, &Change::begin);
  changes_.insert(changes_.erase(first, last), {begin, end, std::move(replacement)});
}

std::string Reduction::Apply(std::string_view text) const {
  std::string changed;
  const char* copied_to = text.data();
  for (const Change& change : changes_) {
    changed += std::string_view(copied_to, change.begin);
    changed += change.replacement;
    copied_to = change.end;
  }
  changed += std::string_view(copied_to, text.data() + text.size());
  return Tidy(changed);
}

}  // namespace muster::json
