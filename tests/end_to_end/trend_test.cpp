#include <doctest/doctest.h>

#include "support/command.h"
#include "text/dates.h"

using namespace fstore::testing;

namespace {

std::string trend_of(const Workspace& here, const std::string& arguments) {
  std::string text;
  for (const JsonRow& row : here.rows("trend s.db " + arguments))
    text += fmt::format("{} {}/{};", row.at("period").text, row.at("count").text,
                        row.at("documents").text);
  return text;
}

}  // namespace

TEST_CASE("dates are read as people write them") {
  const auto read = [](std::string_view text) {
    const auto day = fstore::parse_date(text, fstore::DateOrder::unknown);
    return day ? fstore::period_name(fstore::Period::day, *day) : "none";
  };
  for (const char* text :
       {"2025-01-31", "2025/1/31 23:59", "2025-01-31T09:30:00+02:00", "31-Jan-25", "31.01.2025",
        "1/31/25 9:30 PM", "January 31st, 2025", "Fri, 31 Jan 2025 09:30:00 GMT",
        "Fri Jan 31 09:30:00 +0000 2025", "2025年1月31日", "20250131", "20250131T093000",
        "1738315800", "1738315800000"}) {
    INFO(std::string(text));
    CHECK(read(text) == "2025-01-31");
  }
  for (const char* text :
       {"", "1/2/2025", "2025-02-30", "2025-13-01", "v1.13.20", "May", "12345", "1/300/2025"}) {
    INFO(std::string(text));
    CHECK(read(text) == "none");
  }
  CHECK(read("3/3/2025") == "2025-03-03");
}

TEST_CASE("a trend goes by day, week or month, and reads the day first where the column shows it") {
  const Workspace here;
  here.ok("fstore ingest s.db - --label label",
          "id,Opened,text,label,shop\n"
          "1,30/12/2024,late parcel,a,x\n"
          "2,05/01/2025,late parcels again,b,x\n"
          "3,06/01/2025,all fine,b,y\n"
          "4,06/01/2025,late parcel too,,y\n"
          "5,soon,late parcel now,a,y\n");
  CHECK(trend_of(here, "'Late parcel'") == "2024-12 1/1;2025-01 2/3;");
  CHECK(trend_of(here, "parcel --by week") == "2024-12-30 2/2;2025-01-06 1/2;");
  CHECK(trend_of(here, "parcel --by day --where \"shop = 'y'\"") == "2025-01-06 1/2;");
  CHECK(trend_of(here, "") == "2024-12 1/1;2024-12 0/1;2025-01 0/2;2025-01 2/2;");
  CHECK(trend_of(here, "--target shop") == "2024-12 1/1;2024-12 0/1;2025-01 1/3;2025-01 2/3;");
  CHECK(contains(here.ok("fstore trend s.db parcel").err, "'soon'"));
  CHECK(contains(here.ok("fstore sql s.db term_trend term=parcel column=opened by=week --csv").out,
                 "2025-01-06,2,1,0.5"));
  CHECK(contains(here.refusal("trend s.db --column opend"), "Opened, shop"));
  CHECK(contains(here.refusal("trend s.db --column shop"), "expected dates"));

  here.ok("fstore remove s.db 1");
  CHECK(contains(here.refusal("trend s.db parcel"), "--order day-first"));
  CHECK(trend_of(here, "parcel --order month-first") == "2025-05 1/1;2025-06 1/2;");
}

TEST_CASE("a trend is drawn with a line for each category or term") {
  const Workspace here;
  ingest_sample(here);
  CHECK(contains(here.ok("fstore trend s.db --svg").out, ">delivery</text>"));
  CHECK(contains(here.ok("fstore trend s.db refund parcel --svg").out, ">parcel</text>"));
}
