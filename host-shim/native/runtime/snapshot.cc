#include "runtime/snapshot.h"

#include <memory>
#include <utility>

#include "json/reader.h"

namespace muster::shim {
namespace {

struct Progress {
  SnapshotHandlers handlers;
  std::string text;
};

void AskPage(Host& host, std::int32_t page, const std::shared_ptr<Progress>& progress) {
  host.Ask<protocol::RawJson>(
      "snapshot", [&](json::Writer& out) { out.Field("page", page); },
      [&host, page, progress](const Answer<protocol::RawJson>& reply) {
        if (!reply) return progress->handlers.on_done({});
        if (page == 0 && progress->handlers.on_instant) progress->handlers.on_instant();
        progress->text += reply->text + "\n";
        std::int32_t pages = 0;
        json::Reader in(reply->text);
        in.Member("state", [&] {
          in.Member("pages", [&] {
            pages = in.Int32(1);
            in.Stop();
          });
        });
        if (page + 1 < pages) return AskPage(host, page + 1, progress);
        progress->handlers.on_done(std::move(progress->text));
      });
}

}  // namespace

void TakeSnapshot(Host& host, Millis now, SnapshotHandlers handlers) {
  const std::string header = json::ObjectText([&](json::Writer& out) {
    out.Field("format", kRecordingFormat);
    out.Field("version", kRecordingVersion);
    out.Field("startedAt", now);
  });
  AskPage(host, 0, std::make_shared<Progress>(std::move(handlers), header + "\n"));
}

}  // namespace muster::shim
