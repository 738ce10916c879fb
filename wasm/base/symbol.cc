#include "base/symbol.h"

#include <cstddef>
#include <cstring>
#include <new>
#include <vector>

namespace muster {

// Chained through the entries themselves, so that a string costs the table one pointer.
class Symbol::Table {
 public:
  // Never destroyed, because Symbols with static storage may outlive any other object.
  static Table& Get() {
    static auto* const table = new Table;
    return *table;
  }

  Entry* Intern(std::string_view text) {
    const std::uint32_t hash = HashOf(text);
    for (Entry* entry = Bucket(hash); entry != nullptr; entry = entry->next_in_bucket) {
      if (entry->hash == hash && SameText(entry->text(), text)) {
        ++entry->references;
        return entry;
      }
    }
    if (++size_ > buckets_.size()) Grow();
    auto* entry = new (::operator new(sizeof(Entry) + text.size()))
        Entry{nullptr, 1, hash, static_cast<std::uint32_t>(text.size())};
    std::memcpy(static_cast<void*>(entry + 1), text.data(), text.size());
    Link(entry);
    return entry;
  }

  void Erase(Entry* entry) {
    Entry** link = &Bucket(entry->hash);
    while (*link != entry) link = &(*link)->next_in_bucket;
    *link = entry->next_in_bucket;
    --size_;
    ::operator delete(entry);
  }

  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  Entry*& Bucket(std::uint32_t hash) { return buckets_[hash & (buckets_.size() - 1)]; }
  void Link(Entry* entry) { entry->next_in_bucket = std::exchange(Bucket(entry->hash), entry); }

  void Grow() {
    const auto old = std::exchange(buckets_, std::vector<Entry*>(buckets_.size() * 2));
    for (Entry* entry : old) {
      while (entry != nullptr) Link(std::exchange(entry, entry->next_in_bucket));
    }
  }

  std::vector<Entry*> buckets_ = std::vector<Entry*>(1024);
  std::size_t size_ = 0;
};

Symbol::Symbol(std::string_view text)
    : entry_(text.empty() ? nullptr : Table::Get().Intern(text)) {}

void Symbol::Free(Entry* entry) { Table::Get().Erase(entry); }

std::int64_t Symbol::Count() { return static_cast<std::int64_t>(Table::Get().size()); }

}  // namespace muster
