// Reading the CSV file of a history.
#include "sim/history/job_table.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "base/timestamp.h"
#include "sim/history/csv.h"

namespace muster::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Cases = std::vector<std::pair<std::string, std::string>>;

// Each job as "name submit duration pods gpus", with times in milliseconds; or the error.
std::string Outline(std::string_view table) {
  const auto history = sim::ReadJobTable(table, Symbol("t.csv"), sim::kUsualGpu);
  if (!history) return history.error();
  std::string text;
  for (const sim::PastJob& job : history->jobs)
    text += Concat(job.name, " ", job.submit, " ", job.duration, " ", job.Pods(), " ", job.Gpus(),
                   "\n");
  return text;
}

sim::PastJob FirstJob(std::string_view table) {
  const auto history = sim::ReadJobTable(table, Symbol("t.csv"), sim::kUsualGpu);
  INFO((history ? "" : history.error()));
  REQUIRE(history);
  return history->jobs.front();
}

const std::string kColumns = "name,submit,duration,pods,gpus\n";

TEST_CASE("A table is the same however a spreadsheet saved it") {
  for (const std::string table : {
           "name,submit,duration,pods,gpus\né 1,0.5,1200,2,8\n",
           "\xEF\xBB\xBFname,submit,duration,pods,gpus\r\né 1,0.5,1200,2,8",
           "name,submit,duration,pods,gpus\ré 1,0.5,1200,2,8\r",
           "sep=;\nname;submit;duration;pods;gpus\né 1;0,5;1.200,0;2;8\n",
           "name\tsubmit\tduration\tpods\tgpus\né 1\t0,5\t1 200\t2.0\t8\n",
           "Last week,,\n\n GPUs ,PODS,Duration,\"Name\",Submit,,\n,,,,\n8, 2 ,20m, \"é 1\" "
           ",.5,,\n \n",
           "name,submit,duration,pods,gpus,remark\né 1,\"0,5\",1.2E+03,2,8,\"a \"\"b\"\",\nc\"\n",
           "name,submit,duration,pods,gpus\nname,submit,duration,pods,gpus\né "
           "1,500ms,0:20:00,2,8\n",
       }) {
    CAPTURE(table);
    CHECK(Outline(table) == "é 1 500 1200000 2 16\n");
  }
}

TEST_CASE("A length of time is seconds, a duration, or as Slurm or pandas print it") {
  for (const std::string cell :
       {"129600", "36h", "1.5d", "1d 12h", "\"1,5d\"", "36:00:00", "1-12:00:00", "1 days 12:00:00",
        "\"1 day, 12:00:00\"", "\"129,600.0\""}) {
    CAPTURE(cell);
    CHECK(FirstJob(Concat(kColumns, "a,0,", cell, ",1,1")).duration == 36 * kHour);
  }
}

TEST_CASE("A timestamp may be in a spreadsheet's own form, if the column shows which") {
  for (const std::string cell :
       {"2026-03-02T13:05:00Z", "2026-03-02 13:05", "2026/3/2 14:05:00+0100",
        "2026-03-02 13:05:00 UTC", "02.03.2026 13:05", "3/2/26 1:05 PM\nb,3/13/26",
        "2/3/2026 13:05\nb,13/3/2026"}) {
    std::string rows = Concat("a,", cell, ",1,1,1");
    if (const auto end = rows.find('\n'); end != std::string::npos) rows.insert(end, ",1,1,1");
    CAPTURE(rows);
    CHECK(FormatTimestamp(FirstJob(kColumns + rows).submit) == "2026-03-02T13:05:00Z");
  }
}

TEST_CASE("The optional columns") {
  const sim::PastJob job = FirstJob(
      "name;submit;duration;pods;gpus;Run Time;cpu;memory;namespace;queue;priority\n"
      "a;0;1;1;0;90m;0,5;1,5 GiB;ml;vision;-3\n");
  CHECK(job.run_time == 90 * kMinute);
  CHECK(job.parts.at(0).shape.demand->requests.cpu() == 500);
  CHECK(job.parts.at(0).shape.demand->requests.memory() == Amount{3} << 29);
  CHECK(Concat(job.ns, " ", job.queue, " ", job.priority) == "ml vision -3");
}

TEST_CASE("What is wrong or ambiguous in a table is refused, with its line") {
  for (const auto& [rows, cause] : Cases{
           {"", "there is no job"},
           {"\n\"a\nb\",0,1,1,1\nc,0,,1,1", "line 5: duration is empty"},
           {"a,0,\"1,200\",1,1", "line 2: duration: \"1,200\" may have decimals or a thousands"},
           {"a,0,1:30,1,1", "may be hours or minutes"},
           {"a,0,soon,1,1", "is neither seconds nor a duration"},
           {"a,-1,1,1,1", "is negative"},
           {"a,1772456700000,1,1,1", "too large for a number of seconds"},
           {"a,2/3/2026,1,1,1", "may start with the day or the month"},
           {"a,46083.375,1,1,1\nb,46084,1,1,1", "may be a date without its format"},
           {"a,2 Mar 2026 09:00,1,1,1", "nor a time such as"},
           {"a,2026-02-30,1,1,1", "is not a time"},
           {"a,2026-03-02,1,1,1\nb,60,1,1,1", "line 3: submit: \"60\" is not like those above it"},
           {"a,0,1,0,1", "pods: \"0\" is not a whole number from 1"},
           {"a,0,1,1,0.5", "gpus: \"0.5\" is not a whole number"},
           {"a,b,0,1,1,1", "more cells than the header"},
           {"\"a,0,1,1,1\nb,0,1,1,1", "line 2: a quote is not closed"},
           {"caf\xE9,0,1,1,1", "this is not UTF-8"},
       }) {
    CHECK_THAT(Outline(kColumns + rows), ContainsSubstring(cause));
  }
  for (const auto& [table, cause] : Cases{
           {"name,submit,pods\na,0,1", "t.csv, line 1: the header lacks duration, gpus"},
           {"name,submit,duration,pods,gpus,GPUs\na,0,1,1,1,2", "the column gpus is there twice"},
           {"name,submit,duration,pods,gpus,memory\na,0,1,1,1,16", "give a unit"},
           {"name,submit,duration,pods,gpus,namespace\na,0,1,1,1,Team A", "namespace: \"Team A\""},
           {"PK\x03\x04", "is a workbook"},
       }) {
    CHECK_THAT(Outline(table), ContainsSubstring(cause));
  }
}

TEST_CASE("A name stays text in a spreadsheet, and is read back as it was") {
  for (const auto& [name, cell] : Cases{{"train-7", "train-7"},
                                        {"4711", "4711"},
                                        {"=1+1", "'=1+1"},
                                        {"@x", "'@x"},
                                        {"007", "'007"},
                                        {"1e5", "'1e5"},
                                        {"3-4", "'3-4"},
                                        {"'a", "'a"},
                                        {"a;=b", "\"a;=b\""},
                                        {"-a,\"b\"", R"("'-a,""b""")"}}) {
    CHECK(sim::csv::TextCell(name) == cell);
    CHECK(FirstJob(Concat(kColumns, cell, ",0,1,1,1")).name == name);
  }
}

}  // namespace
}  // namespace muster::test
