#include "encoder/plugins/linear.h"

#include <algorithm>
#include <cmath>
#include <vector>

// Debian builds oneDNN with GCC's OpenMP, whose header other compilers do not have.
extern "C" int omp_get_max_threads();
extern "C" void omp_set_num_threads(int);

namespace fstore::encoding {

namespace {

using Type = dnnl::memory::data_type;
using Order = dnnl::memory::format_tag;

dnnl::memory::desc matrix(std::size_t rows, std::size_t columns, Type type, Order order) {
  return {{static_cast<dnnl_dim_t>(rows), static_cast<dnnl_dim_t>(columns)}, type, order};
}

#ifdef __x86_64__
/// oneDNN numbers an instruction set so that it has the bits of those that it includes.
bool uses(dnnl::cpu_isa set) {
  const auto bits = static_cast<unsigned>(set);
  return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & bits) == bits;
}

/// Without VNNI, two products are added in 16 bits, where 2 × 255 × 64 is the most that fits.
float weight_limit() { return uses(dnnl::cpu_isa::avx512_core_vnni) ? 127 : 64; }

const Kernels& best_kernels() {
  if (uses(dnnl::cpu_isa::avx512_core_vnni)) return avx512_kernels;
  return uses(dnnl::cpu_isa::avx2) ? avx2_kernels : baseline_kernels;
}
#else
float weight_limit() { return 127; }

const Kernels& best_kernels() { return baseline_kernels; }
#endif

}  // namespace

const Kernels& kernels() {
  static const Kernels& best = best_kernels();
  return best;
}

SingleThreaded::SingleThreaded() : threads_(omp_get_max_threads()) { omp_set_num_threads(1); }

SingleThreaded::~SingleThreaded() { omp_set_num_threads(threads_); }

Multiplier::Multiplier(dnnl::engine engine, std::size_t inputs, std::size_t outputs)
    : engine_(std::move(engine)), inputs_(inputs), outputs_(outputs) {
  layout_ = describe(block_rows, matrix(inputs, outputs, Type::s8, Order::any)).weights_desc();
}

dnnl::matmul::primitive_desc Multiplier::describe(std::size_t rows,
                                                  const dnnl::memory::desc& weights) const {
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);  // lets threads share the code
  return {{matrix(rows, inputs_, Type::u8, Order::ab), weights,
           matrix(rows, outputs_, Type::s32, Order::ab)},
          attributes,
          engine_};
}

dnnl::memory Multiplier::pack(std::int8_t* weights, void* packed) const {
  dnnl::memory from(matrix(inputs_, outputs_, Type::s8, Order::ba), engine_, weights);
  dnnl::memory to(layout_, engine_, packed);
  dnnl::stream stream(engine_);
  dnnl::reorder(from, to).execute(stream, from, to);
  stream.wait();
  return to;
}

void Multiplier::multiply(std::uint8_t* rows, std::size_t count, const dnnl::memory& weights,
                          std::int32_t* sums, ProductScratch& scratch) const {
  Code& code = code_[count - 1];
  std::call_once(code.made, [&] {
    const dnnl::matmul::primitive_desc description = describe(count, layout_);
    code.product = dnnl::matmul(description);
    code.rows = description.src_desc();
    code.sums = description.dst_desc();
    code.scratch = description.scratchpad_desc();
  });
  if (!scratch.stream) scratch.stream = dnnl::stream(engine_);
  auto& arguments = scratch.arguments[code.product.get()];
  const auto point = [&](int argument, const dnnl::memory::desc& shape, void* bytes) {
    arguments.try_emplace(argument, shape, engine_, bytes).first->second.set_data_handle(bytes);
  };
  point(DNNL_ARG_SRC, code.rows, rows);
  point(DNNL_ARG_DST, code.sums, sums);
  point(DNNL_ARG_SCRATCHPAD, code.scratch, scratch.bytes.reserve<char>(code.scratch.get_size()));
  arguments[DNNL_ARG_WEIGHTS] = weights;
  code.product.execute(scratch.stream, arguments);
  scratch.stream.wait();
}

Linear::Linear(const Multiplier& multiplier, std::initializer_list<Affine> parts, void* packed)
    : multiplier_(&multiplier) {
  const std::size_t inputs = multiplier.inputs(), outputs = multiplier.outputs();
  weight_sums_ = columns_.reserve<float>(3 * outputs);
  weight_steps_ = weight_sums_ + outputs;
  biases_ = weight_steps_ + outputs;

  std::vector<std::int8_t> bytes(inputs * outputs);
  const float limit = weight_limit();
  std::size_t output = 0;
  for (const Affine& part : parts) {
    for (std::size_t row = 0; row < part.bias.size(); ++row, ++output) {
      kernels().quantize_weights(&part.weights[row * inputs], inputs, limit,
                                 &bytes[output * inputs], weight_steps_[output],
                                 weight_sums_[output]);
      biases_[output] = part.bias[row];
    }
  }
  weights_ = multiplier.pack(bytes.data(), packed);
}

bool Linear::is_finite() const {
  return std::all_of(weight_sums_, biases_ + multiplier_->outputs(),
                     [](float value) { return std::isfinite(value); });
}

Product Linear::apply(const ByteRows& input, std::size_t rows, std::int32_t* sums,
                      ProductScratch& scratch) const {
  const std::size_t outputs = multiplier_->outputs();
  for (std::size_t row = 0; row < rows; row += block_rows) {
    multiplier_->multiply(input.bytes + row * input.width, std::min(block_rows, rows - row),
                          weights_, sums + row * outputs, scratch);
  }
  return {sums, input.scales, rows, outputs, weight_sums_, weight_steps_, biases_};
}

}  // namespace fstore::encoding
