#include "watch/leadership.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "kube/fields.h"

namespace muster {
namespace {

constexpr Millis kLongestPause = kMinute;

bool RunsOn(std::string_view identity, std::string_view host) {
  return identity == host || identity.substr(0, identity.rfind('_')) == host;
}

// A renewal may be old news, from a list or from a watch that is catching up, so it is dated as the
// holder dates it. But renewals that arrive as far apart as they were made are live, whatever the
// two clocks say: one that has been set back must not stop all scheduling.
bool KeepsPace(const Lease& earlier, const Lease& later) {
  const Millis made_apart = later.renewed - earlier.renewed;
  return std::abs(later.seen - earlier.seen - made_apart) <= made_apart / 2;
}

}  // namespace

Lease ReadLease(json::Reader& in, std::string_view& resource_version) {
  Lease lease;
  const auto read_metadata = [&](std::string_view key) {
    if (key == "namespace") lease.name.ns = ReadNamespace(in);
    else if (key == "name") lease.name.name = ReadName(in);
    else if (key == "resourceVersion") resource_version = in.StringOrNumber();
  };
  const auto read_spec = [&](std::string_view key) {
    if (key == "holderIdentity") lease.holder = Symbol(in.String());
    else if (key == "leaseDurationSeconds") lease.duration = in.Int32(0) * kSecond;
    else if (key == "renewTime") lease.renewed = ReadTimestamp(in);
  };
  in.Object([&](std::string_view key) {
    if (key == "metadata") in.Object(read_metadata);
    else if (key == "spec") in.Object(read_spec);
  });
  in.Require(!lease.name.name.empty(), "metadata.name");
  return lease;
}

void Leadership::Observe(Lease lease, Millis now) {
  if (lease.name != settings_.name) return;
  const bool same_holder = lease_ && lease_->holder == lease.holder;
  if (!same_holder) EndTerm();
  const bool renewed = !same_holder || lease_->renewed != lease.renewed;
  lease.seen = renewed ? now : lease_->seen;
  if (renewed && RunsOn(lease.holder, settings_.host)) {
    const bool live = same_holder && KeepsPace(*lease_, lease);
    heard_ = std::max(heard_.value_or(0), live ? now : std::min(now, lease.renewed));
  }
  lease_ = std::move(lease);
}

void Leadership::OnDeleted(const ObjectName& name) {
  if (name == settings_.name) Reset();
}

void Leadership::RunDue(Millis now) {
  if (NextDue() <= now) EndTerm();
}

Millis Leadership::NextDue() const {
  return heard_ && lease_ ? *heard_ + lease_->duration + kLongestPause : kNever;
}

void Leadership::Reset() {
  EndTerm();
  lease_.reset();
}

// By default the scheduler gives up after 10 s of a Lease's 15.
bool Leadership::MayWrite(Millis now) const {
  return settings_.name.name.empty() ||
         (heard_ && lease_ && now < *heard_ + lease_->duration * 2 / 3);
}

void Leadership::EndTerm() {
  if (std::exchange(heard_, std::nullopt)) term_ended_ = true;
}

}  // namespace muster
