#include "engine/output.h"

#include <algorithm>

namespace muster {

void Output::Request(std::int64_t number, const muster::Request& request) {
  Line("request", [&](json::Writer& out) {
    out.Field("request", number);
    out.Field("method", request.method);
    out.Field("path", request.path);
    if (request.body.empty()) return;
    out.Field("contentType", request.content_type);
    out.Key("body").Raw(request.body);
  });
}

void Output::Finished(const Symbol& id, const Ending& ending) {
  Line("finished", [&](json::Writer& out) {
    out.Field("id", id);
    out.Field("result", ending.outcome);
    out.FieldIfSet("by", ending.by);
    out.FieldIfSet("code", ending.code);
    if (ending.status != 0) out.Field("status", ending.status);
    out.FieldIfSet("message", ending.message);
  });
}

void Output::Cursor(ApiResource resource, const Source& source, Millis now) {
  Line("cursor", [&](json::Writer& out) {
    out.Field("resource", resource);
    out.FieldIfSet("resourceVersion", source.resource_version);
    out.FieldIfSet("continue", source.continue_token);
    out.Field("next", source.next);
    out.Field("at", std::max(source.not_before, now));
  });
}

void Output::Reconcile(const ReconcileKey& key, bool satisfied) {
  Line("reconcile", [&](json::Writer& out) {
    out.Field("namespace", key.name.ns);
    out.Field("name", key.name.name);
    out.Field("group", key.group);
    out.Field("satisfied", satisfied);
  });
}

void Output::Wake(Millis at) {
  Line("wake", [&](json::Writer& out) {
    if (at == kNever) return out.Field("at", nullptr);
    out.Field("at", at);
  });
}

void Output::Record(std::string_view messages, std::string_view hash) {
  Line("record", [&](json::Writer& out) {
    out.Key("value").Object([&] {
      out.Key("in").Array([&] { out.Raw(messages); });
      out.Field("hash", hash);
    });
  });
}

void Output::Error(const muster::Error& error, const Place& place, std::string_view id) {
  ++errors_;
  Line("error", [&](json::Writer& out) {
    out.FieldIfSet("id", id);
    out.Field("code", NameOf(error.code));
    out.Field("message", error.Message());
    out.FieldIfSet("field", error.field);
    out.FieldIfSet("file", place.file);
    out.Field("line", place.line);
    out.FieldIfSet("index", place.index);
  });
}

void Output::Clear() {
  constexpr std::size_t kWorthKeeping = 1 << 20;
  if (text_.capacity() > kWorthKeeping) std::string().swap(text_);
  text_.clear();
  errors_ = 0;
}

}  // namespace muster
