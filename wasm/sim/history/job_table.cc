#include "sim/history/job_table.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "json/scan.h"
#include "sim/cluster/words.h"
#include "sim/history/cells.h"
#include "sim/history/csv.h"
#include "stream/text_form.h"

namespace muster::sim {
namespace {

// Those up to kGpus are required.
enum class Column : std::uint8_t {
  kName,
  kSubmit,
  kDuration,
  kPods,
  kGpus,
  kRunTime,
  kCpu,
  kMemory,
  kNamespace,
  kQueue,
  kPriority,
};
constexpr auto EnumNames(Column) {
  return Names("name", "submit", "duration", "pods", "gpus", "run-time", "cpu", "memory",
               "namespace", "queue", "priority");
}

constexpr Millis kLongestSpan = kHour * 24 * 365 * 10;

std::optional<Column> ColumnNamed(std::string_view heading) {
  for (const Column column : AllOf<Column>()) {
    if (LettersOf(heading) == LettersOf(NameOf(column))) return column;
  }
  return std::nullopt;
}

bool IsUtf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = (text.front() & 0x80) == 0 ? 1 : json::Utf8Length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::int64_t LinesIn(std::string_view text) {
  return std::ranges::count(text, text.contains('\n') ? '\n' : '\r');
}

struct Header {
  csv::Row headings;
  EnumArray<Column, std::optional<std::size_t>> positions;
  char separator = ',';
  std::int64_t line = 1;
  std::string_view rest;  // Of the file.

  [[nodiscard]] std::vector<Column> Missing() const {
    std::vector<Column> missing;
    positions.Each([&](Column column, const auto& position) {
      if (column <= Column::kGpus && !position) missing.push_back(column);
    });
    return missing;
  }
};

// The row, and the separator, that give the most columns. What is above it, such as a title or
// Excel's "sep=;", is passed over.
Header FindHeader(std::string_view text) {
  constexpr std::int64_t kLatestLine = 100;
  Header best;
  for (const char separator : {',', ';', '\t', '|'}) {
    std::string_view rest = text;
    for (std::int64_t line = 1; line <= kLatestLine && !rest.empty();) {
      Header header{.separator = separator, .line = line};
      const char* const start = rest.data();
      header.headings = csv::TakeRow(rest, separator).value_or(csv::Row());
      header.rest = rest;
      line += LinesIn({start, rest.data()});
      for (std::size_t i = 0; i < header.headings.size(); ++i) {
        if (const auto column = ColumnNamed(header.headings[i])) header.positions[*column] = i;
      }
      if (header.Missing().size() < best.Missing().size()) best = std::move(header);
    }
  }
  return best;
}

// The first error sticks, and later reads give empty values.
class TableReader {
 public:
  TableReader(Header header, const Symbol& file, std::string_view gpu)
      : header_(std::move(header)), place_{file, header_.line}, gpu_(gpu) {}

  std::expected<History, std::string> Read() {
    CheckHeadings();
    SplitRows();
    for (const auto& [line, cells] : rows_) {
      row_ = &cells;
      if (!date_order_) date_order_ = cells::OrderShownBy(Cell(Column::kSubmit));
    }
    for (const auto& [line, cells] : rows_) {
      place_.line = line;
      row_ = &cells;
      if (!error_) history_.jobs.push_back(ReadJob());
    }
    if (may_be_days_ && has_fractions_)
      Refuse(Column::kSubmit,
             "may be a date without its format; format it, or add \"s\" for seconds");
    if (rows_.empty()) Fail("there is no job under the header");
    if (error_) return std::unexpected(*error_);
    history_.start = earliest_;
    return std::move(history_);
  }

 private:
  void CheckHeadings() {
    std::string missing;
    for (const Column column : header_.Missing())
      missing += Concat(missing.empty() ? "" : ", ", NameOf(column));
    if (!missing.empty())
      Fail(Concat("the header lacks ", missing, "; it needs name,submit,duration,pods,gpus"));
    for (std::size_t i = 0; i < header_.headings.size(); ++i) {
      const std::string_view heading = cells::Trim(header_.headings[i]);
      const auto column = ColumnNamed(heading);
      if (column && header_.positions[*column] != i)
        Fail(Concat("the column ", NameOf(*column), " is there twice"));
      if (!column && !heading.empty())
        history_.notes.Add(place_, Concat("the column ", Quote(heading), " is not used"));
    }
  }

