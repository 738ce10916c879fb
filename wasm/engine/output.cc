#include "engine/output.h"

#include <algorithm>

#include "base/text.h"

namespace muster {

using protocol::AppendLine;

void Output::Request(std::int64_t number, muster::Request request) {
  AppendLine(text_, protocol::Request{.number = number,
                                      .method = std::string(request.method),
                                      .path = std::move(request.path),
                                      .content_type = std::string(request.content_type),
                                      .body = {std::move(request.body)}});
}

void Output::Finished(const Symbol& id, const Ending& ending) {
  AppendLine(text_, protocol::Finished{.id = id,
                                       .result = ending.outcome,
                                       .by = ending.by,
                                       .code = ending.code,
                                       .status = ending.status,
                                       .message = ending.message});
}

void Output::Cursor(ApiResource resource, const WatchCursor& cursor, Millis now) {
  AppendLine(text_, protocol::Cursor{.resource = resource,
                                     .resource_version = cursor.resource_version,
                                     .continue_token = cursor.continue_token,
                                     .next = cursor.next,
                                     .at = std::max(cursor.not_before, now)});
}

void Output::Reconcile(const ReconcileKey& key, bool satisfied) {
  AppendLine(
      text_,
      protocol::Reconcile{
          .ns = key.name.ns, .name = key.name.name, .group = key.group, .satisfied = satisfied});
}

void Output::Wake(Millis at) {
  AppendLine(text_, at == kNever ? protocol::Wake{} : protocol::Wake{at});
}

void Output::Record(std::string_view messages, std::string_view hash) {
  AppendLine(text_, protocol::Record<protocol::RecordedCall>{
                        {.in = {Concat("[", messages, "]")}, .hash = std::string(hash)}});
}

void Output::Error(const muster::Error& error, const protocol::Place& place, std::string_view id) {
  ++errors_;
  AppendLine(text_, protocol::ErrorAt(place, error, id));
}

void Output::Clear() {
  constexpr std::size_t kWorthKeeping = 1 << 20;
  if (text_.capacity() > kWorthKeeping) std::string().swap(text_);
  text_.clear();
  errors_ = 0;
}

}  // namespace muster
