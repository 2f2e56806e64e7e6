// An encoder with a damaged file is refused with an Error, or gives a unit vector for any bytes.

#include "../../tests/encoder/mutation.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace fstore::testing;
  const Verdict verdict = try_mutation({reinterpret_cast<const char*>(data), size});
  if (verdict == Verdict::broke_a_promise) std::abort();
  return 0;
}
