#include "stream/splitter.h"

#include <algorithm>

#include "base/text.h"
#include "json/scan.h"
#include "protocol/envelope.h"

namespace muster {
namespace {

constexpr std::size_t kGarbageShown = 80;
// Above what the module accepts, so that it is the module that names the limit.
constexpr std::size_t kDeepest = 2 * json::kMaxDepth;

// Whether `text`, which ends with "[", ends with the opening of the member "items".
bool OpensItems(std::string_view text) {
  for (const std::string_view token : {"[", ":", "\"items\""}) {
    text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
    if (!text.ends_with(token)) return false;
    text.remove_suffix(token.size());
  }
  return true;
}

}  // namespace

std::string Splitter::PageToken(std::int64_t page) { return Concat("page-", page); }

void Splitter::Feed(std::string_view bytes) {
  buffer_.erase(0, start_);
  at_ -= start_;
  start_ = 0;
  buffer_ += bytes;
  if (std::exchange(awaits_rest_, false)) TakeWholeValue();
  Scan();
}

void Splitter::Finish() {
  awaits_rest_ = false;
  Scan();
  while (state_ == State::kInValue || state_ == State::kInGarbage) {
    Break();
    Scan();
  }
  *this = Splitter(sizes_, std::move(on_piece_));
}

void Splitter::Abandon() {
  if (std::exchange(awaits_rest_, false)) at_ = buffer_.size();
  Consume();
  state_ = State::kBetween;
}

void Splitter::Scan() {
  while (at_ < buffer_.size() && !awaits_rest_) {
    const char c = buffer_[at_++];
    const bool starts_line = std::exchange(previous_, c) == '\n';
    switch (state_) {
      case State::kDropping:
        if (c == '{' && starts_line) {
          StepBetween(c);
        } else {
          Consume();
        }
        break;
      case State::kBetween: StepBetween(c); break;
      case State::kInGarbage:
        if (Current() == json::kByteOrderMark) {
          Consume();
          state_ = State::kBetween;
        } else if (c == '\n' || Current().size() >= kGarbageShown) {
          Break();
        }
        break;
      case State::kInValue:
        // Without this, one line cut short would hold up all the lines after it.
        if (c == '{' && starts_line && !MayOpenObject()) {
          Break();
        } else {
          StepInValue(c);
        }
    }
  }
}

void Splitter::StepBetween(char c) {
  if (json::IsSpace(c)) return Consume();
  state_ = c == '{' ? State::kInValue : State::kInGarbage;
  value_ = {.open_brackets = "{", .last_token = '{'};
  if (c == '{') awaits_rest_ = TakeWholeValue() == Look::kCutShort;
}

// Most values are one short line. This gives the same piece as the steps below, 64 bytes at a time.
Splitter::Look Splitter::TakeWholeValue() {
  const std::size_t longest = std::min(sizes_.page, sizes_.value);
  const std::string_view rest = std::string_view(buffer_).substr(start_, longest);
  const json::Scanned skipped = json::SkipNested(rest.data(), rest.data() + rest.size());
  const std::string_view value(rest.data(), skipped.at);
  if (value.contains('\n') || value.size() == longest) return Look::kNeedsSteps;
  if (skipped.problem != nullptr)
    return value.size() == rest.size() ? Look::kCutShort : Look::kNeedsSteps;
  on_piece_({value, line_});
  start_ = at_ = start_ + value.size();
  state_ = State::kBetween;
  return Look::kTaken;
}

// As for the module's reader, a backslash escapes a quote even outside a string.
void Splitter::StepInValue(char c) {
  const bool is_escaped = std::exchange(value_.escaped, c == '\\' && !value_.escaped);
  if (at_ - start_ > sizes_.value) {
    Emit({}, /*too_large=*/true);
    state_ = State::kDropping;
  } else if (!value_.in_string) {
    if (!json::IsSpace(c) && (!is_escaped || c != '"')) StepInStructure(c);
  } else if (c == '\n') {
    Break();
  } else {
    value_.in_string = is_escaped || c != '"';
  }
}

void Splitter::StepInStructure(char c) {
  std::string& open = value_.open_brackets;
  value_.last_token = c;
  if (c == '"') {
    value_.in_string = true;
  } else if (c == '{' || c == '[') {
    open += c;
    if (open.size() > kDeepest) return Break();
    if (open == "{[" && value_.items_start == 0 && OpensItems(Current())) {
      value_.in_items = true;
      value_.items_start = Current().size();
    }
  } else if (c == '}' || c == ']') {
    if (open.back() != (c == '}' ? '{' : '[')) return Break();
    open.pop_back();
    if (open.size() < 2) value_.in_items = false;
    if (!open.empty()) return;
    Emit();
    state_ = State::kBetween;
  } else if (c == ',' && value_.in_items && open.size() == 2) {
    OnItemEnd();
  }
}

void Splitter::OnItemEnd() {
  ++value_.items;
  if (Current().size() < sizes_.page) return;
  if (value_.page == 0) {
    value_.in_items = CanBePaged();
    if (!value_.in_items) return;
    value_.list_header = Current().substr(0, value_.items_start);
    std::ranges::replace(value_.list_header, '\n', ' ');  // So that the items keep their lines.
  }
  buffer_[at_ - 1] = ']';
  Emit(Concat(R"(,"metadata":{"continue":")", PageToken(value_.page + 1), "\"}}"));
  ++value_.page;
  value_.first_index = value_.items;
}

bool Splitter::MayOpenObject() const {
  const char last = value_.last_token;
  return last == ':' || last == '[' || (last == ',' && value_.open_brackets.back() == '[');
}

// A page lacks what follows the items, so what precedes them must say what they are. With sorted
// keys a list's kind comes after them, and then they must name their own.
bool Splitter::CanBePaged() const {
  if (value_.items_start > kLongestRepeated) return false;
  json::Reader header(Current().substr(0, value_.items_start));
  const Envelope list = ReadEnvelope(header);
  if (list.kind == "List" || list.kind == "PodList" || list.kind == "NodeList") return true;
  if (!list.kind.empty()) return !list.api_version.empty();
  json::Reader first_item(Current().substr(value_.items_start));
  return !ReadEnvelope(first_item).kind.empty();
}

void Splitter::Break() {
  const std::size_t resume = Current().find("\n{");
  if (resume != std::string_view::npos) {
    at_ = start_ + resume + 1;
    previous_ = '\n';
  }
  Emit();
  state_ = State::kDropping;
}

void Splitter::Emit(std::string_view suffix, bool too_large) {
  std::string_view text = Current();
  std::string joined;
  if (value_.page > 0 || !suffix.empty()) {
    text = joined =
        Concat(value_.page > 0 ? std::string_view(value_.list_header) : "", text, suffix);
  }
  on_piece_({text, line_, value_.page, value_.first_index, too_large});
  Consume();
}

void Splitter::Consume() {
  line_ += std::ranges::count(Current(), '\n');
  start_ = at_;
}

}  // namespace muster