  // Leaves out blank rows, and the headers of files that were joined.
  void SplitRows() {
    const auto is_blank = [](std::string_view cell) { return cells::Trim(cell).empty(); };
    std::string_view rest = header_.rest;
    for (std::int64_t line = header_.line + 1; !rest.empty() && !error_;) {
      const char* const start = rest.data();
      auto row = csv::TakeRow(rest, header_.separator);
      place_.line = std::exchange(line, line + LinesIn({start, rest.data()}));
      if (!row)
        return Fail("a quote is not closed, or text follows it; write \"\" for one in a cell");
      while (!row->empty() && is_blank(row->back())) row->pop_back();
      if (row->size() > header_.headings.size())
        Fail("this row has more cells than the header; put quotes around one that has a separator");
      row_ = &*row;
      if (!row->empty() && ColumnNamed(Cell(Column::kSubmit)) != Column::kSubmit)
        rows_.emplace_back(place_.line, std::move(*row));
    }
  }

  PastJob ReadJob() {
    for (const Column column : AllOf<Column>()) {
      if (column <= Column::kGpus && Cell(column).empty())
        Fail(Concat(NameOf(column), " is empty"));
      if (!IsUtf8(Cell(column))) Fail("this is not UTF-8; save the file as \"CSV UTF-8\"");
    }
    constexpr auto kHighest = std::numeric_limits<std::int32_t>::max();
    const std::string_view ns = Cell(Column::kNamespace);
    if (!ns.empty() && !IsDnsLabel(ns))
      Refuse(Column::kNamespace, "is not a name of lower-case letters, digits and hyphens");
    return {.name = std::string(csv::TextOfCell(Cell(Column::kName))),
            .ns = Symbol(ns),
            .queue = Symbol(Cell(Column::kQueue)),
            .priority = Whole(Column::kPriority, -kHighest - 1, kHighest),
            .submit = Submit(),
            .duration = Length(Column::kDuration),
            .run_time = Length(Column::kRunTime),
            .parts = {{Whole(Column::kPods, 1, kMostPods), ReadShape()}}};
  }

  // GPU nodes are often tainted, and the API server then has pods that ask for GPUs tolerate that.
  Shape ReadShape() {
    constexpr std::int32_t kMostGpus = 1'000'000;
    Demand demand;
    Constraints constraints;
    if (const Amount gpus = Whole(Column::kGpus, 0, kMostGpus); gpus > 0) {
      demand.requests.Set(gpu_, gpus);
      constraints.tolerations = {{.key = Symbol(gpu_), .op = Toleration::Operator::kExists}};
    }
    if (const Amount cpu = Quantity(Column::kCpu); cpu > 0) demand.requests.Set(kCpu, cpu);
    if (const Amount memory = Quantity(Column::kMemory); memory > 0) {
      constexpr Amount kLeastMeant = Amount{1} << 20;
      if (memory < kLeastMeant) Refuse(Column::kMemory, "is under 1Mi; give a unit, as in 16Gi");
      demand.requests.Set(kMemory, memory);
    }
    return {Interned(std::move(demand)), Interned(std::move(constraints))};
  }

  Millis Submit() {
    const std::string_view cell = Cell(Column::kSubmit);
    const bool is_date = cells::StartsWithDate(cell);
    may_be_days_ = may_be_days_ && MayBeSpreadsheetsDay(cell);
    has_fractions_ = has_fractions_ || cell.contains(DecimalMark());
    if (!is_date && cell.contains(' ') && !cells::ParseLength(cell, DecimalMark()))
      Refuse(Column::kSubmit, "is neither seconds nor a time such as 2026-03-02 09:30:00");
    if (std::exchange(has_dates_, is_date) == !is_date)
      Refuse(Column::kSubmit, "is not like those above it: all must be timestamps, or none");
    const Millis time = Take(Column::kSubmit, is_date ? cells::ParseMoment(cell, date_order_)
                                                      : cells::ParseLength(cell, DecimalMark()));
    earliest_ = std::min(earliest_, time);
    latest_ = std::max(latest_, time);
    if (latest_ - earliest_ > kLongestSpan)
      Refuse(Column::kSubmit, "is over ten years from that of another job");
    return time;
  }

