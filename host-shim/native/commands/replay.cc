#include "commands/replay.h"

#include <iostream>
#include <optional>
#include <utility>

#include "commands/narrator.h"
#include "commands/progress.h"
#include "files/text_file.h"
#include "json/reader.h"
#include "protocol/digest.h"
#include "runtime/snapshot.h"
#include "support/failure.h"

namespace muster::shim {
namespace {

// One line of a recording, of any of the three kinds.
struct Line {
  std::string format;
  std::int32_t version = 0;
  Millis started_at = 0;
  std::string_view state;
  std::string buffer;
  std::string hash;
};

class Player {
 public:
  Player(const Sandbox& sandbox, std::string file, const std::string& job)
      : module_(sandbox.Instantiate()), file_(std::move(file)) {
    if (!job.empty())
      narrator_.emplace(job, [this](std::string_view buffer) { return Call(buffer); });
  }

  void Feed(std::string_view bytes) {
    for (auto end = bytes.find('\n'); end != std::string_view::npos && !differs_;
         end = bytes.find('\n')) {
      unfinished_ += bytes.substr(0, end);
      bytes.remove_prefix(end + 1);
      Play(std::exchange(unfinished_, {}));
    }
    if (!differs_) unfinished_ += bytes;
  }

  [[nodiscard]] int Finish() const {
    if (differs_ && !narrator_) return 1;
    if (!has_header_) throw Failure(file_, " is not a recording");
    if (!restored_) throw Failure(file_, " ends within its snapshot");
    if (!differs_ && !unfinished_.empty())
      Aside() << "Line " << line_ + 1 << " is cut off, and was left out.\n";
    if (narrator_) std::cout << narrator_->Text();
    else std::cout << "All " << entries_ << " outputs match.\n";
    return differs_ ? 1 : 0;
  }

 private:
  [[nodiscard]] std::ostream& Aside() const { return narrator_ ? std::cerr : std::cout; }

  void Play(std::string_view text) {
    if (++line_ == 1 && text.starts_with(json::kByteOrderMark))
      text.remove_prefix(json::kByteOrderMark.size());
    if (json::Reader(text).Peek() == 0) return;
    const Line line = Parse(text);
    if (!std::exchange(has_header_, true)) {
      if (line.format != kRecordingFormat) throw Failure(file_, " is not a recording");
      if (line.version > kRecordingVersion)
        Refuse(Concat("version ", line.version, " needs a later release of Muster"));
      started_at_ = line.started_at;
    } else if (!line.state.empty()) {
      Restore(line.state);
    } else if (!restored_ || line.hash.empty()) {
      Refuse(restored_ ? "this is not an entry" : "a page of the snapshot is missing");
    } else {
      Check(line);
    }
  }

  [[nodiscard]] Line Parse(std::string_view text) const {
    Line line;
    json::Reader in(text);
    in.Object([&](std::string_view key) {
      if (key == "format") line.format = in.String();
      else if (key == "version") line.version = in.Int32(1);
      else if (key == "startedAt") line.started_at = in.Integer(0, kLatestTime);
      else if (key == "state") line.state = in.Skip();
      else if (key == "in") in.Array([&] { line.buffer += Concat(in.Skip(), "\n"); });
      else if (key == "hash") line.hash = in.String();
    });
    in.ExpectEnd();
    if (in.failed() && has_header_) Refuse(in.error().Message());
    return line;
  }

  // The module answers the last page with a `wake`.
  void Restore(std::string_view state) {
    const std::string_view output = Call(Concat(R"({"op":"restore","state":)", state, "}"));
    std::string_view lines = output;
    const auto first = protocol::ParseLine(protocol::TakeLine(lines)).value_or(protocol::Line{});
    if (const auto* error = std::get_if<protocol::Error>(&first)) Refuse(error->message);
    restored_ = !output.empty();
    if (restored_ && narrator_) narrator_->OnRestored(started_at_);
  }

  void Check(const Line& entry) {
    ++entries_;
    const std::string_view output = Call(entry.buffer);
    differs_ = Digest().AddOutput(output).Hex() != entry.hash;
    if (!differs_) {
      if (narrator_) narrator_->OnEntry(entry.buffer, output);
      return;
    }
    Aside() << "The output for line " << line_ << " differs from the recorded one.\n";
    if (narrator_) Aside() << "The story ends there.\n";
    else std::cout << "The input:\n" << entry.buffer << "The output now:\n" << output;
  }

  std::string_view Call(std::string_view buffer) {
    const auto output = module_->Call({buffer});
    if (!output) Refuse("the module stopped: " + output.error());
    return *output;
  }

  [[noreturn]] void Refuse(std::string_view cause) const {
    throw Failure(file_, ", line ", line_, ": ", cause);
  }

  std::unique_ptr<Module> module_;
  std::string file_;
  std::optional<Narrator> narrator_;
  Millis started_at_ = 0;
  std::string unfinished_;
  std::int64_t line_ = 0;
  std::int64_t entries_ = 0;
  bool has_header_ = false;
  bool restored_ = false;
  bool differs_ = false;
};

}  // namespace

int Replay(const Sandbox& sandbox, const std::string& file, const std::string& job) {
  Player player(sandbox, file, job);
  {
    Progress progress("replaying");
    std::size_t done = 0;
    ReadAsJson(file, [&](std::string_view bytes) {
      player.Feed(bytes);
      progress.Set(Concat((done += bytes.size()) >> 20, " MiB"));
    });
  }
  return player.Finish();
}

}  // namespace muster::shim
