#include "fuzz/json/probe.h"

#include <limits>

#include "json/reader.h"
#include "json/reduction.h"
#include "json/writer.h"

namespace muster::fuzz {
namespace {

class Walker {
 public:
  Walker(json::Reader& in, Findings::Pass& pass, bool partial)
      : in_(in), tokens_(pass.tokens), out_(pass.copy), partial_(partial) {}

  void Value(std::size_t depth) {
    const char first = in_.Peek();
    if ((first == '{' || first == '[') && depth == kDeepestRead) return in_.Fail("is too deep");
    switch (first) {
      case '{': return Object(depth + 1);
      case '[': return Array(depth + 1);
      case '"': return String();
      case 't':
      case 'f': return Bool();
      case 'n': return out_.Raw(in_.Skip());
      default: return Number();
    }
  }

 private:
  void Object(std::size_t depth) {
    tokens_.Mark("{");
    out_.Object([&] {
      in_.Object([&](std::string_view key) {
        if (partial_ && !IsWanted(key)) return;
        tokens_.Key(key);
        out_.Key(key);
        Value(depth);
      });
    });
    tokens_.Mark("}");
  }

  void Array(std::size_t depth) {
    tokens_.Mark("[");
    out_.Array([&] { in_.Array([&] { Value(depth); }); });
    tokens_.Mark("]");
  }

  void String() {
    const std::string_view value = in_.String();
    tokens_.String(value);
    out_.Value(value);
  }

  void Bool() {
    const bool value = in_.Bool();
    tokens_.Mark(value ? "true" : "false");
    out_.Value(value);
  }

  void Number() {
    using Integers = std::numeric_limits<std::int64_t>;
    using Doubles = std::numeric_limits<double>;
    json::Reader ahead = in_.Fork();
    const std::int64_t integer = ahead.Integer(Integers::min(), Integers::max());
    if (ahead.ok()) {
      tokens_.Integer(integer);
      out_.Value(integer);
    } else {
      out_.Raw(in_.Fork().StringOrNumber());  // The writer would round it.
    }
    tokens_.Number(in_.Number(Doubles::lowest(), Doubles::max()));
  }

  json::Reader& in_;
  Tokens& tokens_;
  json::Writer out_;
  bool partial_;
};

Findings::Pass RunPass(std::string_view text, json::Reduction* reduction, auto&& read) {
  Findings::Pass pass;
  json::Reader in(text, reduction);
  read(in, pass);
  if (in.failed()) pass.error = in.error().Message();
  pass.end = static_cast<std::size_t>(in.position() - text.data());
  return pass;
}

Findings::Pass Read(std::string_view text, json::Reduction* reduction) {
  return RunPass(text, reduction, [&](json::Reader& in, Findings::Pass& pass) {
    Walker(in, pass, /*partial=*/reduction != nullptr).Value(0);
    in.ExpectEnd();
  });
}

}  // namespace

std::string Findings::Text() const {
  std::string text;
  for (const Pass* pass : {&whole, &partial, &skip})
    text += Concat(pass->end, " ", pass->error, "\n", pass->tokens.text, "\n", pass->copy, "\n");
  return Concat(text, reduced, "\n", quoted);
}

Findings Probe(std::string_view text) {
  json::Reduction reduction;
  Findings findings{
      .whole = Read(text, nullptr),
      .partial = Read(text, &reduction),
      .skip = RunPass(text, nullptr, [](json::Reader& in, Findings::Pass&) { in.Skip(); }),
  };
  if (findings.partial.error.empty()) findings.reduced = reduction.Apply(text);
  json::Writer(findings.quoted).Value(text);
  return findings;
}

}  // namespace muster::fuzz
