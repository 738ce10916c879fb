#include "record/snapshots.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "protocol/digest.h"
#include "record/stored_state.h"

namespace muster {
namespace {

constexpr std::size_t kPageSize = std::size_t{4} << 20;
constexpr std::size_t kLargestState = std::size_t{1} << 30;

// Where a page starts, which is never within a character.
std::size_t StartOf(std::string_view state, std::int32_t page) {
  std::size_t start = std::min(static_cast<std::size_t>(page) * kPageSize, state.size());
  while (start < state.size() && (static_cast<unsigned char>(state[start]) & 0xC0) == 0x80) ++start;
  return start;
}

}  // namespace

Status Snapshots::Take(const op::Snapshot& op, const Engine& engine, Output& output) {
  if (auto unused = engine.CheckId(op.id); !unused) return unused;
  if (op.page == 0) {
    outgoing_ = FormatState(engine.Save());
    outgoing_checksum_ = Digest().Add(outgoing_).Hex();
  }
  const auto pages = static_cast<std::int32_t>((outgoing_.size() + kPageSize - 1) / kPageSize);
  if (op.page >= pages)
    return Refuse(ErrorCode::kNotFound, "is not a page of a snapshot in progress", "page");

  const std::size_t start = StartOf(outgoing_, op.page);
  const auto write_state = [&](json::Writer& out) {
    out.Field("version", kStateVersion);
    out.Field("page", op.page);
    out.Field("pages", pages);
    out.Field("checksum", outgoing_checksum_);
    out.Field("data",
              std::string_view(outgoing_).substr(start, StartOf(outgoing_, op.page + 1) - start));
  };
  output.Reply(op.id, [&](json::Writer& out) {
    out.Object([&] { out.Key("state").Object([&] { write_state(out); }); });
  });
  if (op.page + 1 == pages) std::string().swap(outgoing_);
  return {};
}

Status Snapshots::Restore(const op::Restore& op, std::unique_ptr<Engine>& engine, Output& output) {
  if (op.version > kStateVersion) {
    return Refuse(ErrorCode::kInvalidField,
                  Concat("is ", op.version, ", which needs a later release of Muster"),
                  "state.version");
  }
  if (op.page != 0 && op.page != incoming_pages_) {
    return Refuse(ErrorCode::kInvalidField, Concat("must be ", incoming_pages_), "state.page");
  }
  if (op.page == 0) incoming_.clear();
  if (incoming_.size() + op.data.size() > kLargestState)
    return Refuse(ErrorCode::kLimit, "a snapshot may have 1 GiB");
  incoming_ += op.data;
  incoming_pages_ = op.page + 1;
  if (incoming_pages_ < op.pages) return {};

  incoming_pages_ = 0;
  const std::string state = std::exchange(incoming_, {});
  if (Digest().Add(state).Hex() != op.checksum) {
    return Refuse(ErrorCode::kInvalidField, "does not match: the snapshot is damaged",
                  "state.checksum");
  }
  auto restored = std::make_unique<Engine>(output);
  auto facts = ParseState(op.version, state);
  const Status status =
      facts ? restored->Restore(std::move(*facts)) : std::unexpected(facts.error());
  if (!status) return Refuse(ErrorCode::kInvalidField, status.error().Message(), "state.data");
  engine = std::move(restored);
  return {};
}

}  // namespace muster
