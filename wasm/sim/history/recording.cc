#include "sim/history/recording.h"

#include <algorithm>

#include "engine/objects.h"
#include "engine/operations.h"
#include "protocol/digest.h"
#include "record/stored_state.h"
#include "sim/history/chronicle.h"

namespace muster::sim {
namespace {

using json::Reader;

// Tells a chronicle of the pods and nodes that the module was shown.
class RecordingReader {
 public:
  void ReadLine(Reader& in) {
    in.Object([&](std::string_view key) {
      if (key == "format") has_header_ = in.String() == "muster-recording";
      else if (key == "startedAt") chronicle_.AdvanceTo(in.Integer(0, kLatestTime));
      else if (key == "state") ReadPage(in);
      else if (key == "in") in.Array([&] { ReadMessage(in.Skip()); });
    });
    if (!has_header_) in.Fail("this is neither a CSV file nor a recording");
  }

  History Finish(const Place& end) { return chronicle_.Finish(end); }

 private:
  void ReadPage(Reader& in) {
    op::Restore page;
    in.Object([&](std::string_view key) {
      if (key == "version") page.version = in.Int32(1);
      else if (key == "page") page.page = in.Int32(0);
      else if (key == "pages") page.pages = in.Int32(1);
      else if (key == "checksum") page.checksum = in.String();
      else if (key == "data") page.data = in.String();
    });
    if (page.version > kStateVersion) return in.Fail("needs a later release of Muster");
    if (page.page == 0) snapshot_.clear();
    snapshot_ += page.data;
    if (page.page + 1 < page.pages) return;
    if (Digest().Add(snapshot_).Hex() != page.checksum) return in.Fail("the snapshot is damaged");
    const auto state = ParseState(page.version, snapshot_);
    if (!state) return in.Fail(state.error().Message());
    Show(*state);
  }

  // A module that has just started has seen nothing, which does not mean that all is gone.
  void Show(const EngineState& state) {
    config_ = state.config;
    if (state.cache.nodes.empty()) return;
    chronicle_.BeginList(ApiResource::kNodes);
    for (const muster::Node& node : state.cache.nodes) chronicle_.See(node);
    chronicle_.EndList(ApiResource::kNodes);
    if (state.cache.pods.empty()) return;
    chronicle_.BeginList(ApiResource::kPods);
    for (const muster::Pod& pod : state.cache.pods) chronicle_.See(pod, IsOurs(pod));
    chronicle_.EndList(ApiResource::kPods);
  }

  // What the module refused is passed over here too.
  void ReadMessage(std::string_view text) {
    Reader in(text);
    Reader ahead = in.Fork();
    const Envelope envelope = ReadEnvelope(ahead);
    if (envelope.form == Envelope::Form::kOperation) {
      const op::Operation operation = op::Read(in, envelope.op, config_);
      if (in.ok()) Follow(operation);
    } else if (envelope.form == Envelope::Form::kList) {
      const ListPage page = ReadList(in, envelope, {source_});
      if (!in.ok()) return;
      for (const ListPage::Item& item : page.items) Show(item.object, /*is_deleted=*/false);
      if (source_ && page.continue_token.empty()) chronicle_.EndList(*source_);
    } else {
      const Event event = envelope.form == Envelope::Form::kEvent
                              ? ReadEvent(in, {source_})
                              : ReadBareObject(in, envelope, {source_});
      if (in.ok()) Show(event.object, event.type == EventType::kDeleted);
    }
  }

  void Follow(const op::Operation& operation) {
    source_.reset();
    if (const auto* clock = std::get_if<op::Clock>(&operation)) chronicle_.AdvanceTo(clock->now);
    if (const auto* tick = std::get_if<op::Tick>(&operation)) chronicle_.AdvanceTo(tick->now);
    if (const auto* change = std::get_if<op::Configure>(&operation)) config_ = change->config;
    if (const auto* source = std::get_if<op::Source>(&operation)) {
      source_ = source->resource;
      if (source->phase == op::Phase::kList && source->continue_token.empty())
        chronicle_.BeginList(source->resource);
    }
  }

  void Show(const Object& object, bool is_deleted) {
    if (const auto* pod = std::get_if<muster::Pod>(&object)) {
      if (is_deleted) chronicle_.LosePod(pod->ref.uid);
      else chronicle_.See(*pod, IsOurs(*pod));
    } else if (const auto* node = std::get_if<muster::Node>(&object)) {
      if (is_deleted) chronicle_.LoseNode(node->name);
      else chronicle_.See(*node);
    }
  }

  [[nodiscard]] bool IsOurs(const muster::Pod& pod) const {
    return std::ranges::count(config_.scheduler_names, pod.scheduler_name) != 0;
  }

  Chronicle chronicle_;
  Config config_;
  std::optional<ApiResource> source_;
  std::string snapshot_;
  bool has_header_ = false;
};

}  // namespace

std::expected<History, std::string> ReadRecordedJobs(std::string_view text, const Symbol& file) {
  if (text.starts_with(json::kByteOrderMark)) text.remove_prefix(json::kByteOrderMark.size());
  RecordingReader reader;
  Place place{file, 0};
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    const bool is_whole = line.size() < text.size();
    text.remove_prefix(line.size() + (is_whole ? 1 : 0));
    ++place.line;
    Reader in(line);
    if (in.Peek() != 0) reader.ReadLine(in);
    // A crash cuts the last line off.
    if (in.failed() && (is_whole || place.line == 1))
      return std::unexpected(Concat(place.ToString(), ": ", in.error().Message()));
  }
  History history = reader.Finish(place);
  if (!history.jobs.empty()) return history;
  return std::unexpected(Concat("no job waited for Muster or came to it during ", file));
}

}  // namespace muster::sim