  // A date that has lost its format shows as days since 1900, which are these from 2000 to 2050.
  [[nodiscard]] bool MayBeSpreadsheetsDay(std::string_view cell) const {
    const double number = cells::ParseNumber(cell, DecimalMark()).value_or(0);
    return number >= 36'526 && number < 54'789;
  }

  Millis Length(Column column) {
    if (Cell(column).empty()) return 0;
    const Millis length = Take(column, cells::ParseLength(Cell(column), DecimalMark()));
    if (length > kLongestSpan) Refuse(column, "is over ten years");
    return length;
  }

  std::int32_t Whole(Column column, std::int32_t least, std::int32_t most) {
    if (Cell(column).empty()) return 0;
    const double number = Take(column, cells::ParseNumber(Cell(column), DecimalMark()));
    if (number >= least && number <= most && number == std::floor(number))
      return static_cast<std::int32_t>(number);
    Refuse(column, Concat("is not a whole number from ", least, " to ", most));
    return 0;
  }

  // As in a manifest, or with a space, a decimal comma or a B, as in "1,5 GiB".
  Amount Quantity(Column column) {
    const std::string_view cell = Cell(column);
    if (cell.empty()) return 0;
    const std::size_t digits = cell.find_last_of("0123456789") + 1;
    std::string_view unit = cells::Trim(cell.substr(digits));
    if (unit.ends_with('B')) unit.remove_suffix(1);
    const double number = Take(column, cells::ParseNumber(cell.substr(0, digits), DecimalMark()));
    const auto one = ParseQuantity(Concat("1", unit), ScaleOf(NameOf(column)));
    if (!one || number < 0) Refuse(column, "is not a quantity such as 4, 500m or 16Gi");
    const double amount = number * static_cast<double>(one.value_or(0));
    return std::llround(std::clamp<double>(amount, 0, kLargestAmount));
  }

  [[nodiscard]] char DecimalMark() const { return header_.separator == ';' ? ',' : '.'; }

  [[nodiscard]] std::string_view Cell(Column column) const {
    const std::size_t position = header_.positions[column].value_or(row_->size());
    return position < row_->size() ? cells::Trim((*row_)[position]) : "";
  }

  template <typename Value>
  Value Take(Column column, const cells::Parsed<Value>& parsed) {
    if (!parsed) Refuse(column, parsed.error());
    return parsed.value_or(Value{});
  }

  void Refuse(Column column, std::string_view cause) {
    Fail(Concat(NameOf(column), ": ", Quote(Cell(column)), " ", cause));
  }

  void Fail(std::string_view cause) {
    if (!error_) error_ = Concat(place_.ToString(), ": ", cause);
  }

  Header header_;
  Place place_;
  std::string_view gpu_;
  std::vector<std::pair<std::int64_t, csv::Row>> rows_;  // With their lines.
  const csv::Row* row_ = nullptr;
  std::optional<cells::DateOrder> date_order_;
  std::optional<bool> has_dates_;
  bool may_be_days_ = true;  // Of all the times of submission so far.
  bool has_fractions_ = false;
  Millis earliest_ = kNever;
  Millis latest_ = 0;
  History history_;
  std::optional<std::string> error_;
};

}  // namespace

std::expected<History, std::string> ReadJobTable(std::string_view text, const Symbol& file,
                                                 std::string_view gpu) {
  if (text.starts_with("PK\x03\x04"))
    return std::unexpected(Concat(file, " is a workbook; save it as \"CSV UTF-8\""));
  if (Utf16Encoding(text) != nullptr)
    return std::unexpected(Concat(file, " is UTF-16, which `muster simulate` reads"));
  if (text.starts_with(json::kByteOrderMark)) text.remove_prefix(json::kByteOrderMark.size());
  return TableReader(FindHeader(text), file, gpu).Read();
}

}  // namespace muster::sim
