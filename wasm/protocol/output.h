// The lines of the module's output. docs/abi.md says what each one means.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "base/error.h"
#include "base/symbol.h"
#include "base/time.h"
#include "protocol/api_resource.h"
#include "protocol/calls.h"
#include "protocol/codec.h"
#include "protocol/next_read.h"
#include "protocol/queue.h"

namespace muster::protocol {

struct Request {
  static constexpr std::string_view kOut = "request";

  std::int64_t number = 0;
  std::string method;
  std::string path;
  std::string content_type;
  RawJson body;

  void Fields(this auto& self, auto&& field) {
    field("request", self.number);
    field("method", self.method);
    field("path", self.path);
    field("contentType", self.content_type, kIfSet);
    field("body", self.body, kIfSet);
  }
};

struct Finished {
  static constexpr std::string_view kOut = "finished";

  Symbol id;
  Outcome result = Outcome::kSuccess;
  Symbol by;
  std::string code;
  std::int32_t status = 0;
  std::string message;

  void Fields(this auto& self, auto&& field) {
    field("id", self.id);
    field("result", self.result);
    field("by", self.by, kIfSet);
    field("code", self.code, kIfSet);
    field("status", self.status, kIfSet);
    field("message", self.message, kIfSet);
  }
};

// protocol/replies.h has the values.
template <typename Value = RawJson>
struct Reply {
  static constexpr std::string_view kOut = "reply";

  Symbol id;
  Value value;

  void Fields(this auto& self, auto&& field) {
    field("id", self.id);
    field("value", self.value);
  }
};

struct Cursor {
  static constexpr std::string_view kOut = "cursor";

  ApiResource resource = ApiResource::kPods;
  std::string resource_version;
  std::string continue_token;
  NextRead next = NextRead::kList;
  Millis at = 0;

  void Fields(this auto& self, auto&& field) {
    field("resource", self.resource);
    field("resourceVersion", self.resource_version, kIfSet);
    field("continue", self.continue_token, kIfSet);
    field("next", self.next);
    field("at", self.at);
  }
};

struct Reconcile {
  static constexpr std::string_view kOut = "reconcile";

  Symbol ns;
  Symbol name;
  bool group = false;
  bool satisfied = false;

  void Fields(this auto& self, auto&& field) {
    field("namespace", self.ns);
    field("name", self.name);
    field("group", self.group);
    field("satisfied", self.satisfied);
  }
};

struct Wake {
  static constexpr std::string_view kOut = "wake";

  std::optional<Millis> at;

  void Fields(this auto& self, auto&& field) { field("at", self.at); }
};

// One entry of a recording.
struct RecordedCall {
  RawJson in;
  std::string hash;

  void Fields(this auto& self, auto&& field) {
    field("in", self.in);
    field("hash", self.hash);
  }
};

template <typename Value = RawJson>
struct Record {
  static constexpr std::string_view kOut = "record";

  Value value;  // A RecordedCall.

  void Fields(this auto& self, auto&& field) { field("value", self.value); }
};

struct Error {
  static constexpr std::string_view kOut = "error";

  Symbol id;
  std::string code;
  std::string message;
  std::string path;  // Of the field that is to blame.
  std::string file;
  std::int64_t line = 0;
  std::optional<std::int64_t> index;

  void Fields(this auto& self, auto&& field) {
    field("id", self.id, kIfSet);
    field("code", self.code);
    field("message", self.message);
    field("field", self.path, kIfSet);
    field("file", self.file, kIfSet);
    field("line", self.line, kIfSet);
    field("index", self.index, kIfSet);
  }
};

// A kind of line that a later minor version has added.
struct Unknown {
  static void Fields(auto&& /*field*/) {}
};

using Line = std::variant<Unknown, Request, Finished, Reply<>, Cursor, Reconcile, Wake, JobNews,
                          Record<>, Error>;

// Where in the input an error lies.
struct Place {
  std::string_view file;
  std::int64_t line = 1;
  std::optional<std::int64_t> index;
};

Error ErrorAt(const Place& place, const muster::Error& error, std::string_view id = {});

// With its line break.
template <typename Kind>
void AppendLine(std::string& text, const Kind& line) {
  json::Writer out(text);
  out.Object([&] {
    out.Field("out", Kind::kOut);
    WriteFields(out, line);
  });
  text += '\n';
}

std::string LineText(const auto& line) {
  std::string text;
  AppendLine(text, line);
  return text;
}

// Removes the first line from `output`, and returns it without its line break.
std::string_view TakeLine(std::string_view& output);

Result<Line> ParseLine(std::string_view text);

}  // namespace muster::protocol
