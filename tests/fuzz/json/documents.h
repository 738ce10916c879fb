#pragma once

#include <cstddef>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>

namespace muster::fuzz {

// Seeded JSON, full of what could mislead a scanner: quotes, runs of backslashes, brackets in
// strings, and white space wherever it may stand.
class Documents {
 public:
  std::string Value(int depth) {
    switch (depth == 0 ? Below(3) : Below(8)) {
      case 0: return String();
      case 1: return Number();
      case 2: return Pick({"true", "false", "null"});
      case 3:
      case 4: return Nested('[', depth, ']');
      default: return Nested('{', depth, '}');
    }
  }

  // With one byte changed, added or dropped, or cut short.
  std::string Damaged(std::string text) {
    constexpr std::string_view kBytes = "\"\\{}[],:0-.eEud \n\x01\x7F\x80\xC0\xED\xF4";
    const std::size_t at = Below(text.size());
    const char byte = kBytes[Below(kBytes.size())];
    switch (Below(4)) {
      case 0: return text.replace(at, 1, 1, byte);
      case 1: return text.insert(at, 1, byte);
      case 2: return text.erase(at, 1);
      default: return text.erase(at);
    }
  }

 private:
  std::string Nested(char opener, int depth, char closer) {
    std::string text = opener + Space();
    for (std::size_t left = Below(5); left > 0; --left) {
      if (opener == '{') {
        text += String();
        text += Space() + ':';
      }
      text += Space();
      text += Value(depth - 1);
      text += Space() + (left > 1 ? "," : "");
    }
    return text + closer;
  }

  std::string String() {
    std::string text = "\"";
    for (std::size_t left = Below(5); left > 0; --left) {
      text += Pick({R"(\\)",
                    R"(\\\\\\)",
                    R"(\")",
                    R"(\/\b\f\n\r\t)",
                    R"(\u0000)",
                    R"(\u0022)",
                    R"(\u00E9)",
                    R"(\ud83d\ude00)",
                    "{",
                    "}",
                    "[",
                    "]",
                    ",",
                    ":",
                    " ",
                    "<",
                    "\x7F",
                    "é",
                    "\u2028",
                    "😀",
                    "plain text, longer than 16 bytes"});
    }
    return text + '"';
  }

  std::string Number() {
    std::string text = Pick({"", "-"});
    text += Pick({"0", "7", "12345678", "9007199254740993", "9223372036854775807",
                  "9223372036854775808", "18446744073709551616"});
    text += Pick({"", "", "", ".0", ".1", ".30000000000000004441"});
    return text + Pick({"", "", "", "e0", "E+22", "e23", "e-7", "e-330"});
  }

  std::string Space() { return Pick({"", "", "", " ", "\t", "\r\n", "\n                   "}); }

  std::string Pick(std::initializer_list<const char*> choices) {
    return choices.begin()[Below(choices.size())];
  }
  std::size_t Below(std::size_t bound) { return random_() % bound; }

  std::mt19937 random_{1};
};

}  // namespace muster::fuzz
