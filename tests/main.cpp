#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>
#include <iostream>

namespace {

constexpr int skip_status = 77;  // ctest's SKIP_RETURN_CODE

/// Names the test cases that support/needs.h skipped, and says whether there were any.
bool report_skips() {
  bool any = false;
  for (const auto& test : doctest::detail::getRegisteredTests()) {
    if (!test.m_skip || test.m_description == nullptr) continue;
    std::cout << "SKIPPED: " << test.m_name << "\n  It needs " << test.m_description << ".\n";
    any = true;
  }
  return any;
}

}  // namespace

int main(int count, char** arguments) {
  const int status = doctest::Context(count, arguments).run();
  if (!report_skips() || status != 0) return status;
  return std::getenv("CI") != nullptr ? EXIT_FAILURE : skip_status;
}
