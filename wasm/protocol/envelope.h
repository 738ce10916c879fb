#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "json/reader.h"

namespace muster {

// What a message is, found by looking ahead as little as its key order allows.
struct Envelope {
  enum class Form : std::uint8_t { kObject, kOperation, kEvent, kList };

  Form form = Form::kObject;
  std::string_view op;
  std::string_view kind;
  std::string_view api_version;
};

// Reads from `ahead`, a fork, which must outlive the result.
inline Envelope ReadEnvelope(json::Reader& ahead) {
  using enum Envelope::Form;
  Envelope envelope;
  bool has_items = false;
  ahead.Object([&](std::string_view key) {
    if (key == "op") {
      envelope = {.form = kOperation, .op = ahead.String()};
    } else if (key == "object") {
      envelope.form = kEvent;
    } else if (key == "kind") {
      envelope.kind = ahead.String();
    } else if (key == "apiVersion") {
      envelope.api_version = ahead.String();
    } else if (key == "items") {
      has_items = true;
    }
    if (envelope.form != kObject || (!envelope.kind.empty() && !envelope.api_version.empty()))
      ahead.Stop();
  });
  const bool is_list = envelope.kind.empty() ? has_items : envelope.kind.ends_with("List");
  if (envelope.form == kObject && is_list) envelope.form = kList;
  return envelope;
}

// The id of an operation, if it can be made out, so that its caller learns of the error.
inline std::string SalvageId(std::string_view message) {
  json::Reader in(message);
  std::string id;
  in.Member("id", [&] {
    id = in.String();
    in.Stop();
  });
  return id.size() <= 256 ? id : "";
}

}  // namespace muster
