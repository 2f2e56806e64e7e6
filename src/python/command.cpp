// The wheel's `fstore` command. It is the usual command, but it also reads Parquet and Arrow files
// and does the package's work on stores.

#include <sys/prctl.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "base/strings.h"
#include "cli/command_line.h"
#include "python/worker.h"
#include "read/columnar.h"

namespace fstore::python {

namespace {

/// Has fstore/_columnar.py read the file with pyarrow.
reading::Source rows_as_json(const std::string& path) {
  const std::string command = fmt::format(R"(exec "$FSTORE_PYTHON" -P -m fstore._columnar < '{}')",
                                          replace_all(path, "'", R"('\'')"));
  // NOLINTNEXTLINE(cert-env33-c): the path is quoted
  std::FILE* opened = popen(command.c_str(), "re");
  if (opened == nullptr) fail("cannot start Python to read {}", path);
  const std::shared_ptr<std::FILE> rows(opened, pclose);
  return [rows](char* to, std::size_t room) {
    const std::size_t size = std::fread(to, 1, room, rows.get());
    // JSON holds no NUL, so one marks the start of an error message.
    const std::string_view got(to, size);
    const std::size_t mark = got.find('\0');
    if (mark == got.npos) return size;
    std::string message(got.substr(mark + 1));
    for (int next = 0; (next = std::fgetc(rows.get())) != EOF;) message += static_cast<char>(next);
    throw reading::BadBytes(message);
  };
}

int run(int count, const char* const* words) {
  if (std::getenv("FSTORE_PYTHON") != nullptr) reading::read_columnar_with(rows_as_json);
  if (count != 3 || std::string_view(words[1]) != "--for-python")
    return run_command_line(count, words);
  if (std::string_view(words[2]) == "declarations") {
    print_declarations();
    return 0;
  }
  prctl(PR_SET_PDEATHSIG, SIGTERM);  // if Python is killed, undo the work as for Ctrl-C
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  serve(parse_number(words[2], 0, 1 << 30));
  return 0;
}

}  // namespace

}  // namespace fstore::python

int main(int count, char** words) {
  try {
    return fstore::python::run(count, words);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "fstore: %s\n", error.what());
    return 2;
  }
}
