#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "read/support.h"

using namespace fstore;
using namespace fstore::testing;

namespace {

/// Writes the next piece to a FIFO each time that the reader is idle. Returns the texts as they
/// came, with a | for each such time. A reader that waited without saying so would hang.
std::string conversation(const std::vector<std::string>& pieces, const StringMap& options = {}) {
  const Scratch scratch;
  const std::string path = scratch.path("fifo");
  REQUIRE(mkfifo(path.c_str(), 0600) == 0);
  const int writer = open(path.c_str(), O_RDWR);
  std::string heard;
  std::size_t next = 0;
  const auto idle = [&] {
    heard += '|';
    if (next == pieces.size()) return static_cast<void>(close(writer));
    const std::string& piece = pieces[next++];
    REQUIRE(write(writer, piece.data(), piece.size()) == std::ssize(piece));
  };
  read_records(
      {path}, parse_options<ReadOptions>(options), Purpose::predict,
      [&](Record&& record) { heard += record.text + ";"; }, [](const std::string&) {}, nullptr,
      idle);
  return heard;
}

}  // namespace

TEST_CASE("a pipe that goes idle has first given every complete record") {
  CHECK(conversation({"a\n", "b\nc is a long", "\n", "d"}) == "|a;|b;|c is a long;||d;");
  CHECK(conversation({"Hello, question\nb", "\n"}) == "|Hello, question;|b;|");
  CHECK(conversation({"{\"text\":\"a\"}\n", "{\"text\":\"b\",\"n\":1}\n{\"text\":\"c is long\"",
                      "}\n"}) == "|a;|b;|c is long;|");
  CHECK(conversation({"{\"data\":{\"text\":\"a b\"}}\n", "{\"data\":{\"text\":\"c d\"}}\n"}) ==
        "|a b;|c d;|");
  CHECK(conversation({"id,text\n", "1,a\n", "2,\"b\n", "c\"\n"}) == "||a;||b\nc;|");
  CHECK(conversation({"id,story\n1,a b\n", "2,c\n"}, {{"format", "csv"}}) == "|a b;|c;|");
  CHECK(conversation({"1\ta\n", "2\tb\n"}, {{"no-header", "true"}, {"text", "2"}}) == "|a;|b;|");
}
