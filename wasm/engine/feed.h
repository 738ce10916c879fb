#pragma once

#include <functional>
#include <optional>

#include "engine/components.h"
#include "engine/objects.h"
#include "engine/operations.h"
#include "engine/output.h"

namespace muster {

// Applies Kubernetes JSON to the cache, and moves the cursor of the `source` that labels it.
class Feed {
 public:
  using ItemErrorHandler = std::function<void(const ListPage::Item&, const Error&)>;

  Feed(Components& parts, Output& output) : parts_(parts), output_(output) {}

  void Begin(op::Source label);
  // Ends the label and says what to read next. Returns false if there is no label.
  bool End();
  [[nodiscard]] Reading HowToRead() const;

  Status Set(Object&& object, Cause cause);
  Status Apply(Event& event);
  Status Apply(ListPage& page, const ItemErrorHandler& on_error);
  // A message under the label was refused. If it was not even JSON, events may have been lost.
  void OnBadMessage(const Error& error);

 private:
  struct Read {
    op::Source label;
    bool knew_budgets = false;
    bool had_input = false;
    bool had_page = false;
    bool garbled = false;
  };

  void MoveCursor(const Read& read);
  void Delete(const Object& object);
  void DeletePod(const Pod& gone);
  void Keep(ApiResource resource, const ObjectName& name);
  void DeleteUnlisted(ApiResource resource);
  [[nodiscard]] WatchCursor* CursorIn(op::Phase phase);

  Components& parts_;
  Output& output_;
  std::optional<Read> read_;
};

}  // namespace muster
